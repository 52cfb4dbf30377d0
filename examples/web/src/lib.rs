//! The Rust half of the page. `scripts/web-demo` builds and serves it.

#![cfg(target_family = "wasm")]

#[path = "../../common"]
mod common {
    pub mod scene;
}
#[path = "../../galaxy/scene.rs"]
mod galaxy;
#[path = "../../instancing/scene.rs"]
mod instancing;
#[path = "../../soft_particles/scene.rs"]
mod soft_particles;
#[path = "../../stereo/scene.rs"]
mod stereo;
#[path = "../../subpixel_text/scene.rs"]
mod subpixel_text;

mod demo;
mod probe;
mod sketch;

pub use demo::Demo;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
