//! From naga's expressions, which may have many uses, to trees.
//!
//! An expression with one use is *pending*: its tree waits to become an operand. Pending trees have no effects, but
//! they may read memory, so they are settled before any statement that changes something. A pointer is the tree of the
//! place that it points to.

use super::{Importer, Operand, Result};
use crate::glsl::*;
use crate::vulkan::code::{MOST_DEPTH, Sequence};
use naga::valid::FunctionInfo;
use smallvec::SmallVec;
use std::rc::Rc;

pub type Operands = SmallVec<[ExprId; 4]>;

#[derive(Clone, Default)]
pub enum Item {
    #[default]
    Absent,
    /// With the depth of its tree.
    Pending(ExprId, u32),
    /// A tree that is copied for each use, and means the same at each.
    Settled(ExprId),
    /// A texture or a sampler, with the settled tree of its index if it is in a binding array.
    Resource(VarId, Option<ExprId>),
    /// A binding array, and whether its blocks each wrap a value.
    Bindings(VarId, bool),
    /// A structure of inputs, with the settled tree of each member that is read.
    Inputs(Handle, Rc<[Option<ExprId>]>),
}

type Handle = naga::Handle<naga::Type>;

/// A function as it is imported.
pub struct Body<'m> {
    pub original: &'m naga::Function,
    pub info: &'m FunctionInfo,
    pub function: FunctionId,
    pub arguments: Vec<Item>,
    pub locals: Vec<VarId>,
    pub sequence: Sequence,
    items: Vec<Item>,
    pending: Vec<Operand>,
    /// The depth of the deepest operand of the current expression.
    depth: u32,
}

impl<'m> Body<'m> {
    pub fn new(original: &'m naga::Function, info: &'m FunctionInfo, function: FunctionId) -> Self {
        Self {
            original,
            info,
            function,
            arguments: Vec::new(),
            locals: Vec::new(),
            sequence: Sequence::default(),
            items: vec![Item::Absent; original.expressions.len()],
            pending: Vec::new(),
            depth: 0,
        }
    }
}

impl Importer<'_, '_> {
    /// What `operand` has become, without using it up.
    pub fn item(&mut self, operand: Operand) -> Result<Item> {
        use naga::Expression::*;
        let expressions = &self.body.original.expressions;
        Ok(match expressions[operand] {
            FunctionArgument(position) => self.body.arguments[position as usize].clone(),
            GlobalVariable(global) => self.global(global)?,
            LocalVariable(local) => Item::Pending(self.b.var(self.body.locals[local.index()]), 0),
            ZeroValue(ty) => Item::Pending(self.zero(ty)?, 0),
            Literal(_) | Constant(_) => Item::Pending(self.constant(expressions, operand)?, 0),
            _ => self.body.items[operand.index()].clone(),
        })
    }

    /// The tree for one use of `operand`.
    pub fn value(&mut self, operand: Operand) -> Result<ExprId> {
        match self.item(operand)? {
            Item::Pending(value, depth) => {
                self.body.items[operand.index()] = Item::Absent;
                self.body.depth = self.body.depth.max(depth);
                Ok(value)
            }
            Item::Settled(value) => Ok(self.use_settled(value)),
            Item::Inputs(ty, members) => {
                let parts = members.iter().flatten().map(|member| self.b.copy(*member));
                let (parts, ty) = (Operands::from_iter(parts), self.value_type(ty)?);
                Ok(self.b.construct(ty, &parts))
            }
            Item::Resource(..) | Item::Bindings(..) | Item::Absent => self.unsupported("this use of a value"),
        }
    }

    /// A copy of `value` that stands where it is used.
    fn use_settled(&mut self, value: ExprId) -> ExprId {
        match self.b[value].kind {
            ExprKind::Variable(variable) => self.b.var(variable),
            _ => self.b.copy(value),
        }
    }

    pub fn values(&mut self, operands: impl IntoIterator<Item = Operand>) -> Result<Operands> {
        operands.into_iter().map(|operand| self.value(operand)).collect()
    }

    pub fn value_as(&mut self, operand: Operand, scalar: Scalar) -> Result<ExprId> {
        let value = self.value(operand)?;
        Ok(self.b.cast(value, scalar))
    }

