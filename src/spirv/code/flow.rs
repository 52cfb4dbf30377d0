//! From structured control flow to `if`, loops and `switch`.
//!
//! Each open construct is a [`Frame`], and gives its merge block, continue target and cases a [`Role`]. A branch to a
//! label with no role goes on in the same sequence; any other ends it, with whatever statement reaches that label. So
//! each block is read once, and nothing recurses. A phi is a variable, which each edge assigns.

use super::switch::Switch;
use super::values::Outer;
use crate::Stage;
use crate::glsl::*;
use crate::spirv::reader::{Held, Item, Reader};
use crate::spirv::{Id, Read};
use crate::vulkan::code::Sequence;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::Op;

/// The label with which the current sequence goes on, unless it has ended.
pub type Next = Read<Option<Id>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Merge,
    Continue,
    /// To a loop's header, from its continue construct.
    Back,
    /// Into the case of this number.
    Case(usize),
}

#[derive(Clone, Copy)]
pub struct Role {
    frame: usize,
    exit: Exit,
}

pub enum Construct {
    If {
        condition: ExprId,
        /// The edge that is taken otherwise.
        reject: (Id, Id),
        /// The first arm, once it is read.
        accept: Option<Sequence>,
    },
    Loop(Repeat),
    Switch(Switch),
}

pub struct Repeat {
    header: Id,
    target: Id,
    /// Whether a branch reaches the continue target, and whether one needs `continue` for that.
    is_continued: bool,
    has_continue: bool,
    is_in_continuing: bool,
    /// The body, once it is read, if the continue construct can't simply follow it.
    body: Option<Sequence>,
}

pub struct Frame {
    pub construct: Construct,
    /// The sequence that the construct will be a statement of.
    outer: Outer,
    /// A conditional branch without one goes on until each arm leaves some other construct.
    merge: Option<Id>,
    is_merged: bool,
    /// The innermost frames, this one included: with a merge block; that `break` leaves; that is a loop.
    merging: Option<usize>,
    breakable: Option<usize>,
    repeating: Option<usize>,
    /// The flags that say, after a `break`, which label further out was meant.
    escapes: Vec<(Id, VarId)>,
    /// The roles that its labels had before.
    shadowed: SmallVec<[(Id, Option<Role>); 3]>,
}

#[derive(Default)]
pub struct Flow {
    pub frames: Vec<Frame>,
    roles: FxHashMap<Id, Role>,
    visited: FxHashSet<Id>,
    function: Id,
}

impl Flow {
    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a construct is open")
    }

    pub fn has_role(&self, label: Id) -> bool {
        self.roles.contains_key(&label)
    }

    /// Gives `label` a role in the innermost construct.
    pub fn assign(&mut self, label: Id, exit: Exit) {
        let before = self.roles.insert(label, Role { frame: self.frames.len() - 1, exit });
        self.top().shadowed.push((label, before));
    }

    /// Whether a branch to `label` takes a statement, rather than just the end of the sequence.
    fn needs_statement(&self, label: Id) -> bool {
        self.roles.get(&label).is_some_and(|role| match role.exit {
            Exit::Merge => !matches!(self.frames[role.frame].construct, Construct::If { .. }),
            Exit::Continue => self.frames.last().and_then(|top| top.merging) != Some(role.frame),
            _ => false,
        })
    }
}

