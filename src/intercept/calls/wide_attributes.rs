//! The calls for attributes of doubles. Where those are polyfilled, the driver is given the words of the first two
//! components, and a draw that needs the others finds them from there.

use super::es31::vertex_bindings::{self, Call};
use super::state::dirty;
use super::{Forward, vertex_arrays};
use crate::Feature;
use crate::caps::Limit;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::{slice, slice_mut};
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::STATE;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::store::key::{DirtyGroup, VERTEX_ARRAY};
use crate::runtime::{AttributeFormat, AttributeKind};
use glow::HasContext;

handlers! {
    (cx, next, forward)

    supplied [glVertexAttribLPointer] (index, size, ty, stride, pointer), true => match split(cx, None, index, size, ty, stride) {
        Ok(None) => vertex_arrays::attach(cx, None, index, 1, forward),
        Ok(Some(words)) => {
            vertex_arrays::attach(cx, None, index, 1, &|| cx.driver().calls.attribute_pointer(index, words, pointer as usize));
            vertex_bindings::follow_pointer(cx, index, (words.size as i32, words.ty, words.kind), words.stride as i32, pointer as usize);
        }
        Err(error) => cx.raise(error),
    };
    supplied [glVertexAttribLFormat] (attribute, size, ty, relative_offset), true => match split(cx, None, attribute, size, ty, 0) {
        Ok(None) => dirty(cx, DirtyGroup::Vertices, forward),
        Ok(Some(AttributeFormat { size, ty, kind, .. })) => {
            let (size, gl) = (size as i32, cx.shim.gl());
            let call = Call::Format { attribute, size, ty, kind, relative_offset };
            let format = || gl.vertex_attrib_format_i32(attribute, size, ty, relative_offset);
            vertex_bindings::make(cx, call, &|| dirty(cx, DirtyGroup::Vertices, &format));
        }
        Err(error) => cx.raise(error),
    };
    [glVertexArrayAttribLFormat] (array, index, size, ty, offset), true => match split(cx, Some(array), index, size, ty, 0) {
        Ok(words) => dirty(cx, DirtyGroup::Vertices, &|| match words.zip(std::num::NonZeroU32::new(array)) {
            Some((words, array)) => {
                cx.shim.gl().vertex_array_attrib_format_i32(glow::NativeVertexArray(array), index, words.size as i32, words.ty, offset)
            }
            None => forward(),
        }),
        Err(error) => cx.raise(error),
    };
    supplied [glVertexAttribL1d] (index, x), true => set_value(cx, index, &[x], forward);
    supplied [glVertexAttribL2d] (index, x, y), true => set_value(cx, index, &[x, y], forward);
    supplied [glVertexAttribL3d] (index, x, y, z), true => set_value(cx, index, &[x, y, z], forward);
    supplied [glVertexAttribL4d] (index, x, y, z, w), true => set_value(cx, index, &[x, y, z, w], forward);
    supplied [glVertexAttribL1dv] (index, values), true => set_value(cx, index, slice(values, 1), forward);
    supplied [glVertexAttribL2dv] (index, values), true => set_value(cx, index, slice(values, 2), forward);
    supplied [glVertexAttribL3dv] (index, values), true => set_value(cx, index, slice(values, 3), forward);
    supplied [glVertexAttribL4dv] (index, values), true => set_value(cx, index, slice(values, 4), forward);
    supplied [glGetVertexAttribLdv] (index, name, to), true => match is_polyfilled(cx).then(|| get(cx, index, name)) {
        Some(Ok(values)) => slice_mut(to, values.len()).iter_mut().zip(values).for_each(|(to, value)| *to = value),
        Some(Err(error)) => cx.raise(error),
        None => forward(),
    };
}

fn is_polyfilled(cx: &Context) -> bool {
    cx.polyfills(Feature::DoubleAttributes)
}

fn check_index(cx: &Context, index: u32) -> Result<(), Invalid> {
    (i64::from(index) < cx.caps().limit(Limit::MaxVertexAttribs)).then_some(()).ok_or(Invalid::Value)
}

