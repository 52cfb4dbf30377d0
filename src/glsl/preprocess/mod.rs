//! The preprocessor: from a file to the tokens that the parser reads, and the file's dialect.

mod arithmetic;
mod condition;
mod directive;
mod lex;
mod macros;
mod sections;
mod version;

pub use lex::tokens;

use super::token::{Punct, Tok, Token};
use super::{Dialect, Files, NameMap, Names, Problem, Report, Span, limits};
use crate::caps::{Availability, Extension};
use crate::{Caps, DiagnosticKind, IncludeResolver, Stage};
use condition::Conditional;
use lex::Lexer;
use macros::{Macro, Pending};

/// What one shader is preprocessed with.
#[derive(Clone, Copy)]
pub struct Settings<'s> {
    pub stage: Stage,
    pub defines: &'s [(String, String)],
    pub includes: Option<&'s dyn IncludeResolver>,
    /// The dialect until a `#version` line says otherwise.
    pub dialect: Dialect,
    /// Whether the text is one of glfit's own routines, whose `#version` and `#extension` lines are ignored.
    pub generated: bool,
    pub is_vulkan: bool,
    /// The target, which decides the extensions' macros. Without one, all are defined.
    pub caps: Option<&'s Caps>,
    /// Whether the target's extensions that glfit doesn't read have their macros, as they do for its driver.
    pub defines_unread: bool,
    /// The extensions whose macros are undefined, whatever the target has.
    pub unlisted: &'s [crate::caps::Extension],
}

/// A shader after preprocessing.
pub struct Preprocessed {
    /// Ends with [`Tok::End`].
    pub tokens: Vec<Token>,
    /// An extension that is enabled anywhere in the shader is enabled in all of it.
    pub dialect: Dialect,
    /// Whether there was a `#version` line.
    pub has_version: bool,
    /// A bit for each stage that a `#pragma stage` names.
    pub sections: u8,
    /// The place of `#pragma STDGL invariant(all)`.
    pub invariant_all: Option<Span>,
    /// Enabled extensions that the target lists but glfit doesn't know.
    pub foreign_extensions: Vec<String>,
}

struct OpenFile {
    index: usize,
    lexer: Lexer,
    /// The number of conditionals that were open when the file began.
    outer_conditionals: usize,
    /// The value of `__FILE__`.
    number: u32,
}

struct Preprocessor<'s, 'a> {
    settings: Settings<'s>,
    files: &'s mut Files<'a>,
    names: &'s mut Names,
    report: &'s mut Report,
    /// The innermost file is last.
    open: Vec<OpenFile>,
    at_line_start: bool,
    /// Whether any directive or token has been seen.
    started: bool,
    /// The files that said `#pragma once`.
    included_once: Vec<String>,
    conditionals: Vec<Conditional>,
    /// Whether the last `#pragma stage` named another stage.
    in_other_section: bool,
    /// Whether a directive's expression is being read, in which `defined` is an operator.
    in_expression: bool,
    /// The name and the closing parenthesis of the latest macro call in a file.
    last_call: (Span, Span),
    macros: Vec<Macro>,
    /// One more than each defined name's index in `macros`.
    definitions: NameMap<u32>,
    /// What to read before going on in the file, the next item last.
    pending: Vec<Pending>,
    expanded_tokens: usize,
    depth: usize,
    output: Preprocessed,
}

/// An error after which nothing more can be read.
type Fatal<T> = Result<T, Problem>;

/// Preprocesses the files at `indices`, as one text. Errors go to `report`; `None` means that there is no point in parsing.
pub fn preprocess<'a>(
    indices: &[usize],
    settings: Settings,
    files: &mut Files<'a>,
    names: &mut Names,
    report: &mut Report,
) -> Option<Preprocessed> {
    let output = Preprocessed {
        tokens: Vec::with_capacity(files.0[indices[0]].text.len() / 4),
        dialect: settings.dialect,
        has_version: false,
        sections: 0,
        invariant_all: None,
        foreign_extensions: Vec::new(),
    };
    let errors = report.errors();
    let mut preprocessor = Preprocessor {
        settings,
        files,
        names,
        report,
        open: Vec::new(),
        at_line_start: true,
        started: false,
        included_once: Vec::new(),
        conditionals: Vec::new(),
        in_other_section: false,
        in_expression: false,
        last_call: (Span::NONE, Span::NONE),
        macros: Vec::new(),
        definitions: NameMap::default(),
        pending: Vec::new(),
        expanded_tokens: 0,
        depth: 0,
        output,
    };
    if let Err(problem) = preprocessor.run(indices) {
        preprocessor.report.add(problem);
    }
    (preprocessor.report.errors() == errors).then_some(preprocessor.output)
}

