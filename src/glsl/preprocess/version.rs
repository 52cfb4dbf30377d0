//! `#version` and `#extension`, which together give the dialect.

use super::Preprocessor;
use crate::DiagnosticKind;
use crate::caps::{Extension, GlslVersion, Profile};
use crate::glsl::dialect::is_unread;
use crate::glsl::token::{Punct, Tok, Token};
use crate::glsl::{Dialect, Problem, Span};

impl Preprocessor<'_, '_> {
    pub(super) fn version(&mut self, line: &[Token], span: Span) {
        let had_version = std::mem::replace(&mut self.output.has_version, true);
        if self.settings.generated {
            return;
        }
        let Some(mut dialect) = self.read_version(line, span) else { return };
        if had_version && dialect.version != self.output.dialect.version {
            return self.error(span, "this `#version` differs from the one before it");
        }
        if self.started {
            self.sloppy(span, "`#version` must come before everything but comments");
        } else if dialect.es() && dialect.version.number >= 300 {
            let index = self.current().index;
            let file = &self.files.0[index];
            // Comments are let through, as every driver does; an empty first line is what fails.
            if file.text.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']) {
                self.sloppy(span, format!("in {}, `#version` must be on the first line", dialect.version));
            }
        }
        dialect.extensions = self.output.dialect.extensions;
        self.output.dialect = dialect;
        self.dialect_changed();
    }

    fn read_version(&mut self, line: &[Token], span: Span) -> Option<Dialect> {
        let word = |at: usize| line.get(at).map(|token| token.kind.text(self.names).into_owned());
        let (number, profile) = (word(0).and_then(|text| text.parse::<u16>().ok()), word(1));
        let Some(number) = number else {
            self.error(span, "expected a version number, such as `330` or `300 es`");
            return None;
        };
        let span = span.to(line[line.len() - 1].span);
        let es = profile.as_deref() == Some("es");
        let version = GlslVersion { number, es: es || GlslVersion::es(number).exists() };
        if !version.exists() {
            self.error(span, format!("there is no {version}"));
            return None;
        }
        let mut dialect = Dialect::new(version);
        match profile.as_deref() {
            None if version.es && number > 100 => self.sloppy(span, format!("write `#version {number} es`")),
            Some("es") if number == 100 => self.sloppy(span, "write `#version 100`, without `es`"),
            Some("core" | "compatibility") if !version.es && number < 150 => {
                self.sloppy(span, "only GLSL 1.50 and later name a profile");
            }
            Some("compatibility") if !version.es => dialect.profile = Profile::Compatibility,
            Some("core") if !version.es => {}
            None | Some("es") => {}
            Some(other) => self.error(span, format!("`{other}` is not a profile of {version}")),
        }
        self.expect_nothing(line.get(2..).unwrap_or(&[]));
        Some(dialect)
    }

    pub(super) fn extension(&mut self, line: &[Token], span: Span) {
        if self.settings.generated {
            return;
        }
        let kinds: Vec<_> = line.iter().take(3).map(|token| token.kind).collect();
        let [Tok::Name(name), Tok::Punct(Punct::Colon), Tok::Name(behaviour)] = kinds[..] else {
            return self.error(span, "expected `#extension NAME : BEHAVIOUR`");
        };
        self.expect_nothing(&line[3..]);
        if !self.output.tokens.is_empty() {
            self.sloppy(span, "`#extension` must come before the shader's code");
        }
        let (name, span) = (self.names[name].to_owned(), line[0].span);
        let required = match (&*name, &self.names[behaviour]) {
            // Code that has been read may have needed it, and the whole shader has one dialect.
            (_, "disable") if self.output.tokens.is_empty() => {
                let extensions = &mut self.output.dialect.extensions;
                *extensions =
                    extensions.iter().filter(|other| name != "all" && other.name() != name).collect();
                return;
            }
            (_, "disable") | ("all", "warn") => return,
            ("all", "require" | "enable") => {
                return self.error(span, "`all` can only be `warn` or `disable`");
            }
            (_, "require") => true,
            (_, "enable" | "warn") => false,
            _ => return self.error(line[2].span, "expected `require`, `enable`, `warn` or `disable`"),
        };
        let version = self.output.dialect.version;
        // glfit reads `#include` whether or not a shader asks for it.
        if name == "GL_ARB_shading_language_include" {
            return;
        }
        const VULKANS: [&str; 3] =
            ["GL_KHR_vulkan_glsl", "GL_EXT_scalar_block_layout", "GL_EXT_samplerless_texture_functions"];
        if VULKANS.contains(&&*name) {
            if self.settings.is_vulkan {
                return;
            }
            self.report.needs_vulkan |= required;
        }
        let is_unread = self.settings.caps.is_some_and(|caps| is_unread(&name, caps));
        self.report.unread.enabled.extend(is_unread.then(|| name.clone()));
        match Extension::from_name(&name) {
            // What the target lacks is refused where the shader uses it, not here.
            Some(extension) if extension.applies_to(version) || !self.report.strict => {
                if !extension.applies_to(version) {
                    self.report.warning(
                        DiagnosticKind::Dialect,
                        span,
                        format!("{name} is not defined for {version}"),
                    );
                }
                self.output.dialect.enable(extension);
                self.dialect_changed();
            }
            Some(_) if required => self.report.error(
                DiagnosticKind::Dialect,
                span,
                format!("{name} is not defined for {version}"),
            ),
            None if is_unread => self.output.foreign_extensions.push(name),
            None if required => {
                let message = format!("glfit doesn't know {name}, and the target doesn't list it");
                self.report.add(Problem::error(DiagnosticKind::Unsupported, span, message));
            }
            _ => self.report.warning(
                DiagnosticKind::Dialect,
                span,
                format!("{name} is not supported, and ignored"),
            ),
        }
    }
}
