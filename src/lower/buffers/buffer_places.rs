//! Turns the accesses to a block into byte offsets, for the passes that keep its bytes as words.

use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::control::clamp_indices;
use crate::lower::rewrite::retype::part_of_copy;

/// The most scalars that are read or written at once, each by code of its own.
const MOST_SCALARS: u64 = 4096;

/// Where a value is in a block.
#[derive(Clone, Copy)]
pub struct Place {
    pub ty: Type,
    /// Which of an array of blocks. It may be copied.
    pub element: Option<ExprId>,
    /// The part of the offset in bytes that is constant.
    pub offset: u32,
    /// The rest: an `int` that may be copied.
    moved: Option<ExprId>,
    /// Whether the rest is a multiple of 16.
    pub is_aligned: bool,
    packing: Packing,
    /// The bytes between a vector's components, where it is a column of a row-major matrix.
    spread: Option<u32>,
}

impl Place {
    /// The member at `position` of the block `variable`, whose layout is `members`.
    pub fn of_member(b: &Builder, variable: VarId, members: &BlockLayout, position: u32) -> Self {
        let member = &b.types.members(b[variable].ty)[position as usize];
        let packing = Packing::of_member(&b[variable].qualifiers.layout, member);
        let offset = members.offsets[position as usize];
        Self { ty: member.ty, element: None, offset, moved: None, is_aligned: true, packing, spread: None }
    }

    /// The bytes that it takes, with one element in an array of run-time length.
    pub fn size(&self, b: &Builder) -> u32 {
        self.packing.extent(self.ty, b.types).size
    }

    /// The bytes from each part of an array, matrix or vector to the next.
    pub fn stride(&self, b: &Builder) -> u32 {
        match self.ty.value() {
            Some(shape) if shape.columns == 1 => self.spread.unwrap_or(shape.scalar.bits() / 8),
            Some(shape) if self.packing.row_major => shape.scalar.bits() / 8,
            _ => self.packing.extent(self.ty, b.types).stride,
        }
    }

    pub fn part(self, b: &Builder, position: u32) -> Self {
        let Some(array) = b.types.indexed(self.ty) else {
            let members = b.types.members(self.ty);
            let offset = self.offset + self.packing.structure(members, b.types).0[position as usize];
            return Self { ty: members[position as usize].ty, offset, ..self };
        };
        let is_spread = self.ty.is_matrix() && self.packing.row_major;
        let spread = is_spread.then(|| self.packing.extent(self.ty, b.types).stride);
        let offset = self.offset.saturating_add(position.saturating_mul(self.stride(b)));
        Self { ty: array.element, offset, spread, ..self }
    }

    fn indexed(self, b: &mut Builder, index: ExprId, steps: &mut Vec<ExprId>) -> Self {
        if let Some(position) = b.as_integer(index) {
            return self.part(b, position as u32);
        }
        let stride = self.stride(b);
        let (index, factor) = (b.cast(index, Scalar::I32), b.int(stride));
        let further = b.binary(index, BinaryOp::Multiply, factor);
        let sum = b.chain(BinaryOp::Add, self.moved.into_iter().chain([further]));
        let is_aligned = self.is_aligned && stride.is_multiple_of(16);
        Self { moved: Some(b.share(sum, steps)), is_aligned, ..self.part(b, 0) }
    }

    /// The offset in units of `unit` bytes, modulo `period` bytes if there is one. Both are powers of two.
    pub fn position(&self, b: &mut Builder, unit: u32, period: Option<u32>) -> ExprId {
        let is_known = self.is_aligned && period.is_some();
        let Some(moved) = self.moved.filter(|_| !is_known) else {
            return b.int(period.map_or(self.offset, |period| self.offset % period) / unit);
        };
        let mut position = b.copy(moved);
        let operations = [
            (BinaryOp::Add, self.offset),
            (BinaryOp::BitAnd, period.map_or(0, |period| period - 1)),
            (BinaryOp::ShiftRight, unit.ilog2()),
        ];
        for (op, operand) in operations.into_iter().filter(|operation| operation.1 != 0) {
            let operand = b.int(operand);
            position = b.binary(position, op, operand);
        }
        position
    }

