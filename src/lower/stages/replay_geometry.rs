//! Turns a geometry shader into a vertex shader that keeps one of the vertices which it emits.
//!
//! `gl_VertexID` names an input primitive, an invocation, a slot and a corner. The shader runs to its end, writing to
//! copies of its outputs, and `EmitVertex` copies those out if the vertex is that corner of the slot's primitive. All the
//! corners of a slot that has no primitive go to one point outside the view, so nothing is drawn, and the order of the
//! rest is kept.

use super::capture;
use super::records::{Field, Reader};
use crate::Stage;
use crate::glsl::*;
use crate::lower::rewrite::retype::part_of_copy;
use crate::plan::{Geometry, Pass, ReplayValue};

/// So far outside the view that no wide point or line reaches it from there.
const NOWHERE: [f64; 4] = [65536.0, 65536.0, 65536.0, 1.0];

/// The shader's own globals for the built-ins that only a geometry shader has.
pub struct Builtins {
    primitive_in: Option<VarId>,
    invocation: Option<VarId>,
    primitive_out: Option<VarId>,
    layer: Option<VarId>,
}

/// Makes the stage a vertex shader, whose inputs are ordinary globals. `passed_on` has the built-in outputs that the
/// fragment shader reads, each with the name of the varying that takes its place.
pub fn change_stage(b: &mut Builder, passed_on: &[(BuiltinVar, Name)]) -> Builtins {
    use BuiltinVar::*;
    for &(builtin, name) in passed_on {
        if b.globals_where(|it| it.storage == Storage::Out && it.builtin() == Some(builtin)).is_empty() {
            let output = Variable::new(name, Type::INT, Storage::Out, b.span);
            b.add_global(Variable { origin: Origin::Builtin(builtin), ..output });
        }
    }
    let find = |b: &Builder, storage, builtin| {
        b.globals_where(|it| it.storage == storage && it.origin == Origin::Builtin(builtin)).pop()
    };
    let builtins = Builtins {
        primitive_in: find(b, Storage::In, PrimitiveId),
        invocation: find(b, Storage::In, InvocationId),
        primitive_out: find(b, Storage::Out, PrimitiveId),
        layer: find(b, Storage::Out, Layer),
    };
    for builtin in [PrimitiveId, Layer, ViewportIndex] {
        let Some(id) = find(b, Storage::Out, builtin) else { continue };
        b[id].init = None;
        match passed_on.iter().find(|it| it.0 == builtin) {
            Some((_, name)) => (b[id].name, b[id].origin) = (*name, Origin::Author),
            None => b.make_private(id),
        }
        let zero = b.int(0);
        let start = b.store(id, zero);
        b.prepend_to_main(if builtin == PrimitiveId { Block::new() } else { vec![Stmt::Expr(start)] });
    }
    let is_input = |it: &Variable| {
        it.storage == Storage::In && (it.is_per_vertex(Stage::Geometry) || it.builtin() != Some(Named))
    };
    b.globals_where(is_input).into_iter().for_each(|id| b.make_private(id));
    (b.stage, b.input_layout, b.output_layout) = (Stage::Vertex, Layout::default(), Layout::default());
    builtins
}

/// The globals that follow the emitting.
struct Progress {
    /// The vertices still to be emitted before the one that ends the slot's primitive.
    ahead: VarId,
    /// The vertices in the present strip so far.
    position: VarId,
    corner: VarId,
    /// Whether the slot has a primitive.
    exists: VarId,
    /// The layer of its provoking vertex.
    layer: VarId,
}

