//! Types, and the layouts that their decorations give them.

use crate::glsl::*;
use crate::spirv::module::Target;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use crate::vulkan::{Field, Placement};
use rustc_hash::FxHashSet;
use spirv::{Decoration, Op, StorageClass};

#[derive(Clone, Copy)]
pub struct Declared<'m> {
    /// `Void` for a pointer or a function. A block is a plain struct here.
    pub ty: Type,
    pub shape: Shape<'m>,
}

#[derive(Clone, Copy)]
pub enum Shape<'m> {
    Simple,
    /// A vector, a matrix or an array, with the type of its parts.
    Repeated(Id),
    Struct(&'m [Id]),
    Pointer(StorageClass, Id),
    /// A storage image, with its format if it states one.
    Image(Option<Key>),
}

/// The formats from number 1 on.
#[rustfmt::skip]
const FORMATS: [Key; 39] = {
    use Key::*;
    [
        Rgba32f, Rgba16f, R32f, Rgba8, Rgba8Snorm, Rg32f, Rg16f, R11fG11fB10f, R16f, Rgba16, Rgb10A2, Rg16, Rg8, R16, R8,
        Rgba16Snorm, Rg16Snorm, Rg8Snorm, R16Snorm, R8Snorm, Rgba32i, Rgba16i, Rgba8i, R32i, Rg32i, Rg16i, Rg8i, R16i, R8i,
        Rgba32ui, Rgba16ui, Rgba8ui, R32ui, Rgb10A2ui, Rg32ui, Rg16ui, Rg8ui, R16ui, R8ui,
    ]
};

