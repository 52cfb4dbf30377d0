//! The limits that keep time, memory and stack bounded on any input. `docs/limits.md` lists them.

use super::{Builder, Problem};

/// Bytes of source in one program, includes and all.
pub const SOURCE_BYTES: usize = 8 << 20;
/// Tokens in one shader; also the tokens that its macros may handle.
pub const TOKENS: usize = 2 << 20;
/// Depth of `#include`.
pub const INCLUDE_DEPTH: usize = 64;
/// Depth of statements and expressions together; also of macro arguments, and of `#if`.
/// A chain such as `a + b + c` or `else if` has a depth of one, however long it is.
pub const NESTING: usize = 200;
/// Elements in one array.
pub const ARRAY_LENGTH: u32 = 1 << 20;
/// Scalars in one value.
pub const COMPONENTS: u64 = 1 << 21;
/// Both of those, in a storage block, whose values no code has to spell out. Sizes in bytes stay below 2^31.
pub const IN_BUFFER: u32 = 1 << 26;
/// Scalars in the constant arrays and structs that one stage builds, compares or names.
pub const CONSTANT_SCALARS: u64 = 4 << 20;
/// Bytes in a name, as GLSL ES has it.
pub const NAME_BYTES: usize = 1024;
/// Bytes in the path by which GL knows a part of a uniform.
pub const PATH_BYTES: usize = 3 * NAME_BYTES;
/// The inputs, outputs and opaque uniforms of one stage.
pub const CONNECTIONS: u64 = 4096;
/// The scalars and opaque values in those.
pub const CONNECTED_SCALARS: u64 = 1 << 16;
/// Expressions in one stage, after lowering.
pub const EXPRESSIONS: usize = 4 << 20;
/// Bytes of text for one stage.
pub const OUTPUT_BYTES: usize = 64 << 20;
/// Errors reported in one run, and likewise warnings.
pub const DIAGNOSTICS: usize = 50;
/// Levels of structs and arrays in one type.
pub const TYPE_NESTING: usize = 32;
/// Members of one struct or block, with theirs.
pub const MEMBERS: usize = 16384;
/// Overloads of one function. Likewise, in one stage: blocks, and declarations that revise another or that
/// leave a size open.
pub const ALIKE: usize = 1024;

impl Builder<'_> {
    /// Refuses a stage that has grown too large. A pass that writes much code for each expression asks as it goes.
    pub fn check_growth(&self) -> Result<(), Problem> {
        match self.size() {
            ..=EXPRESSIONS => Ok(()),
            _ => Err(Problem::limit(self.span, "the number of expressions after translation", EXPRESSIONS)),
        }
    }
}

/// The subroutines of a stage, and the locations of its subroutine uniforms: the least that OpenGL promises.
pub const SUBROUTINES: usize = 256;
pub const SUBROUTINE_LOCATIONS: usize = 1024;
