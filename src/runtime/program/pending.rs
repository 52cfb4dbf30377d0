//! A new program that the driver is still working on.

use super::link::{Linking, not_created};
use crate::runtime::{Driver, Program};
use crate::{Diagnostics, Feature, Options, Source, Translation};
use glow::HasContext;

/// Owns its GL program until it is finished, and deletes it on any failure.
pub(crate) struct Pending {
    raw: glow::Program,
    linking: Linking,
}

impl Pending {
    /// Hands everything to the driver and asks nothing back. `prepare` gets the empty program.
    pub fn start(
        driver: &Driver,
        translation: Translation,
        options: &Options,
        prepare: impl FnOnce(glow::Program),
    ) -> Result<Self, Diagnostics> {
        // SAFETY: a driver's context is current.
        let raw = unsafe { driver.gl.create_program() }.map_err(|cause| not_created(driver, cause))?;
        prepare(raw);
        let linking = Linking::start(driver, raw, translation, options);
        Ok(Self { raw, linking: linking.inspect_err(|_| delete(driver, raw))? })
    }

    /// False while [`Self::finish`] is known to have to wait.
    pub fn is_ready(&self, driver: &Driver) -> bool {
        // SAFETY: a driver's context is current, and it has the query.
        let is_complete = || unsafe { driver.gl.get_program_completion_status(self.raw) };
        // Not every driver says, as it should, that all is complete on a lost context.
        !driver.has(Feature::ParallelCompile) || is_complete() || driver.is_lost()
    }

    /// Waits for the driver's verdict. `sources` supply the text that errors quote.
    pub fn finish(self, driver: &Driver, sources: &[Source]) -> Result<Program, Diagnostics> {
        self.linking.finish(driver, sources).inspect_err(|_| delete(driver, self.raw))
    }

    /// Deletes the program and its shaders without waiting.
    pub fn cancel(self, driver: &Driver) {
        // SAFETY: a driver's context is current.
        unsafe { self.linking.delete_shaders(&driver.gl) };
        delete(driver, self.raw);
    }
}

fn delete(driver: &Driver, raw: glow::Program) {
    // SAFETY: a driver's context is current, and nothing else has the program.
    unsafe { driver.gl.delete_program(raw) }
}
