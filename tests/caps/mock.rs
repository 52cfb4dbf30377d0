//! The probe against drivers that aren't here: absent, lost, old and odd ones.

use glfit::caps::{Api, Extension, GlslVersion, Limit, ProbeError, Profile, Version};
use glfit::{Caps, Feature};
use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;

#[derive(Default)]
struct Mock {
    version: Option<&'static CStr>,
    glsl: Option<&'static CStr>,
    list: Option<&'static CStr>,
    indexed: &'static [&'static CStr],
    /// Any other query is refused with an error.
    integers: &'static [(u32, i32)],
    highp_bits: i32,
    lost: bool,
    error: u32,
}

thread_local!(static MOCK: RefCell<Mock> = RefCell::default());

impl Mock {
    fn answer<T>(&mut self, answer: Option<T>) -> Option<T> {
        if answer.is_none() {
            self.error = if self.lost { glow::CONTEXT_LOST } else { glow::INVALID_ENUM };
        }
        answer
    }

    fn probe(self) -> Result<Caps, ProbeError> {
        MOCK.set(self);
        let loader = |name: &CStr| match name.to_bytes() {
            b"glGetString" => get_string as *const c_void,
            b"glGetStringi" => get_string_at as _,
            b"glGetIntegerv" => get_integer as _,
            b"glGetError" => get_error as _,
            b"glGetShaderPrecisionFormat" => get_precision as _,
            _ => ptr::null(),
        };
        // SAFETY: each function has the prototype of its name.
        let caps = unsafe { Caps::probe(loader) };
        assert_eq!(get_error(), glow::NO_ERROR, "the probe left an error");
        caps
    }
}

extern "system" fn get_string(name: u32) -> *const c_char {
    MOCK.with_borrow_mut(|mock| {
        let string = match name {
            glow::VERSION => mock.version,
            glow::SHADING_LANGUAGE_VERSION => mock.glsl,
            glow::EXTENSIONS => mock.list,
            _ => Some(c"Example \xae"),
        };
        mock.answer(string).map_or(ptr::null(), CStr::as_ptr)
    })
}

extern "system" fn get_string_at(_: u32, index: u32) -> *const c_char {
    MOCK.with_borrow(|mock| mock.indexed[index as usize].as_ptr())
}

extern "system" fn get_integer(name: u32, out: &mut i32) {
    MOCK.with_borrow_mut(|mock| {
        let value = mock.integers.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
        *out = mock.answer(value).unwrap_or(*out);
    });
}

extern "system" fn get_error() -> u32 {
    MOCK.with_borrow_mut(|mock| std::mem::take(&mut mock.error))
}

extern "system" fn get_precision(_: u32, _: u32, _: &mut [i32; 2], bits: &mut i32) {
    *bits = MOCK.with_borrow(|mock| mock.highp_bits);
}

fn versioned(version: &'static CStr) -> Mock {
    Mock { version: Some(version), ..Mock::default() }
}

#[test]
fn a_loader_with_nothing_is_an_error() {
    // SAFETY: the loader returns only null.
    let error = unsafe { Caps::probe(|_| ptr::null()) }.unwrap_err();
    assert_eq!(error, ProbeError::MissingFunction("glGetString"));
}

#[test]
fn no_context_and_a_lost_one_are_told_apart() {
    assert_eq!(Mock::default().probe(), Err(ProbeError::NoContext));
    assert_eq!(Mock { lost: true, ..Mock::default() }.probe(), Err(ProbeError::ContextLost));
    assert_eq!(Mock { lost: true, ..versioned(c"4.6.0") }.probe(), Err(ProbeError::ContextLost));
    let midway = Mock { lost: true, integers: &[(glow::MAX_VERTEX_ATTRIBS, 16)], ..versioned(c"4.6.0") };
    assert_eq!(midway.probe(), Err(ProbeError::ContextLost));
}

#[test]
fn a_context_without_shaders_says_so() {
    let error = versioned(c"OpenGL ES-CM 1.1 Example 7.0").probe().unwrap_err();
    assert_eq!(error, ProbeError::NoShaders(Version { api: Api::Gles, major: 1, minor: 1 }));
    assert!(error.to_string().starts_with("OpenGL ES 1.1 has no shader support"));
    assert!(matches!(versioned(c"1.4 (2.1.8304 Release)").probe(), Err(ProbeError::NoShaders(_))));
    assert_eq!(versioned(c"soon").probe(), Err(ProbeError::UnreadableVersion("soon".into())));
}

#[test]
fn an_emulators_host_version_is_ignored() {
    let mock = Mock {
        glsl: Some(c"OpenGL ES GLSL ES 1.0.17"),
        integers: &[(glow::MAJOR_VERSION, 4), (glow::MINOR_VERSION, 4)],
        ..versioned(c"OpenGL ES 2.0 (4.4.0 Host 12.3)")
    };
    let caps = mock.probe().unwrap();
    assert_eq!((caps.version().to_string(), caps.glsl()), ("OpenGL ES 2.0".into(), GlslVersion::es(100)));
}

