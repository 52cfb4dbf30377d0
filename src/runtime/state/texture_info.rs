//! Asks the driver what the polyfills of texture functions must know of a texture.
//!
//! OpenGL ES before 3.1 can't tell a texture's size, so there it comes from the store.

use crate::Feature;
use crate::caps::NEVER;
use crate::plan::{TextureFact, TextureUse, UnitKind};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Driver};
use glow::HasContext;

const TEXTURE_BINDING_EXTERNAL_OES: u32 = 0x8D67;
pub(crate) const DEPTH_TEXTURE_MODE: u32 = 0x884B;
/// The default of `GL_TEXTURE_MAX_LEVEL`.
const UNBOUNDED: i32 = 1000;

pub(crate) const SEAMLESS: [f32; 3] = [0.0, 0.0, 1.0];

/// Asks the driver for the fact of `used` about the texture on `unit`.
pub(crate) fn query(driver: &Driver, unit: u32, used: &TextureUse) -> Result<[f32; 3], DrawError> {
    let (gl, target) = (&*driver.gl, used.target);
    let refuse = |cause| DrawError::Unsupported { feature: used.feature, cause };
    // SAFETY: a driver's context is current, and a plan names only targets that it has.
    unsafe {
        let bound = || driver.bound(binding_of(target));
        if used.kind == UnitKind::Texture {
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            gl.active_texture(glow::TEXTURE0 + unit);
            let _active = Restore(|| gl.active_texture(active));
            let sampler = driver.has(Feature::SamplerObjects).then(|| driver.bound(glow::SAMPLER_BINDING));
            let texture = Bound { driver, target, raw: bound(), sampler: sampler.flatten() };
            // WebGL has no default texture to ask about.
            if cfg!(webgl) && texture.raw.is_none() {
                return Ok([0.0; 3]);
            }
            let base = if texture.has_levels() { texture.own(glow::TEXTURE_BASE_LEVEL) } else { 0 };
            return texture.fact(used.fact, base).map_err(refuse);
        }
        let Some(image) = driver.calls.image_texture(gl, unit) else { return Ok([0.0; 3]) };
        let previous = bound();
        gl.bind_texture(target, Some(image));
        let _previous = Restore(|| gl.bind_texture(target, previous));
        if bound() != Some(image) {
            // The error is this call's, not the app's.
            gl.get_error();
            return Err(refuse("the image is one layer of a texture of another shape"));
        }
        let level = gl.get_parameter_indexed_i32(glow::IMAGE_BINDING_LEVEL, unit);
        Bound { driver, target, raw: Some(image), sampler: None }.fact(used.fact, level).map_err(refuse)
    }
}

pub(crate) fn binding_of(target: u32) -> u32 {
    match target {
        glow::TEXTURE_1D => glow::TEXTURE_BINDING_1D,
        glow::TEXTURE_2D => glow::TEXTURE_BINDING_2D,
        glow::TEXTURE_3D => glow::TEXTURE_BINDING_3D,
        glow::TEXTURE_1D_ARRAY => glow::TEXTURE_BINDING_1D_ARRAY,
        glow::TEXTURE_2D_ARRAY => glow::TEXTURE_BINDING_2D_ARRAY,
        glow::TEXTURE_RECTANGLE => glow::TEXTURE_BINDING_RECTANGLE,
        glow::TEXTURE_CUBE_MAP => glow::TEXTURE_BINDING_CUBE_MAP,
        glow::TEXTURE_CUBE_MAP_ARRAY => glow::TEXTURE_BINDING_CUBE_MAP_ARRAY,
        glow::TEXTURE_BUFFER => glow::TEXTURE_BINDING_BUFFER,
        glow::TEXTURE_2D_MULTISAMPLE => glow::TEXTURE_BINDING_2D_MULTISAMPLE,
        glow::TEXTURE_2D_MULTISAMPLE_ARRAY => glow::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
        _ => TEXTURE_BINDING_EXTERNAL_OES,
    }
}

/// The texture on `target` of the active unit.
struct Bound<'a> {
    driver: &'a Driver,
    target: u32,
    raw: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

