//! Collects instructions, and leaves out those whose results are already known.
//!
//! It folds constants, shares equal computations, moves those that a loop doesn't change out of it, and passes on what was
//! assigned to a variable for as long as every active lane is sure to hold that.

use crate::compute::code::{Alu, Op, Wide};
use crate::compute::schedule::{Body, Id, Instruction, Kind, Label, Role};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

type Ids = SmallVec<[Id; 4]>;

/// The kernel as a whole, or a construct that is open.
#[derive(Default)]
struct Scope {
    instructions: Vec<Instruction>,
    /// The computations that may be shared until it ends.
    computed: Vec<(Op, Ids)>,
    /// What was known of each variable before this scope changed that.
    undo: Vec<(Id, Option<Id>)>,
    assigned: Vec<Id>,
}

#[derive(Clone, Copy)]
struct Word {
    role: Role,
    /// The scope of a temporary.
    depth: usize,
    /// What a variable holds.
    known: Option<Id>,
}

#[derive(Default)]
struct State {
    words: Vec<Word>,
    constants: FxHashMap<u32, Id>,
    computed: FxHashMap<(Op, Ids), Ids>,
    scopes: Vec<Scope>,
    /// The depths of the scopes that are loops.
    loops: Vec<usize>,
    labels: usize,
    instructions: usize,
}

impl State {
    fn word(&mut self, role: Role, depth: usize) -> Id {
        self.words.push(Word { role, depth, known: None });
        Id(self.words.len() as u32 - 1)
    }

    fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    fn push(&mut self, depth: usize, kind: Kind, results: &[Id], operands: &[Id]) {
        self.instructions += 1;
        self.scopes[depth].instructions.push(Instruction {
            kind,
            results: results.into(),
            operands: operands.into(),
        });
    }

    fn compute(&mut self, depth: usize, kind: Kind, operands: &[Id], results: usize) -> Ids {
        let results = Ids::from_iter((0..results).map(|_| self.word(Role::Temporary, depth)));
        self.push(depth, kind, &results, operands);
        results
    }

    fn know(&mut self, variable: Id, value: Option<Id>) {
        let (before, depth) =
            (std::mem::replace(&mut self.words[variable.index()].known, value), self.depth());
        self.scopes[depth].undo.push((variable, before));
    }

    /// Adds `kind`, after which nothing that the innermost scope has learnt holds.
    fn leave(&mut self, kind: Kind) {
        let depth = self.depth();
        self.push(depth, kind, &[], &[]);
        for key in self.scopes[depth].computed.drain(..) {
            self.computed.remove(&key);
        }
        for (variable, before) in self.scopes[depth].undo.drain(..).rev() {
            self.words[variable.index()].known = before;
        }
    }
}

/// Its methods take `&self`, so that [`Number`](super::number::Number)s can be combined with operators.
pub struct Emitter(RefCell<State>);

impl Emitter {
    pub fn new() -> Self {
        let emitter = Self(RefCell::new(State { scopes: vec![Scope::default()], ..State::default() }));
        assert_eq!([0, u32::MAX].map(|word| emitter.constant(word)), [Id::ZERO, Id::TRUE]);
        emitter
    }

    pub fn finish(&self) -> Body {
        let mut state = self.0.take();
        let instructions = state.scopes.swap_remove(0).instructions;
        Body { instructions, roles: state.words.iter().map(|word| word.role).collect(), labels: state.labels }
    }

    /// The instructions so far.
    pub fn size(&self) -> usize {
        self.0.borrow().instructions
    }

    pub fn constant(&self, word: u32) -> Id {
        let state = &mut *self.0.borrow_mut();
        state.constants.get(&word).copied().unwrap_or_else(|| {
            let id = state.word(Role::Constant(word), 0);
            state.constants.insert(word, id);
            id
        })
    }

    pub fn as_constant(&self, id: Id) -> Option<u32> {
        if let Role::Constant(word) = self.0.borrow().words[id.index()].role { Some(word) } else { None }
    }

    /// The operands, if all are constants, and then zeros.
    fn as_constants<const N: usize>(&self, operands: &[Id]) -> Option<[u32; N]> {
        let mut words = [0; N];
        for (word, id) in words.iter_mut().zip(operands) {
            *word = self.as_constant(*id)?;
        }
        Some(words)
    }

    /// An operation that must happen here, for these lanes.
    pub fn run(&self, op: Op, operands: &[Id], results: usize) -> Ids {
        let state = &mut *self.0.borrow_mut();
        state.compute(state.depth(), Kind::Op(op), operands, results)
    }

