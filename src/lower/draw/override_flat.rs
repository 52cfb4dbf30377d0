//! Lets the runtime give lines the flat values of their first vertices, where only the last can provoke.
//!
//! A triangle's vertices can be rotated, but a line that is reversed covers other pixels. So the variant for lines
//! has its flat outputs captured, followed by `gl_Position`, and can be told to put out uniforms in their place.

use crate::glsl::*;
use crate::lower::rewrite::retype::part_of_copy;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, LinkStep};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Vertex || cx.caps.has(Feature::ProvokingVertex) {
        return Ok(());
    }
    let outputs = flat_outputs(b);
    cx.plan.has_flat_outputs = !outputs.is_empty();
    cx.plan.has_variants |= cx.plan.has_flat_outputs;
    if outputs.is_empty() || !cx.options.variant.overrides_flat {
        return Ok(());
    }
    // The lines are drawn in runs.
    cx.plan.splits = true;
    let (parts, mut stores) = (flat_places(b, &outputs), Block::new());
    parts.iter().try_for_each(|(_, place)| store_words(b, cx, *place, &mut stores))?;
    let names = parts.into_iter().map(|(name, _)| name).chain(["gl_Position".to_owned()]).collect();
    cx.plan.link_steps.push(LinkStep::CaptureVaryings { names });
    let flag = cx.helper(b, Helper::OverridesFlat, "glfit_overrides_flat", Type::FLOAT);
    let (flag, half) = (b.var(flag), b.float(0.5));
    let is_overridden = b.binary(flag, BinaryOp::Greater, half);
    b.append_to_main(vec![Stmt::If(vec![(is_overridden, stores)], Block::new())]);
    Ok(())
}

/// The outputs that are flat, or have a flat member.
pub(super) fn flat_outputs(b: &Builder) -> Vec<VarId> {
    let has_flat_part = |v: &Variable| {
        is_flat(b, &v.qualifiers, v.ty)
            || b.types.members(b.types.base(v.ty)).iter().any(|it| is_flat(b, &it.qualifiers, it.ty))
    };
    b.globals_where(|v| v.storage == Storage::Out && v.builtin().is_none() && has_flat_part(v))
}

/// Their flat parts, each with its name for transform feedback.
pub(super) fn flat_places(b: &mut Builder, outputs: &[VarId]) -> Vec<(String, ExprId)> {
    let mut parts = Vec::new();
    for output in outputs.iter().copied() {
        b.span = b[output].span;
        let (block, place) = (b.types.block(b[output].ty), b.var(output));
        let name = match block {
            _ if b[output].origin == Origin::AnonymousBlock => "",
            Some(block) => &b.names[b.types[block].name],
            None => &b.names[b[output].name],
        };
        let is_flat = block.is_none() || b[output].qualifiers.flags.contains(Flags::FLAT);
        flat_parts(b, name.to_owned(), place, is_flat, &mut parts);
    }
    parts
}

fn is_flat(b: &Builder, qualifiers: &Qualifiers, ty: Type) -> bool {
    qualifiers.flags.contains(Flags::FLAT) || b.types.contents(ty).flat
}

/// Takes `place` apart into what transform feedback can name, and keeps the flat parts with those names.
fn flat_parts(
    b: &mut Builder,
    name: String,
    place: ExprId,
    is_all_flat: bool,
    parts: &mut Vec<(String, ExprId)>,
) {
    let ty = b[place].ty;
    if b.types.as_array(ty).map_or(ty, |array| array.element).value().is_some() {
        return parts.extend(is_all_flat.then_some((name, place)));
    }
    for position in 0..b.part_count(ty) {
        let (name, is_all_flat) = match b.types.members(ty).get(position as usize) {
            Some(it) => {
                let path = format!("{name}{}{}", if name.is_empty() { "" } else { "." }, &b.names[it.name]);
                (path, is_all_flat || is_flat(b, &it.qualifiers, it.ty))
            }
            None => (format!("{name}[{position}]"), is_all_flat),
        };
        let part = part_of_copy(b, place, position);
        flat_parts(b, name, part, is_all_flat, parts);
    }
}

/// Adds a store for each component of `place`, in the order in which they are captured.
fn store_words(b: &mut Builder, cx: &mut Lowering, place: ExprId, stores: &mut Block) -> Lowered {
    let ty = b[place].ty;
    if b.types.base(ty).scalar().is_none_or(|scalar| scalar.bits() != 32) {
        return Err(cx.unsupported(b.span, "a way for a line to take this output from its first vertex"));
    }
    if !ty.is_scalar() {
        return (0..b.part_count(ty)).try_for_each(|position| {
            let part = part_of_copy(b, place, position);
            store_words(b, cx, part, stores)
        });
    }
    let word = stores.len() as u32;
    let bits = cx.helper(b, Helper::FlatWord(word), &format!("glfit_flat{word}"), Type::INT);
    let bits = b.var(bits);
    let value =
        if ty == Type::FLOAT { b.builtin(Builtin::IntBitsToFloat, &[bits]) } else { b.convert(bits, ty) };
    stores.push(Stmt::Expr(b.assign(place, value)));
    Ok(())
}
