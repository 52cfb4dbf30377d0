//! Reads the qualifiers in front of a declaration.

use super::*;
use crate::caps::{Extension, NEVER, Profile};

/// The qualifiers as written, before it is known what they qualify.
#[derive(Clone, Default)]
pub struct Written {
    pub qualifiers: Qualifiers,
    /// Never [`Storage::Const`], which is `constant`.
    pub storage: Option<Storage>,
    pub constant: bool,
    /// `attribute` or `varying`, where one of them gave the storage.
    pub legacy: Option<Keyword>,
    /// The types in brackets after `subroutine`, if that is there.
    pub subroutine: Option<Vec<usize>>,
    pub span: Span,
    count: usize,
}

impl Written {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

enum Qualifier {
    Flag(Flags),
    Storage(Storage),
    Precision(Precision),
    Const,
    Layout,
}

impl Qualifier {
    fn from_keyword(keyword: Keyword, stage: Stage) -> Option<Self> {
        Some(match keyword {
            Keyword::Precise => Self::Flag(Flags::PRECISE),
            Keyword::Invariant => Self::Flag(Flags::INVARIANT),
            Keyword::Smooth => Self::Flag(Flags::SMOOTH),
            Keyword::Flat => Self::Flag(Flags::FLAT),
            Keyword::NoPerspective => Self::Flag(Flags::NOPERSPECTIVE),
            Keyword::Centroid => Self::Flag(Flags::CENTROID),
            Keyword::Sample => Self::Flag(Flags::SAMPLE),
            Keyword::Patch => Self::Flag(Flags::PATCH),
            Keyword::Coherent => Self::Flag(Flags::COHERENT),
            Keyword::Volatile => Self::Flag(Flags::VOLATILE),
            Keyword::Restrict => Self::Flag(Flags::RESTRICT),
            Keyword::ReadOnly => Self::Flag(Flags::READONLY),
            Keyword::WriteOnly => Self::Flag(Flags::WRITEONLY),
            Keyword::Varying if matches!(stage, Stage::Vertex | Stage::Geometry) => {
                Self::Storage(Storage::Out)
            }
            Keyword::In | Keyword::Attribute | Keyword::Varying => Self::Storage(Storage::In),
            Keyword::Out => Self::Storage(Storage::Out),
            Keyword::InOut => Self::Storage(Storage::InOut),
            Keyword::Uniform => Self::Storage(Storage::Uniform),
            Keyword::Buffer => Self::Storage(Storage::Buffer),
            Keyword::Shared => Self::Storage(Storage::Shared),
            Keyword::LowP => Self::Precision(Precision::Low),
            Keyword::MediumP => Self::Precision(Precision::Medium),
            Keyword::HighP => Self::Precision(Precision::High),
            Keyword::Const => Self::Const,
            Keyword::Layout => Self::Layout,
            _ => return None,
        })
    }

    /// Its place in the order that versions before 4.20 and ES 3.10 insist on.
    fn rank(&self) -> Option<u8> {
        Some(match self {
            Self::Flag(Flags::PRECISE) => 0,
            Self::Flag(Flags::INVARIANT) => 1,
            Self::Flag(flag) if Flags::INTERPOLATION.contains(*flag) => 2,
            Self::Layout => 2,
            Self::Flag(flag) if Flags::AUXILIARY.contains(*flag) => 3,
            Self::Flag(_) => return None,
            Self::Const => 4,
            Self::Storage(_) => 5,
            Self::Precision(_) => 6,
        })
    }
}

const ANY_ORDER: Availability = Availability::new(420, 310, &[Extension::ArbShadingLanguage420pack]);

impl Parser<'_, '_> {
    pub(super) fn at_qualifier(&self) -> bool {
        matches!(self.peek().kind, Tok::Keyword(keyword) if Qualifier::from_keyword(keyword, self.b.stage).is_some())
    }

    pub(super) fn qualifiers(&mut self) -> Parsed<Written> {
        let mut written = Written::default();
        let mut last_rank = 0;
        let has_shader4 = self.dialect.has(&keywords::GPU_SHADER4) || self.borrowing > Borrowing::Nothing;
        while let Token { kind: Tok::Keyword(keyword), span, .. } = self.peek() {
            if keyword == Keyword::Subroutine {
                if written.subroutine.replace(self.subroutine_qualifier()?).is_some() {
                    self.error(span, "`subroutine` repeats a qualifier before it");
                }
                written.span = if written.is_empty() { span } else { written.span }.to(self.previous());
                written.count += 1;
                continue;
            }
            let Some(qualifier) = Qualifier::from_keyword(keyword, self.b.stage) else { break };
            self.advance();
            if qualifier.rank().is_some_and(|rank| rank < std::mem::replace(&mut last_rank, rank)) {
                self.tolerate(span, "qualifiers in this order", &ANY_ORDER);
            }
            let clashes = match qualifier {
                Qualifier::Flag(flag) => {
                    let family = [Flags::INTERPOLATION, Flags::AUXILIARY]
                        .into_iter()
                        .find(|family| family.contains(flag));
                    let clashes = written.qualifiers.flags.intersects(family.unwrap_or(flag - Flags::MEMORY));
                    written.qualifiers.flags |= flag;
                    clashes
                }
                // `EXT_gpu_shader4` spells a colour output `varying out`.
                Qualifier::Storage(Storage::Out)
                    if written.legacy == Some(Keyword::Varying) && has_shader4 =>
                {
                    self.tolerate(span, "`varying out`", &keywords::GPU_SHADER4);
                    (written.storage, written.legacy) = (Some(Storage::Out), None);
                    false
                }
                Qualifier::Storage(storage) => {
                    written.legacy =
                        Some(keyword).filter(|k| matches!(k, Keyword::Attribute | Keyword::Varying));
                    written.storage.replace(storage).is_some()
                }
                Qualifier::Precision(precision) => written.qualifiers.precision.replace(precision).is_some(),
                Qualifier::Const => std::mem::replace(&mut written.constant, true),
                Qualifier::Layout => {
                    if !written.qualifiers.layout.is_empty() {
                        self.tolerate(span, "several `layout`s on one declaration", &ANY_ORDER);
                    }
                    self.layout(&mut written.qualifiers.layout)?;
                    false
                }
            };
            if clashes {
                self.error(
                    span,
                    format!("`{}` repeats or contradicts a qualifier before it", keyword.text()),
                );
            }
            written.span = if written.is_empty() { span } else { written.span }.to(self.previous());
            written.count += 1;
        }
        if let Some(keyword) = written.legacy {
            self.check_legacy_storage(keyword, &written);
        }
        Ok(written)
    }

