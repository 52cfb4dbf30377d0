//! Names, and the ways into what they name: indexing, members, swizzles and `.length()`.

use super::*;
use crate::caps::Extension::ArbShadingLanguage420pack;
use crate::caps::NEVER;

/// The conveniences of GLSL 4.20 that GLSL ES never took up.
pub const PACK_420: Availability = Availability::new(420, NEVER, &[ArbShadingLanguage420pack]);

impl Parser<'_, '_> {
    pub(super) fn named(&mut self, name: Name) -> Parsed<ExprId> {
        let token = self.advance();
        self.b.span = token.span;
        Ok(match self.scopes.get(name) {
            Some(Symbol::Variable(variable)) => self.b.var(variable),
            Some(Symbol::BlockMember(block, position)) => {
                let block = self.b.var(block);
                self.b.part(block, position)
            }
            Some(_) => self.wrong(token.span, format!("`{}` is a function, not a value", self.name(name))),
            None if self.b.names[name].starts_with("gl_") => self.builtin_name(name, token.span)?,
            None if self.explain_word(token) => return Err(Stop),
            None => self.undeclared(name, token.span),
        })
    }

    /// Reports a name once in each scope.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, span: Span) -> ExprId {
        let stand_in = self.b.add_variable(Variable::new(name, Type::Error, Storage::Local, span));
        self.scopes.bind(name, Symbol::Variable(stand_in));
        self.wrong(span, format!("`{}` is not declared", self.name(name)))
    }

    pub(super) fn index(&mut self, base: ExprId) -> Parsed<ExprId> {
        self.expect(Punct::LeftBracket)?;
        let index = self.expression()?;
        let span = self.span(base).to(self.expect(Punct::RightBracket)?);
        Ok(self.make_index(base, index, span))
    }

    pub(super) fn make_index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        if self.ty(base) == Type::Error || self.ty(index) == Type::Error {
            return self.poison(span);
        }
        let Some(array) = self.b.types.indexed(self.ty(base)) else {
            return self.wrong(span, format!("`{}` can't be indexed", self.describe(self.ty(base))));
        };
        if !matches!(self.ty(index), Type::INT | Type::UINT) {
            return self.wrong(
                self.span(index),
                format!("an index is an integer, not `{}`", self.describe(self.ty(index))),
            );
        }
        let index = match self.b.fold_integer(index) {
            Some(value) if value < 0 || value >= i64::from(array.length.unwrap_or(i32::MAX as u32)) => {
                return self.wrong(
                    self.span(index),
                    format!("{value} is outside `{}`", self.describe(self.ty(base))),
                );
            }
            Some(value) => {
                if array.length.is_none() {
                    self.reach(base, Some(value as u32), span);
                }
                self.b.span = self.span(index);
                self.b.int(value)
            }
            None => {
                if array.length.is_none() {
                    self.reach(base, None, span);
                }
                self.check_dynamic_index(base, span);
                index
            }
        };
        self.b.span = span;
        self.b.add(ExprKind::Index(base, index), array.element)
    }

    /// Whether `array` has its length from a buffer.
    fn has_runtime_length(&self, array: ExprId) -> bool {
        let ExprKind::Member(block, position) = self.b[array].kind else { return false };
        let is_last = position as usize + 1 == self.b.types.members(self.ty(block)).len();
        is_last && self.b.root(array).is_some_and(|root| self.b[root].storage == Storage::Buffer)
    }

    /// The length of `array`, if it has an element for each draw buffer. The tree holds only as
    /// many as the shader reaches.
    fn draw_buffers(&self, array: VarId) -> Option<u32> {
        let is_colour =
            matches!(self.b[array].builtin(), Some(BuiltinVar::FragData | BuiltinVar::LastFragData));
        is_colour.then(|| self.caps.limit(crate::caps::Limit::MaxDrawBuffers).clamp(1, 256) as u32)
    }

    /// Whether `.length()` of the array with no size may wait until the stage is linked.
    fn is_sized_at_link(&self, array: ExprId) -> bool {
        let is_of_vertices = self.b.root(array).is_some_and(|root| self.b[root].is_per_vertex(self.b.stage));
        !self.dialect.es() && self.dialect.has_feature(Feature::StorageBuffers) && !is_of_vertices
    }

    /// Notes that an array with no size is indexed, which is what gives it one.
    fn reach(&mut self, array: ExprId, index: Option<u32>, span: Span) {
        let Some(root) = self.b.root(array).filter(|_| !self.has_runtime_length(array)) else { return };
        let is_vertex_index =
            matches!(self.b[array].kind, ExprKind::Variable(_)) && self.b[root].is_per_vertex(self.b.stage);
        let most = self.most_elements(root).filter(|_| !is_vertex_index);
        let length = match (index, most) {
            (Some(index), _) if index < most.unwrap_or(limits::ARRAY_LENGTH) => index + 1,
            (Some(index), _) => {
                return self.error(span, format!("{index} is past the greatest size of this array"));
            }
            (None, _) if is_vertex_index => return,
            (None, Some(most)) => self.draw_buffers(root).unwrap_or_else(|| {
                self.sloppy(span, "this array must be declared with a size before a variable indexes it");
                most
            }),
            (None, None) => {
                return self.error(span, "an array with no size can be indexed only by constants");
            }
        };
        let array = match self.b[array].kind {
            ExprKind::Member(block, position) => linkage::Unsized::Member(self.ty(block), position),
            ExprKind::Variable(_) => linkage::Unsized::Variable(root),
            _ => linkage::Unsized::EachVertex(root),
        };
        self.linkage.reach(array, length);
    }

    fn check_dynamic_index(&mut self, base: ExprId, span: Span) {
        let Some(root) = self.b.root(base).filter(|_| self.ty(base).is_array()) else { return };
        let (storage, element) = (self.b[root].storage, self.b.types.base(self.ty(base)));
        let is_resource = match element {
            Type::Sampler(_) => self.dialect.at_least(130, 300),
            Type::Image(_) => self.dialect.es(),
            _ => {
                self.b.types.block(element).is_some() && matches!(storage, Storage::Uniform | Storage::Buffer)
            }
        };
        if is_resource {
            self.tolerate(
                span,
                "variable indices on this kind of array",
                Feature::DynamicResourceIndexing.availability(),
            );
        } else if storage.is_output()
            && self.b.stage == Stage::Fragment
            && self.dialect.es()
            && self.dialect.at_least(0, 300)
        {
            self.sloppy(span, "in GLSL ES, colour outputs are indexed only by constants");
        }
    }

    pub(super) fn field(&mut self, base: ExprId) -> Parsed<ExprId> {
        self.advance();
        let Tok::Name(name) = self.peek().kind else { return Err(self.unexpected("a member or a swizzle")) };
        let span = self.span(base).to(self.advance().span);
        if self.eat(Punct::LeftParen) {
            let span = span.to(self.expect(Punct::RightParen)?);
            return Ok(match &self.b.names[name] {
                "length" => self.length(base, span),
                other => self.wrong(span, format!("there is no method `{other}`; the only one is `length`")),
            });
        }
        self.b.span = span;
        let ty = self.ty(base);
        if let Some(position) = self.b.types.members(ty).iter().position(|member| member.name == name) {
            return Ok(self.b.part(base, position as u32));
        }
        let swizzle = Swizzle::parse(&self.b.names[name]);
        Ok(match (ty, swizzle) {
            (Type::Error, _) => base,
            (Type::Value(ValueType { columns: 1, rows, .. }), Some(swizzle))
                if swizzle.components().iter().all(|c| *c < rows) =>
            {
                if rows == 1 {
                    self.tolerate(span, "swizzles of scalars", &PACK_420);
                }
                self.b.pick(base, swizzle)
            }
            _ => self.wrong(span, format!("`{}` has no `{}`", self.describe(ty), self.name(name))),
        })
    }

    pub(super) fn length(&mut self, base: ExprId, span: Span) -> ExprId {
        let ty = self.ty(base);
        let Some(array) = self.b.types.indexed(ty) else {
            return if ty == Type::Error {
                base
            } else {
                self.wrong(span, format!("`{}` has no length", self.describe(ty)))
            };
        };
        if ty.is_array() {
            self.require_feature(span, "`.length()`", Feature::ArrayValues);
        } else {
            const OF_VECTORS: Availability = Availability { es: 310, ..PACK_420 };
            self.tolerate(span, "`.length()` of vectors and matrices", &OF_VECTORS);
        }
        self.b.span = span;
        match array.length.or_else(|| self.draw_buffers(self.b.root(base)?)) {
            Some(length) if self.b.has_effects(base) => {
                let length = self.b.int(length);
                self.b.after([base], length)
            }
            Some(length) => self.b.int(length),
            None if self.has_runtime_length(base) || self.is_sized_at_link(base) => {
                self.b.add(ExprKind::Length(base), Type::INT)
            }
            None => self.wrong(span, "this array has no size yet"),
        }
    }
}
