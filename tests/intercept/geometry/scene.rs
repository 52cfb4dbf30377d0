//! A seeded geometry shader, and a draw with it. Every position is exact in a `float`, so that no rounding differs.

use fastrand::Rng;
use glow::*;

pub const LAYERS: i32 = 3;
/// The words that transform feedback captures of each vertex.
pub const CAPTURED: [&str; 3] = ["gl_Position", "tag", "place"];
pub const CAPTURED_WORDS: usize = 4 + 3 + 2;

/// Each input primitive, with its vertices and the modes that give it.
const INPUTS: [(&str, u32, &[u32]); 5] = [
    ("points", 1, &[POINTS]),
    ("lines", 2, &[LINES, LINE_STRIP, LINE_LOOP]),
    ("triangles", 3, &[TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN]),
    ("lines_adjacency", 4, &[LINES_ADJACENCY, LINE_STRIP_ADJACENCY]),
    ("triangles_adjacency", 6, &[TRIANGLES_ADJACENCY, TRIANGLE_STRIP_ADJACENCY]),
];

#[derive(Debug)]
pub struct Scene {
    pub shaders: [String; 3],
    /// The value that the geometry shader's qualifier is yet to be given.
    pub max_vertices: u32,
    pub mode: u32,
    /// Each command's first vertex or index, and its count. Several make a multi-draw.
    pub commands: Vec<(i32, i32)>,
    pub instances: i32,
    pub vertices: u32,
    /// The size of an index, and the chance that one restarts the primitive.
    pub indices: Option<(usize, f32)>,
    pub base_vertex: i32,
    /// The kind of primitive that is captured, and the vertices that there is room for.
    pub feedback: Option<(u32, usize)>,
    pub counts: bool,
    pub discards: bool,
    pub culls: bool,
    pub first_provokes: bool,
    pub is_layered: bool,
    pub seed: u64,
}

/// Statements that emit, and the most vertices that they can.
fn statements(random: &mut Rng, size: u32, depth: u32, is_fixed: bool) -> (String, u32) {
    let (mut text, mut most) = (String::new(), 0);
    for _ in 0..random.u32(1..=if depth == 0 { 7 } else { 3 }) {
        let (vertex, kind) = (random.u32(..size), random.u32(..if depth > 1 { 6 } else { 10 }));
        let condition =
            format!("(from[{vertex}].number.x + gl_PrimitiveIDIn + emitted) % {} == 0", random.u32(2..5));
        let (statement, vertices) = match kind {
            0..5 => (format!("emit({vertex}, vec2({}, {}));", random.i32(-6..=6), random.i32(-6..=6)), 1),
            5 => ("EndPrimitive();".into(), 0),
            6 | 7 if !is_fixed => {
                let [(then, a), (otherwise, b)] =
                    [(); 2].map(|()| statements(random, size, depth + 1, is_fixed));
                (format!("if ({condition}) {{ {then} }} else {{ {otherwise} }}"), a.max(b))
            }
            8 if !is_fixed && depth > 0 => (format!("if ({condition}) return;"), 0),
            _ => {
                let ((body, each), rounds) =
                    (statements(random, size, depth + 1, is_fixed), random.u32(1..=3));
                let end = if is_fixed || random.bool() {
                    rounds.to_string()
                } else {
                    format!("from[0].number.x % {}", rounds + 1)
                };
                (format!("for (int i{depth} = 0; i{depth} < {end}; i{depth}++) {{ {body} }}"), each * rounds)
            }
        };
        if most + vertices <= 16 {
            (text, most) = (text + &statement + "\n", most + vertices);
        }
    }
    (text, most)
}

fn geometry_shader(
    random: &mut Rng,
    (input, size): (&str, u32),
    output: &str,
    is_layered: bool,
) -> (String, u32) {
    let is_fixed = random.bool();
    let ((body, most), invocations) =
        (statements(random, size, 0, is_fixed), random.choice([1, 1, 2, 3]).unwrap());
    // Only an output that is written can be captured.
    let (body, most) = if most == 0 { (body + "emit(0, vec2(0));", 1) } else { (body, most) };
    // All the vertices of a strip have one layer, since the driver chooses which of them decides.
    let layer = if is_layered {
        format!("gl_Layer = (gl_PrimitiveIDIn + gl_InvocationID) % {LAYERS};")
    } else {
        String::new()
    };
    let text = format!(
        "layout({input}, invocations = {invocations}) in;
        layout({output}, max_vertices) out;
        in Vertex {{ flat ivec2 number; vec2 spot; }} from[];
        uniform vec2 step;
        flat out ivec3 tag;
        out vec2 place;
        int emitted = 0;
        void emit(int i, vec2 offset) {{
            offset += vec2(emitted % 3, emitted % 2 + gl_InvocationID) * 3.0;
            gl_Position = gl_in[i].gl_Position + vec4(offset * step, 0, 0);
            gl_PointSize = float(1 + emitted % 3);
            tag = ivec3(from[i].number, emitted++);
            place = from[i].spot + offset * step;
            gl_PrimitiveID = gl_PrimitiveIDIn * 3;
            {layer}
            EmitVertex();
        }}
        void main() {{ {body} }}"
    );
    (text, most + random.u32(..3))
}

