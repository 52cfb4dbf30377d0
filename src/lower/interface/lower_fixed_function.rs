//! Turns the fixed-function attributes, varyings and uniforms into ordinary ones.
//!
//! They keep their `gl_` names until [`rename`](crate::lower::finish::rename), which is how the reflection comes
//! to list them. Colours are clamped to [0, 1], and `gl_ClipVertex` becomes one clip distance for each `gl_ClipPlane`.
//! A uniform says whether back faces take the back colours. Variants have flat colours, or the shim's own clip planes.

use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::Helper;
use crate::{Feature, Stage};

fn is_fixed(b: &Builder, variable: &Variable) -> bool {
    variable.builtin().is_some()
        && VariableRow::spellings(variable, &b.names[variable.name], b.stage)
            .next()
            .is_some_and(|row| row.gate.era == Era::FixedFunction)
}

fn fixed_variables(b: &Builder) -> Vec<VarId> {
    b.globals_where(|variable| is_fixed(b, variable))
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let first = (0..program.shaders.len()).find_map(|shader| {
        let b = program.builder(shader);
        fixed_variables(&b).first().map(|id| b[*id].span)
    });
    match first {
        Some(span) if !cx.choose(Feature::FixedFunction, span)?.is_native() => {}
        _ => return Ok(()),
    }
    cx.plan.has_variants = true;
    let written = Vec::from_iter(program.shaders.iter().rev().nth(1).into_iter().flat_map(|writer| {
        let usage = writer.usage();
        let written = writer.globals.iter().filter(move |id| usage.is_written(**id));
        written.filter_map(|id| writer[*id].builtin())
    }));
    // From the last stage back, so that each knows what the next one reads.
    let mut wanted: Option<Vec<Variable>> = None;
    for shader in (0..program.shaders.len()).rev() {
        let b = &mut program.builder(shader);
        let usage = b.usage();
        let unused: Vec<_> = fixed_variables(b).into_iter().filter(|id| !usage.is_used(*id)).collect();
        b.retain_globals(|id, _| !unused.contains(&id));
        if b.stage != Stage::Fragment {
            lower_clip_vertex(b, cx);
            lower_outputs(b, cx, wanted.as_deref());
        }
        let mut inputs = Vec::new();
        for id in fixed_variables(b) {
            if b[id].is_varying(b.stage) {
                b[id].name = varying_name(b, cx, id, b.stage);
                let back = (b.stage == Stage::Fragment).then(|| shade(b, cx, id, &written)).flatten();
                inputs.extend([b[id].clone()].into_iter().chain(back));
            } else if let Type::Struct(parameters) = b.types.base(b[id].ty) {
                b.types[parameters].kind = StructKind::Plain;
            }
            b[id].origin = Origin::Author;
        }
        wanted = Some(inputs);
    }
    Ok(())
}

/// Applies the state of colours to the fragment shader's input `id`, if it is one. Gives the input that it adds for back
/// faces, if the stage before has `written` that.
fn shade(b: &mut Builder, cx: &mut Lowering, id: VarId, written: &[BuiltinVar]) -> Option<Variable> {
    let meaning = match b[id].builtin()? {
        BuiltinVar::FrontColor => BuiltinVar::BackColor,
        BuiltinVar::FrontSecondaryColor => BuiltinVar::BackSecondaryColor,
        _ => return None,
    };
    // A qualifier overrides `glShadeModel` (GLSL 1.30, section 4.3.7).
    if cx.options.variant.fixed.is_flat && !b[id].qualifiers.flags.intersects(Flags::INTERPOLATION) {
        b[id].qualifiers.flags |= Flags::FLAT;
    }
    if !written.contains(&meaning) {
        return None;
    }
    b.span = b[id].span;
    let name = b.names.intern(&format!("gl_{meaning:?}"));
    let input = Variable { name, origin: Origin::Builtin(meaning), ..b[id].clone() };
    let back = b.add_global(Variable { origin: Origin::Author, ..input.clone() });
    let facing = b.builtin_variable("gl_FrontFacing", cx.caps);
    // With a variant in the place of this uniform, whatever only the back colour depends on would be inactive.
    let sides = cx.helper(b, Helper::TwoSided, "glfit_two_sided", Type::FLOAT);
    let colour = b.new_global("glfit_colour", Type::VEC4, Storage::Private);
    b.redirect(id, |b, _| b.var(colour));
    let ([sides, facing, front, back], half) = ([sides, facing, id, back].map(|it| b.var(it)), b.float(0.5));
    let is_one_sided = b.binary(sides, BinaryOp::Less, half);
    let is_front = b.binary(is_one_sided, BinaryOp::LogicalOr, facing);
    let chosen = b.select(is_front, front, back);
    let load = b.store(colour, chosen);
    b.prepend_to_main(vec![Stmt::Expr(load)]);
    Some(input)
}

/// The name of a varying on its way into `reader`.
fn varying_name(b: &mut Builder, cx: &mut Lowering, id: VarId, reader: Stage) -> Name {
    let meaning = b[id].builtin().expect("it is still a built-in");
    if reader == Stage::Fragment {
        b.names.intern(&format!("gl_{meaning:?}"))
    } else {
        cx.shared_name(b.names, &format!("glfit_{}_{meaning:?}", reader.extension()))
    }
}

