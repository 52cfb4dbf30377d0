//! Buffers whose layout isn't GL's.
//!
//! naga declares a buffer's type as it stands, so `matCx2`, `@size`, `@align`, small strides and
//! `f16` move everything after them. Such a buffer is declared as an array of words instead. A
//! pointer into it becomes a [`Place`], a byte offset, and [`words`](super::words) reads and writes
//! there. A buffer that [agrees](layout::agrees) with GL is left alone.

use crate::wgsl::copy::{Body, Copier, Expr, Global, Result, Value};
use crate::wgsl::layout;
use naga::BinaryOperator as Op;
use naga::{
    AddressSpace, Expression, GlobalVariable, MathFunction, Module, Scalar, ScalarKind, StorageAccess,
    TypeInner, VectorSize,
};
use std::rc::Rc;

/// A position in a buffer of words.
#[derive(Clone)]
pub(in crate::wgsl) struct Place {
    /// The pointer to the array.
    pub(super) words: Expr,
    /// The type of a word.
    pub(super) word: Scalar,
    /// The bytes in an element of the array: 16 in a uniform buffer, where words come in fours.
    pub(super) unit: u32,
    /// The part of the byte offset that is constant.
    pub(super) offset: u32,
    /// The rest: `i32` indices, each with its stride.
    pub(super) indices: Vec<(Expr, u32)>,
}

/// Floats alone or `i32`s alone need no bit casts, which old targets lack.
fn word_type(module: &Module, variable: &GlobalVariable) -> Scalar {
    let is_all =
        |&scalar: &Scalar| !layout::any_leaf(module, variable.ty, &|leaf| leaf_scalar(leaf) != Some(scalar));
    [Scalar::F32, Scalar::I32].into_iter().find(is_all).unwrap_or(Scalar::U32)
}

pub(super) fn leaf_scalar(leaf: &TypeInner) -> Option<Scalar> {
    match *leaf {
        TypeInner::Atomic(scalar) => Some(scalar),
        _ => leaf.scalar(),
    }
}

fn unit(space: AddressSpace) -> u32 {
    if space == AddressSpace::Uniform { 16 } else { 4 }
}

impl Place {
    /// The start of `global`, whose copy is at `pointer`, if it is declared as words.
    pub fn whole(copier: &Copier, global: Global, pointer: Expr) -> Option<Value> {
        let (word, unit) =
            (*copier.word_types.get(&global)?, unit(copier.original.global_variables[global].space));
        Some(Value::Place(Rc::new(Self { words: pointer, word, unit, offset: 0, indices: Vec::new() })))
    }

    pub(super) fn after(&self, bytes: u32) -> Self {
        Self { offset: self.offset.saturating_add(bytes), ..self.clone() }
    }

    pub(super) fn indexed(&self, index: Expr, stride: u32) -> Self {
        let mut place = self.clone();
        place.indices.push((index, stride));
        place
    }
}

impl Copier<'_, '_> {
    /// Makes `copied`, which is still the same as `global`, an array of words.
    pub fn declare_words(&mut self, global: Global, copied: &mut GlobalVariable) -> Result<()> {
        let original = self.original;
        let span = original.global_variables.get_span(global);
        let fits = |leaf: &TypeInner| leaf_scalar(leaf).is_some_and(|s| s.width == 4 || s == Scalar::F16);
        if layout::any_leaf(original, copied.ty, &|leaf| !fits(leaf)) {
            return self.unsupported("a 64-bit value or a 16-bit integer in a layout other than GL's", span);
        }
        let (scalar, unit) = (word_type(original, copied), unit(copied.space));
        self.word_types.insert(global, scalar);
        let element = self.intern(match unit {
            4 => TypeInner::Scalar(scalar),
            _ => TypeInner::Vector { size: VectorSize::Quad, scalar },
        });
        let inner = &original.types[copied.ty].inner;
        let is_sized = !inner.is_dynamically_sized(&original.types);
        let array = self.array(element, is_sized.then(|| inner.size(original.to_ctx()).div_ceil(unit)));
        copied.ty = self.intern(array);
        // Half a word is stored by atomic operations.
        if let AddressSpace::Storage { access } = &mut copied.space {
            access.set(StorageAccess::ATOMIC, access.contains(StorageAccess::STORE));
        }
        Ok(())
    }
}

