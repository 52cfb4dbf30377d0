//! The state of OpenGL ES 3.1 that an OpenGL ES 3.0 driver doesn't hold.

use crate::runtime::{AttributeFormat, AttributeKind};
use std::collections::BTreeMap;

/// One attribute of a vertex array (OpenGL ES 3.1, section 10.3).
#[derive(Clone, Copy)]
pub struct Attribute {
    /// Its stride is the one given to `glVertexAttribPointer`, which only a query reads.
    pub format: AttributeFormat,
    /// The same, of the pointer.
    pub pointer: usize,
    pub relative_offset: u32,
    pub binding: u32,
}

/// One vertex buffer binding point.
#[derive(Clone, Copy)]
pub struct VertexBinding {
    pub buffer: u32,
    pub offset: usize,
    pub stride: u32,
    pub divisor: u32,
}

pub struct VertexArray {
    pub attributes: Vec<Attribute>,
    pub bindings: Vec<VertexBinding>,
    /// Whether the app has made a call of OpenGL ES 3.1 on it. Until then, the driver's own state is right.
    pub is_rearranged: bool,
}

impl VertexArray {
    /// The initial state, with `len` of each.
    pub fn new(len: u32) -> Self {
        let format = AttributeFormat { size: 4, ty: glow::FLOAT, kind: AttributeKind::Float, stride: 0 };
        Self {
            attributes: (0..len)
                .map(|binding| Attribute { format, pointer: 0, relative_offset: 0, binding })
                .collect(),
            bindings: vec![VertexBinding { buffer: 0, offset: 0, stride: 16, divisor: 0 }; len as usize],
            is_rearranged: false,
        }
    }
}

/// One image of a texture, as the app specified it.
#[derive(Clone, Copy)]
pub struct Level {
    pub size: [u32; 3],
    pub format: u32,
}

/// A texture's images, by their target, which is a face for a cube map, and their level.
pub type Levels = BTreeMap<(u32, u32), Level>;
