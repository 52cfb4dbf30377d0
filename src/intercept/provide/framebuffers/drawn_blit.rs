//! A blit that is drawn: the source is copied to a texture, which a fragment shader reads.

use super::blit::Blit;
use super::targets::size_on;
use super::{DRAW, READ, bound, draw_buffer_count};
use crate::Feature;
use crate::caps::Limit;
use crate::intercept::provide::draws::passes;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::AttachmentFormat;
use crate::runtime::gl::restore::Restore;
use glow::*;

const SHADER: &str = include_str!("../../../../shaders/blit.glsl");
const ROUTINES: &str = include_str!("../../../../shaders/merge.glsl");

/// What is done to each colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversion {
    None,
    Clamp,
    Encode,
    Decode,
}

/// A new object of the driver's, which goes when the result is dropped.
fn temporary(
    generate: impl FnOnce(*mut u32),
    mut delete: impl FnMut(*const u32),
) -> (u32, Restore<impl FnMut()>) {
    let mut name = 0;
    generate(&mut name);
    (name, Restore(move || delete(&name)))
}

/// Makes `blit`, which is of colour or of depth, from a buffer of `format`. `sized` is the name of that.
pub fn draw(
    cx: &Layer,
    blit: Blit,
    format: AttachmentFormat,
    sized: Option<u32>,
    conversion: Conversion,
) -> Outcome {
    let refusal = |cause| Failure::Refused(format!("this device must draw this blit, and {cause}"));
    let sized = sized.ok_or_else(|| refusal("has no texture of the source's format"))?;
    let mut query = 0;
    gl!(cx, glGetQueryiv(ANY_SAMPLES_PASSED, CURRENT_QUERY, &mut query));
    refusal("an occlusion query would count it").unless(query == 0)?;
    refusal("can't draw stencil").unless(blit.buffers & STENCIL_BUFFER_BIT == 0)?;
    let (size, is_depth) = (size_on(cx, READ)?, blit.buffers == DEPTH_BUFFER_BIT);

    let (unit, [apps_texture, apps_sampler]) = (
        cx.integer(ACTIVE_TEXTURE) - TEXTURE0,
        [TEXTURE_BINDING_2D, SAMPLER_BINDING].map(|it| cx.integer(it)),
    );
    let (texture, _texture) =
        temporary(|it| gl!(cx, glGenTextures(1, it)), |it| gl!(cx, glDeleteTextures(1, it)));
    let bind = |texture, sampler| {
        (gl!(cx, glBindTexture(TEXTURE_2D, texture)), gl!(cx, glBindSampler(unit, sampler))).0
    };
    let _unit = Restore(|| bind(apps_texture, apps_sampler));
    bind(texture, 0);
    gl!(cx, glTexStorage2D(TEXTURE_2D, 1, sized, size[0] as i32, size[1] as i32));
    for (name, value) in [TEXTURE_MIN_FILTER, TEXTURE_MAG_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T]
        .into_iter()
        .zip([blit.filter, blit.filter, CLAMP_TO_EDGE, CLAMP_TO_EDGE])
    {
        gl!(cx, glTexParameteri(TEXTURE_2D, name, value as i32));
    }
    let (framebuffer, _framebuffer) =
        temporary(|it| gl!(cx, glGenFramebuffers(1, it)), |it| gl!(cx, glDeleteFramebuffers(1, it)));
    gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, framebuffer));
    let point = if is_depth { DEPTH_ATTACHMENT } else { COLOR_ATTACHMENT0 };
    gl!(cx, glFramebufferTexture2D(DRAW_FRAMEBUFFER, point, TEXTURE_2D, texture, 0));
    blit.copy_source(cx, size);
    gl!(cx, glBindFramebuffer(DRAW_FRAMEBUFFER, bound(cx, DRAW)));

    let prefix = match format.component_type {
        INT if !is_depth => "i",
        UNSIGNED_INT if !is_depth => "u",
        _ => "",
    };
    let convert = ["", "glfit_clamp_colour", "glfit_encode_srgb", "glfit_decode_srgb"][conversion as usize];
    let outputs = if is_depth { 0 } else { draw_buffer_count(cx) / 4 * 4 };
    let macros = format!(
        "#define SAMPLER {prefix}sampler2D\n#define COLOUR {prefix}vec4\n#define CONVERT {convert}\n#define OUTPUTS {outputs}\n\
         precision highp float;\nprecision highp int;\n{ROUTINES}"
    );
    let program = cx.own_program(SHADER, &macros)?;
    let _state = only_writing(cx, is_depth);
    let [from, to] = [blit.from, blit.to].map(|corners| corners.map(f64::from));
    let scale = [0, 1].map(|axis| (from[axis + 2] - from[axis]) / (to[axis + 2] - to[axis]));
    let [x, y] = [0, 1].map(|axis| {
        [scale[axis], from[axis] - to[axis] * scale[axis]].map(|it| (it / f64::from(size[axis])) as f32)
    });
    let whole = size_on(cx, DRAW)?.map(|side| side as i32);
    let [left, bottom, right, top] = [0, 1, 2, 3].map(|at| blit.to[at].clamp(0, whole[at % 2]));
    let (gl, viewport, apps) = (cx.shim.gl(), cx.integers(VIEWPORT), cx.driver().bound(CURRENT_PROGRAM));
    let apps_array = cx.integer(VERTEX_ARRAY_BINDING);
    // SAFETY: the context is current, and the program is linked. The layer below never learns of these changes.
    unsafe {
        gl.use_program(Some(program));
        gl.uniform_1_i32(gl.get_uniform_location(program, "source").as_ref(), unit as i32);
        gl.uniform_4_f32(gl.get_uniform_location(program, "mapping").as_ref(), x[0], y[0], x[1], y[1]);
        gl.viewport(left.min(right), bottom.min(top), (right - left).abs(), (top - bottom).abs());
        gl.bind_vertex_array(None);
        gl.draw_arrays(TRIANGLES, 0, 3);
        gl.bind_vertex_array(std::num::NonZeroU32::new(apps_array).map(NativeVertexArray));
        gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
        gl.use_program(apps);
    }
    Ok(())
}

/// Until the result is dropped, a draw meets only the scissor test, and writes only its colours or only its depth.
fn only_writing<'a>(cx: &'a Layer, is_depth: bool) -> impl Sized + 'a {
    let clips = if cx.caps().has(Feature::ClipDistance) {
        cx.caps().limit(Limit::MaxClipDistances) as u32
    } else {
        0
    };
    let off =
        [CULL_FACE, STENCIL_TEST, RASTERIZER_DISCARD, SAMPLE_ALPHA_TO_COVERAGE, SAMPLE_COVERAGE, DITHER];
    let off = off.into_iter().chain(CLIP_DISTANCE0..CLIP_DISTANCE0 + clips).map(|it| (it, false));
    let switches =
        Vec::from_iter(off.chain([(DEPTH_TEST, is_depth)]).map(|(it, is_on)| cx.switched(it, is_on)));
    let (state, function, writes) =
        (cx.own.switches.get(), cx.integer(DEPTH_FUNC), cx.integer(DEPTH_WRITEMASK) as u8);
    let set_depth = |function, writes| (gl!(cx, glDepthFunc(function)), gl!(cx, glDepthMask(writes))).0;
    set_depth(ALWAYS, 1);
    (0..draw_buffer_count(cx))
        .for_each(|index| passes::set(cx, index, (if is_depth { 0 } else { 0b1111 }, false)));
    let undo = Restore(move || {
        set_depth(function, writes);
        passes::restore(cx, &state);
    });
    (switches, undo, cx.paused_feedback())
}
