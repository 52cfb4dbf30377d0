//! An app's program: its shaders go to GL as they were written.

use super::{App, needs_shim};
use crate::plan::Conventions;
use crate::reflection::{Block, BlockKind, Reflection};
use crate::suite::protocol::Stop;
use crate::suite::run::Done;
use crate::suite::run::door::{DrawCall, Linked, Program};
use crate::{Code, DrawError, Feature, Options, Plan, Source, Stage, Translation};
use glow::HasContext;
use std::rc::Rc;

struct AppProgram {
    app: Rc<App>,
    raw: glow::Program,
    /// Stands for what an author knows of their own shaders, such as their uniforms' types. None of it is run.
    translation: Translation,
}

pub fn link(
    app: Rc<App>,
    mut translation: Translation,
    sources: &[Source],
    options: &Options,
) -> Done<Rc<Program>> {
    let Reflection { uniforms, attributes, .. } = &translation.reflection;
    let mut names = uniforms.iter().map(|it| &it.name).chain(attributes.iter().map(|it| &it.name));
    // Attribute 0 stands for `gl_Vertex` on any context.
    if let Some(name) = names.find(|name| name.starts_with("gl_") && *name != "gl_Vertex")
        && !app.presented.has(Feature::FixedFunction)
    {
        return needs_shim(&format!("setting `{name}` outside the compatibility profile"));
    }
    if translation.plan.conventions != Conventions::Gl {
        return needs_shim("Vulkan's GLSL, WGSL or SPIR-V");
    }
    let raw = build(&app.gl, sources, options)?.map_err(Stop::Fail)?;
    // SAFETY: the context is current.
    unsafe { app.gl.use_program(Some(raw)) };
    let blocks = translation.reflection.blocks.iter_mut();
    blocks.filter(|block| block.kind == BlockKind::Uniform).for_each(|block| ask_layout(&app.gl, raw, block));
    Ok(Rc::new(AppProgram { app, raw, translation }))
}

/// Takes a block's layout from GL, since that of a `shared` or `packed` one is the driver's to choose.
fn ask_layout(gl: &glow::Context, program: glow::Program, block: &mut Block) {
    // SAFETY: the context is current, and has uniform blocks since the program does.
    unsafe {
        let index = block.element_names().find_map(|name| gl.get_uniform_block_index(program, &name));
        if let Some(index) = index {
            let size =
                gl.get_active_uniform_block_parameter_i32(program, index, glow::UNIFORM_BLOCK_DATA_SIZE);
            block.size = block.size.max(size as u32);
        }
        for member in &mut block.members {
            let Some(index) = gl.get_uniform_indices(program, &[&member.name])[0] else { continue };
            [member.offset, member.array_stride, member.matrix_stride] =
                [glow::UNIFORM_OFFSET, glow::UNIFORM_ARRAY_STRIDE, glow::UNIFORM_MATRIX_STRIDE]
                    .map(|name| gl.get_active_uniforms_parameter(program, &[index], name)[0] as u32);
        }
    }
}

/// Compiles and links. The inner error has GL's log.
pub fn build(
    gl: &glow::Context,
    sources: &[Source],
    options: &Options,
) -> Done<Result<glow::Program, String>> {
    if options.strict || options.views.is_some() {
        return needs_shim(if options.strict { "strict checking" } else { "a shader's number of views" });
    }
    let texts = Done::<Vec<_>>::from_iter(sources.iter().map(|source| text(source, options)))?;
    // SAFETY: the context is current. It has transform feedback if a program that captures was translated.
    unsafe {
        let program = gl.create_program()?;
        for (source, (stage, text)) in sources.iter().zip(texts) {
            let Ok(shader) = gl.create_shader(shader_type(stage)) else {
                if stage.feature().is_some() && gl.get_error() == glow::INVALID_ENUM {
                    return needs_shim(&format!("a {stage} shader in this version"));
                }
                return Ok(Err(format!(
                    "glCreateShader gives no {stage} shader, and the error {:#x}",
                    gl.get_error()
                )));
            };
            gl.shader_source(shader, &text);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Ok(Err(format!(
                    "{} doesn't compile:\n{}",
                    source.name,
                    gl.get_shader_info_log(shader)
                )));
            }
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        for (name, location) in &options.attribute_locations {
            gl.bind_attrib_location(program, *location, name);
        }
        if !options.feedback_varyings.is_empty() {
            let names = Vec::from_iter(options.feedback_varyings.iter().map(String::as_str));
            gl.transform_feedback_varyings(program, &names, glow::INTERLEAVED_ATTRIBS);
        }
        gl.link_program(program);
        Ok(match gl.get_program_link_status(program) {
            true => Ok(program),
            false => Err(format!("the program doesn't link:\n{}", gl.get_program_info_log(program))),
        })
    }
}

