//! Records how much of each of the target's limits the finished shaders take, helpers included.
//!
//! It counts as the specifications do: whatever a stage names, with arrays at their full length.
//! A driver may find more to be inactive, but no program can rely on that.

use crate::caps::Limit::{self, *};
use crate::glsl::*;
use crate::lower::analysis::count_vectors::Grid;
use crate::lower::{Lowered, Lowering};
use crate::reflection::{BlockKind, Demand};
use crate::{Caps, Stage};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The limit on one kind of resource in each stage, in pipeline order, and then in all of them together.
type Resource = ([Limit; 6], Limit);

const SAMPLERS: Resource = (
    [
        MaxVertexTextureImageUnits,
        MaxTessControlTextureImageUnits,
        MaxTessEvaluationTextureImageUnits,
        MaxGeometryTextureImageUnits,
        MaxTextureImageUnits,
        MaxComputeTextureImageUnits,
    ],
    MaxCombinedTextureImageUnits,
);
const IMAGES: Resource = (
    [
        MaxVertexImageUniforms,
        MaxTessControlImageUniforms,
        MaxTessEvaluationImageUniforms,
        MaxGeometryImageUniforms,
        MaxFragmentImageUniforms,
        MaxComputeImageUniforms,
    ],
    MaxCombinedImageUniforms,
);
const COUNTERS: Resource = (
    [
        MaxVertexAtomicCounters,
        MaxTessControlAtomicCounters,
        MaxTessEvaluationAtomicCounters,
        MaxGeometryAtomicCounters,
        MaxFragmentAtomicCounters,
        MaxComputeAtomicCounters,
    ],
    MaxCombinedAtomicCounters,
);
const UNIFORM_BLOCKS: Resource = (
    [
        MaxVertexUniformBlocks,
        MaxTessControlUniformBlocks,
        MaxTessEvaluationUniformBlocks,
        MaxGeometryUniformBlocks,
        MaxFragmentUniformBlocks,
        MaxComputeUniformBlocks,
    ],
    MaxCombinedUniformBlocks,
);
const STORAGE_BLOCKS: Resource = (
    [
        MaxVertexShaderStorageBlocks,
        MaxTessControlShaderStorageBlocks,
        MaxTessEvaluationShaderStorageBlocks,
        MaxGeometryShaderStorageBlocks,
        MaxFragmentShaderStorageBlocks,
        MaxComputeShaderStorageBlocks,
    ],
    MaxCombinedShaderStorageBlocks,
);

fn uniform_limit(stage: Stage, caps: &Caps) -> Limit {
    match (stage, caps.glsl().es) {
        (Stage::Vertex, true) => MaxVertexUniformVectors,
        (Stage::Vertex, false) => MaxVertexUniformComponents,
        (Stage::TessControl, _) => MaxTessControlUniformComponents,
        (Stage::TessEvaluation, _) => MaxTessEvaluationUniformComponents,
        (Stage::Geometry, _) => MaxGeometryUniformComponents,
        (Stage::Fragment, true) => MaxFragmentUniformVectors,
        (Stage::Fragment, false) => MaxFragmentUniformComponents,
        (Stage::Compute, _) => MaxComputeUniformComponents,
    }
}

fn varying_limit(variable: &Variable, stage: Stage, caps: &Caps) -> Limit {
    let glsl = caps.glsl();
    match (stage, variable.storage == Storage::In) {
        _ if !glsl.at_least(150, 300) && glsl.es => MaxVaryingVectors,
        _ if !glsl.at_least(150, 300) => MaxVaryingComponents,
        _ if variable.qualifiers.flags.contains(Flags::PATCH) => MaxTessPatchComponents,
        (Stage::TessControl, true) => MaxTessControlInputComponents,
        (Stage::TessControl, false) => MaxTessControlOutputComponents,
        (Stage::TessEvaluation, true) => MaxTessEvaluationInputComponents,
        (Stage::TessEvaluation, false) => MaxTessEvaluationOutputComponents,
        (Stage::Geometry, true) => MaxGeometryInputComponents,
        (Stage::Geometry, false) => MaxGeometryOutputComponents,
        (_, true) if glsl.es => MaxFragmentInputVectors,
        (_, true) => MaxFragmentInputComponents,
        (_, false) if glsl.es => MaxVertexOutputVectors,
        (_, false) => MaxVertexOutputComponents,
    }
}

fn counts_vectors(limit: Limit) -> bool {
    matches!(
        limit,
        MaxVertexUniformVectors
            | MaxFragmentUniformVectors
            | MaxVaryingVectors
            | MaxVertexOutputVectors
            | MaxFragmentInputVectors
    )
}

