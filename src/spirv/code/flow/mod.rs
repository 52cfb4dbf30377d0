//! From structured control flow to `if`, loops and `switch`.
//!
//! Each open construct is a [frame](frames), and gives its merge block, continue target and cases a role. A branch to a
//! label with no role goes on in the same sequence; any other ends it, with whatever statement reaches that label. So
//! each block is read once, and nothing recurses.

mod branches;
mod frames;
mod switch;

pub use frames::Flow;

use crate::Stage;
use crate::glsl::*;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use frames::{Construct, Exit, Repeat};
use spirv::Op;

/// The label with which the current sequence goes on, unless it has ended.
type Next = Read<Option<Id>>;

impl Reader<'_, '_, '_> {
    /// Reads the blocks of `function`, which starts at the label `first`.
    pub(super) fn read_blocks(&mut self, function: Id, first: Id, result: Type) -> Read<()> {
        self.body.flow.function = function;
        self.body.sequence.statements.reserve(8);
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

    fn unstructured<T>(&self) -> Read<T> {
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
                    Stmt::Return(Some(self.whole_value(value).and_then(|it| self.fit(it, result))?))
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
}
