//! What polyfills ask about the app's state, in a form that the [shadow](super::shadow) can keep.

use super::context::Context;
use super::dispatch::{KEEPING_TEXTURES, SHADOWING};
use super::raw;
use super::story::FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM;
use super::textures::TARGETS;
use crate::Feature;
use crate::runtime::{AppState, Attachment, Queried, VertexStream};

/// Answers that are forgotten together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Which buffers, framebuffers, renderbuffer and vertex array are bound.
    Bindings,
    Blend,
    /// Which names are buffers.
    Buffers,
    Enables,
    /// Each framebuffer's attachments and draw buffers, and the parameters of textures.
    Framebuffer,
    /// Which queries and transform feedback are active.
    Queries,
    /// Masks, stencil functions, the viewport and the rasteriser's other settings.
    Raster,
    /// Each framebuffer's read buffer.
    ReadBuffers,
    /// The active texture unit, and what is bound to each.
    Units,
    /// Each vertex array's attributes and element buffer.
    Vertices,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Integers(u32),
    Floats(u32),
    Enabled(u32),
    /// The object that a binding's name gives.
    Bound(u32),
    IsBuffer(glow::Buffer),
    Attachment(u32),
    ReadBuffer(Option<glow::Framebuffer>),
    TextureUnit(u32),
    /// The texture on a unit's target, which is one of [`TARGETS`].
    Texture(u32, u32),
    /// The sampler object on a unit.
    Sampler(u32),
    TextureParameter(glow::Texture, u32),
    Querying(u32),
    Stream(u32),
}

#[derive(Clone, Copy)]
pub enum Answer {
    Words([u32; 4]),
    Attachment(Option<Attachment>),
    Stream(Option<VertexStream>),
}

impl Answer {
    pub fn word(word: u32) -> Self {
        Self::Words([word, 0, 0, 0])
    }

    pub fn words(self) -> [u32; 4] {
        if let Self::Words(words) = self {
            words
        } else {
            unreachable!("each question has one kind of answer")
        }
    }
}

pub const DRAW_FRAMEBUFFER: Question = Question::Bound(glow::DRAW_FRAMEBUFFER_BINDING);
pub const ACTIVE_UNIT: Question = Question::Integers(glow::ACTIVE_TEXTURE);
pub const VERTEX_ARRAY: Question = Question::Bound(glow::VERTEX_ARRAY_BINDING);

/// The buffer targets whose bindings are followed.
pub const BUFFERS: [(u32, u32); 4] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
    (glow::ELEMENT_ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER_BINDING),
    (glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
];

