//! Blend factors for one draw buffer.

use crate::Feature;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::blend::dual_source::PLACEHOLDER;
use crate::runtime::polyfill::blend::passes::{self, BlendFactors};
use crate::runtime::{DrawError, Shim};

impl Shim {
    /// As `glBlendFuncSeparatei`, with the `SRC1` factors for draw buffer 0 on any context that has the
    /// call. Other factors may be set through GL as well as here.
    pub fn blend_func_indexed(&self, buffer: u32, factors: BlendFactors) -> Result<(), DrawError> {
        if !self.driver.has(Feature::IndexedBlending) {
            return Err(DrawError::MissingFeature(Feature::IndexedBlending));
        }
        if !factors.to_array().into_iter().all(passes::is_factor) {
            return Err(DrawError::Invalid("one of the values is no blend factor"));
        }
        let polyfilled = self.lacks_factors(factors).then_some(factors);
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
            (_, 0) => self.second_source.set(polyfilled),
            (None, 1..) => {}
        }
        let given = polyfilled.map_or(factors, |_| PLACEHOLDER).to_array();
        // SAFETY: a shim's context is current, and it has the call.
        unsafe { self.driver.calls.blend_func_indexed(self.gl(), buffer, given) };
        Ok(())
    }
}
