//! Separable programs, their pipelines, and `glProgramUniform*`.

use super::on_each;
use crate::rig::{COVER, GREEN, RED, Rig, call, fragment};
use glow::*;

const VERTEX: &str = "layout(location = 2) in vec4 given; layout(location = 0) uniform vec4 tint;
    layout(location = 1) out vec4 shade;
    void main() { shade = tint + given; gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

fn bound_pipeline(rig: &Rig) -> u32 {
    let mut pipeline = 0;
    unsafe {
        call!(rig, glGenProgramPipelines(1 => i32, &mut pipeline => &mut u32));
        call!(rig, glBindProgramPipeline(pipeline => u32));
    }
    pipeline
}

fn use_stages(rig: &Rig, pipeline: u32, bits: u32, program: Program) {
    unsafe { call!(rig, glUseProgramStages(pipeline => u32, bits => u32, program.0.get() => u32)) }
}

fn parameter(rig: &Rig, pipeline: u32, name: u32) -> u32 {
    let mut value = 0;
    unsafe { call!(rig, glGetProgramPipelineiv(pipeline => u32, name => u32, &mut value => &mut u32)) };
    value
}

#[test]
fn stages_meet_by_location_and_keep_their_uniforms_apart() {
    on_each(|rig| unsafe {
        let shader = |colour: &str| {
            let declarations = "layout(location = 1) in vec4 other_name; layout(location = 0) uniform vec4 tint; out vec4 colour;";
            rig.separable(FRAGMENT_SHADER, &format!("{declarations} void main() {{ colour = {colour}; }}"))
        };
        let (vertex, sum, product) =
            (rig.separable(VERTEX_SHADER, VERTEX), shader("other_name + tint"), shader("other_name * tint"));
        assert_eq!(
            (rig.get_attrib_location(vertex, "given"), rig.get_frag_data_location(sum, "colour")),
            (Some(2), 0)
        );
        assert_eq!(rig.get_program_parameter_i32(sum, PROGRAM_SEPARABLE), 1);
        let (pipeline, tint) = (bound_pipeline(rig), Some(&NativeUniformLocation(0)));
        use_stages(rig, pipeline, VERTEX_SHADER_BIT, vertex);
        use_stages(rig, pipeline, FRAGMENT_SHADER_BIT, sum);
        rig.vertex_attrib_4_f32(2, 0.0, 0.0, 0.0, 1.0);
        rig.program_uniform_4_f32(vertex, tint, 1.0, 0.0, 0.0, 0.0);
        rig.program_uniform_4_f32(sum, tint, 0.0, 0.0, 1.0, 0.0);
        assert_eq!(rig.cover(), [255, 0, 255, 255]);

        call!(rig, glActiveShaderProgram(pipeline => u32, vertex.0.get() => u32));
        rig.uniform_4_f32(tint, 1.0, 1.0, 0.0, 0.0);
        assert_eq!(rig.cover(), [255; 4]);
        rig.program_uniform_4_f32(product, tint, 0.0, 1.0, 1.0, 1.0);
        use_stages(rig, pipeline, FRAGMENT_SHADER_BIT, product);
        rig.delete_program(product);
        assert_eq!(rig.cover(), GREEN);
        call!(rig, glValidateProgramPipeline(pipeline => u32));
        assert_eq!(
            [VALIDATE_STATUS, FRAGMENT_SHADER, ACTIVE_PROGRAM].map(|it| parameter(rig, pipeline, it)),
            [1, product.0.get(), vertex.0.get()]
        );
        assert_eq!(
            [CURRENT_PROGRAM, PROGRAM_PIPELINE_BINDING].map(|it| rig.get_parameter_i32(it) as u32),
            [0, pipeline]
        );

        // A program in use comes first.
        rig.program(COVER, &fragment("", "vec4(1, 0, 0, 1)"));
        assert_eq!(rig.cover(), RED);
        rig.use_program(None);
        assert_eq!(rig.cover(), GREEN);
        call!(rig, glDeleteProgramPipelines(1 => i32, &pipeline => &u32));
        assert!(call!(rig, glIsProgramPipeline(pipeline => u32) -> u8) == 0 && !rig.is_program(product));
    });
}

#[test]
fn a_pipeline_has_a_compute_shader_beside_those_that_draw() {
    on_each(|rig| unsafe {
        let body = "layout(local_size_x = 1) in; layout(location = 0) uniform mat2x3 m; layout(std430) buffer A { uint a[]; };
            void main() { a[0] = uint(m[1][0]); a[1] = uint(m[0][2]); }";
        let (kernel, pipeline) = (rig.separable(COMPUTE_SHADER, body), bound_pipeline(rig));
        use_stages(rig, pipeline, ALL_SHADER_BITS, kernel);
        assert_eq!(
            [VERTEX_SHADER, COMPUTE_SHADER].map(|it| parameter(rig, pipeline, it)),
            [0, kernel.0.get()]
        );
        rig.program_uniform_matrix_2x3_f32_slice(
            kernel,
            Some(&NativeUniformLocation(0)),
            true,
            &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
        );
        rig.storage(0, &[0; 2]);
        rig.run(1);
        assert_eq!(rig.words(SHADER_STORAGE_BUFFER), [2, 5]);
    });
}

#[test]
fn what_does_not_fit_is_an_error() {
    on_each(|rig| unsafe {
        let (whole, pipeline) = (rig.program(COVER, &fragment("", "vec4(1)")), bound_pipeline(rig));
        rig.use_program(None);
        use_stages(rig, pipeline, VERTEX_SHADER_BIT, whole);
        rig.expect_error(INVALID_OPERATION);
        call!(rig, glBindProgramPipeline(pipeline + 1 => u32));
        rig.expect_error(INVALID_OPERATION);
        let reader =
            "layout(location = 1) flat in int shade; out vec4 colour; void main() { colour = vec4(shade); }";
        use_stages(rig, pipeline, VERTEX_SHADER_BIT, rig.separable(VERTEX_SHADER, VERTEX));
        use_stages(rig, pipeline, FRAGMENT_SHADER_BIT, rig.separable(FRAGMENT_SHADER, reader));
        call!(rig, glValidateProgramPipeline(pipeline => u32));
        assert_eq!(parameter(rig, pipeline, VALIDATE_STATUS), 0);
        rig.draw_arrays(TRIANGLES, 0, 3);
        rig.expect_error(INVALID_OPERATION);
    });
}
