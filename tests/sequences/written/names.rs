//! The names of objects, and the other names of functions.

use super::*;
use crate::loader::hiding;
use Profile::*;

/// Passes its attribute on as the colour.
fn painting() {
    let vertex = format!(
        "layout(location = 1) in vec4 paint; out vec4 shade; void main() {{ shade = paint; {COVER} }}"
    );
    put_in_use(unlinked("330", &vertex, "in vec4 shade; out vec4 colour; void main() { colour = shade; }"));
    gl!(glEnableVertexAttribArray(1));
}

#[test]
fn textures_whose_names_the_app_chose_keep_their_texels() {
    both(Compatibility, hiding(ONLY_COPIES), |_| {
        covering("330", ADD_BLUE);
        cover();
        // The framebuffer has the first name.
        for name in 2..10 {
            gl!(glBindTexture(TEXTURE_2D, name));
            image(RGBA8, [SIDE; 2], GREEN);
            cover();
        }
        for name in 2..10 {
            let mut texels = [[0u8; 4]; (SIDE * SIDE) as usize];
            gl!(glBindTexture(TEXTURE_2D, name); glGetTexImage(TEXTURE_2D, 0, RGBA, UNSIGNED_BYTE, &mut texels));
            assert_eq!(texels[0], GREEN, "texture {name}");
        }
        expect([0, 0, 255, 0]);
    });
}

/// OpenGL 4.6, 5.1.3. The polyfill may refuse, since no call can point an attribute at a buffer that has no name.
#[test]
fn a_vertex_array_keeps_a_deleted_buffer_whose_name_is_given_out_again() {
    both(Compatibility, hiding("base-vertex"), |_| {
        painting();
        let (mesh, deleted) = (integers(VERTEX_ARRAY_BINDING)[0], buffer(ARRAY_BUFFER, &[GREEN; 6]));
        buffer(ELEMENT_ARRAY_BUFFER, &[0u8, 1, 2]);
        gl! {
            glVertexAttribPointer(1, 4, UNSIGNED_BYTE, 1u8, 0, 0usize);
            glBindVertexArray(0);
            glDeleteBuffers(1, &deleted);
        }
        assert!(buffer(ARRAY_BUFFER, &[RED; 6]) == deleted || is_wrapped(), "the driver doesn't reuse names");
        gl!(glBindVertexArray(mesh); glDrawElementsBaseVertex(TRIANGLES, 3, UNSIGNED_BYTE, 0usize, 3));
        expect(if error() == INVALID_OPERATION && is_wrapped() { [0; 4] } else { GREEN });
        cover();
        expect(GREEN);
    });
}

#[test]
fn every_spelling_of_a_uniform_call_takes_the_authors_location() {
    both(Compatibility, hiding("uniform-locations"), |_| {
        let program = covering(
            "430",
            "layout(location = 9) uniform vec4 u; out vec4 colour; void main() { colour = u; }",
        );
        for (name, red) in [("glUniform4fv", 0.2f32), ("glUniform4fvARB", 0.4)] {
            gl!([name](9, 1, &[red; 4]));
            cover();
            expect([(red * 255.0) as u8; 4]);
        }
        for (name, red) in [("glProgramUniform4fv", 0.6f32), ("glProgramUniform4fvEXT", 0.8)] {
            gl!([name](program, 9, 1, &[red; 4]));
            cover();
            expect([(red * 255.0) as u8; 4]);
        }
    });
}

#[test]
fn a_pipeline_is_followed_under_the_names_of_its_extension() {
    both(Es, hiding(NO_FETCH), |_| {
        let pipeline = generate("glGenProgramPipelinesEXT");
        let vertex = stage(VERTEX_SHADER, &format!("#version 310 es\n{}", cover_shader()));
        let fragment = stage(FRAGMENT_SHADER, &format!("#version 310 es\n{ADD_BLUE}"));
        gl! {
            glUseProgramStagesEXT(pipeline, VERTEX_SHADER_BIT, vertex);
            glUseProgramStagesEXT(pipeline, FRAGMENT_SHADER_BIT, fragment);
            glBindProgramPipelineEXT(pipeline);
        }
        clear([1.0, 0.0, 0.2, 1.0]);
        cover();
        expect([255, 0, 102, 255]);
    });
}

#[test]
fn direct_state_access_is_followed_under_the_names_of_the_older_extension() {
    both(Compatibility, hiding("base-instance"), |_| {
        painting();
        gl!(glVertexAttribDivisor(1, 1));
        let array = integers(VERTEX_ARRAY_BINDING)[0];
        for colour in [RED, GREEN] {
            let (source, mut bound) = (buffer(COPY_WRITE_BUFFER, &[[0; 4], [0; 4], colour]), 0u32);
            gl! {
                glVertexArrayVertexAttribOffsetEXT(array, source, 1, 4, UNSIGNED_BYTE, 1u8, 0, 4usize);
                glDrawArraysInstancedBaseInstance(TRIANGLES, 0, 3, 1, 1);
                glGetVertexAttribiv(1, VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &mut bound);
            }
            expect(colour);
            assert_eq!(bound, source);
        }
    });
}

#[test]
fn no_shader_exists_before_the_app_makes_one() {
    both(Compatibility, hiding("dual-source"), |_| {
        for name in 1..4 {
            gl!(glCompileShader(name));
            assert_eq!(error(), INVALID_VALUE);
            gl!(glCompileShaderIncludeARB(name, 0, 0usize, 0usize));
            assert_eq!(error(), INVALID_OPERATION);
            gl!(glGetShaderiv(name, SHADER_TYPE, &mut 0));
            assert_eq!(error(), INVALID_VALUE);
            gl!(glDeleteShader(name));
            assert_eq!(error(), INVALID_VALUE);
        }
        covering("330", TWO_SOURCES);
        blend_by_second_source();
        cover();
        expect(BLENDED);
    });
}
