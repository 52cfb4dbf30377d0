//! The GLSL compiler: from text in any dialect to a typed tree, and from the tree to text.
//!
//! [`compile()`] preprocesses, parses, checks and links a program's sources. The passes in
//! [`crate::lower`] then fit the tree to a target, and [`print()`] writes it out.

mod aggregates;
mod builtins;
mod compile;
mod dialect;
mod files;
mod fold;
mod keywords;
mod layout;
pub mod limits;
mod link;
mod names;
mod number;
pub mod overrides;
mod parse;
mod preprocess;
mod print;
mod qualifiers;
mod reading;
mod report;
mod shadertoy;
mod token;
mod tree;
mod types;
mod validate;

pub use aggregates::{Array, ArrayId, Member, Struct, StructId, StructKind, Types};
pub use builtins::{Builtin, BuiltinVar, Era, Gate, Passing, Signature, VariableRow};
pub use compile::{Job, check, compile, import, import_all};
pub use dialect::Dialect;
#[cfg(feature = "wgsl")]
pub use files::line_starts;
pub use files::{Files, Span};
pub use fold::Value;
pub use layout::{BlockLayout, Packing};
#[cfg(feature = "wgsl")]
pub use link::check_layout;
pub use link::link_stages;
pub use names::{Name, NameMap, Names};
pub use print::print;
pub use qualifiers::{Flags, Key, KeyKind, Layout, Precision, Qualifiers};
pub use report::{Problem, Report, UnreadExtensions};
pub use tree::*;
pub use types::{Dim, Scalar, Separate, Texture, Type, ValueType};
pub use validate::validate;

use preprocess::Preprocessed;
