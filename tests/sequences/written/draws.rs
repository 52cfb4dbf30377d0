//! Draws with the state, the buffers and the old entry points that polyfills tend to forget.

use super::*;
use crate::loader::hiding;
use Profile::*;

const CORNERS: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];

fn feed_positions(positions: &[[f32; 2]]) {
    buffer(ARRAY_BUFFER, positions);
    gl!(glVertexAttribPointer(0, 2, FLOAT, 0u8, 0, 0usize); glEnableVertexAttribArray(0));
}

fn pipeline(stages: &[(u32, u32, &str)]) {
    let pipeline = generate("glGenProgramPipelines");
    for (ty, bit, source) in stages {
        gl!(glUseProgramStages(pipeline, *bit, stage(*ty, &format!("#version 450\n{source}"))));
    }
    gl!(glUseProgram(0); glBindProgramPipeline(pipeline));
}

#[test]
fn factors_of_a_second_source_stop_no_draw_while_blending_is_off() {
    both(Compatibility, hiding("dual-source"), |_| {
        blend_by_second_source();
        gl!(glDisable(BLEND); glColor4ubv(&GREEN); glRecti(-1, -1, 1, 1));
        expect(GREEN);
    });
}

#[test]
fn a_compatibility_context_takes_indirect_commands_from_the_apps_memory() {
    both(Compatibility, hiding("base-instance"), |_| {
        covering("330", PAINT_GREEN);
        gl!(glDrawArraysIndirect(TRIANGLES, &[3, 1, 0, 0]));
        expect(GREEN);
        gl!(glMultiDrawArraysIndirect(TRIANGLES, &[[0, 1, 0, 0], [3, 1, 3, 2]], 2, 0));
        expect(GREEN);
    });
}

#[test]
fn indirect_commands_may_be_in_a_buffer_that_cannot_be_mapped_for_reading() {
    both(Es, hiding("base-instance"), |_| {
        covering("310 es", PAINT_GREEN);
        for flags in [0, MAP_WRITE_BIT | MAP_PERSISTENT_BIT | MAP_COHERENT_BIT] {
            gl! {
                glBindBuffer(DRAW_INDIRECT_BUFFER, generate("glGenBuffers"));
                glBufferStorageEXT(DRAW_INDIRECT_BUFFER, 16usize, &[3, 1, 0, 0], flags);
            }
            let mapping = (flags != 0)
                .then(|| gl!(glMapBufferRange(DRAW_INDIRECT_BUFFER, 0usize, 16usize, flags) -> *mut u32));
            gl!(glDrawArraysIndirect(TRIANGLES, 0usize));
            expect(GREEN);
            if let Some(count) = mapping {
                unsafe { count.write(0) };
                gl!(glDrawArraysIndirect(TRIANGLES, 0usize));
                expect([0; 4]);
            }
        }
    });
}

#[test]
fn fetch_on_a_compatibility_context_ignores_pixel_transfer_and_raises_no_error() {
    const GREEN_SCALE: u32 = 0x0D18;
    for without in [NO_FETCH, ONLY_COPIES] {
        both(Compatibility, hiding(without), |_| {
            covering("130", ADD_BLUE);
            clear([0.0, 1.0, 0.0, 1.0]);
            gl!(glPixelTransferf(GREEN_SCALE, 0.25f32));
            cover();
            gl!(glPixelTransferf(GREEN_SCALE, 1f32));
            expect([0, 255, 51, 255]);
        });
    }
}

/// A polyfill that draws each segment alone would start the pattern again, so it may refuse.
#[test]
fn a_stipple_runs_on_along_a_strip_or_nothing_is_drawn() {
    const LINE_STIPPLE: u32 = 0x0B24;
    both(Compatibility, hiding(&format!("dual-source {NO_FETCH}")), |_| {
        put_in_use(unlinked("330 compatibility", "void main() { gl_Position = gl_Vertex; }", TWO_SOURCES));
        feed_positions(&Vec::from_iter((0..=8u8).map(|at| [f32::from(at) / 4.0 - 1.0, 1.0 / 16.0 - 1.0])));
        blend_by_second_source();
        gl!(glEnable(LINE_STIPPLE); glLineStipple(1, 0x0f0f); glDrawArrays(LINE_STRIP, 0, 9));
        let dash = if error() == INVALID_OPERATION && is_wrapped() { [0; 4] } else { BLENDED };
        expect_row(&[[dash; 4], [[0; 4]; 4], [dash; 4]].concat());
    });
}

