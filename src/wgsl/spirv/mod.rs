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
mod words;

use super::Input;
use super::nesting::Nesting;
use crate::{Diagnostic, DiagnosticKind, Options};
use naga::front::spv;
use naga::{Module, Span};
use rustc_hash::FxHashSet;
use spirv::{Decoration, Op};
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
    check(&words)?;
    // Varyings come after the constants, which may size them.
    let words = varyings::flatten(specialise::freeze(words, options))?;
    let words = modulus::expand(combined::split(words)?);
    // What a module declares does no harm; an instruction that naga lacks is still an error.
    let words = words.rewrite(|module, op, operands| {
        if op != Op::Extension {
            module.push(op, operands);
        }
    });
    let options =
        spv::Options { adjust_coordinate_space: true, strict_capabilities: false, ..Default::default() };
    spv::Frontend::new(words.into_iter(), &options).parse().map_err(|error| {
        let is_valid = error.to_string().starts_with("unsupported");
        let kind = if is_valid { DiagnosticKind::Unsupported } else { DiagnosticKind::Semantic };
        (kind, format!("the SPIR-V can't be read: {error}"))
    })
}

/// Refuses what naga would panic at, or silently ignore.
fn check(words: &Words) -> Result<(), Refusal> {
    let (mut defined, mut called) = (FxHashSet::default(), Vec::new());
    for instruction in words.instructions() {
        match instruction {
            (Op::Function, [_, id, ..]) => _ = defined.insert(id),
            (Op::EntryPoint, [_, id, ..]) | (Op::FunctionCall, [_, _, id, ..]) => called.push(id),
            (Op::Decorate, &[_, decoration, 1..=3]) | (Op::MemberDecorate, &[_, _, decoration, 1..=3])
                if decoration == Decoration::Component as u32 =>
            {
                return Err(unsupported("the `Component` decoration"));
            }
            _ => {}
        }
    }
    match called.into_iter().find(|id| !defined.contains(id)) {
        Some(id) => Err((
            DiagnosticKind::Syntax,
            format!("the SPIR-V is cut short or damaged: it lacks function %{id}"),
        )),
        None => Ok(()),
    }
}
