//! Readies the textures for a draw on OpenGL ES, and puts the driver's bindings back afterwards.
//!
//! A sampler of a target that the driver lacks gets that target's texture bound. A sampler whose state the driver can't
//! carry out gets a sampler object that it can, and a variant of the program does the rest. A program with neither costs
//! one look-up.

mod emulation;
pub mod samplers;

use super::desktop;
use super::images::buffers;
use super::objects::sampling::Sampling;
use super::objects::texture::Image;
use super::target::Target;
use crate::caps::ApiFeature;
use crate::intercept::entry::lock;
use crate::intercept::entry::watch::DRAWS;
use crate::intercept::program::in_use::in_use;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::plan;
use crate::runtime::store::SamplerFacts;
use samplers::{Programs, SamplerUse, units_of};
use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub struct Records {
    are_cubes_seamless: Cell<bool>,
    pub programs: Programs,
    stand_ins: emulation::StandIns,
    /// The units on which the driver has other things bound than the app: a target's texture, or else the sampler.
    displaced: RefCell<Vec<(u32, Option<Target>)>>,
}

pub fn cubes_are_seamless(cx: &Layer) -> bool {
    cx.own.textures.draws.are_cubes_seamless.get()
}

/// `glEnable` or `glDisable` of `GL_TEXTURE_CUBE_MAP_SEAMLESS`, on OpenGL ES.
pub fn set_seamless_cubes(cx: &Layer, are_seamless: bool) {
    cx.own.textures.draws.are_cubes_seamless.set(are_seamless);
}

/// Follows a change of a sampler's state, or of a texture's state or image.
pub fn note_sampling(cx: &Layer, sampling: &Sampling, image: Option<Image>) {
    if sampling.lod_bias != 0.0
        || cx.lacks(ApiFeature::BorderClamp) && sampling.wraps.contains(&glow::CLAMP_TO_BORDER)
        || image.is_some_and(|it| it.is_widened() || emulation::is_unfilterable(cx, &it))
    {
        cx.shared.textures.may_need_variants.store(true, Relaxed);
    }
}

/// Unless it fails, [`after_draw`] must follow.
pub fn before_draw(cx: &Layer) -> Outcome {
    if cx.is_es() { prepare(cx) } else { desktop::draw::before(cx) }.inspect_err(|_| after_draw(cx))
}

fn prepare(cx: &Layer) -> Outcome {
    let in_use = in_use(cx);
    let Some(program) = in_use.programs[0].0.translation() else { return Ok(()) };
    let samplers = cx.own.textures.draws.programs.samplers(cx, program);
    let (may_need_variants, has_seams) =
        (cx.shared.textures.may_need_variants.load(Relaxed), !cubes_are_seamless(cx));
    let is_of_interest =
        |it: &SamplerUse| may_need_variants || !it.is_native || it.target == Target::Cube && has_seams;
    if !samplers.iter().any(is_of_interest) {
        return Ok(());
    }
    let units = units_of(cx, program, &samplers);
    let mut draw = Draw { cx, active: cx.own.textures.bindings.active(), variant: plan::Sampling::default() };
    let each = || samplers.iter().zip(units.iter().copied());
    let outcome = each().filter(|(sampler, _)| is_of_interest(sampler)).try_for_each(|(sampler, unit)| {
        // The driver may take both for one type (OpenGL 3.3, section 2.11.5).
        Failure::OPERATION
            .unless(each().all(|(other, its_unit)| its_unit != unit || other.target == sampler.target))?;
        draw.prepare(sampler, unit)
    });
    draw.activate(cx.own.textures.bindings.active());
    if draw.variant != plan::Sampling::default() {
        DRAWS.raise();
        cx.store().sampling.variant.set(draw.variant);
    }
    outcome
}

pub fn after_draw(cx: &Layer) {
    desktop::draw::after(cx);
    let (bindings, mut displaced) = (&cx.own.textures.bindings, cx.own.textures.draws.displaced.borrow_mut());
    let mut draw = Draw { cx, active: bindings.active(), variant: cx.store().sampling.variant.take() };
    cx.store().sampling.units.borrow_mut().clear();
    for (unit, target) in displaced.drain(..) {
        if let Some(target) = target {
            draw.activate(unit);
            gl!(cx, glBindTexture(target.name(), bindings.drivers_texture(cx, unit, target)));
        } else {
            let sampler = bindings.unit(unit).sampler.as_ref().map_or(0, |it| it.name);
            gl!(cx, glBindSampler(unit, sampler));
        }
    }
    draw.activate(bindings.active());
}

struct Draw<'a> {
    cx: &'a Layer<'a>,
    /// The driver's active unit.
    active: u32,
    variant: plan::Sampling,
}

impl Draw<'_> {
    fn activate(&mut self, unit: u32) {
        if std::mem::replace(&mut self.active, unit) != unit {
            gl!(self.cx, glActiveTexture(glow::TEXTURE0 + unit));
        }
    }

    fn replace_sampler(&self, unit: u32, sampler: u32) {
        self.cx.own.textures.draws.displaced.borrow_mut().push((unit, None));
        gl!(self.cx, glBindSampler(unit, sampler));
    }

    fn prepare(&mut self, used: &SamplerUse, unit: u32) -> Outcome {
        let (cx, target, bindings) = (self.cx, used.target, &self.cx.own.textures.bindings);
        // A default texture is made on the app's active unit.
        if bindings.name(unit, target) == 0 {
            self.activate(bindings.active());
        }
        let (texture, sampler) = (bindings.texture(cx, unit, target), bindings.unit(unit).sampler.clone());
        let (state, own) = (&mut *texture.state(), target.for_driver(cx));
        if state.renderbuffer != 0 {
            return Err(Failure::lacks(ApiFeature::MultisampleTextures));
        } else if !used.is_native {
            self.activate(unit);
            cx.own.textures.draws.displaced.borrow_mut().push((unit, Some(own)));
            gl!(cx, glBindTexture(own.name(), state.object));
        }
        let facts = if !target.is_filtered() {
            // Its filters could make the stand-in incomplete.
            if sampler.is_some() && own != target {
                self.replace_sampler(unit, 0);
            }
            let buffer_size = (target == Target::Buffer && own != target)
                .then(|| buffers::refresh(cx, state))
                .transpose()?;
            buffer_size.map(|buffer_size| SamplerFacts { buffer_size, ..SamplerFacts::default() })
        } else {
            let sampling = sampler.map_or(state.sampling, |it| *lock(&it.sampling));
            emulation::find(cx, target, state, &sampling).map(|emulation| {
                emulation.add_to(&mut self.variant, used.bit);
                if let Some(stand_in) = emulation.stand_in {
                    self.replace_sampler(unit, cx.own.textures.draws.stand_ins.sampler(cx, stand_in));
                }
                emulation.facts
            })
        };
        cx.store().sampling.units.borrow_mut().extend(facts.map(|facts| (unit, facts)));
        Ok(())
    }
}
