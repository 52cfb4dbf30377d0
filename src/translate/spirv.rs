//! Programs with SPIR-V: each stage is read into the tree, beside any that come from WGSL.

use super::{Translation, pipeline, wgsl as through_naga};
use crate::caps::GlslVersion;
use crate::glsl::{self, Authorship, Files, Job, Problem, Program, overrides};
use crate::plan::Conventions;
use crate::spirv::{self, Module};
use crate::vulkan::Pipeline;
use crate::vulkan::entry::{self, Candidate};
use crate::vulkan::slots::Slots;
use crate::wgsl::{self, Detail, Input};
use crate::{Caps, Code, Diagnostic, DiagnosticKind, Diagnostics, Options, Source, Stage};

pub(super) fn translate(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    let modules = sources.iter().filter_map(parse).collect::<Result<Vec<_>, _>>()?;
    let inputs = Vec::from_iter(sources.iter().filter_map(Input::new));
    let summaries = inputs.iter().map(wgsl::summary).collect::<Result<Vec<_>, _>>()?;
    let theirs = Vec::from_iter(summaries.iter().flat_map(|it| it.overrides.iter().cloned()));
    if !options.overrides.is_empty() {
        overrides::check(
            &Vec::from_iter(modules.iter().flat_map(Module::overrides).chain(theirs.clone())),
            &options.overrides,
        )?;
    }

    let own = modules
        .iter()
        .map(|module| Vec::from_iter(module.entry_points.iter().map(|it| (it.stage, &*it.name))));
    let others =
        summaries.iter().map(|summary| Vec::from_iter(summary.entry_points.iter().map(|it| (it.0, &*it.1))));
    let candidates = own.chain(others).enumerate().flat_map(|(module, points)| {
        points.into_iter().map(move |(stage, name)| Candidate { stage, name, module })
    });
    let candidates = Vec::from_iter(candidates);
    if let Some((module, model)) =
        modules.iter().find_map(|it| Some((it.name, it.foreign_model?))).filter(|_| candidates.is_empty())
    {
        let message = format!("the execution model `{model:?}` can't be translated to GLSL");
        return Err(Diagnostic::error(DiagnosticKind::Unsupported, message)
            .note(format!("in `{module}`"))
            .into());
    }
    let names = Vec::from_iter(modules.iter().map(|it| it.name).chain(inputs.iter().map(|it| it.name)));
    let chosen = entry::choose(&candidates, &names, options, |error, _| error)?;
    let (own, others): (Vec<Candidate>, Vec<_>) =
        chosen.iter().copied().partition(|it| it.module < modules.len());

    // naga's stages keep all their varyings, which are matched on the tree.
    let last = chosen.iter().rfind(|it| it.stage < Stage::Fragment);
    let captures_own = last.is_none_or(|last| last.module < modules.len());
    let mut naga_options = options.clone();
    naga_options.entry_points = others.iter().map(|it| (it.stage, it.name.to_owned())).collect();
    naga_options.overrides.retain(|key, _| theirs.iter().any(|it| it.answers_to(key)));
    if own.is_empty() {
        return through_naga::translate(sources, caps, &naga_options);
    }
    naga_options.separable = true;
    naga_options.feedback_varyings.retain(|_| !captures_own);

    let text_options = Options { defines: through_naga::macros(), ..Options::default() };
    let mut job = Job::new(caps, &text_options, Authorship::Generated);
    let (mut program, mut stages) = (Program::default(), Pipeline::default());
    for candidate in own {
        let module = &modules[candidate.module];
        let entry =
            module.entry_points.iter().find(|it| (it.stage, &*it.name) == (candidate.stage, candidate.name));
        let read = spirv::read_stage(
            module,
            entry.expect("it was a candidate"),
            &mut program,
            &mut job.files,
            caps,
            options,
        );
        let added = read.and_then(|it| {
            stages.add_stage(&mut program.builder(program.shaders.len() - 1), it, caps, options)
        });
        added.map_err(|problem| refusal(problem, &job.files))?;
    }
    spirv::settle_tessellation(&mut program);
    program.shaders.iter().for_each(|shader| glsl::check_layout(shader, &mut job.report));

    let uses = Vec::from_iter(stages.uses().cloned());
    let (written, mut slots) = match others.is_empty() {
        true => (None, Slots::assign(&uses, caps)),
        false => {
            wgsl::write(&inputs, caps, &naga_options, Detail::Lines, &uses).map(|it| (Some(it.0), it.1))?
        }
    };
    let texts = written.as_ref().map(through_naga::texts).unwrap_or_default();
    texts.iter().for_each(|text| job.add_stage(text, &mut program));
    program.shaders.sort_by_key(|shader| shader.stage);

    let mut options = Options {
        attribute_locations: Default::default(),
        output_locations: Default::default(),
        ..options.clone()
    };
    let captured = match written.as_ref().filter(|_| !captures_own) {
        Some(written) => Ok(written.captured.clone()),
        None => options.feedback_varyings.iter().map(|name| stages.captured(&program, name)).collect(),
    };
    options.feedback_varyings = captured.map_err(|problem| refusal(problem, &job.files))?;
    if job.report.errors() == 0 {
        let linked = stages.link(&mut program, &mut slots, caps, &options, &mut job.report);
        linked.unwrap_or_else(|problem| job.report.add(problem));
    }
    let program = (job.report.errors() == 0).then_some(program);
    let mut translation =
        pipeline::finish(program, job, caps, &options, Conventions::WebGpu).map_err(|refusal| {
            let relocate =
                |error: &Diagnostic| written.as_ref().and_then(|it| through_naga::relocate(it, error));
            Diagnostics(
                refusal
                    .errors()
                    .map(|it| relocate(it).unwrap_or_else(|| spirv::name_module(it.clone())))
                    .collect(),
            )
        })?;

    for origin in translation.shaders.iter_mut().flat_map(|shader| &mut shader.lines) {
        origin.take_if(|(_, line)| spirv::whole_module(*line));
    }
    translation.warnings.clear();
    translation.reflection.resources = slots.into_resources();
    stages.reflect(&mut translation.reflection, &mut translation.plan);
    if let Some(mut written) = written {
        let renames = translation.reflection.renames.clone();
        written.first_vertex_flat &= others.iter().any(|it| it.stage == Stage::Fragment);
        through_naga::restore(written, &mut translation);
        renames
            .into_iter()
            .for_each(|(author, driver)| _ = translation.reflection.renames.entry(author).or_insert(driver));
    }
    Ok(translation)
}

