//! What `GL_KHR_vulkan_glsl` adds to the language, and the signs that a source is written in it.
//!
//! Each sign is an error in GL's own GLSL, so no shader that is valid there changes its meaning.

use super::qualifier::Written;
use super::*;
use crate::glsl::overrides::Override;
use std::collections::BTreeMap;

/// The specialisation constants of a stage in Vulkan's GLSL.
#[derive(Default)]
pub struct Specialisation {
    /// The caller's values.
    pub given: BTreeMap<String, f64>,
    pub declared: Vec<Override>,
}

/// The type that only Vulkan's GLSL calls `text`.
fn separate_type(text: &str) -> Option<Type> {
    if matches!(text, "sampler" | "samplerShadow") {
        return Some(Type::Separate(Separate::Sampler));
    }
    let (prefix, rest) = text.split_at(usize::from(text.starts_with(['i', 'u'])));
    let shape = if rest == "subpassInput" { "2D" } else { rest.strip_prefix("texture")? };
    match Type::from_keyword(&format!("{prefix}sampler{shape}"))? {
        Word::Type(Type::Sampler(it)) if rest == "subpassInput" => {
            Some(Type::Separate(Separate::SubpassInput(it.scalar)))
        }
        Word::Type(Type::Sampler(it)) if !it.shadow && it.dim != Dim::External => {
            Some(Type::Separate(Separate::Texture(it)))
        }
        _ => None,
    }
}

impl Parser<'_, '_> {
    pub(super) fn is_vulkan(&self) -> bool {
        self.linkage.specialisation.is_some()
    }

    /// Turns the names of Vulkan's types into types. `texture2D(` stays the function.
    pub(super) fn classify_vulkan_words(&mut self) {
        let mut known = NameMap::<Option<Option<Type>>>::default();
        for at in 0..self.tokens.len() {
            let Tok::Name(name) = self.tokens[at].kind else { continue };
            let ty = known.get(name).unwrap_or_else(|| separate_type(&self.b.names[name]));
            known.set(name, Some(ty));
            if let Some(ty) = ty.filter(|_| !self.tokens[at + 1].is(Punct::LeftParen)) {
                self.tokens[at].kind = Tok::Type(ty);
            }
        }
    }

    /// Looks, in a shader that has failed as GL's GLSL, for the signs that aren't layout qualifiers.
    pub(super) fn look_for_vulkan(&mut self) {
        let is_sign = |pair: &[Token]| match (pair[0].kind, pair[1].kind) {
            (Tok::Name(name), _) if self.scopes.get(name).is_some() => false,
            (Tok::Name(name), Tok::Name(_)) if separate_type(&self.b.names[name]).is_some() => true,
            (Tok::Name(name), _) => {
                matches!(&self.b.names[name], "gl_VertexIndex" | "gl_InstanceIndex" | "subpassInputMS")
            }
            _ => false,
        };
        self.report.needs_vulkan |= self.tokens.windows(2).any(is_sign);
    }

    /// Refuses a layout qualifier of Vulkan's in GL's GLSL.
    pub(super) fn refuse_vulkan_key(&mut self, key: Key, span: Span) -> Stop {
        self.report.error(
            DiagnosticKind::Unsupported,
            span,
            format!("`{}` belongs to Vulkan's GLSL", key.text()),
        );
        (self.report.needs_vulkan, self.halted) = (true, true);
        Stop
    }

    /// `gl_VertexIndex` or `gl_InstanceIndex`, if `text` is one.
    pub(super) fn vulkan_builtin(&mut self, text: &str, span: Span) -> Option<ExprId> {
        self.b.span = span;
        match text {
            _ if !self.is_vulkan() || self.b.stage != Stage::Vertex => None,
            "gl_VertexIndex" => {
                Some(self.b.builtin_variable("gl_VertexID", self.caps)).map(|id| self.b.var(id))
            }
            "gl_InstanceIndex" => Some(self.b.instance_index(self.caps)),
            _ => None,
        }
    }

    /// `sampler2D(texture, sampler)`
    pub(super) fn combine(&mut self, shape: Texture, operands: &[ExprId], span: Span) -> ExprId {
        let texture = Type::Separate(Separate::Texture(Texture { shadow: false, ..shape }));
        if self.b.types_of(operands)[..] != [texture, Type::Separate(Separate::Sampler)] {
            let (own, texture) = (Type::Sampler(shape).keyword(), texture.keyword());
            return self.wrong(span, format!("a `{own}` is made from a `{texture}` and a `sampler`"));
        }
        self.b.span = span;
        self.b.construct(Type::Sampler(shape), operands)
    }

    /// Reads a subpass input, which gives the result; or gives a sampler to a texture that needs none.
    pub(super) fn vulkan_call(&mut self, name: Name, operands: &mut [ExprId], span: Span) -> Option<ExprId> {
        use Builtin::*;
        let Type::Separate(separate) = self.ty(*operands.first()?) else { return None };
        self.b.span = span;
        match (separate, self.b.names.builtin(name)) {
            (Separate::SubpassInput(scalar), _)
                if &self.b.names[name] == "subpassLoad" && operands.len() == 1 =>
            {
                return Some(self.b.construct(Type::vector(scalar, 4), operands));
            }
            (
                Separate::Texture(shape),
                Some(TexelFetch | TexelFetchOffset | TextureSize | TextureQueryLevels | TextureSamples),
            ) => {
                operands[0] = self.b.construct(Type::Sampler(shape), &operands[..1]);
            }
            _ => {}
        }
        None
    }

    /// The caller's value for a specialisation constant.
    fn given(&mut self, declared: Override, scalar: Scalar, span: Span) -> Option<Value> {
        let specialisation = self.linkage.specialisation.as_mut()?;
        let value = declared.value(scalar, &specialisation.given);
        specialisation.declared.push(declared);
        let value = value.inspect_err(|fault| self.report.error(DiagnosticKind::Link, span, fault));
        Some(Value::Float(value.ok()??).convert(Scalar::F64, scalar))
    }

    /// The initialiser of `variable`, which is the caller's if it has a `constant_id` and the caller a value.
    pub(super) fn specialise(&mut self, variable: &mut Variable, init: Option<ExprId>) -> Option<ExprId> {
        let Some(id) = variable.qualifiers.layout.take(Key::ConstantId) else { return init };
        let Some(scalar) =
            variable.ty.scalar().filter(|_| variable.ty.is_scalar() && self.scopes.is_global())
        else {
            self.error(variable.span, "only a global scalar can have a `constant_id`");
            return init;
        };
        let given = self.given(
            Override { name: Some(self.name(variable.name)), id: Some(id) },
            scalar,
            variable.span,
        );
        init.map(|default| given.map_or(default, |value| self.b.literal(value, scalar)))
    }

    /// Puts the sides of the work group in the place of `local_size_x_id` and its kin.
    pub(super) fn specialise_work_group(&mut self, written: &mut Written) {
        use Key::*;
        for (by_id, key) in
            [(LocalSizeXId, LocalSizeX), (LocalSizeYId, LocalSizeY), (LocalSizeZId, LocalSizeZ)]
        {
            let Some(id) = written.qualifiers.layout.take(by_id) else { continue };
            let given = self.given(Override { name: None, id: Some(id) }, Scalar::U32, written.span);
            let default = written.qualifiers.layout.get(key).or(self.b.input_layout.take(key));
            written
                .qualifiers
                .layout
                .set(key, given.map(|side| side.as_int() as u32).or(default).unwrap_or(1));
        }
    }
}
