//! The parser, which checks as it goes and builds the typed tree in one pass.
//!
//! An expression that breaks a rule is reported and gets [`Type::Error`], which raises no further
//! errors. A syntax error abandons the statement or declaration, and parsing goes on after it.

mod access;
mod block;
mod builtin_names;
mod call;
mod constructor;
mod convert;
mod declaration;
mod expression;
mod function;
mod interface;
mod linkage;
mod qualifier;
mod quota;
mod redeclarations;
mod scope;
mod stage_layout;
mod statement;
mod subroutine;
mod type_specifier;
mod vulkan;
mod words;

pub use linkage::Linkage;
pub use vulkan::Specialisation;

use super::keywords::{Keyword, Word};
use super::reading::Borrowing;
use super::token::{Punct, Tok, Token};
use super::*;
use crate::caps::Availability;
use crate::{Caps, DiagnosticKind, Feature, Stage};
use quota::Quota;
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Scopes, Symbol};

/// A syntax error has been reported, and the construct is abandoned.
struct Stop;
type Parsed<T> = Result<T, Stop>;

struct Parser<'r, 'p> {
    b: &'r mut Builder<'p>,
    report: &'r mut Report,
    caps: &'r Caps,
    linkage: &'r mut Linkage,
    dialect: Dialect,
    borrowing: Borrowing,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    /// Set when a limit is exceeded, after which nothing more is read.
    halted: bool,
    /// Whether the members of a storage block are being read.
    in_buffer: bool,
    scopes: Scopes,
    /// The function whose body is being read.
    function: Option<FunctionId>,
    /// The number of loops, and of loops and switches, around the current statement.
    loops: usize,
    breakables: usize,
    /// The defaults from `layout(...) uniform;` and `layout(...) buffer;`
    uniform_defaults: Layout,
    buffer_defaults: Layout,
    /// The stream and buffer from `layout(...) out;`
    output_defaults: Layout,
    /// For each binding, the offset of an atomic counter that gives none.
    counter_offsets: FxHashMap<u32, u32>,
    /// The blocks that this shader has declared.
    blocks: FxHashSet<(Name, Storage)>,
    /// The built-in variables that this shader has used so far.
    used_builtins: Vec<VarId>,
    /// Those that it has redeclared.
    redeclared: Vec<VarId>,
    /// The members that each redeclared `gl_PerVertex` keeps.
    per_vertex_members: Vec<(Storage, Vec<Name>, Span)>,
}

/// Adds one shader to the stage in `builder`.
pub fn parse(
    source: Preprocessed,
    builder: &mut Builder,
    linkage: &mut Linkage,
    caps: &Caps,
    borrowing: Borrowing,
    report: &mut Report,
) {
    builder.reserve(source.tokens.len());
    builder.extensions.extend(source.foreign_extensions);
    let mut parser = Parser {
        b: builder,
        report,
        caps,
        linkage,
        dialect: source.dialect,
        borrowing,
        tokens: source.tokens,
        at: 0,
        depth: 0,
        halted: false,
        in_buffer: false,
        scopes: Scopes::default(),
        function: None,
        loops: 0,
        breakables: 0,
        uniform_defaults: Layout::default(),
        buffer_defaults: Layout::default(),
        output_defaults: Layout::default(),
        counter_offsets: FxHashMap::default(),
        blocks: FxHashSet::default(),
        used_builtins: Vec::new(),
        redeclared: Vec::new(),
        per_vertex_members: Vec::new(),
    };
    if let Some(span) = source.invariant_all {
        parser.b.invariant_all = true;
        if parser.b.stage == Stage::Fragment && parser.dialect.es() && parser.dialect.at_least(0, 300) {
            parser.sloppy(span, "a fragment shader can't make all its outputs invariant");
        }
    }
    parser.classify_words();
    if parser.is_vulkan() {
        parser.classify_vulkan_words();
    }
    parser.set_default_precisions();
    parser.translation_unit();
    parser.share_redeclarations();
    if parser.report.errors() > 0 && !parser.is_vulkan() {
        parser.look_for_vulkan();
    }
}

impl Parser<'_, '_> {
    fn translation_unit(&mut self) {
        let stage_feature = self.b.stage.feature();
        if let Some(feature) = stage_feature {
            self.require(self.peek().span, &format!("a {} shader", self.b.stage), feature.availability());
        }
        if self.peek().kind == Tok::End && self.dialect.es() {
            self.sloppy(self.peek().span, "the shader is empty");
        }
        while !self.is_finished() {
            let start = self.at;
            if self.eat(Punct::Semicolon) {
                if !self.dialect.at_least(460, u16::MAX) {
                    self.sloppy(self.previous(), "a stray `;`");
                }
            } else if self.declaration(&mut Vec::new()).is_err() {
                self.recover(start);
            }
        }
    }

    fn is_finished(&self) -> bool {
        self.peek().kind == Tok::End || self.halted || self.report.is_full()
    }

    /// Goes on after the statement or declaration that began at `start`.
    fn recover(&mut self, start: usize) {
        let failed_at = std::mem::replace(&mut self.at, start);
        let (mut braces, mut parentheses) = (0_usize, 0_usize);
        while !self.is_finished() {
            let token = self.peek();
            if token.is(Punct::RightBrace) && braces == 0 && self.at > start {
                return;
            }
            self.advance();
            match token.kind {
                Tok::Punct(Punct::LeftParen) if self.tokens[start].kind == Tok::Keyword(Keyword::For) => {
                    parentheses += 1
                }
                Tok::Punct(Punct::RightParen) => parentheses = parentheses.saturating_sub(1),
                Tok::Punct(Punct::LeftBrace) => braces += 1,
                Tok::Punct(Punct::RightBrace) => braces = braces.saturating_sub(1),
                _ => {}
            }
            let ends = token.is(Punct::RightBrace) || (token.is(Punct::Semicolon) && parentheses == 0);
            if ends && braces == 0 && self.at > failed_at && self.peek().kind != Tok::Keyword(Keyword::Else) {
                self.eat(Punct::Semicolon);
                return;
            }
        }
    }

    fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    fn peek_at(&self, ahead: usize) -> Token {
        self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    /// The place of the last token read.
    fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Tok::End);
        token
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.peek().is(punct);
        self.at += usize::from(found);
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.peek().kind == Tok::Keyword(keyword);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn expect(&mut self, punct: Punct) -> Parsed<Span> {
        if self.eat(punct) { Ok(self.previous()) } else { Err(self.missed(punct)) }
    }

    #[cold]
    fn missed(&mut self, punct: Punct) -> Stop {
        self.unexpected(&format!("`{}`", punct.text()))
    }

    /// Reads a name that is being declared.
    fn new_name(&mut self) -> Parsed<(Name, Span)> {
        let Token { kind: Tok::Name(name), span, .. } = self.peek() else {
            return Err(self.unexpected("a name"));
        };
        self.advance();
        let text = &self.b.names[name];
        if text.len() > limits::NAME_BYTES {
            return Err(self.halt(span, "the length of this name", limits::NAME_BYTES as u64));
        }
        if self.b.names.word(name).is_some_and(|word| word.is_reserved(text, &self.dialect)) {
            self.sloppy(span, format!("`{text}` is a reserved word in {}", self.dialect.version));
        }
        Ok((name, span))
    }

    #[cold]
    fn unexpected(&mut self, expected: &str) -> Stop {
        let token = self.peek();
        let before = self.tokens[self.at.saturating_sub(1)];
        if self.halted || [token, before].into_iter().any(|token| self.explain_word(token)) {
            return Stop;
        }
        let found = token.kind.text(self.b.names);
        let found = if token.kind == Tok::End { format!("the {found}") } else { format!("`{found}`") };
        // A missing `;` is missed at the end of what came before, often a line above.
        let span = if expected == "`;`" { before.span } else { token.span };
        self.report.error(DiagnosticKind::Syntax, span, format!("expected {expected}, found {found}"));
        Stop
    }

    /// Reports `token` if it is an undeclared name that would be a keyword in another dialect.
    fn explain_word(&mut self, token: Token) -> bool {
        let Tok::Name(name) = token.kind else { return false };
        let text = self.name(name);
        let word =
            self.b.names.word(name).filter(|word| *word != Word::Reserved && self.scopes.get(name).is_none());
        let missing = word.and_then(|word| word.missing(&text, &self.dialect));
        missing.inspect(|availability| self.refuse(token.span, &format!("`{text}`"), availability)).is_some()
    }

    /// Reads something that nests, within the limit on depth.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn too_deep(&mut self) -> Stop {
        self.halt(self.peek().span, "the nesting of statements and expressions", limits::NESTING as u64)
    }

    #[cold]
    fn halt(&mut self, span: Span, what: &str, limit: u64) -> Stop {
        self.report.add(Problem::limit(span, what, limit));
        self.halted = true;
        Stop
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        // What goes wrong after a limit is its consequence.
        if !self.halted {
            self.report.error(DiagnosticKind::Semantic, span, message);
        }
    }

    #[cold]
    fn sloppy(&mut self, span: Span, message: impl Into<String>) {
        self.report.sloppy(DiagnosticKind::Semantic, span, message);
    }

    /// Reports an error, and returns an expression that stands for the wrong one.
    #[cold]
    fn wrong(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.poison(span)
    }

    /// An expression that stands for one that has been reported.
    fn poison(&mut self, span: Span) -> ExprId {
        self.b.span = span;
        self.b.add(ExprKind::Literal(Value::Int(0)), Type::Error)
    }

    /// Reports `what` unless the dialect has it, and returns whether the source may use it.
    fn require(&mut self, span: Span, what: &str, availability: &Availability) -> bool {
        if self.dialect.has(availability) {
            return true;
        }
        let may_use = self.borrowing > Borrowing::Nothing;
        if may_use {
            self.tolerate(span, what, availability)
        } else {
            self.refuse(span, what, availability)
        }
        may_use
    }

    #[cold]
    fn refuse(&mut self, span: Span, what: &str, availability: &Availability) {
        let message = format!("{} doesn't have {what}", self.dialect.version);
        let problem = Problem::error(DiagnosticKind::Dialect, span, message);
        self.report.add(problem.note(format!("it comes with {availability}")));
    }

    fn require_feature(&mut self, span: Span, what: &str, feature: Feature) -> bool {
        self.require(span, what, feature.availability())
    }

    /// Like [`require`](Self::require), for what even the first reading lets through, unless strict.
    fn tolerate(&mut self, span: Span, what: &str, availability: &Availability) {
        if !self.dialect.has(availability) {
            self.report.sloppy(
                DiagnosticKind::Dialect,
                span,
                format!("{} doesn't have {what}", self.dialect.version),
            );
        }
    }

    fn name(&self, name: Name) -> String {
        self.b.names[name].to_owned()
    }

    fn describe(&self, ty: Type) -> String {
        self.b.types.describe(ty, self.b.names)
    }

    fn ty(&self, id: ExprId) -> Type {
        self.b[id].ty
    }

    fn span(&self, id: ExprId) -> Span {
        self.b[id].span
    }
}
