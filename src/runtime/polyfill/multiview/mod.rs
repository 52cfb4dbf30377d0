//! Multiview.

pub mod target;
pub mod views;
