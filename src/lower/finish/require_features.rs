//! The last word on whether the target can run the stage.
//!
//! Everything that the stage still uses must be native. Each use is recorded in the plan, with
//! the `#extension` line that it needs; each built-in gets the spelling that the target knows;
//! and what the target lacks is refused, once for each feature.

use crate::caps::{Extension, ExtensionSet, FeatureSet};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{DiagnosticKind, Feature, Rung, Stage};

struct Checker<'c, 'a, 'p> {
    b: &'c mut Builder<'p>,
    cx: &'c mut Lowering<'a>,
    seen: FeatureSet,
    extensions: ExtensionSet,
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let mut checker = Checker { b, cx, seen: FeatureSet::default(), extensions: ExtensionSet::default() };
    checker.stage();
    if checker.cx.report.errors() > 0
        && checker.b.stage.feature().is_some_and(|feature| !checker.cx.caps.has(feature))
    {
        return Ok(());
    }
    for id in checker.b.declared_variables() {
        checker.variable(id);
    }
    for id in checker.b.struct_order.clone() {
        checker.structure(id);
    }
    checker.functions();
    for id in checker.b.all_expressions() {
        checker.expression(id);
    }
    let extensions = checker.extensions.iter().filter_map(Extension::directive).collect::<ExtensionSet>();
    b.extensions.extend(extensions.iter().map(|extension| extension.name().to_owned()));
    Ok(())
}

/// Whether it is a scalar or a vector that every target has.
fn is_plain(ty: Type) -> bool {
    matches!(ty, Type::Value(ValueType { scalar: Scalar::F32 | Scalar::I32 | Scalar::Bool, columns: 1, .. }))
}

