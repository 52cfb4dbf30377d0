//! Works out how many vertices a geometry shader can emit, and its strips if those are always the same.
//!
//! The bound is safe for any shader. The strips are known only where no `EmitVertex` or `EndPrimitive` depends on a
//! value, other than by a loop between constants or by branches that emit alike.

use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use rustc_hash::FxHashMap;

/// Longer sequences aren't followed. No driver lets a shader emit a quarter as many vertices.
const MOST_EVENTS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Vertex,
    End,
}

/// What a piece of code emits.
#[derive(Clone)]
struct Summary {
    most: u64,
    /// What it emits if it runs to its end, unless that varies.
    events: Option<Vec<Event>>,
    /// Whether it may return, or else `break` or `continue`, before its end.
    returns: bool,
    jumps: bool,
}

impl Summary {
    const NOTHING: Self = Self { most: 0, events: Some(Vec::new()), returns: false, jumps: false };

    fn is_silent(&self) -> bool {
        self.events.as_ref().is_some_and(Vec::is_empty)
    }

    fn then(self, next: Self) -> Self {
        let may_skip = (self.returns || self.jumps) && !next.is_silent();
        let events =
            self.events.zip(next.events).filter(|(a, b)| !may_skip && a.len() + b.len() <= MOST_EVENTS);
        Self {
            most: self.most.saturating_add(next.most),
            events: events.map(|(mut a, b)| {
                a.extend(b);
                a
            }),
            returns: self.returns || next.returns,
            jumps: self.jumps || next.jumps,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            most: self.most.max(other.most),
            events: self.events.filter(|events| Some(events) == other.events.as_ref()),
            returns: self.returns || other.returns,
            jumps: self.jumps || other.jumps,
        }
    }

    /// The same, where it may be run only in part.
    fn partly(self) -> Self {
        Self { events: self.events.filter(Vec::is_empty), ..self }
    }

    fn times(self, rounds: Option<u64>) -> Self {
        let is_plain = |events: &Vec<Event>, rounds: u64| {
            !self.returns && !self.jumps && rounds.saturating_mul(events.len() as u64) <= MOST_EVENTS as u64
        };
        let events = match (&self.events, rounds) {
            _ if self.is_silent() => Some(Vec::new()),
            (Some(events), Some(rounds)) if is_plain(events, rounds) => Some(events.repeat(rounds as usize)),
            _ => None,
        };
        Self { most: self.most.saturating_mul(rounds.unwrap_or(u64::MAX)), events, jumps: false, ..self }
    }
}

struct Analysis<'a, 'p> {
    b: &'a Builder<'p>,
    functions: FxHashMap<FunctionId, Summary>,
}

impl Analysis<'_, '_> {
    fn expression(&self, root: ExprId) -> Summary {
        let (mut calls, mut has_choice) = (Vec::new(), false);
        for id in self.b.subtree(root) {
            let one = |most, event| Summary { most, events: Some(vec![event]), ..Summary::NOTHING };
            match self.b[id].kind {
                ExprKind::Builtin(Builtin::EmitVertex, _) => calls.push(one(1, Event::Vertex)),
                ExprKind::Builtin(Builtin::EndPrimitive, _) => calls.push(one(0, Event::End)),
                ExprKind::Call(function, _) => calls.push(self.functions[&function].clone()),
                ExprKind::Select(..) | ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..) => {
                    has_choice = true
                }
                _ => {}
            }
        }
        calls.retain(|call| !call.is_silent());
        // The nodes don't come in the order in which they are evaluated.
        let is_plain = calls.len() == 1 && !has_choice;
        let all = calls.into_iter().fold(Summary::NOTHING, Summary::then);
        if is_plain { all } else { all.partly() }
    }

    fn block(&self, block: &Block) -> Summary {
        block.iter().fold(Summary::NOTHING, |before, statement| before.then(self.statement(statement)))
    }

    fn statement(&self, statement: &Stmt) -> Summary {
        let mut own = Summary::NOTHING;
        statement.for_each_expression(&mut |id| own = own.clone().then(self.expression(id)));
        match statement {
            Stmt::Declare(..) | Stmt::Expr(_) | Stmt::Discard => own,
            Stmt::Return(_) => Summary { returns: true, ..own },
            Stmt::Break | Stmt::Continue => Summary { jumps: true, ..own },
            Stmt::Block(block) => self.block(block),
            Stmt::If(branches, otherwise) => {
                let each = branches.iter().map(|(_, block)| self.block(block));
                own.partly().then(each.fold(self.block(otherwise), Summary::or))
            }
            Stmt::Switch(_, cases) => {
                cases.iter().fold(own, |before, case| before.then(self.block(&case.body).partly()))
            }
            Stmt::Loop(repeat) => {
                let rounds = Counted::of(self.b, repeat).and_then(|counted| counted.rounds);
                self.block(&repeat.init).then(own.partly().then(self.block(&repeat.body)).times(rounds))
            }
        }
    }
}

/// The most vertices that the shader emits, and the lengths of its strips. Vertices past `max_vertices` are dropped.
pub fn analyse(b: &Builder, max_vertices: u32) -> (u32, Option<Vec<u32>>) {
    let mut analysis = Analysis { b, functions: FxHashMap::default() };
    for function in b.call_order(b.main).expect("linking refuses recursion") {
        let body = analysis.block(b[function].body.as_ref().expect("a called function has a body"));
        analysis.functions.insert(function, Summary { returns: false, ..body });
    }
    let main = &analysis.functions[&b.main.expect("a linked stage has `main`")];
    let mut room = max_vertices;
    let mut take = |strip: &[Event]| {
        let length = room.min(strip.len() as u32);
        room -= length;
        (length > 0).then_some(length)
    };
    let strips =
        main.events.as_ref().map(|all| all.split(|it| *it == Event::End).filter_map(&mut take).collect());
    (main.most.min(max_vertices.into()) as u32, strips)
}
