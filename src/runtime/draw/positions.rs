//! Finds out which pixels a draw's triangles can cover.
//!
//! The program has been linked to capture `gl_Position`. Its vertices are drawn once as points, with the
//! rasteriser off, and read back. OpenGL ES 3.0 captures no indexed draw, so those are all the vertices from
//! the least index to the greatest.

use super::extent::Extent;
use super::job::Job;
use super::split::StreamBuffer;
use crate::plan::Conventions;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{AppState, DrawCommand, DrawError, Queried};
use crate::{Feature, Polyfill};
use glow::HasContext;

/// The most vertices that are captured at once.
const MOST_VERTICES: u64 = 1 << 22;
pub(super) const POSITION_BYTES: usize = 16;
/// What stays in the last position's place if the driver captures nothing: four NaNs.
const UNWRITTEN: [u8; POSITION_BYTES] = [0xff; POSITION_BYTES];
/// How far from a triangle's corners a pixel's centre may be covered: twice what rounding them to the
/// coarsest grid that GL allows can move them.
const ROUNDING: f32 = 0.125;

/// The switches that make a triangle cover more than its own samples, each with its extension.
const WIDENING: [(&str, u32); 2] =
    [("GL_NV_conservative_raster", 0x9346), ("GL_INTEL_conservative_rasterization", 0x83FE)];

/// How clip coordinates become pixels.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    centre: [f32; 2],
    half_size: [f32; 2],
    /// How far outside a triangle's rectangle the centre of a pixel that it covers may be.
    reach: f32,
}

impl Projection {
    /// Gives `None` if the draw's `vertices` can't be captured unnoticed, or its triangles are widened.
    pub fn of(job: Job, vertices: u64) -> Option<Self> {
        let driver = job.driver;
        if !job.vertex_program().plan().supports(Polyfill::DisjointBatches)
            || vertices > MOST_VERTICES
            || driver.is_desktop() && job.enabled(glow::POLYGON_SMOOTH)
            || WIDENING.iter().any(|(name, switch)| driver.lists(name) && job.enabled(*switch))
            || job.counts(glow::PRIMITIVES_GENERATED)
            || job.counts(glow::TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)
            || job.is_feedback_running()
        {
            return None;
        }
        // The driver will be waited for anyway, and only it knows how it has clamped the viewport.
        let [x, y, width, height] = Queried.floats(driver, glow::VIEWPORT);
        let is_flipped = driver.has(Feature::ClipControl)
            && job.vertex_program().plan().conventions == Conventions::Gl
            && job.integer(glow::CLIP_ORIGIN) == glow::UPPER_LEFT;
        // A driver may round a viewport that isn't of whole pixels.
        let is_whole = [x, y, width, height].iter().all(|it| it.fract() == 0.0);
        Some(Self {
            centre: [x + width / 2.0, y + height / 2.0],
            half_size: [width / 2.0, if is_flipped { -height } else { height } / 2.0],
            reach: ROUNDING
                + if job.is_multisampled() { 0.5 } else { 0.0 }
                + if is_whole { 0.0 } else { 2.0 },
        })
    }

    /// The pixels that triangles between these `corners` can cover.
    fn area(self, corners: impl Iterator<Item = [f32; 4]>) -> Extent {
        let (mut least, mut most) = ([1.0_f32; 2], [-1.0_f32; 2]);
        let (mut has_front, mut is_unbounded) = (false, false);
        for [x, y, _, w] in corners {
            let at = [x / w, y / w];
            // What crosses the plane of the eye may reach anywhere, and what is all behind it is clipped.
            has_front |= w > 0.0 || w.is_nan();
            is_unbounded |= !(w >= f32::MIN_POSITIVE && w.is_finite() && (at[0] + at[1]).is_finite());
            (least, most) = ([0, 1].map(|i| least[i].min(at[i])), [0, 1].map(|i| most[i].max(at[i])));
        }
        if !has_front {
            return Extent::default();
        } else if is_unbounded {
            (least, most) = ([-1.0; 2], [1.0; 2]);
        }
        let [x, y] = [0, 1].map(|axis| {
            let pixel = |at: f32| self.centre[axis] + self.half_size[axis] * at.clamp(-1.0, 1.0) - 0.5;
            let [a, b] = [least[axis], most[axis]].map(pixel);
            [(a.min(b) - self.reach).ceil() as i32, ((a.max(b) + self.reach).floor() + 1.0) as i32]
        });
        Extent { start: [x[0], y[0]], end: [x[1], y[1]] }
    }
}

/// The objects and memory that capturing keeps from draw to draw.
#[derive(Default)]
pub(crate) struct Positions {
    feedback: Option<glow::TransformFeedback>,
    buffer: StreamBuffer,
    bytes: Vec<u8>,
    areas: Vec<Extent>,
}

