//! Carries out the state of desktop OpenGL's points and vertex arrays that a lesser driver lacks: `glPointSize`, the origin
//! of `gl_PointCoord`, arrays whose size is `GL_BGRA`, and the numbers of instances that are drawn one by one.

use crate::Stage;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::Helper;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let supplied = cx.options.variant.supplied;
    if supplied.bgra_attributes != 0 && b.stage == Stage::Vertex {
        swap_red_and_blue(b, cx, supplied.bgra_attributes)?;
    }
    if supplied.offsets_instances
        && let Some(id) = b.find_builtin(BuiltinVar::InstanceId)
    {
        let done = cx.helper(b, Helper::InstancesDone, "glfit_instances_done", Type::INT);
        b.redirect(id, |b, own| {
            let done = b.var(done);
            b.binary(own, BinaryOp::Add, done)
        });
    }
    if supplied.sets_point_size && cx.feeds_rasteriser(b.stage) {
        let size = cx.helper(b, Helper::PointSize, "glfit_point_size", Type::FLOAT);
        let (output, size) = (b.builtin_variable("gl_PointSize", cx.caps), b.var(size));
        let store = b.store(output, size);
        b.before_output(|_| vec![Stmt::Expr(store)]);
    }
    if supplied.flips_point_coord
        && let Some(coord) = b.find_builtin(BuiltinVar::PointCoord)
    {
        b.redirect(coord, |b, whole| {
            let (one, y) = (b.float(1.0), b.part_of(coord, 1));
            let parts = [b.swizzle(whole, "x"), b.binary(one, BinaryOp::Subtract, y)];
            b.construct(Type::vec(2), &parts)
        });
    }
    Ok(())
}

fn swap_red_and_blue(b: &mut Builder, cx: &Lowering, locations: u32) -> Lowered {
    for own in b.globals_where(|it| it.storage == Storage::In && it.builtin().is_none()) {
        let Variable { ty, span, .. } = b[own];
        let Some(first) = b[own].qualifiers.layout.get(Key::Location).filter(|first| *first < 32) else {
            continue;
        };
        let width = if ty.is_array() || ty.is_matrix() { b.part_count(ty) } else { 1 };
        if (locations >> first).trailing_zeros() >= width {
            continue;
        } else if ty.is_array() || ty.is_matrix() || ty.scalar() != Some(Scalar::F32) {
            return Err(cx.unsupported(span, "`GL_BGRA` for an attribute that isn't one vector of floats"));
        }
        b.span = span;
        let input = Variable { ty: Type::VEC4, ..b[own].clone() };
        let input = b.add_global(input);
        b.make_private(own);
        b[own].name = b.names.fresh("glfit_rgba");
        let value = b.var(input);
        let value = b.swizzle(value, "zyxw");
        let value = b.convert(value, ty);
        let load = b.store(own, value);
        b.prepend_to_main(vec![Stmt::Expr(load)]);
    }
    Ok(())
}
