//! Allocates and fills textures, in whichever way the context has.

use super::sampling::NEAREST_AND_CLAMPED;
use super::textures::Texture;
use super::{Done, Runner, fail, gl_error, within_size_limit};
use crate::caps::{Function, NEVER};
use crate::suite::format::command::{Parameter, TextureShape};
use crate::suite::format::names::PixelFormat;
use crate::{DrawError, Feature};
use glow::{HasContext, PixelUnpackData};

impl Runner<'_> {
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
            glow::TEXTURE_2D_MULTISAMPLE => self.need(Feature::MultisampleTextures)?,
            glow::TEXTURE_2D_MULTISAMPLE_ARRAY => self.need(Feature::MultisampleTextureArrays)?,
            glow::TEXTURE_3D => self.need(Feature::Texture3d)?,
            glow::TEXTURE_1D_ARRAY | glow::TEXTURE_2D_ARRAY => self.need(Feature::TextureArrays)?,
            glow::TEXTURE_CUBE_MAP_ARRAY => self.need(Feature::CubeMapArrays)?,
            _ => {}
        }
        let in_es2 = match shape.format.internal {
            glow::RGBA8 | glow::RGB8 => true,
            glow::RGBA32F => self.has(0, 300, &["GL_OES_texture_float"]),
            glow::DEPTH_COMPONENT16 | glow::DEPTH_COMPONENT24 => {
                self.has(0, 300, &["GL_OES_depth_texture", "GL_WEBGL_depth_texture"])
            }
            _ => false,
        };
        let is_norm16 = matches!(shape.format.internal, glow::RGBA16 | glow::RG16 | glow::R16);
        if (!in_es2 && !self.has(0, 300, &[]))
            || (is_norm16 && !self.has(0, NEVER, &["GL_EXT_texture_norm16"]))
        {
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
        if shape.samples > 0 {
            return self.create_multisample_texture(shape);
        }
        let TextureShape { target, format, levels, size, .. } = shape;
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
        self.door.set_texture_size(texture.raw, size);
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

    /// Its samples are undefined until it is cleared or drawn to.
    fn create_multisample_texture(&self, shape: TextureShape) -> Done<Texture> {
        let TextureShape { target, format, samples, size: [width, height, layers], .. } = shape;
        type Flat = unsafe extern "system" fn(u32, u32, u32, u32, u32, u8);
        type Layered = unsafe extern "system" fn(u32, u32, u32, u32, u32, u32, u8);
        let is_es = self.caps.glsl().es;
        // SAFETY: the context is current and has the target, and so these calls.
        let raw = unsafe {
            let raw = self.gl.create_texture()?;
            self.gl.bind_texture(target, Some(raw));
            if target == glow::TEXTURE_2D_MULTISAMPLE {
                let name = if is_es { "glTexStorage2DMultisample" } else { "glTexImage2DMultisample" };
                self.function::<Flat>(name)(target, samples, format.internal, width, height, 1);
            } else {
                let allocate: Layered = match is_es {
                    true => {
                        self.optional(Function::TexStorage3DMultisample, Feature::MultisampleTextureArrays)?
                    }
                    false => self.function("glTexImage3DMultisample"),
                };
                allocate(target, samples, format.internal, width, height, layers, 1);
            }
            raw
        };
        match self.error() {
            Some(_) => self.lacks(format_args!("{} textures with {samples} samples", format.name)),
            None => Ok(Texture { raw, shape }),
        }
    }

    pub(super) fn create_buffer_texture(&self, format: PixelFormat, components: &[f64]) -> Done<Texture> {
        let target = glow::TEXTURE_BUFFER;
        let shape = TextureShape {
            target,
            ..TextureShape::flat(format, [components.len().div_ceil(format.components) as u32, 1])
        };
        if format.name.ends_with("16F") {
            return fail("half floats can't be given to a buffer texture");
        }
        self.caps
            .entry_point(Function::TexBuffer)
            .ok_or(DrawError::MissingFeature(Feature::TextureBuffers))?;
        // SAFETY: the context is current, and has the call as checked.
        unsafe {
            let (raw, buffer) =
                (self.gl.create_texture()?, self.new_buffer(target, &shape.fill(0, components)?)?);
            self.gl.bind_texture(target, Some(raw));
            self.gl.tex_buffer(target, format.internal, Some(buffer));
            Ok(Texture { raw, shape })
        }
    }

    /// Whether textures get immutable storage, which OpenGL ES needs for images.
    fn is_immutable(&self) -> bool {
        self.has(NEVER, 300, &[])
    }

    pub(super) fn upload(&self, texture: &Texture, level: u32, bytes: &[u8]) {
        let TextureShape { target, format: pixel_format, .. } = texture.shape;
        assert_eq!(bytes.len() as u64, texture.shape.bytes_at(level));
        let (format, ty) = pixel_format.transfer();
        let packed = pixel_format.is_packed().then(|| pixel_format.pack(bytes));
        let bytes = packed.as_deref().unwrap_or(bytes);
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
}
