//! [`ExtraCalls`] on a WebGL context.

use super::objects::Objects;
use super::stand_in::StandIn;
use crate::caps::GlslVersion;
use crate::reflection::ValueType;
use crate::runtime::gl::calls::{ExtraCalls, Image};
use crate::runtime::gl::draw_call::{DrawCommand, Indices, Indirect};
use crate::runtime::gl::object::Object;
use crate::runtime::{AttributeFormat, AttributeKind, IndexType, StreamSource, VertexStream, ViewAttachment};
use crate::{Caps, Feature};
use std::cell::RefCell;
use wasm_bindgen::JsValue;

pub struct WebGlCalls {
    stand_in: StandIn,
    objects: Objects,
    has_divisors: bool,
    glsl: GlslVersion,
    /// A multi-draw's counts, and its first vertices or offsets.
    columns: RefCell<[Vec<i32>; 2]>,
}

impl WebGlCalls {
    pub fn new(stand_in: StandIn, caps: &Caps) -> Self {
        Self {
            stand_in,
            objects: Objects::default(),
            has_divisors: caps.has(Feature::Instancing),
            glsl: caps.glsl(),
            columns: RefCell::default(),
        }
    }

    /// Whether the context has been lost since these were made, even if it is now restored.
    pub fn was_lost(&self) -> bool {
        self.stand_in.was_lost()
    }

    /// The first four values of a parameter, which may be a number, a boolean or a list of either.
    fn numbers(&self, name: u32) -> [f64; 4] {
        let value = self.stand_in.parameter(name);
        if !value.is_object() {
            return [number(&value), 0.0, 0.0, 0.0];
        }
        [0, 1, 2, 3].map(|index| js_sys::Reflect::get_u32(&value, index).map_or(0.0, |it| number(&it)))
    }
}

fn number(value: &JsValue) -> f64 {
    value.as_f64().unwrap_or_else(|| value.is_truthy().into())
}

/// Stands for a call that belongs to a feature which no WebGL context has.
fn absent(call: &str) {
    log::error!("WebGL has no `{call}`");
}

impl ExtraCalls for WebGlCalls {
    unsafe fn integers(&self, _: &glow::Context, name: u32) -> [i32; 4] {
        // Nothing tells whether the app has enabled it. Chromium logs a warning, so this waits until it matters.
        if name == glow::POLYGON_MODE {
            self.stand_in.enable_extension("WEBGL_polygon_mode");
        }
        // Masks are unsigned.
        let values = self.numbers(name).map(|value| value as i64 as i32);
        // Chromium says that each of a canvas's draw buffers is its one buffer.
        let is_later_buffer = (glow::DRAW_BUFFER1..=glow::DRAW_BUFFER15).contains(&name);
        if is_later_buffer && values[0] == glow::BACK as i32 { [0; 4] } else { values }
    }

    unsafe fn floats(&self, _: &glow::Context, name: u32) -> [f32; 4] {
        // As for the polygon mode.
        if name == glow::POLYGON_OFFSET_CLAMP {
            self.stand_in.enable_extension("EXT_polygon_offset_clamp");
        }
        self.numbers(name).map(|value| value as f32)
    }

    unsafe fn bound<T: Object>(&self, gl: &glow::Context, name: u32) -> Option<T> {
        self.objects.key(gl, &self.stand_in, &self.stand_in.parameter(name))
    }

    unsafe fn bound_at(&self, gl: &glow::Context, name: u32, point: u32) -> Option<glow::Buffer> {
        self.objects.key(gl, &self.stand_in, &self.stand_in.indexed_parameter(name, point))
    }

    unsafe fn blend_func_indexed(&self, _: &glow::Context, buffer: u32, [a, b, c, d]: [u32; 4]) {
        self.stand_in.blend_func(buffer, a, b, c, d);
    }

    unsafe fn blend_equation_indexed(&self, _: &glow::Context, buffer: u32, [rgb, alpha]: [u32; 2]) {
        self.stand_in.blend_equation(buffer, rgb, alpha);
    }

