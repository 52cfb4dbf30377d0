//! Takes matrix, array and block inputs and outputs apart into scalars and vectors.
//!
//! Those are all that naga allows at a location. Such a variable becomes private, and each of its
//! parts a variable at the location that it had. A new entry point gathers the inputs, calls the
//! old one, and scatters the outputs. The draw index and the sample mask, which naga knows only as
//! one `u32`, go the same way.

use super::words::string;
use super::{Refusal, Words};
use crate::DiagnosticKind;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, Op, StorageClass};

/// The most values in one variable, counting those inside others. No GL has half as many locations.
const MAX_PARTS: usize = 256;
const INPUT: u32 = StorageClass::Input as u32;
const OUTPUT: u32 = StorageClass::Output as u32;
const LOCATION: u32 = Decoration::Location as u32;

/// A value in a variable.
struct Part {
    ty: u32,
    /// Empty for a scalar or a vector.
    parts: Vec<Part>,
    /// For a scalar or a vector, its own variable.
    variable: u32,
    /// The type of that variable, which has the same bits as `ty`.
    declared: u32,
    decorations: Vec<Vec<u32>>,
}

impl Part {
    fn leaves(&self) -> Vec<&Self> {
        if self.parts.is_empty() { vec![self] } else { self.parts.iter().flat_map(Self::leaves).collect() }
    }

    fn cast(&self, module: &mut Words, value: u32, to: u32) -> u32 {
        if self.declared == self.ty { value } else { module.push_value(Op::Bitcast, to, &[value]) }
    }

    fn gather(&self, module: &mut Words) -> u32 {
        if self.parts.is_empty() {
            let value = module.push_value(Op::Load, self.declared, &[self.variable]);
            return self.cast(module, value, self.ty);
        }
        let parts: Vec<_> = self.parts.iter().map(|part| part.gather(module)).collect();
        module.push_value(Op::CompositeConstruct, self.ty, &parts)
    }

    fn scatter(&self, module: &mut Words, value: u32) {
        if self.parts.is_empty() {
            let value = self.cast(module, value, self.declared);
            module.push(Op::Store, &[self.variable, value]);
        }
        for (part, index) in self.parts.iter().zip(0..) {
            let value = module.push_value(Op::CompositeExtract, part.ty, &[value, index]);
            part.scatter(module, value);
        }
    }
}

/// The declarations that say what a variable holds.
#[derive(Default)]
struct Index {
    /// The types of a composite's parts, up to one more than [`MAX_PARTS`].
    parts: FxHashMap<u32, Vec<u32>>,
    /// By target, and by member if it is one.
    decorations: FxHashMap<(u32, Option<u32>), Vec<Vec<u32>>>,
    /// Each input or output, its class and the type that it holds.
    variables: Vec<[u32; 3]>,
}

impl Index {
    fn of(words: &Words) -> Self {
        let (mut index, mut operands_of) = (Self::default(), FxHashMap::default());
        let repeated = |ty, count: u32| vec![ty; (count as usize).min(MAX_PARTS + 1)];
        for instruction in words.instructions() {
            match instruction {
                (Op::Decorate, [id, rest @ ..]) => {
                    index.decorations.entry((*id, None)).or_default().push(rest.to_vec())
                }
                (Op::MemberDecorate, [id, member, rest @ ..]) => {
                    index.decorations.entry((*id, Some(*member))).or_default().push(rest.to_vec());
                }
                (Op::Constant, &[_, id, operand]) | (Op::TypePointer, &[id, _, operand]) => {
                    _ = operands_of.insert(id, operand)
                }
                (Op::TypeMatrix, &[id, column, count]) => _ = index.parts.insert(id, repeated(column, count)),
                (Op::TypeArray, &[id, element, length]) => {
                    index.parts.extend(operands_of.get(&length).map(|&count| (id, repeated(element, count))));
                }
                (Op::TypeStruct, [id, members @ ..]) => _ = index.parts.insert(*id, members.to_vec()),
                (Op::Variable, &[pointer, id, class @ (INPUT | OUTPUT), ..]) => {
                    index.variables.extend(operands_of.get(&pointer).map(|&ty| [id, class, ty]));
                }
                _ => {}
            }
        }
        index
    }

    fn decorations(&self, id: u32, member: Option<u32>) -> &[Vec<u32>] {
        self.decorations.get(&(id, member)).map_or(&[], Vec::as_slice)
    }
}

fn location(decorations: &[Vec<u32>]) -> Option<u32> {
    decorations.iter().find_map(|decoration| match decoration[..] {
        [LOCATION, location] => Some(location),
        _ => None,
    })
}

/// Takes one variable apart, handing out locations in order.
struct Splitter<'a> {
    index: &'a Index,
    words: &'a mut Words,
    /// `None` for a built-in.
    location: Option<u32>,
    /// The type to declare in place of a built-in's own.
    unsigned: u32,
    parts: usize,
}

