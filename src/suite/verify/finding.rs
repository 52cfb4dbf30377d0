//! What verification says of one rung.

use crate::caps::{Fault, Workaround};
use crate::{Feature, Rung};
use serde::{Deserialize, Serialize};
use std::fmt;

/// How a rung behaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    /// It drew what it should.
    Works,
    /// It drew something else, or the driver refused a valid shader or call.
    Wrong,
    /// The driver ended the process.
    Crashed,
    /// It didn't finish in time.
    Hung,
    /// No test could run on it.
    Untested,
}

impl Behaviour {
    /// Every behaviour.
    pub const ALL: [Self; 5] = [Self::Works, Self::Wrong, Self::Crashed, Self::Hung, Self::Untested];

    /// Whether the rung is broken.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Works | Self::Untested)
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["works", "wrong", "crashed", "hung", "untested"][*self as usize])
    }
}

/// One rung of one feature, tried on a driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The feature.
    pub feature: Feature,
    /// The way in which it was provided.
    pub rung: Rung,
    /// How it behaved. The driver's own form is tried with no workaround.
    pub result: Behaviour,
    /// For a fault, the workarounds with which it works.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub workarounds: Vec<Workaround>,
    /// The test, by its path in the folder of tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// What went wrong, with the driver's log; or why it is untested.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// For a fault, the shaders that the driver was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shaders: Vec<String>,
    /// What was drawn, as a PNG file.
    #[serde(skip)]
    pub picture: Option<Vec<u8>>,
    /// The PNG file that it failed to match.
    #[serde(skip)]
    pub reference: Option<Vec<u8>>,
}

impl Finding {
    pub(super) fn untested(feature: Feature, rung: Rung, message: String) -> Self {
        Self {
            feature,
            rung,
            result: Behaviour::Untested,
            workarounds: Vec::new(),
            test: None,
            message,
            shaders: Vec::new(),
            picture: None,
            reference: None,
        }
    }

    /// What a [`Caps`](crate::Caps) must [avoid](crate::Caps::avoid), if anything.
    pub fn fault(&self) -> Option<Fault> {
        let Self { feature, rung, .. } = *self;
        self.result.is_fault().then(|| Fault { feature, rung, workarounds: self.workarounds.clone() })
    }
}