    unsafe fn set_first_buffer(&self, _: &glow::Context, blends: bool, [red, green, blue, alpha]: [bool; 4]) {
        if blends {
            self.stand_in.enable(glow::BLEND, 0)
        } else {
            self.stand_in.disable(glow::BLEND, 0)
        }
        self.stand_in.colour_mask(0, red, green, blue, alpha);
    }

    #[inline]
    unsafe fn draw(&self, mode: u32, indices: Option<Indices>, command: &DrawCommand) {
        let (gl, DrawCommand { first, count, base_vertex, first_instance, instances }) =
            (&self.stand_in, *command);
        let Some(indices) = indices else {
            return match (instances, first_instance) {
                (1, 0) => gl.arrays(mode, first, count),
                (_, 0) => gl.arrays_instanced(mode, first, count, instances),
                _ => gl.arrays_base_instance(mode, first, count, instances, first_instance),
            };
        };
        let (ty, at) = (indices.ty.gl(), indices.at(first));
        match (instances, base_vertex, first_instance) {
            (1, 0, 0) => gl.elements(mode, count, ty, at),
            (_, 0, 0) => gl.elements_instanced(mode, count, ty, at, instances),
            _ => gl.elements_base_instance(mode, count, ty, at, instances, base_vertex, first_instance),
        }
    }

    fn has_multi_draw_base_vertex(&self) -> bool {
        false
    }

    unsafe fn multi_draw(&self, mode: u32, indices: Option<Indices>, commands: &[DrawCommand]) {
        let [counts, starts] = &mut *self.columns.borrow_mut();
        counts.clear();
        starts.clear();
        counts.extend(commands.iter().map(|command| command.count as i32));
        starts.extend(
            commands.iter().map(|it| indices.map_or(it.first, |indices| indices.at(it.first)) as i32),
        );
        match indices {
            None => self.stand_in.multi_arrays(mode, starts, 0, counts, 0, commands.len()),
            Some(it) => self.stand_in.multi_elements(mode, counts, 0, it.ty.gl(), starts, 0, commands.len()),
        }
    }

    unsafe fn draw_indirect(&self, _: u32, _: Option<IndexType>, _: Indirect) {
        absent("glDrawArraysIndirect");
    }

