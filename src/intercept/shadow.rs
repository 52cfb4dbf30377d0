//! The app's state, as far as polyfills have asked for it.
//!
//! A question is put to the driver once, and its answer kept until the app makes a call that could
//! change it. The commonest such calls, which bind and enable, give the new answer outright. Answers
//! are kept for each vertex array and each framebuffer, so that switching between them costs nothing.
//!
//! A polyfill changes state for the length of a draw. So what it misses is answered from the driver
//! there and then, but is asked again for keeping once the draw is over.

use super::context::{Context, Invalid};
use super::dispatch::SHADOWING;
use super::raw;
use super::story::FETCH_PER_SAMPLE_ARM;
use crate::Feature;
use crate::runtime::{AppState, Attachment, Driver, Queried, VertexStream};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Answers that are forgotten together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Which buffers, framebuffers, renderbuffer and vertex array are bound.
    Bindings,
    Blend,
    Enables,
    /// Each framebuffer's attachments and draw buffers, and the parameters of textures.
    Framebuffer,
    /// Which queries and transform feedback are active.
    Queries,
    /// Masks, stencil functions, the viewport and the rasteriser's other settings.
    Raster,
    /// The active texture unit, and what is bound to each.
    Units,
    /// Each vertex array's attributes and element buffer.
    Vertices,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Integers(u32),
    Floats(u32),
    Enabled(u32),
    /// The object that a binding's name gives.
    Bound(u32),
    Attachment(u32),
    TextureUnit(u32),
    TextureParameter(glow::Texture, u32),
    Querying(u32),
    Stream(u32),
}

#[derive(Clone, Copy)]
enum Answer {
    Words([u32; 4]),
    Attachment(Option<Attachment>),
    Stream(Option<VertexStream>),
}

impl Answer {
    fn word(word: u32) -> Self {
        Self::Words([word, 0, 0, 0])
    }

    fn words(self) -> [u32; 4] {
        if let Self::Words(words) = self {
            words
        } else {
            unreachable!("each question has one kind of answer")
        }
    }
}

const DRAW_FRAMEBUFFER: Question = Question::Bound(glow::DRAW_FRAMEBUFFER_BINDING);
const VERTEX_ARRAY: Question = Question::Bound(glow::VERTEX_ARRAY_BINDING);

/// The buffer targets whose bindings are followed.
const BUFFERS: [(u32, u32); 4] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
    (glow::ELEMENT_ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER_BINDING),
    (glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
];

