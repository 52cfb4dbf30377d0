//! `glUniform*` and `glProgramUniform*`, for the programs whose uniforms have moved, have other types, or are mirrored.

use super::{in_use, pipelines, wide};
use crate::Program;
use crate::intercept::context::records::LinkedKind;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::slice;
use crate::reflection::{Scalar, ValueType};
use crate::runtime::gl::uniform;

/// What one call sets.
pub struct Values<'a> {
    count: usize,
    /// Their type and their words, unless the call is of another kind.
    typed: Option<(ValueType, &'a [u32])>,
    /// Whether matrices are by rows.
    is_transposed: bool,
    is_count_negative: bool,
}

/// The type that a function such as `glUniform3fv` or `glProgramUniformMatrix2x4dvEXT` sets. A handle has none.
pub const fn type_set_by(function: &str) -> Option<ValueType> {
    let mut rest = function.as_bytes();
    while let [first, others @ ..] = rest
        && !first.is_ascii_digit()
    {
        rest = others;
    }
    let is_matrix = function.as_bytes()[function.len() - rest.len() - 1] == b'x';
    let (columns, rows, rest) = match rest {
        [columns @ b'2'..=b'4', b'x', rows, rest @ ..] => (*columns, *rows, rest),
        [side @ b'1'..=b'4', rest @ ..] => (if is_matrix { *side } else { b'1' }, *side, rest),
        _ => return None,
    };
    let scalar = match rest {
        [b'f', ..] => Scalar::F32,
        [b'd', ..] => Scalar::F64,
        [b'i', b'6', ..] => Scalar::I64,
        [b'u', b'i', b'6', ..] => Scalar::U64,
        [b'i', ..] => Scalar::I32,
        _ => Scalar::U32,
    };
    Some(ValueType { scalar, columns: columns - b'0', rows: rows - b'0' })
}

impl<'a> Values<'a> {
    /// # Safety
    ///
    /// `data` must be null, or have `count` elements of the type `ty`.
    pub unsafe fn new<T>(ty: Option<ValueType>, count: i32, is_transposed: bool, data: *const T) -> Self {
        let (is_count_negative, count) = (count < 0, usize::try_from(count).unwrap_or_default());
        let ty = ty.filter(|_| !data.is_null() && data.cast::<u32>().is_aligned());
        let len = |ty: ValueType| count * usize::from(ty.columns * ty.rows) * size_of::<T>() / 4;
        // SAFETY: the caller's promise.
        let typed = ty.map(|ty| (ty, unsafe { slice(data.cast(), len(ty)) }));
        Self { count, is_transposed, is_count_negative, typed }
    }

    /// The words, with each matrix by columns.
    fn by_columns(&self) -> Vec<u32> {
        let Some((ty, words)) = self.typed else { return Vec::new() };
        let (columns, rows, size) =
            (usize::from(ty.columns), usize::from(ty.rows), ty.scalar.bits() as usize / 32);
        let transposed = |at: usize| at - at % (columns * rows) + at % rows * columns + at / rows % columns;
        let source =
            |at: usize| if self.is_transposed { transposed(at / size) * size + at % size } else { at };
        (0..words.len()).map(|at| words[source(at)]).collect()
    }
}

/// Sets the uniform at `location` of `program`, or else of the program in use. `call` makes the app's own call
/// with another program and location.
pub fn set(cx: &Context, program: Option<u32>, location: i32, values: Values, call: &dyn Fn(u32, i32)) {
    let linked = || program.map_or_else(|| in_use::for_uniforms(cx), |program| in_use::linked(cx, program));
    // The driver refuses any other type for words by itself.
    let may_be_split = values.typed.is_some_and(|(ty, _)| ty.scalar.bits() == 64 || ty.scalar == Scalar::U32);
    let split = may_be_split.then(|| linked().split_uniform(location)).flatten();
    if split.is_some() || values.typed.is_some_and(|(ty, _)| wide::lacks_call(cx, ty.scalar)) {
        set_words(cx, program, location, values, split).unwrap_or_else(|error| cx.raise(error));
    } else {
        set_in_driver(cx, program, location, values, call);
    }
}

/// Sets a uniform of 64-bit numbers, which is an array or not, as its words; or gives the error of OpenGL 4.6, section 7.6.1.
fn set_words(
    cx: &Context,
    program: Option<u32>,
    location: i32,
    values: Values,
    split: Option<(ValueType, bool)>,
) -> Result<(), Invalid> {
    program.map(|program| wide::check_program(cx, program)).transpose()?;
    let ty = match (split, values.typed) {
        _ if values.is_count_negative => return Err(Invalid::Value),
        (Some((ty, is_array)), Some((given, _))) if given == ty && (is_array || values.count <= 1) => ty,
        _ if location == -1 => return Ok(()),
        _ => return Err(Invalid::Operation),
    };
    let ((part, parts), words) = (ty.as_words(), values.by_columns());
    // SAFETY: the context is current, and has `glProgramUniform*` if the app's call is one that gets here.
    let call = |own, at: i32| unsafe {
        let own = std::num::NonZeroU32::new(own).map(glow::NativeProgram);
        uniform::set_in(cx.shim.gl(), own, &glow::NativeUniformLocation(at as u32), part, &words)
    };
    let values = Values {
        count: values.count * parts as usize,
        typed: Some((part, &words)),
        is_transposed: false,
        ..values
    };
    set_in_driver(cx, program, location, values, &call);
    Ok(())
}

