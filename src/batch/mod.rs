//! Links many programs at once: translated on several threads, all given to the driver before it is
//! asked about any, and polled so that the app can go on drawing.

mod translators;

use crate::runtime::Pending;
use crate::{Diagnostics, Options, Program, Shim, Source};
use std::collections::VecDeque;
use translators::{Request, Translated, Translators, Wait};

/// Programs to be linked together.
///
/// ```no_run
/// # use glfit::{Batch, Options, Shim, Source};
/// # use std::time::{Duration, Instant};
/// # fn demo(shim: &Shim, modules: Vec<String>, draw_loading_screen: fn(f32)) {
/// let mut batch = Batch::default();
/// for wgsl in modules {
///     batch.push([Source::wgsl(wgsl)], Options::default());
/// }
/// let mut loading = batch.start(shim);
/// while !loading.progress().is_done() {
///     let frame = Instant::now();
///     loading.poll(shim, || frame.elapsed() < Duration::from_millis(10));
///     draw_loading_screen(loading.progress().fraction());
/// }
/// let programs = loading.finish(shim);
/// # }
/// ```
#[derive(Debug, Default)]
pub struct Batch {
    requests: Vec<Request>,
    threads: Option<usize>,
    #[cfg(feature = "cache")]
    cache: Option<crate::Cache>,
}

impl Batch {
    /// Adds a program, and returns its position among the results.
    pub fn push(&mut self, sources: impl IntoIterator<Item = Source<'static>>, options: Options) -> usize {
        self.requests.push(Request { sources: sources.into_iter().collect(), options });
        self.requests.len() - 1
    }

    /// Sets how many threads translate; by default, one for each core. With none, or where threads can't
    /// be started, the thread that polls does it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Takes programs from `cache`, and saves the others there.
    #[cfg(feature = "cache")]
    pub fn cache(self, cache: &crate::Cache) -> Self {
        Self { cache: Some(cache.clone()), ..self }
    }

    /// Starts translating, and returns at once. Every call on the result must be given this same shim.
    pub fn start(self, shim: &Shim) -> Loading {
        let total = self.requests.len();
        Loading {
            results: std::iter::repeat_with(|| None).take(total).collect(),
            submitted: 0,
            compiling: VecDeque::new(),
            translators: Translators::start(self, shim),
        }
    }
}

/// How far a batch has come, in programs. One that fails counts as submitted and finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Translated and given to the driver.
    pub submitted: usize,
    /// Linked.
    pub finished: usize,
    /// All in the batch.
    pub total: usize,
}

impl Progress {
    /// Whether [`Loading::finish`] has nothing left to wait for.
    pub fn is_done(self) -> bool {
        self.finished == self.total
    }

    /// From 0 to 1, for a progress bar. Drivers differ in which step takes the time, so each counts half.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { (self.submitted + self.finished) as f32 / (2 * self.total) as f32 }
    }
}

/// A [`Batch`] in progress.
///
/// Dropping it stops its threads but makes no GL call: use [`Loading::cancel`] if the context lives on.
#[must_use = "the programs are linked by `poll` and `finish`"]
pub struct Loading {
    translators: Translators,
    submitted: usize,
    compiling: VecDeque<Compiling>,
    results: Vec<Option<Result<Program, Diagnostics>>>,
}

struct Compiling {
    position: usize,
    pending: Pending,
    #[cfg(feature = "cache")]
    ticket: Option<crate::cache::Ticket>,
}

impl Loading {
    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let (submitted, total) = (self.submitted, self.results.len());
        Progress { submitted, finished: submitted - self.compiling.len(), total }
    }

    /// Submits or finishes one program after another, until `has_time` says no after one of them, or all
    /// that is left is to wait for the threads or the driver. No GL state changes.
    pub fn poll(&mut self, shim: &Shim, mut has_time: impl FnMut() -> bool) -> Progress {
        while self.step(shim, Wait::No) && has_time() {}
        self.progress()
    }

    /// Waits for whatever is left, and gives the programs in the order in which they were added.
    pub fn finish(mut self, shim: &Shim) -> Vec<Result<Program, Diagnostics>> {
        while self.step(shim, Wait::Yes) {}
        self.results.into_iter().map(|result| result.expect("every program has been finished")).collect()
    }

    /// Stops, and deletes the programs made so far.
    pub fn cancel(self, shim: &Shim) {
        drop(self.translators);
        self.compiling.into_iter().for_each(|compiling| compiling.pending.cancel(&shim.driver));
        self.results.into_iter().flatten().flatten().for_each(|program| shim.delete_program(program));
    }

    /// Submits or finishes one program, and returns whether there was one.
    fn step(&mut self, shim: &Shim, wait: Wait) -> bool {
        if self.submitted < self.results.len() {
            let Some((position, translated)) = self.translators.next(wait) else { return false };
            self.results[position] = translated.and_then(|it| self.submit(shim, position, it)).transpose();
            self.submitted += 1;
            return true;
        }
        let ready =
            self.compiling.iter().position(|it| wait == Wait::Yes || it.pending.is_ready(&shim.driver));
        let Some(compiling) = ready.and_then(|at| self.compiling.remove(at)) else { return false };
        let request = self.translators.request(compiling.position);
        let result = compiling.pending.finish(&shim.driver, &request.sources);
        #[cfg(feature = "cache")]
        if let (Ok(program), Some(ticket)) = (&result, compiling.ticket) {
            ticket.save(shim, program, &request.options);
        }
        self.results[compiling.position] = Some(result);
        true
    }

    /// Gives the program at once if it needs no compiling.
    fn submit(
        &mut self,
        shim: &Shim,
        position: usize,
        it: Translated,
    ) -> Result<Option<Program>, Diagnostics> {
        let options = &self.translators.request(position).options;
        #[cfg(feature = "cache")]
        let mut ticket = it.ticket;
        #[cfg(feature = "cache")]
        if let Some(raw) = ticket.as_mut().and_then(|ticket| ticket.load(shim, options)) {
            return Ok(Some(shim.restore(raw, it.translation)));
        }
        let pending = Pending::start(&shim.driver, it.translation, options, |_raw| {
            #[cfg(feature = "cache")]
            ticket.iter().for_each(|ticket| ticket.prepare(shim, _raw, options));
        })?;
        self.compiling.push_back(Compiling {
            position,
            pending,
            #[cfg(feature = "cache")]
            ticket,
        });
        Ok(None)
    }
}
