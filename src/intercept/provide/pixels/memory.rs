//! Where a transfer's bytes are: in the app's memory, or in a pixel buffer.

use super::Direction;
use crate::intercept::entry::arguments::{slice, slice_mut};
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::store::Change;
use std::ffi::c_void;

/// The last argument of a transfer: an address, or an offset in the bound pixel buffer.
#[derive(Clone, Copy)]
pub struct Pointer(*const c_void);

impl Pointer {
    /// # Safety
    ///
    /// Unless a pixel buffer is bound, it must be null or lead to as many bytes as the call's other arguments say.
    pub unsafe fn new(pointer: *const c_void) -> Self {
        Self(pointer)
    }

    pub fn raw(self) -> *const c_void {
        self.0
    }

    /// Its first `len` bytes, which are made of numbers of `unit` bytes.
    pub fn locate(self, cx: &Layer, direction: Direction, len: usize, unit: usize) -> Outcome<Memory> {
        let is_in_buffer = direction.buffer(cx) != 0;
        if is_in_buffer {
            let (mut size, mut is_mapped, offset) = (0, 0, self.0.addr());
            gl!(cx, glGetBufferParameteri64v(direction.target(), glow::BUFFER_SIZE, &mut size));
            gl!(cx, glGetBufferParameteriv(direction.target(), glow::BUFFER_MAPPED, &mut is_mapped));
            let fits = len == 0 || offset.checked_add(len).is_some_and(|end| end as u64 <= size as u64);
            Failure::OPERATION.unless(fits && is_mapped == 0 && offset.is_multiple_of(unit))?;
            if direction == Direction::Pack {
                cx.store().group.announce(Change::BoundBuffers);
            }
        } else if len > isize::MAX as usize {
            return Err(Failure::VALUE);
        }
        Ok(Memory { pointer: self.0, len, direction, is_in_buffer })
    }
}

#[derive(Clone, Copy)]
pub struct Memory {
    pointer: *const c_void,
    len: usize,
    direction: Direction,
    is_in_buffer: bool,
}

impl Memory {
    /// Whether there are no bytes to transfer.
    pub fn is_empty(&self) -> bool {
        self.len == 0 || self.pointer.is_null() && !self.is_in_buffer
    }

    fn with_address<R>(&self, cx: &Layer, access: u32, work: impl FnOnce(*mut u8) -> R) -> Option<R> {
        if self.is_empty() {
            return None;
        } else if !self.is_in_buffer {
            return Some(work(self.pointer.cast_mut().cast()));
        }
        let target = self.direction.target();
        let address =
            gl!(cx, glMapBufferRange(target, self.pointer.addr() as isize, self.len as isize, access));
        (!address.is_null()).then(|| {
            let result = work(address.cast());
            gl!(cx, glUnmapBuffer(target));
            result
        })
    }

    pub fn read<R>(&self, cx: &Layer, work: impl FnOnce(&[u8]) -> R) -> Option<R> {
        // SAFETY: the promise to `Pointer::new`, or a mapping of that length.
        self.with_address(cx, glow::MAP_READ_BIT, |address| work(unsafe { slice(address, self.len) }))
    }

    pub fn write(&self, cx: &Layer, work: impl FnOnce(&mut [u8])) {
        // SAFETY: as for `read`. Only a call that packs has its memory written.
        self.with_address(cx, glow::MAP_WRITE_BIT, |address| work(unsafe { slice_mut(address, self.len) }));
    }
}
