//! Sampler objects.

use super::bindings::is_unit;
use super::sampling::{Given, Sampling, Sent, Words};
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::lock;
use crate::intercept::provide::textures::draw;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use Words::*;
use smallvec::SmallVec;
use std::sync::{Arc, Mutex};

provided! {
    (cx, next, forward)

    es [glGenSamplers] (count, names) => {
        forward();
        let new = |name: &u32| (*name, Arc::new(Sampler { name: *name, sampling: Mutex::default() }));
        lock(&cx.shared.textures.samplers).extend(slice(names, count).iter().map(new))
    };
    es [glBindSampler] (unit, name) => bind(cx, unit, name, forward);
    es [glIsSampler] (name,) => u8::from(find(cx, name).is_ok());
    es [glDeleteSamplers] (count, names) => Failure::VALUE.unless(count >= 0).map(|()| delete(cx, slice(names, count)));

    es [glSamplerParameteri] (sampler, name, value) => set(cx, sampler, Given::one(name, Ints, value as u32));
    es [glSamplerParameterf] (sampler, name, value) => set(cx, sampler, Given::one(name, Floats, value.to_bits()));
    es [glSamplerParameteriv] (sampler, name, values) => set(cx, sampler, Given::many(name, Ints, values));
    es [glSamplerParameterfv] (sampler, name, values) => set(cx, sampler, Given::many(name, Floats, values));
    es [glSamplerParameterIiv] (sampler, name, values) => set(cx, sampler, Given::many(name, PureInts, values));
    es [glSamplerParameterIuiv] (sampler, name, values) => set(cx, sampler, Given::many(name, PureUints, values));

    es [glGetSamplerParameteriv] (sampler, name, to) => Words::write(to, get(cx, sampler, name, Ints));
    es [glGetSamplerParameterfv] (sampler, name, to) => Words::write(to, get(cx, sampler, name, Floats));
    es [glGetSamplerParameterIiv glGetSamplerParameterIuiv] (sampler, name, to)
        => Words::write(to, get(cx, sampler, name, PureInts));
}

pub struct Sampler {
    pub name: u32,
    pub sampling: Mutex<Sampling>,
}

fn find(cx: &Layer, name: u32) -> Outcome<Arc<Sampler>> {
    lock(&cx.shared.textures.samplers).get(&name).cloned().ok_or(Failure::OPERATION)
}

fn bind(cx: &Layer, unit: u32, name: u32, forward: Forward) -> Outcome {
    Failure::VALUE.unless(is_unit(cx, unit))?;
    cx.own.textures.bindings.unit(unit).sampler = (name != 0).then(|| find(cx, name)).transpose()?;
    forward();
    Ok(())
}

fn delete(cx: &Layer, names: &[u32]) {
    for name in names {
        let Some(sampler) = lock(&cx.shared.textures.samplers).remove(name) else { continue };
        for unit in cx.own.textures.bindings.units.borrow_mut().iter_mut() {
            unit.sampler.take_if(|it| Arc::ptr_eq(it, &sampler));
        }
        gl!(cx, glDeleteSamplers(1, name));
    }
}

fn set(cx: &Layer, sampler: u32, given: Given) -> Outcome {
    let record = find(cx, sampler)?;
    let mut sampling = lock(&record.sampling);
    match sampling.set(cx, None, &given)? {
        Sent::Nothing => {}
        Sent::Int(value) => gl!(cx, glSamplerParameteri(sampler, given.name, value as i32)),
        Sent::Float(value) => gl!(cx, glSamplerParameterf(sampler, given.name, value)),
        Sent::Floats(values) => gl!(cx, glSamplerParameterfv(sampler, given.name, values.as_ptr())),
        Sent::Ints(values) => gl!(cx, glSamplerParameterIiv(sampler, given.name, values.as_ptr())),
    }
    draw::note_sampling(cx, &sampling, None);
    Ok(())
}

fn get(cx: &Layer, sampler: u32, name: u32, ty: Words) -> Outcome<SmallVec<[u32; 4]>> {
    lock(&find(cx, sampler)?.sampling).get(cx, name, ty)
}
