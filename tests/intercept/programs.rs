//! Compiling, linking, and the queries of both.

use crate::rig::*;
use glfit::intercept::Settings;
use glow::HasContext;
use std::ffi::c_char;

const LEGACY: [&str; 2] = [
    "#version 120\nattribute vec2 a; void main() { gl_Position = vec4(a, 0, 1); }",
    "#version 120\nuniform vec4 colour = vec4(0, 1, 0, 1); void main() { gl_FragColor = colour; }",
];
const TRIANGLE: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];

fn uniforms(rig: &Rig, program: glow::Program) -> Vec<String> {
    let mut names: Vec<_> = unsafe {
        (0..rig.get_active_uniforms(program))
            .map(|index| rig.get_active_uniform(program, index).unwrap().name)
            .collect()
    };
    names.sort();
    names
}

#[test]
fn any_dialect_runs_on_any_context() {
    for name in ["gles2.0-bare", "gles3.0-bare", "gl2.1-bare", "gl4.5"] {
        let rig = Rig::new(name, "");
        rig.attribute(0, 2, &TRIANGLE);
        let modern = "#version 460\nout vec4 o; void main() { o = vec4(1, 0, 0, 1); }";
        let unversioned = "precision mediump float; void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }";
        for (fragment, colour) in [(LEGACY[1], GREEN), (modern, RED), (unversioned, GREEN)] {
            rig.program(LEGACY[0], fragment);
            assert_eq!(rig.cover(), colour, "{name}: {fragment}");
        }
    }
}

#[test]
fn a_program_that_needs_nothing_goes_as_written() {
    for (translate_all, line) in [(false, "goes to the driver as written"), (true, "is translated")] {
        let rig = Rig::with("gles3.2", Settings::default().with(|it| it.translate_all = translate_all));
        rig.program(COVER, &fragment("", "vec4(0, 1, 0, 1)"));
        assert_eq!(rig.cover(), GREEN);
        assert!(rig.log().contains(line));
    }
}

#[test]
fn a_program_that_glfit_cannot_read_goes_as_written() {
    let rig = Rig::new("gl4.5", "");
    let ballot = "#version 450\n#extension GL_ARB_shader_ballot : require
        out vec4 o; void main() { o = vec4(0, readFirstInvocationARB(1.0), 0, 1); }";
    rig.program(&DRAW_ID[0].replace("460", "450").replace("gl_DrawID", "0"), ballot);
    assert_eq!(rig.cover(), GREEN);
    assert!(rig.log().contains("glfit can't translate it"));
}

#[test]
fn a_wrong_shader_has_its_error_at_the_authors_line() {
    let rig = Rig::new("gles3.0", "");
    let source = "#version 460\r\nout vec4 o;\r\nvoid main() {\r\n    o = missing;\r\n}\r\n";
    let shader = rig.shader(glow::FRAGMENT_SHADER, source);
    unsafe {
        assert!(!rig.get_shader_compile_status(shader));
        let log = rig.get_shader_info_log(shader);
        assert!(log.starts_with("0:4(9): error: ") && log.contains("missing"), "{log}");
        let (mut cut, mut len) = ([1u8; 8], 0);
        call!(rig, glGetShaderInfoLog(shader.0.get() => u32, 4 => i32, &mut len => &mut i32, cut.as_mut_ptr() => *mut u8));
        assert_eq!((len, &cut[..5]), (3, &b"0:4\0\x01"[..]));

        let program = rig.create_program().unwrap();
        rig.attach_shader(program, shader);
        rig.link_program(program);
        assert!(!rig.get_program_link_status(program));
    }
    rig.expect_error(glow::NO_ERROR);
}

#[test]
fn a_feature_with_no_rung_fails_the_link_and_is_named() {
    let rig = Rig::new("gl3.3-bare", "word-pairs");
    let doubles = "#version 400\nuniform double d; out vec4 o; void main() { o = vec4(d); }";
    let program = rig.unlinked(DRAW_ID[0], doubles);
    unsafe {
        rig.link_program(program);
        assert!(!rig.get_program_link_status(program));
        let log = rig.get_program_info_log(program);
        assert!(log.starts_with("fragment shader:2(") && log.contains("`doubles`"), "{log}");
        assert_eq!(rig.get_program_parameter_i32(program, glow::ATTACHED_SHADERS), 2);
    }
    rig.expect_error(glow::NO_ERROR);
}

#[test]
fn the_apps_shaders_stay_attached_with_their_source() {
    let rig = Rig::new("gles3.0-bare", "");
    let program = rig.program(LEGACY[0], LEGACY[1]);
    let (mut shaders, mut source, mut len) = ([0; 4], [0; 200], 0);
    unsafe {
        call!(rig, glGetAttachedShaders(program.0.get() => u32, 4 => i32, &mut len => &mut i32, &mut shaders => &mut [u32; 4]));
        assert_eq!(len, 2);
        call!(rig, glGetShaderSource(shaders[1] => u32, 200 => i32, &mut len => &mut i32, &mut source => &mut [u8; 200]));
    }
    assert_eq!(&source[..len as usize], LEGACY[1].as_bytes());
}

