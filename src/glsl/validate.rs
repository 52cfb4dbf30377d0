//! Checks the tree's invariants, so that a faulty pass is caught at once and by name.

use super::*;

struct Validator<'v> {
    shader: &'v Shader,
    types: &'v Types,
    seen: Vec<bool>,
    visible: Vec<bool>,
    result: Type,
    loops: usize,
    breakables: usize,
}

type Checked = Result<(), String>;

fn ensure(holds: bool, what: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(what()) }
}

/// Says what is wrong with a linked stage, if anything is.
pub fn validate(shader: &Shader, types: &Types) -> Checked {
    let (seen, visible) = (vec![false; shader.size()], vec![false; shader.variable_ids().len()]);
    let mut validator =
        Validator { shader, types, seen, visible, result: Type::Void, loops: 0, breakables: 0 };
    for &id in &shader.globals {
        let is_local =
            matches!(shader[id].storage, Storage::Local | Storage::Temporary | Storage::Parameter(_));
        ensure(!is_local, || format!("a local is among the globals: {:?}", shader[id]))?;
        validator.declare(id, shader[id].init)?;
    }
    for function in shader.function_ids().map(|id| &shader[id]) {
        let Some(body) = &function.body else { continue };
        validator.result = function.result;
        function.parameters.iter().try_for_each(|parameter| validator.declare(*parameter, None))?;
        validator.scope([body])?;
        function.parameters.iter().for_each(|parameter| validator.visible[parameter.index()] = false);
    }
    Ok(())
}

impl<'v> Validator<'v> {
    fn declare(&mut self, id: VarId, init: Option<ExprId>) -> Checked {
        init.map_or(Ok(()), |init| self.expect(init, self.shader[id].ty))?;
        let was_visible = std::mem::replace(&mut self.visible[id.index()], true);
        ensure(!was_visible, || format!("a variable is declared twice: {:?}", self.shader[id]))
    }

    /// Checks `blocks` as one scope.
    fn scope(&mut self, blocks: impl IntoIterator<Item = &'v Block> + Clone) -> Checked {
        blocks.clone().into_iter().flatten().try_for_each(|statement| self.statement(statement))?;
        self.close(blocks);
        Ok(())
    }

    fn close(&mut self, blocks: impl IntoIterator<Item = &'v Block>) {
        for statement in blocks.into_iter().flatten() {
            if let Stmt::Declare(id, _) = statement {
                self.visible[id.index()] = false;
            }
        }
    }

    fn statement(&mut self, statement: &'v Stmt) -> Checked {
        match statement {
            Stmt::Declare(id, init) => self.declare(*id, *init),
            Stmt::Expr(id) => self.expression(*id),
            Stmt::Block(block) => self.scope([block]),
            Stmt::If(branches, otherwise) => {
                for (condition, block) in branches {
                    self.expect(*condition, Type::BOOL)?;
                    self.scope([block])?;
                }
                self.scope([otherwise])
            }
            Stmt::Loop(repeat) => {
                repeat.init.iter().try_for_each(|statement| self.statement(statement))?;
                repeat.condition.map_or(Ok(()), |condition| self.expect(condition, Type::BOOL))?;
                repeat.step.map_or(Ok(()), |step| self.expression(step))?;
                (self.loops, self.breakables) = (self.loops + 1, self.breakables + 1);
                self.scope([&repeat.body])?;
                (self.loops, self.breakables) = (self.loops - 1, self.breakables - 1);
                self.close([&repeat.init]);
                Ok(())
            }
            Stmt::Switch(selector, cases) => {
                self.expression(*selector)?;
                self.breakables += 1;
                self.scope(cases.iter().map(|case| &case.body))?;
                self.breakables -= 1;
                Ok(())
            }
            Stmt::Return(Some(value)) => self.expect(*value, self.result),
            Stmt::Return(None) => ensure(self.result == Type::Void, || "a `return` lacks its value".into()),
            Stmt::Break => ensure(self.breakables > 0, || "a stray `break`".into()),
            Stmt::Continue => ensure(self.loops > 0, || "a stray `continue`".into()),
            Stmt::Discard => Ok(()),
        }
    }

