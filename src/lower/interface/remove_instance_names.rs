//! Takes the instance names off uniform blocks, which have none before GLSL 1.50.
//!
//! The members get names that are free at global scope. An array of blocks, whose indices are all
//! constant by now, becomes one block for each element.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.glsl().at_least(150, 0) {
        return Ok(());
    }
    for id in
        b.globals_where(|variable| variable.storage == Storage::Uniform && variable.origin == Origin::Author)
    {
        let Some(block) = b.types.block(b[id].ty) else { continue };
        let is_array = b[id].ty.is_array();
        let blocks: Vec<_> = (0..b.part_count_or_one(id))
            .map(|at| add_block(b, cx, id, block, is_array.then_some(at)))
            .collect();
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
