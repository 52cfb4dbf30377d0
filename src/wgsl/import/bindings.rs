//! wgpu's binding arrays, which are GLSL's arrays of textures, samplers, images and blocks.

use super::values::Item;
use super::{Importer, Result};
use crate::glsl::*;
use naga::{ArraySize, Expression, GlobalVariable, Handle, TypeInner};

impl Importer<'_, '_> {
    /// The type of a resource, or else that of each in an array, with their number.
    pub fn element_type(&self, global: &GlobalVariable) -> Result<(Handle<naga::Type>, Option<u32>)> {
        match self.module.types[global.ty].inner {
            TypeInner::BindingArray { base, size: ArraySize::Constant(length) } => {
                Ok((base, Some(length.get())))
            }
            TypeInner::BindingArray { .. } => self.unsupported("a binding array without a constant length"),
            _ => Ok((global.ty, None)),
        }
    }

    /// The element that `expression` takes from a binding array, if that is what it does.
    pub fn binding(&mut self, expression: &Expression) -> Result<Option<Item>> {
        let (Expression::Access { base, .. } | Expression::AccessIndex { base, .. }) = *expression else {
            return Ok(None);
        };
        let Expression::GlobalVariable(global) = self.body.original.expressions[base] else {
            return Ok(None);
        };
        let Some(&Item::Bindings(array, wraps)) = self.globals.get(&global) else { return Ok(None) };
        let index = match *expression {
            Expression::Access { index, .. } => {
                let may_differ = self.body.info[index].uniformity.non_uniform_result.is_some();
                self.b.has_non_uniform_indices |= may_differ;
                self.value(index)?
            }
            Expression::AccessIndex { index, .. } => self.b.number(index.into(), Scalar::U32),
            _ => unreachable!("it is an access"),
        };
        let whole = self.b.var(array);
        let element = self.access(whole, index);
        let element = self.pin(element);
        Ok(Some(match self.b[element].kind {
            ExprKind::Index(_, index) if self.b[element].ty.is_opaque() => {
                Item::Resource(array, Some(self.b.cast(index, Scalar::I32)))
            }
            _ => Item::Settled(if wraps { self.b.part(element, 0) } else { element }),
        }))
    }

    /// A use of a texture or a sampler.
    pub fn use_resource(&mut self, (variable, index): (VarId, Option<ExprId>)) -> ExprId {
        let whole = self.b.var(variable);
        index.map_or(whole, |index| {
            let index = self.b.copy(index);
            self.b.index(whole, index)
        })
    }
}
