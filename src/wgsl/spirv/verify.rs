//! Refuses what naga's reader would panic at, since it trusts a module to be valid.
//!
//! A panic can't be caught on the web, or with `panic = "abort"`. This is no full validator: what
//! naga refuses by itself is left to it.

use super::{Refusal, Words, unsupported};
use crate::DiagnosticKind;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, ExecutionMode, Op};

/// The most bytes in a type.
const MAX_SIZE: u64 = 1 << 30;
/// The most parts that `OpCompositeInsert` goes over in a module. naga spells out each.
const MAX_REBUILT: u64 = 1 << 20;
/// The most functions times global values. naga gives each function an expression for each.
const MAX_IMPORTS: usize = 1 << 22;

#[derive(Clone, Copy)]
enum Shape<'a> {
    Scalar {
        is_integer: bool,
        bits: u32,
    },
    /// A vector or a matrix.
    Numbers {
        part: u32,
        count: u32,
    },
    Array {
        part: u32,
        count: u32,
    },
    Struct(&'a [u32]),
    Pointer(u32),
    Sampler,
    Image,
    Other,
}

/// What is wrong with an instruction.
enum Fault {
    Damaged,
    Refused(Refusal),
}

type Checked<T = ()> = Result<T, Fault>;

fn require(holds: bool) -> Checked {
    if holds { Ok(()) } else { Err(Fault::Damaged) }
}

fn too_large(what: String) -> Fault {
    Fault::Refused((DiagnosticKind::Limit, what))
}

/// The blocks of the function that is being read.
#[derive(Default)]
struct Flow {
    labels: FxHashSet<u32>,
    /// The labels that instructions have named.
    targets: FxHashSet<u32>,
    /// Those that more than one branch may lead to: merge blocks, continue targets and loop headers.
    joins: FxHashSet<u32>,
    current: u32,
    /// The values that it defines, and those that its `OpPhi`s take.
    values: Vec<u32>,
    incoming: Vec<u32>,
    /// The blocks that they take those from.
    incoming_from: Vec<u32>,
}

#[derive(Default)]
struct Verifier<'a> {
    /// Each type, with an upper bound on its size.
    types: FxHashMap<u32, (Shape<'a>, u64)>,
    /// The type of each value in scope.
    values: FxHashMap<u32, u32>,
    constants: FxHashMap<u32, u32>,
    /// An array's stride, or the greatest offset in a struct.
    spacing: FxHashMap<u32, u64>,
    /// The pointers to a component of a vector.
    components: FxHashSet<u32>,
    defined: FxHashSet<u32>,
    functions: FxHashSet<u32>,
    called: Vec<u32>,
    rebuilt: u64,
    flow: Flow,
}

pub(super) fn verify(words: &Words) -> Result<(), Refusal> {
    let damaged =
        |how: String| (DiagnosticKind::Syntax, format!("the SPIR-V is cut short or damaged: {how}"));
    let mut verifier = Verifier::default();
    for (op, operands) in words.instructions() {
        verifier.instruction(op, operands).map_err(|fault| match fault {
            Fault::Damaged => damaged(format!("an Op{op:?} has wrong operands")),
            Fault::Refused(refusal) => refusal,
        })?;
    }
    let missing = verifier.called.iter().find(|id| !verifier.functions.contains(id));
    missing.map_or(Ok(()), |id| Err(damaged(format!("it lacks function %{id}"))))
}

impl<'a> Verifier<'a> {
    fn instruction(&mut self, op: Op, operands: &'a [u32]) -> Checked {
        if (Op::TypeVoid as u32..=Op::TypeFunction as u32).contains(&(op as u32)) {
            let (&id, rest) = operands.split_first().ok_or(Fault::Damaged)?;
            let ty = self.declaration(op, id, rest)?;
            if ty.1 > MAX_SIZE {
                return Err(too_large(format!("a type is larger than {} MiB", MAX_SIZE >> 20)));
            }
            self.types.insert(id, ty);
            return require(self.defined.insert(id));
        }
        self.operation(op, operands)?;
        self.control_flow(op, operands)?;
        // Once there are types, only an instruction with a result starts with one.
        if let &[ty, id, ..] = operands
            && self.types.contains_key(&ty)
        {
            require(self.defined.insert(id))?;
            if op != Op::Function {
                self.values.insert(id, ty);
                self.flow.values.extend((!self.functions.is_empty()).then_some(id));
            }
        }
        Ok(())
    }

    fn ty(&self, id: u32) -> Checked<(Shape<'a>, u64)> {
        self.types.get(&id).copied().ok_or(Fault::Damaged)
    }

