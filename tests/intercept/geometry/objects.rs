//! Shader objects, programs and queries, as an app finds them. Each test runs on the driver's own stage too.

use super::{Context, POLYFILLED};
use crate::rig::{BLACK, GREEN, RED, Rig, call, fragment};
use glow::*;

const VERTEX: &str =
    "layout(location = 0) in vec2 colour; uniform float lift; uniform Lights { vec4 light; };
    out vec4 given; void main() { gl_Position = vec4(colour.x, lift, 0, 1); given = light; }";
const GEOMETRY: &str = "layout(lines_adjacency) in; layout(triangle_strip, max_vertices = 5) out;
    in vec4 given[]; uniform float reach; uniform Tints { vec4 tint; }; out vec4 colour;
    void main() {
        for (int i = 0; i < 3; i++) {
            // Its inputs are all alike, which no driver can know.
            vec4 none = gl_in[1].gl_Position - gl_in[0].gl_Position;
            gl_Position = gl_in[i].gl_Position + none + reach * vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 0);
            colour = given[i] + tint;
            EmitVertex();
        }
    }";
const FRAGMENT: &str = "in vec4 colour; out vec4 o; void main() { o = colour; }";

fn on_each_context(test: impl Fn(&Rig, Context)) {
    for context in [Context::Native].into_iter().chain(POLYFILLED) {
        println!("{context:?}");
        let rig = context.open();
        test(&rig, context);
        rig.expect_error(NO_ERROR);
    }
}

fn shader_parameter(rig: &Rig, shader: Shader, name: u32) -> u32 {
    let mut value = 0;
    unsafe { call!(rig, glGetShaderiv(shader.0.get() => u32, name => u32, &mut value => &mut u32)) };
    value
}

fn attached(rig: &Rig, program: Program) -> Vec<u32> {
    let (mut names, mut len) = ([0; 4], 0);
    unsafe {
        call!(rig, glGetAttachedShaders(program.0.get() => u32, 4 => i32, &mut len => &mut i32, &mut names => &mut [u32; 4]));
        assert_eq!(rig.get_program_parameter_i32(program, ATTACHED_SHADERS), len);
    }
    names[..len as usize].into()
}

#[test]
fn a_shader_lasts_while_it_is_attached() {
    on_each_context(|rig, context| unsafe {
        let (program, source) = (context.unlinked(rig, [VERTEX, "", FRAGMENT]), context.source(GEOMETRY));
        let shader = rig.shader(GEOMETRY_SHADER, &source);
        assert_eq!(shader_parameter(rig, shader, SHADER_TYPE), GEOMETRY_SHADER);
        assert_eq!(shader_parameter(rig, shader, SHADER_SOURCE_LENGTH) as usize, source.len() + 1);
        rig.attach_shader(program, shader);
        rig.attach_shader(program, shader);
        rig.expect_error(INVALID_OPERATION);
        rig.delete_shader(shader);
        assert!(rig.is_shader(shader) && shader_parameter(rig, shader, DELETE_STATUS) == 1);
        assert!(attached(rig, program).len() == 3 && attached(rig, program).contains(&shader.0.get()));
        rig.link_and_use(program);
        rig.detach_shader(program, shader);
        assert!(!rig.is_shader(shader) && attached(rig, program).len() == 2);

        let other = context.unlinked(rig, [VERTEX, GEOMETRY, FRAGMENT]);
        let shaders = attached(rig, other);
        rig.delete_program(other);
        assert!(shaders.into_iter().all(|name| !rig.is_shader(NativeShader(name.try_into().unwrap()))));
    });
}

#[test]
fn a_wrong_or_uncompiled_shader_fails_the_link() {
    on_each_context(|rig, context| unsafe {
        let wrong = rig.shader(GEOMETRY_SHADER, &context.source(&GEOMETRY.replace("+ tint", "+ taint")));
        assert!(!rig.get_shader_compile_status(wrong) && rig.get_shader_info_log(wrong).contains("taint"));
        let unmatched = rig.shader(GEOMETRY_SHADER, &context.source(&GEOMETRY.replace("given", "taken")));
        for shader in [wrong, unmatched, rig.create_shader(GEOMETRY_SHADER).unwrap()] {
            // These two would link alone.
            let program = context.unlinked(rig, [VERTEX, "", "out vec4 o; void main() { o = vec4(1); }"]);
            rig.attach_shader(program, shader);
            rig.link_program(program);
            assert!(!rig.get_program_link_status(program) && !rig.get_program_info_log(program).is_empty());
        }
    });
}

