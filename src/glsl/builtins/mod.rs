//! The built-in functions and variables, as tables that serve sources and targets alike.

mod fixed_function;
mod functions;
mod gate;
mod signature;
mod variables;

pub use functions::Builtin;
pub use gate::{Era, Gate};
pub use signature::{Passing, Signature};
pub use variables::{BuiltinVar, VariableRow};
