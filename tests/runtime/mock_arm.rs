//! `ARM_shader_framebuffer_fetch`, which no software driver has, made of Mesa's `EXT_shader_framebuffer_fetch`.
//!
//! It is the least that the extension allows: `mediump`, and with no support for several attachments. A draw whose
//! result the extension leaves undefined is a fault, which [`Rig::assert_no_error`] reports.

use crate::refusals::{FETCH, resolve};
use crate::rig::{COVER, Rig};
use glfit::context::Headless;
use glfit::{Polyfill, Shim};
use glow::*;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::{CStr, CString, c_char, c_void};

const FETCH_PER_SAMPLE_ARM: u32 = 0x8F65;
const FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM: u32 = 0x8F66;

thread_local! {
    static REAL: RefCell<HashMap<CString, *const c_void>> = RefCell::default();
    /// The shaders and the programs that read `gl_LastFragColorARM`.
    static READERS: RefCell<HashSet<u32>> = RefCell::default();
    static PER_SAMPLE: Cell<bool> = const { Cell::new(false) };
    static FAULT: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub fn take_fault() -> Option<&'static str> {
    FAULT.take()
}

/// The driver's function `name`, whose type is `F`.
fn real<F>(name: &CStr) -> F {
    REAL.with_borrow(|real| unsafe { std::mem::transmute_copy(&real[name]) })
}

fn with_ext_fetch(text: &str) -> String {
    let text = text.replace("GL_ARM_shader_framebuffer_fetch", "GL_EXT_shader_framebuffer_fetch");
    let output = text.lines().find_map(|line| line.strip_prefix("layout(location = 0) out vec4 "));
    let last = output.map_or("gl_LastFragData[0]", |name| name.trim_end_matches(';'));
    text.replace("layout(location = 0) out ", "layout(location = 0) inout ")
        .replace("precision highp int;", "precision highp int;\nmediump vec4 mock_last;")
        .replace("gl_LastFragColorARM", "mock_last")
        .replace("void main() {", &format!("void main() {{ mock_last = {last};"))
}

/// glow gives one string, with its length.
extern "system" fn shader_source(shader: u32, _: i32, text: &*const u8, len: &i32) {
    let mut text =
        String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(*text, *len as usize) }).into_owned();
    READERS.with_borrow_mut(|readers| readers.remove(&shader));
    if text.contains("GL_EXT_shader_framebuffer_fetch") {
        FAULT.set(Some("a shader asks for an extension that the mock doesn't list"));
    } else if text.contains("#extension GL_ARM_shader_framebuffer_fetch :") {
        READERS.with_borrow_mut(|readers| readers.insert(shader));
        text = with_ext_fetch(&text);
    }
    let source = real::<extern "system" fn(u32, i32, &*const c_char, &i32)>(c"glShaderSource");
    source(shader, 1, &text.as_ptr().cast(), &(text.len() as i32));
}

/// A program's fragment shader is attached last.
extern "system" fn attach_shader(program: u32, shader: u32) {
    READERS.with_borrow_mut(|it| if it.contains(&shader) { it.insert(program) } else { it.remove(&program) });
    real::<extern "system" fn(u32, u32)>(c"glAttachShader")(program, shader)
}

extern "system" fn switch<const ON: bool>(capability: u32) {
    match capability {
        FETCH_PER_SAMPLE_ARM => PER_SAMPLE.set(ON),
        _ => real::<extern "system" fn(u32)>(if ON { c"glEnable" } else { c"glDisable" })(capability),
    }
}

extern "system" fn is_enabled(capability: u32) -> u8 {
    match capability {
        FETCH_PER_SAMPLE_ARM => PER_SAMPLE.get().into(),
        _ => real::<extern "system" fn(u32) -> u8>(c"glIsEnabled")(capability),
    }
}

extern "system" fn get_integer(name: u32, value: *mut i32) {
    match name {
        FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM => unsafe { value.write(0) },
        _ => real::<extern "system" fn(u32, *mut i32)>(c"glGetIntegerv")(name, value),
    }
}

