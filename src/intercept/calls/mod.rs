//! What glfit does when the app calls each function that it wraps.
//!
//! Each file has the rows for one family of calls, and then what those rows do. A row is:
//!
//! ```text
//! supplied [glOne glOther] (first, .., last), gate => handler;
//! ```
//!
//! - `supplied` marks functions that work though the driver lacks them.
//! - The names are the registry's, and each stands for all its aliases. `scripts/entry-points` reads them.
//! - The pattern takes the arguments apart.
//! - While the gate is false, the call goes straight to the driver. It is mostly a [`Watch`](super::entry::watch).
//! - The handler has the current context as `cx`. `forward()` makes the app's call of the driver, and `next((…))` makes it
//!   with other arguments. `This` is the function's type in the registry.
//!
//! A handler runs in an `unsafe` block. The app has promised that its call is valid GL, so that each pointer leads to as
//! much as the specification says.

macro_rules! handlers {
    ($names:tt $($($supplied:ident)? [$($function:ident)+] $pattern:pat, $gate:expr => $handler:expr;)*) => {
        $(handlers!(@row $names (!stringify!($($supplied)?).is_empty()) [$($function)+] $pattern, $gate => $handler);)*
    };
    (@row ($cx:ident, $next:ident, $forward:ident) $is_supplied:tt [$($function:ident)+] $pattern:pat, $gate:expr => $handler:expr) => {
        $(#[allow(unused_variables, unused_mut, unused_parens, unused_unsafe, clippy::unit_arg, clippy::let_unit_value)]
        const _: () = {
            use crate::intercept::entry::function::{self, Function, Handler};
            type This = crate::intercept::entry::functions::$function;
            type Arguments = <This as Function>::Arguments;
            type Output = <This as Function>::Output;

            /// Apart from the gate, so that the way straight to the driver needs no stack.
            #[inline(never)]
            unsafe fn handle(slot: &function::Slot, arguments: Arguments) -> Output {
                let ($pattern, is_forwarded, mut output) = (arguments, std::cell::Cell::new(false), None);
                let $next = |arguments: Arguments| {
                    is_forwarded.set(true);
                    // SAFETY: a handler passes on the app's arguments, or others that are as valid.
                    unsafe { This::call(slot, arguments) }
                };
                let $forward: &dyn Fn() -> Output = &|| $next(arguments);
                // SAFETY: the module's documentation says why.
                crate::intercept::context::current::with_context(&mut |$cx| output = Some(unsafe { $handler }));
                output.unwrap_or_else(|| if is_forwarded.get() { Output::default() } else { $forward() })
            }

            impl Handler for This {
                const IS_SUPPLIED: bool = $is_supplied;

                #[inline(always)]
                unsafe fn handle(slot: &function::Slot, arguments: Arguments) -> Output {
                    let $pattern = arguments;
                    // SAFETY: the caller's promise.
                    unsafe { if bool::from($gate) { handle(slot, arguments) } else { This::call(slot, arguments) } }
                }
            }
        };)+
    };
}

mod blend;
mod blocks;
mod buffers;
mod compute;
mod draws;
mod es31;
mod framebuffers;
mod interface;
mod layers;
mod lists;
mod multiview;
mod names;
mod opaque;
mod patches;
mod pipelines;
mod primitives;
mod programs;
mod queries;
mod state;
mod subroutines;
mod textures;
mod uniforms;
mod vertex_arrays;
mod wide_attributes;

pub(super) use primitives::uncounted;

/// The app's own call, made of the driver.
type Forward<'a, Output = ()> = &'a dyn Fn() -> Output;
