//! Varyings that match only by location, the stages that WGSL lacks, and programs that mix the two languages.

use super::{compile, forms};
use crate::gpu::{CLEAR, COMPUTE_CONTEXTS, Gpu, Job};
use crate::{refusal, target};
use glfit::reflection::Slot;
use glfit::{DiagnosticKind, Draw, Source};

const COVER: &str = "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);";

#[test]
fn varyings_are_matched_component_by_component() {
    let vertex = format!(
        "layout(location = 0) out vec4 wide; layout(location = 1) out mat2 m;
        layout(location = 3) out int low; layout(location = 3, component = 2) out ivec2 high;
        void main() {{ wide = vec4(1, 2, 3, 4); m = mat2(5, 6, 7, 8); low = 9; high = ivec2(10, 11); {COVER} }}"
    );
    let fragment = "layout(location = 0, component = 1) in vec2 middle; layout(location = 2) in vec2 column;
        layout(location = 3, component = 3) flat in int last; layout(location = 3) flat in int low;
        layout(location = 0) out uvec2 first; layout(location = 0, component = 2) out uvec2 second;
        void main() { first = uvec2(round(middle.y), round(column.x)); second = uvec2(last, low); }";
    forms(&[("vert", &vertex), ("frag", fragment)]).iter().for_each(|job| job.draws(&[[3, 7, 11, 9]]));
}

#[test]
fn an_input_that_nothing_writes_is_refused() {
    let vertex = format!("layout(location = 0) out vec2 v; void main() {{ v = vec2(1); {COVER} }}");
    for (input, fault) in [
        ("1) in vec2", "isn't an output"),
        ("0) in vec3", "component 2"),
        ("0) flat in ivec2", "is of `int`"),
    ] {
        let fragment = format!(
            "layout(location = {input} v; layout(location = 0) out vec4 o; void main() {{ o = vec4(v.x); }}"
        );
        for job in forms(&[("vert", &vertex), ("frag", &fragment)]) {
            let error = refusal(glfit::translate(&job.sources, &target("gl4.5"), &job.options));
            assert!(error.kind == DiagnosticKind::Link && error.message.contains(fault), "{error}");
        }
    }
}

const SHOW: &str = "layout(location = 0) in float shown; layout(location = 0) out uvec4 result;
    void main() { result = uvec4(round(shown), gl_FragCoord.z * 8.0, gl_FrontFacing, 0); }";

#[test]
fn a_geometry_shader_emits_in_vulkans_clip_space() {
    let vertex = "layout(location = 2) out Block { float n; } block;
        void main() {
            block.n = float(gl_VertexIndex + 1);
            gl_Position = vec4(gl_VertexIndex == 1 ? 9.0 : -1.0, gl_VertexIndex == 2 ? -9.0 : 0.0, 0.25, 1.0);
        }";
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 2) in float n[]; layout(location = 0) out float shown;
        void main() {
            float all[3] = n;
            for (int i = 0; i < 3; i++) { shown = all[1] + all[2]; gl_Position = gl_in[i].gl_Position; EmitVertex(); }
        }";
    for job in forms(&[("vert", vertex), ("geom", geometry), ("frag", SHOW)]) {
        for context in COMPUTE_CONTEXTS {
            assert_eq!(
                Gpu::open(context).draw(&job.clone().size(1, 2)).unwrap().pixels,
                [[5, 2, 1, 0], CLEAR]
            );
        }
    }
}

#[test]
fn the_tessellators_domain_starts_at_the_top() {
    let vertex = "layout(location = 0) out float n; void main() { n = float(gl_VertexIndex + 1); }";
    let control = "layout(vertices = 2) out;
        layout(location = 0) in float n[]; layout(location = 0) out float twice[]; layout(location = 1) patch out float third;
        void main() {
            twice[gl_InvocationID] = 2.0 * n[gl_InvocationID];
            third = n[2];
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
        }";
    // With u to the right and v downwards, as Vulkan draws the domain, the picture has the domain's winding.
    for (winding, is_front) in [("ccw", 1), ("cw", 0)] {
        let evaluation = format!(
            "layout(quads, {winding}) in;
            layout(location = 0) in float twice[]; layout(location = 1) patch in float third; layout(location = 0) out float shown;
            void main() {{ shown = twice[1] + third; gl_Position = vec4(2.0 * gl_TessCoord.x - 1.0, gl_TessCoord.y - 1.0, 0.5, 1); }}"
        );
        for job in forms(&[("vert", vertex), ("tesc", control), ("tese", &evaluation), ("frag", SHOW)]) {
            let job = Job { draw: Draw::arrays(glow::PATCHES, 0..3), ..job.size(1, 2) };
            for context in COMPUTE_CONTEXTS {
                assert_eq!(Gpu::open(context).draw(&job).unwrap().pixels, [[7, 4, is_front, 0], CLEAR]);
            }
        }
    }
}

#[test]
fn either_stage_may_be_wgsl() {
    let wgsl = "override extra = 0u;
        @group(0) @binding(5) var<uniform> theirs: vec4u;
        struct Out { @builtin(position) p: vec4f, @location(1) @interpolate(flat) n: u32 }
        @vertex fn vs(@builtin(vertex_index) i: u32) -> Out {
            return Out(vec4f(select(-1.0, 3.0, i == 1), select(-1.0, 3.0, i == 2), 0, 1), theirs.x + extra + i);
        }
        @fragment fn fs(@location(1) @interpolate(flat) n: u32) -> @location(0) vec4u { return vec4u(n, theirs.y + extra, 0, 0); }";
    let own = "layout(binding = 3) uniform Own { uvec4 own; }; layout(constant_id = 9) const uint more = 0;";
    let vertex = format!(
        "{own} layout(location = 1) out uint n; void main() {{ n = own.x + more + gl_VertexIndex; {COVER} }}"
    );
    let fragment = format!(
        "{own} layout(location = 1) flat in uint n; layout(location = 0) out uvec4 o; void main() {{ o = uvec4(n, own.y + more, 0, 0); }}"
    );
    let cases = [
        (compile("vert", &vertex), ["main", "fs"], [201, 12, 0, 0]),
        (compile("frag", &fragment), ["vs", "main"], [11, 202, 0, 0]),
    ];
    for (module, [vertex, fragment], expected) in cases {
        let mut job = Job::of(vec![Source::wgsl(wgsl), Source::spirv(module)]).data([1, 2, 3, 4]);
        job.options.entry_points =
            vec![(glfit::Stage::Vertex, vertex.into()), (glfit::Stage::Fragment, fragment.into())];
        job.options.overrides = [("extra".to_owned(), 10.0), ("9".to_owned(), 200.0)].into();
        job.draws(&[expected]);
        let resources =
            glfit::translate(&job.sources, &target("gl3.3"), &job.options).unwrap().reflection.resources;
        let slots = Vec::from_iter(resources.iter().map(|it| (&*it.name, it.slots[0])));
        assert_eq!(slots, [("Own", Slot::UniformBuffer(0)), ("theirs", Slot::UniformBuffer(1))]);
    }
}
