//! Puts padding in front of the block members that have an `offset` or `align`, on targets that
//! have no syntax for those.

use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

fn is_placed(member: &Member) -> bool {
    member.qualifiers.layout.has(Key::Offset) || member.qualifiers.layout.has(Key::Align)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::BlockOffsets) {
        return Ok(());
    }
    for id in b.globals_where(|variable| matches!(variable.storage, Storage::Uniform | Storage::Buffer)) {
        let Some(block) = b.types.block(b[id].ty) else { continue };
        let Some(first) = b.types[block].members.iter().find(|member| is_placed(member)) else { continue };
        cx.choose(Feature::BlockOffsets, first.span)?;
        let (padded, positions) = pad(b, cx, block, &b[id].qualifiers.layout.clone())?;
        for access in
            b.find(|e| matches!(e.kind, ExprKind::Member(base, _) if b[base].ty == Type::Struct(block)))
        {
            if let ExprKind::Member(_, position) = &mut b[access].kind {
                *position = positions[*position as usize];
            }
        }
        b[id].ty = b.types.with_base(b[id].ty, Type::Struct(padded));
        b.propagate_types();
    }
    Ok(())
}

/// The block with its padding, and where in it each member has gone.
fn pad(
    b: &mut Builder,
    cx: &mut Lowering,
    block: StructId,
    layout: &Layout,
) -> Result<(StructId, Vec<u32>), Problem> {
    let (offsets, mut padded) = (BlockLayout::of(block, layout, b.types)?.offsets, b.types[block].clone());
    let (mut end, mut positions) = (0_u32, Vec::new());
    for (mut member, offset) in std::mem::take(&mut padded.members).into_iter().zip(offsets) {
        let extent = Packing::of_member(layout, &member).extent(member.ty, b.types);
        while end.next_multiple_of(extent.align) < offset {
            // Only an array of `vec4` is as dense under `std140` as under `std430`.
            let vectors = if end.is_multiple_of(16) { (offset - end) / 16 } else { 0 };
            let ty = if vectors > 0 { b.types.array(Type::VEC4, vectors) } else { Type::FLOAT };
            let key = format!("padding at {end} of {}", &b.names[padded.name]);
            let name = cx.shared_name_for(b.names, &key, "glfit_padding");
            let qualifiers = Qualifiers { flags: member.qualifiers.flags, ..Qualifiers::default() };
            padded.members.push(Member { name, ty, qualifiers, span: member.span });
            end = end.next_multiple_of(4) + (16 * vectors).max(4);
        }
        end = offset + extent.size;
        member.qualifiers.layout.retain(|key| !matches!(key, Key::Offset | Key::Align));
        positions.push(padded.members.len() as u32);
        padded.members.push(member);
    }
    Ok((b.types.add_struct(padded), positions))
}
