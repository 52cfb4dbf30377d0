//! The textures that a compute shader samples, and the state by which it does.

use super::pixels::widest;
use super::reader::{Holder, Reader, Sampled};
use crate::Feature;
use crate::caps::Limit;
use crate::compute::{self, Level, SamplerState, Shape, TextureUse};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::state::texture_info::binding_of;
use glow::HasContext;
use std::rc::Rc;

/// The shape of the texture that the app binds for `shape`, as the polyfill `texture-2d` has it.
pub(super) fn stored_shape(job: Job, shape: Shape) -> Shape {
    match shape {
        Shape::D1 if !job.driver.has(Feature::Texture1d) => Shape::D2,
        Shape::D1Array if !job.driver.has(Feature::Texture1d) => Shape::D2Array,
        Shape::Rectangle if !job.driver.has(Feature::TextureRectangle) => Shape::D2,
        _ => shape,
    }
}

/// A texture and how it is sampled, unless the unit has none.
type Unit = Option<(Rc<compute::Texture>, SamplerState)>;

/// What each of the samplers has on its unit.
pub(super) fn read_all(
    job: Job,
    reader: &mut Reader,
    samplers: &[TextureUse],
    units: &[u32],
) -> Result<Vec<Unit>, DrawError> {
    if samplers.is_empty() {
        return Ok(Vec::new());
    }
    let (gl, active) = (job.gl(), job.integer(glow::ACTIVE_TEXTURE));
    // SAFETY: a job's context is current.
    let _active = Restore(|| unsafe { gl.active_texture(active) });
    let mut all: Vec<Unit> = Vec::new();
    for (used, &unit) in samplers.iter().zip(units) {
        let key = |it: &TextureUse, unit: u32| (unit, it.shape, it.scalar, it.is_shadow, it.is_read);
        let same = (0..all.len()).find(|at| key(&samplers[*at], units[*at]) == key(used, unit));
        all.push(match same {
            Some(at) => all[at].clone(),
            None if i64::from(unit) >= job.driver.caps.limit(Limit::MaxCombinedTextureImageUnits) => None,
            None => {
                // SAFETY: a job's context is current, and has this unit.
                unsafe { gl.active_texture(glow::TEXTURE0 + unit) };
                read(
                    job,
                    reader,
                    used,
                    Sampled { unit, shape: stored_shape(job, used.shape), scalar: used.scalar },
                )?
            }
        });
    }
    Ok(all)
}

fn state_of(job: Job, holder: Holder, shape: Shape) -> SamplerState {
    use glow::*;
    let (get, driver) = (|name| holder.get(job, name), job.driver);
    let [min_filter, mag_filter, s, t] =
        [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T].map(|it| get(it) as u32);
    let plain =
        SamplerState { min_filter, mag_filter, wrap: [s, t, CLAMP_TO_EDGE], ..SamplerState::default() };
    if shape == Shape::External {
        return plain;
    }
    SamplerState {
        wrap: [s, t, get(TEXTURE_WRAP_R) as u32],
        compare: (get(TEXTURE_COMPARE_MODE) != 0.0).then(|| get(TEXTURE_COMPARE_FUNC) as u32),
        min_lod: get(TEXTURE_MIN_LOD),
        max_lod: get(TEXTURE_MAX_LOD),
        lod_bias: if driver.is_desktop() { get(TEXTURE_LOD_BIAS) } else { 0.0 },
        is_seamless: !driver.is_desktop()
            || job.programs[0].has_seamless_cubes
            || driver.at_least(150, 300) && job.enabled(TEXTURE_CUBE_MAP_SEAMLESS),
        ..plain
    }
}

