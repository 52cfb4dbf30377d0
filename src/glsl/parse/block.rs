//! Interface blocks.

use super::interface::is_feedback_key;
use super::qualifier::Written;
use super::*;
use crate::caps::NEVER;

impl Parser<'_, '_> {
    pub(super) fn interface_block(&mut self, written: &Written) -> Parsed<()> {
        let (name, span) = self.new_name()?;
        let storage = match (written.storage, self.b.stage) {
            _ if !self.scopes.is_global() || written.constant || written.legacy.is_some() => None,
            (Some(Storage::In), Stage::Vertex | Stage::Compute)
            | (Some(Storage::Out), Stage::Fragment | Stage::Compute) => None,
            (storage, _) => storage.filter(|storage| storage.is_interface() && *storage != Storage::InOut),
        };
        let Some(storage) = storage else {
            self.error(span, "a block can't be declared here with this storage");
            return Err(Stop);
        };
        self.check_block_qualifiers(written, storage, span);
        let is_builtin = &self.b.names[name] == "gl_PerVertex";
        self.in_buffer = storage == Storage::Buffer;
        let members = self
            .members(|this, member, ty, span| this.check_block_member(written, member, storage, ty, span));
        self.in_buffer = false;
        let members = members?;
        let instance = if self.peek().is(Punct::Semicolon) { None } else { Some(self.new_name()?) };
        if self.blocks.contains(&(name, storage)) || self.scopes.get(name).is_some() {
            self.error(span, format!("`{}` is already declared", self.name(name)));
        } else if !is_builtin && self.b.names[name].starts_with("gl_") {
            self.error(span, "names that begin with `gl_` are reserved");
        }
        if is_builtin {
            self.spend(Quota::Revisions, members.len() as u64, span)?;
            let shape = self.array_suffix(Type::INT)?;
            self.redeclare_per_vertex(storage, &members, instance, shape, span);
        } else {
            let variable = self.block_variable(
                written,
                storage,
                Struct { name, kind: StructKind::Block, members, span },
                instance,
            )?;
            self.spend_on(&variable)?;
            self.declare_block(variable, instance);
        }
        self.blocks.insert((name, storage));
        self.expect(Punct::Semicolon).map(drop)
    }

    fn check_block_qualifiers(&mut self, written: &Written, storage: Storage, span: Span) {
        let is_memory = matches!(storage, Storage::Uniform | Storage::Buffer);
        let (feature, flags) = match storage {
            Storage::Uniform => (Feature::UniformBlocks, Flags::empty()),
            Storage::Buffer => (Feature::StorageBuffers, Flags::MEMORY),
            _ => (Feature::IoBlocks, Flags::PATCH),
        };
        self.require_feature(span, feature.summary(), feature);
        let is_vulkan = self.is_vulkan();
        let keys = |key: Key| match key {
            Key::Std430 => storage == Storage::Buffer || (is_memory && is_vulkan),
            Key::PushConstant => storage == Storage::Uniform,
            Key::Binding | Key::Align | Key::Set => is_memory,
            Key::Location => !is_memory,
            _ if key == Key::Stream || is_feedback_key(key) => storage == Storage::Out,
            _ => is_memory && matches!(key.kind(), KeyKind::Packing | KeyKind::MatrixOrder),
        };
        self.allow_only(written, flags, keys, "this block");
        if written.qualifiers.precision.is_some() {
            self.error(written.span, "a block takes no precision qualifier");
        }
        if written.qualifiers.layout.has(Key::Binding) {
            self.tolerate(span, "`binding`", Feature::Bindings.availability());
        }
        if written.qualifiers.layout.has(Key::Location) {
            self.tolerate(span, "locations on blocks", Feature::VaryingLocations.availability());
        }
    }

