//! What glfit keeps for a share group: the records of its shaders and programs.
//!
//! No window system tells which contexts share. So each group gets a shader object whose source names
//! it, and a new context belongs to the group whose shader it can see.

use super::bindings::Bindings;
use super::context::lock;
use super::helpers::Kind;
use super::linked::Linked;
use super::raw;
use super::shader::Compiled;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

/// How many groups are kept whose known contexts have all gone. One that glfit has yet to meet may be left.
const MOST_ORPHANS: usize = 16;

static GROUPS: Mutex<Vec<Arc<Group>>> = Mutex::new(Vec::new());
static COUNT: AtomicU64 = AtomicU64::new(0);

/// The records, by the objects' names. No GL call is made while they are locked.
#[derive(Default)]
pub struct Objects {
    pub shaders: FxHashMap<u32, Arc<Compiled>>,
    pub bindings: FxHashMap<u32, Bindings>,
    /// The latest link of each program that succeeded.
    pub linked: FxHashMap<u32, Arc<Linked>>,
    /// The programs whose latest link failed, each with glfit's log unless the driver's says why.
    pub failures: FxHashMap<u32, Option<String>>,
    /// The contents of element buffers, where those can't be read back.
    pub indices: FxHashMap<u32, Vec<u8>>,
    /// The buffers that polyfills have read, each with whether contexts may keep what they read.
    pub steady: FxHashMap<u32, bool>,
    /// The sizes of textures, where those can't be asked for.
    pub sizes: FxHashMap<glow::Texture, [u32; 3]>,
    /// The 2D textures and cube maps that have been seen to get an image from a GL call.
    pub seen: FxHashSet<u32>,
    /// The runtime's own objects.
    pub helpers: FxHashSet<(Kind, u32, u64)>,
    /// The shaders and programs that were deleted while attached or in use.
    doomed: Vec<u32>,
}

/// Counts the changes of one kind, so that each context can tell without a lock whether what it has
/// remembered still holds.
#[derive(Default)]
pub struct Epoch(AtomicU64);

impl Epoch {
    pub fn now(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// Whether there has been a change since `seen`, which is brought up to date.
    pub fn has_passed(&self, seen: &Cell<u64>) -> bool {
        let now = self.now();
        seen.replace(now) != now
    }

    pub fn advance(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

pub struct Group {
    mark: u32,
    source: String,
    objects: Mutex<Objects>,
    /// Changes of `Objects::linked`.
    pub links: Epoch,
    /// Changes of textures and renderbuffers.
    pub images: Epoch,
    /// Those, and changes of how textures are sampled.
    pub textures: Epoch,
    /// Changes of the buffers in `Objects::steady`.
    pub contents: Epoch,
    /// Changes of `Objects::sizes`.
    pub sizes: Epoch,
    /// Deletions of buffers.
    pub buffers: Epoch,
}

impl Group {
    pub fn of_current_context() -> Arc<Self> {
        let mut groups = lock(&GROUPS);
        if let Some(group) = groups.iter().find(|group| group.has_current_context()) {
            return group.clone();
        }
        let is_orphan = |group: &Arc<Self>| Arc::strong_count(group) == 1;
        if groups.iter().filter(|group| is_orphan(group)).count() >= MOST_ORPHANS
            && let Some(oldest) = groups.iter().position(is_orphan)
        {
            groups.remove(oldest);
        }
        let source = format!("// glfit's share group {}\n", COUNT.fetch_add(1, Relaxed));
        let group = Arc::new(Self {
            mark: raw::shader_with(glow::VERTEX_SHADER, &source),
            source,
            objects: Mutex::default(),
            links: Epoch::default(),
            images: Epoch::default(),
            textures: Epoch::default(),
            contents: Epoch::default(),
            sizes: Epoch::default(),
            buffers: Epoch::default(),
        });
        groups.push(group.clone());
        group
    }

    pub fn has_current_context(&self) -> bool {
        raw::glIsShader(self.mark) != 0
            && raw::shader_parameter(self.mark, glow::SHADER_SOURCE_LENGTH) as usize == self.source.len() + 1
            && raw::shader_source(self.mark) == self.source
    }

    /// The name of the group's own shader, which is never compiled.
    pub fn mark(&self) -> u32 {
        self.mark
    }

    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        lock(&self.objects)
    }

    /// Drops the records of a shader or program, whose name is free or has just been given out again.
    pub fn forget(&self, name: u32) -> u32 {
        let mut objects = self.objects();
        objects.shaders.remove(&name);
        objects.bindings.remove(&name);
        objects.failures.remove(&name);
        if objects.linked.remove(&name).is_some() {
            self.links.advance();
        }
        name
    }

    /// Follows `glDeleteShader` or `glDeleteProgram`. An object lasts while it is attached or in use.
    pub fn deleted(&self, name: u32) {
        let is_gone = |name: &u32| raw::glIsShader(*name) == 0 && raw::glIsProgram(*name) == 0;
        // Many apps delete every shader right after linking, so the list is swept only as it doubles.
        let mut due = vec![name];
        let mut objects = self.objects();
        if objects.doomed.len() == objects.doomed.capacity() {
            due.extend(std::mem::take(&mut objects.doomed));
        }
        drop(objects);
        let (gone, lasting): (Vec<_>, Vec<_>) = due.into_iter().partition(is_gone);
        gone.into_iter().for_each(|name| _ = self.forget(name));
        let doomed = &mut self.objects().doomed;
        doomed.reserve(if doomed.is_empty() { 2 * lasting.len() } else { 0 });
        doomed.extend(lasting);
    }
}
