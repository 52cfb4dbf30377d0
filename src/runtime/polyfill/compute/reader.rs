//! Reads any texture back, by sampling it in a vertex shader whose outputs are captured.
//!
//! That is the one way that OpenGL ES 3.0 has for every format, and it leaves compression, sRGB, swizzles and
//! completeness to the driver. Nothing is rasterised, so no occlusion query and little state can notice.

use super::{as_bytes_mut, refusal, zeros};
use crate::compute::Shape;
use crate::reflection::Scalar;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::blend::dual_source::{advanced_blender, set_blender};
use crate::runtime::polyfill::geometry::sheet::CaptureBuffer;
use crate::runtime::{DrawCommand, DrawError, Driver, Pending};
use crate::{Feature, Options, Source, translate};
use glow::HasContext;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

const SHADER: &str = include_str!("../../../../shaders/capture_texels.glsl");
/// The words that a vertex puts out: four texels.
const VERTEX_WORDS: usize = 16;
/// A pass takes 4 MiB at most, however large the texture.
const MOST_VERTICES: usize = 1 << 16;

/// A texture that is bound, as a sampler would see it.
#[derive(Clone, Copy)]
pub(super) struct Sampled {
    pub unit: u32,
    pub shape: Shape,
    pub scalar: Scalar,
}

struct Shader {
    program: glow::Program,
    /// Those of `source`, `level`, `first` and `size`.
    locations: [Option<glow::UniformLocation>; 4],
}

#[derive(Default)]
pub(super) struct Reader {
    shaders: FxHashMap<(Shape, Scalar), Shader>,
    buffer: CaptureBuffer,
    vertex_array: Option<glow::VertexArray>,
    /// A draw needs a complete framebuffer, which in WebGL mustn't have the texture.
    target: Option<glow::Framebuffer>,
    /// The framebuffer to which images are attached, to be asked about and read.
    pub framebuffer: Option<glow::Framebuffer>,
}

impl Shader {
    fn new(driver: &Driver, shape: Shape, scalar: Scalar) -> Result<Self, DrawError> {
        let prefix = match scalar {
            Scalar::I32 => "i",
            Scalar::U32 => "u",
            _ => "",
        };
        let suffix = match shape {
            Shape::D1 => "1D",
            Shape::D1Array => "1DArray",
            Shape::D2 => "2D",
            Shape::D2Array => "2DArray",
            Shape::D3 => "3D",
            Shape::Cube => "Cube",
            Shape::CubeArray => "CubeArray",
            Shape::Rectangle => "2DRect",
            Shape::Buffer => "Buffer",
            Shape::Multisample => "2DMS",
            Shape::MultisampleArray => "2DMSArray",
            Shape::External => "ExternalOES",
        };
        let options = Options {
            defines: vec![
                ("SAMPLER".into(), format!("{prefix}sampler{suffix}")),
                ("TEXEL".into(), format!("{prefix}vec4")),
                (format!("IS_{suffix}"), "1".into()),
            ],
            feedback_varyings: (0..4).map(|it| format!("texel{it}")).collect(),
            ..Options::default()
        };
        let external =
            || SHADER.replacen("430", "310 es\n#extension GL_OES_EGL_image_external_essl3 : require", 1);
        let sources = [Source::vertex(if shape == Shape::External { external() } else { SHADER.into() })];
        let program = crate::translate::with_stack(|| translate(&sources, &driver.caps, &options))
            .and_then(|it| Pending::start(driver, it, &options, |_| {})?.finish(driver, &sources))
            .map_err(|errors| DrawError::Driver(errors.to_string()))?
            .raw;
        driver.keep(program);
        // SAFETY: a driver's context is current.
        let locations = ["source", "level", "first", "size"]
            .map(|it| unsafe { driver.gl.get_uniform_location(program, it) });
        Ok(Self { program, locations })
    }
}

impl Reader {
    /// The width, height and depth of the base level. Six faces count for each cube.
    pub fn size(&mut self, job: Job, texture: Sampled) -> Result<[u32; 3], DrawError> {
        let words = self.capture(job, texture, -1, [1; 4])?;
        let number = |at: usize| {
            if texture.scalar == Scalar::F32 { f32::from_bits(words[at]) as u32 } else { words[at] }
        };
        Ok(std::array::from_fn(|axis| number(axis) | number(4 + axis) << 16))
    }

    /// What a lookup gives beyond the edge, where that is the border.
    pub fn border(&mut self, job: Job, texture: Sampled) -> Result<[u32; 4], DrawError> {
        self.capture(job, texture, -2, [1; 4]).map(|words| words.as_chunks().0[0])
    }

    /// Four words for each sample of a level, counted from the base level, whose `size` ends with its samples.
    pub fn texels(
        &mut self,
        job: Job,
        texture: Sampled,
        level: u32,
        size: [u32; 4],
    ) -> Result<Vec<u32>, DrawError> {
        let mut words = self.capture(job, texture, level as i32, size)?;
        words.truncate(4 * size.iter().product::<u32>() as usize);
        Ok(words)
    }

