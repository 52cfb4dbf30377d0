//! A stage that the target lacks, as a vertex shader that reads the captured outputs of the stage before.

use serde::{Deserialize, Serialize};

/// The texels in a row of the 2D texture that holds captured vertices. Each has four words.
pub(crate) const SHEET_WIDTH: u32 = 1024;

/// The most texels of each vertex that one pass captures. With `gl_Position`, they are the 64 components that
/// every driver lets a vertex shader put out (OpenGL ES 3.0, table 6.31).
pub(crate) const TEXELS_PER_PASS: u32 = 15;

/// What the runtime must know to capture a program's vertices, and draw from them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// The size of a record, which holds what the later stage reads of one vertex.
    pub record_texels: u32,
    /// Whether the records are in a buffer texture, and not in a 2D one.
    pub has_buffer_texture: bool,
    /// With none, the primitives are passed on as they are, so that the fragment shader can be told their numbers.
    pub geometry: Option<Geometry>,
}

/// How many of a record's `texels` each capturing pass writes. A pass has a plane of its own in the texture, which
/// starts after those of all the records in the passes before.
pub(crate) fn planes(texels: u32) -> impl Iterator<Item = u32> {
    (0..texels).step_by(TEXELS_PER_PASS as usize).map(move |first| TEXELS_PER_PASS.min(texels - first))
}

/// A geometry shader's layout, and what is known of the vertices that it emits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Geometry {
    /// The vertices of an input primitive, adjacent ones included.
    pub input_size: u32,
    /// The vertices of a point, a line or a triangle that is put out.
    pub output_size: u32,
    pub invocations: u32,
    /// As the shader declares it.
    pub max_vertices: u32,
    /// The most vertices that an invocation can emit, which is no more than that.
    pub most_emitted: u32,
    /// The length of each strip, if every invocation emits the same.
    pub strips: Option<Vec<u32>>,
    pub writes_layer: bool,
    /// The author's names for the uniforms and blocks of the vertex shader, and then for its own.
    pub resources: [Vec<String>; 2],
}

impl Geometry {
    /// The most primitives of one invocation. Slot `n` has the one that ends with its vertex `n + output_size - 1`.
    pub fn slots(&self) -> u32 {
        (self.most_emitted + 1).saturating_sub(self.output_size)
    }

    /// Whether a strip's primitives share its vertices when they are rasterised, and don't each work out their own.
    /// A vertex can't tell whether to be drawn in a layer unless it belongs to one primitive.
    pub fn shares_vertices(&self) -> bool {
        self.strips.is_some() && !self.writes_layer
    }
}

/// Which of a draw's passes a form of the program makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    /// The program that the app knows. It has the whole interface, and writes to the app's feedback buffers.
    #[default]
    Whole,
    /// Runs the vertex shader that comes before tessellation, and captures this plane of the records.
    PatchVertices(u32),
    /// Runs the control shader, and captures this plane of a part of its outputs.
    Control(super::ControlPart, u32),
    /// Runs the vertex shader, or else the evaluation shader, and captures this plane of the records.
    Capture(u32),
    /// Captures a word for each slot of each invocation: 1 if it has a primitive, and otherwise 0.
    Count,
    /// Draws the primitives. If the draw `is_listed`, the texture also has the records' numbers for each input primitive.
    Rasterise { is_listed: bool },
    /// Runs a compute shader for one of the targets of one of its ways.
    Kernel { way: u8, target: u8, order: super::AxisOrder },
}

/// A number that tells a replay about the piece of the draw in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReplayValue {
    /// The records of all the instances.
    Records,
    /// The records of one instance.
    InstanceRecords,
    /// The input primitives of one instance.
    InstancePrimitives,
    /// `gl_PrimitiveID` of the first of those.
    FirstPrimitive,
    /// The records from one primitive's first to the next one's, unless they are listed.
    Stride,
    /// The word of the texture at which that list starts.
    ListStart,
    /// The word at which the list of the vertices for transform feedback starts.
    FeedbackStart,
    /// The vertices of each patch, or of each primitive where there is no geometry shader.
    Corners,
    /// 1 if a primitive's first vertex provokes, and 0 if its last does.
    FirstProvokes,
    /// One more than the only layer to draw to, or 0 if the framebuffer isn't layered.
    Layer,
    /// The texel at which the patches start, after the points of their domains.
    PatchStart,
}