impl Bound<'_> {
    /// The value of `fact`, with `base` as the first level, or why the polyfill can't be right.
    fn fact(&self, fact: TextureFact, base: i32) -> Result<[f32; 3], &'static str> {
        let holds = |holds: bool, cause| if holds { Ok([0.0; 3]) } else { Err(cause) };
        let is_mipmapped = || self.filters_levels() && (!self.has_levels() || self.levels(base) > 1);
        match fact {
            TextureFact::Size => self.size(base).map(|size| size.map(|side| side as f32)),
            TextureFact::Levels => Ok([self.levels(base) as f32, 0.0, 0.0]),
            TextureFact::Samples => Ok([self.at_level(0, glow::TEXTURE_SAMPLES) as f32, 0.0, 0.0]),
            TextureFact::CubeEdges => self.cube_edges(),
            TextureFact::EmptyComponents => Ok([self.empty_components(base) as f32, 0.0, 0.0]),
            TextureFact::DepthMode => Ok(self.driver.store.fixed.depth_mode(self.raw)),
            TextureFact::LodBounds => Ok(self.lod_bounds(base)),
            TextureFact::NearestLevel => {
                let filter = self.sampling(glow::TEXTURE_MIN_FILTER) as u32;
                Ok([
                    matches!(filter, glow::NEAREST_MIPMAP_NEAREST | glow::LINEAR_MIPMAP_NEAREST).into(),
                    0.0,
                    0.0,
                ])
            }
            TextureFact::ReachesBaseLevel => holds(
                self.sampling(glow::TEXTURE_MIN_LOD) <= 0.0 || !is_mipmapped(),
                "`GL_TEXTURE_MIN_LOD` keeps the sampler from the base level",
            ),
            TextureFact::ReachesEveryLevel => {
                let is_exact = self.sampling(glow::TEXTURE_MIN_LOD) <= 0.0
                    && self.sampling(glow::TEXTURE_MAX_LOD) >= (self.levels(base) - 1) as f32
                    && (!self.driver.is_desktop() || self.sampling(glow::TEXTURE_LOD_BIAS) == 0.0);
                holds(is_exact || !is_mipmapped(), "the sampler's bias or bounds on the LOD change the level")
            }
            TextureFact::OneLevel => holds(
                !is_mipmapped(),
                "an offset counts the texels of a level that isn't known; use a filter without mipmaps",
            ),
            TextureFact::OneFilter => {
                // The lowest bit of each filter's number says whether it is linear within a level.
                let [min, mag] = [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER]
                    .map(|it| self.sampling(it) as u32 & 1);
                let cause =
                    "a cube-map array's comparisons can't choose a level; use one filter, without mipmaps";
                holds(min == mag && !is_mipmapped(), cause)
            }
            _ => Err("the driver doesn't hold this state"),
        }
    }

    fn lod_bounds(&self, base: i32) -> [f32; 3] {
        let last = if self.filters_levels() { (self.levels(base) - 1).max(0) as f32 } else { 0.0 };
        let [least, most] =
            [glow::TEXTURE_MIN_LOD, glow::TEXTURE_MAX_LOD].map(|it| self.sampling(it).clamp(0.0, last));
        let bias = self.driver.is_desktop().then(|| {
            // SAFETY: a driver's context is current, and the name has one value.
            let limit = unsafe { self.driver.gl.get_parameter_f32(glow::MAX_TEXTURE_LOD_BIAS) };
            self.sampling(glow::TEXTURE_LOD_BIAS).min(limit).max(-limit)
        });
        [bias.unwrap_or(0.0), least, most]
    }

    fn empty_components(&self, base: i32) -> u32 {
        if self.own(DEPTH_TEXTURE_MODE) as u32 != glow::ALPHA
            || self.at_level(base, glow::TEXTURE_DEPTH_SIZE) == 0
        {
            return 0;
        }
        let has_swizzle = self.driver.at_least(330, NEVER) || self.driver.lists("GL_EXT_texture_swizzle");
        let source =
            |at| if has_swizzle { self.own(glow::TEXTURE_SWIZZLE_R + at) as u32 } else { glow::RED + at };
        (0..4).filter(|at| (glow::RED..=glow::BLUE).contains(&source(*at))).map(|at| 1 << at).sum()
    }

    /// Whether it has a base level and a greatest one.
    fn has_levels(&self) -> bool {
        use glow::{TEXTURE_2D_MULTISAMPLE as MS, TEXTURE_2D_MULTISAMPLE_ARRAY as MS_ARRAY, TEXTURE_BUFFER};
        self.driver.at_least(0, 300) && !matches!(self.target, TEXTURE_BUFFER | MS | MS_ARRAY)
    }

    fn own(&self, name: u32) -> i32 {
        // SAFETY: a driver's context is current, and each name in this file has one value.
        unsafe { self.driver.gl.get_tex_parameter_i32(self.target, name) }
    }

    /// A parameter that a sampler object overrides.
    fn sampling(&self, name: u32) -> f32 {
        // SAFETY: as for `own`.
        unsafe {
            match self.sampler {
                Some(sampler) => self.driver.gl.get_sampler_parameter_f32(sampler, name),
                None => self.driver.gl.get_tex_parameter_f32(self.target, name),
            }
        }
    }

    fn filters_levels(&self) -> bool {
        !matches!(self.sampling(glow::TEXTURE_MIN_FILTER) as u32, glow::NEAREST | glow::LINEAR)
    }

    fn can_ask_levels(&self) -> bool {
        self.driver.at_least(0, 310) && binding_of(self.target) != TEXTURE_BINDING_EXTERNAL_OES
    }

    fn at_level(&self, level: i32, name: u32) -> i32 {
        let is_cube = self.target == glow::TEXTURE_CUBE_MAP;
        let target = if is_cube { glow::TEXTURE_CUBE_MAP_POSITIVE_X } else { self.target };
        // SAFETY: a driver's context is current, and it has the call wherever a plan asks for samples.
        unsafe { self.driver.gl.get_tex_level_parameter_i32(target, level, name) }
    }

    fn size(&self, level: i32) -> Result<[u32; 3], &'static str> {
        if !self.can_ask_levels() {
            let Some(raw) = self.raw else { return Ok([0; 3]) };
            let given = self.driver.store.group.texture_size(raw, 0);
            return given
                .ok_or("this context can't tell a texture's size; give it to `Shim::set_texture_size`");
        }
        let sides = [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT, glow::TEXTURE_DEPTH];
        let [width, height, depth] = sides.map(|name| self.at_level(level, name) as u32);
        Ok([width, height, if self.target == glow::TEXTURE_CUBE_MAP_ARRAY { depth / 6 } else { depth }])
    }

    /// The levels from `base` that can be sampled. Where the size isn't known, this is an upper bound.
    fn levels(&self, base: i32) -> i32 {
        let last = self.own(glow::TEXTURE_MAX_LEVEL);
        let has_storage = self.driver.at_least(420, 300) || self.driver.lists("GL_ARB_texture_storage");
        let is_immutable = has_storage && self.own(glow::TEXTURE_IMMUTABLE_FORMAT) != 0;
        if is_immutable && self.driver.at_least(430, 300) {
            let stored = self.own(glow::TEXTURE_IMMUTABLE_LEVELS);
            let base = base.min(stored - 1);
            return last.min(stored - 1).max(base) - base + 1;
        }
        if !self.can_ask_levels() {
            // GL allows any count from 1 up for a texture whose filter needs no mipmaps.
            let has_chain = last != UNBOUNDED || self.filters_levels();
            return self
                .raw
                .map_or(0, |_| if has_chain { last.saturating_sub(base).saturating_add(1) } else { 1 });
        }
        let [width, height, depth] = self.size(base).unwrap_or_default();
        let longest = match self.target {
            glow::TEXTURE_1D_ARRAY => width,
            glow::TEXTURE_3D => width.max(height).max(depth),
            _ => width.max(height),
        };
        let Some(halvings) = longest.checked_ilog2() else { return 0 };
        let chain = base..=last.min(base + halvings as i32);
        let present =
            chain.clone().take_while(|level| self.at_level(*level, glow::TEXTURE_WIDTH) > 0).count();
        let is_incomplete = !is_immutable && present < chain.count() && self.filters_levels();
        if is_incomplete { 0 } else { present as i32 }
    }

    fn cube_edges(&self) -> Result<[f32; 3], &'static str> {
        // SAFETY: a driver's context is current, and has the switch as checked.
        let is_enabled = || unsafe { self.driver.gl.is_enabled(glow::TEXTURE_CUBE_MAP_SEAMLESS) };
        if self.driver.at_least(NEVER, 300) || self.driver.at_least(150, NEVER) && is_enabled() {
            return Ok(SEAMLESS);
        }
        let repeats = |name| match self.sampling(name) as u32 {
            glow::REPEAT => Ok(1.0),
            glow::CLAMP_TO_EDGE | glow::MIRRORED_REPEAT | glow::MIRROR_CLAMP_TO_EDGE => Ok(0.0),
            _ => Err("a gather can't reach a cube map's border; use another wrap mode"),
        };
        Ok([repeats(glow::TEXTURE_WRAP_S)?, repeats(glow::TEXTURE_WRAP_T)?, 0.0])
    }
}
