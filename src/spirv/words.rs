//! A module's bytes as instructions.

use crate::{Diagnostic, DiagnosticKind};
use spirv::Op;
use std::sync::LazyLock;

pub const HEADER_WORDS: usize = 5;
/// The specification's limit on the header's bound (section 2.17).
const MOST_IDS: u32 = 4_194_303;
const MOST_BYTES: usize = 16 << 20;

/// The opcodes of the core specification, for which a table is quicker than [`Op::from_u32`].
static CORE: LazyLock<[Option<Op>; 512]> =
    LazyLock::new(|| std::array::from_fn(|code| Op::from_u32(code as u32)));

#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub op: Op,
    pub operands: &'m [u32],
    /// The position of its first word.
    pub at: usize,
}

impl Instruction<'_> {
    /// The position of the next instruction.
    pub fn end(&self) -> usize {
        self.at + 1 + self.operands.len()
    }
}

/// A header and whole instructions, each with a known opcode.
pub struct Words(Vec<u32>);

impl Words {
    /// Reads a module in either byte order.
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let syntax = |message: String| Err(Diagnostic::error(DiagnosticKind::Syntax, message));
        if bytes.len() > MOST_BYTES {
            let message = format!("the module is larger than {} MiB", MOST_BYTES >> 20);
            return Err(Diagnostic::error(DiagnosticKind::Limit, message));
        }
        let (chunks, _) = bytes.as_chunks::<4>();
        let words = Self(match chunks.first().map(|first| u32::from_le_bytes(*first)) {
            Some(spirv::MAGIC_NUMBER) => chunks.iter().copied().map(u32::from_le_bytes).collect(),
            Some(magic) if magic.swap_bytes() == spirv::MAGIC_NUMBER => {
                chunks.iter().copied().map(u32::from_be_bytes).collect()
            }
            _ => return syntax("this isn't SPIR-V: it doesn't start with the magic number".into()),
        });
        let whole = match words.0[..] {
            [_, _, _, ..=MOST_IDS, _, ..] => {
                words.from(HEADER_WORDS).last().map_or(HEADER_WORDS, |it| it.end())
            }
            _ => 3,
        };
        if whole * 4 != bytes.len() || whole < HEADER_WORDS {
            return syntax(format!(
                "the SPIR-V is cut short or damaged at byte {}",
                bytes.len().min(whole * 4)
            ));
        }
        Ok(words)
    }

    /// The number that every ID is below.
    pub fn bound(&self) -> u32 {
        self.0[3]
    }

    /// The instructions from the one at the position `at` on.
    #[inline]
    pub fn from(&self, mut at: usize) -> impl Iterator<Item = Instruction<'_>> {
        let core = &*CORE;
        std::iter::from_fn(move || {
            let first = *self.0.get(at)?;
            let operands = self.0.get(at + 1..at + (first >> 16) as usize)?;
            let op =
                core.get(first as usize & 0xffff).map_or_else(|| Op::from_u32(first & 0xffff), |op| *op)?;
            let instruction = Instruction { op, operands, at };
            at = instruction.end();
            Some(instruction)
        })
    }

    /// The instruction at a position that an earlier pass has noted.
    pub fn at(&self, at: usize) -> Instruction<'_> {
        self.from(at).next().expect("an instruction starts there")
    }
}

/// The string that `operands` start with, up to `most` bytes of it, and the operands after those.
pub fn string(operands: &[u32], most: usize) -> (String, &[u32]) {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    let bytes = Vec::from_iter(bytes.take(most));
    (String::from_utf8_lossy(&bytes).into_owned(), operands.get(bytes.len() / 4 + 1..).unwrap_or_default())
}
