//! Macro definition and expansion.
//!
//! A replacement is pushed back onto the input with a marker behind it. The macro stays disabled
//! until the marker is read, which gives C's rules for rescanning without recursion.

use super::{Fatal, Preprocessor, lex};
use crate::DiagnosticKind;
use crate::caps::{Extension, Profile};
use crate::glsl::token::{Punct, Tok, Token};
use crate::glsl::{Name, Problem, Span, dialect, limits};
use std::rc::Rc;

pub struct Macro {
    /// `None` for an object-like macro.
    parameters: Option<Rc<[Name]>>,
    body: Rc<[Token]>,
    expanding: bool,
}

impl Macro {
    /// The replacement, if it takes no arguments, pastes nothing and has no name that `may_expand`.
    pub(super) fn plain_body(&self, may_expand: impl Fn(Name) -> bool) -> Option<&[Token]> {
        let is_plain = |token: &Token| match token.kind {
            Tok::Name(name) => !may_expand(name),
            kind => kind != Tok::Punct(Punct::HashHash),
        };
        (self.parameters.is_none() && self.body.iter().all(is_plain)).then_some(&self.body)
    }
}

pub enum Pending {
    Token(Token),
    /// The replacement of this macro ends here.
    EndOfMacro(usize),
}

impl Preprocessor<'_, '_> {
    fn definition(&self, name: Name) -> Option<usize> {
        (self.definitions.get(name) as usize).checked_sub(1)
    }

    pub(super) fn is_defined(&mut self, name: Name) -> bool {
        self.definition(name).is_some() || self.predefined(name, Span::NONE).is_some()
    }

    /// The value that the predefined macro `name` has at `span`.
    fn predefined(&mut self, name: Name, span: Span) -> Option<u32> {
        if !self.names.may_be_predefined(name) {
            return None;
        }
        let text = &self.names[name];
        let dialect = &self.output.dialect;
        let caps = self.settings.caps;
        let defined = match text {
            "__LINE__" => {
                // In a macro's replacement, dEQP and glslang have the line on which the call ends.
                let span = if span == self.last_call.0 { self.last_call.1 } else { span };
                return Some(self.files.containing(span).map_or(0, |f| f.logical_line(span.start, 1).1));
            }
            "__FILE__" => return self.open.last().map(|file| file.number),
            "__VERSION__" => return Some(dialect.version.number.into()),
            "GL_ES" => dialect.es(),
            "GL_es_profile" => dialect.es() && dialect.version.number >= 300,
            "GL_core_profile" => !dialect.es() && dialect.version.number >= 150,
            "GL_compatibility_profile" => {
                dialect.profile == Profile::Compatibility && dialect.version.number >= 150
            }
            "GL_FRAGMENT_PRECISION_HIGH" => {
                dialect.at_least(130, 100) && caps.is_none_or(|c| c.fragment_highp())
            }
            _ if caps.is_some_and(|it| it.glsl().es == dialect.es() && dialect::is_unread(text, it)) => {
                self.report.unread.tested.insert(text.to_owned());
                self.settings.defines_unread
            }
            _ => Extension::from_name(text).is_some_and(|extension| {
                extension.directive() == Some(extension)
                    && extension.applies_to(dialect.version)
                    && !self.settings.unlisted.contains(&extension)
                    && caps.is_none_or(|caps| dialect::is_provided(extension, caps))
            }),
        };
        defined.then_some(1)
    }

    /// The name that a `#define` or `#undef` line begins with, if a shader may change it.
    fn macro_name(&mut self, line: &[Token], directive: Span) -> Option<Name> {
        let Some(&Token { kind: Tok::Name(name), span, .. }) = line.first() else {
            self.error(line.first().map_or(directive, |token| token.span), "expected the name of a macro");
            return None;
        };
        let text = self.names[name].to_owned();
        if matches!(&*text, "__LINE__" | "__FILE__" | "__VERSION__") {
            self.error(span, format!("`{text}` can't be defined or undefined"));
            return None;
        }
        // dEQP has it as a macro's name in GLSL ES. Desktop GLSL follows C++, which forbids that.
        if text == "defined" && !self.output.dialect.es() {
            self.sloppy(span, "`defined` can't be a macro's name");
        }
        if text.starts_with("GL_") && span != Span::NONE {
            self.sloppy(span, "macro names that begin with `GL_` are reserved");
        }
        Some(name)
    }

