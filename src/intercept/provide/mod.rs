//! Makes a provided version true: turns the calls of an app of that version into those of a lesser driver.
//!
//! This layer stands above [`calls`](super::calls), and is to that as an app of the driver's own version which happens to
//! write desktop GLSL. Each call that it makes goes through those rows, so the store follows what the driver really has.
//!
//! Each file has the rows for one family of calls, and then what those rows do. A row is:
//!
//! ```text
//! es [glOne glOther] (first, .., last), gate => handler;
//! ```
//!
//! - `es` marks a row that only an OpenGL ES driver needs.
//! - The names are the registry's, and each stands for all its aliases. `scripts/entry-points` reads them.
//! - The gate is optional, and sees only the arguments. While it is false the call passes, and no context is looked for.
//! - The handler has the current [`Layer`] as `cx`, and gives the function's result or an [`Outcome`] of it. `forward()`
//!   passes the app's call down, under a name that the driver has, and `next((…))` does so with other arguments.
//!
//! A handler runs in an `unsafe` block. The app has promised that its call is valid GL, so that each pointer leads to as
//! much as the specification says.

macro_rules! provided {
    ($names:tt $($($es:ident)? [$($function:ident)+] $pattern:pat $(, $gate:expr)? => $handler:expr;)*) => {
        $(provided!(@row $names (!stringify!($($es)?).is_empty()) [$($function)+] $pattern, (true $(&& $gate)?) => $handler);)*
    };
    (@row ($cx:ident, $next:ident, $forward:ident) $needs_es:tt [$($function:ident)+] $pattern:pat, $gate:expr => $handler:expr) => {
        $(#[allow(unused_variables, unused_mut, unused_parens, unused_unsafe, clippy::unit_arg, clippy::let_unit_value)]
        const _: () = {
            use crate::intercept::entry::function::{Function, Handler, Provider, Slot};
            use crate::intercept::provide::layer::{Layer, Settle};
            type This = crate::intercept::entry::functions::$function;
            type Arguments = <This as Function>::Arguments;
            type Output = <This as Function>::Output;

            #[inline(never)]
            unsafe fn provide(slot: &Slot, arguments: Arguments) -> Output {
                let ($pattern, mut output) = (arguments, None);
                Layer::with_current($needs_es, &mut |$cx| {
                    // If the handler panics, the call isn't made a second time.
                    output = Some(Output::default());
                    // SAFETY: a handler passes on the app's arguments, or others that are as valid.
                    let $next = |arguments: Arguments| unsafe { $cx.call::<This>(arguments) };
                    let $forward: &dyn Fn() -> Output = &|| $next(arguments);
                    // SAFETY: the module's documentation says why.
                    output = Some(Settle::<Output>::settle(unsafe { $handler }, $cx));
                });
                // SAFETY: the caller's promise.
                output.unwrap_or_else(|| unsafe { This::handle(slot, arguments) })
            }

            impl Provider for This {
                #[inline(always)]
                unsafe fn provide(slot: &Slot, arguments: Arguments) -> Output {
                    let $pattern = arguments;
                    let is_open = crate::intercept::entry::watch::PROVIDED.is_up() && $gate;
                    // SAFETY: the caller's promise.
                    unsafe { if is_open { provide(slot, arguments) } else { This::handle(slot, arguments) } }
                }
            }
        };)+
    };
}

/// Makes a call of the layer below: `gl!(cx, glBindBuffer(target, buffer))`. `scripts/entry-points` puts each function that
/// is so called in the registry.
///
/// A call with no pointer is safe, whatever its arguments. This macro is private to the layer, whose pointers are either the
/// app's, in a call as valid as the app's, or lead to as much of its own memory as the other arguments say.
macro_rules! gl {
    ($cx:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        type This = crate::intercept::entry::functions::$function;
        type Arguments = <This as crate::intercept::entry::function::Function>::Arguments;
        // A `match` keeps the arguments' temporaries for the length of the call.
        match std::convert::identity::<Arguments>(($($argument,)*)) {
            // SAFETY: the macro's documentation says why.
            #[allow(unused_unsafe)]
            arguments => unsafe { $cx.call::<This>(arguments) },
        }
    }};
}

mod blending;
mod buffers;
mod draws;
mod fences;
mod framebuffers;
mod get;
mod gl4;
mod layer;
mod names;
mod pixels;
mod queries;
mod saved;
mod switches;
mod texture_buffer;
mod textures;
mod vertices;

use layer::{Failure, Layer, Outcome};

/// The app's own call, passed down.
type Forward<'a, Output = ()> = &'a dyn Fn() -> Output;
