//! A linked program as the driver's own bytes. Nothing here raises a GL error, or takes one of the app's.

use crate::caps::{Function, Workaround};
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{Program, Shim};
use crate::{Feature, Options, Translation};
use glow::{HasContext, ProgramBinary};

impl Shim {
    /// Whether the driver has binaries that can be trusted.
    pub(crate) fn has_binaries(&self, options: &Options) -> bool {
        self.driver.has(Feature::ProgramBinaries)
            && !options.enables(Workaround::NoProgramBinaries, self.caps())
    }

    /// Tells the driver, before `raw` is linked, that its binary will be asked for.
    pub(crate) fn keep_binary(&self, raw: glow::Program) {
        // OpenGL ES 2.0's extension has no such hint.
        if self.caps().entry_point(Function::ProgramParameteri).is_some() {
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.gl().program_binary_retrievable_hint(raw, true) }
        }
    }

    /// The binary of `raw`, which must be linked, on a driver that has binaries.
    pub(crate) fn binary(&self, raw: glow::Program) -> Option<ProgramBinary> {
        // SAFETY: a shim's context is current, and it has the calls.
        unsafe {
            let len = self.gl().get_program_parameter_i32(raw, glow::PROGRAM_BINARY_LENGTH);
            let mut buffer = vec![0; usize::try_from(len).ok().filter(|len| *len > 0)?];
            let (len, format) = self.driver.calls.program_binary(raw, &mut buffer);
            buffer.truncate(len);
            (len > 0).then_some(ProgramBinary { buffer, format })
        }
    }

    /// Gives `raw` a binary, and returns whether the driver took it.
    pub(crate) fn load_binary(&self, raw: glow::Program, binary: &ProgramBinary) -> bool {
        let gl = self.gl();
        // SAFETY: a shim's context is current and has the calls, and the list is as long as the driver says.
        unsafe {
            let mut formats = vec![0; gl.get_parameter_i32(glow::NUM_PROGRAM_BINARY_FORMATS).max(0) as usize];
            gl.get_parameter_i32_slice(glow::PROGRAM_BINARY_FORMATS, &mut formats);
            // Any other format would be an error.
            formats.contains(&(binary.format as i32)) && {
                gl.program_binary(raw, binary);
                gl.get_program_link_status(raw)
            }
        }
    }

    /// A new GL program from a binary that was linked with `options`, unless the driver refuses it.
    pub(crate) fn create_from_binary(
        &self,
        binary: &ProgramBinary,
        options: &Options,
    ) -> Option<glow::Program> {
        // SAFETY: a shim's context is current, and nothing else has the program.
        unsafe {
            let raw = self.gl().create_program().ok()?;
            if options.separable && self.driver.has(Feature::VaryingLocations) {
                self.driver.calls.make_separable(raw);
            }
            let is_loaded = self.load_binary(raw, binary);
            if !is_loaded {
                self.gl().delete_program(raw);
            }
            is_loaded.then_some(raw)
        }
    }

    /// Does for a program from a binary all that follows a link.
    pub(crate) fn restore(&self, raw: glow::Program, translation: Translation) -> Program {
        Program::adopt(&self.driver, raw, translation)
    }
}
