//! Where a program takes the bytes of a polyfilled block.

use crate::plan::Plan;
use crate::reflection::BlockMember;
use glow::HasContext;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;

/// What a program keeps for one of its plan's blocks.
#[derive(Debug)]
pub(crate) struct Feed {
    pub binding: AtomicU32,
    /// The location of each of the plan's uniforms, where that is active.
    pub locations: Vec<Option<glow::UniformLocation>>,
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
        let feeds = plan.blocks.iter().map(|block| Self {
            binding: block.binding.into(),
            locations: block.uniforms.iter().map(locate).collect(),
            held: Mutex::default(),
        });
        feeds.collect()
    }
}
