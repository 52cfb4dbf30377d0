//! Function prototypes and definitions.

use super::qualifier::Written;
use super::*;

impl Parser<'_, '_> {
    pub(super) fn function(&mut self, written: &Written, result: Type) -> Parsed<FunctionId> {
        let (name, span) = self.new_name()?;
        self.allow_only(written, Flags::PRECISE, |_| false, "a function's result");
        if written.constant || written.storage.is_some() {
            self.sloppy(written.span, "a function's result takes no storage qualifier");
        }
        let contents = self.b.types.contents(result);
        if contents.opaque || contents.unsized_array {
            self.error(span, format!("a function can't return a `{}`", self.describe(result)));
        } else if contents.array {
            self.require_feature(span, "arrays as results", Feature::ArrayValues);
        }
        let precision = self.precision_of(result, written.qualifiers.precision, span);
        let parameters = self.parameters()?;
        let is_definition = self.peek().is(Punct::LeftBrace);
        if !self.scopes.is_global() {
            if is_definition {
                self.error(span, "a function can't be defined inside another");
                return Err(Stop);
            } else if self.dialect.at_least(120, 100) {
                self.sloppy(span, "a function can be declared only at global scope");
            }
        }
        let declared = Function { name, parameters: parameters.clone(), result, precision, body: None, span };
        self.check_builtin_overload(&declared);
        let id = self.declare_function(declared, is_definition);
        if !is_definition {
            return self.expect(Punct::Semicolon).map(|_| id);
        }
        self.function = Some(id);
        let body = self.scoped(|this| {
            for &parameter in &parameters {
                let Variable { name, span, .. } = this.b[parameter];
                this.declare(name, span, Symbol::Variable(parameter));
            }
            if this.dialect.at_least(110, 300) {
                this.scoped_with_head(Self::compound)
            } else {
                this.scoped(Self::compound)
            }
        });
        self.function = None;
        let mut body = body?;
        let mut returns = false;
        for_each_statement(&body, &mut |statement| returns |= matches!(statement, Stmt::Return(_)));
        if !returns && result != Type::Void && self.report.errors() == 0 {
            self.sloppy(span, format!("`{}` never returns its result", self.name(name)));
            self.b.span = self.previous();
            body.push(Stmt::Return(Some(self.b.zero(result))));
        }
        self.b[id] = Function { name, parameters, result, precision, body: Some(body), span };
        Ok(id)
    }

    pub(super) fn parameters(&mut self) -> Parsed<Vec<VarId>> {
        self.expect(Punct::LeftParen)?;
        if self.peek().kind == Tok::Type(Type::Void) && self.peek_at(1).is(Punct::RightParen) {
            self.advance();
        }
        let mut parameters = Vec::new();
        while !self.eat(Punct::RightParen) {
            if !parameters.is_empty() {
                self.expect(Punct::Comma)?;
            }
            parameters.push(self.parameter()?);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Parsed<VarId> {
        let written = self.qualifiers()?;
        let start = self.peek();
        if start.kind == Tok::Keyword(Keyword::Struct) && self.dialect.es() {
            self.sloppy(start.span, "a struct can't be defined in a parameter");
        }
        let base = self.type_specifier()?;
        let named = if matches!(self.peek().kind, Tok::Name(_)) { Some(self.new_name()?) } else { None };
        let ty = self.array_suffix(base)?;
        let place = start.span.to(self.previous());
        let direction = match written.storage.filter(|_| written.legacy.is_none()) {
            None if written.storage.is_none() => Direction::In,
            Some(Storage::In) => Direction::In,
            Some(Storage::Out) => Direction::Out,
            Some(Storage::InOut) => Direction::InOut,
            _ => {
                self.error(written.span, "a parameter is `in`, `out` or `inout`");
                Direction::In
            }
        };
        let memory =
            if matches!(self.b.types.base(ty), Type::Image(_)) { Flags::MEMORY } else { Flags::empty() };
        self.allow_only(&written, Flags::PRECISE | memory, |_| false, "a parameter");
        let contents = self.b.types.contents(ty);
        if ty == Type::Void || contents.unsized_array {
            self.error(place, format!("a parameter can't be a `{}`", self.describe(ty)));
        } else if direction != Direction::In && (written.constant || contents.opaque) {
            self.error(place, "a `const` or opaque parameter can only be `in`");
        } else if direction != Direction::In && ty.is_array() {
            self.tolerate(place, "arrays as `out` parameters", &Availability::new(120, 100, &[]));
        }
        let (name, span) = named.unwrap_or_else(|| (self.b.names.fresh("glfit_unnamed"), place));
        let mut variable = Variable::new(name, ty, Storage::Parameter(direction), span);
        variable.read_only = written.constant;
        variable.qualifiers.flags = written.qualifiers.flags;
        variable.qualifiers.precision = self.precision_of(ty, written.qualifiers.precision, place);
        Ok(self.b.add_variable(variable))
    }

    /// GLSL ES 1.00 lets a shader overload a built-in function but not replace it; 3.00 neither.
    fn check_builtin_overload(&mut self, function: &Function) {
        let Some(builtin) = self.b.names.builtin(function.name).filter(|_| self.dialect.es()) else {
            return;
        };
        let types: Vec<_> = function.parameters.iter().map(|id| self.b[*id].ty).collect();
        let is_there = |gate: &Gate| gate.admits(&self.dialect) && gate.includes(self.b.stage);
        let clashes = if self.dialect.at_least(0, 300) {
            builtin.gates().any(is_there)
        } else {
            builtin.exact(&types, self.b.types).any(|signature| is_there(&signature.overload.gate))
        };
        if clashes {
            self.sloppy(
                function.span,
                format!("{} doesn't let a shader define `{}`", self.dialect.version, builtin.name()),
            );
        }
    }

    /// The name under which the scopes hold the functions called `name`. In GLSL 1.10, functions
    /// and variables don't hide each other.
    pub(super) fn function_key(&mut self, name: Name) -> Name {
        if self.dialect.at_least(120, 100) || matches!(self.scopes.get(name), Some(Symbol::Struct(_))) {
            return name;
        }
        self.b.names.intern(&format!("{}()", &self.b.names[name]))
    }

    fn declare_function(&mut self, function: Function, is_definition: bool) -> FunctionId {
        let Function { name, span, .. } = function;
        let is_main = &self.b.names[name] == "main";
        if is_main && (function.result != Type::Void || !function.parameters.is_empty()) {
            self.error(span, "`main` takes no parameters and returns `void`");
        }
        if self.linkage.functions(name).len() >= limits::ALIKE {
            self.halt(span, "the number of this function's overloads", limits::ALIKE as u64);
        }
        let id = self.shared_function(function, is_definition);
        if is_main {
            self.b.main = Some(id);
        }
        let name = self.function_key(name);
        match self.scopes.get_here(name) {
            Some(Symbol::Functions(index)) if self.scopes.overloads[index].contains(&id) => {
                if !is_definition
                    && self.dialect.es()
                    && !self.dialect.at_least(0, 300)
                    && self.b[id].body.is_none()
                {
                    self.sloppy(span, "GLSL ES 1.00 allows one prototype for a function");
                }
            }
            Some(Symbol::Functions(index)) => self.scopes.overloads[index].push(id),
            _ => {
                self.scopes.overloads.push(vec![id]);
                self.declare(name, span, Symbol::Functions(self.scopes.overloads.len() - 1));
            }
        }
        id
    }
}
