//! A suite as a `cargo test` harness.

use super::{Bless, Status, Suite, TestResult, frame, serve_if_worker};
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::num::NonZero;
use std::process::ExitCode;
use std::sync::mpsc;

impl Suite {
    /// The whole `main` of a test target with `harness = false`: one named test for each file and
    /// context, with cargo's usual filters. A skipped test is shown as ignored, with the reason.
    ///
    /// `GLFIT_BLESS=1` in the environment writes the references that are missing or differ.
    pub fn harness(mut self) -> ExitCode {
        serve_if_worker();
        let mut arguments = Arguments::from_args();
        self.bless = self.bless.or(frame::blessing().then_some(Bless::Shared));
        // The suite runs the tests side by side on shared workers. Each trial only waits for its result.
        self.jobs = arguments.test_threads.replace(1).and_then(NonZero::new).unwrap_or(self.jobs);
        let cases = match self.cases() {
            Ok(cases) => cases,
            Err(error) => {
                eprintln!("error: {error}");
                return ExitCode::from(2);
            }
        };

        let (mut trials, mut selected, mut senders) = (Vec::new(), Vec::new(), Vec::new());
        for case in cases {
            let (sender, receiver) = mpsc::channel();
            let trial = Trial::ignorable_test(case.to_string(), move || receiver.recv()?);
            if !(arguments.list || arguments.is_filtered_out(&trial) || arguments.is_ignored(&trial)) {
                selected.push(case);
                senders.push(sender);
            }
            trials.push(trial);
        }
        std::thread::scope(|scope| {
            scope.spawn(move || {
                // Sending fails only when the trial is over already.
                let run = self.run(&selected, |index, result| drop(senders[index].send(completion(result))));
                if let Err(error) = run {
                    senders.iter().for_each(|sender| drop(sender.send(Err((&error).into()))));
                }
            });
            libtest_mimic::run(&arguments, trials).exit_code()
        })
    }
}

fn completion(result: &TestResult) -> Result<Completion, Failed> {
    match result.status {
        Status::Pass if result.flaky => {
            eprintln!("{}@{} is flaky: {}", result.test, result.context, result.message);
            Ok(Completion::Completed)
        }
        Status::Pass => Ok(Completion::Completed),
        Status::Skip => Ok(Completion::ignored_with(result.headline())),
        Status::Fail | Status::Crash | Status::Timeout => Err(result.details().into()),
    }
}
