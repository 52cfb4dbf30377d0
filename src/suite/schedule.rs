//! Runs cases on workers, several at once.

use super::bless::Blessings;
use super::cases::{Case, Context};
use super::pool::{Attempt, Loss, Worker};
use super::project::{Terms, is_driver};
use super::protocol::{Device, Job, Stop};
use super::report::{Report, TestResult, verdict};
use super::validate::Validator;
use super::{Suite, SuiteError};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_RETRIES: u32 = 1;

/// The tests whose shaders go to one `glslangValidator` process.
const VALIDATION_BATCH: usize = 64;

/// A case whose context is known to open.
pub(super) struct Planned<'a> {
    pub index: usize,
    pub case: &'a Case,
    pub device: Arc<Device>,
    pub terms: Terms,
}

/// A case that has run.
pub(super) struct Ran<'a> {
    pub planned: &'a Planned<'a>,
    pub attempt: Attempt,
    /// An earlier attempt that failed.
    pub failed_before: Option<Attempt>,
}

impl Suite {
    /// Runs `cases`. `progress` gets each result as it is known, with the index of its case.
    ///
    /// `main` must begin with [`serve_if_worker`](super::serve_if_worker).
    pub fn run(
        &self,
        cases: &[Case],
        mut progress: impl FnMut(usize, &TestResult),
    ) -> Result<Report, SuiteError> {
        let mut validator = self.validate.then(Validator::new).transpose()?;
        let plan = plan(cases)?;
        let batch_size = if self.validate { VALIDATION_BATCH } else { 1 };
        let mut results = Vec::new();
        let mut conclude = |batch: &mut Vec<Ran>| {
            if let Some(validator) = &mut validator {
                let programs = batch.iter().flat_map(|ran| &ran.attempt.programs);
                validator.judge(programs.flat_map(|program| &program.shaders))?;
            }
            for ran in batch.drain(..) {
                let (index, result) = (ran.planned.index, verdict(self, ran, validator.as_ref()));
                progress(index, &result);
                results.push((index, result));
            }
            Ok(())
        };

        let (mut batch, mut held) = (Vec::new(), Vec::new());
        self.execute(&Vec::from_iter(&plan), |ran| {
            let compares = ran.attempt.outcome.as_ref().is_ok_and(|outcome| !outcome.comparisons.is_empty());
            if self.bless.is_some() && compares {
                held.push(ran)
            } else {
                batch.push(ran)
            }
            if batch.len() >= batch_size { conclude(&mut batch) } else { Ok(()) }
        })?;

        let mut blessings = Blessings::new(&self.paths);
        held.sort_by_key(|ran| ran.planned.index);
        for ran in &mut held {
            if let (Some(bless), Ok(outcome)) = (self.bless, &mut ran.attempt.outcome) {
                blessings.consider(bless, outcome, &ran.planned.device.driver)?;
            }
        }
        let affected = |ran: &Ran| {
            ran.attempt
                .outcome
                .as_ref()
                .is_ok_and(|outcome| blessings.affect(outcome, &ran.planned.device.driver))
        };
        let (again, settled): (Vec<_>, Vec<_>) = held.into_iter().partition(affected);
        batch.extend(settled);
        self.execute(&Vec::from_iter(again.iter().map(|ran| ran.planned)), |ran| {
            batch.push(ran);
            Ok(())
        })?;
        conclude(&mut batch)?;

        results.sort_by_key(|(index, _)| *index);
        Ok(Report {
            results: results.into_iter().map(|(_, result)| result).collect(),
            blessed: blessings.written,
        })
    }

