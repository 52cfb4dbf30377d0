//! Carries out at a draw the sampler objects and the swizzles that an OpenGL 3.1 driver lacks.
//!
//! Each texture is given its sampler's state for the length of the draw.

use super::{bound, swizzles};
use crate::caps::ApiFeature;
use crate::intercept::entry::lock;
use crate::intercept::entry::watch::DRAWS;
use crate::intercept::program::in_use::in_use;
use crate::intercept::provide::textures::draw::samplers::units_of;
use crate::intercept::provide::textures::integer;
use crate::intercept::provide::textures::objects::sampling::{SRGB_DECODE, Sampling, WRAPS, has_parameter};
use crate::intercept::provide::textures::objects::texture::IDENTITY;
use crate::intercept::provide::textures::target::Target;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::plan;
use crate::runtime::gl::restore::Restore;
use crate::runtime::store::SamplerFacts;
use glow::*;
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

const NUMBERS: [u32; 12] = [
    WRAPS[0],
    WRAPS[1],
    WRAPS[2],
    TEXTURE_MIN_FILTER,
    TEXTURE_MAG_FILTER,
    TEXTURE_MIN_LOD,
    TEXTURE_MAX_LOD,
    TEXTURE_LOD_BIAS,
    TEXTURE_COMPARE_MODE,
    TEXTURE_COMPARE_FUNC,
    TEXTURE_MAX_ANISOTROPY,
    SRGB_DECODE,
];

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Number(u32, f32),
    Border([f32; 4]),
    IntegerBorder([i32; 4]),
}

impl Parameter {
    /// Gives it to the texture on `target`.
    fn set(self, cx: &Layer, target: u32) {
        match self {
            Self::Number(name, value) => gl!(cx, glTexParameterf(target, name, value)),
            Self::Border(colour) => gl!(cx, glTexParameterfv(target, TEXTURE_BORDER_COLOR, colour.as_ptr())),
            Self::IntegerBorder(colour) => {
                gl!(cx, glTexParameterIiv(target, TEXTURE_BORDER_COLOR, colour.as_ptr()))
            }
        }
    }

    /// The value that the texture on `target` has for the same parameter.
    fn ask(mut self, cx: &Layer, target: u32) -> Self {
        match &mut self {
            Self::Number(name, value) => gl!(cx, glGetTexParameterfv(target, *name, value)),
            Self::Border(colour) => {
                gl!(cx, glGetTexParameterfv(target, TEXTURE_BORDER_COLOR, colour.as_mut_ptr()))
            }
            Self::IntegerBorder(colour) => {
                gl!(cx, glGetTexParameterIiv(target, TEXTURE_BORDER_COLOR, colour.as_mut_ptr()))
            }
        }
        self
    }
}

/// The parameters that textures have lost to samplers, each with its unit and target.
#[derive(Default)]
pub struct Displaced(RefCell<Vec<(u32, u32, Parameter)>>);

fn parameters(cx: &Layer, mut sampling: Sampling, target: Target) -> impl Iterator<Item = Parameter> {
    // A rectangle refuses the others.
    if target == Target::Rectangle {
        sampling.wraps =
            sampling.wraps.map(|wrap| if wrap == CLAMP_TO_BORDER { wrap } else { CLAMP_TO_EDGE });
        sampling.min_filter = NEAREST + (sampling.min_filter & 1);
    }
    let border = match sampling.has_integer_border {
        true => Parameter::IntegerBorder(sampling.border.map(|it| it as i32)),
        false => Parameter::Border(sampling.border.map(f32::from_bits)),
    };
    let names = NUMBERS.into_iter().filter(|name| has_parameter(cx, *name));
    let numbers = names.filter_map(move |name| Some(Parameter::Number(name, sampling.number(name)? as f32)));
    numbers.chain(sampling.wraps.contains(&CLAMP_TO_BORDER).then_some(border))
}

fn keep_active_unit<'a>(cx: &'a Layer) -> Restore<impl FnMut() + use<'a>> {
    let active = integer(cx, ACTIVE_TEXTURE) as u32;
    Restore(move || gl!(cx, glActiveTexture(active)))
}

pub fn before(cx: &Layer) -> Outcome {
    let (own, shared) = (&cx.own.textures, &cx.shared.textures);
    if !shared.may_need_variants.load(Relaxed)
        && own.bindings.units.borrow().iter().all(|it| it.sampler.is_none())
    {
        return Ok(());
    }
    let (in_use, _active) = (in_use(cx), keep_active_unit(cx));
    let mut seen = Vec::new();
    for program in in_use.programs.iter().filter(|it| it.0.name != 0).map(|it| it.0.program(cx)) {
        let samplers = own.draws.programs.samplers(cx, program);
        let filtered =
            samplers.iter().zip(units_of(cx, program, &samplers)).filter(|it| it.0.target.is_filtered());
        for (target, unit) in filtered.map(|(sampler, unit)| (sampler.target, unit)) {
            gl!(cx, glActiveTexture(TEXTURE0 + unit));
            let (name, texture) = (target.name(), bound(cx, target.name()));
            let swizzle = shared.desktop.swizzles.of(texture, name);
            if swizzle != IDENTITY {
                DRAWS.raise();
                let facts = SamplerFacts { swizzle: swizzles::fact(swizzle), ..SamplerFacts::default() };
                cx.store().sampling.units.borrow_mut().push((unit, facts));
                cx.store()
                    .sampling
                    .variant
                    .set(plan::Sampling { swizzles: true, ..plan::Sampling::default() });
            }
            let sampling = own.bindings.unit(unit).sampler.as_ref().map(|it| *lock(&it.sampling));
            if seen.iter().any(|(other, its)| *other == (name, texture) && *its != sampling) {
                return Err(Failure::lacks(ApiFeature::SamplerObjects));
            }
            seen.push(((name, texture), sampling));
            for wanted in sampling.into_iter().flat_map(|it| parameters(cx, it, target)) {
                let held = wanted.ask(cx, name);
                if held != wanted {
                    wanted.set(cx, name);
                    own.displaced_parameters.0.borrow_mut().push((unit, name, held));
                }
            }
        }
    }
    Ok(())
}

pub fn after(cx: &Layer) {
    let mut displaced = cx.own.textures.displaced_parameters.0.borrow_mut();
    let _active = (!displaced.is_empty()).then(|| keep_active_unit(cx));
    for (unit, target, parameter) in displaced.drain(..).rev() {
        gl!(cx, glActiveTexture(TEXTURE0 + unit));
        parameter.set(cx, target);
    }
}
