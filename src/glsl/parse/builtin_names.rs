//! The names that begin with `gl_`: their use, and the redeclarations that the language allows.

use super::qualifier::Written;
use super::*;
use crate::caps::{Limit, LimitConstant, NEVER, Profile};

impl Parser<'_, '_> {
    pub(super) fn builtin_name(&mut self, name: Name, span: Span) -> Parsed<ExprId> {
        let text = self.name(name);
        match (&*text, self.b.stage) {
            ("gl_in", Stage::TessControl | Stage::TessEvaluation | Stage::Geometry) => {
                return self.per_vertex_access(Storage::In, span);
            }
            ("gl_out", Stage::TessControl) => return self.per_vertex_access(Storage::Out, span),
            _ => {}
        }
        if let Some(index) = self.vulkan_builtin(&text, span) {
            return Ok(index);
        }
        let is_named =
            |id: &VarId| self.b[*id].name == name && matches!(self.b[*id].origin, Origin::Builtin(_));
        let used = self.used_builtins.iter().copied().find(is_named);
        if let Some(variable) = used.or_else(|| self.builtin_variable(name, span)) {
            self.b.span = span;
            self.use_builtin(variable, span);
            self.scopes.bind(name, Symbol::Variable(variable));
            return Ok(self.b.var(variable));
        }
        let Some(constant) = LimitConstant::from_name(&text) else { return Ok(self.undeclared(name, span)) };
        self.require(span, &format!("`{text}`"), &constant.availability);
        let values: Vec<_> = constant
            .limits
            .iter()
            .map(|limit| Value::Int(self.caps.limit(*limit).min(i32::MAX.into())))
            .collect();
        Ok(self.b.constant(Type::vector(Scalar::I32, values.len() as u8), &values))
    }

    fn use_builtin(&mut self, variable: VarId, span: Span) {
        self.check_per_vertex_member(variable, span);
        if !self.used_builtins.contains(&variable) {
            self.used_builtins.push(variable);
        }
    }

    /// The variable called `name`, if any dialect or stage has one. If this one doesn't, that is reported.
    pub(super) fn builtin_variable(&mut self, name: Name, span: Span) -> Option<VarId> {
        let text = self.name(name);
        let stage = self.b.stage;
        let rows = VariableRow::all().filter(|row| row.name == text);
        let row = rows.min_by_key(|row| (!row.gate.includes(stage), !row.gate.admits(&self.dialect)))?;
        if !row.gate.includes(stage) {
            self.error(span, format!("a {stage} shader doesn't have `{text}`"));
        } else {
            self.check_gate(&row.gate, &text, span);
        }
        self.b.span = span;
        let variable = self.b.variable_for(row, self.caps);
        if row.meaning == BuiltinVar::WorkGroupSize {
            let sizes =
                [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| self.b.input_layout.get(key));
            if sizes == [None; 3] {
                self.error(span, "`gl_WorkGroupSize` is used before the work-group size is declared");
            }
            self.b[variable].value = Some(sizes.map(|size| Value::Int(size.unwrap_or(1).into())).into());
        }
        Some(variable)
    }

    /// Reports a built-in that the dialect lacks, or has given up.
    pub(super) fn check_gate(&mut self, gate: &Gate, name: &str, span: Span) {
        let is_gone = self.dialect.es() && gate.era == Era::FixedFunction;
        if !self.dialect.has(&gate.since) && !is_gone {
            self.require(span, &format!("`{name}`"), &gate.since);
        } else if !gate.admits(&self.dialect) {
            let profile = if self.dialect.profile == Profile::Core { "the core profile of " } else { "" };
            let message = format!("{profile}{} doesn't have `{name}`", self.dialect.version);
            if is_gone {
                self.report.error(DiagnosticKind::Dialect, span, message);
            } else {
                self.report.sloppy(DiagnosticKind::Dialect, span, message);
            }
        }
    }