    /// Runs each case once, or again after a failure, and hands it to `finished` on this thread.
    fn execute<'a>(
        &self,
        plan: &[&'a Planned<'a>],
        finished: impl FnMut(Ran<'a>) -> Result<(), SuiteError>,
    ) -> Result<(), SuiteError> {
        let next = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(VALIDATION_BATCH);
            for _ in 0..self.jobs.get().min(plan.len()) {
                let (sender, next) = (sender.clone(), &next);
                scope.spawn(move || {
                    let mut seat = Seat::default();
                    while let Some(planned) = plan.get(next.fetch_add(1, Ordering::Relaxed)) {
                        if sender.send(self.run_case(planned, &mut seat)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            receiver.into_iter().try_for_each(finished)
        })
    }

    /// A crash or a hang isn't retried: it is a fault even if it happens once.
    fn run_case<'a>(&self, planned: &'a Planned<'a>, seat: &mut Seat) -> Ran<'a> {
        let project = &planned.case.project;
        let project_timeout = project.timeout.map(|seconds| Duration::from_secs(seconds.get()));
        let timeout = self.timeout.or(project_timeout).unwrap_or(DEFAULT_TIMEOUT);
        let retries = self.retries.or(project.retries).unwrap_or(DEFAULT_RETRIES);
        let job = Job {
            path: planned.case.test.clone().into(),
            tolerance: planned.terms.tolerance,
            checks_limits: planned.case.context.setup.profile.is_some(),
            checks_kernels: self.check_kernels,
            trial: None,
        };
        let mut attempt = || seat.run(&planned.case.context, &planned.device, &job, timeout);
        let mut ran = Ran { planned, attempt: attempt(), failed_before: None };
        for _ in 0..retries {
            let failed = ran.attempt.outcome.as_ref().is_ok_and(|outcome| {
                matches!(outcome.stop, Some(Stop::Fail(_)))
                    || outcome.comparisons.iter().any(|c| c.failure.is_some())
            });
            if !failed || planned.terms.expected.is_some() {
                break;
            }
            ran.failed_before = Some(std::mem::replace(&mut ran.attempt, attempt()));
        }
        ran
    }
}

/// Opens each context once, so that one which is missing stops the run before it starts.
fn plan(cases: &[Case]) -> Result<Vec<Planned<'_>>, SuiteError> {
    let mut devices: Vec<(&Context, Arc<Device>)> = Vec::new();
    let mut plan = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let context = &*case.context;
        let known = devices.iter().find(|(other, _)| *other == context).map(|(_, device)| device.clone());
        let device = match known {
            Some(device) => device,
            None => {
                let device = open(context)
                    .map_err(|message| SuiteError::Context { name: context.name.clone(), message })?;
                devices.push((context, device.clone()));
                device
            }
        };
        let terms = case.project.terms(case.test.as_ref(), device.name_of(context), &device.driver);
        plan.push(Planned { index, case, device, terms });
    }
    Ok(plan)
}

pub(super) fn open(context: &Context) -> Result<Arc<Device>, String> {
    let (_, device) = Worker::start(context, &[])?;
    match &context.driver {
        Some(wanted) if !is_driver(&device.driver, wanted) => Err(format!(
            "the driver is {}, not {wanted}. On Debian or Ubuntu, install Mesa's software drivers with:\n    \
             sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri libgles2 mesa-vulkan-drivers",
            device.driver.renderer
        )),
        _ => Ok(Arc::new(device)),
    }
}

impl Device {
    /// What results call `context`, which turned out to be this.
    pub(super) fn name_of<'a>(&'a self, context: &'a Context) -> &'a str {
        if context.name == super::cases::BEST { &self.name } else { &context.name }
    }
}

/// A place for one worker, which is kept while the context stays the same.
#[derive(Default)]
pub(super) struct Seat(Option<(Arc<Device>, Worker)>);

impl Seat {
    pub fn run(&mut self, context: &Context, device: &Arc<Device>, job: &Job, timeout: Duration) -> Attempt {
        let kept = self.0.take().filter(|(own, _)| Arc::ptr_eq(own, device));
        let kept = kept.and_then(|(_, mut worker)| worker.is_usable().then_some(worker));
        let start = || Worker::start(context, &device.environment).map(|(worker, _)| worker);
        match kept.map_or_else(start, Ok) {
            Ok(mut worker) => {
                let attempt = worker.run(job, timeout);
                self.0 = Some((device.clone(), worker));
                attempt
            }
            Err(message) => Attempt {
                outcome: Err(Loss::Crash(message)),
                programs: Vec::new(),
                log: String::new(),
                duration: Duration::ZERO,
            },
        }
    }
}