/// The texture parameters that are followed.
const PARAMETERS: [u32; 7] = {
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

const CLIP_DISTANCES: RangeInclusive<u32> = glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7;

/// Whether a polyfill may keep the switch `capability` in the driver's place.
#[inline]
pub fn may_keep(capability: u32) -> bool {
    capability == FETCH_PER_SAMPLE_ARM || CLIP_DISTANCES.contains(&capability)
}

/// The gate of the calls that set a texture's parameter.
#[inline]
pub fn follows_parameter(name: u32) -> bool {
    SHADOWING.is_up() && PARAMETERS.contains(&name)
}

impl Question {
    /// Its topic, unless the table doesn't follow every call that can change its answer.
    fn topic(self) -> Option<Topic> {
        use glow::*;
        Some(match self {
            Self::Bound(ELEMENT_ARRAY_BUFFER_BINDING) | Self::Stream(_) => Topic::Vertices,
            Self::Bound(DRAW_FRAMEBUFFER_BINDING | READ_FRAMEBUFFER_BINDING) => Topic::Bindings,
            Self::Bound(RENDERBUFFER_BINDING | VERTEX_ARRAY_BINDING) => Topic::Bindings,
            Self::Bound(name) => BUFFERS.iter().any(|it| it.1 == name).then_some(Topic::Bindings)?,
            Self::Enabled(_) => Topic::Enables,
            Self::Attachment(_) => Topic::Framebuffer,
            Self::TextureParameter(_, name) => PARAMETERS.contains(&name).then_some(Topic::Framebuffer)?,
            Self::TextureUnit(_) => Topic::Units,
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
                ALIASED_POINT_SIZE_RANGE | POINT_SIZE_RANGE => Topic::Raster,
                _ => return None,
            },
        })
    }

    /// The binding on which its answer depends.
    fn scope(self, topic: Topic) -> Option<Self> {
        match topic {
            Topic::Vertices => Some(VERTEX_ARRAY),
            Topic::Framebuffer => Some(DRAW_FRAMEBUFFER),
            _ => None,
        }
    }

    fn ask(self, context: &Context) -> Answer {
        let driver = context.shim.driver();
        let lacks = |feature| !context.probed.has(feature);
        match self {
            Self::Integers(name) => Answer::Words(Queried.integers(driver, name).map(|it| it as u32)),
            Self::Floats(name) => Answer::Words(Queried.floats(driver, name).map(f32::to_bits)),
            Self::Enabled(capability) => Answer::word(Queried.enabled(driver, capability).into()),
            DRAW_FRAMEBUFFER if lacks(Feature::FramebufferObjects) => Answer::word(0),
            VERTEX_ARRAY if lacks(Feature::VertexArrays) => Answer::word(0),
            Self::Bound(name) => Answer::word(raw::integer(name)),
            Self::Attachment(point) => Answer::Attachment(Queried.attachment(driver, point)),
            Self::TextureUnit(unit) => {
                let (texture, sampler) = Queried.texture_unit(driver, unit);
                Answer::Words([texture.map_or(0, |it| it.0.get()), sampler.map_or(0, |it| it.0.get()), 0, 0])
            }
            Self::TextureParameter(texture, name) => {
                Answer::word(Queried.texture_parameter(driver, texture, name) as u32)
            }
            Self::Querying(target) => Answer::word(Queried.is_querying(driver, target).into()),
            Self::Stream(location) => Answer::Stream(Queried.vertex_stream(driver, location)),
        }
    }
}

#[derive(Default)]
pub struct Shadow {
    /// By topic, then by question and the object that is its scope.
    answers: RefCell<[FxHashMap<(Question, u32), Answer>; 8]>,
    /// The framebuffers and vertex arrays that the driver has been seen to bind, and so will again.
    bindable: RefCell<FxHashSet<(Question, u32)>>,
    /// What the draw in progress has asked in vain.
    missed: RefCell<Vec<Question>>,
    images: Cell<u64>,
}

impl Shadow {
    pub fn forget(&self, topic: Topic) {
        self.answers.borrow_mut()[topic as usize].clear();
    }

    pub fn forget_all(&self) {
        self.answers.borrow_mut().iter_mut().for_each(FxHashMap::clear);
        self.bindable.borrow_mut().clear();
    }

    /// Where the answer belongs, unless it can't be kept or its scope is unknown.
    fn place(&self, question: Question) -> Option<(usize, (Question, u32))> {
        let topic = question.topic()?;
        let scope = question.scope(topic).map_or(Some(0), |scope| Some(self.known(scope)?.words()[0]))?;
        Some((topic as usize, (question, scope)))
    }

    fn known(&self, question: Question) -> Option<Answer> {
        let (topic, key) = self.place(question)?;
        self.answers.borrow()[topic].get(&key).copied()
    }

    /// Changes an answer that is kept, or forgets it.
    fn update(&self, question: Question, word: Option<u32>) {
        let Some((topic, key)) = self.place(question) else {
            return question.topic().into_iter().for_each(|topic| self.forget(topic));
        };
        let answers = &mut self.answers.borrow_mut()[topic];
        match (answers.get_mut(&key), word) {
            (Some(answer), Some(word)) => *answer = Answer::word(word),
            _ => _ = answers.remove(&key),
        }
    }

    fn bound(&self, binding: Question, name: u32) {
        let scope = if binding == VERTEX_ARRAY { VERTEX_ARRAY } else { DRAW_FRAMEBUFFER };
        self.update(
            binding,
            Some(name).filter(|_| name == 0 || self.bindable.borrow().contains(&(scope, name))),
        );
    }

    pub fn bound_vertex_array(&self, array: u32) {
        self.bound(VERTEX_ARRAY, array);
    }

