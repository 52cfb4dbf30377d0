//! The patterns in which the function table is written, and how they fit a call's arguments.

use super::{Builtin, Gate};
use crate::Stage;
use crate::glsl::{Dim, ExprId, Scalar, Shader, Texture, Type, Types, ValueType};
use smallvec::SmallVec;

/// A set of sampler or image shapes, with one bit for each.
pub type Shapes = u32;

pub const fn shape_bit(dim: Dim, arrayed: bool, shadow: bool) -> Shapes {
    1 << (dim as u32 * 4 + arrayed as u32 * 2 + shadow as u32)
}

/// A type in terms of an overload's variables: the scalar type T, the vector size N, the matrix
/// size C×R and the texture.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Exactly(Type),
    /// T, with this many components.
    Sized(u8),
    /// From `min` to 4 components, of T unless another type is given.
    Generic {
        scalar: Option<Scalar>,
        min: u8,
    },
    Matrix,
    SquareMatrix,
    Transposed,
    /// R components.
    Column,
    /// C components.
    Row,
    Sampler(Shapes),
    Image(Shapes),
    /// What the texture gives: four T, or one float for a comparison.
    Texel,
    /// Coordinates, with the layer and the reference value.
    Coordinates,
    /// Coordinates with the layer, but no reference value.
    Place,
    /// Coordinates and the divisor.
    Projective,
    /// One component for each axis.
    Axes(Scalar),
    /// Whole coordinates, with the layer.
    Address,
    Size,
    /// `ivec2[4]`
    FourOffsets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    /// A constant expression.
    Constant,
    /// A shader input itself, not a copy.
    Interpolant,
    /// Buffer or shared memory itself, not a copy.
    Memory,
    /// May be left out, and must be outside fragment shaders.
    Bias,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub passing: Passing,
}

#[derive(Debug)]
pub struct Overload {
    /// What T may be. With a texture, T is the texture's own type.
    pub scalars: &'static [Scalar],
    pub result: Parameter,
    pub parameters: &'static [Parameter],
    pub gate: Gate,
}

/// An overload with its variables filled in.
#[derive(Clone, Debug)]
pub struct Signature {
    pub overload: &'static Overload,
    pub result: Type,
    pub parameters: SmallVec<[Type; 4]>,
}

#[derive(Clone, Copy, Default)]
struct Variables {
    size: Option<u8>,
    columns: u8,
    rows: u8,
    texture: Option<Texture>,
    four_offsets: Option<Type>,
}

impl Overload {
    /// Takes the sizes and the texture from the arguments, since no conversion changes those.
    fn bind(&self, arguments: &[Type], types: &Types) -> Option<Variables> {
        let optional = self.parameters.last().is_some_and(|last| last.passing == Passing::Bias);
        if arguments.len() != self.parameters.len()
            && !(optional && arguments.len() + 1 == self.parameters.len())
        {
            return None;
        }
        let mut bound = Variables::default();
        for (parameter, &argument) in self.parameters.iter().zip(arguments) {
            match (parameter.pattern, argument) {
                (Pattern::Generic { min, .. }, Type::Value(value)) if value.rows >= min => {
                    bound.size = bound.size.or(Some(value.rows));
                }
                (Pattern::Matrix, Type::Value(ValueType { columns: columns @ 2.., rows, .. })) => {
                    (bound.columns, bound.rows) = (columns, rows);
                }
                (Pattern::SquareMatrix, Type::Value(ValueType { columns: size @ 2.., .. })) => {
                    (bound.columns, bound.rows) = (size, size);
                }
                (Pattern::Column, Type::Value(ValueType { rows: rows @ 2.., .. })) => bound.rows = rows,
                (Pattern::Row, Type::Value(ValueType { rows: columns @ 2.., .. })) => bound.columns = columns,
                (Pattern::Sampler(shapes), Type::Sampler(texture))
                | (Pattern::Image(shapes), Type::Image(texture))
                    if shapes & shape_bit(texture.dim, texture.arrayed, texture.shadow) != 0 =>
                {
                    bound.texture = Some(texture);
                }
                (Pattern::FourOffsets, Type::Array(id))
                    if types[id].length == Some(4) && types[id].element == Type::vector(Scalar::I32, 2) =>
                {
                    bound.four_offsets = Some(argument);
                }
                (
                    Pattern::Generic { .. }
                    | Pattern::Matrix
                    | Pattern::SquareMatrix
                    | Pattern::Column
                    | Pattern::Row
                    | Pattern::Sampler(_)
                    | Pattern::Image(_)
                    | Pattern::FourOffsets,
                    _,
                ) => return None,
                _ => {}
            }
        }
        Some(bound)
    }
}

