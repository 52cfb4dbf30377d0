//! The tessellation shaders, as vertex shaders that read a patch's vertices from the sheet.

pub mod control;
pub mod evaluation;
mod phases;

use super::records::{self, Field, Reader};
use crate::Stage;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::rewrite::retype::parameter;

/// What the evaluation shader reads of a patch.
pub struct Interface {
    /// The [header](crate::plan::PATCH_HEADER), and then the `patch` variables.
    pub patch: Vec<Field>,
    pub vertex: Vec<Field>,
}

impl Interface {
    /// That of the evaluation shader at `last`.
    pub fn of(program: &mut Program, cx: &Lowering, last: usize) -> Self {
        let b = &mut program.builder(last);
        b.span = b.shader.span;
        let header = ["gl_TessLevelOuter", "gl_TessLevelInner", "gl_PrimitiveID"]
            .map(|name| b.builtin_variable(name, cx.caps));
        let own = b.globals_where(|it| {
            it.storage == Storage::In && it.builtin().is_none() && !it.is_per_vertex(b.stage)
        });
        let (producer, consumer, types) =
            (&program.shaders[last - 1], &program.shaders[last], &program.types);
        let patch =
            header.into_iter().chain(own).map(|input| Field::of(input, producer, consumer, types)).collect();
        Self { patch, vertex: records::fields(producer, consumer, types) }
    }
}

/// Makes the stage a vertex shader, whose inputs are ordinary globals, and gives those that were these built-ins.
fn change_stage<const N: usize>(b: &mut Builder, cx: &Lowering, builtins: [&str; N]) -> [VarId; N] {
    b.span = b.shader.span;
    let builtins = builtins.map(|name| b.builtin_variable(name, cx.caps));
    b.globals_where(|it| it.storage == Storage::In).into_iter().for_each(|id| b.make_private(id));
    (b.stage, b.input_layout, b.output_layout) = (Stage::Vertex, Layout::default(), Layout::default());
    builtins
}

/// Has the shader fetch each of `fields` where it reads one, since a patch of 32 vertices wouldn't fit its registers.
///
/// `find` gives the record of a vertex, whose number is below `count`; and `locate` tells where a texel of that is.
fn fetch_on_demand(
    reader: &mut Reader,
    fields: &[Field],
    count: VarId,
    find: &dyn Fn(&mut Reader, ExprId) -> VarId,
    locate: &dyn Fn(&mut Reader, VarId, u32) -> ExprId,
) {
    let (start_of_main, mut first) = (std::mem::take(&mut reader.statements), 0);
    for &Field { input, .. } in fields {
        let b = &mut *reader.b;
        b.span = b[input].span;
        let ty = b.types.as_array(b[input].ty).expect("it has an element for each vertex").element;
        let (vertex, value) =
            (parameter(b, "glfit_vertex", Type::INT, Direction::In), b.new_local("glfit_value", ty));
        let (all, one) = (b.var(count), b.int(1));
        let operands = [b.var(vertex), b.int(0), b.binary(all, BinaryOp::Subtract, one)];
        let (within, place) = (b.builtin(Builtin::Clamp, &operands), b.var(value));
        reader.statements.push(Stmt::Declare(value, None));
        let record = find(reader, within);
        reader.unpack_from(first, &[place], &|reader, texel| locate(reader, record, texel));
        let (mut body, b) = (std::mem::take(&mut reader.statements), &mut *reader.b);
        first += records::words_of(ty, b.types);
        body.push(Stmt::Return(Some(b.var(value))));
        let stem = format!("glfit_in_{}", b.names[b[input].name].trim_start_matches("gl_").trim_matches('_'));
        let function = b.new_function(&stem, vec![vertex], ty, body);
        redirect_elements(b, input, function);
    }
    reader.statements = start_of_main;
}

/// Puts calls of `function` in the place of the elements of `array`.
fn redirect_elements(b: &mut Builder, array: VarId, function: FunctionId) {
    for id in
        b.find(|it| matches!(it.kind, ExprKind::Index(base, _) if b[base].kind == ExprKind::Variable(array)))
    {
        let ExprKind::Index(_, index) = b[id].kind else { continue };
        b.rewrite(id, |b, _| {
            let index = b.convert(index, Type::INT);
            b.call(function, &[index])
        });
    }
    b.redirect(array, |b, _| {
        let elements = Vec::from_iter((0..b.part_count(b[array].ty)).map(|vertex| {
            let vertex = b.int(vertex);
            b.call(function, &[vertex])
        }));
        b.construct(b[array].ty, &elements)
    });
}
