//! The Rust door to the runtime.

#[cfg(feature = "cache")]
mod binary;
mod blocks;
mod compute;
mod fixed_function;
mod geometry;
#[cfg(not(webgl))]
mod loaded;
mod lookups;
pub mod matrices;
mod multiview;
mod state;
mod tessellation;
#[cfg(feature = "suite")]
mod unwrapped;
#[cfg(webgl)]
mod webgl;
pub mod wide;

use crate::caps::PolyfillSet;
use crate::runtime::draw::job::Job;
use crate::runtime::draw::submit;
use crate::runtime::polyfill::multiview::target::Targets;
use crate::runtime::polyfill::steps::Workspace;
use crate::runtime::{AppState, Draw, DrawError, Driver, Pending, Program, Queried};
use crate::{Caps, Diagnostics, Feature, Options, Source, Stage, Translation, translate};
use glow::HasContext;
use std::cell::RefCell;
use std::sync::Arc;

/// Links programs for one context and draws with them, polyfilling what the context lacks.
///
/// Everything else (buffers, textures, uniforms, state) stays plain GL, through [`Shim::gl`] or any
/// other binding.
///
/// ```
/// use glfit::context::{ContextRequest, Headless};
/// use glfit::glow::HasContext;
/// use glfit::{Shim, Source};
///
/// let context = Headless::open(&ContextRequest::default())?;
/// // SAFETY: the context is current, and outlives the shim.
/// let shim = unsafe { Shim::new(|name| context.proc_address(name)) }?;
/// let program = shim.program(&[
///     Source::vertex("attribute vec4 place; void main() { gl_Position = place; }"),
///     Source::fragment("uniform float patch; void main() { gl_FragColor = vec4(patch); }"),
/// ])?;
///
/// // `patch` is a keyword from GLSL 4.00 on, so the driver may know it by another name.
/// let patch = shim.uniform_location(&program, "patch").expect("the shader reads it");
/// shim.use_program(&program);
/// // SAFETY: the location is of the program in use.
/// unsafe { shim.gl().uniform_1_f32(Some(&patch), 0.5) };
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shim {
    pub(crate) driver: Driver,
    pub(crate) targets: Targets,
    pub(crate) workspace: RefCell<Workspace>,
    /// What stands in for the default vertex array, which a core profile lacks.
    vertex_array: Option<glow::VertexArray>,
}

impl Shim {
    pub(crate) fn of(driver: Driver, vertex_array: Option<glow::VertexArray>) -> Self {
        Self { driver, targets: Targets::default(), workspace: RefCell::default(), vertex_array }
    }

