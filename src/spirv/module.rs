//! Where a module has its names, decorations, entry points, functions and blocks.

use super::Id;
use super::words::{HEADER_WORDS, Instruction, Words, string};
use crate::glsl::limits::NAME_BYTES;
use crate::glsl::overrides::Override;
use crate::{Diagnostic, DiagnosticKind, Stage};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Decoration, ExecutionModel, MemoryModel, Op};
use std::borrow::Cow;
use std::ops::Range;

const MOST_ENTRY_POINTS: usize = 1024;

/// An ID, or a member of the structure that has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target(pub Id, pub Option<u32>);

impl From<Id> for Target {
    fn from(id: Id) -> Self {
        Self(id, None)
    }
}

pub struct EntryPoint {
    pub stage: Stage,
    pub name: String,
    pub(super) function: Id,
    /// The variables that it lists.
    pub(super) interface: Vec<Id>,
}

pub(super) struct Label {
    pub function: Id,
    /// The position of the instruction after the label.
    pub start: usize,
    /// The merge block and the continue target, if it heads a loop.
    pub heads_loop: Option<(Id, Id)>,
}

/// What an edge gives to one `OpPhi`.
pub(super) struct Arrival {
    pub phi: Id,
    pub ty: Id,
    pub value: Id,
}

/// A set of extended instructions.
#[derive(Clone, PartialEq)]
pub(super) enum Set {
    Glsl,
    TrinaryMinMax,
    ShaderDebugInfo,
    /// Any other that changes no result.
    NonSemantic,
    Unknown(String),
}

pub(crate) struct Module<'a> {
    pub name: &'a str,
    /// Those for the stages that GL has.
    pub entry_points: Vec<EntryPoint>,
    /// The first execution model that GL lacks.
    pub foreign_model: Option<ExecutionModel>,
    pub(super) words: Words,
    /// The words as bytes, in the order in which a string is packed.
    bytes: Cow<'a, [u8]>,
    pub(super) index: Index,
}

/// Positions are those of instructions.
#[derive(Default)]
pub(super) struct Index {
    /// The words that hold what is kept of each.
    names: FxHashMap<Target, Range<usize>>,
    /// Each with its first operand, or 0.
    decorations: FxHashMap<Target, SmallVec<[(Decoration, u32); 3]>>,
    specialisation_constants: Vec<Id>,
    pub modes: Vec<usize>,
    pub sets: FxHashMap<Id, Set>,
    pub strings: FxHashMap<Id, usize>,
    /// The `OpSource` that has each file's text.
    pub sources: FxHashMap<Id, usize>,
    pub functions: FxHashMap<Id, usize>,
    pub labels: FxHashMap<Id, Label>,
    /// By the labels at the start and the end of an edge.
    pub arrivals: FxHashMap<(Id, Id), SmallVec<[Arrival; 2]>>,
    /// How many words of code have each number. An ID is one of them where it is defined, and a literal may
    /// pass for an ID, so that this is never less than its uses and one more.
    pub mentions: Vec<u32>,
    /// Whether anything can tell a helper invocation from one that has stopped.
    pub observes_helpers: bool,
    pub demotes: bool,
    pub has_no_contraction: bool,
    pub has_vulkan_memory_model: bool,
}

