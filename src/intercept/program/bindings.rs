//! The locations and captured varyings that an app sets before it links a program.

use super::link;
use crate::caps::Limit;
use crate::intercept::context::records::Bindings;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::raw;
use crate::{Caps, Feature, OutputLocation};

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

/// Records a binding that the driver has been given, unless it will have refused it.
fn bind(cx: &Context, program: u32, is_valid: bool, change: impl FnOnce(&mut Bindings)) {
    if is_valid && raw::glIsProgram(program) != 0 {
        change(&mut cx.group.programs.records().programs.entry(program).or_default().bindings);
    }
}

/// Follows `glBindAttribLocation`.
pub fn bound_attribute(cx: &Context, program: u32, location: u32, name: &str) {
    let is_valid = i64::from(location) < cx.caps().limit(Limit::MaxVertexAttribs) && !name.starts_with("gl_");
    bind(cx, program, is_valid, |bindings| _ = bindings.attributes.insert(name.into(), location));
}

/// Follows `glTransformFeedbackVaryings`.
pub fn bound_varyings(cx: &Context, program: u32, names: Vec<String>, mode: u32) {
    let is_valid = matches!(mode, glow::INTERLEAVED_ATTRIBS | glow::SEPARATE_ATTRIBS);
    bind(cx, program, is_valid, |bindings| bindings.feedback = Some((names, mode)));
}

/// `glBindFragDataLocation` and its indexed form.
pub fn bind_output(cx: &Context, program: u32, place: OutputLocation, name: &str, forward: impl FnOnce()) {
    link::settle(cx, program);
    let limit = if place.index == 0 { Limit::MaxDrawBuffers } else { Limit::MaxDualSourceDrawBuffers };
    let is_in_range = place.index <= 1 && i64::from(place.location) < cx.caps().limit(limit);
    let is_valid = is_in_range && !name.starts_with("gl_");
    if !cx.polyfills(Feature::DualSource) && !cx.provides_on_es() {
        forward();
    } else if raw::glIsProgram(program) == 0 {
        // This raises the error for a name that is no program's.
        raw::program_parameter(program, glow::LINK_STATUS);
    } else if !is_valid {
        cx.raise(if name.starts_with("gl_") { Invalid::Operation } else { Invalid::Value });
    } else if place.index == 0 && cx.caps().glsl().at_least(130, crate::caps::NEVER) {
        raw::with_text(name, |name| raw::glBindFragDataLocation(program, place.location, name));
    }
    let name = name.strip_suffix("[0]").unwrap_or(name);
    bind(cx, program, is_valid, |bindings| _ = bindings.outputs.insert(name.into(), place));
}

/// Follows `glProgramParameteri`.
pub fn set_parameter(cx: &Context, program: u32, name: u32, value: i32) {
    let is_valid = name == glow::PROGRAM_SEPARABLE && matches!(value, 0 | 1);
    bind(cx, program, is_valid, |bindings| bindings.is_separable = value == 1);
}
