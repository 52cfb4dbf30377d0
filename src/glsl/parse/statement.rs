//! Statements.

use super::access::PACK_420;
use super::*;

impl Parser<'_, '_> {
    /// Reads statements in braces, in the current scope.
    pub(super) fn compound(&mut self) -> Parsed<Block> {
        self.expect(Punct::LeftBrace)?;
        let mut block = Block::new();
        while !self.eat(Punct::RightBrace) {
            self.statement_or_recover(&mut block)?;
        }
        Ok(block)
    }

    fn statement_or_recover(&mut self, block: &mut Block) -> Parsed<()> {
        if self.is_finished() {
            return Err(self.unexpected("`}`"));
        }
        let start = self.at;
        if self.statement(block).is_err() {
            self.recover(start);
        }
        Ok(())
    }

    /// Reads the body of a branch or a loop, which needs no braces.
    fn body(&mut self) -> Parsed<Block> {
        if self.peek().is(Punct::LeftBrace) {
            return self.nested(Self::compound);
        }
        let mut block = Block::new();
        self.nested(|this| this.statement(&mut block))?;
        Ok(block)
    }

    fn statement(&mut self, block: &mut Block) -> Parsed<()> {
        let statement = match self.peek().kind {
            Tok::Punct(Punct::LeftBrace) => Stmt::Block(self.scoped(Self::body)?),
            Tok::Keyword(Keyword::If) => self.branches()?,
            Tok::Keyword(keyword @ (Keyword::For | Keyword::While)) => {
                self.scoped(|this| this.repeat(keyword))?
            }
            Tok::Keyword(Keyword::Do) => self.do_while()?,
            Tok::Keyword(Keyword::Switch) => self.switch()?,
            Tok::Keyword(
                keyword @ (Keyword::Return | Keyword::Break | Keyword::Continue | Keyword::Discard),
            ) => self.jump(keyword)?,
            _ => return self.simple_statement(block),
        };
        block.push(statement);
        Ok(())
    }

    /// A declaration, an expression or nothing, with its `;`
    fn simple_statement(&mut self, block: &mut Block) -> Parsed<()> {
        if self.at_declaration() {
            return self.declaration(block);
        }
        if !self.peek().is(Punct::Semicolon) {
            block.push(Stmt::Expr(self.expression()?));
        }
        self.expect(Punct::Semicolon).map(drop)
    }

    fn parenthesised(&mut self) -> Parsed<ExprId> {
        self.expect(Punct::LeftParen)?;
        let expression = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(expression)
    }

    fn branches(&mut self) -> Parsed<Stmt> {
        let mut branches = Vec::new();
        while self.eat_keyword(Keyword::If) {
            let condition = self.parenthesised()?;
            branches.push((self.convert(condition, Type::BOOL), self.scoped(Self::body)?));
            if !self.eat_keyword(Keyword::Else) {
                return Ok(Stmt::If(branches, Block::new()));
            }
        }
        Ok(Stmt::If(branches, self.scoped(Self::body)?))
    }

    fn loop_body(&mut self) -> Parsed<Block> {
        self.loops += 1;
        self.breakables += 1;
        let body = self.body();
        self.loops -= 1;
        self.breakables -= 1;
        body
    }

    fn repeat(&mut self, keyword: Keyword) -> Parsed<Stmt> {
        self.advance();
        self.expect(Punct::LeftParen)?;
        let mut repeat = Loop::default();
        if keyword == Keyword::For {
            self.simple_statement(&mut repeat.init)?;
        }
        if self.at_declaration() {
            repeat.body = self.declared_condition()?;
        } else if keyword == Keyword::While || !self.peek().is(Punct::Semicolon) {
            let condition = self.expression()?;
            repeat.condition = Some(self.convert(condition, Type::BOOL));
        }
        if keyword == Keyword::For {
            self.expect(Punct::Semicolon)?;
            if !self.peek().is(Punct::RightParen) {
                repeat.step = Some(self.expression()?);
            }
        }
        self.expect(Punct::RightParen)?;
        let body = self.scoped_with_head(Self::loop_body)?;
        // The step sees a variable that the condition declares, so that is declared with the loop.
        if let Some(Stmt::Declare(variable, init)) = repeat.body.pop() {
            repeat.init.push(Stmt::Declare(variable, None));
            repeat.condition = init.map(|value| self.b.store(variable, value));
        }
        Ok(Stmt::Loop(Box::new(Loop { body, ..repeat })))
    }

    /// `bool name = value`, as a loop's condition.
    fn declared_condition(&mut self) -> Parsed<Block> {
        let written = self.qualifiers()?;
        let ty = self.type_specifier()?;
        let (name, span) = self.new_name()?;
        if ty != Type::BOOL || written.storage.is_some() {
            self.error(span, "a condition declares a plain `bool`");
        }
        self.expect(Punct::Equal)?;
        let value = self.assignment()?;
        let value = self.convert(value, Type::BOOL);
        let variable = self.b.add_variable(Variable::new(name, Type::BOOL, Storage::Local, span));
        self.declare(name, span, Symbol::Variable(variable));
        Ok(vec![Stmt::Declare(variable, Some(value))])
    }

