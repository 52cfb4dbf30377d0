//! Clips and culls by passing the distances as varyings, four to a vector, and discarding fragments.
//!
//! A fragment is clipped where a distance is negative. GL's switch for each plane becomes a uniform; WGSL's planes are always
//! on. It is discarded when the shader ends, so that its neighbours' derivatives hold, unless the shader may write to memory.
//! Multisampling needs [a variant](crate::lower::draw::cut_primitives) that cuts the primitives instead.
//!
//! A primitive is culled if one distance is negative at all its vertices (OpenGL 4.6, section 13.7). Each vertex puts out 0 for
//! such a distance and otherwise 1, so the primitive is culled just where that varying is 0 and so are its derivatives.

use super::pass_distances_on;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, Helper, Step};
use crate::{Feature, Polyfill, Stage};

const ROUTINES: &str = include_str!("../../../shaders/clip.glsl");

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    emulate(program, cx, BuiltinVar::ClipDistance, Feature::ClipDistance)?;
    emulate(program, cx, BuiltinVar::CullDistance, Feature::CullDistance)
}

fn emulate(program: &mut Program, cx: &mut Lowering, builtin: BuiltinVar, feature: Feature) -> Lowered {
    let span_in =
        |it: &Shader| it.globals_where(|it| it.builtin() == Some(builtin)).first().map(|id| it[*id].span);
    let Some(span) = (!cx.caps.has(feature)).then(|| program.shaders.iter().find_map(span_in)).flatten()
    else {
        return Ok(());
    };
    if cx.is_partial() {
        let note = "its polyfill needs the vertex and fragment shaders in the same program, which mustn't be separable";
        return Err(cx.missing(feature, span).note(note));
    }
    cx.choose(feature, span)?;
    cx.plan.has_variants |= cx.caps.allows(Polyfill::CutPrimitives) && builtin == BuiltinVar::ClipDistance;
    pass_distances_on::run(program, cx, builtin);
    let fragment = program.shaders.last().filter(|it| it.stage == Stage::Fragment);
    let (is_drawn, is_read) =
        (fragment.is_some(), fragment.is_some_and(|it| it.find_builtin(builtin).is_some()));
    let is_clip = builtin == BuiltinVar::ClipDistance;
    let (stem, mut count) = (if is_clip { "glfit_clip_distances" } else { "glfit_cull_distances" }, 0);
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let own = b.find_builtin(builtin);
        if let Some(id) = own {
            b.span = b[id].span;
            b.make_private(id);
            b[id].name = b.names.fresh(&format!("glfit_{builtin:?}"));
        }
        if let Some(id) = own.filter(|_| b.stage != Stage::Fragment) {
            capture(b, cx, id, builtin);
            count = if is_drawn { b.part_count(b[id].ty) } else { 0 };
            if is_clip || is_read {
                send(b, cx, stem, id, count, |_, distances| distances);
            }
            if !is_clip {
                send(b, cx, INSIDE, id, count, |b, distances| {
                    let zero = b.float(0.0);
                    b.builtin(Builtin::Step, &[zero, distances])
                });
            }
        } else if b.stage == Stage::Fragment && count > 0 {
            if b.input_layout.has(Key::EarlyFragmentTests) {
                let what = format!("{} that act before early fragment tests", feature.summary());
                return Err(cx.unsupported(b.layout_span, &what));
            }
            b.span = b.shader.span;
            let distances = varyings(b, cx, stem, Storage::In, if is_clip || is_read { count } else { 0 });
            own.into_iter().for_each(|own| load(b, own, &distances, count));
            match cx.options.variant.supplied.clipping {
                Some(_) => {}
                None if is_clip => clip(b, cx, distances),
                None => cull(b, cx, count),
            }
        }
    }
    Ok(())
}

const INSIDE: &str = "glfit_inside";

