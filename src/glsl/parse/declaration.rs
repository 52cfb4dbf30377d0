//! Declarations, global and local, and the variables among them.

use super::access::PACK_420;
use super::qualifier::Written;
use super::*;
use crate::caps::{Extension, NEVER};

impl Parser<'_, '_> {
    /// Whether a declaration begins here, rather than an expression.
    pub(super) fn at_declaration(&self) -> bool {
        match self.peek().kind {
            Tok::Keyword(Keyword::Struct | Keyword::Precision | Keyword::Subroutine) => true,
            Tok::Keyword(_) => self.at_qualifier(),
            _ if self.at_type() => {
                // A type is a constructor if `(` follows it and its sizes.
                let mut brackets = 0_usize;
                let after = self.tokens[self.at + 1..].iter().find(|token| {
                    let was_inside = brackets > 0;
                    brackets = (brackets + usize::from(token.is(Punct::LeftBracket)))
                        .saturating_sub(token.is(Punct::RightBracket).into());
                    (!was_inside && brackets == 0) || token.is(Punct::Semicolon)
                });
                !after.is_some_and(|token| token.is(Punct::LeftParen))
            }
            Tok::Name(_) => matches!(self.peek_at(1).kind, Tok::Name(_) | Tok::Type(_)),
            _ => false,
        }
    }

