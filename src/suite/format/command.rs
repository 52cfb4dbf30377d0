//! What the lines of `[test]` ask for.

use super::names::PixelFormat;
use super::values::{Comparison, Number, Values};
use crate::reflection::{Scalar, ValueType};
use crate::suite::Edges;
use crate::{DiagnosticKind, Feature, Stage};
use std::fmt;
use std::ops::Range;

/// One line of `[test]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Set(Setting),
    State(State),
    Legacy(Legacy),
    Uniform {
        ty: ValueType,
        name: String,
        values: Values,
    },
    Subroutine {
        stage: Stage,
        uniform: String,
        function: String,
    },
    /// Chooses the element of an array of blocks that later uniforms go to.
    BlockIndex(u32),
    Immediate {
        offset: u32,
        values: Values,
    },
    Buffer(BufferKind, Binding, BufferCommand),
    Texture(TextureCommand),
    Framebuffer(FramebufferCommand),
    Draw(Draw),
    Check(Check),
}

/// Something that changes how the shaders are translated. The next use of the program links it again.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Define(String, String),
    Override(String, f64),
    Entry(Stage, String),
    Views(u32),
    /// The outputs that transform feedback captures.
    Feedback(Vec<String>),
    Strict,
}

/// Rasteriser and per-fragment state. Numbers named after nothing else are GL enumerants.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Enable(u32),
    Disable(u32),
    BlendFunc([u32; 4]),
    BlendEquation([u32; 2]),
    BlendColour([f32; 4]),
    ColourMask([bool; 4]),
    DepthFunc(u32),
    DepthMask(bool),
    DepthRange([f32; 2]),
    StencilFunc {
        function: u32,
        reference: i32,
        mask: u32,
    },
    StencilOp([u32; 3]),
    StencilMask(u32),
    CullFace(u32),
    FrontFace(u32),
    PolygonOffset([f32; 2]),
    PolygonMode(u32, u32),
    ShadeModel(u32),
    DerivativeHint(u32),
    IndexedViewport(u32, [f32; 4]),
    Viewport([i32; 4]),
    Scissor([i32; 4]),
    ProvokingVertex(u32),
    PatchVertices(i32),
    /// One of piglit's commands for display lists, which skip the test.
    DisplayList,
    DefaultTessellation(u32, Vec<f32>),
    MemoryBarrier,
    FetchBarrier,
    BlendBarrier,
    TextureBarrier,
    /// The factors of one draw buffer.
    IndexedBlendFunc(u32, [u32; 4]),
    ClipControl([u32; 2]),
    /// Promises that no two primitives of a later draw overlap.
    NoOverlap,
}

/// State of the fixed-function pipeline.
#[derive(Clone, Debug, PartialEq)]
pub enum Legacy {
    /// Left, right, bottom and top; without them, the framebuffer's pixels.
    Ortho(Option<[f32; 4]>),
    /// Left, right, bottom, top, near and far.
    Frustum([f32; 6]),
    Colour([f32; 4]),
    TexCoord(u32, [f32; 4]),
    ClipPlane(u32, [f32; 4]),
    /// A light, one of its parameters, and the value.
    Light(u32, u32, [f32; 4]),
}

/// Where a buffer or a texture is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// A GL binding point or texture unit.
    Unit(u32),
    /// Wherever this `@group` and `@binding` went, or this element of an array there.
    Resource { group: u32, binding: u32, element: u32 },
}

