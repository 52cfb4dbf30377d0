//! A fragment shader that the visitor writes, in WGSL or any version of GLSL.

use crate::probe;
use glfit::{Draw, Feature, Program, Shim, Source, Stage};
use glow::HasContext;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// One triangle that covers the canvas.
const VERTEX: &str = "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }";
const WGSL_VERTEX: &str = "@vertex fn cover(@location(0) corner: vec2f) -> @builtin(position) vec4f { return vec4f(corner, 0, 1); }";

#[wasm_bindgen]
pub struct Sketch {
    shim: Shim,
    program: Option<Program>,
}

#[wasm_bindgen]
impl Sketch {
    #[wasm_bindgen(constructor)]
    pub fn new(context: &JsValue) -> Result<Sketch, JsError> {
        let shim = Shim::for_webgl(context)?;
        crate::common::scene::attribute(&shim, 0, 0, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]])
            .map_err(|error| JsError::new(&error.to_string()))?;
        Ok(Self { shim, program: None })
    }

    /// Links `text`, and gives what the browser compiled and the polyfills in it, as JSON. After an
    /// error, the last program stays.
    pub fn edit(&mut self, text: &str) -> Result<String, JsError> {
        let program = self.shim.program(&if text.contains("@fragment") {
            [Source::wgsl(WGSL_VERTEX), Source::wgsl(text).named("sketch")]
        } else {
            [Source::vertex(VERTEX), Source::fragment(text).named("sketch")]
        })?;
        let fragment = program.translation().shaders.iter().find(|shader| shader.stage == Stage::Fragment);
        let polyfilled = Feature::ALL.iter().filter(|feature| program.plan().polyfills(**feature));
        let answer = json!({
            "text": fragment.map(|shader| &shader.text),
            "rungs": Value::from_iter(polyfilled.map(|it| probe::feature(*it, program.plan().rung(*it)))),
        });
        self.program.replace(program).into_iter().for_each(|old| self.shim.delete_program(old));
        Ok(answer.to_string())
    }

    pub fn draw(&self, width: u32, height: u32, seconds: f32) -> Result<(), JsError> {
        let (shim, gl, Some(program)) = (&self.shim, self.shim.gl(), &self.program) else { return Ok(()) };
        shim.set_window(None, height);
        shim.set_immediates(program, bytemuck::bytes_of(&[width as f32, height as f32, seconds]))?;
        // SAFETY: WebGL checks every call.
        unsafe {
            gl.viewport(0, 0, width as i32, height as i32);
            gl.uniform_2_f32(shim.uniform_location(program, "size").as_ref(), width as f32, height as f32);
            gl.uniform_1_f32(shim.uniform_location(program, "seconds").as_ref(), seconds);
            Ok(shim.draw(program, &Draw::arrays(glow::TRIANGLES, 0..3))?)
        }
    }
}
