//! The tables of `[vertex data]` and `[instance data]`.

use super::values::{is_float, scalar_named, size_of, type_named};
use super::words::{Parsed, Words};
use crate::reflection::Scalar;

/// How the shader reads a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Float,
    Normalised,
    Integer,
    Double,
}

/// One attribute, or one column of a matrix attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The attribute's name, or its location.
    pub name: String,
    /// How far its location is from that of the attribute.
    pub location_offset: u32,
    pub scalar: Scalar,
    pub reading: Reading,
    pub components: usize,
    /// Bytes from the start of a row.
    pub offset: usize,
}

/// Interleaved attributes, as they go into a buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexData {
    pub columns: Vec<Column>,
    /// The instances that share a row, or 0 for a row for each vertex.
    pub divisor: u32,
    pub stride: usize,
    pub rows: u32,
    pub bytes: Vec<u8>,
}

impl VertexData {
    /// Reads the next line that has words: first the header, then the rows.
    pub fn read(&mut self, w: &mut Words) -> Parsed<()> {
        if self.columns.is_empty() {
            while !w.is_empty() {
                let column =
                    w.take("a column such as position/float/vec2", |word| column(word, self.stride))?;
                self.stride =
                    (column.offset + column.components * size_of(column.scalar)).next_multiple_of(4);
                self.columns.push(column);
            }
            let widest = self.columns.iter().map(|column| size_of(column.scalar)).max();
            self.stride = self.stride.next_multiple_of(widest.unwrap_or(1));
            return Ok(());
        }
        let start = self.bytes.len();
        for column in &self.columns {
            self.bytes.resize(start + column.offset, 0);
            for _ in 0..column.components {
                w.number(column.scalar)?.write(column.scalar, &mut self.bytes);
            }
        }
        self.bytes.resize(start + self.stride, 0);
        self.rows += 1;
        w.end()
    }
}

/// Reads `NAME[INDEX]/TYPE/GLSL_TYPE/MATRIX_COLUMN`, where a count may stand for the GLSL type.
fn column(header: &str, offset: usize) -> Option<Column> {
    let mut parts = header.split('/');
    let (name, stored, declared) = (parts.next()?, parts.next()?, parts.next()?);
    let matrix_column: u8 = parts.next().map_or(Some(0), |column| column.parse().ok())?;
    let (name, index): (_, u8) = match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
        Some((name, index)) => (name, index.parse().ok()?),
        None => (name, 0),
    };
    let normalised = match stored {
        "unorm8" => Some(Scalar::U8),
        "snorm8" => Some(Scalar::I8),
        "unorm16" => Some(Scalar::U16),
        "snorm16" => Some(Scalar::I16),
        _ => None,
    };
    let scalar = normalised.or_else(|| scalar_named(stored))?;
    let (read_as, columns, components) = match declared.parse() {
        Ok(count @ 1..=4) => (scalar, 1, count),
        _ => type_named(declared).map(|ty| (ty.scalar, ty.columns, ty.rows))?,
    };
    let reading = match read_as {
        _ if normalised.is_some() => Reading::Normalised,
        Scalar::F64 | Scalar::I64 | Scalar::U64 => Reading::Double,
        _ if is_float(read_as) => Reading::Float,
        _ => Reading::Integer,
    };
    parts.next().is_none().then(|| Column {
        name: name.into(),
        location_offset: u32::from(index) * u32::from(columns) + u32::from(matrix_column),
        scalar,
        reading,
        components: components.into(),
        offset: offset.next_multiple_of(size_of(scalar)),
    })
}