impl From<&crate::reflection::Resource> for Binding {
    fn from(
        &crate::reflection::Resource { group, binding, element, .. }: &crate::reflection::Resource,
    ) -> Self {
        Self::Resource { group, binding, element }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit(unit) => unit.fmt(f),
            Self::Resource { group, binding, element: 0 } => write!(f, "{group}:{binding}"),
            Self::Resource { group, binding, element } => write!(f, "{group}:{binding}:{element}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BufferKind {
    Uniform,
    Storage,
    AtomicCounter,
    Feedback,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BufferCommand {
    /// A new buffer of so many zero bytes.
    Zeros(u32),
    /// A new buffer with these bytes.
    Data(Vec<u8>),
    /// A new buffer with a file's bytes, or a PNG file's pixels.
    File(String),
    Write {
        offset: u32,
        bytes: Vec<u8>,
    },
    Probe {
        offset: u32,
        comparison: Comparison,
        expected: Values,
    },
}

/// The shape of a texture. An array's layers and a cube's faces count along its last axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureShape {
    pub target: u32,
    pub format: PixelFormat,
    pub levels: u32,
    /// 0, unless it is a multisample texture.
    pub samples: u32,
    pub size: [u32; 3],
}

impl TextureShape {
    /// One level of a 2D texture.
    pub fn flat(format: PixelFormat, [width, height]: [u32; 2]) -> Self {
        Self { target: glow::TEXTURE_2D, format, levels: 1, samples: 0, size: [width, height, 1] }
    }
}

/// What a new texture holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// Zeros, with GL's default parameters.
    Storage,
    /// Rectangles of `cell` texels, in turn; the colours of the first two rows of two.
    Tiles { cell: [u32; 2], colours: [[f32; 4]; 4] },
    /// The same, with a red border, and only at `level`.
    Checkerboard { level: u32, cell: [u32; 2], colours: [[f32; 4]; 4] },
    /// Red, green, blue, white, yellow, magenta, cyan and black, texel by texel.
    Sequence,
    /// Red, green, blue and white, layer by layer.
    Layers,
    /// Red, green, blue and white, level by level.
    Levels,
    /// Depth from 0 at the left to 1 at the right, set up for comparison.
    DepthRamp,
    /// Each texel's x and y, and then these.
    Coordinates([i32; 2]),
}

/// A value for `glTexParameter` or `glSamplerParameter`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Int(u32, i32),
    Float(u32, f32),
    BorderColour([f32; 4]),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextureCommand {
    /// A buffer texture with these components.
    Buffer {
        binding: Binding,
        format: PixelFormat,
        components: Vec<f64>,
    },
    Create(Binding, TextureShape, Pattern),
    File {
        binding: Binding,
        path: String,
        format: PixelFormat,
        mipmaps: bool,
    },
    /// The texels of one level, repeated until it is full.
    Data {
        binding: Binding,
        level: u32,
        components: Vec<f64>,
    },
    /// For the texture made last.
    Parameter(u32, Parameter),
    Sampler(Binding, Vec<Parameter>),
    Image(Binding, PixelFormat),
    /// Binds the texture of the second binding to the first as well.
    Alias(Binding, Binding),
}

/// What a framebuffer is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Attachments {
    Window,
    /// The first level of 2D textures; a depth texture becomes the depth attachment.
    Textures(Vec<Binding>),
    Slice {
        binding: Binding,
        level: u32,
        layer: u32,
    },
    Layered(Binding),
    /// Layers of 2D array textures, one for each view.
    Views {
        views: u32,
        base_layer: u32,
        bindings: Vec<Binding>,
    },
    Multisampled {
        format: PixelFormat,
        size: [u32; 2],
        samples: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum FramebufferCommand {
    /// `target` is `FRAMEBUFFER`, `DRAW_FRAMEBUFFER` or `READ_FRAMEBUFFER`.
    Bind {
        target: u32,
        attachments: Attachments,
    },
    Blit {
        buffer: u32,
        filter: u32,
    },
    ClearColour(Values),
    ClearDepth(f32),
    ClearStencil(i32),
    Clear,
}

/// The vertices or indices, and the instances, of one draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DrawRange {
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
    pub base_vertex: i32,
}

/// How the ranges of a draw reach GL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submission {
    Single,
    Multi,
    Indirect,
    /// One draw, with transform feedback.
    Captured,
}

/// The units of a rectangle's corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    /// Passed to the shader as they are; for a probe, fractions of the framebuffer.
    Plain,
    Pixels,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    Rect { mode: u32, rect: [f32; 4], units: Units, texture: Option<[f32; 4]>, instances: u32 },
    Vertices { mode: u32, indexed: bool, submission: Submission, ranges: Vec<DrawRange> },
    Compute([u32; 3]),
}

/// The pixels that a probe looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    All,
    Pixel([f32; 2], Units),
    Rect([f32; 4], Units),
}

/// What a probe reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Colour, as `F32`, `I32` or `U32`.
    Colour(Scalar),
    Depth,
    Stencil,
}

/// The rung that a test says must have been taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpectedRung {
    Native,
    Core,
    Extension(Option<crate::caps::Extension>),
    Polyfill(Option<crate::Polyfill>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    Tolerance([f32; 4]),
    Probe {
        region: Region,
        channels: Channels,
        expected: Vec<Number>,
    },
    Image {
        path: String,
        tolerance: Option<[u8; 4]>,
        edges: Option<Edges>,
    },
    Rung(Feature, ExpectedRung),
    /// The last draw took this polyfill for the feature, or none.
    DrawTook(Feature, Option<crate::Polyfill>),
    Links,
    /// A uniform, or a member of a uniform block, has this type.
    UniformType(String, ValueType),
    /// It has this value for a name of `glGetActiveUniformsiv`.
    UniformParameter(String, u32, i64),
    /// The next draw is refused, with a message that holds this.
    RefusedDraw(String),
    /// The program is refused: for being wrong, or with a diagnostic of `kind`, that holds `text`.
    Refused {
        kind: Option<DiagnosticKind>,
        text: Option<String>,
    },
}
