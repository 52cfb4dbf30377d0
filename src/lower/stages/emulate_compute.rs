//! Supplies the compute stage.
//!
//! The shader itself has been compiled for the processor by now. This pass chooses its rung, and leaves a [`holder`] in
//! its place. On a rung that draws, each pass is a variant, which [`kernel`] makes.

use super::{holder, kernel};
use crate::caps::Limit;
use crate::glsl::*;
use crate::lower::rewrite::retype::first_use;
use crate::lower::{Lowered, Lowering};
use crate::plan::{Conventions, Pass, Step};
use crate::{Caps, DiagnosticKind, Feature, Polyfill, Stage};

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
    b.span = b.shader.span;
    holder::settle_blocks(b, cx);
    if let Some(analysis) = kernel::choose_rung(b, cx).filter(|_| cx.options.variant.pass != Pass::Whole) {
        // No picture follows, so there is nothing to adapt.
        cx.plan.conventions = Conventions::Gl;
        return kernel::make_pass(program, cx, &analysis);
    }
    cx.plan.add_step(Step::Kernel);
    holder::make(b, cx);
    Ok(())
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
