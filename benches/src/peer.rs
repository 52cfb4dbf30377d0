//! The translators that glfit is measured against.

use crate::corpus::Shader;
use glfit::{Caps, Stage};
use naga::back::glsl;
use naga::valid::{ValidationFlags, Validator};
use regex_lite::Regex;
use std::ffi::{CString, c_char};

unsafe extern "C" {
    fn peer_translate(text: *const c_char, is_vertex: bool, to_es: bool) -> usize;
    fn peer_compile(text: *const c_char, is_vertex: bool, out: *mut u32, room: usize) -> usize;
    fn peer_cross(words: *const u32, count: usize, to_es: bool) -> usize;
}

/// A shader, rewritten so that glslang will make SPIR-V of it: that takes GLSL 3.30 at least.
pub struct Modernised(Stage, CString);

impl Modernised {
    pub fn new(shader: &Shader) -> Self {
        let body = shader.text.split_once('\n').map_or("", |(_, body)| body);
        let is_vertex = shader.stage == Stage::Vertex;
        let mut words = vec![
            ("attribute", "in"),
            ("varying", if is_vertex { "out" } else { "in" }),
            ("texture2D|textureCube", "texture"),
            ("gl_FragColor", "fragment_colour"),
        ];
        if body.contains("texture2D") {
            words.insert(0, ("texture", "a_texture"));
        }
        let rewrite = |text: String, (word, with): (&str, &str)| {
            Regex::new(&format!(r"\b({word})\b"))
                .expect("it is a list of words")
                .replace_all(&text, with)
                .into()
        };
        let output =
            if !is_vertex && body.contains("gl_FragColor") { "out vec4 fragment_colour;\n" } else { "" };
        let text = format!("#version 330\n{output}{}", words.into_iter().fold(body.to_owned(), rewrite));
        Self(shader.stage, CString::new(text).expect("no shader has a null"))
    }

    /// Translates with glslang and SPIRV-Cross, and returns whether they could.
    pub fn translate(&self, target: &Caps) -> bool {
        // SAFETY: the text ends in a null.
        unsafe { peer_translate(self.1.as_ptr(), self.0 == Stage::Vertex, target.glsl().es) > 0 }
    }

    /// The words of glslang's SPIR-V for Vulkan.
    pub fn compile(&self) -> Option<Vec<u32>> {
        let mut words = vec![0; 1 << 18];
        let is_vertex = self.0 == Stage::Vertex;
        // SAFETY: the text ends in a null, and no more words are written than there is room for.
        let count = unsafe { peer_compile(self.1.as_ptr(), is_vertex, words.as_mut_ptr(), words.len()) };
        (count > 0).then(|| words[..count].to_vec())
    }
}

/// Translates a module with SPIRV-Cross, and returns whether it could.
pub fn spirv_cross(words: &[u32], target: &Caps) -> bool {
    // SAFETY: the pointer and the count are those of one slice.
    unsafe { peer_cross(words.as_ptr(), words.len(), target.glsl().es) > 0 }
}

/// Parses, validates and writes, and no more.
pub fn plain_naga(text: &str, entry_points: &[(Stage, String)]) -> Option<Vec<String>> {
    let module = naga::front::wgsl::parse_str(text).ok()?;
    let info =
        Validator::new(ValidationFlags::all(), glsl::supported_capabilities()).validate(&module).ok()?;
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
    let write = |(stage, name): &(Stage, String)| {
        let pipeline = glsl::PipelineOptions {
            shader_stage: if *stage == Stage::Vertex {
                naga::ShaderStage::Vertex
            } else {
                naga::ShaderStage::Fragment
            },
            entry_point: name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
            .ok()?
            .write()
            .ok()?;
        Some(text)
    };
    entry_points.iter().map(write).collect()
}
