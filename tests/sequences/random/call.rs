//! What a sequence is made of. Any list of these is a legal program: the player leaves out a call whose
//! result GL would leave undefined.
//!
//! Objects are named by their slots, since the driver's names may differ from one run to the other.

pub type Slot = usize;

pub const CONTEXTS: usize = 3;
pub const SURFACES: usize = 3;
pub const PROGRAMS: usize = 3;
/// Separable programs, of which the even slots have vertex shaders and the odd ones fragment shaders.
pub const STAGES: usize = 4;
/// The last two hold indices, and the others vertices.
pub const BUFFERS: usize = 5;
pub const VERTEX_BUFFERS: usize = BUFFERS - 2;
pub const TEXTURES: usize = 3;
pub const VERTEX_ARRAYS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub enum Call {
    /// Makes a context current on a surface. The first two contexts share their objects.
    Switch(Slot, Slot),
    /// Destroys a context that isn't current, and perhaps tells glfit. Its next use makes another.
    Destroy(Slot, bool),

    /// Gives a program new shaders and links it, making it if need be.
    Link(Slot, Vertex, Fragment, Fault),
    /// Puts a program's binary into another, or into itself.
    CopyBinary(Slot, Slot),
    Use(Slot),
    DeleteProgram(Slot),
    /// Sets a uniform of the program in use from a seed.
    Set(Uniform, u8),
    SetByName(Slot, Uniform, u8),
    AskProgram(Slot),

    /// Deletes the separable program in a slot, and makes another.
    NewStage(Slot, Vertex, Fragment),
    /// Stops using a program, and puts two separable ones in the pipeline.
    UseStages(Slot, Slot),
    SetInStage(Slot, Uniform, u8),
    DeletePipeline,

    /// Deletes the buffer in a slot, and fills another from a seed.
    NewBuffer(Slot, Name, u8),
    Write(Slot, Writing, u8),
    DeleteBuffer(Slot),
    BindVertexArray(Slot),
    DeleteVertexArray(Slot),
    /// Feeds an attribute from a buffer, or has draws take their indices from it.
    Attach(Slot, u32),
    /// Feeds the uniform block at a binding point.
    BindBlock(Slot, u32),

    /// Deletes the texture in a slot, and binds another to the active unit.
    NewTexture(Slot, Name, u8),
    /// Gives a unit a texture, and leaves it active.
    BindTexture(u32, Slot),
    DeleteTexture(Slot),

    DrawToWindow,
    /// Draws to a texture of a size and a format from a seed: to a new one, or to the last one made again.
    DrawToTexture(u8, bool),
    Toggle(Switchable, bool),
    /// An index into the player's list of factors.
    BlendFunc(usize),
    BlendEquation(usize),
    ColourMask(u8),
    Viewport(u8),

    /// The commands come from a seed.
    Draw(Submission, Mode, Indexing, u8),
    /// Begins a query of samples or of primitives, or ends it and asks for its result.
    Count(bool),
    AskState,
    /// Reads the pixels, and clears them.
    Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vertex {
    Attributes,
    DrawParameters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Tinted,
    DualSource,
    Fetch,
    Textured,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Sound,
    BadSyntax,
    MissingFunction,
}

#[derive(Clone, Copy, Debug)]
pub enum Uniform {
    Shift,
    /// It has a location of the author's.
    Tint,
    Weights,
    Sampler,
    BlockBinding,
    /// `tint`, set as an integer, which is an error.
    Mistyped,
}

#[derive(Clone, Copy, Debug)]
pub enum Name {
    Generated,
    /// The app takes the nth name that it isn't using, where its profile lets it.
    Chosen(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Writing {
    SubData,
    Mapping,
    Copying,
}

#[derive(Clone, Copy, Debug)]
pub enum Switchable {
    Blend = glow::BLEND as _,
    DepthTest = glow::DEPTH_TEST as _,
    CullFace = glow::CULL_FACE as _,
    ScissorTest = glow::SCISSOR_TEST as _,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Submission {
    Plain,
    Instanced,
    Bases,
    Multi,
    Indirect,
    MultiIndirect,
}

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Points = glow::POINTS as _,
    Triangles = glow::TRIANGLES as _,
    Strip = glow::TRIANGLE_STRIP as _,
    Fan = glow::TRIANGLE_FAN as _,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indexing {
    Arrays,
    Elements,
}
