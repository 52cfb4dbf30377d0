//! Dual-source blending on a context that lacks it.
//!
//! The shader either does the whole blend, reading the destination as framebuffer fetch does, or
//! feeds the blender in the passes that [`blend`] plans.

use super::codes::Codes;
use super::passes::{self, Blend, BlendFactors, Pass};
use crate::caps::{NEVER, Profile};
use crate::plan::Helper;
use crate::runtime::draw::job::{Job, Restore};
use crate::runtime::draw::primitives;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::fetch::destination;
use crate::runtime::{AppState, AttachmentFormat, DrawError, Driver, Queried, Shim};
use crate::{Feature, Polyfill};
use glow::HasContext;

/// What the driver holds while the app's factors are ones that it lacks. Nobody blends like this, so
/// any other value shows that the app has since set factors without the shim.
pub(crate) const PLACEHOLDER: BlendFactors = BlendFactors::from_array([
    glow::ONE_MINUS_CONSTANT_ALPHA,
    glow::ONE_MINUS_DST_COLOR,
    glow::SRC_ALPHA_SATURATE,
    glow::ONE_MINUS_CONSTANT_COLOR,
]);

/// The factors and the equations that the driver has for draw buffer 0.
pub(crate) fn blender(driver: &Driver, state: &dyn AppState) -> (BlendFactors, [u32; 2]) {
    let equations = [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA];
    (driver_factors(driver, state), equations.map(|name| state.integers(driver, name)[0] as u32))
}

/// A capability of the compatibility profile, which glow leaves out.
pub(crate) const ALPHA_TEST: u32 = 0x0BC0;

fn driver_factors(driver: &Driver, state: &dyn AppState) -> BlendFactors {
    let names = [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA];
    BlendFactors::from_array(names.map(|name| state.integers(driver, name)[0] as u32))
}

/// Blend factors.
impl Shim {
    /// As `glBlendFuncSeparate`, with the `SRC1` factors on any context. Other factors may be set
    /// through GL as well as here.
    pub fn blend_func(&self, factors: BlendFactors) -> Result<(), DrawError> {
        if !factors.to_array().into_iter().all(passes::is_factor) {
            return Err(DrawError::Invalid("one of the values is no blend factor"));
        }
        let is_polyfilled = self.lacks_factors(factors);
        if is_polyfilled && self.caps().rung(Feature::DualSource).is_none() {
            return Err(DrawError::MissingFeature(Feature::DualSource));
        }
        self.second_source.set(is_polyfilled.then_some(factors));
        let [a, b, c, d] = if is_polyfilled { PLACEHOLDER } else { factors }.to_array();
        // SAFETY: a shim's context is current.
        unsafe { self.gl().blend_func_separate(a, b, c, d) };
        Ok(())
    }

    /// Whether the driver can't be given `factors`. OpenGL ES 3.0 lacks only those of the second source.
    pub(crate) fn lacks_factors(&self, factors: BlendFactors) -> bool {
        let is_new = if self.driver.at_least(NEVER, 300) {
            factors.has_second_source()
        } else {
            factors.is_extended()
        };
        is_new && !self.driver.has(Feature::DualSource)
    }

    /// The blend factors that the app last set, here or through GL.
    pub fn blend_factors(&self) -> BlendFactors {
        self.polyfilled_factors(&Queried).unwrap_or_else(|| driver_factors(&self.driver, &Queried))
    }

    /// The app's factors, if the driver doesn't have them.
    pub(crate) fn polyfilled_factors(&self, state: &dyn AppState) -> Option<BlendFactors> {
        let factors = self.second_source.get().filter(|_| driver_factors(&self.driver, state) == PLACEHOLDER);
        self.second_source.set(factors);
        factors
    }
}

fn refuse<T>(cause: &'static str) -> Result<T, DrawError> {
    Err(DrawError::Unsupported { feature: Feature::DualSource, cause })
}

/// What the shader and the blender are told for one pass.
type Setting = (Codes, [Blend; 2]);

/// A draw's blending. The app's blend state is put back on drop.
pub(crate) struct Blending<'a> {
    job: Job<'a>,
    first: Setting,
    /// The second pass, with the depth and stencil masks that only it may write through.
    second: Option<(Setting, WriteMasks)>,
    in_shader: bool,
    equations: [u32; 2],
}