    fn expect(&mut self, id: ExprId, ty: Type) -> Checked {
        ensure(self.shader[id].ty == ty, || format!("expected {ty:?}: {:?}", self.shader[id]))?;
        self.expression(id)
    }

    fn expression(&mut self, root: ExprId) -> Checked {
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let expression = &self.shader[id];
            ensure(!std::mem::replace(&mut self.seen[id.index()], true), || {
                format!("two parents share {expression:?}")
            })?;
            let writes_variables = self.shader.written_operands(expression.kind).iter().all(|target| {
                self.shader.root(*target).is_some_and(|root| {
                    !matches!(self.shader[root].storage, Storage::In | Storage::Uniform | Storage::Const)
                })
            });
            ensure(self.is_well_typed(expression) && writes_variables, || {
                let mut operands = Vec::new();
                self.shader.for_each_operand(expression.kind, |operand| operands.push(self.shader[operand]));
                format!("ill-formed {expression:?}, with the operands {operands:?}")
            })?;
            self.shader.for_each_operand(expression.kind, |operand| pending.push(operand));
        }
        Ok(())
    }

    fn is_well_typed(&self, &Expr { kind, ty, .. }: &Expr) -> bool {
        let (shader, types) = (self.shader, self.types);
        let of = |id: ExprId| shader[id].ty;
        match kind {
            ExprKind::Literal(value) => {
                ty.is_scalar()
                    && ty.scalar().is_some_and(|scalar| match value {
                        Value::Bool(_) => scalar == Scalar::Bool,
                        Value::Int(_) => scalar.is_integer() && value.wrap(scalar) == value,
                        Value::Float(_) => scalar.is_float(),
                    })
            }
            ExprKind::Variable(id) => {
                ty == shader[id].ty && (self.visible[id.index()] || shader[id].storage == Storage::Temporary)
            }
            ExprKind::Unary(op, operand) => op.accepts(ty) && ty == of(operand),
            ExprKind::Binary(op, left, right) => op.result(of(left), of(right)) == Some(ty),
            ExprKind::Assign(op, target, value) => {
                ty == of(target) && op.map_or(Some(of(value)), |op| op.result(ty, of(value))) == Some(ty)
            }
            ExprKind::Select(condition, a, b) => of(condition) == Type::BOOL && of(a) == ty && of(b) == ty,
            ExprKind::Index(base, index) => {
                matches!(of(index), Type::INT | Type::UINT)
                    && types.indexed(of(base)).is_some_and(|array| array.element == ty)
            }
            ExprKind::Member(base, position) => {
                types.members(of(base)).get(position as usize).is_some_and(|member| member.ty == ty)
            }
            ExprKind::Swizzle(base, swizzle) => of(base).value().is_some_and(|value| {
                let picked = swizzle.components();
                value.columns == 1
                    && value.rows > 1
                    && picked.iter().all(|at| *at < value.rows)
                    && ty == Type::vector(value.scalar, picked.len() as u8)
            }),
            ExprKind::Length(base) => of(base).is_array() && ty == Type::INT,
            ExprKind::Construct(args) => {
                let operands = shader[args].iter().map(|id| of(*id));
                match ty {
                    Type::Array(id) => operands
                        .eq(std::iter::repeat_n(types[id].element, types[id].length.unwrap_or(0) as usize)),
                    Type::Struct(id) => operands.eq(types[id].members.iter().map(|member| member.ty)),
                    _ => {
                        let given: u64 =
                            operands.clone().map(|operand| types.contents(operand).components).sum();
                        let fills = given == 1
                            || given >= types.contents(ty).components
                            || operands.clone().all(Type::is_matrix);
                        given > 0 && fills && operands.chain([ty]).all(|operand| operand.value().is_some())
                    }
                }
            }
            ExprKind::Call(id, args) => {
                let function = &shader[id];
                let takes = function.parameters.iter().map(|parameter| shader[*parameter].ty);
                function.body.is_some()
                    && ty == function.result
                    && takes.eq(shader[args].iter().map(|id| of(*id)))
            }
            ExprKind::Builtin(builtin, args) => {
                builtin.exact(&shader.types_of(&shader[args]), types).any(|signature| signature.result == ty)
            }
        }
    }
}
