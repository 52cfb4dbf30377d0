//! The function being copied, and the means to add to it.

use super::{Copier, Global, Result};
use crate::wgsl::repair::buffers::Place;
use crate::wgsl::repair::continuing::Carried;
use naga::valid::FunctionInfo;
use naga::{
    BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, MathFunction, Scalar, Span,
    Statement, Type, TypeInner, VectorSize,
};
use std::rc::Rc;

/// An expression of the copy, unless its name or its doc says that it is the original's.
pub(in crate::wgsl) type Expr = Handle<Expression>;

/// What an expression of the original became.
#[derive(Clone)]
pub(in crate::wgsl) enum Value {
    Plain(Expr),
    /// A texture or a sampler of the original.
    Resource(Global),
    /// A pointer into a buffer that is declared as words.
    Place(Rc<Place>),
}

pub(in crate::wgsl) struct Body<'b, 'a, 'c> {
    pub copier: &'b mut Copier<'a, 'c>,
    pub original: &'a Function,
    pub info: &'a FunctionInfo,
    pub function: Function,
    /// The source of what is being added.
    pub span: Span,
    pub is_entry_point: bool,
    /// The statements so far of the innermost open block.
    pub block: Block,
    /// By the original's expression, once it has been copied.
    pub values: Vec<Option<Value>>,
    pub carried: Carried,
    pub disguised: Vec<(Expr, Global)>,
    /// By the original's expression: how deep the parentheses of its GLSL go.
    pub(super) depths: Vec<u8>,
    /// The most of `depths` among the operands of the expression being copied.
    pub(super) deepest: u8,
    /// The line of the last marker, while nothing else has been marked since.
    pub(super) marked: Option<u32>,
    /// The first expression that no `Emit` covers yet.
    emitted: usize,
}

impl<'b, 'a, 'c> Body<'b, 'a, 'c> {
    pub(super) fn new(
        copier: &'b mut Copier<'a, 'c>,
        original: &'a Function,
        info: &'a FunctionInfo,
        span: Span,
    ) -> Self {
        let count = original.expressions.len();
        Self {
            copier,
            original,
            info,
            function: Function { name: original.name.clone(), ..Function::default() },
            span,
            is_entry_point: false,
            block: Block::new(),
            values: vec![None; count],
            carried: Carried::new(count),
            disguised: Vec::new(),
            depths: vec![0; count],
            deepest: 0,
            marked: None,
            emitted: 0,
        }
    }

