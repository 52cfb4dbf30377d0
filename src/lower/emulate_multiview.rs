//! Gives a multiview shader the form of `OVR_multiview2`.

use super::{Lowered, Lowering};
use crate::Stage;
use crate::glsl::*;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if let Some(index) = b.find_builtin(BuiltinVar::ViewIndex) {
        b.span = b[index].span;
        let view = b.builtin_variable("gl_ViewID_OVR", cx.caps);
        b.redirect(index, |b, _| {
            let view = b.var(view);
            b.cast(view, Scalar::I32)
        });
    }
    if b.stage == Stage::Vertex {
        cx.plan.views = b.input_layout.get(Key::NumViews).or(cx.options.views);
        cx.plan.views.inspect(|views| b.input_layout.set(Key::NumViews, *views));
    }
    Ok(())
}
