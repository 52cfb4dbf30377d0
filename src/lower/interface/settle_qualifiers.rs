//! Puts `invariant`, `flat` and the locations of varyings where the target wants them.
//!
//! Versions disagree about which end of a varying carries which qualifier, and
//! `#pragma STDGL invariant(all)` is not allowed in every stage, so it is spelled out.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let stage = b.stage;
    // Older versions want an input to be invariant if its output is, and GLSL ES 3 forbids that.
    let inputs_are_invariant = !cx.caps.glsl().at_least(420, 300);
    for id in
        b.globals_where(|variable| matches!(variable.storage, Storage::In | Storage::Out | Storage::InOut))
    {
        let (is_varying, storage, builtin) = (b[id].is_varying(stage), b[id].storage, b[id].builtin());
        let may_be_invariant = match (storage, builtin) {
            _ if !is_varying => false,
            (Storage::Out, None | Some(BuiltinVar::Position | BuiltinVar::PointSize)) => true,
            (Storage::Out, Some(builtin)) => builtin.is_per_vertex(),
            (_, builtin) => builtin.is_none() && inputs_are_invariant,
        };
        let is_all = if storage == Storage::Out { b.invariant_all } else { cx.outputs_are_invariant };
        let settle = |flags: &mut Flags, needs_flat: bool| {
            flags.set(Flags::INVARIANT, may_be_invariant && (is_all || flags.contains(Flags::INVARIANT)));
            if needs_flat && is_varying && builtin.is_none() && !flags.contains(Flags::PATCH) {
                *flags = (*flags - Flags::INTERPOLATION) | Flags::FLAT;
            }
        };
        match b.types.block(b[id].ty) {
            Some(block) => {
                for position in 0..b.types[block].members.len() {
                    let needs_flat = b.types.contents(b.types[block].members[position].ty).flat;
                    settle(&mut b.types[block].members[position].qualifiers.flags, needs_flat);
                }
            }
            None => {
                let needs_flat = b.types.contents(b[id].ty).flat;
                settle(&mut b[id].qualifiers.flags, needs_flat);
            }
        }
        if is_varying && builtin.is_none() {
            name_by_location(b, cx, id);
        }
    }
    cx.outputs_are_invariant = b.invariant_all && stage != Stage::Fragment;
    Ok(())
}

/// A location that linking has left belongs to a varying whose other end is translated
/// separately. Where the target can't state it, both ends are named after it.
fn name_by_location(b: &mut Builder, cx: &mut Lowering, id: VarId) {
    let layout = &b[id].qualifiers.layout;
    let is_plain = b.types.block(b[id].ty).is_none() && !layout.has(Key::Component);
    if let Some(location) =
        layout.get(Key::Location).filter(|_| is_plain && !cx.caps.has(Feature::VaryingLocations))
    {
        let storage = b[id].storage;
        let name = location_name(b, cx, storage, location);
        if storage == Storage::Out {
            cx.reflection.renames.insert(b.names[b[id].name].to_owned(), b.names[name].to_owned());
        }
        b[id].name = name;
        b[id].qualifiers.layout.take(Key::Location);
    }
}

/// What both ends call the varying at `location`.
pub fn location_name(b: &mut Builder, cx: &mut Lowering, storage: Storage, location: u32) -> Name {
    let reader = match storage {
        Storage::Out => cx.stages.iter().copied().find(|stage| *stage > b.stage),
        _ => Some(b.stage),
    };
    let name = format!("glfit_{}_location{location}", reader.unwrap_or(Stage::Fragment).extension());
    cx.shared_name(b.names, &name)
}
