//! SPIR-V as glslang compiles it for Vulkan, and as naga writes it.

mod assembly;
mod control_flow;
mod damage;
mod resources;
mod sparse;
mod stages;
mod vulkan_glsl;

use crate::gpu::{Binding, CLEAR, Gpu, Job};
use crate::target;
use glfit::reflection::Slot;
use glfit::{Draw, DrawCommand, Source};
use std::process::Command;

/// What `tool` writes for `input`, which it finds in a file with this extension.
fn run(tool: &str, options: &[&str], extension: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (source, module) = (format!("shader.{extension}"), folder.path().join("out.spv"));
    std::fs::write(folder.path().join(&source), input).unwrap();
    let output =
        Command::new(tool).current_dir(&folder).args(options).arg(source).arg("-o").arg(&module).output();
    let output =
        output.unwrap_or_else(|error| panic!("{tool}: {error}; `scripts/setup --tests` installs it"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    std::fs::read(module).unwrap()
}

fn compile(stage: &str, glsl: &str) -> Vec<u8> {
    run(
        "glslangValidator",
        &["-V", "--target-env", "vulkan1.1"],
        stage,
        format!("#version 450\n{glsl}").as_bytes(),
    )
}

fn optimise(module: &[u8]) -> Vec<u8> {
    run("spirv-opt", &["-O", "--scalar-block-layout"], "spv", module)
}

/// A program in each form that must mean the same: as glslang compiles it, optimised, and as its source.
fn forms(stages: &[(&str, &str)]) -> Vec<Job<'static>> {
    let plain = Vec::from_iter(stages.iter().map(|(stage, glsl)| compile(stage, glsl)));
    let optimised = Vec::from_iter(plain.iter().map(|module| optimise(module)));
    let source = |(stage, glsl): &(&str, &str)| {
        Source::glsl(glfit::Stage::from_name(stage).unwrap(), format!("#version 450\n{glsl}"))
    };
    let [plain, optimised] =
        [plain, optimised].map(|modules| modules.into_iter().map(Source::spirv).collect());
    Vec::from([plain, optimised, stages.iter().map(source).collect()].map(Job::of))
}

/// Covers all of clip space, and comes from WGSL.
fn covered(mut job: Job) -> Job {
    job.sources.insert(0, Job::new("").sources.remove(0));
    job
}

/// The forms of a fragment shader with the output `result`, each after a vertex shader.
fn fragment_forms(glsl: &str) -> impl Iterator<Item = Job<'static>> {
    let cover = "void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }";
    let (extensions, rest) = glsl.split_at(if glsl.starts_with('#') { glsl.find('\n').unwrap() } else { 0 });
    forms(&[
        ("vert", cover),
        ("frag", &format!("{extensions}\nlayout(location = 0) out uvec4 result;\n{rest}")),
    ])
    .into_iter()
}

/// Covers the half of clip space where y is negative.
const VERTEX: &str = "layout(location = 3) out float first;
    void main() {
        first = float(gl_VertexIndex + 5);
        gl_Position = vec4(gl_VertexIndex == 1 ? 9.0 : -1.0, gl_VertexIndex == 2 ? -9.0 : 0.0, 0.25, 1.0);
    }";

const FRAGMENT: &str = "layout(set = 1, binding = 2) uniform sampler2D picture;
    layout(set = 0, binding = 0) uniform Numbers { float scale; float steps[2]; layout(offset = 80) mat3 turn; };
    layout(push_constant) uniform Push { layout(offset = 12) float pushed[2]; };
    layout(constant_id = 4) const int extra = 1;
    layout(location = 0) out uvec4 result;
    float red(sampler2D from) { return texture(from, vec2(0.75)).r + texelFetch(from, ivec2(0), 0).r; }
    void main() { result = uvec4(round(255.0 * red(picture)), scale + steps[1] + turn[1].z, pushed[1], extra); }";

fn program<'a>(fragment: Vec<u8>) -> Job<'a> {
    Job::of(vec![Source::spirv(compile("vert", VERTEX)), Source::spirv(fragment)])
}

#[test]
fn a_module_draws_what_it_draws_under_vulkan() {
    let fragment = "layout(location = 3) flat in float first; layout(location = 0) out uvec4 result;
        void main() { result = uvec4(first, gl_FragCoord.y * 2.0, gl_FragCoord.z * 8.0, gl_FrontFacing); }";
    // Negative y is the top. The corners go right and then up the picture, which is anticlockwise.
    program(compile("frag", fragment)).size(1, 2).draws(&[[5, 1, 2, 1], CLEAR]);
}

