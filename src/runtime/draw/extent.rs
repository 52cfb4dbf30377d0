//! Rectangles of pixels.

use super::job::Job;
use crate::Feature;
use crate::caps::Limit;
use crate::runtime::DrawError;

/// The pixels from `start` up to `end`, but not including it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub start: [i32; 2],
    pub end: [i32; 2],
}

impl Extent {
    /// The pixels that a draw can touch. If they reach past `room`, the framebuffer's own size is asked for, as a
    /// viewport may be far larger.
    pub fn of(job: Job, room: [i32; 2], feature: Feature) -> Result<Self, DrawError> {
        let rectangle = |name, margin: i32| {
            let [x, y, width, height] = job.state.integers(job.driver, name);
            let end = [x.saturating_add(width), y.saturating_add(height)];
            Self {
                start: [x, y].map(|at| at.saturating_sub(margin).max(0)),
                end: end.map(|at| at.saturating_add(margin)),
            }
        };
        let most = job.driver.caps.limit(Limit::MaxTextureSize) as i32;
        let mut extent = rectangle(glow::VIEWPORT, margin(job));
        if job.enabled(glow::SCISSOR_TEST) {
            extent = extent.within(rectangle(glow::SCISSOR_BOX, 0));
        }
        if (0..2).any(|axis| extent.end[axis] > room[axis])
            && let Some(size) = job.state.framebuffer_size(job.driver)
        {
            extent = extent.within(Self { start: [0; 2], end: size.map(|side| side as i32) });
        }
        if extent.end.iter().any(|end| *end > most.saturating_add(margin(job))) {
            return Err(DrawError::Unsupported {
                feature,
                cause: "the viewport is larger than a texture can be",
            });
        }
        extent.end = extent.end.map(|end| end.min(most));
        Ok(extent)
    }

    pub fn is_empty(self) -> bool {
        self.end[0] <= self.start[0] || self.end[1] <= self.start[1]
    }

    /// The pixels that are in both.
    pub fn within(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].max(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    /// The least extent that holds both.
    pub fn with(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
                end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
            },
        }
    }

    /// With one more pixel on each side, which a derivative may read.
    pub fn with_neighbours(self) -> Self {
        Self {
            start: self.start.map(|at| at.saturating_sub(1)),
            end: self.end.map(|at| at.saturating_add(1)),
        }
    }
}

/// How far outside the viewport the draw can reach. Wide points and lines are clipped by their centres.
fn margin(job: Job) -> i32 {
    let polygons = job.polygon_modes();
    let may_draw = |list, polygon_mode: u32| {
        job.makes_primitives()
            || polygons.contains(&polygon_mode)
            || super::primitives::list_of(job.draw.mode).is_some_and(|(mode, _)| mode == list)
    };
    let width = if may_draw(glow::POINTS, glow::POINT) {
        let name =
            if job.driver.is_desktop() { glow::POINT_SIZE_RANGE } else { glow::ALIASED_POINT_SIZE_RANGE };
        job.state.floats(job.driver, name)[1]
    } else if may_draw(glow::LINES, glow::LINE) {
        job.state.floats(job.driver, glow::LINE_WIDTH)[0]
    } else {
        return 0;
    };
    (width / 2.0) as i32 + 1
}
