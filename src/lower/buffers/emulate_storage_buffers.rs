//! Reads a storage block that nothing writes from a texture that holds the same bytes.
//!
//! A texel is four words. No vector of them straddles two texels, since alignment forbids that, so each
//! costs one fetch. The size in bytes is a uniform, from which a run-time length follows.

use super::buffer_places::{Place, accesses, decode, from_bits, is_decodable, length, locate};
use crate::glsl::*;
use crate::lower::interface::move_to_link_steps::element_names;
use crate::lower::{Lowered, Lowering};
use crate::plan::{BlockFeed, Helper, STORAGE_TEXTURE_WIDTH};
use crate::reflection::BlockKind;
use crate::{Feature, Polyfill, Stage};

const ROUTINES: &str = include_str!("../../../shaders/storage.glsl");

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let blocks = |shader: &Shader| shader.globals_where(|variable| variable.storage == Storage::Buffer);
    if cx.caps.has(Feature::ReadOnlyStorage) || program.shaders.iter().all(|shader| blocks(shader).is_empty())
    {
        return Ok(());
    }
    // The driver may lack them in the vertex stage alone.
    let is_in_vertex =
        program.shaders.iter().any(|shader| shader.stage == Stage::Vertex && !blocks(shader).is_empty());
    if cx.caps.has(Feature::StorageBuffers) && !cx.caps.is_hidden(Feature::ReadOnlyStorage) && !is_in_vertex {
        return Ok(());
    }
    // What one block writes, another that is bound to the same buffer may read.
    for shader in &program.shaders {
        let usage = shader.usage();
        let written =
            blocks(shader).into_iter().find(|id| usage.is_written(*id) || shader.stage == Stage::Compute);
        if let Some(id) = written {
            let has_storage = cx.caps.has(Feature::StorageBuffers) || shader.stage == Stage::Compute;
            return if has_storage {
                Ok(())
            } else {
                Err(cx.cannot_write(Feature::StorageBuffers, shader[id].span))
            };
        }
    }
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        blocks(b).into_iter().try_for_each(|id| lower_block(b, cx, id))?;
    }
    Ok(())
}

fn lower_block(b: &mut Builder, cx: &mut Lowering, variable: VarId) -> Lowered {
    let Variable { ty, span, .. } = b[variable];
    cx.choose(Feature::ReadOnlyStorage, span)?;
    let block = b.types.block(ty).expect("a buffer variable is a block");
    let names = element_names(b.names[b.types[block].name].to_owned(), ty, b.types);
    let (found, parents) = (accesses(b, cx, variable)?, b.parents());
    let members = BlockLayout::of(block, &b[variable].qualifiers.layout, b.types)?;
    for access in found {
        let mut steps = Vec::new();
        let place = locate(b, variable, &members, access, &mut steps)?;
        let element = place.element.map_or(Some(0), |element| b.as_integer(element));
        let is_flat = b.types.as_array(ty).is_none_or(|array| !array.element.is_array());
        let Some(element) = element.filter(|_| is_flat && is_decodable(b, place.ty)) else {
            return Err(cx.missing(Feature::StorageBuffers, b.span));
        };
        let binding =
            b[variable].qualifiers.layout.get(Key::Binding).map_or(0, |first| first + element as u32);
        let feed = feed(cx, &names[element as usize], binding);
        let (id, value) = if b.types.contents(place.ty).unsized_array {
            let parent = parents[access.index()].filter(|id| matches!(b[*id].kind, ExprKind::Length(_)));
            let size = size_of_block(b, cx, feed);
            (parent.ok_or_else(|| cx.missing(Feature::StorageBuffers, b.span))?, length(b, place, size))
        } else {
            (access, place.load(b, &mut |b, place| read(b, cx, feed, place)))
        };
        let new = b.after(steps, value);
        b.replace(id, new);
    }
    b.retain_globals(|id, _| id != variable);
    Ok(())
}

/// The position in the plan of the block called `name`, which is added if need be.
fn feed(cx: &mut Lowering, name: &str, binding: u32) -> u32 {
    let (blocks, kind) = (&mut cx.plan.blocks, BlockKind::Storage);
    blocks.iter().position(|feed| feed.kind == kind && feed.name == name).unwrap_or_else(|| {
        blocks.push(BlockFeed { kind, name: name.to_owned(), binding, uniforms: Vec::new() });
        blocks.len() - 1
    }) as u32
}

/// The bytes that are bound for the block at `feed` in the plan.
pub fn size_of_block(b: &mut Builder, cx: &mut Lowering, feed: u32) -> ExprId {
    let size = cx.helper(b, Helper::StorageSize(feed), &format!("glfit_storage_size{feed}"), Type::INT);
    b.var(size)
}

/// The four words at `position * 16` of those bytes.
pub fn texel(b: &mut Builder, cx: &mut Lowering, feed: u32, position: ExprId) -> ExprId {
    let dim = if cx.plan.supports(Polyfill::StorageBufferTexture) { Dim::Buffer } else { Dim::D2 };
    let sampler = Type::Sampler(Texture { dim, arrayed: false, shadow: false, scalar: Scalar::U32 });
    let texture = cx.helper(b, Helper::StorageTexture(feed), &format!("glfit_storage{feed}"), sampler);
    let (operands, width) = ([b.var(texture), position], STORAGE_TEXTURE_WIDTH.to_string());
    cx.call_routine(b, ROUTINES, "glfit_storage_texel", &[("WIDTH", &width)], &operands)
}

/// The scalar or dense vector at `place` in them.
pub fn read(b: &mut Builder, cx: &mut Lowering, feed: u32, place: Place) -> ExprId {
    let mut texel = |b: &mut Builder, place: Place| {
        let position = place.position(b, 16, None);
        texel(b, cx, feed, position)
    };
    let shape = place.ty.value().expect("it is a scalar or a vector");
    if place.is_aligned && shape.scalar.bits() == 32 {
        let (texel, first) = (texel(b, place), (place.offset % 16 / 4) as usize);
        let words = b.pick(texel, Swizzle::new(&[0, 1, 2, 3][first..][..shape.rows.into()]));
        return from_bits(b, words, place.ty);
    }
    decode(b, place, &mut |b, place| {
        let (texel, word) = (texel(b, place), place.position(b, 4, Some(16)));
        b.index(texel, word)
    })
}
