//! Interpolates `noperspective` varyings on targets that always correct for perspective.
//!
//! The rasteriser gives Σ(λv/w) / Σ(λ/w). With `v * w` in the place of `v` that is Σλv / Σ(λ/w),
//! and the divisor is `gl_FragCoord.w`. That is known only at the pixel's centre, and is `mediump` in
//! GLSL ES 1.00; there, and for `centroid` and `sample`, a varying that carries w gives its inverse.

use crate::glsl::*;
use crate::lower::rewrite::retype::part_of_copy;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

/// The flags of a variable, and of its members if it is a block.
fn all_flags(b: &Builder, variable: &Variable) -> Flags {
    let members = b.types.members(b.types.base(variable.ty)).iter();
    members.fold(variable.qualifiers.flags, |flags, member| flags | member.qualifiers.flags)
}

fn linear_varyings(b: &Builder) -> Vec<VarId> {
    b.globals_where(|v| {
        v.is_varying(b.stage) && v.builtin().is_none() && all_flags(b, v).contains(Flags::NOPERSPECTIVE)
    })
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::NoPerspective) {
        return Ok(());
    }
    let mut blocks = Vec::new();
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let is_rasterised =
            cx.feeds_rasteriser(b.stage) && (cx.is_partial() || cx.stages.contains(&Stage::Fragment));
        for id in linear_varyings(b) {
            b.span = b[id].span;
            cx.choose(Feature::NoPerspective, b.span)?;
            blocks.extend(b.types.block(b[id].ty));
            let is_scaled = b.stage == Stage::Fragment || (is_rasterised && b[id].storage == Storage::Out);
            let varying = if is_scaled { scale(b, cx, id)? } else { id };
            b[varying].qualifiers.flags -= Flags::NOPERSPECTIVE;
        }
    }
    // Stages may share a block's type.
    for block in blocks {
        program.types[block]
            .members
            .iter_mut()
            .for_each(|member| member.qualifiers.flags -= Flags::NOPERSPECTIVE);
    }
    Ok(())
}

/// Makes `id` an ordinary global, and returns the varying that takes its place.
fn scale(b: &mut Builder, cx: &mut Lowering, id: VarId) -> Result<VarId, Problem> {
    let original = b[id].clone();
    let members = b.types.members(b.types.base(original.ty)).iter().map(|member| member.name);
    let names: Vec<_> = members.chain([original.name]).map(|name| &b.names[name]).collect();
    if cx
        .options
        .feedback_varyings
        .iter()
        .flat_map(|name| name.split(['.', '[']))
        .any(|word| names.contains(&word))
    {
        return Err(cx.unsupported(b.span, "a way to both capture and draw a `noperspective` output"));
    }
    if cx.is_partial() && all_flags(b, &original).intersects(Flags::CENTROID | Flags::SAMPLE) {
        return Err(cx.unsupported(
            b.span,
            "`noperspective` with `centroid` or `sample` in stages that are translated apart",
        ));
    }
    let flags = original.qualifiers.flags;
    let varying = b.add_global(original);
    b.make_private(id);
    b[id].name = b.names.fresh("glfit_linear");
    let (mut copies, places) = (Block::new(), [b.var(id), b.var(varying)]);
    copy(b, cx, places, flags, &mut copies);
    if b.stage == Stage::Fragment {
        b.prepend_to_main(copies)
    } else {
        b.before_output(|_| copies)
    }
    Ok(varying)
}

fn copy(b: &mut Builder, cx: &mut Lowering, [own, varying]: [ExprId; 2], flags: Flags, copies: &mut Block) {
    let ty = b[varying].ty;
    if ty.value().is_none() {
        for position in 0..b.part_count(ty) {
            let member = b.types.members(ty).get(position as usize).map(|member| member.qualifiers.flags);
            let parts = [own, varying].map(|place| part_of_copy(b, place, position));
            copy(b, cx, parts, flags | member.unwrap_or_default(), copies);
        }
        return;
    }
    let is_input = b.stage == Stage::Fragment;
    let (target, mut value) = if is_input { (own, varying) } else { (varying, own) };
    if flags.contains(Flags::NOPERSPECTIVE) && !b.types.contents(ty).flat {
        let sampling = flags & (Flags::CENTROID | Flags::SAMPLE);
        let carrier = (cx.is_legacy() || !sampling.is_empty()).then(|| carrier(b, cx, sampling));
        let (op, factor) = match carrier.filter(|_| is_input) {
            Some(carrier) => (BinaryOp::Divide, b.var(carrier)),
            None => (BinaryOp::Multiply, w(b, cx)),
        };
        value = b.binary(value, op, factor);
    }
    copies.push(Stmt::Expr(b.assign(target, value)));
}

fn w(b: &mut Builder, cx: &Lowering) -> ExprId {
    let position =
        b.builtin_variable(if b.stage == Stage::Fragment { "gl_FragCoord" } else { "gl_Position" }, cx.caps);
    b.part_of(position, 3)
}

/// The varying that carries w to the place that `sampling` chooses.
fn carrier(b: &mut Builder, cx: &mut Lowering, sampling: Flags) -> VarId {
    let name = cx.shared_name_for(b.names, &format!("w {}", sampling.bits()), "glfit_w");
    b.globals_where(|variable| variable.name == name).pop().unwrap_or_else(|| {
        let storage = if b.stage == Stage::Fragment { Storage::In } else { Storage::Out };
        let mut variable = Variable::new(name, Type::FLOAT, storage, b.span);
        variable.qualifiers.flags = sampling;
        let id = b.add_global(variable);
        if storage == Storage::Out {
            b.before_output(|b| {
                let w = w(b, cx);
                vec![Stmt::Expr(b.store(id, w))]
            });
        }
        id
    })
}
