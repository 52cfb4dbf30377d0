//! Supplies the compute stage.
//!
//! The shader itself has been compiled for the processor by now. This pass chooses its rung, and leaves a [`holder`] in
//! its place.

use super::holder;
use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::rewrite::retype::first_use;
use crate::lower::{Lowered, Lowering};
use crate::plan::Step;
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
    holder::make(b, cx);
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
