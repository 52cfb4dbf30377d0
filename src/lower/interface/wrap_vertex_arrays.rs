//! Puts an array that goes to a stage with an input for each vertex into a block of its own.
//!
//! That stage sees an array of arrays, which GLSL 1.50 can only write as an array of blocks.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::ArraysOfArrays) || !cx.caps.has(Feature::IoBlocks) {
        return Ok(());
    }
    let stage = b.stage;
    let feeds_vertices = cx.stages.iter().any(|next| *next > stage && *next < Stage::Fragment);
    let is_nested = |v: &Variable| {
        (v.is_per_vertex(stage)
            || (v.storage == Storage::Out && feeds_vertices && !v.qualifiers.flags.contains(Flags::PATCH)))
            && v.origin == Origin::Author
            && v.vertex_type(stage, b.types).is_array()
            && b.types.block(v.ty).is_none()
    };
    for id in b.globals_where(is_nested) {
        let Variable { name, ty, span, .. } = b[id];
        let array = b[id].vertex_type(stage, b.types);
        let mut qualifiers = std::mem::take(&mut b[id].qualifiers);
        b[id].qualifiers.layout = std::mem::take(&mut qualifiers.layout);
        let stem = format!("glfit_{}_block", b.names[name].trim_matches('_'));
        let members = vec![Member { name: b.names.intern("elements"), ty: array, qualifiers, span }];
        let declaration =
            Struct { name: cx.shared_name(b.names, &stem), kind: StructKind::Block, members, span };
        let block = Type::Struct(b.types.add_struct(declaration));
        let wrapped = if ty == array { block } else { b.types.array(block, b.part_count(ty)) };
        let wholes = b.uses(id);
        let arrays = b.find(|e| matches!(e.kind, ExprKind::Index(base, _) if ty != array && b[base].kind == ExprKind::Variable(id)));
        if ty != array && arrays.len() < wholes.len() {
            return Err(cx.missing(Feature::ArraysOfArrays, span));
        }
        b.retype(id, wrapped);
        for use_of_array in if ty == array { wholes } else { arrays } {
            b[use_of_array].ty = block;
            b.rewrite(use_of_array, |b, block| b.part(block, 0));
        }
    }
    Ok(())
}
