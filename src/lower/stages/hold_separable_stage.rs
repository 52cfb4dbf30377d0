//! Leaves a [`holder`] in the place of a separable program's one stage, on targets that have no pipelines.
//!
//! The stage is translated again for each other that a pipeline pairs it with, and they are linked as one program.

use super::holder;
use crate::glsl::*;
use crate::lower::interface::reflect::leaves;
use crate::lower::{Lowered, Lowering};
use crate::options::Pairing;
use crate::reflection::Attribute;
use crate::{Feature, Stage};

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if cx.options.pairing != Pairing::Later || cx.plan.held_stage.is_some() {
        return Ok(());
    }
    let b = &mut program.builder(0);
    if !matches!(b.stage, Stage::Vertex | Stage::Fragment) {
        return Err(cx
            .missing(Feature::VaryingLocations, b.shader.span)
            .note("its pipelines have a vertex and a fragment shader, and no other"));
    } else if !cx.options.feedback_varyings.is_empty() {
        return Err(cx.unsupported(b.shader.span, "transform feedback from a program pipeline"));
    }
    for variable in
        b.globals.iter().map(|id| &b[*id]).filter(|it| it.is_varying(b.stage) && it.builtin().is_none())
    {
        let (mut found, mut location) = (Vec::new(), variable.qualifiers.layout.get(Key::Location));
        leaves(b.names[variable.name].to_owned(), variable.ty, b.types, b.names, &mut found);
        for leaf in found {
            let Some(ty) = b.types.base(leaf.ty).value() else { continue };
            let array_len = b.types.as_array(leaf.ty).and_then(|array| array.length);
            cx.reflection.varyings.push(Attribute { name: leaf.path, ty, array_len, location });
            location = location.map(|first| first + u32::from(ty.columns) * array_len.unwrap_or(1));
        }
    }
    holder::settle_blocks(b, cx);
    holder::make(b, cx);
    Ok(())
}
