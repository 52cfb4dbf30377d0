//! Runs the invocations of a control shader one after another.
//!
//! `barrier` may only stand in `main`, outside all flow control (GLSL 4.60, section 8.16). So it divides `main` into phases,
//! and each of those is a loop over the invocations. What an invocation carries from one phase to the next waits in an array.

use crate::Feature;
use crate::glsl::*;
use crate::lower::Lowering;
use std::collections::BTreeSet;

pub struct Phases {
    functions: Vec<FunctionId>,
    /// The globals of which each invocation has its own.
    carried: Vec<VarId>,
}

fn is_barrier(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Builtin(Builtin::Barrier, _))
}

/// Adds `block` to the last of `phases`, and starts another at each barrier.
fn divide(b: &Builder, block: Block, phases: &mut Vec<Block>) {
    for statement in block {
        match statement {
            Stmt::Expr(id) if is_barrier(&b[id]) => phases.push(Block::new()),
            Stmt::Block(inner) if !b.find_in(&inner, is_barrier).is_empty() => divide(b, inner, phases),
            other => phases.last_mut().expect("there is one from the start").push(other),
        }
    }
}

/// Makes globals of the locals that several of `phases` have, and gives those that aren't constants.
fn hoist_locals(b: &mut Builder, phases: &mut [Block]) -> Vec<VarId> {
    let (mut seen, mut shared) = (BTreeSet::new(), BTreeSet::new());
    for phase in &*phases {
        let declared =
            phase.iter().filter_map(|it| if let Stmt::Declare(id, _) = it { Some(*id) } else { None });
        let named = b.find_in(phase, |it| matches!(it.kind, ExprKind::Variable(_)));
        let own = BTreeSet::from_iter(named.into_iter().filter_map(|id| b.root(id)).chain(declared));
        shared.extend(own.into_iter().filter(|id| !seen.insert(*id)));
    }
    b.globals.iter().for_each(|id| _ = shared.remove(id));
    for phase in phases {
        phase.retain_mut(|statement| match *statement {
            Stmt::Declare(id, value) if shared.contains(&id) => {
                let value = value.filter(|_| b[id].storage != Storage::Const);
                value.map(|value| *statement = Stmt::Expr(b.store(id, value))).is_some()
            }
            _ => true,
        });
    }
    b.globals.extend(&shared);
    shared.retain(|&id| {
        match b[id].value.clone().filter(|_| b[id].storage == Storage::Const) {
            Some(values) => b[id].init = Some(b.constant(b[id].ty, &values)),
            None => (b[id].storage, b[id].read_only) = (Storage::Private, false),
        }
        b[id].storage == Storage::Private
    });
    shared.into_iter().collect()
}

impl Phases {
    /// Takes the code out of `main`, while the stage's inputs and outputs aren't yet ordinary globals.
    pub fn take(b: &mut Builder, cx: &Lowering) -> Result<Self, Problem> {
        let usage = b.usage();
        let mut carried = b.globals_where(|it| it.storage == Storage::Private);
        carried.retain(|id| usage.is_written(*id));
        let start =
            carried.iter().filter_map(|&id| b[id].init.take().map(|value| Stmt::Expr(b.store(id, value))));
        let (mut phases, main) = (vec![Block::from_iter(start)], b.main.expect("a linked stage has `main`"));
        let body = b[main].body.replace(Block::new()).expect("`main` has a body");
        divide(b, body, &mut phases);
        let mut returns_early = false;
        for phase in &phases[..phases.len() - 1] {
            for_each_statement(phase, &mut |statement| returns_early |= matches!(statement, Stmt::Return(_)));
        }
        carried.extend(hoist_locals(b, &mut phases));
        let functions = phases
            .into_iter()
            .map(|body| b.new_function("glfit_phase", Vec::new(), Type::Void, body))
            .collect();
        match b.find(is_barrier).first().map(|id| b[*id].span).or(returns_early.then_some(b[main].span)) {
            None => Ok(Self { functions, carried }),
            Some(span) => Err(cx.missing(Feature::Tessellation, span).note(
                "its polyfill needs each `barrier` to be a statement of `main`, outside all flow control and before any `return`",
            )),
        }
    }

    /// The call that runs an invocation by itself, unless it may read what others write.
    pub fn alone(&self, b: &mut Builder) -> Option<Stmt> {
        (self.functions.len() == 1).then(|| Stmt::Expr(b.call(self.functions[0], &[])))
    }

    /// The code that runs all `count` invocations, and gives `invocation` the number of each.
    pub fn all(&self, b: &mut Builder, invocation: VarId, count: u32) -> Block {
        let last = self.functions.len() - 1;
        let waiting = Vec::from_iter(self.carried.iter().filter(|_| last > 0).map(|&id| {
            let ty = b.types.array(b[id].ty, count);
            (id, b.new_global("glfit_waiting", ty, Storage::Private))
        }));
        let run = |(phase, &function): (usize, &FunctionId)| {
            b.count_to(count, |b, counter| {
                let copy = |b: &mut Builder, (own, all): (VarId, VarId), is_load: bool| {
                    let (own, all, number) = (b.var(own), b.var(all), b.var(counter));
                    let kept = b.index(all, number);
                    if is_load { b.assign(own, kept) } else { b.assign(kept, own) }
                };
                let number = b.var(counter);
                let mut steps = vec![b.store(invocation, number)];
                steps.extend(waiting.iter().filter(|_| phase > 0).map(|pair| copy(b, *pair, true)));
                steps.push(b.call(function, &[]));
                steps.extend(waiting.iter().filter(|_| phase < last).map(|pair| copy(b, *pair, false)));
                steps.into_iter().map(Stmt::Expr).collect()
            })
        };
        self.functions.iter().enumerate().map(run).collect()
    }
}
