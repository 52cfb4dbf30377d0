//! Feeds uniform and storage blocks from bytes: through a buffer where the program has the block
//! itself, and otherwise through the plain uniforms or the texture that stand for it.

use super::storage_texture::{self, StorageTexture};
use crate::caps::Limit;
use crate::plan::{Helper, Plan};
use crate::reflection::{BlockKind, BlockMember, Scalar};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::uniform;
use crate::runtime::{DrawError, Program, Shim};
use crate::{Feature, Polyfill};
use glow::HasContext;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// What the app has given for one binding point.
#[derive(Default)]
struct Data {
    /// Kept only where some program may need a polyfill.
    bytes: Vec<u8>,
    buffer: Option<glow::Buffer>,
    texture: StorageTexture,
}

/// A context's data, by kind and binding point.
#[derive(Default)]
pub(crate) struct BlockData(BTreeMap<(BlockKind, u32), Data>);

impl BlockData {
    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn delete(&mut self, gl: &glow::Context) {
        for data in std::mem::take(&mut self.0).into_values() {
            // SAFETY: the caller's promise.
            unsafe {
                data.buffer.inspect(|buffer| gl.delete_buffer(*buffer));
                data.texture.delete(gl);
            }
        }
    }
}

/// What a program keeps for one of its plan's blocks.
#[derive(Debug)]
pub(crate) struct Feed {
    binding: AtomicU32,
    /// The location of each of the plan's uniforms, where that is active.
    locations: Vec<Option<glow::UniformLocation>>,
    /// The bytes that the uniforms were last set from.
    held: Mutex<Vec<u8>>,
}

impl Feed {
    /// # Safety
    ///
    /// The context must be current, and `program` linked.
    pub unsafe fn find_all(gl: &glow::Context, program: glow::Program, plan: &Plan) -> Vec<Self> {
        // SAFETY: the caller's promise.
        let locate = |member: &BlockMember| unsafe { gl.get_uniform_location(program, &member.name) };
        let feeds = plan.blocks.iter().map(|block| Self {
            binding: block.binding.into(),
            locations: block.uniforms.iter().map(locate).collect(),
            held: Mutex::default(),
        });
        feeds.collect()
    }
}

impl BlockKind {
    /// The feature that has its buffers, and the one that a polyfill can supply.
    fn features(self) -> (Feature, Feature) {
        match self {
            Self::Uniform => (Feature::UniformBlocks, Feature::UniformBlocks),
            Self::Storage => (Feature::StorageBuffers, Feature::ReadOnlyStorage),
        }
    }
}

impl Shim {
    /// Gives the blocks at `binding` these bytes, laid out as the shader says, on any rung.
    ///
    /// Where the context has such buffers, this fills one of the shim's own and binds it as
    /// `glBindBufferBase` does. Elsewhere the bytes are kept, and reach a program when it draws.
    pub fn set_block_data(&self, kind: BlockKind, binding: u32, bytes: &[u8]) -> Result<(), DrawError> {
        let (native, polyfilled) = kind.features();
        self.caps().rung(polyfilled).ok_or(DrawError::MissingFeature(native))?;
        if i32::try_from(bytes.len() + 16).is_err() {
            return Err(DrawError::Invalid("a block's data must be smaller than 2 GiB"));
        }
        let points = match kind {
            BlockKind::Uniform => Limit::MaxUniformBufferBindings,
            BlockKind::Storage => Limit::MaxShaderStorageBufferBindings,
        };
        if self.driver.has(native) && i64::from(binding) >= self.caps().limit(points) {
            return Err(DrawError::Invalid("the context has no such binding point"));
        }
        let mut blocks = self.blocks.borrow_mut();
        let (gl, data) = (self.gl(), blocks.0.entry((kind, binding)).or_default());
        if self.driver.has(native) {
            // GL rounds a uniform block's size up to whole vectors. A storage buffer's size is its length.
            let (target, size) = match kind {
                BlockKind::Uniform => (glow::UNIFORM_BUFFER, bytes.len().next_multiple_of(16)),
                BlockKind::Storage => (glow::SHADER_STORAGE_BUFFER, bytes.len()),
            };
            // SAFETY: a shim's context is current, and has this kind of buffer.
            unsafe {
                let buffer = || data.buffer.map_or_else(|| gl.create_buffer(), Ok).map_err(DrawError::Driver);
                let buffer = self.driver.unless_lost(buffer)?;
                data.buffer = Some(buffer);
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_size(target, size as i32, glow::DYNAMIC_DRAW);
                gl.buffer_sub_data_u8_slice(target, 0, bytes);
                gl.bind_buffer_base(target, binding, Some(buffer));
            }
        }
        if !self.driver.has(polyfilled) && data.bytes != bytes {
            bytes.clone_into(&mut data.bytes);
            data.texture.invalidate();
        }
        Ok(())
    }

    /// As `glUniformBlockBinding` on any rung, for the uniform block that the author calls `name`.
    /// Returns whether there is such an active block.
    pub fn set_block_binding(&self, program: &Program, name: &str, binding: u32) -> bool {
        let known_as = [name.into(), program.reflection().driver_name(name)];
        let mut feeds = std::iter::zip(&program.plan().blocks, &program.feeds);
        let feed = feeds.find(|(block, _)| {
            block.kind == BlockKind::Uniform && known_as.iter().any(|it| *it == block.name)
        });
        if let Some((_, feed)) = feed {
            feed.binding.store(binding, Relaxed);
            return true;
        }
        let index = self.block_index(program, BlockKind::Uniform, name);
        // SAFETY: a shim's context is current, and has uniform blocks since the program does.
        index
            .inspect(|index| unsafe { self.gl().uniform_block_binding(program.raw, *index, binding) })
            .is_some()
    }
}

/// Gives the program's polyfilled blocks their data. Their textures stay bound until the result is dropped.
pub(crate) fn feed<'a>(
    job: Job<'a>,
    data: &mut BlockData,
) -> Result<Vec<storage_texture::Bound<'a>>, DrawError> {
    let mut bound = Vec::new();
    for ((block, feed), position) in std::iter::zip(&job.program.plan().blocks, &job.program.feeds).zip(0..) {
        let unit = job.program.helpers.samplers().find(|it| *it.0 == Helper::StorageTexture(position));
        let is_active = unit.is_some()
            || job.program.helpers.has(Helper::StorageSize(position))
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
            set_uniforms(job, &block.uniforms, feed, &data.bytes)?;
        }
        job.set(Helper::StorageSize(position), data.bytes.len() as i32);
        if let Some((_, unit)) = unit {
            bound.push(data.texture.bind(job, unit, &data.bytes)?);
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

fn set_uniforms(job: Job, members: &[BlockMember], feed: &Feed, bytes: &[u8]) -> Result<(), DrawError> {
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
        let ty = job.program.stored_type(member.ty);
        let bits = offsets(member).map(|at| word(bytes, at));
        let bits: SmallVec<[u32; 16]> =
            bits.map(|it| if ty.scalar == Scalar::Bool { it.min(1) } else { it }).collect();
        // SAFETY: a job's context is current and its program is in use.
        unsafe { uniform::set(job.gl(), location, ty, bits.into_iter()) };
    }
    bytes.clone_into(&mut held);
    Ok(())
}
