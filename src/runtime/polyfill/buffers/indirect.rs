//! Reads the commands of indirect draws and dispatches back, where the driver can't take them.

use super::source::Opened;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::{split, submit};
use crate::runtime::gl::draw_call::Indirect;
use crate::runtime::store::{BufferKind, ON_TARGET};
use crate::runtime::{DrawCommand, DrawError};
use crate::{Feature, Polyfill};

/// So many bytes from `offset` in the buffer on the target of `kind`.
fn read(job: Job, kind: BufferKind, offset: usize, len: usize) -> Result<Vec<u8>, DrawError> {
    let range = job.driver.block_buffer(kind, ON_TARGET);
    let range = range.ok_or(DrawError::Invalid(
        "an indirect call needs a buffer of commands; give it to `Shim::bind_indirect_buffer`",
    ))?;
    let opened = Opened::new(job, range, kind.names().feature)?;
    if offset.checked_add(len).is_none_or(|end| end > opened.len()) {
        return Err(DrawError::Invalid("an indirect call reads past the end of its buffer"));
    }
    let mut bytes = vec![0; len];
    opened.read_at(offset, &mut bytes).map(|()| bytes)
}

pub(crate) fn commands(job: Job, indirect: Indirect) -> Result<Vec<DrawCommand>, DrawError> {
    job.take(Polyfill::CommandReadback, Feature::DrawIndirect)?;
    split::check_indirect_indices(job)?;
    let Some((stride, len)) = split::extent_of_commands(job, indirect) else { return Ok(Vec::new()) };
    let bytes = read(job, BufferKind::DrawIndirect, indirect.offset, len)?;
    let mut commands = Vec::from_iter(split::commands_in(job, &bytes, stride));
    commands.iter_mut().filter(|_| job.draw.no_first_instance).for_each(|it| it.first_instance = 0);
    commands.iter().try_for_each(|command| submit::check(job.draw, command)).map(|()| commands)
}

/// The numbers of work groups at `offset`.
pub(crate) fn groups(job: Job, offset: usize) -> Result<[u32; 3], DrawError> {
    if !offset.is_multiple_of(4) {
        return Err(DrawError::Invalid("an indirect dispatch's offset must be a multiple of 4"));
    }
    let bytes = read(job, BufferKind::DispatchIndirect, offset, 12)?;
    Ok(std::array::from_fn(|axis| u32::from_ne_bytes(bytes.as_chunks().0[axis])))
}
