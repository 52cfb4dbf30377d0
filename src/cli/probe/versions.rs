//! The versions that `--provide` can give a device, and what each costs there.

use super::profile::Profile;
use super::sheets::{Row, Sheet, row};
use glfit::caps::{ApiFeature, ContextName, Limit, Remedy};
use glfit::{Caps, Feature, Rung};

/// The features of those versions whose polyfills cost something at a draw.
const AT_DRAWS: [Feature; 6] = [
    Feature::Geometry,
    Feature::DualSource,
    Feature::ProvokingVertex,
    Feature::ClipDistance,
    Feature::BaseVertex,
    Feature::MultiDraw,
];

/// What a driver with `caps` lacks of `shown`.
fn costs(caps: &Caps, shown: &Caps) -> Vec<Row> {
    let features = AT_DRAWS.into_iter().filter(|it| shown.has(*it)).filter_map(|it| match caps.rung(it) {
        Some(Rung::Polyfill(polyfill)) => Some(row(it, "polyfilled", polyfill.how())),
        Some(_) => None,
        None => Some(row(it, "refused", "Its polyfill is hidden or broken.")),
    });
    let parts =
        ApiFeature::ALL.iter().filter(|it| it.is_in(shown) && !it.is_in(caps)).map(|it| match it.remedy() {
            Remedy::Emulated(cost) => row(it, "emulated", cost),
            Remedy::Refused(rule) => row(it, "refused", rule),
        });
    let limits = Limit::ALL.iter().filter(|it| it.falls_short(caps, shown));
    let limits = limits.map(|it| {
        row(it, "lower", format!("{}, where the version promises {}.", caps.limit(*it), shown.limit(*it)))
    });
    features.chain(parts).chain(limits).collect()
}

impl Profile {
    /// The context on which `glfit run` would provide a version.
    fn lesser(&self) -> &Caps {
        self.desktop.as_ref().unwrap_or(&self.caps)
    }

    pub fn providable(&self) -> impl Iterator<Item = ContextName> {
        ContextName::all().filter(|version| self.lesser().can_provide(*version))
    }

    /// Each version, followed by what it costs beyond the one before.
    pub fn versions(&self) -> Sheet {
        let (caps, mut rows) = (self.lesser(), Vec::<Row>::new());
        for version in self.providable() {
            let mut costs = costs(caps, &Caps::named(version));
            costs.iter_mut().for_each(|cost| cost.name.insert_str(0, "  "));
            costs.retain(|cost| rows.iter().all(|earlier| earlier.name != cost.name));
            let how = match rows.is_empty() {
                true => format!("on {}", caps.version()),
                false => "with the costs above too".into(),
            };
            rows.push(row(version, "provided", format!("`glfit run --provide {version}`, {how}.")));
            rows.extend(costs);
        }
        Sheet { title: "Versions that can be provided", rows }
    }
}
