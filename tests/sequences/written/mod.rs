//! Small, legal programs of the kinds that a layer between an app and its driver gets wrong.
//!
//! Each runs natively first, which shows that what it expects is GL's own behaviour.

mod blocks;
mod contexts;
mod draws;
mod names;
mod programs;

use crate::egl::{Context, Profile};
use crate::loader::{Turn, is_wrapped};
use crate::objects::*;
use glfit::intercept::Settings;
use glow::*;

const SIDE: i32 = 16;
const GREEN: [u8; 4] = [0, 255, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

const NO_FETCH: &str = "framebuffer-fetch framebuffer-fetch-non-coherent";
const ONLY_COPIES: &str = "framebuffer-fetch framebuffer-fetch-non-coherent sampled-target";

/// A statement that covers the framebuffer with three vertices.
const COVER: &str = "gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1);";

const PAINT_GREEN: &str = "out highp vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }";

/// Adds 51 levels of blue.
const ADD_BLUE: &str = "#extension GL_EXT_shader_framebuffer_fetch : require
    inout highp vec4 colour; void main() { colour.b += 0.2; }";

/// With [`blend_by_second_source`], turns black into [`BLENDED`].
const TWO_SOURCES: &str =
    "layout(location = 0) out vec4 colour; layout(location = 0, index = 1) out vec4 weight;
    void main() { colour = vec4(1); weight = vec4(0.2, 0.4, 0.6, 0.8); }";
const BLENDED: [u8; 4] = [51, 102, 153, 204];

/// Runs `app` both ways, each on a new context with a framebuffer and a vertex array.
fn both(profile: Profile, settings: Settings, app: impl Fn(&Context)) {
    Turn::take().both(&settings, || {
        println!("{}", if is_wrapped() { "Through the wrapped loader:" } else { "Natively:" });
        app(&start(profile, None, SIDE));
    });
}

fn start(profile: Profile, shares: Option<&Context>, side: i32) -> Context {
    let context = Context::new(profile, shares);
    context.enter(None);
    let texture = generate("glGenTextures");
    gl!(glBindTexture(TEXTURE_2D, texture));
    image(RGBA8, [side; 2], [0; 4]);
    gl! {
        glBindFramebuffer(FRAMEBUFFER, generate("glGenFramebuffers"));
        glFramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
        glBindTexture(TEXTURE_2D, 0);
        glBindVertexArray(generate("glGenVertexArrays"));
        glViewport(0, 0, side, side);
    }
    context
}

/// A program whose shaders have that `#version`, not yet linked.
fn unlinked(version: &str, vertex: &str, fragment: &str) -> u32 {
    let program = gl!(glCreateProgram() -> u32);
    attach(program, VERTEX_SHADER, &format!("#version {version}\n{vertex}"));
    attach(program, FRAGMENT_SHADER, &format!("#version {version}\n{fragment}"));
    program
}

#[track_caller]
fn put_in_use(program: u32) -> u32 {
    link(program);
    gl!(glUseProgram(linked(program)));
    program
}

fn cover_shader() -> String {
    format!("void main() {{ {COVER} }}")
}

/// Puts a program in use that covers the framebuffer.
#[track_caller]
fn covering(version: &str, fragment: &str) -> u32 {
    put_in_use(unlinked(version, &cover_shader(), fragment))
}

fn blend_by_second_source() {
    gl!(glEnable(BLEND); glBlendFunc(SRC1_COLOR, ONE_MINUS_SRC1_COLOR));
}

fn cover() {
    gl!(glDrawArrays(TRIANGLES, 0, 3));
}

/// Checks that no call has failed, and that the first pixels of the lowest row have these colours.
#[track_caller]
fn expect_row(colours: &[[u8; 4]]) {
    assert_eq!(error(), NO_ERROR);
    let found = pixels([colours.len() as i32, 1]);
    assert!(
        std::iter::zip(&found, colours).all(|(a, b)| is_near(*a, *b)),
        "expected {colours:?}, found {found:?}"
    );
}

/// As [`expect_row`] for one pixel, and then clears to black.
#[track_caller]
fn expect(colour: [u8; 4]) {
    expect_row(&[colour]);
    clear([0.0; 4]);
}
