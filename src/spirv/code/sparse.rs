//! Lookups that tell whether their texels are resident, and those with a least level of detail.
//!
//! GLSL makes the name and the parameters of each from those of the plain lookup (`ARB_sparse_texture2` and
//! `ARB_sparse_texture_clamp`). Where no texture can be sparse, every texel is resident and the plain lookup will do.

use super::nodes::Operands;
use crate::glsl::*;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use spirv::Op;

/// A call of a plain lookup, before it is made.
pub struct Lookup {
    pub builtin: Builtin,
    pub operands: Operands,
    /// The bias, or the component to gather, which is the last operand in every form.
    pub last: Option<ExprId>,
    pub min_lod: Option<Id>,
}

/// The instruction that gives the texel alone, if `op` also gives its residency.
pub fn plain_form(op: Op) -> Option<Op> {
    use Op::*;
    Some(match op {
        ImageSparseSampleImplicitLod => ImageSampleImplicitLod,
        ImageSparseSampleExplicitLod => ImageSampleExplicitLod,
        ImageSparseSampleDrefImplicitLod => ImageSampleDrefImplicitLod,
        ImageSparseSampleDrefExplicitLod => ImageSampleDrefExplicitLod,
        ImageSparseFetch => ImageFetch,
        ImageSparseGather => ImageGather,
        ImageSparseDrefGather => ImageDrefGather,
        ImageSparseRead => ImageRead,
        _ => return None,
    })
}

impl Reader<'_, '_, '_> {
    fn may_be_sparse(&self) -> bool {
        self.caps.extension_names().iter().any(|name| name.contains("_sparse_texture"))
    }

    /// The texel, or else the residency code of a sparse lookup that stores the texel in `target`.
    pub(super) fn look_up(&mut self, lookup: Lookup, target: Option<ExprId>) -> Read<ExprId> {
        let Lookup { mut builtin, mut operands, last, min_lod } = lookup;
        if min_lod.is_some() || target.is_some() {
            let (plain, clamp) = (builtin.name(), if min_lod.is_some() { "Clamp" } else { "" });
            let name = match target {
                Some(_) => format!("sparse{}{}{clamp}ARB", plain[..1].to_uppercase(), &plain[1..]),
                None => format!("{plain}{clamp}ARB"),
            };
            let Some(extended) = Builtin::from_name(&name) else {
                return self.unsupported(&format!("`{plain}` with the image operand `MinLod`"));
            };
            builtin = extended;
        }
        operands.extend(min_lod.map(|level| self.value_as(level, Scalar::F32)).transpose()?);
        operands.extend(target.into_iter().chain(last));
        self.call(builtin, &operands)
    }

    /// The residency code and the texel, as a `ty`, of the sparse form of `plain`.
    pub(super) fn sparse(&mut self, plain: Op, ty: Id, operands: &[u32]) -> Read<ExprId> {
        let ty = self.value_type(ty)?;
        let ([_, wanted], &[image, ref operands @ ..]) = (self.b.types.members(ty), operands) else {
            return self.mistyped();
        };
        let ((scalar, rows), lookup) = (self.vector(wanted.ty)?, self.lookup(plain, image, operands)?);
        let (code, texel) = if self.may_be_sparse() {
            let (Type::Sampler(shape) | Type::Image(shape)) = self.b[lookup.operands[0]].ty else {
                return self.mistyped();
            };
            let own = if shape.shadow && plain != Op::ImageDrefGather { 1 } else { 4 };
            let texel = self.scratch(Type::vector(shape.scalar, own), None);
            let target = self.b.var(texel);
            let call = self.look_up(lookup, Some(target))?;
            let code = self.scratch(Type::INT, Some(call));
            (self.b.var(code), self.b.var(texel))
        } else {
            (self.b.int(0), self.look_up(lookup, None)?)
        };
        let texel = self.first_components(texel, rows).and_then(|texel| self.cast(texel, scalar))?;
        self.structure(ty, &[code, texel])
    }

    pub(super) fn is_resident(&mut self, operands: &[u32]) -> Read<ExprId> {
        let &[code] = operands else { return self.malformed() };
        let code = self.value_as(code, Scalar::I32)?;
        if self.may_be_sparse() {
            self.call(Builtin::SparseTexelsResident, &[code])
        } else {
            Ok(self.b.boolean(true))
        }
    }
}
