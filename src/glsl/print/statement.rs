//! Prints statements.

use super::*;

impl<'p> Printer<'p> {
    pub(super) fn block(&mut self, block: &'p Block) {
        self.text("{");
        self.indented(block);
        self.line(Span::NONE);
        self.text("}");
    }

    fn indented(&mut self, block: &'p Block) {
        self.indent += 1;
        block.iter().for_each(|statement| self.statement(statement));
        self.indent -= 1;
    }

    fn statement(&mut self, statement: &'p Stmt) {
        let mut span =
            if let Stmt::Declare(variable, _) = statement { Some(self.shader[*variable].span) } else { None };
        statement.for_each_expression(&mut |id| span = span.or(Some(self.shader[id].span)));
        self.line(span.unwrap_or(Span::NONE));
        match statement {
            Stmt::Declare(..) | Stmt::Expr(_) => self.simple(statement),
            Stmt::Block(block) => self.block(block),
            Stmt::If(branches, otherwise) => {
                for (position, (condition, block)) in branches.iter().enumerate() {
                    *self.origins.last_mut().expect("a line is open") = self.shader[*condition].span;
                    self.enclosed(if position == 0 { "if (" } else { " else if (" }, *condition, ") ");
                    self.block(block);
                }
                if !otherwise.is_empty() {
                    self.text(" else ");
                    self.block(otherwise);
                }
            }
            Stmt::Loop(repeat) => self.repeat(repeat),
            Stmt::Switch(selector, cases) => self.switch(*selector, cases),
            Stmt::Return(Some(value)) => self.enclosed("return ", *value, ";"),
            Stmt::Return(None) => self.text("return;"),
            Stmt::Break => self.text("break;"),
            Stmt::Continue => self.text("continue;"),
            Stmt::Discard => self.text("discard;"),
        }
    }

    fn enclosed(&mut self, before: &str, expression: ExprId, after: &str) {
        self.text(before);
        self.expression(expression);
        self.text(after);
    }

    fn simple(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Declare(variable, init) => self.variable(&self.shader[*variable], *init),
            Stmt::Expr(expression) => self.expression(*expression),
            _ => unreachable!("only these can begin a `for`"),
        }
        self.text(";");
    }

    fn repeat(&mut self, repeat: &'p Loop) {
        match (&repeat.init[..], repeat.condition, repeat.step) {
            (_, Some(condition), _) if repeat.body_first => {
                self.text("do ");
                self.block(&repeat.body);
                self.enclosed(" while (", condition, ");");
            }
            ([], Some(condition), None) => {
                self.enclosed("while (", condition, ") ");
                self.block(&repeat.body);
            }
            ([], ..) => self.for_loop(None, repeat),
            ([init @ (Stmt::Declare(..) | Stmt::Expr(_))], ..) => self.for_loop(Some(init), repeat),
            _ => {
                self.text("{");
                self.indented(&repeat.init);
                self.indent += 1;
                self.line(repeat.condition.map_or(Span::NONE, |condition| self.shader[condition].span));
                self.for_loop(None, repeat);
                self.indent -= 1;
                self.line(Span::NONE);
                self.text("}");
            }
        }
    }

    fn for_loop(&mut self, init: Option<&Stmt>, repeat: &'p Loop) {
        self.text("for (");
        match init {
            Some(init) => self.simple(init),
            None => self.text(";"),
        }
        repeat.condition.inspect(|condition| self.enclosed(" ", *condition, ""));
        self.text(";");
        repeat.step.inspect(|step| self.enclosed(" ", *step, ""));
        self.text(") ");
        self.block(&repeat.body);
    }

    fn switch(&mut self, selector: ExprId, cases: &'p [Case]) {
        self.enclosed("switch (", selector, ") {");
        for case in cases {
            self.line(Span::NONE);
            match case.label {
                Some(label) => {
                    self.text("case ");
                    self.literal(Value::Int(label), self.shader[selector].ty);
                    self.text(":");
                }
                None => self.text("default:"),
            }
            self.indented(&case.body);
        }
        // The last label needs a statement, and some compilers want there to be a label.
        match cases.last() {
            None => self.text(" default: break;"),
            Some(last) if last.body.is_empty() => self.text(" break;"),
            _ => {}
        }
        self.line(Span::NONE);
        self.text("}");
    }
}
