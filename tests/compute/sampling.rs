//! Texture lookups of every kind.

use crate::device::{Device, Job, random_words};
use glow::*;

/// Each sampler type, with its target, its size and its lookups. `p` is in [-1.5, 2.5), `d` is any direction, `r` is in
/// [0, 1), `lod` is in [-1, 4), and `i` is 0 or 1.
const KINDS: &[(&str, u32, [i32; 3], &[&str])] = &[
    (
        "sampler1D",
        TEXTURE_1D,
        [8, 1, 1],
        &["texture(t, p.x)", "textureProjLodOffset(t, vec4(p.xyz, 2), lod, -3)"],
    ),
    (
        "sampler1DArray",
        TEXTURE_1D_ARRAY,
        [8, 3, 1],
        &["textureLod(t, p.xy, lod)", "texelFetch(t, i.xy, 1)", "textureSize(t, 1), 0, 0"],
    ),
    (
        "sampler2D",
        TEXTURE_2D,
        [8, 6, 1],
        &[
            "texture(t, p.xy)",
            "textureLod(t, p.xy, lod)",
            "textureOffset(t, p.xy, ivec2(-2, 3))",
            "textureProj(t, vec3(p.xy, 0.5))",
            "textureGrad(t, p.xy, vec2(0.25, 0), vec2(0, 0.1))",
            "texelFetchOffset(t, i.xy, 1, ivec2(2, 1))",
            "textureQueryLevels(t)",
            "textureGather(t, p.xy, 2)",
            "textureGatherOffset(t, p.xy, i.zw)",
            "textureGatherOffsets(t, p.xy, ivec2[](ivec2(0), ivec2(1, 2), ivec2(-3, 0), ivec2(2)), 1)",
            "textureSize(t, int(gl_WorkGroupID.x % 3u)), 0, 0",
        ],
    ),
    (
        "sampler2DArray",
        TEXTURE_2D_ARRAY,
        [4, 4, 3],
        &["textureLod(t, p.xyz, lod)", "textureGather(t, p.xyz)", "textureSize(t, 1), 0"],
    ),
    (
        "sampler3D",
        TEXTURE_3D,
        [4, 6, 8],
        &["textureLodOffset(t, p.xyz, lod, ivec3(1, 0, -1))", "texelFetch(t, i.xyz, 1)"],
    ),
    (
        "sampler2DRect",
        TEXTURE_RECTANGLE,
        [5, 3, 1],
        &["texture(t, p.xy * 3.0)", "texelFetch(t, i.xy)", "textureSize(t), 0, 0"],
    ),
    (
        "samplerCube",
        TEXTURE_CUBE_MAP,
        [4, 4, 6],
        &["texture(t, d)", "textureLod(t, d, lod)", "textureGather(t, d, 3)"],
    ),
    (
        "samplerCubeArray",
        TEXTURE_CUBE_MAP_ARRAY,
        [4, 4, 12],
        &["textureLod(t, vec4(d, p.w), lod)", "textureSize(t, 0), 0"],
    ),
    ("usampler2D", TEXTURE_2D, [8, 4, 1], &["textureLod(t, p.xy, lod)", "textureGather(t, p.xy, 1)"]),
    (
        "sampler2DShadow",
        TEXTURE_2D,
        [8, 4, 1],
        &[
            "textureLod(t, vec3(p.xy, r), lod)",
            "textureProj(t, vec4(p.xy, r, 0.5))",
            "textureGather(t, p.xy, r)",
        ],
    ),
    ("sampler2DArrayShadow", TEXTURE_2D_ARRAY, [4, 4, 2], &["texture(t, vec4(p.xyz, r))"]),
    ("samplerCubeArrayShadow", TEXTURE_CUBE_MAP_ARRAY, [4, 4, 12], &["texture(t, vec4(d, p.w), r)"]),
];

/// The filters for minifying and magnifying, the wrap mode, and whether cube maps are seamless.
const STATES: [(u32, u32, u32, bool); 5] = [
    (NEAREST_MIPMAP_NEAREST, NEAREST, REPEAT, false),
    (LINEAR_MIPMAP_LINEAR, LINEAR, MIRRORED_REPEAT, true),
    (LINEAR_MIPMAP_NEAREST, LINEAR, CLAMP_TO_EDGE, false),
    (NEAREST_MIPMAP_LINEAR, LINEAR, CLAMP_TO_BORDER, true),
    (LINEAR, NEAREST, MIRROR_CLAMP_TO_EDGE, true),
];

