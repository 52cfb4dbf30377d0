//! The features that have no polyfill: the right extension where there is one, and otherwise a refusal.

use crate::{target, translate};
use glfit::context::{ContextRequest, Headless};
use glfit::{Caps, DiagnosticKind, Feature, Source, Stage};
use glow::HasContext;
use std::process::Command;

/// The feature, the stage, the `#extension` that the source needs, a line that uses the feature, and
/// targets that lack it, each with the extensions that give it. The first of those is the one to enable.
type Case = (Feature, Stage, &'static str, &'static str, &'static [(&'static str, &'static str)]);

#[rustfmt::skip]
const CASES: &[Case] = {
    use {Feature::*, Stage::{Fragment, Vertex}};
    &[
        (Compute, Stage::Compute, "", "layout(local_size_x = 1) in; void main() {}", &[("gl4.2", "ARB_compute_shader"), ("gles3.0", "")]),
        (StorageBuffers, Fragment, "", "buffer B { int n; }; void main() { n = 1; }", &[("gl4.2", "ARB_shader_storage_buffer_object"), ("gles3.0", "")]),
        (StorageBuffers, Fragment, "", "buffer B { int n; }; void main() { atomicAdd(n, 1); }", &[("gl4.2", "ARB_shader_storage_buffer_object")]),
        (Images, Fragment, "", "layout(r32f) uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(1)); }", &[("gl3.3", "ARB_shader_image_load_store"), ("gles3.0", "")]),
        (ImageFormats, Fragment, "", "layout(rg8) writeonly uniform image2D i; void main() { imageStore(i, ivec2(0), vec4(1)); }", &[("gles3.1", "NV_image_formats")]),
        (ImageAtomics, Fragment, "", "layout(r32i) uniform iimage2D i; void main() { imageAtomicAdd(i, ivec2(0), 1); }", &[("gles3.1", "OES_shader_image_atomic")]),
        (AtomicCounters, Fragment, "", "layout(binding = 0) uniform atomic_uint n; void main() { atomicCounterIncrement(n); }", &[("gl4.1", "ARB_shader_atomic_counters"), ("gles3.0", "")]),
        (Doubles, Vertex, "", "uniform double d; void main() { gl_Position = vec4(d * d); }", &[("gl3.3", "ARB_gpu_shader_fp64"), ("gles3.2", "")]),
        (Int64, Vertex, "ARB_gpu_shader_int64", "uniform int64_t n; void main() { gl_Position = vec4(n * n); }", &[("gl4.5", "ARB_gpu_shader_int64"), ("gles3.2", "")]),
        (CullDistance, Vertex, "", "void main() { gl_CullDistance[0] = 1.0; }", &[("gl3.3", "ARB_cull_distance"), ("gles3.0", "EXT_clip_cull_distance")]),
        (CubeMapArrays, Fragment, "", "uniform samplerCubeArray s; out vec4 o; void main() { o = texture(s, vec4(1)); }", &[("gl3.3", "ARB_texture_cube_map_array"), ("gles3.1", "EXT_texture_cube_map_array"), ("gles3.1", "OES_texture_cube_map_array")]),
        (MultisampleTextures, Fragment, "", "uniform sampler2DMS s; out vec4 o; void main() { o = texelFetch(s, ivec2(0), 1); }", &[("gl3.1", "ARB_texture_multisample"), ("gles3.0", "")]),
        (MultisampleTextureArrays, Fragment, "", "uniform sampler2DMSArray s; out vec4 o; void main() { o = texelFetch(s, ivec3(0), 1); }", &[("gl3.1", "ARB_texture_multisample"), ("gles3.1", "OES_texture_storage_multisample_2d_array")]),
        (SampleInterpolation, Fragment, "", "sample in vec4 v; out vec4 o; void main() { o = v; }", &[("gl3.3", "ARB_gpu_shader5"), ("gles3.0", "OES_shader_multisample_interpolation")]),
        (SampleInterpolation, Fragment, "", "in vec4 v; out vec4 o; void main() { o = interpolateAtSample(v, 1); }", &[("gl3.3", "ARB_gpu_shader5"), ("gles3.1", "OES_shader_multisample_interpolation")]),
        (SampleVariables, Fragment, "", "out vec4 o; void main() { o = vec4(gl_SampleID); }", &[("gl3.3", "ARB_sample_shading"), ("gles3.1", "OES_sample_variables")]),
        (PrimitiveId, Fragment, "", "out vec4 o; void main() { o = vec4(gl_PrimitiveID); }", &[("gles3.1", "EXT_geometry_shader"), ("gles3.1", "OES_geometry_shader"), ("gl3.1", "")]),
        (Barycentrics, Fragment, "EXT_fragment_shader_barycentric", "out vec3 o; void main() { o = gl_BaryCoordEXT; }", &[("gl4.5", "EXT_fragment_shader_barycentric"), ("gles3.2", "EXT_fragment_shader_barycentric")]),
        (Subgroups, Fragment, "KHR_shader_subgroup_arithmetic", "out float o; void main() { o = subgroupAdd(1.0); }", &[("gl4.5", "KHR_shader_subgroup"), ("gles3.2", "KHR_shader_subgroup")]),
        (Geometry, Stage::Geometry, "", "layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }", &[("gles3.1", "EXT_geometry_shader"), ("gles3.1", "OES_geometry_shader"), ("gl3.1", "")]),
        (Tessellation, Stage::TessEvaluation, "", "layout(triangles) in; void main() { gl_Position = vec4(gl_TessCoord, 1); }", &[("gl3.3", "ARB_tessellation_shader"), ("gles3.1", "EXT_tessellation_shader"), ("gles3.1", "OES_tessellation_shader")]),
    ]
};

/// The line that uses the feature is the third.
fn source(&(_, stage, extension, line, _): &Case) -> [Source<'static>; 1] {
    let directive =
        if extension.is_empty() { String::new() } else { format!("#extension GL_{extension} : require") };
    [Source::glsl(stage, format!("#version 450\n{directive}\n{line}"))]
}

#[test]
fn without_the_extension_the_refusal_has_the_line_and_the_remedy() {
    for case @ &(feature, stage, _, line, targets) in CASES {
        for (name, extension) in targets {
            let caps =
                target(name).without(&["cpu-kernel", "word-pairs"].map(|it| it.parse().unwrap())).unwrap();
            let refusal = translate(&source(case), &caps).map(|_| line).unwrap_err();
            let error = refusal.errors().find(|error| error.kind == DiagnosticKind::MissingFeature(feature));
            let error = error.unwrap_or_else(|| panic!("{name} doesn't miss {feature}: {refusal}"));
            // A stage as a whole is refused at its start.
            let expected = if matches!(stage, Stage::Vertex | Stage::Fragment) { 3 } else { 1 };
            assert_eq!(error.location.as_ref().map(|at| at.line), Some(expected), "{error}");
            assert!(
                error.notes.iter().any(|note| note.contains("comes with") && note.contains(extension)),
                "{error}"
            );
        }
    }
}

#[test]
fn with_the_extension_the_output_enables_it_and_is_valid() {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    for case @ &(feature, stage, .., targets) in CASES {
        for (name, extension) in targets.iter().filter(|target| !target.1.is_empty()) {
            let caps: Caps = target(name).with_extension(&format!("GL_{extension}"));
            let translation = translate(&source(case), &caps).unwrap_or_else(|it| panic!("{name}: {it}"));
            let text = &translation.shaders[0].text;
            assert!(text.contains(&format!("#extension GL_{extension}")), "{feature} on {name}:\n{text}");
            if BEYOND_GLSLANG.contains(extension) {
                assert_driver_compiles(name, stage, text);
            } else {
                files.push(format!("{}-{feature}-{name}-{extension}.{}", files.len(), stage.extension()));
                std::fs::write(folder.path().join(&files[files.len() - 1]), text).unwrap();
            }
        }
    }
    let output = Command::new("glslangValidator").args(&files).current_dir(&folder).output();
    let output = output.expect("glslangValidator is installed (scripts/setup)");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

/// glslang 12 implements these in part or not at all, so the driver's compiler judges them.
const BEYOND_GLSLANG: &[&str] = &[
    "ARB_cull_distance",
    "ARB_gpu_shader5",
    "ARB_shader_atomic_counters",
    "ARB_texture_multisample",
    "EXT_clip_cull_distance",
    "NV_image_formats",
];

fn assert_driver_compiles(context: &str, stage: Stage, text: &str) {
    let context = Headless::open(&ContextRequest::named(context).unwrap()).unwrap();
    let (gl, kind) =
        (context.gl(), if stage == Stage::Vertex { glow::VERTEX_SHADER } else { glow::FRAGMENT_SHADER });
    // SAFETY: the context is current.
    unsafe {
        let shader = gl.create_shader(kind).unwrap();
        gl.shader_source(shader, text);
        gl.compile_shader(shader);
        assert!(gl.get_shader_compile_status(shader), "{}\n{text}", gl.get_shader_info_log(shader));
    }
}