    fn do_while(&mut self) -> Parsed<Stmt> {
        self.advance();
        let body = self.scoped(Self::loop_body)?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.unexpected("`while`"));
        }
        let condition = self.parenthesised()?;
        self.expect(Punct::Semicolon)?;
        let condition = Some(self.convert(condition, Type::BOOL));
        Ok(Stmt::Loop(Box::new(Loop { condition, body, body_first: true, ..Loop::default() })))
    }

    fn switch(&mut self) -> Parsed<Stmt> {
        self.advance();
        let mut selector = self.parenthesised()?;
        if !matches!(self.ty(selector), Type::INT | Type::UINT | Type::Error) {
            let message =
                format!("a switch needs an `int` or a `uint`, not `{}`", self.describe(self.ty(selector)));
            selector = self.wrong(self.span(selector), message);
        }
        self.expect(Punct::LeftBrace)?;
        self.breakables += 1;
        let cases = self.nested(|this| this.scoped(|this| this.cases(this.ty(selector))));
        self.breakables -= 1;
        Ok(Stmt::Switch(selector, cases?))
    }

    fn cases(&mut self, selector: Type) -> Parsed<Vec<Case>> {
        let (mut cases, mut labels) = (Vec::<Case>::new(), FxHashSet::default());
        let mut ends_with_label = false;
        while !self.eat(Punct::RightBrace) {
            let start = self.peek().span;
            ends_with_label = matches!(self.peek().kind, Tok::Keyword(Keyword::Case | Keyword::Default));
            if ends_with_label {
                let errors = self.report.errors();
                let label = if self.advance().kind == Tok::Keyword(Keyword::Case) {
                    Some(self.label(selector)?)
                } else {
                    None
                };
                self.expect(Punct::Colon)?;
                if !labels.insert(label) && self.report.errors() == errors {
                    self.error(start.to(self.previous()), "the switch already has this label");
                }
                cases.push(Case { label, body: Block::new() });
            } else if let Some(case) = cases.last_mut() {
                self.statement_or_recover(&mut case.body)?;
            } else {
                self.error(start, "a switch begins with a label");
                self.statement_or_recover(&mut Block::new())?;
            }
        }
        if ends_with_label {
            self.sloppy(self.previous(), "the last label of a switch needs a statement");
        }
        Ok(cases)
    }

    fn label(&mut self, selector: Type) -> Parsed<i64> {
        let label = self.expression()?;
        let (ty, span) = (self.ty(label), self.span(label));
        let value = self.b.fold_integer(label);
        if value.is_none() && ty != Type::Error {
            self.error(span, "a label must be a constant integer");
        } else if ty != selector
            && selector != Type::Error
            && self.conversion(Type::INT, Type::UINT).is_none_or(|c| c.sloppy)
        {
            self.sloppy(
                span,
                format!("this label is not a `{}`, as the switch's value is", selector.keyword()),
            );
        }
        Ok(Value::Int(value.unwrap_or(0)).wrap(selector.scalar().unwrap_or(Scalar::I32)).as_int())
    }

    fn jump(&mut self, keyword: Keyword) -> Parsed<Stmt> {
        let span = self.advance().span;
        let (statement, is_allowed, place) = match keyword {
            Keyword::Break => (Stmt::Break, self.breakables > 0, "a loop or a switch"),
            Keyword::Continue => (Stmt::Continue, self.loops > 0, "a loop"),
            Keyword::Discard => (Stmt::Discard, self.b.stage == Stage::Fragment, "a fragment shader"),
            _ => (Stmt::Return(self.result(span)?), true, ""),
        };
        if !is_allowed {
            self.error(span, format!("`{}` is allowed only in {place}", keyword.text()));
        }
        self.expect(Punct::Semicolon)?;
        Ok(statement)
    }

    /// What a `return` at `span` returns.
    fn result(&mut self, span: Span) -> Parsed<Option<ExprId>> {
        let expected = self.b[self.function.expect("statements are in functions")].result;
        if self.peek().is(Punct::Semicolon) {
            if expected != Type::Void {
                self.error(span, format!("this function returns a `{}`", self.describe(expected)));
            }
            return Ok(None);
        }
        let value = self.expression()?;
        if expected == Type::Void {
            self.error(self.span(value), "this function returns nothing");
            return Ok(None);
        }
        if self
            .conversion(self.ty(value), expected)
            .is_some_and(|conversion| conversion.cost > 0 && !conversion.sloppy)
        {
            self.tolerate(self.span(value), "conversions of returned values", &PACK_420);
        }
        Ok(Some(self.convert(value, expected)))
    }
}
