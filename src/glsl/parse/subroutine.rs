//! Subroutine types, functions and uniforms (GLSL 4.60, section 6.1.2).
//!
//! The tree has no function values. A subroutine uniform is an `int` uniform, its selector, which holds a function's index.
//! A call through one is a call of its type's dispatcher, which linking fills in once it knows every function.

use super::qualifier::Written;
use super::*;

#[derive(Clone, Copy)]
pub struct SubroutineType {
    /// It has the type's name, and is never called.
    pub prototype: FunctionId,
    /// It takes a selector's value, and then the prototype's parameters.
    pub dispatcher: FunctionId,
}

pub struct SubroutineFunction {
    pub id: FunctionId,
    pub index: Option<u32>,
    /// Positions in [`Subroutines::types`].
    pub types: Vec<usize>,
}

pub struct SubroutineUniform {
    pub name: Name,
    pub selector: VarId,
    pub location: Option<u32>,
    pub ty: usize,
}

/// Those of all the shaders of a stage.
#[derive(Default)]
pub struct Subroutines {
    pub types: Vec<SubroutineType>,
    pub functions: Vec<SubroutineFunction>,
    pub uniforms: Vec<SubroutineUniform>,
}

impl Parser<'_, '_> {
    /// Reads `subroutine`, and any list of types after it.
    pub(super) fn subroutine_qualifier(&mut self) -> Parsed<Vec<usize>> {
        let (span, mut types) = (self.advance().span, Vec::new());
        if self.is_vulkan() {
            self.error(span, "Vulkan's GLSL has no subroutines");
        }
        if self.eat(Punct::LeftParen) {
            while types.is_empty() || self.eat(Punct::Comma) {
                let ty = self.subroutine_type_name()?;
                types.extend((!types.contains(&ty)).then_some(ty));
            }
            self.expect(Punct::RightParen)?;
        }
        Ok(types)
    }

    fn subroutine_type_name(&mut self) -> Parsed<usize> {
        if let Tok::Name(name) = self.peek().kind
            && let Some(Symbol::SubroutineType(ty)) = self.scopes.get(name)
        {
            self.advance();
            return Ok(ty);
        }
        Err(self.unexpected("a subroutine type"))
    }

    /// Reads what follows qualifiers that had `subroutine` among them, with these `types`.
    pub(super) fn subroutine_declaration(&mut self, written: Written, types: Vec<usize>) -> Parsed<()> {
        let Subroutines { types: known, functions, uniforms } = &self.linkage.subroutines;
        if !self.scopes.is_global() {
            self.error(written.span, "`subroutine` is allowed only at global scope");
            Err(Stop)
        } else if functions.len() > limits::SUBROUTINES {
            Err(self.halt(written.span, "the number of subroutines", limits::SUBROUTINES as u64))
        } else if known.len().max(uniforms.len()) > limits::SUBROUTINE_LOCATIONS {
            let what = "the number of subroutine types or uniforms";
            Err(self.halt(written.span, what, limits::SUBROUTINE_LOCATIONS as u64))
        } else if !types.is_empty() {
            self.subroutine_function(written, types)
        } else if written.storage == Some(Storage::Uniform) {
            self.subroutine_uniforms(&written)
        } else {
            self.subroutine_type(&written)
        }
    }

    fn is_of_type(&self, function: &Function, ty: usize) -> bool {
        let prototype = &self.b[self.linkage.subroutines.types[ty].prototype];
        let parameters = |it: &Function| {
            Vec::from_iter(it.parameters.iter().map(|id| (self.b[*id].ty, self.b[*id].storage)))
        };
        prototype.result == function.result && parameters(prototype) == parameters(function)
    }

    fn subroutine_type(&mut self, written: &Written) -> Parsed<()> {
        self.allow_only(written, Flags::PRECISE, |_| false, "a subroutine type");
        let result = self.type_specifier()?;
        let (name, span) = self.new_name()?;
        let parameters = self.parameters()?;
        self.expect(Punct::Semicolon)?;
        let contents = self.b.types.contents(result);
        if contents.opaque || contents.unsized_array {
            self.error(span, format!("a function can't return a `{}`", self.describe(result)));
        }
        let prototype = Function { name, parameters, result, precision: None, body: None, span };
        let types = &self.linkage.subroutines.types;
        let ty = types.iter().position(|it| self.b[it.prototype].name == name).unwrap_or(types.len());
        if ty == types.len() {
            self.b.span = span;
            let selector = self.b.new_local("glfit_selector", Type::INT);
            self.b[selector].storage = Storage::Parameter(Direction::In);
            let stem = format!("glfit_call_{}", self.b.names[name].trim_start_matches('_'));
            let parameters = [&[selector], &prototype.parameters[..]].concat();
            let dispatcher = Function { name: self.b.names.fresh(&stem), parameters, ..prototype.clone() };
            let [prototype, dispatcher] = [prototype, dispatcher].map(|it| self.b.add_function(it));
            self.linkage.subroutines.types.push(SubroutineType { prototype, dispatcher });
        } else if !self.is_of_type(&prototype, ty) {
            self.error(
                span,
                format!("`{}` was declared with another result or other parameters", self.name(name)),
            );
        }
        self.declare(name, span, Symbol::SubroutineType(ty));
        Ok(())
    }