    /// The greatest size that the shader may give the built-in array `variable`.
    pub(super) fn most_elements(&self, variable: VarId) -> Option<u32> {
        let variable = &self.b[variable];
        VariableRow::spellings(variable, &self.b.names[variable.name], self.b.stage)
            .next()?
            .most_elements(self.caps)
    }

    /// The number of vertices in `gl_in` or `gl_out`, once that is known.
    pub(super) fn vertex_count(&self, storage: Storage) -> Option<u32> {
        match (self.b.stage, storage) {
            (Stage::Geometry, _) => self.b.input_layout.choice(KeyKind::Primitive)?.input_vertices(),
            (_, Storage::Out) => self.b.output_layout.get(Key::Vertices),
            _ => Some(self.caps.limit(Limit::MaxPatchVertices).max(32) as u32),
        }
    }

    /// The array that holds one member of `gl_in` or `gl_out` for every vertex.
    pub(super) fn per_vertex_variable(
        &mut self,
        storage: Storage,
        member: Name,
        span: Span,
    ) -> Option<VarId> {
        let text = self.name(member);
        let row = VariableRow::all()
            .find(|row| row.name == text && row.meaning.is_per_vertex() && row.storage == Storage::Out)?;
        self.check_gate(&row.gate, &text, span);
        let origin = Origin::PerVertex(row.meaning);
        let mut known = self.used_builtins.iter().chain(&self.b.globals).copied();
        Some(known.find(|id| self.b[*id].origin == origin && self.b[*id].storage == storage).unwrap_or_else(
            || {
                self.b.span = span;
                let variable = row.variable(self.b, self.caps);
                let count = self.vertex_count(storage);
                let ty = self.b.types.array(variable.ty, count);
                self.b.add_global(Variable { ty, storage, origin, ..variable })
            },
        ))
    }

    /// Reads what follows `gl_in` or `gl_out`.
    fn per_vertex_access(&mut self, storage: Storage, start: Span) -> Parsed<ExprId> {
        if self.peek().is(Punct::Dot) {
            let position = self.b.names.intern("gl_Position");
            let all =
                self.per_vertex_variable(storage, position, start).expect("every vertex has a position");
            self.b.span = start;
            let all = self.b.var(all);
            return self.field(all);
        }
        self.expect(Punct::LeftBracket)?;
        let index = self.expression()?;
        self.expect(Punct::RightBracket)?;
        self.expect(Punct::Dot)?;
        let (member, end) = self.new_name()?;
        let span = start.to(end);
        let Some(variable) = self.per_vertex_variable(storage, member, span) else {
            return Ok(self.wrong(span, format!("`gl_PerVertex` has no `{}`", self.name(member))));
        };
        self.use_builtin(variable, span);
        self.b.span = span;
        let base = self.b.var(variable);
        Ok(self.make_index(base, index, span))
    }

    /// Whether a global with this name stands for one of GL's. An input or an output that is named like
    /// them does even if glfit doesn't know it: it may be a vendor's, and no varying could do its work.
    pub(super) fn is_builtin_name(&self, name: Name, written: &Written) -> bool {
        let text = &self.b.names[name];
        let Some(rest) = text.strip_prefix("gl_") else { return false };
        let is_connection =
            written.legacy.is_none() && matches!(written.storage, Some(Storage::In | Storage::Out));
        is_connection && rest.starts_with(char::is_uppercase)
            || VariableRow::all().any(|row| row.name == text)
    }

