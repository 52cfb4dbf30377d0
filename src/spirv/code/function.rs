//! Functions and calls.
//!
//! GLSL has no pointers, and can't pass a buffer or a part of one. So a function is read once for each set of global
//! variables, textures and samplers that it is given, and loses those parameters; only their indices are still passed.
//! A pointer to a local is an `inout` parameter, unless the local only holds the argument.

use crate::glsl::*;
use crate::spirv::declare::Shape;
use crate::spirv::reader::{Held, Item, Pointer, Reader, Root, Step};
use crate::spirv::words::Instruction;
use crate::spirv::{Id, Read};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::Op;
use std::rc::Rc;

/// The most words of code, and scalars of constants, that are read for one stage. Instances can multiply.
const MOST_WORK: usize = 1 << 23;

/// How an argument reaches a function.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Passed {
    Value,
    Reference,
    /// A pointer to a local that the caller has no more use for.
    Copy,
    /// The same pointer as the argument at this position.
    Again(usize),
    Pointer(Pointer),
    Read(Pointer),
    Sampled(Pointer, Pointer),
}

type Parameters<'m> = Vec<(Id, Item<'m>)>;

#[derive(Default)]
pub struct Instances<'m> {
    known: FxHashMap<(Id, Vec<Passed>), FunctionId>,
    /// Those whose bodies are still to be read, with their parameters.
    waiting: Vec<(Id, FunctionId, Parameters<'m>)>,
    work: usize,
}

impl Instances<'_> {
    pub fn spend(&mut self, work: usize, span: Span) -> Read<()> {
        self.work += work;
        match self.work {
            ..=MOST_WORK => Ok(()),
            _ => {
                Err(Problem::limit(span, "the number of words and constants in one stage's code", MOST_WORK))
            }
        }
    }
}

impl<'m> Reader<'_, 'm, '_> {
    /// Reads the function `entry` as `main`, and all that it calls.
    pub fn read_functions(&mut self, entry: Id) -> Read<()> {
        self.b.span = self.lines.whole;
        let main = self.instance(entry, Vec::new())?;
        if self.b[main].result != Type::Void {
            return self.invalid("is an entry point that returns a value");
        }
        (self.b[main].name, self.b.shader.main) = (self.b.names.intern("main"), Some(main));
        self.prepare_demotion();
        while let Some((id, function, parameters)) = self.instances.waiting.pop() {
            self.body.clear();
            parameters.into_iter().for_each(|(id, item)| _ = self.body.items.insert(id, item));
            self.read_body(id, function)?;
        }
        let Ok(order) = self.b.call_order([main]) else {
            return self.invalid("is part of a function that calls itself");
        };
        order.into_iter().for_each(|function| self.narrow_parameters(function));
        Ok(())
    }

    /// The instructions of the function `id`, from its `OpFunction` on.
    fn code(&self, id: Id) -> Read<impl Iterator<Item = Instruction<'m>> + use<'m>> {
        let module = self.module;
        let Some(&start) = module.index.functions.get(&id) else { return self.missing(id, "a function") };
        Ok(module.words.from(start).take_while(|instruction| instruction.op != Op::FunctionEnd))
    }

    fn read_body(&mut self, id: Id, function: FunctionId) -> Read<()> {
        self.b.span = self.lines.whole;
        let first =
            self.code(id)?.find(|instruction| instruction.op == Op::Label).and_then(|it| it.operands.first());
        let Some(&first) = first else { return self.unsupported("a function that another module defines") };
        self.find_tables(id)?;
        let result = self.b[function].result;
        self.read_blocks(id, first, result)?;
        std::mem::take(&mut self.body.sequence).finish_function(&mut self.b, function);
        self.declare_early_locals(function);
        Ok(())
    }

