//! A snapshot of the GL state that a polyfill might disturb.

use crate::rig::Rig;
use glfit::caps::Limit;
use glow::*;

#[rustfmt::skip]
const INTEGERS: &[u32] = &[
    ACTIVE_TEXTURE, ARRAY_BUFFER_BINDING, BLEND, BLEND_DST_ALPHA, BLEND_DST_RGB, BLEND_EQUATION_ALPHA,
    BLEND_EQUATION_RGB, BLEND_SRC_ALPHA, BLEND_SRC_RGB, CLIP_DEPTH_MODE, CLIP_ORIGIN,
    COLOR_WRITEMASK, CULL_FACE, CURRENT_PROGRAM, DEPTH_FUNC,
    DEPTH_TEST, DEPTH_WRITEMASK, DITHER, DRAW_BUFFER0, DRAW_FRAMEBUFFER_BINDING, DRAW_INDIRECT_BUFFER_BINDING,
    ELEMENT_ARRAY_BUFFER_BINDING, FRAMEBUFFER_SRGB, FRONT_FACE, PIXEL_UNPACK_BUFFER_BINDING,
    PRIMITIVE_RESTART_FIXED_INDEX, PRIMITIVE_RESTART_INDEX, PROVOKING_VERTEX, READ_BUFFER,
    READ_FRAMEBUFFER_BINDING, RENDERBUFFER_BINDING, SCISSOR_BOX, SCISSOR_TEST, STENCIL_BACK_FAIL,
    STENCIL_BACK_FUNC, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS, STENCIL_BACK_REF,
    STENCIL_BACK_VALUE_MASK, STENCIL_BACK_WRITEMASK, STENCIL_FAIL, STENCIL_FUNC, STENCIL_PASS_DEPTH_FAIL,
    STENCIL_PASS_DEPTH_PASS, STENCIL_REF, STENCIL_TEST, STENCIL_VALUE_MASK, STENCIL_WRITEMASK,
    RASTERIZER_DISCARD, TRANSFORM_FEEDBACK_BINDING, TRANSFORM_FEEDBACK_BUFFER_BINDING, VERTEX_ARRAY_BINDING, VIEWPORT,
];

/// Each value, with its name and any index. A name that the context lacks has zeros.
pub fn snapshot(rig: &Rig) -> Vec<((u32, u32), [i32; 4])> {
    let gl = rig.gl();
    let get = |name, index| {
        let mut values = [0; 4];
        unsafe { gl.get_parameter_i32_slice(name, &mut values) };
        ((name, index), values)
    };
    let mut state: Vec<_> = INTEGERS.iter().map(|name| get(*name, 0)).collect();
    unsafe {
        let units = rig.shim.caps().limit(Limit::MaxCombinedTextureImageUnits) as u32;
        let active = gl.get_parameter_i32(ACTIVE_TEXTURE) as u32;
        for unit in [0, 1, units - 3, units - 2, units - 1] {
            gl.active_texture(TEXTURE0 + unit);
            state.extend([get(TEXTURE_BINDING_2D, unit), get(SAMPLER_BINDING, unit)]);
        }
        gl.active_texture(active);
        for index in 0..6 {
            for name in [VERTEX_BINDING_OFFSET, VERTEX_BINDING_STRIDE, VERTEX_BINDING_DIVISOR] {
                state.push(((name, index), [gl.get_parameter_indexed_i32(name, index), 0, 0, 0]));
            }
            for name in [
                VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
                VERTEX_ATTRIB_ARRAY_STRIDE,
                VERTEX_ATTRIB_ARRAY_NORMALIZED,
            ] {
                let mut values = [0.0; 4];
                gl.get_vertex_attrib_parameter_f32_slice(index, name, &mut values);
                state.push(((name, index), values.map(|value| value as i32)));
            }
        }
        while gl.get_error() != NO_ERROR {}
    }
    state
}

/// Asserts that `action` raises no GL error and leaves the state as it found it.
#[track_caller]
pub fn assert_kept<T>(rig: &Rig, what: &str, action: impl FnOnce() -> T) -> T {
    rig.assert_no_error("setting up");
    let before = snapshot(rig);
    let result = action();
    rig.assert_no_error(what);
    let changed: Vec<_> =
        before.into_iter().zip(snapshot(rig)).filter(|(before, after)| before != after).collect();
    assert!(changed.is_empty(), "{}: {what} changed {changed:x?}", rig.name);
    result
}
