//! Reads one line of a test, word by word.

use super::values::{Number, Values, parse_float};
use crate::reflection::Scalar;
use std::str::FromStr;

/// What went wrong in a line. The caller adds the place.
pub type Parsed<T> = Result<T, String>;

/// The words that are left of a line.
///
/// Parentheses, commas and semicolons only separate words, `#` starts a comment, and double quotes
/// keep a word with any of those in it together.
pub struct Words<'a> {
    words: Vec<&'a str>,
    next: usize,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        let separator = |c: char| c.is_whitespace() || matches!(c, '(' | ')' | ',' | ';');
        let mut words = Vec::new();
        let mut rest = line.trim_start_matches(separator);
        while !rest.is_empty() && !rest.starts_with('#') {
            let (word, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => rest.split_at(rest.find(|c| separator(c) || c == '#').unwrap_or(rest.len())),
            };
            words.push(word);
            rest = after.trim_start_matches(separator);
        }
        Self { words, next: 0 }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.words.get(self.next).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.peek().is_none()
    }

    /// Whether the next word starts as a number does.
    pub fn at_number(&self) -> bool {
        self.peek().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)))
    }

    /// Takes the words of `phrase` if they all come next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut at = self.next;
        for word in phrase.split(' ') {
            if self.words.get(at) != Some(&word) {
                return false;
            }
            at += 1;
        }
        self.next = at;
        true
    }

    /// The error for a next word that isn't `what`.
    pub fn expected(&self, what: &str) -> String {
        match self.peek() {
            Some(word) => format!("expected {what}, found `{word}`"),
            None => format!("expected {what} at the end of the line"),
        }
    }

    /// Takes the next word if `read` makes something of it.
    pub fn take<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let value = self.peek().and_then(read).ok_or_else(|| self.expected(what))?;
        self.next += 1;
        Ok(value)
    }

    pub fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.take(what, Some)
    }

    /// The next word, if there is one.
    pub fn optional(&mut self) -> Option<&'a str> {
        self.word("").ok()
    }

    /// A whole number in the range of `T`.
    pub fn int<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        self.take(what, |word| word.parse().ok())
    }

    /// A number that GL takes as a `GLsizei`.
    pub fn count(&mut self, what: &str) -> Parsed<u32> {
        self.take(what, |word| word.parse().ok().filter(|n| *n <= i32::MAX as u32))
    }

    pub fn float(&mut self) -> Parsed<f32> {
        self.take("a number", |word| parse_float(word, Scalar::F32).map(|value| value as f32))
    }

    pub fn floats<const N: usize>(&mut self) -> Parsed<[f32; N]> {
        self.array(Self::float)
    }

    pub fn array<T: Copy + Default, const N: usize>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<[T; N]> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = read(self)?;
        }
        Ok(values)
    }

    /// One value of the type `scalar`.
    pub fn number(&mut self, scalar: Scalar) -> Parsed<Number> {
        let number = self.peek().and_then(|word| Number::parse(word, scalar));
        match number {
            Some(number) => self.take("", |_| Some(number)),
            None => Err(self.expected(&format!("a value of the type {scalar:?}").to_lowercase())),
        }
    }

    /// The rest of the line, as at least one value.
    pub fn values(&mut self, scalar: Scalar) -> Parsed<Values> {
        let mut numbers = vec![self.number(scalar)?];
        while !self.is_empty() {
            numbers.push(self.number(scalar)?);
        }
        Ok(Values { scalar, numbers })
    }

    /// A name from `table`, whatever its case, with or without `GL_`.
    pub fn one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Parsed<T> {
        let name = self.peek().map(|word| word.strip_prefix("GL_").unwrap_or(word));
        match table.iter().find(|row| name.is_some_and(|name| row.0.eq_ignore_ascii_case(name))) {
            Some(row) => self.take("", |_| Some(row.1)),
            None => {
                let names: Vec<&str> = table.iter().map(|row| row.0).collect();
                Err(self.expected(&format!("one of {}", names.join(", "))))
            }
        }
    }

    /// Checks that nothing is left.
    pub fn end(&self) -> Parsed<()> {
        if self.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }
}
