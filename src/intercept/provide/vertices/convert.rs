//! Reads vertex arrays back, and gives the driver their elements as floats or as current values.

use super::{Attribute, Form};
use crate::intercept::provide::{Failure, Layer, Outcome, buffers};
use crate::runtime::gl::restore::Restore;
use glow::*;
use std::ffi::c_void;
use std::ops::Range;

/// The most elements of one array that a draw may have converted. Each takes 16 bytes.
const MOST_ELEMENTS: u64 = 1 << 26;

/// What the driver says of an attribute.
pub fn ask(cx: &Layer, index: u32, name: u32) -> u32 {
    let mut value = 0;
    gl!(cx, glGetVertexAttribiv(index, name, &mut value));
    value as u32
}

/// A signed or unsigned integer of `bits` as a fraction, as OpenGL ES has it in its arrays.
fn normalise(value: f64, bits: u32, is_signed: bool) -> f64 {
    (value / (f64::from(bits - u32::from(is_signed)).exp2() - 1.0)).max(-1.0)
}

/// The four components of a word of 10, 10, 10 and 2 bits.
pub fn unpack(word: u32, ty: u32, is_normalised: bool) -> [f64; 4] {
    let is_signed = ty == INT_2_10_10_10_REV;
    [(0, 10), (10, 10), (20, 10), (30, 2)].map(|(start, bits)| {
        let top = word << (32 - start - bits);
        let value =
            if is_signed { f64::from(top as i32 >> (32 - bits)) } else { f64::from(top >> (32 - bits)) };
        if is_normalised { normalise(value, bits, is_signed) } else { value }
    })
}

/// One attribute's array.
struct Array {
    index: u32,
    form: Form,
    /// The form that the driver has for it.
    drivers: Form,
    is_integer: bool,
    buffer: u32,
    pointer: *mut c_void,
    stride: u32,
    divisor: u32,
}

