//! The worker's side: runs each job on a context that is as new.

use super::protocol::{Device, Job, MARK, Outcome, Reply, Setup, Stop, WORKER_VARIABLE};
use super::run::{self, Left};
use crate::Caps;
use crate::caps::ContextName;
use crate::context::Headless;
use std::error::Error;
use std::io::Write;
use std::process::exit;
use std::rc::Rc;
use std::sync::mpsc;

/// The tests after which even a tidy context is replaced, since it keeps their objects.
const TESTS_ON_CONTEXT: u32 = 100;

/// A context that is as new, and the number of tests that have run on it.
pub(super) struct Kept(Rc<Headless>, Caps, u32);

/// If this process was started as a test worker, does that work and exits. Otherwise returns at once.
pub fn serve_if_worker() {
    if std::env::var_os(WORKER_VARIABLE).is_none() {
        return;
    }
    // Input is read on a thread of its own, so that a worker stuck in an endless shader still ends
    // with the run that started it.
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)).ok();
        exit(0)
    });
    let next = || lines.recv().unwrap_or_else(|_| exit(0));

    let setup: Setup = serde_json::from_str(&next()).expect("the first message is the set-up");
    // This context stays open: a driver that loses its last one unloads its compiler.
    let first = open(&setup);
    send(&opened(&first));
    let mut kept = None;
    loop {
        let job = serde_json::from_str(&next()).expect("every later message is a job");
        kept = serve(&setup, kept, &job, &send);
    }
}

/// The answer to a set-up, for which [`open`] gave `first`.
pub(super) fn opened(first: &Result<(Headless, Caps), Box<dyn Error>>) -> Reply {
    Reply::Opened(first.as_ref().map_err(ToString::to_string).map(|(context, caps)| describe(context, caps)))
}

/// Runs `job`, on `kept` if there is one. Returns the context if the next test can have it.
pub(super) fn serve(setup: &Setup, kept: Option<Kept>, job: &Job, send: &dyn Fn(&Reply)) -> Option<Kept> {
    let new = || open(setup).map(|(context, caps)| Kept(Rc::new(context), caps, 0));
    let (outcome, kept) = match kept.map_or_else(new, Ok) {
        Ok(Kept(context, caps, tests)) => {
            let (outcome, left) =
                run::run(&context, caps.clone(), setup, job, &|it| send(&Reply::Translated(Box::new(it))));
            (
                outcome,
                (left == Left::Tidy && tests < TESTS_ON_CONTEXT).then(|| Kept(context, caps, tests + 1)),
            )
        }
        Err(error) => (Outcome { stop: Some(Stop::Fail(error.to_string())), ..Outcome::default() }, None),
    };
    send(&Reply::Finished(outcome));
    kept
}

fn send(reply: &Reply) {
    let json = serde_json::to_string(reply).expect("paths that came as JSON can go as JSON");
    if writeln!(std::io::stdout(), "\n{MARK}{json}").is_err() {
        exit(0);
    }
}

pub(super) fn open(setup: &Setup) -> Result<(Headless, Caps), Box<dyn Error>> {
    let Some(profile) = &setup.profile else {
        let context = Headless::open(&setup.request)?;
        let caps = context.caps().clone();
        return Ok((context, caps));
    };
    let context = Headless::open_as(&Caps::from_json(profile)?)?;
    let caps = context.caps().clone().without(&setup.request.without)?;
    Ok((context, caps))
}

fn describe(context: &Headless, caps: &Caps) -> Device {
    Device {
        name: ContextName::of(caps).map_or_else(|| caps.version().to_string(), |name| name.to_string()),
        driver: context.caps().driver().expect("a live context has a driver").clone(),
        extensions: caps.extension_names().iter().cloned().collect(),
        environment: context.environment().into_iter().map(|(name, value)| (name.into(), value)).collect(),
    }
}
