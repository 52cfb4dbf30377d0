//! Tokens, as the lexer makes them and the parser reads them.

use super::keywords::Keyword;
use super::{Name, Names, Span, Type};
use std::borrow::Cow;

macro_rules! punctuation {
    ($($row:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punct { $($row),* }

        impl Punct {
            pub fn text(self) -> &'static str {
                match self { $(Self::$row => $text),* }
            }
        }
    };
}

punctuation! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?" Hash "#" HashHash "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~" PlusPlus "++" MinusMinus "--"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" NotEqual "!="
    And "&" Or "|" Caret "^" AndAnd "&&" OrOr "||" CaretCaret "^^" ShiftLeft "<<" ShiftRight ">>"
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AndEqual "&=" OrEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
}

#[derive(Clone, Copy, Debug)]
pub enum Tok {
    Name(Name),
    Number(Name),
    Punct(Punct),
    /// A character that GLSL has no use for.
    Stray(char),
    /// A `/*` with no end.
    OpenComment,
    Newline,
    End,
    /// A name that the dialect makes a keyword. Only the parser sees these.
    Keyword(Keyword),
    /// A name that the dialect makes a type. Only the parser sees these.
    Type(Type),
}

/// Nearly every comparison is with a constant, and folds to one instruction only if it is inlined.
impl PartialEq for Tok {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (*other, *self) {
            (Self::Name(a), Self::Name(b)) | (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Punct(a), Self::Punct(b)) => a == b,
            (Self::Stray(a), Self::Stray(b)) => a == b,
            (Self::Keyword(a), Self::Keyword(b)) => a == b,
            (Self::Type(a), Self::Type(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    #[expect(clippy::partialeq_ne_impl, reason = "the default isn't inlined")]
    #[inline(always)]
    fn ne(&self, other: &Self) -> bool {
        !self.eq(other)
    }
}

impl Tok {
    /// The token as it is written, or a description where it has no text.
    pub fn text(self, names: &Names) -> Cow<'_, str> {
        match self {
            Self::Name(name) | Self::Number(name) => names[name].into(),
            Self::Punct(punct) => punct.text().into(),
            Self::Keyword(keyword) => keyword.text().into(),
            Self::Type(ty) => ty.keyword().into(),
            Self::Stray(character) => character.escape_debug().to_string().into(),
            Self::OpenComment => "/*".into(),
            Self::Newline => "end of line".into(),
            Self::End => "end of file".into(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Tok,
    pub span: Span,
    /// Whether white space or a comment stands before it.
    pub spaced: bool,
    /// Whether it was met inside the macro of its own name, and so never expands.
    pub spent: bool,
}

impl Token {
    #[inline]
    pub fn is(&self, punct: Punct) -> bool {
        self.kind == Tok::Punct(punct)
    }
}
