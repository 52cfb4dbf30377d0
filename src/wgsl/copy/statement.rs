//! Copies functions and their statements.

use super::{Body, Disguise, Expr, Global, Result, Value};
use crate::wgsl::nesting::MAX_BLOCK_DEPTH;
use crate::wgsl::origins::Detail;
use crate::wgsl::repair::stages;
use naga::{
    AtomicFunction, Block, Expression, Function, FunctionArgument, FunctionResult, GatherMode, Handle,
    LocalVariable, Span, Statement, SwitchCase, TypeInner, UnaryOperator,
};

impl Body<'_, '_, '_> {
    pub(super) fn entry_point(mut self) -> Result<Function> {
        self.is_entry_point = true;
        self.check_ports()?;
        self.declare(&[])?;
        self.function.result = self.entry_point_result()?;
        self.function.body =
            self.nested(|body| body.zero_workgroup_memory().and_then(|()| body.whole_body()))?.0;
        let disguise = |(expression, global)| Disguise { function: None, expression, global };
        self.copier.copy.disguises.extend(self.disguised.into_iter().map(disguise));
        Ok(self.function)
    }

    /// The copy of any other function, and its disguised expressions.
    pub(super) fn helper(mut self, resources: &[Global]) -> Result<(Function, Vec<(Expr, Global)>)> {
        self.declare(resources)?;
        if let Some(result) = &self.original.result {
            self.function.result =
                Some(FunctionResult { ty: self.copier.ty(result.ty, self.span)?, binding: None });
        }
        self.function.body = self.nested(Self::whole_body)?.0;
        Ok((self.function, self.disguised))
    }

    /// Copies the parameters and the variables.
    fn declare(&mut self, resources: &[Global]) -> Result<()> {
        let original = self.original;
        let mut resources = resources.iter();
        let mut parameters = Vec::new();
        for FunctionArgument { name, ty, binding } in &original.arguments {
            let is_resource = matches!(
                self.copier.original.types[*ty].inner,
                TypeInner::Image { .. } | TypeInner::Sampler { .. }
            );
            parameters.push(if is_resource {
                resources.next().copied().map(Value::Resource)
            } else {
                let binding =
                    binding.as_ref().map(|binding| stages::writable(binding, self.copier.entry.stage()));
                let ty = self.copier.ty(*ty, self.span)?;
                self.function.arguments.push(FunctionArgument { name: name.clone(), ty, binding });
                Some(Value::Plain(
                    self.add(Expression::FunctionArgument(self.function.arguments.len() as u32 - 1)),
                ))
            });
        }
        let mut variables = Vec::new();
        for (handle, LocalVariable { name, ty, init }) in original.local_variables.iter() {
            let span = original.local_variables.get_span(handle);
            let (ty, init) =
                (self.copier.value_type(*ty, span)?, init.map(|init| self.constant(init)).transpose()?);
            let variable =
                self.function.local_variables.append(LocalVariable { name: name.clone(), ty, init }, span);
            variables.push(Value::Plain(self.add(Expression::LocalVariable(variable))));
        }
        for (handle, expression) in original.expressions.iter() {
            self.values[handle.index()] = match *expression {
                Expression::FunctionArgument(index) => parameters[index as usize].clone(),
                Expression::LocalVariable(variable) => Some(variables[variable.index()].clone()),
                _ => None,
            };
        }
        Ok(())
    }

    fn whole_body(&mut self) -> Result<()> {
        self.statements(&self.original.body)?;
        if !self.is_terminated() && self.copier.demotion.is_some() {
            // naga lets a function end with `discard`, which no longer ends it.
            let zero = self.function.result.as_ref().map(|result| Expression::ZeroValue(result.ty));
            let value = zero.map(|zero| self.add(zero));
            self.leave(value);
        }
        Ok(())
    }

    /// Says that what follows comes from `span`. See [`emit`](crate::wgsl::emit) for how.
    pub fn mark(&mut self, span: Span) {
        let Some(line) = self.copier.entry.input.line(span) else { return };
        if self.marked != Some(line) || self.copier.detail == Detail::Operations {
            self.marked = Some(line);
            self.span = span;
            self.push(Statement::Block(Block::new()));
        }
        self.span = span;
    }

    pub fn is_terminated(&self) -> bool {
        self.block.last().is_some_and(Statement::is_terminator)
    }

    pub fn statements(&mut self, block: &Block) -> Result<()> {
        self.copier.depth += 1;
        if self.copier.depth > MAX_BLOCK_DEPTH {
            return self
                .copier
                .over_limit(format!("blocks and calls nest more than {MAX_BLOCK_DEPTH} deep"), self.span);
        }
        block.span_iter().try_for_each(|(statement, span)| self.statement(statement, *span))?;
        self.copier.depth -= 1;
        Ok(())
    }

    fn block_of(&mut self, block: &Block) -> Result<Block> {
        self.marked = None;
        Ok(self.nested(|body| body.statements(block))?.0)
    }

    pub fn statement(&mut self, statement: &Statement, span: Span) -> Result<()> {
        use Statement as S;
        match statement {
            // What can't be reached is dropped: naga would declare `_tmp_return` twice.
            _ if self.is_terminated() => return Ok(()),
            S::Emit(range) => return range.clone().try_for_each(|expression| self.emit(expression)),
            // naga's names are unique in a function, so scopes aren't needed.
            S::Block(block) => return self.statements(block),
            _ => self.mark(span),
        }
        self.copier.count_operation(span)?;
        let copied = match *statement {
            // A loop's condition comes as `if condition {} else { break; }`.
            S::If { condition, ref accept, ref reject } if accept.is_empty() && !reject.is_empty() => {
                let expr = self.get(condition)?;
                let condition = self.add(Expression::Unary { op: UnaryOperator::LogicalNot, expr });
                S::If { condition, accept: self.block_of(reject)?, reject: Block::new() }
            }
            S::If { condition, ref accept, ref reject } => S::If {
                condition: self.get(condition)?,
                accept: self.block_of(accept)?,
                reject: self.block_of(reject)?,
            },
            S::Switch { selector, ref cases } => {
                let selector = self.get(selector)?;
                let case = |case: &SwitchCase| Ok(SwitchCase { body: self.block_of(&case.body)?, ..*case });
                S::Switch { selector, cases: cases.iter().map(case).collect::<Result<_>>()? }
            }
            S::Loop { ref body, ref continuing, break_if } => return self.repeat(body, continuing, break_if),
            S::Call { function, ref arguments, result } => return self.call(function, arguments, result),
            _ => return self.simple_statement(statement),
        };
        self.push(copied);
        Ok(())
    }

    /// A statement with none inside it.
    fn simple_statement(&mut self, statement: &Statement) -> Result<()> {
        use Statement as S;
        let mut copied = statement.clone();
        match &mut copied {
            S::Break | S::Continue => {}
            S::ControlBarrier(memory) | S::MemoryBarrier(memory) => {
                self.copier.has_storage_barrier |= memory.contains(naga::Barrier::STORAGE);
            }
            S::Kill => {
                self.discard();
                return Ok(());
            }
            S::Return { value } => {
                let value = match *value {
                    Some(value) if self.is_entry_point => Some(self.entry_point_value(value)?),
                    value => self.get_optional(value)?,
                };
                self.leave(value);
                return Ok(());
            }
            &mut S::Store { pointer, value } => return self.assignment(pointer, value),
            &mut S::Atomic { pointer, fun, value, result } => {
                return self.atomic(pointer, fun, value, result);
            }
            S::ImageStore { .. } | S::ImageAtomic { .. } => return self.texture_write(copied),
            S::WorkGroupUniformLoad { pointer: operand, result }
            | S::SubgroupCollectiveOperation { argument: operand, result, .. }
            | S::SubgroupBallotFindBit { argument: operand, result, .. } => {
                (*operand, *result) = (self.get(*operand)?, self.result(*result)?);
            }
            S::SubgroupBallot { predicate, result } => {
                (*predicate, *result) = (self.get_optional(*predicate)?, self.result(*result)?);
            }
            S::SubgroupGather { mode, argument, result } => {
                use GatherMode as G;
                if let G::Broadcast(index)
                | G::Shuffle(index)
                | G::ShuffleDown(index)
                | G::ShuffleUp(index)
                | G::ShuffleXor(index)
                | G::QuadBroadcast(index) = mode
                {
                    *index = self.get(*index)?;
                }
                (*argument, *result) = (self.get(*argument)?, self.result(*result)?);
            }
            S::DebugPrintf { .. } => return self.copier.unsupported("`debugPrintf`", self.span),
            _ => return self.copier.unsupported("ray tracing or a cooperative matrix", self.span),
        }
        self.push(copied);
        Ok(())
    }

    /// Copies the expression that stands for a statement's result.
    fn result(&mut self, original: Expr) -> Result<Expr> {
        let mut expression = self.original.expressions[original].clone();
        if let Expression::WorkGroupUniformLoadResult { ty } | Expression::SubgroupOperationResult { ty } =
            &mut expression
        {
            *ty = self.copier.value_type(*ty, self.span)?;
        }
        let copied = self.add_unemitted(expression);
        self.define(original, Value::Plain(copied));
        Ok(copied)
    }

    fn call(&mut self, function: Handle<Function>, originals: &[Expr], result: Option<Expr>) -> Result<()> {
        let (mut arguments, mut resources) = (Vec::new(), Vec::new());
        for &argument in originals {
            match self.value(argument)? {
                Value::Resource(global) => resources.push(global),
                Value::Plain(value) => arguments.push(value),
                Value::Place(_) => {
                    return self.copier.unsupported("a pointer parameter into a buffer", self.span);
                }
            }
        }
        let function = self.copier.function(function, resources)?;
        let result = result.map(|original| {
            let copied = self.add_unemitted(Expression::CallResult(function));
            self.define(original, Value::Plain(copied));
            copied
        });
        self.push(Statement::Call { function, arguments, result });
        Ok(())
    }

    fn assignment(&mut self, pointer: Expr, value: Expr) -> Result<()> {
        let (target, value) = (self.value(pointer)?, self.get(value)?);
        self.write_through(pointer, None, |body| {
            match target {
                Value::Plain(pointer) => body.store(pointer, value),
                Value::Place(place) => body.store_place(&place, pointer, value)?,
                Value::Resource(_) => return body.copier.unsupported("assigning a resource", body.span),
            }
            Ok(None)
        })?;
        Ok(())
    }

    fn atomic(
        &mut self,
        pointer: Expr,
        mut fun: AtomicFunction,
        value: Expr,
        result: Option<Expr>,
    ) -> Result<()> {
        if self.type_of(value).scalar_kind() == Some(naga::ScalarKind::Float) {
            return self.copier.unsupported("an atomic operation on a float", self.span);
        }
        let (target, value) = (self.value(pointer)?, self.get(value)?);
        if let AtomicFunction::Exchange { compare } = &mut fun {
            *compare = self.get_optional(*compare)?;
        }
        let ty = result.and_then(|result| self.info[result].ty.handle());
        let ty = ty.map(|ty| self.copier.ty(ty, self.span)).transpose()?;
        let old = self.write_through(pointer, ty, |body| match target {
            Value::Plain(pointer) => Ok(body.atomic_operation(pointer, fun, value, ty)),
            Value::Place(place) => body.atomic_place(&place, pointer, fun, value, ty),
            Value::Resource(_) => body.copier.unsupported("an atomic operation on a resource", body.span),
        })?;
        if let (Some(result), Some(old)) = (result, old) {
            self.define(result, Value::Plain(old));
        }
        Ok(())
    }

    /// Adds an atomic operation, with a result if its type is given.
    pub fn atomic_operation(
        &mut self,
        pointer: Expr,
        fun: AtomicFunction,
        value: Expr,
        ty: Option<Handle<naga::Type>>,
    ) -> Option<Expr> {
        let comparison = matches!(fun, AtomicFunction::Exchange { compare: Some(_) });
        let result = ty.map(|ty| self.add_unemitted(Expression::AtomicResult { ty, comparison }));
        self.push(Statement::Atomic { pointer, fun, value, result });
        result
    }
}
