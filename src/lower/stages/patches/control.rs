//! Turns a control shader into a vertex shader that puts out a part of one patch's results, for transform feedback.
//!
//! Any invocation may write a `patch` variable, so a vertex that puts those out runs them all. One that puts out a vertex
//! of the patch runs only that vertex's invocation, unless the shader has a barrier.

use super::phases::Phases;
use super::{Interface, change_stage, fetch_on_demand};
use crate::glsl::*;
use crate::lower::stages::capture;
use crate::lower::stages::records::{self, Field, Reader};
use crate::lower::{Lowered, Lowering};
use crate::plan::{ControlPart, ReplayValue, Tessellation};

pub fn run(
    b: &mut Builder,
    cx: &mut Lowering,
    plan: &Tessellation,
    inputs: &[Field],
    outputs: &Interface,
    (part, plane): (ControlPart, u32),
) -> Lowered {
    let count = plan.control_vertices.expect("there is a control shader");
    b.span = b.shader.span;
    let phases = Phases::take(b, cx)?;
    let [invocation, id, size] =
        change_stage(b, cx, ["gl_InvocationID", "gl_PrimitiveID", "gl_PatchVerticesIn"]);
    let exactness = capture::hide_outputs(b, cx);
    // A level that is never written is undefined, and would be whatever the registers held.
    for levels in outputs.patch[..2].iter().filter_map(|field| field.output) {
        b[levels].init = Some(b.zero(b[levels].ty));
    }

    let reader = &mut Reader::new(b, cx, &plan.records);
    let number = reader.vertex_id();
    let number = reader.local("glfit_number", number);
    let radix = reader.b.int(if part == ControlPart::Vertex { count } else { 1 });
    let vertex = reader.take_digit(number, radix);
    let vertex = reader.local("glfit_own_vertex", vertex);
    let patch = reader.primitive(number);
    let values = [reader.id(patch), reader.value(ReplayValue::Corners), reader.b.var(vertex)];
    [id, size, invocation].into_iter().zip(values).for_each(|(own, value)| reader.store(own, value));
    let patch = reader.lasting(patch);
    let find = |reader: &mut Reader, vertex| {
        let size = reader.b.var(size);
        reader.record(patch, vertex, Some(size))
    };
    fetch_on_demand(reader, inputs, size, &find, &|reader, record, texel| reader.locate(record, texel));

    let mut main = std::mem::take(&mut reader.statements);
    b.span = b.shader.span;
    match (part == ControlPart::Vertex).then(|| phases.alone(b)).flatten() {
        Some(call) => main.push(call),
        None => main.extend(phases.all(b, invocation, count)),
    }
    b.prepend_to_main(main);
    let vertices = match part {
        ControlPart::Whole => (0..count).map(|vertex| b.int(vertex)).collect(),
        ControlPart::Patch => Vec::new(),
        ControlPart::Vertex => vec![b.var(vertex)],
    };
    let mut words =
        if part == ControlPart::Vertex { Vec::new() } else { records::pack(b, &outputs.patch, None) };
    words.extend(vertices.into_iter().flat_map(|vertex| records::pack(b, &outputs.vertex, Some(vertex))));
    capture::put_out_plane(b, cx, &words, plane, exactness);
    Ok(())
}
