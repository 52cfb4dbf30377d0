//! The names of textures, and what each unit has bound.
//!
//! Several of the app's targets share one of the driver's. Between calls that has the app's texture of the same target, and
//! another is put in its place only for the length of a call or a draw.

use super::samplers::Sampler;
use super::texture::Texture;
use crate::caps::Limit;
use crate::intercept::entry::arguments::slice;
use crate::intercept::entry::lock;
use crate::intercept::provide::textures::target::Target;
use crate::intercept::provide::textures::{announce_change, desktop, images};
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::hash_map::Entry;
use std::sync::Arc;

provided! {
    (cx, next, forward)

    es [glActiveTexture] (unit,) => activate(cx, unit.wrapping_sub(glow::TEXTURE0), forward);
    [glGenTextures] (count, names) => {
        forward();
        match slice(names, count) {
            names if cx.is_es() => lock(&cx.shared.textures.textures).extend(names.iter().map(|name| (*name, None))),
            names => desktop::generated(cx, names),
        }
    };
    [glBindTexture] (target, name) => match cx.is_es() {
        true => Target::named(target).and_then(|target| bind(cx, target, name, forward)),
        false => desktop::bind(cx, target, name, forward),
    };
    es [glIsTexture] (name,) => u8::from(find(cx, name).is_some());
    [glDeleteTextures] (count, names), count > 0 => match slice(names, count) {
        names if cx.is_es() => delete(cx, names),
        names => desktop::delete(cx, names, forward),
    };
}

#[derive(Default)]
pub struct Unit {
    /// `None` stands for the default texture.
    textures: [Option<Arc<Texture>>; Target::COUNT],
    pub sampler: Option<Arc<Sampler>>,
}

#[derive(Default)]
pub struct Bindings {
    active: Cell<u32>,
    /// Up to the highest that has been used.
    pub units: RefCell<Vec<Unit>>,
    defaults: [OnceCell<Arc<Texture>>; Target::COUNT],
}

impl Bindings {
    pub fn active(&self) -> u32 {
        self.active.get()
    }

    pub fn unit(&self, unit: u32) -> RefMut<'_, Unit> {
        RefMut::map(self.units.borrow_mut(), |units| {
            if units.len() <= unit as usize {
                units.resize_with(unit as usize + 1, Unit::default);
            }
            &mut units[unit as usize]
        })
    }

    pub fn name(&self, unit: u32, target: Target) -> u32 {
        self.unit(unit).textures[target as usize].as_ref().map_or(0, |texture| texture.name)
    }

    /// What the driver has on its own `target` between calls.
    pub fn drivers_texture(&self, cx: &Layer, unit: u32, target: Target) -> u32 {
        if target.is_native(cx) { self.name(unit, target) } else { 0 }
    }

    pub fn texture(&self, cx: &Layer, unit: u32, target: Target) -> Arc<Texture> {
        let bound = self.unit(unit).textures[target as usize].clone();
        let make = || {
            let mut object = 0;
            if !target.is_native(cx) {
                gl!(cx, glGenTextures(1, &mut object));
            }
            Arc::new(Texture::new(cx, 0, target, object))
        };
        bound.unwrap_or_else(|| self.defaults[target as usize].get_or_init(make).clone())
    }
}

/// The texture on `target` of the active unit.
pub fn bound(cx: &Layer, target: Target) -> Arc<Texture> {
    let bindings = &cx.own.textures.bindings;
    bindings.texture(cx, bindings.active(), target)
}

pub fn find(cx: &Layer, name: u32) -> Option<Arc<Texture>> {
    lock(&cx.shared.textures.textures).get(&name)?.clone()
}

pub fn is_unit(cx: &Layer, unit: u32) -> bool {
    i64::from(unit) < cx.probed.limit(Limit::MaxCombinedTextureImageUnits)
}

fn activate(cx: &Layer, unit: u32, forward: Forward) -> Outcome {
    Failure::ENUM.unless(is_unit(cx, unit))?;
    cx.own.textures.bindings.active.set(unit);
    forward();
    Ok(())
}

fn bind(cx: &Layer, target: Target, name: u32, forward: Forward) -> Outcome {
    let mut texture = None;
    if name != 0 {
        // The core profile takes only the names that it has given out (OpenGL 3.3, section 3.8.1).
        let mut textures = lock(&cx.shared.textures.textures);
        if let Entry::Vacant(unknown) = textures.entry(name) {
            // The app may have made it before it loaded the wrapped functions.
            Failure::OPERATION.unless(
                target.is_native(cx) && gl!(cx, glIsTexture(name)) != 0 && cx.silently(forward).is_ok(),
            )?;
            let texture = Texture::new(cx, name, target, name);
            texture.state().is_foreign = true;
            unknown.insert(Some(texture.into()));
        }
        let known = textures.entry(name).or_default();
        let known = known.get_or_insert_with(|| Arc::new(Texture::new(cx, name, target, name)));
        Failure::OPERATION.unless(known.target == target)?;
        texture = Some(known.clone());
    }
    let bindings = &cx.own.textures.bindings;
    bindings.unit(bindings.active()).textures[target as usize] = texture;
    if target.is_native(cx) {
        forward();
    }
    Ok(())
}

fn delete(cx: &Layer, names: &[u32]) {
    crate::intercept::provide::framebuffers::orphan(cx, glow::TEXTURE, names);
    for name in names {
        let Some(known) = lock(&cx.shared.textures.textures).remove(name) else { continue };
        if let Some(texture) = known {
            for unit in cx.own.textures.bindings.units.borrow_mut().iter_mut() {
                unit.textures[texture.target as usize].take_if(|it| Arc::ptr_eq(it, &texture));
            }
            images::multisample::delete_stand_ins(cx, &texture, &mut texture.state());
            announce_change(cx);
        }
        gl!(cx, glDeleteTextures(1, name));
    }
}
