//! What a provided context says of itself, and the state that it holds.

use crate::objects::*;
use crate::rig::*;
use glow::*;
use std::ffi::{CStr, c_char};

fn string_of(name: u32) -> String {
    unsafe { CStr::from_ptr(gl!(glGetString(name) -> *const c_char)) }.to_string_lossy().into_owned()
}

fn doubles(name: u32) -> [f64; 4] {
    let mut values = [-7.0; 4];
    gl!(glGetDoublev(name, &mut values));
    values
}

#[test]
fn it_is_a_core_context_of_the_version() {
    for device in DEVICES {
        let [_, (version, glsl, numbers, extensions)] = on(device, || {
            let listed =
                |index: i32| unsafe { CStr::from_ptr(gl!(glGetStringi(EXTENSIONS, index) -> *const c_char)) };
            let extensions = Vec::from_iter((0..integers(NUM_EXTENSIONS)[0]).map(listed));
            assert!(gl!(glGetString(EXTENSIONS) -> *const c_char).is_null());
            assert_eq!(error(), INVALID_ENUM);
            let numbers = [MAJOR_VERSION, MINOR_VERSION, CONTEXT_PROFILE_MASK].map(|name| integers(name)[0]);
            (string_of(VERSION), string_of(SHADING_LANGUAGE_VERSION), numbers, extensions)
        });
        assert!(version.starts_with("3.3 (Core Profile) Mesa ") && !version.contains("ES"), "{version}");
        assert_eq!((&*glsl, numbers), ("3.30", [3, 3, 1]));
        assert!(extensions.contains(&c"GL_ARB_timer_query") && extensions.contains(&c"GL_ARB_depth_clamp"));
        assert!(!extensions.contains(&c"GL_ARB_compute_shader") && !extensions.contains(&c"GL_OES_depth24"));
    }
}

#[test]
fn its_limits_are_at_least_the_specifications() {
    let least = [
        (MAX_DRAW_BUFFERS, 8),
        (MAX_CLIP_DISTANCES, 8),
        (MAX_COMBINED_TEXTURE_IMAGE_UNITS, 48),
        (MAX_UNIFORM_BUFFER_BINDINGS, 36),
        (MAX_GEOMETRY_OUTPUT_VERTICES, 256),
        (MAX_FRAGMENT_INPUT_COMPONENTS, 128),
        (MAX_RECTANGLE_TEXTURE_SIZE, 1024),
        (MAX_TEXTURE_BUFFER_SIZE, 65536),
        (MAX_DUAL_SOURCE_DRAW_BUFFERS, 1),
        (MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS, 1024),
        (MAX_SAMPLE_MASK_WORDS, 1),
        (MAX_TEXTURE_LOD_BIAS, 2),
    ];
    assert_eq!(
        agrees(|| least.map(|(name, least)| (name, integers(name)[0] >= least))),
        least.map(|it| (it.0, true))
    );
}

const STATE: [u32; 22] = [
    DEPTH_CLAMP,
    PROGRAM_POINT_SIZE,
    POLYGON_OFFSET_LINE,
    POLYGON_OFFSET_POINT,
    MULTISAMPLE,
    SAMPLE_ALPHA_TO_ONE,
    PRIMITIVE_RESTART,
    COLOR_LOGIC_OP,
    FRAMEBUFFER_SRGB,
    POINT_SIZE,
    POINT_FADE_THRESHOLD_SIZE,
    POINT_SPRITE_COORD_ORIGIN,
    POLYGON_MODE,
    LOGIC_OP_MODE,
    PRIMITIVE_RESTART_INDEX,
    PROVOKING_VERTEX,
    LINE_SMOOTH_HINT,
    TEXTURE_COMPRESSION_HINT,
    DEPTH_RANGE,
    DEPTH_CLEAR_VALUE,
    VIEWPORT,
    COLOR_WRITEMASK,
];

#[test]
fn state_has_its_defaults_and_keeps_what_is_set() {
    let [before, after] = agrees(|| {
        let before = STATE.map(doubles);
        for capability in &STATE[..9] {
            let function = if gl!(glIsEnabled(*capability) -> u8) == 0 { "glEnable" } else { "glDisable" };
            gl!([function](*capability));
        }
        gl! {
            glPointSize(3.5f32);
            glPointParameterf(POINT_FADE_THRESHOLD_SIZE, 2f32);
            glPointParameteriv(POINT_SPRITE_COORD_ORIGIN, &LOWER_LEFT);
            glPolygonMode(FRONT_AND_BACK, LINE);
            glLogicOp(XOR);
            glPrimitiveRestartIndex(77);
            glProvokingVertex(FIRST_VERTEX_CONVENTION);
            glHint(LINE_SMOOTH_HINT, NICEST);
            glHint(TEXTURE_COMPRESSION_HINT, FASTEST);
            glDepthRange(0.25f64, 0.5f64);
            glClearDepth(0.75f64);
            glViewport(1, 2, 3, 4);
            glColorMaski(0, 1u8, 0u8, 1u8, 0u8);
        }
        [before, STATE.map(doubles)]
    });
    assert!(before.iter().zip(after).all(|(before, after)| *before != after));
}

