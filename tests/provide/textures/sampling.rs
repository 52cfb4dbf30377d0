//! Draws that sample: every target, and the sampler's state that OpenGL ES lacks.

use super::images::fill;
use super::*;
use crate::rig::{SIZE, program};

/// Covers the window with `p`, whose x and y run from a little below 0 to a little above 1 and never meet a texel's edge.
const COVER: &str = "out vec4 p;
    void main() {
        vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
        p = vec4(corner * 1.6013 - 0.3021, corner.x * 0.7013 + corner.y * 0.9 - 0.2531, 0.4);
        gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
    }";

/// Puts in use a program whose colour is `expression`.
fn show(declarations: &str, expression: &str) -> u32 {
    let fragment =
        format!("{declarations} in vec4 p; out vec4 colour; void main() {{ colour = vec4({expression}); }}");
    program(&[(VERTEX_SHADER, COVER), (FRAGMENT_SHADER, &fragment)])
}

impl Findings {
    /// Draws, and notes the picture. llvmpipe's filters have weights of eight bits.
    fn picture(&mut self, case: String) {
        self.picture_within(case, 3.5);
    }

    /// One that mixes two levels, for which llvmpipe rounds once more, and takes a rough logarithm.
    fn picture_of_levels(&mut self, case: String) {
        self.picture_within(case, 8.5);
    }

    fn picture_within(&mut self, case: String, steps: f64) {
        clear([0.25; 4]);
        gl!(glDrawArrays(TRIANGLES, 0, 3));
        self.near(case, pixels(SIZE).concat().into_iter().map(|it| f64::from(it) / 255.0), steps / 255.0);
    }
}

fn set(target: u32, parameters: &[(u32, u32)]) {
    parameters.iter().for_each(|(name, value)| gl!(glTexParameteri(target, *name, *value)));
}

fn wrap(target: u32, mode: u32) {
    set(target, &[(TEXTURE_WRAP_S, mode), (TEXTURE_WRAP_T, mode), (TEXTURE_WRAP_R, mode)]);
    gl!(glTexParameterfv(target, TEXTURE_BORDER_COLOR, &[0.9f32, 0.5, 1.5, 0.3]));
}

fn filter(target: u32, min: u32, mag: u32) {
    set(target, &[(TEXTURE_MIN_FILTER, min), (TEXTURE_MAG_FILTER, mag)]);
}

/// A new texture whose levels have nothing to do with each other.
fn mipmapped(target: u32, internal: u32) {
    texture(target);
    for level in 0..if target == TEXTURE_RECTANGLE { 1 } else { 3 } {
        let (side, is_array) = (4 >> level, target == TEXTURE_1D_ARRAY);
        fill(
            target,
            level,
            internal,
            [side, if is_array { 2 } else { side }, if target == TEXTURE_3D { side } else { 2 }],
        );
    }
}

/// Each target with its sampler's suffix, and coordinates for it.
const SHAPES: [(u32, &str, &str); 7] = [
    (TEXTURE_1D, "1D", "p.x"),
    (TEXTURE_2D, "2D", "p.xy"),
    (TEXTURE_3D, "3D", "p.xyz"),
    (TEXTURE_1D_ARRAY, "1DArray", "p.xy"),
    (TEXTURE_2D_ARRAY, "2DArray", "p.xyz"),
    (TEXTURE_RECTANGLE, "2DRect", "p.xy * 4.0"),
    (TEXTURE_CUBE_MAP, "Cube", "vec3(p.xy * 3.0 - vec2(1.5, 1.463), -1.0)"),
];

#[test]
fn each_target_is_sampled_from_its_own_binding_with_its_border() {
    compare(|findings| {
        gl!(glActiveTexture(TEXTURE3));
        SHAPES.iter().for_each(|shape| mipmapped(shape.0, RGB8));
        for (target, suffix, place) in SHAPES {
            let program = show(&format!("uniform sampler{suffix} s;"), &format!("texture(s, {place})"));
            let (mut size, mut ty) = (0, 0u32);
            gl!(glGetActiveUniform(program, 0, 0, 0usize, &mut size, &mut ty, 0usize));
            findings.exactly(format!("the type of {suffix}"), [ty]);
            findings.picture(format!("no {suffix} texture"));
            gl!(glUniform1i(location(program, "s"), 3));
            for (mode, linear) in
                [(CLAMP_TO_EDGE, LINEAR), (CLAMP_TO_BORDER, LINEAR), (CLAMP_TO_BORDER, NEAREST)]
            {
                wrap(target, mode);
                filter(target, linear, linear);
                findings.picture(format!("{suffix} {mode:#x} {linear:#x}"));
            }
        }
    });
}

