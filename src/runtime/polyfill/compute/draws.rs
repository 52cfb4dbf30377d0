//! Shows the stages that draw what is in the atomic counters and the images, where the driver has neither.

use super::as_bytes;
use super::images::{LevelCopy, layers_of};
use super::pixels::{self, Direction};
use super::reader::Reader;
use crate::caps::Limit;
use crate::compute::{Shape, TexelFormat};
use crate::plan::Helper;
use crate::reflection::Scalar;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::buffers::source::Opened;
use crate::runtime::store::BufferKind;
use crate::runtime::{DrawError, ImageBinding, Program};
use crate::{Feature, Polyfill};
use glow::{HasContext, TEXTURE_2D_ARRAY};
use std::collections::BTreeMap;

pub(crate) fn tell_counters(job: Job, program: &Program) -> Result<(), DrawError> {
    job.uses(Polyfill::CounterUniforms);
    for helper in program.plan().helpers.iter().filter(|it| program.helpers.has(&it.holds)) {
        let (Helper::Counter { binding, offset }, mut bytes) = (helper.holds.clone(), [0; 4]) else {
            continue;
        };
        if let Some(range) = job.driver.block_buffer(BufferKind::Counter, binding) {
            let opened = Opened::new(job, range, Feature::ReadOnlyCounters)?;
            if offset as usize + bytes.len() <= opened.len() {
                opened.read_at(offset as usize, &mut bytes)?;
            }
        }
        job.set(helper.holds.clone(), i32::from_ne_bytes(bytes));
    }
    Ok(())
}

/// The 2D array textures that stand for images, by the texture unit on which each is sampled.
#[derive(Default)]
pub(crate) struct ImageCopies {
    textures: BTreeMap<u32, CopyTexture>,
    reader: Reader,
}

#[derive(Default)]
pub(super) struct CopyTexture {
    pub raw: Option<glow::Texture>,
    holds: Option<(TexelFormat, [u32; 3])>,
}

/// Fills and binds the program's textures. The app's come back when the result is dropped.
pub(crate) fn copy_images<'a>(
    job: Job<'a>,
    program: &Program,
    copies: &mut ImageCopies,
) -> Result<impl Sized + use<'a>, DrawError> {
    let (gl, driver, active) = (job.gl(), job.driver, job.integer(glow::ACTIVE_TEXTURE));
    let mut bound = Vec::new();
    job.uses(Polyfill::ImageCopies);
    for ((name, scalar), position) in program.plan().images.iter().zip(0..) {
        let Some((_, unit)) = program.helpers.samplers().find(|it| *it.0 == Helper::ImageCopy(position))
        else {
            continue;
        };
        let image =
            super::bindings::recorded_image(job, program.uniforms(driver).sampler_unit(driver, name))?;
        let texture = copies.textures.entry(unit).or_default();
        let own = driver.get_or_create(&mut texture.raw)?;
        // SAFETY: a job's context is current, and has array textures and this unit.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            let _active = Restore(|| gl.active_texture(active));
            let apps = driver.bound(glow::TEXTURE_BINDING_2D_ARRAY);
            let sampler =
                driver.has(Feature::SamplerObjects).then(|| driver.bound(glow::SAMPLER_BINDING)).flatten();
            bound.push(Restore(move || {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(TEXTURE_2D_ARRAY, apps);
                sampler.inspect(|sampler| gl.bind_sampler(unit, Some(*sampler)));
                gl.active_texture(active);
            }));
            sampler.inspect(|_| gl.bind_sampler(unit, None));
            gl.bind_texture(TEXTURE_2D_ARRAY, Some(own));
            texture.fill(job, &mut copies.reader, image, *scalar)?;
        }
    }
    Ok(bound)
}

impl CopyTexture {
    /// Makes it a copy of `image`. It is bound on the active unit.
    pub fn fill(
        &mut self,
        job: Job,
        reader: &mut Reader,
        image: Option<ImageBinding>,
        scalar: Scalar,
    ) -> Result<(), DrawError> {
        let found = image.and_then(|it| Some((it, TexelFormat::from_gl(it.format)?)));
        let Some((image, format)) =
            found.filter(|it| it.0.target != glow::TEXTURE_BUFFER && it.1.scalar() == scalar)
        else {
            return self.store(job, pixels::widest(scalar), [1; 3], Some(&[0; 4]));
        };
        let level = (image.texture, image.target, image.level);
        let (mut copy, attached) = LevelCopy::open(job, reader, level, layers_of(image))?;
        let Some((_, size)) = copy.place_of(image, format, Shape::D2Array) else {
            drop(attached);
            return self.store(job, pixels::widest(scalar), [1; 3], Some(&[0; 4]));
        };
        // The image's own texture may be on this very target by now.
        let own = self.raw.expect("it has been made");
        let bind_own = || super::images::bind(job, TEXTURE_2D_ARRAY, own);
        if copy.is_attached_as(job, format) {
            let _own = bind_own();
            self.store(job, format, size, None)?;
            copy.copy_layers(job);
            return Ok(());
        }
        copy.fetch(job, reader)?;
        let (_own, texels) = (bind_own(), size.iter().product::<u32>() as usize);
        self.store(job, pixels::widest(format.scalar()), size, Some(&format.unpack(&copy.words, texels)))
    }

    /// Gives the bound texture this format and size, and these texels if there are any.
    fn store(
        &mut self,
        job: Job,
        format: TexelFormat,
        size: [u32; 3],
        words: Option<&[u32]>,
    ) -> Result<(), DrawError> {
        if i64::from(size[2]) > job.driver.caps.limit(Limit::MaxArrayTextureLayers) {
            let cause = "an image is deeper than an array texture can be";
            return Err(DrawError::Unsupported { feature: Feature::ReadOnlyImages, cause });
        } else if self.holds.replace((format, size)) == Some((format, size)) && words.is_none() {
            return Ok(());
        }
        let (gl, [width, height, depth], [pixel_format, ty]) =
            (job.gl(), size.map(|it| it as i32), pixels::layout(format));
        let (_tight, data) =
            (pixels::tighten(job, Direction::Unpack), glow::PixelUnpackData::Slice(words.map(as_bytes)));
        // SAFETY: a job's context is current, and with no gaps the texels fill any words.
        unsafe {
            gl.tex_image_3d(
                TEXTURE_2D_ARRAY,
                0,
                format.gl() as i32,
                width,
                height,
                depth,
                0,
                pixel_format,
                ty,
                data,
            );
            for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(TEXTURE_2D_ARRAY, filter, glow::NEAREST as i32);
            }
        }
        Ok(())
    }
}
