//! Vertex buffer binding points, where the driver has only pointers.
//!
//! Each vertex array has a record. Whenever an attribute or its binding point changes, the driver is given the pointer
//! and the divisor that the two amount to. So a draw has nothing to do.

use crate::caps::Limit;
use crate::intercept::calls::{Forward, blocks, vertex_arrays, wide_attributes};
use crate::intercept::context::es31::{Attribute, VertexArray, VertexBinding};
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::answer;
use crate::intercept::entry::raw;
use crate::intercept::entry::watch::{ES_31, STATE};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::store::key::{ARRAY_BUFFER, VERTEX_ARRAY};
use crate::runtime::{AttributeFormat, AttributeKind, StreamSource, VertexStream};
use glow::HasContext;

handlers! {
    (cx, next, forward)

    [glGetVertexAttribiv glGetVertexAttribIiv glGetVertexAttribIuiv glGetVertexAttribfv] (index, name, value),
        ES_31 | STATE => answer(value, wide_attributes::parameter(cx, index, name).or_else(|| of_attribute(cx, index, name)).map(|it| it as _), forward);
    [glGetVertexAttribPointerv] (index, name, value), ES_31 => answer(value, of_attribute(cx, index, name).map(|it| it as _), forward);
}

pub const LONGEST_STRIDE: usize = 2048;

/// A call of OpenGL ES 3.1, with its attribute or its binding point.
pub enum Call {
    Format { attribute: u32, size: i32, ty: u32, kind: AttributeKind, relative_offset: u32 },
    Binding { attribute: u32, binding: u32 },
    Buffer { binding: u32, buffer: u32, offset: isize, stride: i32 },
    Divisor { binding: u32, divisor: u32 },
}

/// Runs `work` on the record of the bound vertex array, unless that is the default one or the driver has binding points.
fn with_array<R>(cx: &Context, work: impl FnOnce(&mut VertexArray) -> R) -> Option<R> {
    let name = cx.advertised.is_es_31.then(|| cx.word(VERTEX_ARRAY)).filter(|name| *name != 0)?;
    let new = || VertexArray::new(cx.caps().limit(Limit::MaxVertexAttribs) as u32);
    Some(work(cx.vertex_bindings.borrow_mut().entry(name).or_insert_with(new)))
}

/// Makes `call`, which `forward` makes of a driver that has it.
pub fn make(cx: &Context, call: Call, forward: Forward) {
    if !cx.advertised.is_es_31 {
        return forward();
    } else if matches!(call, Call::Buffer { buffer, .. } if !blocks::make(cx, buffer)) {
        return;
    }
    match with_array(cx, |array| record(array, call)).unwrap_or(Err(Invalid::Operation)) {
        Ok(binding) => send(cx, binding),
        Err(error) => cx.raise(error),
    }
}

fn check_format(size: i32, ty: u32, kind: AttributeKind) -> Result<AttributeFormat, Invalid> {
    use glow::*;
    let is_packed = matches!(ty, INT_2_10_10_10_REV | UNSIGNED_INT_2_10_10_10_REV);
    match ty {
        _ if !(1..=4).contains(&size) => return Err(Invalid::Value),
        BYTE..=UNSIGNED_INT => {}
        _ if kind == AttributeKind::Integer || !is_packed && !matches!(ty, FLOAT | HALF_FLOAT | FIXED) => {
            return Err(Invalid::Enum);
        }
        _ if is_packed && size != 4 => return Err(Invalid::Operation),
        _ => {}
    }
    Ok(AttributeFormat { size: size as u32, ty, kind, stride: 0 })
}

/// Gives the binding point whose attributes have changed, or the error of OpenGL ES 3.1, section 10.3.1.
fn record(array: &mut VertexArray, call: Call) -> Result<u32, Invalid> {
    let VertexArray { attributes, bindings, is_rearranged } = array;
    *is_rearranged = true;
    match call {
        Call::Format { attribute, size, ty, kind, relative_offset } => {
            let own = attributes
                .get_mut(attribute as usize)
                .filter(|_| (relative_offset as usize) < LONGEST_STRIDE)
                .ok_or(Invalid::Value)?;
            *own = Attribute {
                format: AttributeFormat { stride: own.format.stride, ..check_format(size, ty, kind)? },
                relative_offset,
                ..*own
            };
            Ok(own.binding)
        }
        Call::Binding { attribute, binding } => {
            attributes
                .get_mut(attribute as usize)
                .filter(|_| (binding as usize) < bindings.len())
                .ok_or(Invalid::Value)?
                .binding = binding;
            Ok(binding)
        }
        Call::Buffer { binding, buffer, offset, stride } => {
            let own = bindings
                .get_mut(binding as usize)
                .filter(|_| offset >= 0 && (0..=LONGEST_STRIDE as i32).contains(&stride))
                .ok_or(Invalid::Value)?;
            *own = VertexBinding { buffer, offset: offset as usize, stride: stride as u32, ..*own };
            Ok(binding)
        }
        Call::Divisor { binding, divisor } => {
            bindings.get_mut(binding as usize).ok_or(Invalid::Value)?.divisor = divisor;
            Ok(binding)
        }
    }
}

