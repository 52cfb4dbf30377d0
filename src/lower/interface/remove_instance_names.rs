//! Takes the instance names off uniform blocks, which have none before GLSL 1.50.
//!
//! The members get names that are free at global scope. An array of blocks, whose indices are all
//! constant by now, becomes one block for each element.

use super::reflect::paths;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashMap;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.glsl().at_least(150, 0) {
        return Ok(());
    }
    // What the author calls each member that an earlier pass has reshaped.
    let authors: FxHashMap<_, _> =
        cx.reflection.reshaped.iter().map(|(a, b)| (b.clone(), a.clone())).collect();
    for id in
        b.globals_where(|variable| variable.storage == Storage::Uniform && variable.origin == Origin::Author)
    {
        let Some(block) = b.types.block(b[id].ty) else { continue };
        let is_array = b[id].ty.is_array();
        let blocks: Vec<_> = (0..b.part_count_or_one(id))
            .map(|at| add_block(b, cx, id, block, is_array.then_some(at)))
            .collect();
        // A stage before this one may have the same block.
        if !authors.contains_key(&paths(b, &blocks[..1])[0]) {
            record(b, cx, id, &blocks, &authors);
        }
        for access in b.find(|e| e.ty == Type::Struct(block)) {
            let position = match b[access].kind {
                ExprKind::Variable(variable) if variable == id => 0,
                ExprKind::Index(_, index) => b.as_integer(index).expect("the index has become a branch"),
                _ => continue,
            };
            b.rewrite(access, |b, _| b.var(blocks[position as usize]));
        }
        b.retain_globals(|other, _| other != id);
    }
    Ok(())
}

/// Records where the members of `variable` have gone. GL lists those of an array of blocks once, so the
/// first element's stand for them, and the others go by their element's name.
fn record(
    b: &Builder,
    cx: &mut Lowering,
    variable: VarId,
    elements: &[VarId],
    authors: &FxHashMap<String, String>,
) {
    let before = paths(b, &[variable]);
    for (position, element) in elements.iter().enumerate() {
        for (before, after) in before.iter().zip(paths(b, &[*element])) {
            let name = authors.get(before).unwrap_or(before);
            let name =
                if position == 0 { name.clone() } else { name.replacen('.', &format!("[{position}]."), 1) };
            cx.reflection.reshaped.insert(name, after);
        }
    }
}

/// The block with no instance name that stands for `variable`, or for one `element` of it.
fn add_block(
    b: &mut Builder,
    cx: &mut Lowering,
    variable: VarId,
    block: StructId,
    element: Option<u32>,
) -> VarId {
    let (mut declaration, mut variable) = (b.types[block].clone(), b[variable].clone());
    let mut name = b.names[declaration.name].to_owned();
    if let Some(element) = element {
        name = format!("{name}[{element}]");
        declaration.name = cx.shared_name_for(b.names, &format!("block {name}"), "glfit_Element");
        cx.reflection.renames.insert(name.clone(), b.names[declaration.name].to_owned());
        if let Some(first) = variable.qualifiers.layout.get(Key::Binding) {
            variable.qualifiers.layout.set(Key::Binding, first + element);
        }
    }
    for (position, member) in declaration.members.iter_mut().enumerate() {
        member.name = cx.shared_name_for(b.names, &format!("member {position} of {name}"), "glfit_member");
    }
    let ty = Type::Struct(b.types.add_struct(declaration));
    b.add_global(Variable { ty, origin: Origin::AnonymousBlock, ..variable })
}
