//! The locations and captured varyings that an app sets before it links a program.

use super::context::{Context, Invalid};
use super::raw;
use crate::caps::Limit;
use crate::{Caps, Feature, OutputLocation};
use std::collections::BTreeMap;

/// What the app has set on a program for its next link.
#[derive(Clone, Default)]
pub struct Bindings {
    pub attributes: BTreeMap<String, u32>,
    pub outputs: BTreeMap<String, OutputLocation>,
    /// The varyings to capture, and the buffer mode.
    pub feedback: Option<(Vec<String>, u32)>,
    /// Whether a translation may have replaced these in the driver.
    pub are_disturbed: bool,
}

impl Bindings {
    /// Gives the driver the app's own bindings again.
    pub fn apply(&self, program: u32, caps: &Caps) {
        for (name, location) in &self.attributes {
            raw::with_text(name, |name| raw::glBindAttribLocation(program, *location, name));
        }
        // No translation binds an output in OpenGL ES.
        for (name, place) in self.outputs.iter().filter(|_| !caps.glsl().es) {
            raw::with_text(name, |name| match caps.has(Feature::DualSource) {
                true => raw::glBindFragDataLocationIndexed(program, place.location, place.index, name),
                false => raw::glBindFragDataLocation(program, place.location, name),
            });
        }
        if let Some((names, mode)) = &self.feedback {
            raw::capture_varyings(program, names.iter().cloned(), *mode);
        }
    }
}

impl Context {
    /// Records a binding that the driver has been given, unless it will have refused it.
    fn bind(&self, program: u32, is_valid: bool, change: impl FnOnce(&mut Bindings)) {
        if is_valid && raw::glIsProgram(program) != 0 {
            change(self.group.objects().bindings.entry(program).or_default());
        }
    }

    /// Follows `glBindAttribLocation`.
    pub fn bound_attribute(&self, program: u32, location: u32, name: &str) {
        let is_valid =
            i64::from(location) < self.caps().limit(Limit::MaxVertexAttribs) && !name.starts_with("gl_");
        self.bind(program, is_valid, |bindings| _ = bindings.attributes.insert(name.into(), location));
    }

    /// Follows `glTransformFeedbackVaryings`.
    pub fn bound_varyings(&self, program: u32, names: Vec<String>, mode: u32) {
        let is_valid = matches!(mode, glow::INTERLEAVED_ATTRIBS | glow::SEPARATE_ATTRIBS);
        self.bind(program, is_valid, |bindings| bindings.feedback = Some((names, mode)));
    }

    /// `glBindFragDataLocation` and its indexed form.
    pub fn bind_output(&self, program: u32, place: OutputLocation, name: &str, forward: impl FnOnce()) {
        let limit = if place.index == 0 { Limit::MaxDrawBuffers } else { Limit::MaxDualSourceDrawBuffers };
        let is_in_range = place.index <= 1 && i64::from(place.location) < self.caps().limit(limit);
        let is_valid = is_in_range && !name.starts_with("gl_");
        if !self.polyfills(Feature::DualSource) {
            forward();
        } else if raw::glIsProgram(program) == 0 {
            // This raises the error for a name that is no program's.
            raw::program_parameter(program, glow::LINK_STATUS);
        } else if !is_valid {
            self.raise(if name.starts_with("gl_") { Invalid::Operation } else { Invalid::Value });
        } else if place.index == 0 && self.caps().glsl().at_least(130, crate::caps::NEVER) {
            raw::with_text(name, |name| raw::glBindFragDataLocation(program, place.location, name));
        }
        let name = name.strip_suffix("[0]").unwrap_or(name);
        self.bind(program, is_valid, |bindings| _ = bindings.outputs.insert(name.into(), place));
    }
}
