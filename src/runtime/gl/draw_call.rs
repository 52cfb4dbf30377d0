//! The description of a draw.

use std::ops::Range;

/// The type of the indices in an element buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum IndexType {
    U8,
    U16,
    U32,
}

impl IndexType {
    /// The bytes in one index.
    pub const fn size(self) -> usize {
        1 << self as usize
    }

    pub(crate) const fn gl(self) -> u32 {
        [glow::UNSIGNED_BYTE, glow::UNSIGNED_SHORT, glow::UNSIGNED_INT][self as usize]
    }

    pub(crate) const fn max(self) -> u32 {
        u32::MAX >> (32 - 8 * self.size())
    }
}

/// The numbers of one draw within a multi-draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawCommand {
    /// The first vertex or, in an indexed draw, the position of the first index.
    pub first: usize,
    /// The number of vertices or indices.
    pub count: u32,
    /// What is added to each index. Only indexed draws have one.
    pub base_vertex: i32,
    /// The element at which instanced attributes start.
    pub first_instance: u32,
    /// The number of instances.
    pub instances: u32,
}

impl DrawCommand {
    /// One instance of these vertices or indices.
    #[inline]
    pub fn new(range: Range<u32>) -> Self {
        let (first, count) = (range.start as usize, range.end.saturating_sub(range.start));
        Self { first, count, base_vertex: 0, first_instance: 0, instances: 1 }
    }

    /// Draws these instances.
    pub fn instances(self, range: Range<u32>) -> Self {
        Self { first_instance: range.start, instances: range.end.saturating_sub(range.start), ..self }
    }

    /// Adds `base_vertex` to each index.
    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    pub(crate) fn is_instanced(&self) -> bool {
        self.instances != 1 || self.first_instance != 0
    }
}

/// Where a draw's indices start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Indices {
    pub ty: IndexType,
    /// Bytes into the element buffer, or an address when none is bound.
    pub offset: usize,
}

impl Indices {
    /// The offset or address of the index at `position`.
    pub fn at(self, position: usize) -> usize {
        self.offset.wrapping_add(position.wrapping_mul(self.ty.size()))
    }
}

/// Commands in the bound `GL_DRAW_INDIRECT_BUFFER`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indirect {
    pub offset: usize,
    pub count: u32,
    /// Bytes from one command to the next, or 0 when they are tightly packed.
    pub stride: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Commands<'a> {
    One,
    Many(&'a [DrawCommand]),
    Indirect(Indirect),
}

/// What to draw. Everything else comes from the context's state, as it does for `glDraw*`.
///
/// ```
/// # use glfit::{Draw, DrawCommand, IndexType};
/// Draw::arrays(glow::TRIANGLES, 0..3);
/// Draw::indexed(glow::TRIANGLES, IndexType::U16, 0..36).base_vertex(24).instances(5..10);
/// Draw::multi(glow::TRIANGLE_STRIP, None, &[DrawCommand::new(0..4), DrawCommand::new(4..8)]);
/// Draw::indirect(glow::TRIANGLES, Some(IndexType::U32), 0, 100, 0);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    pub(crate) mode: u32,
    pub(crate) indices: Option<Indices>,
    /// The command, if `commands` is [`Commands::One`].
    pub(crate) command: DrawCommand,
    pub(crate) commands: Commands<'a>,
    pub(crate) index_copy: Option<&'a [u8]>,
    pub(crate) no_overlap: bool,
    pub(crate) no_first_instance: bool,
}

impl<'a> Draw<'a> {
    #[inline]
    fn new(mode: u32, indices: Option<IndexType>, range: Range<u32>, commands: Commands<'a>) -> Self {
        Self {
            mode,
            indices: indices.map(|ty| Indices { ty, offset: 0 }),
            command: DrawCommand::new(range),
            commands,
            index_copy: None,
            no_overlap: false,
            no_first_instance: false,
        }
    }

    /// Consecutive vertices, as primitives of `mode` (`glow::TRIANGLES` and so on).
    #[inline]
    pub fn arrays(mode: u32, vertices: Range<u32>) -> Self {
        Self::new(mode, None, vertices, Commands::One)
    }

    /// The vertices that these positions of the bound element buffer name.
    #[inline]
    pub fn indexed(mode: u32, ty: IndexType, indices: Range<u32>) -> Self {
        Self::new(mode, Some(ty), indices, Commands::One)
    }

    #[cfg(feature = "intercept")]
    pub(crate) fn one(mode: u32, indices: Option<IndexType>, command: DrawCommand) -> Self {
        Self { command, ..Self::new(mode, indices, 0..0, Commands::One) }
    }

    /// Several draws, which `gl_DrawID` counts. They are indexed if `indices` gives a type.
    pub fn multi(mode: u32, indices: Option<IndexType>, commands: &'a [DrawCommand]) -> Self {
        Self::new(mode, indices, 0..0, Commands::Many(commands))
    }

    /// `count` draws whose commands start `offset` bytes into the bound `GL_DRAW_INDIRECT_BUFFER`,
    /// `stride` bytes apart. A stride of 0 means tightly packed.
    pub fn indirect(mode: u32, indices: Option<IndexType>, offset: usize, count: u32, stride: u32) -> Self {
        Self::new(mode, indices, 0..0, Commands::Indirect(Indirect { offset, count, stride }))
    }

    /// Draws these instances. The commands of a multi-draw or an indirect draw have their own.
    pub fn instances(self, range: Range<u32>) -> Self {
        Self { command: self.command.instances(range), ..self }
    }

    /// Adds `base_vertex` to each index. The commands of a multi-draw or an indirect draw have their own.
    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { command: self.command.base_vertex(base_vertex), ..self }
    }

    /// Counts index positions from this many bytes into the element buffer or, when none is bound,
    /// from this address. Indirect draws have no such offset.
    pub fn index_offset(self, offset: usize) -> Self {
        Self { indices: self.indices.map(|indices| Indices { offset, ..indices }), ..self }
    }

    /// Gives the contents of the whole element buffer, for the polyfills that read indices.
    /// OpenGL ES 2.0 and WebGL 1 can't read a buffer back; elsewhere this saves a wait for the GPU.
    pub fn index_copy(self, bytes: &'a [u8]) -> Self {
        Self { index_copy: Some(bytes), ..self }
    }

    /// Promises that no two of the draw's primitives cover the same sample, so that polyfilled
    /// blending and framebuffer fetch need not take them one by one.
    pub fn no_overlap(self) -> Self {
        Self { no_overlap: true, ..self }
    }

    /// Promises that every indirect command's first instance is 0, so that a context without
    /// base-instance draws need not read the commands back.
    pub fn no_first_instance(self) -> Self {
        Self { no_first_instance: true, ..self }
    }
}
