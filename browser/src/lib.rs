//! The module that `page.html` loads: a worker for `glfit test`, and checks of the shim on WebGL.
//!
//! It holds the web example too, so that one build serves both.

#![cfg(target_family = "wasm")]

mod checks;

use base64::prelude::*;
use glfit::suite::BrowserWorker;
use std::io;
use std::path::Path;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = printLine)]
    fn print_line(line: &str);

    /// The file's first bytes, in Base64.
    #[wasm_bindgen(catch, js_name = readFile)]
    fn request_file(path: &str, most: u64) -> Result<String, FileError>;

    type FileError;
    #[wasm_bindgen(method, getter)]
    fn error(this: &FileError) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn missing(this: &FileError) -> bool;
}

fn read_file(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let text = request_file(&path.to_string_lossy(), most).map_err(|thrown| {
        let kind = if thrown.missing() { io::ErrorKind::NotFound } else { io::ErrorKind::Other };
        io::Error::new(kind, thrown.error().unwrap_or_else(|| "the request failed".into()))
    })?;
    BASE64_STANDARD.decode(text).map_err(io::Error::other)
}

#[wasm_bindgen]
pub struct Worker(BrowserWorker);

#[wasm_bindgen]
impl Worker {
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        Self(BrowserWorker::new(read_file))
    }

    pub fn receive(&mut self, line: &str) -> Result<(), JsError> {
        Ok(self.0.receive(line, &print_line)?)
    }
}
