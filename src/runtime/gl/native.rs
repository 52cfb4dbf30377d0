//! [`ExtraCalls`] through a native loader.

use super::calls::{ExtraCalls, Image};
use super::draw_call::{DrawCommand, Indices, Indirect};
use super::object::Object;
use super::wide_uniforms::WideUniforms;
use crate::caps::{Caps, Feature, Function, GlslVersion};
use crate::reflection::ValueType;
use crate::runtime::{AttributeFormat, AttributeKind, IndexType, StreamSource, VertexStream, ViewAttachment};
use glow::HasContext;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::num::NonZeroU32;

/// An offset into a buffer, or an address in a client array. GL passes both as pointers.
type Offset = usize;

macro_rules! entry_points {
    ($($(#[$when:meta])? $field:ident $name:literal ($($argument:ty),*);)*) => {
        /// The entry points, each `None` unless the context has it.
        struct EntryPoints {
            $($(#[$when])? $field: Option<unsafe extern "system" fn($($argument),*)>,)*
        }

        impl EntryPoints {
            /// # Safety
            ///
            /// `load` must give null, or the GL function with that name.
            unsafe fn load(mut load: impl FnMut(&CStr) -> *const c_void) -> Self {
                // SAFETY: each signature is the one in gl.xml, and a null pointer is `None`.
                unsafe {
                    Self {
                        $($(#[$when])? $field: std::mem::transmute::<
                            *const c_void,
                            Option<unsafe extern "system" fn($($argument),*)>,
                        >(load($name)),)*
                    }
                }
            }
        }
    };
}

entry_points! {
    arrays c"glDrawArrays" (u32, i32, i32);
    arrays_instanced c"glDrawArraysInstanced" (u32, i32, i32, i32);
    arrays_base_instance c"glDrawArraysInstancedBaseInstance" (u32, i32, i32, i32, u32);
    elements c"glDrawElements" (u32, i32, u32, Offset);
    elements_instanced c"glDrawElementsInstanced" (u32, i32, u32, Offset, i32);
    elements_base_vertex c"glDrawElementsBaseVertex" (u32, i32, u32, Offset, i32);
    elements_instanced_base_vertex c"glDrawElementsInstancedBaseVertex" (u32, i32, u32, Offset, i32, i32);
    elements_base_instance c"glDrawElementsInstancedBaseVertexBaseInstance"
        (u32, i32, u32, Offset, i32, i32, u32);
    multi_arrays c"glMultiDrawArrays" (u32, *const i32, *const i32, i32);
    multi_elements c"glMultiDrawElements" (u32, *const i32, u32, *const Offset, i32);
    multi_elements_base_vertex c"glMultiDrawElementsBaseVertex"
        (u32, *const i32, u32, *const Offset, i32, *const i32);
    arrays_indirect c"glDrawArraysIndirect" (u32, Offset);
    elements_indirect c"glDrawElementsIndirect" (u32, u32, Offset);
    multi_arrays_indirect c"glMultiDrawArraysIndirect" (u32, Offset, i32, i32);
    multi_elements_indirect c"glMultiDrawElementsIndirect" (u32, u32, Offset, i32, i32);
    get_attribute c"glGetVertexAttribiv" (u32, u32, *mut i32);
    get_attribute_pointer c"glGetVertexAttribPointerv" (u32, u32, *mut Offset);
    float_pointer c"glVertexAttribPointer" (u32, i32, u32, u8, i32, Offset);
    integer_pointer c"glVertexAttribIPointer" (u32, i32, u32, i32, Offset);
    double_pointer c"glVertexAttribLPointer" (u32, i32, u32, i32, Offset);
    bind_vertex_buffer c"glBindVertexBuffer" (u32, u32, Offset, i32);
    bind_output c"glBindFragDataLocation" (u32, u32, *const c_char);
    bind_output_indexed c"glBindFragDataLocationIndexed" (u32, u32, u32, *const c_char);
    program_parameter c"glProgramParameteri" (u32, u32, i32);
    #[cfg(feature = "cache")]
    get_binary c"glGetProgramBinary" (u32, i32, *mut i32, *mut u32, *mut u8);
    attach_views c"glFramebufferTextureMultiview" (u32, u32, u32, i32, i32, i32);
    clamp_colour c"glClampColor" (u32, u32);
    attach_1d c"glFramebufferTexture1D" (u32, u32, u32, u32, u32);
    write_1d c"glTexSubImage1D" (u32, u32, u32, u32, u32, u32, *const u8);
    texture_view c"glTextureView" (u32, u32, u32, u32, u32, u32, u32, u32);
    texture_parameter c"glGetTextureParameteriv" (u32, u32, *mut i32);
    get_interface c"glGetProgramInterfaceiv" (u32, u32, u32, *mut i32);
    get_resource_name c"glGetProgramResourceName" (u32, u32, u32, i32, *mut i32, *mut u8);
    get_resource c"glGetProgramResourceiv" (u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    level_parameter c"glGetTextureLevelParameteriv" (u32, i32, u32, *mut i32);
    get_query c"glGetQueryiv" (u32, u32, *mut i32);
    texture_barrier c"glTextureBarrier" ();
    fetch_barrier c"glFramebufferFetchBarrier" ();
    clip_control c"glClipControl" (u32, u32);
    blend_barrier c"glBlendBarrier" ();
    shade_model c"glShadeModel" (u32);
    clip_plane c"glClipPlane" (u32, *const f64);
    provoking_vertex c"glProvokingVertex" (u32);
    patch_integer c"glPatchParameteri" (u32, i32);
    patch_floats c"glPatchParameterfv" (u32, *const f32);
    primitive_restart_index c"glPrimitiveRestartIndex" (u32);
}

/// Calls an entry point that the context's version or extensions promise.
macro_rules! call {
    ($calls:ident.$field:ident($($argument:expr),*)) => {
        match $calls.entry.$field {
            Some(function) => function($($argument),*),
            None => log::error!("the loader has no entry point for `{}`", stringify!($field)),
        }
    };
}

/// A multi-draw's commands, as the parallel arrays that GL takes.
#[derive(Default)]
struct Columns {
    counts: Vec<i32>,
    /// First vertices, or base vertices.
    vertices: Vec<i32>,
    offsets: Vec<Offset>,
}

pub(crate) struct NativeCalls {
    entry: EntryPoints,
    glsl: GlslVersion,
    has_divisors: bool,
    has_multi_draw_base_vertex: bool,
    has_vertex_bindings: bool,
    has_buffer_storage: bool,
    wide: WideUniforms,
    columns: RefCell<Columns>,
}

impl NativeCalls {
    /// # Safety
    ///
    /// `load` must give null, or the function that has that name in core OpenGL.
    pub unsafe fn load(caps: &Caps, mut load: impl FnMut(&CStr) -> *const c_void) -> Self {
        Self {
            // SAFETY: the caller's promise.
            entry: unsafe { EntryPoints::load(&mut load) },
            // SAFETY: the caller's promise.
            wide: unsafe { WideUniforms::load(caps, load) },
            has_buffer_storage: caps.extension_names().contains("GL_EXT_buffer_storage"),
            glsl: caps.glsl(),
            has_divisors: caps.has(Feature::Instancing),
            has_multi_draw_base_vertex: caps.entry_point(Function::MultiDrawElementsBaseVertex).is_some(),
            has_vertex_bindings: caps.glsl().at_least(430, 310)
                || caps.extension_names().contains("GL_ARB_vertex_attrib_binding")
                    && caps.glsl().number >= 150,
            columns: RefCell::default(),
        }
    }
}

impl ExtraCalls for NativeCalls {
    #[inline]
    unsafe fn integers(&self, gl: &glow::Context, name: u32) -> [i32; 4] {
        let mut values = [0; 4];
        // SAFETY: the trait's contract.
        unsafe { gl.get_parameter_i32_slice(name, &mut values) };
        values
    }

    #[inline]
    unsafe fn floats(&self, gl: &glow::Context, name: u32) -> [f32; 4] {
        let mut values = [0.0; 4];
        // SAFETY: the trait's contract.
        unsafe { gl.get_parameter_f32_slice(name, &mut values) };
        values
    }

    #[inline]
    unsafe fn bound<T: Object>(&self, gl: &glow::Context, name: u32) -> Option<T> {
        // SAFETY: the trait's contract.
        unsafe { T::bound(gl, name) }
    }

    unsafe fn blend_func_indexed(&self, gl: &glow::Context, buffer: u32, [a, b, c, d]: [u32; 4]) {
        // SAFETY: the trait's contract.
        unsafe { gl.blend_func_separate_draw_buffer(buffer, a, b, c, d) }
    }

    unsafe fn blend_equation_indexed(&self, gl: &glow::Context, buffer: u32, [rgb, alpha]: [u32; 2]) {
        // SAFETY: the trait's contract.
        unsafe { gl.blend_equation_separate_draw_buffer(buffer, rgb, alpha) }
    }

    unsafe fn set_first_buffer(
        &self,
        gl: &glow::Context,
        blends: bool,
        [red, green, blue, alpha]: [bool; 4],
    ) {
        // SAFETY: the trait's contract.
        unsafe {
            if blends {
                gl.enable_draw_buffer(glow::BLEND, 0)
            } else {
                gl.disable_draw_buffer(glow::BLEND, 0)
            }
            gl.color_mask_draw_buffer(0, red, green, blue, alpha);
        }
    }

    #[inline(always)]
    unsafe fn draw(&self, mode: u32, indices: Option<Indices>, command: &DrawCommand) {
        let DrawCommand { first, base_vertex, first_instance, .. } = *command;
        let (count, instances) = (command.count as i32, command.instances as i32);
        // SAFETY: the trait's contract.
        unsafe {
            let Some(indices) = indices else {
                let first = first as i32;
                return match (instances, first_instance) {
                    (1, 0) => call!(self.arrays(mode, first, count)),
                    (_, 0) => call!(self.arrays_instanced(mode, first, count, instances)),
                    _ => call!(self.arrays_base_instance(mode, first, count, instances, first_instance)),
                };
            };
            let (ty, at) = (indices.ty.gl(), indices.at(first));
            match (instances, base_vertex, first_instance) {
                (1, 0, 0) => call!(self.elements(mode, count, ty, at)),
                (_, 0, 0) => call!(self.elements_instanced(mode, count, ty, at, instances)),
                (1, _, 0) => call!(self.elements_base_vertex(mode, count, ty, at, base_vertex)),
                (_, _, 0) => {
                    call!(self.elements_instanced_base_vertex(mode, count, ty, at, instances, base_vertex))
                }
                _ => call!(self.elements_base_instance(
                    mode,
                    count,
                    ty,
                    at,
                    instances,
                    base_vertex,
                    first_instance
                )),
            }
        }
    }

    fn has_multi_draw_base_vertex(&self) -> bool {
        self.has_multi_draw_base_vertex
    }

    unsafe fn multi_draw(&self, mode: u32, indices: Option<Indices>, commands: &[DrawCommand]) {
        let Columns { counts, vertices, offsets } = &mut *self.columns.borrow_mut();
        counts.clear();
        vertices.clear();
        offsets.clear();
        counts.extend(commands.iter().map(|command| command.count as i32));
        let len = commands.len() as i32;
        // SAFETY: the trait's contract; each array has `len` elements.
        unsafe {
            let Some(indices) = indices else {
                vertices.extend(commands.iter().map(|command| command.first as i32));
                return call!(self.multi_arrays(mode, vertices.as_ptr(), counts.as_ptr(), len));
            };
            vertices.extend(commands.iter().map(|command| command.base_vertex));
            offsets.extend(commands.iter().map(|command| indices.at(command.first)));
            let (counts, ty, offsets) = (counts.as_ptr(), indices.ty.gl(), offsets.as_ptr());
            if vertices.iter().all(|base| *base == 0) {
                call!(self.multi_elements(mode, counts, ty, offsets, len))
            } else {
                call!(self.multi_elements_base_vertex(mode, counts, ty, offsets, len, vertices.as_ptr()))
            }
        }
    }

    unsafe fn draw_indirect(&self, mode: u32, indices: Option<IndexType>, commands: Indirect) {
        let (offset, stride) = (commands.offset, commands.stride as i32);
        // SAFETY: the trait's contract.
        unsafe {
            match (indices, commands.count as i32) {
                (None, 1) => call!(self.arrays_indirect(mode, offset)),
                (None, count) => call!(self.multi_arrays_indirect(mode, offset, count, stride)),
                (Some(ty), 1) => call!(self.elements_indirect(mode, ty.gl(), offset)),
                (Some(ty), count) => {
                    call!(self.multi_elements_indirect(mode, ty.gl(), offset, count, stride))
                }
            }
        }
    }

    unsafe fn vertex_stream(&self, gl: &glow::Context, location: u32) -> Option<VertexStream> {
        // SAFETY: the trait's contract; each name asked for below has one value.
        let get = |name| unsafe { self.attribute_parameter(location, name) };
        if get(glow::VERTEX_ATTRIB_ARRAY_ENABLED) == 0 {
            return None;
        }
        let buffer = NonZeroU32::new(get(glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)).map(glow::NativeBuffer);
        let divisor = if self.has_divisors { get(glow::VERTEX_ATTRIB_ARRAY_DIVISOR) } else { 0 };
        // SAFETY: the trait's contract.
        let is_default_array = || unsafe { gl.get_parameter_i32(glow::VERTEX_ARRAY_BINDING) == 0 };
        // OpenGL ES keeps the calls for bindings from the default vertex array.
        if let Some(buffer) =
            buffer.filter(|_| self.has_vertex_bindings && !(self.glsl.es && is_default_array()))
        {
            let binding = get(glow::VERTEX_ATTRIB_BINDING);
            // SAFETY: the trait's contract; the context has vertex buffer bindings.
            let (offset, stride) = unsafe {
                (
                    gl.get_parameter_indexed_i64(glow::VERTEX_BINDING_OFFSET, binding) as usize,
                    gl.get_parameter_indexed_i32(glow::VERTEX_BINDING_STRIDE, binding) as u32,
                )
            };
            let source = StreamSource::Binding { binding, buffer, stride };
            return Some(VertexStream { source, offset, divisor });
        }
        let format = AttributeFormat::query(self.glsl, get);
        let mut offset = 0;
        // SAFETY: the trait's contract; the query writes one pointer.
        unsafe {
            call!(self.get_attribute_pointer(location, glow::VERTEX_ATTRIB_ARRAY_POINTER, &mut offset))
        };
        Some(VertexStream { source: StreamSource::Pointer { location, buffer, format }, offset, divisor })
    }

    unsafe fn attribute_parameter(&self, location: u32, name: u32) -> u32 {
        let mut value = 0;
        // SAFETY: the trait's contract.
        unsafe { call!(self.get_attribute(location, name, &mut value)) };
        value as u32
    }

    unsafe fn attribute_pointer(&self, location: u32, format: AttributeFormat, offset: usize) {
        let (size, ty, stride) = (format.size as i32, format.ty, format.stride as i32);
        // SAFETY: the trait's contract.
        unsafe {
            match format.kind {
                AttributeKind::Float => call!(self.float_pointer(location, size, ty, 0, stride, offset)),
                AttributeKind::Normalized => call!(self.float_pointer(location, size, ty, 1, stride, offset)),
                AttributeKind::Integer => call!(self.integer_pointer(location, size, ty, stride, offset)),
                AttributeKind::Double => call!(self.double_pointer(location, size, ty, stride, offset)),
            }
        }
    }

    unsafe fn bind_vertex_buffer(&self, binding: u32, buffer: glow::Buffer, offset: usize, stride: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.bind_vertex_buffer(binding, buffer.0.get(), offset, stride as i32)) }
    }

    unsafe fn bound_at(&self, gl: &glow::Context, name: u32, point: u32) -> Option<glow::Buffer> {
        // SAFETY: the trait's contract.
        let buffer = unsafe { gl.get_parameter_indexed_i32(name, point) } as u32;
        buffer.try_into().ok().map(glow::NativeBuffer)
    }

    unsafe fn read_buffer(&self, gl: &glow::Context, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        let (Ok(offset), Ok(_)) = (i32::try_from(offset), i32::try_from(bytes.len())) else {
            return false;
        };
        // SAFETY: the trait's contract.
        unsafe {
            if !self.glsl.es {
                gl.get_buffer_sub_data(target, offset, bytes);
                return true;
            }
            if self.glsl.number < 300 {
                return false;
            }
            // An immutable store may not allow reading, and may be mapped already while it is drawn from.
            if self.has_buffer_storage
                && gl.get_buffer_parameter_i32(target, glow::BUFFER_IMMUTABLE_STORAGE) != 0
            {
                return read_through_copy(gl, target, offset, bytes);
            }
            gl.get_buffer_parameter_i32(target, glow::BUFFER_MAPPED) == 0
                && read_mapped(gl, target, offset, bytes)
        }
    }

    unsafe fn bind_output(&self, program: glow::Program, location: u32, index: u32, name: &str) {
        let Ok(name) = CString::new(name) else { return };
        // SAFETY: the trait's contract; the name ends with a null.
        unsafe {
            match index {
                0 => call!(self.bind_output(program.0.get(), location, name.as_ptr())),
                _ => call!(self.bind_output_indexed(program.0.get(), location, index, name.as_ptr())),
            }
        }
    }

    unsafe fn make_separable(&self, program: glow::Program) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.program_parameter(program.0.get(), glow::PROGRAM_SEPARABLE, 1)) }
    }

    #[cfg(feature = "cache")]
    unsafe fn program_binary(&self, program: glow::Program, buffer: &mut [u8]) -> (usize, u32) {
        let (room, mut len, mut format) = (buffer.len() as i32, 0, 0);
        // SAFETY: the trait's contract; the driver writes at most `room` bytes.
        unsafe { call!(self.get_binary(program.0.get(), room, &mut len, &mut format, buffer.as_mut_ptr())) };
        (len.clamp(0, room) as usize, format)
    }

    unsafe fn attached_image(&self, gl: &glow::Context, target: u32, point: u32) -> Option<Image> {
        // SAFETY: the trait's contract. Each name is asked only of the objects that have it.
        unsafe {
            let get = |name| gl.get_framebuffer_attachment_parameter_i32(target, point, name) as u32;
            let name = || NonZeroU32::new(get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
            let image = match get(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
                glow::NONE => return None,
                glow::TEXTURE => name()
                    .map(glow::NativeTexture)
                    .filter(|it| gl.is_texture(*it))
                    .map(|texture| Image::Texture(texture, get(glow::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL))),
                glow::RENDERBUFFER => name()
                    .map(glow::NativeRenderbuffer)
                    .filter(|it| gl.is_renderbuffer(*it))
                    .map(Image::Renderbuffer),
                _ => None,
            };
            Some(image.unwrap_or(Image::Unnamed))
        }
    }

    unsafe fn image_texture(&self, gl: &glow::Context, unit: u32) -> Option<glow::Texture> {
        // SAFETY: the trait's contract.
        let name = unsafe { gl.get_parameter_indexed_i32(glow::IMAGE_BINDING_NAME, unit) };
        NonZeroU32::new(name as u32).map(glow::NativeTexture)
    }

    unsafe fn clamp_read_colour(&self, clamps: bool) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.clamp_colour(glow::CLAMP_READ_COLOR, clamps.into())) }
    }

    unsafe fn attach_1d(&self, texture: glow::Texture, level: u32) {
        let (target, point) = (glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0);
        // SAFETY: the trait's contract.
        unsafe { call!(self.attach_1d(target, point, glow::TEXTURE_1D, texture.0.get(), level)) }
    }

    unsafe fn write_1d(&self, level: u32, width: u32, [format, ty]: [u32; 2], bytes: &[u8]) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.write_1d(glow::TEXTURE_1D, level, 0, width, format, ty, bytes.as_ptr())) }
    }

    unsafe fn attach_views(&self, _: &glow::Context, attachment: &ViewAttachment, views: u32) {
        let ViewAttachment { point, texture, level, base_layer } = *attachment;
        let (texture, level, first, views) = (texture.0.get(), level as i32, base_layer as i32, views as i32);
        // SAFETY: the trait's contract.
        unsafe { call!(self.attach_views(glow::DRAW_FRAMEBUFFER, point, texture, level, first, views)) }
    }

    unsafe fn view_layers(&self, view: glow::Texture, attachment: &ViewAttachment, views: u32) {
        let ViewAttachment { texture, level, base_layer, .. } = *attachment;
        // SAFETY: the trait's contract.
        unsafe {
            let [format, samples] = [glow::TEXTURE_INTERNAL_FORMAT, glow::TEXTURE_SAMPLES]
                .map(|name| self.texture_level_parameter(texture, level, name) as u32);
            let target =
                if samples > 0 { glow::TEXTURE_2D_MULTISAMPLE_ARRAY } else { glow::TEXTURE_2D_ARRAY };
            call!(self.texture_view(
                view.0.get(),
                target,
                texture.0.get(),
                format,
                level,
                1,
                base_layer,
                views
            ))
        }
    }

    unsafe fn texture_parameter(&self, texture: glow::Texture, name: u32) -> i32 {
        let mut values = [0; 4];
        // SAFETY: the trait's contract; no texture parameter has more than four values.
        unsafe { call!(self.texture_parameter(texture.0.get(), name, values.as_mut_ptr())) };
        values[0]
    }

    unsafe fn texture_level_parameter(&self, texture: glow::Texture, level: u32, name: u32) -> i32 {
        let mut value = 0;
        // SAFETY: the trait's contract; each level parameter has one value.
        unsafe { call!(self.level_parameter(texture.0.get(), level as i32, name, &mut value)) };
        value
    }

    unsafe fn storage_block_names(&self, program: glow::Program) -> Vec<String> {
        let (program, list) = (program.0.get(), glow::SHADER_STORAGE_BLOCK);
        // SAFETY: the trait's contract. Each parameter has one value, and a name gets the room that is stated.
        unsafe {
            let [count, room] = [glow::ACTIVE_RESOURCES, glow::MAX_NAME_LENGTH].map(|name| {
                let mut value = 0;
                call!(self.get_interface(program, list, name, &mut value));
                value
            });
            let name = |index| {
                let (mut name, mut len) = (vec![0; room as usize], 0);
                call!(self.get_resource_name(program, list, index, room, &mut len, name.as_mut_ptr()));
                String::from_utf8_lossy(&name[..len as usize]).into_owned()
            };
            (0..count as u32).map(name).collect()
        }
    }

    unsafe fn storage_block_binding(&self, program: glow::Program, index: u32) -> u32 {
        let (list, property, mut binding) = (glow::SHADER_STORAGE_BLOCK, glow::BUFFER_BINDING, 0);
        // SAFETY: the trait's contract; there is one property, and room for its value.
        unsafe {
            call!(self.get_resource(program.0.get(), list, index, 1, &property, 1, &mut 0, &mut binding))
        };
        binding as u32
    }

    unsafe fn wide_uniform(
        &self,
        program: glow::Program,
        at: &glow::UniformLocation,
        ty: ValueType,
    ) -> [u32; 32] {
        // SAFETY: the trait's contract.
        unsafe { self.wide.get(program, at, ty) }
    }

    unsafe fn set_wide_uniform(&self, at: &glow::UniformLocation, ty: ValueType, words: &[u32]) {
        // SAFETY: the trait's contract.
        unsafe { self.wide.set(at, ty, words) }
    }

    unsafe fn has_current_query(&self, target: u32) -> bool {
        let mut query = 0;
        // SAFETY: the trait's contract; the name has one value.
        unsafe { call!(self.get_query(target, glow::CURRENT_QUERY, &mut query)) };
        query != 0
    }

    unsafe fn texture_barrier(&self) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.texture_barrier()) }
    }

    unsafe fn fetch_barrier(&self) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.fetch_barrier()) }
    }

    unsafe fn clip_control(&self, origin: u32, depth: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.clip_control(origin, depth)) }
    }

    unsafe fn blend_barrier(&self) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.blend_barrier()) }
    }

    unsafe fn shade_model(&self, model: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.shade_model(model)) }
    }

    unsafe fn clip_plane(&self, plane: u32, equation: [f64; 4]) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.clip_plane(plane, equation.as_ptr())) }
    }

    unsafe fn provoking_vertex(&self, convention: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.provoking_vertex(convention)) }
    }

    unsafe fn patch_vertices(&self, vertices: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.patch_integer(glow::PATCH_VERTICES, vertices as i32)) }
    }

    unsafe fn default_levels(&self, outer: [f32; 4], inner: [f32; 2]) {
        // SAFETY: the trait's contract, and each array has as many values as GL reads.
        unsafe {
            call!(self.patch_floats(glow::PATCH_DEFAULT_OUTER_LEVEL, outer.as_ptr()));
            call!(self.patch_floats(glow::PATCH_DEFAULT_INNER_LEVEL, inner.as_ptr()));
        }
    }

    unsafe fn primitive_restart_index(&self, index: u32) {
        // SAFETY: the trait's contract.
        unsafe { call!(self.primitive_restart_index(index)) }
    }
}