/// Whether a built-in variable takes room that the author's variables could have had.
fn takes_room(builtin: BuiltinVar, variable: &Variable, caps: &Caps) -> bool {
    match builtin {
        BuiltinVar::FragCoord | BuiltinVar::FrontFacing | BuiltinVar::PointCoord => caps.glsl().es,
        BuiltinVar::ClipDistance | BuiltinVar::CullDistance | BuiltinVar::TexCoord => true,
        BuiltinVar::FrontColor | BuiltinVar::FrontSecondaryColor | BuiltinVar::FogFragCoord => true,
        // Of the fixed-function pipeline's arrays, a driver keeps the elements that are read.
        _ => variable.storage == Storage::Uniform && !variable.ty.is_array(),
    }
}

/// Calls `visit` with each basic type in `ty`, the length of its own array, and how many such there are.
fn for_each_leaf(ty: Type, copies: u64, types: &Types, visit: &mut impl FnMut(Type, u64, u64)) {
    let base = types.base(ty);
    let length = types.contents(ty).components / types.contents(base).components.max(1);
    match base {
        Type::Struct(id) => types[id]
            .members
            .iter()
            .for_each(|member| for_each_leaf(member.ty, copies * length, types, visit)),
        _ => visit(base, length.max(1), copies),
    }
}

/// What has been counted against one limit.
#[derive(Default)]
struct Tally {
    plain: u64,
    grid: Grid,
    /// The greatest single share, and whose it is.
    largest: Option<(u64, Stage, Name)>,
}

/// The tallies of one stage, or of the whole program.
#[derive(Default)]
struct Tallies(BTreeMap<Limit, Tally>);

impl Tallies {
    fn blame(&mut self, limit: Limit, share: u64, (stage, name): (Stage, Name)) -> &mut Tally {
        let tally = self.0.entry(limit).or_default();
        if tally.largest.is_none_or(|(most, ..)| share >= most) {
            tally.largest = Some((share, stage, name));
        }
        tally
    }

    fn add(&mut self, limit: Limit, amount: u64, owner: (Stage, Name)) {
        self.blame(limit, amount, owner).plain += amount;
    }

    /// For a limit on the greatest of some values, not on their sum.
    fn reach(&mut self, limit: Limit, amount: u64, owner: (Stage, Name)) {
        let tally = self.blame(limit, amount, owner);
        tally.plain = tally.plain.max(amount);
    }

    /// Adds the numbers in a uniform or a varying, in the unit of `limit`.
    fn add_values(&mut self, limit: Limit, ty: Type, storage: Storage, types: &Types, owner: (Stage, Name)) {
        for_each_leaf(ty, 1, types, &mut |leaf, length, copies| {
            let Some(value @ ValueType { scalar, columns, rows }) = leaf.value() else { return };
            // OpenGL 4.6, 7.6: a matrix uniform may take four components for each of its shorter side.
            let is_padded = storage == Storage::Uniform && columns > 1;
            let each = if is_padded { 4 * columns.min(rows) } else { columns * rows };
            let components = u64::from(each) * u64::from(scalar.bits().div_ceil(32)) * length * copies;
            if counts_vectors(limit) {
                self.blame(limit, types.contents(ty).components, owner).grid.add(value, length, copies);
            } else {
                self.blame(limit, types.contents(ty).components, owner).plain += components;
            }
        });
    }

    fn demands(self, stage: Option<Stage>, names: &Names) -> impl Iterator<Item = Demand> {
        self.0.into_iter().map(move |(limit, tally)| Demand {
            limit,
            stage,
            amount: tally.plain + tally.grid.rows(),
            largest: tally.largest.map(|(_, stage, name)| (stage, names[name].to_owned())),
        })
    }
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let Program { names, types, shaders, .. } = &*program;
    let (mut whole, mut demands) = (Tallies::default(), Vec::new());
    for shader in shaders {
        demands.extend(measure(shader, types, cx.caps, &mut whole).demands(Some(shader.stage), names));
    }
    demands.extend(whole.demands(None, names));