impl Scene {
    /// A draw of up to so many vertices.
    pub fn new(seed: u64, most: i32) -> Self {
        let random = &mut Rng::with_seed(seed);
        let (input, size, modes) = random.choice(INPUTS).unwrap();
        let outputs = [
            ("points", POINTS),
            ("line_strip", LINES),
            ("triangle_strip", TRIANGLES),
            ("triangle_strip", TRIANGLES),
        ];
        let (has_shader, (output, kind)) = (random.u32(..4) > 0, random.choice(outputs).unwrap());
        let kind = if has_shader {
            kind
        } else {
            [POINTS, LINES, TRIANGLES, LINES, TRIANGLES][size.min(5) as usize - 1]
        };
        let is_layered = random.u32(..3) == 0;
        let (declared, written) = match has_shader {
            true => (
                "out Vertex { flat ivec2 number; vec2 spot; };",
                "number = ivec2(gl_VertexID, gl_InstanceID); spot = place;",
            ),
            false => (
                "flat out ivec3 tag; out vec2 place;",
                "tag = ivec3(gl_VertexID, gl_InstanceID, 0); place = at;",
            ),
        };
        // The attribute has the name of one of the geometry shader's outputs.
        let attribute = if has_shader { "place" } else { "at" };
        let vertex = format!(
            "layout(location = 0) in vec2 {attribute}; layout(location = 1) in vec2 shift; uniform float scale; {declared}
            void main() {{ gl_Position = vec4({attribute} * scale + shift, 0, 1); gl_PointSize = 2.0; {written} }}"
        );
        let (geometry, max_vertices) = match has_shader {
            true => geometry_shader(random, (input, size), output, is_layered),
            false => Default::default(),
        };
        let id = if has_shader || random.bool() { "gl_PrimitiveID" } else { "0" };
        let layer = if has_shader && is_layered { "gl_Layer" } else { "0" };
        let fragment = format!(
            "flat in ivec3 tag; in vec2 place; out vec4 colour;
            void main() {{
                ivec2 hash = ivec2(tag.x * 37 + tag.y * 101 + tag.z * 59, {id} * 53 + {layer} * 71 + int(gl_FrontFacing) * 128);
                colour = vec4(vec2(hash % 256) / 255.0, place.x * 0.25 + 0.5, 0.75);
            }}"
        );
        let is_multi = random.u32(..5) == 0;
        let commands = (0..if is_multi { 3 } else { 1 })
            .map(|_| (random.i32(0..5), random.i32(most / 4..=most)))
            .collect();
        let indices = random.bool().then(|| {
            let size = if most > 100 { 4 } else { random.choice([1, 2, 4]).unwrap() };
            (size, random.choice([0.0, 0.1]).unwrap())
        });
        // A driver may refuse to capture primitives with adjacency that no geometry shader takes.
        let captures = (has_shader || size < 4) && random.bool();
        Self {
            shaders: [vertex, geometry, fragment],
            max_vertices,
            mode: *random.choice(modes).unwrap(),
            commands,
            instances: if is_multi { 1 } else { random.choice([1, 1, 2, 5]).unwrap() },
            vertices: most as u32 + 8,
            indices,
            base_vertex: if indices.is_some() && !is_multi { random.i32(0..3) } else { 0 },
            feedback: captures.then(|| (kind, random.usize(1..=12 * most as usize))),
            counts: random.bool(),
            discards: random.u32(..6) == 0,
            culls: random.bool(),
            first_provokes: random.u32(..4) == 0,
            is_layered,
            seed,
        }
    }

    /// The attribute of each vertex, and then of each two instances.
    pub fn attributes(&self) -> [Vec<f32>; 2] {
        let mut random = Rng::with_seed(self.seed);
        [(self.vertices, 40), (3, 8)].map(|(count, reach)| {
            (0..2 * count).map(|_| random.i32(-reach..=reach) as f32 / 64.0 + 1.0 / 512.0).collect()
        })
    }

    pub fn index_bytes(&self) -> Vec<u8> {
        let (mut random, (size, restarts)) = (Rng::with_seed(self.seed), self.indices.unwrap_or((4, 0.0)));
        let mut index = || if random.f32() < restarts { u32::MAX } else { random.u32(..self.vertices - 3) };
        (0..self.vertices).flat_map(|_| index().to_le_bytes().into_iter().take(size)).collect()
    }
}
