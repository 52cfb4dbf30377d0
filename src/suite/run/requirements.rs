//! Holds a context against `[require]`.

use super::{Done, Runner, fail};
use crate::DrawError;
use crate::caps::Limit;
use crate::suite::format::require::Need;
use crate::suite::protocol::Stop;
use glow::HasContext;

const FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT: u32 = 0x8A52;

impl Runner<'_> {
    pub(super) fn check_features(&self) -> Done {
        for need in &self.script.requirements.needs {
            return Err(Stop::Unmet(match need {
                Need::Feature(feature) if self.caps.rung(*feature).is_none() => {
                    DrawError::MissingFeature(*feature).to_string()
                }
                Need::Native(feature) if !self.caps.has(*feature) => {
                    format!("the test needs the driver's own `{feature}`")
                }
                Need::Polyfill(polyfill) if !self.caps.allows(*polyfill) => {
                    format!("the polyfill `{polyfill}` can't run on this context")
                }
                Need::NoExtension(name) if self.caps.extension_names().contains(name) => {
                    format!("the test is for drivers without {name}")
                }
                _ => continue,
            }));
        }
        Ok(())
    }

    pub(super) fn check_limits(&self) -> Done {
        for need in &self.script.requirements.needs {
            let Need::Limit(name, comparison, bound) = need else { continue };
            let value = self.limit(name)?;
            if !comparison.holds(value, *bound) {
                return Err(Stop::Unmet(format!(
                    "the test needs {name} {comparison} {bound}, and it is {value}"
                )));
            }
        }
        Ok(())
    }

    fn limit(&self, name: &str) -> Done<i64> {
        let vectors = |limit| Ok(4 * self.caps.limit(limit));
        match Limit::from_name(name) {
            // OpenGL ES 2.0 counts these in vectors alone.
            Some(Limit::MaxVaryingComponents) => vectors(Limit::MaxVaryingVectors),
            Some(limit) => Ok(self.caps.limit(limit)),
            None if name == "GL_FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT" => {
                // SAFETY: the context is current. One without the query reports an error.
                let value = unsafe { self.gl.get_parameter_i32(FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT) };
                Ok(if self.error().is_some() { 0 } else { value.into() })
            }
            None => fail(format!("{}: [require] names the unknown limit {name}", self.job.path.display())),
        }
    }
}