    // A block that became something else has no part in these limits, and no demand on the first.
    for (kind, (_, count), size, bindings) in [
        (BlockKind::Uniform, UNIFORM_BLOCKS, MaxUniformBlockSize, MaxUniformBufferBindings),
        (BlockKind::Storage, STORAGE_BLOCKS, MaxShaderStorageBlockSize, MaxShaderStorageBufferBindings),
    ] {
        let Some((stage, _)) = demands.iter().find(|it| it.limit == count).and_then(|it| it.largest.clone())
        else {
            continue;
        };
        let blocks = || cx.reflection.blocks.iter().filter(|block| block.kind == kind);
        let sizes = blocks().map(|block| (u64::from(block.size), &block.name));
        let ends = blocks().filter_map(|block| {
            Some((u64::from(block.binding?) + u64::from(block.array_len.unwrap_or(1)), &block.name))
        });
        for (limit, greatest) in [(size, sizes.max()), (bindings, ends.max())] {
            demands.extend(greatest.map(|(amount, name)| {
                let largest = Some((stage, cx.reflection.driver_name(name).into_owned()));
                Demand { limit, stage: None, amount, largest }
            }));
        }
    }
    cx.reflection.demands = demands;
    Ok(())
}

fn measure(shader: &Shader, types: &Types, caps: &Caps, whole: &mut Tallies) -> Tallies {
    let (stage, mut own) = (shader.stage, Tallies::default());
    let mut attribute_locations = FxHashSet::default();
    let mut vertex_components = 0;
    for variable in shader.globals.iter().map(|id| &shader[*id]) {
        let (ty, storage, block) = (variable.ty, variable.storage, types.block(variable.ty));
        if stage == Stage::Geometry && storage == Storage::Out {
            vertex_components += types.contents(ty).components;
        }
        if variable.builtin().is_some_and(|builtin| !takes_room(builtin, variable, caps)) {
            continue;
        }
        let owner = (stage, block.map_or(variable.name, |id| types[id].name));
        let mut take = |(in_stage, in_all): Resource, count| {
            own.add(in_stage[stage as usize], count, owner);
            whole.add(in_all, count, owner);
        };
        match storage {
            Storage::Uniform | Storage::Buffer if block.is_some() => {
                let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element));
                let count = arrays.map(|array| u64::from(array.length.unwrap_or(1))).product();
                take(if storage == Storage::Uniform { UNIFORM_BLOCKS } else { STORAGE_BLOCKS }, count);
            }
            Storage::Uniform => {
                for_each_leaf(ty, 1, types, &mut |leaf, length, copies| match leaf {
                    Type::Sampler(_) => take(SAMPLERS, length * copies),
                    Type::Image(_) => take(IMAGES, length * copies),
                    Type::AtomicCounter => take(COUNTERS, length * copies),
                    _ => {}
                });
                own.add_values(uniform_limit(stage, caps), ty, storage, types, owner);
                if let Some(binding) = variable.qualifiers.layout.get(Key::Binding).map(u64::from) {
                    match types.base(ty) {
                        Type::Image(_) => {
                            whole.reach(MaxImageUnits, binding + types.contents(ty).components, owner)
                        }
                        Type::AtomicCounter => {
                            whole.reach(MaxAtomicCounterBufferBindings, binding + 1, owner)
                        }
                        _ => {}
                    }
                }
            }
            Storage::In if stage == Stage::Vertex && variable.builtin().is_none() => {
                let rows = types.base(ty).value().map_or(1, |value| value.rows);
                let width = types.contents(ty).components / u64::from(rows);
                // Attributes may share a location.
                let width = variable.qualifiers.layout.get(Key::Location).map_or(width, |first| {
                    (0..width).filter(|n| attribute_locations.insert(u64::from(first) + n)).count() as u64
                });
                own.add(MaxVertexAttribs, width, owner);
            }
            Storage::Shared => {
                let packing = Packing { padded: false, row_major: false };
                own.add(MaxComputeSharedMemorySize, packing.extent(ty, types).size.into(), owner);
            }
            _ if variable.is_varying(stage) => {
                let per_vertex = types.as_array(ty).filter(|_| variable.is_per_vertex(stage));
                let ty = per_vertex.map_or(ty, |array| array.element);
                own.add_values(varying_limit(variable, stage, caps), ty, storage, types, owner);
            }
            _ => {}
        }
    }
    let mut set = |limit, plain| own.0.insert(limit, Tally { plain, ..Tally::default() });
    if stage == Stage::Compute {
        let sizes =
            [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| shader.input_layout.get(key));
        let invocations = sizes.iter().flatten().fold(1, |all: u64, size| all.saturating_mul((*size).into()));
        set(MaxComputeWorkGroupInvocations, invocations);
    }
    if let Some(vertices) = shader.output_layout.get(Key::MaxVertices) {
        set(MaxGeometryTotalOutputComponents, u64::from(vertices) * vertex_components);
    }
    own
}
