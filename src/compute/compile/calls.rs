//! Calls of built-in functions: their `out` operands, barriers and atomic operations.

use super::number::Number;
use super::places::{Home, Place};
use super::{Compiled, Compiler, Numbers, functions};
use crate::compute::BufferKind;
use crate::compute::code::{Access, Atomic, Coherence, Op, Space};
use crate::compute::schedule::Id;
use crate::glsl::*;

/// The operation of the atomic function whose name ends with `name`, and its two operands, given those of the call.
pub fn atomic(name: &str, operands: &[Number]) -> Option<(Atomic, [Id; 2])> {
    let (first, last) = (*operands.first()?, *operands.last()?);
    let is_signed = first.scalar == Scalar::I32;
    let atomic = match name {
        "Subtract" => return Some((Atomic::Add, [(-first).low, Id::ZERO])),
        "Add" => Atomic::Add,
        "Min" if is_signed => Atomic::SMin,
        "Max" if is_signed => Atomic::SMax,
        "Min" => Atomic::UMin,
        "Max" => Atomic::UMax,
        "And" => Atomic::And,
        "Or" => Atomic::Or,
        "Xor" => Atomic::Xor,
        "Exchange" => Atomic::Exchange,
        "CompSwap" => Atomic::CompSwap,
        _ => return None,
    };
    Some((atomic, [last.low, first.low]))
}

impl<'a> Compiler<'a> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        ty: Type,
    ) -> Compiled<Numbers<'a>> {
        let first = arguments.first().map_or(Type::Void, |id| self.shader[*id].ty);
        let written = Vec::from_iter(builtin.written(first));
        let (mut operands, mut places) = (Vec::new(), Vec::new());
        for (at, argument) in arguments.iter().enumerate() {
            match written.contains(&at) {
                true => places.push(self.place(*argument)?),
                false => operands.push(self.value(*argument)?),
            }
        }
        let result = match first {
            Type::Sampler(_) | Type::Image(_) => {
                self.texture_call(builtin, arguments[0], &operands, places.first(), ty)?
            }
            Type::AtomicCounter => self.counter_call(builtin, arguments[0], &operands.concat()),
            _ if written == [0] => self.atomic_call(builtin, &places[0], &operands.concat()),
            _ if !places.is_empty() => self.call_with_outputs(builtin, &operands, &places, ty)?,
            Type::Value(shape)
                if !builtin.name().contains("nvocation") && !builtin.name().starts_with("subgroup") =>
            {
                let is_resident =
                    (builtin == Builtin::SparseTexelsResident).then(|| vec![self.e.boolean(true)]);
                is_resident.or_else(|| functions::evaluate(builtin, &operands, shape, ty))
            }
            _ if ty == Type::Void => self.barrier(builtin),
            _ => self.subgroup_call(builtin, &operands)?,
        };
        result.map_or_else(|| self.unsupported(&format!("`{}`", builtin.name())), Ok)
    }

    /// The name of the variable that `id` is a part of.
    pub(super) fn root_name(&self, id: ExprId) -> &'a str {
        self.shader.root(id).map_or("(a value)", |variable| &self.names[self.shader[variable].name])
    }

    fn call_with_outputs(
        &mut self,
        builtin: Builtin,
        operands: &[Numbers<'a>],
        places: &[Place<'a>],
        ty: Type,
    ) -> Compiled<Option<Numbers<'a>>> {
        let pairs = operands[0].iter().zip(&operands[operands.len() - 1]);
        let all = pairs.map(|(a, b)| functions::with_outputs(builtin, *a, *b)).collect::<Option<Vec<_>>>();
        let Some(all) = all else { return Ok(None) };
        for (at, place) in (1..).zip(places) {
            let convert =
                |number: Number<'a>| place.ty.scalar().map_or(number, |scalar| number.convert(scalar));
            self.store(place, &Vec::from_iter(all.iter().map(|results| convert(results[at]))))?;
        }
        Ok(Some(all.iter().filter(|_| ty != Type::Void).map(|results| results[0]).collect()))
    }

    fn barrier(&mut self, builtin: Builtin) -> Option<Numbers<'a>> {
        use Builtin::*;
        let op = match builtin {
            Barrier => Some(Op::Barrier { site: self.site("", Coherence::None) }),
            MemoryBarrier | MemoryBarrierAtomicCounter | MemoryBarrierBuffer | MemoryBarrierImage => {
                Some(Op::Fence)
            }
            // These order accesses only for the work group, which has one thread.
            MemoryBarrierShared | GroupMemoryBarrier => None,
            _ if builtin.name().starts_with("subgroup") => None,
            _ => return None,
        };
        op.map(|op| self.e.run(op, &[], 0));
        Some(Vec::new())
    }

    fn atomic_call(
        &mut self,
        builtin: Builtin,
        place: &Place<'a>,
        operands: &[Number<'a>],
    ) -> Option<Numbers<'a>> {
        let Home::Memory(pointer) = place.home else { return None };
        let (atomic, [word, expected]) = atomic(builtin.name().strip_prefix("atomic")?, operands)?;
        let (access, [resource, index]) = self.access(pointer, operands[0].scalar);
        if !matches!(access.space, Space::Shared | Space::Buffer(_)) {
            return None;
        }
        let before = self.e.run(Op::Atomic(access, atomic), &[resource, index, word, expected], 1)[0];
        Some(vec![self.e.number(operands[0].scalar, before)])
    }

    fn counter_call(
        &mut self,
        builtin: Builtin,
        counter: ExprId,
        operands: &[Number<'a>],
    ) -> Option<Numbers<'a>> {
        let (e, site) = (self.e, self.site(self.root_name(counter), Coherence::Atomic));
        let space = Space::Buffer(BufferKind::AtomicCounter);
        let access = Access { space, offset: 0, stride: 4, count: 1 << 29, bytes: 4, site };
        let (place, one) = ([operands[0].high, operands[0].low], e.uint(1));
        let change = |name, operands: &[Number]| {
            let (atomic, words) = atomic(name, operands)?;
            Some(e.number(Scalar::U32, e.run(Op::Atomic(access, atomic), &[place, words].concat(), 1)[0]))
        };
        Some(vec![match builtin.name().strip_prefix("atomicCounter")? {
            "" => e.number(Scalar::U32, e.run(Op::Load(access), &place, 1)[0]),
            "Increment" => change("Add", &[one])?,
            // This one alone gives the value after the change.
            "Decrement" => change("Subtract", &[one])? - one,
            name => change(name, &operands[1..])?,
        }])
    }
}
