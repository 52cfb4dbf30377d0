//! What only Vulkan's GLSL has to get right. The other tests here take it as one of each program's forms.

use super::{FRAGMENT, VERTEX, forms, fragment_forms};
use crate::gpu::{Binding, CLEAR, Gpu};
use crate::{place, refusal, target};
use glfit::plan::Conventions;
use glfit::{Diagnostics, Draw, Options, Source, Translation};

fn translate(glsl: &str) -> Result<Translation, Diagnostics> {
    glfit::translate(
        &[Source::fragment(format!("#version 450\n{glsl}"))],
        &target("gl4.5"),
        &Options::default(),
    )
}

#[test]
fn the_source_has_the_reflection_and_the_picture_of_its_module() {
    for mut job in forms(&[("vert", VERTEX), ("frag", FRAGMENT)]) {
        let texture = Binding::Colour(glow::TEXTURE_2D, [2, 1], vec![vec![3, 0, 0, 0, 40, 0, 0, 0]]);
        job.options.overrides.insert("4".to_owned(), 9.0);
        job.size(1, 2)
            .bind("picture", texture)
            .data((1..40).map(|i| (i as f32).to_bits()))
            .draws(&[[43, 37, 5, 9], CLEAR]);
    }
    let members = "{ bool on; vec3 v; S s[2]; float f; layout(row_major) mat3x2 m; layout(offset = 512) vec2 tail[2]; }";
    let glsl = format!(
        "#extension GL_EXT_scalar_block_layout : require
        struct S {{ vec2 a; mat2x3 b; float c; }};
        layout(set = 1, binding = 0) uniform A {members} a; layout(binding = 3, std430) uniform B {members} b;
        layout(binding = 1, scalar) readonly buffer C {members}; layout(binding = 9) uniform Unused {{ int unused; }};
        layout(push_constant) uniform P {{ float p; vec2 q[2]; }};
        void main() {{ result = uvec4(a.f, b.f, f, p); }}"
    );
    let reflections = Vec::from_iter(fragment_forms(&glsl).map(|job| {
        let it = glfit::translate(&job.sources, &target("gl4.5"), &job.options).unwrap().reflection;
        (
            it.resources,
            it.blocks,
            it.outputs,
            Vec::from_iter(it.immediates.iter().map(|it| (it.ty, it.offset))),
        )
    }));
    assert_eq!((reflections[0].0.len(), reflections[0].3.len()), (3, 3));
    assert_eq!(reflections[2], reflections[0]);
}

#[test]
fn instances_and_vertices_count_from_the_first() {
    let vertex = "#extension GL_ARB_shader_draw_parameters : require
        layout(location = 0) out ivec4 n;
        void main() {
            int own = gl_VertexIndex - gl_BaseVertexARB;
            n = ivec4(gl_InstanceIndex, gl_VertexIndex, gl_BaseVertexARB, gl_BaseInstanceARB);
            gl_Position = vec4(own == 1 ? 3 : -1, own == 2 ? 3 : -1, 0, 1);
        }";
    let fragment = "layout(location = 0) flat in ivec4 n; layout(location = 0) out uvec4 o; void main() { o = uvec4(n); }";
    for mut job in forms(&[("vert", vertex), ("frag", fragment)]) {
        job.draw = Draw::arrays(glow::TRIANGLES, 9..12).instances(4..7);
        job.draws(&[[6, 9, 9, 4]]);
    }
}

#[test]
fn specialisation_sizes_arrays_and_the_work_group() {
    let glsl = "layout(local_size_x = 2, local_size_y_id = 0) in; layout(constant_id = 1) const int count = 1;
        layout(binding = 0) buffer Result { uint invocations, cells, zero, side; }; shared uint scratch[count * 2 + 1];
        void main() { atomicAdd(invocations, 1u); cells = scratch.length(); zero = scratch[count]; side = gl_WorkGroupSize.y; }";
    for mut job in forms(&[("comp", glsl)]) {
        job.options.overrides = [("0".to_owned(), 3.0), ("1".to_owned(), 4.0)].into();
        assert_eq!(Gpu::open("gl4.5").dispatch(&job), [6, 9, 0, 3]);
        job.options.overrides.insert("typo".to_owned(), 1.0);
        assert!(
            refusal(glfit::translate(&job.sources, &target("gl4.5"), &job.options))
                .message
                .contains("no override `typo`")
        );
    }
}

#[test]
fn whole_arrays_and_bare_textures_pass_through_functions() {
    let glsl = "#extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D pictures[2]; layout(binding = 1) uniform sampler edge;
        float inner(texture2D all[2], sampler s) { return 255.0 * texture(sampler2D(all[1], s), vec2(0.75)).r; }
        float outer(sampler s, float more) { return inner(pictures, s) + more + 255.0 * texture(sampler2D(pictures[0], s), vec2(0.25)).r; }
        float fetch(texture2D one) { return 255.0 * texelFetch(one, ivec2(0), 0).r + float(textureSize(one, 0).x); }
        void main() { result = uvec4(round(outer(edge, 100.0)), round(fetch(pictures[1])), 0, 0); }";
    let picture =
        |left, right| Binding::Colour(glow::TEXTURE_2D, [2, 1], vec![vec![left, 0, 0, 0, right, 0, 0, 0]]);
    for job in fragment_forms(glsl) {
        job.bind("pictures[0]", picture(1, 2)).bind("pictures[1]", picture(30, 40)).draws(&[[141, 32, 0, 0]]);
    }
}

#[test]
fn only_what_gl_refuses_is_taken_for_vulkans() {
    let conventions = |glsl: &str| {
        translate(&format!("{glsl}\nlayout(location = 0) out vec4 o; void main() {{ o = vec4(X); }}"))
            .unwrap()
            .plan
            .conventions
    };
    let either = "#ifdef VULKAN\nlayout(set = 0, binding = 0) uniform U { float X; };\n#else\nuniform float X;\n#endif";
    assert_eq!(conventions(either), Conventions::Gl);
    assert_eq!(
        conventions("uniform sampler2D sampler;\n#define X texture(sampler, vec2(0))"),
        Conventions::Gl
    );
    assert_eq!(
        conventions(&format!("#extension GL_KHR_vulkan_glsl : require\n{either}")),
        Conventions::WebGpu
    );
    assert_eq!(
        conventions("layout(binding = 0) uniform texture2D t;\n#define X VULKAN"),
        Conventions::WebGpu
    );
}

#[test]
fn a_broken_rule_is_named_at_its_line() {
    for (declaration, value, rule) in [
        ("uniform float loose;", "loose", "a uniform is a block"),
        ("in float v;", "v", "needs a `location`"),
        ("uniform sampler2D s;", "textureSize(s, 0).x", "needs a `binding`"),
        ("layout(constant_id = 1) const vec2 c = vec2(1);", "c.x", "global scalar"),
        ("layout(binding = 1) uniform B { layout(offset = 2) float f; };", "f", "multiple of 4"),
        (
            "layout(binding = 1) uniform texture3D t; float f() { return texture(sampler2D(t, t), vec2(0)).x; }",
            "f()",
            "is made from",
        ),
    ] {
        let glsl = format!(
            "layout(push_constant) uniform P {{ float p; }};\n{declaration}\nvoid main() {{ gl_FragDepth = {value}; }}"
        );
        let error = refusal(translate(&glsl));
        assert!(error.message.contains(rule) && place(&error).0 == 3, "{error}");
    }
}
