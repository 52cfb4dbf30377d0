//! Reads a directive's line and carries it out.

use super::arithmetic::Number;
use super::{Fatal, Preprocessor};
use crate::glsl::files::LineDirective;
use crate::glsl::token::{Tok, Token};
use crate::glsl::{Problem, Span, limits};
use crate::{DiagnosticKind, Included};

/// The text between `open` and `close` at the start of `text`.
fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.strip_prefix(open)?.split_once(close)?.0)
}

impl Preprocessor<'_, '_> {
    /// Carries out the directive whose `#` has just been read.
    pub(super) fn directive(&mut self, hash: Span) -> Fatal<()> {
        let first = self.lex()?;
        let span = hash.to(first.span);
        let name = first.kind.text(self.names).into_owned();
        let file = self.open.last().expect("a file is open");
        let written = match &*name {
            "error" | "warning" | "include" | "line" | "pragma" => {
                file.lexer.rest_of_line(&self.files.0[file.index].text).to_owned()
            }
            _ => String::new(),
        };
        // libretro's pragmas have free text, in which nothing begins a comment.
        if name == "pragma" && written.starts_with("parameter") && written.contains('"') {
            let file = self.open.last_mut().expect("a file is open");
            file.lexer.skip_line(&self.files.0[file.index].text);
        }
        let (mut line, mut last) = (Vec::new(), first);
        while !matches!(last.kind, Tok::Newline | Tok::End) {
            last = self.lex()?;
            line.push(last);
        }
        let is_empty = line.pop().is_none();
        self.at_line_start = true;
        match &*name {
            _ if self.in_other_section => self.look_for_section(&name, &line, &written, span)?,
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => self.conditional(&name, &line, span)?,
            _ if is_empty || self.is_skipping() => {}
            "define" => self.define(&line, span),
            "undef" => self.undefine(&line, span),
            "version" => self.version(&line, span),
            "extension" => self.extension(&line, span),
            "pragma" => self.pragma(&line, &written, span)?,
            "line" => self.line(&line, &written, span, last.span)?,
            "include" => self.include(&written, span.to(line.last().map_or(span, |token| token.span)))?,
            "error" => self.error(span, format!("#error {written}")),
            "warning" => self.sloppy(span, format!("#warning {written}")),
            _ => self.error(span, format!("`#{name}` is not a directive")),
        }
        self.started = true;
        Ok(())
    }

    pub(super) fn expect_nothing(&mut self, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            self.sloppy(extra.span, "unexpected text after the directive");
        }
    }

    /// Pragmas that glfit doesn't know are ignored, as the specification asks, and not passed on.
    fn pragma(&mut self, line: &[Token], written: &str, span: Span) -> Fatal<()> {
        if self.begin_section(line) {
            return Ok(());
        }
        let words: Vec<_> = line.iter().take(6).map(|token| token.kind.text(self.names)).collect();
        match words.iter().map(|word| &**word).collect::<Vec<_>>()[..] {
            ["STDGL", "invariant", "(", "all", ")"] => self.output.invariant_all = Some(span),
            ["once"] => {
                let index = self.current().index;
                self.included_once.push(self.files.0[index].name.to_string());
            }
            [] | ["optimize" | "debug" | "STDGL", ..] => {}
            // These are for libretro's runtime.
            ["name" | "alias" | "format" | "parameter", ..] => {}
            ["include_optional", ..] => {
                self.include_if_found(written.trim_start_matches("include_optional").trim_start(), span)?
            }
            _ => {
                self.report.warning(DiagnosticKind::Preprocessor, span, "this pragma is unknown, and ignored")
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &[Token], written: &str, span: Span, end: Span) -> Fatal<()> {
        let name = written.find('"').and_then(|at| enclosed(&written[at..], '"', '"'));
        let numbers = line.split(|token| token.kind == Tok::Stray('"')).next().unwrap_or(line);
        let values = self.evaluate_all(numbers, span)?;
        let values = Vec::from_iter(values.into_iter().map(|value| match value {
            Number::Int(value) => u32::try_from(value).ok(),
            Number::Float(_) => None,
        }));
        let (number, string) = match values[..] {
            [Some(number)] => (number, None),
            [Some(number), Some(string)] => (number, Some(string)),
            _ => {
                self.error(span, "expected a line number, and perhaps a source number or a name in quotes");
                return Ok(());
            }
        };
        // Before GLSL 3.30, the number is that of the directive's own line.
        let number = number.saturating_add(u32::from(!self.output.dialect.at_least(330, 100)));
        let open = self.current();
        open.number = string.unwrap_or(open.number);
        let index = open.index;
        let file = &mut self.files.0[index];
        let name = name.map(str::to_owned).or_else(|| file.directives.last()?.name.clone());
        file.directives.push(LineDirective { from: file.physical_line(end.start) + 1, number, name });
        Ok(())
    }

    fn include(&mut self, written: &str, span: Span) -> Fatal<()> {
        let included = self.resolve(written, span)?;
        self.enter_included(included, span)
    }

    /// Passes over a file that isn't there, or that is being read.
    pub(super) fn include_if_found(&mut self, written: &str, span: Span) -> Fatal<()> {
        let is_open = |name: &str| self.open.iter().any(|file| self.files.0[file.index].name == name);
        let included = self.resolve(written, span).ok().filter(|included| !is_open(&included.name));
        included.map_or(Ok(()), |included| self.enter_included(included, span))
    }

    fn resolve(&self, written: &str, span: Span) -> Fatal<Included> {
        let fail = |message: String| Problem::error(DiagnosticKind::Preprocessor, span, message);
        let path = enclosed(written, '"', '"').or_else(|| enclosed(written, '<', '>'));
        let path = path.ok_or_else(|| fail("expected a path in quotes or angle brackets".into()))?;
        let resolver = self.settings.includes.ok_or_else(|| {
            fail(format!("can't include `{path}`"))
                .note("`Options::includes` gives the way to find included files")
        })?;
        let index = self.open.last().expect("a file is open").index;
        let included = resolver.resolve(path, &self.files.0[index].name);
        included.map_err(|reason| fail(format!("can't include `{path}`: {reason}")))
    }

    fn enter_included(&mut self, included: Included, span: Span) -> Fatal<()> {
        if self.included_once.contains(&included.name) {
            return Ok(());
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            let problem = Problem::limit(span, "the depth of `#include`", limits::INCLUDE_DEPTH);
            let is_cycle = self.open.iter().any(|file| self.files.0[file.index].name == included.name);
            return Err(if is_cycle {
                problem.note(format!("`{}` includes itself", included.name))
            } else {
                problem
            });
        }
        // An empty file costs a look-up all the same, so each is counted as a kilobyte more.
        if self.files.size() + included.text.len() + self.files.0.len() * 1024 > limits::SOURCE_BYTES {
            return Err(Problem::limit(span, "the size in bytes of the sources", limits::SOURCE_BYTES));
        }
        let index = self.files.add(included.name.into(), included.text.into(), 1);
        self.enter(index);
        Ok(())
    }
}