#[test]
fn a_link_takes_the_source_that_was_compiled() {
    let rig = Rig::new("gles3.0-bare", "");
    rig.attribute(0, 2, &TRIANGLE);
    unsafe {
        let program = rig.create_program().unwrap();
        let fragment = rig.shader(glow::FRAGMENT_SHADER, LEGACY[1]);
        rig.attach_shader(program, rig.shader(glow::VERTEX_SHADER, LEGACY[0]));
        rig.attach_shader(program, fragment);
        rig.shader_source(fragment, &LEGACY[1].replace("0, 1, 0", "1, 0, 0"));
        rig.link_and_use(program);
        assert_eq!(rig.cover(), GREEN);
        rig.compile_shader(fragment);
        rig.link_program(program);
        assert_eq!(rig.cover(), RED);
    }
}

#[test]
fn queries_give_the_authors_names_and_no_helpers() {
    let rig = Rig::new("gles3.1", "");
    // `sample`, `buffer` and `shared` are ordinary names in GLSL 3.30.
    let vertex = "#version 330\n#extension GL_ARB_shader_draw_parameters : require
        in vec4 sample; uniform float buffer[2]; uniform Block { vec4 shared; };
        void main() { gl_Position = sample * buffer[gl_DrawIDARB] + shared + float(gl_BaseInstanceARB); }";
    let program = rig.program(vertex, "#version 330\nuniform vec4 z; out vec4 o; void main() { o = z; }");
    assert_eq!(uniforms(&rig, program), ["buffer[0]", "shared", "z"]);
    unsafe {
        assert_eq!(rig.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_MAX_LENGTH), 10);
        assert_eq!(rig.get_active_attribute(program, 0).unwrap().name, "sample");
        assert!(rig.get_attrib_location(program, "sample").is_some());
        assert!(rig.get_uniform_location(program, "buffer[1]").is_some());
        assert!(rig.get_uniform_location(program, "glfit_draw_id").is_none());

        let indices = rig.get_uniform_indices(program, &["shared", "z", "none"]);
        let [Some(shared), Some(z), None] = indices[..] else { panic!("{indices:?}") };
        assert_eq!(rig.get_active_uniform(program, z).unwrap().name, "z");
        let parameter = |name| rig.get_active_uniforms_parameter(program, &[shared, z], name);
        assert_eq!(
            (parameter(glow::UNIFORM_BLOCK_INDEX), parameter(glow::UNIFORM_NAME_LENGTH)),
            (vec![0, -1], vec![7, 2])
        );
        let member = rig.get_active_uniform_block_parameter_i32(
            program,
            0,
            glow::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
        );
        assert_eq!(member as u32, shared);

        let name = program.0.get();
        let index = call!(rig, glGetProgramResourceIndex(name => u32, glow::UNIFORM => u32, c"shared".as_ptr() => *const c_char) -> u32);
        assert_eq!(index, shared);
        let properties = |list, index, properties: [u32; 2]| {
            let mut values = [-9; 2];
            call!(rig, glGetProgramResourceiv(
                name => u32, list => u32, index => u32, 2 => i32, &properties => &[u32; 2],
                2 => i32, None => Option<&mut i32>, &mut values => &mut [i32; 2]
            ));
            values
        };
        assert_eq!(properties(glow::UNIFORM, shared, [glow::OFFSET, glow::NAME_LENGTH]), [0, 7]);
        assert_eq!(
            properties(glow::UNIFORM_BLOCK, 0, [glow::ACTIVE_VARIABLES, glow::NAME_LENGTH]),
            [shared as i32, 6]
        );
        rig.expect_error(glow::NO_ERROR);
        rig.get_active_uniform(program, 3);
        rig.expect_error(glow::INVALID_VALUE);
    }
}

#[test]
fn uniforms_are_at_the_locations_that_the_author_gave() {
    let rig = Rig::new("gles3.0-bare", "");
    let fragment = "#version 430\nlayout(location = 5) uniform float given[2]; layout(location = 1) uniform float unused;
        uniform float other; out vec4 o; void main() { o = vec4(given[0], given[1], other, 1); }";
    let program = rig.program(COVER, fragment);
    unsafe {
        assert_eq!(rig.get_uniform_location(program, "given[1]").unwrap().0, 6);
        rig.uniform_1_f32(Some(&glow::NativeUniformLocation(6)), 1.0);
        rig.uniform_1_f32(Some(&glow::NativeUniformLocation(1)), 1.0);
        assert_eq!(rig.cover(), GREEN);
        rig.uniform_1_f32(rig.get_uniform_location(program, "other").as_ref(), 1.0);
        rig.uniform_1_f32_slice(Some(&glow::NativeUniformLocation(5)), &[1.0, 0.0]);
        assert_eq!(rig.cover(), [255, 0, 255, 255]);
    }
}

