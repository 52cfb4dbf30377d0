//! What a dispatch that draws must keep: the data on the GPU, and the app's state, queries and neighbouring words as they were.

use crate::drawn_kernels::{HIDDEN, buffer, source, taken, words};
use crate::rig::{COVER, Rig};
use crate::spy::{self, Call};
use crate::state::assert_kept;
use glfit::Polyfill::*;
use glfit::reflection::BlockKind;
use glfit::{Draw, ImageBinding, Program, Source};
use glow::HasContext;

fn kernel(rig: &Rig, text: &str) -> Program {
    rig.shim.program(&[source("local_size_x = 4", text)]).unwrap()
}

/// Binds `Data`, whose array follows seven words.
fn bind_data(rig: &Rig, array: &[u32]) -> glow::Buffer {
    let data = buffer(rig, &[&[0; 7], array].concat());
    rig.shim.bind_block_buffer(BlockKind::Storage, 0, Some(data)).unwrap();
    data
}

const PAINT: &str = "layout(binding = 0, rgba8) uniform image2D canvas; void main() {";

#[test]
fn a_chain_of_dispatches_and_the_draw_after_it_read_nothing_back() {
    for name in ["gles3.0-bare", "gl3.3-bare"] {
        let rig = Rig::with_target(name, 0);
        let (shim, data, texture) = (spy::shim(&rig), buffer(&rig, &[1; 11]), rig.texture(glow::RGBA8));
        shim.bind_block_buffer(BlockKind::Storage, 0, Some(data)).unwrap();
        shim.bind_image(0, Some(ImageBinding::new(texture, glow::TEXTURE_2D, glow::RGBA8))).unwrap();
        shim.set_texture_size(texture, [24, 24, 1]);
        let chain = [
            ("data[i] += i;".into(), GatherKernel),
            ("data[3u - i] *= 20u;".into(), ScatterKernel),
            (format!("{PAINT} imageStore(canvas, ivec2(id), vec4(data[i]) / 255.0); }}"), GatherKernel),
            (
                format!("{PAINT} imageStore(canvas, ivec2(i, 1), 2.0 * imageLoad(canvas, ivec2(i, 0))); }}"),
                ScatterKernel,
            ),
        ];
        let show = "#version 430
            layout(std430, binding = 0) readonly buffer Data { uint data[]; };
            uniform sampler2D canvas; out vec4 colour;
            void main() { colour = vec4(float(data[10]) / 255.0, texelFetch(canvas, ivec2(2, 1), 0).x, 0, 1); }";
        let show =
            shim.program(&[Source::vertex(COVER.replace("300 es", "430")), Source::fragment(show)]).unwrap();
        unsafe {
            rig.gl().tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            spy::take_calls();
            for (text, rung) in chain {
                shim.dispatch(&shim.program(&[source("local_size_x = 4", &text)]).unwrap(), [1; 3]).unwrap();
                assert!(shim.polyfills_used().contains(rung), "{name}: {text}");
            }
            shim.draw(&show, &Draw::arrays(glow::TRIANGLES, 0..3)).unwrap();
        }
        assert!(!spy::take_calls().contains(&Call::Wait), "{name}");
        rig.assert_all([80, 120, 0, 255]);
    }
}

