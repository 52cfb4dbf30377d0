//! State of desktop OpenGL that changes what a shader does. A driver that lacks it leaves it to the shim's draws.

use super::Shim;
use crate::Feature;
use crate::caps::{Limit, Profile};
use crate::plan::FixedState;
use crate::runtime::DrawError;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::state::texture_info::{DEPTH_TEXTURE_MODE, binding_of};
use crate::runtime::store::Supplied;
use crate::runtime::store::fixed_function::{FLAT, INTENSITY};
use glow::HasContext;

// Of the compatibility profile, which glow leaves out.
const VERTEX_PROGRAM_TWO_SIDE: u32 = 0x8643;
const SMOOTH: u32 = 0x1D01;

impl Shim {
    fn hold(&self, change: impl FnOnce(&mut FixedState)) {
        let (store, mut state) = (&self.driver.store, self.driver.store.fixed.state.get());
        change(&mut state);
        store.fixed.state.set(state);
        store.fixed.is_set.set(state != FixedState::default() || store.supplied.get().provokes_first);
    }

    /// As `glEnable` or `glDisable` of `GL_VERTEX_PROGRAM_TWO_SIDE`, on any rung: back faces take `gl_BackColor` and
    /// `gl_BackSecondaryColor`.
    pub fn set_two_sided(&self, is_two_sided: bool) {
        if !self.driver.has(Feature::FixedFunction) {
            return self.driver.store.fixed.is_two_sided.set(is_two_sided);
        }
        let switch = if is_two_sided { glow::Context::enable } else { glow::Context::disable };
        // SAFETY: a shim's context is current.
        unsafe { switch(self.gl(), VERTEX_PROGRAM_TWO_SIDE) }
    }

    /// As `glShadeModel` with `GL_FLAT` or `GL_SMOOTH`, on any context that has that call or `flat`.
    pub fn set_flat_shading(&self, is_flat: bool) -> Result<(), DrawError> {
        if self.driver.has(Feature::FixedFunction) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.shade_model(if is_flat { FLAT } else { SMOOTH }) };
        } else if is_flat && !self.driver.has(Feature::FlatInterpolation) {
            return Err(DrawError::MissingFeature(Feature::FlatInterpolation));
        } else {
            self.hold(|state| state.is_flat = is_flat);
        }
        Ok(())
    }

    /// As `glClipPlane` while the model-view matrix is the identity, on any rung. [`Shim::set_clip_distance`] enables the
    /// plane, which then clips `gl_ClipVertex`, or else `gl_Position`.
    pub fn set_clip_plane(&self, index: u32, plane: [f32; 4]) -> Result<(), DrawError> {
        let fixed = &self.driver.store.fixed;
        let mut planes = fixed.clip_planes.get();
        if i64::from(index) >= self.caps().limit(Limit::MaxClipPlanes).min(planes.len() as i64) {
            return Err(DrawError::Invalid("the index must be below `GL_MAX_CLIP_PLANES`, and below 8"));
        } else if self.driver.has(Feature::FixedFunction) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.clip_plane(glow::CLIP_DISTANCE0 + index, plane.map(f64::from)) };
            return Ok(());
        }
        planes[index as usize] = plane;
        fixed.clip_planes.set(planes);
        self.hold(|state| state.has_clip_planes = true);
        Ok(())
    }

    /// Sets `GL_DEPTH_TEXTURE_MODE` of the texture that is bound to `target`, which says how `shadow2D` and its kin spread
    /// their result. Outside the compatibility profile, other lookups go by the texture's swizzle alone.
    pub fn set_depth_texture_mode(&self, target: u32, mode: u32) -> Result<(), DrawError> {
        use glow::{
            TEXTURE_1D, TEXTURE_1D_ARRAY, TEXTURE_2D, TEXTURE_2D_ARRAY, TEXTURE_CUBE_MAP, TEXTURE_RECTANGLE,
        };
        let targets =
            [TEXTURE_1D, TEXTURE_2D, TEXTURE_1D_ARRAY, TEXTURE_2D_ARRAY, TEXTURE_RECTANGLE, TEXTURE_CUBE_MAP];
        if !targets.contains(&target) {
            return Err(DrawError::Invalid("textures of this target have no depth mode"));
        } else if ![glow::LUMINANCE, INTENSITY, glow::ALPHA, glow::RED].contains(&mode) {
            return Err(DrawError::Invalid(
                "the mode is `GL_LUMINANCE`, `GL_INTENSITY`, `GL_ALPHA` or `GL_RED`",
            ));
        } else if self.caps().profile() == Profile::Compatibility {
            // SAFETY: a shim's context is current.
            unsafe { self.gl().tex_parameter_i32(target, DEPTH_TEXTURE_MODE, mode as i32) };
            return Ok(());
        }
        let texture =
            self.driver.bound(binding_of(target)).ok_or(DrawError::Invalid("no texture is bound"))?;
        let mut modes = self.driver.store.fixed.depth_modes.borrow_mut();
        _ = if mode == glow::LUMINANCE { modes.remove(&texture) } else { modes.insert(texture, mode) };
        self.hold(|state| state.has_depth_modes = !modes.is_empty());
        Ok(())
    }

    /// As `glProvokingVertex`, on any rung.
    pub fn provoking_vertex(&self, convention: u32) -> Result<(), DrawError> {
        let provokes_first = convention == glow::FIRST_VERTEX_CONVENTION;
        if !provokes_first && convention != glow::LAST_VERTEX_CONVENTION {
            return Err(DrawError::Invalid("the value is no convention for the provoking vertex"));
        } else if self.driver.has(Feature::ProvokingVertex) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.provoking_vertex(convention) };
        } else if provokes_first && self.caps().rung(Feature::ProvokingVertex).is_none() {
            return Err(DrawError::MissingFeature(Feature::ProvokingVertex));
        } else {
            let supplied = &self.driver.store.supplied;
            supplied.set(Supplied { provokes_first, ..supplied.get() });
            self.hold(|_| ());
        }
        Ok(())
    }
}
