//! Makes each uniform block a plain uniform struct, on targets without uniform buffers.
//!
//! The plan says where in the block's `std140` bytes each of its uniforms is, and the runtime sets
//! them from there.

use crate::glsl::*;
use crate::lower::interface::reflect;
use crate::lower::types::lower_non_square_matrices::is_non_square;
use crate::lower::{Lowered, Lowering};
use crate::plan::BlockFeed;
use crate::reflection::{BlockKind, BlockMember};
use crate::{Feature, Stage};

/// The most scalars in all the blocks of a stage. No driver has room for as many in plain uniforms.
const MOST_SCALARS: u64 = 1 << 18;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::UniformBlocks) || b.stage == Stage::Compute {
        return Ok(());
    }
    let mut scalars = 0;
    for id in b.globals_where(|variable| variable.storage == Storage::Uniform) {
        let Some(block) = b.types.block(b[id].ty) else { continue };
        if b.types.holds(b[id].ty, &|ty| ty.scalar().is_some_and(|scalar| scalar.bits() != 32)) {
            return Err(cx.missing(Feature::UniformBlocks, b[id].span));
        }
        cx.choose(Feature::UniformBlocks, b[id].span)?;
        scalars += b.types.contents(b[id].ty).components;
        if scalars > MOST_SCALARS {
            let what = "the number of scalars in blocks that become plain uniforms";
            return Err(Problem::limit(b[id].span, what, MOST_SCALARS));
        }
        let name = b.names[b.types[block].name].to_owned();
        let [uniform, structure] = [("uniform", "glfit_block"), ("struct", "glfit_Block")]
            .map(|(role, stem)| cx.shared_name_for(b.names, &format!("{role} for block {name}"), stem));
        if !cx
            .plan
            .blocks
            .iter()
            .any(|feed| feed.kind == BlockKind::Uniform && feed.name.split('[').next() == Some(&name))
        {
            plan_feeds(b, cx, id, block, &b.names[uniform])?;
        }
        b.make_private(id);
        if let Type::Struct(plain) = b.types.base(b[id].ty) {
            b.types[plain].name = structure;
        }
        let variable = &mut b[id];
        (variable.name, variable.storage, variable.origin) = (uniform, Storage::Uniform, Origin::Helper);
    }
    Ok(())
}

/// Adds a feed for each element of the block `id`, which becomes the uniform called `uniform`.
fn plan_feeds(b: &Builder, cx: &mut Lowering, id: VarId, block: StructId, uniform: &str) -> Lowered {
    let anonymous = Variable { origin: Origin::AnonymousBlock, ..b[id].clone() };
    let layout = reflect::block(&anonymous, block, b.types, b.names)?;
    let mut members = Vec::new();
    for member in layout.members.iter().cloned() {
        // Each of these matrices will be an array of its own.
        let is_split = is_non_square(Type::Value(member.ty)) && !cx.caps.has(Feature::NonSquareMatrices);
        match member.array_len.filter(|_| is_split) {
            Some(len) => members.extend((0..len).map(|at| BlockMember {
                name: format!("{}[{at}]", member.name),
                array_len: None,
                offset: member.offset + at * member.array_stride,
                ..member
            })),
            None => members.push(member),
        }
    }
    for (position, name) in (0..).zip(layout.element_names()) {
        let indices = &name[layout.name.len()..];
        let path = |member: &BlockMember| BlockMember {
            name: format!("{uniform}{indices}.{}", member.name),
            ..*member
        };
        cx.plan.add_step(crate::plan::Step::FeedBlocks);
        cx.plan.blocks.push(BlockFeed {
            kind: BlockKind::Uniform,
            name: name.clone(),
            binding: layout.binding.map_or(0, |first| first + position),
            uniforms: members.iter().map(path).collect(),
        });
    }
    Ok(())
}