    /// Finds the locals that only ever hold one constant array. A compiler makes one wherever a table is indexed.
    fn find_tables(&mut self, function: Id) -> Read<()> {
        let is_table = |id: &Id| matches!(self.items.get(id), Some(Item::Constant(Type::Array(_), _)));
        // For each pointer into a local, that local; and how many of the pointer's uses leave the table as it is.
        let (mut roots, mut tables, mut work) =
            (FxHashMap::<Id, (Id, u32)>::default(), FxHashMap::default(), 0);
        for Instruction { op, operands, .. } in self.code(function)? {
            work += 1;
            let used = match (op, operands) {
                (Op::Variable, &[ty, id, _, ref init @ ..]) => {
                    let is_array = matches!(self.declared(ty), Ok(it) if matches!(it.shape, Shape::Pointer(_, to) if self.ty(to).is_ok_and(Type::is_array)));
                    if is_array && init.iter().all(is_table) {
                        roots.insert(id, (id, 0));
                        tables.extend(init.first().map(|table| (id, *table)));
                    }
                    continue;
                }
                // The variables come before any code.
                (Op::Store | Op::Load, _) if roots.is_empty() => break,
                _ if roots.is_empty() => continue,
                (Op::Store, &[pointer, value, ..])
                    if is_table(&value) && roots.get(&pointer).is_some_and(|it| it.0 == pointer) =>
                {
                    if *tables.entry(pointer).or_insert(value) != value {
                        continue;
                    }
                    pointer
                }
                (Op::AccessChain | Op::InBoundsAccessChain, &[_, id, base, ..]) => {
                    roots.extend(roots.get(&base).map(|it| (id, (it.0, 0))));
                    base
                }
                (Op::Load, &[_, _, pointer, ..]) => pointer,
                _ => continue,
            };
            roots.entry(used).and_modify(|it| it.1 += 1);
        }
        for (pointer, (root, harmless)) in roots {
            if harmless != self.module.uses(pointer) {
                tables.remove(&root);
            }
        }
        self.body.tables = tables;
        self.instances.spend(work, self.b.span)
    }

    /// Makes plain parameters of the references that `function` only reads. Its callees have had their turn.
    fn narrow_parameters(&mut self, function: FunctionId) {
        let b = &mut self.b;
        if b[function].parameters.iter().all(|id| b[*id].storage == Storage::Parameter(Direction::In)) {
            return;
        }
        let expressions = b.expressions_in(b[function].body.as_ref().expect("it has been read"));
        let targets = expressions.into_iter().flat_map(|id| b.written_operands(b[id].kind));
        let written = FxHashSet::from_iter(targets.filter_map(|target| b.root(target)));
        for parameter in b[function].parameters.clone().into_iter().filter(|id| !written.contains(id)) {
            b[parameter].storage = Storage::Parameter(Direction::In);
        }
    }

    pub(super) fn call_function(&mut self, ty: Id, id: Id, function: Id, arguments: &[Id]) -> Read<()> {
        let (mut passed, mut operands, mut references) = (Vec::new(), Vec::new(), FxHashMap::default());
        // glslang stores each argument in a variable just before the call.
        let mut copies = SmallVec::<[Option<ExprId>; 8]>::new();
        for &argument in arguments.iter().rev() {
            let copied = match self.body.items.get(&argument) {
                Some(Item::Pointer(pointer)) => self.copied_argument(argument, pointer),
                _ => None,
            };
            copies.push(copied.map(|it| self.take_declaration(it).unwrap_or_else(|| self.b.var(it))));
        }
        for (position, &argument) in arguments.iter().enumerate() {
            if let Some(copy) = copies.pop().flatten() {
                operands.push(copy);
                passed.push(Passed::Copy);
                continue;
            }
            passed.push(match self.item(argument)? {
                Item::Pointer(pointer) if self.is_local(&pointer) => {
                    match *references.entry(pointer.clone()).or_insert(position) {
                        first if first < position => Passed::Again(first),
                        _ => {
                            operands.push(self.whole_place(&pointer)?);
                            Passed::Reference
                        }
                    }
                }
                Item::Pointer(pointer) => Passed::Pointer(self.pass_indices(&pointer, &mut operands)?),
                Item::Read(pointer) if self.b.types.contents(self.ty(pointer.pointee)?).opaque => {
                    Passed::Read(self.pass_indices(&pointer, &mut operands)?)
                }
                Item::Sampled(texture, sampler) => Passed::Sampled(
                    self.pass_indices(&texture, &mut operands)?,
                    self.pass_indices(&sampler, &mut operands)?,
                ),
                _ => {
                    operands.push(self.value(argument)?);
                    Passed::Value
                }
            });
        }
        let callee = self.instance(function, passed)?;
        let parameters = self.b[callee].parameters.iter().map(|parameter| self.b[*parameter].ty);
        if !parameters.eq(self.b.types_of(&operands)) || self.b[callee].result != self.ty(ty)? {
            return self.mistyped();
        }
        let call = self.b.call(callee, &operands);
        if self.b[callee].result == Type::Void || self.module.uses(id) == 0 {
            self.effect(Stmt::Expr(call));
            return Ok(());
        }
        self.flush();
        self.define(ty, id, call, true)
    }

