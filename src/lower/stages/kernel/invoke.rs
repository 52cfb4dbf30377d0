//! Writes the `main` that runs a compute shader's invocations for a vertex or for a fragment.

use super::images::Colour;
use super::survey::ID_NAMES;
use super::{function, told, with_number};
use crate::Stage;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::stages::capture;
use crate::plan::{AxisOrder, KernelValue, Polynomial, Symbol, Target};

const UVEC3: Type = Type::vector(Scalar::U32, 3);

pub fn stage_of(target: &Target) -> Stage {
    if matches!(target, Target::Texels { .. }) { Stage::Fragment } else { Stage::Vertex }
}

/// The globals that say which invocation is running.
pub struct Ids {
    size: [u32; 3],
    local: VarId,
    group: VarId,
    groups: VarId,
    /// Gives `groups` its value.
    set_groups: ExprId,
    /// The author's globals that have an initialiser.
    initialised: Vec<VarId>,
}

impl Ids {
    pub fn replace_builtins(b: &mut Builder, cx: &mut Lowering, size: [u32; 3]) -> Self {
        let initialised = b.globals_where(|it| it.storage == Storage::Private && it.init.is_some());
        let [local, group, groups] = ["glfit_local_id", "glfit_group_id", "glfit_group_count"]
            .map(|it| b.new_global(it, UVEC3, Storage::Private));
        let counts = [0, 1, 2].map(|axis| told(b, cx, KernelValue::Groups(axis)));
        let counts = b.construct(UVEC3, &counts);
        let ids = Self { size, local, group, groups, set_groups: b.store(groups, counts), initialised };
        for id in b.globals_where(|it| it.storage == Storage::In) {
            let which = ID_NAMES.iter().position(|it| **it == b.names[b[id].name]);
            b.redirect(id, |b, _| match which {
                Some(which @ 0..3) => b.var([local, group, groups][which]),
                Some(3) => {
                    let (group, size, local) = (b.var(group), ids.size(b), b.var(local));
                    let first = b.binary(group, BinaryOp::Multiply, size);
                    b.binary(first, BinaryOp::Add, local)
                }
                _ => {
                    let [x, y, z] = [0, 1, 2].map(|axis| b.part_of(local, axis));
                    let y = with_number(b, y, BinaryOp::Multiply, size[0]);
                    let z = with_number(b, z, BinaryOp::Multiply, size[0] * size[1]);
                    b.chain(BinaryOp::Add, [x, y, z])
                }
            });
        }
        // A constant of the compute stage is no built-in of another.
        b.globals_where(|it| it.builtin() == Some(BuiltinVar::WorkGroupSize)).into_iter().for_each(|id| {
            b.redirect(id, |b, _| ids.size(b));
        });
        b.retain_globals(|_, it| it.builtin() != Some(BuiltinVar::WorkGroupSize));
        ids
    }

    fn size(&self, b: &mut Builder) -> ExprId {
        b.constant(UVEC3, &self.size.map(|side| Value::Int(side.into())))
    }

    fn digit(&self, b: &mut Builder, axis: u8) -> ExprId {
        b.part_of(if axis < 3 { self.local } else { self.group }, (axis % 3).into())
    }

    /// `polynomial` as an `int`.
    pub fn evaluate(&self, b: &mut Builder, polynomial: &Polynomial, uniforms: &[(VarId, u8)]) -> ExprId {
        let mut terms = vec![b.number(0, Scalar::U32)];
        for (symbols, factor) in polynomial.terms() {
            let mut factors = vec![b.number(factor.into(), Scalar::U32)];
            for symbol in symbols {
                let value = match *symbol {
                    Symbol::Id(axis) => self.digit(b, axis),
                    Symbol::Groups(axis) => b.part_of(self.groups, axis.into()),
                    Symbol::Uniform(at) => b.part_of(uniforms[at as usize].0, uniforms[at as usize].1.into()),
                    Symbol::Round { .. } => unreachable!("a record's start is in no loop"),
                };
                factors.push(b.cast(value, Scalar::U32));
            }
            terms.push(b.chain(BinaryOp::Multiply, factors));
        }
        let sum = b.chain(BinaryOp::Add, terms);
        b.cast(sum, Scalar::I32)
    }

    /// Sets the ID from the digits of `number`.
    fn count_through(&self, b: &mut Builder, number: VarId, order: AxisOrder) -> Block {
        let mut statements = Block::from_iter([self.local, self.group].map(|id| {
            let zero = b.zero(UVEC3);
            Stmt::Expr(b.store(id, zero))
        }));
        let mut axes = order.into_iter().flatten().peekable();
        while let Some(axis) = axes.next() {
            let (digit, value) = (self.digit(b, axis), b.var(number));
            if axes.peek().is_none() {
                statements.push(Stmt::Expr(b.assign(digit, value)));
                break;
            }
            let [extent, again] = [(); 2].map(|()| match axis {
                0..3 => b.number(self.size[usize::from(axis)].into(), Scalar::U32),
                _ => b.part_of(self.groups, (axis - 3).into()),
            });
            let (rest, whole) = (b.binary(value, BinaryOp::Remainder, extent), b.var(number));
            let quotient = b.binary(whole, BinaryOp::Divide, again);
            statements.extend([b.assign(digit, rest), b.store(number, quotient)].map(Stmt::Expr));
        }
        statements
    }
}

