//! Makes one vector of the attributes or colour outputs that share a location, and takes structs apart.
//!
//! The author's variables become globals, which are copied in when `main` starts or out when it ends.

use super::{cells, declared};
use crate::Stage;
use crate::glsl::*;
use crate::vulkan::{Declarations, unsupported};
use std::collections::{BTreeMap, BTreeSet};

pub fn run(b: &mut Builder, declarations: &mut Declarations) -> Result<(), Problem> {
    let storage = match b.stage {
        Stage::Vertex => Storage::In,
        Stage::Fragment => Storage::Out,
        _ => return Ok(()),
    };
    let ids = declared(b, storage);
    let is_packed = |id: &VarId| {
        b[*id].qualifiers.layout.has(Key::Component) || b.types.base(b[*id].ty).value().is_none()
    };
    let index = |id: VarId| b[id].qualifiers.layout.get(Key::Index).unwrap_or(0);
    let places = |id: VarId| cells(b, id).into_iter().map(move |cell| (cell.location, index(id)));
    let shared = BTreeSet::from_iter(ids.iter().copied().filter(is_packed).flat_map(places));
    if shared.is_empty() {
        return Ok(());
    }
    let (mut vectors, mut moved) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for id in ids.into_iter().filter(|id| places(*id).any(|place| shared.contains(&place))) {
        cells(b, id)
            .into_iter()
            .for_each(|cell| vectors.entry((cell.location, index(id))).or_default().push((id, cell)));
        moved.push(id);
    }
    moved.into_iter().for_each(|id| b.make_private(id));

    let mut copies = Vec::new();
    for ((location, index), cells) in vectors {
        let (first, scalar) = (cells[0].0, cells[0].1.scalar);
        b.span = b[first].span;
        if scalar.bits() > 32 || cells.iter().any(|(_, cell)| cell.scalar != scalar) {
            return Err(unsupported(
                b.span,
                "a shared location with 64-bit values, or with values of two types,",
            ));
        }
        let rows = cells.iter().map(|(_, cell)| cell.component as u8 + 1).max().unwrap_or(1);
        let vector = b.new_global(&format!("glfit_location{location}"), Type::vector(scalar, rows), storage);
        b[vector].qualifiers.layout.set(Key::Location, location);
        b[vector].qualifiers.layout.set(Key::Index, index);
        let name = declarations.names.get(&first).cloned();
        declarations.names.extend(name.map(|name| (vector, name)));
        for (id, cell) in cells {
            let (own, part) = (cell.of(b, id, None), b.part_of(vector, cell.component));
            copies.push((own, part));
        }
    }
    b.copy_through_interface(storage, copies);
    Ok(())
}