    fn capture(
        &mut self,
        job: Job,
        texture: Sampled,
        level: i32,
        size: [u32; 4],
    ) -> Result<Vec<u32>, DrawError> {
        let (gl, driver, key) = (job.gl(), job.driver, (texture.shape, texture.scalar));
        let texels = size.into_iter().try_fold(1_u32, u32::checked_mul).filter(|it| *it <= 1 << 27);
        let vertices =
            texels.ok_or(refusal("a texture has more than 2^27 texels in one level"))?.div_ceil(4) as usize;
        if [
            glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
            glow::PRIMITIVES_GENERATED,
            glow::VERTICES_SUBMITTED,
            glow::PRIMITIVES_SUBMITTED,
        ]
        .into_iter()
        .any(|it| job.counts(it))
        {
            return Err(refusal(
                "a texture is read back by drawing, which the active query of primitives would count",
            ));
        } else if job.is_feedback_running() {
            return Err(refusal(
                "a texture is read back by drawing, which takes transform feedback; pause the app's",
            ));
        }
        if let Entry::Vacant(entry) = self.shaders.entry(key) {
            entry.insert(Shader::new(driver, texture.shape, texture.scalar)?);
        }
        let (mut words, _state) = (zeros(vertices * VERTEX_WORDS)?, self.set_aside(job)?);
        let Shader { program, locations: [source, level_at, first_at, size_at] } = &self.shaders[&key];
        // SAFETY: a job's context is current. The program reads no attribute.
        unsafe {
            gl.use_program(Some(*program));
            gl.uniform_1_i32(source.as_ref(), texture.unit as i32);
            gl.uniform_1_i32(level_at.as_ref(), level);
            gl.uniform_4_i32_slice(size_at.as_ref(), &size.map(|it| it as i32));
            for (pass, part) in words.chunks_mut(MOST_VERTICES * VERTEX_WORDS).enumerate() {
                let (bytes, points) =
                    (size_of_val(part) as u32, DrawCommand::new(0..(part.len() / VERTEX_WORDS) as u32));
                gl.uniform_1_i32(first_at.as_ref(), (4 * pass * MOST_VERTICES) as i32);
                self.buffer.renew(job, bytes, glow::STREAM_READ)?;
                self.buffer.capture(job, 0..bytes, || driver.calls.draw(glow::POINTS, None, &points))?;
                self.buffer
                    .read(job, as_bytes_mut(part))
                    .map_err(|_| DrawError::MissingFeature(Feature::Compute))?;
            }
        }
        Ok(words)
    }

    /// Binds a framebuffer and a vertex array of glfit's. The app's, and its program, come back when the result is dropped.
    pub fn set_aside<'a>(&mut self, job: Job<'a>) -> Result<impl Sized + use<'a>, DrawError> {
        let (gl, driver, is_new) = (job.gl(), job.driver, self.target.is_none());
        let (framebuffer, array) =
            (driver.bound(glow::DRAW_FRAMEBUFFER_BINDING), driver.bound(glow::VERTEX_ARRAY_BINDING));
        let own = (driver.get_or_create(&mut self.target)?, driver.get_or_create(&mut self.vertex_array)?);
        let (colour, advanced) = (is_new.then(|| driver.create()).transpose()?, advanced_blender(job));
        advanced.inspect(|(factors, _)| set_blender(job, *factors, [glow::FUNC_ADD; 2]));
        // SAFETY: a job's context is current, and has these objects since it has transform feedback.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(own.0));
            gl.bind_vertex_array(Some(own.1));
            if colour.is_some() {
                let apps = job.state.renderbuffer(driver);
                gl.bind_renderbuffer(glow::RENDERBUFFER, colour);
                gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, 1, 1);
                gl.bind_renderbuffer(glow::RENDERBUFFER, apps);
                gl.framebuffer_renderbuffer(
                    glow::DRAW_FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    glow::RENDERBUFFER,
                    colour,
                );
                // WebGL refuses a draw to a buffer that the fragment shader doesn't write.
                gl.draw_buffers(&[glow::NONE]);
            }
            Ok(Restore(move || {
                advanced.inspect(|(factors, equations)| set_blender(job, *factors, *equations));
                gl.use_program(job.pipeline.is_none().then_some(job.programs[0].raw));
                gl.bind_vertex_array(array);
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            }))
        }
    }
}

/// What holds the parameters by which a texture is sampled.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// The texture on this target of the active unit.
    Texture(u32),
    Sampler(glow::Sampler),
}

impl Holder {
    pub fn get(self, job: Job, name: u32) -> f32 {
        // SAFETY: a job's context is current, and each name that is asked for has one value.
        unsafe {
            match self {
                Self::Texture(target) => job.gl().get_tex_parameter_f32(target, name),
                Self::Sampler(sampler) => job.gl().get_sampler_parameter_f32(sampler, name),
            }
        }
    }

    /// Gives it these values until the result is dropped. A float holds any enumerant exactly.
    pub fn lend<'a>(self, job: Job<'a>, values: &[(u32, f32)]) -> impl Sized + use<'a> {
        // SAFETY: a job's context is current.
        let set = move |name, value: f32| unsafe {
            match (self, name) {
                (Self::Texture(target), glow::TEXTURE_BASE_LEVEL | glow::TEXTURE_MAX_LEVEL) => {
                    job.gl().tex_parameter_i32(target, name, value as i32)
                }
                (Self::Texture(target), _) => job.gl().tex_parameter_f32(target, name, value),
                (Self::Sampler(sampler), _) => job.gl().sampler_parameter_f32(sampler, name, value),
            }
        };
        let all = values.iter().map(|&(name, own)| (name, own, self.get(job, name)));
        let changed = Vec::from_iter(all.filter(|it| it.1 != it.2));
        changed.iter().for_each(|it| set(it.0, it.1));
        Restore(move || changed.iter().for_each(|it| set(it.0, it.2)))
    }
}