impl<'a> Module<'a> {
    pub fn parse(name: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let in_module = |error: Diagnostic| error.note(format!("in `{name}`"));
        let words = Words::read(bytes).map_err(in_module)?;
        let mut index = Index { mentions: vec![0; words.bound() as usize], ..Index::default() };
        // Room for what most modules have saves the tables from growing.
        let room = (bytes.len() / 64).min(1024);
        index.names.reserve(room);
        index.labels.reserve(room / 4);
        index.decorations.reserve(14);
        let (mut entry_points, mut foreign_model) = (Vec::new(), None);
        let (mut function, mut label) = (None, 0);
        for instruction in words.from(HEADER_WORDS) {
            let Instruction { op, operands, at } = instruction;
            let is_new = match (op, operands, function) {
                (Op::EntryPoint, &[model, function, ref rest @ ..], _) => {
                    let (name, interface) = string(rest, usize::MAX);
                    match ExecutionModel::from_u32(model).map(|model| stage(model).ok_or(model)) {
                        Some(Ok(stage)) => entry_points.push(EntryPoint {
                            stage,
                            name,
                            function,
                            interface: interface.into(),
                        }),
                        other => foreign_model = foreign_model.or(other.and_then(Result::err)),
                    }
                    true
                }
                (Op::Function, &[_, id, ..], None) => {
                    function = Some(id);
                    index.functions.insert(id, at).is_none()
                }
                (Op::FunctionEnd, ..) => function.take().is_some(),
                (Op::Label, &[id], Some(function)) => {
                    label = id;
                    index
                        .labels
                        .insert(id, Label { function, start: instruction.end(), heads_loop: None })
                        .is_none()
                }
                (.., Some(_)) => {
                    index.note_code(instruction, label);
                    true
                }
                _ => {
                    index.note_global(instruction);
                    true
                }
            };
            if entry_points.len() > MOST_ENTRY_POINTS {
                let message = format!("the module has more than {MOST_ENTRY_POINTS} entry points");
                return Err(in_module(Diagnostic::error(DiagnosticKind::Limit, message)));
            }
            if !is_new {
                let message = format!("the SPIR-V is invalid: `Op{op:?}` at byte {} repeats another", at * 4);
                return Err(in_module(Diagnostic::error(DiagnosticKind::Semantic, message)));
            }
        }
        if function.is_some() {
            let message = format!("the SPIR-V is cut short at byte {}, inside a function", bytes.len());
            return Err(in_module(Diagnostic::error(DiagnosticKind::Syntax, message)));
        }
        let bytes = match bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()) {
            true => Cow::Borrowed(bytes),
            false => bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect(),
        };
        Ok(Self { name, entry_points, foreign_model, words, bytes, index })
    }

    /// The author's name, unless that is empty.
    pub(super) fn name_of(&self, target: impl Into<Target>) -> Option<String> {
        self.borrow_name(target.into()).filter(|name| !name.is_empty()).map(Cow::into_owned)
    }

    pub(super) fn borrow_name(&self, target: Target) -> Option<Cow<'_, str>> {
        let words = self.index.names.get(&target)?;
        let bytes = &self.bytes[4 * words.start..4 * words.end];
        let bytes = &bytes[..bytes.iter().position(|byte| *byte == 0).unwrap_or(bytes.len())];
        Some(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    /// The decoration's first operand, or 0 if it has none.
    pub(super) fn decoration(&self, target: impl Into<Target>, wanted: Decoration) -> Option<u32> {
        self.decorations(target).iter().find(|it| it.0 == wanted).map(|it| it.1)
    }

    pub(super) fn decorations(&self, target: impl Into<Target>) -> &[(Decoration, u32)] {
        self.index.decorations.get(&target.into()).map_or(&[], |list| list)
    }

    pub(super) fn has(&self, target: impl Into<Target>, wanted: Decoration) -> bool {
        self.decoration(target, wanted).is_some()
    }

    pub(super) fn override_of(&self, id: Id) -> Override {
        Override { name: self.name_of(id), id: self.decoration(id, Decoration::SpecId) }
    }

    /// The specialisation constants.
    pub fn overrides(&self) -> impl Iterator<Item = Override> {
        self.index.specialisation_constants.iter().map(|id| self.override_of(*id))
    }

    /// Its length in words.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() / 4
    }

    /// At least the number of uses of a function's result.
    pub(super) fn uses(&self, id: Id) -> u32 {
        self.index.mentions.get(id as usize).map_or(u32::MAX, |count| count.saturating_sub(1))
    }
}

impl Index {
    fn decorate(&mut self, target: Target, decoration: Decoration, value: u32) {
        self.has_no_contraction |= decoration == Decoration::NoContraction;
        let list = self.decorations.entry(target).or_default();
        list.retain(|known| known.0 != decoration);
        list.push((decoration, value));
    }