    /// An operation that depends on its operands alone, and does no harm where it isn't needed.
    pub fn pure(&self, op: Op, operands: &[Id], results: usize) -> Ids {
        let (state, key) = (&mut *self.0.borrow_mut(), (op, Ids::from(operands)));
        if let Some(known) = state.computed.get(&key) {
            return known.clone();
        }
        let deepest = operands.iter().map(|id| state.words[id.index()].depth).max().unwrap_or(0);
        let depth =
            state.loops.iter().find(|depth| **depth > deepest).map_or(state.depth(), |depth| depth - 1);
        let results = state.compute(depth, Kind::Op(op), operands, results);
        state.scopes[depth].computed.push(key.clone());
        state.computed.insert(key, results.clone());
        results
    }

    pub fn alu(&self, alu: Alu, operands: &[Id]) -> Id {
        use Alu::*;
        if let Some(words) = self.as_constants(operands) {
            return self.constant(alu.evaluate(words));
        }
        let (a, b) = (operands[0], operands.get(1).copied().unwrap_or(Id::ZERO));
        match (alu, self.as_constant(a), self.as_constant(b)) {
            (Select, Some(condition), _) => operands[if condition != 0 { 1 } else { 2 }],
            (Select, ..) if b == operands[2] => b,
            (Add | Mul | And | Or | Xor, Some(_), _) => self.alu(alu, &[b, a]),
            (Add | Sub | Or | Xor | Shl | UShr | SShr, _, Some(0)) | (And, _, Some(u32::MAX)) => a,
            (Mul | And, _, Some(0)) | (Or, _, Some(u32::MAX)) => b,
            (Mul | UDiv, _, Some(factor)) if factor.is_power_of_two() => {
                self.alu(if alu == Mul { Shl } else { UShr }, &[a, self.constant(factor.trailing_zeros())])
            }
            (URem, _, Some(divisor)) if divisor.is_power_of_two() => {
                self.alu(And, &[a, self.constant(divisor - 1)])
            }
            _ => self.pure(Op::Alu(alu), operands, 1)[0],
        }
    }

    pub fn wide(&self, wide: Wide, operands: [Id; 4]) -> [Id; 2] {
        if let Some(words) = self.as_constants(&operands) {
            return wide.evaluate(words).map(|word| self.constant(word));
        }
        let results = self.pure(Op::Wide(wide), &operands, 2);
        [results[0], results[1]]
    }

    pub fn variable(&self) -> Id {
        self.0.borrow_mut().word(Role::Variable, 0)
    }

    pub fn get(&self, variable: Id) -> Id {
        let state = &mut *self.0.borrow_mut();
        state.words[variable.index()].known.unwrap_or_else(|| {
            let value = state.compute(state.depth(), Kind::Get, &[variable], 1)[0];
            state.know(variable, Some(value));
            value
        })
    }

    pub fn set(&self, variable: Id, value: Id) {
        let state = &mut *self.0.borrow_mut();
        let depth = state.depth();
        state.push(depth, Kind::Set { is_masked: false }, &[variable], &[value]);
        state.know(variable, Some(value));
        state.scopes[depth].assigned.push(variable);
    }

    /// Must be called before a loop opens, for each variable that it may assign.
    pub fn forget(&self, variable: Id) {
        self.0.borrow_mut().know(variable, None);
    }

    /// Opens an `if`, a block or a loop.
    pub fn open(&self, kind: fn(Label) -> Kind, operands: &[Id]) -> Label {
        let state = &mut *self.0.borrow_mut();
        let (label, depth) = (state.labels, state.scopes.len());
        state.labels += 1;
        state.scopes.push(Scope::default());
        state.loops.extend(matches!(kind(label), Kind::Loop(_)).then_some(depth));
        state.push(depth, kind(label), &[], operands);
        label
    }

    pub fn otherwise(&self, label: Label) {
        self.0.borrow_mut().leave(Kind::Else(label));
    }

    pub fn exit(&self, block: Label, condition: Id) {
        let state = &mut *self.0.borrow_mut();
        if condition != Id::ZERO {
            state.push(state.depth(), Kind::Exit(block), &[], &[condition]);
        }
    }

    /// Ends the innermost construct with `end`.
    pub fn close(&self, end: Kind) {
        let state = &mut *self.0.borrow_mut();
        state.leave(end);
        if let Kind::EndLoop { .. } = end {
            state.loops.pop();
        }
        let Scope { mut instructions, mut assigned, .. } = state.scopes.pop().expect("it is open");
        let kinds = SmallVec::<[Kind; 4]>::from_iter(instructions.iter().take(4).map(|it| it.kind));
        match kinds[..] {
            [Kind::If(_) | Kind::Block(_), Kind::End(_)] => instructions.clear(),
            [Kind::If(_), exit @ Kind::Exit(_), Kind::End(_)] if instructions[1].operands[0] == Id::TRUE => {
                instructions.truncate(1);
                instructions[0].kind = exit;
            }
            _ => {}
        }
        assigned.sort_unstable();
        assigned.dedup();
        assigned.iter().for_each(|variable| state.know(*variable, None));
        let depth = state.depth();
        state.scopes[depth].instructions.append(&mut instructions);
        state.scopes[depth].assigned.append(&mut assigned);
    }
}
