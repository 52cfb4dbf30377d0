//! Dispatches, and what only compute shaders can use where the driver lacks it.

use super::Shim;
use crate::caps::Limit;
use crate::compute::{Finding, RunOptions, TexelFormat};
use crate::runtime::polyfill::compute::Groups;
use crate::runtime::store::{BufferKind, BufferRange, ON_TARGET};
use crate::runtime::{Draw, DrawError, ImageBinding, Program, Queried};
use crate::{Feature, Stage};
use glow::HasContext;

/// Compute shaders, on any rung.
impl Shim {
    /// Puts `program` in use and runs this many work groups.
    ///
    /// # Safety
    ///
    /// The shader must stay within its buffers, as for `glDispatchCompute`.
    pub unsafe fn dispatch(&self, program: &Program, [x, y, z]: [u32; 3]) -> Result<(), DrawError> {
        // SAFETY: the caller's promise. A shim's context is current, and the driver runs the shader.
        self.compute(program, Groups::Direct([x, y, z]), &mut || unsafe {
            self.gl().dispatch_compute(x, y, z)
        })
    }

    /// As [`Shim::dispatch`], with the numbers `offset` bytes into the buffer that is bound to
    /// `GL_DISPATCH_INDIRECT_BUFFER`. See [`Shim::bind_indirect_buffer`].
    ///
    /// # Safety
    ///
    /// As [`Shim::dispatch`], and the numbers must be within the context's limits.
    pub unsafe fn dispatch_indirect(&self, program: &Program, offset: usize) -> Result<(), DrawError> {
        let at = offset.try_into().map_err(|_| DrawError::Invalid("the offset must be below 2^31"))?;
        // SAFETY: as in `dispatch`. GL checks the offset against the buffer.
        self.compute(program, Groups::Indirect(offset), &mut || unsafe {
            self.gl().dispatch_compute_indirect(at)
        })
    }

    fn compute(
        &self,
        program: &Program,
        groups: Groups,
        dispatch: &mut dyn FnMut(),
    ) -> Result<(), DrawError> {
        self.require_rung(Feature::Compute)?;
        if !program.has_stage(Stage::Compute) {
            return Err(DrawError::Invalid("the program has no compute shader"));
        }
        self.use_program(program);
        self.driver.used.take();
        let (programs, nothing) = ([program], Draw::arrays(glow::POINTS, 0..0));
        let job = self.job(&programs, &nothing, &Queried);
        self.driver.unless_lost(|| self.workspace.borrow_mut().dispatch(job, &self.targets, groups, dispatch))
    }

    fn require_rung(&self, feature: Feature) -> Result<(), DrawError> {
        self.caps().rung(feature).map(drop).ok_or(DrawError::MissingFeature(feature))
    }

    /// As `glMemoryBarrier`. What a polyfill writes needs none, so this does nothing on a context without the call.
    pub fn memory_barrier(&self, barriers: u32) {
        if [Feature::Images, Feature::StorageBuffers].into_iter().any(|it| self.driver.has(it)) {
            // SAFETY: a shim's context is current, and the call comes with either feature.
            unsafe { self.gl().memory_barrier(barriers) }
        }
    }

    /// As `glBindImageTexture` on any rung. Bind `None`, or another, before deleting the texture.
    pub fn bind_image(&self, unit: u32, image: Option<ImageBinding>) -> Result<(), DrawError> {
        let is_access = |it| matches!(it, glow::READ_ONLY | glow::WRITE_ONLY | glow::READ_WRITE);
        match self.caps().limit(Limit::MaxImageUnits) {
            0 => return Err(DrawError::MissingFeature(Feature::Images)),
            units if i64::from(unit) >= units => {
                return Err(DrawError::Invalid("the unit must be below `GL_MAX_IMAGE_UNITS`"));
            }
            _ if image
                .is_some_and(|it| TexelFormat::from_gl(it.format).is_none() || !is_access(it.access)) =>
            {
                return Err(DrawError::Invalid("an image unit can't have that format, or that access"));
            }
            _ => self.driver.store.bind_image(unit, image),
        }
        if self.driver.has(Feature::Images) {
            let (level, layer) = image.map_or((0, Some(0)), |it| (it.level as i32, it.layer));
            let (access, format) = image.map_or((glow::READ_ONLY, glow::R32UI), |it| (it.access, it.format));
            let (texture, is_layered, layer) =
                (image.map(|it| it.texture), layer.is_none(), layer.unwrap_or(0) as i32);
            // SAFETY: a shim's context is current, and it has the call.
            unsafe { self.gl().bind_image_texture(unit, texture, level, is_layered, layer, access, format) };
        }
        Ok(())
    }

    /// As `glBindBufferBase` with `GL_ATOMIC_COUNTER_BUFFER`, on any rung. The buffer is as for
    /// [`Shim::bind_block_buffer`].
    pub fn bind_counter_buffer(&self, binding: u32, buffer: Option<glow::Buffer>) -> Result<(), DrawError> {
        match self.caps().limit(Limit::MaxAtomicCounterBufferBindings) {
            0 => Err(DrawError::MissingFeature(Feature::AtomicCounters)),
            points if i64::from(binding) >= points => {
                Err(DrawError::Invalid("the context has no such binding point"))
            }
            _ => {
                self.bind(
                    BufferKind::Counter,
                    binding,
                    buffer,
                    binding < self.driver.block_points(BufferKind::Counter),
                );
                Ok(())
            }
        }
    }

    /// As `glBindBuffer` with `GL_DISPATCH_INDIRECT_BUFFER` or `GL_DRAW_INDIRECT_BUFFER`, on any rung. The buffer is as
    /// for [`Shim::bind_block_buffer`].
    pub fn bind_indirect_buffer(&self, target: u32, buffer: Option<glow::Buffer>) -> Result<(), DrawError> {
        let kind = match target {
            glow::DISPATCH_INDIRECT_BUFFER => BufferKind::DispatchIndirect,
            glow::DRAW_INDIRECT_BUFFER => BufferKind::DrawIndirect,
            _ => return Err(DrawError::Invalid("that is no target of indirect commands")),
        };
        self.require_rung(kind.names().feature)?;
        self.bind(kind, ON_TARGET, buffer, self.driver.block_points(kind) > 0);
        Ok(())
    }

    fn bind(&self, kind: BufferKind, point: u32, buffer: Option<glow::Buffer>, is_drivers: bool) {
        let range = buffer.map(BufferRange::whole);
        match is_drivers {
            // SAFETY: the driver has this binding point.
            true => unsafe { self.driver.bind_block(kind, point, range) },
            false => self.driver.store.bind_block(kind, point, range),
        }
    }

    /// Sets how the processor runs the compute shaders that the driver can't. To check a shader that it can, hide
    /// [`Feature::Compute`] from the shim.
    pub fn set_kernel_options(&self, options: RunOptions) {
        self.driver.store.kernel_options.replace(options);
    }

    /// What the checker has found since this was last called, with each kind of mistake once for each line.
    pub fn take_findings(&self) -> Vec<Finding> {
        self.driver.store.findings.take()
    }
}
