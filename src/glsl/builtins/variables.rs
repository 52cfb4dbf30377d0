//! The table of built-in variables.

use super::fixed_function;
use super::gate::*;
use crate::caps::Extension::*;
use crate::caps::{Feature as F, Limit, NEVER};
use crate::glsl::Storage::{self, In, Out, Uniform};
use crate::glsl::{
    Builder, Flags, Member, Origin, Qualifiers, Scalar, Span, Struct, StructKind, Type, VarId, Variable,
};
use crate::{Caps, Stage};

/// What a built-in variable means, whatever a dialect or a stage calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BuiltinVar {
    // The members of `gl_PerVertex`, in their order.
    Position,
    PointSize,
    ClipDistance,
    CullDistance,
    ClipVertex,
    /// `gl_Color` in a fragment shader too.
    FrontColor,
    BackColor,
    /// `gl_SecondaryColor` in a fragment shader too.
    FrontSecondaryColor,
    BackSecondaryColor,
    TexCoord,
    FogFragCoord,

    VertexId,
    InstanceId,
    BaseVertex,
    BaseInstance,
    DrawId,
    /// The `uint` of `OVR_multiview`.
    ViewId,
    /// The `int` of `EXT_multiview`, which no GL driver has.
    ViewIndex,
    Layer,
    ViewportIndex,
    PrimitiveId,
    InvocationId,
    FragCoord,
    FrontFacing,
    PointCoord,
    FragColor,
    FragData,
    FragDepth,
    SecondaryFragColor,
    SecondaryFragData,
    LastFragData,
    LastFragColor,
    LastFragDepth,
    LastFragStencil,
    SampleId,
    SamplePosition,
    SampleMask,
    SampleMaskIn,
    WorkGroupSize,
    /// Known by its name alone, which is the same everywhere.
    Named,
}

