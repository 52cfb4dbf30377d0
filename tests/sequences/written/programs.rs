//! Links: those that fail, what they must leave alone, and what they must keep of the source.

use super::*;
use crate::loader::hiding;
use Profile::*;

fn translating() -> Settings {
    hiding("").with(|it| it.translate_all = true)
}

/// OpenGL 4.6, 7.3.
#[test]
fn a_program_in_use_draws_on_after_its_link_fails() {
    for without in ["dual-source".into(), format!("dual-source {NO_FETCH}")] {
        both(Core, hiding(&without), |_| {
            let program = covering("330", TWO_SOURCES);
            blend_by_second_source();
            attach(program, VERTEX_SHADER, &format!("#version 330\n{}", cover_shader()));
            assert!(!link(program), "it has `main` twice");
            cover();
            expect(BLENDED);
        });
    }
}

#[test]
fn a_program_that_gl_refuses_to_use_leaves_the_one_in_use_alone() {
    both(Core, hiding("draw-parameters"), |_| {
        let vertex = "#extension GL_ARB_shader_draw_parameters : require
            void main() { gl_Position = vec4(gl_BaseInstanceARB, gl_BaseVertexARB, gl_DrawIDARB, 1); }";
        let broken = put_in_use(unlinked("450", vertex, PAINT_GREEN));
        cover();
        let kept = covering(
            "450",
            "uniform int level; out vec4 colour; void main() { colour = vec4(level) / 255.0; }",
        );
        gl!(glUniform1i(location(kept, "level"), 99));
        attach(broken, FRAGMENT_SHADER, "#version 450\nunfinished(");
        assert!(!link(broken));
        gl!(glUseProgram(broken));
        assert_eq!(error(), INVALID_OPERATION);
        gl!(glDrawArraysInstancedBaseInstance(TRIANGLES, 0, 3, 1, 7));
        expect([99; 4]);
    });
}

/// Links a program whose sampler's unit a polyfill must set, and checks that unit.
fn link_with_a_binding() {
    let fragment = "layout(binding = 5) uniform sampler2D map; out vec4 colour; void main() { colour = texture(map, vec2(0)); }";
    let (program, mut unit) = (unlinked("420", &cover_shader(), fragment), 0);
    link(program);
    gl!(glGetUniformiv(linked(program), location(program, "map"), &mut unit));
    assert_eq!((unit, error()), (5, NO_ERROR));
}

/// `glUseProgram` would reset them (OpenGL 4.6, 7.10).
#[test]
fn a_link_keeps_the_subroutines_of_the_program_in_use() {
    both(Core, hiding("bindings"), |_| {
        let fragment = "subroutine float Level(); subroutine uniform Level level; out vec4 colour;
            subroutine(Level) float low() { return 0.2; }
            subroutine(Level) float high() { return 0.8; }
            void main() { colour = vec4(level()); }";
        let program = covering("400", fragment);
        for (name, level) in [(c"low", 51), (c"high", 204)] {
            let index = gl!(glGetSubroutineIndex(program, FRAGMENT_SHADER, name.as_ptr()) -> u32);
            gl!(glUniformSubroutinesuiv(FRAGMENT_SHADER, 1, &index));
            link_with_a_binding();
            cover();
            expect([level; 4]);
        }
    });
}

/// `glUseProgram` would be an error (OpenGL 4.6, 13.3.2).
#[test]
fn a_program_can_be_linked_during_transform_feedback() {
    both(Core, hiding("bindings"), |_| {
        let program = unlinked("330", &cover_shader(), PAINT_GREEN);
        gl!(glTransformFeedbackVaryings(program, 1, &c"gl_Position".as_ptr(), INTERLEAVED_ATTRIBS));
        put_in_use(program);
        gl! {
            glBindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(ARRAY_BUFFER, &[0f32; 12]));
            glBeginTransformFeedback(TRIANGLES);
        }
        link_with_a_binding();
        cover();
        gl!(glEndTransformFeedback());
        expect(GREEN);
    });
}

#[test]
fn a_blocks_members_keep_their_names_in_a_dialect_without_instance_names() {
    both(Compatibility, translating().with(|it| it.context = Some("gl3.1-bare".parse().unwrap())), |_| {
        let program = covering(
            "150",
            "uniform Light { vec4 hue; } sun; out vec4 colour; void main() { colour = sun.hue; }",
        );
        let (mut name, mut index) = ([0; 32], INVALID_INDEX);
        gl! {
            glGetActiveUniformName(program, 0, 32, 0usize, &mut name);
            glGetUniformIndices(program, 1, &c"Light.hue".as_ptr(), &mut index);
        }
        assert_eq!((&*string(&name), index), ("Light.hue", 0));
    });
}

