//! Textures, samplers and images.

use super::buffers::slots;
use super::sampling::{COMPARING, NEAREST_AND_CLAMPED, Sampler, named};
use super::{Done, Runner, fail, gl_error, within_size_limit};
use crate::caps::NEVER;
use crate::reflection::Slot;
use crate::suite::format::command::{Binding, Parameter, Pattern, TextureCommand, TextureShape};
use crate::suite::format::names::{Class, PixelFormat};
use crate::suite::picture;
use crate::{Feature, Program};
use glow::{HasContext, PixelUnpackData};
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Texture {
    pub raw: glow::Texture,
    /// As GL has it, which is 2D where the context lacks the target that the test names.
    pub shape: TextureShape,
}

#[derive(Default)]
pub struct Textures {
    textures: BTreeMap<Binding, Texture>,
    /// The texture made last for each target that tests name, which `texparameter` changes.
    latest: BTreeMap<u32, Texture>,
    pub samplers: BTreeMap<Binding, Sampler>,
    images: BTreeMap<Binding, PixelFormat>,
}

impl Runner<'_> {
    pub(super) fn texture_command(&mut self, command: &TextureCommand) -> Done {
        match command {
            TextureCommand::Create(binding, shape, pattern) => {
                self.create_patterned(*binding, *shape, pattern)?
            }
            TextureCommand::File { binding, path, format, mipmaps } => {
                self.load_texture(*binding, path, *format, *mipmaps)?
            }
            TextureCommand::Data { binding, level, components } => {
                let texture = self.texture(*binding)?;
                let TextureShape { levels, format, .. } = texture.shape;
                if *level >= levels || !components.len().is_multiple_of(format.components) {
                    return fail(format!(
                        "the texture has {levels} levels, and {} values in each texel",
                        format.components
                    ));
                }
                let mut texels = components.chunks(format.components).cycle();
                let next = |_| {
                    texels.next().map_or([0.0; 4], |texel| std::array::from_fn(|c| texel[c % texel.len()]))
                };
                self.upload(&texture, *level, &texture.shape.encode(*level, next));
            }
            TextureCommand::Parameter(target, parameter) => match self.textures.latest.get(target) {
                Some(texture) => self.set_parameters(texture, &[*parameter])?,
                None => return fail("no texture of that kind has been made"),
            },
            TextureCommand::Sampler(binding, parameters) => self.create_sampler(*binding, parameters)?,
            TextureCommand::Image(binding, format) => {
                self.need(Feature::Images)?;
                self.texture(*binding)?;
                self.textures.images.insert(*binding, *format);
            }
            TextureCommand::Alias(new, old) => drop(self.textures.textures.insert(*new, self.texture(*old)?)),
        }
        Ok(())
    }

    pub(super) fn texture(&self, binding: Binding) -> Done<Texture> {
        match self.textures.textures.get(&binding) {
            Some(texture) => Ok(*texture),
            None => fail(format!("no texture has been made at {binding}")),
        }
    }

    fn create_patterned(&mut self, binding: Binding, mut shape: TextureShape, pattern: &Pattern) -> Done {
        if let Pattern::Checkerboard { level, .. } = *pattern {
            let grown = |side: u32| side.saturating_mul(2u32.saturating_pow(level));
            shape = TextureShape {
                levels: level + 1,
                size: [grown(shape.size[0]), grown(shape.size[1]), 1],
                ..shape
            };
        }
        let texture = self.create_texture(shape, |shape, level| shape.paint(pattern, level))?;
        self.keep(binding, shape.target, texture);
        let mut parameters = Vec::new();
        if shape.levels > 1 && !matches!(pattern, Pattern::Checkerboard { .. }) {
            parameters.push(named(glow::TEXTURE_MIN_FILTER, glow::NEAREST_MIPMAP_NEAREST));
        }
        match pattern {
            Pattern::DepthRamp => {
                parameters.extend([COMPARING, named(glow::TEXTURE_COMPARE_FUNC, glow::GREATER)])
            }
            // As in piglit, the border is left out where it is in doubt.
            Pattern::Checkerboard { .. } if self.has_borders() && !self.script.requirements.es => parameters
                .extend([
                    named(glow::TEXTURE_WRAP_S, glow::CLAMP_TO_BORDER),
                    named(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_BORDER),
                    Parameter::BorderColour([1.0, 0.0, 0.0, 1.0]),
                ]),
            _ => {}
        }
        self.set_parameters(&texture, &parameters)
    }

    fn load_texture(&mut self, binding: Binding, path: &str, format: PixelFormat, mipmaps: bool) -> Done {
        let path = self.resolve(path);
        let mut picture =
            picture::load(&path).map_err(|error| format!("{} can't be read: {error}", path.display()))?;
        if !self.is_webgpu() {
            image::imageops::flip_vertical_in_place(&mut picture);
        }
        let (width, height) = picture.dimensions();
        let levels = if mipmaps { width.max(height).ilog2() + 1 } else { 1 };
        let shape = TextureShape { target: glow::TEXTURE_2D, format, levels, size: [width, height, 1] };
        let scale = if matches!(format.class, Class::Int | Class::Uint) { 1.0 } else { 255.0 };
        let texture = self.create_texture(shape, |shape, level| {
            // Each level averages the texels under it here, since drivers generate mipmaps differently.
            let [w, h, _] = shape.size_at(level);
            let reduced = (level > 0).then(|| image::imageops::thumbnail(&picture, w, h));
            let source = reduced.as_ref().unwrap_or(&picture);
            shape.encode(level, |[x, y, _]| source[(x, y)].0.map(|value| f64::from(value) / scale))
        })?;
        self.keep(binding, shape.target, texture);
        self.set_parameters(
            &texture,
            &Vec::from_iter(mipmaps.then_some(named(glow::TEXTURE_MIN_FILTER, glow::NEAREST_MIPMAP_NEAREST))),
        )
    }

    fn keep(&mut self, binding: Binding, named_target: u32, texture: Texture) {
        self.textures.textures.insert(binding, texture);
        self.textures.latest.insert(named_target, texture);
    }

    /// The shape that stands for `shape` on this context, as the translated shaders expect it.
    fn fit(&self, shape: TextureShape) -> Done<TextureShape> {
        let [width, layers, _] = shape.size;
        let shape = match shape.target {
            glow::TEXTURE_1D if !self.caps.has(Feature::Texture1d) => {
                TextureShape { target: glow::TEXTURE_2D, ..shape }
            }
            glow::TEXTURE_RECTANGLE if !self.caps.has(Feature::TextureRectangle) => {
                TextureShape { target: glow::TEXTURE_2D, ..shape }
            }
            glow::TEXTURE_1D_ARRAY if !self.caps.has(Feature::Texture1d) => {
                TextureShape { target: glow::TEXTURE_2D_ARRAY, size: [width, 1, layers], ..shape }
            }
            _ => shape,
        };
        match shape.target {
            glow::TEXTURE_3D => self.need(Feature::Texture3d)?,
            glow::TEXTURE_1D_ARRAY | glow::TEXTURE_2D_ARRAY => self.need(Feature::TextureArrays)?,
            glow::TEXTURE_CUBE_MAP_ARRAY => self.need(Feature::CubeMapArrays)?,
            _ => {}
        }
        let in_es2 = match shape.format.internal {
            glow::RGBA8 | glow::RGB8 => true,
            glow::DEPTH_COMPONENT16 | glow::DEPTH_COMPONENT24 => self.has(0, 300, &["GL_OES_depth_texture"]),
            _ => false,
        };
        if !in_es2 && !self.has(0, 300, &[]) {
            return self.lacks(format_args!("{} textures", shape.format.name));
        }
        within_size_limit(shape.bytes_at(0)).map(|()| shape)
    }

    /// A texture that is sampled at the nearest texel and clamped, with `texels` in each level.
    pub(super) fn create_texture(
        &self,
        shape: TextureShape,
        texels: impl Fn(&TextureShape, u32) -> Vec<u8>,
    ) -> Done<Texture> {
        let shape = self.fit(shape)?;
        let TextureShape { target, format, levels, size } = shape;
        let (levels, [width, height, depth]) = (levels as i32, size.map(|side| side as i32));
        // SAFETY: the context is current, and OpenGL ES 3.0 has immutable storage.
        let texture = unsafe {
            let raw = self.gl.create_texture()?;
            self.gl.bind_texture(target, Some(raw));
            match target {
                _ if !self.is_immutable() => {}
                glow::TEXTURE_2D | glow::TEXTURE_CUBE_MAP => {
                    self.gl.tex_storage_2d(target, levels, format.internal, width, height)
                }
                _ => self.gl.tex_storage_3d(target, levels, format.internal, width, height, depth),
            }
            Texture { raw, shape }
        };
        (0..shape.levels).for_each(|level| self.upload(&texture, level, &texels(&shape, level)));
        match self.error() {
            Some(glow::INVALID_ENUM) => return self.lacks(format_args!("{} textures", format.name)),
            Some(error) => return Err(gl_error(error)),
            None => {}
        }
        self.set_parameters(&texture, &NEAREST_AND_CLAMPED)?;
        if self.has(0, 300, &[]) && target != glow::TEXTURE_RECTANGLE {
            self.set_parameters(&texture, &[Parameter::Int(glow::TEXTURE_MAX_LEVEL, levels - 1)])?;
        }
        Ok(texture)
    }

    /// Whether textures get immutable storage, which OpenGL ES needs for images.
    fn is_immutable(&self) -> bool {
        self.has(NEVER, 300, &[])
    }

    fn upload(&self, texture: &Texture, level: u32, bytes: &[u8]) {
        let TextureShape { target, format: pixel_format, .. } = texture.shape;
        assert_eq!(bytes.len() as u64, texture.shape.bytes_at(level));
        let (format, ty) = pixel_format.transfer();
        // OpenGL ES 2.0 has no sized formats.
        let internal = if self.caps.glsl().es { format } else { pixel_format.internal } as i32;
        let ([w, h, d], level) = (texture.shape.size_at(level).map(|side| side as i32), level as i32);
        let data = |bytes| PixelUnpackData::Slice(Some(bytes));
        let gl = self.gl;
        // SAFETY: the context is current, and `bytes` has the whole level, with its rows packed.
        unsafe {
            let flat = |target, bytes| match self.is_immutable() {
                true => gl.tex_sub_image_2d(target, level, 0, 0, w, h, format, ty, data(bytes)),
                false => gl.tex_image_2d(target, level, internal, w, h, 0, format, ty, data(bytes)),
            };
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            gl.bind_texture(target, Some(texture.raw));
            match target {
                glow::TEXTURE_1D => gl.tex_image_1d(target, level, internal, w, 0, format, ty, data(bytes)),
                glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_1D_ARRAY => flat(target, bytes),
                glow::TEXTURE_CUBE_MAP => {
                    let faces = (glow::TEXTURE_CUBE_MAP_POSITIVE_X..).zip(bytes.chunks(bytes.len() / 6));
                    faces.for_each(|(face, bytes)| flat(face, bytes));
                }
                _ if self.is_immutable() => {
                    gl.tex_sub_image_3d(target, level, 0, 0, 0, w, h, d, format, ty, data(bytes))
                }
                _ => gl.tex_image_3d(target, level, internal, w, h, d, 0, format, ty, data(bytes)),
            }
            gl.bind_texture(target, None);
        }
    }

    /// Binds textures, samplers and images where `program` looks for them.
    pub(super) fn bind_textures(&self, program: &Program) -> Done {
        let mut units = BTreeMap::new();
        for (binding, texture) in &self.textures.textures {
            let sampled =
                slots(
                    program,
                    *binding,
                    |slot| if let Slot::Texture(unit) = slot { Some(unit) } else { None },
                );
            units.extend(sampled.into_iter().map(|unit| (unit, texture)));
            let format = self.textures.images.get(binding);
            if format.is_none() && matches!(binding, Binding::Unit(_)) {
                continue;
            }
            let format = format.unwrap_or(&texture.shape.format).internal;
            for unit in
                slots(program, *binding, |slot| if let Slot::Image(unit) = slot { Some(unit) } else { None })
            {
                // SAFETY: the context is current, and has images since the test or its program does.
                unsafe {
                    self.gl.bind_image_texture(unit, Some(texture.raw), 0, true, 0, glow::READ_WRITE, format)
                };
            }
        }
        for (binding, sampler) in &self.textures.samplers {
            for unit in
                slots(
                    program,
                    *binding,
                    |slot| if let Slot::Sampler(unit) = slot { Some(unit) } else { None },
                )
            {
                match (sampler, units.get(&unit)) {
                    // SAFETY: the context is current, and has sampler objects since it made one.
                    (Sampler::Object(sampler), _) => unsafe { self.gl.bind_sampler(unit, Some(*sampler)) },
                    (Sampler::Parameters(parameters), Some(texture)) => {
                        self.set_parameters(texture, parameters)?
                    }
                    (Sampler::Parameters(_), None) => {}
                }
            }
        }
        for (unit, texture) in units {
            // SAFETY: the context is current.
            unsafe {
                self.gl.active_texture(glow::TEXTURE0 + unit);
                self.gl.bind_texture(texture.shape.target, Some(texture.raw));
            }
        }
        Ok(())
    }
}
