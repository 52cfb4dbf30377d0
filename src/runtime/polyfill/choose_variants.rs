//! Chooses the form of each program that a draw needs, and puts it in use for the length of the draw.

use super::blend::dual_source::Blending;
use super::fetch::destination;
use super::{depth, fixed_function};
use crate::Feature;
use crate::caps::Profile;
use crate::plan::{Pass, Step, SuppliedState, Variant};
use crate::runtime::draw::flat_lines;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::draw_call::Commands;
use crate::runtime::gl::restore::Restore;
use crate::runtime::program::variants::Variants;
use crate::runtime::{DrawError, Program};
use glow::HasContext;
use smallvec::SmallVec;
use std::cell::RefCell;

/// A capability of the compatibility profile, which glow leaves out.
const LINE_STIPPLE: u32 = 0x0B24;

/// For each of the job's programs, the variant that draws in its place, if any.
pub(crate) type Choice = SmallVec<[Option<Variant>; 5]>;

/// What the draw needs of the program that has the fragment shader.
fn for_fragments(job: Job, blending: Option<&Blending>, pass: Pass) -> Result<Variant, DrawError> {
    let plan = job.fragment_program().plan();
    let blend = blending.map(Blending::in_shader);
    let mut supplied = job.driver.store.supplied.get().shaders;
    // The pass that captured the vertices has read the attributes.
    if pass != Pass::Whole {
        (supplied.bgra_attributes, supplied.offsets_instances) = Default::default();
    }
    let blend_reads = blend.is_some_and(|blend| blend.reads_destination());
    let avoids_arm_fetch = (blend_reads || supplied.merge.is_some() || plan.steps.contains(&Step::Fetch))
        && destination::must_avoid_arm(job);
    let is_coherent =
        job.driver.has(Feature::FramebufferFetch) || job.driver.has(Feature::FramebufferFetchArm);
    let may_split = !job.draw.no_overlap
        && (plan.splits
            || avoids_arm_fetch
            || blending.is_some_and(Blending::has_two_passes)
            || blend_reads && !is_coherent);
    let skips_primitives = may_split
        && matches!(job.draw.mode, glow::LINE_STRIP | glow::LINE_LOOP)
        && job.driver.caps.profile() == Profile::Compatibility
        && !job.makes_primitives()
        && job.enabled(LINE_STIPPLE);
    let fixed = fixed_function::variant(job);
    fixed_function::check(job, fixed)?;
    let overrides_flat = flat_lines::are_drawn(job) || fixed.is_flat && flat_lines::would_be_drawn(job);
    let writes_depth = depth::rate(job)?;
    Ok(Variant {
        blend,
        avoids_arm_fetch,
        is_split: may_split,
        skips_primitives,
        writes_depth,
        overrides_flat,
        pass,
        sampling: job.driver.store.sampling.variant.get(),
        supplied,
        fixed,
    })
}

pub(crate) fn choose(job: Job, blending: Option<&Blending>, pass: Pass) -> Result<Choice, DrawError> {
    let fragment = for_fragments(job, blending, pass)?;
    let is_single = matches!(job.draw.commands, Commands::One) && !job.draw.command.is_instanced();
    let each = job.programs.iter().map(|program| {
        if std::ptr::eq(*program, job.fragment_program()) {
            // A shader that splits a draw knows that it does.
            return Variant { is_split: false, ..fragment };
        }
        // The driver's own numbers start again in each piece. Of shaders that glfit hasn't read, any may use them.
        let counts = program.translation.inputs.is_none()
            || [Feature::InstanceId, Feature::DrawParameters]
                .iter()
                .any(|it| program.plan().rung(*it).is_some());
        Variant { is_split: fragment.is_split && counts && !is_single, ..Variant::default() }
    });
    Ok(each.zip(job.programs).map(|(variant, program)| substitute(job, program, variant)).collect())
}

/// What a `pass` that reaches no fragment shader needs.
pub(crate) fn for_pass(job: Job, pass: Pass) -> Variant {
    let mut variant =
        Variant { pass, sampling: job.driver.store.sampling.variant.get(), ..Variant::default() };
    variant.fixed = fixed_function::variant(job);
    if let Pass::Capture(_) | Pass::PatchVertices(_) = pass {
        let SuppliedState { bgra_attributes, offsets_instances, outlines, .. } =
            job.driver.store.supplied.get().shaders;
        // The triangles that are outlined come after tessellation.
        let outlines = outlines.filter(|_| matches!(pass, Pass::Capture(_)));
        variant.supplied = SuppliedState { bgra_attributes, offsets_instances, outlines, ..variant.supplied };
        variant.supplied.clipping =
            job.driver.store.supplied.get().shaders.clipping.filter(|_| matches!(pass, Pass::Capture(_)));
        variant.is_split = true;
    }
    variant
}

/// What draws in the place of `program`, if anything, when `variant` is needed.
pub(crate) fn substitute(job: Job, program: &Program, variant: Variant) -> Option<Variant> {
    // Transform feedback would have to be paused for a mere copy.
    (variant != Variant::default() || !program.is_open_to(job.driver) && !job.captures()).then_some(variant)
}

/// Runs `draw` with the `choice` in use, and with the app's uniforms in it.
pub(crate) fn with_variants(
    job: Job,
    variants: &mut Variants,
    choice: &Choice,
    draw: &mut dyn FnMut(Job) -> Result<(), DrawError>,
) -> Result<(), DrawError> {
    let replaced = RefCell::new(SmallVec::<[(glow::Program, glow::Program); 5]>::new());
    let _programs =
        Restore(|| replaced.borrow().iter().for_each(|(original, own)| job.replace(*own, *original)));
    for (original, variant) in job.programs.iter().zip(choice) {
        let Some(variant) = variant else { continue };
        let linked = variants.get_or_link(job.driver, original, *variant)?;
        job.replace(original.raw, linked.program.raw);
        replaced.borrow_mut().push((original.raw, linked.program.raw));
        job.select(&linked.program);
        // SAFETY: the variant is in use and selected.
        unsafe { linked.mirror(job.driver, original) };
    }
    let chosen = job.programs.iter().zip(choice);
    let programs: SmallVec<[&Program; 5]> = chosen
        .map(|(original, variant)| variant.and_then(|it| variants.get(original, it)).unwrap_or(original))
        .collect();
    draw(Job { programs: &programs, ..job })
}

/// Has the app's own programs capture the draw's vertices by `capture`, with the rasteriser off; and pauses
/// transform feedback until the result is dropped. No other program can be put in use while it runs.
pub(crate) fn capture_first<'a>(
    job: Job<'a>,
    capture: &mut dyn FnMut() -> Result<(), DrawError>,
) -> Result<Restore<impl FnMut() + use<'a>>, DrawError> {
    let refuse = |cause: &str| Err(DrawError::Variant(cause.into()));
    if !job.driver.can_pause_feedback() {
        return refuse("transform feedback is active, and this context can't pause it");
    } else if job.counts(glow::PRIMITIVES_GENERATED) {
        return refuse("transform feedback is active, and the query would count the primitives twice");
    }
    let discard = job.enable(glow::RASTERIZER_DISCARD);
    capture()?;
    drop(discard);
    // SAFETY: a job's context is current, and it has the calls.
    unsafe {
        job.gl().pause_transform_feedback();
        Ok(Restore(move || job.gl().resume_transform_feedback()))
    }
}
