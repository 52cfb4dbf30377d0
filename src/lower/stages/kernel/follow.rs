//! Follows one invocation through the shader, into each call, to find each access's address and how often it happens.
//!
//! A variable is known only while every path gives it the same polynomial. Whatever a branch, a loop or a call may write is
//! forgotten after it, and also before it if it can run again or in any order.

use super::Hindrance;
use super::integers::{self, Integers};
use super::survey::{Access, Visit};
use crate::glsl::*;
use crate::plan::{Bound, Polynomial, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function is followed for each chain of calls, of which a short shader can have very many.
const MOST_STEPS: usize = 400_000;
const MOST_DEPTH: usize = 100;
/// The most rounds that are counted one by one.
const MOST_ROUNDS: u32 = 1024;

struct Follower<'f, 'p> {
    b: &'f Builder<'p>,
    size: [u32; 3],
    accesses: &'f mut [Access],
    positions: FxHashMap<ExprId, usize>,
    /// The globals that each function may write, with those that its callees may.
    changes: FxHashMap<FunctionId, FxHashSet<VarId>>,
    variables: FxHashMap<VarId, Integers>,
    values: Vec<Integers>,
    uniforms: Vec<(VarId, u8)>,
    /// The most rounds of each loop that is open, if that is known, and whether a counter ends it.
    loops: Vec<(Option<Polynomial>, bool)>,
    rounds: Bound,
    /// What the function in hand has returned so far.
    returned: Vec<Integers>,
    stored: FxHashSet<VarId>,
    /// The loads that a store which hasn't been met yet may come before.
    pending: Vec<usize>,
    /// How many enclosing loops and expressions leave the order of their accesses open.
    unordered: u32,
    steps: usize,
    depth: usize,
}

pub struct Findings {
    /// The uniforms that the polynomials name, each with its component.
    pub uniforms: Vec<(VarId, u8)>,
    /// The rounds of all the loops whose rounds are known.
    pub rounds: Bound,
}

/// Fills in what `accesses` lack.
pub fn run(b: &Builder, size: [u32; 3], accesses: &mut [Access]) -> Result<Findings, Hindrance> {
    let mut follower = Follower {
        b,
        size,
        positions: accesses.iter().enumerate().map(|(position, it)| (it.expression, position)).collect(),
        accesses,
        changes: FxHashMap::default(),
        variables: FxHashMap::default(),
        values: vec![Integers::new(); b.size()],
        uniforms: Vec::new(),
        loops: Vec::new(),
        rounds: Bound::default(),
        returned: Vec::new(),
        stored: FxHashSet::default(),
        pending: Vec::new(),
        unordered: 0,
        steps: 0,
        depth: 0,
    };
    let (main, too_long) =
        (b.main.expect("a linked stage has `main`"), || (b.span, "it is too long to analyse".into()));
    for function in b.call_order([main]).expect("linking refuses recursion") {
        let body = b[function].body.as_ref().expect("a called function has a body");
        let mut changed = follower.written(&b.expressions_in(body)).ok_or_else(too_long)?;
        changed.retain(|id| b[*id].storage == Storage::Private);
        follower.changes.insert(function, changed);
    }
    follower.call(main, &[]).ok_or_else(too_long)?;
    Ok(Findings { uniforms: follower.uniforms, rounds: follower.rounds })
}

/// Each method gives `None` once the work has passed its limit.
impl Follower<'_, '_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= MOST_STEPS && self.depth <= MOST_DEPTH).then_some(())
    }

    /// The variables that these expressions may write.
    fn written(&mut self, nodes: &[ExprId]) -> Option<FxHashSet<VarId>> {
        let (b, mut written) = (self.b, FxHashSet::default());
        for kind in nodes.iter().map(|id| b[*id].kind) {
            written.extend(b.written_operands(kind).into_iter().filter_map(|it| b.root(it)));
            let changed =
                if let ExprKind::Call(function, _) = kind { self.changes.get(&function) } else { None };
            written.extend(changed.into_iter().flatten());
            self.spend(1 + changed.map_or(0, |it| it.len()))?;
        }
        Some(written)
    }

    fn forget(&mut self, variables: &FxHashSet<VarId>) {
        variables.iter().for_each(|id| _ = self.variables.remove(id));
    }

    fn variable(&mut self, id: VarId, rows: u8) -> Integers {
        let variable = &self.b[id];
        let mut uniform = |component| {
            let position = self.uniforms.iter().position(|it| *it == (id, component)).unwrap_or_else(|| {
                self.uniforms.push((id, component));
                self.uniforms.len() - 1
            });
            Some(Symbol::Uniform(position as u32).into())
        };
        match variable.storage {
            Storage::Const => variable.value.as_deref().map_or_else(Integers::new, integers::of_values),
            Storage::In => integers::of_input(&self.b.names[variable.name], self.size),
            Storage::Uniform => (0..rows).map(&mut uniform).collect(),
            _ => self.variables.get(&id).cloned().unwrap_or_default(),
        }
    }

    fn call(&mut self, function: FunctionId, operands: &[ExprId]) -> Option<Integers> {
        let b = self.b;
        for (parameter, operand) in b[function].parameters.iter().zip(operands) {
            let is_given = b[*parameter].storage != Storage::Parameter(Direction::Out);
            self.variables
                .insert(*parameter, if is_given { self.values[operand.index()].clone() } else { Vec::new() });
        }
        let callers = std::mem::take(&mut self.returned);
        self.block(b[function].body.as_ref()?)?;
        self.changes[&function].iter().for_each(|id| _ = self.variables.remove(id));
        let mut results = std::mem::replace(&mut self.returned, callers);
        results.dedup();
        Some(results.pop().filter(|_| results.is_empty()).unwrap_or_default())
    }

    fn note(&mut self, position: usize) {
        let access = &mut self.accesses[position];
        let address = access.address.map(|it| self.values[it.index()].clone()).unwrap_or_default();
        access.visits.push(Visit { address, times: self.loops.iter().map(|it| it.0.clone()).collect() });
        access.is_in_open_loop |= self.loops.iter().any(|it| !it.1);
        self.pending.extend(access.kind.reads().then_some(position));
    }

    /// Settles which loads follow a store, if no later store can come before them.
    fn settle_loads(&mut self) {
        for position in self.pending.extract_if(.., |_| self.unordered == 0) {
            self.accesses[position].follows_store |= self.stored.contains(&self.accesses[position].variable);
        }
    }

    /// An expression that is no operand.
    fn expression(&mut self, mut root: ExprId) -> Option<Integers> {
        let mut later = Vec::new();
        while let ExprKind::Binary(BinaryOp::Comma, first, second) = self.b[root].kind {
            later.push(second);
            root = first;
        }
        [root]
            .into_iter()
            .chain(later.into_iter().rev())
            .try_fold(Integers::new(), |_, it| self.operation(it))
    }

    fn operation(&mut self, root: ExprId) -> Option<Integers> {
        let (b, nodes) = (self.b, self.b.subtree(root));
        let operands = &nodes[..nodes.len() - 1];
        let changed = self.written(operands)?;
        self.forget(&changed);
        let writer =
            |this: &Self, id| this.positions.get(&id).copied().filter(|it| this.accesses[*it].kind.writes());
        let is_unordered = operands
            .iter()
            .any(|id| matches!(b[*id].kind, ExprKind::Call(..)) || writer(self, *id).is_some());
        self.unordered += u32::from(is_unordered);
        for &id in &nodes {
            if id == root {
                self.unordered -= u32::from(is_unordered);
            }
            self.values[id.index()] = match (b[id].kind, integers::components(b[id].ty)) {
                (ExprKind::Call(function, args), _) => self.call(function, &b[args])?,
                (_, None) => Integers::new(),
                (ExprKind::Variable(variable), Some(rows)) => self.variable(variable, rows),
                (_, Some(rows)) => integers::of_operation(b, id, rows, |it| &self.values[it.index()]),
            };
            self.positions.get(&id).copied().inspect(|position| self.note(*position));
            self.settle_loads();
            self.stored.extend(writer(self, id).map(|it| self.accesses[it].variable));
        }
        let changed = self.written(&[root])?;
        let assigned = self.assigned(root);
        self.forget(&changed);
        self.variables.extend(assigned);
        Some(self.values[root.index()].clone())
    }

    /// The integer variable that `id` sets as a whole, with its new value.
    fn assigned(&self, id: ExprId) -> Option<(VarId, Integers)> {
        use UnaryOp::*;
        let one = integers::of_values(&[Value::Int(1)]);
        let (target, op, operand) = match self.b[id].kind {
            ExprKind::Assign(op, target, operand) => (target, op, &self.values[operand.index()]),
            ExprKind::Unary(PreIncrement | PostIncrement, target) => (target, Some(BinaryOp::Add), &one),
            ExprKind::Unary(PreDecrement | PostDecrement, target) => (target, Some(BinaryOp::Subtract), &one),
            _ => return None,
        };
        let (ExprKind::Variable(variable), rows) =
            (self.b[target].kind, integers::components(self.b[id].ty)?)
        else {
            return None;
        };
        let old = &self.values[target.index()];
        Some((variable, op.map_or_else(|| operand.clone(), |op| integers::operate(rows, old, op, operand))))
    }

    /// A block that may not run.
    fn branch(&mut self, block: &Block) -> Option<()> {
        self.block(block)?;
        self.written(&self.b.expressions_in(block)).map(|changed| self.forget(&changed))
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        self.depth += 1;
        self.spend(block.len())?;
        block.iter().try_for_each(|statement| self.statement(statement))?;
        self.depth -= 1;
        Some(())
    }

    fn statement(&mut self, statement: &Stmt) -> Option<()> {
        match statement {
            Stmt::Declare(variable, value) => {
                let value = value.map_or(Some(Integers::new()), |it| self.expression(it))?;
                self.variables.insert(*variable, value);
            }
            Stmt::Expr(id) => _ = self.expression(*id)?,
            Stmt::Return(Some(id)) => self.expression(*id).map(|value| self.returned.push(value))?,
            Stmt::Block(block) => self.block(block)?,
            Stmt::If(branches, otherwise) => {
                for (condition, block) in branches {
                    self.expression(*condition)?;
                    self.written(&self.b.subtree(*condition)).map(|changed| self.forget(&changed))?;
                    self.branch(block)?;
                }
                self.branch(otherwise)?;
            }
            Stmt::Switch(selector, cases) => {
                self.expression(*selector)?;
                cases.iter().try_for_each(|case| self.branch(&case.body))?;
            }
            Stmt::Loop(repeat) => self.repeat(repeat)?,
            Stmt::Return(None) | Stmt::Break | Stmt::Continue | Stmt::Discard => {}
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Loop) -> Option<()> {
        self.block(&repeat.init)?;
        let (b, mut nodes) = (self.b, self.b.expressions_in(&repeat.body));
        nodes.extend(repeat.condition.into_iter().flat_map(|it| b.subtree(it)));
        let mut changed = self.written(&nodes)?;
        let counter = Counter::of(b, repeat).filter(|it| !changed.contains(&it.variable));
        let start = counter.and_then(|it| self.variables.get(&it.variable)?.first()?.clone());
        changed.extend(self.written(&repeat.step.map(|it| b.subtree(it)).unwrap_or_default())?);
        self.forget(&changed);
        self.unordered += 1;
        // The condition and the step run an unknown number of times.
        self.loops.push((None, counter.is_some()));
        for id in repeat.condition.into_iter().chain(repeat.step) {
            self.expression(id)?;
            self.forget(&changed);
        }
        if let Some((counter, start)) = counter.zip(start)
            && let Some(Some(end)) = self.values[counter.end.index()].first()
            && let Some(rounds) = counter.rounds(&start, end, b[counter.variable].ty == Type::INT)
        {
            if let Some(rounds) = rounds.as_constant() {
                let round = Polynomial::from(Symbol::Round { serial: self.steps as u32, rounds });
                let value = start.plus(&round.times(&(counter.step as u32).into()));
                self.variables.insert(counter.variable, vec![Some(value)]);
            }
            self.loops.last_mut()?.0 = Some(rounds);
            self.rounds.0.push(self.loops.iter().filter_map(|it| it.0.clone()).collect());
        }
        self.block(&repeat.body)?;
        self.loops.pop();
        self.unordered -= 1;
        self.settle_loads();
        self.forget(&changed);
        Some(())
    }
}

