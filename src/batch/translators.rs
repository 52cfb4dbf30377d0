//! The threads that translate a batch's programs, and read their entries in the cache.

use super::Batch;
use crate::{Caps, Diagnostics, Options, Shim, Source, Translation, translate};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

/// As much as a main thread has, so that a shader which translates there translates here.
const STACK: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Request {
    pub sources: Vec<Source<'static>>,
    pub options: Options,
}

pub(super) struct Translated {
    pub translation: Translation,
    #[cfg(feature = "cache")]
    pub ticket: Option<crate::cache::Ticket>,
}

/// A request's position, and what became of it.
type Outcome = (usize, Result<Translated, Diagnostics>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    No,
    Yes,
}

struct Queue {
    requests: Vec<Request>,
    /// The position of the first request that nobody has taken.
    next: AtomicUsize,
    caps: Caps,
    #[cfg(feature = "cache")]
    shelf: Option<crate::cache::Shelf>,
}

impl Queue {
    fn translate_next(&self) -> Option<Outcome> {
        let position = self.next.fetch_add(1, Relaxed);
        Some((position, self.translate(self.requests.get(position)?)))
    }

    fn translate(&self, Request { sources, options }: &Request) -> Result<Translated, Diagnostics> {
        #[cfg(feature = "cache")]
        if let Some(shelf) = &self.shelf {
            let (translation, ticket) = shelf.translate(sources, &self.caps, options)?;
            return Ok(Translated { translation, ticket: Some(ticket) });
        }
        Ok(Translated {
            translation: translate(sources, &self.caps, options)?,
            #[cfg(feature = "cache")]
            ticket: None,
        })
    }
}

pub(super) struct Translators {
    queue: Arc<Queue>,
    outcomes: mpsc::Receiver<thread::Result<Outcome>>,
    threads: Vec<JoinHandle<()>>,
}

impl Translators {
    pub fn start(batch: Batch, shim: &Shim) -> Self {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let count = batch.threads.unwrap_or_else(cores).min(batch.requests.len());
        let queue = Arc::new(Queue {
            requests: batch.requests,
            next: AtomicUsize::new(0),
            caps: shim.caps().clone(),
            #[cfg(feature = "cache")]
            shelf: batch.cache.map(|cache| cache.shelf(shim)),
        });
        let (sender, outcomes) = mpsc::channel();
        let spawn = |_| {
            let (queue, sender) = (queue.clone(), sender.clone());
            // The app's include resolver may panic, and the thread that waits for its program must hear.
            let next = move || panic::catch_unwind(AssertUnwindSafe(|| queue.translate_next())).transpose();
            let work = move || _ = std::iter::from_fn(next).try_for_each(|it| sender.send(it).map_err(drop));
            thread::Builder::new().name("glfit-translate".into()).stack_size(STACK).spawn(work).ok()
        };
        let threads = (0..count).map_while(spawn).collect();
        Self { queue, outcomes, threads }
    }

    pub fn request(&self, position: usize) -> &Request {
        &self.queue.requests[position]
    }

    /// The next translation to be ready, in any order.
    pub fn next(&self, wait: Wait) -> Option<Outcome> {
        let outcome = match wait {
            _ if self.threads.is_empty() => return self.queue.translate_next(),
            Wait::No => self.outcomes.try_recv().ok(),
            Wait::Yes => self.outcomes.recv().ok(),
        };
        Some(outcome?.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

impl Drop for Translators {
    /// Each thread ends with the program that it is on, so the app's resolver isn't called afterwards.
    fn drop(&mut self) {
        self.queue.next.store(self.queue.requests.len(), Relaxed);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
