//! Pointers, loads and stores. A pointer is a variable and a path, and becomes an expression anew at each use.

use crate::Stage;
use crate::glsl::*;
use crate::spirv::declare::Shape;
use crate::spirv::reader::{Item, Pointer, Reader, Root, Step};
use crate::spirv::{Id, Read};
use spirv::{BuiltIn, Decoration};
use std::rc::Rc;

impl<'m> Reader<'_, 'm, '_> {
    pub(super) fn pointer(&mut self, id: Id) -> Read<Rc<Pointer>> {
        match self.item(id)? {
            Item::Pointer(pointer) => Ok(pointer),
            _ => self.missing(id, "a pointer"),
        }
    }

    pub(super) fn local_variable(&mut self, ty: Id, id: Id, init: Option<Id>) -> Read<Item<'m>> {
        let Shape::Pointer(_, pointee) = self.declared(ty)?.shape else { return self.mistyped() };
        if !self.body.flow.frames.is_empty() {
            return self.invalid("isn't in its function's first block");
        }
        let ty = self.value_type(pointee)?;
        let table = self.body.tables.get(&id).and_then(|table| Some((*table, self.constant(*table).ok()?)));
        let (variable, is_fixed) = match table.map(|(table, (own, constant))| (table, own, constant.clone()))
        {
            Some((table, own, constant)) if own == ty => (self.table(table, ty, &constant)?, true),
            _ => {
                let init =
                    init.map(|init| self.value(init).and_then(|value| self.fit(value, ty))).transpose()?;
                let variable = Variable::new(self.identifier(id, "_"), ty, Storage::Local, self.b.span);
                let variable = self.b.add_variable(variable);
                match init {
                    Some(_) => self.body.sequence.statements.push(Stmt::Declare(variable, init)),
                    None => self.body.locals.add(id, variable),
                }
                (variable, false)
            }
        };
        Ok(Item::Pointer(Rc::new(Pointer {
            root: Root::Variable(variable),
            path: Default::default(),
            pointee,
            is_fixed,
        })))
    }

    fn descend(&self, pointer: &mut Pointer, step: Step) -> Read<()> {
        pointer.pointee =
            self.part_type(pointer.pointee, if let Step::Fixed(at) = step { Some(at) } else { None })?;
        pointer.path.push(step);
        Ok(())
    }

    /// The pointer to the part at `position` of what `whole` points to.
    fn part_pointer(&self, whole: &Pointer, position: u32) -> Read<Pointer> {
        let mut pointer = whole.clone();
        self.descend(&mut pointer, Step::Fixed(position)).map(|()| pointer)
    }

    pub(super) fn access_chain(&mut self, id: Id, base: Id, indices: &[Id]) -> Read<Item<'m>> {
        let mut pointer = Rc::unwrap_or_clone(self.pointer(base)?);
        for index in indices {
            let step = self.step(*index)?;
            self.b.has_non_uniform_indices |= !matches!(step, Step::Fixed(_))
                && pointer.path.is_empty()
                && matches!(pointer.root, Root::Variable(root) if self.declarations.descriptors.contains_key(&root))
                && [*index, id].into_iter().any(|id| self.module.has(id, Decoration::NonUniform));
            self.descend(&mut pointer, step)?;
        }
        Ok(Item::Pointer(Rc::new(pointer)))
    }

    /// A part of a value that hasn't been read yet.
    pub(super) fn read_part(&mut self, whole: Id, path: &[u32]) -> Read<Item<'m>> {
        let Item::Read(pointer) = self.item(whole)? else { return self.mistyped() };
        let mut pointer = Rc::unwrap_or_clone(pointer);
        path.iter().try_for_each(|position| self.descend(&mut pointer, Step::Fixed(*position)))?;
        Ok(Item::Read(Rc::new(pointer)))
    }

    pub(super) fn index(&mut self, step: &Step) -> Read<ExprId> {
        let index = match step {
            Step::Fixed(position) => self.b.int(*position),
            Step::Held(held) => self.held(*held),
            Step::Read(pointer) => self.load(pointer)?,
            Step::Passed => unreachable!("an instance has a parameter for each index"),
        };
        match self.shape(index)? {
            (Scalar::U32, 1) => Ok(index),
            (scalar, 1) if scalar.is_integer() => self.cast(index, Scalar::I32),
            _ => self.mistyped(),
        }
    }

    /// The part of `whole` that `step` names.
    pub(super) fn take_step(&mut self, whole: ExprId, step: &Step) -> Read<ExprId> {
        let (ty, count) = (self.b[whole].ty, self.b.part_count(self.b[whole].ty));
        let position = match (step, self.b.types.indexed(ty)) {
            (&Step::Fixed(position), None) if position < count => position,
            (_, None) => return self.invalid("names a part that its operand lacks"),
            (&Step::Fixed(position), _) => position,
            _ => {
                let index = self.index(step)?;
                match self.b.fold_integer(index) {
                    Some(position) => position.clamp(0, i32::MAX.into()) as u32,
                    None => return Ok(self.b.index(whole, index)),
                }
            }
        };
        // A constant index out of range is an error in GLSL, and in SPIR-V only undefined if it is reached.
        Ok(self.b.part(whole, position.min(count.wrapping_sub(1)).min(i32::MAX as u32)))
    }

    /// The expression for what `pointer` points to. `None` for a block or an array of vertices, which GLSL has only
    /// part by part.
    fn place(&mut self, pointer: &Pointer) -> Read<Option<ExprId>> {
        let (variable, path) = match pointer.root {
            Root::Variable(variable) if pointer.path.is_empty() && self.b[variable].ty.value().is_some() => {
                return Ok(Some(self.use_variable(variable)));
            }
            Root::Variable(variable) => (variable, pointer.path.iter().collect()),
            Root::Builtin(id) => match self.builtin_at(id, &pointer.path)? {
                Some(found) => found,
                None => return Ok(None),
            },
        };
        if path.is_empty() && self.b[variable].is_per_vertex(self.b.stage) {
            return Ok(None);
        }
        let whole = self.use_variable(variable);
        let place = path.into_iter().try_fold(whole, |whole, step| self.take_step(whole, step))?;
        Ok(self.b.types.block(self.b[place].ty).is_none().then_some(place))
    }

    pub(super) fn whole_place(&mut self, pointer: &Pointer) -> Read<ExprId> {
        self.place(pointer)?.map_or_else(|| self.mistyped(), Ok)
    }

    pub(super) fn define_load(&mut self, ty: Id, id: Id, pointer: Id) -> Read<()> {
        let pointer = self.pointer(pointer)?;
        let is_helper_flag = matches!(pointer.root, Root::Builtin(id) if self.module.decoration(id, Decoration::BuiltIn) == Some(BuiltIn::HelperInvocation as u32));
        let value = match pointer.is_fixed {
            _ if is_helper_flag => self.is_helper()?,
            true => {
                self.body.items.insert(id, Item::Read(pointer));
                return Ok(());
            }
            false => self.load(&pointer)?,
        };
        self.define(ty, id, value, false)
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Read<ExprId> {
        let ty = self.value_type(pointer.pointee)?;
        if let Some(place) = self.place(pointer)? {
            return self.coerce(place, ty);
        }
        if matches!(self.declared(pointer.pointee)?.shape, Shape::Struct([])) {
            return Ok(self.b.zero(ty));
        }
        let mut parts = Vec::new();
        for position in 0..self.b.part_count(ty) {
            self.b.check_growth()?;
            parts.push(self.load(&self.part_pointer(pointer, position)?)?);
        }
        self.structure(ty, &parts)
    }

    pub(super) fn store(&mut self, pointer: &Pointer, value: ExprId) -> Read<()> {
        let variable = if let Root::Variable(variable) = pointer.root { Some(variable) } else { None };
        // A table has its value already.
        if variable.is_some_and(|variable| self.b[variable].storage == Storage::Const) {
            return Ok(());
        }
        let mut stores = Block::new();
        self.assignments(pointer, value, &mut stores)?;
        match variable.filter(|variable| self.b[*variable].storage == Storage::Buffer) {
            Some(buffer) => self.change_memory(buffer, stores),
            None => {
                stores.into_iter().for_each(|store| self.effect(store));
                Ok(())
            }
        }
    }

    /// Adds to `stores` what puts `value` where `pointer` points.
    pub fn assignments(&mut self, pointer: &Pointer, value: ExprId, stores: &mut Block) -> Read<()> {
        if pointer.is_fixed {
            return self.invalid("writes to memory that is only read");
        }
        let ty = self.value_type(pointer.pointee)?;
        let value = self.fit(value, ty)?;
        let Some(place) = self.place(pointer)? else {
            let value = self.keep(value);
            let is_empty = matches!(self.declared(pointer.pointee)?.shape, Shape::Struct([]));
            return (0..if is_empty { 0 } else { self.b.part_count(ty) }).try_for_each(|position| {
                self.b.check_growth()?;
                let part = self.copy_part(value, position);
                self.assignments(&self.part_pointer(pointer, position)?, part, stores)
            });
        };
        self.index_by_invocation(place);
        let value = self.coerce(value, self.b[place].ty)?;
        stores.push(Stmt::Expr(self.b.assign(place, value)));
        Ok(())
    }

    /// A control shader may write only its own vertex, and GLSL wants that to be spelled `gl_InvocationID`.
    fn index_by_invocation(&mut self, place: ExprId) {
        let b = &mut self.b;
        if b.stage != Stage::TessControl || !b.root(place).is_some_and(|root| b[root].is_per_vertex(b.stage))
        {
            return;
        }
        if let [.., vertex, _] = Vec::from_iter(b.path(place))[..]
            && let ExprKind::Index(_, index) = b[vertex].kind
        {
            let invocation = b.builtin_variable("gl_InvocationID", self.caps);
            b.rewrite(index, |b, _| b.var(invocation));
        }
    }

    pub(super) fn array_length(&mut self, operands: &[u32]) -> Read<ExprId> {
        let &[block, member] = operands else { return self.malformed() };
        let block = self.pointer(block)?;
        let array = self.whole_place(&self.part_pointer(&block, member)?)?;
        match self.b.types.as_array(self.b[array].ty) {
            Some(Array { length: None, .. }) => Ok(self.b.add(ExprKind::Length(array), Type::INT)),
            _ => self.mistyped(),
        }
    }
}
