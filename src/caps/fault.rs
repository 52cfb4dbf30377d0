//! What `glfit probe --verify` found broken on a driver, and how a [`Caps`] avoids it.

use super::{Caps, Driver, Feature, Polyfill, Rung, Workaround};
use serde::{Deserialize, Serialize};

/// A rung that doesn't work on some driver.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fault {
    /// The feature.
    pub feature: Feature,
    /// The way of providing it that fails.
    pub rung: Rung,
    /// The workarounds with which it works. If there are none, the rung isn't used.
    #[serde(default)]
    pub workarounds: Vec<Workaround>,
}

impl Driver {
    /// Whether both are one release of one driver on one GPU, whatever their contexts' versions.
    fn is_same_as(&self, other: &Self) -> bool {
        let release = self.release();
        (&self.vendor, &self.renderer) == (&other.vendor, &other.renderer)
            && (self.version == other.version || (!release.is_empty() && release == other.release()))
    }
}

impl Caps {
    /// What is known to be broken here, and is avoided.
    #[doc(hidden)]
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Turns on the workarounds for `fault`, or else gives its rung up, so that the next one down
    /// runs or the feature is refused.
    #[doc(hidden)]
    pub fn avoid(&mut self, fault: &Fault) {
        if fault.workarounds.is_empty() && fault.rung.is_native() {
            self.hide_feature(fault.feature);
        }
        if !self.faults.contains(fault) {
            self.faults.push(fault.clone());
        }
    }

    /// This context, avoiding the faults in a profile from `glfit probe --verify --json`. A profile of
    /// another driver, or of another release of this one, changes nothing.
    pub fn avoiding(mut self, verified: &Self) -> Self {
        if self.driver().zip(verified.driver()).is_some_and(|(own, other)| own.is_same_as(other)) {
            verified.faults.iter().for_each(|fault| self.avoid(fault));
        }
        self
    }

    /// The features for which `polyfill` has been given up.
    pub(super) fn broken_by(&self, polyfill: Polyfill) -> impl Iterator<Item = Feature> {
        let is_it =
            move |fault: &&Fault| fault.rung == Rung::Polyfill(polyfill) && fault.workarounds.is_empty();
        self.faults.iter().filter(is_it).map(|fault| fault.feature)
    }
}
