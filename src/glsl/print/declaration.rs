//! Prints types, qualifiers and declarations.

use super::*;

impl<'p> Printer<'p> {
    pub(super) fn declarations(&mut self) {
        let (shader, types) = (self.shader, self.types);
        for declaration in shader.struct_order.iter().map(|id| &types[*id]) {
            if matches!(declaration.kind, StructKind::Plain | StructKind::Anonymous) {
                self.line(declaration.span);
                self.text("struct ");
                self.members(declaration, None);
                self.text(";");
            }
        }
        shader.per_vertex_blocks.iter().for_each(|storage| self.per_vertex_block(*storage));
        for variable in shader.globals.iter().map(|id| &shader[*id]) {
            match variable.builtin() {
                Some(builtin)
                    if builtin.is_per_vertex() && shader.per_vertex_blocks.contains(&variable.storage) => {}
                Some(builtin) => self.redeclaration(variable, builtin),
                None => {
                    self.line(variable.span);
                    self.variable(variable, variable.init);
                    self.text(";");
                }
            }
        }
    }

    /// Redeclares a built-in if the shader has given it a size or a qualifier.
    fn redeclaration(&mut self, variable: &Variable, builtin: BuiltinVar) {
        use BuiltinVar::*;
        let Qualifiers { flags, layout, .. } = &variable.qualifiers;
        if matches!(variable.origin, Origin::PerVertex(_)) {
            return;
        }
        if builtin == LastFragData {
            let precision = variable.qualifiers.precision.unwrap_or(self.default_precision());
            let precision = self.caps.glsl().es.then_some(precision);
            if !layout.is_empty() || precision == Some(Precision::High) {
                self.line(variable.span);
                self.text(if layout.is_empty() { "" } else { "layout(noncoherent) " });
                self.out.extend(precision.into_iter().flat_map(|precision| [precision.keyword(), " "]));
                self.text("vec4 gl_LastFragData[gl_MaxDrawBuffers];");
            }
            return;
        }
        if matches!(builtin, TexCoord | ClipDistance | CullDistance)
            || !layout.is_empty()
            || flags.intersects(Flags::INTERPOLATION)
        {
            let mut variable = variable.clone();
            variable.qualifiers.flags -= Flags::INVARIANT | Flags::PRECISE;
            self.line(variable.span);
            self.variable(&variable, None);
            self.text(";");
        }
        for keyword in (*flags & (Flags::INVARIANT | Flags::PRECISE)).keywords() {
            self.line(variable.span);
            self.out.extend([&keyword, " ", &self.names[variable.name], ";"]);
        }
    }

    fn per_vertex_block(&mut self, storage: Storage) {
        let (shader, types) = (self.shader, self.types);
        let mut ids = shader
            .globals_where(|v| v.storage == storage && v.builtin().is_some_and(BuiltinVar::is_per_vertex));
        ids.sort_by_key(|id| shader[*id].builtin());
        let Some(first) = ids.first().map(|id| &shader[*id]) else { return };
        let members = ids.iter().map(|id| &shader[*id]).map(|v| Member {
            name: v.name,
            ty: v.vertex_type(shader.stage, types),
            qualifiers: v.qualifiers.clone(),
            span: v.span,
        });
        self.line(first.span);
        self.text(if storage == Storage::In { "in gl_PerVertex" } else { "out gl_PerVertex" });
        self.member_list(&members.collect::<Vec<_>>(), Some(storage));
        self.text(match (first.is_per_vertex(shader.stage), storage) {
            (false, _) => ";",
            (true, Storage::In) => " gl_in[];",
            (true, _) => " gl_out[];",
        });
    }

    fn members(&mut self, declaration: &Struct, block: Option<Storage>) {
        self.name(declaration.name);
        self.member_list(&declaration.members, block);
    }

    fn member_list(&mut self, members: &[Member], block: Option<Storage>) {
        self.text(" {");
        self.indent += 1;
        for member in members {
            self.line(member.span);
            self.qualifiers(&member.qualifiers);
            // Before GLSL 4.20, these are part of the storage qualifier.
            if member.qualifiers.flags.intersects(Flags::AUXILIARY) {
                self.text(if block == Some(Storage::In) { "in " } else { "out " });
            }
            // Some drivers don't apply the default precision to members.
            self.precision(member.ty, member.qualifiers.precision, true);
            self.declarator(member.ty, member.name);
            self.text(";");
        }
        self.indent -= 1;
        self.line(Span::NONE);
        self.text("}");
    }

