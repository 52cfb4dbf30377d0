//! The rules on which types and qualifiers each kind of variable may have.

use super::qualifier::Written;
use super::*;
use crate::caps::{Extension, NEVER};

pub fn is_feedback_key(key: Key) -> bool {
    matches!(key, Key::XfbBuffer | Key::XfbOffset | Key::XfbStride)
}

impl Parser<'_, '_> {
    pub(super) fn check_variable(&mut self, variable: &mut Variable, written: &Written) {
        let (ty, span) = (variable.ty, variable.span);
        if ty == Type::Void {
            variable.ty = Type::Error;
            return self.error(span, "a variable can't be `void`");
        }
        if ty.value().is_none() {
            let contents = self.b.types.contents(ty);
            if contents.opaque && variable.storage != Storage::Uniform {
                self.error(span, format!("a `{}` must be a uniform or a parameter", self.describe(ty)));
            }
            let inner_is_unsized =
                self.b.types.as_array(ty).is_some_and(|a| self.b.types.contents(a.element).unsized_array);
            if inner_is_unsized {
                variable.ty = Type::Error;
                self.error(span, "only the outermost size of an array may be left out");
            } else if contents.unsized_array && self.dialect.es() && !variable.is_per_vertex(self.b.stage) {
                self.sloppy(span, "an array needs a size");
            }
        }
        match variable.storage {
            Storage::In | Storage::Out | Storage::InOut => self.check_stage_variable(variable, written),
            Storage::Uniform => self.check_uniform(variable, written),
            Storage::Buffer => self.error(span, "a `buffer` variable must be in a block"),
            Storage::Shared if self.b.stage != Stage::Compute => {
                self.error(span, "only compute shaders have `shared` variables")
            }
            storage => {
                let keys = |key| key == Key::ConstantId && storage == Storage::Const;
                self.allow_only(written, Flags::PRECISE | Flags::INVARIANT, keys, "this variable");
            }
        }
    }

    pub(super) fn check_invariant(&mut self, id: VarId, span: Span) {
        let (stage, variable) = (self.b.stage, &self.b[id]);
        let is_input = variable.is_varying(stage) && variable.storage == Storage::In;
        if !self.scopes.is_global() || !(is_input || variable.storage.is_output()) {
            self.error(span, "only what passes between stages can be `invariant`, and only at global scope");
        } else if variable.builtin() == Some(BuiltinVar::FrontFacing) {
            // No shader writes it, and GLSL ES 1.00 makes this an error (section 4.6.4).
            self.error(span, "this input can't be `invariant`");
        } else if is_input && self.dialect.es() && self.dialect.at_least(0, 300) {
            self.sloppy(span, "this input can't be `invariant`");
        } else if !is_input && stage == Stage::Fragment && !self.dialect.at_least(130, 100) {
            self.sloppy(span, "a colour output can't be `invariant`");
        }
    }

    /// Writes out the offset of `count` atomic counters, which otherwise follows from the declarations before
    /// them (GLSL 4.60, section 4.4.6). A translation may drop those, or put another shader's among them.
    pub(super) fn place_counters(&mut self, layout: &mut Layout, count: u64) {
        let Some(binding) = layout.get(Key::Binding) else { return };
        let next = self.counter_offsets.entry(binding).or_default();
        let offset = layout.get(Key::Offset).unwrap_or(*next);
        layout.set(Key::Offset, offset);
        *next = (u64::from(offset) + 4 * count).try_into().unwrap_or(u32::MAX);
    }

