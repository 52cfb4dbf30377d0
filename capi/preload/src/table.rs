//! The wrapped loader's tables, read with this crate's `functions!`.

#[rustfmt::skip]
#[path = "../../../src/intercept/entry/registry.rs"]
mod registry;
#[path = "../../../src/intercept/entry/window_system.rs"]
mod window_system;
