//! Shaders that name an extension which the target lists and glfit doesn't read.
//!
//! The driver defines such an extension's macro, so glfit does too, and a shader takes the same branch
//! for both. If that branch has something that glfit can't read, the shader's other branch is the best
//! that a translation can be, and a warning says that the driver would do otherwise.

use super::Translation;
use crate::glsl::UnreadExtensions;
use crate::{Diagnostic, DiagnosticKind, Diagnostics, Severity};
use std::collections::BTreeSet;

/// What becomes of a program that has failed with `errors`. `without_macros` translates it again.
pub(super) fn recover(
    mut errors: Diagnostics,
    unread: &UnreadExtensions,
    without_macros: impl FnOnce() -> Result<Translation, Diagnostics>,
) -> Result<Translation, Diagnostics> {
    let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join(" or ");
    if !unread.tested.is_empty()
        && let Some(first) = errors.errors().next()
        && first.kind != DiagnosticKind::Limit
        && let Ok(mut translation) = without_macros()
    {
        let message = format!("this is translated as if the target didn't have {}", list(&unread.tested));
        let warning = Diagnostic::error(DiagnosticKind::Unsupported, message)
            .note(format!("glfit doesn't read all of that, and otherwise finds: {}", first.message));
        let location = first.location.clone();
        translation.warnings.push(Diagnostic { severity: Severity::Warning, location, ..warning });
        return Ok(translation);
    }
    // Only the driver can tell whether these are mistakes.
    for error in errors.0.iter_mut().filter(|it| it.severity == Severity::Error) {
        use DiagnosticKind::*;
        if !unread.enabled.is_empty() && matches!(error.kind, Syntax | Semantic | Dialect | Link) {
            error.kind = Unsupported;
            error
                .notes
                .push(format!("{} may allow it, but glfit doesn't read all of that", list(&unread.enabled)));
        }
    }
    Err(errors)
}
