//! The app's GL state and objects.

pub mod app_state;
pub mod attachment;
