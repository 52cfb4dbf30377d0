//! The wrapped loader's table, read with this crate's `entries!`.

#[path = "../../../src/intercept/table/draws.rs"]
mod draws;
#[path = "../../../src/intercept/table/objects.rs"]
mod objects;
#[path = "../../../src/intercept/table/programs.rs"]
mod programs;
#[path = "../../../src/intercept/table/state.rs"]
mod state;
#[path = "../../../src/intercept/table/uniforms.rs"]
mod uniforms;
