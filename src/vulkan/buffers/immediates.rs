//! Makes push constants plain uniforms, which the runtime sets from their bytes.
//!
//! The runtime reads 32-bit numbers, and matrices by columns that are aligned as in `std430`. A block of
//! those becomes a uniform struct. Any other becomes a global, which is loaded from a uniform for each word.

use super::Placement;
use super::place::{Place, word_type};
use crate::glsl::*;
use crate::reflection::Immediate;
use std::collections::BTreeMap;

/// The most bytes. Vulkan promises 256.
const MOST_BYTES: u64 = 4096;

/// `variable` has its final name already. Returns the uniforms, by their names in the tree.
pub fn run(b: &mut Builder, variable: VarId, placement: &Placement) -> Result<Vec<Immediate>, Problem> {
    b.span = b[variable].span;
    if placement.size(b[variable].ty, b.types).max(b.types.contents(b[variable].ty).components) > MOST_BYTES {
        return Err(Problem::limit(b.span, "the size in bytes of the push constants", MOST_BYTES));
    }
    b.make_private(variable);
    let (whole, mut found) = (Place::whole(b[variable].ty, placement), Vec::new());
    if list(b, &whole, b.names[b[variable].name].to_owned(), &mut found).is_some() {
        b[variable].storage = Storage::Uniform;
        return Ok(found);
    }
    let (scalar, mut words) = (word_type(whole.ty, b.types), BTreeMap::new());
    let ty = ValueType { scalar, columns: 1, rows: 1 };
    let value = whole.load(b, &mut |b, place| {
        let offset = place.offset / 4 * 4;
        let word = words.entry(offset).or_insert_with(|| {
            b.new_global(&format!("glfit_pushed{offset}"), Type::Value(ty), Storage::Uniform)
        });
        b.var(*word)
    });
    let load = b.store(variable, value);
    b.prepend_to_main(vec![Stmt::Expr(load)]);
    let immediate =
        |(offset, word): (u32, VarId)| Immediate { uniform: b.names[b[word].name].to_owned(), ty, offset };
    Ok(words.into_iter().map(immediate).collect())
}

/// Lists what the runtime would set at `place`, which GL calls `path`, unless it can't.
fn list(b: &Builder, place: &Place, path: String, found: &mut Vec<Immediate>) -> Option<()> {
    if let Type::Value(ty) = place.ty {
        let is_plain = matches!(ty.scalar, Scalar::F32 | Scalar::I32 | Scalar::U32)
            && (ty.columns == 1 || place.stride() == 4 * u32::from(ty.rows).next_power_of_two());
        found.push(Immediate { uniform: path, ty, offset: place.offset });
        return is_plain.then_some(());
    }
    (0..b.part_count(place.ty)).try_for_each(|position| {
        let path = match b.types.members(place.ty).get(position as usize) {
            Some(member) => format!("{path}.{}", &b.names[member.name]),
            None => format!("{path}[{position}]"),
        };
        list(b, &place.part(position, b.types)?, path, found)
    })
}
