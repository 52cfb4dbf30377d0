//! The constructs that are open, and the roles that they give to labels.

use super::Next;
use super::switch::Switch;
use crate::glsl::*;
use crate::spirv::Id;
use crate::spirv::code::values::Outer;
use crate::spirv::reader::Reader;
use crate::vulkan::code::Sequence;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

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
    pub frame: usize,
    pub exit: Exit,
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
    pub header: Id,
    pub target: Id,
    /// Whether a branch reaches the continue target, and whether one needs `continue` for that.
    pub is_continued: bool,
    pub has_continue: bool,
    pub is_in_continuing: bool,
    /// The body, once it is read, if the continue construct can't simply follow it.
    pub body: Option<Sequence>,
}

pub struct Frame {
    pub construct: Construct,
    /// The sequence that the construct will be a statement of.
    outer: Outer,
    /// A conditional branch without one goes on until each arm leaves some other construct.
    merge: Option<Id>,
    pub is_merged: bool,
    /// The innermost frames, this one included: with a merge block; that `break` leaves; that is a loop.
    pub merging: Option<usize>,
    pub breakable: Option<usize>,
    pub repeating: Option<usize>,
    /// The flags that say, after a `break`, which label further out was meant.
    pub escapes: Vec<(Id, VarId)>,
    /// The roles that its labels had before.
    shadowed: SmallVec<[(Id, Option<Role>); 3]>,
}

#[derive(Default)]
pub struct Flow {
    pub frames: Vec<Frame>,
    pub roles: FxHashMap<Id, Role>,
    pub visited: FxHashSet<Id>,
    pub function: Id,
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
    pub fn needs_statement(&self, label: Id) -> bool {
        self.roles.get(&label).is_some_and(|role| match role.exit {
            Exit::Merge => !matches!(self.frames[role.frame].construct, Construct::If { .. }),
            Exit::Continue => self.frames.last().and_then(|top| top.merging) != Some(role.frame),
            _ => false,
        })
    }
}

impl Reader<'_, '_, '_> {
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
