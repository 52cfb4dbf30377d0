//! Dispatches of the compute shaders that the driver can't run.
//!
//! Once a dispatch returns, GL's own buffers and textures have all that it wrote. So no barrier is needed, and whatever
//! reads them next, as vertices, indices, uniforms or commands, needs no help.

mod bindings;
mod buffers;
mod condition;
mod cpu;
pub mod draws;
mod gpu;
mod images;
mod pixels;
mod reader;
mod textures;

use super::buffers::indirect;
use super::steps::Workspace;
use crate::Feature;
use crate::caps::Limit;
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;

/// How many work groups a dispatch has along each side.
#[derive(Clone, Copy)]
pub(crate) enum Groups {
    Direct([u32; 3]),
    /// The numbers are at this offset in the indirect buffer.
    Indirect(usize),
}

/// What a context keeps from dispatch to dispatch.
#[derive(Default)]
pub(crate) struct Scratch {
    witness: condition::Witness,
    copies: buffers::Copies,
    reader: reader::Reader,
    gpu: gpu::Scratch,
}

const COUNT_LIMITS: [Limit; 3] =
    [Limit::MaxComputeWorkGroupCountX, Limit::MaxComputeWorkGroupCountY, Limit::MaxComputeWorkGroupCountZ];

/// Whether a dispatch may have so many work groups.
pub(crate) fn are_allowed(caps: &crate::Caps, groups: [u32; 3]) -> bool {
    groups.into_iter().zip(COUNT_LIMITS).all(|(count, limit)| i64::from(count) <= caps.limit(limit))
}

pub(super) fn dispatch(job: Job, workspace: &mut Workspace, groups: Groups) -> Result<(), DrawError> {
    let groups = match groups {
        Groups::Direct(groups) => groups,
        Groups::Indirect(offset) => indirect::groups(job, offset)?,
    };
    if !are_allowed(&job.driver.caps, groups) {
        return Err(DrawError::Invalid(
            "a dispatch has more work groups than `GL_MAX_COMPUTE_WORK_GROUP_COUNT`",
        ));
    } else if groups.contains(&0) {
        return Ok(());
    }
    // Conditional rendering discards the GPU's draws by itself.
    if gpu::dispatch(job, workspace, groups)? || workspace.kernels.witness.sees_discard(job)? {
        return Ok(());
    }
    cpu::dispatch(job, workspace, groups)
}

fn refusal(cause: &'static str) -> DrawError {
    DrawError::Unsupported { feature: Feature::Compute, cause }
}

fn as_bytes(words: &[u32]) -> &[u8] {
    // SAFETY: any words are bytes too.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

fn as_bytes_mut(words: &mut [u32]) -> &mut [u8] {
    // SAFETY: any bytes make words too.
    unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}

/// So many words of zeros, unless there is no room for them.
fn zeros(len: usize) -> Result<Vec<u32>, DrawError> {
    let mut words = Vec::new();
    words
        .try_reserve_exact(len)
        .map_err(|_| refusal("there is no memory for a copy of a buffer or a texture"))?;
    words.resize(len, 0);
    Ok(words)
}
