//! Calls that the test runner makes as an app would, and that glow lacks on some target.

use crate::runtime::Shim;
use crate::runtime::gl::calls::ExtraCalls;

/// Each is as in [`ExtraCalls`], with its contract.
impl Shim {
    pub(crate) unsafe fn clip_control(&self, origin: u32, depth: u32) {
        // SAFETY: the caller's promise.
        unsafe { self.driver.calls.clip_control(origin, depth) }
    }

    pub(crate) unsafe fn read_buffer(&self, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.driver.calls.read_buffer(self.gl(), target, offset, bytes) }
    }
}
