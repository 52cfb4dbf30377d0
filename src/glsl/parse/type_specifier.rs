//! Types as they are written: names, array sizes and struct definitions.

use super::qualifier::Written;
use super::*;
use crate::caps::NEVER;

impl Parser<'_, '_> {
    pub(super) fn at_type(&self) -> bool {
        match self.peek().kind {
            Tok::Type(_) => true,
            Tok::Name(name) => matches!(self.scopes.get(name), Some(Symbol::Struct(_))),
            _ => false,
        }
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<Type> {
        let token = self.peek();
        let base = match token.kind {
            Tok::Type(ty) => ty,
            Tok::Keyword(Keyword::Struct) => {
                let ty = self.nested(Self::structure)?;
                return self.array_prefix(ty);
            }
            Tok::Name(name) => match self.scopes.get(name) {
                Some(Symbol::Struct(id)) => Type::Struct(id),
                _ => match self.builtin_struct(name) {
                    Some(ty) => ty,
                    None => return Err(self.unexpected("a type")),
                },
            },
            _ => return Err(self.unexpected("a type")),
        };
        self.advance();
        self.array_prefix(base)
    }

    /// A type such as `gl_LightSourceParameters`.
    fn builtin_struct(&mut self, name: Name) -> Option<Type> {
        let text = &self.b.names[name];
        let row = VariableRow::all()
            .find(|row| row.type_name() == Some(text) && self.dialect.has(&row.gate.since))?;
        self.check_gate(&row.gate, &self.name(name), self.peek().span);
        let ty = row.variable(self.b, self.caps).ty;
        Some(self.b.types.base(ty))
    }

    fn array_prefix(&mut self, base: Type) -> Parsed<Type> {
        if self.peek().is(Punct::LeftBracket) {
            self.tolerate(self.peek().span, "array sizes on the type", &Availability::new(120, 100, &[]));
        }
        self.array_suffix(base)
    }

    /// Reads any sizes in brackets, and applies them to `element`.
    pub(super) fn array_suffix(&mut self, element: Type) -> Parsed<Type> {
        if !self.peek().is(Punct::LeftBracket) {
            return Ok(element);
        }
        let start = self.advance().span;
        let length = if self.peek().is(Punct::RightBracket) { None } else { Some(self.array_length()?) };
        let span = start.to(self.expect(Punct::RightBracket)?);
        let element = self.nested(|this| this.array_suffix(element))?;
        if element.is_array() {
            self.require_feature(span, "arrays of arrays", Feature::ArraysOfArrays);
        } else if element == Type::Void {
            self.error(span, "there are no arrays of `void`");
        }
        let ty = self.b.types.array(element, length);
        self.check_size(ty, span);
        if self.halted { Err(Stop) } else { Ok(ty) }
    }

    fn array_length(&mut self) -> Parsed<u32> {
        let start = self.peek().span;
        let most = if self.in_buffer { limits::IN_BUFFER } else { limits::ARRAY_LENGTH };
        match self.constant_integer("an array's size")?.unwrap_or(1) {
            length @ ..=0 => {
                self.error(
                    start.to(self.previous()),
                    format!("an array's size must be positive, not {length}"),
                );
                Ok(1)
            }
            length if length > i64::from(most) => {
                Err(self.halt(start.to(self.previous()), "this array's length", most.into()))
            }
            length => Ok(length as u32),
        }
    }

    pub(super) fn check_size(&mut self, ty: Type, span: Span) {
        let contents = self.b.types.contents(ty);
        // A struct that is defined inside a block can be used outside it.
        let is_stored = self.in_buffer && (ty.is_array() || self.b.types.block(ty).is_some());
        let most = if is_stored { limits::IN_BUFFER.into() } else { limits::COMPONENTS };
        if contents.components > most {
            self.halt(span, "the number of scalars in this type", most);
        } else if contents.members > limits::MEMBERS {
            self.halt(span, "the number of members, counting theirs,", limits::MEMBERS as u64);
        } else if contents.depth > limits::TYPE_NESTING {
            self.halt(span, "the nesting of structs and arrays", limits::TYPE_NESTING as u64);
        }
    }

    fn structure(&mut self) -> Parsed<Type> {
        let start = self.advance().span;
        let named = if self.peek().is(Punct::LeftBrace) { None } else { Some(self.new_name()?) };
        let members = self.members(|this, written, ty, span| {
            this.allow_only(written, Flags::empty(), |_| false, "a struct's member");
            if written.constant || written.storage.is_some() {
                this.error(written.span, "a struct's member takes no storage qualifier");
            }
            if this.b.types.contents(ty).unsized_array {
                this.error(span, "an array in a struct needs a size");
            }
        })?;
        let (name, span, kind) = match named {
            Some((name, span)) => (name, span, StructKind::Plain),
            None => (self.anonymous_struct_name(&members), start, StructKind::Anonymous),
        };
        let declaration = Struct { name, kind, members, span };
        let id = if self.scopes.is_global() {
            self.shared_struct(declaration)
        } else {
            self.b.types.add_struct(declaration)
        };
        self.check_size(Type::Struct(id), span);
        if named.is_some() {
            self.declare(name, span, Symbol::Struct(id));
        }
        if self.halted { Err(Stop) } else { Ok(Type::Struct(id)) }
    }

    /// A name that the same struct gets in every stage, since a uniform's type must match by name.
    fn anonymous_struct_name(&mut self, members: &[Member]) -> Name {
        let name = format!("glfit_struct_{}", self.b.names[members[0].name].trim_start_matches('_'));
        self.b.names.intern(&name)
    }

    /// Reads the members of a struct or a block, braces and all, and offers each to `check`.
    pub(super) fn members(
        &mut self,
        mut check: impl FnMut(&mut Self, &Written, Type, Span),
    ) -> Parsed<Vec<Member>> {
        self.expect(Punct::LeftBrace)?;
        let (mut members, mut names) = (Vec::new(), FxHashSet::default());
        while members.is_empty() || !self.eat(Punct::RightBrace) {
            let written = self.qualifiers()?;
            if self.peek().kind == Tok::Keyword(Keyword::Struct) && self.dialect.at_least(120, 100) {
                self.tolerate(
                    self.peek().span,
                    "structs defined inside others",
                    &Availability::new(NEVER, NEVER, &[]),
                );
            }
            let base = self.type_specifier()?;
            loop {
                let (name, span) = self.new_name()?;
                let ty = self.array_suffix(base)?;
                if !names.insert(name) {
                    self.error(span, format!("there is already a member `{}`", self.name(name)));
                } else if ty == Type::Void {
                    self.error(span, "a member can't be `void`");
                } else if members.len() >= limits::MEMBERS {
                    return Err(self.halt(span, "the number of members", limits::MEMBERS as u64));
                }
                check(self, &written, ty, span);
                let precision = self.precision_of(ty, written.qualifiers.precision, span);
                members.push(Member {
                    name,
                    ty,
                    qualifiers: Qualifiers { precision, ..written.qualifiers.clone() },
                    span,
                });
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
            self.expect(Punct::Semicolon)?;
            while self.eat(Punct::Semicolon) {
                self.sloppy(self.previous(), "a stray `;`");
            }
        }
        Ok(members)
    }
}
