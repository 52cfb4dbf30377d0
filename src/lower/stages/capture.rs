//! Makes a program of a vertex shader alone, whose only outputs are words for transform feedback.

use super::records::{self, Field, TEXEL};
use crate::Stage;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::plan::{LinkStep, TEXELS_PER_PASS};

/// Has the program, whose first stage is the vertex shader, capture one plane of the records.
pub fn records(program: &mut Program, cx: &mut Lowering, fields: &[Field], plane: u32) {
    let b = &mut program.builder(0);
    hide_outputs(b);
    let words = records::pack(b, fields);
    let texels = words.chunks(4).skip((plane * TEXELS_PER_PASS) as usize).take(TEXELS_PER_PASS as usize);
    let values = Vec::from_iter(texels.map(|four| b.construct(TEXEL, four)));
    put_out(b, cx, values);
    leave_alone(program, cx);
}

/// Makes the stage's outputs ordinary globals.
pub fn hide_outputs(b: &mut Builder) {
    b.globals_where(|it| it.storage == Storage::Out).into_iter().for_each(|id| b.make_private(id));
}

/// Has these values captured when `main` ends.
pub fn put_out(b: &mut Builder, cx: &mut Lowering, values: Vec<ExprId>) {
    // GLSL 1.30 demands a position.
    let (position, origin) = (b.builtin_variable("gl_Position", cx.caps), b.zero(Type::VEC4));
    let (mut stores, mut names) = (vec![Stmt::Expr(b.store(position, origin))], Vec::new());
    for value in values {
        let output = b.new_global("glfit_captured", b[value].ty, Storage::Out);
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
