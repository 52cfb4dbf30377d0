//! The texts of a program, and the way back from a [`Span`] to the author's line.

use crate::Location;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

/// A range of bytes. All files of a program share one numbering, which starts at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For what has no place in any source.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

/// The effect of a `#line` directive.
pub struct LineDirective {
    /// The physical line, from 0, from which it applies.
    pub from: u32,
    /// The number that that line gets.
    pub number: u32,
    /// The file name given by this or an earlier directive.
    pub name: Option<String>,
}

pub struct File<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    /// The position of the first byte in the program's numbering.
    pub base: u32,
    first_line: u32,
    pub directives: Vec<LineDirective>,
    line_starts: OnceCell<Vec<u32>>,
    /// The line that was last asked for. The next is usually the same, or soon after.
    last_line: Cell<usize>,
}

/// Where each line but the first starts.
pub fn line_starts(text: &str) -> Vec<u32> {
    let (bytes, mut starts) = (text.as_bytes(), Vec::with_capacity(text.len() / 24));
    for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
        if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
            starts.push(at as u32 + 1);
        }
    }
    starts
}

impl File<'_> {
    /// The physical line, from 0, that holds `position`.
    pub fn physical_line(&self, position: u32) -> u32 {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let (has_begun, last) = (|start: &u32| *start <= position - self.base, self.last_line.get());
        let near = starts[last..].iter().take(8).position(|start| !has_begun(start));
        let line = match near.filter(|_| starts[..last].last().is_none_or(has_begun)) {
            Some(further) => last + further,
            None => starts.partition_point(has_begun),
        };
        self.last_line.set(line);
        line as u32
    }

    /// The name and line that the author means by `position`, `#line` included, for a file whose
    /// first line has the number `first_line`.
    pub fn logical_line(&self, position: u32, first_line: u32) -> (&str, u32) {
        let line = self.physical_line(position);
        match self.directives[..self.directives.partition_point(|d| d.from <= line)].last() {
            Some(d) => (d.name.as_deref().unwrap_or(&self.name), d.number.saturating_add(line - d.from)),
            None => (&self.name, first_line.saturating_add(line)),
        }
    }
}

#[derive(Default)]
pub struct Files<'a>(pub Vec<File<'a>>);

impl<'a> Files<'a> {
    /// The number of bytes in all files together.
    pub fn size(&self) -> usize {
        self.0.last().map_or(0, |file| file.base as usize + file.text.len())
    }

    /// Adds a file and returns its index.
    pub fn add(&mut self, name: Cow<'a, str>, text: Cow<'a, str>, first_line: u32) -> usize {
        let base = self.size() as u32 + 1;
        self.0.push(File {
            name,
            text,
            base,
            first_line,
            directives: Vec::new(),
            line_starts: OnceCell::new(),
            last_line: Cell::new(0),
        });
        self.0.len() - 1
    }

    pub fn containing(&self, span: Span) -> Option<&File<'a>> {
        self.0[..self.0.partition_point(|file| file.base <= span.start)].last()
    }

    /// The author's file name and line for the start of `span`.
    pub fn origin(&self, span: Span) -> Option<(&str, u32)> {
        self.containing(span).map(|file| file.logical_line(span.start, file.first_line))
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.containing(span)?;
        let (name, line) = self.origin(span)?;
        let range = (span.start - file.base) as usize..(span.end - file.base) as usize;
        Some(Location { line, ..Location::in_text(name, &file.text, 1, range) })
    }
}