#[test]
fn one_program_has_the_interface_of_all_its_stages() {
    on_each_context(|rig, context| unsafe {
        let program = context.unlinked(rig, [VERTEX, GEOMETRY, FRAGMENT]);
        rig.transform_feedback_varyings(program, &["colour"], INTERLEAVED_ATTRIBS);
        rig.link_and_use(program);
        let layout = [GEOMETRY_VERTICES_OUT, GEOMETRY_INPUT_TYPE, GEOMETRY_OUTPUT_TYPE];
        assert_eq!(
            layout.map(|it| rig.get_program_parameter_i32(program, it) as u32),
            [5, LINES_ADJACENCY, TRIANGLE_STRIP]
        );
        let uniforms =
            (0..rig.get_active_uniforms(program)).map(|it| rig.get_active_uniform(program, it).unwrap().name);
        assert_eq!(
            Vec::from_iter(std::collections::BTreeSet::from_iter(uniforms)),
            ["lift", "light", "reach", "tint"]
        );
        assert_eq!(
            (rig.get_active_attributes(program), rig.get_attrib_location(program, "colour")),
            (1, Some(0))
        );
        assert_eq!(rig.get_transform_feedback_varying(program, 0).unwrap().name, "colour");

        for (binding, (name, stages, value)) in
            (1..).zip([("Lights", [1, 0], [0.0_f32, 1.0, 0.0, 0.0]), ("Tints", [0, 1], [0.0, 0.0, 0.0, 1.0])])
        {
            let index = rig.get_uniform_block_index(program, name).unwrap();
            let names =
                [UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER, UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER];
            assert_eq!(
                names.map(|it| rig.get_active_uniform_block_parameter_i32(program, index, it)),
                stages
            );
            rig.uniform_block_binding(program, index, binding);
            rig.bind_buffer_base(UNIFORM_BUFFER, binding, Some(rig.buffer(UNIFORM_BUFFER, &value)));
        }
        for (lift, reach, expected) in [(0.0, 0.0, BLACK), (9.0, 1.0, BLACK), (0.0, 1.0, GREEN)] {
            rig.uniform_1_f32(rig.get_uniform_location(program, "lift").as_ref(), lift);
            rig.uniform_1_f32(rig.get_uniform_location(program, "reach").as_ref(), reach);
            rig.draw_arrays(LINES_ADJACENCY, 0, 4);
            assert_eq!(rig.pixel(1), expected);
        }
        rig.draw_arrays(LINES, 0, 4);
        rig.expect_error(INVALID_OPERATION);

        let plain = rig.program(crate::rig::COVER, &fragment("", "vec4(1, 0, 0, 1)"));
        assert_eq!(rig.cover(), RED);
        rig.get_program_parameter_i32(plain, GEOMETRY_VERTICES_OUT);
        rig.expect_error(INVALID_OPERATION);
    });
}

#[test]
fn the_limits_are_no_less_than_those_of_opengl_es() {
    on_each_context(|rig, _| unsafe {
        for (name, least) in [
            (MAX_GEOMETRY_OUTPUT_VERTICES, 256),
            (MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS, 1024),
            (MAX_GEOMETRY_INPUT_COMPONENTS, 64),
            (MAX_GEOMETRY_OUTPUT_COMPONENTS, 64),
            (MAX_GEOMETRY_UNIFORM_COMPONENTS, 1024),
            (MAX_GEOMETRY_UNIFORM_BLOCKS, 12),
            (MAX_GEOMETRY_TEXTURE_IMAGE_UNITS, 15),
            (MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS, 12 * 4096 + 1024),
        ] {
            assert!(rig.get_parameter_i32(name) >= least, "{name:#x}");
        }
    });
}

#[test]
fn a_query_counts_the_draws_of_every_program_and_no_pass_of_glfits() {
    on_each_context(|rig, context| unsafe {
        let plain = rig.program(crate::rig::COVER, &fragment("", "vec4(1)"));
        let doubles = "layout(points) in; layout(points, max_vertices = 2) out;
            void main() { for (int i = 0; i < 2; i++) { gl_Position = gl_in[0].gl_Position; EmitVertex(); } }";
        let bodies = [
            "void main() { gl_Position = vec4(gl_VertexID); }",
            doubles,
            "out vec4 o; void main() { o = vec4(1); }",
        ];
        let (doubling, query) =
            (rig.link_and_use(context.unlinked(rig, bodies)), rig.create_query().unwrap());
        for _ in 0..2 {
            rig.begin_query(PRIMITIVES_GENERATED, query);
            for (program, mode, count) in
                [(plain, TRIANGLE_STRIP, 5), (doubling, POINTS, 10), (plain, LINES, 200)]
            {
                rig.use_program(Some(program));
                rig.draw_arrays(mode, 0, count);
            }
            let mut current = 0;
            call!(rig, glGetQueryiv(PRIMITIVES_GENERATED => u32, CURRENT_QUERY => u32, &mut current => &mut u32));
            assert_eq!(current, query.0.get());
            rig.get_query_parameter_u32(query, QUERY_RESULT);
            rig.expect_error(INVALID_OPERATION);
            rig.end_query(PRIMITIVES_GENERATED);
            assert_eq!(rig.get_query_parameter_u32(query, QUERY_RESULT), 3 + 20 + 100);
        }
        rig.end_query(PRIMITIVES_GENERATED);
        rig.expect_error(INVALID_OPERATION);
    });
}
