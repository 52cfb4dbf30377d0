//! The moves that passes have in common.

use super::{
    BinaryOp, Block, Builder, ExprId, ExprKind, Function, FunctionId, Loop, Stmt, Storage, UnaryOp, VarId,
    Variable, for_each_statement,
};
use crate::glsl::{Flags, Layout, Origin, Qualifiers, Struct, StructKind, Type};
use smallvec::SmallVec;

impl Builder<'_> {
    /// Puts what `make` builds in the place of `id`, whose place in the source it takes. `make`
    /// is given the old expression, to wrap or to take apart.
    pub fn rewrite(&mut self, id: ExprId, make: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        let old = self.detach(id);
        let new = make(self, old);
        self.replace(id, new);
    }

    /// Moves the expression at `id` to a new node, so that `id` can be [replaced](Self::replace)
    /// by something that contains it. What is built next takes its place in the source.
    pub fn detach(&mut self, id: ExprId) -> ExprId {
        let expression = self[id];
        self.span = expression.span;
        self.shader.expressions.push(expression);
        ExprId(self.shader.expressions.len() as u32 - 1)
    }

    /// Moves the expression `new` to `id`, where the parent of `id` sees it.
    pub fn replace(&mut self, id: ExprId, new: ExprId) {
        self[id] = self[new];
    }

    /// The expression at `id` with each operand passed through `map`.
    pub fn map_operands(&mut self, id: ExprId, mut map: impl FnMut(&mut Self, ExprId) -> ExprId) -> ExprKind {
        use ExprKind::*;
        let mut list = |this: &mut Self, args| {
            let mut operands = SmallVec::<[ExprId; 4]>::from_slice(&this[args]);
            operands.iter_mut().for_each(|operand| *operand = map(this, *operand));
            this.args(&operands)
        };
        match self[id].kind {
            Construct(args) => Construct(list(self, args)),
            Call(function, args) => Call(function, list(self, args)),
            Builtin(builtin, args) => Builtin(builtin, list(self, args)),
            Unary(op, a) => Unary(op, map(self, a)),
            Binary(op, a, b) => Binary(op, map(self, a), map(self, b)),
            Assign(op, a, b) => Assign(op, map(self, a), map(self, b)),
            Select(a, b, c) => Select(map(self, a), map(self, b), map(self, c)),
            Index(a, b) => Index(map(self, a), map(self, b)),
            Member(a, position) => Member(map(self, a), position),
            Swizzle(a, swizzle) => Swizzle(map(self, a), swizzle),
            Length(a) => Length(map(self, a)),
            leaf @ (Literal(_) | Variable(_)) => leaf,
        }
    }

    /// A copy of the whole expression. It is evaluated again: see [`share`](Self::share).
    pub fn copy(&mut self, id: ExprId) -> ExprId {
        let root = self.detach(id);
        let mut unfinished = SmallVec::<[ExprId; 8]>::from_slice(&[root]);
        while let Some(node) = unfinished.pop() {
            self[node].kind = self.map_operands(node, |this, operand| {
                unfinished.push(this.detach(operand));
                unfinished[unfinished.len() - 1]
            });
        }
        self.span = self[id].span;
        root
    }

    /// A new [`Storage::Temporary`].
    pub fn temporary(&mut self, ty: Type) -> VarId {
        let variable = Variable::new(self.names.fresh("glfit_t"), ty, Storage::Temporary, self.span);
        self.add_variable(variable)
    }

    /// Evaluates `value` into a temporary, by an expression added to `steps`, and returns an
    /// expression that stands for the result and that may be copied freely. Literals need no
    /// step. Run the steps first with [`after`](Self::after).
    pub fn share(&mut self, value: ExprId, steps: &mut Vec<ExprId>) -> ExprId {
        if matches!(self[value].kind, ExprKind::Literal(_)) {
            return value;
        }
        let temporary = self.temporary(self[value].ty);
        steps.push(self.store(temporary, value));
        self.var(temporary)
    }

    /// Makes the indices of the access path `place` safe to copy, as [`share`](Self::share) does,
    /// so that copies of `place` all name the same thing. A path that starts at something other
    /// than a variable has that shared too.
    pub fn pin(&mut self, place: ExprId, steps: &mut Vec<ExprId>) {
        let path: Vec<ExprId> = self.path(place).collect();
        for &node in path.iter().rev() {
            let operand = match self[node].kind {
                ExprKind::Index(_, index) => index,
                ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Swizzle(..) => continue,
                _ => node,
            };
            self.rewrite(operand, |this, old| this.share(old, steps));
        }
    }

    /// A new local, under a free name that begins with `stem`. The caller declares it.
    pub fn new_local(&mut self, stem: &str, ty: Type) -> VarId {
        let variable = Variable::new(self.names.fresh(stem), ty, Storage::Local, self.span);
        self.add_variable(variable)
    }

    /// `for (int counter = 0; counter < count; counter++) body`, which every target accepts.
    pub fn count_to(&mut self, count: u32, body: impl FnOnce(&mut Self, VarId) -> Block) -> Stmt {
        let counter = self.new_local("glfit_i", Type::INT);
        let (start, current, end, stepped) =
            (self.int(0), self.var(counter), self.int(count), self.var(counter));
        Stmt::Loop(Box::new(Loop {
            init: vec![Stmt::Declare(counter, Some(start))],
            condition: Some(self.binary(current, BinaryOp::Less, end)),
            step: Some(self.unary(UnaryOp::PostIncrement, stepped)),
            body: body(self, counter),
            body_first: false,
        }))
    }

    /// Puts what `make` builds in the place of each use of `variable`, which it is given.
    pub fn redirect(&mut self, variable: VarId, mut make: impl FnMut(&mut Self, ExprId) -> ExprId) {
        for id in self.uses(variable) {
            self.rewrite(id, &mut make);
        }
    }

    /// A new global, under a free name that begins with `stem`.
    pub fn new_global(&mut self, stem: &str, ty: Type, storage: Storage) -> VarId {
        let variable = Variable::new(self.names.fresh(stem), ty, storage, self.span);
        self.add_global(variable)
    }

    /// A new function, under a free name that begins with `stem`.
    pub fn new_function(
        &mut self,
        stem: &str,
        parameters: Vec<VarId>,
        result: Type,
        body: Block,
    ) -> FunctionId {
        let name = self.names.fresh(stem);
        let function =
            Function { name, parameters, result, precision: None, body: Some(body), span: self.span };
        self.add_function(function)
    }

    /// Changes a variable's type, and that of the expressions that name it. The caller sees to
    /// whatever is built on those.
    pub fn retype(&mut self, variable: VarId, ty: Type) {
        self[variable].ty = ty;
        for expression in &mut self.shader.expressions {
            if expression.kind == ExprKind::Variable(variable) {
                expression.ty = ty;
            }
        }
    }

    /// Works out again the type of each expression that takes its type from a variable, a
    /// function or an operand, after the types of variables or functions have been changed.
    pub fn propagate_types(&mut self) {
        for id in self.all_expressions() {
            self[id].ty = match self[id].kind {
                ExprKind::Variable(variable) => self[variable].ty,
                ExprKind::Call(function, _) => self[function].result,
                ExprKind::Index(base, _) => {
                    self.types.indexed(self[base].ty).map_or(self[id].ty, |array| array.element)
                }
                ExprKind::Member(base, position) => self.types.members(self[base].ty)[position as usize].ty,
                ExprKind::Assign(_, same, _) | ExprKind::Select(_, same, _) => self[same].ty,
                ExprKind::Binary(BinaryOp::Comma, _, same) => self[same].ty,
                _ => continue,
            };
        }
    }

    /// Drops the body of each function from `first` on that isn't among `kept`.
    pub fn keep_functions(&mut self, first: usize, kept: &[FunctionId]) {
        let mut is_kept = vec![false; self.functions.len()];
        kept.iter().for_each(|function| is_kept[function.index()] = true);
        for (function, is_kept) in self.shader.functions.iter_mut().zip(is_kept).skip(first) {
            function.body.take_if(|_| !is_kept);
        }
    }

    /// Makes an input, output or uniform an ordinary global.
    pub fn make_private(&mut self, id: VarId) {
        if let Some(block) = self.types.block(self[id].ty) {
            let mut plain = Struct { kind: StructKind::Plain, ..self.types[block].clone() };
            plain.name = self.names.fresh(&format!("glfit_{}", &self.names[plain.name]));
            for member in &mut plain.members {
                member.qualifiers =
                    Qualifiers { precision: member.qualifiers.precision, ..Qualifiers::default() };
            }
            let plain = Type::Struct(self.types.add_struct(plain));
            self[id].ty = self.types.with_base(self[id].ty, plain);
            self.propagate_types();
        }
        let variable = &mut self[id];
        (variable.storage, variable.origin) = (Storage::Private, Origin::Author);
        variable.qualifiers.flags &= Flags::PRECISE;
        variable.qualifiers.layout = Layout::default();
    }

    fn main_body(&mut self) -> &mut Block {
        let main = self.main.expect("a linked stage has `main`");
        self[main].body.as_mut().expect("`main` has a body")
    }

    /// Runs `statements` before everything that `main` does so far.
    pub fn prepend_to_main(&mut self, statements: Block) {
        self.main_body().splice(0..0, statements);
    }

    /// Lets the first place of each pair stand for the second, which is of the interface: inputs are copied from there before
    /// `main`, and outputs to there after it.
    pub fn copy_through_interface(&mut self, storage: Storage, pairs: Vec<(ExprId, ExprId)>) {
        let is_input = storage == Storage::In;
        let ends = pairs.into_iter().map(|(own, outer)| if is_input { (own, outer) } else { (outer, own) });
        let copies = ends.map(|(to, from)| Stmt::Expr(self.assign(to, from))).collect();
        if is_input { self.prepend_to_main(copies) } else { self.append_to_main(copies) }
    }

    /// Runs `statements` after everything that `main` does so far, however it returns.
    pub fn append_to_main(&mut self, statements: Block) {
        if statements.is_empty() {
            return;
        }
        let mut body = std::mem::take(self.main_body());
        if matches!(body.last(), Some(Stmt::Return(_))) {
            body.pop();
        }
        let mut returns = false;
        for_each_statement(&body, &mut |statement| returns |= matches!(statement, Stmt::Return(_)));
        if returns {
            let inner = self.new_function("glfit_main", Vec::new(), Type::Void, body);
            body = vec![Stmt::Expr(self.call(inner, &[]))];
        }
        body.extend(statements);
        *self.main_body() = body;
    }

    /// Runs what `make` builds whenever the stage's outputs are complete: before each vertex
    /// that a geometry shader emits, and at the end of any other stage.
    pub fn before_output(&mut self, make: impl FnOnce(&mut Self) -> Block) {
        use crate::glsl::Builtin::{EmitStreamVertex, EmitVertex};
        let statements = make(self);
        if self.stage != crate::Stage::Geometry {
            return self.append_to_main(statements);
        }
        let finish = self.new_function("glfit_finish_vertex", Vec::new(), Type::Void, statements);
        for emit in self.find(|e| matches!(e.kind, ExprKind::Builtin(EmitVertex | EmitStreamVertex, _))) {
            self.rewrite(emit, |this, emit| {
                let call = this.call(finish, &[]);
                this.after([call], emit)
            });
        }
    }

    /// Offers every block of every function to `edit`, inner blocks first.
    pub fn edit_blocks(&mut self, mut edit: impl FnMut(&mut Self, &mut Block)) {
        fn visit<'p>(
            builder: &mut Builder<'p>,
            block: &mut Block,
            edit: &mut dyn FnMut(&mut Builder<'p>, &mut Block),
        ) {
            for statement in block.iter_mut() {
                statement.for_each_block_mut(|inner| visit(builder, inner, edit));
            }
            edit(builder, block);
        }
        for function in self.function_ids() {
            if let Some(mut body) = self[function].body.take() {
                visit(self, &mut body, &mut edit);
                self[function].body = Some(body);
            }
        }
    }
}