impl Array {
    fn of(cx: &Layer, index: u32, own: Attribute) -> Self {
        let (ask, mut pointer) = (|name| ask(cx, index, name), std::ptr::null_mut());
        gl!(cx, glGetVertexAttribPointerv(index, VERTEX_ATTRIB_ARRAY_POINTER, &mut pointer));
        let drivers = Form {
            size: ask(VERTEX_ATTRIB_ARRAY_SIZE),
            ty: ask(VERTEX_ATTRIB_ARRAY_TYPE),
            is_normalised: ask(VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0,
        };
        let has_divisors = !cx.lacks(crate::caps::ApiFeature::Divisors);
        Self {
            index,
            form: own.form.unwrap_or(drivers),
            drivers,
            is_integer: ask(VERTEX_ATTRIB_ARRAY_INTEGER) != 0,
            buffer: ask(VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
            pointer,
            stride: ask(VERTEX_ATTRIB_ARRAY_STRIDE),
            divisor: if has_divisors { ask(VERTEX_ATTRIB_ARRAY_DIVISOR) } else { own.divisor },
        }
    }

    fn component_bytes(&self) -> usize {
        match self.form.ty {
            BYTE | UNSIGNED_BYTE => 1,
            SHORT | UNSIGNED_SHORT | HALF_FLOAT => 2,
            DOUBLE => 8,
            _ => 4,
        }
    }

    fn element(&self, bytes: &[u8]) -> [f64; 4] {
        let (Form { size, ty, is_normalised }, mut element) = (self.form, [0.0, 0.0, 0.0, 1.0]);
        let is_signed = matches!(ty, BYTE | SHORT | INT);
        for (to, bytes) in element.iter_mut().zip(bytes.chunks_exact(self.component_bytes())) {
            let (bits, mut word) = (8 * bytes.len() as u32, [0; 8]);
            word[..bytes.len()].copy_from_slice(bytes);
            let word = u64::from_ne_bytes(word) >> if cfg!(target_endian = "big") { 64 - bits } else { 0 };
            let integer =
                if is_signed { ((word << (64 - bits)) as i64 >> (64 - bits)) as f64 } else { word as f64 };
            *to = match ty {
                DOUBLE => f64::from_bits(word),
                FLOAT => f32::from_bits(word as u32).into(),
                HALF_FLOAT => half::f16::from_bits(word as u16).into(),
                _ if is_normalised && !self.is_integer && !self.form.is_packed() => {
                    normalise(integer, bits, is_signed)
                }
                _ => integer,
            };
        }
        if self.form.is_packed() {
            element = unpack(element[0] as u32, ty, is_normalised);
        }
        if size == BGRA {
            element.swap(0, 2);
        }
        element
    }

    /// These of its elements, as far as its buffer has them.
    fn read(&self, cx: &Layer, elements: Range<u64>) -> Outcome<Vec<[f64; 4]>> {
        let refuse = |cause: &str| {
            Failure::Refused(format!("a vertex array must be converted for this device, and {cause}"))
        };
        refuse("the draw reaches past its first 67,108,864 elements")
            .unless(elements.end <= MOST_ELEMENTS)?;
        refuse("its buffer has been deleted")
            .unless(self.buffer == 0 || gl!(cx, glIsBuffer(self.buffer)) != 0)?;
        let size =
            self.component_bytes() * if self.form.is_packed() { 1 } else { self.form.size.min(4) as usize };
        let stride = if self.stride == 0 { size } else { self.stride as usize };
        let Some(last) = (elements.end - elements.start).checked_sub(1) else { return Ok(Vec::new()) };
        let (start, len) =
            (self.pointer.wrapping_byte_add(elements.start as usize * stride), last as usize * stride + size);
        let _bound = cx.with_buffer(ARRAY_BUFFER, ARRAY_BUFFER_BINDING, self.buffer);
        let bytes = match self.buffer {
            0 if !self.pointer.is_null() => {
                // SAFETY: without a buffer, GL too would read these bytes.
                unsafe { std::slice::from_raw_parts(start.cast::<u8>(), len) }.to_vec()
            }
            0 => return Err(Failure::OPERATION),
            _ => buffers::bytes(cx, ARRAY_BUFFER, start.addr(), len)?,
        };
        let whole = (0..=last as usize).map_while(|number| bytes.get(number * stride..)?.get(..size));
        Ok(whole.map(|bytes| self.element(bytes)).collect())
    }

    fn point_at(&self, cx: &Layer, buffer: u32, form: Form, stride: u32, pointer: *const c_void) {
        let _bound = cx.with_buffer(ARRAY_BUFFER, ARRAY_BUFFER_BINDING, buffer);
        gl!(
            cx,
            glVertexAttribPointer(
                self.index,
                form.size as i32,
                form.ty,
                form.is_normalised.into(),
                stride as i32,
                pointer
            )
        );
    }

    /// Sets the attribute's current value.
    fn set_current(&self, cx: &Layer, value: [f64; 4]) {
        match self.form.ty {
            _ if !self.is_integer => {
                gl!(cx, glVertexAttrib4fv(self.index, value.map(|it| it as f32).as_ptr()))
            }
            BYTE | SHORT | INT => gl!(cx, glVertexAttribI4iv(self.index, value.map(|it| it as i32).as_ptr())),
            _ => gl!(cx, glVertexAttribI4uiv(self.index, value.map(|it| it as u32).as_ptr())),
        }
    }
}

/// Whether any of `untold` must be read back for a draw.
pub fn is_needed(cx: &Layer, untold: &[(u32, Attribute)]) -> bool {
    untold.iter().any(|(_, it)| it.divisor != 0 || it.form.is_some_and(|form| form.is_converted_now(cx)))
}

/// Runs `draw` with the arrays of `untold` as the driver can take them, for a draw of these `vertices` and `instances`.
/// Where the driver has no divisors, it runs once for each instance, whose number it is given.
pub fn with_arrays(
    cx: &Layer,
    untold: &[(u32, Attribute)],
    (vertices, instances): (Range<u64>, Range<u64>),
    draw: &dyn Fn(Option<u32>) -> Outcome,
) -> Outcome {
    let (mut undo, mut stepped) = (Vec::<Restore<Box<dyn FnMut()>>>::new(), Vec::new());
    for (index, own) in untold.iter().copied() {
        let array = std::rc::Rc::new(Array::of(cx, index, own));
        // OpenGL 4.6, section 10.4.
        let elements = match u64::from(array.divisor) {
            0 => vertices.clone(),
            divisor => instances.start..instances.start + (instances.end - instances.start).div_ceil(divisor),
        };
        if own.divisor != 0 {
            stepped.push((array.read(cx, elements)?, array));
            gl!(cx, glDisableVertexAttribArray(index));
            undo.push(Restore(Box::new(move || gl!(cx, glEnableVertexAttribArray(index)))));
        } else if array.form.is_converted_now(cx) {
            let floats =
                Vec::from_iter(array.read(cx, elements.clone())?.iter().map(|it| it.map(|it| it as f32)));
            let (buffer, size) = (
                cx.own.vertices.converted[index as usize].get_or(|it| gl!(cx, glGenBuffers(1, it))),
                size_of::<[f32; 4]>(),
            );
            let _bound = cx.with_buffer(ARRAY_BUFFER, ARRAY_BUFFER_BINDING, buffer);
            let [start, end] = [elements.start, elements.end].map(|it| (it as usize * size) as isize);
            gl!(cx, glBufferData(ARRAY_BUFFER, end, std::ptr::null(), STREAM_DRAW));
            gl!(
                cx,
                glBufferSubData(ARRAY_BUFFER, start, (floats.len() * size) as isize, floats.as_ptr().cast())
            );
            array.point_at(
                cx,
                buffer,
                Form { size: 4, ty: FLOAT, is_normalised: false },
                0,
                std::ptr::null(),
            );
            undo.push(Restore(Box::new(move || {
                array.point_at(cx, array.buffer, array.drivers, array.stride, array.pointer)
            })));
        }
    }
    if stepped.is_empty() {
        return draw(None);
    }
    // A draw leaves the current value of an enabled array undefined (OpenGL 3.3, section 2.8.3).
    (0..(instances.end - instances.start) as u32).try_for_each(|instance| {
        for (elements, array) in &stepped {
            array.set_current(
                cx,
                elements.get((instance / array.divisor) as usize).copied().unwrap_or_default(),
            );
        }
        draw(Some(instance))
    })
}
