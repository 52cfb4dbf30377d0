//! Bounds on the values that expressions can have, from following each function's local numbers.
//!
//! A loop is followed twice. First anything that it writes is taken to be unknown, which shows what
//! its tests let through to the next round; then it is followed with that.

use crate::glsl::*;
use crate::lower::rewrite::retype::operands_of;
use rustc_hash::FxHashMap;

/// The least and the greatest value of any component.
#[derive(Clone, Copy)]
pub struct Bounds(pub f64, pub f64);

impl Bounds {
    fn of_type(ty: Type) -> Self {
        match ty.scalar() {
            Some(Scalar::Bool) => Self(0.0, 1.0),
            Some(Scalar::I32) => Self(i32::MIN.into(), i32::MAX.into()),
            Some(Scalar::U32) => Self(0.0, u32::MAX.into()),
            _ => Self(f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    fn hull(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn each(self, other: Self, pick: fn(f64, f64) -> f64) -> Self {
        Self(pick(self.0, other.0), pick(self.1, other.1))
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 >= other.0 && self.1 <= other.1
    }
}

/// What is known at one point of a function.
#[derive(Clone, Default)]
struct Facts {
    bounds: FxHashMap<VarId, Bounds>,
    /// Variables that still hold the value of another.
    copies: FxHashMap<VarId, VarId>,
}

impl Facts {
    fn forget(&mut self, variable: VarId) {
        self.bounds.remove(&variable);
        self.copies.retain(|copy, original| *copy != variable && *original != variable);
    }

    /// What holds after either way; `None` is a way that nothing takes.
    fn join(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (mut one, other) = match (one, other) {
            (Some(one), Some(other)) => (one, other),
            (one, other) => return one.or(other),
        };
        one.bounds
            .retain(|id, bounds| other.bounds.get(id).inspect(|it| *bounds = bounds.hull(**it)).is_some());
        one.copies.retain(|copy, original| other.copies.get(copy) == Some(original));
        Some(one)
    }
}

/// Beyond this many facts, a function starts afresh, so that time grows no faster than its length.
const MOST_FACTS: usize = 256;

struct Follower<'f, 'p> {
    b: &'f Builder<'p>,
    found: FxHashMap<ExprId, Bounds>,
    /// Whether an enclosing loop is in its first pass.
    is_first_pass: bool,
    /// What holds at the innermost loop's `continue` statements.
    continued: Option<Facts>,
}

/// The bounds of each expression that may run.
pub fn of_expressions(b: &Builder) -> FxHashMap<ExprId, Bounds> {
    let mut follower = Follower { b, found: FxHashMap::default(), is_first_pass: false, continued: None };
    for init in b.globals.iter().filter_map(|id| b[*id].init) {
        follower.evaluate(init, &mut Facts::default());
    }
    b.bodies().for_each(|body| _ = follower.block(body, Facts::default()));
    follower.found
}

impl Follower<'_, '_> {
    fn block(&mut self, block: &Block, facts: Facts) -> Option<Facts> {
        block.iter().try_fold(facts, |facts, statement| self.statement(statement, facts))
    }

    fn statement(&mut self, statement: &Stmt, mut facts: Facts) -> Option<Facts> {
        if facts.bounds.len() + facts.copies.len() > MOST_FACTS {
            facts = Facts::default();
        }
        match statement {
            Stmt::Declare(variable, init) => {
                facts.forget(*variable);
                if let Some(init) = *init {
                    let bounds = self.evaluate(init, &mut facts);
                    facts.bounds.insert(*variable, bounds);
                    facts.copies.extend(self.local(init).map(|original| (*variable, original)));
                }
            }
            Stmt::Expr(id) => _ = self.evaluate(*id, &mut facts),
            Stmt::Block(block) => return self.block(block, facts),
            Stmt::If(branches, otherwise) => {
                let mut after = None;
                for (condition, block) in branches {
                    let taken = self.test(*condition, &mut facts);
                    after = Facts::join(after, self.block(block, taken));
                }
                return Facts::join(after, self.block(otherwise, facts));
            }
            Stmt::Loop(repeat) => return self.repeat(repeat, facts),
            Stmt::Switch(selector, cases) => {
                self.evaluate(*selector, &mut facts);
                cases
                    .iter()
                    .for_each(|case| self.forget_written(self.b.expressions_in(&case.body), &mut facts));
                cases.iter().for_each(|case| _ = self.block(&case.body, facts.clone()));
            }
            Stmt::Continue => {
                self.continued = Facts::join(self.continued.take(), Some(facts));
                return None;
            }
            Stmt::Return(value) => return value.map(|value| self.evaluate(value, &mut facts)).and(None),
            Stmt::Break | Stmt::Discard => return None,
        }
        Some(facts)
    }

    fn repeat(&mut self, repeat: &Loop, facts: Facts) -> Option<Facts> {
        let entry = self.block(&repeat.init, facts)?;
        let (mut unknown, mut inside) = (entry.clone(), self.b.expressions_in(&repeat.body));
        inside.extend(repeat.condition.into_iter().chain(repeat.step).flat_map(|id| self.b.subtree(id)));
        self.forget_written(inside, &mut unknown);
        // Inside another loop's first pass, it is enough to know what this one writes.
        if !std::mem::replace(&mut self.is_first_pass, true) {
            let again = self.round(repeat, unknown.clone());
            let mut start = Facts::join(Some(entry.clone()), again)?;
            if let Some(narrower) = self.counting_down(repeat, &entry, &start) {
                start = narrower;
            }
            self.is_first_pass = false;
            self.round(repeat, start);
        }
        Some(unknown)
    }

    /// `start`, with the integers that no test limits taken to stay below their values at `entry`, if a
    /// round bears that out.
    fn counting_down(&mut self, repeat: &Loop, entry: &Facts, start: &Facts) -> Option<Facts> {
        let (mut guess, mut lowered) = (start.clone(), Vec::new());
        for (id, bounds) in &mut guess.bounds {
            if self.b[*id].ty.scalar().is_some_and(Scalar::is_integer) && bounds.1 > f64::from(1 << 30) {
                bounds.1 = entry.bounds[id].1;
                lowered.push(*id);
            }
        }
        let again = self.round(repeat, guess.clone())?;
        let holds = |id: &VarId| again.bounds.get(id).is_some_and(|bounds| bounds.1 <= guess.bounds[id].1);
        lowered.iter().all(holds).then_some(guess)
    }

    /// What holds when the next round starts.
    fn round(&mut self, repeat: &Loop, mut facts: Facts) -> Option<Facts> {
        if let Some(condition) = repeat.condition.filter(|_| !repeat.body_first) {
            facts = self.test(condition, &mut facts);
        }
        let outer = self.continued.take();
        let end = self.block(&repeat.body, facts);
        let mut facts = Facts::join(end, std::mem::replace(&mut self.continued, outer))?;
        repeat.step.map(|step| self.evaluate(step, &mut facts));
        Some(
            repeat
                .condition
                .filter(|_| repeat.body_first)
                .map_or(facts.clone(), |it| self.test(it, &mut facts)),
        )
    }

    fn forget_written(&self, expressions: impl IntoIterator<Item = ExprId>, facts: &mut Facts) {
        let targets = expressions.into_iter().flat_map(|id| self.b.written_operands(self.b[id].kind));
        targets.filter_map(|target| self.b.root(target)).for_each(|variable| facts.forget(variable));
    }

    /// The variable that `id` is, if nothing but this function can change it.
    fn local(&self, id: ExprId) -> Option<VarId> {
        let ExprKind::Variable(variable) = self.b[id].kind else { return None };
        matches!(
            self.b[variable].storage,
            Storage::Local | Storage::Parameter(_) | Storage::Uniform | Storage::In
        )
        .then_some(variable)
    }

    /// Returns what holds where `condition` is true, and leaves in `facts` what holds where it is false.
    fn test(&mut self, condition: ExprId, facts: &mut Facts) -> Facts {
        self.evaluate(condition, facts);
        let mut taken = facts.clone();
        if !self.b.has_effects(condition) {
            self.assume(condition, true, &mut taken);
            self.assume(condition, false, facts);
        }
        taken
    }

    fn assume(&self, condition: ExprId, holds: bool, facts: &mut Facts) {
        use BinaryOp::*;
        let mut pending = vec![(condition, holds)];
        while let Some((id, holds)) = pending.pop() {
            let (low, high, gap) = match (self.b[id].kind, holds) {
                (ExprKind::Unary(UnaryOp::Not, inner), _) => {
                    pending.push((inner, !holds));
                    continue;
                }
                (ExprKind::Binary(LogicalAnd, left, right), true)
                | (ExprKind::Binary(LogicalOr, left, right), false) => {
                    pending.extend([(left, holds), (right, holds)]);
                    continue;
                }
                (ExprKind::Binary(Less, low, high), true)
                | (ExprKind::Binary(GreaterEqual, low, high), false) => (low, high, 1.0),
                (ExprKind::Binary(Greater, high, low), true)
                | (ExprKind::Binary(LessEqual, high, low), false) => (low, high, 1.0),
                (ExprKind::Binary(LessEqual, low, high), true)
                | (ExprKind::Binary(Greater, low, high), false) => (low, high, 0.0),
                (ExprKind::Binary(GreaterEqual, high, low), true)
                | (ExprKind::Binary(Less, high, low), false) => (low, high, 0.0),
                _ => continue,
            };
            let (below, above) = (self.found[&low], self.found[&high]);
            let narrowed = [
                (low, Bounds(below.0, below.1.min(above.1 - gap))),
                (high, Bounds(above.0.max(below.0 + gap), above.1)),
            ];
            for (side, bounds) in
                narrowed.into_iter().filter(|_| self.b[low].ty.scalar().is_some_and(Scalar::is_integer))
            {
                let Some(variable) = self.local(side).filter(|_| bounds.0 <= bounds.1) else { continue };
                for variable in [variable].into_iter().chain(facts.copies.get(&variable).copied()) {
                    let known = facts.bounds.entry(variable).or_insert(bounds);
                    *known = Bounds(known.0.max(bounds.0), known.1.min(bounds.1));
                }
            }
        }
    }

    /// Only a write by `root` itself is followed; any other makes its variable unknown throughout.
    fn evaluate(&mut self, root: ExprId, facts: &mut Facts) -> Bounds {
        let nodes = self.b.subtree(root);
        self.forget_written(nodes.iter().copied().filter(|id| *id != root), facts);
        for id in nodes {
            let whole = Bounds::of_type(self.b[id].ty);
            let bounds = self.bounds(id, facts).filter(|bounds| bounds.is_within(whole));
            self.found.insert(id, bounds.unwrap_or(whole));
        }
        self.forget_written([root], facts);
        if let ExprKind::Assign(_, target, _) | ExprKind::Unary(_, target) = self.b[root].kind
            && !self.b.written_operands(self.b[root].kind).is_empty()
        {
            facts.bounds.extend(self.local(target).map(|variable| (variable, self.found[&root])));
        }
        match self.b[root].kind {
            // The value is the old one.
            ExprKind::Unary(op, target) if op.is_postfix() => self.found[&target],
            _ => self.found[&root],
        }
    }

    /// `id`'s operands have their bounds. `++` and `--` get those of the new value, which is sound
    /// below the root because their variable is unknown there.
    fn bounds(&self, id: ExprId, facts: &Facts) -> Option<Bounds> {
        let (b, of) = (self.b, |id: ExprId| self.found[&id]);
        let is_integer = b[id].ty.scalar().is_some_and(Scalar::is_integer);
        let hull = |values: &[Value]| {
            values.iter().map(|it| Bounds(it.as_float(), it.as_float())).reduce(Bounds::hull)
        };
        match b[id].kind {
            ExprKind::Literal(value) => hull(&[value]),
            ExprKind::Variable(variable) => match &b[variable].value {
                Some(values) => hull(values),
                None => facts.bounds.get(&variable).copied(),
            },
            ExprKind::Index(same, _) | ExprKind::Swizzle(same, _) => Some(of(same)),
            ExprKind::Assign(None, _, same) | ExprKind::Binary(BinaryOp::Comma, _, same) => Some(of(same)),
            ExprKind::Select(_, one, other) => Some(of(one).hull(of(other))),
            ExprKind::Construct(args) if is_integer || b[id].ty.is_array() => b[args]
                .iter()
                .map(|id| of(*id))
                .reduce(Bounds::hull)
                .map(|it| Bounds(it.0.floor(), it.1.ceil())),
            ExprKind::Builtin(builtin, _) => match (builtin, &operands_of(b, id)[..]) {
                (Builtin::Min, &[x, y]) => Some(of(x).each(of(y), f64::min)),
                (Builtin::Max, &[x, y]) => Some(of(x).each(of(y), f64::max)),
                (Builtin::Clamp, &[x, low, high]) => {
                    Some(of(x).each(of(low), f64::max).each(of(high), f64::min))
                }
                _ => None,
            },
            _ if !is_integer => None,
            ExprKind::Unary(op, operand) if op.writes() => {
                let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                let step = if rises { 1.0 } else { -1.0 };
                arithmetic(of(operand), BinaryOp::Add, Bounds(step, step))
            }
            ExprKind::Binary(op, left, right) | ExprKind::Assign(Some(op), left, right) => {
                match divisor_of_remainder(b, op, left, right) {
                    Some(divisor) => arithmetic(of(left), BinaryOp::Remainder, of(divisor)),
                    None => arithmetic(of(left), op, of(right)),
                }
            }
            _ => None,
        }
    }
}

/// `y`, if the operation is `x - y * (x / y)`, as naga writes a remainder.
fn divisor_of_remainder(b: &Builder, op: BinaryOp, x: ExprId, product: ExprId) -> Option<ExprId> {
    let ExprKind::Binary(BinaryOp::Multiply, y, quotient) = b[product].kind else { return None };
    let ExprKind::Binary(BinaryOp::Divide, dividend, divisor) = b[quotient].kind else { return None };
    let is_same = |one: ExprId, other: ExprId| b[one].kind == b[other].kind;
    (op == BinaryOp::Subtract && is_same(x, dividend) && is_same(y, divisor)).then_some(y)
}

fn arithmetic(x: Bounds, op: BinaryOp, y: Bounds) -> Option<Bounds> {
    Some(match op {
        BinaryOp::Add => Bounds(x.0 + y.0, x.1 + y.1),
        BinaryOp::Subtract => Bounds(x.0 - y.1, x.1 - y.0),
        _ if x.0 < 0.0 || y.0 < 0.0 => return None,
        BinaryOp::Multiply => Bounds(x.0 * y.0, x.1 * y.1),
        BinaryOp::Divide => Bounds((x.0 / y.1.max(1.0)).floor(), (x.1 / y.0.max(1.0)).floor()),
        BinaryOp::Remainder => Bounds(0.0, x.1.min((y.1 - 1.0).max(0.0))),
        BinaryOp::BitAnd => Bounds(0.0, x.1.min(y.1)),
        BinaryOp::ShiftLeft => Bounds(x.0 * y.0.exp2(), x.1 * y.1.exp2()),
        BinaryOp::ShiftRight => Bounds((x.0 / y.1.exp2()).floor(), (x.1 / y.0.exp2()).floor()),
        _ => return None,
    })
}
