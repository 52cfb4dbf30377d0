//! Turns stencil values into colours, for contexts that can't sample them.
//!
//! The only thing that reads stencil there is the stencil test. So a triangle covers the copy eight
//! times, each time passing where one bit is set and adding that bit's worth to an 8-bit target.

use crate::caps::{Limit, Profile};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::blend::dual_source::{ALPHA_TEST, blender, set_blender};
use crate::runtime::program::pending::Pending;
use crate::runtime::{DrawCommand, DrawError, Driver};
use crate::{Feature, Options, Source, translate};
use glow::HasContext;
use smallvec::SmallVec;

const VERTEX: &str = include_str!("../../../../shaders/stencil_planes.vert");
const FRAGMENT: &str = include_str!("../../../../shaders/stencil_planes.frag");

/// The program that draws a plane.
pub(crate) struct StencilPlanes {
    program: glow::Program,
    worth: Option<glow::UniformLocation>,
}

impl StencilPlanes {
    /// What would notice the extra draws, if anything.
    pub fn obstacle(job: Job) -> Option<&'static str> {
        let queries = [
            glow::SAMPLES_PASSED,
            glow::ANY_SAMPLES_PASSED,
            glow::ANY_SAMPLES_PASSED_CONSERVATIVE,
            glow::PRIMITIVES_GENERATED,
        ];
        (job.captures() || queries.into_iter().any(|query| job.counts(query)))
            .then_some("stencil is copied by drawing, which the active query or transform feedback would see")
    }

    pub fn new(driver: &Driver) -> Result<Self, DrawError> {
        let (sources, options) = ([Source::vertex(VERTEX), Source::fragment(FRAGMENT)], Options::default());
        let program = translate(&sources, &driver.caps, &options)
            .and_then(|translation| {
                Pending::start(driver, translation, &options, |_| {})?.finish(driver, &sources)
            })
            .map_err(|errors| DrawError::Driver(errors.to_string()))?;
        driver.keep(program.raw);
        // SAFETY: a driver's context is current.
        let worth = unsafe { driver.gl.get_uniform_location(program.raw, "worth") };
        Ok(Self { program: program.raw, worth })
    }

    /// Fills this rectangle of the bound framebuffer's colour with its stencil values.
    pub fn draw(&self, job: Job, [x, y, width, height]: [i32; 4]) {
        let gl = job.gl();
        let _capabilities: SmallVec<[_; 20]> =
            interfering(job).map(|capability| job.disable(capability)).collect();
        let _state = (job.enable(glow::STENCIL_TEST), save_stencil(job), save_blending(job, true));
        let viewport = job.state.integers(job.driver, glow::VIEWPORT);
        let polygon_mode = job.driver.is_desktop().then(|| job.integer(glow::POLYGON_MODE));
        let polygon_mode = polygon_mode.filter(|mode| [glow::POINT, glow::LINE].contains(mode));
        // SAFETY: a job's context is current. The program reads no attribute and no texture.
        unsafe {
            polygon_mode.inspect(|_| gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL));
            gl.viewport(x, y, width, height);
            gl.use_program(Some(self.program));
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]);
            set_blender(job, [glow::ONE; 4], [glow::FUNC_ADD; 2]);
            gl.stencil_op(glow::KEEP, glow::KEEP, glow::KEEP);
            for bit in (0..8).map(|plane| 1_u8 << plane) {
                gl.stencil_func(glow::NOTEQUAL, 0, bit.into());
                gl.uniform_1_f32(self.worth.as_ref(), f32::from(bit) / 255.0);
                job.driver.calls.draw(glow::TRIANGLES, None, &DrawCommand::new(0..3));
            }
            gl.use_program(job.pipeline.is_none().then_some(job.vertex_program().raw));
            gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
            polygon_mode.inspect(|mode| gl.polygon_mode(glow::FRONT_AND_BACK, *mode));
        }
    }
}

/// The capabilities that could keep a plane's fragments from being added.
pub(crate) fn interfering(job: Job<'_>) -> impl Iterator<Item = u32> {
    const POLYGON_STIPPLE: u32 = 0x0B42;
    let caps = &job.driver.caps;
    let desktop = [glow::COLOR_LOGIC_OP, glow::POLYGON_SMOOTH].into_iter().filter(|_| !caps.glsl().es);
    let compatibility =
        [ALPHA_TEST, POLYGON_STIPPLE].into_iter().filter(|_| caps.profile() == Profile::Compatibility);
    let distances =
        if caps.has(Feature::ClipDistance) { caps.limit(Limit::MaxClipDistances) as u32 } else { 0 };
    [glow::DEPTH_TEST, glow::CULL_FACE, glow::DITHER]
        .into_iter()
        .chain(desktop)
        .chain(compatibility)
        .chain((0..distances).map(|index| glow::CLIP_DISTANCE0 + index))
}

fn save_stencil(job: Job<'_>) -> Restore<impl FnMut()> {
    use glow::*;
    let front = [STENCIL_FUNC, STENCIL_REF, STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS];
    let back = [
        STENCIL_BACK_FUNC,
        STENCIL_BACK_REF,
        STENCIL_BACK_FAIL,
        STENCIL_BACK_PASS_DEPTH_FAIL,
        STENCIL_BACK_PASS_DEPTH_PASS,
    ];
    let faces = [(FRONT, front, STENCIL_VALUE_MASK), (BACK, back, STENCIL_BACK_VALUE_MASK)]
        .map(|(face, names, mask)| (face, names.map(|name| job.integer(name)), job.mask(mask)));
    Restore(move || {
        for (face, [function, reference, fail, depth_fail, pass], mask) in faces {
            // SAFETY: a job's context is current, and this is the state that it had.
            unsafe {
                job.gl().stencil_func_separate(face, function, reference as i32, mask);
                job.gl().stencil_op_separate(face, fail, depth_fail, pass);
            }
        }
    })
}

/// Turns every channel of draw buffer 0 on, and blending on or off, until the result is dropped.
pub(crate) fn save_blending(job: Job<'_>, blends: bool) -> Restore<impl FnMut()> {
    // Dual-source blending sets its own again before each pass.
    let (factors, equations) = blender(job.driver, job.state);
    let was_enabled = job.enabled(glow::BLEND);
    let mask = job.state.integers(job.driver, glow::COLOR_WRITEMASK).map(|channel| channel != 0);
    let is_indexed = job.driver.at_least(130, 320) || job.driver.has(Feature::IndexedBlending);
    // SAFETY: a job's context is current, and it has the calls.
    let set = move |enabled, [red, green, blue, alpha]: [bool; 4]| unsafe {
        let gl = job.gl();
        if is_indexed {
            return job.driver.calls.set_first_buffer(gl, enabled, [red, green, blue, alpha]);
        }
        if enabled {
            gl.enable(glow::BLEND)
        } else {
            gl.disable(glow::BLEND)
        }
        gl.color_mask(red, green, blue, alpha);
    };
    set(blends, [true; 4]);
    Restore(move || {
        set(was_enabled, mask);
        set_blender(job, factors.to_array(), equations);
    })
}
