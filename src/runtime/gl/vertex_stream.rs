//! The arrays that feed vertex attributes.

use crate::caps::{GlslVersion, NEVER};

/// An array that feeds vertex attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexStream {
    /// How it was specified.
    pub source: StreamSource,
    /// Bytes from the start of its buffer, or a client array's address.
    pub offset: usize,
    /// The number of instances for each element, or 0 for one element for each vertex.
    pub divisor: u32,
}

/// How a [`VertexStream`] was specified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum StreamSource {
    /// As by `glVertexAttribPointer`; a client array has no buffer.
    Pointer { location: u32, buffer: Option<glow::Buffer>, format: AttributeFormat },
    /// As by `glBindVertexBuffer`. Several attributes may share it.
    Binding { binding: u32, buffer: glow::Buffer, stride: u32 },
}

/// The arguments of `glVertexAttribPointer` that describe an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeFormat {
    /// 1 to 4, or `GL_BGRA`.
    pub size: u32,
    /// `GL_FLOAT` and so on.
    pub ty: u32,
    /// How the shader gets the components.
    pub kind: AttributeKind,
    /// Bytes from one element to the next, or 0 when they are tightly packed.
    pub stride: u32,
}

/// How a shader gets an attribute's components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    /// Converted to floats.
    Float,
    /// Scaled to floats between 0, or -1, and 1.
    Normalized,
    /// As integers.
    Integer,
    /// As doubles.
    Double,
}

impl AttributeFormat {
    /// What the driver is given for this format of doubles, where those are polyfilled: the words of the first two.
    pub(crate) fn as_words(self) -> Self {
        let stride = if self.stride == 0 { 8 * self.size } else { self.stride };
        Self { size: 2 * self.size.min(2), ty: glow::UNSIGNED_INT, kind: AttributeKind::Integer, stride }
    }

    /// Reads an attribute's format through `get`, which is `glGetVertexAttrib` on a context with `glsl`.
    pub(crate) fn query(glsl: GlslVersion, get: impl Fn(u32) -> u32) -> Self {
        let kind = if glsl.at_least(130, 300) && get(glow::VERTEX_ATTRIB_ARRAY_INTEGER) != 0 {
            AttributeKind::Integer
        } else if glsl.at_least(410, NEVER) && get(glow::VERTEX_ATTRIB_ARRAY_LONG) != 0 {
            AttributeKind::Double
        } else if get(glow::VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0 {
            AttributeKind::Normalized
        } else {
            AttributeKind::Float
        };
        Self {
            size: get(glow::VERTEX_ATTRIB_ARRAY_SIZE),
            ty: get(glow::VERTEX_ATTRIB_ARRAY_TYPE),
            kind,
            stride: get(glow::VERTEX_ATTRIB_ARRAY_STRIDE),
        }
    }
}

impl VertexStream {
    /// Bytes from one element to the next.
    pub(crate) fn stride(&self) -> u32 {
        const HALF_FLOAT_OES: u32 = 0x8D61;
        let format = match self.source {
            StreamSource::Binding { stride, .. } => return stride,
            StreamSource::Pointer { format, .. } => format,
        };
        let components = if format.size == glow::BGRA { 4 } else { format.size };
        match format.ty {
            _ if format.stride != 0 => format.stride,
            glow::INT_2_10_10_10_REV | glow::UNSIGNED_INT_2_10_10_10_REV => 4,
            glow::UNSIGNED_INT_10F_11F_11F_REV => 4,
            glow::BYTE | glow::UNSIGNED_BYTE => components,
            glow::SHORT | glow::UNSIGNED_SHORT | glow::HALF_FLOAT | HALF_FLOAT_OES => 2 * components,
            glow::DOUBLE => 8 * components,
            _ => 4 * components,
        }
    }

    pub(crate) fn buffer(&self) -> Option<glow::Buffer> {
        match self.source {
            StreamSource::Pointer { buffer, .. } => buffer,
            StreamSource::Binding { buffer, .. } => Some(buffer),
        }
    }
}
