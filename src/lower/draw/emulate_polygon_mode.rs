//! Draws triangles as their edges or their corners, on a target that only fills them.
//!
//! Culling, `gl_FrontFacing`, flat values and the polygon offset all belong to the triangle (OpenGL 3.3, section 3.6.4). So the
//! draw is a replay, whose vertex shader can work out any vertex of its list of triangles from `gl_VertexID`. It does that for
//! all three, and then for its own. The edges that clipping would add to a triangle aren't drawn.

use super::override_flat::{flat_outputs, flat_places};
use crate::Stage;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Pass};

const ROUTINES: &str = include_str!("../../../shaders/outline.glsl");

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let variant = cx.options.variant;
    let (Some(each), Pass::Rasterise { .. }) = (variant.supplied.outlines, variant.pass) else {
        return Ok(());
    };
    let fragment = &mut program.builder(program.shaders.len() - 1);
    let facing = fragment.find_builtin(BuiltinVar::FrontFacing).map(|own| {
        let name = fragment.names.fresh("glfit_facing");
        let input = fragment.add_global(flat_varying(name, Storage::In));
        fragment.redirect(own, |b, _| {
            let (value, zero) = (b.var(input), b.float(0.0));
            b.binary(value, BinaryOp::Greater, zero)
        });
        name
    });

    let b = &mut program.builder(0);
    debug_assert!(b.stage == Stage::Vertex);
    b.span = b.shader.span;
    let [id, position] = ["gl_VertexID", "gl_Position"].map(|name| b.builtin_variable(name, cx.caps));
    let (listed, vertex) = as_function_of(b, id);
    let faces = cx.helper(b, Helper::OutlineFaces, "glfit_outline_faces", Type::VEC4);
    let offset = cx.helper(b, Helper::OutlineOffset, "glfit_outline_offset", Type::VEC4);
    let corners = b.new_global("glfit_corners", Type::matrix(Scalar::F32, 4, 4), Storage::Private);
    let flats = flat_places(b, &flat_outputs(b));
    let flats = Vec::from_iter(
        flats
            .into_iter()
            .map(|(_, place)| (place, b.new_global("glfit_flat", b[place].ty, Storage::Private))),
    );

    let mut main = vec![b.count_to(4, |b, round| {
        let operands = [b.var(id), b.int(each), b.var(round)];
        let number = cx.call_routine(b, ROUTINES, "glfit_outline_vertex", &[], &operands);
        let (all, column, value) = (b.var(corners), b.var(round), b.var(position));
        let corner = b.index(all, column);
        let keeps = flats.iter().map(|(place, kept)| {
            let value = b.copy(*place);
            Stmt::Expr(b.store(*kept, value))
        });
        let keeps = keeps.collect();
        let (round, provoking) = (b.var(round), b.part_of(faces, 3));
        let provoking = b.convert(provoking, Type::INT);
        let provokes = b.binary(round, BinaryOp::Equal, provoking);
        let steps = [b.store(listed, number), b.call(vertex, &[]), b.assign(corner, value)];
        steps.map(Stmt::Expr).into_iter().chain([Stmt::If(vec![(provokes, keeps)], Block::new())]).collect()
    })];
    for (place, kept) in flats {
        let value = b.var(kept);
        main.push(Stmt::Expr(b.assign(place, value)));
    }
    let operands = [b.var(corners), b.var(faces), b.var(offset)];
    let placed = cx.call_routine(b, ROUTINES, "glfit_outline_position", &[], &operands);
    main.push(Stmt::Expr(b.store(position, placed)));
    if let Some(name) = facing {
        let (output, operands) =
            (b.add_global(flat_varying(name, Storage::Out)), [b.var(corners), b.var(faces)]);
        let value = cx.call_routine(b, ROUTINES, "glfit_outline_facing", &[], &operands);
        main.push(Stmt::Expr(b.store(output, value)));
    }
    b.prepend_to_main(main);
    Ok(())
}

fn flat_varying(name: Name, storage: Storage) -> Variable {
    let qualifiers = Qualifiers { flags: Flags::FLAT, ..Qualifiers::default() };
    Variable { qualifiers, ..Variable::new(name, Type::FLOAT, storage, Span::NONE) }
}

/// Moves all of `main` to a function that can be called again, and in which a new global stands for `input`. Gives those two.
pub(super) fn as_function_of(b: &mut Builder, input: VarId) -> (VarId, FunctionId) {
    let stand_in = b.new_global("glfit_listed", b[input].ty, Storage::Private);
    b.redirect(input, |b, _| b.var(stand_in));
    let mut body = Block::new();
    for global in b.globals_where(|it| it.storage == Storage::Private) {
        body.extend(b[global].init.take().map(|value| Stmt::Expr(b.store(global, value))));
    }
    let main = b.main.expect("a linked stage has `main`");
    body.extend(b[main].body.replace(Block::new()).into_iter().flatten());
    (stand_in, b.new_function("glfit_vertex", Vec::new(), Type::Void, body))
}