impl Variables {
    fn fill(&self, pattern: Pattern, t: Scalar) -> Option<Type> {
        let place = |texture: Texture| texture.axes() + u8::from(texture.arrayed);
        Some(match (pattern, self.texture) {
            (Pattern::Exactly(ty), _) => ty,
            (Pattern::Sized(size), _) => Type::vector(t, size),
            (Pattern::Generic { scalar, .. }, _) => Type::vector(scalar.unwrap_or(t), self.size?),
            (Pattern::Matrix | Pattern::SquareMatrix, _) => Type::matrix(t, self.columns, self.rows),
            (Pattern::Transposed, _) => Type::matrix(t, self.rows, self.columns),
            (Pattern::Column, _) => Type::vector(t, self.rows),
            (Pattern::Row, _) => Type::vector(t, self.columns),
            (Pattern::FourOffsets, _) => self.four_offsets?,
            (_, None) => return None,
            (Pattern::Sampler(_), Some(texture)) => Type::Sampler(texture),
            (Pattern::Image(_), Some(texture)) => Type::Image(texture),
            (Pattern::Texel, Some(texture)) => Type::vector(t, if texture.shadow { 1 } else { 4 }),
            (Pattern::Coordinates, Some(texture)) if texture.shadow => {
                Type::vec((place(texture) + 1).clamp(3, 4))
            }
            (Pattern::Coordinates | Pattern::Place, Some(texture)) => Type::vec(place(texture)),
            (Pattern::Projective, Some(texture)) => {
                Type::vec(if texture.shadow { 4 } else { texture.axes() + 1 })
            }
            (Pattern::Axes(scalar), Some(texture)) => Type::vector(scalar, texture.axes()),
            (Pattern::Address, Some(texture)) => Type::vector(Scalar::I32, place(texture).min(3)),
            (Pattern::Size, Some(texture)) => {
                Type::vector(Scalar::I32, place(texture) - u8::from(texture.dim == Dim::Cube))
            }
        })
    }

    fn signature(&self, overload: &'static Overload, t: Scalar, count: usize) -> Option<Signature> {
        let parameters = overload.parameters[..count].iter().map(|parameter| self.fill(parameter.pattern, t));
        Some(Signature {
            overload,
            result: self.fill(overload.result.pattern, t)?,
            parameters: parameters.collect::<Option<_>>()?,
        })
    }
}

impl Builtin {
    fn instances(
        self,
        arguments: &[Type],
        types: &Types,
    ) -> impl Iterator<Item = (&'static Overload, Variables, Scalar)> {
        self.overloads()
            .iter()
            .filter_map(move |overload| Some((overload, overload.bind(arguments, types)?)))
            .flat_map(|(overload, bound)| {
                let scalars = overload
                    .scalars
                    .iter()
                    .filter(move |t| bound.texture.is_none_or(|texture| texture.scalar == **t));
                scalars.map(move |t| (overload, bound, *t))
            })
    }

    /// The signatures that arguments of these types might be converted to, in any dialect.
    pub fn candidates(self, arguments: &[Type], types: &Types) -> impl Iterator<Item = Signature> {
        self.instances(arguments, types)
            .filter_map(move |(overload, bound, t)| bound.signature(overload, t, arguments.len()))
    }

    /// The signatures that take exactly these types, in any dialect.
    pub fn exact(self, arguments: &[Type], types: &Types) -> impl Iterator<Item = Signature> {
        self.instances(arguments, types).filter_map(move |(overload, bound, t)| {
            let fits = overload
                .parameters
                .iter()
                .zip(arguments)
                .all(|(p, argument)| bound.fill(p.pattern, t) == Some(*argument));
            fits.then(|| bound.signature(overload, t, arguments.len()))?
        })
    }

    /// The positions of the arguments that are written to, in a call whose first has the type `first`.
    pub fn written(self, first: Type) -> impl Iterator<Item = usize> {
        // A sparse lookup's texel comes after as many arguments as the texture's shape needs.
        let suits = |overload: &&Overload| match (overload.parameters.first().map(|it| it.pattern), first) {
            (
                Some(Pattern::Sampler(shapes) | Pattern::Image(shapes)),
                Type::Sampler(it) | Type::Image(it),
            ) => shapes & shape_bit(it.dim, it.arrayed, it.shadow) != 0,
            _ => true,
        };
        let parameters = self.overloads().iter().find(suits).map_or(&[][..], |overload| overload.parameters);
        (0..parameters.len()).filter(|at| matches!(parameters[*at].passing, Passing::Out | Passing::Memory))
    }
}

impl Signature {
    /// Whether it is one of the functions like `shadow2D`, which give a comparison as a `vec4`.
    pub fn is_old_shadow(&self) -> bool {
        let compares = matches!(self.parameters.first(), Some(Type::Sampler(texture)) if texture.shadow);
        compares && self.result == Type::VEC4 && self.overload.gate.era == super::Era::Legacy
    }
}

impl Shader {
    /// The first of `operands` that isn't the constant that `signature` wants.
    pub fn variable_argument(&self, signature: &Signature, operands: &[ExprId]) -> Option<ExprId> {
        let mut pairs = operands.iter().zip(signature.overload.parameters);
        pairs
            .find(|(id, parameter)| parameter.passing == Passing::Constant && !self[**id].constant)
            .map(|pair| *pair.0)
    }

    /// Whether this stage can call `signature` with `operands`, in a dialect that has it.
    pub fn may_call(&self, signature: &Signature, operands: &[ExprId]) -> bool {
        let has_bias = signature.overload.parameters[..operands.len()]
            .last()
            .is_some_and(|p| p.passing == Passing::Bias);
        signature.overload.gate.includes(self.stage)
            && (!has_bias || self.stage == Stage::Fragment)
            && self.variable_argument(signature, operands).is_none()
    }
}
