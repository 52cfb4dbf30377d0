//! Keeps deep nesting from overflowing the stack.
//!
//! naga recurses once for each operator in a chain, each `else if` and each declaration that names
//! another, and limits none of them. One quick scan bounds all three. Past the limits a module is
//! refused; below them, a deep one is translated on a thread with a stack to match.

use super::input::{Content, Input};
use crate::{Diagnostic, DiagnosticKind};
use naga::Span;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most bytes in a module.
const MAX_SIZE: usize = 16 << 20;
/// The most brackets, operators and `else` branches on the way to any one operand.
const MAX_DEPTH: usize = 4096;
/// The most operators and brackets in one declaration. naga's time grows with their square.
const MAX_OPERATORS: usize = 1 << 17;
/// The most declarations at module scope.
const MAX_DECLARATIONS: usize = 65536;
/// The most blocks and calls around any one statement.
pub(super) const MAX_BLOCK_DEPTH: usize = 512;

/// Stack bytes for each level, with room to spare in a build without optimisation.
const FRAME: usize = 96 << 10;
/// The levels that the caller's own stack is trusted with.
const SHALLOW: usize = if cfg!(debug_assertions) { 8 } else { 96 };

/// Upper bounds on a module's recursion.
#[derive(Default)]
pub(super) struct Nesting {
    pub depth: usize,
    pub blocks: usize,
    pub declarations: usize,
    /// The most in any one declaration.
    pub operators: usize,
}

impl Nesting {
    /// The limit that is passed, if any.
    fn excess(&self) -> Option<String> {
        if self.depth > MAX_DEPTH {
            Some(format!("brackets, operators and branches nest more than {MAX_DEPTH} deep"))
        } else if self.operators > MAX_OPERATORS {
            Some(format!("a declaration has more than {MAX_OPERATORS} operators and brackets"))
        } else {
            (self.declarations > MAX_DECLARATIONS)
                .then(|| format!("the module has more than {MAX_DECLARATIONS} declarations"))
        }
    }

    fn levels(&self) -> usize {
        self.depth + self.blocks.min(MAX_BLOCK_DEPTH) + self.declarations / 16
    }
}

/// Runs `work` with stack enough for `inputs`. A panic in naga becomes a diagnostic.
pub(super) fn with_stack_for<T: Send>(
    inputs: &[Input],
    work: impl Fn() -> Result<T, Diagnostic> + Sync,
) -> Result<T, Diagnostic> {
    let levels = inputs.iter().try_fold(0, |most, input| measure(input).map(|n| n.levels().max(most)))?;
    let work = || catch_unwind(AssertUnwindSafe(&work));
    let result = if levels <= SHALLOW {
        work()
    } else {
        std::thread::scope(|scope| {
            match std::thread::Builder::new().stack_size((levels + 16) * FRAME).spawn_scoped(scope, work) {
                Ok(thread) => thread.join().and_then(|result| result),
                // The web has no threads, and its stack overflows are caught.
                Err(_) if cfg!(target_family = "wasm") => work(),
                Err(error) => {
                    let message = format!("there is no memory for a stack as deep as this module: {error}");
                    Ok(Err(Diagnostic::error(DiagnosticKind::Limit, message)))
                }
            }
        })
    };
    result.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let names: Vec<_> = inputs.iter().map(|input| format!("`{}`", input.name)).collect();
        let message = format!("naga gave up on {}: {}", names.join(", "), cause.unwrap_or("no reason given"));
        let error = Diagnostic::error(DiagnosticKind::Internal, message);
        let is_wgsl = inputs.iter().all(Input::is_wgsl);
        Err(if is_wgsl {
            error
        } else {
            error.note("naga trusts SPIR-V to be valid: check it with `spirv-val`")
        })
    })
}