/// Notes what the extension leaves undefined about the draw that is about to be made.
fn check_draw() {
    let integer = |name| {
        let mut value = 0;
        get_integer(name, &mut value);
        value as u32
    };
    let attached = |point, name| {
        let (get, mut value) = (
            real::<extern "system" fn(u32, u32, u32, &mut u32)>(c"glGetFramebufferAttachmentParameteriv"),
            0,
        );
        get(FRAMEBUFFER, point, name, &mut value);
        value
    };
    let has_image = |point| attached(point, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != NONE;
    let first = |name| attached(COLOR_ATTACHMENT0, name);
    FAULT.set(Some(match () {
        _ if !READERS.with_borrow(|readers| readers.contains(&integer(CURRENT_PROGRAM))) => return,
        _ if first(FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != UNSIGNED_NORMALIZED => {
            "the target isn't normalised"
        }
        _ if first(FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 10 => "the target is more precise than `mediump`",
        _ if (COLOR_ATTACHMENT1..=COLOR_ATTACHMENT3).any(has_image) => "several images are attached",
        _ if integer(SAMPLE_BUFFERS) != 0 && !PER_SAMPLE.get() => "the samples are averaged",
        _ => return,
    }));
}

macro_rules! draw {
    ($name:literal, $($argument:ident: $ty:ty),*) => {{
        extern "system" fn draw($($argument: $ty),*) {
            check_draw();
            real::<extern "system" fn($($ty),*)>($name)($($argument),*)
        }
        draw as *const c_void
    }};
}

/// A shim for `context`, which must have no draws beyond those of OpenGL ES 3.0.
pub fn shim(context: &Headless) -> Shim {
    let loader = |name: &CStr| {
        let address = context.proc_address(name);
        REAL.with_borrow_mut(|real| real.insert(name.into(), address));
        match name.to_bytes() {
            b"glShaderSource" => shader_source as *const c_void,
            b"glAttachShader" => attach_shader as *const c_void,
            b"glEnable" => switch::<true> as *const c_void,
            b"glDisable" => switch::<false> as *const c_void,
            b"glIsEnabled" => is_enabled as *const c_void,
            b"glGetIntegerv" => get_integer as *const c_void,
            b"glDrawArrays" => draw!(c"glDrawArrays", mode: u32, first: i32, count: i32),
            b"glDrawElements" => draw!(c"glDrawElements", mode: u32, count: i32, ty: u32, at: usize),
            b"glDrawArraysInstanced" => {
                draw!(c"glDrawArraysInstanced", mode: u32, first: i32, count: i32, instances: i32)
            }
            b"glDrawElementsInstanced" => {
                draw!(c"glDrawElementsInstanced", mode: u32, count: i32, ty: u32, at: usize, instances: i32)
            }
            _ => address,
        }
    };
    unsafe {
        Shim::with_caps(loader, context.caps().clone().with_extension("GL_ARM_shader_framebuffer_fetch"))
    }
}

#[test]
fn each_sample_is_fetched_and_the_switch_is_put_back() {
    let rig = Rig::with_target("gles3.0-bare mock-arm", 4);
    rig.cover(&rig.program(COVER, FETCH), 3).unwrap();
    assert!(rig.shim.polyfills_used().contains(Polyfill::ArmFetch) && !PER_SAMPLE.get());
    resolve(&rig);
    rig.assert_all([153; 4]);
}

#[test]
fn a_framebuffer_that_the_extension_does_not_cover_is_copied() {
    const RGBA16_EXT: u32 = 0x805B;
    let context = "gles3.0-bare mock-arm";
    // Only the first image is drawn to.
    for (formats, rung) in [
        (&[RGB10_A2][..], Polyfill::ArmFetch),
        (&[RGBA8, RGBA8], Polyfill::DestinationCopy),
        (&[RGBA16_EXT], Polyfill::DestinationCopy),
    ] {
        let rig = Rig::open(context);
        let images =
            (COLOR_ATTACHMENT0..).zip(formats).map(|(point, format)| (point, rig.renderbuffer(*format, 0)));
        rig.framebuffer(&Vec::from_iter(images));
        rig.shim.clear(COLOR_BUFFER_BIT);
        rig.cover(&rig.program(COVER, &FETCH.replace("0.2", "1.0 / 3.0")), 2).unwrap();
        assert!(rig.shim.polyfills_used().contains(rung), "{formats:x?}");
        rig.assert_all([170; 4]);
    }
}