    /// Whether its components have 64 bits.
    pub fn has_pairs(&self) -> bool {
        self.ty.scalar().is_some_and(|scalar| scalar.bits() == 64)
    }

    /// The low and the high word of such a scalar.
    fn words(self) -> [Self; 2] {
        [0, 4].map(|bytes| Self { ty: Type::UINT, offset: self.offset.saturating_add(bytes), ..self })
    }

    /// Whether it is a scalar, or a vector whose components are next to each other.
    fn is_dense(&self) -> bool {
        self.ty.value().is_some_and(|shape| shape.columns == 1 && self.spread.is_none())
    }

    /// The value here, given a way to `read` a scalar or a dense vector.
    pub fn load(self, b: &mut Builder, read: &mut dyn FnMut(&mut Builder, Self) -> ExprId) -> ExprId {
        if self.is_dense() {
            return read(b, self);
        }
        let parts: Vec<_> = (0..b.part_count(self.ty)).map(|at| self.part(b, at).load(b, read)).collect();
        b.construct(self.ty, &parts)
    }

    /// Has `write` store each scalar of `value`, which may be copied. One of 64 bits is two of `uint`.
    pub fn store(self, b: &mut Builder, value: ExprId, write: &mut dyn FnMut(&mut Builder, Self, ExprId)) {
        if self.ty.is_scalar() && self.has_pairs() {
            for (word, half) in self.words().into_iter().zip(0..) {
                let value = b.copy(value);
                let pair = to_pair(b, value);
                let value = b.part(pair, half);
                write(b, word, value);
            }
            return;
        } else if self.ty.is_scalar() {
            let value = b.copy(value);
            return write(b, self, value);
        }
        for position in 0..b.part_count(self.ty) {
            let part = part_of_copy(b, value, position);
            self.part(b, position).store(b, part, write);
        }
    }
}

/// The uses of the block `variable`, each as the longest access path that has one place, inner ones
/// first. Their indices have been clamped.
pub fn accesses(b: &mut Builder, cx: &Lowering, variable: VarId) -> Result<Vec<ExprId>, Problem> {
    let is_step = |b: &Builder, id: ExprId| {
        b.path(id).all(
            |node| !matches!(b[node].kind, ExprKind::Swizzle(_, picked) if picked.components().len() > 1),
        ) && b.root(id) == Some(variable)
    };
    let mut indices = b.find(|e| matches!(e.kind, ExprKind::Index(..)));
    indices.retain(|id| is_step(b, *id));
    clamp_indices::clamp_each(b, cx, indices);
    b.check_growth()?;
    let parents = b.parents();
    let is_longest = |id: ExprId| {
        parents[id.index()].is_none_or(|parent| b.path(parent).nth(1) != Some(id) || !is_step(b, parent))
    };
    Ok(b.all_expressions().into_iter().filter(|id| is_step(b, *id) && is_longest(*id)).collect())
}

