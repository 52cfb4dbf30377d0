//! How polyfills learn the app's state.

pub mod app_state;
pub mod attachment;
#[cfg(feature = "intercept")]
pub mod followed;
pub mod texture_info;

use super::Driver;
use app_state::AppState;

/// Whether transform feedback is known to be active and not paused.
pub(crate) fn is_feedback_running(driver: &Driver, state: &dyn AppState) -> bool {
    if !driver.can_pause_feedback() {
        return driver.store.has_begun_feedback.get();
    }
    let is = |name| state.integers(driver, name)[0] != 0;
    is(glow::TRANSFORM_FEEDBACK_ACTIVE) && !is(glow::TRANSFORM_FEEDBACK_PAUSED)
}
