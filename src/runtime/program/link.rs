//! From a translation to a linked program.
//!
//! Linking has two halves. [`Linking::start`] hands everything to the driver and asks nothing back,
//! so that a driver which compiles in the background can; [`Linking::finish`] waits for the verdict.

use super::driver_log;
use super::helpers::Helpers;
use crate::caps::{Limit, Workaround};
use crate::plan::{Conventions, LinkStep};
use crate::reflection::{Uniform, UniformType};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::uniform;
use crate::runtime::polyfill::buffers::blocks::Feed;
use crate::runtime::polyfill::fetch::destination::FETCHES;
use crate::runtime::{DrawError, Driver, Program};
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

/// The fragment shader that OpenGL ES demands of a program that only writes depth or captures vertices.
fn empty_fragment_shader(driver: &Driver, translation: &Translation, options: &Options) -> Option<String> {
    let glsl = driver.caps.glsl();
    let has = |stage| translation.shaders.iter().any(|shader| shader.stage == stage);
    let needs_none =
        translation.plan.conventions == Conventions::WebGpu || !options.feedback_varyings.is_empty();
    let profile = if glsl.number > 100 { " es" } else { "" };
    (glsl.es && needs_none && has(Stage::Vertex) && !has(Stage::Fragment) && !options.separable)
        .then(|| format!("#version {}{profile}\nvoid main() {{}}\n", glsl.number))
}

impl Linking {
    /// `raw` must have no shaders attached. It is never deleted.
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
                gl.attach_shader(raw, shader);
                linking.shaders.push(shader);
            }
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
        Ok(adopt(driver, self.raw, self.translation))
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
        for shader in &self.shaders {
            // SAFETY: the caller's promise.
            unsafe {
                gl.detach_shader(self.raw, *shader);
                gl.delete_shader(*shader);
            }
        }
    }
}

/// Does all that follows a successful link, or the loading of a binary.
pub(crate) fn adopt(driver: &Driver, raw: glow::Program, translation: Translation) -> Program {
    let (gl, plan) = (&*driver.gl, &translation.plan);
    // SAFETY: a driver's context is current, `raw` is linked, and a plan names only calls that its
    // target has.
    unsafe {
        let mut in_use = None;
        let mut put_in_use = || {
            in_use.get_or_insert_with(|| driver.bound::<glow::Program>(glow::CURRENT_PROGRAM));
            gl.use_program(Some(raw));
        };
        let helpers = Helpers::find(gl, raw, &plan.helpers);
        if helpers.samplers().next().is_some() {
            put_in_use();
            helpers.assign_units(gl, driver.caps.limit(Limit::MaxCombinedTextureImageUnits) as u32);
        }
        for step in &plan.link_steps {
            match step {
                LinkStep::BindUniformBlock { name, binding } => {
                    if let Some(index) = gl.get_uniform_block_index(raw, name) {
                        gl.uniform_block_binding(raw, index, *binding);
                    }
                }
                LinkStep::SetUniform { name, ty, values } => {
                    let Some(location) = gl.get_uniform_location(raw, name) else { continue };
                    put_in_use();
                    uniform::set(gl, &location, *ty, values.iter().map(|v| uniform::bits_of(ty.scalar, *v)));
                }
                LinkStep::BindAttribute { .. } | LinkStep::BindOutput { .. } => {}
                LinkStep::CaptureVaryings { .. } => {}
            }
        }
        if let Some(previous) = in_use {
            // A program that was deleted while in use has gone for good by now.
            gl.use_program(previous.filter(|previous| gl.is_program(*previous)));
        }
        let is_cube =
            |it: &Uniform| matches!(&it.ty, UniformType::Opaque(name) if name.contains("samplerCube"));
        let immediates = translation.reflection.immediates.iter();
        let mut program = Program {
            raw,
            immediates: immediates.map(|it| gl.get_uniform_location(raw, &it.uniform)).collect(),
            texture_locations: crate::runtime::polyfill::textures::Locations::find(gl, raw, plan),
            attribute_locations: attribute_locations(gl, raw),
            has_feedback: driver.at_least(130, 300)
                && !plan.supports(Polyfill::DisjointBatches)
                && gl.get_program_parameter_i32(raw, glow::TRANSFORM_FEEDBACK_VARYINGS) > 0,
            has_seamless_cubes: plan.conventions == Conventions::WebGpu
                && translation.reflection.uniforms.iter().any(is_cube),
            feeds: Feed::find_all(gl, raw, plan),
            is_plain: helpers.is_empty()
                && plan.textures.is_empty()
                && plan.blocks.is_empty()
                && plan.conventions == Conventions::Gl
                && !plan.first_vertex_flat
                && plan.views.is_none()
                && ![Workaround::DepthFetchTest, Workaround::MissingOutput, Workaround::MultiDrawPrimitiveId]
                    .iter()
                    .any(|it| plan.workarounds.contains(it))
                && !FETCHES.iter().any(|feature| plan.polyfills(*feature)),
            is_direct: false,
            helpers,
            translation,
        };
        program.is_direct = program.is_plain && !program.has_feedback && program.has_stage(Stage::Vertex);
        program
    }
}

/// The locations that a program's active attributes occupy.
///
/// # Safety
///
/// The context must be current, and `program` linked.
unsafe fn attribute_locations(gl: &glow::Context, program: glow::Program) -> Vec<u32> {
    // SAFETY: the caller's promise.
    let locations = |index| unsafe {
        let attribute = gl.get_active_attribute(program, index)?;
        let first = gl.get_attrib_location(program, &attribute.name)?;
        let columns = match attribute.atype {
            glow::FLOAT_MAT2 | glow::FLOAT_MAT2x3 | glow::FLOAT_MAT2x4 => 2,
            glow::FLOAT_MAT3 | glow::FLOAT_MAT3x2 | glow::FLOAT_MAT3x4 => 3,
            glow::FLOAT_MAT4 | glow::FLOAT_MAT4x2 | glow::FLOAT_MAT4x3 => 4,
            glow::DOUBLE_MAT2 | glow::DOUBLE_MAT2x3 | glow::DOUBLE_MAT2x4 => 2,
            glow::DOUBLE_MAT3 | glow::DOUBLE_MAT3x2 | glow::DOUBLE_MAT3x4 => 3,
            glow::DOUBLE_MAT4 | glow::DOUBLE_MAT4x2 | glow::DOUBLE_MAT4x3 => 4,
            _ => 1,
        };
        Some(first..first + columns * attribute.size as u32)
    };
    // SAFETY: the caller's promise.
    let count = unsafe { gl.get_active_attributes(program) };
    let mut all: Vec<u32> = (0..count).filter_map(locations).flatten().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn shader_type(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => glow::VERTEX_SHADER,
        Stage::TessControl => glow::TESS_CONTROL_SHADER,
        Stage::TessEvaluation => glow::TESS_EVALUATION_SHADER,
        Stage::Geometry => glow::GEOMETRY_SHADER,
        Stage::Fragment => glow::FRAGMENT_SHADER,
        Stage::Compute => glow::COMPUTE_SHADER,
    }
}
