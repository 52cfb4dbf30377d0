//! Turns an evaluation shader into a vertex shader.
//!
//! The sheet starts with a pair of words for each `gl_VertexID`, which name a patch and a point of its domain. Then come
//! the patches, each with the records of its vertices after its own.

use super::{Interface, change_stage, fetch_on_demand};
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::stages::records::Reader;
use crate::plan::{COORDINATE_BITS, Domain, ReplayValue, Tessellation};

const ROUTINES: &str = include_str!("../../../../shaders/tessellation.glsl");

fn call(reader: &mut Reader, plan: &Tessellation, name: &str, point: VarId) -> ExprId {
    let (bits, point) = (COORDINATE_BITS.to_string(), reader.b.var(point));
    let defines =
        [("BITS", &*bits), ("IS_TRIANGLE", if plan.layout.domain == Domain::Triangles { "1" } else { "0" })];
    reader.cx.call_routine(reader.b, ROUTINES, name, &defines, &[point])
}

/// `start + offset`
fn after(reader: &mut Reader, start: VarId, offset: u32) -> ExprId {
    let (start, offset) = (reader.b.var(start), reader.b.int(offset));
    reader.b.binary(start, BinaryOp::Add, offset)
}

/// Any varying `number` is given the patch's.
pub fn run(
    b: &mut Builder,
    cx: &mut Lowering,
    plan: &Tessellation,
    interface: &Interface,
    number: Option<Name>,
) {
    let [coordinates, size, id] =
        change_stage(b, cx, ["gl_TessCoord", "gl_PatchVerticesIn", "gl_PrimitiveID"]);
    let reader = &mut Reader::new(b, cx, &plan.records);
    let point = reader.vertex_id();
    let point = reader.read("glfit_sheet_pair", point);
    let point = reader.local("glfit_point", point);
    let value = call(reader, plan, "glfit_tess_coord", point);
    reader.store(coordinates, value);
    let value = match plan.control_vertices {
        Some(count) => reader.b.int(count),
        None => reader.value(ReplayValue::Corners),
    };
    reader.store(size, value);

    let (each, own) = (reader.b.int(plan.vertex_texels), reader.b.int(plan.patch_texels));
    let (stride, first) = (reader.scaled(size, each, own), reader.value(ReplayValue::PatchStart));
    let patch = call(reader, plan, "glfit_patch_of", point);
    let patch = reader.local("glfit_patch", patch);
    let start = reader.scaled(patch, stride, first);
    let start = reader.global("glfit_patch_start", start);
    let places = Vec::from_iter(interface.patch.iter().map(|field| reader.b.var(field.input)));
    reader.unpack_from(0, &places, &|reader, texel| after(reader, start, texel));
    if let Some(name) = number {
        let output = Variable::new(name, Type::INT, Storage::Out, reader.b.span);
        let (output, id) = (reader.b.add_global(output), reader.b.var(id));
        reader.store(output, id);
    }

    let find = |reader: &mut Reader, vertex| {
        let (vertex, each) = (reader.local("glfit_within", vertex), reader.b.int(plan.vertex_texels));
        let first = after(reader, start, plan.patch_texels);
        let record = reader.scaled(vertex, each, first);
        reader.local("glfit_record", record)
    };
    fetch_on_demand(reader, &interface.vertex, size, &find, &after);
    let statements = std::mem::take(&mut reader.statements);
    b.prepend_to_main(statements);
}