    fn note_global(&mut self, Instruction { op, operands, at }: Instruction) {
        let name_after = |ids: usize| at + 1 + ids..at + 1 + operands.len().min(ids + NAME_BYTES / 4);
        let mut decorate = |target, kind, rest: &[u32]| {
            Decoration::from_u32(kind)
                .inspect(|kind| self.decorate(target, *kind, rest.first().copied().unwrap_or(0)));
        };
        match (op, operands) {
            (Op::Decorate, &[id, kind, ref rest @ ..]) => decorate(id.into(), kind, rest),
            (Op::MemberDecorate, &[id, member, kind, ref rest @ ..]) => {
                decorate(Target(id, Some(member)), kind, rest)
            }
            (Op::GroupDecorate | Op::GroupMemberDecorate, &[group, ref targets @ ..]) => {
                let shared = self.decorations.get(&group.into()).cloned().unwrap_or_default();
                for target in targets.chunks(if op == Op::GroupDecorate { 1 } else { 2 }) {
                    let target = Target(target[0], target.get(1).copied());
                    shared.iter().for_each(|&(decoration, value)| self.decorate(target, decoration, value));
                }
            }
            (Op::Name, &[id, ..]) => _ = self.names.insert(id.into(), name_after(1)),
            (Op::MemberName, &[id, member, ..]) => {
                _ = self.names.insert(Target(id, Some(member)), name_after(2))
            }
            (Op::String, &[id, ..]) => _ = self.strings.insert(id, at),
            (Op::Source, &[_, _, file, _, ..]) => _ = self.sources.insert(file, at),
            (Op::ExecutionMode | Op::ExecutionModeId, _) => self.modes.push(at),
            (Op::MemoryModel, &[_, model]) => {
                self.has_vulkan_memory_model = model == MemoryModel::Vulkan as u32
            }
            (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, &[_, id, ..]) => {
                self.specialisation_constants.push(id);
            }
            (Op::ExtInstImport, &[id, ref name @ ..]) => {
                let name = string(name, NAME_BYTES).0;
                let set = match &*name {
                    "GLSL.std.450" => Set::Glsl,
                    "SPV_AMD_shader_trinary_minmax" => Set::TrinaryMinMax,
                    "NonSemantic.Shader.DebugInfo.100" => Set::ShaderDebugInfo,
                    "OpenCL.DebugInfo.100" | "DebugInfo" => Set::NonSemantic,
                    _ if name.starts_with("NonSemantic.") => Set::NonSemantic,
                    _ => Set::Unknown(name),
                };
                self.sets.insert(id, set);
            }
            _ => {}
        }
    }

    fn note_code(&mut self, Instruction { op, operands, .. }: Instruction, label: Id) {
        use Op::*;
        // The commonest literals are left out, so that they don't pass for uses.
        let ids: [&[u32]; 2] = match (op, operands) {
            (Line | SelectionMerge | Branch, _) => return,
            (LoopMerge, &[merge, target, ..]) => {
                self.labels.entry(label).and_modify(|it| it.heads_loop = Some((merge, target)));
                return;
            }
            (ExtInst, [_, _, set, _, rest @ ..]) => match self.sets.get(set) {
                Some(Set::NonSemantic | Set::ShaderDebugInfo) => return,
                _ => [&operands[1..2], rest],
            },
            (CompositeExtract | Load, [_, _, _, ..]) => [&operands[1..3], &[]],
            (VectorShuffle | CompositeInsert, [_, _, _, _, ..]) => [&operands[1..4], &[]],
            (Variable, [_, _, _, rest @ ..]) => [&operands[1..2], rest],
            (Phi, &[ty, phi, ref pairs @ ..]) => {
                for &[value, parent] in pairs.as_chunks().0 {
                    self.arrivals.entry((parent, label)).or_default().push(Arrival { phi, ty, value });
                }
                [operands, &[]]
            }
            _ => [operands, &[]],
        };
        for ids in ids {
            for id in ids {
                if let Some(count) = self.mentions.get_mut(*id as usize) {
                    *count += 1;
                }
            }
        }
        self.demotes |= op == DemoteToHelperInvocation;
        self.observes_helpers |= op == IsHelperInvocationEXT || depends_on_neighbours(op);
    }
}

/// Whether the result depends on what other invocations have at this very place.
pub(super) fn depends_on_neighbours(op: Op) -> bool {
    use Op::*;
    let is_in = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    is_in(DPdx, FwidthCoarse)
        || is_in(GroupNonUniformElect, GroupNonUniformQuadSwap)
        || is_in(SubgroupAllKHR, SubgroupAllEqualKHR)
        || matches!(
            op,
            ImageSampleImplicitLod
                | ImageSampleDrefImplicitLod
                | ImageSampleProjImplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSparseSampleImplicitLod
                | ImageSparseSampleDrefImplicitLod
                | ImageQueryLod
        )
}

fn stage(model: ExecutionModel) -> Option<Stage> {
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessControl,
        ExecutionModel::TessellationEvaluation => Stage::TessEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        _ => return None,
    })
}
