//! Makes one vector of the attributes, or of the colour outputs, that share a location component by component.
//!
//! Each becomes a global, which is copied from those vectors when `main` starts, or to them when it ends.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{DiagnosticKind, Feature, Stage};
use std::collections::BTreeMap;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let storage = match b.stage {
        _ if cx.caps.has(Feature::EnhancedLayouts) => return Ok(()),
        Stage::Vertex => Storage::In,
        Stage::Fragment => Storage::Out,
        _ => return Ok(()),
    };
    let has_vectors = |it: &Variable| {
        let element = b.types.as_array(it.ty).map_or(it.ty, |array| array.element);
        element.value().is_some_and(|value| value.columns == 1 && value.scalar.bits() == 32)
    };
    let located = b.globals_where(|it| {
        it.storage == storage && it.qualifiers.layout.has(Key::Location) && has_vectors(it)
    });
    let Some(first) = located.iter().find(|id| b[**id].qualifiers.layout.has(Key::Component)) else {
        return Ok(());
    };
    cx.choose(Feature::EnhancedLayouts, b[*first].span)?;
    // The location and the blend source of each of a variable's vectors.
    let places = |b: &Builder, id: VarId| {
        let (layout, len) =
            (&b[id].qualifiers.layout, if b[id].ty.is_array() { b.part_count(b[id].ty) } else { 1 });
        let (first, index) = (layout.get(Key::Location).unwrap_or(0), layout.get(Key::Index));
        Vec::from_iter((first..first + len).map(|location| (location, index)))
    };
    let mut sharers = BTreeMap::<_, u32>::new();
    located.iter().flat_map(|id| places(b, *id)).for_each(|place| *sharers.entry(place).or_default() += 1);
    let (mut vectors, mut copies) = (BTreeMap::new(), Vec::new());
    for id in located {
        let (original, places) = (b[id].clone(), places(b, id));
        let component = original.qualifiers.layout.get(Key::Component);
        if component.is_none() && places.iter().all(|place| sharers[place] == 1) {
            continue;
        }
        let ValueType { scalar, rows, .. } = b.types.base(original.ty).value().expect("it has vectors");
        let (name, component) = (b.names[original.name].to_owned(), component.unwrap_or(0) as usize);
        let error = |message: &str| Err(Problem::error(DiagnosticKind::Link, original.span, message));
        let Some(letters) = "xyzw".get(component..component + usize::from(rows)) else {
            return error("this reaches past the fourth component of its location");
        };
        b.span = original.span;
        b.make_private(id);
        b[id].name = b.names.fresh("glfit_components");
        for (element, place) in (0..).zip(places) {
            let (vector, taken) = vectors.entry(place).or_insert_with(|| {
                let vector =
                    b.new_global(&format!("glfit_location{}", place.0), Type::vector(scalar, 4), storage);
                b[vector].qualifiers.layout.set(Key::Location, place.0);
                place.1.inspect(|index| b[vector].qualifiers.layout.set(Key::Index, *index));
                (vector, String::new())
            });
            if b[*vector].ty.scalar() != Some(scalar) {
                return error("what shares a location must have components of one type");
            } else if storage == Storage::Out && letters.chars().any(|it| taken.contains(it)) {
                return error("another output has this location and component");
            }
            taken.push_str(letters);
            let indexed = original.ty.is_array().then(|| format!("{name}[{element}]"));
            for name in indexed.into_iter().chain((element == 0).then(|| name.clone())) {
                cx.reflection.renames.insert(name, b.names[b[*vector].name].to_owned());
            }
            let own = if original.ty.is_array() { b.part_of(id, element) } else { b.var(id) };
            let shared = b.var(*vector);
            let shared = b.swizzle(shared, letters);
            copies.push((own, shared));
        }
    }
    b.copy_through_interface(storage, copies);
    Ok(())
}