impl<'m> Reader<'_, 'm, '_> {
    #[inline]
    pub fn declared(&self, id: Id) -> Read<Declared<'m>> {
        self.types.get(&id).map_or_else(|| self.missing(id, "a type"), |declared| Ok(*declared))
    }

    pub fn ty(&self, id: Id) -> Read<Type> {
        Ok(self.declared(id)?.ty)
    }

    /// A type that a GLSL variable can have and be assigned.
    #[inline]
    pub fn value_type(&self, id: Id) -> Read<Type> {
        match self.types.get(&id) {
            Some(&Declared { ty: ty @ Type::Value(_), .. }) => Ok(ty),
            _ => self.aggregate_type(id),
        }
    }

    fn aggregate_type(&self, id: Id) -> Read<Type> {
        let Declared { ty, shape } = self.declared(id)?;
        let contents = self.b.types.contents(ty);
        match shape {
            Shape::Pointer(..) => self.unsupported("a pointer that is stored or chosen at run time"),
            _ if contents.opaque => {
                self.unsupported("a texture or a sampler that is stored or chosen at run time")
            }
            _ if ty == Type::Void || contents.unsized_array => self.mistyped(),
            _ if contents.components > limits::COMPONENTS => {
                self.over_limit("the number of scalars in a value", limits::COMPONENTS)
            }
            _ => Ok(ty),
        }
    }

    /// The type of a part of `id`. A struct needs to know which.
    pub fn part_type(&self, id: Id, position: Option<u32>) -> Read<Id> {
        match (self.declared(id)?.shape, position) {
            (Shape::Repeated(part), _) => Ok(part),
            (Shape::Struct(members), Some(at)) if (at as usize) < members.len() => Ok(members[at as usize]),
            _ => self.invalid("names a part that its operand lacks"),
        }
    }

    /// `id` without its arrays.
    pub fn base_type(&self, mut id: Id) -> Read<Id> {
        while self.ty(id)?.is_array() {
            id = self.part_type(id, None)?;
        }
        Ok(id)
    }

    pub(super) fn declare_type(&mut self, op: Op, id: Id, operands: &'m [u32]) -> Read<()> {
        use Scalar::*;
        let scalar = |scalar| (Type::vector(scalar, 1), Shape::Simple);
        let (ty, shape) = match (op, operands) {
            (Op::TypeVoid | Op::TypeFunction, _) => (Type::Void, Shape::Simple),
            (Op::TypeBool, _) => scalar(Bool),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed @ (0 | 1)]) => scalar(
                [[U8, I8], [U16, I16], [U32, I32], [U64, I64]][bits.ilog2() as usize - 3][signed as usize],
            ),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar([F16, F32, F64][bits.ilog2() as usize - 4]),
            (Op::TypeVector | Op::TypeMatrix, &[part, count @ 2..=4]) => match (op, self.ty(part)?.value()) {
                (Op::TypeVector, Some(ValueType { scalar, rows: 1, .. })) => {
                    (Type::vector(scalar, count as u8), Shape::Repeated(part))
                }
                (Op::TypeMatrix, Some(ValueType { scalar, columns: 1, rows: rows @ 2.. }))
                    if scalar.is_float() =>
                {
                    (Type::matrix(scalar, count as u8, rows), Shape::Repeated(part))
                }
                _ => return self.mistyped(),
            },
            (Op::TypeArray, &[element, length]) => match self.integer(length)? {
                ..=0 => return self.invalid("has a length that isn't positive"),
                length => self.array_type(element, Some(u32::try_from(length).unwrap_or(u32::MAX)))?,
            },
            (Op::TypeRuntimeArray, &[element]) => self.array_type(element, None)?,
            (Op::TypeStruct, members) => (self.struct_type(id, members)?, Shape::Struct(members)),
            (Op::TypeForwardPointer, _) => return self.unsupported("a physical pointer"),
            (Op::TypePointer, &[class, pointee]) => match StorageClass::from_u32(class) {
                Some(StorageClass::PhysicalStorageBuffer) => return self.unsupported("a physical pointer"),
                Some(class) => (Type::Void, Shape::Pointer(class, self.declared(pointee).map(|_| pointee)?)),
                None => return self.malformed(),
            },
            (Op::TypeSampler, _) => (Type::Separate(Separate::Sampler), Shape::Simple),
            (Op::TypeImage, _) => self.image_type(operands)?,
            (Op::TypeSampledImage, &[image]) => match self.ty(image)? {
                Type::Separate(Separate::Texture(texture)) => (Type::Sampler(texture), Shape::Simple),
                _ => return self.mistyped(),
            },
            _ => return self.unsupported(&format!("this `Op{op:?}`")),
        };
        crate::vulkan::check_type(&self.b, ty)?;
        match self.types.insert(id, Declared { ty, shape }) {
            None => Ok(()),
            Some(_) => self.invalid(&format!("defines %{id} again")),
        }
    }

    /// The type of an element or a member.
    fn inner_type(&self, id: Id) -> Read<Type> {
        match self.ty(id)? {
            Type::Void => self.unsupported("a pointer inside an array or a structure"),
            ty => Ok(ty),
        }
    }

    fn array_type(&mut self, element: Id, length: Option<u32>) -> Read<(Type, Shape<'m>)> {
        let ty = self.inner_type(element)?;
        Ok((self.b.types.array(ty, length), Shape::Repeated(element)))
    }

    fn struct_type(&mut self, id: Id, member_types: &[Id]) -> Read<Type> {
        let (mut members, mut taken) = (Vec::new(), FxHashSet::default());
        for (position, member) in (0..).zip(member_types) {
            let (mut name, ty) =
                (self.identifier(Target(id, Some(position)), "m"), self.inner_type(*member)?);
            let contents = self.b.types.contents(ty);
            if contents.opaque {
                return self.unsupported("a texture or a sampler inside a structure");
            }
            let is_tail = position as usize + 1 == member_types.len()
                && self
                    .b
                    .types
                    .as_array(ty)
                    .is_some_and(|it| !self.b.types.contents(it.element).unsized_array);
            if contents.unsized_array && !is_tail {
                return self.unsupported("an array of run-time length that isn't a block's own last member");
            }
            if !taken.insert(name) {
                name = self.b.names.another(name);
                taken.insert(name);
            }
            members.push((name, ty));
        }
        // GLSL has no empty struct.
        if members.is_empty() {
            members.push((self.b.names.intern("unused"), Type::INT));
        }
        let (name, span) = (self.identifier(id, "S"), self.b.span);
        let id = self.globals.structs.entry((name, members)).or_insert_with_key(|(_, members)| {
            let member = |&(name, ty)| Member { name, ty, qualifiers: Qualifiers::default(), span };
            self.b.types.add_struct(Struct {
                name,
                kind: StructKind::Plain,
                members: members.iter().map(member).collect(),
                span,
            })
        });
        Ok(Type::Struct(*id))
    }

    /// Whether a texture holds depths is left out, since only the instructions that use it decide that.
    fn image_type(&self, operands: &[u32]) -> Read<(Type, Shape<'m>)> {
        use spirv::Dim::*;
        let &[texel, dim, _, arrayed @ (0 | 1), samples @ (0 | 1), sampled, format, ..] = operands else {
            return self.malformed();
        };
        let scalar = match self.ty(texel)? {
            ty @ (Type::FLOAT | Type::INT | Type::UINT) => ty.scalar().expect("it is a scalar"),
            _ => return self.unsupported("an image whose texels aren't 32-bit numbers"),
        };
        let dim = match (spirv::Dim::from_u32(dim), arrayed, samples) {
            (Some(DimSubpassData), 0, 0) => {
                return Ok((Type::Separate(Separate::SubpassInput(scalar)), Shape::Simple));
            }
            (Some(DimSubpassData), ..) => return self.unsupported("a multisampled subpass input"),
            (Some(Dim1D), _, 0) => Dim::D1,
            (Some(Dim2D), _, 0) => Dim::D2,
            (Some(Dim2D), _, _) => Dim::Multisample,
            (Some(Dim3D), 0, 0) => Dim::D3,
            (Some(DimCube), _, 0) => Dim::Cube,
            (Some(DimRect), 0, 0) => Dim::Rect,
            (Some(DimBuffer), 0, 0) => Dim::Buffer,
            _ => return self.unsupported("an image of this shape"),
        };
        let texture = Texture { dim, arrayed: arrayed == 1, shadow: false, scalar };
        if sampled != 2 {
            return Ok((Type::Separate(Separate::Texture(texture)), Shape::Simple));
        }
        match format
            .checked_sub(1)
            .map(|at| FORMATS.get(at as usize).filter(|key| key.kind() == KeyKind::Format(scalar)))
        {
            Some(None) => self.unsupported("an image whose format doesn't suit its texels' type"),
            format => Ok((Type::Image(texture), Shape::Image(format.flatten().copied()))),
        }
    }

    /// The layout of the type `id`. The `member` that it is in has a matrix's decorations.
    pub(super) fn placement(&self, id: Id, member: Target) -> Read<Placement> {
        let Declared { ty, shape } = self.declared(id)?;
        let width = self.b.types.base(ty).scalar().map_or(1, |scalar| (scalar.bits() / 8).min(4));
        let bytes = |target: Target, decoration, width: u32| match self.module.decoration(target, decoration)
        {
            Some(bytes) if bytes.is_multiple_of(width) && (bytes > 0 || decoration == Decoration::Offset) => {
                Ok(bytes)
            }
            _ => self.invalid(&format!("declares a block with a part that lacks a proper `{decoration:?}`")),
        };
        Ok(match shape {
            Shape::Struct(members) => {
                let field = |(position, ty): (u32, &Id)| {
                    let member = Target(id, Some(position));
                    Ok(Field {
                        name: self.module.name_of(member).unwrap_or_else(|| format!("_{position}")),
                        offset: bytes(member, Decoration::Offset, self.alignment(self.ty(*ty)?))?,
                        placement: self.placement(*ty, member)?,
                    })
                };
                Placement::Struct((0..).zip(members).map(field).collect::<Read<_>>()?)
            }
            Shape::Repeated(element) if ty.is_array() => Placement::Array {
                stride: bytes(id.into(), Decoration::ArrayStride, self.alignment(ty))?,
                element: Box::new(self.placement(element, member)?),
            },
            _ if ty.is_matrix() => Placement::Matrix {
                stride: bytes(member, Decoration::MatrixStride, width)?,
                row_major: self.module.has(member, Decoration::RowMajor),
            },
            _ => Placement::Dense,
        })
    }

    /// What a `ty` must be aligned to, so that no scalar straddles two words.
    fn alignment(&self, ty: Type) -> u32 {
        let has = |bits| self.b.types.holds(ty, &|part| part.scalar().is_some_and(|it| it.bits() >= bits));
        if has(32) {
            4
        } else if has(16) {
            2
        } else {
            1
        }
    }
}
