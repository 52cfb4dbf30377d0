//! Turns a driver's log into diagnostics at the author's lines.

use crate::translate::quote::whole_line;
use crate::{Diagnostic, DiagnosticKind, Severity, Source, TranslatedShader};

/// A line of a log that names a place.
#[derive(Debug, PartialEq)]
struct Entry<'a> {
    severity: Severity,
    line: u32,
    message: &'a str,
}

/// Reads the forms `0:12(5): error: …` (Mesa), `0(12) : error C1008: …` (NVIDIA), `ERROR: 0:12: …`
/// (AMD, ANGLE, Apple, Intel, Qualcomm) and `0:12: L0002: …` (Arm).
fn parse(text: &str) -> Option<Entry<'_>> {
    let mut severity = Severity::Error;
    let mut label = |text| strip_label(text, &mut severity);
    let (_string, rest) = number(label(text.trim()))?;
    let (line, rest) = number(rest.strip_prefix([':', '('])?)?;
    let rest = rest.strip_prefix('(').and_then(number).map_or(rest, |(_column, rest)| rest);
    let message = label(rest.trim_start_matches([')', ' ']).strip_prefix(':')?.trim_start());
    Some(Entry { severity, line, message })
}

fn strip_label<'a>(text: &'a str, severity: &mut Severity) -> &'a str {
    let (word, rest) = text.split_once([':', ' ']).unwrap_or((text, ""));
    if word.eq_ignore_ascii_case("warning") {
        *severity = Severity::Warning;
    } else if !word.eq_ignore_ascii_case("error") {
        return text;
    }
    rest.trim_start()
}

fn number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// The diagnostics in the log of a shader that didn't compile: at least one error.
pub(crate) fn compile_errors(log: &str, shader: &TranslatedShader, sources: &[Source]) -> Vec<Diagnostic> {
    let stage = shader.stage;
    let diagnose = |entry: Entry| {
        let message = format!("the driver says of the {stage} shader: {}", entry.message);
        let diagnostic =
            Diagnostic { severity: entry.severity, ..Diagnostic::error(DiagnosticKind::Driver, message) };
        let translated =
            whole_line(&format!("translated.{}", stage.extension()), &shader.text, 1, entry.line);
        let Some(quote) = shader.quote(entry.line, sources) else { return diagnostic.at(translated) };
        diagnostic.at(quote).note(format!("the driver was given: {}", translated.snippet.trim()))
    };
    let mut diagnostics: Vec<_> = log.lines().filter_map(parse).map(diagnose).collect();
    if diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
        diagnostics.push(refusal(&format!("compile the {stage} shader"), log));
    }
    diagnostics
}

pub(crate) fn link_error(log: &str) -> Diagnostic {
    refusal("link the program", log)
}

fn refusal(action: &str, log: &str) -> Diagnostic {
    let reason = Some(log.trim()).filter(|log| !log.is_empty()).unwrap_or("it gave no reason");
    Diagnostic::error(DiagnosticKind::Driver, format!("the driver didn't {action}: {reason}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_vendors_form_is_read() {
        let (error, warning) = (Severity::Error, Severity::Warning);
        for (text, severity, line, message) in [
            ("0:12(5): error: `x' undeclared", error, 12, "`x' undeclared"),
            ("0:3(10): warning: `y' used uninitialized", warning, 3, "`y' used uninitialized"),
            ("0:1(1): preprocessor error: bad", error, 1, "preprocessor error: bad"),
            ("0(7) : error C1008: undefined variable \"x\"", error, 7, "C1008: undefined variable \"x\""),
            ("0(9) : warning C7050: unset", warning, 9, "C7050: unset"),
            ("ERROR: 0:41: 'x' : undeclared identifier\r", error, 41, "'x' : undeclared identifier"),
            ("WARNING: 0:2: extension not supported", warning, 2, "extension not supported"),
            ("0:6: L0002: Undeclared variable 'x'", error, 6, "L0002: Undeclared variable 'x'"),
        ] {
            assert_eq!(parse(text), Some(Entry { severity, line, message }), "{text}");
        }
    }

    #[test]
    fn summaries_name_no_place() {
        for text in ["", "ERROR: 2 compilation errors.  No code generated.", "Compile failed.", "0:", "0(é"]
        {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_line_is_quoted_without_its_indentation_highlighted() {
        let quote = whole_line("a.frag", "one\r\n  two \r\n", 10, 11);
        assert_eq!((quote.line, quote.column, &quote.snippet[quote.highlight]), (11, 3, "two"));
        assert_eq!(whole_line("a.frag", "one", 10, 9).snippet, "");
    }
}
