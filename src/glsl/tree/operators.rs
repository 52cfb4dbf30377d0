//! Operators, with their spelling, precedence and typing rules.

use crate::glsl::token::Punct;
use crate::glsl::{Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn text(self) -> &'static str {
        ["-", "!", "~", "++", "--", "++", "--"][self as usize]
    }

    /// Whether it changes its operand.
    pub fn writes(self) -> bool {
        !matches!(self, Self::Negate | Self::Not | Self::BitNot)
    }

    pub fn is_postfix(self) -> bool {
        matches!(self, Self::PostIncrement | Self::PostDecrement)
    }

    /// Whether it applies to `operand`. The result has the operand's type.
    pub fn accepts(self, operand: Type) -> bool {
        match self {
            Self::Not => operand == Type::BOOL,
            Self::BitNot => operand.scalar().is_some_and(Scalar::is_integer),
            _ => operand.scalar().is_some_and(|scalar| scalar != Scalar::Bool),
        }
    }
}

macro_rules! binary_operators {
    ($($row:ident $punct:ident $precedence:literal $($assignment:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOp { $($row),* }

        impl BinaryOp {
            pub(in crate::glsl) fn from_punct(punct: Punct) -> Option<Self> {
                match punct { $(Punct::$punct => Some(Self::$row),)* _ => None }
            }

            /// The operator of a compound assignment such as `+=`.
            pub(in crate::glsl) fn from_assignment(punct: Punct) -> Option<Self> {
                match punct { $($(Punct::$assignment => Some(Self::$row),)?)* _ => None }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$row => Punct::$punct.text()),* }
            }

            /// Higher binds tighter. Assignment and `?:` stand between the comma and `||`.
            pub fn precedence(self) -> u8 {
                match self { $(Self::$row => $precedence),* }
            }
        }
    };
}

binary_operators! {
    Comma Comma 0;
    LogicalOr OrOr 3;
    LogicalXor CaretCaret 4;
    LogicalAnd AndAnd 5;
    BitOr Or 6 OrEqual;
    BitXor Caret 7 CaretEqual;
    BitAnd And 8 AndEqual;
    Equal EqualEqual 9;
    NotEqual NotEqual 9;
    Less Less 10;
    Greater Greater 10;
    LessEqual LessEqual 10;
    GreaterEqual GreaterEqual 10;
    ShiftLeft ShiftLeft 11 ShiftLeftEqual;
    ShiftRight ShiftRight 11 ShiftRightEqual;
    Add Plus 12 PlusEqual;
    Subtract Minus 12 MinusEqual;
    Multiply Star 13 StarEqual;
    Divide Slash 13 SlashEqual;
    Remainder Percent 13 PercentEqual;
}

impl BinaryOp {
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether it came with true integers, in GLSL 1.30 and ES 3.00.
    pub fn needs_integers(self) -> bool {
        self.is_shift() || matches!(self, Self::Remainder | Self::BitAnd | Self::BitOr | Self::BitXor)
    }

    /// The type of the result, if the operator applies to these operands as they are.
    pub fn result(self, left: Type, right: Type) -> Option<Type> {
        use BinaryOp::*;
        match self {
            Comma => return Some(right),
            Equal | NotEqual => return (left == right && left != Type::Void).then_some(Type::BOOL),
            LogicalOr | LogicalXor | LogicalAnd => {
                return (left == Type::BOOL && right == left).then_some(left);
            }
            _ => {}
        }
        let (a, b) = (left.value()?, right.value()?);
        if self.is_shift() {
            let fits = a.scalar.is_integer() && b.scalar.is_integer() && (b.rows == 1 || b.rows == a.rows);
            return fits.then_some(left);
        }
        if a.scalar != b.scalar
            || a.scalar == Scalar::Bool
            || (self.needs_integers() && !a.scalar.is_integer())
        {
            return None;
        }
        match self {
            Less | Greater | LessEqual | GreaterEqual => {
                (left.is_scalar() && right.is_scalar()).then_some(Type::BOOL)
            }
            _ if left.is_scalar() => Some(right),
            _ if right.is_scalar() => Some(left),
            Multiply if left.is_matrix() => {
                (a.columns == b.rows).then_some(Type::matrix(a.scalar, b.columns, a.rows))
            }
            Multiply if right.is_matrix() => (a.rows == b.rows).then_some(Type::vector(a.scalar, b.columns)),
            _ => (left == right).then_some(left),
        }
    }
}

/// The components that a swizzle picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    components: [u8; 4],
    length: u8,
}

impl Swizzle {
    /// From one to four components.
    pub fn new(picked: &[u8]) -> Self {
        let mut components = [0; 4];
        components[..picked.len()].copy_from_slice(picked);
        Self { components, length: picked.len() as u8 }
    }

    /// Reads `xyz`, `rgb` or `stp`.
    pub fn parse(text: &str) -> Option<Self> {
        let first = *text.as_bytes().first().filter(|_| text.len() <= 4)?;
        let set = [b"xyzw", b"rgba", b"stpq"].into_iter().find(|set| set.contains(&first))?;
        let mut components = [0; 4];
        for (component, letter) in components.iter_mut().zip(text.bytes()) {
            *component = set.iter().position(|known| *known == letter)? as u8;
        }
        Some(Self { components, length: text.len() as u8 })
    }

    pub fn components(&self) -> &[u8] {
        &self.components[..self.length.into()]
    }

    pub fn has_repeats(&self) -> bool {
        let picked = self.components();
        (1..picked.len()).any(|at| picked[..at].contains(&picked[at]))
    }
}
