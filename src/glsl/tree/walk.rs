//! Ways to go over a stage, and the questions that they answer.

use super::{Block, Direction, Expr, ExprId, ExprKind, FunctionId, Shader, Stmt, Storage, VarId, Variable};
use crate::glsl::{Builtin, StructId, Type, Types};
use smallvec::SmallVec;
use std::collections::BTreeSet;

impl Stmt {
    /// The expressions that the statement holds itself, without those of inner statements.
    #[inline(always)]
    pub fn for_each_expression(&self, visit: &mut impl FnMut(ExprId)) {
        match self {
            Self::Declare(_, Some(id)) | Self::Expr(id) | Self::Switch(id, _) | Self::Return(Some(id)) => {
                visit(*id)
            }
            Self::If(branches, _) => branches.iter().for_each(|branch| visit(branch.0)),
            Self::Loop(repeat) => repeat.condition.into_iter().chain(repeat.step).for_each(visit),
            _ => {}
        }
    }

    /// The blocks directly inside the statement.
    #[inline(always)]
    pub fn for_each_block<'s>(&'s self, mut visit: impl FnMut(&'s Block)) {
        match self {
            Self::Block(block) => visit(block),
            Self::If(branches, otherwise) => {
                branches.iter().map(|branch| &branch.1).chain([otherwise]).for_each(visit)
            }
            Self::Loop(repeat) => [&repeat.init, &repeat.body].into_iter().for_each(visit),
            Self::Switch(_, cases) => cases.iter().for_each(|case| visit(&case.body)),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut Block)) {
        match self {
            Self::Block(block) => visit(block),
            Self::If(branches, otherwise) => {
                branches.iter_mut().map(|branch| &mut branch.1).chain([otherwise]).for_each(visit);
            }
            Self::Loop(repeat) => [&mut repeat.init, &mut repeat.body].into_iter().for_each(visit),
            Self::Switch(_, cases) => cases.iter_mut().for_each(|case| visit(&mut case.body)),
            _ => {}
        }
    }
}

/// Every statement in `block`, at any depth, outer ones first.
pub fn for_each_statement<'s>(block: &'s Block, visit: &mut impl FnMut(&'s Stmt)) {
    for statement in block {
        visit(statement);
        statement.for_each_block(|inner| for_each_statement(inner, visit));
    }
}

/// Which variables a stage's code names, and which it may change.
pub struct Usage {
    used: Vec<bool>,
    written: Vec<bool>,
}

impl Usage {
    pub fn is_used(&self, variable: VarId) -> bool {
        self.used.get(variable.index()) == Some(&true)
    }

    pub fn is_written(&self, variable: VarId) -> bool {
        self.written.get(variable.index()) == Some(&true)
    }
}

