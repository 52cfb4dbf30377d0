//! Reads SPIR-V for Vulkan.
//!
//! Vulkan's clip space has y pointing down. naga turns it over as it reads, so a module draws the
//! picture that it draws under Vulkan; everything else is as in WebGPU already.

mod combined;

use super::Input;
use super::nesting::Nesting;
use crate::{Diagnostic, DiagnosticKind};
use naga::front::spv;
use naga::{Module, Span};
use spirv::Op;

const HEADER_WORDS: usize = 5;

/// The words of a module in either byte order, or `None` if `bytes` aren't SPIR-V.
fn words(bytes: &[u8]) -> Option<Vec<u32>> {
    let (words, _) = bytes.as_chunks::<4>();
    let orders = [u32::from_le_bytes, u32::from_be_bytes];
    let order =
        orders.into_iter().find(|order| words.first().is_some_and(|w| order(*w) == spirv::MAGIC_NUMBER))?;
    Some(words.iter().copied().map(order).collect())
}

/// The instructions of a module, as far as they are whole.
fn instructions(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = (rest.first()? >> 16) as usize;
        rest.split_off(..length).filter(|instruction| !instruction.is_empty())
    })
}

fn opcode(instruction: &[u32]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xffff)
}

pub(super) fn nesting(bytes: &[u8]) -> Nesting {
    let mut nesting = Nesting::default();
    // The merge blocks of the constructs that are open.
    let mut open = Vec::new();
    for instruction in instructions(&words(bytes).unwrap_or_default()) {
        match (opcode(instruction), instruction.get(1)) {
            (Some(Op::SelectionMerge | Op::LoopMerge), Some(&merge)) => {
                open.push(merge);
                nesting.blocks += 2;
                nesting.depth = nesting.depth.max(open.len());
            }
            (Some(Op::Label), Some(label)) if open.last() == Some(label) => _ = open.pop(),
            (Some(Op::Function), _) => {
                open.clear();
                nesting.blocks += 1;
                nesting.declarations += 1;
            }
            (Some(Op::TypeArray | Op::TypeStruct), _) => nesting.declarations += 1,
            _ => {}
        }
    }
    nesting
}

pub(super) fn parse(input: &Input, bytes: &[u8]) -> Result<Module, Diagnostic> {
    let refuse = |kind, message: &str| input.error(kind, message, Span::UNDEFINED);
    let words = words(bytes).ok_or_else(|| {
        refuse(DiagnosticKind::Syntax, "this isn't SPIR-V: it doesn't start with the magic number")
    })?;
    // naga takes the end of the data for the end of the module.
    let whole = HEADER_WORDS + instructions(&words).map(<[u32]>::len).sum::<usize>();
    if whole * 4 != bytes.len() {
        let message = format!("the SPIR-V is cut short or damaged at byte {}", bytes.len().min(whole * 4));
        return Err(refuse(DiagnosticKind::Syntax, &message));
    }
    // A capability that is declared but not used does no harm.
    let options =
        spv::Options { adjust_coordinate_space: true, strict_capabilities: false, ..Default::default() };
    let words = combined::split(words).map_err(|why| refuse(DiagnosticKind::Unsupported, why))?;
    spv::Frontend::new(words.into_iter(), &options).parse().map_err(|error| {
        use spv::Error as E;
        let kind = match error {
            E::UnsupportedInstruction(..)
            | E::UnsupportedExtension(_)
            | E::UnsupportedExtSet(_)
            | E::UnsupportedExtInst(_)
            | E::UnsupportedExecutionModel(_)
            | E::UnsupportedExecutionMode(_)
            | E::UnsupportedStorageClass(_)
            | E::UnsupportedImageDim(_)
            | E::UnsupportedBuiltIn(_)
            | E::UnsupportedMatrixStride { .. } => DiagnosticKind::Unsupported,
            _ => DiagnosticKind::Semantic,
        };
        refuse(kind, &format!("the SPIR-V can't be read: {error}"))
    })
}