impl Positions {
    /// For each instance of `command` in turn, the area of each `group` of its `indices`. Gives `None` if
    /// those lie too far apart to be worth it. This waits for the GPU.
    pub fn areas(
        &mut self,
        job: Job,
        projection: Projection,
        command: &DrawCommand,
        indices: &[u32],
        group: usize,
    ) -> Result<Option<&[Extent]>, DrawError> {
        let (least, most) =
            indices.iter().fold((u32::MAX, 0), |(a, b), index| (a.min(*index), b.max(*index)));
        let first = i64::from(least) + i64::from(command.base_vertex);
        let count = u64::from(most.saturating_sub(least)) + 1;
        if !(0..=i64::from(i32::MAX) - count as i64).contains(&first)
            || count > 16 * indices.len() as u64
            || count * u64::from(command.instances) > MOST_VERTICES
        {
            return Ok(None);
        }
        let points = DrawCommand { first: first as usize, count: count as u32, base_vertex: 0, ..*command };
        if self.capture(job, &points, 0)?.is_none() {
            return Ok(None);
        }
        self.areas.clear();
        for instance in self.bytes.as_chunks::<4>().0.as_chunks::<4>().0.chunks(count as usize) {
            let corner = |index: &u32| instance[(index - least) as usize].map(f32::from_ne_bytes);
            self.areas.extend(indices.chunks(group).map(|group| projection.area(group.iter().map(corner))));
        }
        Ok(Some(&self.areas))
    }

    /// What the program captures of `points`, of which there is at least one: for each, `before` bytes and then
    /// its position. Gives `None` if the driver captures nothing.
    pub fn capture(
        &mut self,
        job: Job,
        points: &DrawCommand,
        before: usize,
    ) -> Result<Option<&[u8]>, DrawError> {
        const TARGET: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
        let (gl, driver) = (job.gl(), job.driver);
        self.bytes.resize(points.count as usize * points.instances as usize * (before + POSITION_BYTES), 0);
        let apps = (
            driver.bound(glow::TRANSFORM_FEEDBACK_BINDING),
            driver.bound(glow::TRANSFORM_FEEDBACK_BUFFER_BINDING),
        );
        // SAFETY: a job's context is current, and the caller has seen that it has feedback objects. The
        // vertices lie between two that the draw reads, and the buffer has room for them.
        unsafe {
            driver.get_or_create(&mut self.feedback)?;
            let _bindings = Restore(|| {
                gl.bind_transform_feedback(glow::TRANSFORM_FEEDBACK, apps.0);
                gl.bind_buffer(TARGET, apps.1);
            });
            gl.bind_transform_feedback(glow::TRANSFORM_FEEDBACK, self.feedback);
            let buffer = self.buffer.reserve(job, TARGET, self.bytes.len(), glow::STREAM_READ)?;
            gl.buffer_sub_data_u8_slice(TARGET, (self.bytes.len() - POSITION_BYTES) as i32, &UNWRITTEN);
            gl.bind_buffer_base(TARGET, 0, Some(buffer));
            let _discard = job.enable(glow::RASTERIZER_DISCARD);
            gl.begin_transform_feedback(glow::POINTS);
            driver.calls.draw(glow::POINTS, None, points);
            gl.end_transform_feedback();
            let is_read = driver.calls.read_buffer(gl, TARGET, 0, &mut self.bytes);
            Ok((is_read && !self.bytes.ends_with(&UNWRITTEN)).then_some(&self.bytes))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a viewport of 16 pixels from (4, 4).
    fn area(corners: [[f32; 3]; 3]) -> Extent {
        let projection = Projection { centre: [12.0; 2], half_size: [8.0; 2], reach: ROUNDING };
        projection.area(corners.into_iter().map(|[x, y, w]| [x, y, 0.0, w]))
    }

    #[test]
    fn an_area_has_the_pixels_whose_centres_may_be_covered() {
        let area = area([[0.0, 0.0, 1.0], [1.0, 0.0, 2.0], [0.0, 0.3, 1.0]]);
        assert_eq!(area, Extent { start: [12, 12], end: [16, 15] });
    }

    #[test]
    fn a_triangle_that_cant_be_projected_may_cover_anything() {
        for odd in [[0.0, 0.0, -1.0], [0.0, 0.0, 0.0], [f32::NAN, 0.0, 1.0], [1.0, 1.0, f32::INFINITY]] {
            assert_eq!(area([[0.0, 0.0, 1.0], [0.1, 0.0, 1.0], odd]), Extent { start: [4; 2], end: [20; 2] });
        }
        assert!(area([[0.0; 3]; 3]).is_empty() && area([[2.0, 0.0, 1.0]; 3]).is_empty());
    }
}
