//! What the app has given a compute shader: the values of its uniforms, and what is bound where those point.

use super::refusal;
use crate::Feature;
use crate::compute::{self, BufferUse, Interface, Shape, TextureUse};
use crate::reflection::BlockKind;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::buffers::blocks::BlockData;
use crate::runtime::program::uniforms::Uniforms;
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::{BufferKind, BufferRange};
use crate::runtime::{DrawError, ImageBinding};
use glow::HasContext;
use std::sync::atomic::Ordering::Relaxed;

/// The lists follow those of the kernel's [`Interface`].
pub(super) struct Bindings {
    pub uniforms: Vec<u32>,
    pub buffers: Vec<Option<BufferRange>>,
    pub images: Vec<Option<ImageBinding>>,
    /// The unit of each sampler.
    pub samplers: Vec<u32>,
}

impl Bindings {
    pub fn of(job: Job, interface: &Interface, blocks: &mut BlockData) -> Result<Self, DrawError> {
        let values = &mut *job.programs[0].uniforms(job.driver);
        let mut uniforms = interface.initial_uniforms.clone();
        for used in &interface.uniforms {
            let each = uniforms[used.offset as usize..].chunks_mut(used.element_words() as usize);
            for (element, to) in (0..used.array_len.unwrap_or(1)).zip(each) {
                let words = value(job, values, &used.name, used.array_len.map(|_| element));
                to.iter_mut().zip(words.unwrap_or_default()).for_each(|(to, word)| *to = *word);
            }
        }
        let mut unit =
            |it: &TextureUse| value(job, values, &it.name, it.element).map_or(it.binding, |words| words[0]);
        Ok(Self {
            uniforms,
            samplers: interface.samplers.iter().map(&mut unit).collect(),
            images: interface
                .images
                .iter()
                .map(|it| image(job, unit(it), it.shape))
                .collect::<Result<_, _>>()?,
            buffers: interface
                .buffers
                .iter()
                .map(|it| buffer(job, values, blocks, it))
                .collect::<Result<_, _>>()?,
        })
    }
}

/// The words of what the author calls `name`, or of an element of it.
fn value<'a>(job: Job, values: &'a mut Uniforms, name: &str, element: Option<u32>) -> Option<&'a [u32]> {
    let indexed = element.map(|element| format!("{name}[{element}]"));
    values.words(job.driver, &job.programs[0].reflection().driver_name(indexed.as_deref().unwrap_or(name)))
}

fn buffer(
    job: Job,
    values: &mut Uniforms,
    blocks: &mut BlockData,
    used: &BufferUse,
) -> Result<Option<BufferRange>, DrawError> {
    let program = job.programs[0];
    let kind = match used.kind {
        compute::BufferKind::Uniform => BlockKind::Uniform,
        compute::BufferKind::Storage => BlockKind::Storage,
        compute::BufferKind::AtomicCounter => return bound_buffer(job, BufferKind::Counter, used.binding),
    };
    let point = match program.feed_of(kind, &used.name) {
        Some(feed) => program.feeds[feed].binding.load(Relaxed),
        None => value(job, values, &used.name, None).map_or(used.binding, |words| words[0]),
    };
    blocks.points.get_mut(&(kind, point)).map(|data| data.move_to_buffer(job, kind, point)).transpose()?;
    bound_buffer(job, kind.into(), point)
}

fn bound_buffer(job: Job, kind: BufferKind, point: u32) -> Result<Option<BufferRange>, DrawError> {
    match job.driver.store.has_lost_buffer(kind, point) {
        true => Err(refusal("another context has deleted a buffer that is still bound")),
        false => Ok(job.driver.block_buffer(kind, point)),
    }
}

/// What the app has bound to the image `unit` through glfit.
pub(super) fn recorded_image(job: Job, unit: u32) -> Result<Option<ImageBinding>, DrawError> {
    // SAFETY: a job's context is current.
    match job.driver.store.has_lost_image(unit, |texture| unsafe { job.gl().is_texture(texture) }) {
        true => Err(refusal("another context has deleted a texture that is still bound as an image")),
        false => Ok(job.driver.store.image(unit)),
    }
}

/// What is on the image `unit`, which the shader takes for a texture of this `shape`.
fn image(job: Job, unit: u32, shape: Shape) -> Result<Option<ImageBinding>, DrawError> {
    let (gl, driver, recorded) = (job.gl(), job.driver, recorded_image(job, unit)?);
    if !driver.has(Feature::Images) || i64::from(unit) >= driver.caps.limit(crate::caps::Limit::MaxImageUnits)
    {
        return Ok(recorded);
    }
    // SAFETY: a job's context is current, and has this unit.
    unsafe {
        let Some(texture) = driver.calls.image_texture(gl, unit) else { return Ok(None) };
        let [level, is_layered, layer, access, format] = {
            use glow::*;
            [
                IMAGE_BINDING_LEVEL,
                IMAGE_BINDING_LAYERED,
                IMAGE_BINDING_LAYER,
                IMAGE_BINDING_ACCESS,
                IMAGE_BINDING_FORMAT,
            ]
            .map(|name| gl.get_parameter_indexed_i32(name, unit) as u32)
        };
        let target = match recorded.filter(|it| it.texture == texture) {
            Some(recorded) => recorded.target,
            None if driver.has(Feature::DirectStateAccess) => {
                driver.calls.texture_parameter(texture, glow::TEXTURE_TARGET) as u32
            }
            None => {
                let (target, apps) = (shape.target(), driver.bound(binding_of(shape.target())));
                gl.bind_texture(target, Some(texture));
                let is_taken = driver.bound(binding_of(target)) == Some(texture);
                gl.bind_texture(target, apps);
                if !is_taken {
                    // The error is this call's, not the app's.
                    gl.get_error();
                    return Err(refusal(
                        "an image is one layer of a texture of another shape; give it to `Shim::bind_image`",
                    ));
                }
                target
            }
        };
        Ok(Some(ImageBinding {
            texture,
            target,
            level,
            layer: (is_layered == 0).then_some(layer),
            access,
            format,
        }))
    }
}
