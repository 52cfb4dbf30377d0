//! Removes the functions that nothing calls and the globals that nothing names.
//!
//! What the app can tell is there stays: outputs, blocks, uniforms with a location, and the
//! inputs of a program that may be combined with others.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let (is_named, stage, types) = (b.named_variables(), b.stage, &*b.types);
    b.shader.retain_globals(|id, variable| {
        is_named[id.index()]
            || match variable.storage {
                _ if variable.builtin().is_some() => {
                    cx.options.separable && !cx.caps.glsl().es && variable.is_varying(stage)
                }
                Storage::Out | Storage::InOut => true,
                Storage::In => cx.options.separable && variable.is_varying(stage),
                Storage::Uniform if types.block(variable.ty).is_some() => {
                    cx.caps.has(crate::Feature::UniformBlocks)
                }
                Storage::Uniform => variable.qualifiers.layout.has(Key::Location),
                Storage::Buffer => cx.caps.has(crate::Feature::StorageBuffers),
                _ => false,
            }
    });
    Ok(())
}

/// Removes what the passes have left unused, and declares their temporaries.
pub fn finish(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let reached = b.call_order(b.main).expect("no pass makes a cycle");
    b.keep_functions(0, &reached);
    if b.variable_ids().any(|id| b[id].storage == Storage::Temporary) {
        for &function in &reached {
            let mut body = b[function].body.take().expect("a called function has a body");
            let mut declarations = Block::new();
            for expression in b.expressions_in(&body) {
                if let ExprKind::Variable(id) = b[expression].kind
                    && b[id].storage == Storage::Temporary
                {
                    b[id].storage = Storage::Local;
                    declarations.push(Stmt::Declare(id, None));
                }
            }
            body.splice(0..0, declarations);
            b[function].body = Some(body);
        }
    }
    b.order = reached;
    run(b, cx)?;
    b.struct_order = b.structs(b.types);
    Ok(())
}