#[test]
fn transform_feedback_keeps_its_mode_and_names() {
    let rig = Rig::new("gles3.0-bare", "");
    let vertex = "#version 330\nout float sample, other; void main() { sample = 3; other = 4; gl_Position = vec4(0); }";
    let program = rig.unlinked(vertex, &fragment("", "vec4(0)"));
    unsafe {
        rig.transform_feedback_varyings(program, &["other", "sample"], glow::SEPARATE_ATTRIBS);
        rig.link_and_use(program);
        assert_eq!(rig.get_transform_feedback_varying(program, 1).unwrap().name, "sample");
        for index in 0..2 {
            let buffer = rig.buffer(glow::TRANSFORM_FEEDBACK_BUFFER, &[0f32]);
            rig.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, index, Some(buffer));
        }
        rig.begin_transform_feedback(glow::POINTS);
        rig.draw_arrays(glow::POINTS, 0, 1);
        rig.end_transform_feedback();
        assert_eq!(
            *rig.map_buffer_range(glow::TRANSFORM_FEEDBACK_BUFFER, 0, 4, glow::MAP_READ_BIT).cast::<f32>(),
            3.0
        );
    }
    rig.expect_error(glow::NO_ERROR);
}

#[test]
fn a_binary_loads_back_with_its_plan_on_the_same_device_only() {
    let save = |rig: &Rig| unsafe { rig.get_program_binary(rig.program(DRAW_ID[0], DRAW_ID[1])).unwrap() };
    let load = |rig: &Rig, binary: &glow::ProgramBinary| unsafe {
        let program = rig.create_program().unwrap();
        rig.program_binary(program, binary);
        rig.get_program_link_status(program).then_some(program)
    };
    let mut binary = save(&Rig::new("gles3.0", ""));
    let rig = Rig::new("gles3.0", "");
    let program = load(&rig, &binary).unwrap();
    unsafe { rig.use_program(Some(program)) };
    assert_eq!(rig.cover_twice(), GREEN);
    assert!(uniforms(&rig, program).is_empty());
    drop(rig);
    assert_eq!(load(&Rig::new("gles3.0", "base-vertex"), &binary), None);
    let rig = Rig::new("gles3.0", "");
    for len in [binary.buffer.len() - 1, 100, 3] {
        binary.buffer.truncate(len);
        assert_eq!(load(&rig, &binary), None);
    }
}

#[test]
fn a_pipeline_has_its_polyfills() {
    let rig = Rig::new("gl4.5", "draw-parameters");
    let vertex = DRAW_ID[0]
        .replace("out vec4 c;", "out gl_PerVertex { vec4 gl_Position; }; layout(location = 0) out vec4 c;");
    let fragment = "#version 450\nlayout(location = 0) in vec4 c; uniform float red; out vec4 o; void main() { o = c; o.r = red; }";
    unsafe {
        let mut pipeline = 0;
        call!(rig, glGenProgramPipelines(1 => i32, &mut pipeline => &mut u32));
        call!(rig, glBindProgramPipeline(pipeline => u32));
        for (ty, bit, source) in [(glow::VERTEX_SHADER, 1, &*vertex), (glow::FRAGMENT_SHADER, 2, fragment)] {
            let source = std::ffi::CString::new(source).unwrap();
            let program = call!(rig, glCreateShaderProgramv(ty => u32, 1 => i32, &source.as_ptr() => &*const c_char) -> u32);
            call!(rig, glUseProgramStages(pipeline => u32, bit => u32, program => u32));
            call!(rig, glActiveShaderProgram(pipeline => u32, program => u32));
        }
        assert_eq!(rig.cover_twice(), GREEN);
        rig.uniform_1_f32(Some(&glow::NativeUniformLocation(0)), 1.0);
        assert_eq!(rig.cover(), RED);
    }
}

