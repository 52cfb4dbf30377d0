//! Makes the atomic counters of a stage that draws into uniforms, on targets without them.
//!
//! That is right only while no stage changes one, so that each has one value for the whole draw.

use crate::glsl::*;
use crate::lower::interface::move_to_link_steps::element_names;
use crate::lower::rewrite::retype::{first_use, retype};
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, HelperUniform, Step};
use crate::{Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_counter = |ty| ty == Type::AtomicCounter;
    let counters = b.globals_where(|it| is_counter(b.types.base(it.ty)));
    if counters.is_empty() || cx.caps.has(Feature::AtomicCounters) || b.stage == Stage::Compute {
        return Ok(());
    }
    let calls = b.find(|e| matches!(e.kind, ExprKind::Builtin(_, args) if b[args].first().is_some_and(|it| is_counter(b[*it].ty))));
    let is_read = |id: &&ExprId| matches!(b[**id].kind, ExprKind::Builtin(Builtin::AtomicCounter, _));
    if let Some(write) = calls.iter().find(|id| !is_read(id)) {
        return Err(cx.cannot_write(Feature::AtomicCounters, b[*write].span));
    }
    let span = first_use(b, is_counter).unwrap_or(b.shader.span);
    cx.choose(Feature::ReadOnlyCounters, span).map_err(|_| cx.missing(Feature::AtomicCounters, span))?;
    for id in counters {
        let Variable { name, ty, span, .. } = b[id];
        if b.types.as_array(ty).is_some_and(|array| array.element.is_array()) {
            return Err(cx.missing(Feature::AtomicCounters, span));
        }
        let [binding, first] =
            [Key::Binding, Key::Offset].map(|key| b[id].qualifiers.layout.get(key).unwrap_or(0));
        let key = format!("counter {}", &b.names[name]);
        let name = cx.shared_name_for(b.names, &key, "glfit_counter");
        for (name, offset) in
            element_names(b.names[name].to_owned(), ty, b.types).into_iter().zip((first..).step_by(4))
        {
            let helper = HelperUniform { name, holds: Helper::Counter { binding, offset } };
            cx.plan.helpers.extend((!cx.plan.helpers.contains(&helper)).then_some(helper));
        }
        (b[id].name, b[id].origin, b[id].qualifiers) = (name, Origin::Helper, Qualifiers::default());
    }
    cx.plan.add_step(Step::ReadCounters);
    retype(b, |_, ty| if is_counter(ty) { Type::INT } else { ty });
    for id in calls {
        let ExprKind::Builtin(_, args) = b[id].kind else { continue };
        b[id].kind = ExprKind::Construct(args);
    }
    Ok(())
}
