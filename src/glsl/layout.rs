//! Where `std140` and `std430` put things (OpenGL 4.6, section 7.6.2.2).

use super::{Key, Layout, Member, Problem, StructId, Type, Types};
use crate::DiagnosticKind;

/// The rules under which a type is laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Packing {
    /// Whether arrays and structs are aligned to 16 bytes, as in `std140`.
    pub padded: bool,
    pub row_major: bool,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub align: u32,
    /// An array of run-time length counts one element.
    pub size: u32,
    /// The bytes between an array's elements, or a matrix's columns or rows; otherwise 0.
    pub stride: u32,
}

impl Packing {
    /// The rules for `member` of a block with this layout.
    pub fn of_member(block: &Layout, member: &Member) -> Self {
        Self { padded: !block.has(Key::Std430), row_major: member.qualifiers.layout.has(Key::RowMajor) }
    }

    pub fn extent(self, ty: Type, types: &Types) -> Extent {
        match ty {
            Type::Value(value) if value.columns == 1 => {
                let width = value.scalar.bits() / 8;
                Extent {
                    align: width * u32::from(value.rows).next_power_of_two(),
                    size: width * u32::from(value.rows),
                    stride: 0,
                }
            }
            Type::Value(value) => {
                let (count, length) =
                    if self.row_major { (value.rows, value.columns) } else { (value.columns, value.rows) };
                self.repeated(self.extent(Type::vector(value.scalar, length), types), count.into())
            }
            Type::Array(id) => {
                self.repeated(self.extent(types[id].element, types), types[id].length.unwrap_or(1))
            }
            Type::Struct(id) => {
                let known = types.extents.borrow().get(&(id, self)).copied();
                let extent = known.unwrap_or_else(|| self.structure(&types[id].members, types).1);
                types.extents.borrow_mut().insert((id, self), extent);
                extent
            }
            _ => self.structure(&[], types).1,
        }
    }

    fn rounded(self, align: u32) -> u32 {
        if self.padded { align.max(16) } else { align }
    }

    fn repeated(self, element: Extent, count: u32) -> Extent {
        let align = self.rounded(element.align);
        let stride = element.size.next_multiple_of(align);
        Extent { align, size: stride * count, stride }
    }

    /// The offset of each member of a struct, and the struct's own extent.
    pub fn structure(self, members: &[Member], types: &Types) -> (Vec<u32>, Extent) {
        let (mut end, mut align) = (0_u32, self.rounded(1));
        let place = |member: &Member| {
            let extent = self.extent(member.ty, types);
            let offset = end.next_multiple_of(extent.align);
            (end, align) = (offset + extent.size, align.max(extent.align));
            offset
        };
        let offsets = members.iter().map(place).collect();
        (offsets, Extent { align, size: end.next_multiple_of(align), stride: 0 })
    }
}

/// The places of a block's own members, which may have `offset` and `align`.
pub struct BlockLayout {
    pub offsets: Vec<u32>,
    pub size: u32,
}

impl BlockLayout {
    pub fn of(block: StructId, layout: &Layout, types: &Types) -> Result<Self, Problem> {
        const MOST_BYTES: u32 = 1 << 30;
        let (mut offsets, mut end) = (Vec::new(), 0_u32);
        for member in &types[block].members {
            let fail = |message: String| Err(Problem::error(DiagnosticKind::Semantic, member.span, message));
            let extent = Packing::of_member(layout, member).extent(member.ty, types);
            let (offset, align) =
                (member.qualifiers.layout.get(Key::Offset), member.qualifiers.layout.get(Key::Align));
            match (offset, align) {
                (_, Some(align)) if !align.is_power_of_two() => {
                    return fail(format!("`align` is a power of two, not {align}"));
                }
                (Some(offset), _) if offset < end => {
                    return fail(format!("offset {offset} is inside the member before, which ends at {end}"));
                }
                (Some(offset), _) if !offset.is_multiple_of(extent.align) => {
                    return fail(format!(
                        "offset {offset} is not a multiple of this type's alignment, {}",
                        extent.align
                    ));
                }
                _ => {}
            }
            let offset = offset.unwrap_or(end).next_multiple_of(extent.align.max(align.unwrap_or(1)));
            offsets.push(offset);
            end = offset + extent.size;
            if end > MOST_BYTES {
                return Err(Problem::limit(member.span, "the size in bytes of this block", MOST_BYTES));
            }
        }
        Ok(Self { offsets, size: end.next_multiple_of(16) })
    }
}