    fn check_block_member(
        &mut self,
        block: &Written,
        member: &Written,
        storage: Storage,
        ty: Type,
        span: Span,
    ) {
        if member.constant || member.legacy.is_some() || member.storage.is_some_and(|own| own != storage) {
            self.error(member.span, "a member's storage must be that of its block");
        }
        if matches!(storage, Storage::In | Storage::Out) {
            return self.check_varying(member, storage, ty, span);
        }
        let flags = if storage == Storage::Buffer { Flags::MEMORY } else { Flags::empty() };
        let keys = |key: Key| matches!(key, Key::Offset | Key::Align) || key.kind() == KeyKind::MatrixOrder;
        self.allow_only(member, flags, keys, "this member");
        if self.b.types.contents(ty).opaque {
            self.error(span, format!("a `{}` can't be in a block", self.describe(ty)));
        }
        let layout = &member.qualifiers.layout;
        if layout.has(Key::Offset) {
            self.require_feature(span, "`offset` on members", Feature::EnhancedLayouts);
        }
        let packing = self.block_layout(block, storage).choice(KeyKind::Packing);
        if (layout.has(Key::Offset) || layout.has(Key::Align))
            && !matches!(packing, Some(Key::Std140 | Key::Std430))
            && !self.is_vulkan()
        {
            self.sloppy(span, "`offset` and `align` need a `std140` or `std430` block");
        }
    }

    /// A block's layout, over the defaults for its storage.
    fn block_layout(&self, written: &Written, storage: Storage) -> Layout {
        let mut layout = match storage {
            _ if written.qualifiers.layout.has(Key::PushConstant) => Layout::default(),
            Storage::Uniform => self.uniform_defaults.clone(),
            Storage::Buffer => self.buffer_defaults.clone(),
            Storage::Out => self.output_defaults.clone(),
            _ => Layout::default(),
        };
        layout.overlay(&written.qualifiers.layout);
        layout
    }

    /// The variable for a block, with what the block says of all its members moved onto them.
    fn block_variable(
        &mut self,
        written: &Written,
        storage: Storage,
        mut block: Struct,
        instance: Option<(Name, Span)>,
    ) -> Parsed<Variable> {
        let mut layout = self.block_layout(written, storage);
        let (order, align) = (layout.choice(KeyKind::MatrixOrder), layout.take(Key::Align));
        layout.retain(|key| key.kind() != KeyKind::MatrixOrder);
        if matches!(storage, Storage::Uniform | Storage::Buffer) && layout.choice(KeyKind::Packing).is_none()
        {
            layout.set(Key::Shared, 0);
        }
        let last = block.members.len() - 1;
        for (position, member) in block.members.iter_mut().enumerate() {
            let own = &mut member.qualifiers.layout;
            let is_row_major = own.choice(KeyKind::MatrixOrder).or(order) == Some(Key::RowMajor);
            own.retain(|key| key.kind() != KeyKind::MatrixOrder);
            if is_row_major && self.b.types.holds(member.ty, &Type::is_matrix) {
                own.set(Key::RowMajor, 0);
            }
            if let Some(align) = own.get(Key::Align).or(align) {
                own.set(Key::Align, align);
            }
            let is_runtime = storage == Storage::Buffer && position == last;
            let inner = self.b.types.as_array(member.ty).map(|array| self.b.types.contents(array.element));
            if inner.is_some_and(|inner| inner.unsized_array) {
                self.error(member.span, "only the outermost size of an array may be left out");
            } else if self.b.types.contents(member.ty).unsized_array && !is_runtime && self.dialect.es() {
                self.sloppy(member.span, "an array needs a size");
            }
            if self.b.names[member.name].starts_with("gl_") {
                let report =
                    if self.is_builtin_name(member.name, written) { Self::error } else { Self::sloppy };
                report(self, member.span, "names that begin with `gl_` are reserved");
            }
        }
        let (name, span) = instance.unwrap_or((block.name, block.span));
        let id = self.shared_struct(block);
        self.in_buffer = storage == Storage::Buffer;
        self.check_size(Type::Struct(id), span);
        let ty = self.array_suffix(Type::Struct(id));
        self.in_buffer = false;
        let ty = ty.ok().filter(|_| !self.halted).ok_or(Stop)?;
        if !self.is_vulkan()
            && let Err(problem) = BlockLayout::of(id, &layout, self.b.types)
        {
            self.report.add(problem);
        }
        let mut variable = Variable::new(name, ty, storage, span);
        variable.qualifiers = Qualifiers { layout, precision: None, flags: written.qualifiers.flags };
        if instance.is_none() {
            variable.origin = Origin::AnonymousBlock;
        }
        self.size_per_vertex(&mut variable);
        if self.b.types.as_array(ty).is_some_and(|array| array.length.is_none())
            && !variable.is_per_vertex(self.b.stage)
        {
            self.tolerate(span, "arrays of blocks with no size", &Availability::new(150, NEVER, &[]));
        }
        Ok(variable)
    }

