//! The table of programs against targets, and what lies behind each cell that isn't native.

use super::{Status, Verdict};
use crate::cli::screen::{BAD, GOOD, HEADING, WARNING, columns, count, paint, plain};
use glfit::{Diagnostic, Severity};

/// The errors shown for one program on one target.
const MOST_ERRORS: usize = 3;

impl Status {
    fn word(self) -> String {
        match self {
            Self::Native => paint(GOOD, "native"),
            Self::Polyfilled => paint(WARNING, "polyfilled"),
            Self::Refused => paint(BAD, "refused"),
        }
    }
}

/// `rows` has a row for each program, with a verdict for each target.
pub(super) fn of(rows: &[Vec<Verdict>]) -> String {
    let names = ["Program"].into_iter().chain(rows[0].iter().map(|verdict| verdict.target));
    let mut cells = vec![Vec::from_iter(names.map(|name| paint(HEADING, name)))];
    cells.extend(rows.iter().map(|row| {
        Vec::from_iter([plain(row[0].program)].into_iter().chain(row.iter().map(|it| it.status.word())))
    }));
    let mut text = columns(&cells);
    text.extend(rows.iter().map(|row| details(row)));

    let total = |status| rows.iter().flatten().filter(|verdict| verdict.status == status).count();
    let [native, polyfilled, refused] = [Status::Native, Status::Polyfilled, Status::Refused].map(total);
    let (programs, targets) = (count(rows.len(), "program"), count(rows[0].len(), "target"));
    text + &format!(
        "\n{programs} on {targets}: {native} native, {polyfilled} polyfilled, {refused} refused\n"
    )
}

/// The polyfills and refusals of one program. Targets that have the same share their lines.
fn details(row: &[Verdict]) -> String {
    let mut groups: Vec<(Status, Vec<String>, Vec<&str>)> = Vec::new();
    for verdict in row.iter().filter(|verdict| verdict.status != Status::Native) {
        let lines = reasons(verdict);
        match groups.iter_mut().find(|group| group.1 == lines) {
            Some(group) => group.2.push(verdict.target),
            None => groups.push((verdict.status, lines, vec![verdict.target])),
        }
    }
    if groups.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}\n", paint(HEADING, row[0].program));
    for (status, lines, targets) in groups {
        let is_all = targets.len() == row.len() && row.len() > 1;
        let targets = if is_all { "every target".to_owned() } else { plain(&targets.join(", ")) };
        text += &format!("  {} on {targets}\n", status.word());
        text.extend(lines.iter().map(|line| format!("    {}\n", plain(line))));
    }
    text
}

fn reasons(verdict: &Verdict) -> Vec<String> {
    if verdict.status == Status::Polyfilled {
        return verdict
            .polyfills
            .iter()
            .map(|(feature, polyfill)| format!("{feature}, by {polyfill}"))
            .chain(
                verdict.obstacles.iter().map(|obstacle| format!("{}, {obstacle}", glfit::Feature::Compute)),
            )
            .collect();
    }
    // One cause, such as the lack of `highp`, may be reported at many places.
    let mut errors: Vec<&Diagnostic> = Vec::new();
    for error in verdict.diagnostics.iter().filter(|it| it.severity == Severity::Error) {
        if errors.iter().all(|known| known.message != error.message) {
            errors.push(error);
        }
    }
    let mut lines = Vec::new();
    for error in errors.iter().take(MOST_ERRORS) {
        let place = error.location.as_ref().map(|at| format!("{}:{}: ", at.file, at.line));
        lines.push(place.unwrap_or_default() + &error.message);
        lines.extend(error.notes.iter().map(|note| format!("  {note}")));
    }
    if errors.len() > MOST_ERRORS {
        lines.push(format!("and {} more, which --verbose shows", errors.len() - MOST_ERRORS));
    }
    lines
}
