//! Layouts that GL lacks, arrays of resources, and what the reflection says of them.

use super::{forms, fragment_forms};
use crate::gpu::{Binding, COMPUTE_CONTEXTS, Gpu};
use crate::target;
use glfit::reflection::Slot;

fn counting() -> impl Iterator<Item = u32> {
    (0..128).map(|word| (word as f32).to_bits())
}

const SCALAR: &str = "#extension GL_EXT_scalar_block_layout : require\n";

#[test]
fn scalar_layout_and_both_matrix_orders() {
    // In words: `v` at 1, `rows` at 4, `items` at 10 with a stride of 5, and `tail` at 20.
    let members = "{ float first; vec3 v; layout(row_major) mat2x3 rows; Item items[2]; float tail[3]; } u;
        void main() {
            int one = int(u.v.x);
            Item item = u.items[one];
            result = uvec4(u.v[one], u.rows[one].z + 100.0 * (u.rows * vec2(1, 0)).y, item.m[1].x + item.f, u.tail[one + 1]);
        }";
    for block in [
        "layout(scalar, binding = 0) uniform U",
        "layout(scalar, push_constant) uniform U",
        "layout(scalar, binding = 0) readonly buffer U",
    ] {
        for job in fragment_forms(&format!("{SCALAR} struct Item {{ float f; mat2 m; }}; {block} {members}"))
        {
            job.data(counting()).draws(&[[2, 9 + 600, 18 + 15, 22]]);
        }
    }
}

#[test]
fn the_reflection_has_the_modules_offsets() {
    let glsl = "layout(scalar, set = 2, binding = 1) uniform U { float first; layout(row_major) mat2x3 rows; int tail[3]; } u;
        void main() { result = uvec4(u.tail[1]); }";
    for job in fragment_forms(&format!("{SCALAR}{glsl}")) {
        let blocks =
            glfit::translate(&job.sources, &target("gl3.3"), &job.options).unwrap().reflection.blocks;
        let members = blocks[0]
            .members
            .iter()
            .map(|it| (&*it.name, it.offset, it.array_stride, it.matrix_stride, it.row_major));
        assert_eq!((&*blocks[0].name, blocks[0].size), ("u", 48));
        assert_eq!(
            Vec::from_iter(members),
            [("u.first", 0, 0, 0, false), ("u.rows", 4, 0, 8, true), ("u.tail", 28, 4, 0, false)]
        );
    }
}

#[test]
fn stores_and_atomics_in_a_scalar_layout() {
    let glsl = "layout(scalar, binding = 0) buffer B { uint count; ivec3 v; layout(row_major) mat2 m; uvec3 rest[]; };
        void main() {
            atomicAdd(count, uint(rest.length()));
            atomicAdd(v.y, -7);
            v.zx += ivec2(10, 20);
            m[1] = vec2(uintBitsToFloat(0x40000000u), 4.0);
            rest[v.x - 20] = rest[0].zyx;
        }";
    for job in forms(&[("comp", &format!("{SCALAR}{glsl}"))]) {
        for context in COMPUTE_CONTEXTS {
            let expected = [2, 21, -5i32 as u32, 13, 4, 0x4000_0000, 6, 0x4080_0000, 8, 9, 10, 10, 9, 8];
            assert_eq!(Gpu::open(context).dispatch(&job.clone().data(0..14)), expected);
        }
    }
}

