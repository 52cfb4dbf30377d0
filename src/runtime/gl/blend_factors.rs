//! The factors of blending.

use glow::{ONE_MINUS_SRC1_ALPHA, ONE_MINUS_SRC1_COLOR, SRC_ALPHA_SATURATE, SRC1_ALPHA, SRC1_COLOR};

/// The arguments of `glBlendFuncSeparate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct BlendFactors {
    pub source_rgb: u32,
    pub destination_rgb: u32,
    pub source_alpha: u32,
    pub destination_alpha: u32,
}

impl BlendFactors {
    /// The same factors for RGB and for alpha, as `glBlendFunc` sets them.
    pub const fn new(source: u32, destination: u32) -> Self {
        Self::from_array([source, destination, source, destination])
    }

    pub(crate) const fn from_array(
        [source_rgb, destination_rgb, source_alpha, destination_alpha]: [u32; 4],
    ) -> Self {
        Self { source_rgb, destination_rgb, source_alpha, destination_alpha }
    }

    pub(crate) const fn to_array(self) -> [u32; 4] {
        [self.source_rgb, self.destination_rgb, self.source_alpha, self.destination_alpha]
    }

    /// Whether one of them came with dual-source blending, as `SRC_ALPHA_SATURATE` for the destination did.
    pub(crate) fn is_extended(self) -> bool {
        self.has_second_source()
            || [self.destination_rgb, self.destination_alpha].contains(&SRC_ALPHA_SATURATE)
    }

    pub(crate) fn has_second_source(self) -> bool {
        let second = [SRC1_COLOR, SRC1_ALPHA, ONE_MINUS_SRC1_COLOR, ONE_MINUS_SRC1_ALPHA];
        self.to_array().iter().any(|factor| second.contains(factor))
    }
}
