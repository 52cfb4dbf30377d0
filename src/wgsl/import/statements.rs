//! Functions, calls and the flow of control.

use super::values::{Item, Operands};
use super::{Importer, Operand, Result};
use crate::glsl::*;
use naga::{AddressSpace, Handle, Statement, SwitchValue, TypeInner};
use rustc_hash::FxHashSet;

impl Importer<'_, '_> {
    pub fn function_body(&mut self) -> Result<()> {
        let (original, function) = (self.body.original, self.body.function);
        self.b.span = self.b[function].span;
        for (handle, local) in original.local_variables.iter() {
            self.at(original.local_variables.get_span(handle));
            let (ty, init) =
                (self.value_type(local.ty)?, self.initialiser(&original.expressions, local.init)?);
            let variable = self.variable(local.name.as_deref(), ty, Storage::Local);
            let variable = self.b.add_variable(variable);
            self.body.locals.push(variable);
            self.effect(Stmt::Declare(variable, init));
        }
        self.statements(&original.body)?;
        std::mem::take(&mut self.body.sequence).finish_function(&mut self.b, function);
        Ok(())
    }

    fn statements(&mut self, block: &naga::Block) -> Result<()> {
        block.span_iter().try_for_each(|(statement, span)| {
            self.at(*span);
            self.count_operation()?;
            self.statement(statement)
        })
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => return range.clone().try_for_each(|operand| self.emit(operand)),
            Statement::Block(ref block) => return self.statements(block),
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.value(condition)?;
                let accept = self.scope(|this| this.statements(accept))?;
                let reject = self.scope(|this| this.statements(reject))?;
                self.b.span = self.b[condition].span;
                return self.body.sequence.add_if(&mut self.b, condition, accept, reject);
            }
            Statement::Switch { selector, ref cases } => return self.switch(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.repeat(body, continuing, break_if);
            }
            Statement::Break => self.effect(Stmt::Break),
            Statement::Continue => self.effect(Stmt::Continue),
            Statement::Kill => self.discard(),
            Statement::Return { value } => {
                let (mut value, function) =
                    (value.map(|value| self.value(value)).transpose()?, self.body.function);
                if let Some(result) = value.take_if(|_| Some(function) == self.b.main) {
                    self.write_outputs(result);
                }
                let result = self.b[function].result;
                let value = value.or_else(|| (result != Type::Void).then(|| self.b.zero(result)));
                self.effect(Stmt::Return(value));
            }
            Statement::Call { function, ref arguments, result } => {
                return self.call_function(function, arguments, result);
            }
            Statement::DebugPrintf { .. } => {}
            _ => return self.memory_statement(statement),
        }
        Ok(())
    }

    fn switch(&mut self, selector: Operand, originals: &[naga::SwitchCase]) -> Result<()> {
        let (selector, mut cases, mut nesting) = (self.value(selector)?, Vec::new(), 0);
        for case in originals {
            let sequence = self.scope(|this| this.statements(&case.body))?;
            let mut body = sequence.statements;
            let jumps = matches!(body.last(), Some(Stmt::Break | Stmt::Continue | Stmt::Return(_)));
            body.extend((!case.fall_through && !jumps).then_some(Stmt::Break));
            let label = match case.value {
                SwitchValue::I32(label) => Some(label.into()),
                SwitchValue::U32(label) => Some(label.into()),
                SwitchValue::Default => None,
            };
            cases.push(Case { label, body });
            nesting = sequence.nesting.max(nesting);
        }
        self.body.sequence.compound(&self.b, Stmt::Switch(selector, cases), nesting)
    }

    fn repeat(
        &mut self,
        body: &naga::Block,
        continuing: &naga::Block,
        break_if: Option<Operand>,
    ) -> Result<()> {
        let span = self.b.span;
        let body = self.scope(|this| {
            this.limit_helper_loop();
            this.statements(body)
        })?;
        let continuing = self.scope(|this| {
            this.statements(continuing)?;
            if let Some(condition) = break_if.map(|condition| this.value(condition)).transpose()? {
                this.effect(Stmt::If(vec![(condition, vec![Stmt::Break])], Block::new()));
            }
            Ok(())
        })?;
        // In the tree, what the body declares is out of scope in `continuing`.
        let named = self.b.expressions_in(&continuing.statements).into_iter().filter_map(|id| {
            match self.b[id].kind {
                ExprKind::Variable(variable) => Some(variable),
                _ => None,
            }
        });
        let named = FxHashSet::from_iter(named);
        for statement in &body.statements {
            if let Stmt::Declare(variable, _) = statement
                && named.contains(variable)
            {
                self.b[*variable].storage = Storage::Temporary;
            }
        }
        self.b.span = span;
        self.body.sequence.add_loop(&mut self.b, body, continuing)
    }

    fn call_function(
        &mut self,
        function: Handle<naga::Function>,
        arguments: &[Operand],
        result: Option<Operand>,
    ) -> Result<()> {
        let (mut resources, mut operands) = (Vec::new(), Operands::new());
        for &argument in arguments {
            match self.item(argument)? {
                Item::Resource(resource, index) => {
                    resources.push(resource);
                    operands.extend(index.map(|index| self.b.copy(index)));
                }
                _ => operands.push(self.value(argument)?),
            }
        }
        let callee = self.instance(function, resources)?;
        let call = self.b.call(callee, &operands);
        self.define_by_effect(result, call);
        Ok(())
    }

    /// Evaluates `value`, which has an effect, as the `result` of a statement.
    pub fn define_by_effect(&mut self, result: Option<Operand>, value: ExprId) {
        self.flush();
        match result.filter(|result| self.body.info[*result].ref_count > 0) {
            Some(result) => self.settle(result, value),
            None => self.effect(Stmt::Expr(value)),
        }
    }

    /// `function` without its textures and samplers, for which it is given `resources`. One from a binding array
    /// leaves its index as the parameter.
    fn instance(&mut self, function: Handle<naga::Function>, resources: Vec<VarId>) -> Result<FunctionId> {
        let key = (function, resources);
        if let Some(known) = self.instances.get(&key) {
            return Ok(*known);
        }
        let (original, caller) = (&self.module.functions[function], self.b.span);
        self.at(self.module.functions.get_span(function));
        let (mut resources, mut parameters, mut arguments) = (key.1.iter(), Vec::new(), Vec::new());
        for argument in &original.arguments {
            let (ty, direction) = match self.module.types[argument.ty].inner {
                TypeInner::Image { .. } | TypeInner::Sampler { .. } => {
                    let resource = *resources.next().expect("naga has checked the arguments");
                    let index = self.b[resource].ty.is_array().then(|| {
                        let storage = Storage::Parameter(Direction::In);
                        let index = self.variable(argument.name.as_deref(), Type::INT, storage);
                        parameters.push(self.b.add_variable(index));
                        self.b.var(parameters[parameters.len() - 1])
                    });
                    arguments.push(Item::Resource(resource, index));
                    continue;
                }
                // WGSL forbids the aliases that could tell a copy from a pointer.
                TypeInner::Pointer { base, space: AddressSpace::Function | AddressSpace::Private } => {
                    (base, Direction::InOut)
                }
                TypeInner::Pointer { .. } => {
                    return self.unsupported("a pointer parameter in this address space");
                }
                _ => (argument.ty, Direction::In),
            };
            let ty = self.value_type(ty)?;
            let parameter = self.variable(argument.name.as_deref(), ty, Storage::Parameter(direction));
            let parameter = self.b.add_variable(parameter);
            self.fixed.extend((direction == Direction::In).then_some(parameter));
            parameters.push(parameter);
            arguments.push(Item::Settled(self.b.var(parameter)));
        }
        let result = original.result.as_ref().map_or(Ok(Type::Void), |result| self.value_type(result.ty))?;
        let (name, span) =
            (self.identifier(original.name.as_deref()), std::mem::replace(&mut self.b.span, caller));
        let instance =
            self.b.add_function(Function { name, parameters, result, precision: None, body: None, span });
        self.operations += original.expressions.len() / 16;
        self.waiting.push((function, instance, arguments));
        self.instances.insert(key, instance);
        Ok(instance)
    }
}