#[test]
fn levels_and_filters_are_chosen_as_the_driver_does() {
    compare_on(&["gles3.0-bare"], |findings| {
        mipmapped(TEXTURE_2D, RGBA32F);
        wrap(TEXTURE_2D, CLAMP_TO_BORDER);
        set(TEXTURE_2D, &[(TEXTURE_WRAP_T, MIRRORED_REPEAT), (TEXTURE_SWIZZLE_G, ALPHA)]);
        for call in [
            "textureLod(s, p.xy, 0.7)",
            "textureProjLodOffset(s, vec3(p.xy * 2.0, 2.0), -0.3, ivec2(1, -2))",
            "textureGrad(s, p.xy, vec2(0.6, 0.0), vec2(0.0, 0.1))",
            "texture(s, p.xy * 7.0)",
            "textureOffset(s, p.xy * 1.249, ivec2(-1, 0), 3.7)",
        ] {
            show("uniform sampler2D s;", call);
            for (min, mag) in
                [(LINEAR_MIPMAP_LINEAR, NEAREST), (NEAREST_MIPMAP_NEAREST, LINEAR), (NEAREST, LINEAR)]
            {
                filter(TEXTURE_2D, min, mag);
                findings.picture_of_levels(format!("{call} {min:#x} {mag:#x}"));
            }
        }
        filter(TEXTURE_2D, LINEAR_MIPMAP_NEAREST, LINEAR);
        set(TEXTURE_2D, &[(TEXTURE_BASE_LEVEL, 1), (TEXTURE_MAX_LOD, 0)]);
        findings.picture("from level 1".into());
        fill(TEXTURE_2D, 2, RGBA32F, [3, 3, 1]);
        findings.picture("incomplete".into());
    });
}

#[test]
fn the_samplers_bias_is_added_to_every_call() {
    compare_on(&["gles3.0"], |findings| {
        let sampler = generate("glGenSamplers");
        gl!(glSamplerParameteri(sampler, TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST); glSamplerParameterf(sampler, TEXTURE_LOD_BIAS, -1f32));
        for (target, ty, call) in [
            (TEXTURE_2D, "2D", "texture(s, p.xy * 9.0)"),
            (TEXTURE_2D, "2D", "textureProjOffset(s, p, ivec2(1), 2.0)"),
            (TEXTURE_1D, "1D", "textureLod(s, p.x, 1.0)"),
            (TEXTURE_3D, "3D", "textureGrad(s, p.xyz, vec3(0.5, 0, 0), vec3(0))"),
        ] {
            mipmapped(target, RGBA8);
            filter(target, LINEAR_MIPMAP_NEAREST, LINEAR);
            show(&format!("uniform sampler{ty} s;"), call);
            for (bias, sampler) in [(1f32, 0), (0.0, 0), (1.0, sampler)] {
                gl!(glTexParameterf(target, TEXTURE_LOD_BIAS, bias); glBindSampler(0, sampler));
                findings.picture(format!("{call} {bias} {}", sampler != 0));
            }
        }
    });
}

#[test]
fn depths_are_filtered_and_compared_with_the_border() {
    compare(|findings| {
        for (target, ty, place) in [
            (TEXTURE_2D, "2D", "p.xy"),
            (TEXTURE_2D, "2DShadow", "p.xyz"),
            (TEXTURE_2D_ARRAY, "2DArrayShadow", "p"),
            (TEXTURE_CUBE_MAP, "CubeShadow", "vec4(1.0, p.xy * 3.0 - vec2(1.5, 1.463), p.w)"),
        ] {
            mipmapped(target, DEPTH_COMPONENT24);
            wrap(target, CLAMP_TO_BORDER);
            filter(target, LINEAR, LINEAR);
            set(target, &[(TEXTURE_COMPARE_MODE, if ty == "2D" { NONE } else { COMPARE_REF_TO_TEXTURE })]);
            show(&format!("uniform sampler{ty} s;"), &format!("texture(s, {place})"));
            for function in [LEQUAL, GREATER] {
                set(target, &[(TEXTURE_COMPARE_FUNC, function)]);
                findings.picture(format!("{ty} {function:#x}"));
            }
        }
    });
}

