//! The functions that are wrapped. [`dispatch`](super::dispatch) says how a row is read.
//!
//! The preload library exports these same rows, by compiling the same files with a macro of its own. So
//! those hold nothing but the rows.

mod draws;
mod objects;
mod programs;
mod state;
mod uniforms;

pub static ALL: [&[super::dispatch::Row]; 5] =
    [draws::ROWS, objects::ROWS, programs::ROWS, state::ROWS, uniforms::ROWS];
