//! Errors and warnings about shaders, at the author's lines.

use crate::caps::{Caps, Feature};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// Whether a diagnostic stops the translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It does.
    Error,
    /// It doesn't.
    Warning,
}

/// What a diagnostic is about, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A directive or a macro is wrong, or `#error` was reached.
    Preprocessor,
    /// The text doesn't follow the grammar.
    Syntax,
    /// The text breaks a rule about names, types or qualifiers.
    Semantic,
    /// The source uses something that its own `#version` and `#extension` lines don't give it.
    Dialect,
    /// The shaders don't fit together, or don't fit the options.
    Link,
    /// The shader is valid, but the target lacks this feature and no polyfill can supply it.
    MissingFeature(Feature),
    /// The shader is valid, but can't be made right on the target for another reason.
    Unsupported,
    /// A limit of glfit or of the target is exceeded.
    Limit,
    /// The driver said so.
    Driver,
    /// A fault in glfit.
    Internal,
}

/// A place in an author's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// The text of the line, or of the part of a very long one that holds the place.
    pub snippet: String,
    /// The bytes of `snippet` that are meant.
    pub highlight: Range<usize>,
}

impl Location {
    /// How many bytes of a line are kept on either side of the start of the highlight.
    const CONTEXT: usize = 200;

    /// The place of the bytes `range` in `text`, whose first line has the number `first_line`.
    pub(crate) fn in_text(file: &str, text: &str, first_line: u32, range: Range<usize>) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|i| text.is_char_boundary(*i)).unwrap_or(0);
        let start = boundary(range.start);
        let (before, after) = text.as_bytes().split_at(start);
        let line_start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |i| i + 1);
        let line_end = memchr::memchr2(b'\n', b'\r', after).map_or(text.len(), |i| start + i);
        let lone_returns = memchr::memchr_iter(b'\r', before).filter(|i| before.get(i + 1) != Some(&b'\n'));
        let breaks = memchr::memchr_iter(b'\n', before).count() + lone_returns.count();
        let from = boundary(start.saturating_sub(Self::CONTEXT)).max(line_start);
        let to = boundary(start + Self::CONTEXT).min(line_end);
        Self {
            file: file.to_owned(),
            line: first_line.saturating_add(breaks as u32),
            column: text[line_start..start].trim_start_matches('\u{feff}').chars().count() as u32 + 1,
            snippet: text[from..to].to_owned(),
            highlight: start - from..boundary(range.end).clamp(start, to) - from,
        }
    }
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the translation.
    pub severity: Severity,
    /// What it is about.
    pub kind: DiagnosticKind,
    /// What is wrong.
    pub message: String,
    /// Where, unless it is about the program as a whole.
    pub location: Option<Box<Location>>,
    /// Remedies and background.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error with no location yet.
    #[doc(hidden)]
    pub fn error(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, kind, message: message.into(), location: None, notes: Vec::new() }
    }

    /// The error for a feature that `caps` lacks, with what would provide it.
    pub(crate) fn missing_feature(feature: Feature, caps: &Caps) -> Self {
        let message = format!("this {} target lacks {} (`{feature}`)", caps.version(), feature.summary());
        let is_broken = caps.faults().iter().any(|it| it.feature == feature && it.workarounds.is_empty());
        Self::error(DiagnosticKind::MissingFeature(feature), message).note(if is_broken {
            "`glfit probe --verify` found it broken on this driver".to_owned()
        } else {
            format!("it comes with {}", feature.availability())
        })
    }

    /// Sets the location.
    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into().map(Box::new), ..self }
    }

    /// Adds a note.
    #[doc(hidden)]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The diagnostic with its snippet, in colour for a terminal. `Display` gives it plain.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(at) = &self.location {
            // The renderer counts columns in the snippet, which is only part of a long line.
            let whole = at
                .snippet
                .get(..at.highlight.start)
                .is_some_and(|s| s.chars().count() + 1 == at.column as usize);
            let mut snippet = Snippet::source(&at.snippet).line_start(at.line as usize);
            if whole {
                snippet = snippet.path(&at.file);
            } else {
                group = group
                    .element(Origin::path(&at.file).line(at.line as usize).char_column(at.column as usize));
            }
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(at.highlight.clone())));
        }
        renderer.render(&[group.elements(self.notes.iter().map(|note| Level::NOTE.message(note)))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Why a program was refused: at least one error, with any warnings, in the order found.
///
/// ```
/// use glfit::{Caps, DiagnosticKind, Feature, Options, Source};
///
/// let source = Source::vertex("#version 400\nuniform double d;\nvoid main() { gl_Position = vec4(d); }");
/// let refusal = glfit::translate(&[source], &Caps::named("gles2.0".parse()?), &Options::default()).unwrap_err();
/// assert_eq!(refusal.errors().next().unwrap().kind, DiagnosticKind::MissingFeature(Feature::Doubles));
/// // `Display` quotes the source's line, and says what would provide the feature.
/// println!("{refusal}");
/// # Ok::<(), glfit::caps::NameError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// The errors, without the warnings.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter().filter(|d| d.severity == Severity::Error)
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `fn main() -> Result` show the snippets.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
