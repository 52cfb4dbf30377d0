//! What every draw-time polyfill works from.

use crate::caps::NEVER;
use crate::plan::Helper;
use crate::runtime::gl::restore::Restore;
use crate::runtime::program::helpers::HelperValue;
use crate::runtime::store::Supplied;
use crate::runtime::{AppState, Draw, DrawError, Driver, Program};
use crate::{Feature, Polyfill, Stage};
use glow::HasContext;

/// A bound program pipeline, as far as polyfills change it.
pub(crate) trait Pipeline {
    /// Makes `glUniform*` set the uniforms of `program`.
    fn select(&self, program: glow::Program);

    /// Gives `new` the stages that `old` has.
    fn replace(&self, old: glow::Program, new: glow::Program);
}

/// One draw in progress. Its programs are in use, its driver's context is current, and the caller of
/// [`Shim::draw`](crate::Shim::draw) has promised that the native draw is safe.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub driver: &'a Driver,
    pub state: &'a dyn AppState,
    /// The program in use, or else the pipeline's, in the order of their stages. There is at least one.
    pub programs: &'a [&'a Program],
    pub pipeline: Option<&'a dyn Pipeline>,
    pub draw: &'a Draw<'a>,
}

impl<'a> Job<'a> {
    /// The program that reads the attributes.
    pub fn vertex_program(&self) -> &'a Program {
        self.programs[0]
    }

    pub fn fragment_program(&self) -> &'a Program {
        self.programs[self.programs.len() - 1]
    }

    /// Whether a stage after the vertex shader makes primitives of its own.
    pub fn makes_primitives(&self) -> bool {
        self.programs.iter().any(|it| it.has_stage(Stage::Geometry) || it.has_stage(Stage::TessEvaluation))
    }

    /// Whether flat varyings are to come from each primitive's first vertex.
    pub fn first_provokes(&self) -> bool {
        self.vertex_program().plan().first_vertex_flat
            || self.driver.store.supplied.get().provokes_first
            || self.driver.has(Feature::ProvokingVertex)
                && self.integer(glow::PROVOKING_VERTEX) == glow::FIRST_VERTEX_CONVENTION
    }

    /// Whether they are, and it is for glfit and not the driver's state to see to that.
    pub fn supplies_first_vertex(&self) -> bool {
        let plan = self.vertex_program().plan();
        let Supplied { provokes_first, shaders, .. } = self.driver.store.supplied.get();
        (plan.first_vertex_flat || plan.has_flat_outputs && provokes_first) && shaders.reshaping().is_none()
    }

    /// The vertices of lines or points that each triangle is drawn as, where the driver has no polygon mode.
    pub fn outlines(&self) -> Option<u32> {
        self.driver.store.supplied.get().shaders.outlines
    }

    /// [`SuppliedState::reshaping`](crate::plan::SuppliedState::reshaping), for this draw.
    pub fn reshaping(&self) -> Option<[u32; 2]> {
        self.driver.store.supplied.get().shaders.reshaping()
    }

    /// Whether any of the shaders uses `feature`.
    pub fn has_rung(&self, feature: Feature) -> bool {
        self.programs.iter().any(|program| program.plan().rung(feature).is_some())
    }

    /// Makes `glUniform*` set the uniforms of `program`, which is one of the job's.
    #[inline]
    pub fn select(&self, program: &Program) {
        if let Some(pipeline) = self.pipeline {
            pipeline.select(program.raw);
        }
    }

    /// Puts `new` in use in the place of `old`.
    pub fn replace(&self, old: glow::Program, new: glow::Program) {
        match self.pipeline {
            Some(pipeline) => pipeline.replace(old, new),
            // SAFETY: a job's context is current.
            None => unsafe { self.gl().use_program(Some(new)) },
        }
    }

    pub fn gl(&self) -> &'a glow::Context {
        &self.driver.gl
    }

    pub fn integer(&self, name: u32) -> u32 {
        self.state.integers(self.driver, name)[0] as u32
    }

    /// A stencil mask. A driver may report one of all ones as the largest signed integer.
    pub fn mask(&self, name: u32) -> u32 {
        Some(self.integer(name)).filter(|mask| *mask != i32::MAX as u32).unwrap_or(u32::MAX)
    }

    /// Enables `capability` until the result is dropped.
    pub fn enable(&self, capability: u32) -> Option<Restore<impl FnMut() + use<'a>>> {
        self.switch(capability, true)
    }

    /// Disables `capability` until the result is dropped.
    pub fn disable(&self, capability: u32) -> Option<Restore<impl FnMut() + use<'a>>> {
        self.switch(capability, false)
    }

    fn switch(&self, capability: u32, on: bool) -> Option<Restore<impl FnMut() + use<'a>>> {
        let gl = self.gl();
        // SAFETY: a job's context is current.
        let set = move |on| unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } };
        (self.enabled(capability) != on).then(|| {
            set(on);
            Restore(move || set(!on))
        })
    }

    /// Whether the context has queries of `target`, and one is active.
    pub fn counts(&self, target: u32) -> bool {
        let exists = match target {
            glow::SAMPLES_PASSED => self.driver.is_desktop(),
            glow::ANY_SAMPLES_PASSED => self.driver.at_least(330, 300),
            glow::ANY_SAMPLES_PASSED_CONSERVATIVE => self.driver.at_least(430, 300),
            glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN => self.driver.at_least(130, 300),
            glow::VERTICES_SUBMITTED | glow::PRIMITIVES_SUBMITTED => {
                self.driver.at_least(460, NEVER) || self.driver.lists("GL_ARB_pipeline_statistics_query")
            }
            _ => self.driver.at_least(130, NEVER) || self.driver.has(Feature::Geometry),
        };
        exists && self.state.is_querying(self.driver, target)
    }

    /// Notes that the draw takes this rung.
    pub fn uses(&self, polyfill: Polyfill) {
        let mut used = self.driver.used.get();
        used.insert(polyfill);
        self.driver.used.set(used);
    }

    /// Takes the rung `polyfill` for `feature`, unless it is hidden or can't run.
    pub fn take(&self, polyfill: Polyfill, feature: Feature) -> Result<(), DrawError> {
        if !self.driver.allowed.contains(polyfill) {
            return Err(DrawError::MissingFeature(feature));
        }
        self.uses(polyfill);
        Ok(())
    }

    pub fn enabled(&self, capability: u32) -> bool {
        self.state.enabled(self.driver, capability)
    }

    pub fn buffer(&self, binding: u32) -> Option<glow::Buffer> {
        self.state.buffer(self.driver, binding)
    }

    /// Sets a helper uniform, in each program that has it.
    #[inline]
    pub fn set(&self, helper: Helper, value: impl Into<HelperValue>) {
        let value = value.into();
        for program in self.programs {
            // SAFETY: a job's context is current, and the program takes its uniforms once it is selected.
            unsafe { program.helpers.set(self.gl(), &helper, value, || self.select(program)) }
        }
    }

    pub fn has(&self, helper: Helper) -> bool {
        self.programs.iter().any(|program| program.helpers.has(&helper))
    }

    /// What a shader reads as the base vertex. Without indices that is 0 in GL, and the first vertex in Vulkan.
    pub fn base_vertex(&self, command: &crate::DrawCommand) -> i32 {
        match (self.draw.indices, self.vertex_program().plan().conventions) {
            (None, crate::plan::Conventions::WebGpu) => command.first as i32,
            _ => command.base_vertex,
        }
    }

    /// Whether it draws to the default framebuffer, or to the object that stands for it.
    pub fn draws_to_window(&self) -> bool {
        let target = self.state.draw_framebuffer(self.driver);
        target.is_none() || target == self.driver.store.window.get().framebuffer
    }

    /// How the front and the back of polygons are drawn, or zeros where they are always filled.
    pub fn polygon_modes(&self) -> [u32; 2] {
        let extensions = ["GL_NV_polygon_mode", "GL_ANGLE_polygon_mode", "GL_WEBGL_polygon_mode"];
        if !self.driver.is_desktop() && !extensions.iter().any(|name| self.driver.lists(name)) {
            return [0; 2];
        }
        let [front, back, ..] = self.state.integers(self.driver, glow::POLYGON_MODE);
        [front as u32, back as u32]
    }

    /// Whether transform feedback would capture this draw.
    pub fn captures(&self) -> bool {
        // Where there is no query, a program that can capture is taken to do so.
        self.programs.iter().any(|program| program.has_feedback)
            && (!self.driver.can_pause_feedback() || self.is_feedback_running())
    }

    pub fn is_feedback_running(&self) -> bool {
        crate::runtime::state::is_feedback_running(self.driver, self.state)
    }

    /// Replaces `bytes` with `len` bytes from `offset` in the buffer bound to `target`, which the
    /// polyfill of `feature` needs.
    pub fn read_buffer(
        &self,
        target: u32,
        (offset, len): (usize, usize),
        bytes: &mut Vec<u8>,
        feature: Feature,
    ) -> Result<(), DrawError> {
        const PAST_THE_END: DrawError = DrawError::Invalid("the draw reads past the end of a buffer");
        let end = offset.checked_add(len).ok_or(PAST_THE_END)?;
        bytes.clear();
        if let Some(copy) = self.draw.index_copy.filter(|_| target == glow::ELEMENT_ARRAY_BUFFER) {
            bytes.extend_from_slice(copy.get(offset..end).ok_or(PAST_THE_END)?);
            return Ok(());
        }
        if end > self.state.buffer_size(self.driver, target) {
            return Err(PAST_THE_END);
        }
        bytes.resize(len, 0);
        if len == 0 || self.state.buffer_bytes(self.driver, target, offset, bytes) {
            return Ok(());
        }
        let cause = "a buffer that the draw uses can't be read back; give its indices to `Draw::index_copy`";
        Err(DrawError::Unsupported { feature, cause })
    }
}
