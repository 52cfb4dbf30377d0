//! Makes a program of a vertex shader alone, whose only outputs are words for transform feedback.

use super::records::{self, Field, TEXEL};
use crate::glsl::*;
use crate::lower::Lowering;
use crate::plan::{LinkStep, TEXELS_PER_PASS};
use crate::{Feature, Stage};

/// Has the program, whose first stage is the vertex shader, capture one plane of the records.
pub fn records(program: &mut Program, cx: &mut Lowering, fields: &[Field], plane: u32) {
    let b = &mut program.builder(0);
    let exactness = hide_outputs(b, cx);
    let words = records::pack(b, fields, None);
    put_out_plane(b, cx, &words, plane, exactness);
    leave_alone(program, cx);
}

/// Makes the stage's outputs ordinary globals. Gives the qualifiers that keep what is captured as exact as any of them.
pub fn hide_outputs(b: &mut Builder, cx: &Lowering) -> Flags {
    let mut all = Flags::empty();
    for id in b.globals_where(|it| it.storage == Storage::Out) {
        let members = b.types.members(b.types.base(b[id].ty)).iter().map(|member| member.qualifiers.flags);
        all = members.fold(all | b[id].qualifiers.flags, Flags::union);
        b.make_private(id);
        if !cx.caps.has(Feature::Precise) {
            b[id].qualifiers.flags -= Flags::PRECISE;
        }
    }
    all & (Flags::PRECISE | Flags::INVARIANT)
}

/// Has one plane of a record with these `words` captured when `main` ends.
pub fn put_out_plane(b: &mut Builder, cx: &mut Lowering, words: &[ExprId], plane: u32, flags: Flags) {
    let texels = words.chunks(4).skip((plane * TEXELS_PER_PASS) as usize).take(TEXELS_PER_PASS as usize);
    let values = Vec::from_iter(texels.map(|four| b.construct(TEXEL, four)));
    put_out(b, cx, values, flags);
}

/// Has these values captured when `main` ends, from outputs with `flags`.
pub fn put_out(b: &mut Builder, cx: &mut Lowering, values: Vec<ExprId>, flags: Flags) {
    // GLSL 1.30 demands a position.
    let (position, origin) = (b.builtin_variable("gl_Position", cx.caps), b.zero(Type::VEC4));
    let (mut stores, mut names) = (vec![Stmt::Expr(b.store(position, origin))], Vec::new());
    for value in values {
        let output = b.new_global("glfit_captured", b[value].ty, Storage::Out);
        b[output].qualifiers.flags = flags;
        names.push(b.names[b[output].name].to_owned());
        stores.push(Stmt::Expr(b.store(output, value)));
    }
    b.append_to_main(stores);
    cx.plan.link_steps.push(LinkStep::CaptureVaryings { names });
}

/// Replaces the stages after the first with the empty fragment shader that OpenGL ES demands.
pub fn leave_alone(program: &mut Program, cx: &mut Lowering) {
    let Shader { dialect, span, .. } = program.shaders[0];
    let mut empty = Shader::new(Stage::Fragment, dialect, span);
    let (name, body) = (program.names.intern("main"), Some(Block::new()));
    let main = Function { name, parameters: Vec::new(), result: Type::Void, precision: None, body, span };
    empty.main = Some(empty.add_function(main));
    program.shaders.splice(1.., [empty]);
    cx.stages = vec![Stage::Vertex, Stage::Fragment];
}
