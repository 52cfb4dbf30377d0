//! Loads, stores and atomic operations at a [`Place`] in a buffer of words.

use super::buffers::{Elements, Place, elements, leaf_scalar};
use super::half::widen;
use crate::wgsl::copy::{Body, Expr, Result};
use naga::BinaryOperator as Op;
use naga::{
    AtomicFunction, Expression, Handle, Literal, MathFunction, PredeclaredType, Scalar, Type, TypeInner,
    UnaryOperator, VectorSize,
};

/// An array of more bytes than this is loaded and stored by a loop.
const MAX_UNROLLED: u32 = 256;

/// Which of several things is meant, such as the words in an element.
#[derive(Clone, Copy)]
enum Index {
    Known(u32),
    Computed(Expr),
}

impl Body<'_, '_, '_> {
    fn pick(&mut self, base: Expr, index: Index) -> Expr {
        match index {
            Index::Known(index) => self.part(base, index),
            Index::Computed(index) => self.add(Expression::Access { base, index }),
        }
    }

    /// The offset of `place` in steps of `unit` bytes, modulo `period` bytes.
    fn steps(&mut self, place: &Place, unit: u32, period: Option<u32>) -> Index {
        let matters = |(_, stride): &&(Expr, u32)| period.is_none_or(|period| stride % period != 0);
        let indices: Vec<_> = place.indices.iter().filter(matters).collect();
        let offset = period.map_or(place.offset, |period| place.offset % period);
        let common = if indices.iter().all(|(_, stride)| stride % unit == 0) { unit } else { 1 };
        let mut terms = Vec::new();
        for &(index, stride) in indices {
            terms.push(if stride == common {
                index
            } else {
                self.binary_int(index, Op::Multiply, stride / common)
            });
        }
        let Some(mut sum) = terms.into_iter().reduce(|sum, term| self.binary(sum, Op::Add, term)) else {
            return Index::Known(offset / unit);
        };
        if offset >= common {
            sum = self.binary_int(sum, Op::Add, offset / common);
        }
        if common != unit {
            sum = self.binary_int(sum, Op::Divide, unit);
        }
        Index::Computed(period.map_or(sum, |period| self.binary_int(sum, Op::Modulo, period / unit)))
    }

    /// A pointer to the word that holds the byte at `place`.
    fn word(&mut self, place: &Place) -> Expr {
        let element = self.steps(place, place.unit, None);
        let element = self.pick(place.words, element);
        if place.unit == 4 {
            return element;
        }
        let component = self.steps(place, 4, Some(place.unit));
        self.pick(element, component)
    }

    fn cast(&mut self, value: Expr, from: Scalar, to: Scalar) -> Expr {
        if from == to { value } else { self.bitcast(value, None, to) }
    }

    /// Loads what the original's `pointer`, now at `place`, points to.
    pub fn load_place(&mut self, place: &Place, pointer: Expr) -> Result<Expr> {
        self.read(place, &self.pointee(pointer), self.pointee_handle(pointer))
    }

    fn pointee_handle(&self, pointer: Expr) -> Option<Handle<Type>> {
        self.type_of(pointer).pointer_base_type()?.handle()
    }

    /// `ty` is the original's handle for `inner`, which an array or a structure always has.
    fn read(&mut self, place: &Place, inner: &TypeInner, ty: Option<Handle<Type>>) -> Result<Expr> {
        let original = self.copier.original;
        let ty = match (inner, ty) {
            (&TypeInner::Scalar(scalar), _) => return Ok(self.read_scalar(place, scalar)),
            (&TypeInner::Atomic(scalar), _) => {
                let (zero, ty) = (self.number(0, (None, scalar)), self.shape_type(None, scalar));
                let old = self.atomic_word(place, scalar, AtomicFunction::InclusiveOr, zero, Some(ty))?;
                return Ok(old.expect("a result was asked for"));
            }
            (&TypeInner::Vector { size, scalar }, _) => self.shape_type(Some(size), widen(scalar)),
            (&TypeInner::Matrix { columns, rows, scalar }, _) => {
                self.copier.intern(TypeInner::Matrix { columns, rows, scalar: widen(scalar) })
            }
            (_, ty) => self.copier.value_type(ty.expect("arrays and structures have handles"), self.span)?,
        };
        let base = if let TypeInner::Array { base, .. } = *inner { Some(base) } else { None };
        let components: Result<_> = match (inner, elements(original, inner)) {
            (TypeInner::Struct { members, .. }, _) => members
                .iter()
                .map(|m| self.read(&place.after(m.offset), &original.types[m.ty].inner, Some(m.ty)))
                .collect(),
            (_, Some(Elements { ty: element, stride, count: Some(count) }))
                if count * stride > MAX_UNROLLED =>
            {
                let (array, zero) = (self.variable("loaded", ty), self.int(0));
                self.count(zero, count, 1, |body, index| {
                    let value = body.read(&place.indexed(index, stride), &element, base)?;
                    let slot = body.pick(array, Index::Computed(index));
                    body.store(slot, value);
                    Ok(())
                })?;
                return Ok(self.load(array));
            }
            (_, Some(Elements { ty: element, stride, count: Some(count) })) => {
                (0..count).map(|index| self.read(&place.after(index * stride), &element, base)).collect()
            }
            _ => self.copier.unsupported("loading this type", self.span),
        };
        Ok(self.add(Expression::Compose { ty, components: components? }))
    }

    fn read_scalar(&mut self, place: &Place, scalar: Scalar) -> Expr {
        let word = self.word(place);
        let word = self.load(word);
        if scalar != Scalar::F16 {
            return self.cast(word, place.word, scalar);
        }
        let (halves, half) =
            (self.math(MathFunction::Unpack2x16float, &[word]), self.steps(place, 2, Some(4)));
        self.pick(halves, half)
    }

    /// Stores `value` where the original's `pointer`, now at `place`, points. Padding is left alone.
    pub fn store_place(&mut self, place: &Place, pointer: Expr, value: Expr) -> Result<()> {
        self.write(place, &self.pointee(pointer), value)
    }

    fn write(&mut self, place: &Place, inner: &TypeInner, value: Expr) -> Result<()> {
        let original = self.copier.original;
        match (inner, elements(original, inner)) {
            (&TypeInner::Scalar(Scalar::F16), _) => self.write_half(place, value),
            (&TypeInner::Scalar(scalar), _) => {
                let (word, value) = (self.word(place), self.cast(value, scalar, place.word));
                self.store(word, value);
            }
            (&TypeInner::Atomic(scalar), _) => {
                self.atomic_word(place, scalar, AtomicFunction::Exchange { compare: None }, value, None)?;
            }
            (&TypeInner::Vector { size, scalar: Scalar::F16 }, _) => {
                for first in (0..u32::from(size) - 1).step_by(2) {
                    let (word, pair) = (self.word(&place.after(first * 2)), self.pack_halves(value, first));
                    self.store(word, pair);
                }
                if size == VectorSize::Tri {
                    let last = self.part(value, 2);
                    self.write_half(&place.after(4), last);
                }
            }
            (TypeInner::Struct { members, .. }, _) => {
                for (member, index) in members.iter().zip(0..) {
                    let part = self.part(value, index);
                    self.write(&place.after(member.offset), &original.types[member.ty].inner, part)?;
                }
            }
            (_, Some(Elements { ty, stride, count: Some(count) })) if count * stride > MAX_UNROLLED => {
                let (array, zero) = (self.bake(value), self.int(0));
                self.count(zero, count, 1, |body, index| {
                    let element = body.pick(array, Index::Computed(index));
                    body.write(&place.indexed(index, stride), &ty, element)
                })?;
            }
            (_, Some(Elements { ty, stride, count: Some(count) })) => {
                for index in 0..count {
                    let part = self.part(value, index);
                    self.write(&place.after(index * stride), &ty, part)?;
                }
            }
            _ => return self.copier.unsupported("storing this type", self.span),
        }
        Ok(())
    }

    /// Another invocation may be storing the other half, so the word is changed atomically.
    fn write_half(&mut self, place: &Place, value: Expr) {
        let shift = match self.steps(place, 2, Some(4)) {
            Index::Known(half) => self.int(half * 16),
            Index::Computed(half) => self.binary_int(half, Op::Multiply, 16),
        };
        let zero = self.number(0, (None, Scalar::F32));
        let pair = self.vector(VectorSize::Bi, Scalar::F32, vec![value, zero]);
        let (bits, ones) =
            (self.math(MathFunction::Pack2x16float, &[pair]), self.literal(Literal::U32(0xffff), None));
        let (bits, mask) = (self.binary(bits, Op::ShiftLeft, shift), self.binary(ones, Op::ShiftLeft, shift));
        let others = self.add(Expression::Unary { op: UnaryOperator::BitwiseNot, expr: mask });
        let word = self.word(place);
        self.atomic_operation(word, AtomicFunction::And, others, None);
        self.atomic_operation(word, AtomicFunction::InclusiveOr, bits, None);
    }

    /// An atomic operation where the original's `pointer`, now at `place`, points.
    pub fn atomic_place(
        &mut self,
        place: &Place,
        pointer: Expr,
        fun: AtomicFunction,
        value: Expr,
        ty: Option<Handle<Type>>,
    ) -> Result<Option<Expr>> {
        let scalar = leaf_scalar(&self.pointee(pointer)).unwrap_or(place.word);
        self.atomic_word(place, scalar, fun, value, ty)
    }

    fn atomic_word(
        &mut self,
        place: &Place,
        scalar: Scalar,
        fun: AtomicFunction,
        value: Expr,
        ty: Option<Handle<Type>>,
    ) -> Result<Option<Expr>> {
        let word = self.word(place);
        if scalar == place.word {
            return Ok(self.atomic_operation(word, fun, value, ty));
        }
        // An `i32` in a `u32` word. Only the minimum and the maximum depend on the sign.
        let bits = self.bitcast(value, None, Scalar::U32);
        let old = match (fun, ty) {
            (AtomicFunction::Min, _) => self.update_signed(word, MathFunction::Min, value)?,
            (AtomicFunction::Max, _) => self.update_signed(word, MathFunction::Max, value)?,
            (AtomicFunction::Exchange { compare: Some(compare) }, Some(ty)) => {
                let compare = self.bitcast(compare, None, Scalar::U32);
                let [old, exchanged] = self.compare_exchange(word, compare, bits);
                let components = vec![self.bitcast(old, None, scalar), exchanged];
                return Ok(Some(self.add(Expression::Compose { ty, components })));
            }
            _ => {
                let ty = self.shape_type(None, Scalar::U32);
                self.atomic_operation(word, fun, bits, Some(ty)).expect("a result was asked for")
            }
        };
        Ok(Some(self.bitcast(old, None, scalar)))
    }

    /// The old value of a `u32` word, and whether it was exchanged.
    fn compare_exchange(&mut self, word: Expr, compare: Expr, value: Expr) -> [Expr; 2] {
        let kind = PredeclaredType::AtomicCompareExchangeWeakResult(Scalar::U32);
        let ty = self.copier.copy.module.generate_predeclared_type(kind);
        let result =
            self.atomic_operation(word, AtomicFunction::Exchange { compare: Some(compare) }, value, Some(ty));
        [0, 1].map(|member| self.part(result.expect("a result was asked for"), member))
    }

    /// Replaces `word` by `fun` of it and the `i32` `value`, and gives its old bits.
    fn update_signed(&mut self, word: Expr, fun: MathFunction, value: Expr) -> Result<Expr> {
        let ty = self.shape_type(None, Scalar::U32);
        let seen = self.variable("seen", ty);
        self.forever(|body| {
            let guess = body.load(seen);
            let signed = body.bitcast(guess, None, Scalar::I32);
            let new = body.math(fun, &[signed, value]);
            let new = body.bitcast(new, None, Scalar::U32);
            let [old, exchanged] = body.compare_exchange(word, guess, new);
            body.store(seen, old);
            body.break_if(exchanged);
            Ok(())
        })?;
        Ok(self.load(seen))
    }
}
