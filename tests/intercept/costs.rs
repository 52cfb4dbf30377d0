//! A warm draw asks the driver nothing and allocates nothing.

use crate::allocations::ALLOCATIONS;
use crate::rig::*;
use crate::{draws, multiview};
use glfit::context::Headless;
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
