//! Splits one file into tokens.

use crate::glsl::token::{Punct, Tok, Token};
use crate::glsl::{Names, Span};

/// The place reached in one file. The file's text is passed to each call, since more files are
/// added while this one is open.
pub struct Lexer {
    /// The text without its line continuations, if it has any.
    spliced: Option<String>,
    /// For each continuation: where it was in `spliced`, and the bytes removed up to there.
    splices: Vec<(u32, u32)>,
    base: u32,
    pub position: usize,
    /// Whether a continuation extends a `//` comment, as it does from GLSL 4.20 and ES 3.00.
    pub comments_continue: bool,
    /// The first byte-order mark passed over.
    pub byte_order_mark: Option<Span>,
}

impl Lexer {
    pub fn new(text: &str, base: u32) -> Self {
        let (mut spliced, mut splices, mut copied) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
            // An editor that pads lines leaves blanks after the backslash, where they can't be seen.
            let rest = text[at + 1..].trim_start_matches([' ', '\t']);
            if let Some(next) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r'])) {
                spliced.push_str(&text[copied..at]);
                copied = text.len() - next.len();
                splices.push((spliced.len() as u32, (copied - spliced.len()) as u32));
            }
        }
        let spliced = (copied > 0).then(|| spliced + &text[copied..]);
        Self { spliced, splices, base, position: 0, comments_continue: false, byte_order_mark: None }
    }

    #[inline]
    fn span(&self, start: usize, end: usize) -> Span {
        if self.splices.is_empty() {
            return Span { start: self.base + start as u32, end: self.base + end as u32 };
        }
        let original = |at: usize| {
            let before = &self.splices[..self.splices.partition_point(|splice| splice.0 <= at as u32)];
            self.base + at as u32 + before.last().map_or(0, |splice| splice.1)
        };
        Span { start: original(start), end: original(end) }
    }

    /// The rest of the line as written, for `#error`, `#include` and the like.
    pub fn rest_of_line<'t>(&'t self, text: &'t str) -> &'t str {
        let rest = &self.spliced.as_deref().unwrap_or(text)[self.position..];
        rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())].trim()
    }

    /// Passes over the line up to its end.
    pub fn skip_line(&mut self, text: &str) {
        let rest = &self.spliced.as_deref().unwrap_or(text).as_bytes()[self.position..];
        self.position += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// Passes over the line up to its end, or to what may begin a comment.
    pub fn skip_code(&mut self, text: &str) {
        let rest = &self.spliced.as_deref().unwrap_or(text).as_bytes()[self.position..];
        self.position += memchr::memchr3(b'\n', b'\r', b'/', rest).unwrap_or(rest.len());
    }

    /// Hands tokens to `take` until it declines one, which stays unread. The commonest are made here,
    /// without the work that the rest need.
    #[inline(always)]
    pub fn take_while(&mut self, text: &str, names: &mut Names, mut take: impl FnMut(Token, &Names) -> bool) {
        let (bytes, base) = (if self.spliced.is_some() { &[] } else { text.as_bytes() }, self.base);
        let mut position = self.position;
        loop {
            let mut start = position;
            while bytes.get(start) == Some(&b' ') {
                start += 1;
            }
            let begins = |at: usize| bytes.get(at).map_or(Begins::Other, |byte| BEGINS[usize::from(*byte)]);
            let (kind, end) = match begins(start) {
                Begins::Word => {
                    let end = start + 1 + word_length(&bytes[start + 1..]);
                    (Tok::Name(names.intern_part(text, start..end)), end)
                }
                Begins::Digit => {
                    let end = start + number_length(&bytes[start..]);
                    (Tok::Number(names.intern_part(text, start..end)), end)
                }
                Begins::Newline => (Tok::Newline, start + 1),
                Begins::Alone(punct) => (Tok::Punct(punct), start + 1),
                Begins::Operator(punct)
                    if matches!(begins(start + 1), Begins::Word | Begins::Space | Begins::Alone(_)) =>
                {
                    (Tok::Punct(punct), start + 1)
                }
                _ => {
                    self.position = position;
                    if !take(self.next(text, names), names) {
                        break;
                    }
                    position = self.position;
                    continue;
                }
            };
            let span = Span { start: base + start as u32, end: base + end as u32 };
            if !take(Token { kind, span, spaced: start > position, spent: false }, names) {
                break;
            }
            position = end;
        }
        self.position = position;
    }

    pub fn next(&mut self, text: &str, names: &mut Names) -> Token {
        let text = self.spliced.as_deref().unwrap_or(text);
        let bytes = text.as_bytes();
        let mut start = self.position;
        while bytes.get(start) == Some(&b' ') {
            start += 1;
        }
        let (kind, length) = loop {
            let rest = &bytes[start..];
            match rest {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => start += 1,
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    let length = word_length(rest);
                    break (Tok::Name(names.intern(&text[start..start + length])), length);
                }
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    let length = number_length(rest);
                    break (Tok::Number(names.intern(&text[start..start + length])), length);
                }
                [b'\r', b'\n', ..] => break (Tok::Newline, 2),
                [b'\n' | b'\r', ..] => break (Tok::Newline, 1),
                [b'/', b'/', ..] => {
                    let next_splice =
                        self.splices.get(self.splices.partition_point(|s| s.0 as usize <= start + 1));
                    let limit = next_splice.filter(|_| !self.comments_continue).map(|s| s.0 as usize - start);
                    match (memchr::memchr2(b'\n', b'\r', &rest[..limit.unwrap_or(rest.len())]), limit) {
                        (None, Some(limit)) => {
                            start += limit;
                            break (Tok::Newline, 0);
                        }
                        (length, _) => start += length.unwrap_or(rest.len()),
                    }
                }
                [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                    Some(length) => start += length + 4,
                    None => break (Tok::OpenComment, rest.len()),
                },
                // A C string's terminator is often counted into its length.
                [] | [0] => break (Tok::End, 0),
                [0xef, 0xbb, 0xbf, ..] => {
                    self.byte_order_mark = self.byte_order_mark.or(Some(self.span(start, start + 3)));
                    start += 3;
                }
                _ => match punctuation(rest) {
                    Some(punct) => break (Tok::Punct(punct), punct.text().len()),
                    None => {
                        let stray = text[start..].chars().next().expect("the end is handled above");
                        break (Tok::Stray(stray), stray.len_utf8());
                    }
                },
            }
        };
        let spaced = start > self.position;
        self.position = start + length;
        Token { kind, span: self.span(start, self.position), spaced, spent: false }
    }
}

