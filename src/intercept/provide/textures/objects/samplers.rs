//! Sampler objects. There are records of them on OpenGL ES, and on a driver that lacks them.

use super::bindings::is_unit;
use super::sampling::{Answer, Given, Sampling, Sent, Words};
use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::{slice, slice_mut};
use crate::intercept::entry::lock;
use crate::intercept::provide::textures::draw;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use Words::*;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

provided! {
    (cx, next, forward)

    [glGenSamplers] (count, names), count > 0 => held(cx, forward, || {
        if cx.is_es() {
            forward();
        }
        slice_mut(names, count).iter_mut().for_each(|name| create(cx, name));
        Ok(())
    });
    [glBindSampler] (unit, name) => held(cx, forward, || bind(cx, unit, name));
    [glIsSampler] (name,) => held(cx, forward, || Ok(find(cx, name).is_ok().into()));
    [glDeleteSamplers] (count, names), count > 0 => held(cx, forward, || slice(names, count).iter().try_for_each(|name| delete(cx, *name)));

    [glSamplerParameteri] (sampler, name, value) => held(cx, forward, || set(cx, sampler, Given::one(name, Ints, value as u32)));
    [glSamplerParameterf] (sampler, name, value) => held(cx, forward, || set(cx, sampler, Given::one(name, Floats, value.to_bits())));
    [glSamplerParameteriv] (sampler, name, values) => held(cx, forward, || set(cx, sampler, Given::many(name, Ints, values)));
    [glSamplerParameterfv] (sampler, name, values) => held(cx, forward, || set(cx, sampler, Given::many(name, Floats, values)));
    [glSamplerParameterIiv] (sampler, name, values) => held(cx, forward, || set(cx, sampler, Given::many(name, PureInts, values)));
    [glSamplerParameterIuiv] (sampler, name, values) => held(cx, forward, || set(cx, sampler, Given::many(name, PureUints, values)));

    [glGetSamplerParameteriv] (sampler, name, to) => held(cx, forward, || Words::write(to, get(cx, sampler, name, Ints)));
    [glGetSamplerParameterfv] (sampler, name, to) => held(cx, forward, || Words::write(to, get(cx, sampler, name, Floats)));
    [glGetSamplerParameterIiv glGetSamplerParameterIuiv] (sampler, name, to)
        => held(cx, forward, || Words::write(to, get(cx, sampler, name, PureInts)));
}

/// Does `work` if there are records, and otherwise leaves the call to the driver.
fn held<R>(cx: &Layer, forward: Forward<R>, work: impl FnOnce() -> Outcome<R>) -> Outcome<R> {
    if cx.is_es() || cx.lacks(ApiFeature::SamplerObjects) { work() } else { Ok(forward()) }
}

pub struct Sampler {
    pub name: u32,
    pub sampling: Mutex<Sampling>,
}

fn find(cx: &Layer, name: u32) -> Outcome<Arc<Sampler>> {
    lock(&cx.shared.textures.samplers).get(&name).cloned().ok_or(Failure::OPERATION)
}

/// Records a new sampler, and names it unless the driver has.
fn create(cx: &Layer, name: &mut u32) {
    if !cx.is_es() {
        *name = cx.shared.textures.sampler_names.fetch_add(1, Relaxed) + 1;
    }
    lock(&cx.shared.textures.samplers)
        .insert(*name, Arc::new(Sampler { name: *name, sampling: Mutex::default() }));
}

fn bind(cx: &Layer, unit: u32, name: u32) -> Outcome {
    Failure::VALUE.unless(is_unit(cx, unit))?;
    cx.own.textures.bindings.unit(unit).sampler = (name != 0).then(|| find(cx, name)).transpose()?;
    if cx.is_es() {
        gl!(cx, glBindSampler(unit, name));
    }
    Ok(())
}

fn delete(cx: &Layer, name: u32) -> Outcome {
    let Some(sampler) = lock(&cx.shared.textures.samplers).remove(&name) else { return Ok(()) };
    for unit in cx.own.textures.bindings.units.borrow_mut().iter_mut() {
        unit.sampler.take_if(|it| Arc::ptr_eq(it, &sampler));
    }
    if cx.is_es() {
        gl!(cx, glDeleteSamplers(1, &name));
    }
    Ok(())
}

fn set(cx: &Layer, sampler: u32, given: Given) -> Outcome {
    let record = find(cx, sampler)?;
    let mut sampling = lock(&record.sampling);
    match sampling.set(cx, None, &given)? {
        _ if !cx.is_es() => return Ok(()),
        Sent::Nothing => {}
        Sent::Int(value) => gl!(cx, glSamplerParameteri(sampler, given.name, value as i32)),
        Sent::Float(value) => gl!(cx, glSamplerParameterf(sampler, given.name, value)),
        Sent::Floats(values) => gl!(cx, glSamplerParameterfv(sampler, given.name, values.as_ptr())),
        Sent::Ints(values) => gl!(cx, glSamplerParameterIiv(sampler, given.name, values.as_ptr())),
    }
    draw::note_sampling(cx, &sampling, None);
    Ok(())
}

fn get(cx: &Layer, sampler: u32, name: u32, ty: Words) -> Outcome<Answer> {
    lock(&find(cx, sampler)?.sampling).get(cx, name, ty)
}
