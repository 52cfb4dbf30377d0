//! Lays out a block of Vulkan's GLSL, as `std140`, `std430` or `scalar` (Vulkan 1.3, section 15.8.4).

use super::{Field, Placement};
use crate::DiagnosticKind;
use crate::glsl::*;

/// A value's layout, with its alignment and its size.
struct Laid(Placement, u32, u32);

impl Placement {
    pub fn of_block(b: &Builder, block: StructId, rules: Key) -> Result<Self, Problem> {
        Ok(lay_out(b, Type::Struct(block), rules, false)?.0)
    }
}

fn lay_out(b: &Builder, ty: Type, rules: Key, row_major: bool) -> Result<Laid, Problem> {
    let padded = |align: u32| if rules == Key::Std140 { align.max(16) } else { align };
    let vector = |scalar: Scalar, rows: u8| {
        let (width, rows) = (scalar.bits() / 8, u32::from(rows));
        Laid(
            Placement::Dense,
            if rules == Key::ScalarLayout { width } else { width * rows.next_power_of_two() },
            width * rows,
        )
    };
    // The stride, the alignment and the size of so many. Only `scalar` leaves the last one unpadded.
    let repeat = |&Laid(_, align, size): &Laid, count: u32| {
        let stride = size.next_multiple_of(padded(align));
        let spare = if rules == Key::ScalarLayout { stride - size } else { 0 };
        (stride, padded(align), stride * count - spare)
    };
    Ok(match ty {
        Type::Value(ValueType { scalar, columns: 1, rows }) => vector(scalar, rows),
        Type::Value(ValueType { scalar, columns, rows }) => {
            let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
            let (stride, align, size) = repeat(&vector(scalar, length), count.into());
            Laid(Placement::Matrix { stride, row_major }, align, size)
        }
        Type::Array(id) => {
            let element = lay_out(b, b.types[id].element, rules, row_major)?;
            let (stride, align, size) = repeat(&element, b.types[id].length.unwrap_or(1));
            Laid(Placement::Array { stride, element: Box::new(element.0) }, align, size)
        }
        _ => {
            let (mut fields, mut widest, mut end) = (Vec::new(), padded(1), 0_u32);
            for Member { name, ty, qualifiers: Qualifiers { layout, .. }, span } in b.types.members(ty) {
                let Laid(placement, align, size) =
                    lay_out(b, *ty, rules, row_major || layout.has(Key::RowMajor))?;
                let (offset, asked) = (layout.get(Key::Offset), layout.get(Key::Align).unwrap_or(1));
                // Vulkan lets a vector start at any of its components, as HLSL does.
                let least = ty.value().filter(|it| it.columns == 1).map_or(align, |it| it.scalar.bits() / 8);
                if !asked.is_power_of_two() || offset.is_some_and(|offset| !offset.is_multiple_of(least)) {
                    let message =
                        format!("`align` must be a power of two, and `offset` a multiple of {least}");
                    return Err(Problem::error(DiagnosticKind::Semantic, *span, message));
                }
                let offset = offset.unwrap_or(end.next_multiple_of(align)).next_multiple_of(asked);
                (widest, end) = (widest.max(align), offset + size);
                if end > super::MOST_BYTES {
                    return Err(Problem::limit(*span, "the size in bytes of this block", super::MOST_BYTES));
                }
                fields.push(Field { name: b.names[*name].to_owned(), offset, placement });
            }
            Laid(
                Placement::Struct(fields),
                widest,
                if rules == Key::ScalarLayout { end } else { end.next_multiple_of(widest) },
            )
        }
    })
}
