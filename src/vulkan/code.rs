//! Statements and names for a front end whose source is a graph of values rather than text.

use crate::glsl::*;

/// The most operations that are nested in one expression.
pub const MOST_DEPTH: u32 = 16;
/// The most bytes that are kept of a name.
const LONGEST_NAME: usize = 64;

/// An identifier like the author's `name`, which may be any text, unless none of it can be kept.
pub fn identifier(names: &mut Names, name: &str) -> Option<Name> {
    let is_own = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_proper = |text: &str| !matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'g', b'l', b'_', ..]);
    if name.len() <= LONGEST_NAME && name.bytes().all(is_own) && is_proper(name) {
        return (!name.is_empty()).then(|| names.intern(name));
    }
    let words = name.split(|it| !u8::try_from(it).is_ok_and(is_own)).filter(|word| !word.is_empty());
    let mut text = Vec::from_iter(words).join("_");
    text.truncate(LONGEST_NAME);
    if !is_proper(&text) {
        text.insert(0, '_');
    }
    (!text.is_empty()).then(|| names.intern(&text))
}

/// The function that does `op` for each component of two vectors, if it compares.
pub fn comparison(op: BinaryOp) -> Option<Builtin> {
    Some(match op {
        BinaryOp::Equal => Builtin::Equal,
        BinaryOp::NotEqual => Builtin::NotEqual,
        BinaryOp::Less => Builtin::LessThan,
        BinaryOp::LessEqual => Builtin::LessThanEqual,
        BinaryOp::Greater => Builtin::GreaterThan,
        BinaryOp::GreaterEqual => Builtin::GreaterThanEqual,
        _ => return None,
    })
}

impl Builder<'_> {
    /// A call of `builtin`, unless this stage has no overload for these operands.
    pub fn try_builtin(&mut self, builtin: Builtin, operands: &[ExprId]) -> Option<ExprId> {
        let signature =
            builtin.exact(&self.types_of(operands), self.types).find(|it| self.may_call(it, operands))?;
        let args = self.args(operands);
        Some(self.add(ExprKind::Builtin(builtin, args), signature.result))
    }

    pub fn describe_call(&self, builtin: Builtin, operands: &[ExprId]) -> String {
        let types = Vec::from_iter(operands.iter().map(|it| self.types.describe(self[*it].ty, self.names)));
        format!("`{}({})` in a {} shader", builtin.name(), types.join(", "), self.stage)
    }

    /// `!condition`, or what that negates.
    pub fn opposite(&mut self, condition: ExprId) -> ExprId {
        match self[condition].kind {
            ExprKind::Unary(UnaryOp::Not, inner) => inner,
            _ => self.unary(UnaryOp::Not, condition),
        }
    }
}

/// The statements of one scope.
///
/// Until the function is [finished](Self::finish_function), an `if` has its branches in reverse, so that a chain of
/// `else if` grows at its end; and a variable that is declared may still become a [`Storage::Temporary`] of the
/// whole function.
#[derive(Default)]
pub struct Sequence {
    pub statements: Block,
    /// The most statements inside each other among them.
    pub nesting: usize,
}

impl Sequence {
    /// A new variable for the current operation's own use.
    pub fn scratch(&mut self, b: &mut Builder, ty: Type, value: Option<ExprId>) -> VarId {
        let variable = b.new_local("_t", ty);
        self.statements.push(Stmt::Declare(variable, value));
        variable
    }

    /// An expression for `value` that may be copied, within the current operation.
    pub fn keep(&mut self, b: &mut Builder, value: ExprId) -> ExprId {
        let is_place = b.path(value).all(|id| match b[id].kind {
            ExprKind::Index(_, index) => b.as_integer(index).is_some(),
            kind => matches!(kind, ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Swizzle(..)),
        });
        let is_shared =
            b.root(value).is_some_and(|root| matches!(b[root].storage, Storage::Buffer | Storage::Shared));
        if b[value].constant || is_place && !is_shared {
            return value;
        }
        let variable = self.scratch(b, b[value].ty, Some(value));
        b.var(variable)
    }

