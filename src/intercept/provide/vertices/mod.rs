//! Vertex arrays in the forms that the driver lacks.
//!
//! The driver is given the app's buffer, offset and stride under a form that it has, so it goes on answering for those. The
//! app's form is kept here, and each draw then [converts](convert) the array, or has a variant swap its components.

pub mod convert;
mod current;

use super::get::{Answer, write};
use super::saved::OwnName;
use super::{Failure, Forward, Layer, Outcome};
use crate::caps::{ApiFeature, Limit};
use crate::intercept::entry::arguments::slice;
use glow::*;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;

provided! {
    (cx, next, forward)

    [glBindVertexArray] (array,) => { forward(); follow_binding(cx, array) };
    [glDeleteVertexArrays] (count, arrays) => {
        forward();
        for array in slice(arrays, count).iter().filter(|array| **array != 0) {
            cx.own.vertices.arrays.borrow_mut().remove(array);
            if cx.own.vertices.bound.get() == *array {
                cx.own.vertices.bound.set(0);
            }
        }
    };
    [glVertexAttribPointer] (index, size, ty, is_normalised, stride, pointer) => {
        let form = Form { size: size as u32, ty, is_normalised: is_normalised != 0 };
        set_pointer(cx, index, form, pointer, &|Form { size, ty, .. }| next((index, size as i32, ty, is_normalised, stride, pointer)))
    };
    [glVertexAttribIPointer glVertexAttribLPointer] (index, .., pointer) => check_source(cx, pointer).map(|()| {
        forward();
        change(cx, index, |it| it.form = None)
    });
    [glVertexAttribDivisor] (index, divisor) => match cx.lacks(ApiFeature::Divisors) {
        true => check_index(cx, index).map(|()| change(cx, index, |it| it.divisor = divisor)),
        false => Ok(forward()),
    };
    [glGetVertexAttribiv glGetVertexAttribIiv] (index, name, to) => write(parameter(cx, index, name), to, |it| it as i32, forward);
    [glGetVertexAttribIuiv] (index, name, to) => write(parameter(cx, index, name), to, |it| it as u32, forward);
    [glGetVertexAttribfv] (index, name, to) => write(parameter(cx, index, name), to, |it| it as f32, forward);
    [glGetVertexAttribdv] (index, name, to) => {
        let (mut floats, count) = ([0.0; 4], if name == CURRENT_VERTEX_ATTRIB { 4 } else { 1 });
        let own = parameter(cx, index, name).or_else(|| {
            let is_known = cx.succeeds(|| gl!(cx, glGetVertexAttribfv(index, name, floats.as_mut_ptr())));
            Answer::of(floats.into_iter().take(if is_known { count } else { 0 }))
        });
        write(own, to, |it| it, forward)
    };
}

/// The arguments of `glVertexAttribPointer` that say what an element is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    /// The number of components, or `GL_BGRA`.
    size: u32,
    ty: u32,
    is_normalised: bool,
}

impl Form {
    fn is_packed(self) -> bool {
        matches!(self.ty, INT_2_10_10_10_REV | UNSIGNED_INT_2_10_10_10_REV)
    }

    /// Whether its elements must be converted for the driver.
    fn is_converted(self, cx: &Layer) -> bool {
        self.ty == DOUBLE && cx.lacks(ApiFeature::DoubleArrays)
            || self.is_packed() && cx.lacks(ApiFeature::PackedAttributes)
    }

    /// Whether they must be for this draw. Transform feedback captures from the app's own program, and never from a variant.
    fn is_converted_now(self, cx: &Layer) -> bool {
        self.is_converted(cx) || cx.store().has_begun_feedback.get()
    }
}

/// What the driver hasn't been told of one attribute.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Attribute {
    form: Option<Form>,
    divisor: u32,
}

#[derive(Default)]
pub struct Records {
    bound: Cell<u32>,
    /// By vertex array and by index. Neither has an entry that would be empty.
    arrays: RefCell<FxHashMap<u32, FxHashMap<u32, Attribute>>>,
    /// The buffers that take converted arrays, by index.
    converted: [OwnName; 32],
}

pub fn start(cx: &Layer) {
    cx.own.vertices.bound.set(cx.integer(VERTEX_ARRAY_BINDING));
}

fn follow_binding(cx: &Layer, array: u32) {
    // A name that the driver refuses leaves the binding alone. That only matters where a vertex array has a record.
    let is_sure = array == 0 || cx.own.vertices.arrays.borrow().is_empty();
    cx.own.vertices.bound.set(if is_sure { array } else { cx.integer(VERTEX_ARRAY_BINDING) });
}

