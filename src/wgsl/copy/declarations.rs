//! Copies types, constants and global variables.

use super::{Copier, Global, Result};
use crate::wgsl::layout;
use crate::wgsl::repair::{half, stages};

use naga::{
    AddressSpace, Arena, ArraySize, Constant, Expression, GlobalVariable, Handle, Literal, MemoryDecorations,
    PredeclaredType, Scalar, ScalarKind, Span, StructMember, Type, TypeInner,
};
use std::num::NonZeroU32;

/// The most bytes in a value that isn't in a buffer. WGSL asks for 16 KiB.
const MAX_VALUE_SIZE: u32 = 1 << 20;
/// The most bytes of immediate data. WebGPU asks for 64.
const MAX_IMMEDIATE_SIZE: u32 = 4096;

impl Copier<'_, '_> {
    /// The copy of a type that is used at `at`.
    pub fn ty(&mut self, handle: Handle<Type>, at: Span) -> Result<Handle<Type>> {
        if let Some(copied) = self.types[handle.index()] {
            return Ok(copied);
        }
        let original = self.original;
        let predeclared = original.special_types.predeclared_types.iter().find(|(_, ty)| **ty == handle);
        let copied = match (predeclared, &original.types[handle].inner) {
            (Some((kind, _)), _) => {
                let mut kind = kind.clone();
                let (PredeclaredType::AtomicCompareExchangeWeakResult(scalar)
                | PredeclaredType::ModfResult { scalar, .. }
                | PredeclaredType::FrexpResult { scalar, .. }) = &mut kind;
                *scalar = self.scalar(*scalar, at)?;
                self.copy.module.generate_predeclared_type(kind)
            }
            (_, TypeInner::Struct { members, .. }) => {
                let span = original.types.get_span(handle);
                let member = |member: &StructMember| {
                    let binding = member.binding.as_ref().map(|b| stages::writable(b, self.entry.stage()));
                    Ok(StructMember {
                        name: member.name.clone(),
                        ty: self.ty(member.ty, span)?,
                        binding,
                        offset: 0,
                    })
                };
                let members = members.iter().map(member).collect::<Result<_>>()?;
                self.structure(original.types[handle].name.clone(), members, span)
            }
            (_, inner) => {
                let inner = self.inner(inner, at)?;
                self.intern(inner)
            }
        };
        self.types[handle.index()] = Some(copied);
        Ok(copied)
    }

    pub fn inner(&mut self, inner: &TypeInner, at: Span) -> Result<TypeInner> {
        let mut inner = inner.clone();
        match &mut inner {
            TypeInner::Scalar(scalar)
            | TypeInner::Atomic(scalar)
            | TypeInner::Vector { scalar, .. }
            | TypeInner::Matrix { scalar, .. }
            | TypeInner::ValuePointer { scalar, .. } => *scalar = self.scalar(*scalar, at)?,
            TypeInner::Pointer { base, .. } => *base = self.ty(*base, at)?,
            TypeInner::Array { base, size, .. } => {
                let base = self.ty(*base, at)?;
                return Ok(self.array(base, layout::length(self.original, *size)));
            }
            TypeInner::BindingArray { .. } => return self.unsupported("an array of bindings", at),
            _ => return self.unsupported("ray tracing or a cooperative matrix", at),
        }
        Ok(inner)
    }

    pub fn scalar(&self, scalar: Scalar, at: Span) -> Result<Scalar> {
        match (scalar.kind, scalar.width) {
            (ScalarKind::Sint | ScalarKind::Uint, 8) => self.unsupported("a 64-bit integer", at),
            _ => Ok(half::widen(scalar)),
        }
    }

