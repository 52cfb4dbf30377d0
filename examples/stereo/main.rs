//! A stereo pair, drawn once through multiview and shown side by side.

#[path = "../common/mod.rs"]
mod common;
mod scene;

fn main() -> std::process::ExitCode {
    common::demo::run::<scene::Stereo>("Stereo")
}
