//! The one way down: parse, check, link, lower and print.

use super::{TranslatedShader, Translation, unread, vulkan};
use crate::caps::Profile;
use crate::compute::Kernel;
use crate::glsl::limits::OUTPUT_BYTES;
use crate::glsl::{self, Files, Job, Program, Shader};
use crate::lower::{Lowering, capture_by_layout, keep_depth_modes, lower};
use crate::plan::Conventions;
use crate::plan::{Obstacle, Variant};
use crate::{Caps, Diagnostic, DiagnosticKind, Diagnostics, Options, Source, Stage};
use crate::{Feature, Plan, Polyfill, Rung};

/// Fits GLSL sources to `caps`.
pub(super) fn fit(sources: &[Source], caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    let attempt = |defines_unread| {
        let compile = || {
            let mut job = Job::new(caps, options);
            job.defines_unread = defines_unread;
            (glsl::compile(sources, &mut job), job)
        };
        let (mut program, mut job) = compile();
        let unread = std::mem::take(&mut job.report.unread);
        if let Some(program) = program.take_if(|_| job.is_vulkan()) {
            return (vulkan::finish(program, job, caps, options), unread);
        }
        if let Some(older) = program.as_ref().and_then(|it| keep_depth_modes::older_target(it, caps)) {
            match finish(program, job, &older, options, Conventions::Gl) {
                Ok(it) if keep_depth_modes::costs_nothing(&it.plan) => return (Ok(it), unread),
                _ => (program, job) = compile(),
            }
        }
        (finish(program, job, caps, options, Conventions::Gl), unread)
    };
    let (outcome, unread) = attempt(true);
    outcome.or_else(|errors| unread::recover(errors, &unread, || attempt(false).0))
}

/// Lowers and prints what `job` has compiled, or else gives its errors.
pub(super) fn finish(
    program: Option<Program>,
    mut job: Job,
    caps: &Caps,
    options: &Options,
    conventions: Conventions,
) -> Result<Translation, Diagnostics> {
    let mut kernel = None;
    let lowered = program.map(|mut program| {
        let captured = capture_by_layout::run(&mut program, caps).unwrap_or_else(|problem| {
            job.report.add(problem);
            None
        });
        let own = captured.map(|feedback_varyings| Options { feedback_varyings, ..options.clone() });
        let mut lowering = Lowering::new(caps, own.as_ref().unwrap_or(options), conventions, &mut job.report);
        if own.is_some() {
            lowering.plan.captures_by_layout = true;
            lowering.plan.rungs.insert(Feature::EnhancedLayouts, Rung::Polyfill(Polyfill::PlainLayouts));
        }
        lower(&mut program, &mut lowering, |program| {
            Kernel::compile(program, &job.files).map(|compiled| kernel = Some(Box::new(compiled)))
        });
        let origin = |span| job.files.origin(span).map(|(file, line)| (file.to_owned(), line));
        let obstacle = |(polyfill, span, cause)| Obstacle { polyfill, cause, origin: origin(span) };
        lowering.plan.obstacles = lowering.obstacles.into_iter().map(obstacle).collect();
        lowering.plan.conventions = conventions;
        (program, lowering.plan, lowering.reflection)
    });
    let lowered = lowered.filter(|_| job.report.errors() == 0);
    let diagnostics = job.report.finish(&job.files);
    let Some((program, plan, reflection)) = lowered else { return Err(Diagnostics(diagnostics)) };
    let older = authors_version(&program, &plan, caps, options);
    let caps = older.as_ref().unwrap_or(caps);
    let shaders =
        Vec::from_iter(program.shaders.iter().map(|shader| print(shader, &program, &job.files, caps)));
    if let Some(TranslatedShader { stage, .. }) = shaders.iter().find(|it| it.text.len() > OUTPUT_BYTES) {
        let message = format!(
            "the size in bytes of the translated {stage} shader exceeds glfit's limit of {OUTPUT_BYTES}"
        );
        return Err(Diagnostic::error(DiagnosticKind::Limit, message).into());
    }
    Ok(Translation { shaders, reflection, plan, warnings: diagnostics, inputs: None, kernel })
}

/// The target in the author's own version of GLSL, if the program only stands in for its variants and needs no later one.
/// A driver declares all of a version's built-ins for each shader, which is much of the time that a small one takes.
fn authors_version(program: &Program, plan: &Plan, caps: &Caps, options: &Options) -> Option<Caps> {
    let version = program.shaders.first()?.dialect.version;
    let is_candidate = plan.polyfills(Feature::DualSource)
        && options.variant == Variant::default()
        && !options.separable
        && plan.conventions == Conventions::Gl
        && caps.profile() == Profile::Core
        && !version.es
        && (330..caps.glsl().number).contains(&version.number)
        && program.shaders.iter().all(|shader| shader.dialect.version == version);
    let older = is_candidate.then(|| caps.with_glsl(version))?;
    let has_all = plan.rungs.iter().all(|(feature, rung)| match rung {
        Rung::Polyfill(_) => *feature == Feature::DualSource,
        _ => older.native(*feature) == Some(*rung),
    });
    has_all.then_some(older)
}

fn print<'f>(shader: &Shader, program: &Program, files: &'f Files, caps: &Caps) -> TranslatedShader {
    let printed = glsl::print(shader, program, caps);
    let (mut names, mut numbers, mut last) = (Vec::new(), rustc_hash::FxHashMap::default(), None);
    let mut number = |name: &'f str| {
        let number = last
            .filter(|(known, _): &(&str, usize)| std::ptr::eq(*known, name))
            .map(|(_, number)| number)
            .unwrap_or_else(|| {
                *numbers.entry(name).or_insert_with(|| {
                    names.push(String::from(name));
                    names.len() - 1
                })
            });
        last = Some((name, number));
        number
    };
    let lines = printed
        .origins
        .iter()
        .map(|span| files.origin(*span).map(|(name, line)| (number(name), line)))
        .collect();
    TranslatedShader { stage: shader.stage, text: printed.text, files: names, lines }
}

/// Checks one GLSL shader alone. Only the values of constants such as `gl_MaxDrawBuffers` come from `caps`.
pub(crate) fn check(
    stage: Stage,
    source: &Source,
    caps: &Caps,
    options: &Options,
) -> Result<Vec<Diagnostic>, Diagnostics> {
    let mut job = Job::new(caps, options);
    glsl::check(stage, source, &mut job);
    let has_failed = job.report.errors() > 0;
    let diagnostics = job.report.finish(&job.files);
    if has_failed { Err(Diagnostics(diagnostics)) } else { Ok(diagnostics) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dual_source_program_keeps_its_version_unless_it_needs_a_later_one() {
        let caps = Caps::named("gl4.5".parse().unwrap()).without(&["dual-source".parse().unwrap()]).unwrap();
        for (cover, version) in [("vec4(i)", "#version 330 core"), ("vec4(bitCount(i))", "#version 450 core")]
        {
            let text = format!(
                "#version 330\nuniform int i; layout(location = 0, index = 0) out vec4 a;
                layout(location = 0, index = 1) out vec4 b; void main() {{ a = vec4(1); b = {cover}; }}"
            );
            let translation = fit(&[Source::fragment(text)], &caps, &Options::default()).unwrap();
            assert_eq!(translation.shaders[0].text.lines().next(), Some(version));
        }
    }
}
