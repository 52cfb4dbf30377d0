//! Feeds uniform and storage blocks from bytes: through a buffer where the program has the block
//! itself, and otherwise through the plain uniforms or the texture that stand for it.

use super::storage_texture::{self, StorageTexture};
use crate::plan::Helper;
use crate::reflection::{BlockKind, BlockMember, Scalar};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::uniform;
use crate::runtime::program::feed::Feed;
use crate::runtime::{DrawError, Program};
use crate::{Feature, Polyfill};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

/// What the app has given for one binding point.
#[derive(Default)]
pub(crate) struct Data {
    /// Kept only where some program may need a polyfill.
    pub bytes: Vec<u8>,
    pub buffer: Option<glow::Buffer>,
    pub texture: StorageTexture,
}

/// A context's data, by kind and binding point.
#[derive(Default)]
pub(crate) struct BlockData(pub BTreeMap<(BlockKind, u32), Data>);

impl BlockKind {
    /// The feature that has its buffers, and the one that a polyfill can supply.
    pub(crate) fn features(self) -> (Feature, Feature) {
        match self {
            Self::Uniform => (Feature::UniformBlocks, Feature::UniformBlocks),
            Self::Storage => (Feature::StorageBuffers, Feature::ReadOnlyStorage),
        }
    }
}

/// Gives the program's polyfilled blocks their data. Their textures stay bound until the result is dropped.
pub(crate) fn feed<'a>(
    job: Job<'a>,
    program: &Program,
    data: &mut BlockData,
) -> Result<Vec<storage_texture::Bound<'a>>, DrawError> {
    let mut bound = Vec::new();
    for ((block, feed), position) in std::iter::zip(&program.plan().blocks, &program.feeds).zip(0..) {
        let unit = program.helpers.samplers().find(|it| *it.0 == Helper::StorageTexture(position));
        let is_active = unit.is_some()
            || program.helpers.has(&Helper::StorageSize(position))
            || feed.locations.iter().any(Option::is_some);
        if !is_active {
            continue;
        }
        let data =
            data.0.get_mut(&(block.kind, feed.binding.load(Relaxed))).ok_or(DrawError::Unsupported {
                feature: block.kind.features().1,
                cause: "a block has no data at its binding point; give its bytes to `Shim::set_block_data`",
            })?;
        if block.kind == BlockKind::Uniform {
            job.uses(Polyfill::PlainUniforms);
            job.select(program);
            set_uniforms(job, program, &block.uniforms, feed, &data.bytes)?;
        }
        job.set(Helper::StorageSize(position), data.bytes.len() as i32);
        if let Some((_, unit)) = unit {
            bound.push(data.texture.bind(job, program, unit, &data.bytes)?);
        }
    }
    Ok(bound)
}

/// The offset of each component of `member`, in the order of `glUniform*v`.
fn offsets(member: &BlockMember) -> impl Iterator<Item = usize> {
    let (columns, rows) = (u32::from(member.ty.columns), u32::from(member.ty.rows));
    let (across, down) = if member.row_major { (4, member.matrix_stride) } else { (member.matrix_stride, 4) };
    (0..member.array_len.unwrap_or(1) * columns * rows).map(move |at| {
        let (element, column, row) = (at / rows / columns, at / rows % columns, at % rows);
        (member.offset + element * member.array_stride + column * across + row * down) as usize
    })
}

fn set_uniforms(
    job: Job,
    program: &Program,
    members: &[BlockMember],
    feed: &Feed,
    bytes: &[u8],
) -> Result<(), DrawError> {
    let mut held = feed.held.lock().unwrap_or_else(PoisonError::into_inner);
    if *held == bytes && !bytes.is_empty() {
        return Ok(());
    }
    // As a buffer would be, the data is taken to be padded to whole vectors.
    if members.iter().flat_map(offsets).any(|offset| offset >= bytes.len().next_multiple_of(16)) {
        return Err(DrawError::Invalid("a uniform block is larger than the data at its binding point"));
    }
    let word = |bytes: &[u8], at: usize| {
        u32::from_ne_bytes(std::array::from_fn(|i| bytes.get(at + i).map_or(0, |it| *it)))
    };
    for (member, location) in members.iter().zip(&feed.locations) {
        // A uniform starts at zero, as the bytes beyond those held do.
        let has_changed = || offsets(member).any(|at| word(bytes, at) != word(&held, at));
        let Some(location) = location.as_ref().filter(|_| has_changed()) else { continue };
        let ty = program.stored_type(member.ty);
        let bits = offsets(member).map(|at| word(bytes, at));
        let bits: SmallVec<[u32; 16]> =
            bits.map(|it| if ty.scalar == Scalar::Bool { it.min(1) } else { it }).collect();
        // SAFETY: a job's context is current and its program is in use.
        unsafe { uniform::set(job.gl(), location, ty, bits.into_iter()) };
    }
    bytes.clone_into(&mut held);
    Ok(())
}
