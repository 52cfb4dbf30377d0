//! `glGetUniform*`, where the uniform or the call is of 64-bit numbers that the driver lacks.

use super::in_use;
use crate::Feature;
use crate::intercept::context::{Context, Invalid};
use crate::intercept::entry::arguments::slice_mut;
use crate::intercept::entry::raw;
use crate::reflection::Scalar;

/// Whether the driver has no `glUniform*` or `glGetUniform*` for `scalar`, not even a hidden one.
pub fn lacks_call(cx: &Context, scalar: Scalar) -> bool {
    scalar.bits() == 64
        && !cx.probed.has(if scalar == Scalar::F64 { Feature::Doubles } else { Feature::Int64 })
}

/// The error for a name that isn't a linked program's (OpenGL 4.6, section 7.1).
pub fn check_program(cx: &Context, program: u32) -> Result<(), Invalid> {
    match raw::glIsProgram(program) {
        0 if raw::glIsShader(program) == 0 => Err(Invalid::Value),
        1.. if raw::program_parameter(in_use::for_driver(cx, program), glow::LINK_STATUS) != 0 => Ok(()),
        _ => Err(Invalid::Operation),
    }
}

/// A type in which the app may ask for a uniform. The conversions are those of OpenGL 4.6, section 2.2.2.
pub trait Component: Copy {
    const SCALAR: Scalar;
    fn from_float(value: f64) -> Self;
    fn from_integer(value: i128) -> Self;
}

macro_rules! components {
    ($($ty:ty, $scalar:ident, $round:expr;)*) => {$(
        impl Component for $ty {
            const SCALAR: Scalar = Scalar::$scalar;

            fn from_float(value: f64) -> Self {
                $round(value) as Self
            }

            fn from_integer(value: i128) -> Self {
                value.clamp(Self::MIN as i128, Self::MAX as i128) as Self
            }
        }
    )*};
}

components! {
    f32, F32, f64::from;
    f64, F64, f64::from;
    i32, I32, f64::round;
    u32, U32, f64::round;
    i64, I64, f64::round;
    u64, U64, f64::round;
}

/// Writes the uniform at `location` to `to`, which has so many bytes of `room`. `forward` leaves that to the driver.
///
/// # Safety
///
/// `to` must be null, or have room for the uniform or those bytes.
pub unsafe fn get<T: Component>(
    cx: &Context,
    program: u32,
    location: i32,
    (to, room): (*mut T, i32),
    forward: &dyn Fn(u32, i32),
) {
    let linked = in_use::linked(cx, program);
    let (own, at, split) =
        (in_use::for_driver(cx, program), linked.driver_location(location), linked.split_uniform(location));
    if split.is_none() && !lacks_call(cx, T::SCALAR) {
        return forward(own, at);
    }
    let values = check_program(cx, program).and_then(|()| {
        let (at, count) =
            (glow::NativeUniformLocation(at as u32), split.map_or(1, |it| it.0.as_words().1 as usize));
        let (ty, words) = linked
            .program(cx)
            .uniforms(cx.driver())
            .read(cx.driver(), at, count)
            .ok_or(Invalid::Operation)?;
        let scalar = split.map_or(ty, |it| it.0).scalar;
        let values = Vec::from_iter(
            words.chunks(scalar.bits() as usize / 32).map(|words| convert::<T>(scalar, words)),
        );
        (size_of_val(&values[..]) as i64 <= room.into()).then_some(values).ok_or(Invalid::Operation)
    });
    match values {
        Ok(values) => {
            // SAFETY: the caller's promise.
            let to = unsafe { slice_mut(to, values.len()) };
            to.iter_mut().zip(values).for_each(|(to, value)| *to = value);
        }
        Err(error) => cx.raise(error),
    }
}

fn convert<T: Component>(scalar: Scalar, words: &[u32]) -> T {
    let bits = words.iter().rfold(0, |high, word| high << 32 | u64::from(*word));
    match scalar {
        Scalar::F32 => T::from_float(f32::from_bits(words[0]).into()),
        Scalar::F64 => T::from_float(f64::from_bits(bits)),
        Scalar::I32 => T::from_integer((words[0] as i32).into()),
        Scalar::I64 => T::from_integer((bits as i64).into()),
        _ => T::from_integer(bits.into()),
    }
}