#[test]
fn each_draw_buffer_has_its_own_mask_and_blend_switch() {
    let states = agrees(|| {
        gl!(glEnable(BLEND); glDisablei(BLEND, 2); glColorMask(0u8, 1u8, 1u8, 1u8); glColorMaski(3, 1u8, 0u8, 0u8, 1u8));
        [0, 2, 3].map(|index: u32| {
            let mut mask = [9u8; 4];
            gl!(glGetBooleani_v(COLOR_WRITEMASK, index, &mut mask));
            (gl!(glIsEnabledi(BLEND, index) -> u8), mask)
        })
    });
    assert_eq!(states, [(1, [0, 1, 1, 1]), (0, [0, 1, 1, 1]), (1, [1, 0, 0, 1])]);
}

#[test]
fn bad_calls_raise_the_core_profiles_errors() {
    let calls: [&dyn Fn(); 13] = [
        &|| gl!(glPointSize(0f32)),
        &|| gl!(glPolygonMode(FRONT, LINE)),
        &|| gl!(glLogicOp(FILL)),
        &|| gl!(glProvokingVertex(FILL)),
        &|| gl!(glColorMaski(99, 0u8, 0u8, 0u8, 0u8)),
        &|| gl!(glEnablei(DEPTH_TEST, 0)),
        &|| gl!(glDrawBuffer(COLOR_ATTACHMENT0)),
        &|| gl!(glDrawBuffer(RIGHT)),
        &|| gl!(glVertexAttribPointer(0, BGRA, FLOAT, 1u8, 0, 0usize)),
        &|| gl!(glEndConditionalRender()),
        &|| gl!(glBindBuffer(ARRAY_BUFFER, 4321)),
        &|| gl!(glBeginQuery(TIME_ELAPSED, 4321)),
        &|| gl!(glBindVertexArray(0); glDrawArrays(POINTS, 0, 1)),
    ];
    let errors = agrees(|| calls.map(|call| (call(), error()).1));
    assert!(!errors.contains(&NO_ERROR), "{errors:x?}");
}

#[test]
fn what_an_es_device_cannot_do_is_refused_at_its_call() {
    let [_, outcome] =
        on("gles3.0", || (gl!(glEnable(LINE_SMOOTH)), error(), gl!(glIsEnabled(LINE_SMOOTH) -> u8)));
    assert_eq!(outcome, ((), INVALID_OPERATION, 0));
}

#[test]
fn what_the_core_profile_removed_is_an_error() {
    const ALPHA_TEST: u32 = 0x0BC0;
    let errors = agrees(|| {
        gl!(glPolygonMode(FRONT, LINE));
        let first = error();
        gl!(glEnable(ALPHA_TEST));
        [first, error()]
    });
    assert_eq!(errors, [INVALID_ENUM; 2]);
}

#[test]
fn a_program_may_lack_its_vertex_shader_and_names_its_uniforms() {
    let (name, clips) = agrees(|| {
        let program = program(&[(FRAGMENT_SHADER, "uniform vec4 u; out vec4 o; void main() { o = u; }")]);
        let mut name = [9u8; 2];
        gl!(glGetActiveUniformName(program, 0, 2, 0usize, &mut name); glEnable(CLIP_DISTANCE1));
        (name, [CLIP_DISTANCE0, CLIP_DISTANCE1].map(|it| integers(it)[0]))
    });
    assert_eq!((&name, clips), (b"u\0", [0, 1]));
}

#[test]
fn a_refusal_leaves_the_switch_alone_and_tells_the_debug_log_why() {
    let [_, (error, is_on, message)] = on("gles3.0-bare", || {
        crate::scene::framebuffer(&[RGBA8], 4);
        gl!(glEnable(DEBUG_OUTPUT); glDisable(MULTISAMPLE));
        let mut log = [0u8; 512];
        gl!(glGetDebugMessageLog(9, 512, 0usize, 0usize, 0usize, 0usize, 0usize, &mut log) -> u32);
        (error(), gl!(glIsEnabled(MULTISAMPLE) -> u8), String::from_utf8_lossy(&log).into_owned())
    });
    assert_eq!((error, is_on), (INVALID_OPERATION, 1));
    assert!(message.starts_with("glfit: this device lacks the switches of multisampling."), "{message}");
}

#[test]
fn a_block_is_referenced_only_by_the_stages_that_read_it() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }";
    let fragment = "uniform Tint { vec4 tint; }; out vec4 o; void main() { o = tint; }";
    let references = agrees(|| {
        let stages =
            [(VERTEX_SHADER, "void main() {}"), (GEOMETRY_SHADER, geometry), (FRAGMENT_SHADER, fragment)];
        let program = program(&stages);
        let names = [
            UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER,
            UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER,
            UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
        ];
        names.map(|name| {
            let mut is_referenced = 9;
            gl!(glGetActiveUniformBlockiv(program, 0, name, &mut is_referenced));
            is_referenced
        })
    });
    assert_eq!(references, [0, 0, 1]);
}
