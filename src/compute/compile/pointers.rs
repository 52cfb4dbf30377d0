//! Places in memory: where each part of a value lies, and its loads and stores.

use super::number::Number;
use super::{Compiled, Compiler, Numbers};
use crate::compute::BufferKind;
use crate::compute::code::{Access, Alu, Coherence, Op, Space};
use crate::compute::schedule::Id;
use crate::glsl::*;

/// The most bytes that an array of run-time length is taken to have, so that no sum of offsets wraps round.
const MOST_BYTES: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub enum Rules<'a> {
    /// A word for each scalar, or two, and no padding.
    Tight,
    /// Of a block with this layout, or an array of them.
    Block(&'a Layout),
    /// Of something inside a block.
    Packed(Packing),
}

/// The part of an address that is known only at run time.
#[derive(Clone, Copy)]
struct Index {
    id: Id,
    stride: u32,
    count: u32,
}

#[derive(Clone, Copy)]
pub struct Pointer<'a> {
    space: Space,
    resource: Id,
    /// In bytes.
    offset: u32,
    index: Option<Index>,
    rules: Rules<'a>,
    /// The bytes between the components of a column of a row-major matrix.
    row_stride: Option<u32>,
    swizzle: Option<Swizzle>,
    name: &'a str,
    coherence: Coherence,
}

impl<'a> Pointer<'a> {
    /// A variable that starts at `word` of a space that isn't a buffer.
    pub fn new(space: Space, word: u32, name: &'a str) -> Self {
        let (rules, coherence) = (Rules::Tight, Coherence::None);
        Self {
            space,
            resource: Id::ZERO,
            offset: 4 * word,
            index: None,
            rules,
            row_stride: None,
            swizzle: None,
            name,
            coherence,
        }
    }

    /// A block, or an array of blocks whose first is the buffer `resource`.
    pub fn block(kind: BufferKind, resource: Id, layout: &'a Layout, name: &'a str) -> Self {
        Self { resource, rules: Rules::Block(layout), ..Self::new(Space::Buffer(kind), 0, name) }
    }

    pub fn with_coherence(self, coherence: Coherence) -> Self {
        Self { coherence, ..self }
    }

    pub fn swizzled(self, swizzle: Swizzle) -> Self {
        let outer = |at: &u8| self.swizzle.map_or(*at, |own| own.components()[usize::from(*at)]);
        Self { swizzle: Some(Swizzle::new(&Vec::from_iter(swizzle.components().iter().map(outer)))), ..self }
    }

    /// Its first word, if it is a whole variable in private memory.
    pub fn private_word(self) -> Option<u32> {
        (self.space == Space::Private).then_some(self.offset / 4)
    }

    fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

pub fn coherence(flags: Flags) -> Coherence {
    match flags {
        _ if flags.contains(Flags::VOLATILE) => Coherence::Atomic,
        _ if flags.contains(Flags::COHERENT) => Coherence::Coherent,
        _ => Coherence::None,
    }
}

impl<'a> Compiler<'a> {
    /// The words of a `ty` under [`Rules::Tight`].
    pub(super) fn tight_words(&self, ty: Type) -> u32 {
        match ty {
            Type::Value(value) => u32::from(value.columns * value.rows) * value.scalar.bits().div_ceil(32),
            Type::Array(id) => self.tight_words(self.types[id].element) * self.types[id].length.unwrap_or(0),
            Type::Struct(id) => self.types[id].members.iter().map(|member| self.tight_words(member.ty)).sum(),
            Type::AtomicCounter => 2,
            _ => 1,
        }
    }

    /// Each member of the struct or block `ty`.
    pub(super) fn members(&self, pointer: Pointer<'a>, ty: Type) -> Compiled<Vec<Pointer<'a>>> {
        let members = self.types.members(ty);
        Ok(match (pointer.rules, ty) {
            (Rules::Block(layout), Type::Struct(id)) => {
                let offsets = BlockLayout::of(id, layout, self.types)?.offsets;
                let place = |(member, offset): (&Member, u32)| {
                    let own = Some(coherence(member.qualifiers.flags)).filter(|it| *it != Coherence::None);
                    Pointer {
                        rules: Rules::Packed(Packing::of_member(layout, member)),
                        name: if pointer.name.is_empty() { &self.names[member.name] } else { pointer.name },
                        coherence: own.unwrap_or(pointer.coherence),
                        ..pointer.plus(offset)
                    }
                };
                members.iter().zip(offsets).map(place).collect()
            }
            (Rules::Packed(packing), _) => packing
                .structure(members, self.types)
                .0
                .into_iter()
                .map(|offset| pointer.plus(offset))
                .collect(),
            _ => {
                let after = |next: &mut Pointer<'a>, member: &Member| {
                    Some(std::mem::replace(next, next.plus(4 * self.tight_words(member.ty))))
                };
                members.iter().scan(pointer, after).collect()
            }
        })
    }

