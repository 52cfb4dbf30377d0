//! The state that the shim holds where the driver can't.

use super::Shim;
use crate::Feature;
use crate::caps::Limit;
use crate::plan::ADVANCED_EQUATIONS;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::blend::dual_source::{
    PLACEHOLDER, driver_factors, lacks_factors, polyfilled_factors,
};
use crate::runtime::polyfill::blend::{advanced, passes};
use crate::runtime::store::Window;
use crate::runtime::{BlendFactors, DrawError, Queried};
use glow::HasContext;

impl Shim {
    /// As `glBlendFuncSeparate`, with the `SRC1` factors on any context. Other factors may be set
    /// through GL as well as here.
    pub fn blend_func(&self, factors: BlendFactors) -> Result<(), DrawError> {
        if !factors.to_array().into_iter().all(passes::is_factor) {
            return Err(DrawError::Invalid("one of the values is no blend factor"));
        }
        let is_polyfilled = lacks_factors(&self.driver, factors);
        if is_polyfilled && self.caps().rung(Feature::DualSource).is_none() {
            return Err(DrawError::MissingFeature(Feature::DualSource));
        }
        self.driver.store.blend_factors.set(is_polyfilled.then_some(factors));
        let [a, b, c, d] = if is_polyfilled { PLACEHOLDER } else { factors }.to_array();
        // SAFETY: a shim's context is current.
        unsafe { self.gl().blend_func_separate(a, b, c, d) };
        Ok(())
    }

    /// The blend factors that the app last set, here or through GL.
    pub fn blend_factors(&self) -> BlendFactors {
        polyfilled_factors(&self.driver, &Queried).unwrap_or_else(|| driver_factors(&self.driver, &Queried))
    }

    /// As `glBlendFuncSeparatei`, with the `SRC1` factors for draw buffer 0 on any context that has the
    /// call. Other factors may be set through GL as well as here.
    pub fn blend_func_indexed(&self, buffer: u32, factors: BlendFactors) -> Result<(), DrawError> {
        if !self.driver.has(Feature::IndexedBlending) {
            return Err(DrawError::MissingFeature(Feature::IndexedBlending));
        }
        if !factors.to_array().into_iter().all(passes::is_factor) {
            return Err(DrawError::Invalid("one of the values is no blend factor"));
        }
        let polyfilled = lacks_factors(&self.driver, factors).then_some(factors);
        let feature = Feature::DualSource;
        match (polyfilled, buffer) {
            (Some(_), _) if self.caps().rung(feature).is_none() => {
                return Err(DrawError::MissingFeature(feature));
            }
            (Some(_), 1..) => {
                return Err(DrawError::Unsupported {
                    feature,
                    cause: "only draw buffer 0 has a second source",
                });
            }
            (_, 0) => self.driver.store.blend_factors.set(polyfilled),
            (None, 1..) => {}
        }
        let given = polyfilled.map_or(factors, |_| PLACEHOLDER).to_array();
        // SAFETY: a shim's context is current, and it has the call.
        unsafe { self.driver.calls.blend_func_indexed(self.gl(), buffer, given) };
        Ok(())
    }

    /// As `glBlendEquation`, with the advanced equations on any rung. Others may be set through GL as well as here.
    pub fn blend_equation(&self, equation: u32) -> Result<(), DrawError> {
        let is_advanced = ADVANCED_EQUATIONS.contains(&equation);
        if !is_advanced && !passes::is_basic(equation) {
            return Err(DrawError::Invalid("the value is no blend equation"));
        } else if is_advanced && self.caps().rung(Feature::AdvancedBlending).is_none() {
            return Err(DrawError::MissingFeature(Feature::AdvancedBlending));
        }
        let held = (is_advanced && !self.driver.has(Feature::AdvancedBlending)).then_some(equation);
        self.driver.store.advanced_equation.set(held);
        // SAFETY: a shim's context is current.
        unsafe {
            match held.map(|_| advanced::PLACEHOLDER) {
                Some([rgb, alpha]) => self.gl().blend_equation_separate(rgb, alpha),
                None => self.gl().blend_equation(equation),
            }
        }
        Ok(())
    }

    /// As `glBlendBarrier`: what has been drawn so far becomes visible to advanced blend equations.
    pub fn blend_barrier(&self) {
        // The polyfill shows each primitive everything that came before it.
        if self.driver.has(Feature::AdvancedBlending) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.blend_barrier() };
        }
    }

    /// As `glFramebufferFetchBarrierEXT`: what has been drawn so far becomes visible to
    /// `layout(noncoherent)` outputs.
    pub fn fetch_barrier(&self) {
        // Each polyfill shows a draw everything that came before it.
        if self.driver.has(Feature::FramebufferFetchNonCoherent) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.fetch_barrier() };
        }
    }

    /// As `glEnable` or `glDisable` of `GL_CLIP_DISTANCE0 + index`, on any rung.
    pub fn set_clip_distance(&self, index: u32, is_enabled: bool) -> Result<(), DrawError> {
        if i64::from(index) >= self.caps().limit(Limit::MaxClipDistances).min(u32::BITS.into()) {
            return Err(DrawError::Invalid("the index must be below `GL_MAX_CLIP_DISTANCES`"));
        }
        let enables = &self.driver.store.clip_enables;
        enables.set(enables.get() & !(1 << index) | u32::from(is_enabled) << index);
        // The same switches govern `gl_ClipVertex`.
        let has_plane = self.driver.has(Feature::FixedFunction)
            && i64::from(index) < self.caps().limit(Limit::MaxClipPlanes);
        if self.driver.has(Feature::ClipDistance) || has_plane {
            let (gl, capability) = (self.gl(), glow::CLIP_DISTANCE0 + index);
            // SAFETY: a shim's context is current.
            unsafe { if is_enabled { gl.enable(capability) } else { gl.disable(capability) } }
        }
        Ok(())
    }

    /// Gives the window's height in pixels, which GL can't tell and a WGSL shader's `position` needs.
    /// Call it again when the window is resized.
    ///
    /// A `framebuffer` object stands for the window too: WGSL pictures are drawn to it with GL's row
    /// order, ready to be blitted or read back, and not in a texture's.
    pub fn set_window(&self, framebuffer: Option<glow::Framebuffer>, height: u32) {
        self.driver.store.window.set(Window { framebuffer, height: Some(height) });
    }

    /// Gives the width, height and depth of a texture's base level, for OpenGL ES 2.0 and WebGL 1,
    /// where neither a shader nor the API can ask. The depth of a 2D texture or a cube map is 1.
    ///
    /// There, a draw is refused if a polyfill needs a size that hasn't been given. Call this whenever
    /// a texture gets a new size.
    pub fn set_texture_size(&self, texture: glow::Texture, size: [u32; 3]) {
        self.driver.store.group.objects().texture_sizes.insert(texture, [size].into());
    }

    /// Forgets the size and the depth mode of a texture that has been deleted, and takes it off the shim's image units.
    pub fn forget_texture(&self, texture: glow::Texture) {
        self.driver.store.unbind_images(texture);
        self.driver.store.fixed.depth_modes.borrow_mut().remove(&texture);
        self.driver.store.group.objects().texture_sizes.remove(&texture);
    }
}
