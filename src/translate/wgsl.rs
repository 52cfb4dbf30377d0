//! Programs of WGSL and SPIR-V: naga writes GLSL, which then takes the one way down.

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
    let program = wgsl::write(&inputs, caps, options, Detail::Lines)?;
    let mut translation = fit(&program, caps, options).map_err(|refusal| {
        // Once more, with a line for each operation, to point at the very one.
        let finer = wgsl::write(&inputs, caps, options, Detail::Operations).ok();
        let finer = finer.and_then(|program| fit(&program, caps, options).err());
        let kind = |diagnostics: &Diagnostics| diagnostics.errors().next().map(|error| error.kind);
        finer.filter(|finer| kind(finer) == kind(&refusal)).unwrap_or(refusal)
    })?;
    for (shader, written) in translation.shaders.iter_mut().zip(&program.shaders) {
        shader.files = vec![written.origins.file().to_owned()];
        for origin in &mut shader.lines {
            // A polyfill's own lines have no origin.
            *origin = origin.and_then(|(_, line)| Some((0, written.origins.line(line)?)));
        }
    }
    // Warnings about naga's text aren't the author's to heed.
    translation.warnings.clear();
    translation.plan.first_vertex_flat = program.first_vertex_flat;
    translation.plan.clip_distances = program.clip_distances;
    if program.shaders.iter().any(|shader| shader.uses_half) {
        translation.plan.rungs.insert(Feature::Float16, Rung::Polyfill(Polyfill::WideFloats));
    }
    program.names.restore(&mut translation.reflection);
    Ok(translation)
}

/// Fits naga's text to `caps`, with any errors at the author's lines.
fn fit(program: &Program, caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    let sources: Vec<_> =
        program.shaders.iter().map(|shader| Source::glsl(shader.stage, &*shader.text)).collect();
    let macros = wgsl::MACROS.iter().filter(|_| program.has_sample_mask);
    let options = Options {
        defines: macros.map(|&(name, text)| (name.to_owned(), text.to_owned())).collect(),
        feedback_varyings: program.captured.clone(),
        attribute_locations: Default::default(),
        output_locations: Default::default(),
        strict: false,
        // naga initialises every variable itself.
        zero_initialise: false,
        ..options.clone()
    };
    let relocate = |diagnostic: &Diagnostic| {
        let file = diagnostic.location.as_ref().map(|at| &*at.file);
        let stage = sources.iter().position(|source| Some(&*source.name) == file);
        program.shaders[stage.unwrap_or(0)].origins.relocate(diagnostic.clone())
    };
    pipeline::fit(&sources, caps, &options, Conventions::WebGpu).map_err(|refusal| {
        let mut errors: Vec<_> = refusal.errors().map(relocate).collect();
        errors.dedup();
        Diagnostics(errors)
    })
}
