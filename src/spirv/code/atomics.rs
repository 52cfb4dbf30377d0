//! What other invocations can see: atomic operations, barriers and emitted vertices; and helper invocations, which
//! must leave no trace.

use super::nodes::Operands;
use crate::Stage;
use crate::glsl::*;
use crate::spirv::reader::{Item, Reader};
use crate::spirv::{Id, Read};
use spirv::{MemorySemantics, Op, Scope};

pub fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32))
}

impl Reader<'_, '_, '_> {
    /// Where something can tell, a demoted fragment only sets a flag, and is discarded when `main` ends.
    pub(super) fn prepare_demotion(&mut self) {
        let index = &self.module.index;
        if self.b.stage == Stage::Fragment && index.demotes && index.observes_helpers {
            let flag = self.b.new_global("glfit_demoted", Type::BOOL, Storage::Private);
            self.b[flag].init = Some(self.b.boolean(false));
            self.globals.demoted = Some(flag);
        }
    }

    pub(super) fn demote(&mut self) -> Read<()> {
        let statement = match self.globals.demoted {
            Some(flag) => {
                let yes = self.b.boolean(true);
                Stmt::Expr(self.b.store(flag, yes))
            }
            None if self.b.stage == Stage::Fragment => Stmt::Discard,
            None => return self.invalid("is outside a fragment shader"),
        };
        self.effect(statement);
        Ok(())
    }

    pub(super) fn is_helper(&mut self) -> Read<ExprId> {
        if self.b.stage != Stage::Fragment {
            return self.invalid("is outside a fragment shader");
        }
        let own = self.b.builtin_variable("gl_HelperInvocation", self.caps);
        let flags =
            Vec::from_iter([own].into_iter().chain(self.globals.demoted).map(|flag| self.b.var(flag)));
        Ok(self.b.chain(BinaryOp::LogicalOr, flags))
    }

    /// Adds `statements`, which write to `memory`, unless the fragment has been demoted.
    pub(super) fn change_memory(&mut self, memory: VarId, statements: Block) -> Read<()> {
        self.globals.written.insert(memory);
        let Some(flag) = self.globals.demoted else {
            statements.into_iter().for_each(|statement| self.effect(statement));
            return Ok(());
        };
        let is_demoted = self.b.var(flag);
        let is_live = self.not(is_demoted)?;
        self.compound(Stmt::If(vec![(is_live, statements)], Block::new()), 0)
    }

    /// Does the operation on `pointer`, with the `values` that follow its semantics. Returns what was there before.
    pub(super) fn atomic(&mut self, op: Op, pointer: Id, values: &[Id]) -> Read<ExprId> {
        use Op::*;
        let (prefix, mut operands) = match self.item(pointer)? {
            Item::Texel(image, coordinate, sample) => {
                ("imageAtomic", self.texel(&image, coordinate, Some(sample))?)
            }
            Item::Pointer(pointer) => ("atomic", Operands::from_slice(&[self.whole_place(&pointer)?])),
            _ => return self.missing(pointer, "a pointer"),
        };
        let memory = self.b.root(operands[0]).expect("a place is a part of a variable");
        let ty = match (self.b[operands[0]].ty, self.b[memory].storage) {
            (Type::Image(image), _) => Type::vector(image.scalar, 1),
            (ty, Storage::Buffer | Storage::Shared) => ty,
            _ => {
                return self.unsupported("an atomic operation outside buffers, images and work-group memory");
            }
        };
        let (scalar, _) = self.vector(ty)?;
        let mut values = values
            .iter()
            .map(|id| self.value(*id).and_then(|it| self.fit(it, ty)))
            .collect::<Read<Operands>>()?;
        let name =
            match (op, &mut values[..]) {
                (AtomicLoad, []) | (AtomicIIncrement | AtomicIDecrement, []) => {
                    values.push(self.b.number(
                        i64::from(op == AtomicIIncrement) - i64::from(op == AtomicIDecrement),
                        scalar,
                    ));
                    "Add"
                }
                (AtomicISub, [value]) => {
                    *value = self.unary(UnaryOp::Negate, *value)?;
                    "Add"
                }
                (AtomicCompareExchange, [value, comparator]) => {
                    std::mem::swap(value, comparator);
                    "CompSwap"
                }
                (AtomicSMin | AtomicSMax | AtomicUMin | AtomicUMax, _)
                    if scalar.is_unsigned() != matches!(op, AtomicUMin | AtomicUMax) =>
                {
                    return self.unsupported(&format!("`Op{op:?}` on memory of the other signedness"));
                }
                (AtomicStore | AtomicExchange, _) => "Exchange",
                (AtomicIAdd, _) => "Add",
                (AtomicSMin | AtomicUMin, _) => "Min",
                (AtomicSMax | AtomicUMax, _) => "Max",
                (AtomicAnd, _) => "And",
                (AtomicOr, _) => "Or",
                (AtomicXor, _) => "Xor",
                _ => return self.malformed(),
            };
        operands.extend(values);
        let call =
            self.call(Builtin::from_name(&format!("{prefix}{name}")).expect("GLSL has each"), &operands)?;
        self.globals.read.insert(memory);
        let zero = self.b.zero(ty);
        let before = self.scratch(ty, Some(zero));
        let store = self.b.store(before, call);
        self.change_memory(memory, vec![Stmt::Expr(store)])?;
        Ok(self.b.var(before))
    }

    /// `OpControlBarrier`, or without its first operand `OpMemoryBarrier`.
    pub(super) fn barrier(&mut self, operands: &[Id]) -> Read<()> {
        use Builtin::*;
        let &[ref execution @ .., memory, semantics] = operands else { return self.malformed() };
        let semantics = MemorySemantics::from_bits_truncate(self.integer(semantics)? as u32);
        let is_in_subgroup = |scope: Id| self.integer(scope).map(|scope| scope == Scope::Subgroup as i64);
        let (stage, is_narrow) = (self.b.stage, is_in_subgroup(memory)?);
        let kinds = [
            (MemorySemantics::UNIFORM_MEMORY, MemoryBarrierBuffer, SubgroupMemoryBarrierBuffer),
            (MemorySemantics::IMAGE_MEMORY, MemoryBarrierImage, SubgroupMemoryBarrierImage),
            (MemorySemantics::WORKGROUP_MEMORY, MemoryBarrierShared, SubgroupMemoryBarrierShared),
        ];
        let kinds = kinds.into_iter().filter(|kind| {
            semantics.contains(kind.0) && (kind.1 != MemoryBarrierShared || stage == Stage::Compute)
        });
        let mut barriers =
            Vec::from_iter(kinds.map(|(_, wide, narrow)| if is_narrow { narrow } else { wide }));
        for scope in execution {
            barriers.push(if is_in_subgroup(*scope)? { SubgroupBarrier } else { Barrier });
        }
        self.globals.orders_memory |=
            semantics.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY);
        barriers
            .into_iter()
            .try_for_each(|barrier| self.call(barrier, &[]).map(|call| self.effect(Stmt::Expr(call))))
    }

    pub(super) fn emit_primitive(&mut self, op: Op, operands: &[Id]) -> Read<()> {
        let is_vertex = matches!(op, Op::EmitVertex | Op::EmitStreamVertex);
        let call = match operands.first().map_or(Ok(0), |stream| self.integer(*stream))? {
            0 => self.call(if is_vertex { Builtin::EmitVertex } else { Builtin::EndPrimitive }, &[])?,
            stream => {
                let stream = self.b.int(stream);
                self.call(
                    if is_vertex { Builtin::EmitStreamVertex } else { Builtin::EndStreamPrimitive },
                    &[stream],
                )?
            }
        };
        self.effect(Stmt::Expr(call));
        Ok(())
    }
}
