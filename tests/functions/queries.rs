//! The queries of textures, from uniforms that follow the app's samplers and bindings.

use crate::gpu::*;
use glfit::{Caps, DiagnosticKind, Feature, Options, Source, translate};
use glow::HasContext;

#[test]
fn sizes_follow_samplers_through_arrays_structs_and_functions() {
    let source = "struct Light { float power; sampler2D cookie; sampler2D maps[2]; };
        uniform Light lights[2]; uniform sampler2D alone; uniform int one; out vec4 o;
        int width(sampler2D s) { return textureSize(s, 0).x; }
        int of_array(sampler2D maps[2], int at) { return width(maps[at]); }
        int of_light(Light light) { return of_array(light.maps, one) + 100 * width(light.cookie); }
        void main() {
            int i = one;
            int stepped = textureSize(lights[i--].maps[0], i).x;
            o = vec4(width(alone), of_light(lights[one]), of_light(lights[0]), stepped + 100 * i);
        }";
    let names = [
        "lights[0].cookie",
        "lights[0].maps[0]",
        "lights[0].maps[1]",
        "lights[1].cookie",
        "lights[1].maps[0]",
        "lights[1].maps[1]",
        "alone",
    ];
    for context in ALL {
        let gpu = Gpu::open(context, &[Feature::TexelAccess]);
        let program = gpu.link(source, &Options::default());
        gpu.set(&program, "one", 1);
        for (unit, name) in (0..).zip(names) {
            gpu.noise(unit, Shape::flat(BYTES, 10 + unit as i32, 1));
            gpu.set(&program, name, unit as i32);
        }
        assert_eq!(gpu.pixel(&program), Ok([16.0, 1315.0, 1012.0, 14.0]), "{context}");
        gpu.set(&program, "alone", 1);
        gpu.noise(3, Shape::flat(BYTES, 7, 1));
        assert_eq!(gpu.pixel(&program), Ok([11.0, 715.0, 1012.0, 14.0]), "{context}");
    }
}

#[test]
fn sizes_halve_with_the_level() {
    let source = "uniform sampler2D s; out vec4 o;
        void main() { o = vec4(textureSize(s, int(gl_FragCoord.x)), 0, 0); }";
    for context in ["gl2.1-bare", "gles2.0-bare"] {
        let gpu = Gpu::open(context, &[]);
        let program = gpu.link(source, &Options::default());
        gpu.noise(0, Shape { levels: 11, ..Shape::flat(BYTES, 2047, 8) });
        let expected =
            (0..11).map(|level| [2047 >> level, (8 >> level).max(1), 0, 0].map(|it| (it as f32).to_bits()));
        assert_eq!(gpu.draw(&program, FLOATS, [11, 1]).unwrap(), Vec::from_iter(expected));
    }
}

#[test]
fn a_size_that_es2_was_not_given_is_refused() {
    let gpu = Gpu::open("gles2.0-bare", &[]);
    let source = "uniform sampler2D s; out vec4 o; void main() { o = textureSize(s, 0).xyxy; }";
    let program = gpu.link(source, &Options::default());
    let texture = gpu.texture(0, Shape::flat(BYTES, 8, 2), |count| vec![0; count]);
    assert!(gpu.pixel(&program).unwrap_err().to_string().contains("set_texture_size"));
    gpu.shim.set_texture_size(texture, [8, 2, 1]);
    assert_eq!(gpu.pixel(&program), Ok([8.0, 2.0, 8.0, 2.0]));
    gpu.shim.forget_texture(texture);
    assert!(gpu.pixel(&program).is_err());
}

#[test]
fn levels_are_those_that_can_be_sampled() {
    use glow::*;
    let source = "uniform sampler2D s; out vec4 o; void main() { o = vec4(textureQueryLevels(s)); }";
    for context in ["gl4.5", "gl3.3", "gles3.0-bare", "gles3.1-bare"] {
        let gpu = Gpu::open(context, if context == "gl3.3" { &[Feature::TextureLevels] } else { &[] });
        let program = gpu.link(source, &Options::default());
        let levels = |parameters: &[_]| {
            gpu.parameters(TEXTURE_2D, parameters);
            gpu.pixel(&program).unwrap()[0]
        };
        gpu.noise(0, Shape { levels: 5, ..Shape::flat(BYTES, 3, 16) });
        assert_eq!(levels(&[(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST)]), 5.0, "{context}");
        assert_eq!(levels(&[(TEXTURE_BASE_LEVEL, 1)]), 4.0, "{context}");
        assert_eq!(levels(&[(TEXTURE_MAX_LEVEL, 2)]), 2.0, "{context}");
        // SAFETY: the context is current.
        unsafe {
            gpu.shim.gl().bind_texture(TEXTURE_2D, gpu.shim.gl().create_texture().ok());
            gpu.shim.gl().tex_storage_2d(TEXTURE_2D, 3, RGBA8, 32, 32);
        }
        assert_eq!(levels(&[]), 3.0, "{context}");
        assert_eq!(levels(&[(TEXTURE_BASE_LEVEL, 1)]), 2.0, "{context}");
    }
}

