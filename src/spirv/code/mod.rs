//! The functions of a module, as statements and expressions.

mod arithmetic;
mod atomics;
mod composite;
mod extended;
mod flow;
mod function;
mod group;
mod image;
mod locals;
mod memory;
mod nodes;
mod sparse;
mod values;

pub use function::Instances;
pub use values::Body;

use super::module::depends_on_neighbours;
use super::reader::{Item, Reader};
use super::words::Instruction;
use super::{Id, Read};
use crate::glsl::*;
use spirv::Op;

impl<'m> Reader<'_, 'm, '_> {
    /// Reads an instruction that doesn't end its block.
    fn instruction(&mut self, Instruction { op, operands, .. }: Instruction<'m>) -> Read<()> {
        use Op::*;
        let (ty, id, rest) = match (op, operands) {
            (Store, &[pointer, value, ..]) => return self.store_value(pointer, value),
            (CopyMemory, &[target, source, ..]) => {
                let (target, source) = (self.pointer(target)?, self.pointer(source)?);
                let value = self.load(&source)?;
                return self.store(&target, value);
            }
            (ImageWrite, _) => return self.write_image(operands),
            (AtomicStore, &[pointer, _, _, value]) => return self.atomic(op, pointer, &[value]).map(drop),
            (EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive, _) => {
                return self.emit_primitive(op, operands);
            }
            (ControlBarrier | MemoryBarrier, _) => return self.barrier(operands),
            (DemoteToHelperInvocation, _) => return self.demote(),
            (LifetimeStart | LifetimeStop | AssumeTrueKHR, _) => return Ok(()),
            (_, &[ty, id, ref rest @ ..]) if self.types.contains_key(&ty) || self.items.contains_key(&ty) => {
                (ty, id, rest)
            }
            _ => return self.unsupported(&format!("this `Op{op:?}`")),
        };
        let item = match (op, rest) {
            (Variable, [_, init @ ..]) => self.local_variable(ty, id, init.first().copied())?,
            (Undef, _) => Item::Constant(self.value_type(ty)?, super::declare::Constant::Zero),
            (Phi, _) => Item::Held(self.phi(id, ty)?),
            (AccessChain | InBoundsAccessChain, &[base, ref indices @ ..]) => {
                self.access_chain(id, base, indices)?
            }
            (Load, &[pointer, ..]) => return self.define_load(ty, id, pointer),
            (CopyObject | ExpectKHR, &[original, ..]) => self.settled(original)?,
            (FunctionCall, &[function, ref arguments @ ..]) => {
                return self.call_function(ty, id, function, arguments);
            }
            (CompositeExtract, &[whole, ref path @ ..]) if matches!(self.item(whole)?, Item::Read(_)) => {
                self.read_part(whole, path)?
            }
            (CompositeInsert | VectorInsertDynamic, _) => self.insert(op, ty, id, rest)?,
            (SampledImage | Image | ImageTexelPointer, _) => self.handle(op, rest)?,
            (_, &[pointer, ref rest @ ..]) if atomics::is_atomic(op) => {
                let before = self.atomic(
                    op,
                    pointer,
                    rest.get(if op == AtomicCompareExchange { 3.. } else { 2.. }).unwrap_or_default(),
                )?;
                return self.define(ty, id, before, true);
            }
            _ => {
                let value = self.compute(op, ty, rest)?;
                // As an operand of `?:` or `&&`, it would be computed by only some invocations.
                return self.define(ty, id, value, depends_on_neighbours(op));
            }
        };
        self.body.items.insert(id, item);
        Ok(())
    }

    /// The result, of the type `ty`, of an operation that changes nothing. Its signedness may still be wrong.
    pub fn compute(&mut self, op: Op, ty: Id, operands: &'m [u32]) -> Read<ExprId> {
        let is_in = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
        if let Some(plain) = sparse::plain_form(op) {
            return self.sparse(plain, ty, operands);
        }
        match op {
            Op::ImageSparseTexelsResident => self.is_resident(operands),
            Op::ExtInst => self.extended(ty, operands),
            Op::ArrayLength => self.array_length(operands),
            Op::IsHelperInvocationEXT => self.is_helper(),
            Op::CopyLogical | Op::CompositeConstructReplicateEXT => self.composite(op, ty, operands),
            _ if is_in(Op::VectorExtractDynamic, Op::CompositeExtract) => self.composite(op, ty, operands),
            _ if is_in(Op::ImageSampleImplicitLod, Op::ImageQuerySamples) => self.image(op, ty, operands),
            _ if is_in(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => self.group(op, operands),
            _ => self.arithmetic(op, ty, operands),
        }
    }
}
