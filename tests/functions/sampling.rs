//! Every polyfilled way of reading a texture, against the driver's own.

use crate::gpu::*;
use glfit::{DrawError, Feature, Options};
use glow::*;

/// What the pictures are drawn with.
#[derive(Clone, Copy)]
struct Scene<'a> {
    sampler: &'a str,
    shape: Shape,
    /// The parameters of the texture for each picture. Later ones add to earlier ones.
    states: &'a [&'a [(u32, u32)]],
    is_seamless: bool,
}

const FILTERS: [[(u32, u32); 2]; 2] = [
    [(TEXTURE_MIN_FILTER, LINEAR_MIPMAP_LINEAR), (TEXTURE_MAG_FILTER, LINEAR)],
    [(TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST), (TEXTURE_MAG_FILTER, NEAREST)],
];
const WRAPS: [[(u32, u32); 2]; 3] = [
    [(TEXTURE_WRAP_S, REPEAT), (TEXTURE_WRAP_T, MIRRORED_REPEAT)],
    [(TEXTURE_WRAP_S, CLAMP_TO_EDGE), (TEXTURE_WRAP_T, REPEAT)],
    [(TEXTURE_WRAP_S, MIRRORED_REPEAT), (TEXTURE_WRAP_T, CLAMP_TO_BORDER)],
];
const EVERY_STATE: &[&[(u32, u32)]] = &[&WRAPS[0], &FILTERS[0], &WRAPS[1], &FILTERS[1], &WRAPS[2]];
const UNFILTERED: &[&[(u32, u32)]] = &[&WRAPS[0], &WRAPS[1], &FILTERS[1]];

impl<'a> Scene<'a> {
    fn new(sampler: &'a str) -> Self {
        let is = |part| sampler.contains(part);
        let (target, size, levels) = match () {
            _ if is("CubeArray") => (TEXTURE_CUBE_MAP_ARRAY, [4, 4, 12], 3),
            _ if is("Cube") => (TEXTURE_CUBE_MAP, [4, 4, 1], 3),
            _ if is("Array") => (TEXTURE_2D_ARRAY, [7, 5, 3], 3),
            _ if is("3D") => (TEXTURE_3D, [7, 5, 4], 3),
            _ if is("Rect") => (TEXTURE_RECTANGLE, [7, 5, 1], 1),
            _ => (TEXTURE_2D, [7, 5, 1], 3),
        };
        let (format, states) = match () {
            _ if is("Shadow") => (DEPTHS, EVERY_STATE),
            _ if is("usampler") => (WORDS, UNFILTERED),
            _ => (BYTES, EVERY_STATE),
        };
        Self { sampler, shape: Shape { target, format, size, levels }, states, is_seamless: true }
    }