fn set_in_driver(cx: &Context, program: Option<u32>, location: i32, values: Values, call: &dyn Fn(u32, i32)) {
    match cx.advertised.is_es_31.then(|| program.or_else(|| pipelines::active_program(cx))).flatten() {
        Some(program) => set_by_use(cx, program, location, values).unwrap_or_else(|error| cx.raise(error)),
        None => set_as_called(cx, program, location, values, call),
    }
}

/// `glProgramUniform*`, where the driver lacks it.
fn set_by_use(cx: &Context, program: u32, location: i32, values: Values) -> Result<(), Invalid> {
    pipelines::stages_of(cx, program)?;
    let Some((ty, _)) = values.typed.filter(|_| !values.is_count_negative) else {
        return if values.is_count_negative { Err(Invalid::Value) } else { Ok(()) };
    };
    let words = values.by_columns();
    let _in_use = pipelines::use_briefly(cx, program);
    let values = Values { typed: Some((ty, &words)), is_transposed: false, ..values };
    // SAFETY: the context is current, and the program is in use. The driver checks the location and the type.
    let call = |_, at: i32| unsafe {
        uniform::set_in(cx.shim.gl(), None, &glow::NativeUniformLocation(at as u32), ty, &words)
    };
    set_as_called(cx, None, location, values, &call);
    Ok(())
}

fn set_as_called(
    cx: &Context,
    program: Option<u32>,
    location: i32,
    mut values: Values,
    call: &dyn Fn(u32, i32),
) {
    values.typed.take_if(|_| values.is_transposed);
    let given = program.map_or(0, |program| in_use::for_driver(cx, program));
    if program.is_some_and(|program| program != given) {
        return call(given, location);
    }
    let linked = program.map_or_else(|| in_use::for_uniforms(cx), |program| in_use::linked(cx, program));
    let location = linked.driver_location(location);
    match (&linked.kind, values.typed) {
        (LinkedKind::Translated { program: translated, retyped, .. }, Some((ty, words)))
            if program.is_none()
                && retyped
                    .get(&location)
                    .is_some_and(|name| set_retyped(cx, translated, name, location, ty, words)) =>
        {
            return translated.known_uniforms().iter_mut().for_each(|uniforms| uniforms.forget());
        }
        _ => call(given, location),
    }
    if let Some(mut uniforms) = linked.known_program().and_then(Program::known_uniforms) {
        // A call that is compiled into a display list may not have been carried out.
        let typed = values.typed.filter(|_| !cx.is_listing());
        uniforms.follow(glow::NativeUniformLocation(location as u32), values.count, typed);
    }
}

/// Sets a uniform of the program in use that the driver holds in another type than `ty`, and returns whether it has.
fn set_retyped(
    cx: &Context,
    program: &Program,
    name: &str,
    location: i32,
    ty: ValueType,
    words: &[u32],
) -> bool {
    if ty.scalar == Scalar::U32 {
        let (at, signed) =
            (glow::NativeUniformLocation(location as u32), ValueType { scalar: Scalar::I32, ..ty });
        // SAFETY: the context is current, and the program is in use.
        unsafe { uniform::set_in(cx.shim.gl(), None, &at, signed, words) };
        return true;
    }
    let matrix = cx.shim.matrix_uniform(program, name).filter(|_| ty.columns > 1);
    matrix.is_some_and(|matrix| {
        cx.shim.set_matrices(&matrix, &Vec::from_iter(words.iter().copied().map(f32::from_bits))).is_ok()
    })
}

/// Follows a call that gives one of the blocks of `program` another binding point.
pub fn rebound_block(cx: &Context, program: u32) {
    let linked = in_use::linked(cx, program);
    linked
        .known_program()
        .and_then(Program::known_uniforms)
        .iter_mut()
        .for_each(|uniforms| uniforms.forget_blocks());
}

/// The driver's program and location for the app's.
pub fn for_driver(cx: &Context, program: u32, location: i32) -> (u32, i32) {
    (in_use::for_driver(cx, program), in_use::linked(cx, program).driver_location(location))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_functions_name_tells_its_type() {
        for (name, scalar, columns, rows) in [
            ("glUniform1i", Scalar::I32, 1, 1),
            ("glUniform3uiv", Scalar::U32, 1, 3),
            ("glProgramUniform4dEXT", Scalar::F64, 1, 4),
            ("glUniform2ui64vARB", Scalar::U64, 1, 2),
            ("glUniform2i64NV", Scalar::I64, 1, 2),
            ("glUniformMatrix3fv", Scalar::F32, 3, 3),
            ("glProgramUniformMatrix2x4dvEXT", Scalar::F64, 2, 4),
        ] {
            assert_eq!(type_set_by(name), Some(ValueType { scalar, columns, rows }), "{name}");
        }
        assert_eq!(type_set_by("glUniformHandleui64ARB"), None);
    }
}