#[test]
fn cube_maps_have_seams_until_the_app_says_not() {
    compare_on(&["gles3.0"], |findings| {
        mipmapped(TEXTURE_CUBE_MAP, RGBA8);
        filter(TEXTURE_CUBE_MAP, LINEAR_MIPMAP_LINEAR, LINEAR);
        show("uniform samplerCube s;", "textureLod(s, vec3(p.x * 3.0 - 1.5, 1.0, p.y * 3.0 - 1.463), 0.5)");
        for mode in [REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT] {
            set(TEXTURE_CUBE_MAP, &[(TEXTURE_WRAP_S, mode)]);
            findings.picture_of_levels(format!("{mode:#x}"));
        }
        gl!(glEnable(TEXTURE_CUBE_MAP_SEAMLESS));
        findings.picture("seamless".into());
    });
}

#[test]
fn samplers_of_one_array_or_function_keep_their_own_state() {
    compare_on(&["gles3.0-bare"], |findings| {
        let declarations = "uniform sampler2D s[2], other; uniform isampler2D integers;
            vec4 read(sampler2D it, vec2 at) { return textureOffset(it, at, ivec2(1, 0)); }";
        let colour = "texture(s[0], p.xy).x, read(s[1], p.xy).y, read(other, p.xy).z, float(texture(integers, p.xy).x + 70000) / 99999.0";
        let program = show(declarations, colour);
        for (unit, (name, mode)) in
            [("s[0]", REPEAT), ("s[1]", CLAMP_TO_BORDER), ("other", MIRRORED_REPEAT)].into_iter().enumerate()
        {
            gl!(glActiveTexture(TEXTURE0 + unit as u32); glUniform1i(location(program, name), unit as i32));
            mipmapped(TEXTURE_2D, RGBA8);
            wrap(TEXTURE_2D, mode);
        }
        gl!(glActiveTexture(TEXTURE7); glUniform1i(location(program, "integers"), 7));
        mipmapped(TEXTURE_2D, R32I);
        wrap(TEXTURE_2D, CLAMP_TO_BORDER);
        filter(TEXTURE_2D, NEAREST, NEAREST);
        gl!(glTexParameterIiv(TEXTURE_2D, TEXTURE_BORDER_COLOR, &[-66000, 0, 0, 0]));
        findings.picture("each".into());
        findings.exactly("the active unit".into(), integers(ACTIVE_TEXTURE));

        show("uniform sampler1D line; uniform sampler2D sheet;", "texture(line, p.x) + texture(sheet, p.xy)");
        findings.picture("two types on one unit".into());
    });
}

#[test]
fn a_buffer_texture_shows_each_write_to_its_buffer() {
    compare(|findings| {
        let data = random_bytes(6, 4 * 5000);
        let (other, source) = (buffer(COPY_WRITE_BUFFER, &data[..400]), buffer(TEXTURE_BUFFER, &data));
        texture(TEXTURE_BUFFER);
        let at = "(int(gl_FragCoord.y) * 32 + int(gl_FragCoord.x)) * 7 % textureSize(s)";
        show("uniform samplerBuffer s;", &format!("texelFetch(s, {at})"));
        for format in [R8, RG16, RGBA8] {
            gl!(glTexBuffer(TEXTURE_BUFFER, format, source));
            findings.picture(format!("{format:#x}"));
        }
        gl!(glBufferSubData(TEXTURE_BUFFER, 4000usize, 8000usize, data.as_ptr()));
        findings.picture("after a write".into());
        gl!(glCopyBufferSubData(COPY_WRITE_BUFFER, TEXTURE_BUFFER, 0usize, 1200usize, 400usize));
        findings.picture("after a copy".into());
        unsafe { gl!(glMapBuffer(TEXTURE_BUFFER, READ_WRITE) -> *mut u8).write_bytes(77, 1000) };
        gl!(glUnmapBuffer(TEXTURE_BUFFER));
        findings.picture("after a mapping".into());
        assert_eq!([TEXTURE_BUFFER, COPY_WRITE_BUFFER].map(|name| integers(name)[0] as u32), [source, other]);
        gl!(glBindBuffer(PIXEL_PACK_BUFFER, source); glDrawArrays(TRIANGLES, 0, 3));
        clear([1.0, 0.0, 1.0, 0.0]);
        gl!(glReadPixels(0, 0, 32, 32, RGBA, UNSIGNED_BYTE, 0usize); glBindBuffer(PIXEL_PACK_BUFFER, 0));
        findings.picture("after a read of pixels".into());
        gl!(glBufferData(TEXTURE_BUFFER, 403usize, data.as_ptr(), STREAM_DRAW); glDeleteBuffers(1, &source));
        buffer(ARRAY_BUFFER, &[0u8; 64]);
        findings.picture("smaller, and deleted".into());
    });
}

