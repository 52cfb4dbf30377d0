//! Reads SPIR-V for Vulkan straight into the typed tree.
//!
//! [`Module::parse`] makes one pass over the words, and notes where things are. A [`Reader`](reader::Reader)
//! then builds one entry point's stage: [`declare`] has the types, constants and variables, and [`code`] the
//! functions that the entry point reaches. What is left of Vulkan's model, [`crate::vulkan`] puts in GL's terms.
//!
//! Nothing trusts the module to be valid. Every operand's type is checked before a node is built on it.

mod code;
mod declare;
mod id_map;
mod lines;
mod module;
mod reader;
mod stage;
mod words;

pub(crate) use lines::{name_module, whole_module};
pub(crate) use module::Module;
pub(crate) use stage::{read_stage, settle_tessellation};

type Read<T> = Result<T, crate::glsl::Problem>;

/// An `<id>`.
type Id = u32;
