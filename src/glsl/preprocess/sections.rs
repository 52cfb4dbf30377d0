//! libretro's shaders, which hold a whole program in one file.
//!
//! What comes before the first `#pragma stage` is common to the stages. libretro cuts the file up after it
//! has put the included files in, and before any other preprocessing. So nothing in another stage's section
//! counts, except that it may include the file with the next `#pragma stage`.

use super::{Fatal, Preprocessor};
use crate::Stage;
use crate::glsl::Span;
use crate::glsl::token::Token;

impl Preprocessor<'_, '_> {
    /// `#pragma stage NAME`. It returns whether that names a stage, or else is some other tool's pragma.
    pub(super) fn begin_section(&mut self, line: &[Token]) -> bool {
        let [pragma, name] = line else { return false };
        let stage = Stage::from_name(&name.kind.text(self.names));
        let Some(stage) = stage.filter(|_| pragma.kind.text(self.names) == "stage") else { return false };
        self.output.sections |= 1 << stage as u8;
        self.in_other_section = stage != self.settings.stage;
        true
    }

    /// Carries out a directive in another stage's section.
    pub(super) fn look_for_section(
        &mut self,
        name: &str,
        line: &[Token],
        written: &str,
        span: Span,
    ) -> Fatal<()> {
        match name {
            "pragma" => _ = self.begin_section(line),
            "include" => self.include_if_found(written, span)?,
            _ => {}
        }
        Ok(())
    }
}
