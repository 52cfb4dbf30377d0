//! Textures, samplers and images.

use super::buffers::slots;
use super::door::Program;
use super::sampling::{COMPARING, Sampler, named};
use super::{Done, Runner, fail};
use crate::Feature;
use crate::reflection::Slot;
use crate::suite::format::command::{Binding, Parameter, Pattern, TextureCommand, TextureShape};
use crate::suite::format::names::{Class, PixelFormat};
use crate::suite::picture;
use glow::HasContext;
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
                let TextureShape { target, levels, samples, .. } = texture.shape;
                if *level >= levels || samples > 0 || target == glow::TEXTURE_BUFFER {
                    return fail(format!("the texture has no level {level} that can be written"));
                }
                self.upload(&texture, *level, &texture.shape.fill(*level, components)?);
            }
            TextureCommand::Buffer { binding, format, components } => {
                let texture = self.create_buffer_texture(*format, components)?;
                self.keep(*binding, glow::TEXTURE_BUFFER, texture);
            }
            TextureCommand::Parameter(target, parameter) => match self.textures.latest.get(target) {
                Some(texture) => self.set_parameters(texture, &[*parameter])?,
                None => return fail("no texture of that kind has been made"),
            },
            TextureCommand::Sampler(binding, parameters) => self.create_sampler(*binding, parameters)?,
            TextureCommand::Image(binding, format) => {
                self.need_for_kernels(Feature::Images)?;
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
        let shape = TextureShape { levels, ..TextureShape::flat(format, [width, height]) };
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
                self.door
                    .bind_image(unit, crate::ImageBinding::new(texture.raw, texture.shape.target, format))?;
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
