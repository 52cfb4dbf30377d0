//! The state of one stage as it is read, and what each ID has become.

use super::code::{Body, Instances};
use super::declare::{Constant, Declared, Globals};
use super::id_map::IdMap;
use super::lines::Lines;
use super::module::{Module, Set, Target};
use super::words::Instruction;
use super::{Id, Read};
use crate::glsl::*;
use crate::vulkan::{self, Declarations};
use crate::{Caps, DiagnosticKind, Options};
use smallvec::SmallVec;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};
use std::rc::Rc;

/// A local that holds one value for as long as that is needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Held {
    pub variable: VarId,
    /// The scope of its declaration.
    pub scope: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Variable(VarId),
    /// A variable that is a built-in or a block of them. Only those that are used are declared.
    Builtin(Id),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Fixed(u32),
    Held(Held),
    /// An index that is read from memory that never changes.
    Read(Rc<Pointer>),
    /// In the key of a function's instance, an index that is passed as an argument.
    Passed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub root: Root,
    pub path: SmallVec<[Step; 3]>,
    /// The type that it points to.
    pub pointee: Id,
    /// Whether what it points to never changes.
    pub is_fixed: bool,
}

#[derive(Clone)]
pub enum Item<'m> {
    Constant(Type, Constant<'m>),
    Held(Held),
    /// A value with one use, which takes its expression. It has the depth of that.
    Pending(ExprId, u32),
    Pointer(Rc<Pointer>),
    /// What a fixed pointer points to, which is read where it is used. Textures and samplers are such.
    Read(Rc<Pointer>),
    /// A texture and a sampler.
    Sampled(Rc<Pointer>, Rc<Pointer>),
    /// An image, the coordinates of one of its texels, and its sample if it has several.
    Texel(Rc<Pointer>, Id, Id),
    /// A global variable that nothing has used yet: the position of its instruction, and its line.
    Undeclared(usize, Span),
    /// A type or a constant that GL lacks, which matters only if it is used.
    Refused(Rc<Problem>),
}

pub struct Reader<'r, 'm, 'a> {
    pub b: Builder<'r>,
    pub module: &'m Module<'m>,
    pub caps: &'r Caps,
    pub options: &'r Options,
    pub lines: Lines<'r, 'a>,
    /// The instruction that is being read.
    pub current: Instruction<'m>,
    pub types: IdMap<Declared<'m>>,
    /// The items outside functions.
    pub items: IdMap<Item<'m>>,
    pub globals: Globals,
    pub declarations: Declarations,
    pub instances: Instances<'m>,
    /// The function that is being read.
    pub body: Body<'m>,
}

impl<'m> Reader<'_, 'm, '_> {
    /// The error for an instruction that breaks the specification's rules.
    #[cold]
    pub fn invalid<T>(&self, fault: &str) -> Read<T> {
        let Instruction { op, at, .. } = self.current;
        let message = format!("the SPIR-V is invalid: `Op{op:?}` at byte {} {fault}", at * 4);
        Err(Problem::error(DiagnosticKind::Semantic, self.b.span, message).note("`spirv-val` may say more"))
    }

    pub fn malformed<T>(&self) -> Read<T> {
        self.invalid("has the wrong operands")
    }

    pub fn mistyped<T>(&self) -> Read<T> {
        self.invalid("has an operand or a result of the wrong type")
    }

    #[cold]
    pub fn unsupported<T>(&self, what: &str) -> Read<T> {
        Err(vulkan::unsupported(self.b.span, what))
    }

    #[cold]
    pub fn over_limit<T>(&self, what: &str, limit: impl std::fmt::Display) -> Read<T> {
        Err(Problem::limit(self.b.span, what, limit))
    }

    /// The error for an ID that isn't the `wanted` kind of thing.
    #[cold]
    pub fn missing<T>(&self, id: Id, wanted: &str) -> Read<T> {
        match self.items.get(&id) {
            Some(Item::Refused(problem)) => Err(problem.moved_to(self.b.span)),
            _ => self.invalid(&format!("needs {wanted}, which %{id} isn't")),
        }
    }

    #[inline]
    pub fn item(&mut self, id: Id) -> Read<Item<'m>> {
        match self.body.items.get(&id).or_else(|| self.items.get(&id)) {
            Some(&Item::Undeclared(at, span)) => self.declare_global(at, span),
            Some(Item::Refused(_)) | None => self.missing(id, "a value that is defined before it"),
            Some(item) => Ok(item.clone()),
        }
    }

    /// An identifier like the author's name for `target`, or else `fallback` with its number.
    pub fn identifier(&mut self, target: impl Into<Target>, fallback: &str) -> Name {
        let target = target.into();
        let name = self.module.borrow_name(target).unwrap_or_default();
        // glslang puts a function's parameters in its name.
        let name = &name[..name.bytes().position(|byte| byte == b'(').unwrap_or(name.len())];
        vulkan::code::identifier(self.b.names, name)
            .unwrap_or_else(|| self.b.names.numbered(fallback, target.1.unwrap_or(target.0) as usize))
    }

    /// Follows the instructions that only say where the code came from. Returns whether this is one.
    #[inline]
    pub fn follow_line(&mut self, Instruction { op, operands, .. }: Instruction) -> bool {
        matches!(op, Op::Line | Op::NoLine | Op::Nop | Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && self.follow_debug_info(op, operands)
    }

    fn follow_debug_info(&mut self, op: Op, operands: &[u32]) -> bool {
        match (op, operands) {
            (Op::Line, &[file, line, _]) => self.b.span = self.lines.span(self.module, file, line),
            (Op::NoLine, _) => self.b.span = self.lines.whole,
            (Op::Nop, _) => {}
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, id, set, number, ref rest @ ..]) => {
                match (self.module.index.sets.get(&set), DebugOp::from_u32(number), rest) {
                    (Some(Set::ShaderDebugInfo), Some(DebugOp::DebugSource), [file, text @ ..]) => {
                        self.lines.debug_sources.insert(id, *file);
                        self.lines.debug_texts.extend(text.first().map(|text| (*file, *text)));
                    }
                    (Some(Set::ShaderDebugInfo), Some(DebugOp::DebugLine), &[source, line, ..]) => {
                        if let (Some(&file), Ok(line)) =
                            (self.lines.debug_sources.get(&source), self.integer(line))
                        {
                            self.b.span = self.lines.span(self.module, file, line as u32);
                        }
                    }
                    (Some(Set::ShaderDebugInfo | Set::NonSemantic), ..) => {}
                    _ => return false,
                }
            }
            _ => return false,
        }
        true
    }
}
