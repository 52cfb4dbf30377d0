//! What glfit keeps for a share group.
//!
//! No window system tells which contexts share. So each group gets a shader object whose source names
//! it, and a new context belongs to the group whose shader it can see.

use super::records::{ListEffects, Programs};
use crate::intercept::entry::{lock, raw};
use crate::runtime::store::ShareGroup;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// How many groups are kept whose known contexts have all gone. One that glfit has yet to meet may be left.
const MOST_ORPHANS: usize = 16;

static GROUPS: Mutex<Vec<Arc<Group>>> = Mutex::new(Vec::new());
static COUNT: AtomicU64 = AtomicU64::new(0);

pub struct Group {
    /// The name of the group's own shader, which is never compiled.
    pub sentinel: u32,
    source: String,
    pub store: Arc<ShareGroup>,
    /// The images of each texture, where the driver can't be asked about them and the app can ask.
    pub levels: Mutex<rustc_hash::FxHashMap<u32, super::es31::Levels>>,
    pub programs: Programs,
    pub lists: Mutex<BTreeMap<u32, ListEffects>>,
    /// What [`provide`](crate::intercept::provide) keeps for the group.
    pub provided_records: OnceLock<Box<dyn Any + Send + Sync>>,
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
        let sentinel = raw::shader_with(glow::VERTEX_SHADER, &source);
        let group = Arc::new(Self {
            sentinel,
            source,
            store: Arc::default(),
            programs: Programs::default(),
            levels: Mutex::default(),
            lists: Mutex::default(),
            provided_records: OnceLock::new(),
        });
        groups.push(group.clone());
        group
    }

    pub fn has_current_context(&self) -> bool {
        raw::glIsShader(self.sentinel) != 0
            && raw::shader_parameter(self.sentinel, glow::SHADER_SOURCE_LENGTH) as usize
                == self.source.len() + 1
            && raw::shader_source(self.sentinel) == self.source
    }
}
