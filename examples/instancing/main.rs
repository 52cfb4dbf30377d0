//! Three meshes, each with its own instances, in one multi-draw from WGSL.

#[path = "../common/mod.rs"]
mod common;
mod scene;

fn main() -> std::process::ExitCode {
    common::demo::run::<scene::Shapes>("Instancing")
}
