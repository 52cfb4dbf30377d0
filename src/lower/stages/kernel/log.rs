//! The array in which an invocation lists its stores.

use super::{function, is_below, set_element, told, with_number};
use crate::glsl::*;
use crate::lower::Lowering;
use crate::plan::KernelValue;

pub struct Entries {
    /// Each entry's address, and then its values.
    pub words: VarId,
    /// The position of the next entry. It is below 0 while those that earlier passes captured go by.
    next: VarId,
    entry_words: u32,
    slots: u32,
    /// Takes an `int` address, which is -1 for a store that is dropped, and a `uint` or a `uvec4`.
    pub append: FunctionId,
}

impl Entries {
    pub fn new(b: &mut Builder, slots: u32, entry_words: u32) -> Self {
        let ty = b.types.array(Type::UINT, slots * entry_words);
        let (words, next) = (
            b.new_global("glfit_log", ty, Storage::Private),
            b.new_global("glfit_next", Type::INT, Storage::Private),
        );
        let parameters =
            [("address", Type::INT), ("value", Type::vector(Scalar::U32, entry_words as u8 - 1))];
        let append = function(b, "glfit_append", parameters, Type::Void, |b, [address, value]| {
            let write = |word: u32| {
                let (slot, own) =
                    (b.var(next), if word == 0 { b.var(address) } else { b.part_of(value, word - 1) });
                let first = with_number(b, slot, BinaryOp::Multiply, entry_words);
                let (position, own) = (with_number(b, first, BinaryOp::Add, word), b.cast(own, Scalar::U32));
                set_element(b, words, position, own)
            };
            let writes = (0..entry_words).map(write).collect();
            let (slot, end, counted) = (b.var(next), b.int(slots), b.var(next));
            let has_room = is_below(b, slot, end);
            vec![
                Stmt::If(vec![(has_room, writes)], Block::new()),
                Stmt::Expr(b.unary(UnaryOp::PostIncrement, counted)),
            ]
        });
        Self { words, next, entry_words, slots, append }
    }

    /// Empties the log. It `has_parts` if several passes capture it.
    pub fn start(&self, b: &mut Builder, cx: &mut Lowering, has_parts: bool) -> Block {
        let skipped = if has_parts { told(b, cx, KernelValue::Skipped) } else { b.int(0) };
        let first = b.unary(UnaryOp::Negate, skipped);
        let mut statements = vec![Stmt::Expr(b.store(self.next, first))];
        for word in 0..self.slots * self.entry_words {
            let (position, nothing) = (b.int(word), b.number(u32::MAX.into(), Scalar::U32));
            statements.push(set_element(b, self.words, position, nothing));
        }
        statements
    }

    /// Gives `word` the value of the last entry that has this `address`, if any has.
    pub fn search(&self, b: &mut Builder, address: VarId, word: VarId) -> Block {
        let test = |slot: u32| {
            let [logged, value] = [0, 1].map(|at| b.part_of(self.words, slot * self.entry_words + at));
            let (wanted, old) = (b.var(address), b.var(word));
            let wanted = b.cast(wanted, Scalar::U32);
            let is_same = b.binary(logged, BinaryOp::Equal, wanted);
            let newest = b.select(is_same, value, old);
            Stmt::Expr(b.store(word, newest))
        };
        (0..self.slots).map(test).collect()
    }
}

/// Whether one pass may not hold all of `log`.
pub fn has_parts(log: &crate::plan::Log) -> bool {
    log.bound.as_constant().is_none_or(|entries| entries > u64::from(log.slots))
}