/// Makes the outputs match the inputs of the next stage, where the program has one.
fn lower_outputs(b: &mut Builder, cx: &mut Lowering, wanted: Option<&[Variable]>) {
    use BuiltinVar::*;
    let reader = cx.stages.iter().copied().find(|stage| *stage > b.stage).unwrap_or(Stage::Fragment);
    let own_type = |b: &mut Builder, input: &Variable| {
        let ty = input.vertex_type(reader, b.types);
        if b.stage == Stage::TessControl {
            b.types.array(ty, b.shader.output_layout.get(Key::Vertices))
        } else {
            ty
        }
    };
    let outputs =
        |b: &Builder| b.globals_where(|variable| variable.storage == Storage::Out && is_fixed(b, variable));
    for input in wanted.unwrap_or(&[]) {
        if !outputs(b).iter().any(|id| b[*id].builtin() == input.builtin()) {
            let ty = own_type(b, input);
            let origin = input.builtin().map(if b.stage == Stage::TessControl {
                Origin::PerVertex
            } else {
                Origin::Builtin
            });
            b.add_global(Variable {
                storage: Storage::Out,
                ty,
                origin: origin.expect("it is a built-in"),
                ..input.clone()
            });
        }
    }
    for id in outputs(b) {
        let meaning = b[id].builtin();
        let input = wanted.and_then(|wanted| wanted.iter().find(|input| input.builtin() == meaning));
        let is_captured =
            cx.options.feedback_varyings.iter().any(|name| name.starts_with(&b.names[b[id].name]));
        let goes_nowhere = input.is_none()
            && (wanted.is_some() || matches!(meaning, Some(BackColor | BackSecondaryColor | ClipVertex)));
        b.span = b[id].span;
        if goes_nowhere && !is_captured && b.stage != Stage::TessControl {
            b.make_private(id);
            continue;
        }
        let name = varying_name(b, cx, id, reader);
        let output = match input.map(|input| own_type(b, input)).filter(|ty| *ty != b[id].ty) {
            Some(ty) => resize(b, id, ty),
            None => id,
        };
        (b[output].name, b[output].origin) = (name, Origin::Author);
        if let Some(input) = input {
            b[output].qualifiers.flags =
                input.qualifiers.flags | (b[output].qualifiers.flags & Flags::INVARIANT);
        }
        if matches!(meaning, Some(FrontColor | FrontSecondaryColor | BackColor | BackSecondaryColor))
            && b.stage != Stage::TessControl
        {
            b.before_output(|b| {
                let operands = [b.var(output), b.float(0.0), b.float(1.0)];
                let clamped = b.builtin(Builtin::Clamp, &operands);
                vec![Stmt::Expr(b.store(output, clamped))]
            });
        }
    }
}

/// An output of the type `ty` for `gl_TexCoord`, whose size each stage chooses for itself.
fn resize(b: &mut Builder, id: VarId, ty: Type) -> VarId {
    if b.stage == Stage::TessControl || b.part_count(ty) > b.part_count(b[id].ty) {
        b[id].ty = ty;
        b.propagate_types();
        return id;
    }
    let output = Variable { ty, ..b[id].clone() };
    let output = b.add_global(output);
    b.make_private(id);
    b[id].name = b.names.fresh("glfit_all_TexCoord");
    b.before_output(|b| {
        let copy = |b: &mut Builder, position| {
            let (to, from) = (b.part_of(output, position), b.part_of(id, position));
            Stmt::Expr(b.assign(to, from))
        };
        (0..b.part_count(ty)).map(|position| copy(b, position)).collect()
    });
    output
}

/// Without `gl_ClipVertex` or clip distances, the planes clip `gl_Position` (GLSL 1.30, section 7.1).
fn lower_clip_vertex(b: &mut Builder, cx: &mut Lowering) {
    let has_planes = cx.options.variant.fixed.has_clip_planes;
    let is_written = |id: VarId| b.usage().is_written(id);
    let position = || {
        b.find_builtin(BuiltinVar::Position)
            .filter(|_| !b.find_builtin(BuiltinVar::ClipDistance).is_some_and(is_written))
    };
    let vertex = b.find_builtin(BuiltinVar::ClipVertex).or_else(|| has_planes.then(position)?);
    let Some(vertex) = vertex.filter(|_| cx.feeds_rasteriser(b.stage)) else { return };
    b.span = b[vertex].span;
    let count = cx.caps.limit(Limit::MaxClipPlanes).clamp(1, 8) as u32;
    let planes = Vec::from_iter((0..count).map(|index| match has_planes {
        true => {
            let plane =
                cx.helper(b, Helper::ClipPlane(index), &format!("glfit_clip_plane{index}"), Type::VEC4);
            b.var(plane)
        }
        false => {
            let all = b.builtin_variable("gl_ClipPlane", cx.caps);
            b.part_of(all, index)
        }
    }));
    let distances = b.builtin_variable("gl_ClipDistance", cx.caps);
    b[distances].ty = b.types.array(Type::FLOAT, count);
    b.before_output(|b| {
        let mut statements = Block::new();
        for (index, plane) in (0..).zip(planes) {
            let (operands, target) = ([b.var(vertex), plane], b.part_of(distances, index));
            let distance = b.builtin(Builtin::Dot, &operands);
            statements.push(Stmt::Expr(b.assign(target, distance)));
        }
        statements
    });
}
