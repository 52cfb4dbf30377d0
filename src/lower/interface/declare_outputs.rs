//! Replaces `gl_FragColor`, `gl_FragData` and their companions by declared outputs.
//!
//! `gl_FragColor` goes to every draw buffer, so it becomes an array of outputs that all get its
//! value; in GLSL ES that is so only with `EXT_draw_buffers`. `gl_LastFragData` is what an `inout`
//! output holds when the shader starts.

use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{DiagnosticKind, Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    use BuiltinVar::*;
    if b.stage != Stage::Fragment {
        return Ok(());
    }
    let secondary = b.find_builtin(SecondaryFragColor).or(b.find_builtin(SecondaryFragData));
    let (colour, data, last) =
        (b.find_builtin(FragColor), b.find_builtin(FragData), b.find_builtin(LastFragData));
    // The polyfills for these features work on declared outputs, on any target.
    let is_special = secondary.is_some() || last.is_some() || b.find_builtin(LastFragColor).is_some();
    if cx.is_legacy() && !is_special {
        return Ok(());
    }
    if let Some(secondary) = secondary {
        declare(b, secondary, Storage::Out, 1);
    }
    // A shader may name both, if it writes only one.
    let (primary, other) = match (colour, data) {
        (Some(colour), Some(data)) if b.usage().is_written(data) => (Some(data), Some(colour)),
        _ => (colour.or(data), colour.and(data)),
    };
    other.inspect(|other| b.make_private(*other));
    let has_declared = b
        .globals
        .iter()
        .any(|id| b[*id].storage.is_output() && b[*id].builtin().is_none() && Some(*id) != secondary);
    if let Some(last) = last.filter(|_| has_declared) {
        let message = "`gl_LastFragData` doesn't go with declared outputs";
        return Err(
            Problem::error(DiagnosticKind::Semantic, b[last].span, message).note("make the output `inout`")
        );
    }
    // A shader may read the destination only to discard, or to work out a depth.
    let primary = primary.or_else(|| last.map(|_| b.new_global("glfit_FragColor", Type::VEC4, Storage::Out)));
    let Some(primary) = primary.filter(|primary| !has_declared || b.usage().is_written(*primary)) else {
        primary.inspect(|unused| b.make_private(*unused));
        return Ok(());
    };
    b.span = b[primary].span;
    let broadcasts =
        !b[primary].ty.is_array() && secondary.is_none() && b.dialect.has_feature(Feature::DrawBuffers);
    let written = if broadcasts {
        cx.caps.limit(Limit::MaxDrawBuffers).clamp(1, 64) as u32
    } else {
        b.part_count_or_one(primary)
    };
    let count = written.max(last.map_or(1, |last| b.part_count_or_one(last)));
    let storage = if last.is_some() { Storage::InOut } else { Storage::Out };
    let output =
        if count == b.part_count_or_one(primary) { primary } else { widen(b, primary, written, count) };
    declare(b, output, storage, 0);
    if let Some(last) = last {
        if b[last].qualifiers.layout.has(Key::NonCoherent) {
            b[output].qualifiers.layout.set(Key::NonCoherent, 0);
        }
        if b[last].qualifiers.precision == Some(Precision::High) {
            b[output].qualifiers.precision = Some(Precision::High);
        }
        b.make_private(last);
        let copies = (0..b.part_count_or_one(last)).map(|position| copy(b, last, output, position)).collect();
        b.prepend_to_main(copies);
    }
    Ok(())
}

impl Builder<'_> {
    /// The number of draw buffers that a colour variable covers.
    pub(crate) fn part_count_or_one(&self, colour: VarId) -> u32 {
        self.types.as_array(self[colour].ty).and_then(|array| array.length).unwrap_or(1)
    }

    /// The element at `position` of a colour variable, or the variable if it is no array.
    pub(crate) fn element_or_whole(&mut self, colour: VarId, position: u32) -> ExprId {
        if self[colour].ty.is_array() { self.part_of(colour, position) } else { self.var(colour) }
    }
}

fn copy(b: &mut Builder, to: VarId, from: VarId, position: u32) -> Stmt {
    let (to, from) = (b.element_or_whole(to, position), b.element_or_whole(from, position));
    Stmt::Expr(b.assign(to, from))
}

/// An array of `count` outputs, of which the first `written` get the value of `primary` in the end.
fn widen(b: &mut Builder, primary: VarId, written: u32, count: u32) -> VarId {
    let ty = b.types.array(Type::VEC4, count);
    let output = b.new_global("glfit_DrawBuffers", ty, Storage::Out);
    b.make_private(primary);
    let copies = (0..written).map(|position| copy(b, output, primary, position)).collect();
    b.append_to_main(copies);
    output
}

fn declare(b: &mut Builder, id: VarId, storage: Storage, index: u32) {
    let name = b.names[b[id].name].replace("gl_", "glfit_");
    if b[id].builtin().is_some() {
        b[id].name = b.names.fresh(&name);
    }
    let variable = &mut b[id];
    (variable.origin, variable.storage) = (Origin::Author, storage);
    variable.qualifiers.layout.set(Key::Location, 0);
    if index > 0 {
        variable.qualifiers.layout.set(Key::Index, index);
    }
}
