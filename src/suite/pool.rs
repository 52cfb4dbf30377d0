//! The run's side of a worker: starts it, gives it jobs, and notices when it dies or hangs.

use super::cases::Context;
use super::protocol::{Device, Job, MARK, Outcome, Program, Reply, WORKER_VARIABLE};
use crate::caps::Api;
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long a driver may take to start.
const START_TIMEOUT: Duration = Duration::from_secs(120);

/// The bytes kept of the end of a test's log.
const LOG_LIMIT: u64 = 16 * 1024;

/// The tests after which a worker is replaced, since drivers leak.
const LIFETIME: u32 = 500;

/// How a worker stopped answering.
#[derive(Clone, Debug)]
pub enum Loss {
    Crash(String),
    Timeout(Duration),
}

/// One run of one test.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub outcome: Result<Outcome, Loss>,
    pub programs: Vec<Program>,
    /// What the driver wrote to standard error.
    pub log: String,
    pub duration: Duration,
}

pub struct Worker {
    child: Child,
    replies: Receiver<Reply>,
    log: File,
    log_read: u64,
    jobs_done: u32,
}

impl Worker {
    /// Starts a worker for `context`, with `held` as well in its environment.
    pub fn start(context: &Context, held: &[(String, String)]) -> Result<(Self, Device), String> {
        let mut worker =
            Self::spawn(context, held).map_err(|error| format!("a worker can't be started: {error}"))?;
        worker.send(&context.setup);
        let problem = match worker.receive(Instant::now(), START_TIMEOUT) {
            Ok(Reply::Opened(device)) => return device.map(|device| (worker, device)),
            Ok(_) => unreachable!("a worker answers its set-up first"),
            Err(Loss::Crash(how)) => how,
            Err(Loss::Timeout(_)) => "the worker didn't answer".into(),
        };
        Err(format!("{problem} while it opened the context\n{}", worker.take_log()).trim_end().into())
    }

    fn spawn(context: &Context, held: &[(String, String)]) -> io::Result<Self> {
        if std::env::var_os(WORKER_VARIABLE).is_some() {
            return Err(io::Error::other("`main` must begin with `glfit::suite::serve_if_worker()`"));
        }
        // The file loses its name on return, so none is left behind however the run ends.
        let log_file = tempfile::NamedTempFile::new()?;
        let log = log_file.reopen()?;
        let is_webgl = context.setup.request.name.is_some_and(|name| name.version().api == Api::WebGl);
        let browser = std::env::var_os(super::WEBGL_WORKER_VARIABLE).filter(|it| is_webgl && !it.is_empty());
        let mut child = Command::new(browser.map_or_else(std::env::current_exe, |it| Ok(it.into()))?)
            .env(WORKER_VARIABLE, "1")
            .envs(&context.environment)
            .envs(held.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log_file.reopen()?)
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let lines = output.split(b'\n').map_while(Result::ok);
            let mut replies =
                lines.filter_map(|line| serde_json::from_slice(line.strip_prefix(MARK.as_bytes())?).ok());
            replies.all(|reply| sender.send(reply).is_ok())
        });
        Ok(Self { child, replies, log, log_read: 0, jobs_done: 0 })
    }

    /// Whether the worker can take another job.
    pub fn is_usable(&mut self) -> bool {
        self.jobs_done < LIFETIME && matches!(self.child.try_wait(), Ok(None))
    }

    pub fn run(&mut self, job: &Job, timeout: Duration) -> Attempt {
        self.take_log();
        self.jobs_done += 1;
        let start = Instant::now();
        self.send(job);
        let mut programs = Vec::new();
        let outcome = loop {
            match self.receive(start, timeout) {
                Ok(Reply::Translated(program)) => programs.push(*program),
                Ok(Reply::Finished(outcome)) => break Ok(outcome),
                Ok(Reply::Opened(_)) => unreachable!("a worker answers its set-up once"),
                Err(loss) => break Err(loss),
            }
        };
        Attempt { outcome, programs, log: self.take_log(), duration: start.elapsed() }
    }

    /// A worker that has died can't be written to, which the next `receive` reports.
    fn send(&mut self, message: &impl Serialize) {
        let json = serde_json::to_string(message).expect("the paths of cases are UTF-8");
        let input = self.child.stdin.as_mut().expect("standard input is piped");
        input.write_all((json + "\n").as_bytes()).ok();
    }

    fn receive(&mut self, start: Instant, timeout: Duration) -> Result<Reply, Loss> {
        self.replies.recv_timeout(timeout.saturating_sub(start.elapsed())).map_err(|error| match error {
            RecvTimeoutError::Timeout => {
                self.stop();
                Loss::Timeout(timeout)
            }
            RecvTimeoutError::Disconnected => Loss::Crash(match self.child.wait() {
                Ok(status) => format!("the worker ended with {status}"),
                Err(error) => format!("the worker was lost: {error}"),
            }),
        })
    }

    fn stop(&mut self) {
        // Both fail only when the worker has gone already.
        self.child.kill().ok();
        self.child.wait().ok();
    }

    /// What has been written to standard error since the last call.
    fn take_log(&mut self) -> String {
        let end = self.log.metadata().map_or(0, |metadata| metadata.len());
        let start = std::mem::replace(&mut self.log_read, end).max(end.saturating_sub(LOG_LIMIT));
        let mut bytes = Vec::new();
        let read = self
            .log
            .seek(SeekFrom::Start(start))
            .and_then(|_| (&self.log).take(LOG_LIMIT).read_to_end(&mut bytes));
        read.map_or_else(
            |error| format!("the log can't be read: {error}"),
            |_| String::from_utf8_lossy(&bytes).trim().into(),
        )
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
