//! A folder of translations and driver binaries, so that an app's second start compiles nothing.
//!
//! The disk is never a reason for a program to fail: whatever can't be read, checked or loaded is a miss,
//! and whatever can't be written is dropped.

mod entry;
#[cfg(feature = "intercept")]
mod hosted;
mod includes;
mod key;
mod store;

use crate::runtime::Pending;
use crate::{Caps, Diagnostics, Options, Program, Shim, Source, Translation};
use glow::ProgramBinary;
use includes::Include;
pub(crate) use key::Key;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use store::Store;

/// A program cache on disk. Threads, contexts and processes can share one.
///
/// ```no_run
/// # use glfit::{Cache, Options, Shim, Source};
/// # fn demo(shim: &Shim, sources: &[Source]) -> Result<(), glfit::Diagnostics> {
/// let cache = Cache::new("cache/programs");
/// let program = cache.program(shim, sources, &Options::default())?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Cache(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    store: Store,
    /// For each [`Found`].
    counts: [AtomicUsize; 3],
    has_warned: AtomicBool,
}

/// How much of a program the cache had.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Binary,
    Translation,
    Nothing,
}

/// What a [`Cache`] and its clones have found so far, in programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheCounts {
    /// Loaded from the driver's binary.
    pub loaded: usize,
    /// Compiled from a saved translation, because the driver has no binaries or refused this one.
    pub compiled: usize,
    /// Built from nothing.
    pub missed: usize,
}

impl Cache {
    /// The size limit of [`Cache::new`], in bytes.
    pub const DEFAULT_LIMIT: u64 = 256 << 20;

    /// A cache in `folder`, which is made when it is first needed. Other files there are left alone.
    ///
    /// The driver runs what it finds there, so choose a folder that only the user can write to.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self::with_limit(folder, Self::DEFAULT_LIMIT)
    }

    /// A cache that stays within `bytes`, by removing the entries that have been unused for longest.
    pub fn with_limit(folder: impl Into<PathBuf>, bytes: u64) -> Self {
        let store = Store::new(folder.into(), bytes);
        Self(Arc::new(Shared { store, counts: Default::default(), has_warned: AtomicBool::new(false) }))
    }

    /// As [`Shim::program_with`], through the cache.
    pub fn program(
        &self,
        shim: &Shim,
        sources: &[Source],
        options: &Options,
    ) -> Result<Program, Diagnostics> {
        self.shelf(shim).program(shim, sources, options)
    }

    /// The hits and misses so far.
    pub fn counts(&self) -> CacheCounts {
        let [loaded, compiled, missed] = self.0.counts.each_ref().map(|count| count.load(Relaxed));
        CacheCounts { loaded, compiled, missed }
    }

    pub(crate) fn shelf(&self, shim: &Shim) -> Shelf {
        Shelf { cache: self.clone(), target: Key::of_target(shim) }
    }

    fn count(&self, found: Found) {
        self.0.counts[found as usize].fetch_add(1, Relaxed);
    }

    fn write(&self, key: Key, entry: Vec<u8>) {
        if let Err(error) = self.0.store.write(key, entry)
            && !self.0.has_warned.swap(true, Relaxed)
        {
            log::warn!("programs can't be cached in {}: {error}", self.0.store.folder().display());
        }
    }
}

/// The part of a cache that belongs to one driver, its capabilities and one build of glfit.
pub(crate) struct Shelf {
    cache: Cache,
    target: Key,
}

impl Shelf {
    /// The saved translation, or else a new one. This makes no GL call, so any thread can.
    pub fn translate(
        &self,
        sources: &[Source],
        caps: &Caps,
        options: &Options,
    ) -> Result<(Translation, Ticket), Diagnostics> {
        // The debug form has every field, whatever is added later, and has floats exactly.
        let key = Key::of((self.target, sources, format!("{options:?}")));
        let saved = self.cache.0.store.read(key).and_then(|bytes| entry::decode::<(_, Vec<Include>)>(&bytes));
        let saved = saved.filter(|((_, includes), _)| includes.iter().all(|it| it.is_current(options)));
        let (found, ((translation, includes), binary)) = match saved {
            Some(saved) => (Found::Translation, saved),
            None => (Found::Nothing, (includes::translate_noting(sources, caps, options)?, None)),
        };
        Ok((translation, Ticket { cache: self.cache.clone(), key, includes, binary, found }))
    }

    fn program(&self, shim: &Shim, sources: &[Source], options: &Options) -> Result<Program, Diagnostics> {
        let (translation, mut ticket) = self.translate(sources, shim.caps(), options)?;
        if let Some(raw) = ticket.load(shim, options) {
            return Ok(shim.restore(raw, translation));
        }
        let program =
            Pending::start(&shim.driver, translation, options, |raw| ticket.prepare(shim, raw, options))?;
        program.finish(&shim.driver, sources).inspect(|program| ticket.save(shim, program, options))
    }
}

/// One program's entry, between its translation and its link.
pub(crate) struct Ticket {
    cache: Cache,
    key: Key,
    includes: Vec<Include>,
    binary: Option<ProgramBinary>,
    found: Found,
}

impl Ticket {
    /// A GL program from the saved binary, if there is one and the driver takes it.
    pub fn load(&mut self, shim: &Shim, options: &Options) -> Option<glow::Program> {
        let binary = self.binary.take().filter(|_| shim.has_binaries(options));
        let raw = binary.and_then(|binary| shim.create_from_binary(&binary, options));
        self.cache.count(if raw.is_some() { Found::Binary } else { self.found });
        raw
    }

    /// Readies the empty program `raw` for [`Self::save`].
    pub fn prepare(&self, shim: &Shim, raw: glow::Program, options: &Options) {
        if shim.has_binaries(options) {
            shim.keep_binary(raw);
        }
    }

    /// Saves a program that has just been linked, and that the app has yet to touch.
    pub fn save(self, shim: &Shim, program: &Program, options: &Options) {
        let binary = shim.has_binaries(options).then(|| shim.binary(program.raw())).flatten();
        if binary.is_some() || self.found == Found::Nothing {
            self.cache
                .write(self.key, entry::encode(&(program.translation(), self.includes), binary.as_ref()));
        }
    }
}

#[cfg(all(test, feature = "context"))]
mod tests {
    use super::*;
    use crate::context::{ContextRequest, Headless};

    #[test]
    fn another_build_of_glfit_misses() {
        let context = Headless::open(&ContextRequest::default()).unwrap();
        // SAFETY: the context is current, and this is its loader.
        let shim = unsafe { Shim::new(|name| context.proc_address(name)) }.unwrap();
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path());
        let sources =
            [Source::vertex("void main() { gl_Position = vec4(0); }"), Source::fragment("void main() {}")];
        for (glfit, missed) in [("1.0.0+0", 1), ("1.0.0+0", 1), ("1.0.0+1", 2)] {
            let shelf = Shelf { cache: cache.clone(), target: Key::of_target_in(&shim, glfit) };
            shelf.program(&shim, &sources, &Options::default()).unwrap();
            assert_eq!(cache.counts().missed, missed);
        }
    }
}
