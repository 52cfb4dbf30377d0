//! Keeps derivatives right after `discard`.
//!
//! In WGSL a discarded invocation runs on as a helper, so that its neighbours' derivatives and mip
//! levels stay defined. In GLSL it stops. Where a derivative can follow a `discard`, that only sets
//! a flag: writes to memory are skipped under it, and the real `discard` comes as the entry point
//! returns. Every other shader keeps the plain form.

use super::Importer;
use crate::glsl::*;
use naga::{Expression, Statement};

/// A helper stops after this many turns of loops, since `discard` may be a loop's only way out.
const MOST_HELPER_TURNS: u32 = 4096;

/// Whether `expression` depends on the neighbouring invocations.
pub fn derives(expression: &Expression) -> bool {
    match *expression {
        Expression::Derivative { .. } => true,
        Expression::ImageSample { level, .. } => level.implicit_derivatives(),
        _ => false,
    }
}

/// What running some code may do.
#[derive(Clone, Copy, Default)]
struct Effects {
    discards: bool,
    derives: bool,
    derives_after_discard: bool,
}

impl Effects {
    fn or(self, other: Self) -> Self {
        Self {
            discards: self.discards || other.discards,
            derives: self.derives || other.derives,
            derives_after_discard: self.derives_after_discard || other.derives_after_discard,
        }
    }

    fn then(self, next: Self) -> Self {
        self.or(next).or(Self { derives_after_discard: self.discards && next.derives, ..Self::default() })
    }

    fn of(function: &naga::Function, block: &naga::Block, callees: &[Self]) -> Self {
        let of = |block| Self::of(function, block, callees);
        let effects = block.iter().map(|statement| match statement {
            Statement::If { accept, reject, .. } => of(accept).or(of(reject)),
            Statement::Switch { cases, .. } => {
                cases.iter().map(|case| of(&case.body)).fold(Self::default(), Self::or)
            }
            Statement::Loop { body, continuing, .. } => {
                let turn = of(body).then(of(continuing));
                turn.then(turn)
            }
            Statement::Kill => Self { discards: true, ..Self::default() },
            Statement::Emit(range) => Self {
                derives: range.clone().any(|it| derives(&function.expressions[it])),
                ..Self::default()
            },
            Statement::Call { function, .. } => callees[function.index()],
            Statement::Block(block) => of(block),
            _ => Self::default(),
        });
        effects.fold(Self::default(), Self::then)
    }
}

impl Importer<'_, '_> {
    pub fn prepare_discard(&mut self) {
        if !self.entry.point_info().may_kill {
            return;
        }
        // naga puts each function after those that it calls.
        let mut callees = Vec::new();
        for (_, function) in self.module.functions.iter() {
            callees.push(Effects::of(function, &function.body, &callees));
        }
        let main = &self.entry.point().function;
        if Effects::of(main, &main.body, &callees).derives_after_discard {
            self.discarded = Some(self.b.new_global("discarded", Type::INT, Storage::Private));
        }
    }

    /// `if (turns op count) { statements }`
    fn when(&mut self, turns: VarId, op: BinaryOp, count: u32, statements: Block) -> Stmt {
        let (turns, count) = (self.b.var(turns), self.b.int(count));
        Stmt::If(vec![(self.b.binary(turns, op, count), statements)], Block::new())
    }

    fn count_turn(&mut self, turns: VarId) -> Stmt {
        let turns = self.b.var(turns);
        Stmt::Expr(self.b.unary(UnaryOp::PreIncrement, turns))
    }

    pub fn discard(&mut self) {
        let statement = self.discarded.map_or(Stmt::Discard, |turns| self.count_turn(turns));
        self.effect(statement);
    }

    pub fn limit_helper_loop(&mut self) {
        let Some(turns) = self.discarded else { return };
        let stop = self.when(turns, BinaryOp::Greater, MOST_HELPER_TURNS, vec![Stmt::Discard]);
        let statements = vec![self.count_turn(turns), stop];
        let statement = self.when(turns, BinaryOp::Greater, 0, statements);
        self.effect(statement);
    }

    pub fn finish_discard(&mut self) {
        let Some(turns) = self.discarded else { return };
        let stop = self.when(turns, BinaryOp::Greater, 0, vec![Stmt::Discard]);
        self.b.append_to_main(vec![stop]);
    }

    /// Adds `change`, which writes to `place`, unless that is memory and this invocation is a helper.
    pub fn write(&mut self, place: ExprId, change: ExprId) {
        let is_memory = |root: VarId| matches!(self.b[root].storage, Storage::Buffer | Storage::Uniform);
        let statement = match self.discarded.filter(|_| self.b.root(place).is_some_and(is_memory)) {
            Some(turns) => self.when(turns, BinaryOp::Equal, 0, vec![Stmt::Expr(change)]),
            None => Stmt::Expr(change),
        };
        self.effect(statement);
    }
}
