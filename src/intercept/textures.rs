//! What the polyfills of texture functions have found out, kept so that the next draw needn't ask.
//!
//! A fact holds for a texture and a sampler object until the app changes any of either. The shadow knows
//! which are bound, and each program's record which units its samplers name.

use super::context::Context;
use super::dispatch::KEEPING_TEXTURES;
use super::linked::Linked;
use super::question::{ACTIVE_UNIT, Question};
use super::raw;
use crate::caps::{Limit, NEVER};
use crate::plan::{TextureFact, TextureUse, UnitKind};
use crate::runtime::{AppState, Queried};
use crate::{DrawError, Feature, Program};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The targets whose textures change only through the table, each with the name of its binding.
pub const TARGETS: [(u32, u32); 8] = [
    (glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D),
    (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP),
    (glow::TEXTURE_2D_ARRAY, glow::TEXTURE_BINDING_2D_ARRAY),
    (glow::TEXTURE_3D, glow::TEXTURE_BINDING_3D),
    (glow::TEXTURE_CUBE_MAP_ARRAY, glow::TEXTURE_BINDING_CUBE_MAP_ARRAY),
    (glow::TEXTURE_RECTANGLE, glow::TEXTURE_BINDING_RECTANGLE),
    (glow::TEXTURE_2D_MULTISAMPLE, glow::TEXTURE_BINDING_2D_MULTISAMPLE),
    (glow::TEXTURE_2D_MULTISAMPLE_ARRAY, glow::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
];

/// The features whose polyfills commonly need facts.
pub const FEATURES: [Feature; 4] =
    [Feature::TexelAccess, Feature::TextureLevels, Feature::TextureGather, Feature::GatherComponents];

/// All that a fact depends on, but for the objects' own state.
#[derive(PartialEq, Eq, Hash)]
struct Subject {
    fact: TextureFact,
    target: u32,
    texture: u32,
    sampler: u32,
    is_seamless: bool,
}

#[derive(Default)]
pub struct Facts {
    known: RefCell<FxHashMap<Subject, [f32; 3]>>,
    /// The group's epoch, as of those.
    epoch: Cell<u64>,
}

/// The units of a program's samplers, by the driver's locations.
pub struct SamplerUnits(Vec<(i32, AtomicI32)>);

const UNKNOWN: i32 = -1;
/// A display list may set it at any time.
const LISTED: i32 = -2;

impl SamplerUnits {
    pub fn of(program: &Program) -> Self {
        let find = |name| raw::glGetUniformLocation(program.raw().0.get(), name);
        let samplers = program.plan().textures.iter().inspect(|_| KEEPING_TEXTURES.raise());
        Self(samplers.map(|used| (raw::with_text(&used.sampler, find), UNKNOWN.into())).collect())
    }

    /// The unit of the sampler at `location`, which `ask` gets from the driver if need be.
    pub fn get(&self, location: i32, ask: impl FnOnce() -> u32) -> u32 {
        let Some((_, unit)) = self.0.iter().find(|it| it.0 == location) else { return ask() };
        u32::try_from(unit.load(Relaxed)).unwrap_or_else(|_| {
            let asked = ask();
            _ = unit.compare_exchange(UNKNOWN, asked as i32, Relaxed, Relaxed);
            asked
        })
    }
}

impl Context {
    /// `glUniform1i`, `glUniform1iv` and their forms for a `program`. `set` makes the call for the driver's location.
    pub fn set_integers(&self, program: Option<u32>, location: i32, values: &[i32], set: impl FnOnce(i32)) {
        let linked = self.uniforms_of(program);
        let Linked::Translated { interface, .. } = &*linked else { return set(location) };
        let location = interface.driver_location(location);
        set(location);
        let units = || 0..self.caps().limit(Limit::MaxCombinedTextureImageUnits);
        // An array's other elements may be at any locations.
        for (_, unit) in interface.units.0.iter().filter(|it| it.0 == location || values.len() > 1) {
            let new = match values {
                _ if self.legacy.is_listing() || unit.load(Relaxed) == LISTED => LISTED,
                [value] if units().contains(&i64::from(*value)) => *value,
                _ => UNKNOWN,
            };
            unit.store(new, Relaxed);
        }
    }

    /// As [`AppState::texture_fact`], while the state is the app's.
    pub fn texture_fact(&self, unit: u32, used: &TextureUse) -> Result<[f32; 3], DrawError> {
        let ask = || Queried.texture_fact(self.shim.driver(), unit, used);
        let is_followed = used.kind == UnitKind::Texture && self.follows_named_calls();
        if !is_followed || TARGETS.iter().all(|it| it.0 != used.target) {
            return ask();
        }
        let mut known = self.facts.known.borrow_mut();
        if self.group.textures.has_passed(&self.facts.epoch) {
            known.clear();
        }
        let word = |question| self.learn(question).words()[0];
        // Without this, the shadow couldn't tell which unit `glBindTexture` changes.
        word(ACTIVE_UNIT);
        let has_switch = used.fact == TextureFact::CubeEdges && self.caps().glsl().at_least(150, NEVER);
        let subject = Subject {
            fact: used.fact,
            target: used.target,
            texture: word(Question::Texture(unit, used.target)),
            sampler: word(Question::Sampler(unit)),
            is_seamless: has_switch && word(Question::Enabled(glow::TEXTURE_CUBE_MAP_SEAMLESS)) != 0,
        };
        match known.get(&subject) {
            Some(value) => Ok(*value),
            None if self.may_be_foreign(&subject) => ask(),
            None => ask().inspect(|value| _ = known.insert(subject, *value)),
        }
    }

    /// Whether the texture may get its images from the window system, as by `eglBindTexImage`, unseen.
    fn may_be_foreign(&self, subject: &Subject) -> bool {
        matches!(subject.target, glow::TEXTURE_2D | glow::TEXTURE_RECTANGLE | glow::TEXTURE_CUBE_MAP)
            && !self.group.objects().seen.contains(&subject.texture)
    }

    /// Follows a call that gives `texture` its base image.
    pub fn saw_image(&self, texture: u32) {
        self.group.objects().seen.insert(texture);
    }

    /// Asks the driver for the binding `name` of a texture unit.
    pub fn ask_unit(&self, unit: u32, name: u32) -> u32 {
        let active = raw::integer(glow::ACTIVE_TEXTURE);
        raw::glActiveTexture(glow::TEXTURE0 + unit);
        let object = raw::integer(name);
        raw::glActiveTexture(active);
        object
    }

    /// Makes a call that changes a texture or a sampler, but nothing about any framebuffer.
    pub fn changes_sampling(&self, call: impl FnOnce()) {
        call();
        self.group.textures.advance();
    }

    /// Makes a call that sets the parameter `name` of a texture.
    pub fn changes_parameter(&self, name: u32, call: impl FnOnce()) {
        if super::question::PARAMETERS.contains(&name) {
            self.changes_image(call)
        } else {
            self.changes_sampling(call)
        }
    }
}
