//! Feeds the plain uniforms or the texture that stand for a block, from the buffer or the bytes at its binding point.

use super::source::{Opened, Source, Stamp};
use super::storage_texture::{self, StorageTexture};
use crate::plan::Helper;
use crate::reflection::{BlockKind, BlockMember, Scalar};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::uniform;
use crate::runtime::program::feed::Feed;
use crate::runtime::store::BufferRange;
use crate::runtime::{DrawError, Program};
use crate::{Feature, Polyfill};
use glow::HasContext;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

/// What is kept for one binding point.
#[derive(Default)]
pub(crate) struct Data {
    /// What `Shim::set_block_data` gave, where some program may need a polyfill.
    pub bytes: Option<Vec<u8>>,
    /// The buffer that has the same, where the driver has the binding point.
    pub buffer: Option<glow::Buffer>,
    pub texture: StorageTexture,
    read: ReadBack,
    /// The buffer that the bytes have moved to, where the driver lacks the binding point.
    moved_to: Option<glow::Buffer>,
}

impl Data {
    /// Leaves the bytes, if there are any, to a buffer alone, so that a compute shader can write to them.
    pub fn move_to_buffer(&mut self, job: Job, kind: BlockKind, point: u32) -> Result<(), DrawError> {
        let Some(bytes) = self.bytes.take().filter(|_| self.buffer.is_none()) else { return Ok(()) };
        let (gl, own) = (job.gl(), job.driver.get_or_create(&mut self.moved_to)?);
        let apps = job.buffer(glow::ARRAY_BUFFER_BINDING);
        // SAFETY: a job's context is current.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(own));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &bytes, glow::DYNAMIC_DRAW);
            gl.bind_buffer(glow::ARRAY_BUFFER, apps);
        }
        job.driver.store.bind_block(kind, point, Some(BufferRange::whole(own)));
        Ok(())
    }
}

/// The start of a uniform buffer.
#[derive(Default)]
struct ReadBack {
    bytes: Vec<u8>,
    /// Of what, and how many bytes were asked for.
    of: Option<(Stamp, usize)>,
}

impl ReadBack {
    /// The first `most` bytes of `source`, or more; or all that it has.
    fn get<'a>(&'a mut self, job: Job, source: Source<'a>, most: usize) -> Result<&'a [u8], DrawError> {
        let range = match source {
            Source::Bytes(bytes) => return Ok(bytes),
            Source::Buffer(range) => range,
        };
        let stamp = source.stamp(job);
        if self.of.is_none_or(|(own, asked)| Some(own) != stamp || asked < most) {
            self.of = None;
            let opened = Opened::new(job, range, Feature::UniformBlocks)?;
            opened.read(most, &mut self.bytes)?;
            self.of = stamp.filter(|_| opened.shows_writes()).zip(Some(most));
        }
        Ok(&self.bytes)
    }
}

/// What a context keeps of the memory that its draws read through polyfills.
#[derive(Default)]
pub(crate) struct BlockData {
    /// By kind and binding point.
    pub points: BTreeMap<(BlockKind, u32), Data>,
    pub images: crate::runtime::polyfill::compute::draws::ImageCopies,
    /// While a dispatch runs as draws, its number. Each storage texture is then filled only once.
    pub snapshot: Option<u64>,
}

/// Gives the program's polyfilled blocks their data. Their textures stay bound until the result is dropped.
pub(crate) fn feed<'a>(
    job: Job<'a>,
    program: &Program,
    data: &mut BlockData,
) -> Result<SmallVec<[storage_texture::Bound<'a>; 4]>, DrawError> {
    let mut bound = SmallVec::new();
    for ((block, feed), position) in std::iter::zip(&program.plan().blocks, &program.feeds).zip(0..) {
        let unit = program.helpers.samplers().find(|it| *it.0 == Helper::StorageTexture(position));
        let is_active = unit.is_some()
            || program.helpers.has(&Helper::StorageSize(position))
            || feed.locations.iter().any(Option::is_some);
        if !is_active {
            continue;
        }
        let (kind, point) = (block.kind, feed.binding.load(Relaxed));
        let Data { bytes, buffer, texture, read, .. } = data.points.entry((kind, point)).or_default();
        let source = match (job.driver.block_buffer(kind, point), bytes) {
            (Some(range), Some(bytes)) if Some(range.buffer) == *buffer && range.size.is_none() => {
                Source::Bytes(bytes)
            }
            (Some(range), _) => Source::Buffer(range),
            (None, Some(bytes)) if buffer.is_none() => Source::Bytes(bytes),
            (None, _) => {
                let cause = "a block has no data at its binding point; bind a buffer there, or give its bytes to \
                    `Shim::set_block_data`";
                return Err(DrawError::Unsupported { feature: kind.features().1, cause });
            }
        };
        if kind == BlockKind::Uniform {
            job.uses(Polyfill::PlainUniforms);
            job.select(program);
            set_uniforms(job, program, &block.uniforms, feed, read.get(job, source, feed.extent)?)?;
            continue;
        }
        let size = match (unit, source) {
            (Some((_, unit)), _) => {
                bound.push(texture.bind(job, program, unit, (source, data.snapshot))?);
                texture.size
            }
            (None, Source::Bytes(bytes)) => bytes.len(),
            (None, Source::Buffer(range)) => Opened::new(job, range, Feature::ReadOnlyStorage)?.len(),
        };
        job.set(Helper::StorageSize(position), size as i32);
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