/// `None` unless `source` is SPIR-V.
fn parse<'a>(source: &'a Source) -> Option<Result<Module<'a>, Diagnostic>> {
    if let Code::SpirV(bytes) = &source.code { Some(Module::parse(&source.name, bytes)) } else { None }
}

fn refusal(problem: Problem, files: &Files) -> Diagnostics {
    let mut report = glsl::Report::default();
    report.add(problem);
    Diagnostics(report.finish(files).into_iter().map(spirv::name_module).collect())
}

pub(super) fn entry_points(name: &str, bytes: &[u8]) -> Result<Vec<(Stage, String)>, Diagnostics> {
    Ok(Module::parse(name, bytes)?.entry_points.into_iter().map(|it| (it.stage, it.name)).collect())
}

/// Reads each entry point, for no target in particular.
pub(super) fn check(name: &str, bytes: &[u8]) -> Result<(), Diagnostics> {
    let (module, caps) = (Module::parse(name, bytes)?, Caps::minimum(GlslVersion::desktop(460)));
    module.entry_points.iter().try_for_each(|entry| {
        let mut files = Files::default();
        let read = spirv::read_stage(
            &module,
            entry,
            &mut Program::default(),
            &mut files,
            &caps,
            &Options::default(),
        );
        read.map(drop).map_err(|problem| refusal(problem, &files))
    })
}