    /// The bytes between the elements of the array, matrix or vector `ty`, and a pointer to the first.
    fn elements(&self, pointer: Pointer<'a>, ty: Type) -> (u32, Pointer<'a>) {
        let element = self.types.indexed(ty).map_or(ty, |array| array.element);
        let Rules::Packed(packing) = pointer.rules else { return (4 * self.tight_words(element), pointer) };
        let (stride, width) =
            (packing.extent(ty, self.types).stride, ty.scalar().map_or(0, |it| it.bits() / 8));
        match ty {
            _ if ty.is_matrix() && packing.row_major => {
                (width, Pointer { row_stride: Some(stride), ..pointer })
            }
            _ if ty.is_matrix() || ty.is_array() => (stride, pointer),
            _ => (pointer.row_stride.unwrap_or(width), pointer),
        }
    }

    /// An element of the array, matrix or vector `ty`. `index` is a `uint`.
    pub(super) fn element(&self, mut pointer: Pointer<'a>, ty: Type, mut index: Number<'a>) -> Pointer<'a> {
        let (e, array) = (self.e, self.types.indexed(ty).expect("it has elements"));
        if let Rules::Block(_) = pointer.rules {
            let levels = std::iter::successors(self.types.as_array(array.element), |it| {
                self.types.as_array(it.element)
            });
            let blocks = e.uint(levels.map(|level| level.length.unwrap_or(1)).product());
            let resource = e.number(Scalar::U32, pointer.resource) + index * blocks;
            let is_inside = index.less(e.uint(array.length.unwrap_or(1)));
            return Pointer { resource: is_inside.select(resource, e.uint(MOST_BYTES)).low, ..pointer };
        }
        let mut length = array.length;
        if let Some(swizzle) = pointer.swizzle.take() {
            let picks = (0..).zip(swizzle.components());
            let pick = |rest, (at, picked): (u32, &u8)| {
                index.equal(e.uint(at)).select(e.uint((*picked).into()), rest)
            };
            (index, length) = (picks.fold(e.uint(4), pick), Some(4));
        }
        let (stride, pointer) = self.elements(pointer, ty);
        let inner = Index { id: index.low, stride, count: length.unwrap_or(MOST_BYTES / stride.max(1)) };
        let index = match (e.as_constant(inner.id), pointer.index) {
            (Some(index), _) if index < inner.count => return pointer.plus(index * stride),
            (_, None) => inner,
            (_, Some(outer)) => self.combine(outer, inner),
        };
        Pointer { index: Some(index), ..pointer }
    }

    /// One index for two, which is out of range if either is: neither can wrap round into range.
    fn combine(&self, outer: Index, inner: Index) -> Index {
        let (e, stride) = (self.e, greatest_common_divisor(outer.stride, inner.stride));
        let [i, j] = [outer, inner].map(|index| e.number(Scalar::U32, index.id));
        let factor = outer.stride / stride;
        if inner.stride == stride && inner.count <= factor {
            let first = i.min(e.uint(outer.count)) * e.uint(factor);
            let id = e.alu(Alu::Offset, &[first.low, j.low, e.constant(inner.count)]);
            return Index { id, stride, count: outer.count.saturating_mul(factor) };
        }
        let is_inside = i.less(e.uint(outer.count)) & j.less(e.uint(inner.count));
        let sum = i * e.uint(factor) + j * e.uint(inner.stride / stride);
        Index { id: is_inside.select(sum, e.uint(u32::MAX)).low, stride, count: MOST_BYTES / stride }
    }

