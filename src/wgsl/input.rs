//! A module as its author gave it, and places in it.

use crate::glsl::{Files, line_starts};
use crate::{Code, Diagnostic, DiagnosticKind, Location, Source};
use naga::Span;

/// A WGSL source. naga's spans count bytes of its text.
pub(crate) struct Input<'a> {
    pub name: &'a str,
    pub(super) text: &'a str,
    first_line: u32,
}

impl<'a> Input<'a> {
    /// `None` unless `source` is WGSL.
    pub fn new(source: &'a Source) -> Option<Self> {
        let Code::Wgsl(text) = &source.code else { return None };
        let text = text.trim_start_matches('\u{feff}');
        Some(Self { name: &source.name, text, first_line: source.first_line })
    }

    /// Adds the text to `files`, and returns the position of its first byte there.
    pub(super) fn add_to(&self, files: &mut Files<'a>) -> u32 {
        let file = files.add(self.name.into(), self.text.into(), self.first_line);
        files.0[file].base
    }

    /// The line on which `span` starts.
    pub(super) fn line(&self, span: Span) -> Option<u32> {
        let start = span.to_range()?.start as u32;
        Some(self.first_line.saturating_add(line_starts(self.text).partition_point(|&s| s <= start) as u32))
    }

    /// Points `diagnostic` at `span`, or as near to it as the input allows.
    pub(super) fn place(&self, diagnostic: Diagnostic, span: Span) -> Diagnostic {
        match span.to_range() {
            Some(range) => diagnostic.at(Location::in_text(self.name, self.text, self.first_line, range)),
            _ => diagnostic.at(None).note(format!("in `{}`", self.name)),
        }
    }

    pub(super) fn error(&self, kind: DiagnosticKind, message: impl Into<String>, span: Span) -> Diagnostic {
        self.place(Diagnostic::error(kind, message), span)
    }

    /// The name in `fn name`. naga keeps no span for an entry point.
    pub(super) fn function_name(&self, name: &str) -> Span {
        self.find_word(name, 0, |before, after| before.ends_with("fn") && after.starts_with('('))
    }

    /// The first name in `name:` from the start of `from` on, or else `from`. naga keeps no span
    /// for a member or a parameter.
    pub(super) fn declared_name(&self, name: Option<&str>, from: Span) -> Span {
        let (Some(name), Some(range)) = (name, from.to_range()) else { return from };
        let found = self.find_word(name, range.start, |_, after| after.starts_with(':'));
        if found.is_defined() { found } else { from }
    }

    fn find_word(&self, word: &str, from: usize, between: impl Fn(&str, &str) -> bool) -> Span {
        let text = self.text;
        let (rest, first) =
            (text.as_bytes().get(from..).unwrap_or_default(), word.bytes().next().unwrap_or(0));
        // The word is usually near, so that a search with tables wouldn't pay for them.
        let starts = memchr::memchr_iter(first, rest).filter(|at| rest[*at..].starts_with(word.as_bytes()));
        let starts = starts.map(|at| from + at);
        starts
            .map(|start| start..start + word.len())
            .find(|at| {
                let before = &text[..at.start];
                !before.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                    && between(before.trim_end(), text[at.end..].trim_start())
            })
            .map_or(Span::UNDEFINED, Span::from)
    }
}