    pub fn intern(&mut self, inner: TypeInner) -> Handle<Type> {
        self.copy.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// GLSL has its own layout rules, so the strides and offsets in the copy need only not overlap.
    pub fn array(&self, base: Handle<Type>, length: Option<u32>) -> TypeInner {
        let size = length.and_then(NonZeroU32::new).map_or(ArraySize::Dynamic, ArraySize::Constant);
        TypeInner::Array { base, size, stride: self.size(base) }
    }

    pub fn structure(
        &mut self,
        name: Option<String>,
        mut members: Vec<StructMember>,
        at: Span,
    ) -> Handle<Type> {
        let mut span = 0u32;
        for member in &mut members {
            member.offset = span;
            span = span.saturating_add(self.size(member.ty));
        }
        self.copy.module.types.insert(Type { name, inner: TypeInner::Struct { members, span } }, at)
    }

    fn size(&self, ty: Handle<Type>) -> u32 {
        self.copy.module.types[ty].inner.try_size(self.copy.module.to_ctx()).unwrap_or(u32::MAX)
    }

    /// The copy of the type of a variable or a value, which naga may write out in full.
    pub fn value_type(&mut self, ty: Handle<Type>, at: Span) -> Result<Handle<Type>> {
        if self.original.types[ty].inner.size(self.original.to_ctx()) > MAX_VALUE_SIZE {
            return self.over_limit(format!("this value is larger than {} MiB", MAX_VALUE_SIZE >> 20), at);
        }
        self.ty(ty, at)
    }

    /// The copy of a literal, a constant or a zero value.
    pub fn leaf(&mut self, leaf: &Expression, at: Span) -> Result<Expression> {
        Ok(match *leaf {
            Expression::Literal(Literal::F16(value)) => Expression::Literal(Literal::F32(value.to_f32())),
            Expression::Literal(literal) => self.scalar(literal.scalar(), at).map(|_| leaf.clone())?,
            Expression::ZeroValue(ty) => Expression::ZeroValue(self.value_type(ty, at)?),
            Expression::Constant(constant) => Expression::Constant(self.constant(constant)?),
            _ => return self.unsupported("this constant expression", at),
        })
    }

    /// Copies a whole constant expression from `arena`, handing each part to `append`.
    pub fn constant_tree(
        &mut self,
        arena: &Arena<Expression>,
        root: Handle<Expression>,
        append: &mut impl FnMut(&mut Self, Expression) -> Handle<Expression>,
    ) -> Result<Handle<Expression>> {
        let at = arena.get_span(root);
        self.count_operation(at)?;
        let copied = match &arena[root] {
            Expression::Compose { ty, components } => {
                let ty = self.value_type(*ty, at)?;
                let components = components.iter().map(|&part| self.constant_tree(arena, part, append));
                Expression::Compose { ty, components: components.collect::<Result<_>>()? }
            }
            &Expression::Splat { size, value } => {
                Expression::Splat { size, value: self.constant_tree(arena, value, append)? }
            }
            leaf => self.leaf(leaf, at)?,
        };
        Ok(append(self, copied))
    }

    pub(super) fn count_operation(&mut self, at: Span) -> Result<()> {
        self.operations += 1;
        if self.operations > super::MAX_OPERATIONS {
            return self
                .over_limit(format!("the stage has more than {} operations", super::MAX_OPERATIONS), at);
        }
        Ok(())
    }

    fn initialiser(&mut self, init: Handle<Expression>) -> Result<Handle<Expression>> {
        self.constant_tree(&self.original.global_expressions, init, &mut |copier, expression| {
            copier.copy.module.global_expressions.append(expression, Span::UNDEFINED)
        })
    }

    fn constant(&mut self, handle: Handle<Constant>) -> Result<Handle<Constant>> {
        if let Some(copied) = self.constants[handle.index()] {
            return Ok(copied);
        }
        let (Constant { name, ty, init }, span) =
            (&self.original.constants[handle], self.original.constants.get_span(handle));
        let copied = Constant { name: name.clone(), ty: self.ty(*ty, span)?, init: self.initialiser(*init)? };
        let copied = self.copy.module.constants.append(copied, span);
        self.constants[handle.index()] = Some(copied);
        Ok(copied)
    }

    /// The copy of a variable that is neither a texture nor a sampler.
    pub fn global(&mut self, handle: Global) -> Result<Global> {
        if let Some(&copied) = self.globals.get(&(handle, 0)) {
            return Ok(copied);
        }
        let original = self.original;
        let (variable, span) =
            (&original.global_variables[handle], original.global_variables.get_span(handle));
        let is_buffer = variable.binding.is_some() || variable.space == AddressSpace::Immediate;
        let size = original.types[variable.ty].inner.size(original.to_ctx());
        if variable.space == AddressSpace::Immediate && size > MAX_IMMEDIATE_SIZE {
            return self
                .over_limit(format!("the immediate data is larger than {MAX_IMMEDIATE_SIZE} bytes"), span);
        }
        let mut copied = variable.clone();
        if !is_buffer {
            copied.ty = self.value_type(variable.ty, span)?;
            copied.init = variable.init.map(|init| self.initialiser(init)).transpose()?;
        } else if layout::agrees(original, variable.ty, variable.space) {
            copied.ty = self.ty(variable.ty, span)?;
        } else {
            self.declare_words(handle, &mut copied)?;
        }
        let copied = self.copy.module.global_variables.append(copied, span);
        if let Some(binding) = variable.binding {
            self.copy.bindings.insert(binding, self.slots.slot(self.entry, handle, None)?.0);
        }
        self.copy.buffers.extend(is_buffer.then_some((handle, copied)));
        self.globals.insert((handle, 0), copied);
        Ok(copied)
    }

    /// A variable that the original doesn't have.
    pub fn new_global(&mut self, name: &str, space: AddressSpace, inner: TypeInner) -> Global {
        let variable = GlobalVariable {
            name: Some(name.to_owned()),
            space,
            binding: None,
            ty: self.intern(inner),
            init: None,
            memory_decorations: MemoryDecorations::empty(),
        };
        self.copy.module.global_variables.append(variable, Span::UNDEFINED)
    }
}
