//! Makes a whole fragment shader of one that has Shadertoy's `mainImage` in place of `main`.

use super::keywords::Word;
use super::preprocess::{Preprocessed, tokens};
use super::token::{Punct, Tok, Token};
use super::{Name, Names, Span};
use crate::caps::GlslVersion;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// What Shadertoy compiles its shaders as.
pub const VERSION: GlslVersion = GlslVersion::es(300);

/// Its one macro, with the value that it has on a desktop.
pub const MACRO: (&str, &str) = ("HW_PERFORMANCE", "1");

/// Each uniform's type, name and size.
const UNIFORMS: [(&str, &str, &str); 15] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    // What older shaders call `iTime`.
    ("float", "iGlobalTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("int", "iFrame", ""),
    ("float", "iChannelTime", "[4]"),
    ("vec3", "iChannelResolution", "[4]"),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("float", "iSampleRate", ""),
    ("sampler2D", "iChannel0", ""),
    ("sampler2D", "iChannel1", ""),
    ("sampler2D", "iChannel2", ""),
    ("sampler2D", "iChannel3", ""),
];

/// The names that `tokens` declare at global scope, with where each first is.
fn globals(tokens: &[Token], names: &Names) -> FxHashMap<Name, Span> {
    let (mut globals, mut depth) = (FxHashMap::default(), 0_usize);
    for pair in tokens.windows(2) {
        let mut declares = false;
        match pair[0].kind {
            Tok::Name(name) => declares = matches!(names.word(name), Some(Word::Type(_))),
            Tok::Punct(Punct::Comma | Punct::RightBracket) => declares = true,
            Tok::Punct(Punct::LeftParen | Punct::LeftBrace) => depth += 1,
            Tok::Punct(Punct::RightParen | Punct::RightBrace) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let (true, 0, Tok::Name(name)) = (declares, depth, pair[1].kind) {
            globals.entry(name).or_insert(pair[1].span);
        }
    }
    globals
}

/// Whether a shader has `mainImage`, and no `main`.
pub fn defines_main_image(unit: &Preprocessed, names: &Names) -> bool {
    let globals = globals(&unit.tokens, names);
    let has = |text| names.find(text).is_some_and(|name| globals.contains_key(&name));
    has("mainImage") && !has("main")
}

/// Adds the uniforms that the shader doesn't declare itself, an output, and a `main`.
pub fn complete(unit: &mut Preprocessed, names: &mut Names, start: Span) {
    let globals = globals(&unit.tokens, names);
    let is_es = unit.dialect.es();
    let mut head = String::from(if is_es { "precision highp float; precision highp int;" } else { "" });
    if is_es && unit.dialect.at_least(0, 300) {
        head += "precision highp sampler2D; precision highp sampler3D; precision highp samplerCube;";
    }
    for (ty, name, size) in UNIFORMS {
        if names.find(name).is_some_and(|name| !globals.contains_key(&name)) {
            _ = write!(head, "uniform {ty} {name}{size};");
        }
    }
    let mut output = "gl_FragColor";
    if unit.dialect.at_least(130, 300) {
        output = "mainImageColor";
        _ = write!(head, "out vec4 {output};");
    }
    let main = format!("void main() {{ vec4 c = vec4(0.0); mainImage(c, gl_FragCoord.xy); {output} = c; }}");
    // If the call doesn't fit, the fault is in the author's `mainImage`.
    let entry = names.find("mainImage").and_then(|name| globals.get(&name)).copied().unwrap_or(start);
    let end = unit.tokens.len() - 1;
    unit.tokens.splice(end..end, tokens(&main, entry, names));
    unit.tokens.splice(0..0, tokens(&head, start, names));
}
