//! Buffers and sync objects.

use crate::objects::*;
use crate::rig::*;
use glow::*;

fn parameter(name: u32) -> i64 {
    let mut value = -1i64;
    gl!(glGetBufferParameteri64v(ARRAY_BUFFER, name, &mut value));
    value
}

#[test]
fn a_whole_buffer_is_mapped_and_part_of_it_read() {
    let (states, part, errors) = agrees(|| {
        buffer(ARRAY_BUFFER, &[1u8, 2, 3, 4, 5]);
        let (mut part, before) = ([0u8; 3], parameter(BUFFER_ACCESS));
        unsafe { *gl!(glMapBuffer(ARRAY_BUFFER, WRITE_ONLY) -> *mut u8).add(2) = 9 };
        let states = [before, parameter(BUFFER_ACCESS), parameter(BUFFER_MAP_LENGTH)];
        gl!(glGetBufferSubData(ARRAY_BUFFER, 0usize, 1usize, &mut part));
        let while_mapped = error();
        gl!(glUnmapBuffer(ARRAY_BUFFER); glGetBufferSubData(ARRAY_BUFFER, 1usize, 3usize, &mut part));
        gl!(glGetBufferSubData(ARRAY_BUFFER, 3usize, 3usize, &mut part));
        (states, part, [while_mapped, error()])
    });
    assert_eq!(states, [READ_WRITE.into(), WRITE_ONLY.into(), 5]);
    assert_eq!((part, errors), ([2, 9, 4], [INVALID_OPERATION, INVALID_VALUE]));
}

#[test]
fn a_fence_is_signalled_once_the_work_is_done() {
    let outcome = agrees(|| {
        let (fence, mut status) = (gl!(glFenceSync(SYNC_GPU_COMMANDS_COMPLETE, 0) -> usize), 0);
        gl!(glWaitSync(fence, 0, TIMEOUT_IGNORED); glFinish(); glGetSynciv(fence, SYNC_STATUS, 1, 0usize, &mut status));
        let (waited, was_fence) = (gl!(glClientWaitSync(fence, 0, 0u64) -> u32), gl!(glIsSync(fence) -> u8));
        gl!(glDeleteSync(fence));
        (status, waited, was_fence, gl!(glIsSync(fence) -> u8))
    });
    assert_eq!(outcome, (SIGNALED, ALREADY_SIGNALED, 1, 0));
}