#[test]
fn combined_samplers_blocks_push_constants_and_specialisation() {
    let texture = Binding::Colour(glow::TEXTURE_2D, [2, 1], vec![vec![3, 0, 0, 0, 40, 0, 0, 0]]);
    let mut job = program(compile("frag", FRAGMENT)).size(1, 2).bind("picture", texture);
    job.options.overrides.insert("4".to_owned(), 9.0);
    job.clone().data((1..40).map(|i| (i as f32).to_bits())).draws(&[[43, 1 + 9 + 27, 5, 9], CLEAR]);

    let resources =
        glfit::translate(&job.sources, &target("gl3.3"), &job.options).unwrap().reflection.resources;
    let slots: Vec<_> = resources.iter().map(|resource| (&*resource.name, &resource.slots[..])).collect();
    assert_eq!(
        slots,
        [("Numbers", &[Slot::UniformBuffer(0)][..]), ("picture", &[Slot::Texture(0), Slot::Sampler(0)])]
    );
}

#[test]
fn a_shadow_sampler_and_a_separate_one() {
    let fragment = "layout(binding = 0) uniform sampler2DShadow shadow; layout(binding = 1) uniform texture2D depths;
        layout(binding = 2) uniform samplerShadow less; layout(location = 0) out uvec4 result;
        void main() { result = uvec4(texture(shadow, vec3(0.5, 0.5, 0.25)), texture(sampler2DShadow(depths, less), vec3(0.75)), 0, 0); }";
    let depths = Binding::Depth(glow::TEXTURE_2D, [1, 1], vec![0.5]);
    let less = Binding::Sampler(glow::NEAREST, glow::REPEAT, glow::LESS);
    let job = program(compile("frag", fragment))
        .size(1, 2)
        .bind("shadow", depths.clone())
        .bind("shadow", less.clone());
    job.bind("depths", depths).bind("less", less).draws(&[[1, 0, 0, 0], CLEAR]);
}

#[test]
fn matrices_arrays_and_blocks_pass_between_stages() {
    let varyings = |way| {
        format!(
            "layout(location = 1) {way} Link {{ mat2 m; flat ivec2 pairs[2]; }} link; layout(location = 6) {way} float last[2];"
        )
    };
    let vertex = format!(
        "{} void main() {{
            link.m = mat2(1, 2, 3, 4); link.pairs = ivec2[](ivec2(5, 6), ivec2(7, 8)); last = float[](9, 10);
            gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
        }}",
        varyings("out")
    );
    let fragment = format!(
        "{} layout(location = 0) out uvec4 result;
        void main() {{ result = uvec4(round(link.m[1]), link.pairs[1].x, round(last[1])); }}",
        varyings("in")
    );
    Job::of(vec![Source::spirv(compile("vert", &vertex)), Source::spirv(compile("frag", &fragment))])
        .draws(&[[3, 4, 7, 10]]);
}

#[test]
fn draw_parameters() {
    let vertex = "#extension GL_ARB_shader_draw_parameters : require
        layout(location = 0) flat out ivec3 numbers;
        void main() {
            numbers = ivec3(gl_InstanceIndex, gl_BaseInstanceARB, gl_DrawIDARB);
            gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
        }";
    let fragment = "layout(location = 0) flat in ivec3 numbers; layout(location = 0) out uvec4 result;
        void main() { result = uvec4(numbers, 0); }";
    let commands = [DrawCommand::new(0..3), DrawCommand::new(0..3).instances(4..7)];
    let job = Job::of(vec![Source::spirv(compile("vert", vertex)), Source::spirv(compile("frag", fragment))]);
    Job { draw: Draw::multi(glow::TRIANGLES, None, &commands), ..job }.draws(&[[6, 4, 1, 0]]);
}

#[test]
fn the_modulus_is_exact_and_takes_the_divisors_sign() {
    let fragment =
        "layout(binding = 0) uniform Operands { ivec4 a, b; }; layout(location = 0) out uvec4 result;
        void main() { result = uvec4(a.x % b.x, a.yzw % b.yzw); }";
    let operands = [2_000_000_007, -7, 7, -6, 10, 3, -3, 3].map(i32::cast_unsigned);
    program(compile("frag", fragment)).size(1, 2).data(operands).draws(&[[7, 2, -2i32 as u32, 0], CLEAR]);
}

