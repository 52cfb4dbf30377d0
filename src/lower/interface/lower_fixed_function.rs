//! Turns the fixed-function attributes, varyings and uniforms into ordinary ones.
//!
//! They keep their `gl_` names until [`rename`](crate::lower::finish::rename), which is how the reflection comes
//! to list them. The state that GL would apply has its default: colours are clamped to [0, 1],
//! and lighting is one-sided, so the back colours go nowhere. `gl_ClipVertex` becomes one clip
//! distance for each `gl_ClipPlane`.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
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
                inputs.push(b[id].clone());
            } else if let Type::Struct(parameters) = b.types.base(b[id].ty) {
                b.types[parameters].kind = StructKind::Plain;
            }
            b[id].origin = Origin::Author;
        }
        wanted = Some(inputs);
    }
    Ok(())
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

fn lower_clip_vertex(b: &mut Builder, cx: &mut Lowering) {
    let Some(vertex) = b.find_builtin(BuiltinVar::ClipVertex).filter(|_| cx.feeds_rasteriser(b.stage)) else {
        return;
    };
    b.span = b[vertex].span;
    let [planes, distances] =
        ["gl_ClipPlane", "gl_ClipDistance"].map(|name| b.builtin_variable(name, cx.caps));
    let count = b.part_count(b[planes].ty).min(8);
    b[distances].ty = b.types.array(Type::FLOAT, count);
    b.before_output(|b| {
        let mut statements = Block::new();
        for position in 0..count {
            let (operands, target) =
                ([b.var(vertex), b.part_of(planes, position)], b.part_of(distances, position));
            let distance = b.builtin(Builtin::Dot, &operands);
            statements.push(Stmt::Expr(b.assign(target, distance)));
        }
        statements
    });
}