    /// Adds a statement with `nesting` levels of statements in it.
    pub fn compound(&mut self, b: &Builder, statement: Stmt, nesting: usize) -> Result<(), Problem> {
        if nesting >= limits::NESTING {
            return Err(Problem::limit(b.span, "the nesting of statements", limits::NESTING));
        }
        self.statements.push(statement);
        self.nesting = self.nesting.max(nesting + 1);
        Ok(())
    }

    pub fn add_if(
        &mut self,
        b: &mut Builder,
        condition: ExprId,
        accept: Self,
        mut reject: Self,
    ) -> Result<(), Problem> {
        match &mut reject.statements[..] {
            [] if accept.statements.is_empty() => Ok(()),
            [_, ..] if accept.statements.is_empty() => {
                let negated = b.opposite(condition);
                self.add_if(b, negated, reject, accept)
            }
            [Stmt::If(branches, _)] => {
                branches.push((condition, accept.statements));
                self.compound(
                    b,
                    reject.statements.remove(0),
                    accept.nesting.max(reject.nesting.saturating_sub(1)),
                )
            }
            _ => {
                let statement = Stmt::If(vec![(condition, accept.statements)], reject.statements);
                self.compound(b, statement, accept.nesting.max(reject.nesting))
            }
        }
    }

    /// Adds an endless loop, in which `continue` and the end of `body` lead to `continuing`.
    pub fn add_loop(&mut self, b: &mut Builder, body: Self, continuing: Self) -> Result<(), Problem> {
        let (Self { statements: mut body, mut nesting }, mut repeat) = (body, Loop::default());
        if continuing
            .statements
            .iter()
            .all(|statement| matches!(statement, Stmt::Expr(_) | Stmt::Declare(..)))
        {
            let steps =
                Vec::from_iter(continuing.statements.iter().filter_map(|statement| match *statement {
                    Stmt::Declare(variable, value) => {
                        b[variable].storage = Storage::Temporary;
                        value.map(|value| b.store(variable, value))
                    }
                    Stmt::Expr(step) => Some(step),
                    _ => None,
                }));
            repeat.step = (!steps.is_empty()).then(|| b.chain(BinaryOp::Comma, steps));
            if let [Stmt::If(branches, otherwise), ..] = &body[..]
                && let ([(stop, exit)], []) = (&branches[..], &otherwise[..])
                && matches!(exit[..], [Stmt::Break])
            {
                repeat.condition = Some(b.opposite(*stop));
                body.remove(0);
            }
        } else {
            // It goes to the start of the next round, where `continue` reaches it.
            let again = b.new_local("glfit_again", Type::BOOL);
            let (no, yes, is_again) = (b.boolean(false), b.boolean(true), b.var(again));
            self.statements.push(Stmt::Declare(again, Some(no)));
            let between = Stmt::If(vec![(is_again, continuing.statements)], Block::new());
            body.splice(0..0, [between, Stmt::Expr(b.store(again, yes))]);
            nesting = nesting.max(continuing.nesting + 1);
        }
        self.compound(b, Stmt::Loop(Box::new(Loop { body, ..repeat })), nesting)
    }

    /// Makes this the body of `function`.
    pub fn finish_function(self, b: &mut Builder, function: FunctionId) {
        let (mut body, result) = (self.statements, b[function].result);
        settle(b, &mut body);
        match body.last() {
            Some(Stmt::Return(None)) => _ = body.pop(),
            Some(Stmt::Return(_)) => {}
            // No path ends here, but a compiler may not see that.
            _ if result != Type::Void => body.push(Stmt::Return(Some(b.zero(result)))),
            _ => {}
        }
        b[function].body = Some(body);
    }
}

/// Puts the branches of each `if` in order, and assigns the variables that have become the whole function's.
fn settle(b: &mut Builder, block: &mut Block) {
    block.retain(
        |it| !matches!(*it, Stmt::Declare(variable, None) if b[variable].storage == Storage::Temporary),
    );
    for statement in block {
        match statement {
            Stmt::If(branches, _) => branches.reverse(),
            &mut Stmt::Declare(variable, Some(value)) if b[variable].storage == Storage::Temporary => {
                b.span = b[variable].span;
                *statement = Stmt::Expr(b.store(variable, value));
            }
            _ => {}
        }
        statement.for_each_block_mut(|inner| settle(b, inner));
    }
}
