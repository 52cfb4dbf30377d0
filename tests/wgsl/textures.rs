//! Textures and samplers.

use crate::gpu::{Binding, COMPUTE_CONTEXTS, Gpu, Job};
use glfit::reflection::Slot;
use glow::{CLAMP_TO_EDGE, HasContext, LINEAR, NEAREST, REPEAT, TEXTURE_2D, TEXTURE_2D_ARRAY};

const PRELUDE: &str = "@group(0) @binding(0) var colours: texture_2d<f32>;
    @group(0) @binding(1) var depths: texture_depth_2d;
    @group(0) @binding(2) var depth_layers: texture_depth_2d_array;
    @group(0) @binding(3) var layers: texture_2d_array<f32>;
    @group(1) @binding(0) var repeating: sampler;
    @group(1) @binding(1) var clamping: sampler;
    @group(1) @binding(2) var blending: sampler;
    @group(1) @binding(3) var less: sampler_comparison;
    @group(2) @binding(0) var<uniform> numbers: vec4i;
    fn byte(x: f32) -> u32 { return u32(round(255 * x)); }
    fn red(t: texture_2d<f32>, s: sampler, x: f32) -> u32 { return byte(textureSample(t, s, vec2f(x, 0.25)).r); }";

fn module(result: &str) -> String {
    format!("{PRELUDE}\n@fragment fn main() -> @location(0) vec4u {{ return vec4u({result}); }}")
}

/// Red is 20, 40, 60, 80 over 2×2 texels, and 200 at the next level. Depth is 0.2, 0.4, 0.6, 0.8.
fn job(wgsl: &str) -> Job<'_> {
    let levels = || {
        [&[20, 40, 60, 80][..], &[200]].map(|reds| reds.iter().flat_map(|&r| [r, 0, 0, 255]).collect()).into()
    };
    Job::new(wgsl)
        .bind("colours", Binding::Colour(TEXTURE_2D, [2, 2], levels()))
        .bind("layers", Binding::Colour(TEXTURE_2D_ARRAY, [2, 2], levels()))
        .bind("depths", Binding::Depth(TEXTURE_2D, [2, 2], vec![0.2, 0.4, 0.6, 0.8]))
        .bind("depth_layers", Binding::Depth(TEXTURE_2D_ARRAY, [2, 2], vec![0.2, 0.4, 0.6, 0.8]))
        .bind("repeating", Binding::Sampler(NEAREST, REPEAT, 0))
        .bind("clamping", Binding::Sampler(NEAREST, CLAMP_TO_EDGE, 0))
        .bind("blending", Binding::Sampler(LINEAR, REPEAT, 0))
        .bind("less", Binding::Sampler(NEAREST, CLAMP_TO_EDGE, glow::LESS))
        .data([1, 50, -50i32 as u32, 0])
}

#[test]
fn one_texture_takes_several_samplers_through_a_function() {
    let wgsl = module(
        "red(colours, repeating, 1.25), red(colours, clamping, 1.25), red(colours, blending, 0.5), textureDimensions(colours).x",
    );
    job(&wgsl).draws(&[[20, 40, 30, 2]]);
    let resources = crate::translate(&wgsl, "gl3.3").unwrap().reflection.resources;
    let slots: Vec<_> = resources.iter().map(|resource| (&*resource.name, &resource.slots[..])).collect();
    assert_eq!(
        slots,
        [
            ("colours", &[0, 1, 2].map(Slot::Texture)[..]),
            ("repeating", &[Slot::Sampler(0)]),
            ("clamping", &[Slot::Sampler(1)]),
            ("blending", &[Slot::Sampler(2)]),
        ]
    );
}

#[test]
fn a_depth_texture_is_compared_sampled_and_loaded_in_one_shader() {
    let compare = |at| format!("u32(textureSampleCompare(depths, less, vec2f({at}), 0.5))");
    let sample = "byte(textureSampleLevel(depths, clamping, vec2f(0.75, 0.25), numbers.w))";
    let wgsl = module(&format!(
        "{}, {}, {sample}, byte(textureLoad(depths, vec2u(0, 1), 0))",
        compare(0.25),
        compare(0.75)
    ));
    job(&wgsl).draws(&[[0, 1, 102, 153]]);
    let wgsl = module(&format!(
        "{}, textureDimensions(depths), byte(textureLoad(depths, vec2i(1), 0))",
        compare(0.75)
    ));
    job(&wgsl).draws(&[[1, 2, 2, 204]]);
}

#[test]
fn gathers_from_depth_textures() {
    let compared = module("textureGatherCompare(depth_layers, less, vec2f(0.5), 1, 0.5)");
    let read = module("round(10 * textureGather(depths, clamping, vec2f(0.5)))");
    job(&compared).draws(&[[1, 1, 0, 0]]);
    job(&read).draws(&[[6, 8, 4, 2]]);
}