impl<'a> Blending<'a> {
    /// Chooses how to blend with `factors`, unless the draw doesn't blend.
    pub fn plan(job: Job<'a>, factors: BlendFactors) -> Result<Option<Self>, DrawError> {
        let Some(buffer) = job.enabled(glow::BLEND).then(|| job.colour_buffer(0)).flatten() else {
            return Ok(None);
        };
        let format = buffer.attachment.format;
        let has_logic_op = job.driver.at_least(0, NEVER) && job.enabled(glow::COLOR_LOGIC_OP);
        let (_, equations) = blender(job.driver, job.state);
        let has_factors = equations.into_iter().all(passes::is_basic);
        if format.is_integer() || has_logic_op || !has_factors {
            return Ok(None);
        }
        let plan = job.program.plan();
        if !plan.polyfills(Feature::DualSource) {
            if !factors.has_second_source() {
                return refuse(
                    "`GL_SRC_ALPHA_SATURATE` as a destination factor needs a program with a second source",
                );
            }
            return Err(DrawError::Invalid(
                "on this context, these blend factors need a program with a second source",
            ));
        }
        if job.has_several_colour_buffers() {
            return Err(DrawError::Invalid("dual-source blending takes only one draw buffer"));
        }
        if uses_alpha_before_blending(job) {
            return refuse(
                "smoothing, the alpha test, alpha-to-coverage or alpha-to-one would get the blended alpha",
            );
        }

        let blends = [
            Blend {
                source: factors.source_rgb,
                destination: factors.destination_rgb,
                equation: equations[0],
            },
            Blend {
                source: factors.source_alpha,
                destination: factors.destination_alpha,
                equation: equations[1],
            }
            .of_alpha(),
        ];
        let has_coherent_fetch = plan.supports(Polyfill::ExtFetch) || destination::suits_arm(job, format);
        let passes = match by_passes(job, blends, format) {
            _ if has_coherent_fetch => None,
            Ok(passes) => Some(passes),
            Err(_) if destination::can_read_colour(job) => None,
            Err(cause) => return refuse(cause),
        };
        if passes.is_some() {
            job.uses(Polyfill::TwoPass);
        }
        let (first, second) = passes.unwrap_or((Pass::whole(blends), None));
        let least = match format.component_type {
            glow::FLOAT => None,
            glow::SIGNED_NORMALIZED => Some(-1.0),
            _ => Some(0.0),
        };
        if passes.is_none() {
            let constant = job.state.floats(job.driver, glow::BLEND_COLOR);
            job.set(Helper::BlendConstant, constant.map(|it| least.map_or(it, |least| it.clamp(least, 1.0))));
        }
        let setting = |pass: Pass| (Codes::new(pass.shader, least), pass.blender);
        let second = second.map(|pass| (setting(pass), WriteMasks::read(job)));
        Ok(Some(Self { job, first: setting(first), second, in_shader: passes.is_none(), equations }))
    }

    /// Whether the shader reads the destination colour.
    pub fn is_in_shader(&self) -> bool {
        self.in_shader
    }

    /// Whether a primitive must be finished before another may cover it.
    pub fn has_two_passes(&self) -> bool {
        self.second.is_some()
    }

    /// Calls `draw` once for each pass.
    pub fn run(&self, draw: &mut dyn FnMut() -> Result<(), DrawError>) -> Result<(), DrawError> {
        self.set(self.first);
        let Some((second, masks)) = self.second else { return draw() };
        {
            // With these unchanged by the first pass, both passes meet the same tests.
            masks.closed().set(self.job);
            let _masks = Restore(|| masks.set(self.job));
            draw()?;
        }
        self.set(second);
        draw()
    }

    fn set(&self, (codes, [rgb, alpha]): Setting) {
        self.tell_shader(codes);
        let factors = [rgb.source, rgb.destination, alpha.source, alpha.destination];
        set_blender(self.job, factors, [rgb.equation, alpha.equation]);
    }

