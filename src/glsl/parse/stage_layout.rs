//! Declarations that are nothing but qualifiers, such as `layout(triangles) in;`

use super::qualifier::Written;
use super::*;
use crate::caps::Limit;

/// Whether `key` says something of the whole stage, on its input or its output.
fn describes_stage(key: Key, stage: Stage, storage: Storage) -> bool {
    use Key::*;
    match (stage, storage) {
        (Stage::Vertex, Storage::In) => key == NumViews,
        (Stage::TessControl, Storage::Out) => key == Vertices,
        (Stage::TessEvaluation, Storage::In) => {
            matches!(key, Triangles | Quads | Isolines | PointMode)
                || matches!(key.kind(), KeyKind::Spacing | KeyKind::Winding)
        }
        (Stage::Geometry, Storage::In) => key == Invocations || key.input_vertices().is_some(),
        (Stage::Geometry, Storage::Out) => matches!(key, Points | LineStrip | TriangleStrip | MaxVertices),
        (Stage::Fragment, Storage::In) => key == EarlyFragmentTests,
        (Stage::Fragment, Storage::Out) => (BlendMultiply..=BlendAll).contains(&key),
        (Stage::Compute, Storage::In) => matches!(key, LocalSizeX | LocalSizeY | LocalSizeZ),
        _ => false,
    }
}

impl Parser<'_, '_> {
    pub(super) fn stage_layout(&mut self, written: &Written) {
        let (stage, span, layout) = (self.b.stage, written.span, &written.qualifiers.layout);
        let Some(storage) = written.storage.filter(|_| self.scopes.is_global() && !layout.is_empty()) else {
            return self.sloppy(span, "these qualifiers declare nothing");
        };
        let is_vulkan = self.is_vulkan();
        let is_default = |key: Key| match storage {
            Storage::Uniform if key == Key::Std430 => is_vulkan,
            Storage::Uniform | Storage::Buffer => {
                matches!(key.kind(), KeyKind::Packing | KeyKind::MatrixOrder)
            }
            Storage::Out if key == Key::Stream => stage == Stage::Geometry,
            Storage::Out => stage != Stage::Fragment && matches!(key, Key::XfbBuffer | Key::XfbStride),
            _ => false,
        };
        self.allow_only(
            written,
            Flags::empty(),
            |key| is_default(key) || describes_stage(key, stage, storage),
            "a whole stage",
        );
        // A side that a declaration leaves out is 1. glslang puts two declarations together instead.
        let size =
            |layout: &Layout| [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| layout.get(key));
        let [known, own] = [size(&self.b.input_layout), size(layout)];
        if ![known, own].contains(&[None; 3])
            && known.map(|side| side.unwrap_or(1)) != own.map(|side| side.unwrap_or(1))
        {
            self.sloppy(span, "this work-group size differs from an earlier one");
        }
        for (key, value) in layout.iter() {
            match storage {
                _ if describes_stage(key, stage, storage) => self.describe_stage(storage, key, value, span),
                Storage::Uniform => self.uniform_defaults.set(key, value),
                Storage::Buffer => self.buffer_defaults.set(key, value),
                // A stride belongs to its buffer, whose outputs may have been declared already.
                _ if key == Key::XfbStride => {
                    let buffer = layout.get(Key::XfbBuffer).or(self.output_defaults.get(Key::XfbBuffer));
                    self.linkage.feedback_strides.push((buffer.unwrap_or(0), value));
                }
                _ => self.output_defaults.set(key, value),
            }
        }
    }

    fn describe_stage(&mut self, storage: Storage, key: Key, value: u32, span: Span) {
        let most = match key {
            Key::MaxVertices => Some(Limit::MaxGeometryOutputVertices),
            Key::Vertices => Some(Limit::MaxPatchVertices),
            Key::LocalSizeX => Some(Limit::MaxComputeWorkGroupSizeX),
            Key::LocalSizeY => Some(Limit::MaxComputeWorkGroupSizeY),
            Key::LocalSizeZ => Some(Limit::MaxComputeWorkGroupSizeZ),
            _ => None,
        };
        if value == 0 && key.kind() == KeyKind::Number && key != Key::MaxVertices {
            return self.error(span, format!("`{}` must be at least 1", key.text()));
        }
        // A target without the stage has a limit of 0, and is refused for the stage itself.
        if let Some(most) =
            most.map(|limit| self.caps.limit(limit)).filter(|most| (1..value.into()).contains(most))
        {
            self.report.error(
                DiagnosticKind::Limit,
                span,
                format!("`{}` is at most {most} on this target", key.text()),
            );
        }
        self.b.layout_span = span;
        let shader = &mut *self.b.shader;
        let known = if storage == Storage::In { &mut shader.input_layout } else { &mut shader.output_layout };
        let contradicts =
            known.iter().any(|(other, old)| other.excludes(key) && (other, old) != (key, value));
        known.set(key, value);
        if contradicts {
            self.error(span, format!("`{}` contradicts an earlier layout of this stage", key.text()));
        } else if key == Key::Vertices
            || (self.b.stage == Stage::Geometry && storage == Storage::In && key != Key::Invocations)
        {
            self.size_vertex_arrays(storage, span);
        }
    }

    /// Sizes the arrays that were declared before the number of vertices was.
    fn size_vertex_arrays(&mut self, storage: Storage, span: Span) {
        let (stage, count) = (self.b.stage, self.vertex_count(storage).expect("it has just been declared"));
        if self.linkage.vertices.is_some_and(|earlier| earlier != count) {
            self.error(
                span,
                format!("this makes {count} vertices, which an earlier array's size contradicts"),
            );
        }
        for id in
            self.b.globals_where(|variable| variable.storage == storage && variable.is_per_vertex(stage))
        {
            if self.linkage.reached(linkage::Unsized::Variable(id)) > count {
                self.error(
                    span,
                    format!(
                        "this makes {count} vertices, but `{}` is indexed past that",
                        self.name(self.b[id].name)
                    ),
                );
            }
            if let Some(array) = self.b.types.as_array(self.b[id].ty) {
                let ty = self.b.types.array(array.element, count);
                self.b.retype(id, ty);
            }
        }
    }
}
