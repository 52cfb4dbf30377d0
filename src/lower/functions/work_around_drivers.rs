//! The rewrites of operators and variables that avoid a driver's faults.
//!
//! Each is a row of [`Workaround`]. Those that replace a function of numbers are in
//! [`emulate_functions`](super::emulate_functions). Constant expressions stay as they are.

use crate::caps::Workaround;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, Step};
use crate::{Feature, Stage};

/// A workaround, the expressions that it applies to, and what it makes of one.
type Rewrite = (Workaround, fn(&Expr) -> bool, fn(&mut Builder, ExprId) -> ExprId);

const REWRITES: [Rewrite; 3] = [
    (
        Workaround::TexelFetchOffset,
        |e| matches!(e.kind, ExprKind::Builtin(Builtin::TexelFetchOffset, _)),
        fetch_without_offset,
    ),
    (
        Workaround::FloatNegation,
        |e| matches!(e.kind, ExprKind::Unary(UnaryOp::Negate, _)) && e.ty.scalar() == Some(Scalar::F32),
        subtract_from_zero,
    ),
    (
        Workaround::ShortCircuit,
        |e| matches!(e.kind, ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..)),
        select,
    ),
];

impl Lowering<'_> {
    /// Whether `workaround` is on. If so it goes into the plan, so ask only where it has work to do.
    pub(crate) fn works_around(&mut self, workaround: Workaround) -> bool {
        let is_on = self.options.enables(workaround, self.caps);
        self.plan.workarounds.extend(is_on.then_some(workaround));
        is_on
    }
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    cx.works_around(Workaround::NoProgramBinaries);
    for (workaround, applies, rewrite) in REWRITES {
        if cx.options.enables(workaround, cx.caps) {
            for id in b.find(|e| !e.constant && applies(e)) {
                cx.plan.workarounds.insert(workaround);
                b.rewrite(id, rewrite);
            }
        }
    }
    if cx.caps.glsl().es && cx.options.enables(Workaround::MissingOutput, cx.caps) && has_no_colour(b, cx) {
        cx.plan.workarounds.insert(Workaround::MissingOutput);
        cx.plan.add_step(Step::TurnColourOff);
    }
    // Without base-vertex draws, the driver never has one to leave out.
    if let Some(id) = b.find_builtin(BuiltinVar::VertexId)
        && cx.caps.has(Feature::BaseVertex)
        && cx.works_around(Workaround::VertexIdBase)
    {
        let base = cx.helper(b, Helper::BaseVertex, "glfit_base_vertex", Type::INT);
        b.redirect(id, |b, own| {
            let base = b.var(base);
            b.binary(own, BinaryOp::Add, base)
        });
    }
    Ok(())
}

/// Whether this stage shows that the program has no colour output.
fn has_no_colour(b: &Builder, cx: &Lowering) -> bool {
    let is_colour = |id: &VarId| match b[*id].builtin() {
        None => b[*id].storage.is_output(),
        Some(builtin) => {
            matches!(builtin, BuiltinVar::FragColor | BuiltinVar::FragData) && b.usage().is_used(*id)
        }
    };
    match b.stage {
        Stage::Vertex => !cx.stages.contains(&Stage::Fragment),
        stage => stage == Stage::Fragment && !b.globals.iter().any(is_colour),
    }
}

/// The call `id` of `texelFetchOffset`, as one of `texelFetch`.
pub fn fetch_without_offset(b: &mut Builder, id: ExprId) -> ExprId {
    let ExprKind::Builtin(_, args) = b[id].kind else { return id };
    let mut operands = b[args].to_vec();
    let mut offset = operands.pop().expect("the offset comes last");
    let address = b[operands[1]].ty;
    if b[offset].ty != address {
        let layer = b.int(0);
        offset = b.construct(address, &[offset, layer]);
    }
    operands[1] = b.binary(operands[1], BinaryOp::Add, offset);
    b.builtin(Builtin::TexelFetch, &operands)
}

fn subtract_from_zero(b: &mut Builder, id: ExprId) -> ExprId {
    let ExprKind::Unary(_, operand) = b[id].kind else { return id };
    let zero = b.float(0.0);
    b.binary(zero, BinaryOp::Subtract, operand)
}

fn select(b: &mut Builder, id: ExprId) -> ExprId {
    let ExprKind::Binary(op, first, second) = b[id].kind else { return id };
    let settled = b.boolean(op == BinaryOp::LogicalOr);
    match op {
        BinaryOp::LogicalOr => b.select(first, settled, second),
        _ => b.select(first, second, settled),
    }
}
