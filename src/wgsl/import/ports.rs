//! The entry point's inputs and outputs, which become global variables, and its attributes.

use super::values::Item;
use super::{Importer, Result};
use crate::glsl::*;
use crate::wgsl::interface::{Interface, Port};
use crate::{Feature, Stage};
use naga::{Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, Interpolation, Sampling};

impl Importer<'_, '_> {
    pub fn declare_ports(&mut self, interface: &Interface) -> Result<()> {
        let (stage, point) = (self.b.stage, self.entry.point());
        for ports in interface.inputs(stage).chunk_by(|a, b| a.parameter == b.parameter) {
            let values = ports.iter().map(|port| self.input(port)).collect::<Result<Vec<_>>>()?;
            self.body.arguments.push(match ports[0].member {
                Some(_) => {
                    Item::Inputs(point.function.arguments[ports[0].parameter as usize].ty, values.into())
                }
                None => values[0].map_or(Item::Absent, Item::Settled),
            });
        }
        // An output that nothing reads would count against the target's limits, and might need a feature.
        for port in interface.outputs(stage).iter().filter(|port| port.is_read) {
            let variable = self.port(port, Storage::Out)?;
            self.outputs.push((variable, port.member));
        }

        self.b.span = self.b.shader.span;
        if stage == Stage::Compute {
            for (key, side) in
                [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].into_iter().zip(point.workgroup_size)
            {
                self.b.input_layout.set(key, side);
            }
        }
        match (point.early_depth_test, self.b.find_builtin(BuiltinVar::FragDepth)) {
            (Some(EarlyDepthTest::Force), _) => self.b.input_layout.set(Key::EarlyFragmentTests, 0),
            // It is only a promise, which a target without the syntax can do without.
            (Some(EarlyDepthTest::Allow { conservative }), Some(depth))
                if self.caps.has(Feature::ConservativeDepth) =>
            {
                let key = match conservative {
                    ConservativeDepth::GreaterEqual => Key::DepthGreater,
                    ConservativeDepth::LessEqual => Key::DepthLess,
                    ConservativeDepth::Unchanged => Key::DepthUnchanged,
                };
                self.b[depth].qualifiers.layout.set(key, 0);
            }
            _ => {}
        }
        Ok(())
    }

    /// The value of an input, unless nothing needs it.
    fn input(&mut self, port: &Port) -> Result<Option<ExprId>> {
        self.at(port.span);
        // These have the shader run for each sample, whether it reads them or not.
        let is_per_sample = matches!(
            port.binding,
            Binding::BuiltIn(BuiltIn::SampleIndex)
                | Binding::Location { sampling: Some(Sampling::Sample), .. }
        );
        let value = match port.binding {
            Binding::BuiltIn(_) if !port.is_read && !is_per_sample => return Ok(None),
            Binding::BuiltIn(BuiltIn::InstanceIndex) => self.b.instance_index(self.caps),
            _ => self.port(port, Storage::In).map(|variable| self.place_of(variable))?,
        };
        let ty = self.ty(port.ty)?;
        let value = self.b.convert(value, ty);
        let is_plain = matches!(self.b[value].kind, ExprKind::Variable(_)) && !is_per_sample;
        Ok(Some(if is_plain { value } else { self.hold(port.name.as_deref(), value) }))
    }

    fn place_of(&mut self, variable: VarId) -> ExprId {
        match self.b[variable].builtin() {
            Some(BuiltinVar::SampleMask | BuiltinVar::SampleMaskIn) => self.b.part_of(variable, 0),
            _ => self.b.var(variable),
        }
    }