fn measure(input: &Input) -> Result<Nesting, Diagnostic> {
    let refuse = |what: String, span| Err(input.error(DiagnosticKind::Limit, what, span));
    let (nesting, stop) = match input.content {
        Content::Wgsl(text) if text.len() <= MAX_SIZE => scan(text.as_bytes()),
        #[cfg(feature = "spirv")]
        Content::SpirV(bytes) if bytes.len() <= MAX_SIZE => (super::spirv::nesting(bytes), Span::UNDEFINED),
        #[cfg(not(feature = "spirv"))]
        Content::SpirV(bytes) if bytes.len() <= MAX_SIZE => Default::default(),
        _ => return refuse(format!("the module is larger than {} MiB", MAX_SIZE >> 20), Span::UNDEFINED),
    };
    nesting.excess().map_or(Ok(nesting), |excess| refuse(excess, stop))
}

/// An open bracket. An item is what lies between its commas or semicolons.
#[derive(Default)]
struct Bracket {
    /// The operators in the current item.
    operators: usize,
    /// The depth of the deepest bracket in the current item.
    inner: usize,
    /// The depth of the deepest earlier item.
    deepest: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.deepest.max(self.operators + self.inner)
    }

    fn end_item(&mut self) {
        *self = Self { deepest: self.depth(), ..Self::default() };
    }
}

/// Measures WGSL, up to the byte at which it passes a limit.
fn scan(text: &[u8]) -> (Nesting, Span) {
    let mut nesting = Nesting::default();
    let (mut outer, mut current) = (Vec::new(), Bracket::default());
    let (mut after_block, mut operators) = (false, 0);
    let mut at = 0;
    // Only the word after a block matters.
    let matters =
        |byte: &u8, after_block| byte.is_ascii_punctuation() || after_block && byte.is_ascii_graphic();
    while let Some(skipped) = text[at..].iter().position(|byte| matters(byte, after_block)) {
        at += skipped;
        let (byte, rest) = (text[at], &text[at..]);
        if let Some(length) = comment_length(rest) {
            at += length;
            continue;
        }
        if std::mem::take(&mut after_block) {
            if rest.starts_with(b"else") { current.operators += 1 } else { current.end_item() }
        }
        match byte {
            b'(' | b'[' | b'{' => {
                current.operators += usize::from(byte == b'[');
                nesting.blocks += usize::from(byte == b'{');
                outer.push(std::mem::take(&mut current));
            }
            b')' | b']' | b'}' => {
                let depth = current.depth() + 1;
                current = outer.pop().unwrap_or_default();
                current.inner = current.inner.max(depth);
                after_block = byte == b'}';
            }
            b',' | b';' => current.end_item(),
            b'.' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'!' | b'~' => {
                current.operators += 1;
            }
            _ => {
                at += 1;
                continue;
            }
        }
        operators += usize::from(!matches!(byte, b',' | b';' | b')' | b']' | b'}'));
        nesting.operators = nesting.operators.max(operators);
        if outer.is_empty() && matches!(byte, b';' | b'}') {
            (nesting.declarations, operators) = (nesting.declarations + 1, 0);
        }
        nesting.depth = nesting.depth.max(outer.len() + current.depth());
        if nesting.excess().is_some() {
            return (nesting, Span::from(at..at + 1));
        }
        at += 1;
    }
    (nesting, Span::UNDEFINED)
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment_length(text: &[u8]) -> Option<usize> {
    let breaks_line = |at: &usize| match text[*at] {
        b'\n'..=b'\r' => true,
        ..0x80 => false,
        _ => matches!(text[*at..], [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..]),
    };
    match text {
        [b'/', b'/', ..] => Some((2..text.len()).find(breaks_line).unwrap_or(text.len())),
        [b'/', b'*', ..] => {
            let (mut at, mut open) = (2, 1);
            while open > 0 && at < text.len() {
                (at, open) = match text[at..] {
                    [b'/', b'*', ..] => (at + 2, open + 1),
                    [b'*', b'/', ..] => (at + 2, open - 1),
                    _ => (at + 1, open),
                };
            }
            Some(at)
        }
        _ => None,
    }
}
