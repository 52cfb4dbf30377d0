//! Supplies the compute stage.
//!
//! The shader itself has been compiled for the processor by now. This pass chooses its rung, and leaves a vertex shader
//! in its place that never draws. That has the author's uniforms and uniform blocks, so the app's program answers
//! queries and takes `glUniform*` as any other does. A sampler or an image becomes an `int` that holds its unit, since
//! the target may lack its type. Storage blocks get their binding points from the plan.

use super::stand_in;
use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::interface::move_to_link_steps::element_names;
use crate::lower::interface::reflect::leaves;
use crate::lower::rewrite::retype::{first_use, retype};
use crate::lower::{Lowered, Lowering};
use crate::plan::{BlockFeed, Conventions, LinkStep, Step};
use crate::reflection::BlockKind;
use crate::{Caps, DiagnosticKind, Feature, Polyfill, Rung, Stage};

/// Whether `program` is a compute shader that the target can't run and a polyfill can.
pub fn is_needed(program: &Program, caps: &Caps) -> bool {
    let [shader] = &program.shaders[..] else { return false };
    let is_lacking = |it: &Variable| {
        let holds = |test: fn(Type) -> bool| program.types.holds(it.ty, &test);
        it.storage == Storage::Buffer && !caps.has(Feature::StorageBuffers)
            || !caps.has(Feature::Images) && holds(|ty| matches!(ty, Type::Image(_)))
            || !caps.has(Feature::AtomicCounters) && holds(|ty| ty == Type::AtomicCounter)
    };
    shader.stage == Stage::Compute
        && caps.allows(Polyfill::CpuKernel)
        && (!caps.has(Feature::Compute) || !shader.globals_where(is_lacking).is_empty())
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if !is_needed(program, cx.caps) {
        return Ok(());
    }
    let b = &mut program.builder(0);
    check_work_group(b, cx)?;
    check_textures(b, cx)?;
    let rung = choose_rung(b, cx);
    cx.plan.rungs.insert(Feature::Compute, Rung::Polyfill(rung));
    cx.plan.add_step(Step::Kernel);
    list_storage_blocks(b, cx);
    hold_uniforms(b, cx);
    // No rasteriser follows, so there is nothing to adapt.
    (cx.stages, cx.plan.conventions) = (vec![Stage::Vertex], Conventions::Gl);
    Ok(())
}

/// The fastest rung that is right for the shader. What stands in the way of each one above it is recorded.
fn choose_rung(b: &Builder, cx: &mut Lowering) -> Polyfill {
    let ladder = cx.caps.rungs(Feature::Compute);
    for rung in ladder.filter_map(|it| if let Rung::Polyfill(rung) = it { Some(rung) } else { None }) {
        match obstacle(b, rung) {
            Some((span, cause)) => cx.obstacles.push((rung, span, cause)),
            None => return rung,
        }
    }
    Polyfill::CpuKernel
}

/// Why the shader can't take `rung`, and where that shows.
fn obstacle(b: &Builder, rung: Polyfill) -> Option<(Span, String)> {
    match rung {
        Polyfill::CpuKernel => None,
        _ => Some((b.shader.span, "that is no rung of compute shaders".into())),
    }
}

/// Refuses what a driver's linker would.
fn check_work_group(b: &Builder, cx: &Lowering) -> Lowered {
    let sides =
        [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].map(|key| b.input_layout.get(key).unwrap_or(1));
    let shared = b.globals_where(|it| it.storage == Storage::Shared);
    let size = |id: VarId| Packing { padded: false, row_major: false }.extent(b[id].ty, b.types).size;
    for (amount, what, limit) in [
        (
            sides.into_iter().fold(1, u32::saturating_mul),
            "invocations",
            Limit::MaxComputeWorkGroupInvocations,
        ),
        (
            shared.into_iter().map(size).fold(0, u32::saturating_add),
            "bytes of shared memory",
            Limit::MaxComputeSharedMemorySize,
        ),
    ] {
        let most = cx.caps.limit(limit);
        if i64::from(amount) > most {
            let message = format!("a work group has {amount} {what}, but the target's {limit} is {most}");
            return Err(Problem::error(DiagnosticKind::Limit, b.layout_span, message));
        }
    }
    Ok(())
}