#[test]
fn a_shader_sees_the_macro_of_an_extension_that_glfit_does_not_know() {
    // `gl_PrimitiveID` has a workaround on llvmpipe, so the first of these is translated too.
    for settings in [hiding(""), translating()] {
        both(Core, settings, |_| {
            let fragment = "out vec4 colour;
                #ifdef GL_ARB_shader_clock
                void main() { colour = vec4(gl_PrimitiveID, 1, 0, 1); }
                #else
                void main() { colour = vec4(1, gl_PrimitiveID, 0, 1); }
                #endif";
            covering("330", fragment);
            cover();
            expect(GREEN);
        });
    }
}

#[test]
fn a_shader_that_samples_every_unit_can_have_a_second_source() {
    both(Core, hiding(&format!("dual-source {NO_FETCH}")), |_| {
        let units = integers(MAX_TEXTURE_IMAGE_UNITS)[0];
        let sum = format!("for (int i = 0; i < {units}; i++) colour.r += texture(maps[i], vec2(0)).r; }}");
        covering("400", &format!("uniform sampler2D maps[{units}]; {}", TWO_SOURCES.replace('}', &sum)));
        blend_by_second_source();
        cover();
        expect(BLENDED);
    });
}

#[test]
fn a_translated_shader_keeps_the_meaning_of_the_depth_texture_mode() {
    const DEPTH_TEXTURE_MODE: u32 = 0x884B;
    const INTENSITY: u32 = 0x8049;
    both(Compatibility, translating(), |_| {
        let fragment =
            "uniform sampler2D depths; void main() { gl_FragColor = texture2D(depths, vec2(0.5)); }";
        put_in_use(unlinked("120", "void main() { gl_Position = gl_Vertex; }", fragment));
        gl! {
            glBindTexture(TEXTURE_2D, generate("glGenTextures"));
            glTexImage2D(TEXTURE_2D, 0, DEPTH_COMPONENT16, 1, 1, 0, DEPTH_COMPONENT, FLOAT, &0.4f32);
        }
        for (mode, colour) in
            [(ALPHA, [0, 0, 0, 102]), (LUMINANCE, [102, 102, 102, 255]), (INTENSITY, [102; 4])]
        {
            gl!(glTexParameteri(TEXTURE_2D, DEPTH_TEXTURE_MODE, mode); glRecti(-1, -1, 1, 1));
            expect(colour);
        }
    });
}

#[test]
fn a_liberty_that_glfit_allows_hides_no_error() {
    let compiles = |source: &str| {
        let mut status = -1;
        gl!(glGetShaderiv(compile(FRAGMENT_SHADER, source), COMPILE_STATUS, &mut status));
        status == 1
    };
    both(Core, hiding(""), |_| {
        let sampling = |unit: i32| {
            format!(
                "#version 420
                layout(binding = {unit}) uniform sampler2D map; out vec4 colour;
                void main() {{ colour = texture2D(map, vec2(0)); }}"
            )
        };
        assert!(compiles(&sampling(0)) || !is_wrapped());
        assert!(!compiles(&sampling(integers(MAX_COMBINED_TEXTURE_IMAGE_UNITS)[0] + 64)));
    });
    both(Es, hiding(""), |_| assert!(!compiles("invariant gl_FrontFacing; void main() {}")));
}

#[test]
fn a_shader_beyond_the_drivers_limits_fails_where_it_does_natively() {
    for settings in [hiding(""), translating()] {
        both(Core, settings, |_| {
            let invocations = integers(MAX_GEOMETRY_SHADER_INVOCATIONS)[0] + 1;
            let side = integers(MAX_COMPUTE_WORK_GROUP_INVOCATIONS)[0].isqrt() + 1;
            let unit = integers(MAX_COMBINED_TEXTURE_IMAGE_UNITS)[0] + 64;
            for (ty, declaration) in [
                (GEOMETRY_SHADER, format!("layout(points, invocations = {invocations}) in;")),
                (COMPUTE_SHADER, format!("layout(local_size_x = {side}, local_size_y = {side}) in;")),
                (FRAGMENT_SHADER, format!("layout(binding = {unit}) uniform sampler2D map;")),
            ] {
                let (shader, mut status) =
                    (compile(ty, &format!("#version 450\n{declaration} void main() {{}}")), 1);
                gl!(glGetShaderiv(shader, COMPILE_STATUS, &mut status));
                assert_eq!(status, 0, "{declaration}");
            }
        });
    }
}
