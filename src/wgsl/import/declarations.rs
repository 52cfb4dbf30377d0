//! Types, constants and global variables.

use super::values::Item;
use super::{Importer, Operand, Result};
use crate::glsl::*;
use crate::vulkan::slots::Descriptor;
use crate::vulkan::{Field, Placement};
use crate::{DiagnosticKind, Stage};
use naga::{
    AddressSpace, Expression, Handle, Literal, MemoryDecorations, ScalarKind, StorageAccess, TypeInner,
};
use rustc_hash::FxHashSet;

/// The most bytes in a value that isn't in a buffer. WGSL asks for 16 KiB.
const MOST_VALUE_BYTES: u32 = 1 << 20;
/// The most scalars in a zero that is written out where it is used.
const MOST_ZEROS: u64 = 32;

pub fn scalar(scalar: naga::Scalar) -> Scalar {
    use Scalar::*;
    let by_width = match scalar.kind {
        ScalarKind::Bool => return Bool,
        ScalarKind::Sint | ScalarKind::AbstractInt => [I16, I32, I64],
        ScalarKind::Uint => [U16, U32, U64],
        ScalarKind::Float | ScalarKind::AbstractFloat => [F16, F32, F64],
    };
    by_width[usize::from(scalar.width / 4)]
}

pub fn access_flags(access: StorageAccess) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::READONLY, access == StorageAccess::LOAD);
    flags.set(Flags::WRITEONLY, access == StorageAccess::STORE);
    flags
}

impl Importer<'_, '_> {
    pub fn ty(&mut self, handle: Handle<naga::Type>) -> Result<Type> {
        if let Some(known) = self.types[handle.index()] {
            return Ok(known);
        }
        let original = &self.module.types[handle];
        let ty = match original.inner {
            TypeInner::Scalar(own) | TypeInner::Atomic(own) => Type::vector(scalar(own), 1),
            TypeInner::Vector { size, scalar: own } => Type::vector(scalar(own), size.into()),
            TypeInner::Matrix { columns, rows, scalar: own } => {
                Type::matrix(scalar(own), columns.into(), rows.into())
            }
            TypeInner::Array { base, size, .. } => {
                let length = match size.resolve(self.module.to_ctx()) {
                    Ok(naga::proc::IndexableLength::Known(length)) => Some(length),
                    _ => None,
                };
                let element = self.ty(base)?;
                self.b.types.array(element, length)
            }
            TypeInner::Struct { ref members, .. } => {
                let span =
                    super::locate(self.base, self.module.types.get_span(handle)).unwrap_or(self.b.span);
                let (name, members) =
                    (self.identifier(original.name.as_deref()), self.members(members, span)?);
                Type::Struct(self.b.types.add_struct(Struct { name, kind: StructKind::Plain, members, span }))
            }
            TypeInner::Image { dim, arrayed, class } => self.texture_type(dim, arrayed, class)?,
            TypeInner::Sampler { .. } => Type::Separate(Separate::Sampler),
            TypeInner::BindingArray { .. } => return self.unsupported("this use of a binding array"),
            _ => return self.unsupported("ray tracing or a cooperative matrix"),
        };
        crate::vulkan::check_type(&self.b, ty)?;
        self.types[handle.index()] = Some(ty);
        Ok(ty)
    }

    fn members(&mut self, members: &[naga::StructMember], span: Span) -> Result<Vec<Member>> {
        let mut taken = FxHashSet::default();
        let import = |member: &naga::StructMember| {
            let mut name = self.identifier(member.name.as_deref());
            while !taken.insert(name) {
                name = self.b.names.another(name);
            }
            Ok(Member { name, ty: self.ty(member.ty)?, qualifiers: Qualifiers::default(), span })
        };
        members.iter().map(import).collect()
    }

    /// The type of a variable or a value, which may be written out in full.
    pub fn value_type(&mut self, handle: Handle<naga::Type>) -> Result<Type> {
        if self.module.types[handle].inner.size(self.module.to_ctx()) > MOST_VALUE_BYTES {
            return Err(Problem::limit(self.b.span, "the size in bytes of this value", MOST_VALUE_BYTES));
        }
        self.ty(handle)
    }