impl Splitter<'_> {
    fn part(&mut self, ty: u32, inherited: &[Vec<u32>], own: &[Vec<u32>]) -> Option<Part> {
        self.parts = Some(self.parts + 1).filter(|&parts| parts <= MAX_PARTS)?;
        self.location = location(own).or(self.location);
        let mut decorations: Vec<_> =
            inherited.iter().chain(own).filter(|d| d.first() != Some(&LOCATION)).cloned().collect();
        let (index, types) = (self.index, self.index.parts.get(&ty).map_or(&[][..], Vec::as_slice));
        let parts = types
            .iter()
            .zip(0..)
            .map(|(&part, i)| self.part(part, &decorations, index.decorations(ty, Some(i))));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        if let ([], Some(location)) = (&parts[..], &mut self.location) {
            decorations.push(vec![LOCATION, *location]);
            *location = location.saturating_add(1);
        }
        let declared = if self.location.is_some() { ty } else { self.unsigned };
        Some(Part { ty, declared, parts, variable: self.words.new_id(), decorations })
    }
}

pub(super) fn flatten(mut words: Words) -> Result<Words, Refusal> {
    let index = Index::of(&words);
    let mut split = FxHashMap::default();
    let unsigned = words.new_id();
    for &[id, class, ty] in &index.variables {
        let own = index.decorations(id, None);
        let location = location(own).or(location(index.decorations(ty, Some(0))));
        let is =
            |built_in: BuiltIn| own.iter().any(|it| *it == [Decoration::BuiltIn as u32, built_in as u32]);
        if location.is_some() && index.parts.contains_key(&ty)
            || is(BuiltIn::DrawIndex)
            || is(BuiltIn::SampleMask)
        {
            let whole = Splitter { index: &index, words: &mut words, location, unsigned, parts: 0 }.part(
                ty,
                &[],
                own,
            );
            let too_large =
                || (DiagnosticKind::Limit, format!("an input or output has more than {MAX_PARTS} parts"));
            split.insert(id, (class, whole.ok_or_else(too_large)?));
        }
    }
    if split.is_empty() {
        return Ok(words);
    }

    // The interface of each entry point, and then the `OpFunction` of each.
    let (mut interfaces, mut functions) = (FxHashMap::default(), Vec::new());
    let mut module = words.rewrite(|module, op, operands| match (op, operands) {
        (Op::EntryPoint, [_, function, rest @ ..]) => {
            let (start, variables) = operands.split_at((string(rest).len() / 4 + 3).min(operands.len()));
            let expand = |id: &u32| {
                split
                    .get(id)
                    .map_or(vec![*id], |(_, whole)| whole.leaves().iter().map(|leaf| leaf.variable).collect())
            };
            module.push(
                op,
                &start.iter().copied().chain(variables.iter().flat_map(expand)).collect::<Vec<_>>(),
            );
            interfaces.insert(*function, variables.to_vec());
        }
        // The first part answers to the name, as a matrix's first column does in GL.
        (Op::Name, [id, name @ ..]) if split.contains_key(id) => {
            module.push(op, &[&[split[id].1.leaves()[0].variable], name].concat());
        }
        (Op::Decorate, [id, ..]) if split.contains_key(id) => {}
        (Op::Variable, [pointer, id, _, initialiser @ ..]) if split.contains_key(id) => {
            module.push(op, &[&[*pointer, *id, StorageClass::Private as u32], initialiser].concat());
            let (class, whole) = &split[id];
            for leaf in whole.leaves() {
                let pointer = module.new_id();
                module.push(Op::TypePointer, &[pointer, *class, leaf.declared]);
                module.push(op, &[pointer, leaf.variable, *class]);
            }
        }
        (Op::Function, &[void, id, control, ty]) if interfaces.contains_key(&id) => {
            functions.push(([void, id, control, ty], module.push_value(op, void, &[control, ty])));
        }
        _ => module.push(op, operands),
    });
    for (function @ [void, id, ..], inner) in functions {
        let variables = |wanted| {
            interfaces[&id]
                .iter()
                .filter_map(|id| Some((*id, split.get(id)?)))
                .filter(move |(_, (class, _))| *class == wanted)
        };
        let label = module.new_id();
        module.push(Op::Function, &function);
        module.push(Op::Label, &[label]);
        for (variable, (_, whole)) in variables(INPUT) {
            let value = whole.gather(&mut module);
            module.push(Op::Store, &[variable, value]);
        }
        module.push_value(Op::FunctionCall, void, &[inner]);
        for (variable, (_, whole)) in variables(OUTPUT) {
            let value = module.push_value(Op::Load, whole.ty, &[variable]);
            whole.scatter(&mut module, value);
        }
        module.push(Op::Return, &[]);
        module.push(Op::FunctionEnd, &[]);
    }
    // Decorations go before the first type.
    let mut leaves: Vec<_> = split.values().flat_map(|(_, whole)| whole.leaves()).collect();
    Ok(module.rewrite(|module, op, operands| {
        if matches!(op, Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeSampler)
            && !leaves.is_empty()
        {
            for Part { variable, decorations, .. } in leaves.drain(..) {
                decorations.iter().for_each(|decoration| {
                    module.push(Op::Decorate, &[&[*variable], &decoration[..]].concat())
                });
            }
            module.push(Op::TypeInt, &[unsigned, 32, 0]);
        }
        module.push(op, operands);
    }))
}