#[test]
fn image_sizes_are_those_of_the_bound_level() {
    let source = "layout(rgba8, binding = 1) readonly uniform image2DArray layers;
        layout(rgba8, binding = 2) writeonly uniform imageCube cube; out vec4 o;
        void main() { o = vec4(imageSize(layers), imageSize(cube).y); }";
    let gpu = Gpu::open("gl4.2-bare", &[]);
    let program = gpu.link(source, &Options::default());
    assert!(program.plan().polyfills(Feature::ImageSize));
    for (unit, target, size) in
        [(1, glow::TEXTURE_2D_ARRAY, [8, 6, 3]), (2, glow::TEXTURE_CUBE_MAP, [10, 10, 1])]
    {
        let texture =
            gpu.texture(0, Shape { target, format: BYTES, size, levels: 4 }, |count| vec![0; count]);
        // SAFETY: the context is current.
        unsafe {
            gpu.shim.gl().bind_image_texture(unit, Some(texture), 1, true, 0, glow::READ_WRITE, glow::RGBA8)
        };
    }
    assert_eq!(gpu.pixel(&program), Ok([4.0, 3.0, 3.0, 5.0]));
}

/// Each routine compiles for each texture that it takes, or the call is refused for a missing feature.
#[test]
fn every_shape_is_translated_or_refused() {
    let shapes = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray ExternalOES \
        1DShadow 2DShadow CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow";
    let mut calls = vec!["textureSize(s)", "textureSize(s, 1)", "textureQueryLevels(s)", "textureSamples(s)"];
    let placed = [
        "texelFetch(s, I)",
        "texelFetch(s, I, 0)",
        "texelFetchOffset(s, I, 1, O)",
        "texelFetchOffset(s, I, O)",
        "textureOffset(s, F, O)",
        "textureProjOffset(s, F, O)",
        "textureLodOffset(s, F, 1.0, O)",
        "textureGather(s, F)",
        "textureGather(s, F, 0.5)",
        "textureLod(s, F, 1.0)",
    ];
    let sizes = [("float", "int"), ("vec2", "ivec2"), ("vec3", "ivec3"), ("vec4", "ivec4")];
    let mut spelled = Vec::new();
    for ((float, int), (_, offset)) in sizes.iter().flat_map(|a| sizes[..3].iter().map(move |b| (a, b))) {
        spelled.extend(placed.map(|call| {
            let call = call.replace(", F", &format!(", {float}(1)")).replace(", I", &format!(", {int}(1)"));
            call.replace(", O", &format!(", {offset}(1)"))
        }));
    }
    spelled.sort();
    spelled.dedup();
    calls.extend(spelled.iter().map(String::as_str));
    let named = |name: &str| Caps::named(name.parse().unwrap());
    let targets = [
        named("gl4.0").without(&["texel-access".parse().unwrap()]).unwrap(),
        named("gl3.3"),
        named("gles2.0"),
    ];
    let mut translated = 0;
    for (shape, call) in
        shapes.split_whitespace().flat_map(|shape| calls.iter().map(move |call| (shape, call)))
    {
        let source = Source::vertex(format!(
            "#version 450\n#extension GL_EXT_texture_shadow_lod : enable
            #extension GL_OES_EGL_image_external_essl3 : enable
            uniform sampler{shape} s; void main() {{ gl_Position.x = float({call}); }}"
        ));
        if glfit::check(&source, &Options::default()).is_err() {
            continue;
        }
        for caps in &targets {
            match translate(std::slice::from_ref(&source), caps, &Options::default()) {
                Ok(_) => translated += 1,
                Err(refusal) => {
                    let is_lack = |kind| {
                        matches!(kind, DiagnosticKind::MissingFeature(_) | DiagnosticKind::Unsupported)
                    };
                    assert!(refusal.errors().all(|error| is_lack(error.kind)), "{refusal}");
                }
            }
        }
    }
    assert!(translated > 150, "only {translated} were translated");
}
