//! From a line of a translated shader back to the author's text.

use super::TranslatedShader;
use crate::{Code, Location, Source};

/// The whole of line `number` of `text`, whose lines count from `first_line`; bare if there is none.
pub(crate) fn whole_line(file: &str, text: &str, first_line: u32, number: u32) -> Location {
    let line = number.checked_sub(first_line).and_then(|index| text.lines().nth(index as usize));
    let line = line.unwrap_or_default().trim_start_matches('\u{feff}');
    Location::in_text(file, line, number, line.len() - line.trim_start().len()..line.trim_end().len())
}

impl TranslatedShader {
    /// The author's line that `line` of the text came from, quoted if it is in one of `sources`.
    pub(crate) fn quote(&self, line: u32, sources: &[Source]) -> Option<Location> {
        let (file, line) = self.origin(line)?;
        // Sources may share a name, as the sections of one file do.
        let mut quotes =
            sources.iter().filter(|source| source.name == file).filter_map(|source| match &source.code {
                Code::Glsl(stage, _) if *stage != self.stage => None,
                Code::Glsl(_, text) | Code::Wgsl(text) => {
                    Some(whole_line(file, text, source.first_line, line))
                }
                Code::SpirV(_) => None,
            });
        Some(
            quotes
                .find(|quote| !quote.snippet.is_empty())
                .unwrap_or_else(|| whole_line(file, "", line, line)),
        )
    }
}