    /// The context's functions. Those that it has only through an extension answer to their core names.
    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.driver.gl
    }

    /// What the shim takes the context to have.
    pub fn caps(&self) -> &Caps {
        &self.driver.caps
    }

    /// Translates and links a program, with the default options.
    pub fn program(&self, sources: &[Source]) -> Result<Program, Diagnostics> {
        self.program_with(sources, &Options::default())
    }

    /// Translates and links a program. The program in use stays the same.
    pub fn program_with(&self, sources: &[Source], options: &Options) -> Result<Program, Diagnostics> {
        self.link(translate(sources, self.caps(), options)?, sources, options)
    }

    /// Links what [`translate`] made of `sources` and `options` for this shim's [`caps`](Self::caps),
    /// perhaps on another thread. Without the sources, a driver's errors give lines but don't quote them.
    pub fn link(
        &self,
        translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Result<Program, Diagnostics> {
        Pending::start(&self.driver, translation, options, |_| {})?.finish(&self.driver, sources)
    }

    /// As `glDeleteProgram`.
    pub fn delete_program(&self, program: Program) {
        self.workspace.borrow_mut().variants.forget(&self.driver, &program);
        // SAFETY: a shim's context is current.
        unsafe { self.gl().delete_program(program.raw) }
    }

    /// As `glUseProgram`, for setting uniforms.
    #[inline]
    pub fn use_program(&self, program: &Program) {
        // SAFETY: a shim's context is current.
        unsafe {
            // While transform feedback is active, the call is an error even for the program in use.
            if !program.has_feedback || self.driver.bound(glow::CURRENT_PROGRAM) != Some(program.raw) {
                self.gl().use_program(Some(program.raw));
            }
        }
        program.finish_set_up(&self.driver);
    }

    /// Puts `program` in use and draws. Any other state is left as the native call would leave it.
    ///
    /// # Safety
    ///
    /// The native draw must be safe in the context's state, which can't be checked without a query at
    /// each call. So every vertex, index and indirect command that is read must lie within its buffer or,
    /// where none is bound, at a valid address; and the shaders must stay within their buffers.
    #[inline(always)]
    pub unsafe fn draw(&self, program: &Program, draw: &Draw) -> Result<(), DrawError> {
        if program.is_direct && self.is_plain() && submit::validate(&self.driver, draw).is_ok() {
            self.driver.used.take();
            // SAFETY: a shim's context is current.
            unsafe { self.gl().use_program(Some(program.raw)) };
            if submit::whole(&self.driver, draw) {
                return Ok(());
            }
        }
        // Only this copy needs an address, so the lines above keep the draw in registers.
        // SAFETY: the caller's promise.
        unsafe { self.draw_slow(program, &{ *draw }) }
    }

    /// # Safety
    ///
    /// As [`Shim::draw`].
    #[inline(never)]
    unsafe fn draw_slow(&self, program: &Program, draw: &Draw) -> Result<(), DrawError> {
        // A restored WebGL context would take the program for a stranger's, and report an error.
        if self.driver.is_known_lost() {
            return Err(DrawError::ContextLost);
        }
        // GL would draw nothing, and report nothing.
        if !program.has_stage(Stage::Vertex) && !self.driver.has(Feature::FixedFunction) {
            return Err(DrawError::Invalid(
                "the program has no vertex shader, and this context has no fixed-function pipeline",
            ));
        }
        self.use_program(program);
        // SAFETY: the caller's promise, and the program is in use.
        let result = unsafe { self.draw_with(program, draw, &Queried) };
        if !program.helpers.is_empty() {
            // The app's next draw may be a plain one, made without the shim.
            submit::reset_parameters(self.job(&[program], draw, &Queried));
        }
        result
    }

    /// Draws with the state that the caller describes, for callers that track it. Unlike
    /// [`Shim::draw`], it leaves this draw's parameters in the program until the shim's next draw.
    ///
    /// # Safety
    ///
    /// As [`Shim::draw`], and `program` must be in use.
    #[inline(always)]
    pub unsafe fn draw_with(
        &self,
        program: &Program,
        draw: &Draw,
        state: &dyn AppState,
    ) -> Result<(), DrawError> {
        self.driver.used.take();
        submit::validate(&self.driver, draw)?;
        if program.is_plain() && self.is_plain() && submit::whole(&self.driver, draw) {
            return Ok(());
        }
        self.draw_polyfilled(self.job(&[program], &{ *draw }, state))
    }

    fn job<'a>(&'a self, programs: &'a [&'a Program], draw: &'a Draw, state: &'a dyn AppState) -> Job<'a> {
        Job { driver: &self.driver, state, programs, pipeline: None, draw }
    }

    #[inline(never)]
    pub(crate) fn draw_polyfilled(&self, job: Job) -> Result<(), DrawError> {
        self.driver.unless_lost(|| self.workspace.borrow_mut().draw(job, &self.targets))
    }

    /// Whether the shim's own state asks nothing of a draw.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.driver.store.blend_factors.get().is_none()
            & self.driver.store.advanced_equation.get().is_none()
            & !self.driver.store.fixed.is_set.get()
            & self.targets.is_empty()
            & !self.driver.store.primitives.is_followed()
            & !self.driver.is_known_lost()
    }

    /// Gives [`DrawError::ContextLost`] if the context is lost, as after a reset of the GPU.
    ///
    /// GL ignores a draw on a lost context, and asking at each would be slow. So call this once a frame.
    /// Any call that fails asks too, and once the loss is known every draw is refused. It doesn't use up
    /// the status of `glGetGraphicsResetStatus`. To go on, make a new context, shim and programs.
    pub fn check_context(&self) -> Result<(), DrawError> {
        if self.driver.is_lost() { Err(DrawError::ContextLost) } else { Ok(()) }
    }

    /// The draw-time polyfills that the latest draw took. A program's [`Plan`](crate::Plan) has the
    /// best rung of each feature, but a draw may need a lower one, or none.
    pub fn polyfills_used(&self) -> PolyfillSet {
        self.driver.used.get()
    }

    /// Deletes the GL objects that the shim made for itself. Dropping a shim makes no GL call, since
    /// its context may have gone; they then go with the context.
    pub fn destroy(self) {
        self.driver.delete_own_objects();
        if let Some(vertex_array) = self.vertex_array {
            // SAFETY: a shim's context is current, and the object is its own.
            unsafe { self.gl().delete_vertex_array(vertex_array) };
        }
    }
}
