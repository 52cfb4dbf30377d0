//! What a module has outside its functions: types, constants and variables.
//!
//! Types and scalar constants are read in the module's order, since each may depend on any before it. A variable,
//! and a large constant, is declared only when something uses it.

mod builtins;
mod constants;
mod finish;
mod types;
mod variables;

pub use constants::Constant;
pub use types::{Declared, Shape};

use super::reader::{Item, Reader};
use super::words::HEADER_WORDS;
use super::{Id, Read};
use crate::DiagnosticKind;
use crate::glsl::*;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Op};
use std::rc::Rc;

/// What has been declared so far.
#[derive(Default)]
pub struct Globals {
    /// Plain structs by their names and members, since a module repeats one for each layout.
    structs: FxHashMap<(Name, Vec<(Name, Type)>), StructId>,
    /// The `const` that holds each array or struct constant.
    tables: FxHashMap<Id, VarId>,
    /// The direction and the type of each variable that is a built-in or a block of them.
    pub builtin_roots: FxHashMap<Id, (Storage, Id)>,
    builtins: FxHashMap<(BuiltIn, Storage), VarId>,
    /// The constant that overrides the execution mode.
    work_group_size: Option<Id>,
    /// The inputs, outputs and resources, and the scalars in them.
    connections: (u64, u64),
    /// What `main` does first.
    pub prologue: Block,
    /// The images and buffers that are read, and those that are written.
    pub read: FxHashSet<VarId>,
    pub written: FxHashSet<VarId>,
    /// Whether a barrier orders the accesses to buffers or images.
    pub orders_memory: bool,
    /// Whether an operation may not be fused with others, on a target that can't say so.
    pub lacks_precise: bool,
    /// Whether no operation may assume that its floats are finite.
    pub preserves_nan: bool,
    /// The flag of a fragment that runs on as a helper.
    pub demoted: Option<VarId>,
}

impl Reader<'_, '_, '_> {
    pub fn read_globals(&mut self) -> Read<()> {
        for instruction in self.module.words.from(HEADER_WORDS).take_while(|it| it.op != Op::Function) {
            self.current = instruction;
            let (id, result) = match (instruction.op, instruction.operands) {
                (Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate, _) => continue,
                _ if self.follow_line(instruction) => continue,
                (op, &[id, ref operands @ ..]) if op.is_type() => (id, self.declare_type(op, id, operands)),
                (Op::Variable, &[_, id, ..]) => {
                    (id, self.name_global(id, Item::Undeclared(instruction.at, self.b.span)))
                }
                (op, &[ty, id, ref operands @ ..]) if op.is_constant() || op == Op::Undef => {
                    (id, self.declare_constant(op, ty, id, operands))
                }
                (op @ Op::UntypedVariableKHR, &[_, id, ..]) => (id, self.unsupported(&format!("`Op{op:?}`"))),
                _ => continue,
            };
            match result {
                Err(problem)
                    if matches!(problem.kind(), DiagnosticKind::Unsupported | DiagnosticKind::Limit) =>
                {
                    if !self.items.contains_key(&id) {
                        self.items.insert(id, Item::Refused(Rc::new(problem)));
                    }
                }
                result => result?,
            }
            self.b.check_growth()?;
        }
        Ok(())
    }
}

impl<'m> Reader<'_, 'm, '_> {
    /// Each ID is defined once, and before its uses, so that nothing can contain itself.
    fn name_global(&mut self, id: Id, item: Item<'m>) -> Read<()> {
        match self.items.insert(id, item) {
            None => Ok(()),
            Some(_) => self.invalid(&format!("defines %{id} again")),
        }
    }
}