/// `for (...; variable test end; variable += step)`
#[derive(Clone, Copy)]
struct Counter {
    variable: VarId,
    test: BinaryOp,
    end: ExprId,
    step: i64,
}

impl Counter {
    fn of(b: &Builder, repeat: &Loop) -> Option<Self> {
        use {BinaryOp::*, UnaryOp::*};
        let ExprKind::Binary(test @ (Less | LessEqual | Greater | GreaterEqual | NotEqual), left, end) =
            b[repeat.condition?].kind
        else {
            return None;
        };
        let ExprKind::Variable(variable) = b[left].kind else { return None };
        let is_counter = |id: ExprId| b[id].kind == b[left].kind;
        let (target, op, amount) = match b[repeat.step?].kind {
            ExprKind::Unary(PreIncrement | PostIncrement, target) => (target, Add, 1),
            ExprKind::Unary(PreDecrement | PostDecrement, target) => (target, Subtract, 1),
            ExprKind::Assign(Some(op), target, amount) => (target, op, b.fold_integer(amount)?),
            ExprKind::Assign(None, target, sum) => match b[sum].kind {
                ExprKind::Binary(op, old, amount) if is_counter(old) => (target, op, b.fold_integer(amount)?),
                _ => return None,
            },
            _ => return None,
        };
        let is_counted = is_counter(target) && matches!(op, Add | Subtract) && amount != 0;
        let step = if op == Add { amount } else { -amount };
        (is_counted && integers::components(b[variable].ty) == Some(1)).then_some(Self {
            variable,
            test,
            end,
            step,
        })
    }

    /// The most rounds from `start` to `end`, if that is the same for every invocation.
    fn rounds(self, start: &Polynomial, end: &Polynomial, is_signed: bool) -> Option<Polynomial> {
        use BinaryOp::*;
        if let (Less | NotEqual, 1) = (self.test, self.step) {
            // The counter can't pass the end without meeting it.
            return Some(end.minus(start)).filter(Polynomial::is_uniform);
        }
        let number = |bits: u32| if is_signed { i64::from(bits as i32) } else { i64::from(bits) };
        let (start, end) = (start.as_constant()?, number(end.as_constant()?));
        let has_ended = |round: &u32| {
            let value = number(start.wrapping_add(round.wrapping_mul(self.step as u32)));
            match self.test {
                Less => value >= end,
                LessEqual => value > end,
                Greater => value <= end,
                GreaterEqual => value < end,
                _ => value == end,
            }
        };
        (0..=MOST_ROUNDS).find(has_ended).map(Polynomial::from)
    }
}
