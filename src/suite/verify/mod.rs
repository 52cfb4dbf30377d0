//! Checks a driver's claims by drawing: one test for each rung of each feature that it has.

mod catalogue;
mod finding;

pub(super) use catalogue::Trial;
pub use finding::{Behaviour, Finding};

use super::cases::{BEST, Context};
use super::pool::{Attempt, Loss};
use super::protocol::{Device, Job, Setup, Stop};
use super::report::observed;
use super::schedule::{Seat, open};
use super::{Status, SuiteError, Tolerance};
use crate::caps::Workaround;
use crate::context::ContextRequest;
use crate::{Caps, Feature, Rung};
use catalogue::Catalogue;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// Draws with every rung of every feature of `caps`, which must be those of the context of `request`.
/// A test that takes longer than `timeout` has hung. `progress` is told how many rungs are done, and
/// how many there are.
///
/// Each rung gets the best of the tests in `folder` that name its feature, and a native one also those
/// that are called after a workaround. They run in workers, so `main` must begin with
/// [`serve_if_worker`](super::serve_if_worker).
pub fn verify(
    folder: &Path,
    request: &ContextRequest,
    caps: &Caps,
    timeout: Duration,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Vec<Finding>, SuiteError> {
    let name = request.name.map_or(BEST.to_owned(), |name| name.to_string());
    let setup = Setup { request: request.clone(), ..Setup::default() };
    let context = Context { name: name.clone(), setup, environment: Default::default(), driver: None };
    let device = open(&context).map_err(|message| SuiteError::Context { name, message })?;
    let bench = Bench { folder, catalogue: Catalogue::load(folder)?, context, device, timeout };

    let rungs = Vec::from_iter(Feature::ALL.iter().flat_map(|it| caps.rungs(*it).map(|rung| (*it, rung))));
    let done = AtomicUsize::new(0);
    let findings = in_parallel(&rungs, |seat, &(feature, rung)| {
        let finding = bench.examine(seat, feature, rung);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, rungs.len());
        finding
    });

    // A test may have failed only because it also uses another feature, which is broken.
    let is_given_up =
        |it: &&Finding| it.result.is_fault() && it.rung.is_native() && it.workarounds.is_empty();
    let broken = Vec::from_iter(findings.iter().filter(is_given_up).map(|finding| finding.feature));
    Ok(in_parallel(&findings, |seat, finding| {
        let without = Vec::from_iter(broken.iter().copied().filter(|other| *other != finding.feature));
        let is_suspect = finding.result.is_fault() && finding.workarounds.is_empty() && !without.is_empty();
        let again = finding.test.as_ref().filter(|_| is_suspect).map(|test| {
            bench
                .run(
                    seat,
                    &folder.join(test),
                    Trial { without, ..first_trial(finding.feature, finding.rung) },
                )
                .0
        });
        again.filter(|again| again.result == Behaviour::Works).unwrap_or_else(|| finding.clone())
    }))
}

/// The driver's own form of a feature is judged as it is, and a polyfill as it would be used.
fn first_trial(feature: Feature, rung: Rung) -> Trial {
    let off = Workaround::ALL.iter().filter(|_| rung.is_native()).map(|workaround| (*workaround, false));
    Trial { feature, rung, without: Vec::new(), workarounds: off.collect() }
}