/// Gives the driver each attribute of `binding`.
fn send(cx: &Context, binding: u32) {
    let parts = with_array(cx, |array| {
        let own = (0..).zip(array.attributes.iter().copied()).filter(|it| it.1.binding == binding);
        (array.bindings[binding as usize], Vec::from_iter(own))
    });
    let Some((VertexBinding { buffer, offset, stride, divisor }, attributes)) = parts else { return };
    // Binding the name of a buffer that has been deleted would make another.
    let (apps, buffer) = (cx.word(ARRAY_BUFFER), if blocks::exists(cx, buffer) { buffer } else { 0 });
    raw::glBindBuffer(glow::ARRAY_BUFFER, buffer);
    for (location, attribute) in attributes {
        let offset = if buffer == 0 { 0 } else { offset + attribute.relative_offset as usize };
        // SAFETY: the context is current, and the pointer is an offset into a buffer, or null.
        vertex_arrays::attach(cx, None, location, 1, &|| unsafe {
            cx.driver().calls.attribute_pointer(
                location,
                AttributeFormat { stride, ..attribute.format },
                offset,
            );
            // A pointer's stride of 0 means packed elements. With no instance far enough on, all read the first.
            cx.shim.gl().vertex_attrib_divisor(location, if stride == 0 { i32::MAX as u32 } else { divisor });
        });
    }
    raw::glBindBuffer(glow::ARRAY_BUFFER, apps);
}

/// Follows `glVertexAttribPointer` or `glVertexAttribIPointer`, which the driver has been given.
pub fn follow_pointer(
    cx: &Context,
    index: u32,
    (size, ty, kind): (i32, u32, AttributeKind),
    stride: i32,
    pointer: usize,
) {
    let follow = |array: &mut VertexArray| {
        let format =
            AttributeFormat { stride: stride.try_into().ok()?, ..check_format(size, ty, kind).ok()? };
        let buffer = Some(cx.word(ARRAY_BUFFER)).filter(|buffer| *buffer != 0 || pointer == 0)?;
        *array.attributes.get_mut(index as usize)? =
            Attribute { format, pointer, relative_offset: 0, binding: index };
        let stride = VertexStream {
            source: StreamSource::Pointer { location: index, buffer: None, format },
            offset: 0,
            divisor: 0,
        }
        .stride();
        let own = &mut array.bindings[index as usize];
        *own = VertexBinding { buffer, offset: pointer, stride, ..*own };
        array.is_rearranged.then_some(index)
    };
    with_array(cx, follow).flatten().inspect(|binding| send(cx, *binding));
}

/// The same, of `glVertexAttribDivisor`.
pub fn follow_divisor(cx: &Context, index: u32, divisor: u32) {
    let follow = |array: &mut VertexArray| {
        array.attributes.get_mut(index as usize)?.binding = index;
        array.bindings[index as usize].divisor = divisor;
        array.is_rearranged.then_some(index)
    };
    with_array(cx, follow).flatten().inspect(|binding| send(cx, *binding));
}

/// Deleting a buffer takes it out of the bound vertex array (section 5.1.2).
pub fn forget_buffers(cx: &Context, deleted: &[u32]) {
    with_array(cx, |array| {
        array.bindings.iter_mut().filter(|it| deleted.contains(&it.buffer)).for_each(|it| it.buffer = 0)
    });
}

/// `glGetVertexAttrib*`, where the driver's answer would be wrong.
fn of_attribute(cx: &Context, index: u32, name: u32) -> Option<usize> {
    let of = |array: &mut VertexArray| {
        let attribute = array.attributes.get(index as usize)?;
        Some(match name {
            glow::VERTEX_ATTRIB_BINDING => attribute.binding as usize,
            glow::VERTEX_ATTRIB_RELATIVE_OFFSET => attribute.relative_offset as usize,
            _ if !array.is_rearranged => return None,
            glow::VERTEX_ATTRIB_ARRAY_STRIDE => attribute.format.stride as usize,
            glow::VERTEX_ATTRIB_ARRAY_POINTER => attribute.pointer,
            glow::VERTEX_ATTRIB_ARRAY_DIVISOR => array.bindings[attribute.binding as usize].divisor as usize,
            _ => return None,
        })
    };
    let untouched = || of(&mut VertexArray::new(cx.caps().limit(Limit::MaxVertexAttribs) as u32));
    with_array(cx, of).unwrap_or_else(|| cx.advertised.is_es_31.then(untouched)?)
}

/// `glGet*i_v` of a binding point.
pub fn of_binding(cx: &Context, name: u32, index: u32) -> Option<i64> {
    let of = |array: &mut VertexArray| {
        let binding = array.bindings.get(index as usize)?;
        Some(match name {
            glow::VERTEX_BINDING_BUFFER => binding.buffer.into(),
            glow::VERTEX_BINDING_OFFSET => binding.offset as i64,
            glow::VERTEX_BINDING_STRIDE => binding.stride.into(),
            glow::VERTEX_BINDING_DIVISOR => binding.divisor.into(),
            _ => return None,
        })
    };
    with_array(cx, of)
        .unwrap_or_else(|| of(&mut VertexArray::new(cx.caps().limit(Limit::MaxVertexAttribs) as u32)))
}
