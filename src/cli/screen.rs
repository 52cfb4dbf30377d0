//! Text for a terminal: colours, columns and wrapped rows.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;

pub const HEADING: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FINE: Style = AnsiColor::Cyan.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// The width of the screen when standard output is no terminal.
const DEFAULT_WIDTH: usize = 100;
/// What a narrower terminal is taken to have.
const LEAST_WIDTH: usize = 70;
/// The least room that wrapped text gets, however far right it starts.
const LEAST_ROOM: usize = 30;

/// `text` without control characters: a driver's strings and a file's name must not steer the terminal.
pub fn plain(text: &str) -> String {
    Vec::from_iter(text.split(char::is_control).filter(|part| !part.is_empty())).join(" ")
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(&text.to_string()))
}

/// `1 target`, `2 targets`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn width_of(cell: &str) -> usize {
    anstream::adapter::strip_str(cell).map(|part| part.chars().count()).sum()
}

/// Rows of cells, which may be painted, as lines with aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    lay_out(rows, None)
}

/// As [`columns`], with the last cell of each row wrapped to the screen. That cell is made [`plain`].
pub fn wrapped(rows: &[Vec<String>]) -> String {
    let terminal = terminal_size::terminal_size_of(std::io::stdout());
    lay_out(rows, Some(terminal.map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(LEAST_WIDTH))))
}

fn lay_out(rows: &[Vec<String>], screen: Option<usize>) -> String {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = (*width).max(width_of(cell) + 2));
    }
    let mut text = String::new();
    for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
        let padded =
            cells.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - width_of(cell)));
        let mut line = String::from_iter(padded);
        let indent = width_of(&line);
        match screen {
            None => line += last,
            Some(screen) => {
                let options = textwrap::Options::new(screen.saturating_sub(indent).max(LEAST_ROOM));
                let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false);
                line += &textwrap::wrap(&plain(last), options).join(&format!("\n{:indent$}", ""));
            }
        }
        text.extend([line.trim_end(), "\n"]);
    }
    text
}
