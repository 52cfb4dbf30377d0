//! Constructors and initialiser lists.

use super::access::PACK_420;
use super::*;
use smallvec::SmallVec;

pub type Operands = SmallVec<[ExprId; 4]>;

impl Parser<'_, '_> {
    /// Reads `(a, b)`. `None` means that an argument was wrong, which has been reported.
    pub(super) fn arguments(&mut self) -> Parsed<Option<Operands>> {
        self.expect(Punct::LeftParen)?;
        let mut operands = Operands::new();
        if self.peek().kind == Tok::Type(Type::Void) && self.peek_at(1).is(Punct::RightParen) {
            self.advance();
        }
        if !self.peek().is(Punct::RightParen) {
            operands.push(self.assignment()?);
            while self.eat(Punct::Comma) {
                operands.push(self.assignment()?);
            }
        }
        self.expect(Punct::RightParen)?;
        Ok(operands.iter().all(|operand| self.ty(*operand) != Type::Error).then_some(operands))
    }

    pub(super) fn constructor(&mut self) -> Parsed<ExprId> {
        let start = self.peek().span;
        let ty = self.type_specifier()?;
        let operands = self.arguments()?;
        let span = start.to(self.previous());
        if ty.is_array() {
            self.require_feature(span, "array constructors", Feature::ArrayValues);
        }
        Ok(match (ty, operands) {
            (Type::Error, _) | (_, None) => self.poison(span),
            (Type::Value(shape), Some(operands)) => self.construct_value(shape, &operands, span),
            (Type::Sampler(shape), Some(operands)) if self.is_vulkan() => {
                self.combine(shape, &operands, span)
            }
            (_, Some(operands)) => self.construct_by_parts(ty, operands, span),
        })
    }

    fn construct_value(&mut self, shape: ValueType, operands: &[ExprId], span: Span) -> ExprId {
        let ty = Type::Value(shape);
        let (needed, mut given) = (u32::from(shape.columns * shape.rows), 0);
        for &operand in operands {
            let Some(value) = self.ty(operand).value() else {
                let message =
                    format!("a `{}` can't be made from `{}`", ty.keyword(), self.describe(self.ty(operand)));
                return self.wrong(self.span(operand), message);
            };
            if given >= needed {
                return self
                    .wrong(self.span(operand), format!("too many arguments for a `{}`", ty.keyword()));
            }
            given += u32::from(value.columns * value.rows);
        }
        if ty.is_matrix() && operands.iter().any(|operand| self.ty(*operand).is_matrix()) {
            if operands.len() > 1 {
                return self.wrong(span, "a matrix made from a matrix takes no other arguments");
            }
            self.tolerate(span, "matrices made from matrices", &Availability::new(120, 100, &[]));
        } else if given < needed && given != 1 {
            return self.wrong(span, format!("a `{}` takes {needed} components, not {given}", ty.keyword()));
        }
        self.b.span = span;
        self.b.construct(ty, operands)
    }

    /// An array, a struct, or anything in an initialiser list: one operand for each part.
    fn construct_by_parts(&mut self, mut ty: Type, mut operands: Operands, span: Span) -> ExprId {
        if let (Some(array), Some(&first)) = (self.b.types.as_array(ty), operands.first()) {
            let element = self.complete(array.element, self.ty(first));
            ty = self.b.types.array(element, array.length.unwrap_or(operands.len() as u32));
            self.check_size(ty, span);
        }
        let count = self.b.part_count(ty);
        if count == 0 || self.b.types.contents(ty).opaque {
            return self.wrong(span, format!("`{}` can't be constructed this way", self.describe(ty)));
        }
        if operands.len() != count as usize {
            return self.wrong(
                span,
                format!("`{}` takes {count} values, not {}", self.describe(ty), operands.len()),
            );
        }
        for (position, operand) in operands.iter_mut().enumerate() {
            let part = self.part_type(ty, position).expect("the count is right");
            *operand = self.convert(*operand, part);
        }
        self.b.span = span;
        let value = self.b.construct(ty, &operands);
        self.spend_on_constant(value);
        value
    }

    fn part_type(&self, ty: Type, position: usize) -> Option<Type> {
        let element = self.b.types.indexed(ty).map(|array| array.element);
        element.or_else(|| Some(self.b.types.members(ty).get(position)?.ty))
    }

    /// `declared`, with the sizes that it leaves open taken from `given`.
    pub(super) fn complete(&mut self, declared: Type, given: Type) -> Type {
        match (self.b.types.as_array(declared), self.b.types.as_array(given)) {
            (Some(own), Some(other)) => {
                let element = self.complete(own.element, other.element);
                self.b.types.array(element, own.length.or(other.length))
            }
            _ => declared,
        }
    }

    /// An expression, or a list in braces, for something of type `ty`. It isn't converted yet.
    pub(super) fn initialiser(&mut self, ty: Type) -> Parsed<ExprId> {
        let start = self.peek().span;
        if !self.eat(Punct::LeftBrace) {
            return self.assignment();
        }
        self.tolerate(start, "initialiser lists", &PACK_420);
        let mut operands = Operands::new();
        loop {
            let part = self.part_type(ty, operands.len()).unwrap_or(Type::Error);
            operands.push(self.nested(|this| this.initialiser(part))?);
            if !self.eat(Punct::Comma) || self.peek().is(Punct::RightBrace) {
                break;
            }
        }
        let span = start.to(self.expect(Punct::RightBrace)?);
        Ok(if ty == Type::Error { self.poison(span) } else { self.construct_by_parts(ty, operands, span) })
    }
}