    pub fn literal(&mut self, literal: Literal) -> ExprId {
        let value = match literal {
            Literal::Bool(value) => Value::Bool(value),
            Literal::F16(value) => Value::Float(value.into()),
            Literal::F32(value) => Value::Float(value.into()),
            Literal::F64(value) | Literal::AbstractFloat(value) => Value::Float(value),
            Literal::I16(value) => Value::Int(value.into()),
            Literal::U16(value) => Value::Int(value.into()),
            Literal::I32(value) => Value::Int(value.into()),
            Literal::U32(value) => Value::Int(value.into()),
            Literal::I64(value) | Literal::AbstractInt(value) => Value::Int(value),
            Literal::U64(value) => Value::Int(value as i64),
        };
        self.b.literal(value, scalar(literal.scalar()))
    }

    /// A constant expression, which naga has reduced to literals and constructors.
    pub fn constant(&mut self, arena: &naga::Arena<Expression>, root: Operand) -> Result<ExprId> {
        self.count_operation()?;
        Ok(match arena[root] {
            Expression::Literal(literal) => self.literal(literal),
            Expression::ZeroValue(ty) => self.value_type(ty).map(|ty| self.b.zero(ty))?,
            Expression::Compose { ty, ref components } => {
                let ty = self.value_type(ty)?;
                let parts =
                    components.iter().map(|part| self.constant(arena, *part)).collect::<Result<Vec<_>>>()?;
                self.b.construct(ty, &parts)
            }
            Expression::Splat { size, value } => {
                self.constant(arena, value).map(|it| self.splat(it, size.into()))?
            }
            Expression::Constant(handle) => {
                if let Some(table) = self.constants.get(&handle) {
                    return Ok(self.b.copy(*table));
                }
                let naga::Constant { ref name, init, .. } = self.module.constants[handle];
                let value = self.constant(&self.module.global_expressions, init)?;
                if self.b[value].ty.value().is_some() {
                    return Ok(value);
                }
                let table = self.table(name.as_deref(), value);
                self.constants.insert(handle, table);
                self.b.copy(table)
            }
            _ => return self.unsupported("this constant expression"),
        })
    }

    /// A use of a new `const` that holds `value`, so that it is written once.
    pub fn table(&mut self, name: Option<&str>, value: ExprId) -> ExprId {
        let Some(scalars) = self.b.fold(value) else { return self.hold(name, value) };
        let variable = self.variable(name, self.b[value].ty, Storage::Const);
        let table =
            self.b.add_global(Variable { init: Some(value), value: Some(scalars[..].into()), ..variable });
        self.b.var(table)
    }

    pub fn zero(&mut self, ty: Handle<naga::Type>) -> Result<ExprId> {
        let ty = self.value_type(ty)?;
        if self.b.types.contents(ty).components <= MOST_ZEROS {
            return Ok(self.b.zero(ty));
        }
        let zero =
            *self.zeros.entry(ty).or_insert_with(|| self.b.new_global("glfit_zero", ty, Storage::Private));
        self.fixed.insert(zero);
        Ok(self.b.var(zero))
    }

    /// A variable's initialiser. The lowering writes zeros more briefly.
    pub fn initialiser(
        &mut self,
        arena: &naga::Arena<Expression>,
        init: Option<Operand>,
    ) -> Result<Option<ExprId>> {
        let init = init.filter(|init| !matches!(arena[*init], Expression::ZeroValue(_)));
        init.map(|init| self.constant(arena, init)).transpose()
    }

