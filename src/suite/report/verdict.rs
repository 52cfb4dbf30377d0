//! From what a worker saw to a test's result.

use super::{ImageFailure, Status, TestResult};
use crate::suite::format::has_extension;
use crate::suite::pool::{Attempt, Loss};
use crate::suite::protocol::Stop;
use crate::suite::schedule::{Planned, Ran};
use crate::suite::validate::Validator;
use crate::suite::{Suite, SuiteError, picture, write_file};
use std::hash::BuildHasher;
use std::path::Path;

pub fn verdict(suite: &Suite, ran: Ran, validator: Option<&Validator>) -> TestResult {
    let Ran { planned, mut attempt, failed_before } = ran;
    let Planned { case, device, terms, .. } = planned;
    let (mut status, mut message) = observed(&attempt, &case.test);

    let mut shown = attempt.programs.len().checked_sub(1);
    for (index, program) in attempt.programs.iter().enumerate() {
        for shader in &program.shaders {
            if let Some(errors) =
                validator.and_then(|validator| validator.complaint(shader, &device.extensions))
            {
                let earlier = if status.is_failure() { message } else { String::new() };
                message = format!(
                    "glslangValidator refuses the translated {} shader:\n{errors}{earlier}",
                    shader.stage
                );
                status = if status.is_failure() { status } else { Status::Fail };
                shown = Some(index);
            }
        }
    }

    let unforeseen_skip =
        matches!(&attempt.outcome, Ok(outcome) if matches!(outcome.stop, Some(Stop::Skip(_))));
    (status, message) = match (&terms.expected, status) {
        (Some((expected, reason)), _) if *expected == status => {
            (Status::Skip, format!("expected to {}: {reason}\n{message}", verb(status)))
        }
        (Some((expected, reason)), Status::Pass) => (
            Status::Fail,
            format!("it passed, but the project file expects it to {}: {reason}", verb(*expected)),
        ),
        (_, Status::Skip) if suite.deny_skips && unforeseen_skip => {
            let remedy = "If that is right, name the FEATURE in [require], or expect the skip in glfit.toml.";
            (Status::Fail, format!("unforeseen skip: {message}\n{remedy}"))
        }
        _ => (status, message),
    };

    let flaky = failed_before.filter(|_| status == Status::Pass);
    if let Some(first) = &flaky {
        message = observed(first, &case.test).1;
    }
    let context = device.name_of(&case.context);
    let mut images = Vec::new();
    if status.is_failure() || flaky.is_some() {
        let name = format!("{}@{context}", case.test.trim_end_matches(".shader_test"));
        match save_images(flaky.as_ref().unwrap_or(&attempt), &suite.output, &name) {
            Ok(saved) => images = saved,
            Err(error) => message += &format!("\nthe pictures can't be saved: {error}"),
        }
    }
    let program = shown.map(|index| attempt.programs.swap_remove(index));
    let (shaders, plan) = program.map(|program| (program.shaders, program.plan)).unzip();
    TestResult {
        test: case.test.clone(),
        context: context.into(),
        status,
        message: message.trim_end().into(),
        flaky: flaky.is_some(),
        expected: terms.expected.as_ref().map(|(status, _)| *status),
        seconds: attempt.duration.as_secs_f64(),
        driver: format!("{}, {}", device.driver.renderer, device.driver.version),
        command: command(suite, planned),
        plan,
        shaders: shaders.filter(|_| status.is_failure()).unwrap_or_default(),
        log: attempt.log,
        images,
    }
}

fn verb(status: Status) -> &'static str {
    ["pass", "fail", "be skipped", "crash", "time out"][status as usize]
}

/// What happened, whatever was expected.
pub fn observed(attempt: &Attempt, test: &str) -> (Status, String) {
    let outcome = match &attempt.outcome {
        Ok(outcome) => outcome,
        Err(Loss::Crash(how)) => return (Status::Crash, how.clone()),
        Err(Loss::Timeout(limit)) => return (Status::Timeout, format!("it took more than {limit:?}")),
    };
    let mismatches = outcome.comparisons.iter().filter_map(|comparison| {
        Some(format!("{test}:{}: {}", comparison.line, comparison.failure.as_ref()?.message))
    });
    let mut failures: Vec<String> = mismatches.collect();
    match &outcome.stop {
        Some(Stop::Fail(message)) => failures.push(message.clone()),
        Some(Stop::Skip(reason) | Stop::Unmet(reason)) if failures.is_empty() => {
            return (Status::Skip, reason.clone());
        }
        _ => {}
    }
    (if failures.is_empty() { Status::Pass } else { Status::Fail }, failures.join("\n"))
}

fn save_images(attempt: &Attempt, folder: &Path, name: &str) -> Result<Vec<ImageFailure>, SuiteError> {
    let mut images = Vec::new();
    for comparison in attempt.outcome.iter().flat_map(|outcome| &outcome.comparisons) {
        let Some(failure) = &comparison.failure else { continue };
        let stem = folder.join(file_name(&format!("{name}-{}.png", comparison.line)));
        let save = |label, png| {
            let path = picture::variant(&stem, label);
            write_file(&path, png).map(|()| path)
        };
        images.push(ImageFailure {
            reference: comparison.reference.clone(),
            actual: save("actual", &failure.actual)?,
            difference: failure.difference.as_ref().map(|png| save("difference", png)).transpose()?,
        });
    }
    Ok(images)
}

/// A path as one plain file name: its end, after a hash of the whole that keeps different paths apart.
pub fn file_name(path: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || ".@_-".contains(c) { c } else { '_' };
    let name: String = path.chars().map(plain).collect();
    let hash = rustc_hash::FxBuildHasher.hash_one(path) as u32;
    format!("{hash:08x}-{}", &name[name.len().saturating_sub(120)..])
}

fn command(suite: &Suite, Planned { case, device, .. }: &Planned) -> String {
    let without = Vec::from_iter(suite.without.iter().map(ToString::to_string)).join(",");
    let project = suite.project.as_ref().map(|path| path.to_string_lossy()).unwrap_or_default();
    // A profile that the project file names is found from that file's folder.
    let context = device.name_of(&case.context);
    let from_project = case.project.folder().join(context);
    let is_profile = suite.contexts.is_empty() && has_extension(context, "json");
    let context = if is_profile { from_project.to_string_lossy() } else { context.into() };

    // A word that starts with a dash would be taken for an option.
    let test = if case.test.starts_with('-') { format!("./{}", case.test) } else { case.test.clone() };
    let mut words = vec!["glfit".into(), "test".into(), test];
    for (option, value) in [("--context", &*context), ("--without", &without), ("--project", &project)] {
        match value.chars().next() {
            Some('-') => words.push(format!("{option}={value}")),
            Some(_) => words.extend([option.into(), value.into()]),
            None => {}
        }
    }
    words.extend(suite.wrapped.then(|| "--wrapped".into()));
    words.extend(suite.validate.then(|| "--validate".into()));
    words.extend(suite.deny_skips.then(|| "--deny-skips".into()));
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}
