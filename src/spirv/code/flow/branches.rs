//! The statements that take an edge from one block to another. A phi is a variable, which each edge assigns.

use super::Next;
use super::frames::{Construct, Exit, Frame, Role};
use crate::glsl::*;
use crate::spirv::reader::{Held, Item, Reader};
use crate::spirv::{Id, Read};

impl Reader<'_, '_, '_> {
    pub(super) fn fork(
        &mut self,
        from: Id,
        condition: Id,
        [accept, reject]: [Id; 2],
        merge: Option<Id>,
    ) -> Next {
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
    pub(super) fn when(&mut self, condition: ExprId, jump: impl FnOnce(&mut Self) -> Next) -> Read<()> {
        let outer = self.open_scope();
        jump(self)?;
        let jump = self.close_scope(outer).statements;
        self.compound(Stmt::If(vec![(condition, jump)], Block::new()), 0)
    }

    pub fn phi(&mut self, id: Id, ty: Id) -> Read<Held> {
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
    pub(super) fn jump(&mut self, label: Id, is_last: bool) -> Next {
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
}
