//! The app's state, as far as polyfills have asked for it.
//!
//! A question is put to the driver once, and its answer kept until the app makes a call that could
//! change it. The commonest such calls, which bind and enable, give the new answer outright. Answers
//! are kept for each vertex array and each framebuffer, so that switching between them costs nothing.

use super::context::Context;
use super::dispatch::SHADOWING;
use super::question::{ACTIVE_UNIT, Answer, BUFFERS, DRAW_FRAMEBUFFER, Question, Topic, VERTEX_ARRAY};
use super::textures::TARGETS;
use crate::caps::Limit;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};

#[derive(Default)]
pub struct Shadow {
    /// By topic, then by question and the object that is its scope.
    answers: RefCell<[FxHashMap<(Question, u32), Answer>; Topic::Vertices as usize + 1]>,
    /// The objects that the driver has been seen to bind, and so will again.
    bindable: RefCell<FxHashSet<(Question, u32)>>,
    /// What the draw in progress has asked in vain.
    pub missed: RefCell<Vec<Question>>,
    /// The group's epochs, as of the answers.
    pub images: Cell<u64>,
    pub buffers: Cell<u64>,
}

impl Shadow {
    pub fn forget(&self, topic: Topic) {
        self.answers.borrow_mut()[topic as usize].clear();
    }

    pub fn forget_all(&self) {
        self.answers.borrow_mut().iter_mut().for_each(FxHashMap::clear);
        self.bindable.borrow_mut().clear();
    }

    /// Follows a change of textures in any context of the group, which may have freed their names.
    pub fn forget_images(&self) {
        self.forget(Topic::Framebuffer);
        self.bindable.borrow_mut().retain(|(kind, _)| matches!(kind, Question::Bound(_)));
    }

    /// Where the answer belongs, unless it can't be kept or its scope is unknown.
    fn place(&self, question: Question) -> Option<(usize, (Question, u32))> {
        let topic = question.topic()?;
        let scope = question.scope(topic).map_or(Some(0), |scope| Some(self.known(scope)?.words()[0]))?;
        Some((topic as usize, (question, scope)))
    }

    pub fn known(&self, question: Question) -> Option<Answer> {
        let (topic, key) = self.place(question)?;
        self.answers.borrow()[topic].get(&key).copied()
    }

    fn update(&self, question: Question, word: Option<u32>) {
        self.replace(question, word.map(Answer::word));
    }

    /// Changes an answer that is kept, or forgets it.
    fn replace(&self, question: Question, new: Option<Answer>) {
        let Some((topic, key)) = self.place(question) else {
            return question.topic().into_iter().for_each(|topic| self.forget(topic));
        };
        let answers = &mut self.answers.borrow_mut()[topic];
        match (answers.get_mut(&key), new) {
            (Some(answer), Some(new)) => *answer = new,
            _ => _ = answers.remove(&key),
        }
    }

    fn bound(&self, binding: Question, name: u32) {
        let is_bindable = |kind| name == 0 || self.bindable.borrow().contains(&(kind, name));
        match self.place(binding).filter(|_| binding.kind().is_some_and(is_bindable)) {
            Some((topic, key)) => _ = self.answers.borrow_mut()[topic].insert(key, Answer::word(name)),
            None => self.update(binding, None),
        }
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

    /// Follows a call that has set the integers `name` to `words`, or with `None` one that may have failed.
    pub fn set(&self, name: u32, words: Option<[u32; 4]>) {
        self.replace(Question::Integers(name), words.map(Answer::Words));
    }

    /// Follows `glViewport` and `glScissor`.
    pub fn set_rectangle(&self, name: u32, rectangle @ [.., width, height]: [i32; 4]) {
        self.set(name, (width >= 0 && height >= 0).then(|| rectangle.map(|it| it as u32)));
    }

    /// Follows `glBlendEquation` and `glBlendEquationSeparate`.
    pub fn set_equations(&self, equations: [u32; 2]) {
        let basic = [glow::FUNC_ADD, glow::FUNC_SUBTRACT, glow::FUNC_REVERSE_SUBTRACT];
        let is_valid = equations.iter().all(|equation| basic.contains(equation));
        for (name, equation) in
            [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].into_iter().zip(equations)
        {
            self.update(Question::Integers(name), is_valid.then_some(equation));
        }
    }

    /// Follows `glBindTexture`.
    pub fn bound_texture(&self, target: u32, texture: u32) {
        let Some(active) = self.known(ACTIVE_UNIT) else { return self.forget(Topic::Units) };
        let unit = active.words()[0] - glow::TEXTURE0;
        self.update(Question::TextureUnit(unit), None);
        self.bound(Question::Texture(unit, target), texture);
    }

    /// Follows `glBindSampler`.
    pub fn bound_sampler(&self, unit: u32, sampler: u32) {
        self.update(Question::TextureUnit(unit), None);
        self.bound(Question::Sampler(unit), sampler);
    }

    /// Follows `glBindTextureUnit`, which doesn't tell the target.
    pub fn bound_unit(&self, unit: u32, texture: u32) {
        self.update(Question::TextureUnit(unit), None);
        let questions = TARGETS.map(|(target, _)| Question::Texture(unit, target));
        let has_it =
            |it: &Question| it.kind().is_some_and(|kind| self.bindable.borrow().contains(&(kind, texture)));
        match questions.into_iter().find(has_it).filter(|_| texture != 0) {
            Some(question) => self.bound(question, texture),
            None => questions.into_iter().for_each(|question| self.bound(question, texture)),
        }
    }

    /// Follows `glEnable` and `glDisable`, or with `None` a call that may have done either.
    pub fn switched(&self, capability: u32, is_on: Option<bool>) {
        self.update(Question::Enabled(capability), is_on.map(u32::from));
    }
}

impl Context {
    /// Answers a question while the state is the app's, and keeps the answer.
    pub fn learn(&self, question: Question) -> Answer {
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
            if let Some(kind) = question.kind() {
                shadow.bindable.borrow_mut().insert((kind, answer.words()[0]));
            }
            answer
        })
    }

    /// Follows `glActiveTexture`.
    pub fn activated(&self, unit: u32) {
        let units = self.probed.limit(Limit::MaxCombinedTextureImageUnits);
        let is_valid = i64::from(unit.wrapping_sub(glow::TEXTURE0)) < units;
        self.shadow.update(ACTIVE_UNIT, is_valid.then_some(unit));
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
        self.group.textures.advance();
    }
}