/// The texture parameters that are followed.
pub const PARAMETERS: [u32; 7] = {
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

/// The gate of the calls that set a texture's parameter.
#[inline]
pub fn follows_parameter(name: u32) -> bool {
    KEEPING_TEXTURES.is_up() || SHADOWING.is_up() && PARAMETERS.contains(&name)
}

impl Question {
    /// Its topic, unless the table doesn't follow every call that can change its answer.
    pub fn topic(self) -> Option<Topic> {
        use glow::*;
        Some(match self {
            Self::Bound(ELEMENT_ARRAY_BUFFER_BINDING) | Self::Stream(_) => Topic::Vertices,
            Self::Bound(DRAW_FRAMEBUFFER_BINDING | READ_FRAMEBUFFER_BINDING) => Topic::Bindings,
            Self::Bound(RENDERBUFFER_BINDING | VERTEX_ARRAY_BINDING) => Topic::Bindings,
            Self::Bound(name) => BUFFERS.iter().any(|it| it.1 == name).then_some(Topic::Bindings)?,
            Self::IsBuffer(_) => Topic::Buffers,
            Self::Enabled(_) => Topic::Enables,
            Self::Attachment(_) => Topic::Framebuffer,
            Self::TextureParameter(_, name) => PARAMETERS.contains(&name).then_some(Topic::Framebuffer)?,
            Self::ReadBuffer(_) => Topic::ReadBuffers,
            Self::TextureUnit(_) | Self::Texture(..) | Self::Sampler(_) => Topic::Units,
            Self::Querying(_) => Topic::Queries,
            Self::Integers(name) | Self::Floats(name) => match name {
                BLEND_SRC_RGB | BLEND_DST_RGB | BLEND_SRC_ALPHA | BLEND_DST_ALPHA => Topic::Blend,
                BLEND_EQUATION_RGB | BLEND_EQUATION_ALPHA | BLEND_COLOR => Topic::Blend,
                DRAW_BUFFER0..=DRAW_BUFFER15 | SAMPLE_BUFFERS => Topic::Framebuffer,
                TRANSFORM_FEEDBACK_ACTIVE | TRANSFORM_FEEDBACK_PAUSED => Topic::Queries,
                ACTIVE_TEXTURE => Topic::Units,
                COLOR_WRITEMASK | DEPTH_WRITEMASK | STENCIL_WRITEMASK | STENCIL_BACK_WRITEMASK => {
                    Topic::Raster
                }
                STENCIL_FUNC..=STENCIL_REF | STENCIL_BACK_FUNC..=STENCIL_BACK_PASS_DEPTH_PASS => {
                    Topic::Raster
                }
                STENCIL_BACK_REF | STENCIL_BACK_VALUE_MASK | VIEWPORT | SCISSOR_BOX => Topic::Raster,
                POLYGON_MODE | LINE_WIDTH | PROVOKING_VERTEX | PRIMITIVE_RESTART_INDEX => Topic::Raster,
                DEPTH_FUNC | CLIP_ORIGIN => Topic::Raster,
                // No call changes these.
                ALIASED_POINT_SIZE_RANGE | POINT_SIZE_RANGE | FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM => {
                    Topic::Raster
                }
                _ => return None,
            },
        })
    }

    /// The binding on which its answer depends.
    pub fn scope(self, topic: Topic) -> Option<Self> {
        match topic {
            Topic::Vertices => Some(VERTEX_ARRAY),
            Topic::Framebuffer => Some(DRAW_FRAMEBUFFER),
            _ => None,
        }
    }

    /// The kind of object that it binds, if that is followed outright: a name that the driver has once been
    /// seen to take for one question of a kind, it takes for all.
    pub fn kind(self) -> Option<Self> {
        match self {
            DRAW_FRAMEBUFFER | Self::Bound(glow::READ_FRAMEBUFFER_BINDING) => Some(DRAW_FRAMEBUFFER),
            VERTEX_ARRAY => Some(self),
            Self::Texture(_, target) => Some(Self::Texture(0, target)),
            Self::Sampler(_) => Some(Self::Sampler(0)),
            _ => None,
        }
    }

    pub fn ask(self, context: &Context) -> Answer {
        let driver = context.shim.driver();
        let lacks = |feature| !context.probed.has(feature);
        match self {
            Self::Integers(name) => Answer::Words(Queried.integers(driver, name).map(|it| it as u32)),
            Self::Floats(name) => Answer::Words(Queried.floats(driver, name).map(f32::to_bits)),
            Self::Enabled(capability) => Answer::word(Queried.enabled(driver, capability).into()),
            DRAW_FRAMEBUFFER if lacks(Feature::FramebufferObjects) => Answer::word(0),
            VERTEX_ARRAY if lacks(Feature::VertexArrays) => Answer::word(0),
            Self::Bound(name) => Answer::word(raw::integer(name)),
            Self::IsBuffer(buffer) => Answer::word(Queried.is_buffer(driver, buffer).into()),
            Self::Attachment(point) => Answer::Attachment(Queried.attachment(driver, point)),
            Self::ReadBuffer(framebuffer) => Answer::word(Queried.read_buffer(driver, framebuffer)),
            Self::TextureUnit(unit) => {
                let (texture, sampler) = Queried.texture_unit(driver, unit);
                Answer::Words([texture.map_or(0, |it| it.0.get()), sampler.map_or(0, |it| it.0.get()), 0, 0])
            }
            Self::Texture(unit, target) => {
                let binding = TARGETS.iter().find(|it| it.0 == target);
                Answer::word(binding.map_or(0, |(_, name)| context.ask_unit(unit, *name)))
            }
            Self::Sampler(_) if !context.shim.has(Feature::SamplerObjects) => Answer::word(0),
            Self::Sampler(unit) => Answer::word(context.ask_unit(unit, glow::SAMPLER_BINDING)),
            Self::TextureParameter(texture, name) => {
                Answer::word(Queried.texture_parameter(driver, texture, name) as u32)
            }
            Self::Querying(target) => Answer::word(Queried.is_querying(driver, target).into()),
            Self::Stream(location) => Answer::Stream(Queried.vertex_stream(driver, location)),
        }
    }
}
