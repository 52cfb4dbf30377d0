//! Seeded tessellation shaders, and a draw with them. Each patch lies flat in a cell of its own, in one colour that is a
//! checksum of all that it has read. So no pixel depends on what the specification leaves open.

use fastrand::Rng;

/// What transform feedback captures of each vertex: three floats and two integers.
pub const CAPTURED: [&str; 2] = ["place", "tag"];
pub const SIDE: i32 = 32;

#[derive(Debug)]
pub struct Scene {
    pub shaders: [String; 5],
    /// The vertices of each primitive that comes out of the last stage.
    pub corners: usize,
    pub patch_vertices: i32,
    pub patches: i32,
    pub instances: i32,
    /// Six for each patch, of which the first are also the defaults.
    pub levels: Vec<f32>,
    pub is_indexed: bool,
    pub captures: bool,
}

/// `wide` is the length of an array in each record.
fn control(random: &mut Rng, vertices: u32, wide: u32) -> String {
    let exchange = match random.bool() {
        true => format!(
            "const int odd = 3; int own = odd * (calls += id); barrier();
            int next = to[(id + 1) % {vertices}].words[id % {wide}].y; {{ barrier(); }}
            to[gl_InvocationID].words[0].x += next + own + odd * calls + sums[(id + 1) % 2];"
        ),
        false => String::new(),
    };
    format!(
        "layout(vertices = {vertices}) out;
        in Vertex {{ ivec4 words[{wide}]; }} from[]; in vec3 outer[], inner[];
        out Control {{ ivec4 words[{wide}]; }} to[]; patch out int sums[2];
        uniform int salt; int calls = 5;
        void main() {{
            int id = gl_InvocationID, source = (id + 1) % gl_PatchVerticesIn;
            gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
            for (int i = 0; i < {wide}; i++) to[gl_InvocationID].words[i] = from[source].words[i] + salt * id + calls++;
            if (id == 0) sums[0] = gl_PrimitiveID;
            if (id == {vertices} - 1) {{
                sums[1] = gl_PatchVerticesIn;
                gl_TessLevelOuter = float[4](outer[0].x, outer[0].y, outer[0].z, inner[0].z);
                gl_TessLevelInner = float[2](inner[0].x, inner[0].y);
            }}
            {exchange}
        }}"
    )
}

fn geometry(corners: usize) -> String {
    let (input, output) =
        [("points", "points"), ("lines", "line_strip"), ("triangles", "triangle_strip")][corners - 1];
    format!(
        "layout({input}) in; layout({output}, max_vertices = {corners}) out;
        in vec3 early_place[]; flat in ivec2 early_tag[]; out vec3 place; flat out ivec2 tag;
        void main() {{
            if (early_tag[0].y % 5 == 0) return;
            for (int i = 0; i < {corners}; i++) {{
                gl_Position = gl_in[i].gl_Position; place = early_place[i]; tag = early_tag[i] + ivec2(0, 1);
                EmitVertex();
            }}
        }}"
    )
}

impl Scene {
    /// The seeds from 0 go through each domain with each spacing. The levels are at most `finest`.
    pub fn new(seed: u64, patches: i32, finest: u32, may_lack_control: bool) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (domain, corners) = [("triangles", 3), ("quads", 3), ("isolines", 2)][seed as usize % 3];
        let spacing = ["equal", "fractional_even", "fractional_odd"][seed as usize / 3 % 3];
        let (points, corners) = if random.u32(..5) == 0 { (", point_mode", 1) } else { ("", corners) };
        let (winding, wide) = (["cw", "ccw"][random.usize(..2)], [1, 1, 2, 13][random.usize(..4)]);
        let (has_control, has_geometry) = (!may_lack_control || random.u32(..3) > 0, random.u32(..3) == 0);
        let vertex = format!(
            "layout(location = 0) in vec3 given_outer; layout(location = 1) in vec3 given_inner;
            out Vertex {{ ivec4 words[{wide}]; }} to; out vec3 outer, inner; uniform int pepper;
            void main() {{
                gl_Position = vec4(gl_InstanceID, gl_VertexID, 0, 0); outer = given_outer; inner = given_inner;
                for (int i = 0; i < {wide}; i++) to.words[i] = ivec4(gl_VertexID, i, pepper, gl_InstanceID) * (i + 1);
            }}"
        );
        let (block, sums) = if has_control {
            ("Control", "patch in int sums[2];")
        } else {
            ("Vertex", "const int sums[2] = int[2](1, 2);")
        };
        let early = if has_geometry { "early_" } else { "" };
        let evaluation = format!(
            "layout({domain}, {spacing}_spacing, {winding}{points}) in;
            in {block} {{ ivec4 words[{wide}]; }} from[]; {sums}
            out vec3 {early}place; flat out ivec2 {early}tag;
            void main() {{
                int sum = sums[0] + 3 * sums[1] + int(8.0 * (gl_TessLevelOuter[1] + gl_TessLevelOuter[0]));
                for (int v = 0; v < gl_PatchVerticesIn; v++) {{
                    for (int i = 0; i < {wide}; i++) {{
                        ivec4 w = from[v].words[i];
                        sum = (31 * sum + w.x + 3 * w.y + 5 * w.z + 7 * w.w) & 0xffffff;
                    }}
                }}
                int instance = int(gl_in[0].gl_Position.x), cell = (gl_PrimitiveID + 11 * instance) % 32;
                gl_Position = vec4((vec2(cell % 4, cell / 4) + gl_TessCoord.xy) / vec2(2, 4) - 1.0, 0, 1);
                {early}place = gl_TessCoord; {early}tag = ivec2(gl_PrimitiveID + 100000 * instance, sum);
            }}"
        );
        let fragment = "flat in ivec2 tag; out vec4 colour;
            void main() { colour = vec4(tag.y & 31, tag.y >> 5 & 31, gl_FrontFacing ? 9 : 20, 1) / 255.0; }";
        let mut levels = Vec::from_iter((0..6 * patches).map(|at| match random.u32(..40) {
            0 if at >= 6 => -1.0,
            1..8 => 1.0,
            8..16 => random.u32(1..=finest) as f32,
            _ => random.u32(1..=8 * finest) as f32 / 8.0,
        }));
        levels[6..12].fill(1.0);
        let control = if has_control {
            control(&mut random.fork(), [1, 3, 4, 16][random.usize(..4)], wide)
        } else {
            String::new()
        };
        Self {
            shaders: [
                vertex,
                control,
                evaluation,
                if has_geometry { geometry(corners) } else { String::new() },
                fragment.into(),
            ],
            corners,
            patch_vertices: [1, 3, 4, 7, 32][random.usize(..5)],
            patches,
            instances: random.i32(1..=2),
            levels,
            is_indexed: random.bool(),
            captures: random.u32(..3) > 0,
        }
    }
}
