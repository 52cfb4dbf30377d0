//! Programs of WGSL: naga writes GLSL, which then takes the one way down.

use super::{Translation, pipeline};
use crate::plan::Conventions;
use crate::wgsl::{self, Detail, Input, Program};
use crate::{Caps, Diagnostic, Diagnostics, Feature, Options, Polyfill, Rung, Source};

pub(super) fn translate(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    let inputs: Vec<_> = sources.iter().filter_map(Input::new).collect();
    let (program, slots) = wgsl::write(&inputs, caps, options, Detail::Lines, &[])?;
    let mut translation = fit(&program, caps, options).map_err(|refusal| {
        // Once more, with a line for each operation, to point at the very one.
        let finer = wgsl::write(&inputs, caps, options, Detail::Operations, &[]).ok();
        let finer = finer.and_then(|(program, _)| fit(&program, caps, options).err());
        let kind = |diagnostics: &Diagnostics| diagnostics.errors().next().map(|error| error.kind);
        finer.filter(|finer| kind(finer) == kind(&refusal)).unwrap_or(refusal)
    })?;
    // Warnings about naga's text aren't the author's to heed.
    translation.warnings.clear();
    translation.plan.clip_distances = program.clip_distances;
    translation.reflection.resources = slots.into_resources();
    restore(program, &mut translation);
    Ok(translation)
}

/// Puts the author's lines and names in the place of naga's, in the stages of `program`.
pub(super) fn restore(program: Program, translation: &mut Translation) {
    for shader in &mut translation.shaders {
        let Some(written) = program.shaders.iter().find(|it| it.stage == shader.stage) else { continue };
        shader.files = vec![written.origins.file().to_owned()];
        for origin in &mut shader.lines {
            // A polyfill's own lines have no origin.
            *origin = origin.and_then(|(_, line)| Some((0, written.origins.line(line)?)));
        }
    }
    translation.plan.first_vertex_flat |= program.first_vertex_flat;
    if program.shaders.iter().any(|shader| shader.uses_half) {
        translation.plan.rungs.insert(Feature::Float16, Rung::Polyfill(Polyfill::WideFloats));
    }
    program.names.restore(&mut translation.reflection);
}

/// naga's text for each stage.
pub(super) fn texts<'p>(program: &'p Program) -> Vec<Source<'p>> {
    let text = |shader: &'p wgsl::Shader| Source::glsl(shader.stage, &*shader.text).named(text_name(shader));
    program.shaders.iter().map(text).collect()
}

fn text_name(shader: &wgsl::Shader) -> String {
    format!("naga's {} shader", shader.stage)
}

pub(super) fn macros() -> Vec<(String, String)> {
    wgsl::MACROS.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

/// `diagnostic` at the author's line, if it is about naga's text.
pub(super) fn relocate(program: &Program, diagnostic: &Diagnostic) -> Option<Diagnostic> {
    let file = &diagnostic.location.as_ref()?.file;
    Some(
        program
            .shaders
            .iter()
            .find(|shader| text_name(shader) == *file)?
            .origins
            .relocate(diagnostic.clone()),
    )
}

/// Fits naga's text to `caps`, with any errors at the author's lines.
fn fit(program: &Program, caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    let options = Options {
        defines: if program.has_sample_mask { macros() } else { Vec::new() },
        feedback_varyings: program.captured.clone(),
        attribute_locations: Default::default(),
        output_locations: Default::default(),
        strict: false,
        // naga initialises every variable itself.
        zero_initialise: false,
        ..options.clone()
    };
    let relocate = |error| {
        relocate(program, error).unwrap_or_else(|| program.shaders[0].origins.relocate(error.clone()))
    };
    let refusal = match pipeline::fit(&texts(program), caps, &options, Conventions::WebGpu) {
        Ok(translation) => return Ok(translation),
        Err(refusal) => refusal,
    };
    let mut errors: Vec<_> = refusal.errors().map(relocate).collect();
    errors.dedup();
    Err(Diagnostics(errors))
}
