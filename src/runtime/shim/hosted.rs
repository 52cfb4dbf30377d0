//! The runtime as the wrapped loader uses it: the app makes the GL objects, and makes the calls.

use crate::runtime::polyfill::blend::dual_source;
use crate::runtime::program::link::Linking;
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
        match raw {
            Some(raw) => Program::adopt(&self.driver, raw, translation),
            None => Program::unlinked(glow::NativeProgram(NonZeroU32::MAX), translation),
        }
    }

    /// Runs `dispatch` with `program`, which is in use.
    pub(crate) fn dispatch_with(
        &self,
        program: &Program,
        state: &dyn AppState,
        dispatch: &mut dyn FnMut(),
    ) -> Result<(), DrawError> {
        let nothing = Draw::arrays(glow::POINTS, 0..0);
        self.workspace.borrow_mut().dispatch(self.job(&[program], &nothing, state), &self.targets, dispatch)
    }

    pub(crate) fn prepare_opaque(&self, program: &Program, state: &dyn AppState) -> Result<bool, DrawError> {
        let nothing = Draw::arrays(glow::POINTS, 0..0);
        self.workspace.borrow_mut().prepare_opaque(self.job(&[program], &nothing, state), &self.targets)
    }

    pub(crate) fn lacks_factors(&self, factors: BlendFactors) -> bool {
        dual_source::lacks_factors(&self.driver, factors)
    }

    /// What the driver holds while the app's factors are `factors`.
    pub(crate) fn factors_in_driver(&self, factors: BlendFactors) -> BlendFactors {
        if self.lacks_factors(factors) { dual_source::PLACEHOLDER } else { factors }
    }

    pub(crate) fn is_clip_distance_enabled(&self, index: u32) -> bool {
        self.driver.store.clip_enables.get().unbounded_shr(index) & 1 != 0
    }
}

impl Draw<'_> {
    pub(crate) fn one(mode: u32, indices: Option<IndexType>, command: DrawCommand) -> Self {
        Self { command, ..indices.map_or(Self::arrays(mode, 0..0), |ty| Self::indexed(mode, ty, 0..0)) }
    }
}
