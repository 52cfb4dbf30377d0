//! The app's state as the store has it, for a caller that sees all the app's calls.
//!
//! A polyfill changes state for the length of a draw. So what it misses is answered from the driver there and
//! then, and is asked for again, to be kept, once the draw is over.

mod buffers;
mod query;

use crate::caps::NEVER;
use crate::plan::{TextureFact, TextureUse, UnitKind};
use crate::runtime::store::Change;
use crate::runtime::store::cache::TextureKey;
use crate::runtime::store::key::*;
use crate::runtime::{AppState, Attachment, DrawError, Driver, Queried, VertexStream};
use std::num::NonZeroU32;

impl Driver {
    /// Gives a value while the state is the app's, and keeps it.
    pub(crate) fn get_or_query(&self, key: StateKey) -> StateValue {
        if let Some(scope) = key.scope() {
            self.get_or_query(scope);
        }
        self.store.cache.get(key).unwrap_or_else(|| {
            let value = query::value_of(self, key);
            self.store.cache.insert(key, value);
            value
        })
    }

    /// Lends the app's state to the runtime, for one draw.
    pub(crate) fn with_followed_state<R>(&self, draw: impl FnOnce(&dyn AppState) -> R) -> R {
        let (store, cache) = (&self.store, &self.store.cache);
        if store.has_seen_change(Change::Images) {
            cache.forget_images();
        }
        if store.has_seen_change(Change::Sampling) {
            cache.texture_info.borrow_mut().clear();
        }
        if store.has_seen_change(Change::Names) {
            cache.forget_buffers();
        }
        // The first surface that a context draws to sets these two (OpenGL 4.6, sections 13.8.1 and 14.9.2).
        if !cache.follows_surfaces.get() && self.get_or_query(DRAW_FRAMEBUFFER).word() == 0 {
            [glow::VIEWPORT, glow::SCISSOR_BOX]
                .into_iter()
                .for_each(|name| cache.update(StateKey::Integers(name), None));
        }
        let result = draw(&Followed(self));
        cache.missed.borrow_mut().drain(..).for_each(|key| _ = self.get_or_query(key));
        result
    }
}

/// The cache during one draw.
struct Followed<'a>(&'a Driver);

impl Followed<'_> {
    fn get(&self, key: StateKey) -> StateValue {
        let (driver, cache) = (self.0, &self.0.store.cache);
        cache.get(key).unwrap_or_else(|| match key {
            // These can be asked only now, when the polyfill has selected their object and has yet to change it.
            StateKey::ReadBuffer(_) | StateKey::TextureUnit(_) => driver.get_or_query(key),
            _ => {
                let mut missed = cache.missed.borrow_mut();
                if cache.can_keep(key) && !missed.contains(&key) {
                    missed.push(key);
                }
                query::value_of(driver, key)
            }
        })
    }

    fn object(&self, binding: u32) -> Option<NonZeroU32> {
        NonZeroU32::new(self.get(StateKey::Bound(binding)).word())
    }

    fn buffer_on(&self, target: u32) -> Option<glow::Buffer> {
        self.buffer(self.0, BUFFER_TARGETS.iter().find(|it| it.0 == target)?.1)
    }
}