#[test]
fn each_program_of_a_pipeline_may_be_polyfilled() {
    let rig =
        Rig::new("gl4.5", "draw-parameters dual-source framebuffer-fetch framebuffer-fetch-non-coherent");
    let vertex = DRAW_ID[0]
        .replace("out vec4 c;", "out gl_PerVertex { vec4 gl_Position; }; layout(location = 0) out vec4 c;");
    let fragment = "#version 450
        layout(location = 0) in vec4 c; layout(location = 0, index = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
        void main() { a = c; b = vec4(0.2); }";
    unsafe {
        let mut pipeline = 0;
        call!(rig, glGenProgramPipelines(1 => i32, &mut pipeline => &mut u32));
        call!(rig, glBindProgramPipeline(pipeline => u32));
        for (ty, bit, source) in [(glow::VERTEX_SHADER, 1, &*vertex), (glow::FRAGMENT_SHADER, 2, fragment)] {
            let source = std::ffi::CString::new(source).unwrap();
            let program = call!(rig, glCreateShaderProgramv(ty => u32, 1 => i32, &source.as_ptr() => &*const c_char) -> u32);
            call!(rig, glUseProgramStages(pipeline => u32, bit => u32, program => u32));
            // The pipeline alone keeps it.
            call!(rig, glDeleteProgram(program => u32));
        }
        rig.enable(glow::BLEND);
        rig.blend_func(glow::SRC1_COLOR, glow::ONE_MINUS_SRC1_COLOR);
    }
    for _ in 0..2 {
        rig.fill([1.0, 0.0, 0.0, 1.0]);
        assert_eq!(rig.cover_twice(), [163, 51, 0, 255]);
    }
}

#[test]
fn a_polyfilled_uniform_is_listed_with_its_authors_type() {
    let rig = Rig::new("gles3.0-bare", "");
    let program = rig.program(
        COVER,
        "#version 330\nuniform sampler1D line; out vec4 o; void main() { o = texture(line, 0.5); }",
    );
    let uniform = unsafe { rig.get_active_uniform(program, 0) }.unwrap();
    assert_eq!((&*uniform.name, uniform.utype), ("line", glow::SAMPLER_1D));
}

#[test]
fn a_second_source_is_listed_as_the_driver_would() {
    let outputs = |without| {
        let rig = Rig::new("gl4.5", without);
        let (program, mut count) = (rig.program(COVER, DUAL), 0);
        let (name, list) = (program.0.get(), glow::PROGRAM_OUTPUT);
        unsafe {
            call!(rig, glGetProgramInterfaceiv(name => u32, list => u32, glow::ACTIVE_RESOURCES => u32, &mut count => &mut u32));
            let properties = [glow::NAME_LENGTH, glow::TYPE, glow::LOCATION, glow::LOCATION_INDEX];
            let mut all = Vec::from_iter(
                (0..count).map(|index| rig.get_program_resource_i32(program, list, index, &properties)),
            );
            rig.expect_error(glow::NO_ERROR);
            all.sort();
            all
        }
    };
    let native = outputs("");
    assert_eq!((native.len(), outputs("dual-source")), (2, native));
}

#[test]
fn a_link_waits_for_the_driver_only_when_its_outcome_is_needed() {
    let rig = Rig::new("gl4.5", "draw-parameters");
    let program = rig.unlinked(DRAW_ID[0], DRAW_ID[1]);
    unsafe {
        rig.link_program(program);
        rig.get_program_completion_status(program);
        assert!(!rig.log().contains("is translated"), "{}", rig.log());
        rig.use_program(Some(program));
    }
    assert!(rig.log().contains("is translated"));
    assert_eq!(rig.cover_twice(), GREEN);
}

#[test]
fn a_shader_beyond_the_drivers_limits_still_fails() {
    let rig = Rig::new("gl4.5", "");
    for (ty, text) in [
        (glow::COMPUTE_SHADER, "layout(local_size_x = 64, local_size_y = 64, local_size_z = 4) in;"),
        (glow::FRAGMENT_SHADER, "layout(binding = 5000) uniform sampler2D picture;"),
    ] {
        let shader = rig.shader(ty, &format!("#version 450\n{text} void main() {{}}"));
        assert!(!unsafe { rig.get_shader_compile_status(shader) }, "{text}");
    }
}

#[test]
fn a_debug_callback_hears_nothing_of_a_shader_that_is_translated() {
    let rig = Rig::new("gles3.2", "");
    unsafe {
        rig.enable(glow::DEBUG_OUTPUT);
        rig.program(LEGACY[0], LEGACY[1]);
        assert!(rig.get_debug_message_log(9).is_empty());
        rig.shader(glow::VERTEX_SHADER, "wrong");
        assert!(!rig.get_debug_message_log(9).is_empty());
    }
}

#[test]
fn shaders_are_dumped_as_written_and_as_translated() {
    let folder = tempfile::tempdir().unwrap();
    Rig::with("gles3.0", Settings::default().with(|it| it.dump = Some(folder.path().into())))
        .program(LEGACY[0], LEGACY[1]);
    let mut paths: Vec<_> = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let texts: Vec<_> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert_eq!([&texts[3], &texts[0]], LEGACY);
    assert!(texts[1..3].iter().all(|text| text.starts_with("#version 300 es")), "{paths:?}");
}