    pub fn bound_framebuffer(&self, target: u32, framebuffer: u32) {
        if matches!(target, glow::FRAMEBUFFER | glow::DRAW_FRAMEBUFFER) {
            self.bound(DRAW_FRAMEBUFFER, framebuffer);
        }
        if matches!(target, glow::FRAMEBUFFER | glow::READ_FRAMEBUFFER) {
            self.bound(Question::Bound(glow::READ_FRAMEBUFFER_BINDING), framebuffer);
        }
    }

    pub fn bound_buffer(&self, target: u32, buffer: u32) {
        if let Some((_, binding)) = BUFFERS.iter().find(|it| it.0 == target) {
            self.update(Question::Bound(*binding), Some(buffer));
        }
    }

    pub fn activated(&self, unit: u32) {
        self.update(
            Question::Integers(glow::ACTIVE_TEXTURE),
            Some(unit).filter(|unit| *unit >= glow::TEXTURE0),
        );
    }

    /// Follows the binding of a texture or a sampler to `unit`, or else to the active one.
    pub fn bound_unit(&self, unit: Option<u32>) {
        let active =
            || Some(self.known(Question::Integers(glow::ACTIVE_TEXTURE))?.words()[0] - glow::TEXTURE0);
        match unit.or_else(active) {
            Some(unit) => self.update(Question::TextureUnit(unit), None),
            None => self.forget(Topic::Units),
        }
    }

    /// Follows `glEnable` and `glDisable`, or with `None` a call that may have done either.
    pub fn switched(&self, capability: u32, is_on: Option<bool>) {
        self.update(Question::Enabled(capability), is_on.map(u32::from));
    }
}

impl Context {
    /// Answers a question while the state is the app's, and keeps the answer.
    fn learn(&self, question: Question) -> Answer {
        let shadow = &self.shadow;
        if let Some(scope) = question.topic().and_then(|topic| question.scope(topic)) {
            self.learn(scope);
        }
        shadow.known(question).unwrap_or_else(|| {
            let answer = question.ask(self);
            if let Some((topic, key)) = shadow.place(question) {
                SHADOWING.raise();
                shadow.answers.borrow_mut()[topic].insert(key, answer);
            }
            if [DRAW_FRAMEBUFFER, VERTEX_ARRAY].contains(&question) {
                shadow.bindable.borrow_mut().insert((question, answer.words()[0]));
            }
            answer
        })
    }

    pub fn draw_framebuffer(&self) -> u32 {
        self.learn(DRAW_FRAMEBUFFER).words()[0]
    }

    /// Makes a call that changes the answers of `topic`.
    pub fn changes(&self, topic: Topic, call: impl FnOnce()) {
        call();
        self.shadow.forget(topic);
    }

    /// Makes a call that changes a texture or a renderbuffer, for every context that shares it.
    pub fn changes_image(&self, call: impl FnOnce()) {
        call();
        self.group.images.advance();
    }

    fn polyfilled_clip_distance(&self, capability: u32) -> Option<u32> {
        (CLIP_DISTANCES.contains(&capability) && self.polyfills(Feature::ClipDistance))
            .then(|| capability - glow::CLIP_DISTANCE0)
    }

    /// `glIsEnabled`, where the driver's answer would be wrong.
    pub fn is_switched_on(&self, capability: u32) -> Option<bool> {
        match self.polyfilled_clip_distance(capability) {
            Some(index) => Some(self.shim.is_clip_distance_enabled(index)),
            None => self.fetch_switch().filter(|_| capability == FETCH_PER_SAMPLE_ARM).map(Cell::get),
        }
    }

    /// `glEnable` and `glDisable`.
    pub fn switch(&self, capability: u32, is_on: bool, forward: impl FnOnce()) {
        if let Some(index) = self.polyfilled_clip_distance(capability) {
            return self.shim.set_clip_distance(index, is_on).unwrap_or_else(|_| self.raise(Invalid::Enum));
        } else if let Some(switch) =
            (capability == FETCH_PER_SAMPLE_ARM).then(|| self.fetch_switch()).flatten()
        {
            return switch.set(is_on);
        }
        forward();
        self.shadow.switched(capability, Some(is_on));
    }