/// A framebuffer with a new multisample texture, which is left bound.
fn multisampled(samples: i32) -> u32 {
    let (texture, framebuffer) = (texture(TEXTURE_2D_MULTISAMPLE), generate("glGenFramebuffers"));
    gl! {
        glTexImage2DMultisample(TEXTURE_2D_MULTISAMPLE, samples, RGBA8, 8, 8, 1);
        glBindFramebuffer(FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D_MULTISAMPLE, texture, 0);
        glTexImage2DMultisample(TEXTURE_2D_MULTISAMPLE, samples, RGBA8, SIZE[0], SIZE[1], 1);
    }
    show("", "p");
    gl!(glDrawArrays(TRIANGLES, 0, 3); glBindFramebuffer(DRAW_FRAMEBUFFER, 0));
    framebuffer
}

#[test]
fn a_multisample_texture_is_resolved_and_one_sample_is_fetched() {
    compare_on(&["gles3.0", "gles3.0-bare", "gles3.1"], |findings| {
        multisampled(4);
        gl!(glBlitFramebuffer(0, 0, SIZE[0], SIZE[1], 0, 0, SIZE[0], SIZE[1], COLOR_BUFFER_BIT, NEAREST); glBindFramebuffer(FRAMEBUFFER, 0));
        findings.near(
            "resolved".into(),
            pixels(SIZE).concat().into_iter().map(|it| f64::from(it) / 255.0),
            1.5 / 255.0,
        );
        multisampled(1);
        gl!(glBindFramebuffer(FRAMEBUFFER, 0));
        show("uniform sampler2DMS s;", "texelFetch(s, textureSize(s) - 1 - ivec2(gl_FragCoord.xy), 0)");
        findings.picture("fetched".into());
    });
}

#[test]
fn what_would_be_wrong_is_refused() {
    let errors = rig::on("gles3.0-bare", || {
        multisampled(4);
        show("uniform sampler2DMS s;", "texelFetch(s, ivec2(0), 3)");
        gl!(glDrawArrays(TRIANGLES, 0, 3));
        let several_samples = error();

        let program = gl!(glCreateProgram() -> u32);
        attach(
            program,
            VERTEX_SHADER,
            "#version 330\nuniform sampler2D s; out vec4 v; void main() { v = texture(s, vec2(2)); }",
        );
        attach(program, FRAGMENT_SHADER, "#version 330\nout vec4 c; void main() { c = vec4(1); }");
        gl!(glTransformFeedbackVaryings(program, 1, &c"v".as_ptr(), INTERLEAVED_ATTRIBS));
        link(program);
        mipmapped(TEXTURE_2D, RGBA8);
        wrap(TEXTURE_2D, CLAMP_TO_BORDER);
        gl! {
            glUseProgram(linked(program));
            glBindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(TRANSFORM_FEEDBACK_BUFFER, &[0f32; 4]));
            glBeginTransformFeedback(POINTS);
            glDrawArrays(POINTS, 0, 1);
            glEndTransformFeedback();
        }
        [several_samples, error()]
    });
    assert_eq!(errors, [[NO_ERROR; 2], [INVALID_OPERATION; 2]]);
}