    fn is_local(&self, pointer: &Pointer) -> bool {
        matches!(pointer.root, Root::Variable(id) if matches!(self.b[id].storage, Storage::Local | Storage::Temporary | Storage::Parameter(_)))
    }

    /// `pointer` without the indices that aren't constant, which are added to `operands`.
    fn pass_indices(&mut self, pointer: &Pointer, operands: &mut Vec<ExprId>) -> Read<Pointer> {
        let mut pointer = pointer.clone();
        for step in pointer.path.iter_mut().filter(|step| !matches!(step, Step::Fixed(_))) {
            let index = self.index(&std::mem::replace(step, Step::Passed))?;
            operands.push(self.b.cast(index, Scalar::I32));
        }
        Ok(pointer)
    }

    /// The function `id`, for arguments that are `passed` so.
    fn instance(&mut self, id: Id, passed: Vec<Passed>) -> Read<FunctionId> {
        let key = (id, passed);
        if let Some(known) = self.instances.known.get(&key) {
            return Ok(*known);
        }
        let (mut result, mut declared) = (Type::Void, Vec::new());
        for Instruction { op, operands, .. } in self.code(id)?.take_while(|it| it.op != Op::Label) {
            self.instances.spend(1, self.b.span)?;
            match (op, operands) {
                (Op::Function, &[ty, ..]) if matches!(self.declared(ty)?, it if it.ty == Type::Void && matches!(it.shape, Shape::Simple)) =>
                    {}
                (Op::Function, &[ty, ..]) => result = self.value_type(ty)?,
                (Op::FunctionParameter, &[ty, id]) => declared.push((ty, id)),
                _ => {}
            }
        }
        if declared.len() != key.1.len() {
            return self.invalid("calls a function with the wrong number of arguments");
        }
        let (mut parameters, mut items) = (Vec::new(), Vec::<(Id, Item)>::new());
        for ((ty, id), passed) in declared.into_iter().zip(&key.1) {
            let mut parameter = |this: &mut Self, ty: Type, direction| {
                let variable =
                    Variable::new(this.identifier(id, "p"), ty, Storage::Parameter(direction), this.b.span);
                parameters.push(this.b.add_variable(variable));
                Held { variable: parameters[parameters.len() - 1], scope: 0 }
            };
            let mut receive = |this: &mut Self, pointer: &Pointer| {
                let mut pointer = pointer.clone();
                for step in pointer.path.iter_mut().filter(|step| **step == Step::Passed) {
                    *step = Step::Held(parameter(this, Type::INT, Direction::In));
                }
                Rc::new(pointer)
            };
            let item = match (passed, self.declared(ty)?.shape) {
                (Passed::Pointer(pointer), _) => Item::Pointer(receive(self, pointer)),
                (Passed::Read(pointer), _) => Item::Read(receive(self, pointer)),
                (Passed::Sampled(texture, sampler), _) => {
                    Item::Sampled(receive(self, texture), receive(self, sampler))
                }
                (Passed::Again(first), _) => items[*first].1.clone(),
                (Passed::Reference | Passed::Copy, Shape::Pointer(_, pointee)) => {
                    let direction = if *passed == Passed::Copy { Direction::In } else { Direction::InOut };
                    let root = Root::Variable(parameter(self, self.value_type(pointee)?, direction).variable);
                    Item::Pointer(Rc::new(Pointer {
                        root,
                        path: Default::default(),
                        pointee,
                        is_fixed: false,
                    }))
                }
                _ => Item::Held(parameter(self, self.value_type(ty)?, Direction::In)),
            };
            items.push((id, item));
        }
        let (name, span) = (self.identifier(id, "f"), self.b.span);
        let function =
            self.b.add_function(Function { name, parameters, result, precision: None, body: None, span });
        self.instances.waiting.push((id, function, items));
        self.instances.known.insert(key, function);
        Ok(function)
    }
}
