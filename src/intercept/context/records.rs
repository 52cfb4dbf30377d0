//! The records of the app's shaders, programs and multiview framebuffers. [`program`](crate::intercept::program)
//! and [`calls`](crate::intercept::calls) act on them.

use crate::intercept::entry::lock;
use crate::runtime::program::link::Linking;
use crate::{Diagnostics, Options, OutputLocation, Plan, Program, Stage, Translation, ViewAttachment};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

/// A shader as it was at its latest `glCompileShader`.
pub struct Compiled {
    pub stage: Stage,
    pub text: String,
    /// What glfit makes of it, unless that is for the driver alone to say.
    pub verdict: OnceLock<Option<Verdict>>,
}

pub struct Verdict {
    pub is_valid: bool,
    pub log: String,
}

/// What the app has set on a program for its next link.
#[derive(Clone, Default)]
pub struct Bindings {
    pub attributes: BTreeMap<String, u32>,
    pub outputs: BTreeMap<String, OutputLocation>,
    /// The varyings to capture, and the buffer mode.
    pub feedback: Option<(Vec<String>, u32)>,
    /// Mesa tells this only once a link has succeeded.
    pub is_separable: bool,
    /// Whether a translation may have replaced these in the driver.
    pub are_disturbed: bool,
}

/// A link that succeeded, or that is the driver's alone and may have.
pub struct Linked {
    pub name: u32,
    pub kind: LinkedKind,
}

#[allow(clippy::large_enum_variant, reason = "each is behind an `Arc` already")]
pub enum LinkedKind {
    AsWritten {
        plan: Plan,
        stages: Vec<Stage>,
        /// Whether glfit knows what its shaders use.
        is_read: bool,
        /// Its sources, where a draw may need a variant of it.
        sources: Option<(Vec<Arc<Compiled>>, Options)>,
        /// The runtime's record, which is made when a draw first needs it.
        program: OnceLock<Program>,
    },
    Translated {
        program: Program,
        /// The driver's location for each that the author gave out, where the driver has no syntax for
        /// that. The app knows every other uniform by its driver's location plus this many.
        locations: Vec<i32>,
        /// The author's name for each uniform that the driver holds in another type, by the driver's location.
        retyped: FxHashMap<i32, String>,
        /// Likewise the type of each that it holds as words, and whether the author's is an array.
        split: FxHashMap<i32, (crate::reflection::ValueType, bool)>,
        /// What the app may see of each program interface, once it has asked.
        lists: Mutex<FxHashMap<u32, Arc<[Resource]>>>,
    },
}

/// An active resource of a translated program.
pub struct Resource {
    /// The author's name.
    pub name: String,
    /// The driver's index, unless it knows nothing of it.
    pub index: Option<u32>,
    /// The author's type and array size, where the driver may report a stand-in's.
    pub shape: Option<(u32, i32)>,
    pub polyfilled: Option<Polyfilled>,
}

/// A resource of which the driver knows nothing, or can tell nothing.
pub enum Polyfilled {
    Block {
        /// Its place in the reflection.
        declared: usize,
        /// Its place in the plan, unless no shader reads it.
        feed: Option<usize>,
        binding: std::sync::atomic::AtomicU32,
    },
    Member {
        /// The place of its block in the reflection.
        declared: usize,
        layout: crate::reflection::BlockMember,
    },
    /// An atomic counter, or an array of them.
    Counter {
        /// The index of its buffer.
        buffer: usize,
        offset: u32,
    },
    CounterBuffer {
        binding: u32,
        size: u32,
    },
    /// An input or an output, with its location or -1.
    Variable(i32),
}

/// One call of `glLinkProgram`.
pub struct Link {
    pub shaders: Vec<Arc<Compiled>>,
    pub bindings: Bindings,
    pub options: Options,
    pub translation: Result<Translation, Diagnostics>,
}

/// What the driver has been given to link, and has yet to be asked about.
pub enum Attempt {
    AsWritten,
    Translated(Box<Linking>),
    /// The translation, from the cache.
    Loaded,
    /// The driver wouldn't make the translation's shaders.
    Failed(Diagnostics),
}

pub struct Failure {
    /// glfit's log, unless the driver's says why.
    pub log: Option<String>,
    /// An unlinked program that answers for the app's, whose earlier link has been left whole.
    pub stand_in: Option<u32>,
}

#[derive(Default)]
pub struct ProgramRecord {
    pub bindings: Bindings,
    /// The shaders that the driver can't attach to it, each with the program that holds it instead.
    pub held_shaders: Vec<(u32, u32)>,
    /// The latest link that succeeded.
    pub linked: Option<Arc<Linked>>,
    /// Why the latest link failed, if it did.
    pub failure: Option<Failure>,
    /// A link that the driver may still be working on.
    pub pending: Option<Box<(Link, Attempt)>>,
    /// Whether the outcome of such a link has yet to be recorded. Another thread may be waiting for it already.
    pub is_unsettled: bool,
}