#[test]
fn the_state_of_the_app_neither_changes_nor_matters() {
    use glow::*;
    for name in
        ["gles3.0-bare".into(), "gl3.3-bare".into(), format!("gl4.5 {HIDDEN}"), format!("gl3.1 {HIDDEN}")]
    {
        let rig = Rig::with_target(&name, 4);
        let (gl, texture, data) = (rig.gl(), rig.texture(R32UI), bind_data(&rig, &[1, 2, 3, 4]));
        rig.shim.bind_image(0, Some(ImageBinding::new(texture, TEXTURE_2D, R32UI))).unwrap();
        let start = "layout(binding = 0, r32ui) uniform uimage2D canvas; void main() {";
        let chain = [
            "data[i] *= 10u;".into(),
            "data[3u - i] += i;".into(),
            "atomicAdd(data[i / 2u], 100u);".into(),
            format!("{start} imageStore(canvas, ivec2(id), uvec4(data[i])); }}"),
            format!("{start} imageStore(canvas, ivec2(3u - i, 5), imageLoad(canvas, ivec2(id))); }}"),
            format!("{start} data[i] = imageLoad(canvas, ivec2(i, 5)).x; }}"),
        ];
        unsafe {
            [BLEND, CULL_FACE, SCISSOR_TEST, RASTERIZER_DISCARD, DEPTH_TEST]
                .into_iter()
                .for_each(|it| gl.enable(it));
            gl.cull_face(FRONT_AND_BACK);
            gl.scissor(9, 9, 1, 1);
            gl.viewport(3, 4, 5, 6);
            gl.color_mask(false, true, false, true);
            gl.blend_func(ZERO, ZERO);
            gl.pixel_store_i32(UNPACK_SKIP_PIXELS, 3);
            gl.bind_buffer(PIXEL_UNPACK_BUFFER, Some(buffer(&rig, &[0])));
            gl.bind_sampler(0, gl.create_sampler().ok());
            gl.active_texture(TEXTURE1);
            if name.starts_with("gl4.5") {
                gl.enable(COLOR_LOGIC_OP);
                gl.enable(CLIP_DISTANCE0);
                gl.polygon_mode(FRONT_AND_BACK, LINE);
                let control: extern "system" fn(u32, u32) =
                    std::mem::transmute(rig.loader()(c"glClipControl"));
                control(UPPER_LEFT, ZERO_TO_ONE);
            }
            for text in chain {
                let program = kernel(&rig, &text);
                rig.shim.use_program(&program);
                assert_kept(&rig, &text, || rig.shim.dispatch(&program, [1; 3]).unwrap());
                assert!(
                    taken(&rig) != Some(CpuKernel) || name.starts_with("gles") && text.contains("atomic"),
                    "{name}: {text}"
                );
            }
        }
        assert_eq!(words(&rig, data)[7..], [40, 31, 222, 213], "{name}");
    }
}

#[test]
fn a_query_counts_nothing_and_a_discarded_dispatch_changes_nothing() {
    let rig = Rig::with_target("gl3.3-bare", 0);
    let (gl, data) = (rig.gl(), bind_data(&rig, &[1, 2, 3, 4]));
    let programs =
        ["data[i] += 10u;", "data[3u - i] += 10u;", "atomicAdd(data[i], 10u);"].map(|it| kernel(&rig, it));
    unsafe {
        let dispatch_all = || programs.iter().for_each(|it| rig.shim.dispatch(it, [1; 3]).unwrap());
        let queries = [glow::PRIMITIVES_GENERATED, glow::SAMPLES_PASSED].map(|target| {
            let query = gl.create_query().unwrap();
            gl.begin_query(target, query);
            dispatch_all();
            gl.end_query(target);
            assert_eq!(gl.get_query_parameter_u32(query, glow::QUERY_RESULT), 0);
            query
        });
        dispatch_all();
        let begin: extern "system" fn(u32, u32) =
            std::mem::transmute(rig.loader()(c"glBeginConditionalRender"));
        let end: extern "system" fn() = std::mem::transmute(rig.loader()(c"glEndConditionalRender"));
        begin(queries[1].0.get(), glow::QUERY_WAIT);
        dispatch_all();
        end();
    }
    assert_eq!(words(&rig, data)[7..], [91, 92, 93, 94]);
}

#[test]
fn bindings_that_overlap_go_to_the_processor_and_those_that_only_share_a_buffer_do_not() {
    for name in ["gles3.0-bare", "gl3.3-bare"] {
        let rig = Rig::open(name);
        let (program, step) = (
            kernel(&rig, "data[i] = 50u + i; data[i] += given[i + 7u];"),
            rig.shim.block_offset_alignment(BlockKind::Storage),
        );
        let second = step.max(64) / 4;
        for (given, rung, expected) in [(second, CpuKernel, [100, 102, 104]), (0, GatherKernel, [51, 52, 53])]
        {
            let shared = buffer(&rig, &vec![1; 2 * second]);
            for (binding, first, count) in [(0, second, 10), (2, given, 11)] {
                rig.shim
                    .bind_block_range(BlockKind::Storage, binding, shared, 4 * first..4 * (first + count))
                    .unwrap();
            }
            unsafe { rig.shim.dispatch(&program, [1; 3]) }.unwrap();
            let mut all = vec![1; 2 * second];
            all[second + 7..][..3].copy_from_slice(&expected);
            assert_eq!((taken(&rig), words(&rig, shared)), (Some(rung), all), "{name}");
        }
    }
}

