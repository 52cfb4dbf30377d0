//! Reads attributes of 64-bit numbers as integers, from the same bytes.
//!
//! A location has room for two numbers, but GL gives a `dvec3` or a `dvec4` only one (OpenGL 4.6, section 11.1.1). So the
//! rest comes through a location that the program leaves free, which each draw points at the same array.

use super::Lacking;
use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::buffers::buffer_places::from_pair;
use crate::lower::rewrite::retype::part_of_copy;
use crate::lower::{Lowered, Lowering};
use crate::plan::Step;
use crate::{DiagnosticKind, Feature, Stage};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let (lacking, has_doubles) = (Lacking::of(cx.caps), cx.caps.has(Feature::DoubleAttributes));
    let is_split = |ty: Type| lacking.is(ty) || !has_doubles && ty.scalar().is_some_and(|it| it.bits() == 64);
    let found = b.globals_where(|it| {
        b.stage == Stage::Vertex && it.storage == Storage::In && is_split(b.types.base(it.ty))
    });
    let mut loads = Vec::new();
    for id in found {
        let original = b[id].clone();
        b.span = original.span;
        b.make_private(id);
        let (whole, mut columns) = (b.var(id), Vec::new());
        list_columns(b, whole, &mut columns);
        let values = if has_doubles {
            as_doubles(b, original, &columns)
        } else {
            cx.choose(Feature::DoubleAttributes, b.span)?;
            as_words(b, cx, original, &columns)?
        };
        loads
            .extend(columns.into_iter().zip(values).map(|(place, value)| Stmt::Expr(b.assign(place, value))));
    }
    if !loads.is_empty() {
        b.prepend_to_main(loads);
    }
    Ok(())
}

/// The parts of `place` that take one location each.
fn list_columns(b: &mut Builder, place: ExprId, columns: &mut Vec<ExprId>) {
    if !b[place].ty.is_array() && !b[place].ty.is_matrix() {
        return columns.push(place);
    }
    for position in 0..b.part_count(b[place].ty) {
        let part = part_of_copy(b, place, position);
        list_columns(b, part, columns);
    }
}

/// Declares the attribute with a `column` for each of its locations, and gives those.
fn declare(b: &mut Builder, original: Variable, column: Type, count: usize) -> Vec<ExprId> {
    let is_array = original.ty.is_array() || count > 1;
    let ty = if is_array { b.types.array(column, count as u32) } else { column };
    let id = b.add_global(Variable { ty, ..original });
    (0..count as u32).map(|position| if is_array { b.part_of(id, position) } else { b.var(id) }).collect()
}

/// Where only the integers are lacking, the app's arrays reach the driver as doubles.
fn as_doubles(b: &mut Builder, original: Variable, columns: &[ExprId]) -> Vec<ExprId> {
    let ty = b[columns[0]].ty;
    let doubles = declare(b, original, ty.with_scalar(Scalar::F64), columns.len());
    Vec::from_iter(doubles.into_iter().map(|double| {
        let bits = b.builtin(Builtin::DoubleBitsToUint64, &[double]);
        b.convert(bits, ty)
    }))
}

fn as_words(
    b: &mut Builder,
    cx: &mut Lowering,
    original: Variable,
    columns: &[ExprId],
) -> Result<Vec<ExprId>, Problem> {
    let (ty, name) = (b[columns[0]].ty, b.names[original.name].to_owned());
    let ValueType { scalar, rows, .. } = ty.value().expect("it is a column");
    let first =
        original.qualifiers.layout.get(Key::Location).expect("such an attribute has been given a location");
    let (lows, mut values) =
        (declare(b, original, Type::vector(Scalar::U32, 2 * rows.min(2)), columns.len()), Vec::new());
    for (low, position) in lows.into_iter().zip(0..) {
        let mut halves = vec![low];
        if rows > 2 {
            let (spare, words) = (spare_location(b, cx)?, 2 * (rows - 2));
            let high =
                b.new_global(&format!("glfit_rest{spare}"), Type::vector(Scalar::U32, words), Storage::In);
            b[high].qualifiers.layout.set(Key::Location, spare);
            cx.reflection.renames.insert(format!("{name}[{position}].zw"), b.names[b[high].name].to_owned());
            cx.plan.add_step(Step::SplitAttribute { location: first + position, spare, words });
            halves.push(b.var(high));
        }
        let components = Vec::from_iter((0..rows).map(|row| {
            let half = b.copy(halves[usize::from(row / 2)]);
            let pair = b.swizzle(half, ["xy", "zw"][usize::from(row % 2)]);
            from_pair(b, pair, scalar)
        }));
        values.push(if rows == 1 { components[0] } else { b.construct(ty, &components) });
    }
    Ok(values)
}

/// The highest location that no attribute has been given.
fn spare_location(b: &Builder, cx: &Lowering) -> Result<u32, Problem> {
    let taken =
        Vec::from_iter(b.globals_where(|it| it.storage == Storage::In).into_iter().filter_map(|id| {
            let (first, rows) =
                (b[id].qualifiers.layout.get(Key::Location)?, b.types.base(b[id].ty).value()?.rows);
            Some(first..first + (b.types.contents(b[id].ty).components / u64::from(rows)) as u32)
        }));
    let (limit, most) = (Limit::MaxVertexAttribs, cx.caps.limit(Limit::MaxVertexAttribs));
    (0..most as u32).rfind(|location| !taken.iter().any(|range| range.contains(location))).ok_or_else(|| {
        let message = format!(
            "three or four 64-bit numbers count as two attributes, and the target's {limit} is {most}"
        );
        Problem::error(DiagnosticKind::Limit, b.span, message)
    })
}