/// How an array, a matrix or a vector is indexed.
pub(super) struct Elements {
    pub ty: TypeInner,
    pub stride: u32,
    /// `None` if only the buffer's size tells.
    pub count: Option<u32>,
}

pub(super) fn elements(module: &Module, inner: &TypeInner) -> Option<Elements> {
    let (ty, stride, count) = match *inner {
        TypeInner::Array { base, size, stride } => {
            (module.types[base].inner.clone(), stride, layout::length(module, size))
        }
        TypeInner::Matrix { columns, rows, scalar } => (
            TypeInner::Vector { size: rows, scalar },
            layout::vector_alignment(rows, scalar),
            Some(columns.into()),
        ),
        TypeInner::Vector { size, scalar } => {
            (TypeInner::Scalar(scalar), scalar.width.into(), Some(size.into()))
        }
        _ => return None,
    };
    Some(Elements { ty, stride: stride.max(1), count })
}

impl Body<'_, '_, '_> {
    /// What a pointer of the original points to.
    pub(super) fn pointee(&self, pointer: Expr) -> TypeInner {
        let pointee = self.type_of(pointer).pointer_base_type().expect("a place is a pointer");
        pointee.inner_with(&self.copier.original.types).clone()
    }

    fn elements_at(&self, pointer: Expr) -> Elements {
        elements(self.copier.original, &self.pointee(pointer)).expect("naga checked that this can be indexed")
    }

    /// Member or element `index` of what the original's `base`, now at `place`, points to.
    pub fn member_place(&mut self, place: &Place, base: Expr, index: u32) -> Result<Value> {
        let place = match self.pointee(base) {
            TypeInner::Struct { members, .. } => place.after(members[index as usize].offset),
            _ => match self.elements_at(base) {
                Elements { stride, count: Some(_), .. } => place.after(index * stride),
                elements => {
                    let index = self.int(index.min(i32::MAX as u32));
                    self.clamped_place(place, base, index, &elements)
                }
            },
        };
        Ok(Value::Place(Rc::new(place)))
    }

    /// The same for an `index` that is an expression of the original.
    pub fn index_place(&mut self, place: &Place, base: Expr, index: Expr) -> Result<Value> {
        let mut copied = self.get(index)?;
        if self.type_of(index).scalar_kind() != Some(ScalarKind::Sint) {
            copied = self.convert(copied, Scalar::I32);
        }
        let place = self.clamped_place(place, base, copied, &self.elements_at(base));
        Ok(Value::Place(Rc::new(place)))
    }

    /// Clamping the index of the word would let an access stray into the next member.
    fn clamped_place(&mut self, place: &Place, base: Expr, mut index: Expr, elements: &Elements) -> Place {
        if self.copier.options.clamp_indices {
            let last = match elements.count {
                Some(count) => self.int(count - 1),
                None => {
                    let length = self.place_length(place, base);
                    let length = self.convert(length, Scalar::I32);
                    self.binary_int(length, Op::Subtract, 1)
                }
            };
            let zero = self.int(0);
            index = self.math(MathFunction::Clamp, &[index, zero, last]);
        }
        place.indexed(self.bake(index), elements.stride)
    }

    /// The `u32` length of the run-time array that the original's `array` points to.
    pub fn place_length(&mut self, place: &Place, array: Expr) -> Expr {
        let words = self.add(Expression::ArrayLength(place.words));
        let [unit, start, stride] = [place.unit, place.offset, self.elements_at(array).stride]
            .map(|number| self.literal(naga::Literal::U32(number), None));
        let size = self.binary(words, Op::Multiply, unit);
        let bytes = self.binary(size, Op::Subtract, start);
        self.binary(bytes, Op::Divide, stride)
    }
}
