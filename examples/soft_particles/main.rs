//! Particles that fade where they meet the ground, under four programmable blend modes.

#[path = "../common/mod.rs"]
mod common;
mod scene;

fn main() -> std::process::ExitCode {
    common::demo::run::<scene::Particles>("Soft particles")
}
