//! Supplies the view's number: as `OVR_multiview2` spells it, or from uniforms.
//!
//! With one pass for each view, a uniform has it. With layer instancing, each of the app's instances is
//! drawn once for each view in a row, so the driver's instance number holds both; the vertex shader
//! takes it apart, chooses the layer and passes the view on. Told that there is one view to draw, that
//! same shader serves a pass for each view too.

use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Step};
use crate::{DiagnosticKind, Feature, Polyfill, Rung, Stage};

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let Some(rung) = choose(program, cx)? else { return Ok(()) };
    let is_read_by_fragments = program
        .shaders
        .iter()
        .any(|shader| shader.stage == Stage::Fragment && view_variables(shader).next().is_some());
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let variables: Vec<VarId> = view_variables(b).collect();
        b.span = variables.first().map_or(b.layout_span, |id| b[*id].span);
        b.input_layout.take(Key::NumViews);
        if let (true, Stage::Vertex, Some(views)) = (rung.is_native(), b.stage, cx.plan.views) {
            b.input_layout.set(Key::NumViews, views);
        }
        let view = match (rung, b.stage) {
            (Rung::Polyfill(Polyfill::LayerInstancing), Stage::Vertex) => {
                split_instance(b, cx, is_read_by_fragments)
            }
            _ if variables.is_empty() => continue,
            (Rung::Polyfill(Polyfill::LayerInstancing), _) => view_varying(b, cx, Storage::In),
            (Rung::Polyfill(_), _) => first_view(b, cx),
            _ => b.builtin_variable("gl_ViewID_OVR", cx.caps),
        };
        for id in variables.into_iter().filter(|id| *id != view) {
            b.redirect(id, |b, own| {
                let view = b.var(view);
                b.convert(view, b[own].ty)
            });
        }
    }
    Ok(())
}

fn view_variables(shader: &Shader) -> impl Iterator<Item = VarId> {
    [BuiltinVar::ViewId, BuiltinVar::ViewIndex].into_iter().filter_map(|builtin| shader.find_builtin(builtin))
}

/// Puts the number of views and the rung into the plan, if this is a multiview program.
fn choose(program: &Program, cx: &mut Lowering) -> Result<Option<Rung>, Problem> {
    let shaders = &program.shaders;
    let declared = shaders.iter().find_map(|it| Some((it.input_layout.get(Key::NumViews)?, it.layout_span)));
    let read = shaders.iter().find_map(|it| Some(it[view_variables(it).next()?].span));
    let asked = cx.options.views.filter(|_| !cx.stages.contains(&Stage::Compute));
    let Some((views, span)) =
        declared.or(asked.or(read.map(|_| 1)).map(|views| (views, read.unwrap_or(Span::NONE))))
    else {
        return Ok(None);
    };
    let most = cx.caps.limit(Limit::MaxViews);
    if !(1..=most).contains(&i64::from(views)) {
        let message = format!("the number of views is {views}, but must be from 1 to the target's {most}");
        return Err(Problem::error(DiagnosticKind::Limit, span, message));
    }
    let other_stage = shaders.iter().find(|shader| !matches!(shader.stage, Stage::Vertex | Stage::Fragment));
    if let Some(shader) = other_stage.filter(|_| views > 1) {
        let message = format!("a multiview program can't have a {} shader", shader.stage);
        return Err(Problem::error(DiagnosticKind::Link, span, message));
    }

    // A texture shows the shader one view, and the driver's multiview can't be taken apart.
    let samples_destination = cx.plan.helpers.iter().any(|helper| helper.holds.is_sampler());
    let owns_layer = other_stage.is_none()
        && !cx.options.separable
        && cx.stages.contains(&Stage::Vertex)
        && shaders.iter().all(|shader| shader.find_builtin(BuiltinVar::Layer).is_none());
    let mut rungs = cx.caps.rungs(Feature::Multiview).filter(|rung| match rung {
        Rung::Polyfill(Polyfill::LayerInstancing) => owns_layer,
        Rung::Polyfill(_) => true,
        _ => !samples_destination,
    });
    // Only a target made for instancing has a layered framebuffer.
    let is_layered = !cx.caps.has(Feature::Multiview);
    let rung = rungs.find(|rung| is_layered || *rung != Rung::Polyfill(Polyfill::LayerInstancing));
    let rung = rung.ok_or_else(|| cx.missing(Feature::Multiview, span))?;
    if rung == Rung::Polyfill(Polyfill::LayerInstancing) && cx.caps.allows(Polyfill::PassPerView) {
        cx.plan.fallbacks.push(Polyfill::PassPerView);
    }
    cx.plan.rungs.insert(Feature::Multiview, rung);
    cx.plan.views = Some(views);
    cx.plan.add_step(Step::Views);
    Ok(Some(rung))
}

fn first_view(b: &mut Builder, cx: &mut Lowering) -> VarId {
    cx.helper(b, Helper::FirstView, "glfit_first_view", Type::INT)
}

fn view_varying(b: &mut Builder, cx: &mut Lowering, storage: Storage) -> VarId {
    let variable = Variable::new(cx.shared_name(b.names, "glfit_view"), Type::INT, storage, b.span);
    b.add_global(variable)
}

/// Takes the driver's instance number apart, and returns the variable that has the view.
fn split_instance(b: &mut Builder, cx: &mut Lowering, passes_view_on: bool) -> VarId {
    let extra = cx.helper(b, Helper::ExtraViews, "glfit_extra_views", Type::INT);
    let by_views = |b: &mut Builder, instance, op| {
        let (extra, one) = (b.var(extra), b.int(1));
        let views = b.binary(extra, BinaryOp::Add, one);
        b.binary(instance, op, views)
    };
    let span = b.span;
    let instance = b.find_builtin(BuiltinVar::InstanceId);
    let instance = instance.unwrap_or_else(|| b.builtin_variable("gl_InstanceID", cx.caps));
    b.redirect(instance, |b, own| by_views(b, own, BinaryOp::Divide));
    b.span = span;

    let view = view_varying(b, cx, if passes_view_on { Storage::Out } else { Storage::Private });
    let (first, base) = (first_view(b, cx), cx.helper(b, Helper::BaseLayer, "glfit_base_layer", Type::INT));
    let layer = b.builtin_variable("gl_Layer", cx.caps);
    let instance = b.var(instance);
    let further = by_views(b, instance, BinaryOp::Remainder);
    let sums = [(view, first, further), (layer, base, b.var(view))].map(|(target, start, offset)| {
        let start = b.var(start);
        let sum = b.binary(start, BinaryOp::Add, offset);
        Stmt::Expr(b.store(target, sum))
    });
    b.prepend_to_main(sums.into());
    view
}