#[test]
fn arrays_of_textures_meet_samplers_inside_functions() {
    let glsl = "layout(binding = 0) uniform Numbers { int one; };
        layout(binding = 1) uniform texture2D pictures[2];
        layout(binding = 2) uniform sampler repeating;
        layout(binding = 3) uniform sampler clamping;
        float red(texture2D picture, sampler edge) { return round(255.0 * texture(sampler2D(picture, edge), vec2(1.25)).r); }
        float both(texture2D picture) { return red(picture, repeating) + red(picture, clamping); }
        void main() {
            result = uvec4(red(pictures[0], clamping), red(pictures[one], repeating), both(pictures[1]),
                textureSize(sampler2D(pictures[one], clamping), 0).x);
        }";
    let picture =
        |left, right| Binding::Colour(glow::TEXTURE_2D, [2, 1], vec![vec![left, 0, 0, 0, right, 0, 0, 0]]);
    for job in fragment_forms(glsl) {
        let resources =
            glfit::translate(&job.sources, &target("gl3.3"), &job.options).unwrap().reflection.resources;
        let listed = Vec::from_iter(
            resources[1..].iter().map(|it| (&*it.name, it.binding, it.element, &it.slots[..])),
        );
        let expected: [(_, _, _, &[Slot]); 4] = [
            ("pictures[0]", 1, 0, &[Slot::Texture(0), Slot::Texture(2)]),
            ("pictures[1]", 1, 1, &[Slot::Texture(1), Slot::Texture(3)]),
            ("repeating", 2, 0, &[Slot::Sampler(0), Slot::Sampler(1)]),
            ("clamping", 3, 0, &[Slot::Sampler(2), Slot::Sampler(3)]),
        ];
        assert_eq!(listed, expected);
        job.data([1, 0, 0, 0])
            .bind("pictures[0]", picture(1, 2))
            .bind("pictures[1]", picture(30, 40))
            .bind("repeating", Binding::Sampler(glow::NEAREST, glow::REPEAT, glow::NONE))
            .bind("clamping", Binding::Sampler(glow::NEAREST, glow::CLAMP_TO_EDGE, glow::NONE))
            .draws(&[[2, 30, 70, 2]]);
    }
}

#[test]
fn a_subpass_input_is_what_its_draw_buffer_holds() {
    let glsl = "layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
        void main() { result = uvec4(0, 1, 2, 3); result += subpassLoad(before); }";
    fragment_forms(glsl).for_each(|job| job.draws(&[[0, 1, 2, 3].map(|more| crate::gpu::CLEAR[0] + more)]));
}

#[test]
fn stages_agree_on_binding_points_whatever_they_call_things() {
    let vertex = "layout(binding = 4) uniform Same { uint a; } one; layout(push_constant) uniform Push { uint p; } push;
        layout(location = 0) out uvec2 v;
        void main() { v = uvec2(one.a, push.p); gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }";
    let fragment = "layout(binding = 2) uniform Same { uvec2 b; } one; layout(push_constant) uniform Push { layout(offset = 8) uint q; } push;
        layout(location = 0) flat in uvec2 result; layout(location = 0) out uvec4 v;
        void main() { v = uvec4(result, one.b.y, push.q); }";
    for job in forms(&[("vert", vertex), ("frag", fragment)]) {
        let resources =
            glfit::translate(&job.sources, &target("gl3.3"), &job.options).unwrap().reflection.resources;
        let slots = Vec::from_iter(resources.iter().map(|it| (it.binding, it.slots[0])));
        assert_eq!(slots, [(2, Slot::UniformBuffer(0)), (4, Slot::UniformBuffer(1))]);
        job.data([5, 6, 7, 8]).draws(&[[5, 5, 6, 7]]);
    }
}

#[test]
fn a_non_uniform_index_may_differ_between_neighbours() {
    let glsl = "#extension GL_EXT_nonuniform_qualifier : require
        layout(location = 0) out uvec4 result; layout(binding = 0) uniform sampler2D pictures[2];
        void main() { result = uvec4(round(255 * texelFetch(pictures[nonuniformEXT(int(gl_FragCoord.x))], ivec2(0), 0))); }";
    let picture = |red| Binding::Colour(glow::TEXTURE_2D, [1, 1], vec![vec![red, 0, 0, 0]]);
    let job = super::covered(crate::gpu::Job::of(vec![glfit::Source::spirv(super::compile("frag", glsl))]));
    job.size(2, 1)
        .bind("pictures[0]", picture(3))
        .bind("pictures[1]", picture(40))
        .draws(&[[3, 0, 0, 0], [40, 0, 0, 0]]);
}