    unsafe fn vertex_stream(&self, gl: &glow::Context, location: u32) -> Option<VertexStream> {
        // SAFETY: the trait's contract.
        let get = |name| unsafe { self.attribute_parameter(location, name) };
        if get(glow::VERTEX_ATTRIB_ARRAY_ENABLED) == 0 {
            return None;
        }
        let format = AttributeFormat::query(self.glsl, get);
        let buffer = self.stand_in.attribute(location, glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        let buffer = self.objects.key(gl, &self.stand_in, &buffer);
        Some(VertexStream {
            source: StreamSource::Pointer { location, buffer, format },
            offset: self.stand_in.attribute_offset(location, glow::VERTEX_ATTRIB_ARRAY_POINTER),
            divisor: if self.has_divisors { get(glow::VERTEX_ATTRIB_ARRAY_DIVISOR) } else { 0 },
        })
    }

    unsafe fn attribute_parameter(&self, location: u32, name: u32) -> u32 {
        number(&self.stand_in.attribute(location, name)) as u32
    }

    unsafe fn attribute_pointer(&self, location: u32, format: AttributeFormat, offset: usize) {
        let AttributeFormat { size, ty, kind, stride } = format;
        match kind {
            AttributeKind::Integer => self.stand_in.integer_pointer(location, size, ty, stride, offset),
            _ => self.stand_in.float_pointer(
                location,
                size,
                ty,
                kind == AttributeKind::Normalized,
                stride,
                offset,
            ),
        }
    }

    unsafe fn bind_vertex_buffer(&self, _: u32, _: glow::Buffer, _: usize, _: u32) {
        absent("glBindVertexBuffer");
    }

    unsafe fn read_buffer(&self, _: &glow::Context, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        self.stand_in.read_bytes(target, offset, bytes)
    }

    unsafe fn bind_output(&self, _: glow::Program, _: u32, _: u32, _: &str) {
        absent("glBindFragDataLocation");
    }

    unsafe fn make_separable(&self, _: glow::Program) {
        absent("glProgramParameteri");
    }

    #[cfg(feature = "cache")]
    unsafe fn program_binary(&self, _: glow::Program, _: &mut [u8]) -> (usize, u32) {
        absent("glGetProgramBinary");
        (0, 0)
    }

    unsafe fn attached_image(&self, gl: &glow::Context, target: u32, point: u32) -> Option<Image> {
        let get = |name| self.stand_in.attachment(target, point, name);
        let number = |name| get(name).as_f64().unwrap_or_default() as u32;
        let object = || get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
        let image = match number(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
            glow::TEXTURE => (self.objects.key(gl, &self.stand_in, &object()))
                .map(|texture| Image::Texture(texture, number(glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL))),
            glow::RENDERBUFFER => self.objects.key(gl, &self.stand_in, &object()).map(Image::Renderbuffer),
            _ => return None,
        };
        Some(image.unwrap_or(Image::Unnamed))
    }

    unsafe fn texture_level_parameter(&self, _: glow::Texture, _: u32, _: u32) -> i32 {
        absent("glGetTextureLevelParameteriv");
        0
    }

    unsafe fn storage_block_names(&self, _: glow::Program) -> Vec<String> {
        absent("glGetProgramResourceName");
        Vec::new()
    }

    unsafe fn storage_block_binding(&self, _: glow::Program, _: u32) -> u32 {
        absent("glGetProgramResourceiv");
        0
    }

    unsafe fn wide_uniform(&self, _: glow::Program, _: &glow::UniformLocation, _: ValueType) -> [u32; 32] {
        absent("glGetUniformdv");
        [0; 32]
    }

    unsafe fn set_wide_uniform(&self, _: &glow::UniformLocation, _: ValueType, _: &[u32]) {
        absent("glUniform1dv");
    }

    unsafe fn image_texture(&self, _: &glow::Context, _: u32) -> Option<glow::Texture> {
        absent("GL_IMAGE_BINDING_NAME");
        None
    }

    unsafe fn clamp_read_colour(&self, _: bool) {
        absent("glClampColor");
    }

    unsafe fn attach_1d(&self, _: glow::Texture, _: u32) {
        absent("glFramebufferTexture1D");
    }

    unsafe fn write_1d(&self, _: u32, _: u32, _: [u32; 2], _: &[u8]) {
        absent("glTexSubImage1D");
    }

    unsafe fn attach_views(&self, gl: &glow::Context, attachment: &ViewAttachment, views: u32) {
        let ViewAttachment { point, texture, level, base_layer } = *attachment;
        let (target, level, first) = (glow::DRAW_FRAMEBUFFER, level as i32, base_layer as i32);
        // SAFETY: the trait's contract.
        unsafe {
            gl.framebuffer_texture_multiview_ovr(target, point, Some(texture), level, first, views as i32)
        }
    }

    unsafe fn view_layers(&self, _: glow::Texture, _: &ViewAttachment, _: u32) {
        absent("glTextureView");
    }

    unsafe fn texture_parameter(&self, _: glow::Texture, _: u32) -> i32 {
        absent("glGetTextureParameteriv");
        0
    }

    unsafe fn has_current_query(&self, target: u32) -> bool {
        self.stand_in.query(target, glow::CURRENT_QUERY).is_object()
    }

    unsafe fn texture_barrier(&self) {
        absent("glTextureBarrier");
    }

    unsafe fn fetch_barrier(&self) {
        absent("glFramebufferFetchBarrierEXT");
    }

    unsafe fn clip_control(&self, origin: u32, depth: u32) {
        self.stand_in.clip_control(origin, depth);
    }

    unsafe fn blend_barrier(&self) {
        absent("glBlendBarrier");
    }

    unsafe fn shade_model(&self, _: u32) {
        absent("glShadeModel");
    }

    unsafe fn clip_plane(&self, _: u32, _: [f64; 4]) {
        absent("glClipPlane");
    }

    unsafe fn provoking_vertex(&self, convention: u32) {
        self.stand_in.provoking_vertex(convention);
    }

    unsafe fn primitive_restart_index(&self, _: u32) {
        absent("glPrimitiveRestartIndex");
    }
}