    /// Applies a declaration of the built-in `name` at global scope.
    pub(super) fn redeclare_builtin(&mut self, name: Name, span: Span, ty: Type, written: &Written) {
        use BuiltinVar::*;
        let Some(id) = self.builtin_variable(name, span) else {
            return self.error(span, "names that begin with `gl_` are reserved");
        };
        let Qualifiers { flags, layout, .. } = &written.qualifiers;
        let meaning = self.b[id].builtin().expect("it is a built-in");
        let layout_fits = layout.iter().all(|(key, _)| match key {
            Key::OriginUpperLeft | Key::PixelCenterInteger => meaning == FragCoord,
            Key::NonCoherent => meaning == LastFragData,
            Key::XfbBuffer | Key::XfbOffset | Key::XfbStride | Key::Stream => {
                self.b[id].storage == Storage::Out
            }
            _ => key.kind() == KeyKind::Depth && meaning == FragDepth,
        });
        let is_fetch = matches!(meaning, LastFragData | LastFragColor | LastFragDepth | LastFragStencil);
        let storage = written.storage.filter(|_| !is_fetch).unwrap_or(self.b[id].storage);
        if !layout_fits || storage != self.b[id].storage {
            return self
                .error(span, format!("`{}` can't be redeclared with these qualifiers", self.name(name)));
        }
        let allowed = match meaning {
            TexCoord | ClipDistance | CullDistance | SampleMask | SampleMaskIn => Availability::ALWAYS,
            _ if is_fetch => Availability::ALWAYS,
            FrontColor | BackColor | FrontSecondaryColor | BackSecondaryColor => {
                Availability::new(130, NEVER, &[])
            }
            FragCoord => *Feature::FragCoordConventions.availability(),
            FragDepth => *Feature::ConservativeDepth.availability(),
            Position | PointSize => Availability { es: NEVER, ..*Feature::VaryingLocations.availability() },
            _ => Availability::new(NEVER, NEVER, &[]),
        };
        self.tolerate(span, &format!("redeclarations of `{}`", self.name(name)), &allowed);
        if written.storage.is_none() && !is_fetch {
            self.sloppy(span, format!("`{}` must be redeclared with its storage qualifier", self.name(name)));
        }
        if meaning.is_per_vertex() && self.per_vertex_members.iter().any(|kept| kept.0 == storage) {
            self.sloppy(span, format!("`{}` belongs in this shader's `gl_PerVertex`", self.name(name)));
        }
        let is_first = !self.redeclared.contains(&id);
        self.redeclared.push(id);
        if matches!(meaning, FragCoord | FragDepth) && is_first && self.used_builtins.contains(&id) {
            self.sloppy(span, format!("`{}` must be redeclared before it is used", self.name(name)));
        }
        if !is_first && self.b[id].qualifiers.layout != *layout {
            self.error(span, format!("`{}` was redeclared before, with another layout", self.name(name)));
        }
        self.b[id].qualifiers.flags |= *flags;
        self.b[id].qualifiers.layout = layout.clone();
        self.give_builtin_type(id, ty, span);
    }

    /// Checks the type that a redeclaration states, and takes an array's size from it.
    pub(super) fn give_builtin_type(&mut self, id: VarId, ty: Type, span: Span) {
        let whole = self.b[id].ty;
        let vertices =
            self.b.types.as_array(whole).filter(|_| matches!(self.b[id].origin, Origin::PerVertex(_)));
        let own = vertices.map_or(whole, |array| array.element);
        match (self.b.types.as_array(own), self.b.types.as_array(ty)) {
            _ if own == ty => {}
            (Some(old), Some(Array { element, length: None })) if old.element == element => {}
            (Some(Array { element: old, length: None }), Some(Array { element, length: Some(length) }))
                if old == element =>
            {
                let key = if vertices.is_some() {
                    linkage::Unsized::EachVertex(id)
                } else {
                    linkage::Unsized::Variable(id)
                };
                if self.most_elements(id).is_some_and(|most| length > most) {
                    self.error(span, "this is more than the array's greatest size");
                } else if self.linkage.reached(key) > length {
                    self.error(span, "the array has already been indexed past this size");
                }
                let ty = vertices.map_or(ty, |array| self.b.types.array(ty, array.length));
                self.b.retype(id, ty);
            }
            _ => self.error(span, format!("this built-in is a `{}`", self.describe(own))),
        }
    }
}