/// Makes the body of `main` a function of its own, and returns a call of that.
fn set_main_aside(b: &mut Builder) -> Stmt {
    let main = b.main.expect("a linked stage has `main`");
    let body = b[main].body.replace(Block::new()).expect("`main` has a body");
    let kernel = b.new_function("glfit_kernel", Vec::new(), Type::Void, body);
    Stmt::Expr(b.call(kernel, &[]))
}

/// Has each vertex run its invocations, each after `start`, and capture the array `words` of each.
pub fn as_vertices(
    program: &mut Program,
    cx: &mut Lowering,
    ids: &Ids,
    start: Block,
    (target, order, words): (&Target, AxisOrder, VarId),
) {
    let (b, batch) = (&mut program.builder(0), if let Target::Records(it) = target { it.batch } else { 1 });
    let kernel = set_main_aside(b);
    let invoke = function(b, "glfit_invoke", [("number", Type::UINT)], Type::Void, |b, [number]| {
        let mut body = ids.count_through(b, number, order);
        for &id in ids.initialised.iter().filter(|_| batch > 1) {
            let value = b.copy(b[id].init.expect("it has one"));
            body.push(Stmt::Expr(b.store(id, value)));
        }
        [body, start, vec![kernel]].concat()
    });
    let (vertex, each) = (b.builtin_variable("gl_VertexID", cx.caps), b.part_count(b[words].ty));
    let ty = b.types.array(Type::UINT, batch * each);
    let (all, mut body) =
        (b.new_global("glfit_words", ty, Storage::Private), vec![Stmt::Expr(ids.set_groups)]);
    for invocation in 0..batch {
        let (vertex, first) = (b.var(vertex), told(b, cx, KernelValue::First));
        let terms = [with_number(b, vertex, BinaryOp::Multiply, batch), first, b.int(invocation)];
        let number = b.chain(BinaryOp::Add, terms);
        let number = b.cast(number, Scalar::U32);
        body.push(Stmt::Expr(b.call(invoke, &[number])));
        for word in 0..each {
            let (to, from) = (b.part_of(all, invocation * each + word), b.part_of(words, word));
            body.push(Stmt::Expr(b.assign(to, from)));
        }
    }
    b.prepend_to_main(body);
    let parts = Vec::from_iter((0..batch * each).map(|word| b.part_of(all, word)));
    let values =
        parts.chunks(4).map(|it| b.construct(Type::vector(Scalar::U32, it.len() as u8), it)).collect();
    capture::put_out(b, cx, values, Flags::empty());
    capture::leave_alone(program, cx);
}

/// Has each fragment run the invocation at its coordinate after `start`, and put out the `colour` if that is stored.
pub fn as_fragments(program: &mut Program, cx: &mut Lowering, ids: &Ids, start: Block, colour: Colour) {
    let b = &mut program.builder(0);
    let (kernel, global) = (set_main_aside(b), b.new_local("glfit_global_id", UVEC3));
    let coordinate = b.builtin_variable("gl_FragCoord", cx.caps);
    let parts = [b.part_of(coordinate, 0), b.part_of(coordinate, 1), told(b, cx, KernelValue::First)];
    // A helper invocation beyond the edge repeats one that the dispatch has, and so can't loop for ever.
    let (own, groups, size) = (b.construct(UVEC3, &parts), b.var(ids.groups), ids.size(b));
    let end = b.binary(groups, BinaryOp::Multiply, size);
    let last = with_number(b, end, BinaryOp::Subtract, 1);
    let own = b.builtin(Builtin::Min, &[own, last]);
    let mut body = vec![Stmt::Expr(ids.set_groups), Stmt::Declare(global, Some(own))];
    for (id, op) in [(ids.local, BinaryOp::Remainder), (ids.group, BinaryOp::Divide)] {
        let (global, size) = (b.var(global), ids.size(b));
        let value = b.binary(global, op, size);
        body.push(Stmt::Expr(b.store(id, value)));
    }
    let output = b.new_global("glfit_stored", b[colour.value].ty, Storage::Out);
    b[output].qualifiers.layout.set(Key::Location, 0);
    let (is_stored, value) = (b.var(colour.is_stored), b.var(colour.value));
    let put_out = Stmt::If(vec![(is_stored, vec![Stmt::Expr(b.store(output, value))])], vec![Stmt::Discard]);
    b.prepend_to_main([body, start, vec![kernel, put_out]].concat());
    cover_viewport(program, cx);
}

/// Adds the vertex shader whose first three vertices cover the viewport.
fn cover_viewport(program: &mut Program, cx: &mut Lowering) {
    let Shader { dialect, span, .. } = program.shaders[0];
    program.shaders.insert(0, Shader::new(Stage::Vertex, dialect, span));
    cx.stages = vec![Stage::Vertex, Stage::Fragment];
    let b = &mut program.builder(0);
    b.span = span;
    let [vertex, position] = ["gl_VertexID", "gl_Position"].map(|name| b.builtin_variable(name, cx.caps));
    let [x, y] = [1, 2].map(|corner| {
        let (vertex, far, near) = (b.var(vertex), b.float(3.0), b.float(-1.0));
        let is_far = with_number(b, vertex, BinaryOp::Equal, corner);
        b.select(is_far, far, near)
    });
    let parts = [x, y, b.float(0.0), b.float(1.0)];
    let value = b.construct(Type::VEC4, &parts);
    let (name, body) = (b.names.intern("main"), Some(vec![Stmt::Expr(b.store(position, value))]));
    let main = Function { name, parameters: Vec::new(), result: Type::Void, precision: None, body, span };
    b.main = Some(b.add_function(main));
}