    /// A declaration without its `;`
    pub(super) fn variable(&mut self, variable: &Variable, init: Option<ExprId>) {
        self.qualifiers(&variable.qualifiers);
        self.text(match variable.storage {
            Storage::In if self.is_legacy() && self.shader.stage == Stage::Vertex => "attribute ",
            Storage::In | Storage::Out if self.is_legacy() => "varying ",
            Storage::In => "in ",
            Storage::Out | Storage::Parameter(Direction::Out) => "out ",
            Storage::InOut | Storage::Parameter(Direction::InOut) => "inout ",
            Storage::Const => "const ",
            Storage::Uniform => "uniform ",
            Storage::Buffer => "buffer ",
            Storage::Shared => "shared ",
            Storage::Local | Storage::Temporary | Storage::Private | Storage::Parameter(Direction::In) => "",
        });
        match self.types.block(variable.ty) {
            Some(block) => self.members(&self.types[block], Some(variable.storage)),
            None => {
                self.precision(variable.ty, variable.qualifiers.precision, false);
                self.base_type(variable.ty);
            }
        }
        if variable.origin != Origin::AnonymousBlock {
            self.text(" ");
            self.name(variable.name);
            match self.types.as_array(variable.ty).filter(|_| variable.is_per_vertex(self.shader.stage)) {
                Some(vertices) => {
                    self.text("[]");
                    self.sizes(vertices.element);
                }
                None => self.sizes(variable.ty),
            }
        }
        if let Some(init) = init {
            self.text(" = ");
            self.operand(init);
        }
    }

    pub(super) fn function(&mut self, function: &'p Function) {
        self.line(Span::NONE);
        self.line(function.span);
        self.precision(function.result, function.precision, false);
        self.ty(function.result);
        self.text(" ");
        self.name(function.name);
        self.text("(");
        for (position, parameter) in function.parameters.iter().enumerate() {
            self.text(if position > 0 { ", " } else { "" });
            self.variable(&self.shader[*parameter], None);
        }
        self.text(") ");
        self.block(function.body.as_ref().expect("a called function has a body"));
    }

    pub(super) fn layout(&mut self, layout: &Layout) {
        for (position, (key, value)) in layout.iter().enumerate() {
            self.out.extend([if position == 0 { "layout(" } else { ", " }, key.text()]);
            if key.kind() == KeyKind::Number {
                self.text(" = ");
                self.integer(value.into());
            }
        }
        self.text(if layout.is_empty() { "" } else { ") " });
    }

    fn qualifiers(&mut self, qualifiers: &Qualifiers) {
        if qualifiers.layout.is_empty() && qualifiers.flags.is_empty() {
            return;
        }
        self.layout(&qualifiers.layout);
        for keyword in (qualifiers.flags - Flags::SMOOTH).keywords() {
            self.out.extend([&keyword, " "]);
        }
    }

    fn precision(&mut self, ty: Type, precision: Option<Precision>, always: bool) {
        let (base, default) = (self.types.base(ty), self.default_precision());
        let precision = precision.unwrap_or(default);
        if self.caps.glsl().es && base.has_precision() && (always || base.is_opaque() || precision != default)
        {
            self.out.extend([precision.keyword(), " "]);
        }
    }

    fn declarator(&mut self, ty: Type, name: Name) {
        self.base_type(ty);
        self.text(" ");
        self.name(name);
        self.sizes(ty);
    }

    pub(super) fn ty(&mut self, ty: Type) {
        self.base_type(ty);
        self.sizes(ty);
    }

    fn base_type(&mut self, ty: Type) {
        match self.types.base(ty) {
            Type::Struct(id) => self.name(self.types[id].name),
            base => base.write_keyword(&mut self.out),
        }
    }

    fn sizes(&mut self, mut ty: Type) {
        while let Some(array) = self.types.as_array(ty) {
            match array.length {
                Some(length) => self.format(format_args!("[{length}]")),
                None => self.text("[]"),
            }
            ty = array.element;
        }
    }
}