impl Reader<'_, '_, '_> {
    /// Reads the blocks of `function`, which starts at the label `first`.
    pub(super) fn read_blocks(&mut self, function: Id, first: Id, result: Type) -> Read<()> {
        self.body.flow.function = function;
        let mut next = Some(first);
        while next.is_some() || !self.body.flow.frames.is_empty() {
            next = match next {
                Some(label) => self.block(label, result)?,
                None => self.advance()?,
            };
        }
        self.flush();
        Ok(())
    }

    pub(super) fn unstructured<T>(&self) -> Read<T> {
        self.invalid("breaks the rules of structured control flow")
    }

    fn block(&mut self, label: Id, result: Type) -> Next {
        let module = self.module;
        let Some(block) = module.index.labels.get(&label).filter(|it| it.function == self.body.flow.function)
        else {
            return self.missing(label, "a label of its function");
        };
        if !self.body.flow.visited.insert(label) {
            return self.unstructured();
        }
        if let Some((merge, target)) = block.heads_loop {
            let repeat = Repeat {
                header: label,
                target,
                is_continued: false,
                has_continue: false,
                is_in_continuing: false,
                body: None,
            };
            self.open(Construct::Loop(repeat), Some(merge));
            self.body.flow.assign(label, Exit::Back);
            self.body.flow.assign(target, Exit::Continue);
        }
        let mut merge = None;
        for instruction in module.words.from(block.start) {
            (self.current, self.body.depth) = (instruction, 0);
            self.instances.spend(1 + instruction.operands.len(), self.b.span)?;
            self.b.check_growth()?;
            let last = match (instruction.op, instruction.operands) {
                (Op::SelectionMerge, &[label, ..]) => {
                    merge = Some(label);
                    continue;
                }
                (Op::LoopMerge, _) => continue,
                (Op::Branch, &[target]) => return self.branch(label, target),
                (Op::BranchConditional, &[condition, accept, reject, ..]) => {
                    return self.fork(label, condition, [accept, reject], merge);
                }
                (Op::Switch, operands) => return self.open_switch(label, operands, merge),
                (Op::Unreachable, _) => return Ok(None),
                (Op::Return, _) if result == Type::Void => Stmt::Return(None),
                (Op::ReturnValue, &[value]) => {
                    Stmt::Return(Some(self.value(value).and_then(|it| self.fit(it, result))?))
                }
                (Op::Kill | Op::TerminateInvocation, _) if self.b.stage == Stage::Fragment => Stmt::Discard,
                (Op::Return | Op::Kill | Op::TerminateInvocation | Op::Label | Op::FunctionEnd, _) => break,
                _ if self.follow_line(instruction) => continue,
                _ => {
                    self.instruction(instruction)?;
                    continue;
                }
            };
            self.effect(last);
            return Ok(None);
        }
        self.invalid("is out of place")
    }

    /// Starts a construct, and its first sequence.
    pub(super) fn open(&mut self, construct: Construct, merge: Option<Id>) {
        let outer = self.open_scope();
        let flow = &mut self.body.flow;
        let (around, own) = (flow.frames.last(), Some(flow.frames.len()));
        let innermost =
            |is_own: bool, of: fn(&Frame) -> Option<usize>| if is_own { own } else { around.and_then(of) };
        let frame = Frame {
            merging: innermost(merge.is_some(), |it| it.merging),
            breakable: innermost(!matches!(construct, Construct::If { .. }), |it| it.breakable),
            repeating: innermost(matches!(construct, Construct::Loop(_)), |it| it.repeating),
            construct,
            outer,
            merge,
            is_merged: false,
            escapes: Vec::new(),
            shadowed: SmallVec::new(),
        };
        flow.frames.push(frame);
        merge.inspect(|merge| flow.assign(*merge, Exit::Merge));
    }

    /// Ends a sequence of the innermost construct and starts its next. Returns the one that has ended.
    pub(super) fn next_sequence(&mut self) -> Sequence {
        let outer = std::mem::take(&mut self.body.flow.top().outer);
        let ended = self.close_scope(outer);
        self.body.flow.top().outer = self.open_scope();
        ended
    }

    fn fork(&mut self, from: Id, condition: Id, [accept, reject]: [Id; 2], merge: Option<Id>) -> Next {
        let condition = self.value(condition).and_then(|it| self.fit(it, Type::BOOL))?;
        if accept == reject && merge.is_none() {
            return self.branch(from, accept);
        }
        let leaves = [accept, reject].map(|label| merge.is_none() && self.body.flow.needs_statement(label));
        if leaves == [false; 2] {
            let condition = if accept == reject { self.b.boolean(true) } else { condition };
            let other = merge.filter(|_| accept == reject).map_or((from, reject), |merge| (0, merge));
            self.open(Construct::If { condition, reject: other, accept: None }, merge);
            return self.branch(from, accept);
        }
        // `if (condition) break;` has no need of an `else`.
        let (condition, exit, rest) =
            if leaves[0] { (condition, accept, reject) } else { (self.not(condition)?, reject, accept) };
        self.when(condition, |this| this.branch(from, exit))?;
        self.branch(from, rest)
    }

    /// `if (condition) { jump }`
    fn when(&mut self, condition: ExprId, jump: impl FnOnce(&mut Self) -> Next) -> Read<()> {
        let outer = self.open_scope();
        jump(self)?;
        let jump = self.close_scope(outer).statements;
        self.compound(Stmt::If(vec![(condition, jump)], Block::new()), 0)
    }

    pub(super) fn phi(&mut self, id: Id, ty: Id) -> Read<Held> {
        let ty = self.value_type(ty)?;
        match self.body.items.get(&id) {
            Some(&Item::Held(held))
                if self.b[held.variable].ty == ty && self.b[held.variable].storage == Storage::Temporary =>
            {
                Ok(held)
            }
            Some(_) => self.invalid(&format!("defines %{id} again")),
            None => {
                let variable = Variable::new(self.identifier(id, "_"), ty, Storage::Temporary, self.b.span);
                let held = Held { variable: self.b.add_variable(variable), scope: 0 };
                self.body.items.insert(id, Item::Held(held));
                Ok(held)
            }
        }
    }

    /// Gives the phis at `to` their values for the edge from `from`.
    pub(super) fn assign_phis(&mut self, from: Id, to: Id) -> Read<()> {
        let Some(arrivals) = self.module.index.arrivals.get(&(from, to)) else { return Ok(()) };
        // All are assigned at once, and on the way back to a header one's value may depend on another.
        let (is_back, mut stores) = (self.body.flow.visited.contains(&to), Vec::new());
        for arrival in arrivals {
            let variable = self.phi(arrival.phi, arrival.ty)?.variable;
            let mut value = self.value(arrival.value).and_then(|it| self.fit(it, self.b[variable].ty))?;
            if is_back && !stores.is_empty() && !self.b[value].constant {
                let copy = self.scratch(self.b[value].ty, Some(value));
                value = self.b.var(copy);
            }
            stores.push(Stmt::Expr(self.b.store(variable, value)));
        }
        stores.into_iter().for_each(|store| self.effect(store));
        Ok(())
    }

    pub(super) fn branch(&mut self, from: Id, to: Id) -> Next {
        self.assign_phis(from, to)?;
        self.jump(to, true)
    }

    /// Goes to `label`. `is_last` says that nothing will follow in the current construct.
    fn jump(&mut self, label: Id, is_last: bool) -> Next {
        let flow = &mut self.body.flow;
        let Some(&Role { frame, exit }) = flow.roles.get(&label) else { return Ok(Some(label)) };
        let &mut Frame { merging, breakable, repeating, .. } = flow.top();
        let (is_at_end, target) = (is_last && merging == Some(frame), &mut flow.frames[frame]);
        let statement = match (exit, &mut target.construct) {
            (Exit::Merge, Construct::If { .. }) if is_at_end => None,
            (Exit::Merge, _) if breakable == Some(frame) => Some(Stmt::Break),
            (Exit::Continue, Construct::Loop(repeat))
                if repeating == Some(frame) && !repeat.is_in_continuing =>
            {
                repeat.is_continued = true;
                repeat.has_continue |= !is_at_end;
                (!is_at_end).then_some(Stmt::Continue)
            }
            (Exit::Back, Construct::Loop(repeat)) if is_at_end && repeat.is_in_continuing => None,
            (Exit::Case(next), Construct::Switch(switch)) if is_at_end && switch.may_fall_into(next) => {
                switch.fall_into(next);
                None
            }
            (Exit::Merge | Exit::Continue, Construct::Loop(_) | Construct::Switch(_))
                if breakable > Some(frame) =>
            {
                return self.escape(label, breakable.unwrap_or_default());
            }
            _ => return self.unstructured(),
        };
        target.is_merged |= exit == Exit::Merge;
        statement.into_iter().for_each(|statement| self.effect(statement));
        Ok(None)
    }

    /// Leaves the construct at `frame` with a flag set, on the way to `label`.
    fn escape(&mut self, label: Id, frame: usize) -> Next {
        let escapes = &mut self.body.flow.frames[frame].escapes;
        let flag = escapes.iter().find(|known| known.0 == label).map(|known| known.1).unwrap_or_else(|| {
            escapes.push((label, self.b.new_local("glfit_leaving", Type::BOOL)));
            escapes[escapes.len() - 1].1
        });
        if escapes.len() > limits::NESTING {
            return self.over_limit("the nesting of statements", limits::NESTING);
        }
        let yes = self.b.boolean(true);
        let store = self.b.store(flag, yes);
        [Stmt::Expr(store), Stmt::Break].into_iter().for_each(|statement| self.effect(statement));
        Ok(None)
    }

    /// Goes on after a sequence of the innermost construct has ended.
    fn advance(&mut self) -> Next {
        match self.body.flow.top().construct {
            Construct::If { reject: (from, to), accept: None, .. } => {
                let first = self.next_sequence();
                if let Construct::If { accept, .. } = &mut self.body.flow.top().construct {
                    *accept = Some(first);
                }
                self.branch(from, to)
            }
            Construct::Loop(Repeat {
                header,
                target,
                is_continued: true,
                has_continue,
                is_in_continuing: false,
                ..
            }) if target != header => {
                let body = has_continue.then(|| self.next_sequence());
                if let Construct::Loop(repeat) = &mut self.body.flow.top().construct {
                    (repeat.body, repeat.is_in_continuing) = (body, true);
                }
                Ok(Some(target))
            }
            Construct::Switch(_) => self.next_case(),
            _ => self.close(),
        }
    }

    /// Ends the innermost construct, and goes to its merge block if anything does.
    pub(super) fn close(&mut self) -> Next {
        let frame = self.body.flow.frames.pop().expect("a construct is open");
        for (label, before) in frame.shadowed.into_iter().rev() {
            match before {
                Some(role) => self.body.flow.roles.insert(label, role),
                None => self.body.flow.roles.remove(&label),
            };
        }
        let last = self.close_scope(frame.outer);
        for (_, flag) in &frame.escapes {
            let no = self.b.boolean(false);
            self.effect(Stmt::Declare(*flag, Some(no)));
        }
        match frame.construct {
            Construct::If { condition, accept, .. } => {
                self.close_if(condition, accept.unwrap_or_default(), last)?
            }
            Construct::Loop(repeat) => self.close_loop(repeat.body, last)?,
            Construct::Switch(switch) => self.close_switch(switch)?,
        }
        for (label, flag) in frame.escapes {
            let is_set = self.b.var(flag);
            self.when(is_set, |this| this.jump(label, false))?;
        }
        frame.merge.filter(|_| frame.is_merged).map_or(Ok(None), |merge| self.jump(merge, true))
    }
}