    /// `.length()` of the array of run-time length `ty` (GLSL 4.60, section 4.1.9).
    pub(super) fn run_time_length(&self, pointer: Pointer<'a>, ty: Type) -> Number<'a> {
        let e = self.e;
        let (size, offset) = (
            e.number(Scalar::U32, e.pure(Op::BufferSize, &[pointer.resource], 1)[0]),
            e.uint(pointer.offset),
        );
        ((size.max(offset) - offset) / e.uint(self.elements(pointer, ty).0)).bit_cast(Scalar::I32)
    }

    /// Each scalar in a `ty`.
    fn leaves(
        &mut self,
        pointer: Pointer<'a>,
        ty: Type,
        found: &mut Vec<(Pointer<'a>, Scalar)>,
    ) -> Compiled<()> {
        self.spend(1)?;
        match (ty, self.types.indexed(ty)) {
            (Type::Struct(id), _) => {
                for (part, member) in self.members(pointer, ty)?.into_iter().zip(&self.types[id].members) {
                    self.leaves(part, member.ty, found)?;
                }
            }
            (_, Some(array)) => {
                for index in 0..array.length.unwrap_or(0) {
                    self.leaves(self.element(pointer, ty, self.e.uint(index)), array.element, found)?;
                }
            }
            _ => found.push((self.scalar_pointer(pointer, ty), self.scalars(ty)[0])),
        }
        Ok(())
    }

    /// Takes away a swizzle of one component.
    fn scalar_pointer(&self, pointer: Pointer<'a>, ty: Type) -> Pointer<'a> {
        match (pointer.swizzle, ty.scalar()) {
            (Some(_), Some(scalar)) => self.element(pointer, Type::vector(scalar, 4), self.e.uint(0)),
            _ => pointer,
        }
    }

    /// The access to the scalar `ty`, or to its low word, with its first two operands.
    pub(super) fn access(&mut self, pointer: Pointer<'a>, scalar: Scalar) -> (Access, [Id; 2]) {
        let pointer = self.scalar_pointer(pointer, Type::vector(scalar, 1));
        let Index { id, stride, count } =
            pointer.index.unwrap_or(Index { id: Id::ZERO, stride: 4, count: 1 });
        let bytes = if let Rules::Tight = pointer.rules { 4 } else { scalar.bits().min(32) as u8 / 8 };
        let site = self.site(pointer.name, pointer.coherence);
        (
            Access { space: pointer.space, offset: pointer.offset, stride, count, bytes, site },
            [pointer.resource, id],
        )
    }

    fn load_word(&mut self, pointer: Pointer<'a>, scalar: Scalar) -> Number<'a> {
        let (e, (access, operands)) = (self.e, self.access(pointer, scalar));
        // A load with an index stays where it is, or the checker would see it in lanes that never make it.
        let word = match (access.space, pointer.index.is_some() || e.as_constant(pointer.resource).is_none())
        {
            (Space::Constant, false) => e.constant(self.code.constants[access.offset as usize / 4]),
            (Space::Uniform | Space::Buffer(BufferKind::Uniform), false) => {
                e.pure(Op::Load(access), &operands, 1)[0]
            }
            _ => e.run(Op::Load(access), &operands, 1)[0],
        };
        e.number(Scalar::U32, word)
    }

    pub(super) fn read(&mut self, pointer: Pointer<'a>, ty: Type) -> Compiled<Numbers<'a>> {
        let (mut leaves, mut numbers) = (Vec::new(), Vec::new());
        self.leaves(pointer, ty, &mut leaves)?;
        for (pointer, scalar) in leaves {
            self.spend(1)?;
            let word = self.load_word(pointer, scalar);
            numbers.push(match (scalar, pointer.space) {
                _ if scalar.bits() == 64 => word.joined(self.load_word(pointer.plus(4), scalar), scalar),
                (_, Space::Constant | Space::Private | Space::Shared) => word.bit_cast(scalar),
                (Scalar::Bool, _) => word.convert(scalar),
                (Scalar::F16, Space::Buffer(_)) => word.unary(Alu::FromHalf, Scalar::F32).bit_cast(scalar),
                _ => word.bit_cast(scalar).narrowed(),
            });
        }
        Ok(numbers)
    }

    pub(super) fn write(&mut self, pointer: Pointer<'a>, ty: Type, numbers: &[Number<'a>]) -> Compiled<()> {
        let mut leaves = Vec::new();
        self.leaves(pointer, ty, &mut leaves)?;
        for ((pointer, scalar), &number) in leaves.into_iter().zip(numbers) {
            self.spend(1)?;
            let number = match (scalar, pointer.space) {
                (Scalar::Bool, Space::Buffer(_)) => number.convert(Scalar::U32),
                (Scalar::F16, Space::Buffer(_)) => number.unary(Alu::ToHalf, Scalar::U32),
                _ => number,
            };
            for (word, at) in
                [(number.low, 0), (number.high, 4)].into_iter().take(1 + usize::from(number.is_wide()))
            {
                let (access, [resource, index]) = self.access(pointer.plus(at), scalar);
                self.e.run(Op::Store(access), &[resource, index, word], 0);
            }
        }
        Ok(())
    }
}
