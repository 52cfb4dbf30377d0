//! Particles that a WGSL compute shader moves.

#[path = "../common/mod.rs"]
mod common;
mod scene;

fn main() -> std::process::ExitCode {
    common::demo::run::<scene::Galaxy>("Galaxy")
}
