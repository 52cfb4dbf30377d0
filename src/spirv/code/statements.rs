//! The statements for the constructs that [`flow`](super::flow) has read.

use super::values::Sequence;
use crate::glsl::*;
use crate::spirv::Read;
use crate::spirv::reader::Reader;

impl Reader<'_, '_, '_> {
    /// Until the function is [settled](Self::settle), an `if` has its branches in reverse, so that a chain of
    /// `else if` grows at its end.
    pub(super) fn close_if(&mut self, condition: ExprId, accept: Sequence, mut reject: Sequence) -> Read<()> {
        match &mut reject.statements[..] {
            [] if accept.statements.is_empty() => Ok(()),
            [_, ..] if accept.statements.is_empty() => {
                let negated = self.not(condition)?;
                self.close_if(negated, reject, accept)
            }
            [Stmt::If(branches, _)] => {
                branches.push((condition, accept.statements));
                self.compound(
                    reject.statements.remove(0),
                    accept.nesting.max(reject.nesting.saturating_sub(1)),
                )
            }
            _ => self.compound(
                Stmt::If(vec![(condition, accept.statements)], reject.statements),
                accept.nesting.max(reject.nesting),
            ),
        }
    }

    /// `last` is the continue construct if there is a `body`, and otherwise the whole loop.
    pub(super) fn close_loop(&mut self, body: Option<Sequence>, last: Sequence) -> Read<()> {
        let (Sequence { statements: mut body, mut nesting, .. }, continuing) = match body {
            Some(body) => (body, last),
            None => (last, Sequence::default()),
        };
        let mut repeat = Loop::default();
        if continuing
            .statements
            .iter()
            .all(|statement| matches!(statement, Stmt::Expr(_) | Stmt::Declare(..)))
        {
            let steps =
                Vec::from_iter(continuing.statements.iter().filter_map(|statement| match *statement {
                    Stmt::Declare(variable, value) => {
                        self.b[variable].storage = Storage::Temporary;
                        value.map(|value| self.b.store(variable, value))
                    }
                    Stmt::Expr(step) => Some(step),
                    _ => None,
                }));
            repeat.step = (!steps.is_empty()).then(|| self.b.chain(BinaryOp::Comma, steps));
            if let [Stmt::If(branches, otherwise), ..] = &body[..]
                && let ([(stop, exit)], []) = (&branches[..], &otherwise[..])
                && matches!(exit[..], [Stmt::Break])
            {
                repeat.condition = Some(self.not(*stop)?);
                body.remove(0);
            }
        } else {
            // The continue construct goes to the start of the next round, where `continue` reaches it.
            let again = self.b.new_local("glfit_again", Type::BOOL);
            let (no, yes, is_again) = (self.b.boolean(false), self.b.boolean(true), self.b.var(again));
            self.effect(Stmt::Declare(again, Some(no)));
            let between = Stmt::If(vec![(is_again, continuing.statements)], Block::new());
            body.splice(0..0, [between, Stmt::Expr(self.b.store(again, yes))]);
            nesting = nesting.max(continuing.nesting + 1);
        }
        self.compound(Stmt::Loop(Box::new(Loop { body, ..repeat })), nesting)
    }

    /// Puts the branches of each `if` in order, and assigns the variables that have become the whole function's.
    pub(super) fn settle(&mut self, block: &mut Block) {
        for statement in block {
            match statement {
                Stmt::If(branches, _) => branches.reverse(),
                &mut Stmt::Declare(variable, Some(value))
                    if self.b[variable].storage == Storage::Temporary =>
                {
                    self.b.span = self.b[variable].span;
                    *statement = Stmt::Expr(self.b.store(variable, value));
                }
                _ => {}
            }
            statement.for_each_block_mut(|inner| self.settle(inner));
        }
    }
}