    fn shape_of(&self, value: u32) -> Checked<Shape<'a>> {
        Ok(self.ty(*self.values.get(&value).ok_or(Fault::Damaged)?)?.0)
    }

    fn declaration(&self, op: Op, id: u32, operands: &'a [u32]) -> Checked<(Shape<'a>, u64)> {
        let spacing = self.spacing.get(&id).copied().unwrap_or(0);
        let stride = |part| Ok(self.ty(part)?.1.max(spacing));
        Ok(match (op, operands) {
            (Op::TypeBool, _) => (Shape::Scalar { is_integer: false, bits: 32 }, 4),
            (Op::TypeInt | Op::TypeFloat, &[bits @ (8 | 16 | 32 | 64), ..]) => {
                (Shape::Scalar { is_integer: op == Op::TypeInt, bits }, u64::from(bits / 8))
            }
            (Op::TypeVector | Op::TypeMatrix, &[part, count]) => {
                (Shape::Numbers { part, count }, 4 * self.ty(part)?.1)
            }
            (Op::TypeArray, &[part, length]) => {
                // naga refuses a length that isn't a plain constant.
                let count = self.constants.get(&length).copied().unwrap_or(1);
                (Shape::Array { part, count }, stride(part)?.saturating_mul(count.into()))
            }
            (Op::TypeRuntimeArray, &[part]) => (Shape::Array { part, count: 0 }, stride(part)?),
            (Op::TypeStruct, members) => {
                // No member needs more padding than it is large.
                let size = members.iter().try_fold(0, |size, member| Ok(size + self.ty(*member)?.1))?;
                let padding = size.min(32 * members.len() as u64);
                (Shape::Struct(members), spacing + size + padding)
            }
            (Op::TypePointer, &[_, pointee]) => (Shape::Pointer(pointee), 8),
            (Op::TypeSampler, _) => (Shape::Sampler, 1),
            (Op::TypeImage | Op::TypeSampledImage, _) => (Shape::Image, 1),
            (Op::TypeInt | Op::TypeFloat, _) => return Err(Fault::Damaged),
            _ => (Shape::Other, 1),
        })
    }

    fn operation(&mut self, op: Op, operands: &[u32]) -> Checked {
        let is_number = |shape| matches!(shape, Shape::Scalar { .. } | Shape::Numbers { .. });
        let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
        match (op, operands) {
            (Op::Decorate, &[_, kind, 1..=3]) | (Op::MemberDecorate, &[_, _, kind, 1..=3])
                if kind == Decoration::Component as u32 =>
            {
                // naga would ignore it.
                return Err(Fault::Refused(unsupported("the `Component` decoration")));
            }
            (Op::Decorate, &[id, kind, bytes]) | (Op::MemberDecorate, &[id, _, kind, bytes])
                if kind == Decoration::ArrayStride as u32 || kind == Decoration::Offset as u32 =>
            {
                let spacing = self.spacing.entry(id).or_default();
                *spacing = u64::from(bytes).max(*spacing);
            }
            (Op::ExecutionMode, [_, mode, size @ ..]) if *mode == ExecutionMode::LocalSize as u32 => {
                require(size.len() == 3)?
            }
            (Op::Constant, &[_, id, value, ..]) => _ = self.constants.insert(id, value),
            (Op::EntryPoint, &[_, id, ..]) | (Op::FunctionCall, &[_, _, id, ..]) => self.called.push(id),
            (Op::ExtInst, _) => require(operands.len() >= 4)?,
            (Op::CompositeConstruct, _) => require(operands.len() >= 3)?,
            (Op::CompositeInsert, &[mut ty, _, _, _, ref indices @ ..]) => {
                for &index in indices {
                    let (part, count) = self.part(ty, Some(index))?;
                    require(index < count)?;
                    (ty, self.rebuilt) = (part, self.rebuilt + u64::from(count));
                }
                if self.rebuilt > MAX_REBUILT {
                    return Err(too_large(format!(
                        "composites are rebuilt from more than {MAX_REBUILT} parts"
                    )));
                }
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[_, id, base, ref indices @ ..]) => {
                let Shape::Pointer(mut ty) = self.shape_of(base)? else { return Err(Fault::Damaged) };
                for index in indices {
                    self.components.extend(is_number(self.ty(ty)?.0).then_some(id));
                    ty = self.part(ty, self.constants.get(index).copied())?.0;
                }
            }
            (Op::SampledImage, &[_, _, image, sampler]) => require(matches!(
                (self.shape_of(image)?, self.shape_of(sampler)?),
                (Shape::Image, Shape::Sampler)
            ))?,
            (Op::ImageWrite, &[_, coordinate, ..]) => self.coordinate(coordinate)?,
            (_, &[_, _, _, coordinate, ..]) if within(Op::ImageSampleImplicitLod, Op::ImageRead) => {
                self.coordinate(coordinate)?
            }
            (Op::AtomicStore, &[pointer, ..]) => self.atomic(pointer)?,
            (_, &[_, _, pointer, ..]) if within(Op::AtomicLoad, Op::AtomicXor) || op == Op::AtomicFAddEXT => {
                self.atomic(pointer)?
            }
            (Op::Select | Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, _) => {}
            (_, [ty, _, values @ ..]) if within(Op::ConvertFToU, Op::BitCount) => {
                require(is_number(self.ty(*ty)?.0))?;
                values.iter().try_for_each(|value| require(is_number(self.shape_of(*value)?)))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The type of a composite's part, and the number of its parts. Only a struct needs the `index`.
    fn part(&self, ty: u32, index: Option<u32>) -> Checked<(u32, u32)> {
        match (self.ty(ty)?.0, index) {
            (Shape::Numbers { part, count } | Shape::Array { part, count }, _) => Ok((part, count)),
            (Shape::Struct(members), Some(index)) => {
                Ok((*members.get(index as usize).ok_or(Fault::Damaged)?, members.len() as u32))
            }
            _ => Err(Fault::Damaged),
        }
    }

    fn coordinate(&self, value: u32) -> Checked {
        let scalar = match self.shape_of(value)? {
            Shape::Numbers { part, .. } => self.ty(part)?.0,
            scalar => scalar,
        };
        require(matches!(scalar, Shape::Scalar { bits: 32, .. }))
    }

    fn atomic(&self, pointer: u32) -> Checked {
        match self.components.contains(&pointer) {
            true => Err(Fault::Refused(unsupported("an atomic operation on a component of a vector"))),
            false => Ok(()),
        }
    }

    fn control_flow(&mut self, op: Op, operands: &[u32]) -> Checked {
        if let (Op::Switch, &[selector, ..]) = (op, operands) {
            require(matches!(self.shape_of(selector)?, Shape::Scalar { is_integer: true, bits: ..=32 }))?;
        }
        let flow = &mut self.flow;
        match (op, operands) {
            (Op::Function, &[_, id, ..]) => {
                self.functions.insert(id);
                if self.functions.len().saturating_mul(self.values.len()) > MAX_IMPORTS {
                    let what = "the number of functions times that of constants and global variables";
                    return Err(too_large(format!("{what} is more than {MAX_IMPORTS}")));
                }
            }
            (Op::Label, &[label]) => {
                require(self.defined.insert(label))?;
                flow.labels.insert(label);
                flow.current = label;
            }
            (Op::Phi, [_, _, pairs @ ..]) => {
                let (pairs, rest) = pairs.as_chunks();
                require(rest.is_empty())?;
                flow.incoming.extend(pairs.iter().map(|[value, _]| value));
                flow.incoming_from.extend(pairs.iter().map(|[_, parent]| parent));
            }
            (Op::SelectionMerge, &[merge, ..]) => _ = flow.joins.insert(merge),
            (Op::LoopMerge, &[merge, next, ..]) => flow.joins.extend([merge, next, flow.current]),
            (Op::Branch, &[target]) => _ = flow.targets.insert(target),
            (Op::BranchConditional, &[_, accept, reject, ..]) => {
                for target in [accept, reject].into_iter().take(if accept == reject { 1 } else { 2 }) {
                    let is_new = flow.targets.insert(target) && !flow.labels.contains(&target);
                    if !is_new && !flow.joins.contains(&target) {
                        return Err(Fault::Refused(unsupported(
                            "a branch that doesn't follow the nesting of blocks",
                        )));
                    }
                }
            }
            (Op::Switch, [_, targets @ ..]) => flow.targets.extend(targets.iter().step_by(2)),
            (Op::FunctionEnd, _) => {
                let flow = std::mem::take(flow);
                let mut named = flow.targets.iter().chain(&flow.joins).chain(&flow.incoming_from);
                require(named.all(|label| flow.labels.contains(label)))?;
                require(flow.incoming.iter().all(|value| self.values.contains_key(value)))?;
                flow.values.iter().for_each(|value| _ = self.values.remove(value));
            }
            _ => {}
        }
        Ok(())
    }
}
