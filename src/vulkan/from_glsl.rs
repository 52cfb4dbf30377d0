//! Takes the [`Declarations`] of a stage in Vulkan's GLSL out of its layout qualifiers.

use super::slots::Descriptor;
use super::{Declarations, Placement, unsupported};
use crate::glsl::*;
use crate::{DiagnosticKind, Options};

pub fn declarations(b: &mut Builder, options: &Options) -> Result<Declarations, Problem> {
    // As in SPIR-V, only what the code names is a resource, or a built-in that the rasteriser heeds.
    let is_named = b.named_variables();
    b.retain_globals(|id, it| {
        is_named[id.index()]
            || (it.builtin().is_none() && matches!(it.storage, Storage::In | Storage::Out | Storage::InOut))
    });
    let mut declarations = Declarations::default();
    for id in b.globals_where(|variable| variable.builtin().is_none()) {
        b.span = b[id].span;
        // Vulkan matches nothing by name, so each block is free to change its own.
        let block = b.types.block(b[id].ty).map(|shared| b.types.add_struct(b.types[shared].clone()));
        if let Some(block) = block {
            b[id].ty = b.types.with_base(b.shader[id].ty, Type::Struct(block));
            b[id].origin = Origin::Author;
        }
        match b[id].storage {
            Storage::Uniform | Storage::Buffer => resource(b, id, block, &mut declarations)?,
            Storage::Shared if options.zero_initialise => declarations.zeroed.push(id),
            Storage::In | Storage::Out | Storage::InOut => {
                let first = block.map(|block| &b.types[block].members[0].qualifiers);
                if b[id].is_varying(b.stage)
                    && !first.into_iter().chain([&b[id].qualifiers]).any(|it| it.layout.has(Key::Location))
                {
                    return Err(error(b, "what passes between stages needs a `location`"));
                }
                let name = block.map_or(b[id].name, |block| b.types[block].name);
                declarations.names.insert(id, b.names[name].to_owned());
            }
            _ => {}
        }
    }
    // A subpass input is the colour that it holds, as a parameter too.
    for id in b.variable_ids() {
        if let Type::Separate(Separate::SubpassInput(scalar)) = b.types.base(b[id].ty) {
            b[id].ty = b.types.with_base(b.shader[id].ty, Type::vector(scalar, 4));
        }
    }
    b.propagate_types();
    Ok(declarations)
}

fn error(b: &Builder, rule: &str) -> Problem {
    Problem::error(DiagnosticKind::Semantic, b.span, format!("in Vulkan's GLSL, {rule}"))
}

fn resource(
    b: &mut Builder,
    id: VarId,
    block: Option<StructId>,
    declarations: &mut Declarations,
) -> Result<(), Problem> {
    let array = b.types.as_array(b[id].ty);
    if array.is_some_and(|array| array.element.is_array()) {
        return Err(unsupported(b.span, "an array of arrays of resources"));
    }
    let layout = &mut b[id].qualifiers.layout;
    let [group, binding, attachment, push] =
        [Key::Set, Key::Binding, Key::InputAttachmentIndex, Key::PushConstant].map(|key| layout.take(key));
    let rules = layout.choice(KeyKind::Packing);
    layout.retain(|key| key.kind() != KeyKind::Packing && key != Key::Location);
    match (block, b.types.base(b[id].ty)) {
        (Some(block), _) => {
            let is_dense = push.is_some() || b[id].storage == Storage::Buffer;
            let rules = rules.filter(|key| !matches!(key, Key::Shared | Key::Packed));
            let rules = rules.unwrap_or(if is_dense { Key::Std430 } else { Key::Std140 });
            declarations.layouts.push((id, Placement::of_block(b, block, rules)?));
            let shared =
                b.types[block].members.iter().map(|member| member.qualifiers.flags).collect::<Flags>();
            b[id].qualifiers.flags |= shared & (Flags::COHERENT | Flags::VOLATILE);
            if push.is_some() {
                return if array.is_some() { Err(error(b, "push constants are one block")) } else { Ok(()) };
            }
        }
        (_, Type::Separate(Separate::SubpassInput(_))) => {
            let attachment = attachment.filter(|_| b.stage == crate::Stage::Fragment);
            let attachment = attachment.ok_or_else(|| {
                error(b, "a subpass input needs a fragment shader, and an `input_attachment_index`")
            })?;
            b.make_private(id);
            declarations.subpass_inputs.push((id, attachment));
            return Ok(());
        }
        (_, Type::Sampler(_) | Type::Image(_) | Type::Separate(_)) => {}
        _ => return Err(error(b, "a uniform is a block, a texture, a sampler or an image")),
    }
    let binding = binding.ok_or_else(|| error(b, "each resource needs a `binding`"))?;
    let (name, length) = (b.names[b[id].name].to_owned(), array.and_then(|array| array.length));
    declarations.descriptors.insert(id, Descriptor { group: group.unwrap_or(0), binding, name, length });
    Ok(())
}
