//! Statements, and the inlining of the author's functions.

use super::number::Number;
use super::{Compiled, Compiler, Frame, Numbers};
use crate::compute::code::Coherence;
use crate::compute::schedule::{Id, Kind, Label};
use crate::glsl::*;

impl<'a> Compiler<'a> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[ExprId]) -> Compiled<Numbers<'a>> {
        let (shader, function) = (self.shader, &self.shader[id]);
        let Some(body) = &function.body else { return self.unsupported("a function with no definition") };
        // Arguments are evaluated once, in order, and `out` ones are copied back at the end (GLSL 4.60, section 6.1.1).
        let (mut values, mut outputs) = (Vec::new(), Vec::new());
        for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
            if shader[parameter].storage == Storage::Parameter(Direction::In) {
                values.push(Some(self.value(argument)?));
                continue;
            }
            let place = self.place(argument)?;
            let is_read = shader[parameter].storage == Storage::Parameter(Direction::InOut);
            values.push(is_read.then(|| self.load(&place)).transpose()?);
            outputs.push((parameter, place));
        }
        let (caller, private_words) = (std::mem::take(&mut self.frame), self.private_words);
        for (&parameter, value) in function.parameters.iter().zip(values) {
            self.declare(parameter, value)?;
        }
        let result = self.function_body(body, function.result)?;
        for (parameter, place) in outputs {
            let value = self.load(&self.places[&parameter].clone())?;
            let convert =
                |number: Number<'a>| place.ty.scalar().map_or(number, |scalar| number.convert(scalar));
            self.store(&place, &Vec::from_iter(value.into_iter().map(convert)))?;
        }
        let Frame { locals, .. } = std::mem::replace(&mut self.frame, caller);
        locals.iter().for_each(|local| drop(self.places.remove(local)));
        self.private_words = private_words;
        Ok(result)
    }

    fn function_body(&mut self, body: &'a Block, ty: Type) -> Compiled<Numbers<'a>> {
        let mut returns = 0;
        for_each_statement(body, &mut |statement| {
            returns += usize::from(matches!(statement, Stmt::Return(_)))
        });
        for id in self.shader.find_in(body, |it| matches!(it.kind, ExprKind::Variable(_))) {
            self.spend(1)?;
            let variable = self.shader.root(id).expect("it is a variable");
            if self.shader[variable].storage == Storage::Temporary && !self.places.contains_key(&variable) {
                self.declare(variable, None)?;
            }
        }
        match (body.split_last(), returns) {
            (Some((Stmt::Return(value), before)), 1) => {
                self.block(before)?;
                value.map_or(Ok(Vec::new()), |value| self.value(value))
            }
            (_, 0) => self.block(body).map(|()| self.zeros(ty)),
            _ => {
                let result = self.variables(ty);
                self.store(&result, &self.zeros(ty))?;
                self.frame.result = Some(result.clone());
                self.leavable(|this, label| {
                    this.frame.returns = Some(label);
                    this.block(body)
                })?;
                self.load(&result)
            }
        }
    }

    /// Emits `inside` as a block, which it may leave by the label.
    pub(super) fn leavable(&mut self, inside: impl FnOnce(&mut Self, Label) -> Compiled<()>) -> Compiled<()> {
        let label = self.e.open(Kind::Block, &[]);
        inside(self, label)?;
        self.e.close(Kind::End(label));
        Ok(())
    }

    /// Emits `arm(true)` for the lanes in which `condition` holds, and, if `has_else`, `arm(false)` for the rest.
    pub(super) fn branch(
        &mut self,
        condition: Number<'a>,
        has_else: bool,
        mut arm: impl FnMut(&mut Self, bool) -> Compiled<()>,
    ) -> Compiled<()> {
        match self.e.as_constant(condition.low) {
            Some(0) if !has_else => return Ok(()),
            Some(word) => return arm(self, word != 0),
            None => {}
        }
        let label = self.e.open(Kind::If, &[condition.low]);
        arm(self, true)?;
        if has_else {
            self.e.otherwise(label);
            arm(self, false)?;
        }
        self.e.close(Kind::End(label));
        Ok(())
    }

    fn block(&mut self, block: &'a [Stmt]) -> Compiled<()> {
        self.nested(|this| block.iter().try_for_each(|statement| this.statement(statement)))
    }

    fn leave(&mut self, block: Option<Label>) -> Compiled<()> {
        self.e.exit(block.expect("the parser has checked that there is something to leave"), Id::TRUE);
        Ok(())
    }

    fn statement(&mut self, statement: &'a Stmt) -> Compiled<()> {
        self.spend(1)?;
        match statement {
            Stmt::Declare(id, _) if self.shader[*id].value.is_some() => Ok(()),
            Stmt::Declare(id, init) => {
                let value = init.map(|init| self.value(init)).transpose()?;
                self.declare(*id, value).map(drop)
            }
            Stmt::Expr(id) => self.value(*id).map(drop),
            Stmt::Block(block) => self.block(block),
            Stmt::If(branches, otherwise) => self.conditional(branches, otherwise),
            Stmt::Loop(repeat) => self.repeat(repeat),
            Stmt::Switch(selector, cases) => self.switch(*selector, cases),
            Stmt::Return(value) => {
                if let Some((value, result)) = value.zip(self.frame.result.clone()) {
                    let value = self.value(value)?;
                    self.store(&result, &value)?;
                }
                self.leave(self.frame.returns)
            }
            Stmt::Break => self.leave(self.frame.breaks),
            Stmt::Continue => self.leave(self.frame.continues),
            Stmt::Discard => self.unsupported("`discard`"),
        }
    }

    fn conditional(&mut self, branches: &'a [(ExprId, Block)], otherwise: &'a Block) -> Compiled<()> {
        if let [(condition, block)] = branches {
            let condition = self.value(*condition)?[0];
            return self.branch(condition, !otherwise.is_empty(), |this, holds| {
                this.block(if holds { block } else { otherwise })
            });
        }
        // A chain of `else if` may be of any length, so it is kept flat.
        self.leavable(|this, label| {
            for (condition, block) in branches {
                let condition = this.value(*condition)?[0];
                this.branch(condition, false, |this, _| {
                    this.block(block).and_then(|()| this.leave(Some(label)))
                })?;
            }
            this.block(otherwise)
        })
    }

    fn repeat(&mut self, repeat: &'a Loop) -> Compiled<()> {
        let shader = self.shader;
        self.block(&repeat.init)?;
        let mut expressions = shader.expressions_in(&repeat.body);
        expressions.extend(repeat.condition.into_iter().chain(repeat.step).flat_map(|id| shader.subtree(id)));
        self.spend(expressions.len())?;
        let written = expressions.iter().flat_map(|id| shader.written_operands(shader[*id].kind));
        let mut changed = Vec::from_iter(written.filter_map(|target| shader.root(target)));
        if expressions.iter().any(|id| matches!(shader[*id].kind, ExprKind::Call(..))) {
            changed.extend(&self.changing_globals);
        }
        changed.sort_unstable();
        changed.dedup();
        self.spend(changed.len())?;
        changed.into_iter().for_each(|variable| self.forget(variable));

        // A loop has no span of its own.
        let spans = || {
            repeat
                .condition
                .iter()
                .chain(&expressions)
                .map(|id| shader[*id].span)
                .filter(|it| *it != Span::NONE)
        };
        let first =
            if repeat.condition.is_some() { spans().next() } else { spans().min_by_key(|span| span.start) };
        self.span = first.unwrap_or(self.span);
        let (site, outer) = (self.site("", Coherence::None), (self.frame.breaks, self.frame.continues));
        self.leavable(|this, breaks| {
            let label = this.e.open(Kind::Loop, &[]);
            let test = |this: &mut Self, is_here: bool| match repeat.condition.filter(|_| is_here) {
                Some(condition) => this.value(condition).map(|holds| this.e.exit(breaks, (!holds[0]).low)),
                None => Ok(()),
            };
            test(this, !repeat.body_first)?;
            this.leavable(|this, continues| {
                (this.frame.breaks, this.frame.continues) = (Some(breaks), Some(continues));
                this.block(&repeat.body)
            })?;
            repeat.step.map(|step| this.value(step)).transpose()?;
            test(this, repeat.body_first)?;
            this.e.close(Kind::EndLoop { label, site });
            Ok(())
        })?;
        (self.frame.breaks, self.frame.continues) = outer;
        Ok(())
    }

    /// A lane runs a case if it has started at that or at an earlier one, and hasn't left since.
    fn switch(&mut self, selector: ExprId, cases: &'a [Case]) -> Compiled<()> {
        let (e, selector, outer) = (self.e, self.value(selector)?[0], self.frame.breaks);
        let matches = |label: i64| selector.equal(e.literal(Value::Int(label), selector.scalar));
        self.leavable(|this, label| {
            this.frame.breaks = Some(label);
            let mut has_started = e.boolean(false);
            for case in cases {
                let others = || cases.iter().filter_map(|case| case.label);
                let starts = case
                    .label
                    .map_or_else(|| !others().fold(e.boolean(false), |any, it| any | matches(it)), matches);
                has_started = has_started | starts;
                this.branch(has_started, false, |this, _| this.block(&case.body))?;
                if let Some(Stmt::Break | Stmt::Continue | Stmt::Return(_)) = case.body.last() {
                    has_started = e.boolean(false);
                }
            }
            Ok(())
        })?;
        self.frame.breaks = outer;
        Ok(())
    }
}