#[test]
fn the_instances_of_a_pipeline_keep_their_numbers_when_its_fragment_program_fetches() {
    both(Core, hiding("framebuffer-fetch"), |_| {
        let vertex = "out gl_PerVertex { vec4 gl_Position; };
            void main() { gl_Position = vec4((vec2(gl_InstanceID, 0) + 0.5) / 8.0 - 1.0, 0, 1); }";
        pipeline(&[
            (VERTEX_SHADER, VERTEX_SHADER_BIT, vertex),
            (FRAGMENT_SHADER, FRAGMENT_SHADER_BIT, ADD_BLUE),
        ]);
        gl!(glDrawArraysInstanced(POINTS, 0, 2, 3));
        let blue = if error() == INVALID_OPERATION && is_wrapped() { 0 } else { 102 };
        expect_row(&[[0, 0, blue, 0], [0, 0, blue, 0], [0, 0, blue, 0], [0; 4]]);
    });
}

/// llvmpipe needs a workaround for `gl_PrimitiveID`, which can't be applied to any of these draws.
#[test]
fn a_workaround_refuses_no_draw() {
    const COMPILE: u32 = 0x1300;
    let fragment = "out vec4 colour; void main() { colour = vec4(gl_PrimitiveID / 8, 1, 0, 1); }";
    both(Compatibility, hiding(""), |_| {
        let vertex = "#extension GL_ARB_shader_draw_parameters : require
            void main() { gl_Position = gl_Vertex * float(gl_DrawIDARB + 1); }";
        let program = unlinked("330 compatibility", vertex, fragment);
        gl!(glTransformFeedbackVaryings(program, 1, &c"gl_Position".as_ptr(), INTERLEAVED_ATTRIBS));
        put_in_use(program);
        let immediate = || {
            gl!(glBegin(TRIANGLES));
            CORNERS.iter().for_each(|corner| gl!(glVertex2fv(corner)));
            gl!(glEnd());
        };
        immediate();
        expect(GREEN);
        gl!(glNewList(7, COMPILE));
        immediate();
        gl!(glEndList(); glCallList(7));
        expect(GREEN);

        feed_positions(&CORNERS);
        let indices = [0u8, 1, 2];
        gl!(glMultiDrawElements(TRIANGLES, &[3, 3], UNSIGNED_BYTE, &[&indices, &indices], 2));
        expect(GREEN);

        let feedback = generate("glGenTransformFeedbacks");
        gl! {
            glBindTransformFeedback(TRANSFORM_FEEDBACK, feedback);
            glBindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(ARRAY_BUFFER, &[0f32; 12]));
            glBeginTransformFeedback(TRIANGLES);
            glDrawArrays(TRIANGLES, 0, 3);
            glEndTransformFeedback();
        }
        expect(GREEN);
        gl!(glDrawTransformFeedback(TRIANGLES, feedback));
        expect(GREEN);

        let block = "gl_PerVertex { vec4 gl_Position; }";
        let geometry = format!(
            "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in {block} gl_in[]; out {block};
            void main() {{ for (int i = 0; i < 3; i++) {{ gl_Position = gl_in[i].gl_Position; gl_PrimitiveID = 0; EmitVertex(); }} }}"
        );
        pipeline(&[
            (VERTEX_SHADER, VERTEX_SHADER_BIT, &format!("out {block}; {}", cover_shader())),
            (GEOMETRY_SHADER, GEOMETRY_SHADER_BIT, &geometry),
            (FRAGMENT_SHADER, FRAGMENT_SHADER_BIT, fragment),
        ]);
        cover();
        expect(GREEN);
    });
}
