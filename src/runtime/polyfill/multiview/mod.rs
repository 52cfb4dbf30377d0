//! Multiview.

mod clears;
pub mod target;
pub mod views;