/// # Safety
///
/// The context must be current and have mappings, and `bytes` must be shorter than 2 GiB.
unsafe fn read_mapped(gl: &glow::Context, target: u32, offset: i32, bytes: &mut [u8]) -> bool {
    // SAFETY: the caller's promise. A mapping that succeeds is as long as `bytes`.
    unsafe {
        let mapping = gl.map_buffer_range(target, offset, bytes.len() as i32, glow::MAP_READ_BIT);
        if !mapping.is_null() {
            bytes.copy_from_slice(std::slice::from_raw_parts(mapping, bytes.len()));
            gl.unmap_buffer(target);
        }
        !mapping.is_null()
    }
}

/// # Safety
///
/// As [`read_mapped`].
unsafe fn read_through_copy(gl: &glow::Context, target: u32, offset: i32, bytes: &mut [u8]) -> bool {
    // Each of these two targets is also the name of its binding.
    let spare =
        if target == glow::COPY_WRITE_BUFFER { glow::COPY_READ_BUFFER } else { glow::COPY_WRITE_BUFFER };
    // SAFETY: the caller's promise.
    unsafe {
        let (bound, Ok(copy)) = (gl.get_parameter_buffer(spare), gl.create_buffer()) else { return false };
        gl.bind_buffer(spare, Some(copy));
        gl.buffer_data_size(spare, bytes.len() as i32, glow::STREAM_READ);
        gl.copy_buffer_sub_data(target, spare, offset, 0, bytes.len() as i32);
        let is_read = read_mapped(gl, spare, 0, bytes);
        gl.bind_buffer(spare, bound);
        gl.delete_buffer(copy);
        is_read
    }
}