impl Shader {
    /// The operands of an expression, in the order in which they are written.
    #[inline]
    pub fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match kind {
            Literal(_) | Variable(_) => {}
            Unary(_, a) | Member(a, _) | Swizzle(a, _) | Length(a) => visit(a),
            Binary(_, a, b) | Assign(_, a, b) | Index(a, b) => [a, b].into_iter().for_each(visit),
            Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Construct(args) | Call(_, args) | Builtin(_, args) => self[args].iter().copied().for_each(visit),
        }
    }

    /// Shows `visit` each of `pending` and everything in it, in no particular order. This takes half
    /// the time of listing them.
    #[inline]
    fn visit_all(&self, pending: &mut Vec<ExprId>, mut visit: impl FnMut(ExprId, &Expr)) {
        use ExprKind::*;
        while let Some(mut id) = pending.pop() {
            loop {
                let expression = &self[id];
                visit(id, expression);
                id = match expression.kind {
                    Literal(_) | Variable(_) => break,
                    Unary(_, a) | Member(a, _) | Swizzle(a, _) | Length(a) => a,
                    Binary(_, a, b) | Assign(_, a, b) | Index(a, b) => {
                        pending.push(b);
                        a
                    }
                    kind => {
                        self.for_each_operand(kind, |operand| pending.push(operand));
                        break;
                    }
                };
            }
        }
    }

    /// Shows `visit` every expression of the stage, each before its operands.
    #[inline]
    pub fn visit_expressions(&self, visit: impl FnMut(ExprId, &Expr)) {
        self.visit_all(&mut self.roots(128), visit);
    }

    /// Extends `nodes` with every operand, at any depth, of the expressions that it holds.
    fn close_over_operands(&self, mut nodes: Vec<ExprId>) -> Vec<ExprId> {
        let mut next = 0;
        while let Some(&id) = nodes.get(next) {
            self.for_each_operand(self[id].kind, |operand| nodes.push(operand));
            next += 1;
        }
        nodes.reverse();
        nodes
    }

    /// `root` and everything in it, each operand before its parent.
    pub fn subtree(&self, root: ExprId) -> Vec<ExprId> {
        self.close_over_operands(vec![root])
    }

    /// The expressions in `block` at any depth, each operand before its parent.
    pub fn expressions_in(&self, block: &Block) -> Vec<ExprId> {
        let mut roots = Vec::with_capacity(128);
        for_each_statement(block, &mut |statement| statement.for_each_expression(&mut |id| roots.push(id)));
        self.close_over_operands(roots)
    }

    /// Those of them for which `test` holds, each operand before its parent.
    pub fn find_in(&self, block: &Block, test: impl Fn(&Expr) -> bool) -> Vec<ExprId> {
        let (mut pending, mut found) = (Vec::with_capacity(128), Vec::new());
        for_each_statement(block, &mut |statement| statement.for_each_expression(&mut |id| pending.push(id)));
        self.visit_all(&mut pending, |id, expression| {
            if test(expression) {
                found.push(id);
            }
        });
        found.reverse();
        found
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Block> {
        self.functions.iter().filter_map(|function| function.body.as_ref())
    }

    /// Every expression of the stage, each operand before its parent.
    pub fn all_expressions(&self) -> Vec<ExprId> {
        self.close_over_operands(self.roots(self.expressions.len()))
    }

    /// The expressions that are no operand, in a list with this much `room`.
    fn roots(&self, room: usize) -> Vec<ExprId> {
        let mut roots = Vec::with_capacity(room);
        roots.extend(self.globals.iter().filter_map(|global| self[*global].init));
        for body in self.bodies() {
            for_each_statement(body, &mut |statement| {
                statement.for_each_expression(&mut |id| roots.push(id))
            });
        }
        roots
    }

    /// The expressions for which `test` holds, each operand before its parent. Finding none is
    /// quick. `test` may also be shown nodes that have been left behind.
    pub fn find(&self, test: impl Fn(&Expr) -> bool) -> Vec<ExprId> {
        if !self.expressions.iter().any(&test) {
            return Vec::new();
        }
        let mut found = self.all_expressions();
        found.retain(|id| test(&self[*id]));
        found
    }

    /// The expressions that name `variable`.
    pub fn uses(&self, variable: VarId) -> Vec<ExprId> {
        self.find(|expression| matches!(expression.kind, ExprKind::Variable(own) if own == variable))
    }

    /// Whether any expression built so far names `variable`.
    pub fn has_named(&self, variable: VarId) -> bool {
        self.expressions.iter().any(|expression| expression.kind == ExprKind::Variable(variable))
    }

    /// For each variable, by its index, how many of the expressions built so far name it.
    pub fn mentions(&self) -> Vec<u32> {
        let mut counts = vec![0; self.variables.len()];
        for expression in &self.expressions {
            if let ExprKind::Variable(variable) = expression.kind {
                counts[variable.index()] += 1;
            }
        }
        counts
    }

    /// The built-in function of each call built so far.
    pub fn builtins_named(&self) -> impl Iterator<Item = Builtin> {
        self.expressions
            .iter()
            .filter_map(|e| if let ExprKind::Builtin(builtin, _) = e.kind { Some(builtin) } else { None })
    }

    /// For each expression, by its index, the one whose operand it is.
    pub fn parents(&self) -> Vec<Option<ExprId>> {
        let mut parents = vec![None; self.expressions.len()];
        for id in self.all_expressions() {
            self.for_each_operand(self[id].kind, |operand| parents[operand.index()] = Some(id));
        }
        parents
    }

    /// `id`, and then what it is a member, element or swizzle of, and so on inwards.
    pub fn path(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |id| match self[*id].kind {
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => Some(base),
            _ => None,
        })
    }

    /// The variable that `id` is, or is a part of.
    pub fn root(&self, id: ExprId) -> Option<VarId> {
        match self[self.path(id).last()?].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The operands that the expression `kind` itself writes to.
    pub fn written_operands(&self, kind: ExprKind) -> SmallVec<[ExprId; 2]> {
        match kind {
            ExprKind::Assign(_, target, _) => SmallVec::from_buf_and_len([target; 2], 1),
            ExprKind::Unary(op, target) if op.writes() => SmallVec::from_buf_and_len([target; 2], 1),
            ExprKind::Call(function, args) => std::iter::zip(&self[function].parameters, &self[args])
                .filter(|(parameter, _)| self[**parameter].storage != Storage::Parameter(Direction::In))
                .map(|(_, operand)| *operand)
                .collect(),
            ExprKind::Builtin(builtin, args) if !builtin.folds() && !self[args].is_empty() => {
                builtin.written(self[self[args][0]].ty).filter_map(|at| self[args].get(at).copied()).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// Whether evaluating `root` may change anything. Any call of the author's functions may.
    pub fn has_effects(&self, root: ExprId) -> bool {
        self.subtree(root).into_iter().any(|id| match self[id].kind {
            ExprKind::Call(..) => true,
            ExprKind::Builtin(builtin, _) if builtin.has_effects() => true,
            kind => !self.written_operands(kind).is_empty(),
        })
    }

    /// For each variable, by its index, whether the stage's code names it.
    pub fn named_variables(&self) -> Vec<bool> {
        let mut is_named = vec![false; self.variables.len()];
        self.visit_expressions(|_, expression| {
            if let ExprKind::Variable(variable) = expression.kind {
                is_named[variable.index()] = true;
            }
        });
        is_named
    }

    pub fn usage(&self) -> Usage {
        let mut usage =
            Usage { used: vec![false; self.variables.len()], written: vec![false; self.variables.len()] };
        self.visit_expressions(|_, expression| match expression.kind {
            ExprKind::Variable(variable) => usage.used[variable.index()] = true,
            kind @ (ExprKind::Assign(..)
            | ExprKind::Unary(..)
            | ExprKind::Call(..)
            | ExprKind::Builtin(..)) => {
                for variable in self.written_operands(kind).into_iter().filter_map(|target| self.root(target))
                {
                    usage.written[variable.index()] = true;
                }
            }
            _ => {}
        });
        usage
    }

    pub fn types_of(&self, operands: &[ExprId]) -> SmallVec<[Type; 4]> {
        let mut types = SmallVec::new();
        operands.iter().for_each(|operand| types.push(self[*operand].ty));
        types
    }

    /// The globals, and then the parameters and locals of each function that has a body.
    pub fn declared_variables(&self) -> Vec<VarId> {
        let mut declared = self.globals.clone();
        for (function, body) in
            self.functions.iter().filter_map(|function| Some((function, function.body.as_ref()?)))
        {
            declared.extend(&function.parameters);
            for_each_statement(body, &mut |statement| {
                if let Stmt::Declare(variable, _) = statement {
                    declared.push(*variable);
                }
            });
        }
        declared
    }

    /// The structs and blocks that the stage uses, each after those that it contains.
    pub fn structs(&self, types: &Types) -> Vec<StructId> {
        if types.struct_ids().next().is_none() {
            return Vec::new();
        }
        // Few locals are structs.
        let is_local_struct = |it: &Variable| {
            matches!(it.storage, Storage::Local | Storage::Const | Storage::Parameter(_))
                && matches!(types.base(it.ty), Type::Struct(_))
        };
        let declared = if self.variables.iter().any(is_local_struct) {
            self.declared_variables()
        } else {
            self.globals.clone()
        };
        let declared = declared.into_iter().map(|id| self[id].ty);
        let mut pending: Vec<Type> = declared.filter(|ty| ty.value().is_none()).collect();
        pending.extend(self.functions.iter().filter(|it| it.body.is_some()).map(|function| function.result));
        let mut found = BTreeSet::new();
        let close = |pending: &mut Vec<Type>, found: &mut BTreeSet<StructId>| {
            while let Some(ty) = pending.pop() {
                if let Type::Struct(id) = types.base(ty)
                    && found.insert(id)
                {
                    pending.extend(types[id].members.iter().map(|member| member.ty));
                }
            }
        };
        close(&mut pending, &mut found);
        let is_new = |ty| matches!(types.base(ty), Type::Struct(id) if !found.contains(&id));
        let constructors = self.find(|e| matches!(e.kind, ExprKind::Construct(_)) && is_new(e.ty));
        pending.extend(constructors.into_iter().map(|id| self[id].ty));
        close(&mut pending, &mut found);
        found.into_iter().collect()
    }

    /// The functions that `starts` reach, themselves included, each before its callers; or a call
    /// that closes a cycle.
    pub fn call_order(
        &self,
        starts: impl IntoIterator<Item = FunctionId>,
    ) -> Result<Vec<FunctionId>, ExprId> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            Open,
            Done,
        }
        let has_calls =
            self.expressions.iter().any(|expression| matches!(expression.kind, ExprKind::Call(..)));
        let mut pending = Vec::with_capacity(if has_calls { 128 } else { 0 });
        let mut calls_in = |function: FunctionId| {
            let mut calls = Vec::new();
            if let Some(body) = self[function].body.as_ref().filter(|_| has_calls) {
                for_each_statement(body, &mut |it| it.for_each_expression(&mut |id| pending.push(id)));
            }
            self.visit_all(&mut pending, |id, expression| {
                if let ExprKind::Call(..) = expression.kind {
                    calls.push(id);
                }
            });
            // The last to be taken is the last that was written.
            calls.sort_unstable_by(|a, b| b.cmp(a));
            calls
        };
        let mut states = vec![State::Unseen; self.functions.len()];
        let mut order = Vec::new();
        for start in starts {
            if std::mem::replace(&mut states[start.index()], State::Open) == State::Done {
                states[start.index()] = State::Done;
                continue;
            }
            let mut stack = vec![(start, calls_in(start))];
            while let Some((function, calls)) = stack.last_mut() {
                match calls.pop().map(|call| (call, self[call].kind)) {
                    Some((call, ExprKind::Call(callee, _))) => match states[callee.index()] {
                        State::Open => return Err(call),
                        State::Done => {}
                        State::Unseen => {
                            states[callee.index()] = State::Open;
                            stack.push((callee, calls_in(callee)));
                        }
                    },
                    _ => {
                        states[function.index()] = State::Done;
                        order.push(*function);
                        stack.pop();
                    }
                }
            }
        }
        Ok(order)
    }
}
