//! The records of program pipelines. [`program::pipelines`](crate::intercept::program::pipelines) acts on them.

use super::records::{Linked, Programs};
use crate::runtime::program::mirror::Mirror;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// A place for a program. While it is there it counts as in use, and so outlasts its deletion.
pub struct Place(Arc<AtomicU32>);

impl Place {
    fn new(programs: &Programs) -> Self {
        let (place, all) = (Arc::default(), &mut programs.records().in_use);
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&place));
        Self(place)
    }

    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    pub fn set(&self, program: u32) {
        self.0.store(program, Relaxed);
    }
}

/// Where the driver has pipelines, only `compute` is used, for a program that it can't run.
pub struct Pipeline {
    pub vertex: Place,
    pub fragment: Place,
    pub compute: Place,
    /// The program that `glUniform*` sets.
    pub active: Place,
    /// Whether it has been used, and its name isn't only reserved.
    pub exists: bool,
    /// The outcome of `glValidateProgramPipeline`, with the log of a failure.
    pub validation: Option<Result<(), String>>,
}

impl Pipeline {
    pub fn new(programs: &Programs) -> Self {
        let [vertex, fragment, compute, active] = [(); 4].map(|()| Place::new(programs));
        Self { vertex, fragment, compute, active, exists: false, validation: None }
    }
}

/// A vertex and a fragment stage from two programs, linked as one.
pub struct Pair {
    pub stages: [Weak<Linked>; 2],
    /// The program, and what gives it the uniforms of each; or why they don't link.
    pub linked: Result<(Arc<Linked>, [Mirror; 2]), String>,
}

#[derive(Default)]
pub struct Pipelines {
    pub all: FxHashMap<u32, Pipeline>,
    /// The bound one, where the driver has none.
    pub bound: u32,
    pub last_name: u32,
    /// By the addresses of the stages' links.
    pub pairs: FxHashMap<[usize; 2], Pair>,
    /// How many there were when those whose programs had gone were last dropped.
    pub swept_at: usize,
}
