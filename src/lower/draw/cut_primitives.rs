//! Clips lines and triangles in the vertex shader of a replay, as OpenGL 4.6, section 13.7, describes it, so that the new
//! edges are multisampled like any other.
//!
//! The shader works out all the vertices of its primitive, and then its own as a weighted sum of them. A triangle is drawn as
//! a fan with room for the most that the planes can leave. The fan's triangles don't have the distances of the whole, so
//! culling happens here too.

use super::emulate_polygon_mode::as_function_of;
use crate::Stage;
use crate::glsl::*;
use crate::lower::rewrite::retype::part_of_copy;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Pass, ReplayValue};

const ROUTINES: &str = include_str!("../../../shaders/cut.glsl");

/// A scalar, a vector or a matrix among the outputs.
struct Part {
    place: ExprId,
    builtin: Option<BuiltinVar>,
    flags: Flags,
    /// Its value at each of three corners. A line's second is there twice.
    corners: VarId,
}

fn add_parts(
    b: &mut Builder,
    place: ExprId,
    builtin: Option<BuiltinVar>,
    flags: Flags,
    parts: &mut Vec<Part>,
) {
    let ty = b[place].ty;
    if ty.value().is_some() {
        let three = b.types.array(ty, 3);
        return parts.push(Part {
            place,
            builtin,
            flags,
            corners: b.new_global("glfit_corners", three, Storage::Private),
        });
    }
    for position in 0..b.part_count(ty) {
        let own =
            b.types.members(ty).get(position as usize).map(|it| it.qualifiers.flags).unwrap_or_default();
        let part = part_of_copy(b, place, position);
        add_parts(b, part, builtin, flags | own, parts);
    }
}

/// A `vec3` with the float, or the `component` of the vector, at each corner.
fn at_corners(b: &mut Builder, part: &Part, component: Option<u32>) -> ExprId {
    let values = [0, 1, 2].map(|corner| {
        let value = b.part_of(part.corners, corner);
        component.map_or(value, |component| b.part(value, component))
    });
    b.construct(Type::vec(3), &values)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let variant = cx.options.variant;
    let (Some(clipping), Pass::Rasterise { .. }, Stage::Vertex) =
        (variant.supplied.clipping, variant.pass, b.stage)
    else {
        return Ok(());
    };
    b.span = b.shader.span;
    let [id, position] = ["gl_VertexID", "gl_Position"].map(|name| b.builtin_variable(name, cx.caps));
    let (listed, vertex) = as_function_of(b, id);
    let mut parts = Vec::new();
    for output in b.globals_where(|it| it.storage == Storage::Out) {
        let (place, builtin, flags) = (b.var(output), b[output].builtin(), b[output].qualifiers.flags);
        add_parts(b, place, builtin, flags, &mut parts);
    }
    let of = |builtin| Vec::from_iter(parts.iter().filter(|it| it.builtin == Some(builtin)));
    let texts =
        [clipping.corners, clipping.vertices(), clipping.planes.count_ones()].map(|it| it.to_string());
    let defines = [("CORNERS", &*texts[0]), ("EACH", &*texts[1]), ("PLANES", &*texts[2])];

    let mut main = vec![b.count_to(3, |b, corner| {
        let operands = [b.var(id), b.var(corner)];
        let number = cx.call_routine(b, ROUTINES, "glfit_uncut_vertex", &defines, &operands);
        let mut steps = vec![b.store(listed, number), b.call(vertex, &[])];
        for part in &parts {
            let (all, corner, value) = (b.var(part.corners), b.var(corner), b.copy(part.place));
            let kept = b.index(all, corner);
            steps.push(b.assign(kept, value));
        }
        steps.into_iter().map(Stmt::Expr).collect()
    })];

    let (clips, enabled) =
        (of(BuiltinVar::ClipDistance), (0..32).filter(|it| clipping.planes >> it & 1 != 0));
    let distances = Vec::from_iter(enabled.map(|plane: usize| match clips.get(plane) {
        Some(part) => at_corners(b, part, None),
        None => b.zero(Type::vec(3)),
    }));
    let mut culls = vec![b.boolean(false)];
    for part in of(BuiltinVar::CullDistance) {
        let distances = at_corners(b, part, None);
        culls.push(cx.call_routine(b, ROUTINES, "glfit_is_outside", &defines, &[distances]));
    }
    let list = b.types.array(Type::vec(3), distances.len() as u32);
    let operands = [b.var(id), b.construct(list, &distances), b.chain(BinaryOp::LogicalOr, culls)];
    let weights = cx.call_routine(b, ROUTINES, "glfit_cut", &defines, &operands);
    let [smooth, linear] =
        ["glfit_weights", "glfit_linear_weights"].map(|stem| b.new_local(stem, Type::vec(3)));
    let operands = [b.var(smooth), at_corners(b, of(BuiltinVar::Position)[0], Some(3))];
    let in_window = cx.call_routine(b, ROUTINES, "glfit_in_window", &defines, &operands);
    main.extend([Stmt::Declare(smooth, Some(weights)), Stmt::Declare(linear, Some(in_window))]);

    let first =
        cx.helper(b, Helper::Replay(ReplayValue::FirstProvokes), "glfit_replay_FirstProvokes", Type::INT);
    for part in &parts {
        let value = if part.flags.contains(Flags::FLAT) || b.types.contents(b[part.place].ty).flat {
            let (first, zero) = (b.var(first), b.int(0));
            let (is_last, [from, to]) =
                (b.binary(first, BinaryOp::Equal, zero), [0, 2].map(|it| b.part_of(part.corners, it)));
            b.select(is_last, to, from)
        } else {
            let weights = if part.flags.contains(Flags::NOPERSPECTIVE) { linear } else { smooth };
            let terms = [0, 1, 2].map(|corner| {
                let (weight, value) = (b.part_of(weights, corner), b.part_of(part.corners, corner));
                let weight = b.cast(weight, b[value].ty.scalar().expect("it is a number"));
                b.binary(weight, BinaryOp::Multiply, value)
            });
            b.chain(BinaryOp::Add, terms)
        };
        main.push(Stmt::Expr(b.assign(part.place, value)));
    }
    let operands = [b.var(position), b.var(smooth)];
    let placed = cx.call_routine(b, ROUTINES, "glfit_cut_position", &defines, &operands);
    main.push(Stmt::Expr(b.store(position, placed)));
    b.prepend_to_main(main);
    Ok(())
}
