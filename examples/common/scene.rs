//! What an example draws, in a form that a window and a test can both show.

use glfit::{Feature, Shim};
use glow::HasContext;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One picture to draw. Its framebuffer is bound, has a depth buffer, and fills the viewport.
pub struct Frame {
    pub framebuffer: Option<glow::Framebuffer>,
    pub width: u32,
    pub height: u32,
    pub seconds: f32,
}

impl Frame {
    pub fn aspect(&self) -> f32 {
        self.width as f32 / self.height as f32
    }
}

pub trait Scene: Sized {
    /// The features that it shows off.
    const FEATURES: &[Feature];

    fn new(shim: &Shim) -> Result<Self>;

    /// Leaves blending and the depth test off.
    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result;
}

/// Makes a vertex array and binds it.
pub fn vertex_array(shim: &Shim) -> Result<glow::VertexArray> {
    // SAFETY: a shim's context is current.
    unsafe {
        let vertex_array = shim.gl().create_vertex_array()?;
        shim.gl().bind_vertex_array(Some(vertex_array));
        Ok(vertex_array)
    }
}

/// Makes a buffer with `data` and binds it to `target`.
pub fn buffer(shim: &Shim, target: u32, data: &[impl bytemuck::Pod]) -> Result<glow::Buffer> {
    let gl = shim.gl();
    // SAFETY: a shim's context is current.
    unsafe {
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytemuck::cast_slice(data), glow::STATIC_DRAW);
        Ok(buffer)
    }
}

/// Feeds the attribute at `location` with `elements`: one for each vertex, or for `divisor` instances.
pub fn attribute<const N: usize>(shim: &Shim, location: u32, divisor: u32, elements: &[[f32; N]]) -> Result {
    buffer(shim, glow::ARRAY_BUFFER, elements.as_flattened())?;
    let gl = shim.gl();
    // SAFETY: a shim's context is current, and a buffer is bound.
    unsafe {
        gl.vertex_attrib_pointer_f32(location, N as i32, glow::FLOAT, false, 0, 0);
        gl.enable_vertex_attrib_array(location);
        if divisor != 0 {
            gl.vertex_attrib_divisor(location, divisor);
        }
    }
    Ok(())
}

/// Makes a one-channel texture and binds it.
pub fn coverage_texture(shim: &Shim, width: usize, texels: &[u8]) -> Result<glow::Texture> {
    let (gl, target) = (shim.gl(), glow::TEXTURE_2D);
    let (width, height) = (width as i32, (texels.len() / width) as i32);
    let has_red = shim.caps().glsl().at_least(130, 300);
    let (internal, format) = if has_red { (glow::R8, glow::RED) } else { (glow::LUMINANCE, glow::LUMINANCE) };
    // SAFETY: a shim's context is current, and `texels` has that many unaligned rows.
    unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(target, Some(texture));
        gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
        let texels = glow::PixelUnpackData::Slice(Some(texels));
        gl.tex_image_2d(target, 0, internal as i32, width, height, 0, format, glow::UNSIGNED_BYTE, texels);
        gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
        // OpenGL ES 2.0 and WebGL 1 can't tell a size, and repeat only powers of two.
        shim.set_texture_size(texture, [width as u32, height as u32, 1]);
        for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
            gl.tex_parameter_i32(target, axis, glow::CLAMP_TO_EDGE as i32);
        }
        Ok(texture)
    }
}
