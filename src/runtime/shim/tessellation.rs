//! The state that comes with tessellation shaders.

use super::Shim;
use crate::Feature;
use crate::caps::Limit;
use crate::runtime::DrawError;
#[cfg(not(webgl))]
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::store::PatchParameters;

/// The state that comes with tessellation shaders, on any rung.
impl Shim {
    fn patch_parameters(&self) -> Result<PatchParameters, DrawError> {
        let rung =
            self.caps().rung(Feature::Tessellation).ok_or(DrawError::MissingFeature(Feature::Tessellation));
        rung.map(|_| self.driver.store.primitives.patches.get())
    }

    /// As `glPatchParameteri` with `GL_PATCH_VERTICES`.
    pub fn set_patch_vertices(&self, vertices: u32) -> Result<(), DrawError> {
        let parameters = PatchParameters { vertices, ..self.patch_parameters()? };
        if !(1..=self.caps().limit(Limit::MaxPatchVertices)).contains(&i64::from(vertices)) {
            return Err(DrawError::Invalid("a patch has from 1 to `GL_MAX_PATCH_VERTICES` vertices"));
        }
        self.driver.store.primitives.patches.set(parameters);
        #[cfg(not(webgl))]
        if self.driver.has(Feature::Tessellation) {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.patch_vertices(vertices) };
        }
        Ok(())
    }

    /// As `glPatchParameterfv`: the levels of a program that has no control shader.
    pub fn set_default_levels(&self, outer: [f32; 4], inner: [f32; 2]) -> Result<(), DrawError> {
        let parameters =
            PatchParameters { outer_levels: outer, inner_levels: inner, ..self.patch_parameters()? };
        #[cfg(not(webgl))]
        if self.driver.has(Feature::Tessellation) && self.driver.is_desktop() {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.driver.calls.default_levels(outer, inner) };
        }
        self.driver.store.primitives.patches.set(parameters);
        Ok(())
    }
}