#[test]
fn the_language_is_the_lower_of_the_contexts_and_the_compilers() {
    let glsl = |version, glsl| Mock { glsl: Some(glsl), ..versioned(version) }.probe().unwrap().glsl();
    assert_eq!(glsl(c"4.5.13596", c"4.60"), GlslVersion::desktop(450));
    assert_eq!(glsl(c"3.3.0", c"1.50"), GlslVersion::desktop(150));
    assert_eq!(glsl(c"OpenGL ES 2.0 17.01214", c"OpenGL ES GLSL ES 3.00"), GlslVersion::es(100));
    assert_eq!(glsl(c"OpenGL ES 3.0", c"unknown"), GlslVersion::es(300));
}

#[test]
fn extensions_are_read_from_either_listing() {
    let listed = Mock { list: Some(c" GL_EXT_frag_depth  GL_X_other "), ..versioned(c"OpenGL ES 2.0") };
    let caps = listed.probe().unwrap();
    assert!(caps.extension_names().iter().eq(["GL_EXT_frag_depth", "GL_X_other"]));
    assert!(caps.has(Feature::FragDepth));

    let integers = &[(glow::NUM_EXTENSIONS, 1)];
    let indexed = Mock { indexed: &[c"GL_ARB_clip_control"], integers, ..versioned(c"3.3") };
    assert!(indexed.probe().unwrap().has(Feature::ClipControl));

    let no_count = Mock { list: Some(c"GL_EXT_clip_control"), ..versioned(c"OpenGL ES 3.0") };
    assert!(no_count.probe().unwrap().has(Feature::ClipControl));
}

#[test]
fn webgl_has_its_own_version_and_spellings() {
    let mock = Mock {
        glsl: Some(c"OpenGL ES GLSL ES 1.00 (WebGL GLSL ES 1.0)"),
        list: Some(c"WEBGL_draw_buffers GL_WEBGL_draw_buffers ANGLE_instanced_arrays"),
        ..versioned(c"OpenGL ES 3.0 (WebGL 1.0 (Browser))")
    };
    let caps = mock.probe().unwrap();
    assert_eq!((caps.version().to_string(), caps.glsl()), ("WebGL 1.0".into(), GlslVersion::es(100)));
    assert!(caps.extensions().iter().eq([Extension::AngleInstancedArrays, Extension::WebglDrawBuffers]));
    assert_eq!(caps.extension_names().len(), 2);
}

#[test]
fn fragment_highp_is_asked_only_of_es_2() {
    let highp =
        |version, highp_bits| Mock { highp_bits, ..versioned(version) }.probe().unwrap().fragment_highp();
    assert!(!highp(c"OpenGL ES 2.0", 0));
    assert!(highp(c"OpenGL ES 2.0", 23));
    assert!(highp(c"OpenGL ES 3.0", 0));
}

#[test]
fn the_profile_follows_each_versions_rule() {
    let profile = |mock: Mock| mock.probe().unwrap().profile();
    assert_eq!(profile(versioned(c"2.1")), Profile::Compatibility);
    assert_eq!(profile(versioned(c"3.0")), Profile::Compatibility);
    assert_eq!(profile(Mock { integers: &[(glow::CONTEXT_FLAGS, 1)], ..versioned(c"3.0") }), Profile::Core);
    assert_eq!(profile(versioned(c"3.1")), Profile::Core);
    let with_extension = Mock { list: Some(c"GL_ARB_compatibility"), ..versioned(c"3.1") };
    assert_eq!(profile(with_extension), Profile::Compatibility);
    let with_mask = |integers| profile(Mock { integers, ..versioned(c"4.6") });
    assert_eq!(with_mask(&[(glow::CONTEXT_PROFILE_MASK, 1)]), Profile::Core);
    assert_eq!(with_mask(&[(glow::CONTEXT_PROFILE_MASK, 2)]), Profile::Compatibility);
    assert_eq!(with_mask(&[(glow::CONTEXT_PROFILE_MASK, 0)]), Profile::Compatibility);
    assert_eq!(with_mask(&[(glow::CONTEXT_PROFILE_MASK, 0), (glow::CONTEXT_FLAGS, 1)]), Profile::Core);
}

#[test]
fn limits_have_both_spellings_and_fall_back_to_the_minimum() {
    let integers = &[(glow::MAX_VARYING_VECTORS, 12), (glow::MAX_TEXTURE_SIZE, -1)];
    let caps = Mock { integers, ..versioned(c"OpenGL ES 2.0") }.probe().unwrap();
    assert_eq!(caps.limit(Limit::MaxVaryingVectors), 12);
    assert_eq!(caps.limit(Limit::MaxVaryingFloats), 48);
    assert_eq!(caps.limit(Limit::MaxTextureSize), 64);
    assert_eq!(caps.limit(Limit::MaxVertexAttribs), 8);
}

#[test]
fn a_driver_with_no_binary_format_has_no_program_binaries() {
    let probe = |integers| Mock { integers, ..versioned(c"OpenGL ES 3.1") }.probe().unwrap();
    assert!(probe(&[(glow::NUM_PROGRAM_BINARY_FORMATS, 1)]).has(Feature::ProgramBinaries));
    let none = probe(&[(glow::NUM_PROGRAM_BINARY_FORMATS, 0)]);
    assert!(!none.has(Feature::ProgramBinaries));
    assert!(!none.held_to("gles3.0-bare".parse().unwrap()).unwrap().has(Feature::ProgramBinaries));
}