    /// The resource that `handle` is, or else the pointer to it.
    pub fn global(&mut self, handle: Handle<naga::GlobalVariable>) -> Result<Item> {
        if let Some(known) = self.globals.get(&handle) {
            return Ok(known.clone());
        }
        let (original, user) = (&self.module.global_variables[handle], self.b.span);
        self.at(self.module.global_variables.get_span(handle));
        let (own, length) = self.element_type(original)?;
        let (storage, ty) = match original.space {
            AddressSpace::Private => (Storage::Private, self.value_type(own)?),
            AddressSpace::WorkGroup if self.b.stage != Stage::Compute => {
                let message = "only a compute shader has workgroup memory";
                return Err(Problem::error(DiagnosticKind::Semantic, self.b.span, message));
            }
            AddressSpace::WorkGroup => (Storage::Shared, self.value_type(own)?),
            AddressSpace::Handle => (Storage::Uniform, self.ty(own)?),
            AddressSpace::Uniform | AddressSpace::Immediate => (Storage::Uniform, self.block(original, own)?),
            AddressSpace::Storage { .. } => (Storage::Buffer, self.block(original, own)?),
            _ => return self.unsupported("a variable in this address space"),
        };
        let whole = length.map_or(ty, |length| self.b.types.array(ty, length));
        let mut variable = self.variable(original.name.as_deref(), whole, storage);
        variable.init = self.initialiser(&self.module.global_expressions, original.init)?;
        let (inner, qualifiers) = (&self.module.types[own].inner, &mut variable.qualifiers);
        if let AddressSpace::Storage { access } = original.space {
            qualifiers.flags = access_flags(access);
        } else if let TypeInner::Image { class: naga::ImageClass::Storage { format, access }, .. } = *inner {
            qualifiers.flags = access_flags(access);
            qualifiers.layout.set(self.format(format)?, 0);
        }
        if original.memory_decorations.contains(MemoryDecorations::VOLATILE) {
            qualifiers.flags |= Flags::VOLATILE;
        }
        qualifiers.flags.set(Flags::COHERENT, !original.memory_decorations.is_empty());
        let id = self.b.add_global(variable);
        self.b.atomic_variables.extend(holds_atomics(self.module, own).then_some(id));

        if let Some(naga::ResourceBinding { group, binding }) = original.binding {
            let name = original.name.clone().unwrap_or_default();
            self.declarations.descriptors.insert(id, Descriptor { group, binding, name, length });
        }
        self.declarations
            .zeroed
            .extend((storage == Storage::Shared && self.options.zero_initialise).then_some(id));
        let is_block = self.b.types.block(ty).is_some();
        let wraps = is_block && self.own_members(own).is_none();
        if is_block {
            let mut placement = self.placement(own);
            if wraps {
                placement = Placement::Struct(vec![Field { name: String::new(), offset: 0, placement }]);
            }
            self.declarations.layouts.push((id, placement));
            self.declarations.sizes.insert(id, inner.size(self.module.to_ctx()));
        }
        let item = match length {
            Some(_) => Item::Bindings(id, wraps),
            None if ty.is_opaque() => Item::Resource(id, None),
            None => {
                let place = self.b.var(id);
                Item::Settled(if wraps { self.b.part(place, 0) } else { place })
            }
        };
        self.globals.insert(handle, item.clone());
        self.b.span = user;
        Ok(item)
    }

    /// The members of a structure that ends in an array of run-time length, which only a block may have.
    fn own_members(&self, ty: Handle<naga::Type>) -> Option<&[naga::StructMember]> {
        match &self.module.types[ty].inner {
            inner @ TypeInner::Struct { members, .. } if inner.is_dynamically_sized(&self.module.types) => {
                Some(members)
            }
            _ => None,
        }
    }

    /// The block for a buffer. It has the whole value as its one member, so that this can be loaded and stored.
    fn block(&mut self, original: &naga::GlobalVariable, own: Handle<naga::Type>) -> Result<Type> {
        let (ty, span) = (self.ty(own)?, self.b.span);
        let members = match self.own_members(own) {
            Some(_) => self.b.types.members(ty).to_vec(),
            None => vec![Member {
                name: self.b.names.intern("value"),
                ty,
                qualifiers: Qualifiers::default(),
                span,
            }],
        };
        let name = self.identifier(Some(&format!("{}_block", original.name.as_deref().unwrap_or_default())));
        Ok(Type::Struct(self.b.types.add_struct(Struct { name, kind: StructKind::Block, members, span })))
    }

    fn placement(&self, ty: Handle<naga::Type>) -> Placement {
        match self.module.types[ty].inner {
            TypeInner::Matrix { rows, scalar, .. } => Placement::Matrix {
                stride: u32::from(rows).next_power_of_two() * u32::from(scalar.width),
                row_major: false,
            },
            TypeInner::Array { base, stride, .. } => {
                Placement::Array { stride, element: self.placement(base).into() }
            }
            TypeInner::Struct { ref members, .. } => {
                let field = |member: &naga::StructMember| Field {
                    name: member.name.clone().unwrap_or_default(),
                    offset: member.offset,
                    placement: self.placement(member.ty),
                };
                Placement::Struct(members.iter().map(field).collect())
            }
            _ => Placement::Dense,
        }
    }
}

fn holds_atomics(module: &naga::Module, ty: Handle<naga::Type>) -> bool {
    match module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => holds_atomics(module, base),
        TypeInner::Struct { ref members, .. } => members.iter().any(|it| holds_atomics(module, it.ty)),
        _ => false,
    }
}
