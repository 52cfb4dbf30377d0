//! The draws whose vertices glfit never sees: immediate mode, display lists and transform feedback's.
//!
//! They can't be split or repeated. So they go ahead only if all that their program asks for is the
//! parameters of a plain draw, and are refused if they need any other polyfill.

use super::context::Context;
use super::dispatch::POLYFILLING;
use std::cell::Cell;

#[derive(Default)]
pub struct Legacy {
    /// Whether a display list is being compiled.
    is_listing: Cell<bool>,
    /// Whether `glBegin` is open, so that nothing may be asked of the driver.
    is_begun: Cell<bool>,
}

impl Legacy {
    pub fn is_listing(&self) -> bool {
        self.is_listing.get()
    }
}

impl Context {
    pub fn refuse_legacy(&self) {
        self.refuse("immediate mode, display lists and `glDrawTransformFeedback` can't take the polyfill that this draw needs");
    }

    /// Makes the helper uniforms those of a plain draw, if that is all that the next draw needs.
    fn prepare_unseen(&self) -> bool {
        let in_use = self.in_use();
        if self.has_polyfilled_state() {
            return false;
        }
        let Some(program) = in_use.linked.polyfilled() else { return true };
        // While a list is compiled, the uniforms are still as `new_list` left them.
        self.legacy.is_listing() && program.plan().steps == [crate::plan::Step::DrawParameters]
            || self.with_state(|state| self.shim.prepare_opaque(program, state)) == Ok(true)
    }

    /// Any call that draws, other than those that the runtime knows.
    pub fn draw_unseen(&self, forward: impl FnOnce()) {
        if self.legacy.is_begun.get() || self.prepare_unseen() { forward() } else { self.refuse_legacy() }
    }

    pub fn begin(&self, forward: impl FnOnce()) {
        self.draw_unseen(|| {
            forward();
            self.legacy.is_begun.set(true);
        });
    }

    pub fn end(&self) {
        self.legacy.is_begun.set(false);
    }

    /// `glCallList` and `glCallLists`, which may change any state.
    pub fn call_lists(&self, forward: impl FnOnce()) {
        if POLYFILLING.is_up() {
            self.draw_unseen(forward)
        } else {
            forward()
        }
        self.forget_state();
    }

    pub fn new_list(&self, list: u32, forward: impl FnOnce()) {
        if POLYFILLING.is_up() {
            self.prepare_unseen();
        }
        forward();
        self.legacy.is_listing.set(list != 0);
    }

    /// What was set while the list was compiled may not have been carried out.
    pub fn end_list(&self) {
        self.legacy.is_listing.set(false);
        self.end();
        self.forget_state();
    }

    pub fn forget_state(&self) {
        self.shadow.forget_all();
        self.programs.forget_in_use();
        self.blend.forget();
    }
}