pub fn run(reader: &mut Reader, geometry: &Geometry, fields: &[Field], builtins: Builtins, pass: Pass) {
    let is_shared = matches!(pass, Pass::Rasterise { .. }) && geometry.shares_vertices();
    // A vertex that is shared is like a point, whatever it is then drawn as.
    let (size, slots) =
        if is_shared { (1, geometry.most_emitted) } else { (geometry.output_size, geometry.slots()) };
    let b = &mut *reader.b;
    let [ahead, position, corner, layer] = ["glfit_ahead", "glfit_strip", "glfit_corner", "glfit_layer"]
        .map(|it| b.new_global(it, Type::INT, Storage::Private));
    let progress = Progress {
        ahead,
        position,
        corner,
        layer,
        exists: b.new_global("glfit_exists", Type::BOOL, Storage::Private),
    };
    for id in [position, layer, progress.exists] {
        b[id].init = Some(b.zero(b[id].ty));
    }

    let mut id = reader.vertex_id();
    if pass == Pass::Whole {
        id = reader.entry(ReplayValue::FeedbackStart, id);
    }
    let number = reader.local("glfit_number", id);
    let mut digit = |radix: u32| {
        let radix = reader.b.int(radix);
        reader.take_digit(number, radix)
    };
    let digits = [if pass == Pass::Count { 1 } else { size }, slots, geometry.invocations].map(&mut digit);
    let before_last = reader.b.int(size - 1);
    let last = reader.b.binary(digits[1], BinaryOp::Add, before_last);
    reader.store(corner, digits[0]);
    reader.store(ahead, last);
    let invocation = builtins.invocation.unwrap_or_else(|| reader.b.temporary(Type::INT));
    reader.store(invocation, digits[2]);
    let primitive = reader.primitive(number);
    // Where the shader leaves the output undefined, drivers pass on the input.
    for own in [builtins.primitive_in, builtins.primitive_out].into_iter().flatten() {
        let id = reader.id(primitive);
        reader.store(own, id);
    }
    for vertex in (0..geometry.input_size).filter(|_| !fields.is_empty()) {
        let listed =
            (pass != Pass::Rasterise { is_listed: false }).then(|| reader.b.int(geometry.input_size));
        let place = reader.b.int(vertex);
        let record = reader.record(primitive, place, listed);
        let places = Vec::from_iter(fields.iter().map(|field| reader.b.part_of(field.input, vertex)));
        reader.unpack(record, &places);
    }
    reader.b.prepend_to_main(std::mem::take(&mut reader.statements));

    // The app's program needs it too, or a uniform that only chooses the layer would be inactive there.
    let layer = builtins.layer.filter(|_| geometry.writes_layer && pass != Pass::Count);
    let copies = if pass == Pass::Count { Block::new() } else { separate_outputs(reader) };
    replace_calls(reader, &progress, size, copies, layer);
    if pass == Pass::Count {
        let exactness = capture::hide_outputs(reader.b, reader.cx);
        let exists = reader.b.var(progress.exists);
        let word = reader.b.cast(exists, Scalar::U32);
        capture::put_out(reader.b, reader.cx, vec![word], exactness);
    } else if !is_shared {
        hide_unless_drawn(reader, &progress, layer.is_some());
    }
}

/// Leaves the shader's code with globals in the place of its outputs, and gives the statements that copy those out.
fn separate_outputs(reader: &mut Reader) -> Block {
    fn copy(b: &mut Builder, [to, from]: [ExprId; 2], copies: &mut Block) {
        if b[to].ty.value().is_some() {
            return copies.push(Stmt::Expr(b.assign(to, from)));
        }
        for position in 0..b.part_count(b[to].ty) {
            let parts = [to, from].map(|place| part_of_copy(b, place, position));
            copy(b, parts, copies);
        }
    }
    let (b, mut copies) = (&mut *reader.b, Block::new());
    b.builtin_variable("gl_Position", reader.cx.caps);
    for id in b.globals_where(|it| it.storage == Storage::Out) {
        let output = b[id].clone();
        b.span = output.span;
        let output = b.add_global(output);
        b.make_private(id);
        let stem = format!("glfit_{}", b.names[b[id].name].trim_start_matches("gl_").trim_start_matches('_'));
        b[id].name = b.names.fresh(&stem);
        let places = [b.var(output), b.var(id)];
        copy(b, places, &mut copies);
    }
    copies
}