    fn declare_block(&mut self, variable: Variable, instance: Option<(Name, Span)>) {
        let id = self.shared_global(variable);
        match instance {
            Some((name, span)) => self.declare(name, span, Symbol::Variable(id)),
            None => {
                for (position, member) in self.b.types.members(self.b[id].ty).to_vec().into_iter().enumerate()
                {
                    self.declare(member.name, member.span, Symbol::BlockMember(id, position as u32));
                }
            }
        }
    }

    /// `shape` is `int` with the instance's sizes.
    fn redeclare_per_vertex(
        &mut self,
        storage: Storage,
        members: &[Member],
        instance: Option<(Name, Span)>,
        shape: Type,
        span: Span,
    ) {
        let expected = match (storage, self.b.stage) {
            (Storage::In, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry) => Some("gl_in"),
            (Storage::Out, Stage::TessControl) => Some("gl_out"),
            (Storage::Out, _) => None,
            _ => return self.error(span, "there is no such `gl_PerVertex` in this stage"),
        };
        if instance.map(|(name, _)| &self.b.names[name]) != expected || shape.is_array() != expected.is_some()
        {
            let wanted = expected
                .map_or("no instance name".to_owned(), |name| format!("the instance name `{name}[]`"));
            return self.error(span, format!("this `gl_PerVertex` takes {wanted}"));
        }
        if self.used_builtins.iter().chain(&self.redeclared).any(|id| {
            self.b[*id].storage == storage && self.b[*id].builtin().is_some_and(BuiltinVar::is_per_vertex)
        }) {
            self.sloppy(span, "`gl_PerVertex` must be redeclared before its members are used");
        }
        if let Some((name, span)) = instance {
            self.size_per_vertex(&mut Variable::new(name, shape, storage, span));
        }
        for member in members {
            let variable = match expected {
                Some(_) => self.per_vertex_variable(storage, member.name, member.span),
                None => self.builtin_variable(member.name, member.span),
            };
            let is_member = |v: BuiltinVar| {
                v.is_per_vertex() || matches!(v, BuiltinVar::Layer | BuiltinVar::ViewportIndex)
            };
            match variable.filter(|id| self.b[*id].builtin().is_some_and(is_member)) {
                None => {
                    self.error(member.span, format!("`gl_PerVertex` has no `{}`", self.name(member.name)))
                }
                Some(id) => {
                    self.b[id].qualifiers.flags |= member.qualifiers.flags;
                    self.b[id].qualifiers.layout.overlay(&member.qualifiers.layout);
                    self.give_builtin_type(id, member.ty, member.span);
                }
            }
        }
        self.per_vertex_members.push((storage, members.iter().map(|member| member.name).collect(), span));
    }

    /// Reports the use of a member that this shader's own `gl_PerVertex` leaves out.
    pub(super) fn check_per_vertex_member(&mut self, variable: VarId, span: Span) {
        let variable = &self.b[variable];
        let kept = self.per_vertex_members.iter().find(|kept| kept.0 == variable.storage);
        if variable.builtin().is_some_and(BuiltinVar::is_per_vertex)
            && kept.is_some_and(|kept| !kept.1.contains(&variable.name))
        {
            self.sloppy(
                span,
                format!("`{}` is not in this shader's `gl_PerVertex`", self.name(variable.name)),
            );
        }
    }
}
