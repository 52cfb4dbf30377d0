//! Blocks with explicit layouts: any offsets, any strides, and matrices by rows or by columns.
//!
//! A block that `std140` or `std430` can describe stays as it is. Any other becomes an array of
//! [words]. Push constants become [plain uniforms](immediates).

pub mod immediates;
mod place;
mod rules;
pub mod words;

use crate::glsl::*;
use crate::reflection::BlockMember;

/// The most bytes in a block.
pub const MOST_BYTES: u32 = 1 << 30;
/// The most members listed for one block. An array of structures lists each element's.
const MOST_MEMBERS: usize = 4096;

/// Where the parts of a value are, in bytes from its start. It has the shape of the value's type.
pub enum Placement {
    /// A scalar or a vector.
    Dense,
    Matrix {
        stride: u32,
        row_major: bool,
    },
    Array {
        stride: u32,
        element: Box<Placement>,
    },
    /// A struct that the author left empty has a member in the tree, and no field.
    Struct(Vec<Field>),
}

pub struct Field {
    /// The author's name. It is empty where a block only wraps the author's value.
    pub name: String,
    pub offset: u32,
    pub placement: Placement,
}

impl Placement {
    fn fields(&self) -> &[Field] {
        if let Self::Struct(fields) = self { fields } else { &[] }
    }

    /// The bytes up to the end of a `ty`, with one element in an array of run-time length.
    pub fn size(&self, ty: Type, types: &Types) -> u64 {
        match (self, ty) {
            (&Self::Matrix { stride, row_major }, Type::Value(shape)) => {
                let (count, length) =
                    if row_major { (shape.rows, shape.columns) } else { (shape.columns, shape.rows) };
                let last = u64::from(length) * u64::from(shape.scalar.bits() / 8);
                u64::from(stride) * u64::from(count - 1) + last.max(stride.into())
            }
            (Self::Array { stride, element }, Type::Array(id)) => {
                let last = element.size(types[id].element, types).max(u64::from(*stride));
                last.saturating_add(u64::from(*stride) * u64::from(types[id].length.unwrap_or(1) - 1))
            }
            (_, Type::Value(shape)) => u64::from(shape.rows) * u64::from(shape.scalar.bits() / 8),
            _ => std::iter::zip(self.fields(), types.members(ty))
                .map(|(field, member)| {
                    field.placement.size(member.ty, types).saturating_add(field.offset.into())
                })
                .max()
                .unwrap_or(0),
        }
    }

    fn has_rows(&self) -> bool {
        match self {
            Self::Matrix { row_major, .. } => *row_major,
            Self::Array { element, .. } => element.has_rows(),
            _ => self.fields().iter().any(|field| field.placement.has_rows()),
        }
    }

    fn agrees(&self, ty: Type, packing: Packing, types: &Types) -> bool {
        match self {
            Self::Dense => true,
            Self::Matrix { stride, row_major } => {
                (*stride, *row_major) == (packing.extent(ty, types).stride, packing.row_major)
            }
            Self::Array { stride, element } => {
                *stride == packing.extent(ty, types).stride
                    && types.as_array(ty).is_some_and(|array| element.agrees(array.element, packing, types))
            }
            Self::Struct(fields) => {
                let members = types.members(ty);
                fields.iter().map(|field| field.offset).eq(packing.structure(members, types).0)
                    && fields
                        .iter()
                        .zip(members)
                        .all(|(it, member)| it.placement.agrees(member.ty, packing, types))
            }
        }
    }

    /// The layout qualifiers with which each member of `block` lands here, if any do.
    fn qualifiers(&self, block: StructId, rules: Key, types: &Types) -> Option<Vec<Layout>> {
        let mut end = 0_u32;
        let qualify = |(at, member): (usize, &Member)| {
            let Field { offset, placement, .. } = self.fields().get(at)?;
            let packing = Packing { padded: rules == Key::Std140, row_major: placement.has_rows() };
            let (extent, mut layout) = (packing.extent(member.ty, types), Layout::default());
            if *offset < end
                || !offset.is_multiple_of(extent.align)
                || !placement.agrees(member.ty, packing, types)
            {
                return None;
            }
            if *offset != end.next_multiple_of(extent.align) {
                layout.set(Key::Offset, *offset);
            }
            if packing.row_major {
                layout.set(Key::RowMajor, 0);
            }
            end = offset + extent.size;
            Some(layout)
        };
        types[block].members.iter().enumerate().map(qualify).collect()
    }

    /// Gives the block `variable` this layout in GLSL's own terms, and returns whether there are such.
    pub fn declare(&self, b: &mut Builder, variable: VarId) -> bool {
        let block = b.types.block(b[variable].ty).expect("only a block has a layout");
        // Few targets have halves, and words serve on all.
        if b.types.holds(Type::Struct(block), &|part| part.scalar() == Some(Scalar::F16)) {
            return false;
        }
        let choices = if b[variable].storage == Storage::Buffer {
            &[Key::Std430, Key::Std140][..]
        } else {
            &[Key::Std140]
        };
        let Some((rules, layouts)) =
            choices.iter().find_map(|rules| Some((*rules, self.qualifiers(block, *rules, b.types)?)))
        else {
            return false;
        };
        b[variable].qualifiers.layout.set(rules, 0);
        b.types[block]
            .members
            .iter_mut()
            .zip(layouts)
            .for_each(|(member, layout)| member.qualifiers.layout = layout);
        true
    }

    /// A `ty` called `name`, taken apart as GL does it.
    pub fn members(&self, ty: Type, name: &str, types: &Types) -> Vec<BlockMember> {
        let mut members = Vec::new();
        self.take_apart(ty, name.to_owned(), 0, types, &mut members);
        members
    }

    fn take_apart(&self, ty: Type, name: String, offset: u32, types: &Types, into: &mut Vec<BlockMember>) {
        let (placement, element, array_len, array_stride) = match (self, types.as_array(ty)) {
            (Self::Array { stride, element }, Some(array)) => {
                (&**element, array.element, Some(array.length.unwrap_or(0)), *stride)
            }
            _ => (self, ty, None, 0),
        };
        if let Type::Value(ty) = element {
            let (matrix_stride, row_major) = match *placement {
                Self::Matrix { stride, row_major } => (stride, row_major),
                _ => (0, false),
            };
            // SPIR-V has no `bool` in a block.
            let ty =
                ValueType { scalar: if ty.scalar == Scalar::Bool { Scalar::U32 } else { ty.scalar }, ..ty };
            into.push(BlockMember {
                top_level_array: None,
                name,
                ty,
                array_len,
                offset,
                array_stride,
                matrix_stride,
                row_major,
            });
        } else if let Some(count) = array_len {
            for index in 0..count.max(1) {
                let before = into.len();
                if before < MOST_MEMBERS {
                    placement.take_apart(
                        element,
                        format!("{name}[{index}]"),
                        offset + index * array_stride,
                        types,
                        into,
                    );
                }
                if into.len() == before {
                    break;
                }
            }
        } else {
            for (field, member) in self.fields().iter().zip(types.members(ty)) {
                let name =
                    if field.name.is_empty() { name.clone() } else { [&name, ".", &field.name].concat() };
                field.placement.take_apart(member.ty, name, offset + field.offset, types, into);
            }
        }
    }
}