/// Maps `items` on a thread for each core, each with a worker of its own.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&mut Seat, &T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let serve = || {
        let mut seat = Seat::default();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, work(&mut seat, items.get(index)?)))))
    };
    let mut results = std::thread::scope(|scope| {
        let count = std::thread::available_parallelism().map_or(1, NonZero::get).min(8);
        let threads = Vec::from_iter((0..count).map(|_| scope.spawn(serve)));
        Vec::from_iter(threads.into_iter().flat_map(|thread| thread.join().expect("no trial panics")))
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

struct Bench<'a> {
    folder: &'a Path,
    catalogue: Catalogue,
    context: Context,
    device: Arc<Device>,
    timeout: Duration,
}

impl Bench<'_> {
    /// The first fault that the rung's tests show, with the workarounds that cure them all.
    fn examine(&self, seat: &mut Seat, feature: Feature, rung: Rung) -> Finding {
        if feature == Feature::Subroutines && rung.is_native() {
            return Finding::untested(feature, rung, "no translation uses the driver's own".into());
        }
        let mut findings = Vec::new();
        for test in self.catalogue.tests_of(feature, rung) {
            findings.push(self.diagnose(seat, test, feature, rung));
            if findings.last().is_some_and(|finding| finding.result != Behaviour::Untested) {
                break;
            }
        }
        let reproducers = self.catalogue.reproducers_of(feature).filter(|_| rung.is_native());
        findings.extend(reproducers.map(|test| self.diagnose(seat, test, feature, rung)));

        let cures = findings.iter().flat_map(|finding| finding.workarounds.iter().copied());
        let cures = Vec::from_iter(BTreeSet::from_iter(cures));
        let severity =
            |it: &Finding| (!it.result.is_fault(), !it.workarounds.is_empty(), it.result != Behaviour::Works);
        match findings.into_iter().min_by_key(severity) {
            Some(worst) if worst.workarounds.is_empty() => worst,
            Some(worst) => Finding { workarounds: cures, ..worst },
            None => Finding::untested(feature, rung, "there is no test of it".into()),
        }
    }

    fn diagnose(&self, seat: &mut Seat, test: &Path, feature: Feature, rung: Rung) -> Finding {
        let (mut finding, _) = self.run(seat, test, first_trial(feature, rung));
        if finding.result.is_fault() {
            finding.workarounds = self.cure(seat, test, feature, rung);
        }
        finding
    }

    /// The workarounds with which a test that failed passes: one if that is enough, and none if none helps.
    fn cure(&self, seat: &mut Seat, test: &Path, feature: Feature, rung: Rung) -> Vec<Workaround> {
        let mut with = |chosen: &[Workaround]| {
            let mut trial = first_trial(feature, rung);
            trial.workarounds.extend(chosen.iter().map(|workaround| (*workaround, true)));
            let (finding, applied) = self.run(seat, test, trial);
            (finding.result == Behaviour::Works, applied)
        };
        let (all_cure, applied) = with(Workaround::ALL);
        // Another workaround may cure a reproducer by a side effect, so its own is tried first.
        let own = test.file_stem().and_then(|stem| Workaround::from_name(stem.to_str()?));
        let one = own.into_iter().chain(applied.iter().copied()).find(|workaround| with(&[*workaround]).0);
        one.map_or(if all_cure { applied } else { Vec::new() }, |workaround| vec![workaround])
    }

    /// What one trial shows, and the workarounds that changed its shaders or its draws.
    fn run(&self, seat: &mut Seat, test: &Path, trial: Trial) -> (Finding, Vec<Workaround>) {
        let Trial { feature, rung, .. } = trial;
        let job = Job {
            path: test.into(),
            tolerance: Tolerance::default(),
            checks_limits: false,
            checks_kernels: false,
            trial: Some(trial),
        };
        let attempt = seat.run(&self.context, &self.device, &job, self.timeout);
        let (status, message) = observed(&attempt, &test.to_string_lossy());
        let (result, message) = match status {
            Status::Skip => (Behaviour::Untested, message.lines().next().unwrap_or_default().to_owned()),
            // The driver can't be blamed for a program that it never saw.
            _ if attempt.programs.is_empty() => (Behaviour::Untested, message),
            _ if !took(&attempt, feature, rung) => {
                (Behaviour::Untested, "its test takes another rung here".into())
            }
            Status::Pass => (Behaviour::Works, String::new()),
            Status::Fail => (Behaviour::Wrong, message),
            Status::Crash => (Behaviour::Crashed, message),
            Status::Timeout => (Behaviour::Hung, message),
        };
        let prefix = self.folder.join("").to_string_lossy().into_owned();
        let mut finding = Finding {
            result,
            test: Some(test.to_string_lossy().replace(&prefix, "")),
            ..Finding::untested(feature, rung, message.replace(&prefix, ""))
        };
        if result.is_fault() {
            finding.message.extend(attempt.log.lines().map(|line| format!("\nlog: {line}")));
            let shaders = attempt.programs.last().into_iter().flat_map(|program| &program.shaders);
            finding.shaders = shaders.map(|shader| shader.text.clone()).collect();
        }
        let plans = attempt.programs.iter().map(|program| &program.plan);
        let applied =
            Vec::from_iter(BTreeSet::from_iter(plans.flat_map(|plan| plan.workarounds.iter().copied())));
        if let Ok(outcome) = attempt.outcome {
            let failed = outcome.comparisons.into_iter().find_map(|it| Some((it.reference, it.failure?)));
            finding.reference = failed.as_ref().and_then(|(reference, _)| std::fs::read(reference).ok());
            finding.picture = failed.map(|(_, difference)| difference.actual).or(outcome.picture);
        }
        (finding, applied)
    }
}

/// Whether the test got `feature` from `rung`. One that ended early may not have
/// reached its rung, so for that it is enough that it took no other.
fn took(attempt: &Attempt, feature: Feature, rung: Rung) -> bool {
    let drawn = attempt.outcome.iter().flat_map(|outcome| &outcome.polyfills);
    let drawn = drawn.filter(|polyfill| polyfill.supplies().contains(&feature));
    let mut taken = Vec::from_iter(drawn.map(|polyfill| Rung::Polyfill(*polyfill)));
    if taken.is_empty() {
        taken.extend(attempt.programs.iter().filter_map(|program| program.plan.rung(feature)));
    }
    let ended_early = match &attempt.outcome {
        Ok(outcome) => matches!(outcome.stop, Some(Stop::Fail(_))),
        Err(Loss::Crash(_) | Loss::Timeout(_)) => true,
    };
    match rung {
        Rung::Polyfill(_) => taken.contains(&rung) || (ended_early && taken.is_empty()),
        _ => taken.iter().all(|rung| rung.is_native()),
    }
}