// SAFETY: the caller follows every call that changes what the cache holds, and questions are passed on as they are.
unsafe impl AppState for Followed<'_> {
    fn integers(&self, _: &Driver, name: u32) -> [i32; 4] {
        self.get(StateKey::Integers(name)).words().map(|word| word as i32)
    }

    fn floats(&self, _: &Driver, name: u32) -> [f32; 4] {
        self.get(StateKey::Floats(name)).words().map(f32::from_bits)
    }

    fn enabled(&self, _: &Driver, capability: u32) -> bool {
        self.get(StateKey::Enabled(capability)).word() != 0
    }

    fn buffer(&self, _: &Driver, binding: u32) -> Option<glow::Buffer> {
        self.object(binding).map(glow::NativeBuffer)
    }

    fn is_buffer(&self, _: &Driver, buffer: glow::Buffer) -> bool {
        self.get(StateKey::IsBuffer(buffer)).word() != 0
    }

    fn draw_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::DRAW_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn read_framebuffer(&self, _: &Driver) -> Option<glow::Framebuffer> {
        self.object(glow::READ_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    fn read_buffer(&self, _: &Driver, framebuffer: Option<glow::Framebuffer>) -> u32 {
        self.get(StateKey::ReadBuffer(framebuffer)).word()
    }

    fn renderbuffer(&self, _: &Driver) -> Option<glow::Renderbuffer> {
        self.object(glow::RENDERBUFFER_BINDING).map(glow::NativeRenderbuffer)
    }

    fn attachment(&self, _: &Driver, point: u32) -> Option<Attachment> {
        if let StateValue::Attachment(it) = self.get(StateKey::Attachment(point)) { it } else { None }
    }

    fn framebuffer_size(&self, _: &Driver) -> Option<[u32; 2]> {
        let [width, height, ..] = self.get(StateKey::FramebufferSize).words();
        (width != 0).then_some([width, height])
    }

    fn texture_unit(&self, _: &Driver, unit: u32) -> (Option<glow::Texture>, Option<glow::Sampler>) {
        let [texture, sampler, ..] = self.get(StateKey::TextureUnit(unit)).words().map(NonZeroU32::new);
        (texture.map(glow::NativeTexture), sampler.map(glow::NativeSampler))
    }

    fn texture_parameter(&self, _: &Driver, texture: glow::Texture, name: u32) -> i32 {
        self.get(StateKey::TextureParameter(texture, name)).word() as i32
    }

    fn is_querying(&self, _: &Driver, target: u32) -> bool {
        self.get(StateKey::Querying(target)).word() != 0
    }

    fn vertex_stream(&self, _: &Driver, location: u32) -> Option<VertexStream> {
        if let StateValue::Stream(it) = self.get(StateKey::Stream(location)) { it } else { None }
    }

    fn uniforms_changed(&self, _: glow::Program) -> bool {
        self.0.store.group.count(Change::Lists) != 0
    }

    /// This is asked before any polyfill has changed the state.
    fn texture_fact(&self, driver: &Driver, unit: u32, used: &TextureUse) -> Result<[f32; 3], DrawError> {
        let (cache, target) = (&driver.store.cache, used.target);
        // `eglBindTexImage` and its like give these an image without a GL call.
        let may_have_surface =
            matches!(target, glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE) && !cache.follows_surfaces.get();
        if used.kind != UnitKind::Texture || !TEXTURE_TARGETS.contains(&target) || may_have_surface {
            return Queried.texture_fact(driver, unit, used);
        }
        let word = |key| driver.get_or_query(key).word();
        // Without this, the cache couldn't tell which unit `glBindTexture` changes.
        word(ACTIVE_UNIT);
        let has_switch = used.fact == TextureFact::CubeEdges && driver.at_least(150, NEVER);
        let key = TextureKey {
            fact: used.fact,
            target,
            texture: word(StateKey::Texture(unit, target)),
            sampler: word(StateKey::Sampler(unit)),
            is_seamless: has_switch && word(StateKey::Enabled(glow::TEXTURE_CUBE_MAP_SEAMLESS)) != 0,
        };
        let mut known = cache.texture_info.borrow_mut();
        match known.get(&key) {
            Some(value) => Ok(*value),
            None => Queried.texture_fact(driver, unit, used).inspect(|value| _ = known.insert(key, *value)),
        }
    }

    fn buffer_size(&self, driver: &Driver, target: u32) -> usize {
        let kept = self.buffer_on(target).and_then(|buffer| buffers::cached_size(driver, target, buffer));
        kept.unwrap_or_else(|| Queried.buffer_size(driver, target))
    }

    fn buffer_writes(&self, buffer: glow::Buffer) -> Option<[u64; 4]> {
        let group = &self.0.store.group;
        let [a, b, c] = [Change::Contents, Change::BoundBuffers, Change::Names].map(|it| group.count(it));
        Some([*group.objects().writes.entry(buffer).or_default(), a, b, c])
    }

    fn buffer_bytes(&self, driver: &Driver, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        self.buffer_on(target).is_some_and(|buffer| buffers::read(driver, target, buffer, offset, bytes))
    }
}