    fn check_uniform(&mut self, variable: &Variable, written: &Written) {
        let (base, span, layout) =
            (self.b.types.base(variable.ty), variable.span, &variable.qualifiers.layout);
        let is_image = matches!(base, Type::Image(_));
        let keys = |key: Key| match key {
            Key::Location => base != Type::AtomicCounter,
            Key::Binding | Key::Set => base.is_opaque(),
            Key::InputAttachmentIndex => matches!(base, Type::Separate(Separate::SubpassInput(_))),
            Key::Offset => base == Type::AtomicCounter,
            _ => is_image && matches!(key.kind(), KeyKind::Format(_)),
        };
        self.allow_only(written, if is_image { Flags::MEMORY } else { Flags::empty() }, keys, "this uniform");
        if layout.has(Key::Location) {
            self.tolerate(span, "locations on uniforms", Feature::UniformLocations.availability());
        }
        if layout.has(Key::Binding) && base != Type::AtomicCounter {
            self.tolerate(span, "`binding`", Feature::Bindings.availability());
        }
        match base {
            Type::AtomicCounter if !layout.has(Key::Binding) => {
                self.error(span, "an atomic counter needs a `binding`")
            }
            Type::Image(texture) => {
                match layout.iter().find(|entry| matches!(entry.0.kind(), KeyKind::Format(_))) {
                    Some((format, _)) if format.kind() != KeyKind::Format(texture.scalar) => {
                        self.error(span, format!("`{}` doesn't fit a `{}`", format.text(), base.keyword()));
                    }
                    None if self.dialect.es() || !variable.qualifiers.flags.contains(Flags::WRITEONLY) => {
                        self.error(span, "this image needs a format qualifier");
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn check_stage_variable(&mut self, variable: &mut Variable, written: &Written) {
        let (stage, span) = (self.b.stage, variable.span);
        if variable.storage == Storage::InOut {
            self.check_fetched_output(variable);
        } else if written.legacy.is_none() {
            const IN_OUT: Availability = Availability::new(
                130,
                300,
                &[Extension::ArbExplicitAttribLocation, Extension::ArbSeparateShaderObjects],
            );
            self.require(written.span, "`in` and `out` at global scope", &IN_OUT);
        }
        if stage == Stage::Compute {
            return self.error(span, "a compute shader has no inputs or outputs of its own");
        }
        if variable.is_varying(stage) {
            self.check_varying(written, variable.storage, variable.ty, span);
            self.size_per_vertex(variable);
            if variable.storage == Storage::Out {
                self.apply_output_defaults(&mut variable.qualifiers.layout);
            }
            return;
        }
        let (base, contents) = (self.b.types.base(variable.ty), self.b.types.contents(variable.ty));
        let layout = &variable.qualifiers.layout;
        if layout.has(Key::Location) {
            self.tolerate(span, "`location`", Feature::AttributeLocations.availability());
        }
        let fits = base == Type::Error || base.scalar().is_some_and(|scalar| scalar != Scalar::Bool);
        if stage == Stage::Vertex {
            self.allow_only(
                written,
                Flags::PRECISE,
                |key| matches!(key, Key::Location | Key::Component),
                "a vertex input",
            );
            if !fits {
                self.error(span, format!("a vertex input can't be a `{}`", self.describe(base)));
            } else if contents.flat {
                self.require_feature(span, "integer attributes", Feature::Integers);
            }
            if base.scalar() == Some(Scalar::F64) {
                self.require_feature(span, "double attributes", Feature::DoubleAttributes);
            }
            if contents.array {
                self.tolerate(span, "arrays as vertex inputs", &Availability::new(150, NEVER, &[]));
            }
        } else {
            let keys = |key| matches!(key, Key::Location | Key::Component | Key::Index | Key::NonCoherent);
            self.allow_only(written, Flags::PRECISE | Flags::INVARIANT, keys, "a colour output");
            if !fits || base.is_matrix() || base.scalar() == Some(Scalar::F64) || contents.depth > 1 {
                self.error(span, format!("a colour output can't be a `{}`", self.describe(variable.ty)));
            }
            if layout.get(Key::Index).is_some_and(|index| index > 1 || !layout.has(Key::Location)) {
                self.error(written.span, "`index` is 0 or 1, and goes with a `location`");
            }
        }
    }

    fn check_fetched_output(&mut self, variable: &Variable) {
        if self.b.stage != Stage::Fragment || !self.dialect.at_least(130, 300) {
            self.error(
                variable.span,
                "`inout` is for parameters, and for colour outputs from GLSL 1.30 and ES 3.00",
            );
        } else if !variable.qualifiers.layout.has(Key::NonCoherent) {
            self.require_feature(variable.span, "coherent `inout` outputs", Feature::FramebufferFetch);
        }
    }

    /// Checks something that passes between stages: a variable, or a member of a block.
    pub(super) fn check_varying(&mut self, written: &Written, storage: Storage, ty: Type, span: Span) {
        let (stage, is_output) = (self.b.stage, storage == Storage::Out);
        let mut flags = Flags::INTERPOLATION | Flags::AUXILIARY | Flags::INVARIANT | Flags::PRECISE;
        flags.set(Flags::PATCH, stage == if is_output { Stage::TessControl } else { Stage::TessEvaluation });
        let keys = |key| match key {
            Key::Location | Key::Component => true,
            Key::Stream => is_output && stage == Stage::Geometry,
            _ => is_output && is_feedback_key(key),
        };
        self.allow_only(written, flags, keys, if is_output { "this output" } else { "this input" });
        if written.qualifiers.layout.has(Key::Location) {
            self.tolerate(span, "locations on varyings", Feature::VaryingLocations.availability());
        }
        let contents = self.b.types.contents(ty);
        let is_struct = matches!(self.b.types.base(ty), Type::Struct(_));
        if contents.boolean || contents.opaque {
            self.error(span, format!("a `{}` can't pass between stages", self.describe(ty)));
        } else if is_struct {
            self.tolerate(span, "structs that pass between stages", &Availability::new(150, 300, &[]));
        }
        let is_plain = matches!((stage, is_output), (Stage::Vertex, true) | (Stage::Fragment, false));
        if self.dialect.es() && is_plain && contents.depth > 1 {
            self.sloppy(
                span,
                "in GLSL ES, arrays and structs that pass between these stages can't be nested",
            );
        }
        if contents.flat && self.require_feature(span, "integer varyings", Feature::FlatInterpolation) {
            let is_interpolated =
                stage == Stage::Fragment || (stage == Stage::Vertex && !self.dialect.at_least(0, 310));
            if is_interpolated && !written.qualifiers.flags.contains(Flags::FLAT) {
                self.sloppy(span, "an integer or double varying must be `flat`");
            }
        }
    }

    /// Gives an output the stream and the feedback buffer that are in force.
    pub(super) fn apply_output_defaults(&self, layout: &mut Layout) {
        let own = std::mem::replace(layout, self.output_defaults.clone());
        layout.overlay(&own);
    }

    /// Checks that an array with one element for each vertex is one, and sizes it if that can be done yet.
    pub(super) fn size_per_vertex(&mut self, variable: &mut Variable) {
        if !variable.is_per_vertex(self.b.stage) || variable.ty == Type::Error {
            return;
        }
        let Some(array) = self.b.types.as_array(variable.ty) else {
            return self.error(variable.span, "this must be an array, with one element for each vertex");
        };
        match (array.length, self.vertex_count(variable.storage)) {
            (Some(own), Some(count))
                if own != count && (self.b.stage == Stage::Geometry || variable.storage == Storage::Out) =>
            {
                self.error(variable.span, format!("there are {count} vertices, not {own}"));
            }
            (Some(own), None) => {
                if self.linkage.vertices.replace(own).is_some_and(|earlier| earlier != own) {
                    self.error(variable.span, "this size differs from that of an earlier array of vertices");
                }
            }
            (_, count) => variable.ty = self.b.types.array(array.element, count),
        }
    }
}
