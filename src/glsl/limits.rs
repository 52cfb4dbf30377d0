//! The limits that keep time, memory and stack bounded on any input. `docs/glsl.md` lists them.

/// Bytes of source in one program, includes and all.
pub const SOURCE_BYTES: usize = 8 << 20;
/// Tokens in one shader; also the tokens that its macros may handle.
pub const TOKENS: usize = 4 << 20;
/// Depth of `#include`.
pub const INCLUDE_DEPTH: usize = 64;
/// Depth of statements and expressions together; also of macro arguments, and of `#if`.
/// A chain such as `a + b + c` or `else if` has a depth of one, however long it is.
pub const NESTING: usize = 200;
/// Elements in one array.
pub const ARRAY_LENGTH: u32 = 1 << 20;
/// Scalars in one value.
pub const COMPONENTS: u64 = 1 << 21;
/// Expressions in one stage, after lowering.
pub const EXPRESSIONS: usize = 4 << 20;
/// Errors reported in one run, and likewise warnings.
pub const DIAGNOSTICS: usize = 50;
/// Levels of structs and arrays in one type.
pub const TYPE_NESTING: usize = 32;
/// Members of one struct or block.
pub const MEMBERS: usize = 16384;
/// Overloads of one function, and likewise blocks in one shader.
pub const ALIKE: usize = 1024;