/// A shader with the test's dialect and macros written into it, as an app would write them.
fn text(source: &Source, options: &Options) -> Done<(Stage, String)> {
    let Code::Glsl(stage, text) = &source.code else { return needs_shim("WGSL or SPIR-V") };
    let is = |directive| {
        move |line: &&str| {
            line.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with(directive))
        }
    };
    if text.lines().any(|line| is("include")(&line)) {
        return needs_shim("`#include`");
    }
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let version = lines.iter().position(is("version"));
    let (head, body) = lines.split_at(version.map_or(0, |line| line + 1));
    let mut whole = head.concat();
    if let (None, Some(dialect)) = (version, options.default_version) {
        let suffix = if dialect.es && dialect.number >= 300 { " es" } else { "" };
        whole += &format!("#version {}{suffix}\n", dialect.number);
    }
    whole.extend(options.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")));
    Ok((*stage, whole + &body.concat()))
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

impl Linked for AppProgram {
    fn reflection(&self) -> &Reflection {
        &self.translation.reflection
    }

    fn plan(&self) -> &Plan {
        &self.translation.plan
    }

    fn attribute_location(&self, name: &str) -> Option<u32> {
        // SAFETY: the context is current.
        unsafe { self.app.gl.get_attrib_location(self.raw, name) }
    }

    fn uniform_location(&self, name: &str) -> Option<glow::UniformLocation> {
        // SAFETY: the context is current.
        unsafe { self.app.gl.get_uniform_location(self.raw, name) }
    }

    fn uniform_at(&self, location: u32) -> Option<glow::UniformLocation> {
        Some(glow::NativeUniformLocation(location))
    }

    fn set_matrices(&self, _: &str, _: &[f32]) -> Option<Done> {
        let has_call = self.plan().rung(Feature::NonSquareMatrices).is_none_or(|rung| rung.is_native());
        (!has_call).then(|| needs_shim("setting a matrix that isn't square on this context"))
    }

    fn set_block_binding(&self, name: &str, binding: u32) {
        // SAFETY: the context is current, and has uniform blocks since the program does.
        unsafe {
            if let Some(index) = self.app.gl.get_uniform_block_index(self.raw, name) {
                self.app.gl.uniform_block_binding(self.raw, index, binding);
            }
        }
    }

    fn set_subroutine(&self, stage: Stage, uniform: &str, function: &str) -> Done {
        type LookUp = unsafe extern "system" fn(u32, u32, *const std::ffi::c_char) -> u32;
        type Count = unsafe extern "system" fn(u32, u32, u32, *mut i32);
        type Get = unsafe extern "system" fn(u32, u32, *mut u32);
        type Set = unsafe extern "system" fn(u32, i32, *const u32);
        let (app, program, ty) = (&self.app, self.raw.0.get(), shader_type(stage));
        app.need(Feature::Subroutines)?;
        // SAFETY: the context is current and lists these calls, and the list has an index for each location.
        unsafe {
            let look_up = |call, name: &str| -> Done<u32> {
                let name = std::ffi::CString::new(name).unwrap_or_default();
                Ok(app.named::<LookUp>(call)?(program, ty, name.as_ptr()))
            };
            let mut count = 0;
            app.named::<Count>(c"glGetProgramStageiv")?(
                program,
                ty,
                glow::ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS,
                &mut count,
            );
            let mut indices = vec![0; count as usize];
            for known in self.reflection().subroutines_of(stage).into_iter().flat_map(|it| &it.uniforms) {
                let first = look_up(c"glGetSubroutineUniformLocation", &known.name)?;
                for (index, location) in indices
                    .iter_mut()
                    .zip(0..)
                    .skip(first as usize)
                    .take(known.array_len.unwrap_or(1) as usize)
                {
                    app.named::<Get>(c"glGetUniformSubroutineuiv")?(ty, location, index);
                }
            }
            let Some(index) = indices.get_mut(look_up(c"glGetSubroutineUniformLocation", uniform)? as usize)
            else {
                return Err(Stop::Fail(format!("the {stage} shader has no subroutine uniform `{uniform}`")));
            };
            *index = look_up(c"glGetSubroutineIndex", function)?;
            app.named::<Set>(c"glUniformSubroutinesuiv")?(ty, count, indices.as_ptr());
        }
        Ok(())
    }

    fn set_immediates(&self, _: &[u8]) -> Done {
        needs_shim("immediate data")
    }

    unsafe fn draw(&self, call: &DrawCall) -> Done<Result<(), DrawError>> {
        // SAFETY: the caller's promise.
        unsafe { self.app.draw(call)? };
        Ok(self.app.refusal())
    }

    unsafe fn dispatch(&self, [x, y, z]: [u32; 3]) -> Result<(), DrawError> {
        if self.translation.reflection.work_group_size.is_none() {
            return Err(DrawError::Invalid("the program has no compute shader"));
        }
        // SAFETY: the caller's promise; the context has the call, since it has linked a compute shader.
        unsafe { self.app.gl.dispatch_compute(x, y, z) };
        self.app.refusal()
    }
}