#[test]
fn an_image_that_is_also_sampled_is_not_drawn_to_directly() {
    let rig = Rig::open("gles3.0-bare");
    let (gl, texture) = (rig.gl(), rig.texture(glow::RGBA8));
    rig.shim.bind_image(0, Some(ImageBinding::new(texture, glow::TEXTURE_2D, glow::RGBA8))).unwrap();
    rig.framebuffer(&[(glow::COLOR_ATTACHMENT0, crate::rig::Image::Texture(texture))]);
    let text = format!(
        "uniform sampler2D same; {PAINT} imageStore(canvas, ivec2(id), 2.0 * texelFetch(same, ivec2(id), 0)); }}"
    );
    unsafe {
        gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.2; 4]);
        rig.shim.dispatch(&kernel(&rig, &text), [6, 24, 1]).unwrap();
    }
    assert_eq!(taken(&rig), Some(ScatterKernel));
    rig.assert_all([102; 4]);
}

#[test]
fn a_large_dispatch_goes_in_tiles_with_bounded_memory() {
    const COUNT: u32 = 5_000_000;
    for name in ["gles3.0-bare", "gl3.3-bare"] {
        let rig = Rig::open(name);
        let (shim, data) = (spy::shim(&rig), buffer(&rig, &vec![3; 8 + COUNT as usize]));
        shim.bind_block_buffer(BlockKind::Storage, 0, Some(data)).unwrap();
        let text = "for (uint k = 0u; k < 5u; k++) data[5u * i + k] += 5u * i + k;";
        let program = shim.program(&[source("local_size_x = 100", text)]).unwrap();
        spy::with(|spy| spy.largest_buffer = 0);
        unsafe { shim.dispatch(&program, [COUNT / 500, 1, 1]) }.unwrap();
        assert!(
            shim.polyfills_used().contains(GatherKernel) && spy::with(|spy| spy.largest_buffer) <= 16 << 20
        );
        assert!(words(&rig, data)[7..].iter().copied().eq((3..COUNT + 3).chain([3])), "{name}");
    }
}

#[test]
fn many_points_go_to_the_processor_on_a_software_driver_and_in_tiles_on_any_other() {
    const COUNT: u32 = 100_000;
    let rig = Rig::open("gl3.3-bare");
    let mut profile = serde_json::to_value(rig.shim.caps()).unwrap();
    profile["driver"]["renderer"] = "Radeon".into();
    profile["driver"]["vendor"] = "AMD".into();
    let hardware = unsafe { glfit::Shim::with_caps(rig.loader(), serde_json::from_value(profile).unwrap()) };
    // The logs have 44 words for each invocation, so there are two tiles; and one word's bytes would overflow a float.
    let text = format!(
        "uint at = {COUNT}u - 1u - i; atomicAdd(head, 0x00ffffffu); data[at] = 2u * data[at] + i;
        for (int k = 0; k < 20; k++) if (i == 99999u) few[k % 6] = uint(k);"
    );
    for (shim, rung) in [(&rig.shim, CpuKernel), (&hardware, BlendedAtomics)] {
        let data = buffer(&rig, &vec![1; 7 + COUNT as usize]);
        shim.bind_block_buffer(BlockKind::Storage, 0, Some(data)).unwrap();
        let program = shim.program(&[source("local_size_x = 100", &text)]).unwrap();
        unsafe { shim.dispatch(&program, [COUNT / 100, 1, 1]) }.unwrap();
        let start = [COUNT.wrapping_mul(0x00ff_ffff) + 1, 18, 19, 14, 15, 16, 17];
        assert!(shim.polyfills_used().contains(rung), "{:?}", shim.polyfills_used());
        assert!(words(&rig, data).into_iter().eq(start.into_iter().chain((2..COUNT + 2).rev())), "{rung:?}");
    }
}