impl Preprocessor<'_, '_> {
    fn run(&mut self, indices: &[usize]) -> Fatal<()> {
        for (name, replacement) in self.settings.defines {
            let tokens = lex::tokens(&format!("{name} {replacement}"), Span::NONE, self.names);
            self.define(&tokens, Span::NONE);
        }
        indices.iter().rev().for_each(|index| self.enter(*index));
        loop {
            self.copy_plain_tokens();
            let token = self.next_expanded()?;
            self.output.tokens.push(token);
            self.started = true;
            if self.output.tokens.len() > limits::TOKENS {
                return Err(Problem::limit(token.span, "the number of tokens", limits::TOKENS));
            }
            if token.kind == Tok::End {
                return Ok(());
            }
        }
    }

    /// Passes on the tokens that need no preprocessing, which is nearly all, up to one that does.
    fn copy_plain_tokens(&mut self) {
        if !self.pending.is_empty() || self.is_skipping() {
            return;
        }
        let file = self.open.last_mut().expect("the outermost file is never closed");
        let text: &str = &self.files.0[file.index].text;
        let (count, names, tokens) = (self.output.tokens.len(), &mut *self.names, &mut self.output.tokens);
        let mut at_line_start = self.at_line_start;
        let may_expand =
            |name, names: &Names| self.definitions.get(name) != 0 || names.may_be_predefined(name);
        file.lexer.take_while(text, names, |token, names| {
            match token.kind {
                // Most macros stand for a few tokens that need nothing more done to them.
                Tok::Name(name) if may_expand(name, names) => {
                    let definition = self.macros.get((self.definitions.get(name) as usize).wrapping_sub(1));
                    let body = definition.and_then(|it| it.plain_body(|name| may_expand(name, names)));
                    let used = self.expanded_tokens.max(tokens.len());
                    let Some(body) = body.filter(|body| used + body.len() < limits::TOKENS) else {
                        return false;
                    };
                    self.expanded_tokens += body.len();
                    tokens.extend(body.iter().map(|own| Token { span: token.span, ..*own }));
                    at_line_start = false;
                }
                Tok::Punct(Punct::Hash) | Tok::End | Tok::OpenComment => return false,
                Tok::Newline => at_line_start = true,
                _ if tokens.len() >= limits::TOKENS => return false,
                _ => {
                    at_line_start = false;
                    tokens.push(token);
                }
            }
            true
        });
        self.at_line_start = at_line_start;
        self.started |= self.output.tokens.len() > count;
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report.error(DiagnosticKind::Preprocessor, span, message);
    }

    fn sloppy(&mut self, span: Span, message: impl Into<String>) {
        self.report.sloppy(DiagnosticKind::Preprocessor, span, message);
    }

    fn current(&mut self) -> &mut OpenFile {
        self.open.last_mut().expect("the outermost file is never closed")
    }

    fn enter(&mut self, index: usize) {
        let file = &self.files.0[index];
        let lexer = Lexer::new(&file.text, file.base);
        self.open.push(OpenFile { index, lexer, outer_conditionals: self.conditionals.len(), number: 0 });
        self.at_line_start = true;
        self.dialect_changed();
    }

    fn dialect_changed(&mut self) {
        const CONTINUATION: Availability =
            Availability::new(420, 300, &[Extension::ArbShadingLanguage420pack]);
        self.current().lexer.comments_continue = self.output.dialect.has(&CONTINUATION);
    }

    fn lex(&mut self) -> Fatal<Token> {
        let file = self.open.last_mut().expect("the outermost file is never closed");
        let token = file.lexer.next(&self.files.0[file.index].text, self.names);
        if token.kind == Tok::OpenComment {
            return Err(Problem::error(DiagnosticKind::Syntax, token.span, "this comment never ends"));
        }
        Ok(token)
    }

    /// The next token of the files that isn't skipped, with the directives before it carried out.
    fn next_in_file(&mut self) -> Fatal<Token> {
        loop {
            let token = self.lex()?;
            let at_line_start = std::mem::replace(&mut self.at_line_start, token.kind == Tok::Newline);
            match token.kind {
                Tok::Newline => {}
                Tok::Punct(Punct::Hash) if at_line_start => self.directive(token.span)?,
                Tok::End => {
                    self.finish_file();
                    if self.open.len() == 1 {
                        return Ok(token);
                    }
                    self.open.pop();
                    self.at_line_start = true;
                }
                _ if self.is_skipping() => {
                    let file = self.open.last_mut().expect("the outermost file is never closed");
                    file.lexer.skip_code(&self.files.0[file.index].text);
                }
                _ => return Ok(token),
            }
        }
    }

    fn finish_file(&mut self) {
        let outer = self.current().outer_conditionals;
        for conditional in self.conditionals.split_off(outer) {
            self.error(conditional.span, "this conditional has no `#endif`");
        }
        if let Some(span) = self.current().lexer.byte_order_mark.take() {
            self.sloppy(span, "a byte-order mark is not part of GLSL");
        }
    }
}