/// Records a format of doubles for `array`, or the bound one, and gives the driver's; unless the driver takes it as it is.
fn split(
    cx: &Context,
    array: Option<u32>,
    index: u32,
    size: i32,
    ty: u32,
    stride: i32,
) -> Result<Option<AttributeFormat>, Invalid> {
    if !is_polyfilled(cx) {
        return Ok(None);
    }
    check_index(cx, index)?;
    let (Ok(size @ 1..=4), Ok(stride)) = (u32::try_from(size), u32::try_from(stride)) else {
        return Err(Invalid::Value);
    };
    (ty == glow::DOUBLE).then_some(()).ok_or(Invalid::Enum)?;
    // The record must go when the attribute gets another format.
    STATE.raise();
    let format = AttributeFormat { size, ty, kind: AttributeKind::Double, stride };
    cx.double_arrays.borrow_mut().insert((array.unwrap_or_else(|| cx.word(VERTEX_ARRAY)), index), format);
    Ok(Some(format.as_words()))
}

/// Follows a call that gives an attribute of the bound vertex array a format that isn't of doubles.
pub fn forget(cx: &Context, index: u32) {
    if !cx.double_arrays.borrow().is_empty() {
        let array = cx.word(VERTEX_ARRAY);
        cx.double_arrays.borrow_mut().remove(&(array, index));
    }
}

/// `glGetVertexAttrib*`, where the driver's answer would be wrong.
pub fn parameter(cx: &Context, index: u32, name: u32) -> Option<usize> {
    let array = (is_polyfilled(cx) && check_index(cx, index).is_ok()).then(|| cx.word(VERTEX_ARRAY))?;
    let format = cx.double_arrays.borrow().get(&(array, index)).copied();
    Some(match name {
        glow::VERTEX_ATTRIB_ARRAY_LONG => format.is_some().into(),
        glow::VERTEX_ATTRIB_ARRAY_INTEGER => format.map(|_| 0)?,
        glow::VERTEX_ATTRIB_ARRAY_SIZE => format?.size,
        glow::VERTEX_ATTRIB_ARRAY_TYPE => format?.ty,
        glow::VERTEX_ATTRIB_ARRAY_STRIDE => format?.stride,
        _ => return None,
    } as usize)
}

fn set_value(cx: &Context, index: u32, values: &[f64], forward: Forward) {
    if !is_polyfilled(cx) {
        return forward();
    } else if let Err(error) = check_index(cx, index) {
        return cx.raise(error);
    } else if cx.is_listing() && values.len() > 2 {
        return cx.refuse("a display list can't hold a polyfilled attribute of three or four doubles");
    }
    let word = |at: usize| values.get(at / 2).map_or(0, |value| (value.to_bits() >> (at % 2 * 32)) as u32);
    // SAFETY: the context is current, and has integer attributes as the polyfill needs those.
    unsafe { cx.shim.gl().vertex_attrib_4_u32(index, word(0), word(1), word(2), word(3)) };
    if values.len() > 2 {
        cx.store().attribute_halves.borrow_mut().insert(index, [4, 5, 6, 7].map(word));
    }
}

fn get(cx: &Context, index: u32, name: u32) -> Result<Vec<f64>, Invalid> {
    check_index(cx, index)?;
    if name == glow::CURRENT_VERTEX_ATTRIB {
        let mut words = raw::list(4, |room, len, words| {
            *len = room;
            raw::glGetVertexAttribIuiv(index, name, words)
        });
        words.extend(cx.store().attribute_halves.borrow().get(&index).copied().unwrap_or_default());
        return Ok(words
            .chunks(2)
            .map(|it| f64::from_bits(u64::from(it[1]) << 32 | u64::from(it[0])))
            .collect());
    }
    // SAFETY: the context is current, and every other name has one value.
    let drivers = || unsafe { cx.driver().calls.attribute_parameter(index, name) } as usize;
    Ok(vec![parameter(cx, index, name).unwrap_or_else(drivers) as f64])
}
