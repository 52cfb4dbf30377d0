//! Dual-source blending on a context that lacks it.
//!
//! The shader either does the whole blend, reading the destination as framebuffer fetch does, or
//! feeds the blender in the passes that [`passes`] plans.

use super::passes::{self, Pass};
use crate::caps::{NEVER, Profile};
use crate::plan::{Blend, Helper, ShaderBlend, SourceRange};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::primitives;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::fetch::destination;
use crate::runtime::{AppState, AttachmentFormat, BlendFactors, DrawError, Driver};
use crate::{Feature, Polyfill, Stage};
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

pub(crate) fn driver_factors(driver: &Driver, state: &dyn AppState) -> BlendFactors {
    let names = [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA];
    BlendFactors::from_array(names.map(|name| state.integers(driver, name)[0] as u32))
}

/// Whether the driver can't be given `factors`. OpenGL ES 3.0 lacks only those of the second source.
pub(crate) fn lacks_factors(driver: &Driver, factors: BlendFactors) -> bool {
    let is_new =
        if driver.at_least(NEVER, 300) { factors.has_second_source() } else { factors.is_extended() };
    is_new && !driver.has(Feature::DualSource)
}

/// The app's factors, if the driver doesn't have them.
pub(crate) fn polyfilled_factors(driver: &Driver, state: &dyn AppState) -> Option<BlendFactors> {
    let held = &driver.store.blend_factors;
    held.set(held.get().filter(|_| driver_factors(driver, state) == PLACEHOLDER));
    held.get()
}

/// The format of the buffer that the draw blends into, unless the factors have no part in it.
pub(crate) fn blended_format(job: Job) -> Option<AttachmentFormat> {
    let format = job.enabled(glow::BLEND).then(|| job.colour_buffer(0))??.attachment.format;
    let has_logic_op = job.driver.is_desktop() && job.enabled(glow::COLOR_LOGIC_OP);
    let has_factors = blender(job.driver, job.state).1.into_iter().all(passes::is_basic)
        && !super::advanced::is_in_shader(job);
    (!format.is_integer() && !has_logic_op && has_factors).then_some(format)
}

fn refuse<T>(cause: &'static str) -> Result<T, DrawError> {
    Err(DrawError::Unsupported { feature: Feature::DualSource, cause })
}

/// How one draw is blended.
#[derive(Clone, Copy)]
pub(crate) struct Blending {
    first: Pass,
    /// The second pass, with the depth and stencil masks that only it may write through.
    second: Option<(Pass, WriteMasks)>,
    range: SourceRange,
    /// The app's equations.
    equations: [u32; 2],
}

impl Blending {
    /// Chooses how to blend, unless the driver does it all or the draw doesn't blend.
    pub fn choose(job: Job) -> Result<Option<Self>, DrawError> {
        let Some(factors) = polyfilled_factors(job.driver, job.state) else { return Ok(None) };
        let Some(format) = blended_format(job) else { return Ok(None) };
        let program = job.fragment_program();
        let has_second_source = program.plan().polyfills(Feature::DualSource);
        if !has_second_source && factors.has_second_source() {
            return Err(DrawError::Invalid(
                "on this context, these blend factors need a program with a second source",
            ));
        } else if program.translation.inputs.is_none() || !program.has_stage(Stage::Fragment) {
            return refuse(
                "`GL_SRC_ALPHA_SATURATE` as a destination factor needs a program with a second source",
            );
        } else if job.has_several_colour_buffers() {
            return Err(DrawError::Invalid("dual-source blending takes only one draw buffer"));
        } else if uses_alpha_before_blending(job) {
            return refuse(
                "smoothing, the alpha test, alpha-to-coverage or alpha-to-one would get the blended alpha",
            );
        }

        let (_, equations) = blender(job.driver, job.state);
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
        let has_coherent_fetch =
            program.plan().supports(Polyfill::ExtFetch) || destination::suits_arm(job, format);
        // Each pass rounds, which shows in a channel of few bits.
        let is_coarse = format.colour_bits.iter().any(|bits| (1..8).contains(bits));
        let can_read = || !has_second_source || destination::can_read_colour(job);
        let passes = match by_passes(job, blends, format) {
            _ if has_coherent_fetch => None,
            Ok((_, Some(_))) if is_coarse && can_read() => None,
            Ok(passes) => Some(passes),
            Err(_) if can_read() => None,
            Err(cause) => return refuse(cause),
        };
        if passes.is_some() {
            job.uses(Polyfill::TwoPass);
        }
        let (first, second) = passes.unwrap_or((Pass::whole(blends), None));
        let range = match format.component_type {
            glow::FLOAT => SourceRange::Unbounded,
            glow::SIGNED_NORMALIZED => SourceRange::Signed,
            _ => SourceRange::Unsigned,
        };
        Ok(Some(Self { first, second: second.map(|pass| (pass, WriteMasks::read(job))), range, equations }))
    }

