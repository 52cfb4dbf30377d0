//! The app's buffers and images, once they have been found fit for draws.

use super::raster::Attachment;
use crate::compute::{BufferKind, Interface, TexelFormat};
use crate::plan::{KernelImage, KernelPasses};
use crate::reflection::BlockKind;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::buffers::source::Opened;
use crate::runtime::polyfill::buffers::storage_texture::most_bytes;
use crate::runtime::polyfill::compute::bindings::Bindings;
use crate::runtime::polyfill::compute::images::{LevelCopy, layers_of};
use crate::runtime::polyfill::compute::{Scratch, pixels};
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::BufferRange;
use crate::runtime::{DrawError, ImageBinding};
use crate::{Feature, Polyfill, Rung};
use glow::HasContext;

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub range: BufferRange,
    /// How many of those the buffer has.
    pub words: u32,
}

pub(super) struct Image {
    pub binding: ImageBinding,
    pub format: TexelFormat,
    /// Unless it had to be measured, the sides are 0 and the layers 1.
    pub size: [u32; 3],
    pub is_loaded: bool,
    /// Whether one of the shader's samplers has its texture.
    pub is_sampled: bool,
}

impl Image {
    /// The layer that the shader calls `layer`.
    pub fn layer(&self, layer: u32) -> Attachment {
        let ImageBinding { texture, target, level, .. } = self.binding;
        Attachment { texture, target, level, layer: layers_of(self.binding).start + layer }
    }

    /// The greatest integer that each component holds.
    pub fn greatest(&self) -> [u32; 4] {
        let (ty, bits) = pixels::components(self.format);
        bits.map(|bits| u32::MAX >> ((32 - bits) % 32) >> u32::from(ty == glow::INT))
    }
}

/// The lists follow those of the plan.
pub(super) struct Resources {
    pub work_group_size: [u32; 3],
    pub uniforms: Vec<u32>,
    blocks: Vec<Option<Block>>,
    pub images: Vec<Image>,
}

/// Whether `buffer` may be a source of pixels. WebGL keeps a buffer of indices from all else.
fn is_general(job: Job, buffer: glow::Buffer) -> bool {
    let (gl, apps) = (job.gl(), job.buffer(glow::PIXEL_UNPACK_BUFFER_BINDING));
    // SAFETY: a job's context is current.
    unsafe {
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, Some(buffer));
        let is_taken = job.driver.bound(glow::PIXEL_UNPACK_BUFFER_BINDING) == Some(buffer);
        gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, apps);
        // The error is this call's, not the app's.
        (!is_taken).then(|| gl.get_error()).is_none()
    }
}

fn blocks(
    job: Job,
    interface: &Interface,
    bound: &Bindings,
) -> Result<Option<Vec<Option<Block>>>, DrawError> {
    let (program, caps) = (job.programs[0], &job.driver.caps);
    let holder = match caps.rung(Feature::ReadOnlyStorage) {
        Some(Rung::Polyfill(polyfill)) => polyfill,
        _ => Polyfill::StorageTexture2d,
    };
    let (mut blocks, mut seen) =
        (vec![None; program.plan().blocks.len()], Vec::<(BufferRange, usize, bool)>::new());
    for (used, range) in interface.buffers.iter().zip(&bound.buffers) {
        let Some(range) = *range else { return Ok(None) };
        let bytes = Opened::new(job, range, Feature::Compute)?.len();
        // WebGL refuses to draw with a uniform buffer that is too small, and a driver may read beyond it.
        if used.kind == BufferKind::Uniform && bytes < used.size as usize {
            return Ok(None);
        }
        let (BufferKind::Storage, Some(feed)) = (used.kind, program.feed_of(BlockKind::Storage, &used.name))
        else {
            continue;
        };
        // An invocation wouldn't see through one block what it has stored through the other.
        let clashes = |&(other, other_bytes, is_written): &(BufferRange, usize, bool)| {
            let meets = other.offset < range.offset + bytes && range.offset < other.offset + other_bytes;
            other.buffer == range.buffer && meets && (is_written || used.is_written)
        };
        if seen.iter().any(clashes)
            || bytes as i64 > most_bytes(caps, holder)
            || !range.offset.is_multiple_of(4)
            || cfg!(webgl) && !is_general(job, range.buffer)
        {
            return Ok(None);
        }
        seen.push((range, bytes, used.is_written));
        blocks[feed] = Some(Block { range, words: (bytes / 4) as u32 });
    }
    Ok(Some(blocks))
}