/// Supplies `EmitVertex` and `EndPrimitive`.
fn replace_calls(reader: &mut Reader, progress: &Progress, size: u32, copies: Block, layer: Option<VarId>) {
    let first_provokes = |reader: &mut Reader| {
        let (flag, zero) = (reader.value(ReplayValue::FirstProvokes), reader.b.int(0));
        reader.b.binary(flag, BinaryOp::NotEqual, zero)
    };
    let when = |condition, block| Stmt::If(vec![(condition, block)], Block::new());
    let is_first = if size == 3 { first_provokes(reader) } else { reader.b.boolean(false) };
    let [ahead, position, corner] =
        [progress.ahead, progress.position, progress.corner].map(|it| reader.b.var(it));
    let is_kept = reader.call("glfit_is_corner", size, &[ahead, position, corner, is_first]);
    let mut body = vec![when(is_kept, copies)];
    let mut store_at = |b: &mut Builder, ahead: ExprId, variable, value| {
        let own = b.var(progress.ahead);
        body.push(when(b.binary(own, BinaryOp::Equal, ahead), vec![Stmt::Expr(b.store(variable, value))]));
    };
    if let Some(layer) = layer {
        let (is_first, b) = (first_provokes(reader), &mut *reader.b);
        let (first, last, layer) = (b.int(size - 1), b.int(0), b.var(layer));
        let provoking = b.select(is_first, first, last);
        store_at(b, provoking, progress.layer, layer);
    }
    let b = &mut *reader.b;
    let (position, needed, zero) = (b.var(progress.position), b.int(size - 1), b.int(0));
    let is_whole = b.binary(position, BinaryOp::GreaterEqual, needed);
    store_at(b, zero, progress.exists, is_whole);
    for (op, counter) in [(UnaryOp::PreDecrement, progress.ahead), (UnaryOp::PreIncrement, progress.position)]
    {
        let counter = b.var(counter);
        body.push(Stmt::Expr(b.unary(op, counter)));
    }
    let zero = b.int(0);
    let restart = vec![Stmt::Expr(b.store(progress.position, zero))];
    for (builtin, stem, body) in [
        (Builtin::EmitVertex, "glfit_emit_vertex", body),
        (Builtin::EndPrimitive, "glfit_end_primitive", restart),
    ] {
        let function = b.new_function(stem, Vec::new(), Type::Void, body);
        for call in b.find(|it| matches!(it.kind, ExprKind::Builtin(own, _) if own == builtin)) {
            b.rewrite(call, |b, _| b.call(function, &[]));
        }
    }
}

/// Moves the vertex out of view unless its slot has a primitive, in the layer that is being drawn.
fn hide_unless_drawn(reader: &mut Reader, progress: &Progress, has_layer: bool) {
    let exists = reader.b.var(progress.exists);
    let mut is_hidden = reader.b.unary(UnaryOp::Not, exists);
    if has_layer {
        let ([drawn, again], b) = ([(); 2].map(|()| reader.value(ReplayValue::Layer)), &mut *reader.b);
        let (zero, one, layer) = (b.int(0), b.int(1), b.var(progress.layer));
        let (is_layered, drawn) =
            (b.binary(drawn, BinaryOp::NotEqual, zero), b.binary(again, BinaryOp::Subtract, one));
        let is_other = b.binary(layer, BinaryOp::NotEqual, drawn);
        let is_elsewhere = b.binary(is_layered, BinaryOp::LogicalAnd, is_other);
        is_hidden = b.binary(is_hidden, BinaryOp::LogicalOr, is_elsewhere);
    }
    let b = &mut *reader.b;
    let position = b.builtin_variable("gl_Position", reader.cx.caps);
    let nowhere = b.constant(Type::VEC4, &NOWHERE.map(Value::Float));
    let hide = vec![Stmt::Expr(b.store(position, nowhere))];
    b.append_to_main(vec![Stmt::If(vec![(is_hidden, hide)], Block::new())]);
}
