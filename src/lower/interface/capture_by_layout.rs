//! Turns `xfb_buffer`, `xfb_offset` and `xfb_stride` into the names that `glTransformFeedbackVaryings` takes.
//!
//! It comes before the passes, which learn from the options what is captured. A gap, or a second buffer, takes the special
//! names of `ARB_transform_feedback3`.

use super::reflect::leaves;
use crate::caps::NEVER;
use crate::glsl::*;
use crate::{Caps, Diagnostic, DiagnosticKind, Feature, Polyfill, Stage};
use std::collections::BTreeMap;

/// More than any driver captures in one buffer, or has of buffers.
const MOST_BYTES: u32 = 4096;
const MOST_BUFFERS: u32 = 16;

#[derive(Default)]
struct Buffer {
    /// Each output's offset, size, name and place in the source.
    outputs: Vec<(u32, u32, String, Span)>,
    stride: Option<u32>,
    has_doubles: bool,
}

fn is_feedback_key(key: Key) -> bool {
    matches!(key, Key::XfbBuffer | Key::XfbOffset | Key::XfbStride)
}

/// Takes the layouts off a program for a target that lacks them, and gives the names to capture, if it has any.
pub fn run(program: &mut Program, caps: &Caps) -> Result<Option<Vec<String>>, Problem> {
    if caps.has(Feature::EnhancedLayouts) || !caps.allows(Polyfill::PlainLayouts) {
        return Ok(None);
    }
    let mut buffers = BTreeMap::new();
    for shader in (0..program.shaders.len())
        .filter(|at| program.shaders[*at].stage < Stage::Fragment)
        .collect::<Vec<_>>()
    {
        // Only the last of these stages is captured.
        buffers.clear();
        let b = &mut program.builder(shader);
        for id in b.globals_where(|it| it.storage == Storage::Out) {
            add(b, id, &mut buffers);
            b[id].qualifiers.layout.retain(|key| !is_feedback_key(key));
            if let Some(block) = b.types.block(b[id].ty) {
                b.types[block]
                    .members
                    .iter_mut()
                    .for_each(|it| it.qualifiers.layout.retain(|key| !is_feedback_key(key)));
            }
        }
    }
    buffers.retain(|_, buffer| !buffer.outputs.is_empty());
    let Some(span) = buffers.values().next().map(|it| it.outputs[0].3) else { return Ok(None) };
    let names = names(buffers)?;
    let has_special_names =
        caps.glsl().at_least(400, NEVER) || caps.extension_names().contains("GL_ARB_transform_feedback3");
    if !has_special_names
        && names.iter().any(|it| it == "gl_NextBuffer" || it.starts_with("gl_SkipComponents"))
    {
        let problem = Problem::new(Diagnostic::missing_feature(Feature::EnhancedLayouts, caps), span);
        return Err(problem.note(
            "without `GL_ARB_transform_feedback3`, its polyfill captures only to buffer 0, with no gaps",
        ));
    }
    Ok(Some(names))
}

/// Adds what is captured of the output `id` (GLSL 4.60, section 4.4.2.1).
fn add(b: &Builder, id: VarId, buffers: &mut BTreeMap<u32, Buffer>) {
    let Variable { name, ty, span, origin, ref qualifiers, .. } = b[id];
    let (first, offset) =
        (qualifiers.layout.get(Key::XfbBuffer).unwrap_or(0), qualifiers.layout.get(Key::XfbOffset));
    let Some(block) = b.types.block(ty).map(|it| &b.types[it]) else {
        let buffer = buffers.entry(first).or_default();
        buffer.stride = qualifiers.layout.get(Key::XfbStride).or(buffer.stride);
        offset.inspect(|offset| _ = place(b, buffer, *offset, b.names[name].to_owned(), ty, span));
        return;
    };
    // Each element of an array of blocks has a buffer of its own.
    let prefixes = super::move_to_link_steps::element_names(b.names[block.name].to_owned(), ty, b.types);
    for (number, prefix) in (first..).zip(prefixes) {
        let (buffer, mut next) = (buffers.entry(number).or_default(), offset);
        buffer.stride = qualifiers.layout.get(Key::XfbStride).or(buffer.stride);
        for member in &block.members {
            buffer.stride = member.qualifiers.layout.get(Key::XfbStride).or(buffer.stride);
            let Some(start) = member.qualifiers.layout.get(Key::XfbOffset).or(next) else { continue };
            let own = &b.names[member.name];
            let path =
                if origin == Origin::AnonymousBlock { own.to_owned() } else { format!("{prefix}.{own}") };
            next = offset.and(Some(place(b, buffer, start, path, member.ty, member.span)));
        }
    }
}

/// Puts the parts of a `ty` called `path` in a row from `offset`, and gives their end.
fn place(b: &Builder, buffer: &mut Buffer, mut offset: u32, path: String, ty: Type, span: Span) -> u32 {
    let mut parts = Vec::new();
    leaves(path, ty, b.types, b.names, &mut parts);
    for part in parts {
        let each = if b.types.base(part.ty).scalar().is_some_and(|it| it.bits() > 32) { 8 } else { 4 };
        let size = each * b.types.contents(part.ty).components.min(MOST_BYTES.into()) as u32;
        buffer.has_doubles |= each == 8;
        buffer.outputs.push((offset.next_multiple_of(each), size, part.path, span));
        offset = offset.next_multiple_of(each).saturating_add(size).min(2 * MOST_BYTES);
    }
    offset
}

fn names(buffers: BTreeMap<u32, Buffer>) -> Result<Vec<String>, Problem> {
    let (mut names, mut current) = (Vec::new(), 0);
    for (number, mut buffer) in buffers {
        buffer.outputs.sort_by_key(|it| it.0);
        let (span, mut end) = (buffer.outputs[0].3, 0);
        if number >= MOST_BUFFERS {
            return Err(Problem::limit(span, "the number of feedback buffers", MOST_BUFFERS as usize));
        }
        names.extend((current..number).map(|_| "gl_NextBuffer".to_owned()));
        let skip = |names: &mut Vec<String>, from: u32, to: u32, span| {
            if to > MOST_BYTES {
                return Err(Problem::limit(
                    span,
                    "the size in bytes of a captured vertex",
                    MOST_BYTES as usize,
                ));
            } else if to < from || !to.is_multiple_of(4) {
                let message =
                    "captured outputs must neither overlap nor pass their stride, which is a multiple of 4";
                return Err(Problem::error(DiagnosticKind::Link, span, message));
            }
            names.extend(
                (from..to).step_by(16).map(|at| format!("gl_SkipComponents{}", (to - at).min(16) / 4)),
            );
            Ok(())
        };
        for (offset, size, name, span) in buffer.outputs {
            skip(&mut names, end, offset, span)?;
            names.push(name);
            end = offset + size;
        }
        let stride = buffer.stride.unwrap_or(if buffer.has_doubles { end.next_multiple_of(8) } else { end });
        skip(&mut names, end, stride, span)?;
        current = number;
    }
    Ok(names)
}
