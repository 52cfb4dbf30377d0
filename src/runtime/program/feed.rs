//! Where a program takes the bytes of a polyfilled block.

use crate::plan::Plan;
use crate::reflection::{BlockKind, BlockMember};
use glow::HasContext;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;

/// What a program keeps for one of its plan's blocks.
#[derive(Debug)]
pub(crate) struct Feed {
    pub binding: AtomicU32,
    /// The location of each of the plan's uniforms, where that is active.
    pub locations: Vec<Option<glow::UniformLocation>>,
    /// No uniform lies beyond so many bytes.
    pub extent: usize,
    /// The bytes that the uniforms were last set from.
    pub held: Mutex<Vec<u8>>,
}

impl Feed {
    /// # Safety
    ///
    /// The context must be current, and `program` linked.
    pub unsafe fn find_all(gl: &glow::Context, program: glow::Program, plan: &Plan) -> Vec<Self> {
        // SAFETY: the caller's promise.
        let locate = |member: &BlockMember| unsafe { gl.get_uniform_location(program, &member.name) };
        let end = |it: &BlockMember| {
            let last = it.array_len.map_or(0, |len| len.saturating_sub(1) * it.array_stride);
            (it.offset + last + 3 * it.matrix_stride + 16) as usize
        };
        let feeds = plan.blocks.iter().map(|block| Self {
            binding: block.binding.into(),
            locations: block.uniforms.iter().map(locate).collect(),
            extent: block.uniforms.iter().map(end).max().unwrap_or(0),
            held: Mutex::default(),
        });
        feeds.collect()
    }
}

impl super::Program {
    /// The place among the plan's blocks of the one that the author calls `name`.
    pub(crate) fn feed_of(&self, kind: BlockKind, name: &str) -> Option<usize> {
        let known_as = [name.into(), self.reflection().driver_name(name)];
        self.plan()
            .blocks
            .iter()
            .position(|block| block.kind == kind && known_as.iter().any(|it| *it == block.name))
    }
}
