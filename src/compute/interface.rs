//! What a kernel needs from a dispatch.

use super::TexelFormat;
use crate::reflection::{Scalar, ValueType};
use serde::{Deserialize, Serialize};

/// The resources of a kernel. [`Resources`](super::Resources) supplies each list in the same order.
///
/// Only the variables that the code names are here, under their names in the tree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    /// The invocations along each side of a work group.
    pub work_group_size: [u32; 3],
    /// The bytes of `shared` variables.
    pub shared_size: u32,
    /// The uniforms outside blocks that are numbers.
    pub uniforms: Vec<UniformUse>,
    /// The words of those before the app sets any: their initialisers, or zeros.
    pub initial_uniforms: Vec<u32>,
    /// One for each block, each element of an array of blocks, and each binding point of atomic counters.
    pub buffers: Vec<BufferUse>,
    /// One for each image, and each element of an array of them.
    pub images: Vec<TextureUse>,
    /// One for each sampler, and each element of an array of them.
    pub samplers: Vec<TextureUse>,
}

/// A scalar, vector or matrix outside a block, or an array of them.
///
/// Its components follow each other without padding, a matrix's by columns. One of 64 bits takes two words, the low one
/// first. Any other takes one, as the `float`, `int` or `uint` with its value; a `bool` is true unless it is 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UniformUse {
    /// As [`Uniform::name`](crate::reflection::Uniform::name).
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Its length, if it is an array.
    pub array_len: Option<u32>,
    /// Its first word in [`Resources::uniforms`](super::Resources::uniforms).
    pub offset: u32,
}

impl UniformUse {
    /// The words in one element.
    pub fn element_words(&self) -> u32 {
        u32::from(self.ty.columns * self.ty.rows) * self.ty.scalar.bits().div_ceil(32)
    }
}

/// The target that a buffer is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BufferKind {
    /// `GL_UNIFORM_BUFFER`
    Uniform,
    /// `GL_SHADER_STORAGE_BUFFER`
    Storage,
    /// `GL_ATOMIC_COUNTER_BUFFER`
    AtomicCounter,
}

/// A block, or the atomic counters at one binding point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferUse {
    /// Its target.
    pub kind: BufferKind,
    /// GL's name for the block, such as `Lights[1]`, or the name of the first counter.
    pub name: String,
    /// The binding point that it starts with: 0 unless the shader gives one.
    pub binding: u32,
    /// The bytes that it takes, with one element in an array of run-time length.
    pub size: u32,
    /// Whether the kernel may read it.
    pub is_read: bool,
    /// Whether the kernel may write it.
    pub is_written: bool,
}

/// The kind of texture that a sampler or an image stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
    Rectangle,
    Buffer,
    Multisample,
    MultisampleArray,
    External,
}

impl Shape {
    /// The target to which such a texture is bound.
    pub fn target(self) -> u32 {
        const TEXTURE_EXTERNAL_OES: u32 = 0x8D65;
        match self {
            Self::D1 => glow::TEXTURE_1D,
            Self::D1Array => glow::TEXTURE_1D_ARRAY,
            Self::D2 => glow::TEXTURE_2D,
            Self::D2Array => glow::TEXTURE_2D_ARRAY,
            Self::D3 => glow::TEXTURE_3D,
            Self::Cube => glow::TEXTURE_CUBE_MAP,
            Self::CubeArray => glow::TEXTURE_CUBE_MAP_ARRAY,
            Self::Rectangle => glow::TEXTURE_RECTANGLE,
            Self::Buffer => glow::TEXTURE_BUFFER,
            Self::Multisample => glow::TEXTURE_2D_MULTISAMPLE,
            Self::MultisampleArray => glow::TEXTURE_2D_MULTISAMPLE_ARRAY,
            Self::External => TEXTURE_EXTERNAL_OES,
        }
    }
}

/// A sampler or an image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextureUse {
    /// As [`Uniform::name`](crate::reflection::Uniform::name), with no last index.
    pub name: String,
    /// That index, if it is in an array.
    pub element: Option<u32>,
    /// The unit that it starts with: 0 unless the shader gives one.
    pub binding: u32,
    /// The kind of texture.
    pub shape: Shape,
    /// `F32`, `I32` or `U32`.
    pub scalar: Scalar,
    /// Whether it is a shadow sampler.
    pub is_shadow: bool,
    /// An image's format qualifier.
    pub format: Option<TexelFormat>,
    /// Whether the kernel may read texels, and not only ask for sizes.
    pub is_read: bool,
    /// Whether the kernel may write texels.
    pub is_written: bool,
}
