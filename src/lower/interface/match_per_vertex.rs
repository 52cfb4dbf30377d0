//! Decides where `gl_PerVertex` is redeclared, and gives both ends the same members.
//!
//! Only a redeclaration can size or qualify a member of `gl_in` or `gl_out`, state a feedback
//! layout, or match a separable program's neighbours. Once one stage has it, the driver wants the
//! very same block in the stage on the other side.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

fn members(shader: &Shader, storage: Storage) -> Vec<VarId> {
    shader.globals_where(|v| v.storage == storage && v.builtin().is_some_and(BuiltinVar::is_per_vertex))
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    // The reference compiler takes the redeclaration only from these versions, so before them it is a last resort.
    let is_usual = cx.caps.glsl().at_least(410, 310);
    // `ARB_separate_shader_objects` asks for it in every version that has blocks.
    let is_separable = cx.options.separable && cx.caps.has(Feature::VaryingLocations) && !cx.caps.glsl().es;
    // Each boundary, from the one before the first stage to the one after the last.
    for next in 0..=program.shaders.len() {
        let sides = [(next.wrapping_sub(1), Storage::Out), (next, Storage::In)];
        let sides: Vec<_> = sides.into_iter().filter(|side| side.0 < program.shaders.len()).collect();
        let mut all: Vec<(BuiltinVar, Variable)> = Vec::new();
        let mut needs_block = false;
        for &(shader, storage) in &sides {
            let shader = &program.shaders[shader];
            for (id, variable) in members(shader, storage).into_iter().map(|id| (id, &shader[id])) {
                let (meaning, ty) = (
                    variable.builtin().expect("it is a member"),
                    variable.vertex_type(shader.stage, &program.types),
                );
                let is_special = (ty.is_array() && (is_usual || needs_size(shader, id)))
                    || !variable.qualifiers.flags.is_empty();
                needs_block |= shader.stage != Stage::Fragment
                    && (is_separable
                        || !variable.qualifiers.layout.is_empty()
                        || (is_special && ty != variable.ty));
                let size = |ty: Type| program.types.contents(ty).components;
                match all.iter_mut().find(|known| known.0 == meaning) {
                    Some((_, known)) if size(known.ty) < size(ty) => known.ty = ty,
                    Some(_) => {}
                    None => all.push((meaning, Variable { ty, ..variable.clone() })),
                }
            }
        }
        let needs_block = needs_block && cx.caps.has(Feature::IoBlocks);
        let is_whole =
            needs_block && sides.iter().all(|side| program.shaders[side.0].stage != Stage::Fragment);
        for (shader, storage) in sides {
            let b = &mut program.builder(shader);
            if needs_block && b.stage != Stage::Fragment {
                b.per_vertex_blocks.push(storage);
            }
            for (meaning, member) in &all {
                // Without the block, only the sizes that the indices implied have to agree.
                if is_whole
                    || b.find_builtin(*meaning)
                        .is_some_and(|id| b[id].implicit_size && b[id].storage == Storage::In)
                {
                    adopt(b, storage, *meaning, member);
                }
            }
        }
    }
    Ok(())
}

/// Whether an array in `gl_in` or `gl_out` is used other than at constant indices, which imply a size.
fn needs_size(shader: &Shader, id: VarId) -> bool {
    let is_element = |e: &Expr| {
        matches!(e.kind, ExprKind::Index(base, index)
            if !e.ty.is_array() && shader.root(base) == Some(id) && shader.as_integer(index).is_some())
    };
    shader.find(is_element).len() < shader.uses(id).len()
}

/// Makes the stage's block hold `member`, whose type is that for one vertex.
fn adopt(b: &mut Builder, storage: Storage, meaning: BuiltinVar, member: &Variable) {
    let is_arrayed = (storage == Storage::In && b.stage != Stage::Fragment) || b.stage == Stage::TessControl;
    let own = members(b, storage).into_iter().find(|id| b[*id].builtin() == Some(meaning));
    let vertices = own.and_then(|id| b.types.as_array(b[id].ty)?.length);
    let ty = if is_arrayed { b.types.array(member.ty, vertices) } else { member.ty };
    match own {
        Some(id) if b[id].ty != ty => {
            b[id].ty = ty;
            b.propagate_types();
        }
        Some(_) => {}
        None => {
            let origin = if is_arrayed { Origin::PerVertex(meaning) } else { Origin::Builtin(meaning) };
            b.add_global(Variable { origin, ..Variable::new(member.name, ty, storage, member.span) });
        }
    }
}
