//! Gives attributes and colour outputs the locations that the options ask for, and checks them.
//!
//! A colour output with no location gets the first free one, in the order of declaration, so that
//! it goes to the same draw buffer on every driver.

use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{DiagnosticKind, Stage};
use std::ops::Range;

/// The number of locations that an attribute or a colour output takes.
fn width(b: &Builder, ty: Type) -> u32 {
    let base = b.types.base(ty);
    let elements = b.types.contents(ty).components / b.types.contents(base).components;
    elements as u32 * base.value().map_or(1, |value| value.columns.into())
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_attribute = b.stage == Stage::Vertex;
    drop_idle_outputs(b);
    let ids = b.globals_where(|variable| match b.stage {
        _ if variable.builtin().is_some() => false,
        Stage::Vertex => variable.storage == Storage::In,
        Stage::Fragment => variable.storage.is_output(),
        _ => false,
    });
    for &id in &ids {
        let name = &b.names[b[id].name];
        let asked = match is_attribute {
            true => cx.options.attribute_locations.get(name).map(|location| (*location, 0)),
            false => cx.options.output_locations.get(name).map(|place| (place.location, place.index)),
        };
        let layout = &mut b[id].qualifiers.layout;
        if let (false, Some((location, index))) = (layout.has(Key::Location), asked) {
            layout.set(Key::Location, location);
            layout.set(Key::Index, index);
        }
        if layout.get(Key::Index) == Some(0) {
            layout.take(Key::Index);
        }
    }
    // Outputs may share a location component by component, which the driver checks.
    let is_packed = ids.iter().any(|id| b[*id].qualifiers.layout.has(Key::Component));
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        ids.into_iter().partition(|id| b[*id].qualifiers.layout.has(Key::Location));
    let usage = std::cell::OnceCell::new();
    // Those that have no room, and that nothing uses.
    let mut homeless = rustc_hash::FxHashSet::default();
    let mut taken: Vec<(Range<u32>, u32)> = Vec::new();
    // An array of attributes may have to be taken apart, and its parts must still be in a row.
    let is_split = |ty: Type| {
        ty.scalar().is_some_and(|it| it.bits() == 64) && !cx.caps.has(crate::Feature::DoubleAttributes)
    };
    let has_parts =
        |ty: Type| ty.is_array() || is_split(ty) || ty.features().any(|feature| !cx.caps.has(feature));
    for id in placed
        .into_iter()
        .chain(unplaced.into_iter().filter(|id| !is_attribute || has_parts(b[*id].ty)).collect::<Vec<_>>())
    {
        let (layout, width) = (&b[id].qualifiers.layout, width(b, b[id].ty));
        let index = layout.get(Key::Index).unwrap_or(0);
        let overlaps = |start: u32| {
            taken.iter().any(|(range, own)| {
                *own == index && range.start < start.saturating_add(width) && start < range.end
            })
        };
        let start = layout
            .get(Key::Location)
            .or_else(|| (0..).find(|start| !overlaps(*start)))
            .expect("some location is free");
        let is_used = || usage.get_or_init(|| b.usage()).is_used(id);
        // Attributes may share a location as long as no path through the shader reads both.
        if !is_attribute && overlaps(start) && !is_packed {
            return Err(Problem::error(DiagnosticKind::Link, b[id].span, "another output has this location"));
        }
        let limit = if is_attribute { Limit::MaxVertexAttribs } else { Limit::MaxDrawBuffers };
        let (end, most) = (start.saturating_add(width), cx.caps.limit(limit));
        if i64::from(end) > most && is_used() {
            if !is_attribute && !cx.caps.has(crate::Feature::DrawBuffers) {
                return Err(cx.missing(crate::Feature::DrawBuffers, b[id].span));
            }
            let message = format!("this needs location {}, but the target's {limit} is {most}", end - 1);
            return Err(Problem::error(DiagnosticKind::Limit, b[id].span, message));
        }
        if i64::from(end) > most {
            homeless.insert(id);
        } else if !taken.contains(&(start..end, index)) {
            taken.push((start..end, index));
        }
        b[id].qualifiers.layout.set(Key::Location, start);
    }
    b.retain_globals(|id, _| !homeless.contains(&id));
    Ok(())
}

/// A shader that writes a built-in colour may declare outputs too, as long as it leaves them alone.
fn drop_idle_outputs(b: &mut Builder) {
    let Some(colour) = b.find_builtin(BuiltinVar::FragColor).or(b.find_builtin(BuiltinVar::FragData)) else {
        return;
    };
    let declared = b.globals_where(|variable| variable.storage.is_output() && variable.builtin().is_none());
    if !declared.is_empty() && b.usage().is_written(colour) {
        declared.into_iter().for_each(|id| b.make_private(id));
    }
}
