//! A position in a block whose bytes are kept as words.

use super::Placement;
use crate::glsl::*;
use crate::vulkan::bits;
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Place<'l> {
    pub ty: Type,
    placement: &'l Placement,
    /// The part of the offset in bytes that is constant.
    pub offset: u32,
    /// The rest: `int`s that may be copied, each with its stride.
    pub indices: SmallVec<[(ExprId, u32); 2]>,
    /// The bytes between a vector's components, where it is a column of a row-major matrix.
    spread: Option<u32>,
}

/// The type of the words that hold a `ty`. Floats alone or `int`s alone need no bit casts, which old
/// targets lack.
pub fn word_type(ty: Type, types: &Types) -> Scalar {
    let is_all = |scalar: &Scalar| !types.holds(ty, &|part| part.scalar().is_some_and(|own| own != *scalar));
    [Scalar::F32, Scalar::I32].into_iter().find(is_all).unwrap_or(Scalar::U32)
}

impl<'l> Place<'l> {
    pub fn whole(ty: Type, placement: &'l Placement) -> Self {
        Self { ty, placement, offset: 0, indices: SmallVec::new(), spread: None }
    }

    fn width(&self) -> u32 {
        self.ty.scalar().map_or(0, |scalar| scalar.bits() / 8)
    }

    /// The bytes from each part of an array, matrix or vector to the next.
    pub fn stride(&self) -> u32 {
        match *self.placement {
            Placement::Array { stride, .. } | Placement::Matrix { stride, row_major: false } => stride,
            _ => self.spread.unwrap_or(self.width()),
        }
    }

    /// `None` for the member of an empty struct.
    pub fn part(&self, position: u32, types: &Types) -> Option<Self> {
        let step = position.saturating_mul(self.stride());
        let (placement, step, spread) = match self.placement {
            Placement::Struct(fields) => {
                fields.get(position as usize).map(|it| (&it.placement, it.offset, None))?
            }
            Placement::Array { element, .. } => (&**element, step, None),
            Placement::Matrix { stride, row_major: true } => (&Placement::Dense, step, Some(*stride)),
            _ => (&Placement::Dense, step, None),
        };
        let ty = types
            .indexed(self.ty)
            .map_or_else(|| types.members(self.ty)[position as usize].ty, |it| it.element);
        let offset = self.offset.saturating_add(step).min(i32::MAX as u32);
        Some(Self { ty, placement, offset, indices: self.indices.clone(), spread })
    }

    /// Whether the part of the offset that isn't constant is a multiple of `unit`.
    pub fn moves_by(&self, unit: u32) -> bool {
        self.indices.iter().all(|(_, stride)| stride.is_multiple_of(unit))
    }

    /// The offset in units of `unit` bytes, which is a power of two.
    pub fn position(&self, b: &mut Builder, unit: u32) -> ExprId {
        let divisor = if self.moves_by(unit) { unit } else { 1 };
        let mut terms = Vec::new();
        for &(index, stride) in &self.indices {
            let (index, factor) = (b.copy(index), b.int(stride / divisor));
            terms.push(if stride == divisor { index } else { b.binary(index, BinaryOp::Multiply, factor) });
        }
        terms.extend((terms.is_empty() || self.offset >= divisor).then(|| b.int(self.offset / divisor)));
        let (sum, rest) = (b.chain(BinaryOp::Add, terms), b.int(unit / divisor));
        if divisor == unit { sum } else { b.binary(sum, BinaryOp::Divide, rest) }
    }

    /// Which unit of `unit` bytes it is in, within its stretch of `period` bytes.
    pub fn within(&self, b: &mut Builder, unit: u32, period: u32) -> ExprId {
        if self.moves_by(period) {
            return b.int(self.offset % period / unit);
        }
        let (position, mask) = (self.position(b, unit), b.int(period / unit - 1));
        b.binary(position, BinaryOp::BitAnd, mask)
    }

    /// How far up its word a narrow scalar is, in bits.
    pub fn shift(&self, b: &mut Builder) -> ExprId {
        let (byte, eight) = (self.within(b, 1, 4), b.int(8));
        let shift = b.binary(byte, BinaryOp::Multiply, eight);
        b.folded(shift).unwrap_or(shift)
    }

    /// The places of the words that hold a scalar.
    pub fn words(&self) -> impl Iterator<Item = Self> {
        (0..self.width().div_ceil(4)).map(|at| Self { offset: self.offset + 4 * at, ..self.clone() })
    }

    /// The value here, given the `word` at a place.
    pub fn load(&self, b: &mut Builder, word: &mut dyn FnMut(&mut Builder, &Self) -> ExprId) -> ExprId {
        let Some(scalar) = self.ty.scalar().filter(|_| self.ty.is_scalar()) else {
            let mut parts = Vec::new();
            for position in 0..b.part_count(self.ty) {
                let Some(part) = self.part(position, b.types) else { return b.zero(self.ty) };
                parts.push(part.load(b, word));
            }
            return b.construct(self.ty, &parts);
        };
        let mut words: SmallVec<[ExprId; 2]> = self.words().map(|place| word(b, &place)).collect();
        if b[words[0]].ty == self.ty {
            return words[0];
        }
        if scalar.bits() < 32 {
            let shift = self.shift(b);
            words[0] = b.binary(words[0], BinaryOp::ShiftRight, shift);
        }
        bits::decode(b, &words, scalar)
    }
}