/// The place that `access` names in `variable`, once `steps` have evaluated its indices. `members` is the
/// layout of its block.
pub fn locate(
    b: &mut Builder,
    variable: VarId,
    members: &BlockLayout,
    access: ExprId,
    steps: &mut Vec<ExprId>,
) -> Result<Place, Problem> {
    b.span = b[access].span;
    b.check_growth()?;
    let (layout, contents) = (b[variable].qualifiers.layout.clone(), b.types.contents(b[access].ty));
    if contents.components > MOST_SCALARS && !contents.unsized_array {
        return Err(Problem::limit(b.span, "the number of scalars in this part of a buffer", MOST_SCALARS));
    }
    let packing = Packing { padded: true, row_major: false };
    let mut place = Place {
        ty: b[variable].ty,
        element: None,
        offset: 0,
        moved: None,
        is_aligned: true,
        packing,
        spread: None,
    };
    for node in b.path(access).collect::<Vec<_>>().into_iter().rev() {
        place = match (b[node].kind, b.types.block(place.ty)) {
            (ExprKind::Index(_, index), Some(_)) => {
                Place { ty: b[node].ty, element: Some(b.share(index, steps)), ..place }
            }
            (ExprKind::Index(_, index), None) => place.indexed(b, index, steps),
            (ExprKind::Member(_, position), Some(block)) => {
                let member = &b.types[block].members[position as usize];
                let offset = members.offsets[position as usize];
                Place { ty: member.ty, offset, packing: Packing::of_member(&layout, member), ..place }
            }
            (ExprKind::Member(_, position), None) => place.part(b, position),
            (ExprKind::Swizzle(_, picked), _) => place.part(b, picked.components()[0].into()),
            _ => place,
        };
    }
    Ok(place)
}

/// The length of the array of run-time length at `place`, in a buffer of `size` bytes.
pub fn length(b: &mut Builder, place: Place, size: ExprId) -> ExprId {
    let (start, stride, zero) = (b.int(place.offset), b.int(place.stride(b)), b.int(0));
    let rest = b.binary(size, BinaryOp::Subtract, start);
    let rest = b.builtin(Builtin::Max, &[rest, zero]);
    b.binary(rest, BinaryOp::Divide, stride)
}

/// The scalar or dense vector at `place`. `word` gives the `uint` that holds a scalar.
pub fn decode(b: &mut Builder, place: Place, word: &mut dyn FnMut(&mut Builder, Place) -> ExprId) -> ExprId {
    if !place.ty.is_scalar() {
        let parts: Vec<_> =
            (0..b.part_count(place.ty)).map(|at| decode(b, place.part(b, at), word)).collect();
        return b.construct(place.ty, &parts);
    }
    if let Some(scalar) = place.ty.scalar().filter(|_| place.has_pairs()) {
        let words = place.words().map(|it| word(b, it));
        let pair = b.construct(Type::UVEC2, &words);
        return from_pair(b, pair, scalar);
    }
    let mut value = word(b, place);
    if place.ty.scalar() == Some(Scalar::F16) {
        let (pair, half) = (b.builtin(Builtin::UnpackHalf2x16, &[value]), place.position(b, 2, Some(4)));
        value = b.index(pair, half);
    }
    from_bits(b, value, place.ty)
}

/// The `ty` whose bits are `words`.
pub fn from_bits(b: &mut Builder, words: ExprId, ty: Type) -> ExprId {
    if ty.scalar() == Some(Scalar::F32) {
        b.builtin(Builtin::UintBitsToFloat, &[words])
    } else {
        b.convert(words, ty)
    }
}

/// The 64-bit `scalar` whose low and high words are `pair`.
pub fn from_pair(b: &mut Builder, pair: ExprId, scalar: Scalar) -> ExprId {
    let pack = if scalar == Scalar::F64 { Builtin::PackDouble2x32 } else { Builtin::PackUint2x32 };
    let value = b.builtin(pack, &[pair]);
    b.cast(value, scalar)
}

/// The inverse of that.
pub fn to_pair(b: &mut Builder, value: ExprId) -> ExprId {
    if b[value].ty.scalar() == Some(Scalar::F64) {
        return b.builtin(Builtin::UnpackDouble2x32, &[value]);
    }
    let unsigned = b.cast(value, Scalar::U64);
    b.builtin(Builtin::UnpackUint2x32, &[unsigned])
}

/// Whether [`decode`] can read all of a `ty`.
pub fn is_decodable(b: &Builder, ty: Type) -> bool {
    !b.types.holds(ty, &|ty| ty.scalar().is_some_and(|scalar| scalar.bits() < 32 && scalar != Scalar::F16))
}
