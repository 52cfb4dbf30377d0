//! Keeps deep nesting from overflowing the stack.
//!
//! naga recurses once for each operator in a chain, each `else if` and each declaration that names
//! another, and limits none of them. One quick scan bounds all three. Past the limits a module is
//! refused; below them, a deep one is translated on a thread with a stack to match.

use super::input::Input;
use super::scan::scan;
use crate::{Diagnostic, DiagnosticKind, Diagnostics};
use naga::{Block, EntryPoint, Module, Span, Statement};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most bytes in a module.
const MAX_SIZE: usize = 16 << 20;
/// The most levels on the way to any one operand. A bracket or an `else` branch is one.
const MAX_DEPTH: usize = 4096;
/// The operators that take as much stack as one level.
pub(super) const OPERATORS_IN_LEVEL: usize = if cfg!(webgl) { 4 } else { 16 };
/// The most operators and brackets in one declaration. naga's time grows with their square.
const MAX_OPERATORS: usize = 1 << 17;
/// The most declarations at module scope.
const MAX_DECLARATIONS: usize = 65536;
/// The most blocks and calls around any one statement.
pub(super) const MAX_BLOCK_DEPTH: usize = 512;

/// Stack bytes for each level, with room to spare.
const FRAME: usize = if cfg!(debug_assertions) { 128 << 10 } else { 48 << 10 };
/// The levels that the caller's own stack is trusted with.
#[cfg(not(webgl))]
const SHALLOW: usize = if cfg!(debug_assertions) { 8 } else { 48 };
/// The levels that the browser's own call stack, which can't be replaced, is trusted with. In a debug
/// build, Chromium's holds 120 nested calls and not 190.
#[cfg(webgl)]
const WEB_LEVELS: usize = 100;

/// Upper bounds on a module's recursion.
#[derive(Default)]
pub(super) struct Nesting {
    pub depth: usize,
    pub declarations: usize,
    /// The most in any one declaration.
    pub operators: usize,
}

impl Nesting {
    /// The limit that is passed, if any.
    #[inline]
    pub fn excess(&self) -> Option<String> {
        if self.depth > MAX_DEPTH {
            let operators = MAX_DEPTH * OPERATORS_IN_LEVEL;
            Some(format!(
                "more than {MAX_DEPTH} brackets and branches, or {operators} operators, lead to one operand"
            ))
        } else if self.operators > MAX_OPERATORS {
            Some(format!("a declaration has more than {MAX_OPERATORS} operators and brackets"))
        } else {
            (self.declarations > MAX_DECLARATIONS)
                .then(|| format!("the module has more than {MAX_DECLARATIONS} declarations"))
        }
    }

    fn levels(&self) -> usize {
        self.depth + self.declarations / 16
    }
}

/// The levels of stack that reading `inputs` may take, unless one passes a limit.
pub(super) fn levels(inputs: &[Input]) -> Result<usize, Diagnostic> {
    inputs.iter().try_fold(0, |most, input| measure(input).map(|nesting| nesting.levels().max(most)))
}

/// Runs `work` on `inputs`, with so many levels of stack. A panic in naga becomes a diagnostic.
pub(super) fn with_stack<T: Send>(
    levels: usize,
    inputs: &[Input],
    work: impl Fn() -> Result<T, Diagnostics> + Sync,
) -> Result<T, Diagnostics> {
    let work = || catch_unwind(AssertUnwindSafe(&work));
    // A browser has no threads, and a module's stack is small, so it gets another on the heap.
    #[cfg(webgl)]
    let result = match levels {
        ..=WEB_LEVELS => stacker::grow((levels + 24) * FRAME, work),
        _ => {
            let message =
                format!("in a browser, at most {WEB_LEVELS} brackets and branches may lead to one operand");
            let note = format!("{OPERATORS_IN_LEVEL} operators count as one, and so do 16 declarations");
            return Err(Diagnostic::error(DiagnosticKind::Limit, message).note(note).into());
        }
    };
    #[cfg(not(webgl))]
    let result = if levels <= SHALLOW {
        work()
    } else {
        std::thread::scope(|scope| {
            match std::thread::Builder::new().stack_size((levels + 16) * FRAME).spawn_scoped(scope, work) {
                Ok(thread) => thread.join().and_then(|result| result),
                // Other wasm targets may have no threads either, and trap on an overflow.
                Err(_) if cfg!(target_family = "wasm") => work(),
                Err(error) => {
                    let message = format!("there is no memory for a stack as deep as this module: {error}");
                    Ok(Err(Diagnostic::error(DiagnosticKind::Limit, message).into()))
                }
            }
        })
    };
    result.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let names: Vec<_> = inputs.iter().map(|input| format!("`{}`", input.name)).collect();
        let message = format!(
            "the translation of {} gave up: {}",
            names.join(", "),
            cause.unwrap_or("no reason given")
        );
        Err(Diagnostic::error(DiagnosticKind::Internal, message).into())
    })
}

fn measure(input: &Input) -> Result<Nesting, Diagnostic> {
    let refuse = |what: String, span| Err(input.error(DiagnosticKind::Limit, what, span));
    if input.text.len() > MAX_SIZE {
        return refuse(format!("the module is larger than {} MiB", MAX_SIZE >> 20), Span::UNDEFINED);
    }
    let (nesting, stop) = scan(input.text.as_bytes());
    nesting.excess().map_or(Ok(nesting), |excess| refuse(excess, stop))
}

/// The most blocks and calls around any one statement that `points` reach.
pub(super) fn block_depth<'m>(module: &Module, points: impl IntoIterator<Item = &'m EntryPoint>) -> usize {
    fn of(block: &Block, functions: &[usize]) -> usize {
        let inner = block.iter().map(|statement| match statement {
            Statement::Block(block) => of(block, functions),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                of(first, functions).max(of(second, functions))
            }
            Statement::Switch { cases, .. } => {
                cases.iter().map(|it| of(&it.body, functions)).max().unwrap_or(0)
            }
            Statement::Call { function, .. } => functions[function.index()],
            _ => 0,
        });
        1 + inner.max().unwrap_or(0)
    }
    // A function comes before its callers.
    let mut depths = Vec::with_capacity(module.functions.len());
    module.functions.iter().for_each(|(_, function)| depths.push(of(&function.body, &depths)));
    points.into_iter().map(|point| of(&point.function.body, &depths)).max().unwrap_or(0)
}
