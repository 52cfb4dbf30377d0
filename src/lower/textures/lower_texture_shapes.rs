//! Reads 1D and rectangle textures as 2D ones, on targets that lack them.
//!
//! A 1D texture is a 2D texture of height 1, sampled along its middle, and a 1D array is a 2D array
//! of those. A rectangle is a 2D texture of one level, whose coordinates are divided by its size.

use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{first_use, operands_of, part_of_copy, retype, share_all};
use crate::lower::{Lowered, Lowering};

fn shape(ty: Type) -> Option<Texture> {
    if let Type::Sampler(texture) | Type::Image(texture) = ty { Some(texture) } else { None }
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_odd = |ty| shape(ty).is_some_and(|texture| matches!(texture.dim, Dim::D1 | Dim::Rect));
    // Only variables bring textures in.
    if !b.variable_ids().any(|id| b.types.holds(b[id].ty, &is_odd)) {
        return Ok(());
    }
    for (dim, feature) in [(Dim::D1, Feature::Texture1d), (Dim::Rect, Feature::TextureRectangle)] {
        let is_lacking = |ty: Type| shape(ty).is_some_and(|texture| texture.dim == dim);
        let Some(span) = (!cx.caps.has(feature)).then(|| first_use(b, is_lacking)).flatten() else {
            continue;
        };
        cx.choose(feature, span)?;
        let old = retype(b, |_, ty| match ty {
            Type::Sampler(texture) if is_lacking(ty) => Type::Sampler(Texture { dim: Dim::D2, ..texture }),
            Type::Image(texture) if is_lacking(ty) => Type::Image(Texture { dim: Dim::D2, ..texture }),
            _ => ty,
        });
        for id in b.all_expressions() {
            if let ExprKind::Builtin(builtin, args) = b[id].kind
                && b[args].first().is_some_and(|first| is_lacking(old.of(b, *first)))
            {
                lower_call(b, id, builtin.meaning(), dim);
            }
        }
    }
    Ok(())
}

/// A call, on its way to taking a 2D texture.
struct Call {
    builtin: Builtin,
    operands: Vec<ExprId>,
    steps: Vec<ExprId>,
}

fn lower_call(b: &mut Builder, id: ExprId, builtin: Builtin, dim: Dim) {
    let Expr { ty, span, .. } = b[id];
    b.span = span;
    let mut call = Call { builtin, operands: operands_of(b, id), steps: Vec::new() };
    if dim == Dim::D1 {
        call.add_height(b)
    } else {
        call.normalise(b)
    }
    let mut result = b.builtin(builtin, &call.operands);
    if call.is("Size") && dim == Dim::D1 {
        result = b.swizzle(result, if ty.is_scalar() { "x" } else { "xz" });
    } else if b[result].ty != ty {
        // `shadow1D` and its kin, as luminance.
        let (grey, one) = (b.convert(result, Type::vec(3)), b.float(1.0));
        result = b.construct(ty, &[grey, one]);
    }
    let new = b.after(call.steps, result);
    b.replace(id, new);
}

impl Call {
    /// Whether the function is of the family that has `word` in its names.
    fn is(&self, word: &str) -> bool {
        self.builtin.name().contains(word)
    }

    fn gradients(&self) -> std::ops::Range<usize> {
        if self.is("Grad") { 2..4 } else { 2..2 }
    }

    /// Makes the texture and the coordinates safe to copy, and returns the latter's components.
    fn share_coordinates(&mut self, b: &mut Builder) -> Vec<ExprId> {
        let shared = share_all(b, &self.operands[..2], &mut self.steps);
        self.operands[..2].copy_from_slice(&shared);
        (0..b.part_count(b[shared[1]].ty).max(1)).map(|at| part_of_copy(b, shared[1], at)).collect()
    }

    fn add_height(&mut self, b: &mut Builder) {
        if self.is("Size") || self.is("Levels") {
            return;
        }
        let texture = shape(b[self.operands[0]].ty).expect("the first operand is a texture");
        let mut components = self.share_coordinates(b);
        let scalar = b[components[0]].ty.scalar().expect("coordinates are numbers");
        let mut middle = if scalar.is_float() { b.float(0.5) } else { b.int(0) };
        if self.is("Proj") {
            let divisor = b.copy(components[components.len() - 1]);
            middle = b.binary(middle, BinaryOp::Multiply, divisor);
        }
        // These forms have an unused second component already.
        if components.len() > 2 && !texture.arrayed {
            components[1] = middle
        } else {
            components.insert(1, middle)
        }
        self.operands[1] = b.construct(Type::vector(scalar, components.len() as u8), &components);
        let offset = self.gradients().end + usize::from(self.is("Lod") || self.is("Fetch"));
        for at in self.gradients().chain(self.is("Offset").then_some(offset)) {
            let along = self.operands[at];
            let scalar = b[along].ty.scalar().expect("gradients and offsets are numbers");
            let across = b.number(0, scalar);
            self.operands[at] = b.construct(Type::vector(scalar, 2), &[along, across]);
        }
    }

    fn normalise(&mut self, b: &mut Builder) {
        if self.is("image") {
            return;
        } else if self.is("Size") || self.is("Fetch") {
            return self.operands.insert(self.operands.len().min(2), b.int(0));
        }
        let components = self.share_coordinates(b);
        let operands = [b.copy(self.operands[0]), b.int(0)];
        let size = b.builtin(Builtin::TextureSize, &operands);
        let size = b.cast(size, Scalar::F32);
        let size = b.share(size, &mut self.steps);
        let divide = |b: &mut Builder, texels: ExprId| {
            let size = b.copy(size);
            b.binary(texels, BinaryOp::Divide, size)
        };
        let (ty, place) = (b[self.operands[1]].ty, b.construct(Type::vec(2), &components[..2]));
        let operands: Vec<_> =
            [divide(b, place)].into_iter().chain(components[2..].iter().copied()).collect();
        self.operands[1] = b.construct(ty, &operands);
        for at in self.gradients() {
            self.operands[at] = divide(b, self.operands[at]);
        }
    }
}