/// What a byte begins.
#[derive(Clone, Copy)]
enum Begins {
    Word,
    Digit,
    Space,
    Newline,
    /// This, whatever follows.
    Alone(Punct),
    /// This, or a longer token.
    Operator(Punct),
    Other,
}

static BEGINS: [Begins; 256] = {
    let (mut table, mut byte) = ([Begins::Other; 256], 0);
    while byte < 128_u8 {
        table[byte as usize] = match (byte, punctuation(&[byte])) {
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => Begins::Word,
            (b'0'..=b'9', _) => Begins::Digit,
            (b' ', _) => Begins::Space,
            (b'\n', _) => Begins::Newline,
            (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';', Some(punct)) => Begins::Alone(punct),
            (_, Some(punct)) => Begins::Operator(punct),
            _ => Begins::Other,
        };
        byte += 1;
    }
    table
};

#[inline]
fn word_length(bytes: &[u8]) -> usize {
    const IS_IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 128_u8 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    bytes.iter().position(|byte| !IS_IN_WORD[usize::from(*byte)]).unwrap_or(bytes.len())
}

/// The length of a number with whatever letters follow it; the parser judges those.
fn number_length(bytes: &[u8]) -> usize {
    let digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    end + word_length(&bytes[end..])
}

const fn punctuation(bytes: &[u8]) -> Option<Punct> {
    use Punct::*;
    const fn or_equal(rest: &[u8], plain: Punct, with_equal: Punct) -> Punct {
        if matches!(rest, [b'=', ..]) { with_equal } else { plain }
    }
    Some(match bytes {
        [b'(', ..] => LeftParen,
        [b')', ..] => RightParen,
        [b'[', ..] => LeftBracket,
        [b']', ..] => RightBracket,
        [b'{', ..] => LeftBrace,
        [b'}', ..] => RightBrace,
        [b'.', ..] => Dot,
        [b',', ..] => Comma,
        [b':', ..] => Colon,
        [b';', ..] => Semicolon,
        [b'?', ..] => Question,
        [b'~', ..] => Tilde,
        [b'#', b'#', ..] => HashHash,
        [b'#', ..] => Hash,
        [b'+', b'+', ..] => PlusPlus,
        [b'-', b'-', ..] => MinusMinus,
        [b'&', b'&', ..] => AndAnd,
        [b'|', b'|', ..] => OrOr,
        [b'^', b'^', ..] => CaretCaret,
        [b'<', b'<', rest @ ..] => or_equal(rest, ShiftLeft, ShiftLeftEqual),
        [b'>', b'>', rest @ ..] => or_equal(rest, ShiftRight, ShiftRightEqual),
        [b'+', rest @ ..] => or_equal(rest, Plus, PlusEqual),
        [b'-', rest @ ..] => or_equal(rest, Minus, MinusEqual),
        [b'*', rest @ ..] => or_equal(rest, Star, StarEqual),
        [b'/', rest @ ..] => or_equal(rest, Slash, SlashEqual),
        [b'%', rest @ ..] => or_equal(rest, Percent, PercentEqual),
        [b'&', rest @ ..] => or_equal(rest, And, AndEqual),
        [b'|', rest @ ..] => or_equal(rest, Or, OrEqual),
        [b'^', rest @ ..] => or_equal(rest, Caret, CaretEqual),
        [b'<', rest @ ..] => or_equal(rest, Less, LessEqual),
        [b'>', rest @ ..] => or_equal(rest, Greater, GreaterEqual),
        [b'!', rest @ ..] => or_equal(rest, Bang, NotEqual),
        [b'=', rest @ ..] => or_equal(rest, Equal, EqualEqual),
        _ => return None,
    })
}

/// The tokens of a text that is in no file, all given the place `span`.
pub fn tokens(text: &str, span: Span, names: &mut Names) -> Vec<Token> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::repeat_with(|| Token { span, ..lexer.next(text, names) })
        .take_while(|token| token.kind != Tok::End)
        .filter(|token| token.kind != Tok::Newline)
        .collect()
}