impl BuiltinVar {
    pub fn is_per_vertex(self) -> bool {
        self <= Self::FogFragCoord
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Single,
    Fixed(u32),
    Limit(Limit),
    /// Set by the shader, up to this limit.
    UpTo(Limit),
}

#[derive(Clone, Copy, Debug)]
pub enum Element {
    Basic(Type),
    /// A struct's name and members.
    Struct(&'static str, &'static [(&'static str, Type)]),
}

/// One name of a built-in variable, in some stages.
#[derive(Clone, Copy, Debug)]
pub struct VariableRow {
    pub name: &'static str,
    pub meaning: BuiltinVar,
    pub storage: Storage,
    pub element: Element,
    pub length: Length,
    pub gate: Gate,
}

pub const fn row(
    name: &'static str,
    meaning: BuiltinVar,
    storage: Storage,
    ty: Type,
    gate: Gate,
) -> VariableRow {
    VariableRow { name, meaning, storage, element: Element::Basic(ty), length: Length::Single, gate }
}

pub const fn named(name: &'static str, storage: Storage, ty: Type, gate: Gate) -> VariableRow {
    row(name, BuiltinVar::Named, storage, ty, gate)
}

impl VariableRow {
    pub const fn array(self, length: Length) -> Self {
        Self { length, ..self }
    }

    pub const fn structure(self, name: &'static str, members: &'static [(&'static str, Type)]) -> Self {
        Self { element: Element::Struct(name, members), ..self }
    }

    /// The name of the struct that the variable is, or is an array of.
    pub fn type_name(&self) -> Option<&'static str> {
        if let Element::Struct(name, _) = self.element { Some(name) } else { None }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        TABLE.iter().chain(fixed_function::TABLE)
    }

    /// The rows under which `variable` may be written in `stage`.
    pub fn spellings<'v>(
        variable: &'v Variable,
        name: &'v str,
        stage: Stage,
    ) -> impl Iterator<Item = &'static Self> + 'v {
        Self::all().filter(move |row| match variable.origin {
            Origin::PerVertex(meaning) => row.meaning == meaning && row.storage == Out,
            Origin::Builtin(meaning) => {
                row.meaning == meaning
                    && row.storage == variable.storage
                    && row.gate.includes(stage)
                    && (meaning != BuiltinVar::Named || row.name == name)
            }
            _ => false,
        })
    }

    /// The variable, with its array as long as `caps` has it.
    pub fn variable(&self, builder: &mut Builder, caps: &Caps) -> Variable {
        let element = match self.element {
            Element::Basic(ty) => ty,
            Element::Struct(name, members) => {
                let name = builder.names.intern(name);
                let known = builder.types.struct_ids().find(|id| builder.types[*id].name == name);
                Type::Struct(known.unwrap_or_else(|| {
                    let member = |&(name, ty)| Member {
                        name: builder.names.intern(name),
                        ty,
                        qualifiers: Qualifiers::default(),
                        span: Span::NONE,
                    };
                    let members = members.iter().map(member).collect();
                    builder.types.add_struct(Struct {
                        name,
                        kind: StructKind::Builtin,
                        members,
                        span: Span::NONE,
                    })
                }))
            }
        };
        let ty = match self.length {
            Length::Single => element,
            Length::Fixed(length) => builder.types.array(element, length),
            Length::Limit(limit) => builder.types.array(element, caps.limit(limit).clamp(1, 256) as u32),
            Length::UpTo(_) => builder.types.array(element, None),
        };
        let mut variable = Variable::new(builder.names.intern(self.name), ty, self.storage, builder.span);
        variable.origin = Origin::Builtin(self.meaning);
        variable.qualifiers.flags.set(Flags::PATCH, self.name.starts_with("gl_TessLevel"));
        variable
    }

    /// The most elements that the shader may give an array whose length is its own choice.
    pub fn most_elements(&self, caps: &Caps) -> Option<u32> {
        // A target without the feature reports 0. Any with it, or a polyfill, has at least 8.
        if let Length::UpTo(limit) = self.length {
            Some(caps.limit(limit).clamp(8, 256) as u32)
        } else {
            None
        }
    }
}

impl Builder<'_> {
    /// The stage's variable for the built-in called `name`, which is added if the shader doesn't use it yet.
    pub fn builtin_variable(&mut self, name: &str, caps: &Caps) -> VarId {
        let row = VariableRow::all().find(|row| row.name == name && row.gate.includes(self.stage));
        self.variable_for(row.expect("the stage has this built-in"), caps)
    }

    /// `gl_InstanceIndex`, which unlike `gl_InstanceID` counts from the draw's first instance.
    pub fn instance_index(&mut self, caps: &Caps) -> crate::glsl::ExprId {
        let [id, base] = ["gl_InstanceID", "gl_BaseInstance"].map(|name| self.builtin_variable(name, caps));
        let (id, base) = (self.var(id), self.var(base));
        self.binary(id, crate::glsl::BinaryOp::Add, base)
    }

    /// The stage's variable for `row`, which is added if the shader doesn't use it yet.
    pub fn variable_for(&mut self, row: &VariableRow, caps: &Caps) -> VarId {
        let is_it = |variable: &Variable| {
            variable.origin == Origin::Builtin(row.meaning)
                && variable.storage == row.storage
                && (row.meaning != BuiltinVar::Named || &self.names[variable.name] == row.name)
        };
        self.globals.iter().copied().find(|id| is_it(&self[*id])).unwrap_or_else(|| {
            let variable = row.variable(self, caps);
            self.add_global(variable)
        })
    }
}

const INT: Type = Type::INT;
const UINT: Type = Type::UINT;
const FLOAT: Type = Type::FLOAT;
const VEC4: Type = Type::VEC4;
const UVEC3: Type = Type::vector(Scalar::U32, 3);
const UVEC4: Type = Type::vector(Scalar::U32, 4);
/// The stages that write one vertex at a time.
pub const EMITS: Stages = VERT | TESE | GEOM;
const CLIP: Length = Length::UpTo(Limit::MaxClipDistances);
const CULL: Length = Length::UpTo(Limit::MaxCullDistances);
const CORE_DRAW: Gate = since(460, NEVER, &[]).part_of(F::DrawParameters).only(VERT);
const ARB_DRAW: Gate = through(&[ArbShaderDrawParameters], F::DrawParameters).only(VERT);
const ANGLE_DRAW: Gate = through(&[AngleBaseVertexBaseInstanceShaderBuiltin], F::DrawParameters).only(VERT);
const SECONDARY: Gate =
    through(&[ExtBlendFuncExtended, WebglBlendFuncExtended], F::DualSource).only(FRAG).legacy();
const FETCH: Gate = through(&[ExtShaderFramebufferFetch], F::FramebufferFetch).only(FRAG).legacy();
const FETCH_NON_COHERENT: Gate = with(F::FramebufferFetchNonCoherent).only(FRAG).legacy();
const SAMPLE: Gate = with(F::SampleVariables).only(FRAG);
const SUBGROUP: Gate = through(&[KhrShaderSubgroupBasic], F::Subgroups);
const BALLOT: Gate = through(&[KhrShaderSubgroupBallot], F::Subgroups);

use BuiltinVar::*;

/// Of the rows with one meaning, a target gets the first that it has.
#[rustfmt::skip]
static TABLE: &[VariableRow] = &[
    row("gl_Position", Position, Out, VEC4, ALWAYS.only(EMITS)),
    row("gl_FragColor", FragColor, Out, VEC4, LEGACY.only(FRAG)),
    row("gl_FragCoord", FragCoord, In, VEC4, ALWAYS.only(FRAG)),
    row("gl_PointSize", PointSize, Out, FLOAT, ALWAYS.only(EMITS)),
    row("gl_ClipDistance", ClipDistance, Out, FLOAT, with(F::ClipDistance).only(EMITS)).array(CLIP),
    row("gl_ClipDistance", ClipDistance, In, FLOAT, with(F::ClipDistance).only(FRAG)).array(CLIP),
    row("gl_CullDistance", CullDistance, Out, FLOAT, with(F::CullDistance).only(EMITS)).array(CULL),
    row("gl_CullDistance", CullDistance, In, FLOAT, with(F::CullDistance).only(FRAG)).array(CULL),
    named("gl_DepthRange", Uniform, Type::Void, ALWAYS)
        .structure("gl_DepthRangeParameters", &[("near", FLOAT), ("far", FLOAT), ("diff", FLOAT)]),

    row("gl_VertexID", VertexId, In, INT, with(F::VertexId).only(VERT)),
    row("gl_InstanceID", InstanceId, In, INT, since(140, 300, &[]).part_of(F::InstanceId).only(VERT)),
    row("gl_InstanceIDARB", InstanceId, In, INT, through(&[ArbDrawInstanced], F::InstanceId).only(VERT)),
    row("gl_InstanceID", InstanceId, In, INT, through(&[ArbDrawInstanced], F::InstanceId).only(VERT)),
    row("gl_BaseVertex", BaseVertex, In, INT, CORE_DRAW),
    row("gl_BaseVertexARB", BaseVertex, In, INT, ARB_DRAW),
    row("gl_BaseVertex", BaseVertex, In, INT, ANGLE_DRAW),
    row("gl_BaseInstance", BaseInstance, In, INT, CORE_DRAW),
    row("gl_BaseInstanceARB", BaseInstance, In, INT, ARB_DRAW),
    row("gl_BaseInstance", BaseInstance, In, INT, ANGLE_DRAW),
    row("gl_DrawID", DrawId, In, INT, CORE_DRAW),
    row("gl_DrawIDARB", DrawId, In, INT, ARB_DRAW),
    row("gl_DrawID", DrawId, In, INT, through(&[AngleMultiDraw], F::DrawParameters).only(VERT)),
    row("gl_ViewID_OVR", ViewId, In, UINT, with(F::Multiview).only(ANY & !COMP)),
    row("gl_ViewIndex", ViewIndex, In, INT, through(&[ExtMultiview], F::Multiview).only(ANY & !COMP)),

    row("gl_Layer", Layer, Out, INT, ALWAYS.only(GEOM)),
    row("gl_Layer", Layer, Out, INT, with(F::VertexLayer).only(VERT | TESE)),
    row("gl_Layer", Layer, In, INT, with(F::FragmentLayer).only(FRAG)),
    row("gl_ViewportIndex", ViewportIndex, Out, INT, with(F::ViewportArray).only(GEOM)),
    row("gl_ViewportIndex", ViewportIndex, Out, INT,
        since(NEVER, NEVER, &[ArbShaderViewportLayerArray, AmdVertexShaderViewportIndex]).only(VERT | TESE)),
    row("gl_ViewportIndex", ViewportIndex, In, INT, since(430, NEVER, &[ArbFragmentLayerViewport, OesViewportArray]).only(FRAG)),
    row("gl_PrimitiveID", PrimitiveId, In, INT, with(F::PrimitiveId).only(FRAG)),
    row("gl_PrimitiveID", PrimitiveId, In, INT, ALWAYS.only(TESC | TESE)),
    row("gl_PrimitiveID", PrimitiveId, Out, INT, ALWAYS.only(GEOM)),
    row("gl_PrimitiveIDIn", PrimitiveId, In, INT, ALWAYS.only(GEOM)),
    row("gl_InvocationID", InvocationId, In, INT, ALWAYS.only(TESC)),
    row("gl_InvocationID", InvocationId, In, INT, with(F::GeometryInvocations).only(GEOM)),
    named("gl_PatchVerticesIn", In, INT, ALWAYS.only(TESC | TESE)),
    named("gl_TessCoord", In, Type::vec(3), ALWAYS.only(TESE)),
    named("gl_TessLevelOuter", Out, FLOAT, ALWAYS.only(TESC)).array(Length::Fixed(4)),
    named("gl_TessLevelOuter", In, FLOAT, ALWAYS.only(TESE)).array(Length::Fixed(4)),
    named("gl_TessLevelInner", Out, FLOAT, ALWAYS.only(TESC)).array(Length::Fixed(2)),
    named("gl_TessLevelInner", In, FLOAT, ALWAYS.only(TESE)).array(Length::Fixed(2)),

    row("gl_FrontFacing", FrontFacing, In, Type::BOOL, ALWAYS.only(FRAG)),
    row("gl_PointCoord", PointCoord, In, Type::vec(2), ALWAYS.only(FRAG)),
    row("gl_FragData", FragData, Out, VEC4, LEGACY.only(FRAG)).array(Length::UpTo(Limit::MaxDrawBuffers)),
    row("gl_FragDepth", FragDepth, Out, FLOAT, since(110, 300, &[]).part_of(F::FragDepth).only(FRAG)),
    row("gl_FragDepthEXT", FragDepth, Out, FLOAT, through(&[ExtFragDepth], F::FragDepth).only(FRAG).legacy()),
    named("gl_FragStencilRefARB", Out, INT, with(F::StencilExport).only(FRAG)),
    row("gl_SecondaryFragColorEXT", SecondaryFragColor, Out, VEC4, SECONDARY),
    row("gl_SecondaryFragDataEXT", SecondaryFragData, Out, VEC4, SECONDARY).array(Length::UpTo(Limit::MaxDualSourceDrawBuffers)),
    row("gl_LastFragData", LastFragData, In, VEC4, FETCH).array(Length::UpTo(Limit::MaxDrawBuffers)),
    row("gl_LastFragData", LastFragData, In, VEC4, FETCH_NON_COHERENT).array(Length::UpTo(Limit::MaxDrawBuffers)),
    row("gl_LastFragColorARM", LastFragColor, In, VEC4, with(F::FramebufferFetchArm).only(FRAG)),
    row("gl_LastFragDepthARM", LastFragDepth, In, FLOAT, with(F::DepthStencilFetch).only(FRAG)),
    row("gl_LastFragStencilARM", LastFragStencil, In, INT, with(F::DepthStencilFetch).only(FRAG)),
    row("gl_SampleID", SampleId, In, INT, SAMPLE),
    row("gl_SamplePosition", SamplePosition, In, Type::vec(2), SAMPLE),
    row("gl_SampleMask", SampleMask, Out, INT, SAMPLE).array(Length::Fixed(1)),
    row("gl_SampleMaskIn", SampleMaskIn, In, INT, with(F::SampleMaskIn).only(FRAG)).array(Length::Fixed(1)),
    named("gl_NumSamples", Uniform, INT, SAMPLE),
    named("gl_HelperInvocation", In, Type::BOOL, with(F::HelperInvocation).only(FRAG)),
    named("gl_BaryCoordEXT", In, Type::vec(3), with(F::Barycentrics).only(FRAG)),
    named("gl_BaryCoordNoPerspEXT", In, Type::vec(3), with(F::Barycentrics).only(FRAG)),

    row("gl_WorkGroupSize", WorkGroupSize, Storage::Const, UVEC3, ALWAYS.only(COMP)),
    named("gl_NumWorkGroups", In, UVEC3, ALWAYS.only(COMP)),
    named("gl_WorkGroupID", In, UVEC3, ALWAYS.only(COMP)),
    named("gl_LocalInvocationID", In, UVEC3, ALWAYS.only(COMP)),
    named("gl_GlobalInvocationID", In, UVEC3, ALWAYS.only(COMP)),
    named("gl_LocalInvocationIndex", In, UINT, ALWAYS.only(COMP)),
    named("gl_NumSubgroups", In, UINT, SUBGROUP.only(COMP)),
    named("gl_SubgroupID", In, UINT, SUBGROUP.only(COMP)),
    named("gl_SubgroupSize", In, UINT, SUBGROUP),
    named("gl_SubgroupInvocationID", In, UINT, SUBGROUP),
    named("gl_SubgroupEqMask", In, UVEC4, BALLOT),
    named("gl_SubgroupGeMask", In, UVEC4, BALLOT),
    named("gl_SubgroupGtMask", In, UVEC4, BALLOT),
    named("gl_SubgroupLeMask", In, UVEC4, BALLOT),
    named("gl_SubgroupLtMask", In, UVEC4, BALLOT),
];
