//! How textures are sampled: their parameters, and sampler objects.

use super::textures::Texture;
use super::{Done, Runner};
use crate::Feature;
use crate::caps::{NEVER, Profile};
use crate::suite::format::command::{Binding, Parameter};
use crate::suite::format::names;
use glow::HasContext;

pub enum Sampler {
    Object(glow::Sampler),
    /// Without sampler objects, these are set on the texture.
    Parameters(Vec<Parameter>),
}

pub const fn named(name: u32, value: u32) -> Parameter {
    Parameter::Int(name, value as i32)
}

pub const NEAREST_AND_CLAMPED: [Parameter; 4] = [
    named(glow::TEXTURE_MIN_FILTER, glow::NEAREST),
    named(glow::TEXTURE_MAG_FILTER, glow::NEAREST),
    named(glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
    named(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
];
pub const COMPARING: Parameter = named(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);

impl Runner<'_> {
    pub(super) fn create_sampler(&mut self, binding: Binding, given: &[Parameter]) -> Done {
        let compares = given.iter().any(|p| matches!(p, Parameter::Int(glow::TEXTURE_COMPARE_FUNC, _)));
        let parameters = [&NEAREST_AND_CLAMPED, &[COMPARING][..usize::from(compares)], given].concat();
        if !self.caps.has(Feature::SamplerObjects) {
            self.textures.samplers.insert(binding, Sampler::Parameters(parameters));
            return Ok(());
        }
        parameters.iter().try_for_each(|parameter| self.need_parameter(*parameter))?;
        // SAFETY: the context is current, and has sampler objects.
        unsafe {
            let sampler = self.gl.create_sampler()?;
            self.gl.sampler_parameter_i32(sampler, glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE as i32);
            for parameter in parameters {
                match parameter {
                    Parameter::Int(name, value) => self.gl.sampler_parameter_i32(sampler, name, value),
                    Parameter::Float(name, value) => self.gl.sampler_parameter_f32(sampler, name, value),
                    Parameter::BorderColour(colour) => {
                        self.gl.sampler_parameter_f32_slice(sampler, glow::TEXTURE_BORDER_COLOR, &colour)
                    }
                }
            }
            self.textures.samplers.insert(binding, Sampler::Object(sampler));
        }
        Ok(())
    }

    pub(super) fn set_parameters(&self, texture: &Texture, parameters: &[Parameter]) -> Done {
        let target = texture.shape.target;
        for &parameter in parameters {
            self.need_parameter(parameter)?;
            // SAFETY: the context is current.
            unsafe {
                self.gl.bind_texture(target, Some(texture.raw));
                match parameter {
                    Parameter::Int(names::DEPTH_TEXTURE_MODE, mode) => {
                        let compares = self.caps.has(Feature::ShadowSamplers)
                            && self.gl.get_tex_parameter_i32(target, glow::TEXTURE_COMPARE_MODE) != 0;
                        self.set_depth_mode(target, mode as u32, compares)?;
                    }
                    Parameter::Int(name, value) => self.gl.tex_parameter_i32(target, name, value),
                    Parameter::Float(name, value) => self.gl.tex_parameter_f32(target, name, value),
                    Parameter::BorderColour(colour) => {
                        self.gl.tex_parameter_f32_slice(target, glow::TEXTURE_BORDER_COLOR, &colour)
                    }
                }
                self.gl.bind_texture(target, None);
            }
        }
        Ok(())
    }

    /// Gives `GL_DEPTH_TEXTURE_MODE` the effect that it has in the test's dialect, for the texture on `target`.
    ///
    /// A comparison gives one float, which no swizzle can spread. From GLSL 1.30 on that is all that shaders get.
    fn set_depth_mode(&self, target: u32, mode: u32, compares: bool) -> Done {
        use glow::{ONE, RED, ZERO};
        let gives_floats = self.programs.dialect().is_some_and(|dialect| dialect.at_least(130, 0));
        let swizzle = match mode {
            _ if compares && gives_floats => return Ok(()),
            _ if compares || self.caps.profile() == Profile::Compatibility => {
                return self.door.set_depth_texture_mode(target, mode);
            }
            glow::LUMINANCE => [RED, RED, RED, ONE],
            glow::ALPHA => [ZERO, ZERO, ZERO, RED],
            names::INTENSITY => [RED; 4],
            _ => [RED, ZERO, ZERO, ONE],
        };
        self.need_parameter(named(glow::TEXTURE_SWIZZLE_R, RED))?;
        for (name, source) in (glow::TEXTURE_SWIZZLE_R..).zip(swizzle) {
            // SAFETY: the context is current.
            unsafe { self.gl.tex_parameter_i32(target, name, source as i32) };
        }
        Ok(())
    }

    pub(super) fn has_borders(&self) -> bool {
        self.has(0, 320, &["GL_EXT_texture_border_clamp", "GL_OES_texture_border_clamp"])
    }

    fn need_parameter(&self, parameter: Parameter) -> Done {
        let (has, what) = match parameter {
            Parameter::BorderColour(_) => (self.has_borders(), "texture borders"),
            Parameter::Int(glow::TEXTURE_WRAP_S | glow::TEXTURE_WRAP_T | glow::TEXTURE_WRAP_R, wrap)
                if wrap as u32 == glow::CLAMP_TO_BORDER =>
            {
                (self.has_borders(), "texture borders")
            }
            Parameter::Int(glow::DEPTH_STENCIL_TEXTURE_MODE, _) => {
                return self.need(Feature::StencilTexturing);
            }
            Parameter::Int(glow::TEXTURE_WRAP_R, _) => return self.need(Feature::Texture3d),
            Parameter::Int(glow::TEXTURE_COMPARE_MODE | glow::TEXTURE_COMPARE_FUNC, _) => {
                return self.need(Feature::ShadowSamplers);
            }
            Parameter::Int(glow::TEXTURE_SWIZZLE_R..=glow::TEXTURE_SWIZZLE_A, _) => (
                self.has(330, 300, &["GL_ARB_texture_swizzle", "GL_EXT_texture_swizzle"]),
                "texture swizzles",
            ),
            Parameter::Float(glow::TEXTURE_LOD_BIAS, _) => {
                (self.has(0, NEVER, &[]), "a LOD bias for textures")
            }
            Parameter::Int(glow::TEXTURE_BASE_LEVEL | glow::TEXTURE_MAX_LEVEL, _) | Parameter::Float(..) => {
                (self.has(0, 300, &[]), "bounds on a texture's levels")
            }
            Parameter::Int(..) => return Ok(()),
        };
        if has { Ok(()) } else { self.lacks(what) }
    }
}