impl Checker<'_, '_, '_> {
    fn need(&mut self, feature: Feature, span: Span) {
        if self.seen.contains(feature) {
            return;
        }
        self.seen.insert(feature);
        // The extension for GLSL ES 1.00 doesn't reach later versions.
        let is_usable =
            |rung: &Rung| *rung != Rung::Extension(Extension::OesEglImageExternal) || self.cx.is_legacy();
        match self.cx.caps.native(feature).filter(is_usable) {
            Some(rung) => self.take(Some(feature), rung),
            None => self.cx.report.add(self.cx.missing(feature, span)),
        }
    }

    fn take(&mut self, feature: Option<Feature>, rung: Rung) {
        if let Some(feature) = feature {
            self.cx.plan.rungs.entry(feature).or_insert(rung);
        }
        if let Rung::Extension(extension) = rung {
            self.extensions.insert(extension);
        }
        if feature == Some(Feature::Subgroups) {
            self.extensions.insert(Extension::KhrShaderSubgroupBasic);
        }
    }

    /// Refuses the built-in `name`, which the target has under none of its spellings.
    fn refuse(&mut self, gate: &Gate, name: &str, span: Span) {
        match gate.feature.filter(|feature| !self.cx.caps.has(*feature)) {
            Some(feature) => self.need(feature, span),
            None => {
                let problem =
                    self.cx.unsupported(span, &format!("this form of `{name}` in a {} shader", self.b.stage));
                self.cx.report.add(problem.note(format!("it comes with {}", gate.since)));
            }
        }
    }

    fn stage(&mut self) {
        if !self.b.per_vertex_blocks.is_empty() && self.cx.caps.has(Feature::VaryingLocations) {
            self.need(Feature::VaryingLocations, self.b.shader.span);
        }
        if !self.b.per_vertex_blocks.is_empty() {
            self.need(Feature::IoBlocks, self.b.shader.span);
        }
        self.b.stage.feature().inspect(|feature| self.need(*feature, self.b.shader.span));
        for layout in [self.b.input_layout.clone(), self.b.output_layout.clone()] {
            self.layout(&layout, self.b.layout_span);
        }
    }

    fn layout(&mut self, layout: &Layout, span: Span) {
        for feature in layout.iter().filter_map(|(key, _)| key.gate().1) {
            self.need(feature, span);
        }
    }

    fn ty(&mut self, ty: Type, span: Span) {
        if self.b.types.as_array(ty).is_some_and(|array| array.element.is_array()) {
            self.need(Feature::ArraysOfArrays, span);
        }
        self.b.types.base(ty).features().for_each(|feature| self.need(feature, span));
    }

    fn qualifiers(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) {
        qualifiers.flags.features().for_each(|feature| self.need(feature, span));
        self.layout(&qualifiers.layout, span);
        let is_high =
            qualifiers.precision.map_or(!self.b.dialect.es(), |precision| precision == Precision::High);
        if is_high
            && self.b.stage == Stage::Fragment
            && !self.cx.caps.fragment_highp()
            && self.b.types.base(ty).scalar() == Some(Scalar::F32)
        {
            let problem =
                Problem::error(DiagnosticKind::Limit, span, "this target's fragment shaders have no `highp`");
            self.cx
                .report
                .add(problem.note(
                    "desktop GLSL is `highp` throughout; write GLSL ES with `mediump` for this device",
                ));
        }
    }

    fn structure(&mut self, id: StructId) {
        for member in self.b.types[id].members.clone() {
            self.ty(member.ty, member.span);
            self.qualifiers(&member.qualifiers, member.ty, member.span);
            if member.qualifiers.layout.has(Key::Offset) {
                self.need(Feature::BlockOffsets, member.span);
            }
            if member.qualifiers.layout.has(Key::Location) {
                let has_member_locations = self.cx.caps.glsl().es;
                self.need(
                    if has_member_locations { Feature::IoBlocks } else { Feature::EnhancedLayouts },
                    member.span,
                );
            }
        }
    }

    fn variable(&mut self, id: VarId) {
        let Variable { ty, storage, span, .. } = self.b[id];
        if is_plain(ty)
            && !storage.is_interface()
            && self.b[id].qualifiers.flags.is_empty()
            && self.cx.caps.fragment_highp()
            && self.b[id].builtin().is_none()
        {
            return;
        }
        let (qualifiers, stage) = (self.b[id].qualifiers.clone(), self.b.stage);
        if self.b[id].builtin().is_some() {
            self.builtin_variable(id);
            return self.qualifiers(&qualifiers, Type::Void, span);
        }
        self.ty(ty, span);
        self.qualifiers(&qualifiers, ty, span);
        if !storage.is_interface() {
            return;
        }
        let (layout, base, is_block) =
            (&qualifiers.layout, self.b.types.base(ty), self.b.types.block(ty).is_some());
        let is_varying = self.b[id].is_varying(stage);
        let is_es_output = self.cx.caps.glsl().es && storage.is_output() && !is_varying;
        let has_format = layout.iter().any(|(key, _)| matches!(key.kind(), KeyKind::Format(_)));
        let is_single = [Key::R32f, Key::R32i, Key::R32ui].iter().any(|format| layout.has(*format));
        let is_one_way = qualifiers.flags.intersects(Flags::READONLY | Flags::WRITEONLY);
        if self.cx.caps.glsl().es
            && matches!(base, Type::Image(_))
            && !(has_format && (is_single || is_one_way))
        {
            self.cx.report.add(self.cx.unsupported(
                span,
                "images that have no format, or are both read and written in a format other than `r32`",
            ));
        }
        let needs = [
            (is_block && storage == Storage::Uniform, Feature::UniformBlocks),
            (is_block && storage == Storage::Buffer, Feature::StorageBuffers),
            (is_block && is_varying, Feature::IoBlocks),
            (storage == Storage::InOut && !layout.has(Key::NonCoherent), Feature::FramebufferFetch),
            (layout.has(Key::Index), Feature::DualSource),
            (
                storage == Storage::In && !is_varying && base.scalar() == Some(Scalar::F64),
                Feature::DoubleAttributes,
            ),
            (layout.has(Key::Binding) && base != Type::AtomicCounter, Feature::Bindings),
            (layout.has(Key::Location) && is_varying, Feature::VaryingLocations),
            (layout.has(Key::Location) && storage == Storage::Uniform, Feature::UniformLocations),
            (
                layout.has(Key::Location) && !is_varying && storage != Storage::Uniform && !is_es_output,
                Feature::AttributeLocations,
            ),
            (storage == Storage::In && !is_varying && self.b.types.contents(ty).flat, Feature::Integers),
        ];
        needs.into_iter().filter(|need| need.0).for_each(|need| self.need(need.1, span));
    }

    fn builtin_variable(&mut self, id: VarId) {
        let (variable, stage, caps) = (&self.b[id], self.b.stage, self.cx.caps);
        let (name, span, meaning) = (&self.b.names[variable.name], variable.span, variable.builtin());
        // `gl_LastFragData` has a row for each of its extensions, and its layout chooses.
        let is_non_coherent = variable.qualifiers.layout.has(Key::NonCoherent);
        let fits = |row: &&VariableRow| {
            (row.gate.feature == Some(Feature::FramebufferFetchNonCoherent)) == is_non_coherent
        };
        let rows: Vec<_> = VariableRow::spellings(variable, name, stage).filter(fits).collect();
        match rows.iter().find_map(|row| Some((row, row.gate.rung(caps)?))) {
            Some((row, rung)) => {
                self.take(row.gate.feature, rung);
                self.b[id].name = self.b.names.intern(row.name);
            }
            None => self.refuse(&rows[0].gate, rows[0].name, span),
        }
        match (meaning, stage) {
            (Some(BuiltinVar::PointSize), Stage::Geometry) => self.need(Feature::GeometryPointSize, span),
            (Some(BuiltinVar::PointSize), Stage::TessControl | Stage::TessEvaluation) => {
                self.need(Feature::TessellationPointSize, span)
            }
            (Some(BuiltinVar::FragData | BuiltinVar::LastFragData), _)
                if self.b.part_count_or_one(id) > 1 =>
            {
                self.need(Feature::DrawBuffers, span)
            }
            // Only with the extension enabled does it go to every draw buffer.
            (Some(BuiltinVar::FragColor), _)
                if caps.has(Feature::DrawBuffers) && self.b.dialect.has_feature(Feature::DrawBuffers) =>
            {
                self.need(Feature::DrawBuffers, span);
            }
            _ => {}
        }
    }

    fn functions(&mut self) {
        for id in self.b.function_ids() {
            let Function { result, span, body: Some(body), .. } = &self.b[id] else { continue };
            let (result, span, mut needs) = (*result, *span, Vec::new());
            for_each_statement(body, &mut |statement| match statement {
                Stmt::Switch(selector, _) => needs.push((Feature::Switch, self.b[*selector].span)),
                Stmt::Declare(_, Some(init)) if self.b.types.contents(self.b[*init].ty).array => {
                    needs.push((Feature::ArrayValues, self.b[*init].span))
                }
                _ => {}
            });
            needs.extend(self.b.types.contents(result).array.then_some((Feature::ArrayValues, span)));
            needs.into_iter().for_each(|(feature, span)| self.need(feature, span));
            self.ty(result, span);
        }
    }

    fn expression(&mut self, id: ExprId) {
        let Expr { kind, ty, span, .. } = self.b[id];
        let whole = match kind {
            ExprKind::Literal(_) | ExprKind::Construct(_) if is_plain(ty) => return,
            ExprKind::Literal(_) => return self.ty(ty, span),
            ExprKind::Builtin(builtin, args) => return self.call(id, builtin, args),
            ExprKind::Index(_, index) if self.b.as_integer(index).is_none() && self.is_resource(id) => {
                return self.need(Feature::DynamicResourceIndexing, span);
            }
            ExprKind::Unary(UnaryOp::BitNot, _) => return self.need(Feature::Integers, span),
            ExprKind::Binary(op, ..) | ExprKind::Assign(Some(op), ..) if op.needs_integers() => {
                return self.need(Feature::Integers, span);
            }
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => self.b[left].ty,
            ExprKind::Construct(_) => {
                self.ty(ty, span);
                ty
            }
            ExprKind::Assign(..) | ExprKind::Select(..) | ExprKind::Binary(..) => ty,
            _ => return,
        };
        if whole.value().is_none() && self.b.types.contents(whole).array {
            self.need(Feature::ArrayValues, span);
        }
    }

    /// Whether `id` is a sampler or a uniform block, or holds them.
    fn is_resource(&self, id: ExprId) -> bool {
        let (b, ty) = (&*self.b, self.b[id].ty);
        let is_uniform = b.root(id).is_some_and(|root| b[root].storage == Storage::Uniform);
        (is_uniform && b.types.block(ty).is_some())
            || (b.types.contents(ty).opaque && b.types.holds(ty, &|ty| matches!(ty, Type::Sampler(_))))
    }

    fn call(&mut self, id: ExprId, builtin: Builtin, args: Args) {
        if builtin.is_universal() && builtin.folds() {
            return;
        }
        let (b, caps) = (&*self.b, self.cx.caps);
        let (Expr { ty, span, .. }, operands) =
            (b[id], smallvec::SmallVec::<[ExprId; 4]>::from_slice(&b[args]));
        let types = b.types_of(&operands);
        let callable = |spelling: Builtin| {
            spelling.exact(&types, b.types).filter(|signature| b.may_call(signature, &operands))
        };
        let native = builtin.spellings().find_map(|spelling| {
            callable(spelling)
                .find_map(|signature| Some((spelling, signature.overload.gate.rung(caps)?, signature)))
        });
        let Some((spelling, rung, signature)) = native else {
            let signature = callable(builtin).next().or_else(|| builtin.exact(&types, b.types).next());
            return self.refuse(
                &signature.expect("the call is well typed").overload.gate,
                builtin.name(),
                span,
            );
        };
        let is_copy = |operand: &ExprId| b.root(*operand).is_none_or(|root| b[root].storage != Storage::In);
        if signature.overload.parameters.first().is_some_and(|first| first.passing == Passing::Interpolant)
            && is_copy(&operands[0])
        {
            self.cx.report.add(self.cx.unsupported(span, "a way to interpolate this input again"));
        }
        self.take(signature.overload.gate.feature, rung);
        self.ty(ty, span);
        self.b[id].kind = ExprKind::Builtin(spelling, args);
        if signature.result != ty {
            self.b[id].ty = signature.result;
            self.b.rewrite(id, |b, comparison| b.swizzle(comparison, "x"));
        }
    }
}
