//! Carries clip or cull distances that the target lacks through `gl_in` and `gl_out`, in a block of glfit's own.

use crate::Stage;
use crate::glsl::*;
use crate::lower::Lowering;

/// Afterwards `builtin` is only an output of the stage that feeds the rasteriser, or an input of the fragment shader.
pub fn run(program: &mut Program, cx: &mut Lowering, builtin: BuiltinVar) {
    for reader in 1..program.shaders.len() {
        let stage = program.shaders[reader].stage;
        if stage == Stage::Fragment {
            break;
        }
        let ends = [(reader - 1, Storage::Out), (reader, Storage::In)].map(|(shader, storage)| {
            let mut found = program.shaders[shader]
                .globals_where(|it| it.storage == storage && it.builtin() == Some(builtin));
            found.pop().map(|id| (shader, id))
        });
        let lengths = ends.iter().flatten().filter_map(|&(shader, id)| {
            let shader = &program.shaders[shader];
            program.types.as_array(shader[id].vertex_type(shader.stage, &program.types))?.length
        });
        let Some(length) = lengths.max() else { continue };
        let member = Member {
            name: program.names.intern("distances"),
            ty: program.types.array(Type::FLOAT, length),
            qualifiers: Qualifiers::default(),
            span: Span::NONE,
        };
        let name = cx.shared_name(&mut program.names, &format!("glfit_{}_{builtin:?}", stage.extension()));
        for (shader, id) in ends.into_iter().flatten() {
            let b = &mut program.builder(shader);
            // The invocations of a tessellation control shader read each other's outputs.
            if ends.iter().all(Option::is_some)
                || (b.stage, b[id].storage) == (Stage::TessControl, Storage::Out)
            {
                let block =
                    Struct { name, kind: StructKind::Block, members: vec![member.clone()], span: b[id].span };
                wrap(b, id, block);
            } else {
                b.make_private(id);
            }
            b[id].name = b.names.fresh("glfit_distances");
        }
    }
}

/// Makes the array `id` the only member of `block`, or the array for each vertex that of an array of blocks.
fn wrap(b: &mut Builder, id: VarId, block: Struct) {
    let block = Type::Struct(b.types.add_struct(block));
    let (ty, arrays) = match b.types.as_array(b[id].ty).filter(|_| b[id].is_per_vertex(b.stage)) {
        Some(vertices) => {
            let is_vertex = |it: &Expr| matches!(it.kind, ExprKind::Index(base, _) if b[base].kind == ExprKind::Variable(id));
            let arrays = b.find(is_vertex);
            (b.types.array(block, vertices.length), arrays)
        }
        None => (block, b.uses(id)),
    };
    b.retype(id, ty);
    (b[id].origin, b[id].qualifiers) = (Origin::Author, Qualifiers::default());
    for array in arrays {
        b[array].ty = block;
        b.rewrite(array, |b, block| b.part(block, 0));
    }
    b.propagate_types();
}