    pub(super) fn define(&mut self, line: &[Token], directive: Span) {
        let Some(name) = self.macro_name(line, directive) else { return };
        let (parameters, body) = match line.get(1) {
            Some(open) if open.is(Punct::LeftParen) && !open.spaced => match self.parameters(&line[1..]) {
                Some((parameters, length)) => (Some(parameters.into()), &line[1 + length..]),
                None => return,
            },
            _ => (None, &line[1..]),
        };
        if let Some(paste) = [body.first(), body.last()].into_iter().flatten().find(|t| t.is(Punct::HashHash))
        {
            return self.error(paste.span, "`##` needs a token on either side");
        }
        if let Some(old) = self.definition(name).map(|index| &self.macros[index]) {
            // As in C++, blanks must stand between the same tokens, however many they are.
            let spelling = |(at, token): (usize, &Token)| (token.kind, at > 0 && token.spaced);
            let same_body =
                old.body.iter().enumerate().map(spelling).eq(body.iter().enumerate().map(spelling));
            if !same_body || old.parameters != parameters {
                let message = format!("`{}` is already defined, with another replacement", &self.names[name]);
                self.sloppy(line[0].span, message);
            }
        }
        self.macros.push(Macro { parameters, body: body.into(), expanding: false });
        self.definitions.set(name, self.macros.len() as u32);
    }

    /// The names in a parameter list, and the number of tokens up to and including its `)`.
    fn parameters(&mut self, list: &[Token]) -> Option<(Vec<Name>, usize)> {
        let mut names = Vec::new();
        if list.get(1).is_some_and(|token| token.is(Punct::RightParen)) {
            return Some((names, 2));
        }
        for pair in list[1..].chunks_exact(2).take(limits::NESTING) {
            match (pair[0].kind, pair[1].kind) {
                (Tok::Name(name), _) if names.contains(&name) => break,
                (Tok::Name(name), Tok::Punct(Punct::Comma)) => names.push(name),
                (Tok::Name(name), Tok::Punct(Punct::RightParen)) => {
                    names.push(name);
                    let length = 1 + 2 * names.len();
                    return Some((names, length));
                }
                _ => break,
            }
        }
        self.error(list[0].span, "expected distinct parameter names between commas, and then `)`");
        None
    }

