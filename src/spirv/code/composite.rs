//! Putting vectors, matrices, arrays and structures together, and taking them apart.

use super::nodes::Operands;
use crate::glsl::*;
use crate::spirv::reader::{Item, Reader, Step};
use crate::spirv::{Id, Read};
use smallvec::SmallVec;
use spirv::Op;

impl<'m> Reader<'_, 'm, '_> {
    pub(super) fn composite(&mut self, op: Op, ty: Id, operands: &[u32]) -> Read<ExprId> {
        let ty = self.value_type(ty)?;
        match (op, operands) {
            (Op::CompositeExtract, &[whole, ref path @ ..]) => {
                let whole = self.value(whole)?;
                path.iter().try_fold(whole, |whole, position| self.take_step(whole, &Step::Fixed(*position)))
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let (step, vector) = (self.step(index)?, self.value(vector)?);
                self.take_step(vector, &step)
            }
            (Op::VectorShuffle, &[first, second, ref picked @ ..]) => {
                self.shuffle(ty, [first, second], picked)
            }
            (Op::CopyLogical, &[original]) => self.value(original).and_then(|value| self.coerce(value, ty)),
            (Op::CompositeConstruct, []) if matches!(ty, Type::Struct(_)) => Ok(self.b.zero(ty)),
            (Op::CompositeConstruct, &[first, ref rest @ ..])
                if !ty.is_matrix() && rest.iter().all(|it| *it == first) && ty.value().is_some() =>
            {
                let value = self.value(first)?;
                let copies = match self.b[value].ty {
                    own if Some(own) == ty.scalar().map(|it| Type::vector(it, 1)) => {
                        return Ok(self.b.convert(value, ty));
                    }
                    _ => self.repeat(value, operands.len()),
                };
                self.assemble(ty, &copies)
            }
            (Op::CompositeConstruct, parts) => self.values(parts).and_then(|parts| self.assemble(ty, &parts)),
            (Op::CompositeConstructReplicateEXT, &[part]) => {
                let part = self.value(part)?;
                let parts = self.repeat(part, self.b.part_count(ty) as usize);
                self.assemble(ty, &parts)
            }
            _ => self.malformed(),
        }
    }

    fn repeat(&mut self, value: ExprId, count: usize) -> Operands {
        let value = self.keep(value);
        (0..count).map_while(|_| self.b.check_growth().ok().map(|()| self.b.copy(value))).collect()
    }

    /// A `ty` from its `parts`. A vector may be made of vectors.
    fn assemble(&mut self, ty: Type, parts: &[ExprId]) -> Read<ExprId> {
        let Type::Value(ValueType { scalar, columns, rows }) = ty else { return self.structure(ty, parts) };
        let mut given = 0;
        for part in parts {
            match self.shape(*part)? {
                (own, count) if own == scalar && (columns == 1 || count == rows) => {
                    given += usize::from(count)
                }
                _ => return self.mistyped(),
            }
        }
        if given == usize::from(columns * rows) { Ok(self.b.construct(ty, parts)) } else { self.mistyped() }
    }

    fn shuffle(&mut self, ty: Type, ids: [Id; 2], picked: &[u32]) -> Read<ExprId> {
        let first = self.value(ids[0])?;
        let second = if ids[0] == ids[1] { first } else { self.value(ids[1])? };
        let (split, rest) = (u32::from(self.shape(first)?.1), u32::from(self.shape(second)?.1));
        if !(2..=4).contains(&picked.len()) || split < 2 || rest < 2 {
            return self.mistyped();
        }
        // Each run of components from one vector is a swizzle.
        let mut runs = SmallVec::<[(ExprId, SmallVec<[u8; 4]>); 4]>::new();
        for &component in picked {
            let (vector, at) = match component {
                u32::MAX => (runs.last().map_or(first, |run| run.0), 0),
                _ if component < split => (first, component),
                _ if component < split + rest => (second, component - split),
                _ => return self.malformed(),
            };
            match runs.last_mut().filter(|run| run.0 == vector) {
                Some(run) => run.1.push(at as u8),
                None => runs.push((vector, [at as u8].into_iter().collect())),
            }
        }
        if let [(vector, components)] = &runs[..] {
            return Ok(self.b.pick(*vector, Swizzle::new(components)));
        }
        let kept = [first, second].map(|vector| if runs.len() > 2 { self.keep(vector) } else { vector });
        let parts = Operands::from_iter(runs.iter().map(|(vector, components)| {
            let vector = kept[usize::from(*vector != first)];
            let vector = if runs.len() > 2 { self.b.copy(vector) } else { vector };
            self.b.pick(vector, Swizzle::new(components))
        }));
        self.assemble(ty, &parts)
    }

    /// A copy of a value with one part replaced.
    pub(super) fn insert(&mut self, op: Op, ty: Id, id: Id, operands: &[u32]) -> Read<Item<'m>> {
        let (whole, part, path) = match (op, operands) {
            (Op::CompositeInsert, &[part, whole, ref path @ ..]) => {
                (whole, part, path.iter().copied().map(Step::Fixed).collect())
            }
            (_, &[whole, part, index]) => (whole, part, vec![self.step(index)?]),
            _ => return self.malformed(),
        };
        let ty = self.value_type(ty)?;
        let whole = self.value(whole).and_then(|whole| self.fit(whole, ty))?;
        let (part, held) = (self.value(part)?, self.hold(id, whole));
        let copy = self.held(held);
        let place = path.iter().try_fold(copy, |whole, step| self.take_step(whole, step))?;
        let part = self.fit(part, self.b[place].ty)?;
        // No pending value can read a variable that is new.
        self.body.sequence.statements.push(Stmt::Expr(self.b.assign(place, part)));
        Ok(Item::Held(held))
    }
}
