//! Clips by passing the distances as varyings, four to a vector, and discarding where one is negative.
//!
//! GL's switch for each plane becomes a uniform; WGSL's planes are always on. The fragment is
//! discarded when the shader ends, so that its neighbours' derivatives hold, unless the shader may
//! write to memory. An edge made this way is not smoothed by multisampling.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, Helper};
use crate::{Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/clip.glsl");

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::ClipDistance) {
        return Ok(());
    }
    let mut count = 0;
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let own = b.globals_where(|v| v.builtin() == Some(BuiltinVar::ClipDistance));
        for &id in &own {
            b.span = b[id].span;
            // The other end would be beyond reach.
            let is_captured =
                cx.options.feedback_varyings.iter().any(|name| name.starts_with("gl_ClipDistance"));
            if is_captured || cx.is_partial() || matches!(b[id].origin, Origin::PerVertex(_)) {
                return Err(cx.missing(Feature::ClipDistance, b.span));
            }
            cx.choose(Feature::ClipDistance, b.span)?;
            b.make_private(id);
            b[id].name = b.names.fresh("glfit_ClipDistance");
        }
        match (b.stage, own.first()) {
            (Stage::Fragment, distances) if count > 0 => clip(b, cx, distances.copied(), count)?,
            (stage, Some(&id)) if cx.feeds_rasteriser(stage) && cx.stages.contains(&Stage::Fragment) => {
                count = b.part_count(b[id].ty);
                send(b, cx, id, count);
            }
            _ => {}
        }
    }
    Ok(())
}

fn varyings(b: &mut Builder, cx: &mut Lowering, storage: Storage, count: u32) -> Vec<VarId> {
    let varying = |group| {
        let name = cx.shared_name(b.names, &format!("glfit_clip_distances{group}"));
        let variable = Variable::new(name, Type::VEC4, storage, b.span);
        b.add_global(variable)
    };
    (0..count.div_ceil(4)).map(varying).collect()
}

fn send(b: &mut Builder, cx: &mut Lowering, distances: VarId, count: u32) {
    let mut stores = Block::new();
    for (first, varying) in (0..).step_by(4).zip(varyings(b, cx, Storage::Out, count)) {
        let four: Vec<_> = (first..first + 4)
            .map(|at| if at < count { b.part_of(distances, at) } else { b.float(0.0) })
            .collect();
        let vector = b.construct(Type::VEC4, &four);
        stores.push(Stmt::Expr(b.store(varying, vector)));
    }
    b.before_output(|_| stores);
}

/// `own` stands for the fragment shader's `gl_ClipDistance`.
fn clip(b: &mut Builder, cx: &mut Lowering, own: Option<VarId>, count: u32) -> Lowered {
    if b.input_layout.has(Key::EarlyFragmentTests) {
        return Err(cx.unsupported(b.layout_span, "clip distances that act before early fragment tests"));
    }
    b.span = b.shader.span;
    let varyings = varyings(b, cx, Storage::In, count);
    if let Some(own) = own {
        let read = count.min(b.part_count(b[own].ty));
        let load = |at: u32| {
            let (target, value) = (b.part_of(own, at), b.part_of(varyings[at as usize / 4], at % 4));
            Stmt::Expr(b.assign(target, value))
        };
        let loads = (0..read).map(load).collect();
        b.prepend_to_main(loads);
    }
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
    Ok(())
}
