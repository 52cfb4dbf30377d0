//! What other invocations can see: stores, atomic operations, barriers and subgroup operations.

use super::values::Operands;
use super::{Importer, Operand, Result};
use crate::glsl::*;
use naga::{AtomicFunction, Barrier, CollectiveOperation, GatherMode, Statement, SubgroupOperation};

impl Importer<'_, '_> {
    pub fn memory_statement(&mut self, statement: &Statement) -> Result<()> {
        let span = self.b.span;
        match *statement {
            Statement::Store { pointer, value } => {
                let (place, value) = (self.value(pointer)?, self.value(value)?);
                self.b.span = span;
                let store = self.b.assign(place, value);
                self.write(place, store);
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                let mut operands = self.texel(image, coordinate, array_index)?;
                operands.push(self.value(value)?);
                let store = self.call(Builtin::ImageStore, &operands)?;
                self.write(operands[0], store);
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let texel = self.texel(image, coordinate, array_index)?;
                self.atomic("imageAtomic", texel, fun, value, None)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let place = self.values([pointer])?;
                self.atomic("atomic", place, fun, value, result)?;
            }
            Statement::ControlBarrier(kinds) => self.barrier(kinds, true)?,
            Statement::MemoryBarrier(kinds) => self.barrier(kinds, false)?,
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, true)?;
                let value = self.value(pointer)?;
                self.settle(result, value);
                self.barrier(Barrier::WORK_GROUP, true)?;
            }
            _ => return self.subgroup_statement(statement),
        }
        Ok(())
    }

    fn atomic(
        &mut self,
        prefix: &str,
        mut operands: Operands,
        fun: AtomicFunction,
        value: Operand,
        result: Option<Operand>,
    ) -> Result<()> {
        let (mut value, mut expected) = (self.value(value)?, None);
        let name = match fun {
            AtomicFunction::Add => "Add",
            AtomicFunction::Subtract => {
                value = self.b.unary(UnaryOp::Negate, value);
                "Add"
            }
            AtomicFunction::And => "And",
            AtomicFunction::ExclusiveOr => "Xor",
            AtomicFunction::InclusiveOr => "Or",
            AtomicFunction::Min => "Min",
            AtomicFunction::Max => "Max",
            AtomicFunction::Exchange { compare: None } => "Exchange",
            AtomicFunction::Exchange { compare: Some(compare) } => {
                let compare = self.value(compare)?;
                let compare = self.hold(None, compare);
                operands.push(self.b.copy(compare));
                expected = Some(compare);
                "CompSwap"
            }
        };
        operands.push(value);
        let call = self.call_named(&format!("{prefix}{name}"), &operands)?;
        let Some(result) = result.filter(|result| self.body.info[*result].ref_count > 0) else {
            self.write(operands[0], call);
            return Ok(());
        };
        let (ty, zero) = (self.b[call].ty, self.b.zero(self.b[call].ty));
        let before = self.body.sequence.scratch(&mut self.b, ty, Some(zero));
        let store = self.b.store(before, call);
        self.write(operands[0], store);
        let mut value = self.b.var(before);
        if let Some(expected) = expected {
            let again = self.b.var(before);
            let exchanged = self.b.binary(again, BinaryOp::Equal, expected);
            value = self.structure(result, &[value, exchanged])?;
        }
        self.settle(result, value);
        Ok(())
    }

    fn barrier(&mut self, kinds: Barrier, waits: bool) -> Result<()> {
        self.ordered |= kinds;
        let memory = [
            (Barrier::STORAGE, Builtin::MemoryBarrierBuffer),
            (Barrier::WORK_GROUP, Builtin::MemoryBarrierShared),
            (Barrier::SUB_GROUP, Builtin::SubgroupMemoryBarrier),
            (Barrier::TEXTURE, Builtin::MemoryBarrierImage),
        ];
        let wait = if kinds == Barrier::SUB_GROUP { Builtin::SubgroupBarrier } else { Builtin::Barrier };
        let memory = memory.into_iter().filter_map(|(kind, barrier)| kinds.contains(kind).then_some(barrier));
        memory
            .chain(waits.then_some(wait))
            .try_for_each(|barrier| self.call(barrier, &[]).map(|call| self.effect(Stmt::Expr(call))))
    }

    /// In GLSL a barrier makes writes to a buffer or an image visible only if that is `coherent`.
    pub fn make_coherent(&mut self) {
        let is_ordered = |variable: &Variable| match (variable.storage, self.b.types.base(variable.ty)) {
            _ if variable.qualifiers.flags.contains(Flags::READONLY) => false,
            (Storage::Buffer, _) => self.ordered.contains(Barrier::STORAGE),
            (_, Type::Image(_)) => self.ordered.contains(Barrier::TEXTURE),
            _ => false,
        };
        for id in self.b.globals_where(is_ordered) {
            self.b[id].qualifiers.flags |= Flags::COHERENT;
        }
    }

    fn subgroup_statement(&mut self, statement: &Statement) -> Result<()> {
        let (name, operands, result) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let mut operands = self.values(predicate)?;
                operands.extend(predicate.is_none().then(|| self.b.boolean(true)));
                ("Ballot".to_owned(), operands, result)
            }
            Statement::SubgroupBallotFindBit { order, argument, result } => (
                format!("BallotFind{}", format!("{order:?}").to_uppercase()),
                self.values([argument])?,
                result,
            ),
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let scan = match collective_op {
                    _ if matches!(op, SubgroupOperation::All | SubgroupOperation::Any) => "",
                    CollectiveOperation::Reduce => "",
                    CollectiveOperation::InclusiveScan => "Inclusive",
                    CollectiveOperation::ExclusiveScan => "Exclusive",
                };
                (format!("{scan}{op:?}"), self.values([argument])?, result)
            }
            Statement::SubgroupGather { mode, argument, result } => {
                let (name, lane) = match mode {
                    GatherMode::BroadcastFirst => ("BroadcastFirst", None),
                    GatherMode::Broadcast(lane) => ("Broadcast", Some(lane)),
                    GatherMode::Shuffle(lane) => ("Shuffle", Some(lane)),
                    GatherMode::ShuffleDown(lane) => ("ShuffleDown", Some(lane)),
                    GatherMode::ShuffleUp(lane) => ("ShuffleUp", Some(lane)),
                    GatherMode::ShuffleXor(lane) => ("ShuffleXor", Some(lane)),
                    GatherMode::QuadBroadcast(lane) => ("QuadBroadcast", Some(lane)),
                    GatherMode::QuadSwap(way) => {
                        (["QuadSwapHorizontal", "QuadSwapVertical", "QuadSwapDiagonal"][way as usize], None)
                    }
                };
                let mut operands = self.values([argument])?;
                operands.extend(lane.map(|lane| self.value_as(lane, Scalar::U32)).transpose()?);
                (name.to_owned(), operands, result)
            }
            _ => return self.unsupported("ray tracing or a cooperative matrix"),
        };
        let call = self.call_named(&format!("subgroup{name}"), &operands)?;
        self.define_by_effect(Some(result), call);
        Ok(())
    }
}
