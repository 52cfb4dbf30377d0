//! Tells a fragment shader its primitive's number where the program has no geometry shader.
//!
//! Primitives share vertices, so no vertex shader can know that. The draw is replayed with each primitive's vertices
//! on their own, by a vertex shader that only passes their records on.

use super::records::{Field, Reader};
use crate::glsl::*;
use crate::plan::ReplayValue;

/// A field for each output of the vertex shader, which is also the one that reads it back.
pub fn fields(shader: &Shader) -> Vec<Field> {
    let outputs = shader.globals_where(|it| it.storage == Storage::Out);
    outputs.into_iter().map(|id| Field { output: Some(id), input: id, ty: shader[id].ty }).collect()
}

/// Adds the varying `name` to the program that the app knows. That is never rasterised, but its driver mustn't find
/// the number constant, and so any uniform inactive.
pub fn declare_number(reader: &mut Reader, name: Name) {
    let output = Variable::new(name, Type::INT, Storage::Out, reader.b.span);
    let (output, id) = (reader.b.add_global(output), reader.vertex_id());
    let store = reader.b.store(output, id);
    reader.b.prepend_to_main(vec![Stmt::Expr(store)]);
}

/// Replaces the vertex shader's code, and gives any varying `name` the primitive's number.
pub fn run(reader: &mut Reader, fields: &[Field], name: Option<Name>, is_listed: bool) {
    let (id, corners) = (reader.vertex_id(), reader.value(ReplayValue::Corners));
    let number = reader.local("glfit_number", id);
    let corner = reader.take_digit(number, corners);
    let corner = reader.local("glfit_corner", corner);
    let primitive = reader.primitive(number);
    let (corner, size) = (reader.b.var(corner), is_listed.then(|| reader.value(ReplayValue::Corners)));
    let record = reader.record(primitive, corner, size);
    let places = Vec::from_iter(fields.iter().map(|field| reader.b.var(field.input)));
    reader.unpack(record, &places);
    if let Some(name) = name {
        let output = Variable::new(name, Type::INT, Storage::Out, reader.b.span);
        let (output, id) = (reader.b.add_global(output), reader.id(primitive));
        reader.store(output, id);
    }

    let b = &mut *reader.b;
    let main = b.main.expect("a linked stage has `main`");
    b[main].body = Some(std::mem::take(&mut reader.statements));
    let reached = b.call_order([main]).expect("routines don't recurse");
    b.keep_functions(0, &reached);
}
