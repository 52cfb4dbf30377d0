//! A warm draw asks the driver nothing and allocates nothing.

use crate::allocations::ALLOCATIONS;
use crate::rig::*;
use crate::{draws, kept, multiview};
use glfit::context::Headless;
use glfit::intercept::Settings;
use glow::HasContext;
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

thread_local! {
    /// The latest query.
    static QUERY: Cell<Option<(&'static CStr, u32)>> = const { Cell::new(None) };
}

/// The driver's loader, with a note taken of each query.
pub fn counting(headless: &Headless, name: &CStr) -> *const c_void {
    let address = headless.proc_address(name);
    macro_rules! count {
        ($($name:literal ($first:ident $(, $argument:ident: $ty:ty)*) $(-> $result:ty)?;)*) => {$(
            if name == $name {
                static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
                unsafe extern "system" fn counted($first: u32 $(, $argument: $ty)*) $(-> $result)? {
                    QUERY.set(Some(($name, $first)));
                    type Function = unsafe extern "system" fn(u32 $(, $ty)*) $(-> $result)?;
                    unsafe { std::mem::transmute::<*mut c_void, Function>(REAL.load(Relaxed))($first $(, $argument)*) }
                }
                REAL.store(address.cast_mut(), Relaxed);
                return counted as *const c_void;
            }
        )*};
    }
    count! {
        c"glGetIntegerv" (a, b: usize);
        c"glGetFloatv" (a, b: usize);
        c"glGetIntegeri_v" (a, b: u32, c: usize);
        c"glGetVertexAttribiv" (a, b: u32, c: usize);
        c"glGetBufferParameteriv" (a, b: u32, c: usize);
        c"glGetTextureParameteriv" (a, b: u32, c: usize);
        c"glGetQueryiv" (a, b: u32, c: usize);
        c"glGetFramebufferAttachmentParameteriv" (a, b: u32, c: u32, d: usize);
        c"glGetBufferSubData" (a, b: usize, c: usize, d: usize);
        c"glMapBufferRange" (a, b: usize, c: usize, d: u32) -> usize;
        c"glGetUniformiv" (a, b: i32, c: usize);
        c"glGetTexParameteriv" (a, b: u32, c: usize);
        c"glGetTexParameterfv" (a, b: u32, c: usize);
        c"glGetTexLevelParameteriv" (a, b: i32, c: u32, d: usize);
        c"glGetSamplerParameterfv" (a, b: u32, c: usize);
        c"glIsEnabled" (a) -> u8;
        c"glIsBuffer" (a) -> u8;
    }
    address
}

#[track_caller]
fn is_free_when_warm(rig: &Rig, frame: impl Fn()) {
    (0..2).for_each(|_| frame());
    QUERY.set(None);
    ALLOCATIONS.set(0);
    frame();
    let (query, allocations) = (QUERY.get(), ALLOCATIONS.get());
    assert!(
        query.is_none() && allocations == 0,
        "the last query is {query:x?}, with {allocations} allocations"
    );
    rig.expect_error(glow::NO_ERROR);
}

#[test]
fn switching_programs_and_vertex_arrays() {
    let rig = Rig::new("gles3.0-bare", "");
    let programs =
        [rig.program(draws::POINTS[0], draws::POINTS[1]), rig.program(COVER, &fragment("", "vec4(1)"))];
    let arrays = [(); 2].map(|()| unsafe {
        let array = rig.create_vertex_array().ok();
        rig.bind_vertex_array(array);
        draws::feed_points(&rig, &[1.0, 2.0]);
        array
    });
    is_free_when_warm(&rig, || unsafe {
        for (program, array) in std::iter::zip(programs, arrays) {
            rig.use_program(Some(program));
            rig.bind_vertex_array(array);
            rig.draw_arrays(glow::POINTS, 0, 1);
            rig.draw_elements_instanced_base_vertex_base_instance(
                glow::POINTS,
                1,
                glow::UNSIGNED_SHORT,
                0,
                1,
                1,
                1,
            );
        }
    });
}

#[test]
fn blending_and_fetching() {
    for (name, without) in [
        ("gles3.0-bare", ""),
        ("gl4.5", "dual-source"),
        ("gl4.5", "dual-source framebuffer-fetch framebuffer-fetch-non-coherent"),
    ] {
        let rig = Rig::new(name, without);
        let programs = [rig.program(COVER, DUAL), rig.program(COVER, draws::FETCH)];
        unsafe { rig.viewport(0, 0, SIDE, SIDE) };
        is_free_when_warm(&rig, || unsafe {
            rig.use_program(Some(programs[0]));
            rig.enable(glow::BLEND);
            rig.blend_func(glow::SRC1_COLOR, glow::ONE_MINUS_SRC1_COLOR);
            rig.draw_arrays(glow::TRIANGLES, 0, 6);
            rig.use_program(Some(programs[1]));
            rig.disable(glow::BLEND);
            rig.blend_func(glow::ONE, glow::ZERO);
            rig.viewport(0, 0, SIDE, SIDE);
            rig.draw_arrays(glow::TRIANGLES, 0, 6);
        });
    }
}

#[test]
fn drawing_views() {
    for name in ["gles3.0-bare", "gl4.5"] {
        let rig = Rig::new(name, "multiview");
        multiview::attach(&rig, 0, multiview::layers(&rig), 0, 2);
        rig.program(multiview::STEREO[0], multiview::STEREO[1]);
        is_free_when_warm(&rig, || unsafe {
            rig.clear(glow::COLOR_BUFFER_BIT);
            rig.draw_arrays(glow::TRIANGLES, 0, 3);
        });
    }
}

#[test]
fn switching_textures_samplers_and_units() {
    for name in ["gles2.0-bare", "gles3.0-bare", "gl3.3-bare"] {
        let rig = Rig::with(name, Settings::default().with(|it| it.wraps_window_system = true));
        let program = kept::measure(&rig);
        let textures = [2, 4].map(|side| kept::texture(&rig, side));
        let sampler = (name != "gles2.0-bare").then(|| unsafe { rig.create_sampler().unwrap() });
        let location = unsafe { rig.get_uniform_location(program, "picture") };
        is_free_when_warm(&rig, || unsafe {
            for (unit, texture) in [0, 1, 1].into_iter().zip(textures.into_iter().cycle()) {
                rig.active_texture(glow::TEXTURE0 + unit);
                rig.bind_texture(glow::TEXTURE_2D, Some(texture));
                sampler.inspect(|_| rig.bind_sampler(unit, sampler.filter(|_| texture == textures[0])));
                rig.uniform_1_i32(location.as_ref(), unit as i32);
                rig.draw_arrays(glow::TRIANGLES, 0, 3);
            }
        });
    }
}

#[test]
fn reading_indices_and_indirect_commands() {
    for name in ["gles2.0-bare", "gles3.1-bare", "gl4.1-bare"] {
        let rig = Rig::new(name, "");
        kept::strip(&rig);
        let has_indirect = name != "gles2.0-bare";
        if has_indirect {
            rig.buffer(glow::DRAW_INDIRECT_BUFFER, &[4_u32, 1, 0, 0, 0]);
        }
        is_free_when_warm(&rig, || unsafe {
            rig.draw_elements(glow::TRIANGLE_STRIP, 4, glow::UNSIGNED_SHORT, 0);
            rig.draw_elements(glow::TRIANGLE_STRIP, 3, glow::UNSIGNED_SHORT, 2);
            if has_indirect {
                rig.draw_elements_indirect_offset(glow::TRIANGLE_STRIP, glow::UNSIGNED_SHORT, 0);
            }
        });
    }
}

#[test]
fn fetching_depth_and_stencil() {
    let extension = "es\n#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require";
    let fragment =
        fragment("", "vec4(gl_LastFragDepthARM, gl_LastFragStencilARM, 0, 1)").replacen("es", extension, 1);
    for name in ["gles3.0-bare", "gles3.2"] {
        let rig = Rig::new(name, "");
        unsafe {
            let (image, target) = (rig.create_renderbuffer().ok(), glow::RENDERBUFFER);
            rig.bind_renderbuffer(target, image);
            rig.renderbuffer_storage(target, glow::DEPTH24_STENCIL8, SIDE, SIDE);
            rig.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::DEPTH_STENCIL_ATTACHMENT, target, image);
        }
        rig.program(COVER, &fragment);
        is_free_when_warm(&rig, || unsafe { rig.draw_arrays(glow::TRIANGLES, 0, 6) });
    }
}

#[test]
fn blocks_whose_buffers_havent_changed() {
    let cases = [
        ("gl2.1-bare", "uniform", glow::UNIFORM_BUFFER),
        ("gles3.0-bare", "buffer", glow::SHADER_STORAGE_BUFFER),
    ];
    for (context, qualifier, target) in cases {
        let rig = Rig::new(context, "");
        let fragment = format!(
            "#version 430\n{qualifier} Tint {{ vec4 tint; }}; out vec4 o; void main() {{ o = tint; }}"
        );
        rig.program("#version 430\nin vec4 a; void main() { gl_Position = a; }", &fragment);
        rig.attribute(0, 2, &[-1.0, -1.0, 3.0, -1.0, -1.0, 3.0]);
        unsafe { rig.bind_buffer_base(target, 0, Some(rig.buffer(target, &[0f32, 1.0, 0.0, 1.0]))) };
        is_free_when_warm(&rig, || unsafe { rig.draw_arrays(glow::TRIANGLES, 0, 3) });
        assert_eq!(rig.pixel(1), GREEN);
    }
}
