//! A SPIR-V module as a list of instructions.

use super::Refusal;
use crate::DiagnosticKind;
use spirv::Op;

const HEADER_WORDS: usize = 5;
/// The header's word that is above every ID.
const BOUND: usize = 3;
/// The specification's limit on that word.
const MAX_BOUND: u32 = 4_194_303;

/// A header and whole instructions, each with a known opcode.
pub(super) struct Words(Vec<u32>);

impl Words {
    /// Reads a module in either byte order.
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let (words, _) = bytes.as_chunks::<4>();
        let is_magic =
            |order: &fn([u8; 4]) -> u32| words.first().is_some_and(|w| order(*w) == spirv::MAGIC_NUMBER);
        let Some(order) = [u32::from_le_bytes, u32::from_be_bytes].into_iter().find(is_magic) else {
            return Err((
                DiagnosticKind::Syntax,
                "this isn't SPIR-V: it doesn't start with the magic number".into(),
            ));
        };
        let module = Self(words.iter().copied().map(order).collect());
        let whole = match module.0.get(BOUND) {
            Some(..=MAX_BOUND) => {
                HEADER_WORDS + module.instructions().map(|(_, operands)| 1 + operands.len()).sum::<usize>()
            }
            _ => BOUND,
        };
        if whole * 4 != bytes.len() || whole < HEADER_WORDS {
            let at = bytes.len().min(whole * 4);
            return Err((DiagnosticKind::Syntax, format!("the SPIR-V is cut short or damaged at byte {at}")));
        }
        Ok(module)
    }

    /// Each opcode, and its operands.
    pub fn instructions(&self) -> impl Iterator<Item = (Op, &[u32])> {
        let mut rest = self.0.get(HEADER_WORDS..).unwrap_or_default();
        std::iter::from_fn(move || {
            let (first, operands) = rest.split_off(..(rest.first()? >> 16) as usize)?.split_first()?;
            Some((Op::from_u32(first & 0xffff)?, operands))
        })
    }

    /// A module with what `replace` pushes in place of each instruction.
    pub fn rewrite(&self, mut replace: impl FnMut(&mut Self, Op, &[u32])) -> Self {
        let mut module = Self(self.0[..HEADER_WORDS].to_vec());
        self.instructions().for_each(|(op, operands)| replace(&mut module, op, operands));
        module
    }

    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }

    /// Pushes an instruction that has a result of type `ty`, and gives that.
    pub fn push_value(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        self.push(op, &[&[ty, id], operands].concat());
        id
    }

    pub fn new_id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    pub fn into_iter(self) -> impl Iterator<Item = u32> {
        self.0.into_iter()
    }
}

/// The string that `operands` start with. It takes `len() / 4 + 1` of them.
pub(super) fn string(operands: &[u32]) -> Vec<u8> {
    operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}