    fn check_legacy_storage(&mut self, keyword: Keyword, written: &Written) {
        let stage = self.b.stage;
        if (stage, keyword) == (Stage::Geometry, Keyword::Varying) {
            self.sloppy(written.span, "a geometry shader has no `varying`; this is taken for an output");
        } else if !(stage == Stage::Vertex || (stage == Stage::Fragment && keyword == Keyword::Varying)) {
            self.error(written.span, format!("a {stage} shader has no `{}`", keyword.text()));
        } else if self.dialect.profile != Profile::Compatibility && self.dialect.at_least(420, 300) {
            let message = format!("{} doesn't have `{}`", self.dialect.version, keyword.text());
            self.report.sloppy(DiagnosticKind::Dialect, written.span, message);
        } else if written.qualifiers.flags.intersects(Flags::INTERPOLATION) && self.dialect.at_least(130, 100)
        {
            self.sloppy(
                written.span,
                "an interpolation qualifier goes with `in` or `out`, not with `varying`",
            );
        }
    }

    fn layout(&mut self, layout: &mut Layout) -> Parsed<()> {
        self.expect(Punct::LeftParen)?;
        loop {
            let token = self.peek();
            if !matches!(token.kind, Tok::Name(_) | Tok::Keyword(Keyword::Shared)) {
                return Err(self.unexpected("a layout qualifier"));
            }
            self.advance();
            let text = token.kind.text(self.b.names).into_owned();
            let key =
                Key::from_text(&if self.dialect.es() { text.clone() } else { text.to_ascii_lowercase() });
            let value = if self.eat(Punct::Equal) { Some(self.layout_value(&text)?) } else { None };
            match key {
                Some(key) if key.is_vulkans() && !self.is_vulkan() => {
                    return Err(self.refuse_vulkan_key(key, token.span));
                }
                None => self.error(token.span, format!("`{text}` is not a layout qualifier")),
                Some(key) if (key.kind() == KeyKind::Number) != value.is_some() => {
                    self.error(
                        token.span,
                        format!("`{text}` takes {} value", if value.is_some() { "no" } else { "a" }),
                    );
                }
                Some(key) => {
                    self.require(token.span, &format!("`{text}`"), &key.gate().0);
                    let is_choice =
                        matches!(key.kind(), KeyKind::Primitive | KeyKind::Spacing | KeyKind::Winding);
                    if is_choice && layout.choice(key.kind()).is_some_and(|other| other != key) {
                        self.sloppy(token.span, format!("`{text}` contradicts a qualifier before it"));
                    }
                    layout.set(key, value.unwrap_or(0));
                }
            }
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::RightParen).map(drop);
            }
        }
    }

    fn layout_value(&mut self, key: &str) -> Parsed<u32> {
        let (start, span) = (self.at, self.peek().span);
        let value = self.constant_integer(&format!("the value of `{key}`"))?;
        if self.at > start + 1 || !matches!(self.tokens[start].kind, Tok::Number(_)) {
            const EXPRESSIONS: Availability = Availability::new(440, NEVER, &[Extension::ArbEnhancedLayouts]);
            self.tolerate(span, "expressions as layout values", &EXPRESSIONS);
        }
        Ok(match value.unwrap_or(1) {
            value @ 0..=0xff_ffff => value as u32,
            value => {
                self.error(span, format!("{value} is out of range for `{key}`"));
                1
            }
        })
    }

    /// Reports whatever in `written` isn't among `flags` and the keys that `keys` accepts.
    pub(super) fn allow_only(
        &mut self,
        written: &Written,
        flags: Flags,
        keys: impl Fn(Key) -> bool,
        on: &str,
    ) {
        let extra_keys = written
            .qualifiers
            .layout
            .iter()
            .filter(|entry| !keys(entry.0))
            .map(|entry| entry.0.text().to_owned());
        let subroutine = written.subroutine.iter().map(|_| "subroutine".to_owned());
        for extra in (written.qualifiers.flags - flags).keywords().chain(extra_keys).chain(subroutine) {
            self.error(written.span, format!("`{extra}` doesn't apply to {on}"));
        }
    }
}
