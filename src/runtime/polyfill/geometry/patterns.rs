//! The vertices that a replay draws, for a geometry shader whose strips are always the same.
//!
//! Each invocation has a run of numbers for `gl_VertexID`, of which only some may be needed, and some more than once.

use crate::plan::Geometry;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{DrawError, Driver};
use glow::HasContext;

/// The most index buffers that a context keeps, each of at most 1 MiB.
const MOST_BUFFERS: usize = 16;

/// The numbers that one invocation draws, as a list of primitives.
#[derive(PartialEq, Eq)]
pub(crate) struct Pattern {
    pub numbers: Vec<u32>,
    /// The length of its run.
    pub period: u32,
}

impl Pattern {
    /// Every corner of every slot.
    pub fn whole(geometry: &Geometry) -> Self {
        let period = geometry.slots() * geometry.output_size;
        Self { numbers: (0..period).collect(), period }
    }

    /// The corners of the slots that have a primitive, if those are known.
    pub fn of_slots(geometry: &Geometry) -> Option<Self> {
        let size = geometry.output_size;
        let numbers = primitives(geometry)?.flat_map(|(slot, _)| slot * size..(slot + 1) * size).collect();
        Some(Self { numbers, period: geometry.slots() * size })
    }

    /// What the rasterising pass draws.
    pub fn rasterised(geometry: &Geometry, first_provokes: bool) -> Self {
        let Some(primitives) = primitives(geometry).filter(|_| geometry.shares_vertices()) else {
            return Self::of_slots(geometry).unwrap_or_else(|| Self::whole(geometry));
        };
        let size = geometry.output_size as usize;
        let corners = |(first, position): (u32, u32)| {
            let order = match (size == 3 && position % 2 == 1, first_provokes) {
                (false, _) => [0, 1, 2],
                (true, false) => [1, 0, 2],
                (true, true) => [0, 2, 1],
            };
            order.into_iter().take(size).map(move |corner| first + corner)
        };
        Self { numbers: primitives.flat_map(corners).collect(), period: geometry.most_emitted }
    }

    /// Whether it has all its run once and in order, and so needs no indices.
    pub fn is_consecutive(&self) -> bool {
        self.numbers.iter().copied().eq(0..self.period)
    }

    /// The numbers of so many invocations.
    pub fn repeated(&self, invocations: u32) -> impl Iterator<Item = u32> {
        (0..invocations).flat_map(move |at| self.numbers.iter().map(move |number| at * self.period + number))
    }
}

/// Each primitive's first vertex among all that are emitted, which is also its slot, and within its strip.
fn primitives(geometry: &Geometry) -> Option<impl Iterator<Item = (u32, u32)>> {
    let strips = geometry.strips.as_ref()?.iter();
    let starts = strips.scan(0, |start, length| Some((std::mem::replace(start, *start + length), *length)));
    Some(starts.flat_map(|(start, length)| {
        (0..(length + 1).saturating_sub(geometry.output_size))
            .map(move |position| (start + position, position))
    }))
}

/// A vertex array with no attributes, and the index buffers for it.
#[derive(Default)]
pub(crate) struct Patterns {
    array: Option<glow::VertexArray>,
    /// Each with the invocations that it has room for.
    buffers: Vec<(Pattern, glow::Buffer, u32)>,
    #[cfg(webgl)]
    zeros: Option<glow::Buffer>,
}

impl Patterns {
    /// Binds the vertex array until the result is dropped. The app's arrays are too short for a replay.
    pub fn bind_array<'a>(&mut self, driver: &'a Driver) -> Result<impl Sized + use<'a>, DrawError> {
        let (own, apps) = (driver.get_or_create(&mut self.array)?, driver.bound(glow::VERTEX_ARRAY_BINDING));
        // SAFETY: a driver's context is current, and has vertex arrays.
        let bind = move |array| unsafe { driver.gl.bind_vertex_array(array) };
        bind(Some(own));
        Ok(Restore(move || bind(apps)))
    }

    /// Gives that array, which is bound, zeros for each integer attribute of the job's program, until the result is dropped.
    /// WebGL refuses a draw if an attribute with no array has a current value of another type, though nothing reads it.
    #[cfg(webgl)]
    pub fn feed_integers<'a>(&mut self, job: Job<'a>) -> Result<impl Sized + use<'a>, DrawError> {
        use glow::*;
        let (gl, program, is_new) = (job.gl(), job.vertex_program().raw(), self.zeros.is_none());
        let (zeros, apps) = (job.driver.get_or_create(&mut self.zeros)?, job.buffer(ARRAY_BUFFER_BINDING));
        let mut fed = Vec::new();
        // SAFETY: a job's context is current, and the one element is all that a draw of one instance reads.
        unsafe {
            gl.bind_buffer(ARRAY_BUFFER, Some(zeros));
            is_new.then(|| gl.buffer_data_size(ARRAY_BUFFER, 4, STATIC_DRAW));
            for attribute in
                (0..gl.get_active_attributes(program)).filter_map(|it| gl.get_active_attribute(program, it))
            {
                let ty = match attribute.atype {
                    INT | INT_VEC2..=INT_VEC4 => INT,
                    UNSIGNED_INT | UNSIGNED_INT_VEC2..=UNSIGNED_INT_VEC4 => UNSIGNED_INT,
                    _ => continue,
                };
                if let Some(location) = gl.get_attrib_location(program, &attribute.name) {
                    gl.vertex_attrib_pointer_i32(location, 1, ty, 0, 0);
                    gl.vertex_attrib_divisor(location, 1);
                    gl.enable_vertex_attrib_array(location);
                    fed.push(location);
                }
            }
            gl.bind_buffer(ARRAY_BUFFER, apps);
            Ok(Restore(move || fed.iter().for_each(|location| gl.disable_vertex_attrib_array(*location))))
        }
    }

    /// Gives that array, which is bound, the 32-bit indices of at least so many invocations.
    pub fn bind_indices(
        &mut self,
        job: Job,
        pattern: &Pattern,
        invocations: u32,
        most: u32,
    ) -> Result<(), DrawError> {
        let known = self.buffers.iter().position(|it| it.0 == *pattern);
        if known.is_none() {
            if self.buffers.len() == MOST_BUFFERS {
                job.driver.delete(self.buffers.remove(0).1);
            }
            let copy = Pattern { numbers: pattern.numbers.clone(), ..*pattern };
            self.buffers.push((copy, job.driver.create()?, 0));
        }
        let at = known.unwrap_or(self.buffers.len() - 1);
        let (_, buffer, room) = &mut self.buffers[at];
        // SAFETY: a job's context is current, and glow passes the slice's own length.
        unsafe {
            job.gl().bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(*buffer));
            if *room < invocations {
                *room = invocations.next_power_of_two().min(most).max(invocations);
                let bytes = Vec::from_iter(pattern.repeated(*room).flat_map(u32::to_ne_bytes));
                job.gl().buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, &bytes, glow::STATIC_DRAW);
            }
        }
        Ok(())
    }
}