    fn states(self, states: &'a [&'a [(u32, u32)]]) -> Self {
        Self { states, ..self }
    }

    /// `p` runs from well before the texture to well after it, `d` points every way, and `i` counts pixels.
    fn pictures(&self, gpu: &Gpu, call: &str, feature: Option<Feature>) -> Result<Vec<f32>, DrawError> {
        let source = format!(
            "#extension GL_EXT_texture_shadow_lod : enable
            uniform {} s; out vec4 o;
            const ivec2 four[4] = ivec2[4](ivec2(-3, 1), ivec2(2, 7), ivec2(0), ivec2(5, -8));
            void main() {{
                ivec2 i = ivec2(gl_FragCoord.xy);
                vec2 p = gl_FragCoord.xy * vec2(0.14319, 0.13771) - 1.2137;
                vec3 d = vec3(sin(p.x * 3.0), cos(p.y * 2.0), sin(p.x * 2.0 + p.y * 5.0));
                o = vec4({call});
            }}",
            self.sampler
        );
        let program = gpu.link(&source, &Options::default());
        assert!(feature.is_none_or(|feature| program.plan().polyfills(feature)), "`{call}` is native");
        gpu.noise(3, self.shape);
        gpu.set(&program, "s", 3);
        if !gpu.shim.caps().glsl().es {
            let gl = gpu.shim.gl();
            // SAFETY: the context is current.
            unsafe {
                if self.is_seamless {
                    gl.enable(TEXTURE_CUBE_MAP_SEAMLESS)
                } else {
                    gl.disable(TEXTURE_CUBE_MAP_SEAMLESS)
                }
            }
        }
        let mut all = Vec::new();
        for state in self.states {
            gpu.parameters(self.shape.target, state);
            all.extend(gpu.draw(&program, FLOATS, [24, 24])?.concat().into_iter().map(f32::from_bits));
        }
        Ok(all)
    }

    /// `steps` is the error allowed, in 255ths.
    fn compare(&self, feature: Feature, contexts: &[&str], steps: f32, calls: &[&str]) {
        let native = Gpu::open("gl4.5", &[]);
        let expected: Vec<_> = calls.iter().map(|call| self.pictures(&native, call, None).unwrap()).collect();
        drop(native);
        for context in contexts {
            let gpu = Gpu::open(context, &[feature]);
            for (call, expected) in calls.iter().zip(&expected) {
                assert!(expected.iter().any(|value| *value != expected[0]), "`{call}` draws nothing");
                let actual = self.pictures(&gpu, call, Some(feature)).unwrap();
                let pairs = actual.iter().zip(expected).enumerate();
                let wrong: Vec<_> =
                    pairs.filter(|(_, (a, b))| a.is_nan() || (*a - *b).abs() > steps / 255.0).collect();
                assert!(
                    wrong.is_empty(),
                    "`{call}` of a {} on {context}: {} wrong, first {:?}",
                    self.sampler,
                    wrong.len(),
                    wrong[0]
                );
            }
        }
    }

    fn refuses(&self, feature: Feature, context: &str, call: &str, cause: &str) {
        let error =
            self.pictures(&Gpu::open(context, &[feature]), call, Some(feature)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

const GATHERING: [&str; 2] = ["gl3.3-bare", "gles3.0-bare"];
const LEGACY: [&str; 2] = ["gl2.1-bare", "gles2.0-bare"];
/// Less than any two texels differ by.
const EXACT: f32 = 0.01;

/// Every form of gather, where `place` is the place with any reference value.
fn every_gather(scene: Scene, contexts: &[&str], place: &str) {
    let component = if scene.shape.format == DEPTHS { "" } else { ", 2" };
    let calls = [
        (Feature::GatherComponents, format!("textureGather(s, {place}{component})")),
        (Feature::GatherOffsets, format!("textureGatherOffset(s, {place}, i / 3 - 4{component})")),
        (Feature::GatherOffsets, format!("textureGatherOffsets(s, {place}, four{component})")),
    ];
    for (feature, call) in &calls[..if scene.sampler.contains("Cube") { 1 } else { 3 }] {
        scene.compare(*feature, contexts, EXACT, &[call]);
    }
}

#[test]
fn gathers_of_colours() {
    let scene = Scene::new("sampler2D");
    scene.compare(
        Feature::TextureGather,
        &ALL,
        EXACT,
        &["textureGather(s, p)", "textureGatherOffset(s, p, ivec2(-2, 3))"],
    );
    every_gather(scene, &ALL, "p");
    every_gather(Scene::new("usampler2D"), &GATHERING, "p");
    every_gather(Scene::new("sampler2DArray"), &GATHERING, "vec3(p, d.x * 3.0)");
    every_gather(
        Scene::new("sampler2DRect").states(&[&[(TEXTURE_MAG_FILTER, LINEAR)]]),
        &["gl3.3-bare"],
        "p * 4.0",
    );
}

#[test]
fn gathers_of_comparisons() {
    every_gather(Scene::new("sampler2DShadow"), &GATHERING, "p, d.z * 0.4 + 0.5");
    every_gather(Scene::new("sampler2DArrayShadow"), &GATHERING, "vec3(p, d.x * 3.0), 0.5");
    every_gather(Scene::new("sampler2DRectShadow").states(&[&[]]), &["gl3.3-bare"], "p * 4.0, 0.5");
}

#[test]
fn gathers_of_cube_maps() {
    let seamless = |sampler| Scene::new(sampler).states(&[&[], &FILTERS[0]]);
    every_gather(seamless("samplerCube"), &GATHERING, "d");
    every_gather(seamless("samplerCubeArray"), &["gl4.5"], "vec4(d, p.x)");
    // llvmpipe's own gather clamps to the face whatever the wrap mode, so `gpu-tests/` has `GL_REPEAT`.
    const EDGES: [(u32, u32); 2] = [(TEXTURE_WRAP_S, CLAMP_TO_EDGE), (TEXTURE_WRAP_T, MIRRORED_REPEAT)];
    let apart = |sampler| Scene { is_seamless: false, ..Scene::new(sampler).states(&[&EDGES, &FILTERS[0]]) };
    every_gather(apart("samplerCube"), &["gl3.3-bare", "gl2.1-bare"], "d");
    every_gather(apart("samplerCubeShadow"), &["gl3.3-bare"], "d, 0.5");
    every_gather(apart("samplerCubeArrayShadow").states(&[&EDGES]), &["gl4.5"], "vec4(d, p.x), 0.5");
}

#[test]
fn shadow_levels() {
    let nearest: &[&[_]] = &[&FILTERS[1]];
    let calls = [
        "textureLod(s, vec4(p, d.x * 3.0, 0.5), float(i.x / 8))",
        "textureLodOffset(s, vec4(p, 1.0, 0.5), float(i.y / 8), ivec2(1, -2))",
        "texture(s, vec4(p, 1.0, 0.5), 1.0)",
        "textureOffset(s, vec4(p, 1.0, d.x * 0.5 + 0.5), ivec2(1, -2), 1.0)",
    ];
    Scene::new("sampler2DArrayShadow").states(nearest).compare(Feature::ShadowLod, &GATHERING, EXACT, &calls);
    let between = ["textureLod(s, vec4(p, 1.0, 0.5), 0.0)", "textureLod(s, vec4(p, 1.0, 0.5), 1.0)"];
    Scene::new("sampler2DArrayShadow").states(&[&FILTERS[0]]).compare(
        Feature::ShadowLod,
        &GATHERING,
        1.0,
        &between,
    );
    let cube = ["textureLod(s, vec4(d, 0.5), float(i.x / 8))"];
    Scene::new("samplerCubeShadow").states(nearest).compare(Feature::ShadowLod, &GATHERING, EXACT, &cube);
    let layered = ["textureLod(s, vec4(d, p.x), 0.5, 0.0)"];
    Scene::new("samplerCubeArrayShadow").states(&[&[]]).compare(
        Feature::ShadowLod,
        &["gl4.5"],
        EXACT,
        &layered,
    );
}

#[test]
fn fetches() {
    let calls = ["texelFetch(s, i / ivec2(4, 5), 0)", "texelFetchOffset(s, i / 6, 0, ivec2(3, 1))"];
    Scene::new("sampler2D").compare(Feature::TexelAccess, &LEGACY, EXACT, &calls);
    let mipmapped = |sampler| Scene::new(sampler).states(&[&FILTERS[0], &FILTERS[1]]);
    mipmapped("sampler2D").compare(
        Feature::TexelAccess,
        &["gl2.1"],
        EXACT,
        &["texelFetch(s, i / 12, i.x / 3 - i.x / 6 * 2)"],
    );
    mipmapped("sampler3D").compare(
        Feature::TexelAccess,
        &["gl2.1"],
        EXACT,
        &["texelFetch(s, i.xyx / 12, 1)"],
    );
    let layered = ["texelFetchOffset(s, i.xyx / 12, 1, ivec2(1, 0))"];
    mipmapped("sampler2DArray").compare(Feature::TexelAccess, &GATHERING, EXACT, &layered);
}

#[test]
fn offsets() {
    let plain: &[&[_]] = &[&WRAPS[0], &WRAPS[1]];
    let calls = [
        "textureOffset(s, p, ivec2(2, -3))",
        "textureProjOffset(s, vec4(p * 2.0, 9.0, 2.0), ivec2(-8, 7), 1.0)",
    ];
    Scene::new("sampler2D").states(plain).compare(Feature::TexelAccess, &LEGACY, EXACT, &calls);
    let calls = [
        "textureGradOffset(s, p, p, p, ivec2(1, 2))",
        "textureProjLodOffset(s, vec3(p, 0.5), 1.0, ivec2(1, 2))",
    ];
    Scene::new("sampler2D").states(plain).compare(Feature::TexelAccess, &["gl2.1"], EXACT, &calls);
    let base = ["textureLodOffset(s, p, 0.0, ivec2(1, 2))"];
    Scene::new("sampler2D").states(UNFILTERED).compare(Feature::TexelAccess, &["gl2.1"], EXACT, &base);
}

#[test]
fn draws_that_would_be_wrong_are_refused() {
    let flat = Scene::new("sampler2D");
    flat.refuses(Feature::TexelAccess, "gles2.0-bare", "textureOffset(s, p, ivec2(1))", "without mipmaps");
    let bounded = flat.states(&[&FILTERS[0], &[(TEXTURE_MIN_LOD, 1)]]);
    bounded.refuses(Feature::TextureGather, "gles3.0-bare", "textureGather(s, p)", "GL_TEXTURE_MIN_LOD");
    bounded.refuses(Feature::TexelAccess, "gl2.1", "texelFetch(s, i, 1)", "bounds on the LOD");
    let bordered = Scene { is_seamless: false, ..Scene::new("samplerCube") };
    bordered.refuses(Feature::TextureGather, "gl3.3-bare", "textureGather(s, d)", "border");
    let call = "textureLod(s, vec4(d, 0), 0.5, 1.0)";
    Scene::new("samplerCubeArrayShadow").refuses(Feature::ShadowLod, "gl4.5", call, "can't choose a level");
}
