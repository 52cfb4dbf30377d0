//! Writes declared colour outputs to `gl_FragData`, for targets that can't declare any.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Fragment || !cx.is_legacy() {
        return Ok(());
    }
    let (mut loads, mut stores) = (Block::new(), Block::new());
    for id in b.globals_where(|variable| variable.storage.is_output() && variable.builtin().is_none()) {
        let Variable { ty, storage, span, .. } = b[id];
        let (layout, element) = (b[id].qualifiers.layout.clone(), b.types.base(ty));
        if element.scalar() != Some(Scalar::F32) {
            return Err(cx.missing(Feature::Integers, span));
        }
        b.span = span;
        b.make_private(id);
        for position in 0..b.part_count_or_one(id) {
            let location = layout.get(Key::Location).unwrap_or(0) + position;
            if storage == Storage::InOut {
                let (last, destination) = draw_buffer(b, cx, "gl_LastFragData", location);
                // One declaration serves every output, so the most precise one decides.
                if loads.is_empty() || b[id].qualifiers.precision.is_none_or(|it| it == Precision::High) {
                    b[last].qualifiers.precision = b[id].qualifiers.precision;
                }
                if layout.has(Key::NonCoherent) {
                    b[last].qualifiers.layout.set(Key::NonCoherent, 0);
                }
                let (target, value) = (b.element_or_whole(id, position), b.convert(destination, element));
                loads.push(Stmt::Expr(b.assign(target, value)));
            }
            let name = if layout.has(Key::Index) { "gl_SecondaryFragDataEXT" } else { "gl_FragData" };
            let value = b.element_or_whole(id, position);
            let value = b.padded_colour(value);
            let (_, target) = draw_buffer(b, cx, name, location);
            stores.push(Stmt::Expr(b.assign(target, value)));
        }
    }
    if !stores.is_empty() {
        b.prepend_to_main(loads);
        b.append_to_main(stores);
        b.propagate_types();
    }
    Ok(())
}

/// The built-in array `name`, grown to hold `location`, and its element there.
fn draw_buffer(b: &mut Builder, cx: &Lowering, name: &str, location: u32) -> (VarId, ExprId) {
    let array = b.builtin_variable(name, cx.caps);
    let length = b.part_count_or_one(array).max(location + 1);
    b[array].ty = b.types.array(Type::VEC4, length);
    (array, b.part_of(array, location))
}