    /// Imports one expression of an `Emit` statement.
    pub fn emit(&mut self, operand: Operand) -> Result<()> {
        let original = self.body.original;
        self.at(original.expressions.get_span(operand));
        self.count_operation()?;
        self.body.depth = 0;
        if let Some(element) = self.binding(&original.expressions[operand])? {
            self.body.items[operand.index()] = element;
            return Ok(());
        }
        let value = self.evaluate(&original.expressions[operand], operand)?;
        // As an operand of `?:` or `&&`, a derivative would be computed by only some invocations.
        let may_wait = self.body.depth < MOST_DEPTH
            && !super::discard::derives(&original.expressions[operand])
            && !self.b[value].constant
            && !original.named_expressions.contains_key(&operand);
        match self.body.info[operand].ref_count {
            0 => {}
            1 if may_wait => {
                self.body.pending.push(operand);
                self.body.items[operand.index()] = Item::Pending(value, self.body.depth + 1);
            }
            _ => self.settle(operand, value),
        }
        Ok(())
    }

    /// Makes `value`, as it is at this point, the result of `operand`.
    pub fn settle(&mut self, operand: Operand, value: ExprId) {
        let name = self.body.original.named_expressions.get(&operand).map(String::as_str);
        let is_pointer = self.body.info[operand].ty.inner_with(&self.module.types).pointer_space().is_some();
        let settled = if is_pointer || self.is_fixed_place(value) {
            self.pin(value)
        } else if self.b[value].constant && self.b[value].ty.value().is_none() {
            self.table(name, value)
        } else if self.is_literal(value) {
            value
        } else {
            self.hold(name, value)
        };
        self.body.items[operand.index()] = Item::Settled(settled);
    }

    fn is_literal(&self, value: ExprId) -> bool {
        match self.b[value].kind {
            ExprKind::Construct(parts) => {
                self.b[parts].iter().all(|part| matches!(self.b[*part].kind, ExprKind::Literal(_)))
            }
            kind => matches!(kind, ExprKind::Literal(_)),
        }
    }

    /// Whether `value` is a part of something that never changes.
    fn is_fixed_place(&self, value: ExprId) -> bool {
        self.b.path(value).all(|step| match self.b[step].kind {
            ExprKind::Variable(root) => {
                matches!(self.b[root].storage, Storage::Uniform | Storage::Const | Storage::In)
                    || self.fixed.contains(&root)
            }
            ExprKind::Swizzle(_, picked) => picked.components().len() == 1,
            kind => matches!(kind, ExprKind::Index(..) | ExprKind::Member(..)),
        })
    }

    /// `place`, with variables for its indices.
    pub fn pin(&mut self, place: ExprId) -> ExprId {
        for step in Operands::from_iter(self.b.path(place)) {
            let ExprKind::Index(base, index) = self.b[step].kind else { continue };
            match self.b[index].kind {
                ExprKind::Literal(_) => {}
                ExprKind::Variable(variable) if self.fixed.contains(&variable) => {}
                _ => self.b[step].kind = ExprKind::Index(base, self.hold(None, index)),
            }
        }
        place
    }

    /// Declares a variable for `value`, and returns a use of it.
    pub fn hold(&mut self, name: Option<&str>, value: ExprId) -> ExprId {
        let variable = self.variable(name, self.b[value].ty, Storage::Local);
        let variable = Variable { span: self.b[value].span, ..variable };
        let variable = self.b.add_variable(variable);
        self.body.sequence.statements.push(Stmt::Declare(variable, Some(value)));
        self.fixed.insert(variable);
        self.b.var(variable)
    }

    /// `N` trees for `value`, within the current expression.
    pub fn copies<const N: usize>(&mut self, value: ExprId) -> [ExprId; N] {
        let value = self.body.sequence.keep(&mut self.b, value);
        std::array::from_fn(|at| if at == 0 { value } else { self.b.copy(value) })
    }

    /// The components of a scalar or a vector.
    pub fn components(&mut self, value: ExprId) -> Operands {
        let count = self.b.part_count(self.b[value].ty);
        if count == 0 {
            return Operands::from_slice(&[value]);
        }
        let [value] = self.copies(value);
        Operands::from_iter((0..count).map(|position| {
            let whole = self.b.copy(value);
            self.b.part(whole, position)
        }))
    }

    pub fn flush(&mut self) {
        for operand in std::mem::take(&mut self.body.pending) {
            if let Item::Pending(value, _) = self.body.items[operand.index()] {
                self.settle(operand, value);
            }
        }
    }

    /// Adds a statement that changes memory or the flow of control.
    pub fn effect(&mut self, statement: Stmt) {
        self.flush();
        self.body.sequence.statements.push(statement);
    }

    /// The statements that `fill` adds.
    pub fn scope(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Sequence> {
        self.flush();
        let outer = std::mem::take(&mut self.body.sequence);
        fill(self)?;
        self.flush();
        Ok(std::mem::replace(&mut self.body.sequence, outer))
    }
}