/// The texture on the active unit.
fn read(job: Job, reader: &mut Reader, used: &TextureUse, sampled: Sampled) -> Result<Unit, DrawError> {
    use glow::*;
    let (driver, shape, target) = (job.driver, sampled.shape, sampled.shape.target());
    // WebGL has no default texture to ask about.
    if cfg!(webgl) && driver.bound::<glow::Texture>(binding_of(target)).is_none() {
        return Ok(None);
    }
    let is_filtered = !matches!(shape, Shape::Buffer | Shape::Multisample | Shape::MultisampleArray);
    let sampler = driver.has(Feature::SamplerObjects).then(|| driver.bound(SAMPLER_BINDING)).flatten();
    let holder = sampler.map_or(Holder::Texture(target), Holder::Sampler);
    let mut state = if is_filtered { state_of(job, holder, shape) } else { SamplerState::default() };
    let mut levels = if is_filtered && !matches!(shape, Shape::Rectangle | Shape::External) {
        most_levels(job, target, &state)
    } else {
        1
    };

    // The app's filters decide whether the texture is complete, so they stay unless they would change what is read.
    let (is_cube, mut lent) = (matches!(shape, Shape::Cube | Shape::CubeArray), Vec::new());
    if is_cube || state.compare.is_some() || levels > 1 && matches!(state.min_filter, NEAREST | LINEAR) {
        let filter = if levels > 1 { NEAREST_MIPMAP_NEAREST } else { NEAREST };
        lent.extend([
            (TEXTURE_MIN_FILTER, filter as f32),
            (TEXTURE_MAG_FILTER, NEAREST as f32),
            (TEXTURE_COMPARE_MODE, 0.0),
        ]);
    }
    if is_cube {
        lent.extend([(TEXTURE_MIN_LOD, -1000.0), (TEXTURE_MAX_LOD, 1000.0)]);
        lent.extend(driver.is_desktop().then_some((TEXTURE_LOD_BIAS, 0.0)));
    }
    let _lent = holder.lend(job, &lent);

    let base = reader.size(job, sampled)?;
    if base.contains(&0) {
        return Ok(None);
    } else if state.wrap.contains(&CLAMP_TO_BORDER) {
        state.border = reader.border(job, sampled)?;
    }
    let halved = match shape {
        Shape::D1Array => 1,
        Shape::D3 => 3,
        _ => 2,
    };
    levels = levels.min(base[..halved].iter().max().map_or(0, |side| side.ilog2()) + 1);
    let samples = if matches!(shape, Shape::Multisample | Shape::MultisampleArray) {
        level_parameter(job, target, 0, TEXTURE_SAMPLES).max(1)
    } else {
        1
    };
    let level = |level: u32| {
        let [width, height, depth] =
            std::array::from_fn(|axis| if axis < halved { (base[axis] >> level).max(1) } else { base[axis] });
        let words = if used.is_read {
            reader.texels(job, sampled, level, [width, height, depth, samples])?
        } else {
            Vec::new()
        };
        Ok(Level {
            size: if used.shape == Shape::D1Array {
                [width, height * depth, 1]
            } else {
                [width, height, depth]
            },
            words,
        })
    };
    let texture =
        compute::Texture::new(widest(used.scalar), (0..levels).map(level).collect::<Result<_, DrawError>>()?);
    let first = || Holder::Texture(target).get(job, TEXTURE_BASE_LEVEL) as u32;
    let has_floats =
        || driver.is_desktop() && level_parameter(job, target, first(), TEXTURE_DEPTH_TYPE) == FLOAT;
    let texture =
        compute::Texture { samples, is_fixed_point_depth: used.is_shadow && !has_floats(), ..texture };
    Ok(Some((Rc::new(texture), state)))
}

/// `glGetTexLevelParameteriv`, which OpenGL ES has from 3.1 on.
pub(super) fn level_parameter(job: Job, target: u32, level: u32, name: u32) -> u32 {
    let target = if target == glow::TEXTURE_CUBE_MAP { glow::TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
    // SAFETY: a job's context is current, and the name has one value.
    unsafe { job.gl().get_tex_level_parameter_i32(target, level as i32, name) as u32 }
}

/// The levels from the base on that can be read, if the texture is large enough for them.
fn most_levels(job: Job, target: u32, state: &SamplerState) -> u32 {
    let (driver, get) = (job.driver, |name| Holder::Texture(target).get(job, name) as u32);
    let has_storage = driver.at_least(420, 300) || driver.lists("GL_ARB_texture_storage");
    let is_immutable = has_storage && get(glow::TEXTURE_IMMUTABLE_FORMAT) != 0;
    // Drivers let `texelFetch` reach the levels of an immutable texture whatever the filter, as WGSL needs.
    if !is_immutable && matches!(state.min_filter, glow::NEAREST | glow::LINEAR) {
        return 1;
    }
    let largest = driver.caps.limit(Limit::MaxTextureSize).ilog2();
    let stored = match is_immutable {
        true if driver.at_least(430, 300) => get(glow::TEXTURE_IMMUTABLE_LEVELS),
        true => (0..=largest)
            .take_while(|it| level_parameter(job, target, *it, glow::TEXTURE_WIDTH) > 0)
            .count() as u32,
        false => u32::MAX,
    };
    get(glow::TEXTURE_MAX_LEVEL).min(stored.saturating_sub(1)).saturating_sub(get(glow::TEXTURE_BASE_LEVEL))
        + 1
}
