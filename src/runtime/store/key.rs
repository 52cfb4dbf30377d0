//! What polyfills ask about the app's state, in a form that the [cache](super::cache) can keep.

use crate::runtime::{Attachment, VertexStream};

/// Values that are forgotten together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DirtyGroup {
    /// Which buffers, framebuffers, renderbuffer and vertex array are bound.
    Bindings,
    Blend,
    Enables,
    /// Each framebuffer's attachments and draw buffers, and the parameters of textures.
    Framebuffer,
    /// Which queries and transform feedback are active.
    Queries,
    /// Masks, stencil functions, the viewport, pixel transfer and the rasteriser's other settings.
    Raster,
    /// Each framebuffer's read buffer.
    ReadBuffers,
    /// The active texture unit, and what is bound to each.
    Units,
    /// Each vertex array's attributes and element buffer.
    Vertices,
    /// Whether each vertex array's buffers still have their names.
    BufferNames,
}

impl DirtyGroup {
    pub const COUNT: usize = Self::BufferNames as usize + 1;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum StateKey {
    Integers(u32),
    Floats(u32),
    Enabled(u32),
    /// The object that a binding's name gives.
    Bound(u32),
    /// Whether this name still stands for the buffer that the vertex array holds under it.
    IsBuffer(glow::Buffer),
    Attachment(u32),
    FramebufferSize,
    ReadBuffer(Option<glow::Framebuffer>),
    /// The 2D texture and the sampler object on a unit.
    TextureUnit(u32),
    /// The texture on a unit's target, which is one of [`TEXTURE_TARGETS`].
    Texture(u32, u32),
    /// The sampler object on a unit.
    Sampler(u32),
    TextureParameter(glow::Texture, u32),
    Querying(u32),
    Stream(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum StateValue {
    Words([u32; 4]),
    Attachment(Option<Attachment>),
    Stream(Option<VertexStream>),
}

impl StateValue {
    pub fn from_word(word: u32) -> Self {
        Self::Words([word, 0, 0, 0])
    }

    pub fn words(self) -> [u32; 4] {
        if let Self::Words(words) = self { words } else { unreachable!("each key has one kind of value") }
    }

    pub fn word(self) -> u32 {
        self.words()[0]
    }
}

pub(crate) const DRAW_FRAMEBUFFER: StateKey = StateKey::Bound(glow::DRAW_FRAMEBUFFER_BINDING);
pub(crate) const ACTIVE_UNIT: StateKey = StateKey::Integers(glow::ACTIVE_TEXTURE);
pub(crate) const ARRAY_BUFFER: StateKey = StateKey::Bound(glow::ARRAY_BUFFER_BINDING);
pub(crate) const VERTEX_ARRAY: StateKey = StateKey::Bound(glow::VERTEX_ARRAY_BINDING);

/// The buffer targets whose bindings are cached, each with the name of its binding.
pub(crate) const BUFFER_TARGETS: [(u32, u32); 4] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
    (glow::ELEMENT_ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER_BINDING),
    (glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
];

/// The texture targets whose bindings are cached. The others are rare, or change without a GL call.
pub(crate) const TEXTURE_TARGETS: [u32; 8] = {
    use glow::*;
    [
        TEXTURE_2D,
        TEXTURE_CUBE_MAP,
        TEXTURE_2D_ARRAY,
        TEXTURE_3D,
        TEXTURE_CUBE_MAP_ARRAY,
        TEXTURE_RECTANGLE,
        TEXTURE_2D_MULTISAMPLE,
        TEXTURE_2D_MULTISAMPLE_ARRAY,
    ]
};

/// The texture parameters that decide whether an attachment can be sampled as it is.
pub(crate) const TEXTURE_PARAMETERS: [u32; 7] = {
    use glow::*;
    [
        TEXTURE_TARGET,
        TEXTURE_BASE_LEVEL,
        TEXTURE_SWIZZLE_R,
        TEXTURE_SWIZZLE_G,
        TEXTURE_SWIZZLE_B,
        TEXTURE_SWIZZLE_A,
        TEXTURE_SWIZZLE_RGBA,
    ]
};

impl StateKey {
    /// Its group, unless some call that can change its value isn't followed. It is then never cached.
    pub fn group(self) -> Option<DirtyGroup> {
        use glow::*;
        const FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM: u32 = 0x8F66;
        const RENDER_MODE: u32 = 0x0C40;
        const MAP_COLOR: u32 = 0x0D10;
        const ALPHA_BIAS: u32 = 0x0D1D;
        Some(match self {
            Self::Bound(ELEMENT_ARRAY_BUFFER_BINDING) | Self::Stream(_) => DirtyGroup::Vertices,
            Self::Bound(DRAW_FRAMEBUFFER_BINDING | READ_FRAMEBUFFER_BINDING) => DirtyGroup::Bindings,
            Self::Bound(RENDERBUFFER_BINDING | VERTEX_ARRAY_BINDING) => DirtyGroup::Bindings,
            Self::Bound(name) => {
                BUFFER_TARGETS.iter().any(|it| it.1 == name).then_some(DirtyGroup::Bindings)?
            }
            Self::IsBuffer(_) => DirtyGroup::BufferNames,
            Self::Enabled(_) => DirtyGroup::Enables,
            Self::Attachment(_) | Self::FramebufferSize => DirtyGroup::Framebuffer,
            Self::TextureParameter(_, name) => {
                TEXTURE_PARAMETERS.contains(&name).then_some(DirtyGroup::Framebuffer)?
            }
            Self::ReadBuffer(_) => DirtyGroup::ReadBuffers,
            Self::TextureUnit(_) | Self::Texture(..) | Self::Sampler(_) => DirtyGroup::Units,
            Self::Querying(_) => DirtyGroup::Queries,
            Self::Integers(name) | Self::Floats(name) => match name {
                BLEND_SRC_RGB | BLEND_DST_RGB | BLEND_SRC_ALPHA | BLEND_DST_ALPHA => DirtyGroup::Blend,
                BLEND_EQUATION_RGB | BLEND_EQUATION_ALPHA | BLEND_COLOR => DirtyGroup::Blend,
                DRAW_BUFFER0..=DRAW_BUFFER15 | SAMPLE_BUFFERS => DirtyGroup::Framebuffer,
                TRANSFORM_FEEDBACK_ACTIVE | TRANSFORM_FEEDBACK_PAUSED => DirtyGroup::Queries,
                ACTIVE_TEXTURE => DirtyGroup::Units,
                COLOR_WRITEMASK | DEPTH_WRITEMASK | STENCIL_WRITEMASK | STENCIL_BACK_WRITEMASK => {
                    DirtyGroup::Raster
                }
                STENCIL_FUNC..=STENCIL_REF | STENCIL_BACK_FUNC..=STENCIL_BACK_PASS_DEPTH_PASS => {
                    DirtyGroup::Raster
                }
                STENCIL_BACK_REF | STENCIL_BACK_VALUE_MASK | VIEWPORT | SCISSOR_BOX => DirtyGroup::Raster,
                POLYGON_MODE | LINE_WIDTH | PROVOKING_VERTEX | PRIMITIVE_RESTART_INDEX => DirtyGroup::Raster,
                DEPTH_FUNC | CLIP_ORIGIN | RENDER_MODE | MAP_COLOR..=ALPHA_BIAS => DirtyGroup::Raster,
                // No call changes these.
                ALIASED_POINT_SIZE_RANGE | POINT_SIZE_RANGE | FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM => {
                    DirtyGroup::Raster
                }
                _ => return None,
            },
        })
    }

    /// The binding on which its value depends.
    pub fn scope(self) -> Option<Self> {
        match self.group()? {
            DirtyGroup::Vertices | DirtyGroup::BufferNames => Some(VERTEX_ARRAY),
            DirtyGroup::Framebuffer => Some(DRAW_FRAMEBUFFER),
            _ => None,
        }
    }

    /// For a binding, one key that stands for all that take the same objects. A name that the driver has been seen
    /// to take for one of them it will take for any, so the app's next call with it can't fail.
    pub fn kind(self) -> Option<Self> {
        match self {
            DRAW_FRAMEBUFFER | Self::Bound(glow::READ_FRAMEBUFFER_BINDING) => Some(DRAW_FRAMEBUFFER),
            VERTEX_ARRAY => Some(self),
            Self::Bound(name) if BUFFER_TARGETS.iter().any(|it| it.1 == name) => Some(ARRAY_BUFFER),
            Self::Texture(_, target) => Some(Self::Texture(0, target)),
            Self::Sampler(_) => Some(Self::Sampler(0)),
            _ => None,
        }
    }
}
