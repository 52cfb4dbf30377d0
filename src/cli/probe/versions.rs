//! The versions that `--provide` can give a device, and what each costs there.

use super::profile::Profile;
use super::sheets::{Row, Sheet, row};
use glfit::caps::{ApiFeature, ContextName, Limit, Remedy};
use glfit::{Caps, Feature, Rung};

/// The features of those versions whose polyfills cost something at a draw.
const AT_DRAWS: &[Feature] = &[
    Feature::Tessellation,
    Feature::Doubles,
    Feature::BaseInstance,
    Feature::CubeMapArrays,
    Feature::SampleVariables,
    Feature::SampleInterpolation,
    Feature::Compute,
    Feature::DrawIndirect,
    Feature::TextureGather,
    Feature::Geometry,
    Feature::DualSource,
    Feature::ProvokingVertex,
    Feature::ClipDistance,
    Feature::BaseVertex,
    Feature::MultiDraw,
];

/// What OpenGL ES 3.0 can't do of 3.1, beside what the table of API features has.
const REFUSED_OF_ES_31: [(&str, &str); 5] = [
    ("multisample-textures", "None can be bound or made."),
    ("stencil-texturing", "A texture with depth and stencil is sampled for its depth."),
    ("empty-framebuffers", "A framebuffer needs an attachment."),
    ("helper-invocation", "A shader that reads `gl_HelperInvocation` doesn't link."),
    ("pipeline-feedback", "Transform feedback needs a program in use, and not a pipeline."),
];

/// What a driver with `caps` lacks of `shown`.
fn costs(caps: &Caps, shown: &Caps) -> Vec<Row> {
    let features =
        AT_DRAWS.iter().copied().filter(|it| shown.has(*it)).filter_map(|it| match caps.rung(it) {
            Some(Rung::Polyfill(polyfill)) => Some(row(it, "polyfilled", polyfill.how())),
            Some(_) => None,
            None => Some(row(it, "refused", "A shader that needs it doesn't link.")),
        });
    // OpenGL ES 3.1 has rows of its own for what it shares with OpenGL 4.
    let parts = ApiFeature::ALL
        .iter()
        .filter(|it| it.is_in(shown) && !it.is_in(caps) && !(shown.glsl().es && it.is_of_gl_4()))
        .map(|it| match it.remedy() {
            Remedy::Emulated(cost) => row(it, "emulated", cost),
            Remedy::Refused(rule) => row(it, "refused", rule),
            Remedy::Needed => unreachable!("the version couldn't be provided"),
        });
    let limits = Limit::ALL.iter().filter(|it| it.falls_short(caps, shown));
    let limits = limits.map(|it| {
        row(it, "lower", format!("{}, where the version promises {}.", caps.limit(*it), shown.limit(*it)))
    });
    let refused =
        REFUSED_OF_ES_31.iter().filter(|_| shown.glsl().es).map(|(name, rule)| row(name, "refused", rule));
    features.chain(parts).chain(refused).chain(limits).collect()
}

impl Profile {
    /// The context on which `glfit run` would provide a version.
    fn lesser(&self, version: ContextName) -> &Caps {
        self.desktop.as_ref().filter(|_| !version.glsl().es).unwrap_or(&self.caps)
    }

    pub fn providable(&self) -> impl Iterator<Item = ContextName> {
        ContextName::all().filter(|version| self.lesser(*version).can_provide(*version))
    }

    /// Each version, followed by what it costs beyond the one before.
    pub fn versions(&self) -> Sheet {
        let (mut rows, mut first) = (Vec::<Row>::new(), 0);
        for version in self.providable() {
            let caps = self.lesser(version);
            let mut costs = costs(caps, &Caps::named(version));
            costs.iter_mut().for_each(|cost| cost.name.insert_str(0, "  "));
            costs.retain(|cost| rows[first..].iter().all(|earlier| earlier.name != cost.name));
            let how = match rows.len() == first {
                true => format!("on {}", caps.version()),
                false => "with the costs above too".into(),
            };
            rows.push(row(version, "provided", format!("`glfit run --provide {version}`, {how}.")));
            rows.extend(costs);
            // No later version builds on one of OpenGL ES.
            first = if version.glsl().es { rows.len() } else { first };
        }
        Sheet { title: "Versions that can be provided", rows }
    }
}