/// The records, by the objects' names. No GL call is made while they are locked.
#[derive(Default)]
pub struct Records {
    pub shaders: FxHashMap<u32, Arc<Compiled>>,
    /// The shaders of a stage that the driver lacks. To the driver, each is a vertex shader that is never compiled.
    pub stand_ins: FxHashMap<u32, Stage>,
    pub programs: FxHashMap<u32, ProgramRecord>,
    /// The shaders and programs that the driver keeps after their deletion, as they are attached or in use.
    pub lingering: Vec<u32>,
    /// The programs that the app deleted while they were in use. The driver is told only once they no longer are,
    /// since it would free one as soon as a polyfill put another in use for a moment.
    pub pending_delete: Vec<u32>,
    /// The program in use in each context.
    pub in_use: Vec<Weak<AtomicU32>>,
}

/// A share group's shaders and programs.
#[derive(Default)]
pub struct Programs {
    records: Mutex<Records>,
    /// Held while a pending link is settled.
    pub settling: Mutex<()>,
    /// Counts the changes of links, so that each context can tell without a lock whether its copies still hold.
    pub changes: AtomicU64,
    pub has_pending_deletes: std::sync::atomic::AtomicBool,
}

impl Programs {
    pub fn records(&self) -> MutexGuard<'_, Records> {
        lock(&self.records)
    }

    pub fn announce_change(&self) {
        self.changes.fetch_add(1, Relaxed);
    }
}

/// What a draw runs.
#[derive(Clone)]
pub struct InUse {
    /// The program in use, or else the pipeline's, each with the bits of its stages. There is at least one: the
    /// fixed-function pipeline is program 0.
    pub programs: SmallVec<[(Arc<Linked>, u32); 2]>,
    /// The bound pipeline, while no program is in use, with the program that `glUniform*` sets.
    pub pipeline: Option<(u32, u32)>,
}

/// A context's own copies of its group's records, so that a draw takes no lock.
pub struct InUseCache {
    /// `None` until the driver has been asked.
    pub current: RefCell<Option<InUse>>,
    /// Each with whether the driver has been seen to put it in use.
    pub known: RefCell<FxHashMap<u32, (Arc<Linked>, bool)>>,
    pub changes: Cell<u64>,
    /// The program in use, for the other contexts to see.
    pub published: Arc<AtomicU32>,
    pub has_pipelines: Cell<bool>,
}

impl InUseCache {
    pub fn new(programs: &Programs) -> Self {
        let (published, all) = (Arc::default(), &mut programs.records().in_use);
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&published));
        Self {
            current: RefCell::default(),
            known: RefCell::default(),
            changes: Cell::default(),
            published,
            has_pipelines: Cell::default(),
        }
    }

    pub fn forget(&self) {
        self.current.take();
    }
}

/// A framebuffer of the app's that has views.
#[derive(Default)]
pub struct ViewFramebuffer {
    /// Each with its number of views. A depth and stencil attachment counts as two.
    pub attachments: Vec<(ViewAttachment, u32)>,
    /// The count of changes of images when it was last checked.
    pub checked_at: u64,
}

/// A framebuffer of the app's that has layered attachments, which the driver lacks.
#[derive(Default)]
pub struct LayeredFramebuffer {
    /// A depth and stencil attachment counts as two.
    pub attachments: Vec<crate::LayeredAttachment>,
    /// The count of changes of images when it was last checked, and the size that each attachment then had.
    pub checked: Option<(u64, Vec<Option<[u32; 3]>>)>,
}

/// The queries of primitives, where the driver has no geometry shaders.
#[derive(Default)]
pub struct PrimitiveQueries {
    /// The active query for generated primitives and for written ones, or 0, where the driver doesn't know of them.
    pub active: [u32; 2],
    /// What glfit has counted for each query, beyond any result of the driver's.
    pub counted: FxHashMap<u32, u64>,
}

/// What a display list does that polyfills must know of.
#[derive(Clone, Copy, Default)]
pub struct ListEffects {
    pub draws: bool,
    /// Whether it sets blend factors, or pushes or pops them.
    pub blends: bool,
}

impl ListEffects {
    /// Those of a list that glfit hasn't seen compiled, or that calls others.
    pub const UNKNOWN: Self = Self { draws: true, blends: true };
}

#[derive(Clone, Copy)]
pub struct OpenList {
    pub name: u32,
    /// `None` if its calls aren't being followed.
    pub effects: Option<ListEffects>,
    /// The program that it has put in use last.
    pub program: Option<u32>,
}

impl OpenList {
    pub fn draw(&mut self) {
        self.effects.iter_mut().for_each(|effects| effects.draws = true);
    }

    pub fn blend(&mut self) {
        self.effects.iter_mut().for_each(|effects| effects.blends = true);
    }
}

/// What `glUniformSubroutinesuiv` last chose for one stage of a translated program.
pub struct SubroutineChoice {
    pub linked: Arc<Linked>,
    /// A function's index for each location.
    pub indices: Vec<u32>,
}
