//! Prints expressions, with the parentheses that they need and no others.

use super::*;

// How tightly the forms other than binary operators bind; see [`BinaryOp::precedence`].
const ASSIGNMENT: u8 = 1;
const SELECTION: u8 = 2;
const PREFIX: u8 = 14;
const POSTFIX: u8 = 15;

/// Something still to be written.
pub enum Piece<'p> {
    /// In parentheses unless it binds at least this tightly.
    Expression(ExprId, u8),
    Text(&'p str),
    /// Quicker to write than a text.
    Char(char),
    /// An operator, with the spaces around it.
    Infix(BinaryOp),
}

impl<'p> Printer<'p> {
    pub(super) fn expression(&mut self, id: ExprId) {
        self.write(id, 0);
    }

    /// An expression in a place where a comma would mean something else.
    pub(super) fn operand(&mut self, id: ExprId) {
        self.write(id, ASSIGNMENT);
    }

    fn write(&mut self, root: ExprId, binding: u8) {
        self.start(root, binding);
        while let Some(piece) = self.work.pop() {
            match piece {
                Piece::Text(text) => self.text(text),
                Piece::Char(character) => self.out.push(character),
                Piece::Infix(BinaryOp::Comma) => self.out.push_str(", "),
                Piece::Infix(op) => {
                    self.out.push(' ');
                    op.text().chars().chain([' ']).for_each(|character| self.out.push(character));
                }
                Piece::Expression(id, binding) => self.start(id, binding),
            }
        }
    }

    fn binding(&self, kind: ExprKind) -> u8 {
        match kind {
            ExprKind::Binary(op, ..) => op.precedence(),
            ExprKind::Assign(..) => ASSIGNMENT,
            ExprKind::Select(..) => SELECTION,
            ExprKind::Unary(op, _) if !op.is_postfix() => PREFIX,
            ExprKind::Literal(value) if value.as_float().is_sign_negative() => PREFIX,
            _ => POSTFIX,
        }
    }

    /// Queues `pieces`, which are written next and in this order.
    fn then<const N: usize>(&mut self, pieces: [Piece<'p>; N]) {
        self.work.extend(pieces.into_iter().rev());
    }

    /// Writes the beginning of an expression, and queues the rest.
    fn start(&mut self, id: ExprId, least: u8) {
        use Piece::{Char, Expression, Infix, Text};
        let (shader, names) = (self.shader, self.names);
        let Expr { kind, ty, .. } = shader[id];
        if self.binding(kind) < least {
            self.text("(");
            self.work.push(Char(')'));
        }
        match kind {
            ExprKind::Literal(value) => self.literal(value, ty),
            ExprKind::Variable(variable) => self.name(shader[variable].name),
            ExprKind::Unary(op, operand) if op.is_postfix() => {
                self.then([Expression(operand, POSTFIX), Text(op.text())])
            }
            // A prefix under a prefix gets parentheses too, so that `- -x` doesn't become `--x`.
            ExprKind::Unary(op, operand) => self.then([Text(op.text()), Expression(operand, POSTFIX)]),
            ExprKind::Binary(op, left, right) => {
                let own = op.precedence();
                self.then([Expression(left, own), Infix(op), Expression(right, own + 1)]);
            }
            ExprKind::Assign(op, target, value) => {
                let op = op.map_or("", BinaryOp::text);
                self.then([
                    Expression(target, PREFIX),
                    Char(' '),
                    Text(op),
                    Text("= "),
                    Expression(value, ASSIGNMENT),
                ]);
            }
            ExprKind::Select(condition, accept, reject) => {
                let (condition, accept) =
                    (Expression(condition, SELECTION + 1), Expression(accept, SELECTION + 1));
                self.then([condition, Text(" ? "), accept, Text(" : "), Expression(reject, SELECTION)]);
            }
            ExprKind::Index(base, index) => {
                match self.variable_of(base).filter(|v| matches!(v.origin, Origin::PerVertex(_))) {
                    Some(member) => {
                        self.text(if member.storage == Storage::In { "gl_in[" } else { "gl_out[" });
                        self.then([Expression(index, 0), Text("]."), Text(&names[member.name])]);
                    }
                    None => self.then([
                        Expression(base, POSTFIX),
                        Char('['),
                        Expression(index, ASSIGNMENT),
                        Char(']'),
                    ]),
                }
            }
            ExprKind::Member(base, position) => {
                self.work.push(Text(&names[self.types.members(shader[base].ty)[position as usize].name]));
                if self.variable_of(base).is_none_or(|variable| variable.origin != Origin::AnonymousBlock) {
                    self.then([Expression(base, POSTFIX), Char('.')]);
                }
            }
            ExprKind::Swizzle(base, swizzle) => {
                self.work.extend(
                    swizzle.components().iter().rev().map(|at| Char(['x', 'y', 'z', 'w'][usize::from(*at)])),
                );
                self.then([Expression(base, POSTFIX), Char('.')]);
            }
            ExprKind::Length(base) => self.then([Expression(base, POSTFIX), Text(".length()")]),
            ExprKind::Construct(args) => {
                self.ty(ty);
                self.arguments(args);
            }
            ExprKind::Call(function, args) => {
                self.name(shader[function].name);
                self.arguments(args);
            }
            ExprKind::Builtin(builtin, args) => {
                self.text(builtin.name());
                self.arguments(args);
            }
        }
    }

    fn variable_of(&self, id: ExprId) -> Option<&'p Variable> {
        if let ExprKind::Variable(variable) = self.shader[id].kind {
            Some(&self.shader[variable])
        } else {
            None
        }
    }