    /// What the fragment shader must do.
    pub fn in_shader(&self) -> ShaderBlend {
        ShaderBlend {
            first: self.first.shader,
            second: self.second.map(|(pass, _)| pass.shader),
            range: self.range,
        }
    }

    /// Whether a primitive must be finished before another may cover it.
    pub fn has_two_passes(&self) -> bool {
        self.second.is_some()
    }

    /// Readies the variant that is in use. The app's blend state is put back when the result is dropped.
    pub fn begin(self, job: Job<'_>) -> Restore<impl FnMut()> {
        if job.has(Helper::BlendConstant) {
            let clamp = |it: f32| self.range.least().map_or(it, |least| it.clamp(least, 1.0));
            job.set(Helper::BlendConstant, job.state.floats(job.driver, glow::BLEND_COLOR).map(clamp));
        }
        Restore(move || set_blender(job, PLACEHOLDER.to_array(), self.equations))
    }

    /// Calls `draw` once for each pass.
    pub fn run(&self, job: Job, draw: &mut dyn FnMut() -> Result<(), DrawError>) -> Result<(), DrawError> {
        let set = |Pass { blender: [rgb, alpha], .. }, is_second: bool| {
            job.set(Helper::SecondPass, f32::from(is_second));
            let factors = [rgb.source, rgb.destination, alpha.source, alpha.destination];
            set_blender(job, factors, [rgb.equation, alpha.equation]);
        };
        set(self.first, false);
        let Some((second, masks)) = self.second else { return draw() };
        {
            // With these unchanged by the first pass, both passes meet the same tests.
            masks.closed().set(job);
            let _masks = Restore(|| masks.set(job));
            draw()?;
        }
        set(second, true);
        draw()
    }
}

/// Sets how draw buffer 0 blends, and leaves the others alone where they can differ from it.
pub(crate) fn set_blender(job: Job, [a, b, c, d]: [u32; 4], [rgb, alpha]: [u32; 2]) {
    let gl = job.gl();
    // SAFETY: a job's context is current, and it has the calls.
    unsafe {
        let is_indexed = job.driver.has(Feature::IndexedBlending);
        if is_indexed {
            job.driver.calls.blend_func_indexed(gl, 0, [a, b, c, d]);
        } else {
            gl.blend_func_separate(a, b, c, d);
        }
        // The calls for separate equations refuse an advanced one.
        match (is_indexed, super::passes::is_basic(rgb)) {
            (true, true) => job.driver.calls.blend_equation_indexed(gl, 0, [rgb, alpha]),
            (true, false) => gl.blend_equation_draw_buffer(0, rgb),
            (false, true) => gl.blend_equation_separate(rgb, alpha),
            (false, false) => gl.blend_equation(rgb),
        }
    }
}

/// How draw buffer 0 blends, if that is by an advanced equation. The driver then refuses glfit's own programs.
pub(crate) fn advanced_blender(job: Job) -> Option<([u32; 4], [u32; 2])> {
    let is_advanced = !super::passes::is_basic(job.integer(glow::BLEND_EQUATION_RGB));
    let (factors, equations) = is_advanced.then(|| blender(job.driver, job.state))?;
    Some((factors.to_array(), equations))
}

pub(super) fn uses_alpha_before_blending(job: Job) -> bool {
    let is_desktop = job.driver.is_desktop();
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
    if !job.fragment_program().plan().supports(Polyfill::TwoPass) {
        return Err("the destination can't be read, and the shader can't run twice");
    }
    let passes = passes::passes(blends).ok_or("these factors need the destination, which can't be read")?;
    if passes.1.is_some() {
        const RENDER_MODE: u32 = 0x0C40;
        const RENDER: u32 = 0x1C00;
        let counters = [
            glow::SAMPLES_PASSED,
            glow::PRIMITIVES_GENERATED,
            glow::VERTICES_SUBMITTED,
            glow::PRIMITIVES_SUBMITTED,
        ];
        let feeds_back =
            job.driver.caps.profile() == Profile::Compatibility && job.integer(RENDER_MODE) != RENDER;
        if job.captures() || feeds_back || counters.into_iter().any(|target| job.counts(target)) {
            return Err(
                "the destination can't be read, and a query or transform feedback would see two passes",
            );
        }
        if format.component_type == glow::FLOAT && format.colour_bits[0] < 16 {
            return Err(
                "the destination can't be read, and its unsigned floats can't hold what a first pass leaves",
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
