//! The runtime as the wrapped loader uses it: the app makes the GL objects, and makes the calls.

use crate::runtime::polyfill::blend::dual_source;
use crate::runtime::polyfill::textures::{self, Locations};
use crate::runtime::program::helpers::Helpers;
use crate::runtime::program::link::{self, Linking};
use crate::runtime::{
    AppState, BlendFactors, Draw, DrawCommand, DrawError, Driver, IndexType, Program, Shim,
};
use crate::{Diagnostics, Feature, Options, Polyfill, Source, Translation};
use glow::HasContext;
use std::num::NonZeroU32;

impl Shim {
    pub(crate) fn driver(&self) -> &Driver {
        &self.driver
    }

    /// As [`Caps::has`](crate::Caps::has), and quick enough for a draw.
    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.driver.has(feature)
    }

    /// As [`Shim::link`], in a program with no shaders attached, which is never deleted.
    pub(crate) fn link_into(
        &self,
        raw: glow::Program,
        translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Result<Program, Diagnostics> {
        let captures_positions = translation.plan.supports(Polyfill::DisjointBatches);
        let linked = Linking::start(&self.driver, raw, translation, options)?.finish(&self.driver, sources);
        if captures_positions {
            // The app may link the same program again, with other shaders.
            // SAFETY: a shim's context is current, and has transform feedback.
            unsafe { self.gl().transform_feedback_varyings(raw, &[], glow::INTERLEAVED_ATTRIBS) };
        }
        linked
    }

    /// Takes over a program that is linked already. Without one it is the fixed-function pipeline, whose
    /// translation has nothing but rungs.
    pub(crate) fn adopt(&self, raw: Option<glow::Program>, translation: Translation) -> Program {
        if let Some(raw) = raw {
            return link::adopt(&self.driver, raw, translation);
        }
        let raw = glow::NativeProgram(NonZeroU32::MAX);
        // SAFETY: with nothing in the plan to find, no call is made.
        let (helpers, texture_locations) = unsafe {
            (Helpers::find(self.gl(), raw, &[]), Locations::find(self.gl(), raw, &translation.plan))
        };
        Program {
            raw,
            translation,
            helpers,
            texture_locations,
            feeds: Vec::new(),
            immediates: Vec::new(),
            attribute_locations: Vec::new(),
            has_feedback: false,
            has_seamless_cubes: false,
            is_plain: true,
            is_direct: false,
        }
    }

    /// Does what `program`, which is in use, needs before a dispatch.
    pub(crate) fn prepare_dispatch(&self, program: &Program, state: &dyn AppState) -> Result<(), DrawError> {
        textures::refresh(&self.driver, state, program)
    }

    /// What the driver holds while the app's factors are `factors`.
    pub(crate) fn factors_in_driver(&self, factors: BlendFactors) -> BlendFactors {
        if self.lacks_factors(factors) { dual_source::PLACEHOLDER } else { factors }
    }

    pub(crate) fn is_clip_distance_enabled(&self, index: u32) -> bool {
        self.clip_enables.get().unbounded_shr(index) & 1 != 0
    }
}

impl Program {
    /// Whether its plan asks nothing of a draw.
    pub(crate) fn is_plain(&self) -> bool {
        self.is_plain
    }
}

impl Draw<'_> {
    pub(crate) fn one(mode: u32, indices: Option<IndexType>, command: DrawCommand) -> Self {
        Self { command, ..indices.map_or(Self::arrays(mode, 0..0), |ty| Self::indexed(mode, ty, 0..0)) }
    }
}