    /// Lends the app's state to the runtime, for one draw.
    pub fn with_state<R>(&self, draw: impl FnOnce(&dyn AppState) -> R) -> R {
        let images = self.group.images.now();
        if self.shadow.images.replace(images) != images {
            self.shadow.forget(Topic::Framebuffer);
        }
        self.share_sizes();
        let result = draw(&State { context: self, indices: OnceCell::new() });
        self.shadow.missed.borrow_mut().drain(..).for_each(|question| _ = self.learn(question));
        result
    }
}

/// The shadow during one draw.
struct State<'a> {
    context: &'a Context,
    indices: OnceCell<Option<Arc<Vec<u8>>>>,
}

impl State<'_> {
    fn answer(&self, question: Question) -> Answer {
        let (context, shadow) = (self.context, &self.context.shadow);
        shadow.known(question).unwrap_or_else(|| match question {
            // It can be asked only now, while its unit is active, and before a polyfill has bound anything there.
            Question::TextureUnit(_) => context.learn(question),
            _ => {
                let mut missed = shadow.missed.borrow_mut();
                if question.topic().is_some() && !missed.contains(&question) {
                    missed.push(question);
                }
                question.ask(context)
            }
        })
    }

    fn word(&self, question: Question) -> u32 {
        self.answer(question).words()[0]
    }

    fn object(&self, binding: u32) -> Option<NonZeroU32> {
        NonZeroU32::new(self.word(Question::Bound(binding)))
    }
}

impl AppState for State<'_> {
    fn integers(&self, _: &Driver, name: u32) -> [i32; 4] {
        self.answer(Question::Integers(name)).words().map(|word| word as i32)
    }

    fn floats(&self, _: &Driver, name: u32) -> [f32; 4] {
        self.answer(Question::Floats(name)).words().map(f32::from_bits)
    }

    fn enabled(&self, _: &Driver, capability: u32) -> bool {
        self.word(Question::Enabled(capability)) != 0
    }

    fn buffer(&self, _: &Driver, binding: u32) -> Option<glow::Buffer> {
        self.object(binding).map(glow::NativeBuffer)
    }

    fn draw_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::DRAW_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn read_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::READ_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn renderbuffer(&self, _: &Driver) -> Option<glow::Renderbuffer> {
        self.object(glow::RENDERBUFFER_BINDING).map(glow::NativeRenderbuffer)
    }

    fn attachment(&self, _: &Driver, point: u32) -> Option<Attachment> {
        if let Answer::Attachment(it) = self.answer(Question::Attachment(point)) { it } else { None }
    }

    fn texture_unit(&self, _: &Driver, unit: u32) -> (Option<glow::Texture>, Option<glow::Sampler>) {
        let [texture, sampler, ..] = self.answer(Question::TextureUnit(unit)).words().map(NonZeroU32::new);
        (texture.map(glow::NativeTexture), sampler.map(glow::NativeSampler))
    }

    fn texture_parameter(&self, _: &Driver, texture: glow::Texture, name: u32) -> i32 {
        self.word(Question::TextureParameter(texture, name)) as i32
    }

    fn is_querying(&self, _: &Driver, target: u32) -> bool {
        self.word(Question::Querying(target)) != 0
    }

    fn vertex_stream(&self, _: &Driver, location: u32) -> Option<VertexStream> {
        if let Answer::Stream(it) = self.answer(Question::Stream(location)) { it } else { None }
    }

    fn buffer_copy(&self, target: u32) -> Option<&[u8]> {
        let find = || {
            let buffer = self.word(Question::Bound(glow::ELEMENT_ARRAY_BUFFER_BINDING));
            self.context.group.objects().indices.get(&buffer).cloned()
        };
        let is_kept = target == glow::ELEMENT_ARRAY_BUFFER && self.context.keeps_copies();
        is_kept.then(|| self.indices.get_or_init(find).as_ref().map(|copy| &copy[..])).flatten()
    }
}
