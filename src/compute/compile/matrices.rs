//! Linear algebra. A matrix is its columns, one after another.

use super::Numbers;
use super::number::Number;

pub fn dot<'a>(a: &[Number<'a>], b: &[Number<'a>]) -> Number<'a> {
    a.iter().zip(b).map(|(a, b)| *a * *b).reduce(|sum, term| sum + term).expect("no vector is empty")
}

pub fn transpose<'a>(matrix: &[Number<'a>], rows: usize) -> Numbers<'a> {
    (0..rows).flat_map(|row| matrix[row..].iter().step_by(rows).copied()).collect()
}

/// `right` has `inner` rows. A vector on the left is a matrix of one row.
pub fn product<'a>(left: &[Number<'a>], right: &[Number<'a>], inner: usize) -> Numbers<'a> {
    let rows = transpose(left, left.len() / inner);
    right.chunks(inner).flat_map(|column| rows.chunks(inner).map(|row| dot(row, column))).collect()
}

/// The signed determinant of what is left without one column and one row.
fn cofactor<'a>(matrix: &[Number<'a>], column: usize, row: usize) -> Number<'a> {
    let size = matrix.len().isqrt();
    let rest = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant(&Vec::from_iter(rest.map(|at| matrix[at])));
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

pub fn determinant<'a>(matrix: &[Number<'a>]) -> Number<'a> {
    match matrix.len().isqrt() {
        1 => matrix[0],
        size => dot(matrix, &Vec::from_iter((0..size).map(|row| cofactor(matrix, 0, row)))),
    }
}

pub fn inverse<'a>(matrix: &[Number<'a>]) -> Numbers<'a> {
    let (size, determinant) = (matrix.len().isqrt(), determinant(matrix));
    (0..matrix.len()).map(|at| cofactor(matrix, at % size, at / size) / determinant).collect()
}
