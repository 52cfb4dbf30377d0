//! Scopes: what each name means, and the default precisions.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Variable(VarId),
    /// A member of a block that has no instance name.
    BlockMember(VarId, u32),
    Struct(StructId),
    /// An index into [`Scopes::overloads`].
    Functions(usize),
    /// The position of a subroutine type among the stage's.
    SubroutineType(usize),
    /// A subroutine uniform's selector, and the position of its type.
    SubroutineUniform(VarId, usize),
}

#[derive(Clone, Copy)]
struct Binding {
    symbol: Symbol,
    depth: usize,
}

struct Scope {
    hidden: usize,
    precisions: usize,
    /// Whether the specification counts it as part of the scope around it, as it does the body
    /// of a function or a loop.
    joined: bool,
}

#[derive(Default)]
pub struct Scopes {
    bindings: NameMap<Option<Binding>>,
    /// What each declaration in an open scope hid.
    hidden: Vec<(Name, Option<Binding>)>,
    precisions: Vec<(Type, Precision)>,
    open: Vec<Scope>,
    /// The functions of each name that this shader has declared.
    pub overloads: Vec<Vec<FunctionId>>,
}

impl Scopes {
    pub fn get(&self, name: Name) -> Option<Symbol> {
        self.bindings.get(name).map(|binding| binding.symbol)
    }

    /// What `name` means, if the innermost scope declares it.
    pub fn get_here(&self, name: Name) -> Option<Symbol> {
        self.bindings
            .get(name)
            .filter(|binding| binding.depth == self.open.len())
            .map(|binding| binding.symbol)
    }

    pub fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub fn bind(&mut self, name: Name, symbol: Symbol) {
        let old = self.bindings.set(name, Some(Binding { symbol, depth: self.open.len() }));
        if !self.is_global() {
            self.hidden.push((name, old));
        }
    }

    pub fn set_precision(&mut self, ty: Type, precision: Precision) {
        let own = self.open.last().map_or(0, |scope| scope.precisions);
        match self.precisions[own..].iter_mut().find(|entry| entry.0 == ty) {
            Some(entry) => entry.1 = precision,
            None => self.precisions.push((ty, precision)),
        }
    }

    pub fn precision(&self, ty: Type) -> Option<Precision> {
        let key = ty.scalar().map_or(ty, |scalar| if scalar.is_float() { Type::FLOAT } else { Type::INT });
        self.precisions.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

impl Parser<'_, '_> {
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.in_scope(false, read)
    }

    /// Reads the body of a function or a loop, which may not declare again what its head does.
    pub(super) fn scoped_with_head<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.in_scope(true, read)
    }

    fn in_scope<T>(&mut self, joined: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let scopes = &mut self.scopes;
        scopes.open.push(Scope { hidden: scopes.hidden.len(), precisions: scopes.precisions.len(), joined });
        let result = read(self);
        let scopes = &mut self.scopes;
        let scope = scopes.open.pop().expect("the scope is still open");
        scopes.precisions.truncate(scope.precisions);
        for (name, binding) in scopes.hidden.drain(scope.hidden..).rev() {
            scopes.bindings.set(name, binding);
        }
        result
    }

    pub(super) fn declare(&mut self, name: Name, span: Span, symbol: Symbol) {
        if self.b.names[name].starts_with("gl_") {
            self.sloppy(span, "names that begin with `gl_` are reserved");
        }
        let interfaces = [Storage::In, Storage::Out, Storage::Uniform, Storage::Buffer];
        if self.scopes.is_global() && interfaces.iter().any(|storage| self.blocks.contains(&(name, *storage)))
        {
            self.sloppy(span, format!("`{}` is already the name of a block", self.name(name)));
        }
        let depth = self.scopes.open.len();
        if let Some(old) = self.scopes.bindings.get(name) {
            let message = |this: &Self| format!("`{}` is already declared in this scope", this.name(name));
            if old.depth == depth {
                self.error(span, message(self));
            } else if old.depth + 1 == depth && self.scopes.open[depth - 1].joined {
                self.sloppy(span, message(self));
            }
        }
        self.scopes.bind(name, symbol);
    }

    pub(super) fn set_default_precisions(&mut self) {
        if !self.dialect.es() {
            return;
        }
        if self.b.stage == Stage::Fragment {
            self.scopes.set_precision(Type::INT, Precision::Medium);
        } else {
            self.scopes.set_precision(Type::INT, Precision::High);
            self.scopes.set_precision(Type::FLOAT, Precision::High);
        }
        for dim in [Dim::D2, Dim::Cube, Dim::External] {
            let texture = Texture { dim, arrayed: false, shadow: false, scalar: Scalar::F32 };
            self.scopes.set_precision(Type::Sampler(texture), Precision::Low);
        }
        self.scopes.set_precision(Type::AtomicCounter, Precision::High);
    }

    /// The precision of a declaration of `ty` that states `given`.
    pub(super) fn precision_of(
        &mut self,
        ty: Type,
        given: Option<Precision>,
        span: Span,
    ) -> Option<Precision> {
        let base = self.b.types.base(ty);
        if !base.has_precision() {
            if given.is_some() && base != Type::Error {
                self.sloppy(span, format!("`{}` takes no precision qualifier", self.describe(base)));
            }
            return None;
        }
        if !self.dialect.es() {
            return None;
        }
        let precision = given.or_else(|| self.scopes.precision(base));
        if precision.is_none() {
            let family = if base.is_opaque() { base } else { Type::FLOAT };
            self.sloppy(
                span,
                format!("`{}` has no default precision here; `highp` is taken", family.keyword()),
            );
            self.scopes.precisions.insert(0, (family, Precision::High));
            self.scopes.open.iter_mut().for_each(|scope| scope.precisions += 1);
        } else if base == Type::AtomicCounter && precision != Some(Precision::High) {
            self.sloppy(span, "an atomic counter is always `highp`");
        }
        precision
    }
}