    fn arguments(&mut self, args: Args) {
        self.text("(");
        self.work.push(Piece::Char(')'));
        for (position, operand) in self.shader[args].iter().enumerate().rev() {
            self.work.push(Piece::Expression(*operand, ASSIGNMENT));
            self.work.extend((position > 0).then_some(Piece::Infix(BinaryOp::Comma)));
        }
    }

    pub(super) fn literal(&mut self, value: Value, ty: Type) {
        use Scalar::*;
        match (value, ty.scalar().expect("a literal is a scalar")) {
            (Value::Bool(value), _) => self.text(if value { "true" } else { "false" }),
            // The magnitude of the least value isn't itself a value.
            (Value::Int(value), I32) if value == i64::from(i32::MIN) => self.text("(-2147483647 - 1)"),
            (Value::Int(i64::MIN), I64) => self.text("(-9223372036854775807L - 1L)"),
            (Value::Int(value), I32) => self.integer(value),
            (Value::Int(value), U32) => {
                self.integer(value);
                self.out.push('u');
            }
            (Value::Int(value), I64) => self.format(format_args!("{value}L")),
            (Value::Int(value), U64) => self.format(format_args!("{}UL", value as u64)),
            (Value::Int(value), _) => self.format(format_args!("{}({value})", ty.keyword())),
            // Unlike a bit cast, a division is a constant expression to every compiler.
            (Value::Float(value), _) if !value.is_finite() => {
                self.format(format_args!(
                    "{}({:?} / 0.0)",
                    ty.keyword(),
                    if value.is_nan() { 0.0 } else { value.signum() }
                ));
            }
            // The general way is slow, and most are like these.
            (Value::Float(value), F32)
                if value.is_sign_positive() && value < 10.0 && value.fract() == 0.0 =>
            {
                self.out.push(char::from(b'0' + value as u8));
                self.text(".0");
            }
            // Its shortest spelling is a little above it, which ANGLE reads as infinity.
            (Value::Float(value), F32) if (value as f32).abs() == f32::MAX => {
                self.text(if value < 0.0 { "-3.40282346e38" } else { "3.40282346e38" })
            }
            (Value::Float(value), F32) => self.format(format_args!("{:?}", value as f32)),
            (Value::Float(value), F16) => self.format(format_args!("{value:?}HF")),
            (Value::Float(value), _) => self.format(format_args!("{value:?}LF")),
        }
    }
}