    pub(super) fn undefine(&mut self, line: &[Token], directive: Span) {
        if let Some(name) = self.macro_name(line, directive) {
            self.definitions.set(name, 0);
            self.expect_nothing(&line[1..]);
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Fatal<Token> {
        loop {
            match self.pending.pop() {
                None => return self.next_in_file(),
                Some(Pending::EndOfMacro(index)) => self.macros[index].expanding = false,
                Some(Pending::Token(mut token)) => {
                    if let Tok::Name(name) = token.kind {
                        token.spent |=
                            self.definition(name).is_some_and(|index| self.macros[index].expanding);
                    }
                    return Ok(token);
                }
            }
        }
    }

    pub(super) fn next_expanded(&mut self) -> Fatal<Token> {
        loop {
            let token = self.next_unexpanded()?;
            let (Tok::Name(name), false) = (token.kind, token.spent) else { return Ok(token) };
            let Some(index) = self.definition(name) else {
                let value = self.predefined(name, token.span);
                let kind =
                    value.map_or(token.kind, |value| Tok::Number(self.names.intern(&value.to_string())));
                return Ok(Token { kind, ..token });
            };
            let (parameters, body) = (self.macros[index].parameters.clone(), self.macros[index].body.clone());
            if self.in_expression && &self.names[name] == "defined" {
                return Ok(token);
            }
            let (mut arguments, mut end) = (Vec::new(), token.span);
            if let Some(parameters) = &parameters {
                let next = self.next_unexpanded()?;
                if !next.is(Punct::LeftParen) {
                    self.pending.push(Pending::Token(next));
                    return Ok(token);
                }
                (arguments, end) = self.arguments(token, parameters.len())?;
            }
            let replacement =
                self.substitute(&body, parameters.as_deref().unwrap_or(&[]), &arguments, token.span)?;
            if end != token.span {
                self.last_call = (token.span, end);
            }
            self.macros[index].expanding = true;
            self.pending.push(Pending::EndOfMacro(index));
            self.pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
    }

    /// Reads the arguments of a call of `callee`, whose `(` has been read. The place is that of its `)`.
    fn arguments(&mut self, callee: Token, expected: usize) -> Fatal<(Vec<Vec<Token>>, Span)> {
        let fail = |this: &Self, what: String| {
            let message = format!("the macro `{}` {what}", callee.kind.text(this.names));
            Err(Problem::error(DiagnosticKind::Preprocessor, callee.span, message))
        };
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        let end = loop {
            let token = self.next_unexpanded()?;
            match token.kind {
                Tok::End => return fail(self, "is called with no closing `)`".into()),
                Tok::Punct(Punct::RightParen) if depth == 0 => break token.span,
                Tok::Punct(Punct::Comma) if depth == 0 => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                Tok::Punct(Punct::LeftParen) => depth += 1,
                Tok::Punct(Punct::RightParen) => depth -= 1,
                _ => {}
            }
            self.count_tokens(1, callee.span)?;
            current.push(token);
        };
        if expected > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if arguments.len() != expected {
            return fail(self, format!("takes {expected} arguments, not {}", arguments.len()));
        }
        Ok((arguments, end))
    }

    fn count_tokens(&mut self, count: usize, span: Span) -> Fatal<()> {
        self.expanded_tokens += count;
        if self.expanded_tokens > limits::TOKENS {
            return Err(Problem::limit(span, "the number of tokens that macros produce", limits::TOKENS));
        }
        Ok(())
    }

    /// The replacement of a macro called at `span`, which is where its own tokens are said to be.
    fn substitute(
        &mut self,
        body: &[Token],
        parameters: &[Name],
        arguments: &[Vec<Token>],
        span: Span,
    ) -> Fatal<Vec<Token>> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::with_capacity(body.len());
        // Whether the left operand of a `##` here would be an empty argument.
        let mut left_is_empty = false;
        for (at, token) in body.iter().enumerate().filter(|(_, token)| !token.is(Punct::HashHash)) {
            let pasted = at > 0 && body[at - 1].is(Punct::HashHash);
            let raw = pasted || body.get(at + 1).is_some_and(|next| next.is(Punct::HashHash));
            let own = [Token { span, ..*token }];
            let mut tokens: &[Token] = match parameters.iter().position(|name| token.kind == Tok::Name(*name))
            {
                None => &own,
                Some(index) if raw => &arguments[index],
                Some(index) => match &mut expanded[index] {
                    Some(tokens) => tokens,
                    slot => slot.insert(self.expand_all(&arguments[index], span, Self::next_expanded)?),
                },
            };
            self.count_tokens(tokens.len().max(1), span)?;
            let is_empty = tokens.is_empty() && (!pasted || left_is_empty);
            if let (true, false, Some(left), [right, rest @ ..]) =
                (pasted, left_is_empty, result.last_mut(), tokens)
            {
                *left = self.paste(*left, *right, span)?;
                tokens = rest;
            }
            left_is_empty = is_empty;
            result.extend_from_slice(tokens);
        }
        Ok(result)
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Fatal<Token> {
        let text = format!("{}{}", left.kind.text(self.names), right.kind.text(self.names));
        self.count_tokens(text.len(), span)?;
        match lex::tokens(&text, span, self.names)[..] {
            [token] => Ok(token),
            _ => Err(Problem::error(
                DiagnosticKind::Preprocessor,
                span,
                format!("`##` makes `{text}`, which is not one token"),
            )),
        }
    }

    /// Reads all of `tokens`, and nothing after them, through `next`.
    pub(super) fn expand_all(
        &mut self,
        tokens: &[Token],
        span: Span,
        next: fn(&mut Self) -> Fatal<Token>,
    ) -> Fatal<Vec<Token>> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Problem::limit(span, "the nesting of macro calls", limits::NESTING));
        }
        self.pending.push(Pending::Token(Token { kind: Tok::End, span, spaced: true, spent: false }));
        self.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
        let mut result = Vec::with_capacity(tokens.len());
        loop {
            match next(self)? {
                Token { kind: Tok::End, .. } => break,
                token => result.push(token),
            }
        }
        self.depth -= 1;
        Ok(result)
    }
}