/// The core profile has no default vertex array (OpenGL 3.3, appendix E.2.2).
pub fn check_bound(cx: &Layer) -> Outcome {
    Failure::OPERATION.unless(cx.own.vertices.bound.get() != 0 || !cx.provision.is_strict)
}

/// Nor has it arrays in the app's memory. OpenGL ES refuses those by itself, once a vertex array is bound.
fn check_source(cx: &Layer, pointer: *const c_void) -> Outcome {
    check_bound(cx)?;
    let has_buffer = || cx.word(crate::runtime::store::key::ARRAY_BUFFER) != 0;
    Failure::OPERATION.unless(!cx.hides_compatibility() || pointer.is_null() || has_buffer())
}

fn check_index(cx: &Layer, index: u32) -> Outcome {
    Failure::VALUE.unless(i64::from(index) < cx.advertised.caps.limit(Limit::MaxVertexAttribs).min(32))
}

fn change(cx: &Layer, index: u32, change: impl FnOnce(&mut Attribute)) {
    let (arrays, bound) = (&mut *cx.own.vertices.arrays.borrow_mut(), cx.own.vertices.bound.get());
    let old = arrays.get(&bound).and_then(|array| array.get(&index)).copied().unwrap_or_default();
    let mut new = old;
    change(&mut new);
    if new != old {
        let array = arrays.entry(bound).or_default();
        array.insert(index, new);
        array.retain(|_, it| *it != Attribute::default());
        if array.is_empty() {
            arrays.remove(&bound);
        }
    }
}

/// `glVertexAttribPointer`. `call` makes that call with another form.
fn set_pointer(cx: &Layer, index: u32, form: Form, pointer: *const c_void, call: &dyn Fn(Form)) -> Outcome {
    check_source(cx, pointer)?;
    let is_swapped = form.size == BGRA && cx.lacks(ApiFeature::BgraArrays);
    if !is_swapped && !form.is_converted(cx) {
        call(form);
        change(cx, index, |it| it.form = None);
        return Ok(());
    }
    // OpenGL 3.3, section 2.8.
    check_index(cx, index)?;
    Failure::VALUE.unless(matches!(form.size, 1..=4 | BGRA))?;
    Failure::OPERATION.unless(match form.size {
        BGRA => form.is_normalised && (form.ty == UNSIGNED_BYTE || form.is_packed()),
        size => size == 4 || !form.is_packed(),
    })?;
    let (size, ty) = (form.size.min(4), if form.is_converted(cx) { FLOAT } else { form.ty });
    let call: Forward = &|| call(Form { size, ty, ..form });
    if cx.succeeds(call) {
        change(cx, index, |it| it.form = Some(form));
    }
    Ok(())
}

/// `glGetVertexAttrib*`, where the driver's answer would be wrong.
fn parameter(cx: &Layer, index: u32, name: u32) -> Option<Answer> {
    let arrays = cx.own.vertices.arrays.borrow();
    let own = arrays
        .get(&cx.own.vertices.bound.get())
        .and_then(|array| array.get(&index))
        .copied()
        .unwrap_or_default();
    match name {
        VERTEX_ATTRIB_ARRAY_SIZE => Answer::one(own.form?.size),
        VERTEX_ATTRIB_ARRAY_TYPE => Answer::one(own.form?.ty),
        VERTEX_ATTRIB_ARRAY_DIVISOR if cx.lacks(ApiFeature::Divisors) => {
            check_index(cx, index).ok().and(Answer::one(own.divisor))
        }
        _ => None,
    }
}

/// The enabled arrays of the bound vertex array that the driver hasn't been told all about.
pub fn untold(cx: &Layer) -> Vec<(u32, Attribute)> {
    let arrays = cx.own.vertices.arrays.borrow();
    let all = arrays.get(&cx.own.vertices.bound.get()).into_iter().flatten().map(|(index, it)| (*index, *it));
    all.filter(|(index, _)| convert::ask(cx, *index, VERTEX_ATTRIB_ARRAY_ENABLED) != 0).collect()
}

/// A bit for each of those whose components a variant must swap.
pub fn swapped(cx: &Layer, untold: &[(u32, Attribute)]) -> u32 {
    let is_swapped = |it: &Attribute| {
        it.divisor == 0 && it.form.is_some_and(|it| it.size == BGRA && !it.is_converted_now(cx))
    };
    untold.iter().filter(|(_, it)| is_swapped(it)).fold(0, |bits, (index, _)| bits | 1 << index)
}
