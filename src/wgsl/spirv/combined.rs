//! Splits each combined sampler, such as GLSL's `sampler2D`, into a texture and a sampler.
//!
//! naga reads a variable of such a type as a texture, and then finds no sampler. So each one, and
//! each parameter that points to one, gets a twin that is its sampler, with the same name and
//! binding. A load becomes two, joined by `OpSampledImage`.

use super::{HEADER_WORDS, instructions, opcode};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, StorageClass};

/// The header's word that is above every ID.
const BOUND: usize = 3;

fn push(module: &mut Vec<u32>, op: Op, operands: &[u32]) {
    module.push((operands.len() as u32 + 1) << 16 | op as u32);
    module.extend(operands);
}

/// The new module, or why there is none.
pub(super) fn split(words: Vec<u32>) -> Result<Vec<u32>, &'static str> {
    let mut bound = words[BOUND];
    let mut new_id = || {
        bound = bound.wrapping_add(1);
        bound.wrapping_sub(1)
    };
    let (mut types, mut pointers, mut twins) =
        (FxHashSet::default(), FxHashSet::default(), FxHashMap::default());
    for instruction in instructions(&words) {
        match (opcode(instruction), &instruction[1..]) {
            (Some(Op::TypeSampledImage), &[id, _]) => _ = types.insert(id),
            (Some(Op::TypePointer), &[id, _, pointee]) if types.contains(&pointee) => _ = pointers.insert(id),
            (Some(Op::TypeArray | Op::TypeRuntimeArray), &[_, element, ..]) if types.contains(&element) => {
                return Err("an array of samplers can't be translated to GLSL");
            }
            (Some(Op::Variable | Op::FunctionParameter), &[ty, id, ..]) if pointers.contains(&ty) => {
                twins.insert(id, new_id());
            }
            _ => {}
        }
    }
    if twins.is_empty() {
        return Ok(words);
    }

    let (sampler, sampler_pointer, class) = (new_id(), new_id(), StorageClass::UniformConstant as u32);
    let mut is_declared = false;
    let mut module = words[..HEADER_WORDS].to_vec();
    for instruction in instructions(&words) {
        let operands = &instruction[1..];
        let twin = |at: usize| operands.get(at).and_then(|id| twins.get(id)).copied();
        match (opcode(instruction), twin(0), twin(1), twin(2)) {
            (Some(Op::TypeSampledImage), ..) if !std::mem::replace(&mut is_declared, true) => {
                module.extend(instruction);
                push(&mut module, Op::TypeSampler, &[sampler]);
                push(&mut module, Op::TypePointer, &[sampler_pointer, class, sampler]);
            }
            (Some(op @ (Op::Name | Op::Decorate)), Some(twin), ..) => {
                module.extend(instruction);
                push(&mut module, op, &[&[twin], &operands[1..]].concat());
            }
            (Some(op @ (Op::Variable | Op::FunctionParameter)), _, Some(twin), _) => {
                module.extend(instruction);
                push(&mut module, op, &[&[sampler_pointer, twin], &operands[2..]].concat());
            }
            (Some(Op::Load), _, _, Some(twin)) => {
                let (texture, loaded) = (new_id(), new_id());
                push(&mut module, Op::Load, &[operands[0], texture, operands[2]]);
                push(&mut module, Op::Load, &[sampler, loaded, twin]);
                push(&mut module, Op::SampledImage, &[operands[0], operands[1], texture, loaded]);
            }
            (Some(op @ (Op::TypeFunction | Op::FunctionCall)), ..) => {
                let follower =
                    |id: &u32| pointers.contains(id).then_some(sampler_pointer).or(twins.get(id).copied());
                let widened: Vec<u32> =
                    operands.iter().flat_map(|id| [Some(*id), follower(id)]).flatten().collect();
                push(&mut module, op, &widened);
            }
            _ => module.extend(instruction),
        }
    }
    module[BOUND] = new_id();
    Ok(module)
}
