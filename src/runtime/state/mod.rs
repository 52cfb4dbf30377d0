//! How polyfills learn the app's state.

pub mod app_state;
pub mod attachment;
#[cfg(feature = "intercept")]
pub mod followed;
pub mod texture_info;

use super::Driver;
use crate::caps::NEVER;
use app_state::AppState;

/// Whether transform feedback is known to be active and not paused.
pub(crate) fn is_feedback_running(driver: &Driver, state: &dyn AppState) -> bool {
    if !driver.can_pause_feedback() {
        return driver.store.has_begun_feedback.get();
    }
    let is = |name| state.integers(driver, name)[0] != 0;
    is(glow::TRANSFORM_FEEDBACK_ACTIVE) && !is(glow::TRANSFORM_FEEDBACK_PAUSED)
}

/// Whether `buffer` is bound where calls that don't name it write to it.
pub(crate) fn is_bound_for_results(driver: &Driver, buffer: glow::Buffer) -> bool {
    let has_query_buffers = driver.at_least(440, NEVER) || driver.lists("GL_ARB_query_buffer_object");
    [
        (driver.at_least(120, 300), glow::PIXEL_PACK_BUFFER_BINDING),
        (has_query_buffers, glow::QUERY_BUFFER_BINDING),
    ]
    .into_iter()
    .any(|(exists, name)| exists && driver.bound(name) == Some(buffer))
}
