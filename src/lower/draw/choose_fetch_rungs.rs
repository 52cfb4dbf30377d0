//! Chooses the rungs of dual-source blending and of colour fetch.
//!
//! They are chosen together because both may need the destination colour, and a shader reads that in
//! one way only: its route. The plan also lists the lower rungs, which the runtime takes for
//! the draws that the best one can't get right. It then asks for a variant that has the code for them.

use crate::glsl::*;
use crate::lower::context::Route;
use crate::lower::{Lowered, Lowering};
use crate::plan::Step;
use crate::{Feature, Polyfill, Rung, Stage};
use smallvec::SmallVec;

/// Each route that is a driver's feature, best first, with the rung that it is for the other features.
const NATIVE_ROUTES: [(Route, Feature, Polyfill); 3] = [
    (Route::Coherent, Feature::FramebufferFetch, Polyfill::ExtFetch),
    (Route::Arm, Feature::FramebufferFetchArm, Polyfill::ArmFetch),
    (Route::NonCoherent, Feature::FramebufferFetchNonCoherent, Polyfill::FetchBarrier),
];
const TEXTURE_RUNGS: [Polyfill; 2] = [Polyfill::SampledTarget, Polyfill::DestinationCopy];

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if b.stage != Stage::Fragment {
        return Ok(());
    }
    let fetched = b.globals_where(|variable| variable.storage == Storage::InOut);
    let feature_of = |id: &VarId| match b[*id].qualifiers.layout.has(Key::NonCoherent) {
        true => (Feature::FramebufferFetchNonCoherent, b[*id].span),
        false => (Feature::FramebufferFetch, b[*id].span),
    };
    let mut uses: SmallVec<[(Feature, Span); 4]> = fetched.iter().map(feature_of).collect();
    uses.extend(
        b.find_builtin(BuiltinVar::LastFragColor).map(|id| (Feature::FramebufferFetchArm, b[id].span)),
    );
    let can_run_twice = || !writes_memory(b) && cx.caps.allows(Polyfill::TwoPass);
    let second = b.globals_where(|variable| variable.qualifiers.layout.has(Key::Index)).pop();
    let variant = cx.options.variant;
    let second = second.map(|id| b[id].span).or(variant.blend.map(|_| b.span));
    let second = second.filter(|_| !cx.caps.has(Feature::DualSource));
    let reads_destination = !uses.is_empty() || variant.blend.is_some_and(|blend| blend.reads_destination());
    // The first pass would change what the second fetches.
    let has_two_passes = second.is_some() && uses.is_empty() && can_run_twice();
    uses.extend(second.map(|span| (Feature::DualSource, span)));
    let Some(&(lacking, span)) = uses.iter().find(|(feature, _)| !cx.caps.has(*feature)) else {
        return Ok(());
    };

    let is_first_float = |id: &VarId| {
        let is_first =
            b[*id].qualifiers.layout.get(Key::Location) == Some(0) && b.part_count_or_one(*id) == 1;
        is_first && b.types.base(b[*id].ty).scalar() == Some(Scalar::F32)
    };
    let native = NATIVE_ROUTES.into_iter().find(|(route, _, polyfill)| {
        let suits_arm = || !variant.avoids_arm_fetch && fetched.iter().all(is_first_float);
        cx.caps.allows(*polyfill) && (*route != Route::Arm || suits_arm())
    });
    let is_upside_down = is_upside_down(b);
    let mut rungs: SmallVec<[Polyfill; 4]> = native.iter().map(|(_, _, polyfill)| *polyfill).collect();
    if native.is_none_or(|(route, ..)| route == Route::Arm) && !is_upside_down {
        rungs.extend(TEXTURE_RUNGS.into_iter().filter(|polyfill| cx.caps.allows(*polyfill)));
    }
    if has_two_passes && !rungs.contains(&Polyfill::ExtFetch) {
        rungs.push(Polyfill::TwoPass);
        rungs.sort();
    }
    let Some((best, lower)) = rungs.split_first() else {
        return Err(if is_upside_down { upside_down(cx, span) } else { cx.missing(lacking, span) });
    };
    for (feature, _) in uses {
        let own = cx.caps.native(feature).filter(|_| native.is_some_and(|(_, route, _)| route == feature));
        cx.plan.rungs.insert(feature, own.unwrap_or(Rung::Polyfill(*best)));
    }
    cx.plan.fallbacks.extend(lower);
    cx.plan.has_variants |= second.is_some() || *best == Polyfill::ArmFetch;
    cx.plan.splits |= variant.blend.is_some_and(|blend| blend.second.is_some());
    if reads_destination {
        let route = native.map_or(Route::Texture, |(route, ..)| route);
        cx.plan.splits |= matches!(route, Route::NonCoherent | Route::Texture);
        cx.plan.add_step(Step::Fetch);
        cx.route = Some(route);
    }
    Ok(())
}

/// Whether running the shader twice could show in a buffer, an image or a counter.
pub fn writes_memory(b: &Builder) -> bool {
    let usage = b.usage();
    b.globals.iter().any(|id| b[*id].storage == Storage::Buffer && usage.is_written(*id))
        || !b.find(|e| matches!(e.kind, ExprKind::Builtin(builtin, _) if builtin.has_effects())).is_empty()
}

/// Whether `gl_FragCoord` counts rows from the top, which a texture's coordinates don't.
pub fn is_upside_down(b: &Builder) -> bool {
    b.find_builtin(BuiltinVar::FragCoord).is_some_and(|id| b[id].qualifiers.layout.has(Key::OriginUpperLeft))
}

pub fn upside_down(cx: &Lowering, span: Span) -> Problem {
    cx.unsupported(span, "a way to read the destination while `gl_FragCoord` has `origin_upper_left`")
}
