//! Putting state back.

/// Runs a closure when dropped, so that state is put back on every way out of a polyfill.
pub(crate) struct Restore<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Restore<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
