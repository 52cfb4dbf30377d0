//! Lets a `continuing` block use the values of its loop's body.
//!
//! naga writes `continuing` at the top of the loop, where those values are out of scope: it
//! computes them again, from variables that may have changed, or panics. In a loop with no
//! `continue`, the block simply follows the body. In any other, each such value is carried in a
//! variable, stored before the first `continue`; WGSL puts its definition before that.

use crate::wgsl::copy::{Body, Expr, Result, Value};
use naga::{Block, Expression, Span, Statement};
use std::ops::Range;

/// What the `continuing` blocks being copied need from their bodies.
pub(in crate::wgsl) struct Carried {
    /// By the original's expression: how many definitions had been made with it, or 0.
    order: Vec<u32>,
    definitions: u32,
    loops: Vec<Loop>,
}

struct Loop {
    /// The part of `order` that belongs to the body.
    body: Range<u32>,
    /// Each value of the original, and the variable that carries it.
    variables: Vec<(Expr, Expr)>,
}

impl Carried {
    pub fn new(expressions: usize) -> Self {
        Self { order: vec![0; expressions], definitions: 1, loops: Vec::new() }
    }

    pub fn note_definition(&mut self, original: Expr) {
        self.order[original.index()] = self.definitions;
        self.definitions += 1;
    }
}

/// Whether `statement` has a `continue` that belongs to the loop around it.
fn continues(statement: &Statement) -> bool {
    match statement {
        Statement::Continue => true,
        Statement::Block(block) => block.iter().any(continues),
        Statement::If { accept, reject, .. } => accept.iter().chain(reject).any(continues),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).any(continues),
        _ => false,
    }
}

impl Body<'_, '_, '_> {
    pub fn repeat(&mut self, body: &Block, continuing: &Block, break_if: Option<Expr>) -> Result<()> {
        let tail = |this: &mut Self| {
            this.limit_helper_loop()?;
            this.statements(continuing)?;
            this.get_optional(break_if)
        };
        if !body.iter().any(continues) {
            return self.forever(|this| {
                this.statements(body)?;
                if !this.is_terminated() {
                    tail(this)?.into_iter().for_each(|done| this.break_if(done));
                }
                Ok(())
            });
        }
        let first = self.carried.definitions;
        let (mut body, ()) = self.nested(|this| this.statements(body))?;
        self.carried.loops.push(Loop { body: first..self.carried.definitions, variables: Vec::new() });
        let (continuing, break_if) = self.nested(tail)?;
        let mut stores = Block::new();
        for (original, pointer) in self.carried.loops.pop().into_iter().flat_map(|carried| carried.variables)
        {
            if let Some(Value::Plain(value)) = self.values[original.index()] {
                stores.push(Statement::Store { pointer, value }, Span::UNDEFINED);
            }
        }
        let at = body.iter().position(continues).unwrap_or(0);
        body.splice(at..at, stores);
        self.push(Statement::Loop { body, continuing, break_if });
        Ok(())
    }

    /// What stands for `original` here, if it belongs to the body of a `continuing` block's loop.
    pub fn carry(&mut self, original: Expr) -> Result<Option<Value>> {
        let order = self.carried.order[original.index()];
        let Some(level) = self.carried.loops.iter().position(|carried| carried.body.contains(&order)) else {
            return Ok(None);
        };
        // No variable can hold a pointer, but its indices can be carried.
        if self.type_of(original).pointer_space().is_some() {
            return self.evaluate(original).map(Some);
        }
        let known = self.carried.loops[level].variables.iter().find(|(value, _)| *value == original);
        let pointer = match known {
            Some(&(_, pointer)) => pointer,
            None => {
                let ty = match self.info[original].ty.handle() {
                    Some(ty) => self.copier.value_type(ty, self.span)?,
                    None => {
                        let inner = self.copier.inner(self.type_of(original), self.span)?;
                        self.copier.intern(inner)
                    }
                };
                let pointer = self.variable("carried", ty);
                self.carried.loops[level].variables.push((original, pointer));
                pointer
            }
        };
        Ok(Some(Value::Plain(self.add(Expression::Load { pointer }))))
    }
}
