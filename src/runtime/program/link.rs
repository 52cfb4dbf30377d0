//! From a translation to a linked program.
//!
//! Linking has two halves. [`Linking::start`] hands everything to the driver and asks nothing back,
//! so that a driver which compiles in the background can; [`Linking::finish`] waits for the verdict.

use super::{Program, driver_log};
use crate::plan::{Conventions, LinkStep};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Driver};
use crate::{
    Diagnostic, DiagnosticKind, Diagnostics, Feature, Options, Polyfill, Source, Stage, Translation,
};
use glow::HasContext;

/// A program that the driver is working on.
pub(crate) struct Linking {
    raw: glow::Program,
    shaders: Vec<glow::Shader>,
    translation: Translation,
}

/// The error for an object that the driver wouldn't make.
pub(crate) fn not_created(driver: &Driver, cause: String) -> Diagnostic {
    if driver.is_lost() { lost() } else { Diagnostic::error(DiagnosticKind::Driver, cause) }
}

fn lost() -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Driver, DrawError::ContextLost.to_string())
}

/// The fragment shader that OpenGL ES demands of a program that only writes depth, captures vertices or holds
/// another stage's uniforms.
fn empty_fragment_shader(driver: &Driver, translation: &Translation, options: &Options) -> Option<String> {
    let glsl = driver.caps.glsl();
    let has = |stage| translation.shaders.iter().any(|shader| shader.stage == stage);
    let needs_none =
        translation.plan.conventions == Conventions::WebGpu || !options.feedback_varyings.is_empty();
    let profile = if glsl.number > 100 { " es" } else { "" };
    (glsl.es
        && (needs_none && !options.separable || translation.plan.held_stage.is_some())
        && has(Stage::Vertex)
        && !has(Stage::Fragment))
    .then(|| format!("#version {}{profile}\nvoid main() {{}}\n", glsl.number))
}

impl Linking {
    /// `raw` must have no shaders attached, and is left with none. It is never deleted.
    pub fn start(
        driver: &Driver,
        raw: glow::Program,
        translation: Translation,
        options: &Options,
    ) -> Result<Self, Diagnostics> {
        let gl = &driver.gl;
        let empty = empty_fragment_shader(driver, &translation, options);
        let mut linking = Self { raw, shaders: Vec::new(), translation };
        let texts = linking.translation.shaders.iter().map(|shader| (shader.stage, &shader.text));
        // SAFETY: a driver's context is current, and a plan names only calls that its target has.
        unsafe {
            for (stage, text) in texts.chain(empty.iter().map(|text| (Stage::Fragment, text))) {
                let shader = gl.create_shader(shader_type(stage)).map_err(|cause| {
                    linking.delete_shaders(gl);
                    not_created(driver, format!("{cause} for the {stage} stage"))
                })?;
                gl.shader_source(shader, text);
                gl.compile_shader(shader);
                linking.shaders.push(shader);
            }
            linking.shaders.iter().for_each(|shader| gl.attach_shader(raw, *shader));
            for step in &linking.translation.plan.link_steps {
                match step {
                    LinkStep::BindAttribute { name, location } => {
                        gl.bind_attrib_location(raw, *location, name)
                    }
                    LinkStep::BindOutput { name, location, index } => {
                        driver.calls.bind_output(raw, *location, *index, name);
                    }
                    LinkStep::CaptureVaryings { names } => {
                        let names: Vec<&str> = names.iter().map(String::as_str).collect();
                        let _apps = set_feedback_aside(driver);
                        gl.transform_feedback_varyings(raw, &names, glow::INTERLEAVED_ATTRIBS);
                    }
                    LinkStep::BindUniformBlock { .. } | LinkStep::SetUniform { .. } => {}
                }
            }
            if linking.translation.plan.supports(Polyfill::DisjointBatches) {
                gl.transform_feedback_varyings(raw, &["gl_Position"], glow::INTERLEAVED_ATTRIBS);
            }
            if options.separable && driver.has(Feature::VaryingLocations) {
                driver.calls.make_separable(raw);
            }
            gl.link_program(raw);
            linking.shaders.iter().for_each(|shader| gl.detach_shader(raw, *shader));
            Ok(linking)
        }
    }

    /// `sources` supply the text that errors quote.
    pub fn finish(self, driver: &Driver, sources: &[Source]) -> Result<Program, Diagnostics> {
        let gl = &driver.gl;
        // SAFETY: a driver's context is current, and the objects are those that `start` made.
        unsafe {
            let errors = (!gl.get_program_link_status(self.raw))
                .then(|| if driver.is_lost() { lost().into() } else { self.errors(gl, sources) });
            self.delete_shaders(gl);
            if let Some(errors) = errors {
                return Err(errors);
            }
        }
        Ok(Program::adopt(driver, self.raw, self.translation))
    }

    /// # Safety
    ///
    /// The context must be current.
    unsafe fn errors(&self, gl: &glow::Context, sources: &[Source]) -> Diagnostics {
        let mut errors = Vec::new();
        // SAFETY: the caller's promise.
        unsafe {
            for (shader, translated) in self.shaders.iter().zip(&self.translation.shaders) {
                if !gl.get_shader_compile_status(*shader) {
                    errors.extend(driver_log::compile_errors(
                        &gl.get_shader_info_log(*shader),
                        translated,
                        sources,
                    ));
                }
            }
            if errors.is_empty() {
                errors.push(driver_log::link_error(&gl.get_program_info_log(self.raw)));
            }
        }
        Diagnostics(errors)
    }

    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn delete_shaders(&self, gl: &glow::Context) {
        // SAFETY: the caller's promise.
        self.shaders.iter().for_each(|shader| unsafe { gl.delete_shader(*shader) });
    }
}

pub(crate) fn shader_type(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessControl => glow::TESS_CONTROL_SHADER,
        Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
    }
}

/// Binds an idle feedback object in the place of a paused one, until the result is dropped. No program can be given
/// varyings to capture while that is bound (`ARB_transform_feedback2`).
fn set_feedback_aside(driver: &Driver) -> Option<impl Sized> {
    // SAFETY: a driver's context is current, and has feedback objects as checked.
    unsafe {
        if !driver.can_pause_feedback() || !driver.gl.get_parameter_bool(glow::TRANSFORM_FEEDBACK_PAUSED) {
            return None;
        }
        let (apps, idle) = (driver.bound(glow::TRANSFORM_FEEDBACK_BINDING), driver.create().ok()?);
        driver.gl.bind_transform_feedback(glow::TRANSFORM_FEEDBACK, Some(idle));
        Some(Restore(move || {
            driver.gl.bind_transform_feedback(glow::TRANSFORM_FEEDBACK, apps);
            driver.delete(idle);
        }))
    }
}
