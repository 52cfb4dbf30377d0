//! Tells keywords and types from names.

use super::*;
use crate::caps::{Extension, GlslVersion};

impl Parser<'_, '_> {
    /// Turns the names that mean something in this dialect into keywords and types.
    pub(super) fn classify_words(&mut self) {
        if self.borrowing > Borrowing::Nothing {
            return self.classify_words_by_place();
        }
        let (mut first_precision, mut has_meaning) = (None, NameMap::<bool>::default());
        for at in 0..self.tokens.len() {
            let Token { kind: Tok::Name(name), span, .. } = self.tokens[at] else { continue };
            let Some(word) = self.b.names.word(name) else { continue };
            if !has_meaning.get(name) {
                has_meaning.set(name, word.missing(&self.b.names[name], &self.dialect).is_none());
            }
            if !has_meaning.get(name) {
                let is_precision =
                    matches!(word, Word::Keyword(keyword) if *keyword.availability() == keywords::PRECISION);
                if is_precision && matches!(self.tokens[at + 1].kind, Tok::Name(_)) {
                    first_precision = first_precision.or(Some(span));
                } else {
                    continue;
                }
            }
            self.give_meaning(at, word);
        }
        if self.dialect.extensions.contains(Extension::ExtGpuShader4) {
            self.join_unsigned_int();
        }
        first_precision.inspect(|span| self.tolerate(*span, "precision qualifiers", &keywords::PRECISION));
    }

    #[inline(always)]
    fn give_meaning(&mut self, at: usize, word: Word) {
        match word {
            Word::Keyword(keyword) => self.tokens[at].kind = Tok::Keyword(keyword),
            Word::Type(ty) | Word::SizedType(ty) => self.tokens[at].kind = Tok::Type(ty),
            Word::Reserved => {}
        }
    }

    /// Lets the place of each word that only some dialects keep decide what it is, with a warning where
    /// this dialect says otherwise.
    fn classify_words_by_place(&mut self) {
        let first = Dialect::new(GlslVersion::desktop(110));
        let declared = self.declared_words();
        let mut warned = NameMap::<bool>::default();
        for at in 0..self.tokens.len() {
            let Token { kind: Tok::Name(name), span, .. } = self.tokens[at] else { continue };
            let Some(word) = self.b.names.word(name).filter(|word| *word != Word::Reserved) else { continue };
            let text = &self.b.names[name];
            let missing = word.missing(text, &self.dialect);
            let has_meaning = match word {
                Word::Keyword(keyword @ (Keyword::Attribute | Keyword::Varying)) => {
                    self.is_keyword(at, keyword)
                }
                _ if missing.is_none() && word.missing(text, &first).is_none() => true,
                Word::Keyword(keyword) => self.is_keyword(at, keyword),
                _ => !declared.get(name),
            };
            if has_meaning != missing.is_none() && !warned.set(name, true) {
                match missing {
                    Some(availability) => _ = self.require(span, &format!("`{text}`"), &availability),
                    None => self.sloppy(span, format!("`{text}` is a keyword in {}", self.dialect.version)),
                }
            }
            if has_meaning {
                self.give_meaning(at, word);
            }
        }
        if let Some(span) = self.join_unsigned_int() {
            self.require(span, "`unsigned int`", &keywords::GPU_SHADER4);
        }
    }

    /// The words that the shader declares as names somewhere: those that follow a type or `struct`, or
    /// stand in a list where no type can.
    fn declared_words(&self) -> NameMap<bool> {
        let mut declared = NameMap::default();
        for [before, token, next] in self.tokens.windows(3).map(|it| [it[0], it[1], it[2]]) {
            let is_declared = match before.kind {
                Tok::Name(before) => {
                    matches!(self.b.names.word(before), Some(Word::Type(_) | Word::Keyword(Keyword::Struct)))
                }
                _ => {
                    before.is(Punct::Comma)
                        && [Punct::Semicolon, Punct::Comma, Punct::Equal].map(Tok::Punct).contains(&next.kind)
                }
            };
            if let (Tok::Name(name), true) = (token.kind, is_declared) {
                declared.set(name, true);
            }
        }
        declared
    }

    /// Whether the word at `at` stands where `keyword` can. The tokens before it are classified already.
    fn is_keyword(&self, at: usize, keyword: Keyword) -> bool {
        let (before, next) = (self.tokens[at.saturating_sub(1)], self.tokens[at + 1]);
        match keyword {
            _ if matches!(before.kind, Tok::Type(_) | Tok::Punct(Punct::Dot)) => false,
            _ if matches!(next.kind, Tok::Name(_)) => true,
            Keyword::Layout | Keyword::Switch | Keyword::Subroutine => next.is(Punct::LeftParen),
            Keyword::Default => next.is(Punct::Colon),
            Keyword::Case => {
                self.tokens[at..].iter().take(limits::NESTING).find_map(|token| match token.kind {
                    Tok::Punct(Punct::Colon) => Some(true),
                    Tok::Punct(Punct::Semicolon | Punct::Question) => Some(false),
                    _ => None,
                }) == Some(true)
            }
            // `layout(std430) buffer;`
            Keyword::Buffer => before.is(Punct::RightParen) && next.is(Punct::Semicolon),
            // `layout(shared)`
            Keyword::Shared => {
                let list = self.tokens[..at].iter().rev().take(limits::NESTING);
                let mut list = list.take_while(|token| !token.is(Punct::RightParen));
                list.any(|token| token.kind == Tok::Keyword(Keyword::Layout))
            }
            _ => false,
        }
    }

    /// Reads `unsigned int` as `uint`, and returns where the first is.
    fn join_unsigned_int(&mut self) -> Option<Span> {
        let (unsigned, mut found) = (self.b.names.find("unsigned")?, None);
        self.tokens.dedup_by(|second, first| {
            let is_pair = first.kind == Tok::Name(unsigned) && second.kind == Tok::Type(Type::INT);
            if is_pair {
                (first.kind, first.span) = (Tok::Type(Type::UINT), first.span.to(second.span));
                found.get_or_insert(first.span);
            }
            is_pair
        });
        found
    }
}
