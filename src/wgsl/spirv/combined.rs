//! Splits each combined sampler, such as GLSL's `sampler2D`, into a texture and a sampler.
//!
//! naga reads a variable of such a type as a texture, and then finds no sampler. So each one, and
//! each parameter that points to one, gets a twin that is its sampler, with the same name and
//! binding. A load becomes two, joined by `OpSampledImage`.

use super::{Refusal, Words, unsupported};
use crate::wgsl::slots::TWIN_GROUP;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op, StorageClass};

pub(super) fn split(mut words: Words) -> Result<Words, Refusal> {
    let (mut types, mut pointers, mut variables) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for instruction in words.instructions() {
        match instruction {
            (Op::TypeSampledImage, &[id, _]) => _ = types.insert(id),
            (Op::TypePointer, &[id, _, pointee]) if types.contains(&pointee) => _ = pointers.insert(id),
            (Op::TypeArray | Op::TypeRuntimeArray, [_, element, ..]) if types.contains(element) => {
                return Err(unsupported("an array of samplers"));
            }
            (Op::Variable | Op::FunctionParameter, &[ty, id, ..]) if pointers.contains(&ty) => {
                variables.push(id)
            }
            _ => {}
        }
    }
    if variables.is_empty() {
        return Ok(words);
    }
    let twins: FxHashMap<u32, u32> = variables.into_iter().map(|id| (id, words.new_id())).collect();
    let (sampler, sampler_pointer) = (words.new_id(), words.new_id());
    let mut is_declared = false;
    Ok(words.rewrite(|module, op, operands| match (op, operands) {
        (Op::Load, &[ty, id, variable, ..]) if twins.contains_key(&variable) => {
            let texture = module.push_value(Op::Load, ty, &[variable]);
            let sampler = module.push_value(Op::Load, sampler, &[twins[&variable]]);
            module.push(Op::SampledImage, &[ty, id, texture, sampler]);
        }
        (Op::TypeFunction | Op::FunctionCall, _) => {
            let follower =
                |id: &u32| pointers.contains(id).then_some(sampler_pointer).or(twins.get(id).copied());
            let widened: Vec<u32> =
                operands.iter().flat_map(|id| [Some(*id), follower(id)]).flatten().collect();
            module.push(op, &widened);
        }
        _ => {
            module.push(op, operands);
            match (op, operands) {
                (Op::TypeSampledImage, _) if !std::mem::replace(&mut is_declared, true) => {
                    module.push(Op::TypeSampler, &[sampler]);
                    module.push(
                        Op::TypePointer,
                        &[sampler_pointer, StorageClass::UniformConstant as u32, sampler],
                    );
                }
                (Op::Decorate, &[id, kind, set])
                    if twins.contains_key(&id) && kind == Decoration::DescriptorSet as u32 =>
                {
                    module.push(op, &[twins[&id], kind, set | TWIN_GROUP]);
                }
                (Op::Name | Op::Decorate, [id, rest @ ..]) if twins.contains_key(id) => {
                    module.push(op, &[&[twins[id]], rest].concat());
                }
                (Op::Variable | Op::FunctionParameter, [_, id, rest @ ..]) if twins.contains_key(id) => {
                    module.push(op, &[&[sampler_pointer, twins[id]], rest].concat());
                }
                _ => {}
            }
        }
    }))
}
