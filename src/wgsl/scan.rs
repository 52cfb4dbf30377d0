//! Measures how deep WGSL nests, in one pass over its bytes.

use super::nesting::{Nesting, OPERATORS_IN_LEVEL as LEVEL};
use naga::Span;

/// An open bracket. An item is what lies between its commas or semicolons. Depths are in operators.
#[derive(Default)]
struct Bracket {
    /// The operators in the current item.
    operators: usize,
    /// The depth of the deepest bracket in the current item.
    inner: usize,
    /// The depth of the deepest earlier item.
    deepest: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.deepest.max(self.operators + self.inner)
    }

    fn end_item(&mut self) {
        *self = Self { deepest: self.depth(), ..Self::default() };
    }
}

static MATTERS: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"()[]{},;.+-*/%&|^<>!~\"".as_slice());
    while let [byte, others @ ..] = rest {
        (table[*byte as usize], rest) = (true, others);
    }
    table
};

/// Measures `text`, up to the byte at which it passes a limit.
pub(super) fn scan(text: &[u8]) -> (Nesting, Span) {
    let mut nesting = Nesting::default();
    let (mut outer, mut current) = (Vec::new(), Bracket::default());
    let (mut after_block, mut operators) = (false, 0);
    let mut at = 0;
    loop {
        // Only the word after a block matters.
        let skipped = match after_block {
            true => text[at..].iter().position(u8::is_ascii_graphic),
            false => text[at..].iter().position(|byte| MATTERS[usize::from(*byte)]),
        };
        let Some(skipped) = skipped else { return (nesting, Span::UNDEFINED) };
        at += skipped;
        let (byte, rest) = (text[at], &text[at..]);
        if matches!(byte, b'.' | b'/' | b'"')
            && let Some(length) = passed_over(rest)
        {
            at += length;
            continue;
        }
        if std::mem::take(&mut after_block) {
            if rest.starts_with(b"else") { current.operators += LEVEL } else { current.end_item() }
        }
        match byte {
            b'(' | b'[' | b'{' => {
                current.operators += usize::from(byte == b'[');
                operators += 1;
                outer.push(std::mem::take(&mut current));
            }
            b')' | b']' | b'}' => {
                let depth = current.depth() + LEVEL;
                current = outer.pop().unwrap_or_default();
                current.inner = current.inner.max(depth);
                after_block = byte == b'}';
            }
            b',' | b';' => current.end_item(),
            _ if MATTERS[usize::from(byte)] => {
                current.operators += 1;
                operators += 1;
            }
            _ => {}
        }
        nesting.operators = nesting.operators.max(operators);
        if outer.is_empty() && matches!(byte, b';' | b'}') {
            (nesting.declarations, operators) = (nesting.declarations + 1, 0);
        }
        nesting.depth = nesting.depth.max(outer.len() + current.depth().div_ceil(LEVEL));
        if nesting.excess().is_some() {
            return (nesting, Span::from(at..at + 1));
        }
        at += 1;
    }
}

/// The length of the comment, string or decimal point that `text` starts with. Block comments nest.
#[inline]
pub(super) fn passed_over(text: &[u8]) -> Option<usize> {
    match text {
        [b'.', b'0'..=b'9', ..] => Some(2),
        [b'/', b'/', ..] => {
            let may_end = |byte: &u8| (*byte as i8) <= b'\r' as i8;
            // With no early exit, a chunk takes one comparison.
            let is_plain = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |any, byte| any | may_end(byte));
            let mut at = 2 + 16 * text[2..].as_chunks().0.iter().take_while(is_plain).count();
            while let Some(skipped) = text[at..].iter().position(may_end) {
                at += skipped;
                if matches!(
                    text[at..],
                    [b'\n'..=b'\r', ..] | [0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..]
                ) {
                    return Some(at);
                }
                at += 1;
            }
            Some(text.len())
        }
        [b'/', b'*', ..] => {
            let (mut at, mut open) = (2, 1);
            while open > 0 && at < text.len() {
                (at, open) = match text[at..] {
                    [b'/', b'*', ..] => (at + 2, open + 1),
                    [b'*', b'/', ..] => (at + 2, open - 1),
                    _ => (at + 1, open),
                };
            }
            Some(at)
        }
        // A string with no end is a syntax error, past which naga reads nothing.
        [b'"', ..] => {
            let mut at = 1;
            while at < text.len() && text[at] != b'"' {
                at += if text[at] == b'\\' { 2 } else { 1 };
            }
            Some(text.len().min(at + 1))
        }
        _ => None,
    }
}
