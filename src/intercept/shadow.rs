//! The app's state, as far as polyfills have asked for it.
//!
//! A question is put to the driver once, and its answer kept until the app makes a call that could
//! change it. The commonest such calls, which bind and enable, give the new answer outright. Answers
//! are kept for each vertex array and each framebuffer, so that switching between them costs nothing.

use super::context::Context;
use super::dispatch::SHADOWING;
use super::question::{Answer, BUFFERS, DRAW_FRAMEBUFFER, Question, Topic, VERTEX_ARRAY};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};

#[derive(Default)]
pub struct Shadow {
    /// By topic, then by question and the object that is its scope.
    answers: RefCell<[FxHashMap<(Question, u32), Answer>; Topic::Vertices as usize + 1]>,
    /// The framebuffers and vertex arrays that the driver has been seen to bind, and so will again.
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
        let scope = if binding == VERTEX_ARRAY { VERTEX_ARRAY } else { DRAW_FRAMEBUFFER };
        if name == 0 || self.bindable.borrow().contains(&(scope, name)) {
            self.answers.borrow_mut()[Topic::Bindings as usize].insert((binding, 0), Answer::word(name));
        } else {
            self.update(binding, None);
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
}