    fn port(&mut self, port: &Port, storage: Storage) -> Result<VarId> {
        self.at(port.span);
        let (location, interpolation, sampling, blend_src) = match port.binding {
            Binding::BuiltIn(builtin) => return self.builtin_port(port, builtin, storage),
            Binding::Location { interpolation: Some(Interpolation::PerVertex), .. }
            | Binding::Location { per_primitive: true, .. } => {
                return self.unsupported("a per-vertex or per-primitive input");
            }
            Binding::Location { location, interpolation, sampling, blend_src, .. } => {
                (location, interpolation, sampling, blend_src)
            }
        };
        let (name, ty) =
            (port.name.clone().unwrap_or_else(|| format!("output{location}")), self.ty(port.ty)?);
        let mut variable = self.variable(Some(&name), ty, storage);
        variable.qualifiers.layout.set(Key::Location, location);
        if let Some(index @ 1..) = blend_src {
            variable.qualifiers.layout.set(Key::Index, index);
        }
        if variable.is_varying(self.b.stage) {
            let flags = &mut variable.qualifiers.flags;
            flags.set(Flags::FLAT, interpolation == Some(Interpolation::Flat));
            flags.set(Flags::NOPERSPECTIVE, interpolation == Some(Interpolation::Linear));
            flags.set(Flags::CENTROID, sampling == Some(Sampling::Centroid));
            flags.set(Flags::SAMPLE, sampling == Some(Sampling::Sample));
        }
        let variable = self.b.add_global(variable);
        self.declarations.names.insert(variable, name);
        self.declarations
            .any_vertex
            .extend((sampling == Some(Sampling::Either) || !port.is_read).then_some(variable));
        Ok(variable)
    }

    fn builtin_port(&mut self, port: &Port, builtin: BuiltIn, storage: Storage) -> Result<VarId> {
        use BuiltIn::*;
        let name = match builtin {
            Position { .. } if storage == Storage::In => "gl_FragCoord",
            Position { .. } => "gl_Position",
            ClipDistances => "gl_ClipDistance",
            VertexIndex => "gl_VertexID",
            DrawIndex => "gl_DrawID",
            ViewIndex => "gl_ViewIndex",
            PrimitiveIndex => "gl_PrimitiveID",
            FragDepth => "gl_FragDepth",
            FrontFacing => "gl_FrontFacing",
            Barycentric { perspective: true } => "gl_BaryCoordEXT",
            Barycentric { perspective: false } => "gl_BaryCoordNoPerspEXT",
            SampleIndex => "gl_SampleID",
            SampleMask if storage == Storage::In => "gl_SampleMaskIn",
            SampleMask => "gl_SampleMask",
            GlobalInvocationId => "gl_GlobalInvocationID",
            LocalInvocationId => "gl_LocalInvocationID",
            LocalInvocationIndex => "gl_LocalInvocationIndex",
            WorkGroupId => "gl_WorkGroupID",
            NumWorkGroups => "gl_NumWorkGroups",
            NumSubgroups => "gl_NumSubgroups",
            SubgroupId => "gl_SubgroupID",
            SubgroupSize => "gl_SubgroupSize",
            SubgroupInvocationId => "gl_SubgroupInvocationID",
            _ => return self.unsupported("this built-in"),
        };
        let variable = self.b.builtin_variable(name, self.caps);
        match builtin {
            ClipDistances => self.b[variable].ty = self.ty(port.ty)?,
            Position { invariant } if storage == Storage::Out => {
                self.b[variable].qualifiers.flags.set(Flags::INVARIANT, invariant);
                self.declarations.names.extend(port.name.clone().map(|name| (variable, name)));
            }
            _ => {}
        }
        Ok(variable)
    }

    /// Stores the entry point's result in its outputs.
    pub fn write_outputs(&mut self, result: ExprId) {
        let is_structure = self.b[result].ty.value().is_none();
        let parts = match self.b[result].kind {
            ExprKind::Construct(parts) if is_structure => self.b[parts].into(),
            _ if is_structure => self.components(result),
            _ => [result].into_iter().collect(),
        };
        for (variable, member) in self.outputs.clone() {
            let (place, value) = (self.place_of(variable), parts[member.unwrap_or(0) as usize]);
            let value = self.b.convert(value, self.b[place].ty);
            let store = self.b.assign(place, value);
            self.effect(Stmt::Expr(store));
        }
    }
}
