//! The capabilities that an app is shown, which may be more or less than its driver has.

use super::{Api, Caps, ContextName, Extension, Feature, GlslVersion, Limit, Limits, Profile};

impl Caps {
    /// What an app would take this context to be if it listed `extensions`. Nothing is hidden in the result.
    pub(crate) fn listing<'a>(&self, extensions: impl IntoIterator<Item = &'a str>) -> Self {
        let bare = Self {
            version: self.version,
            profile: self.profile,
            driver: self.driver.clone(),
            limits: self.limits.clone(),
            fragment_highp: self.fragment_highp,
            ..Self::minimum(self.glsl)
        };
        extensions.into_iter().fold(bare, Self::with_extension)
    }

    /// Whether glfit can show this context to an app as `version`, which it doesn't reach itself.
    pub fn can_provide(&self, version: ContextName) -> bool {
        version.can_be_provided()
            && self.version.api != Api::WebGl
            && self.glsl.at_least(140, 300)
            && (!version.glsl().es || self.glsl.es && self.allows(super::Polyfill::CpuKernel))
            && !self.is_at_least(version)
            && (version.glsl().number < 400 || self.glsl.at_least(330, super::NEVER))
            && self.needs_for(version).next().is_none()
    }

    /// The parts of `version`'s API that this context lacks, and that glfit has nothing in the place of.
    #[doc(hidden)]
    pub fn needs_for(&self, version: ContextName) -> impl Iterator<Item = super::ApiFeature> {
        let (all, shown) = (super::ApiFeature::ALL.iter().copied(), Self::named(version));
        all.filter(move |it| it.remedy() == super::Remedy::Needed && it.is_in(&shown) && !it.is_in(self))
    }

    /// Whether this is a context of `version`'s API, and no older.
    pub fn is_at_least(&self, version: ContextName) -> bool {
        self.glsl.es == version.glsl().es && self.glsl.number >= version.glsl().number
    }

    /// The context of `version` that this one is shown as, as yet with no extension. Its limits are the driver's. While a
    /// `rehearsed` version holds the driver, they are no more than that or `version` promises.
    pub(crate) fn provided_as(
        &self,
        version: ContextName,
        profile: Profile,
        rehearsed: Option<&Self>,
    ) -> Self {
        let shown = Self { profile, driver: self.driver.clone(), ..Self::named(version) };
        Self { limits: Limits::provided(self, &shown, rehearsed), ..shown }
    }

    /// This context with the limits of `device` wherever those are stricter.
    pub(crate) fn with_limits_of(self, device: &Self) -> Self {
        Self { limits: Limits::lesser(&self, device), ..self }
    }

    /// The queries that `device` answers, each with any index and this context's value.
    pub(crate) fn limit_queries(&self, device: &Self) -> Vec<((u32, Option<u32>), i64)> {
        let limits = Limit::ALL.iter().filter(|limit| limit.may_be_asked(device) && limit.may_be_asked(self));
        limits.filter_map(|limit| Some((limit.query()?, self.limit(*limit)))).collect()
    }

    /// This context held to the version `name`, as a device that stops there: without the extensions that need a
    /// later version, or that only became core in one. `core_since` tells that of the extensions that glfit
    /// doesn't know.
    pub(crate) fn held_as_device(
        &self,
        name: ContextName,
        core_since: impl Fn(&str) -> Option<GlslVersion>,
    ) -> Option<Self> {
        let mut held = self.held_in_profile(name)?;
        let (glsl, own) = (held.glsl, self.glsl);
        let is_later = |desktop, es| !glsl.at_least(desktop, es) && own.at_least(desktop, es);
        for name in held.extension_names.clone() {
            let known = Extension::from_name(&name);
            let features = Vec::from_iter(known.into_iter().flat_map(Extension::features));
            let is_gone = match known {
                // Without a window there is nothing else to draw to.
                _ if features.contains(&Feature::FramebufferObjects) => false,
                Some(known) if !known.applies_to(glsl) => known.applies_to(own),
                _ if features.is_empty() => {
                    core_since(&name).is_some_and(|it| is_later(it.number, it.number))
                }
                _ => features.iter().map(|it| it.availability()).any(|it| is_later(it.desktop, it.es)),
            };
            if is_gone {
                held.hide_extension(&name);
            }
        }
        Some(held)
    }
}