/// The texture that each sampler has.
fn sampled(job: Job, interface: &Interface, bound: &Bindings) -> Vec<Option<glow::Texture>> {
    let (gl, active) = (job.gl(), job.integer(glow::ACTIVE_TEXTURE));
    // SAFETY: a job's context is current, and a program's samplers name units that it has.
    unsafe {
        let _active = Restore(|| gl.active_texture(active));
        let each = interface.samplers.iter().zip(&bound.samplers).map(|(used, unit)| {
            gl.active_texture(glow::TEXTURE0 + unit);
            // A shape that the driver lacks has a 2D texture in its place, and is no image's.
            let target = used.shape.target();
            let is_there = job.driver.is_desktop()
                || !matches!(target, glow::TEXTURE_1D | glow::TEXTURE_1D_ARRAY | glow::TEXTURE_RECTANGLE);
            job.driver.bound(binding_of(if is_there { target } else { glow::TEXTURE_2D }))
        });
        each.collect()
    }
}

fn image(
    job: Job,
    scratch: &mut Scratch,
    planned: &KernelImage,
    (interface, bound): (&Interface, &Bindings),
) -> Result<Option<Image>, DrawError> {
    let Some(at) = interface.images.iter().position(|it| it.name == planned.name) else { return Ok(None) };
    let (used, Some(binding)) = (&interface.images[at], bound.images[at]) else { return Ok(None) };
    let clashes = |(other, it): (usize, &Option<ImageBinding>)| {
        let Some(it) = it.filter(|_| other != at && (used.is_written || interface.images[other].is_written))
        else {
            return false;
        };
        let (own, theirs) = (layers_of(binding), layers_of(it));
        (it.texture, it.level) == (binding.texture, binding.level)
            && own.start < theirs.end
            && theirs.start < own.end
    };
    let is_flat = used.shape.target() == glow::TEXTURE_2D;
    let has_shape = match binding.target {
        glow::TEXTURE_2D => is_flat,
        glow::TEXTURE_2D_ARRAY | glow::TEXTURE_3D | glow::TEXTURE_CUBE_MAP if binding.layer.is_some() => {
            is_flat
        }
        target => target == used.shape.target(),
    };
    let format = TexelFormat::from_gl(binding.format).filter(|it| it.scalar() == used.scalar && has_shape);
    let Some(format) = format.filter(|_| !bound.images.iter().enumerate().any(clashes)) else {
        return Ok(None);
    };
    let mut image =
        Image { binding, format, size: [0, 0, 1], is_loaded: planned.is_loaded, is_sampled: false };
    if planned.is_measured || binding.target != glow::TEXTURE_2D {
        let level = (binding.texture, binding.target, binding.level);
        let (copy, _attached) = LevelCopy::open(job, &mut scratch.reader, level, layers_of(binding))?;
        let Some((_, size)) = copy.place_of(binding, format, used.shape) else { return Ok(None) };
        image.size = size;
    }
    let is_too_deep =
        i64::from(image.size[2]) > job.driver.caps.limit(crate::caps::Limit::MaxArrayTextureLayers);
    if is_too_deep || used.is_written && !scratch.gpu.applier.can_draw_to(job, image.layer(0), format)? {
        return Ok(None);
    }
    image.is_sampled = used.is_written && sampled(job, interface, bound).contains(&Some(binding.texture));
    Ok(Some(image))
}

impl Resources {
    /// None if anything is unbound, overlaps what is written, or is of a kind that a draw can't take.
    pub fn of(
        job: Job,
        scratch: &mut Scratch,
        passes: &KernelPasses,
        interface: &Interface,
        bound: &Bindings,
    ) -> Result<Option<Self>, DrawError> {
        // GL refuses a draw whose samplers of two types have one unit, and what wasn't captured mustn't be applied.
        let kinds =
            interface.samplers.iter().map(|it| (it.shape, it.scalar, it.is_shadow)).zip(&bound.samplers);
        if kinds.clone().any(|(kind, unit)| kinds.clone().any(|other| other.1 == unit && other.0 != kind)) {
            return Ok(None);
        }
        let uniform = |(name, component): &(String, u8)| {
            let used = interface.uniforms.iter().find(|it| it.name == *name)?;
            bound.uniforms.get(used.offset as usize + usize::from(*component)).copied()
        };
        let (Some(uniforms), Some(blocks)) =
            (passes.uniforms.iter().map(uniform).collect(), blocks(job, interface, bound)?)
        else {
            return Ok(None);
        };
        let images = passes.images.iter().map(|it| image(job, scratch, it, (interface, bound)));
        let images = images.collect::<Result<Option<_>, _>>()?;
        Ok(images.map(|images| Self { work_group_size: interface.work_group_size, uniforms, blocks, images }))
    }

    pub fn has_block(&self, block: u32) -> bool {
        self.blocks[block as usize].is_some()
    }

    /// The block of a target, which has been [found](Self::has_block).
    pub fn block(&self, block: u32) -> Block {
        self.blocks[block as usize].expect("a way fits only if its blocks are bound")
    }
}