    /// The type that an expression has in the original.
    pub fn type_of(&self, original: Expr) -> &'a TypeInner {
        self.info[original].ty.inner_with(&self.copier.original.types)
    }

    /// The size and scalar of a scalar or vector of the original.
    pub fn shape_of(&self, original: Expr) -> Option<(Option<VectorSize>, Scalar)> {
        self.type_of(original).vector_size_and_scalar()
    }

    pub fn add(&mut self, expression: Expression) -> Expr {
        if expression.needs_pre_emit() {
            self.add_unemitted(expression)
        } else {
            self.function.expressions.append(expression, self.span)
        }
    }

    /// Adds an expression that no `Emit` may cover, such as a statement's result.
    pub fn add_unemitted(&mut self, expression: Expression) -> Expr {
        self.flush();
        self.emitted += 1;
        self.function.expressions.append(expression, self.span)
    }

    /// Copies a constant expression afresh, for a place where GLSL wants one.
    pub fn constant(&mut self, original: Expr) -> Result<Expr> {
        self.flush();
        let (arena, span) = (&mut self.function.expressions, self.span);
        let root = self
            .copier
            .constant_tree(&self.original.expressions, original, &mut |_, e| arena.append(e, span));
        self.emitted = self.function.expressions.len();
        root
    }

    fn flush(&mut self) {
        if self.emitted < self.function.expressions.len() {
            self.block.push(Statement::Emit(self.function.expressions.range_from(self.emitted)), self.span);
            self.emitted = self.function.expressions.len();
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.flush();
        self.block.push(statement, self.span);
    }

    /// Collects what `build` adds into a block of its own.
    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        self.flush();
        let (outer, span) = (std::mem::take(&mut self.block), self.span);
        let result = build(self)?;
        self.flush();
        (self.span, self.marked) = (span, None);
        Ok((std::mem::replace(&mut self.block, outer), result))
    }

    /// Gives `value` a variable, so that naga writes it once, and whole, however it is used.
    pub fn bake(&mut self, value: Expr) -> Expr {
        if !matches!(self.function.expressions[value], Expression::Load { .. }) {
            self.function.named_expressions.entry(value).or_insert_with(|| "t".to_owned());
        }
        value
    }

    pub fn int(&mut self, value: u32) -> Expr {
        self.add(Expression::Literal(Literal::I32(value as i32)))
    }

    /// `literal`, in each component if `size` is a vector's.
    pub fn literal(&mut self, literal: Literal, size: Option<VectorSize>) -> Expr {
        let value = self.add(Expression::Literal(literal));
        size.map_or(value, |size| self.add(Expression::Splat { size, value }))
    }

    /// A small whole number of any scalar or vector type.
    pub fn number(&mut self, value: u8, (size, scalar): (Option<VectorSize>, Scalar)) -> Expr {
        let literal = Literal::new(value, crate::wgsl::repair::half::widen(scalar));
        self.literal(literal.expect("every numeric type holds a byte"), size)
    }

    pub fn binary(&mut self, left: Expr, op: BinaryOperator, right: Expr) -> Expr {
        self.add(Expression::Binary { op, left, right })
    }

    /// `left op right`, for an `i32` on the left.
    pub fn binary_int(&mut self, left: Expr, op: BinaryOperator, right: u32) -> Expr {
        let right = self.int(right);
        self.binary(left, op, right)
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Expr]) -> Expr {
        let argument = |index: usize| arguments.get(index).copied();
        self.add(Expression::Math {
            fun,
            arg: arguments[0],
            arg1: argument(1),
            arg2: argument(2),
            arg3: argument(3),
        })
    }

    pub fn convert(&mut self, expr: Expr, target: Scalar) -> Expr {
        self.add(Expression::As { expr, target })
    }

    pub fn bitcast(&mut self, expr: Expr, size: Option<VectorSize>, scalar: Scalar) -> Expr {
        let ty = self.shape_type(size, scalar);
        self.add(Expression::Bitcast { expr, ty })
    }

    pub fn part(&mut self, base: Expr, index: u32) -> Expr {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn vector(&mut self, size: VectorSize, scalar: Scalar, components: Vec<Expr>) -> Expr {
        let ty = self.shape_type(Some(size), scalar);
        self.add(Expression::Compose { ty, components })
    }

    pub fn shape_type(&mut self, size: Option<VectorSize>, scalar: Scalar) -> Handle<Type> {
        self.copier.intern(size.map_or(TypeInner::Scalar(scalar), |size| TypeInner::Vector { size, scalar }))
    }

    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.add(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Expr, value: Expr) {
        self.push(Statement::Store { pointer, value });
    }

    /// A pointer to a new variable.
    pub fn variable(&mut self, name: &str, ty: Handle<Type>) -> Expr {
        let variable = LocalVariable { name: Some(name.to_owned()), ty, init: None };
        let variable = self.function.local_variables.append(variable, self.span);
        self.add(Expression::LocalVariable(variable))
    }

    pub fn when(&mut self, condition: Expr, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (accept, ()) = self.nested(build)?;
        self.push(Statement::If { condition, accept, reject: Block::new() });
        Ok(())
    }

    /// Leaves the innermost loop if `condition` holds.
    pub fn break_if(&mut self, condition: Expr) {
        let accept = Block::from_vec(vec![Statement::Break]);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    /// A loop with nothing in its `continuing` block.
    pub fn forever(&mut self, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (body, ()) = self.nested(build)?;
        self.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        Ok(())
    }

    /// A loop over the `i32` indices from `first` up to `end`, by `step`.
    pub fn count(
        &mut self,
        first: Expr,
        end: u32,
        step: u32,
        build: impl FnOnce(&mut Self, Expr) -> Result<()>,
    ) -> Result<()> {
        let ty = self.shape_type(None, Scalar::I32);
        let counter = self.variable("i", ty);
        self.store(counter, first);
        self.forever(|body| {
            let index = body.load(counter);
            let done = body.binary_int(index, BinaryOperator::GreaterEqual, end);
            body.break_if(done);
            build(body, index)?;
            let next = body.binary_int(index, BinaryOperator::Add, step);
            body.store(counter, next);
            Ok(())
        })
    }
}