    fn tell_shader(&self, codes: Codes) {
        self.job.set(Helper::BlendCodes, codes.value(self.job.driver.has(Feature::Integers)));
    }
}

impl Drop for Blending<'_> {
    fn drop(&mut self) {
        self.tell_shader(Codes::default());
        set_blender(self.job, PLACEHOLDER.to_array(), self.equations);
    }
}

/// Sets how draw buffer 0 blends, and leaves the others alone where they can differ from it.
pub(crate) fn set_blender(job: Job, [a, b, c, d]: [u32; 4], [rgb, alpha]: [u32; 2]) {
    let gl = job.gl();
    // SAFETY: a job's context is current, and it has the calls.
    unsafe {
        if job.driver.has(Feature::IndexedBlending) {
            job.driver.calls.blend_func_indexed(gl, 0, [a, b, c, d]);
            job.driver.calls.blend_equation_indexed(gl, 0, [rgb, alpha]);
        } else {
            gl.blend_func_separate(a, b, c, d);
            gl.blend_equation_separate(rgb, alpha);
        }
    }
}

fn uses_alpha_before_blending(job: Job) -> bool {
    let is_desktop = job.driver.at_least(0, NEVER);
    let smoothing = match primitives::list_of(job.draw.mode) {
        Some((glow::LINES, _)) => glow::LINE_SMOOTH,
        _ => glow::POLYGON_SMOOTH,
    };
    job.driver.caps.profile() == Profile::Compatibility && job.enabled(ALPHA_TEST)
        || is_desktop && job.enabled(smoothing) && !job.is_multisampled()
        || (job.enabled(glow::SAMPLE_ALPHA_TO_COVERAGE)
            || is_desktop && job.enabled(glow::SAMPLE_ALPHA_TO_ONE))
            && job.is_multisampled()
}

/// The passes that give `blends`, or why there are none.
fn by_passes(
    job: Job,
    blends: [Blend; 2],
    format: AttachmentFormat,
) -> Result<(Pass, Option<Pass>), &'static str> {
    if !job.program.plan().supports(Polyfill::TwoPass) {
        return Err("the destination can't be read, and the shader can't run twice");
    }
    let passes = passes::passes(blends).ok_or("these factors need the destination, which can't be read")?;
    if passes.1.is_some() {
        if job.captures() || job.counts(glow::SAMPLES_PASSED) || job.counts(glow::PRIMITIVES_GENERATED) {
            return Err(
                "the destination can't be read, and a query or transform feedback would see two passes",
            );
        }
        // sRGB's steps are 30 times as coarse near 1 as near 0, so a difference magnifies the
        // rounding of the scaled destination.
        if job.decodes(format)
            && matches!(blends[0].equation, glow::FUNC_SUBTRACT | glow::FUNC_REVERSE_SUBTRACT)
        {
            return Err(
                "the destination can't be read, and subtracting in two passes is too coarse for sRGB",
            );
        }
    }
    Ok(passes)
}

/// The masks of the depth and stencil buffers, each only if its test is on: nothing is written without that.
#[derive(Clone, Copy)]
struct WriteMasks {
    depth: Option<bool>,
    /// For front faces, then for back faces.
    stencil: Option<[u32; 2]>,
}

impl WriteMasks {
    fn read(job: Job) -> Self {
        let stencil = || [glow::STENCIL_WRITEMASK, glow::STENCIL_BACK_WRITEMASK].map(|name| job.mask(name));
        Self {
            depth: job.enabled(glow::DEPTH_TEST).then(|| job.integer(glow::DEPTH_WRITEMASK) != 0),
            stencil: job.enabled(glow::STENCIL_TEST).then(stencil),
        }
    }

    fn closed(self) -> Self {
        Self { depth: self.depth.map(|_| false), stencil: self.stencil.map(|_| [0; 2]) }
    }

    fn set(self, job: Job) {
        // SAFETY: a job's context is current.
        unsafe {
            if let Some(depth) = self.depth {
                job.gl().depth_mask(depth);
            }
            if let Some([front, back]) = self.stencil {
                job.gl().stencil_mask_separate(glow::FRONT, front);
                job.gl().stencil_mask_separate(glow::BACK, back);
            }
        }
    }
}