/// Binds a texture of random texels with three levels, if it can have them.
fn make_texture(gl: &Context, sampler: &str, target: u32, [width, height, depth]: [i32; 3]) {
    let (internal, format, ty) = match sampler {
        _ if sampler.ends_with("Shadow") => (DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT),
        _ if sampler.starts_with('u') => (RGBA32UI, RGBA_INTEGER, UNSIGNED_INT),
        _ => (RGBA32F, RGBA, FLOAT),
    };
    let levels = if target == TEXTURE_RECTANGLE { 1 } else { 3 };
    // SAFETY: the context is current, and no level has more texels than are given.
    unsafe {
        gl.bind_texture(target, gl.create_texture().ok());
        for level in 0..levels {
            let texel =
                |word: u32| if ty == FLOAT { ((word >> 24) as f32 / 256.0).to_bits() } else { word >> 24 };
            let words = Vec::from_iter(random_words(level as u64, 1024).into_iter().map(texel));
            let data = |first: usize| PixelUnpackData::Slice(Some(bytemuck::cast_slice(&words[first..])));
            let [x, y, z] = [width, height, depth].map(|side| (side >> level).max(1));
            let internal = internal as i32;
            match target {
                TEXTURE_1D => gl.tex_image_1d(target, level, internal, x, 0, format, ty, data(0)),
                TEXTURE_1D_ARRAY => {
                    gl.tex_image_2d(target, level, internal, x, height, 0, format, ty, data(0))
                }
                TEXTURE_2D | TEXTURE_RECTANGLE => {
                    gl.tex_image_2d(target, level, internal, x, y, 0, format, ty, data(0))
                }
                TEXTURE_CUBE_MAP => (0..6).for_each(|face| {
                    let data = data(64 * face as usize);
                    gl.tex_image_2d(
                        TEXTURE_CUBE_MAP_POSITIVE_X + face,
                        level,
                        internal,
                        x,
                        y,
                        0,
                        format,
                        ty,
                        data,
                    );
                }),
                TEXTURE_3D => gl.tex_image_3d(target, level, internal, x, y, z, 0, format, ty, data(0)),
                _ => gl.tex_image_3d(target, level, internal, x, y, depth, 0, format, ty, data(0)),
            }
        }
        gl.tex_parameter_i32(target, TEXTURE_MAX_LEVEL, levels - 1);
        if format == DEPTH_COMPONENT {
            gl.tex_parameter_i32(target, TEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE as i32);
        } else if sampler == "sampler2DArray" {
            gl.tex_parameter_i32_slice(
                target,
                TEXTURE_SWIZZLE_RGBA,
                &[BLUE, ONE, RED, GREEN].map(|it| it as i32),
            );
        }
    }
}

fn set_state(gl: &Context, target: u32, (min, mag, wrap, is_seamless): (u32, u32, u32, bool)) {
    let (min, wrap) = match target {
        TEXTURE_RECTANGLE => (mag, if wrap == CLAMP_TO_BORDER { wrap } else { CLAMP_TO_EDGE }),
        // llvmpipe gathers from a cube map that has no linear filter as if it were clamped.
        TEXTURE_CUBE_MAP if wrap == REPEAT => (min, CLAMP_TO_EDGE),
        _ => (min, wrap),
    };
    let wraps = [TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R].map(|name| (name, wrap));
    // SAFETY: the context is current.
    unsafe {
        for (name, value) in [(TEXTURE_MIN_FILTER, min), (TEXTURE_MAG_FILTER, mag)].into_iter().chain(wraps) {
            gl.tex_parameter_i32(target, name, value as i32);
        }
        gl.tex_parameter_f32_slice(target, TEXTURE_BORDER_COLOR, &[0.25, 0.5, 0.75, 0.125]);
        if is_seamless { gl.enable(TEXTURE_CUBE_MAP_SEAMLESS) } else { gl.disable(TEXTURE_CUBE_MAP_SEAMLESS) }
    }
}

#[test]
fn lookups_give_what_the_drivers_do() {
    let (devices, mut failures) = ([Device::cpu(), Device::native()], Vec::new());
    for &(sampler, target, size, lookups) in KINDS {
        let stores =
            lookups.iter().enumerate().map(|(at, it)| format!("results[{at} * 64 + id] = vec4({it});\n"));
        // A driver may share a level among neighbouring invocations, so each work group has one.
        let source = format!(
            "layout(local_size_x = 8) in;
            layout(binding = 0) uniform {sampler} t;
            layout(std430, binding = 0) readonly buffer Given {{ uvec4 given[]; }};
            layout(std430, binding = 1) writeonly buffer Results {{ vec4 results[]; }};
            void main() {{
                uint id = gl_GlobalInvocationID.x;
                vec4 p = (vec4(given[id] >> 22) + 0.37) / 256.0 - 1.5;
                vec3 d = p.xyz - vec3(0.5, 0.5003, 0.5007);
                float r = fract(p.w * 7.0), lod = float(gl_WorkGroupID.x) * 0.65 - 1.0;
                ivec4 i = ivec4(given[id] & 1u);
                {}
            }}",
            String::from_iter(stores)
        );
        let job = Job::new(source, 8, [random_words(9, 256), vec![0; 256 * lookups.len()]]);
        let programs = devices.each_ref().map(|device| {
            make_texture(device.enter(), sampler, target, size);
            (device, device.link(&job))
        });
        for state in &STATES[..if sampler.starts_with('u') { 1 } else { STATES.len() }] {
            let [ours, theirs] = programs.each_ref().map(|(device, program)| {
                set_state(device.enter(), target, *state);
                Vec::from_iter(
                    device.dispatch(program, &job).unwrap().remove(1).into_iter().map(f32::from_bits),
                )
            });
            for (lookup, (ours, theirs)) in lookups.iter().zip(ours.chunks(256).zip(theirs.chunks(256))) {
                // Without a filter between levels, these are undefined past the base (OpenGL 4.6, section 11.1.3.2).
                if state.0 == LINEAR && (lookup.starts_with("texelFetch") || lookup.contains("Levels")) {
                    continue;
                }
                // Filtering weights need have only 8 bits.
                let wrong = Vec::from_iter(
                    (0..256).filter(|at| !(0.0..1.0 / 128.0).contains(&(ours[*at] - theirs[*at]).abs())),
                );
                failures.extend(wrong.first().map(|&at| {
                    format!(
                        "{sampler}, {lookup}, {state:x?}: {} differ; {at} is {}, and not {}",
                        wrong.len(),
                        ours[at],
                        theirs[at]
                    )
                }));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
