//! The [shadow](super::shadow) as the runtime sees it.
//!
//! A polyfill changes state for the length of a draw. So what it misses is answered from the driver
//! there and then, but is asked again for keeping once the draw is over.

use super::context::Context;
use super::linked::Linked;
use super::question::{Answer, BUFFERS, Question, Topic};
use crate::DrawError;
use crate::plan::TextureUse;
use crate::runtime::{AppState, Attachment, Driver, Queried, VertexStream};
use std::num::NonZeroU32;

impl Context {
    /// Lends the app's state to the runtime, for one draw.
    pub fn with_state<R>(&self, draw: impl FnOnce(&dyn AppState) -> R) -> R {
        if self.group.images.has_passed(&self.shadow.images) {
            self.shadow.forget_images();
        }
        if self.group.buffers.has_passed(&self.shadow.buffers) {
            self.shadow.forget(Topic::Buffers);
        }
        self.share_sizes();
        let result = draw(&State { context: self });
        self.shadow.missed.borrow_mut().drain(..).for_each(|question| _ = self.learn(question));
        result
    }
}

/// The shadow during one draw.
struct State<'a> {
    context: &'a Context,
}

impl State<'_> {
    fn answer(&self, question: Question) -> Answer {
        let (context, shadow) = (self.context, &self.context.shadow);
        shadow.known(question).unwrap_or_else(|| match question {
            // These can be asked only now, when the polyfill has selected their object and has yet to change it.
            Question::ReadBuffer(_) | Question::TextureUnit(_) => context.learn(question),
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

    /// The buffer on `target`, or 0.
    fn buffer_on(&self, target: u32) -> u32 {
        BUFFERS
            .iter()
            .find(|it| it.0 == target)
            .map_or(0, |(_, binding)| self.word(Question::Bound(*binding)))
    }

    fn object(&self, binding: u32) -> Option<NonZeroU32> {
        NonZeroU32::new(self.word(Question::Bound(binding)))
    }
}

// SAFETY: the shadow follows every call that changes what it holds, and passes questions on as they are.
unsafe impl AppState for State<'_> {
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

    fn is_buffer(&self, _: &Driver, buffer: glow::Buffer) -> bool {
        self.word(Question::IsBuffer(buffer)) != 0
    }

    fn draw_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::DRAW_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn read_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::READ_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn read_buffer(&self, _: &Driver, framebuffer: Option<glow::Framebuffer>) -> u32 {
        self.word(Question::ReadBuffer(framebuffer))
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

    fn sampler_unit(&self, driver: &Driver, program: glow::Program, location: &glow::UniformLocation) -> u32 {
        let ask = || Queried.sampler_unit(driver, program, location);
        match &*self.context.linked(program.0.get()) {
            Linked::Translated { interface, .. } => interface.units.get(location.0 as i32, ask),
            Linked::AsWritten { .. } => ask(),
        }
    }

    fn texture_fact(&self, _: &Driver, unit: u32, used: &TextureUse) -> Result<[f32; 3], DrawError> {
        self.context.texture_fact(unit, used)
    }

    fn buffer_size(&self, _: &Driver, target: u32) -> usize {
        self.context.buffer_size(target, self.buffer_on(target))
    }

    fn buffer_bytes(&self, _: &Driver, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        self.context.buffer_bytes(target, self.buffer_on(target), offset, bytes)
    }
}
