//! Keeps derivatives right after `discard`.
//!
//! In WGSL a discarded invocation runs on as a helper, so that its neighbours' derivatives and mip
//! levels stay defined. In GLSL it stops. Where a derivative can follow a `discard`, that only sets
//! a flag: writes to memory are skipped under it, and the real `discard` comes as the entry point
//! returns. Every other shader keeps the plain form.

use crate::wgsl::copy::{Body, Copier, Expr, Global, Result};
use naga::BinaryOperator as Op;
use naga::{AddressSpace, Block, Expression, Function, Handle, Scalar, Statement, Type, TypeInner};

/// A helper stops after this many turns of loops, since `discard` may be a loop's only way out.
const MAX_HELPER_TURNS: u32 = 4096;

/// The state of a shader whose `discard` is put off.
#[derive(Clone, Copy)]
pub(in crate::wgsl) struct Demotion {
    /// An `i32`: 0 until the invocation is discarded, and then 1 plus the turns it has taken.
    turns: Global,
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

    fn of(function: &Function, block: &Block, callees: &[Self]) -> Self {
        let of = |block| Self::of(function, block, callees);
        let derives = |handle| match function.expressions[handle] {
            Expression::Derivative { .. } => true,
            Expression::ImageSample { level, .. } => level.implicit_derivatives(),
            _ => false,
        };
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
            Statement::Emit(range) => Self { derives: range.clone().any(derives), ..Self::default() },
            Statement::Call { function, .. } => callees[function.index()],
            Statement::Block(block) => of(block),
            _ => Self::default(),
        });
        effects.fold(Self::default(), Self::then)
    }
}

impl Copier<'_, '_> {
    pub fn prepare_demotion(&mut self) {
        if !self.entry.point_info().may_kill {
            return;
        }
        // naga puts each function after those that it calls.
        let mut callees = Vec::new();
        for (_, function) in self.original.functions.iter() {
            callees.push(Effects::of(function, &function.body, &callees));
        }
        let main = &self.entry.point().function;
        if Effects::of(main, &main.body, &callees).derives_after_discard {
            let turns = self.new_global("discarded", AddressSpace::Private, TypeInner::Scalar(Scalar::I32));
            self.demotion = Some(Demotion { turns });
        }
    }
}

impl Body<'_, '_, '_> {
    /// Whether `turns op count`, in a shader that puts off `discard`.
    fn turns_are(&mut self, op: Op, count: u32) -> Option<Expr> {
        let pointer = self.add(Expression::GlobalVariable(self.copier.demotion?.turns));
        let turns = self.load(pointer);
        Some(self.binary_int(turns, op, count))
    }

    fn count_turn(&mut self, demotion: Demotion) {
        let pointer = self.add(Expression::GlobalVariable(demotion.turns));
        let turns = self.load(pointer);
        let more = self.binary_int(turns, Op::Add, 1);
        self.store(pointer, more);
    }

    fn stop_after(&mut self, turns: u32) {
        if let Some(condition) = self.turns_are(Op::Greater, turns) {
            self.push(Statement::If {
                condition,
                accept: Block::from_vec(vec![Statement::Kill]),
                reject: Block::new(),
            });
        }
    }

    pub fn discard(&mut self) {
        match self.copier.demotion {
            Some(demotion) => self.count_turn(demotion),
            None => self.push(Statement::Kill),
        }
    }

    /// Returns `value`, which is already the copy's.
    pub fn leave(&mut self, value: Option<Expr>) {
        if self.is_entry_point {
            self.stop_after(0);
        }
        self.push(Statement::Return { value });
    }

    pub(super) fn limit_helper_loop(&mut self) -> Result<()> {
        let (Some(demotion), Some(is_helper)) = (self.copier.demotion, self.turns_are(Op::Greater, 0)) else {
            return Ok(());
        };
        self.when(is_helper, |body| {
            body.count_turn(demotion);
            body.stop_after(MAX_HELPER_TURNS);
            Ok(())
        })
    }

    /// Has `write` change what the original's `target` points to or is, unless that is memory and
    /// this invocation is a helper. It gives a result of type `ty`, which is zero for a helper.
    pub fn write_through(
        &mut self,
        target: Expr,
        ty: Option<Handle<Type>>,
        write: impl FnOnce(&mut Self) -> Result<Option<Expr>>,
    ) -> Result<Option<Expr>> {
        let is_memory =
            matches!(self.type_of(target).pointer_space(), None | Some(AddressSpace::Storage { .. }));
        let Some(is_live) = is_memory.then(|| self.turns_are(Op::Equal, 0)).flatten() else {
            return write(self);
        };
        let variable = ty.map(|ty| self.variable("result", ty));
        self.when(is_live, |body| {
            if let (Some(result), Some(variable)) = (write(body)?, variable) {
                body.store(variable, result);
            }
            Ok(())
        })?;
        Ok(variable.map(|variable| self.load(variable)))
    }
}