    /// Reads one declaration. The statements that a local one makes go to `block`.
    pub(super) fn declaration(&mut self, block: &mut Block) -> Parsed<()> {
        if self.eat_keyword(Keyword::Precision) {
            return self.default_precision();
        }
        let mut written = self.qualifiers()?;
        if let Some(types) = written.subroutine.take() {
            return self.subroutine_declaration(written, types);
        }
        if !written.is_empty() {
            if self.eat(Punct::Semicolon) {
                self.specialise_work_group(&mut written);
                self.stage_layout(&written);
                return Ok(());
            }
            if let Tok::Name(_) = self.peek().kind {
                let next = self.peek_at(1);
                if next.is(Punct::LeftBrace) {
                    return self.interface_block(&written);
                } else if (next.is(Punct::Semicolon) || next.is(Punct::Comma)) && !self.at_type() {
                    return self.requalify(&written);
                }
            }
        }
        let defines_struct = self.peek().kind == Tok::Keyword(Keyword::Struct);
        let base = self.type_specifier()?;
        if self.eat(Punct::Semicolon) {
            if self.dialect.es() && self.b.types.contents(base).unsized_array {
                self.sloppy(self.previous(), "an array needs a size");
            }
            if written.qualifiers.precision.is_some() {
                self.precision_of(base, written.qualifiers.precision, written.span);
            }
            if base == Type::AtomicCounter {
                self.place_counters(&mut written.qualifiers.layout.clone(), 0);
            }
            return Ok(());
        }
        if self.peek_at(1).is(Punct::LeftParen) {
            if defines_struct && self.dialect.es() {
                self.sloppy(self.peek().span, "a struct can't be defined in a function's result");
            }
            return self.function(&written, base).map(drop);
        }
        loop {
            self.variable(&written, base, block)?;
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::Semicolon).map(drop);
            }
        }
    }

    fn default_precision(&mut self) -> Parsed<()> {
        let written = self.qualifiers()?;
        let Some(precision) = written.qualifiers.precision else {
            return Err(self.unexpected("`lowp`, `mediump` or `highp`"));
        };
        let ty = self.type_specifier()?;
        if matches!(ty, Type::FLOAT | Type::INT) || ty.is_opaque() {
            self.scopes.set_precision(ty, precision);
        } else {
            self.sloppy(self.previous(), "only `float`, `int` and the opaque types have a default precision");
        }
        self.expect(Punct::Semicolon).map(drop)
    }

    /// `invariant a, b;` or `precise a, b;`
    fn requalify(&mut self, written: &Written) -> Parsed<()> {
        let flags = written.qualifiers.flags;
        if written.storage.is_some() || written.constant || flags.is_empty() {
            return Err(self.unexpected("a type"));
        }
        self.allow_only(
            written,
            Flags::INVARIANT | Flags::PRECISE,
            |_| false,
            "a variable that is already declared",
        );
        loop {
            let (name, span) = self.new_name()?;
            let variable = match self.scopes.get(name) {
                Some(Symbol::Variable(variable)) => Some(variable),
                None => self.builtin_variable(name, span),
                Some(Symbol::BlockMember(block, position)) => {
                    let id = self.b.types.block(self.b[block].ty).expect("it is a block");
                    self.b.types[id].members[position as usize].qualifiers.flags |= flags;
                    Some(block)
                }
                Some(_) => None,
            };
            match variable {
                None => self.error(span, format!("`{}` is not a variable", self.name(name))),
                Some(variable) => {
                    if flags.contains(Flags::INVARIANT) {
                        self.check_invariant(variable, span);
                    }
                    self.spend(Quota::Revisions, 1, span)?;
                    if self.b.has_named(variable) {
                        self.sloppy(
                            span,
                            format!("`{}` must be qualified before it is used", self.name(name)),
                        );
                    }
                    if self.b[variable].origin != Origin::AnonymousBlock {
                        self.b[variable].qualifiers.flags |= flags;
                    }
                }
            }
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::Semicolon).map(drop);
            }
        }
    }

    fn variable(&mut self, written: &Written, base: Type, block: &mut Block) -> Parsed<()> {
        if self.b.size() > limits::EXPRESSIONS {
            return Err(self.halt(self.peek().span, "the number of expressions", limits::EXPRESSIONS as u64));
        }
        let (name, span) = self.new_name()?;
        let mut ty = self.array_suffix(base)?;
        let is_global = self.scopes.is_global();
        if is_global && self.is_builtin_name(name, written) {
            self.spend(Quota::Revisions, 1, span)?;
            self.redeclare_builtin(name, span, ty, written);
            return Ok(());
        }
        let mut init = None;
        if self.eat(Punct::Equal) {
            let value = self.initialiser(ty)?;
            ty = if self.ty(value) == Type::Error && ty.is_array() {
                Type::Error
            } else {
                self.complete(ty, self.ty(value))
            };
            init = Some(self.convert(value, ty));
        }
        let storage = match written.storage {
            _ if written.constant => Storage::Const,
            Some(storage) if is_global => storage,
            _ if is_global => Storage::Private,
            _ => Storage::Local,
        };
        if written.storage.is_some_and(|written| written != storage) {
            self.error(written.span, "this storage qualifier is not allowed here");
        }
        let precision = self.precision_of(ty, written.qualifiers.precision, span);
        let mut variable = Variable::new(name, ty, storage, span);
        variable.qualifiers = Qualifiers { precision, ..written.qualifiers.clone() };
        self.check_variable(&mut variable, written);
        if storage == Storage::Uniform && self.b.types.base(ty) == Type::AtomicCounter {
            self.place_counters(&mut variable.qualifiers.layout, self.b.types.contents(ty).components);
        }
        if is_global || ty.is_array() {
            self.spend_on(&variable)?;
        }
        let init = self.specialise(&mut variable, init);
        let init = self.initialise(&mut variable, init);
        if let Some(array) = self.resize_array(&variable) {
            if is_global {
                self.b[array].init = init;
            } else {
                block.extend(init.map(|init| Stmt::Expr(self.b.store(array, init))));
            }
            return Ok(());
        }
        let id = if is_global {
            self.shared_global(Variable { init, ..variable })
        } else {
            let id = self.b.add_variable(variable);
            block.push(Stmt::Declare(id, init));
            id
        };
        if written.qualifiers.flags.contains(Flags::INVARIANT) {
            self.check_invariant(id, span);
        }
        self.declare(name, span, Symbol::Variable(id));
        Ok(())
    }

    /// Takes a second declaration of an array with no size as giving it one.
    fn resize_array(&mut self, variable: &Variable) -> Option<VarId> {
        let Some(Symbol::Variable(old)) = self.scopes.get_here(variable.name) else { return None };
        let (Some(before), Some(Array { element, length })) =
            (self.b.types.as_array(self.b[old].ty), self.b.types.as_array(variable.ty))
        else {
            return None;
        };
        if before != (Array { element, length: None }) || self.b[old].storage != variable.storage {
            return None;
        }
        if length.is_some_and(|length| self.linkage.reached(linkage::Unsized::Variable(old)) > length) {
            self.error(variable.span, "the array has already been indexed past this size");
        }
        self.b.retype(old, variable.ty);
        Some(old)
    }

    /// Checks a variable's initialiser, and folds it where it must be or may be a constant.
    fn initialise(&mut self, variable: &mut Variable, init: Option<ExprId>) -> Option<ExprId> {
        let Some(init) = init else {
            if variable.storage == Storage::Const {
                self.error(variable.span, "a constant needs an initialiser");
            }
            return None;
        };
        let span = self.span(init);
        if self.ty(init) == Type::Error || variable.ty == Type::Error {
            if variable.storage == Storage::Const {
                variable.ty = Type::Error;
            }
            return None;
        }
        if variable.ty.value().is_none() {
            self.check_whole_value(init, "initialised");
            self.spend_on_constant(init);
        }
        if variable.storage == Storage::Local {
            return Some(init);
        }
        let value = self.b.fold(init);
        match (variable.storage, &value) {
            (Storage::Const, Some(value)) => variable.value = Some((**value).into()),
            (Storage::Const, None) => {
                if self.scopes.is_global() {
                    self.sloppy(span, "a global constant's initialiser must be a constant expression");
                } else {
                    self.tolerate(span, "`const` variables whose value isn't constant", &PACK_420);
                }
                variable.storage = if self.scopes.is_global() { Storage::Private } else { Storage::Local };
                variable.read_only = true;
            }
            (Storage::Uniform, Some(_)) => {
                self.tolerate(span, "uniform initialisers", Feature::UniformInitialisers.availability())
            }
            (Storage::Uniform, None) => {
                self.error(span, "a uniform's initialiser must be a constant expression")
            }
            (Storage::Private, Some(_)) => {}
            (Storage::Private, None) => {
                const ANY: Availability =
                    Availability::new(110, NEVER, &[Extension::ExtShaderNonConstantGlobalInitializers]);
                self.tolerate(span, "global initialisers that aren't constant", &ANY);
            }
            _ => self.error(span, "an input, an output or shared memory can't have an initialiser"),
        }
        self.b.span = span;
        Some(value.map_or(init, |value| self.b.constant(variable.ty, &value)))
    }
}
