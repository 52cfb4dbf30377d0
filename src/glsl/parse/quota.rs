//! Counts what a short source can ask for much of, so that the work on it stays bounded.

use super::*;

#[derive(Clone, Copy)]
pub enum Quota {
    ConstantScalars,
    Connections,
    ConnectedScalars,
    Blocks,
    /// Each of these goes over all the code before it.
    Revisions,
}

/// How much of each [`Quota`] a stage has used.
#[derive(Default)]
pub struct Spent([u64; 5]);

impl Parser<'_, '_> {
    /// Halts if `amount` more is too much.
    pub(super) fn spend(&mut self, quota: Quota, amount: u64, span: Span) -> Parsed<()> {
        let (what, limit) = match quota {
            Quota::ConstantScalars => {
                ("the number of scalars that constant expressions handle", limits::CONSTANT_SCALARS)
            }
            Quota::Connections => ("the number of inputs, outputs, samplers and images", limits::CONNECTIONS),
            Quota::ConnectedScalars => {
                ("the total size of the inputs, outputs, samplers and images", limits::CONNECTED_SCALARS)
            }
            Quota::Blocks => ("the number of blocks", limits::ALIKE as u64),
            Quota::Revisions => {
                ("the number of redeclarations and arrays without a size", limits::ALIKE as u64)
            }
        };
        let spent = &mut self.linkage.spent.0[quota as usize];
        *spent = spent.saturating_add(amount);
        match *spent > limit {
            false => Ok(()),
            true if self.halted => Err(Stop),
            true => Err(self.halt(span, what, limit)),
        }
    }

    /// Accounts for folding `value`, an array or a struct. Past the limit it no longer counts as constant.
    pub(super) fn spend_on_constant(&mut self, value: ExprId) {
        let Expr { ty, constant, span, .. } = self.b[value];
        if constant && self.spend(Quota::ConstantScalars, self.b.types.contents(ty).components, span).is_err()
        {
            self.b[value].constant = false;
        }
    }

    /// Accounts for a declaration.
    pub(super) fn spend_on(&mut self, variable: &Variable) -> Parsed<()> {
        let (types, span) = (&self.b.types, variable.span);
        let (base, contents) = (types.base(variable.ty), types.contents(variable.ty));
        let is_per_vertex = variable.is_per_vertex(self.b.stage);
        let is_block = types.block(base).is_some();
        let elements = contents.components / types.contents(base).components.max(1);
        let is_memory = matches!(variable.storage, Storage::Uniform | Storage::Buffer);
        if is_block {
            self.spend(Quota::Blocks, if is_memory { elements } else { 1 }, span)?;
        } else if contents.unsized_array && !is_per_vertex {
            self.spend(Quota::Revisions, 1, span)?;
        }
        if variable.storage.is_interface() && (!is_memory || base.is_opaque()) {
            self.spend(Quota::Connections, 1, span)?;
            self.spend(Quota::ConnectedScalars, contents.components, span)?;
        }
        Ok(())
    }
}
