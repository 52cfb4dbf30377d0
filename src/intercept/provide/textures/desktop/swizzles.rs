//! The swizzles of textures, where the driver lacks them. A variant of the program applies them.

use super::{TARGETS, bound};
use crate::caps::ApiFeature;
use crate::intercept::entry::lock;
use crate::intercept::provide::textures::objects::parameters::{get_swizzle, is_swizzle, set_swizzle};
use crate::intercept::provide::textures::objects::sampling::{Answer, Given, Words};
use crate::intercept::provide::textures::objects::texture::IDENTITY;
use crate::intercept::provide::{Failure, Layer, Outcome};
use rustc_hash::FxHashMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

/// By name and target. The default textures of a share group's contexts are taken for one.
#[derive(Default)]
pub struct Swizzles(Mutex<FxHashMap<u32, ByTarget>>);

type ByTarget = Vec<(u32, [u32; 4])>;

impl Swizzles {
    pub fn of(&self, texture: u32, target: u32) -> [u32; 4] {
        let all = lock(&self.0);
        all.get(&texture).and_then(|it| it.iter().find(|it| it.0 == target)).map_or(IDENTITY, |it| it.1)
    }

    pub fn forget(&self, texture: u32) {
        if texture != 0 {
            lock(&self.0).remove(&texture);
        }
    }
}

/// Whether the layer has the parameter `name` in the driver's place.
pub fn holds(cx: &Layer, name: u32) -> bool {
    is_swizzle(name) && cx.lacks(ApiFeature::Swizzles)
}

fn texture_on(cx: &Layer, target: u32) -> Outcome<u32> {
    Failure::ENUM.unless(TARGETS.contains(&target)).map(|()| bound(cx, target))
}

pub fn set(cx: &Layer, target: u32, given: &Given) -> Outcome {
    let (swizzles, texture) = (&cx.shared.textures.desktop.swizzles, texture_on(cx, target)?);
    let mut swizzle = swizzles.of(texture, target);
    set_swizzle(&mut swizzle, given)?;
    let mut all = lock(&swizzles.0);
    let own = all.entry(texture).or_default();
    own.retain(|it| it.0 != target);
    own.push((target, swizzle));
    cx.shared.textures.may_need_variants.fetch_or(swizzle != IDENTITY, Relaxed);
    Ok(())
}

pub fn get(cx: &Layer, target: u32, name: u32, ty: Words) -> Outcome<Answer> {
    Ok(get_swizzle(cx.shared.textures.desktop.swizzles.of(texture_on(cx, target)?, target), name, ty))
}

/// [`TextureFact::Swizzle`](crate::plan::TextureFact::Swizzle).
pub fn fact(swizzle: [u32; 4]) -> [f32; 4] {
    let index = |source| if source <= glow::ONE { 4 + source } else { source - glow::RED };
    std::array::from_fn(|at| index(swizzle[at]) as f32 - at as f32)
}
