//! The GLSL compiler: what it accepts, what it says when it doesn't, and what it writes.

mod checker;
mod constants;
mod demands;
mod generated;
mod generator;
mod layouts;
mod lenient;
mod limits;
mod linking;
mod old_contexts;
mod output;
mod preprocessor;
mod whole_files;

use glfit::plan::LinkStep;
use glfit::{Caps, Diagnostic, Diagnostics, Options, Source, Translation};
use glow::HasContext;

fn target(name: &str) -> Caps {
    Caps::named(name.parse().unwrap())
}

fn strict() -> Options {
    Options::default().with(|it| it.strict = true)
}

#[track_caller]
fn translate(sources: &[Source], name: &str) -> Translation {
    glfit::translate(sources, &target(name), &Options::default()).unwrap()
}

/// The output for one fragment shader.
#[track_caller]
fn fragment(text: &str, name: &str) -> String {
    translate(&[Source::fragment(text)], name).shaders.remove(0).text
}

/// The first error.
#[track_caller]
fn refusal<T>(result: Result<T, Diagnostics>) -> Diagnostic {
    result.map(|_| "accepted").unwrap_err().errors().next().unwrap().clone()
}

/// The line that `diagnostic` points at, and the text that it underlines.
#[track_caller]
fn place(diagnostic: &Diagnostic) -> (u32, &str) {
    let at = diagnostic.location.as_ref().unwrap_or_else(|| panic!("no location in {diagnostic}"));
    (at.line, &at.snippet[at.highlight.clone()])
}

/// The initial value of the uniform `v` that `declarations` declare.
#[track_caller]
fn value_of_v(declarations: &str, options: &Options) -> Vec<f64> {
    let text = format!("{declarations}\nout vec4 o;\nvoid main() {{ o = vec4(v == v); }}");
    let translation = glfit::translate(&[Source::fragment(text)], &target("gles3.0"), options).unwrap();
    let values = translation.plan.link_steps.into_iter().filter_map(|step| match step {
        LinkStep::SetUniform { values, .. } => Some(values),
        _ => None,
    });
    values.flatten().collect()
}

/// Has the driver of the current context link `shaders` as they are.
fn link_directly(gl: &glow::Context, shaders: &[(u32, &str)]) -> glow::Program {
    // SAFETY: these calls take only handles and strings.
    unsafe {
        let program = gl.create_program().unwrap();
        for (stage, text) in shaders {
            let shader = gl.create_shader(*stage).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            assert!(gl.get_shader_compile_status(shader), "{}\n{text}", gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        program
    }
}
