//! Recognises the loops of Appendix A of GLSL ES 1.00: a counter that runs between constants.

use crate::glsl::*;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

pub struct Counted {
    pub counter: VarId,
    /// Every value that the body can see, where the counter is an `int` that plainly rises or falls.
    pub values: Option<RangeInclusive<i64>>,
    /// How often the body then runs, unless it leaves the loop.
    pub rounds: Option<u64>,
}

impl Counted {
    pub fn of(b: &Builder, repeat: &Loop) -> Option<Self> {
        use BinaryOp::*;
        let [Stmt::Declare(counter, Some(start))] = repeat.init[..] else { return None };
        let is_counter = |id: ExprId| b[id].kind == ExprKind::Variable(counter);
        let constant = |id: ExprId| b.fold(id).map(|value| value[0].as_float());
        let (test, end) = match b[repeat.condition?].kind {
            ExprKind::Binary(
                op @ (Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual),
                left,
                end,
            ) if is_counter(left) => (op, constant(end)?),
            _ => return None,
        };
        let step = match b[repeat.step?].kind {
            ExprKind::Unary(UnaryOp::PreIncrement | UnaryOp::PostIncrement, operand)
                if is_counter(operand) =>
            {
                1.0
            }
            ExprKind::Unary(UnaryOp::PreDecrement | UnaryOp::PostDecrement, operand)
                if is_counter(operand) =>
            {
                -1.0
            }
            ExprKind::Assign(Some(Add), target, step) if is_counter(target) => constant(step)?,
            ExprKind::Assign(Some(Subtract), target, step) if is_counter(target) => -constant(step)?,
            _ => return None,
        };
        let start = constant(start)? as i64;
        let writes_counter = |id: ExprId| b.written_operands(b[id].kind).into_iter().any(is_counter);
        if !matches!(b[counter].ty, Type::INT | Type::FLOAT)
            || b.expressions_in(&repeat.body).into_iter().any(writes_counter)
        {
            return None;
        }
        let is_small = b[counter].ty == Type::INT && step.abs() < 1e9 && end.abs() < 1e9;
        let values = match (test, end as i64) {
            _ if !is_small => None,
            (Less, end) if step > 0.0 => Some(start..=end - 1),
            (LessEqual, end) if step > 0.0 => Some(start..=end),
            (Greater, end) if step < 0.0 => Some(end + 1..=start),
            (GreaterEqual, end) if step < 0.0 => Some(end..=start),
            _ => None,
        };
        let rounds = values.as_ref().map(|values| {
            u64::try_from(values.end() - values.start()).map_or(0, |span| span / step.abs() as u64 + 1)
        });
        Some(Self { counter, values, rounds })
    }

    /// The counted loops of a stage, by their counters.
    pub fn all(b: &Builder) -> FxHashMap<VarId, Self> {
        let mut found = FxHashMap::default();
        for body in b.bodies() {
            for_each_statement(body, &mut |statement| {
                if let Stmt::Loop(repeat) = statement {
                    found.extend(Self::of(b, repeat).map(|counted| (counted.counter, counted)));
                }
            });
        }
        found
    }
}
