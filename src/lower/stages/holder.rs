//! A vertex shader that never draws, and holds the interface of a stage that runs elsewhere.
//!
//! It has the author's uniforms, uniform blocks and attributes, so the app's program answers queries and takes
//! `glUniform*` as any other does. A sampler or an image becomes an `int` that holds its unit, since the target may lack
//! its type. Storage blocks get their binding points from the plan.

use super::stand_in;
use crate::Stage;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::interface::move_to_link_steps::{element_names, start_at_units};
use crate::lower::rewrite::retype::retype;
use crate::plan::{BlockFeed, Conventions};
use crate::reflection::BlockKind;

/// Makes the program's one stage a holder, once its blocks are [settled](settle_blocks).
pub fn make(b: &mut Builder, cx: &mut Lowering) {
    // No rasteriser follows, so there is nothing to adapt.
    (cx.plan.held_stage, cx.stages, cx.plan.conventions) =
        (Some(b.stage), vec![Stage::Vertex], Conventions::Gl);
    let has_attributes = b.stage == Stage::Vertex;
    let (is_named, main) = (b.named_variables(), b.main.expect("a linked stage has `main`"));
    let types = &*b.types;
    b.shader.retain_globals(|_, it| match it.storage {
        Storage::Uniform => types.base(it.ty) != Type::AtomicCounter,
        storage => storage == Storage::In && has_attributes && it.builtin().is_none(),
    });
    b.per_vertex_blocks.clear();
    b.output_layout = Layout::default();
    b.keep_functions(0, &[main]);
    b[main].body = Some(Block::new());
    (b.stage, b.input_layout, b.span) = (Stage::Vertex, Layout::default(), b.shader.span);
    for id in b.globals.clone() {
        if b.types.block(b[id].ty).is_none() {
            start_at_units(b, cx, id);
            b[id].qualifiers.layout.retain(|key| key == Key::Location);
            b[id].qualifiers.flags = Flags::empty();
        }
        b[id].qualifiers.precision = None;
    }
    retype(b, |b, ty| {
        // A driver may keep fewer bits of a uniform that isn't `highp`.
        if let Type::Struct(id) = ty {
            b.types[id].members.iter_mut().for_each(|member| member.qualifiers.precision = None);
        }
        if ty.is_opaque() { Type::INT } else { ty }
    });
    let (uniforms, mut terms) = (b.globals.clone(), Vec::new());
    let index = b.builtin_variable("gl_VertexID", cx.caps);
    for id in uniforms.into_iter().filter(|id| is_named[id.index()]) {
        b.span = b[id].span;
        let (place, index) = (b.var(id), b.var(index));
        stand_in::read(b, place, index, &mut terms);
    }
    // A draw that glfit doesn't see has all its vertices clipped.
    let position = b.builtin_variable("gl_Position", cx.caps);
    let outside = b.constant(Type::VEC4, &[0.0, 2.0, 2.0, 1.0].map(Value::Float));
    let mut body = vec![Stmt::Expr(b.store(position, outside))];
    body.extend(stand_in::add_to_position(b, cx, terms));
    b[main].body = Some(body);
}

/// Lists the storage blocks in the plan, and gives each uniform block offsets that the driver can't choose.
pub fn settle_blocks(b: &mut Builder, cx: &mut Lowering) {
    for id in b.globals_where(|it| it.storage == Storage::Uniform && b.types.block(it.ty).is_some()) {
        let layout = &mut b[id].qualifiers.layout;
        if layout.choice(KeyKind::Packing).is_none_or(|it| matches!(it, Key::Shared | Key::Packed)) {
            layout.set(Key::Std140, 0);
        }
    }
    for id in b.globals_where(|it| it.storage == Storage::Buffer) {
        let block = b.types.block(b[id].ty).expect("a buffer variable is a block");
        let names = element_names(b.names[b.types[block].name].to_owned(), b[id].ty, b.types);
        cx.plan.blocks.extend(names.into_iter().zip(0..).map(|(name, element)| BlockFeed {
            kind: BlockKind::Storage,
            name,
            binding: b[id].qualifiers.layout.get(Key::Binding).map_or(0, |first| first + element),
            uniforms: Vec::new(),
        }));
    }
}
