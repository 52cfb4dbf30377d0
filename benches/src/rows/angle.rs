//! GLSL ES to desktop GLSL, against ANGLE's translator.

use super::translate::{quantiles, sweep, target};
use crate::corpus::{self, Shader};
use crate::measure::{Goal, report};
use anyhow::{Context, Result, anyhow, ensure};
use glfit::{Options, Stage, translate};
use mozangle::shaders::{BuiltInResources, CompileOptions, Output, ShaderSpec, ShaderValidator};

/// A compiler for one stage. Each is made once, outside ANGLE's time.
fn compiler(shader_type: u32) -> Result<ShaderValidator> {
    let resources = BuiltInResources {
        FragmentPrecisionHigh: 1,
        OES_standard_derivatives: 1,
        ..BuiltInResources::default()
    };
    ShaderValidator::new(shader_type, ShaderSpec::Gles3, Output::Glsl330Core, &resources)
        .context("ANGLE makes no compiler")
}

pub fn es_to_desktop() -> Result<()> {
    mozangle::shaders::initialize().map_err(|error| anyhow!(error))?;
    let (vertex, fragment) = (compiler(glow::VERTEX_SHADER)?, compiler(glow::FRAGMENT_SHADER)?);
    // The text and the reflection, as glfit gives, with no workaround or limit.
    // SAFETY: the constructor only sets the fields.
    let mut least = unsafe { CompileOptions::new() };
    least.set_objectCode(1);
    least.set_variables(1);
    let theirs = |shader: &Shader| {
        let compiler = if shader.stage == Stage::Vertex { &vertex } else { &fragment };
        compiler.compile(&[&shader.text], least).map(|()| compiler.object_code())
    };
    let (caps, options) = (target("gl3.3"), Options::default());
    let ours = |shader: &Shader| translate(&[shader.source()], &caps, &options);

    let mut shaders = corpus::glsl()?;
    shaders.retain(|shader| theirs(shader).is_ok());
    ensure!(!shaders.is_empty(), "ANGLE takes no shader");
    shaders.iter().try_for_each(|shader| ours(shader).map(drop))?;
    let rounds = sweep(15, &shaders, ours, theirs);
    for (which, fraction) in [("median", 0.5), ("95th percentile", 0.95)] {
        let measure = format!("GLSL ES to `gl3.3`, warm, {which} of {} shaders", shaders.len());
        report(&measure, "ANGLE's translator", &quantiles(&rounds, fraction), Goal::Faster(3.0));
    }
    Ok(())
}