#[test]
fn specialisation_reaches_expressions_arrays_and_the_workgroup() {
    let compute = "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int count = 1;
        layout(constant_id = 2) const float gain = 1.0; layout(constant_id = 3) const bool on = false;
        layout(binding = 0) buffer Result { uint invocations, cells, product, chosen; };
        shared uint scratch[count * 2 + 1];
        void main() {
            atomicAdd(invocations, 1u); cells = scratch.length(); product = uint(gain * gl_WorkGroupSize.x);
            chosen = on && count > 2 ? 7 : 8;
        }";
    let mut job = Job::of(vec![Source::spirv(compile("comp", compute))]);
    job.options.overrides = [("0", 6.0), ("count", 4.0), ("2", 1.5), ("on", 1.0)]
        .map(|(key, value)| (key.to_owned(), value))
        .into();
    assert_eq!(Gpu::open("gl4.5").dispatch(&job), [6, 9, 9, 7]);
}

#[test]
fn nagas_spirv_is_as_upright_as_its_wgsl() {
    let wgsl = "@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(select(-1.0, 9.0, i == 1), select(0.0, 9.0, i == 2), 0.5, 1); }
        @fragment fn fs() -> @location(0) vec4u { return vec4u(1); }";
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    for source in [
        Source::wgsl(wgsl),
        Source::spirv(crate::gpu::bytes(&words)),
        Source::spirv(crate::gpu::bytes(&swapped)),
    ] {
        assert_eq!(
            Gpu::open("gl4.5").draw(&Job::of(vec![source]).size(1, 2)).unwrap().pixels,
            [[1; 4], CLEAR]
        );
    }
}

#[test]
fn a_points_coordinates_start_at_its_top_left() {
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }";
    let fragment = "layout(location = 0) out uvec4 result; void main() { result = uvec4(round(gl_PointCoord * 4.0), 0, 0); }";
    let job = Job::of(vec![Source::spirv(compile("vert", vertex)), Source::spirv(compile("frag", fragment))]);
    let job = Job { draw: Draw::arrays(glow::POINTS, 0..1), ..job.size(2, 2) };
    // On ES a point always takes its size from the shader.
    let pixels = Gpu::open("gles3.0-bare").draw(&job).unwrap().pixels;
    assert_eq!(pixels, [[1, 1, 0, 0], [3, 1, 0, 0], [1, 3, 0, 0], [3, 3, 0, 0]]);
}

#[test]
fn a_nan_survives_where_the_module_asks_for_that() {
    let glsl = |qualifier| {
        format!(
            "layout(binding = 0) uniform Numbers {{ float a, b; }}; layout(location = 0) out uvec4 result;
            void main() {{ {qualifier} float x = fract(floor(a / b) * 42.0); result = uvec4(x == 0.0); }}"
        )
    };
    let mut preserving =
        Vec::from_iter(compile("frag", &glsl("")).as_chunks().0.iter().copied().map(u32::from_le_bytes));
    // `OpExecutionMode main SignedZeroInfNanPreserve 32` goes before the one of three words that is there.
    let at = preserving.iter().position(|word| *word == 3 << 16 | 16).unwrap();
    preserving.splice(at..at, [4 << 16 | 16, preserving[at + 1], 4461, 32]);
    for module in [compile("frag", &glsl("precise")), crate::gpu::bytes(&preserving)] {
        let job = covered(Job::of(vec![Source::spirv(module)]));
        assert_eq!(Gpu::open("gl4.5").draw(&job).unwrap().pixels, [[0; 4]]);
    }
}

#[test]
fn a_flat_varying_comes_from_vulkans_provoking_vertex() {
    let vertex = "layout(location = 0) flat out int index;
        void main() {
            index = gl_VertexIndex;
            gl_Position = vec4(vec2[](vec2(0, -9), vec2(-9, 9), vec2(0, 9), vec2(9, 9))[index], 0, 1);
        }";
    let fragment = "layout(location = 0) flat in int index; layout(location = 0) out uvec4 result;
        void main() { result = uvec4(index); }";
    // Triangle i of a fan starts at the vertex i + 1 (Vulkan 1.3, "Triangle Fans").
    for job in forms(&[("vert", vertex), ("frag", fragment)]) {
        Job { draw: Draw::arrays(glow::TRIANGLE_FAN, 0..4), ..job.size(2, 1) }.draws(&[[1; 4], [2; 4]]);
    }
}
