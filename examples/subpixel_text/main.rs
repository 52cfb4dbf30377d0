//! Text with a coverage for each of a pixel's three stripes, through dual-source blending.

#[path = "../common/mod.rs"]
mod common;
mod scene;

fn main() -> std::process::ExitCode {
    common::demo::run::<scene::Text>("Subpixel text")
}