    fn subroutine_function(&mut self, mut written: Written, types: Vec<usize>) -> Parsed<()> {
        let index = written.qualifiers.layout.take(Key::Index);
        if let Some(index) = index {
            self.tolerate(written.span, "`index` on subroutines", Feature::UniformLocations.availability());
            if index as usize >= limits::SUBROUTINES {
                self.error(written.span, format!("a subroutine's index is below {}", limits::SUBROUTINES));
            }
        }
        let result = self.type_specifier()?;
        let id = self.function(&written, result)?;
        let Function { name, span, .. } = self.b[id];
        if self.tokens[self.at - 1].is(Punct::Semicolon) {
            self.error(span, "`subroutine` with a list of types goes on a function's definition");
        }
        for &ty in &types {
            if !self.is_of_type(&self.b[id], ty) {
                let ty = self.name(self.b[self.linkage.subroutines.types[ty].prototype].name);
                self.error(
                    span,
                    format!("`{}` has another result or other parameters than `{ty}`", self.name(name)),
                );
            }
        }
        self.linkage.subroutines.functions.push(SubroutineFunction { id, index, types });
        Ok(())
    }

    fn subroutine_uniforms(&mut self, written: &Written) -> Parsed<()> {
        self.allow_only(written, Flags::empty(), |key| key == Key::Location, "a subroutine uniform");
        let location = written.qualifiers.layout.get(Key::Location);
        if location.is_some() {
            self.tolerate(written.span, "locations on uniforms", Feature::UniformLocations.availability());
        }
        let ty = self.subroutine_type_name()?;
        let base = self.array_suffix(Type::INT)?;
        loop {
            let (name, span) = self.new_name()?;
            let selectors = self.array_suffix(base)?;
            if self
                .b
                .types
                .as_array(selectors)
                .is_some_and(|it| self.b.types.contents(it.element).unsized_array)
            {
                self.error(span, "only the outermost size of an array may be left out");
                return Err(Stop);
            }
            // Each stage has subroutine uniforms of its own, whatever their names.
            let own = format!("glfit_{}_{}", self.b.stage.extension(), &self.b.names[name]);
            let variable = Variable::new(self.b.names.intern(&own), selectors, Storage::Uniform, span);
            self.spend_on(&variable)?;
            let selector = self.shared_global(variable);
            match self.linkage.subroutines.uniforms.iter_mut().find(|it| it.name == name) {
                None => {
                    self.linkage.subroutines.uniforms.push(SubroutineUniform { name, selector, location, ty })
                }
                Some(known) if known.ty == ty && known.location.zip(location).is_none_or(|(a, b)| a == b) => {
                    known.location = known.location.or(location)
                }
                Some(_) => self
                    .error(span, format!("`{}` was declared with another type or location", self.name(name))),
            }
            self.declare(name, span, Symbol::SubroutineUniform(selector, ty));
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::Semicolon).map(drop);
            }
        }
    }

    /// Reads a call through the subroutine uniform `name`, or the length of an array of them.
    pub(super) fn subroutine_call(&mut self, name: Name) -> Parsed<ExprId> {
        let Some(Symbol::SubroutineUniform(selector, ty)) = self.scopes.get(name) else {
            unreachable!("the caller has looked it up")
        };
        let (start, mut value) = (self.advance().span, self.b.var(selector));
        while self.peek().is(Punct::LeftBracket) {
            value = self.index(value)?;
        }
        if self.ty(value).is_array() && self.peek().is(Punct::Dot) {
            return self.field(value);
        } else if self.ty(value).is_array() || !self.peek().is(Punct::LeftParen) {
            self.error(
                start,
                format!("`{}` is a subroutine uniform, which can only be called", self.name(name)),
            );
            return Err(Stop);
        }
        let operands = self.arguments()?.filter(|_| self.ty(value) != Type::Error);
        let span = start.to(self.previous());
        Ok(match operands {
            Some(operands) => self.call_subroutine(ty, value, operands, span),
            None => self.poison(span),
        })
    }
}