/// Gives transform feedback an output with the `distances`, if it names their `builtin`.
fn capture(b: &mut Builder, cx: &mut Lowering, distances: VarId, builtin: BuiltinVar) {
    let name = format!("gl_{builtin:?}");
    if cx.options.feedback_varyings.iter().any(|it| it.split('[').next() == Some(&name)) {
        let output = b.new_global(&format!("glfit_captured_{builtin:?}"), b[distances].ty, Storage::Out);
        cx.reflection.renamed_outputs.insert(name, b.names[b[output].name].to_owned());
        b.before_output(|b| {
            let value = b.var(distances);
            vec![Stmt::Expr(b.store(output, value))]
        });
    }
}

fn varyings(b: &mut Builder, cx: &mut Lowering, stem: &str, storage: Storage, count: u32) -> Vec<VarId> {
    let varying = |group| {
        let name = cx.shared_name(b.names, &format!("{stem}{group}"));
        let variable = Variable::new(name, Type::VEC4, storage, b.span);
        b.add_global(variable)
    };
    (0..count.div_ceil(4)).map(varying).collect()
}

/// Puts out what `convert` makes of each four `distances`. Those past the last are 0, which is inside.
fn send(
    b: &mut Builder,
    cx: &mut Lowering,
    stem: &str,
    distances: VarId,
    count: u32,
    convert: fn(&mut Builder, ExprId) -> ExprId,
) {
    let mut stores = Block::new();
    for (first, varying) in (0..).step_by(4).zip(varyings(b, cx, stem, Storage::Out, count)) {
        let four: Vec<_> = (first..first + 4)
            .map(|at| if at < count { b.part_of(distances, at) } else { b.float(0.0) })
            .collect();
        let vector = b.construct(Type::VEC4, &four);
        let vector = convert(b, vector);
        stores.push(Stmt::Expr(b.store(varying, vector)));
    }
    b.before_output(|_| stores);
}

/// Fills `own`, which stands for the fragment shader's built-in.
fn load(b: &mut Builder, own: VarId, varyings: &[VarId], count: u32) {
    let read = count.min(b.part_count(b[own].ty));
    let load = |at: u32| {
        let (target, value) = (b.part_of(own, at), b.part_of(varyings[at as usize / 4], at % 4));
        Stmt::Expr(b.assign(target, value))
    };
    let loads = (0..read).map(load).collect();
    b.prepend_to_main(loads);
}

fn cull(b: &mut Builder, cx: &mut Lowering, count: u32) {
    cx.plan.add_step(Step::CullDistances);
    let tests = Vec::from_iter(varyings(b, cx, INSIDE, Storage::In, count).into_iter().map(|inside| {
        let inside = b.var(inside);
        cx.call_routine(b, ROUTINES, "glfit_is_culled", &[], &[inside])
    }));
    // All of a primitive's fragments agree, so this disturbs no derivative.
    let is_culled = b.chain(BinaryOp::LogicalOr, tests);
    b.prepend_to_main(vec![Stmt::If(vec![(is_culled, vec![Stmt::Discard])], Block::new())]);
}

fn clip(b: &mut Builder, cx: &mut Lowering, varyings: Vec<VarId>) {
    let mut tests = Vec::new();
    for (group, varying) in (0..).zip(varyings) {
        let enabled = if cx.plan.conventions == Conventions::WebGpu {
            b.constant(Type::VEC4, &[Value::Float(1.0); 4])
        } else {
            let enabled =
                cx.helper(b, Helper::ClipEnables(group), &format!("glfit_clip_enables{group}"), Type::VEC4);
            b.var(enabled)
        };
        let operands = [b.var(varying), enabled];
        tests.push(cx.call_routine(b, ROUTINES, "glfit_is_clipped", &[], &operands));
    }
    let discard =
        vec![Stmt::If(vec![(b.chain(BinaryOp::LogicalOr, tests), vec![Stmt::Discard])], Block::new())];
    let is_writable = |v: &Variable| {
        let is_memory = |ty| matches!(ty, Type::Image(_) | Type::AtomicCounter);
        (v.storage == Storage::Buffer || b.types.holds(v.ty, &is_memory))
            && !v.qualifiers.flags.contains(Flags::READONLY)
    };
    if b.globals_where(is_writable).is_empty() {
        b.append_to_main(discard)
    } else {
        b.prepend_to_main(discard)
    }
}