/// The textures are still the driver's, so it must have each kind, or a kind that stands for it.
fn check_textures(b: &Builder, cx: &mut Lowering) -> Lowered {
    use Feature::*;
    let needs = |ty: Type, feature| {
        matches!(ty, Type::Sampler(_) | Type::Image(_)) && ty.features().any(|it| it == feature)
    };
    if let Some(span) = first_use(b, |ty| needs(ty, MultisampleImages)) {
        return Err(
            cx.unsupported(span, "a way to write the samples of an image without its own compute shaders")
        );
    }
    for feature in [
        Texture1d,
        TextureRectangle,
        Texture3d,
        TextureArrays,
        CubeMapArrays,
        TextureBuffers,
        MultisampleTextures,
        MultisampleTextureArrays,
        ExternalTextures,
    ] {
        first_use(b, |ty| needs(ty, feature)).map(|span| cx.choose(feature, span)).transpose()?;
    }
    Ok(())
}

fn list_storage_blocks(b: &Builder, cx: &mut Lowering) {
    for id in b.globals_where(|it| it.storage == Storage::Buffer) {
        let block = b.types.block(b[id].ty).expect("a buffer variable is a block");
        let names = element_names(b.names[b.types[block].name].to_owned(), b[id].ty, b.types);
        cx.plan.blocks.extend(names.into_iter().zip(0..).map(|(name, element)| BlockFeed {
            kind: BlockKind::Storage,
            name,
            binding: b[id].qualifiers.layout.get(Key::Binding).map_or(0, |first| first + element),
            uniforms: Vec::new(),
        }));
    }
}

/// Makes the shader a vertex shader that reads each of its uniforms, and does nothing else.
fn hold_uniforms(b: &mut Builder, cx: &mut Lowering) {
    let (is_named, main) = (b.named_variables(), b.main.expect("a linked stage has `main`"));
    let types = &*b.types;
    b.shader
        .retain_globals(|_, it| it.storage == Storage::Uniform && types.base(it.ty) != Type::AtomicCounter);
    b.keep_functions(0, &[main]);
    b[main].body = Some(Block::new());
    (b.stage, b.input_layout, b.span) = (Stage::Vertex, Layout::default(), b.shader.span);
    for id in b.globals.clone() {
        if b.types.block(b[id].ty).is_some() {
            // The kernel has these offsets, whatever the driver would choose.
            let layout = &mut b[id].qualifiers.layout;
            layout
                .choice(KeyKind::Packing)
                .is_none_or(|it| matches!(it, Key::Shared | Key::Packed))
                .then(|| layout.set(Key::Std140, 0));
        } else {
            start_at_units(b, cx, id);
            b[id].qualifiers.layout.retain(|key| key == Key::Location);
            b[id].qualifiers.flags = Flags::empty();
        }
        b[id].qualifiers.precision = None;
    }
    retype(b, |b, ty| {
        // A driver may keep fewer bits of a uniform that isn't `highp`.
        if let Type::Struct(id) = ty {
            b.types[id].members.iter_mut().for_each(|member| member.qualifiers.precision = None);
        }
        if ty.is_opaque() { Type::INT } else { ty }
    });
    let (uniforms, mut terms) = (b.globals.clone(), Vec::new());
    let index = b.builtin_variable("gl_VertexID", cx.caps);
    for id in uniforms.into_iter().filter(|id| is_named[id.index()]) {
        b.span = b[id].span;
        let (place, index) = (b.var(id), b.var(index));
        stand_in::read(b, place, index, &mut terms);
    }
    // A draw that glfit doesn't see has all its vertices clipped.
    let position = b.builtin_variable("gl_Position", cx.caps);
    let outside = b.constant(Type::VEC4, &[0.0, 2.0, 2.0, 1.0].map(Value::Float));
    let mut body = vec![Stmt::Expr(b.store(position, outside))];
    body.extend(stand_in::add_to_position(b, cx, terms));
    b[main].body = Some(body);
}

/// Gives a sampler or an image the units of its `layout(binding)`.
fn start_at_units(b: &Builder, cx: &mut Lowering, id: VarId) {
    let (Some(first), mut found) = (b[id].qualifiers.layout.get(Key::Binding), Vec::new()) else { return };
    leaves(b.names[b[id].name].to_owned(), b[id].ty, b.types, b.names, &mut found);
    let mut units = (first..).map(f64::from);
    cx.plan.link_steps.extend(found.into_iter().map(|leaf| LinkStep::SetUniform {
        name: leaf.path,
        ty: ValueType { scalar: Scalar::I32, columns: 1, rows: 1 },
        values: units.by_ref().take(b.types.contents(leaf.ty).components as usize).collect(),
    }));
}
