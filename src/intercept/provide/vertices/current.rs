//! The many forms of `glVertexAttrib*`, of which OpenGL ES has those of floats and of four integers.

use super::convert::unpack;
use crate::caps::ApiFeature;
use crate::intercept::entry::arguments::slice;
use crate::intercept::provide::{Failure, Forward, Layer, Outcome};

provided! {
    (cx, next, forward)

    es [glVertexAttrib1s glVertexAttrib1d] (index, x) => floats(cx, index, &[x]);
    es [glVertexAttrib2s glVertexAttrib2d] (index, x, y) => floats(cx, index, &[x, y]);
    es [glVertexAttrib3s glVertexAttrib3d] (index, x, y, z) => floats(cx, index, &[x, y, z]);
    es [glVertexAttrib4s glVertexAttrib4d] (index, x, y, z, w) => floats(cx, index, &[x, y, z, w]);
    es [glVertexAttrib1sv glVertexAttrib1dv] (index, values) => floats(cx, index, slice(values, 1));
    es [glVertexAttrib2sv glVertexAttrib2dv] (index, values) => floats(cx, index, slice(values, 2));
    es [glVertexAttrib3sv glVertexAttrib3dv] (index, values) => floats(cx, index, slice(values, 3));
    es [
        glVertexAttrib4bv glVertexAttrib4sv glVertexAttrib4iv glVertexAttrib4ubv glVertexAttrib4usv glVertexAttrib4uiv
        glVertexAttrib4dv
    ] (index, values) => floats(cx, index, slice(values, 4));
    es [glVertexAttrib4Nub] (index, x, y, z, w) => fractions(cx, index, &[x, y, z, w], false);
    es [glVertexAttrib4Nubv glVertexAttrib4Nusv glVertexAttrib4Nuiv] (index, values) => fractions(cx, index, slice(values, 4), false);
    es [glVertexAttrib4Nbv glVertexAttrib4Nsv glVertexAttrib4Niv] (index, values) => fractions(cx, index, slice(values, 4), true);

    es [glVertexAttribI1i] (index, x) => signed(cx, index, &[x]);
    es [glVertexAttribI2i] (index, x, y) => signed(cx, index, &[x, y]);
    es [glVertexAttribI3i] (index, x, y, z) => signed(cx, index, &[x, y, z]);
    es [glVertexAttribI1iv] (index, values) => signed(cx, index, slice(values, 1));
    es [glVertexAttribI2iv] (index, values) => signed(cx, index, slice(values, 2));
    es [glVertexAttribI3iv] (index, values) => signed(cx, index, slice(values, 3));
    es [glVertexAttribI4bv glVertexAttribI4sv] (index, values) => signed(cx, index, slice(values, 4));
    es [glVertexAttribI1ui] (index, x) => unsigned(cx, index, &[x]);
    es [glVertexAttribI2ui] (index, x, y) => unsigned(cx, index, &[x, y]);
    es [glVertexAttribI3ui] (index, x, y, z) => unsigned(cx, index, &[x, y, z]);
    es [glVertexAttribI1uiv] (index, values) => unsigned(cx, index, slice(values, 1));
    es [glVertexAttribI2uiv] (index, values) => unsigned(cx, index, slice(values, 2));
    es [glVertexAttribI3uiv] (index, values) => unsigned(cx, index, slice(values, 3));
    es [glVertexAttribI4ubv glVertexAttribI4usv] (index, values) => unsigned(cx, index, slice(values, 4));

    [glVertexAttribP1ui] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 1, &[word], forward);
    [glVertexAttribP2ui] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 2, &[word], forward);
    [glVertexAttribP3ui] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 3, &[word], forward);
    [glVertexAttribP4ui] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 4, &[word], forward);
    [glVertexAttribP1uiv] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 1, slice(word, 1), forward);
    [glVertexAttribP2uiv] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 2, slice(word, 1), forward);
    [glVertexAttribP3uiv] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 3, slice(word, 1), forward);
    [glVertexAttribP4uiv] (index, ty, fraction, word) => packed(cx, (index, ty, fraction), 4, slice(word, 1), forward);
}

/// `values`, filled out with zeros and a fourth component of 1.
fn padded<T: Copy + Into<U>, U: From<u8>>(values: &[T]) -> [U; 4] {
    std::array::from_fn(|place| {
        values.get(place).map_or_else(|| u8::from(place == 3).into(), |it| (*it).into())
    })
}

fn floats<T: Copy + Into<f64>>(cx: &Layer, index: u32, values: &[T]) {
    gl!(cx, glVertexAttrib4fv(index, padded::<T, f64>(values).map(|it| it as f32).as_ptr()));
}

/// Equations 2.1 and 2.2 of OpenGL 3.3.
fn fractions<T: Copy + Into<f64>>(cx: &Layer, index: u32, values: &[T], is_signed: bool) {
    let most = (8.0 * size_of::<T>() as f64).exp2() - 1.0;
    floats(cx, index, &padded::<T, f64>(values).map(|it| if is_signed { 2.0 * it + 1.0 } else { it } / most));
}

fn signed<T: Copy + Into<i32>>(cx: &Layer, index: u32, values: &[T]) {
    gl!(cx, glVertexAttribI4iv(index, padded::<T, i32>(values).as_ptr()));
}

fn unsigned<T: Copy + Into<u32>>(cx: &Layer, index: u32, values: &[T]) {
    gl!(cx, glVertexAttribI4uiv(index, padded::<T, u32>(values).as_ptr()));
}

fn packed(
    cx: &Layer,
    (index, ty, is_normalised): (u32, u32, u8),
    size: usize,
    word: &[u32],
    forward: Forward,
) -> Outcome {
    if !cx.is_es() && !cx.lacks(ApiFeature::PackedAttributes) {
        forward();
        return Ok(());
    }
    Failure::ENUM.unless(matches!(ty, glow::INT_2_10_10_10_REV | glow::UNSIGNED_INT_2_10_10_10_REV))?;
    word.iter().for_each(|word| floats(cx, index, &unpack(*word, ty, is_normalised != 0)[..size]));
    Ok(())
}