#[test]
fn sampler_objects_and_swizzles_apply_on_every_device() {
    compare_on(&rig::DEVICES, |findings| {
        let colour = "texture(first, p.xy).rg, texture(second, p.xy * 4.0).b, float(texelFetch(third, 1, 0).a) / 100.0";
        let program =
            show("uniform sampler2D first; uniform sampler2DRect second; uniform usampler1D third;", colour);
        let sampler = generate("glGenSamplers");
        gl! {
            glSamplerParameteri(sampler, TEXTURE_MIN_FILTER, NEAREST);
            glSamplerParameteri(sampler, TEXTURE_MAG_FILTER, NEAREST);
            glSamplerParameteri(sampler, TEXTURE_WRAP_S, CLAMP_TO_BORDER);
            glSamplerParameteri(sampler, TEXTURE_WRAP_T, CLAMP_TO_EDGE);
            glSamplerParameterfv(sampler, TEXTURE_BORDER_COLOR, &[0.2f32, 0.4, 0.6, 0.8]);
        }
        let units =
            [("third", TEXTURE_1D, RGB8UI), ("second", TEXTURE_RECTANGLE, RG8), ("first", TEXTURE_2D, RGBA8)];
        for ((name, target, internal), unit) in units.into_iter().zip(1..) {
            gl!(glActiveTexture(TEXTURE0 + unit); glUniform1i(location(program, name), unit); glBindSampler(unit, sampler));
            mipmapped(target, internal);
            gl!(glTexParameteriv(target, TEXTURE_SWIZZLE_RGBA, &[ALPHA, ONE, RED, GREEN]));
        }
        findings.picture("with the sampler".into());
        let mut parameters = [[0; 4]; 2];
        gl!(glGetTexParameteriv(TEXTURE_2D, TEXTURE_WRAP_S, &mut parameters[0]); glGetTexParameteriv(TEXTURE_2D, TEXTURE_SWIZZLE_RGBA, &mut parameters[1]));
        findings.exactly("the texture's own".into(), parameters.concat());
        assert_eq!(integers(SAMPLER_BINDING)[0] as u32, sampler);
        gl!(glDeleteSamplers(1, &sampler); glTexParameteri(TEXTURE_2D, TEXTURE_SWIZZLE_G, ZERO); glUniform1i(location(program, "third"), 0));
        gl!(glActiveTexture(TEXTURE0));
        mipmapped(TEXTURE_1D, RGBA8UI);
        filter(TEXTURE_1D, NEAREST, NEAREST);
        findings.picture("without".into());
    });
}

#[test]
fn a_compatibility_profile_gives_depths_and_takes_names_as_the_core_profile() {
    use crate::egl::{Context, Profile, Surface};
    use glfit::intercept::{Request, context_was_created, forget_context};
    let settings = crate::loader::hiding("").with(|it| {
        (it.context, it.provide) = (Some("gl3.1".parse().unwrap()), vec!["gl3.3".parse().unwrap()]);
    });
    let [native, provided] = crate::loader::Turn::take().both(&settings, || {
        let context = Context::new(if is_wrapped() { Profile::Compatibility } else { Profile::Core }, None);
        let (surface, profile) = (Surface::new(8, 8, SIZE), glfit::caps::Profile::Core);
        context_was_created(context.raw as _, Request { profile, is_forward_compatible: false });
        context.enter(Some(&surface));
        gl!(glBindVertexArray(generate("glGenVertexArrays")));
        show("uniform sampler2D s;", "texture(s, p.xy)");
        let colours = [0, generate("glGenTextures")].map(|texture| {
            gl!(glBindTexture(TEXTURE_2D, texture));
            tex_image(TEXTURE_2D, 0, DEPTH_COMPONENT, [1; 3], [DEPTH_COMPONENT, FLOAT], &1f32);
            gl!(glDrawArrays(TRIANGLES, 0, 3));
            pixels([1, 1])[0]
        });
        gl!(glBindTexture(TEXTURE_2D, 9999));
        let result = (colours, error());
        forget_context(context.raw as _);
        result
    });
    assert_eq!([native, provided], [([[255, 0, 0, 255]; 2], INVALID_OPERATION); 2]);
}