#[test]
fn a_load_stays_in_bounds() {
    let loads = [
        "colours, numbers.yz, 0",
        "colours, numbers.zy, numbers.w",
        "layers, vec2u(numbers.xx), numbers.y, 0",
        "colours, numbers.xx, numbers.x",
    ];
    job(&module(&loads.map(|load| format!("byte(textureLoad({load}).r)")).join(", ")))
        .draws(&[[40, 60, 80, 200]]);
    let wgsl = module("byte(textureLoad(colours, vec2i(), numbers.y).r)");
    job(&wgsl).draws(&[[200; 4]]);
}

#[test]
fn base_clamp_to_edge_never_wraps() {
    let at = |x| format!("byte(textureSampleBaseClampToEdge(colours, blending, vec2f({x}, 0)).r)");
    job(&module(&[-3.0, 0.0, 0.5, 1.0].map(at).join(", "))).draws(&[[20, 20, 30, 40]]);
}

#[test]
fn an_external_texture_is_one_of_rgba() {
    let wgsl = module(
        "byte(textureSampleBaseClampToEdge(colours, blending, vec2f(0.5, 0)).r), byte(textureLoad(colours, numbers.yy).r),
        textureDimensions(colours)",
    );
    job(&wgsl.replacen("texture_2d<f32>", "texture_external", 1)).draws(&[[30, 80, 2, 2]]);
}

#[test]
fn a_storage_array_counts_its_layers_and_takes_atomics() {
    let wgsl = "@group(0) @binding(0) var counts: texture_storage_2d_array<r32uint, atomic>;
        @group(0) @binding(1) var<storage, read_write> result: vec4u;
        @compute @workgroup_size(1) fn main() {
            textureAtomicAdd(counts, vec2u(1, 0), 2, 100u);
            result = vec4u(textureDimensions(counts), textureNumLayers(counts), textureLoad(counts, vec2i(1, 0), 2).x);
        }";
    for context in COMPUTE_CONTEXTS {
        let gpu = Gpu::open(context);
        let (gl, texels) = (gpu.shim.gl(), crate::gpu::bytes(&[0, 1, 2, 3, 4, 5]));
        // SAFETY: the context is current, and `texels` fills the texture.
        unsafe {
            let texture = gl.create_texture().ok();
            gl.bind_texture(TEXTURE_2D_ARRAY, texture);
            gl.tex_storage_3d(TEXTURE_2D_ARRAY, 1, glow::R32UI, 2, 1, 3);
            let from = glow::PixelUnpackData::Slice(Some(&texels));
            gl.tex_sub_image_3d(
                TEXTURE_2D_ARRAY,
                0,
                0,
                0,
                0,
                2,
                1,
                3,
                glow::RED_INTEGER,
                glow::UNSIGNED_INT,
                from,
            );
            gl.bind_image_texture(0, texture, 0, true, 0, glow::READ_WRITE, glow::R32UI);
        }
        let job = Job::new(wgsl);
        assert_eq!(gpu.dispatch(&job), [2, 1, 3, 105], "on {context}");
    }
}

#[test]
fn each_pixel_may_take_another_element_of_a_binding_array() {
    let wgsl = "enable wgpu_binding_array;
        struct Pick { one: u32 }
        @group(0) @binding(0) var pictures: binding_array<texture_2d<f32>, 2>;
        @group(0) @binding(1) var edges: binding_array<sampler, 2>;
        @group(0) @binding(2) var<uniform> picks: binding_array<Pick, 2>;
        fn red(t: texture_2d<f32>, s: sampler) -> u32 { return u32(round(255 * textureSampleLevel(t, s, vec2f(1.25), 0).r)); }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {
            var x = u32(at.x);
            let own = pictures[x];
            let first = red(pictures[picks[x].one], edges[x]);
            x += 7;
            return vec4u(first, red(own, edges[1]), red(pictures[0], edges[0]), textureDimensions(pictures[x]).x);
        }";
    let picture = |reds: &[u8]| {
        Binding::Colour(
            TEXTURE_2D,
            [reds.len() as i32, 1],
            vec![reds.iter().flat_map(|&r| [r, 0, 0, 0]).collect()],
        )
    };
    let job = Job::new(wgsl)
        .size(2, 1)
        .data([1, 0, 0, 0])
        .bind("pictures[0]", picture(&[1, 2]))
        .bind("pictures[1]", picture(&[30, 40, 50]))
        .bind("edges[0]", Binding::Sampler(NEAREST, REPEAT, 0))
        .bind("edges[1]", Binding::Sampler(NEAREST, CLAMP_TO_EDGE, 0));
    job.draws(&[[30, 2, 1, 3], [50, 50, 1, 3]]);
}

#[test]
fn a_binding_array_of_buffers_keeps_its_layout() {
    let wgsl = "enable wgpu_binding_array;
        struct Cells { turn: mat2x2f, count: atomic<u32>, rest: array<u32> }
        @group(0) @binding(0) var<storage, read_write> all: binding_array<Cells, 2>;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
            atomicAdd(&all[i].count, 10 + i);
            all[i].rest[i] = arrayLength(&all[1].rest) + bitcast<u32>(all[i].turn[1].x);
        }";
    for context in COMPUTE_CONTEXTS {
        assert_eq!(Gpu::open(context).dispatch(&Job::new(wgsl).data(0..8)), [0, 1, 2, 3, 15, 5, 3 + 2, 7]);
    }
}
