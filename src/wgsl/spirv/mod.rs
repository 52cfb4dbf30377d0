//! Reads SPIR-V for Vulkan.
//!
//! Vulkan's clip space has y pointing down. naga turns it over as it reads, so a module draws the
//! picture that it draws under Vulkan; everything else is as in WebGPU already.
//!
//! naga reads about as much of SPIR-V as WGSL can say. The other files here rewrite the rest of
//! what glslang commonly writes, before naga sees it.

mod combined;
mod modulus;
mod specialise;
mod varyings;
mod verify;
mod words;

use super::Input;
use super::nesting::Nesting;
use crate::{Diagnostic, DiagnosticKind, Options};
use naga::front::spv;
use naga::{Module, Span};
use spirv::Op;
use words::Words;

/// Why a module is refused.
type Refusal = (DiagnosticKind, String);

fn unsupported(what: &str) -> Refusal {
    (DiagnosticKind::Unsupported, format!("{what} can't be translated to GLSL"))
}

pub(super) fn nesting(bytes: &[u8]) -> Nesting {
    let mut nesting = Nesting::default();
    let Ok(words) = Words::read(bytes) else { return nesting };
    // The merge blocks of the constructs that are open.
    let mut open = Vec::new();
    for instruction in words.instructions() {
        match instruction {
            (Op::SelectionMerge | Op::LoopMerge, [merge, ..]) => {
                open.push(merge);
                nesting.depth = nesting.depth.max(open.len());
            }
            (Op::Label, [label]) if open.last() == Some(&label) => _ = open.pop(),
            (Op::Function, _) => {
                open.clear();
                nesting.declarations += 1;
            }
            (Op::TypeArray | Op::TypeStruct, _) => nesting.declarations += 1,
            _ => {}
        }
    }
    nesting
}

pub(super) fn parse(input: &Input, bytes: &[u8], options: &Options) -> Result<Module, Diagnostic> {
    read(bytes, options).map_err(|(kind, message)| input.error(kind, message, Span::UNDEFINED))
}

fn read(bytes: &[u8], options: &Options) -> Result<Module, Refusal> {
    let words = Words::read(bytes)?;
    // Varyings come after the constants, which may size them.
    let words = varyings::flatten(specialise::freeze(words, options))?;
    let words = modulus::expand(combined::split(words)?);
    // What a module declares does no harm; an instruction that naga lacks is still an error.
    let words = words.rewrite(|module, op, operands| {
        if op != Op::Extension {
            module.push(op, operands);
        }
        // naga takes the layer off a coordinate, and expects the shorter vector's type to be there.
        if let (Op::TypeInt, &[scalar, 32, _]) = (op, operands) {
            for size in [2, 3] {
                let vector = module.new_id();
                module.push(Op::TypeVector, &[vector, scalar, size]);
            }
        }
    });
    verify::verify(&words)?;
    let options =
        spv::Options { adjust_coordinate_space: true, strict_capabilities: false, ..Default::default() };
    spv::Frontend::new(words.into_iter(), &options).parse().map_err(|error| {
        let is_valid = error.to_string().starts_with("unsupported");
        let kind = if is_valid { DiagnosticKind::Unsupported } else { DiagnosticKind::Semantic };
        (kind, format!("the SPIR-V can't be read: {error}"))
    })
}
