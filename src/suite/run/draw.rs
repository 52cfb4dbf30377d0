//! Draws and dispatches.

use super::door::{DrawCall, Program};
use super::{Done, Runner, fail};
use crate::caps::Profile;
use crate::reflection::Scalar;
use crate::suite::format::command::{Draw, DrawRange, State, Submission, Units};
use crate::suite::format::names::{POLYGON, QUAD_STRIP};
use crate::suite::format::values::{Number, Values, size_of};
use crate::{DrawCommand, DrawError, Feature, IndexType};

#[derive(Default)]
pub struct Draws {
    pub no_overlap: bool,
    /// Whether the test has enabled primitive restart.
    pub restarts: bool,
    /// What the next draw's refusal must say.
    pub must_refuse: Option<String>,
}

impl Runner<'_> {
    pub(super) fn draw(&mut self, draw: &Draw) -> Done {
        let program = &*self.program()?;
        self.bind_buffers(program)?;
        self.bind_textures(program)?;
        self.feed_legacy(program)?;
        if !self.uniforms.immediates.is_empty() {
            program.set_immediates(&self.uniforms.immediates)?;
        }
        let result = match draw {
            // SAFETY: a test's shader is trusted, as an app's is, to stay within its buffers.
            Draw::Compute(groups) => unsafe { program.dispatch(*groups) },
            Draw::Rect { mode, rect, units, texture, instances } => {
                let size = self.framebuffers.draw().size.map(|side| side as f32);
                let to_clip =
                    |axis: usize| 2.0 * (rect[axis] / size[axis % 2]) - if axis < 2 { 1.0 } else { 0.0 };
                let rect = if *units == Units::Pixels { std::array::from_fn(to_clip) } else { *rect };
                self.check_instances(&(0..*instances))?;
                self.feed_rect(program, rect, *texture)?;
                if *mode == glow::PATCHES {
                    self.set_state(&State::PatchVertices(4))?;
                }
                let range = DrawRange { vertices: 0..4, instances: 0..*instances, base_vertex: 0 };
                self.draw_ranges(program, *mode, None, Submission::Single, &[range])?
            }
            Draw::Vertices { mode, indexed, submission, ranges } => {
                let indices = match &self.script.indices {
                    None if *indexed => return fail("the test has no [index data]"),
                    indices => indices.as_ref().filter(|_| *indexed),
                };
                ranges.iter().try_for_each(|range| self.check_range(range, indices))?;
                self.feed_tables(program, |_| true)?;
                if matches!(*mode, glow::QUADS | QUAD_STRIP | POLYGON)
                    && self.caps.profile() != Profile::Compatibility
                {
                    if program.plan().rung(Feature::PrimitiveId).is_some() {
                        return self
                            .lacks("quads and polygons, whose triangles `gl_PrimitiveID` would count");
                    }
                    if let Some(indices) = indices
                        && let Some(restart) = self.restart_index(indices)
                        && indices.numbers.contains(&Number::Int(restart.into()))
                    {
                        return self.lacks("quads and polygons that restart");
                    }
                    let (indices, ranges) = triangulate(*mode, indices, ranges)?;
                    self.draw_ranges(program, glow::TRIANGLES, Some(&indices), *submission, &ranges)?
                } else {
                    self.draw_ranges(program, *mode, indices, *submission, ranges)?
                }
            }
        };
        self.door.memory_barrier();
        let findings = self.door.findings();
        if !findings.is_empty() {
            return fail(format!(
                "the compute shader's result may differ between drivers:\n{}",
                findings.join("\n")
            ));
        }
        match (result, self.draws.must_refuse.take()) {
            (Ok(()), None) => Ok(()),
            (Ok(()), Some(_)) => fail("the draw should have been refused"),
            (Err(error), None) if self.is_webgpu() && error.to_string().contains("numbers of views") => {
                fail(format!("{error}; in a test, say `views N` before the draw"))
            }
            (Err(error), None) => Err(error.into()),
            (Err(error), Some(text)) if self.is_wrapped || error.to_string().contains(&text) => Ok(()),
            (Err(error), Some(_)) => fail(format!("the draw was refused for another reason: {error}")),
        }
    }

    fn draw_ranges(
        &self,
        program: &Program,
        mode: u32,
        indices: Option<&Values>,
        submission: Submission,
        ranges: &[DrawRange],
    ) -> Done<Result<(), DrawError>> {
        let bytes = indices.map(Values::bytes).unwrap_or_default();
        let ty = indices.map(|indices| match indices.scalar {
            Scalar::U8 => IndexType::U8,
            Scalar::U16 => IndexType::U16,
            _ => IndexType::U32,
        });
        if ty == Some(IndexType::U32) && !self.has(0, 300, &["GL_OES_element_index_uint"]) {
            return self.lacks("32-bit indices");
        }
        if ty.is_some() {
            self.new_buffer(glow::ELEMENT_ARRAY_BUFFER, &bytes)?;
        }
        if let Some(index) = indices.and_then(|indices| self.restart_index(indices))
            && self.restart_switch() == Some(glow::PRIMITIVE_RESTART)
        {
            // SAFETY: the context is current, and the call comes with the switch.
            unsafe { self.function::<unsafe extern "system" fn(u32)>("glPrimitiveRestartIndex")(index) };
        }
        let command = |range: &DrawRange| {
            DrawCommand::new(range.vertices.clone())
                .instances(range.instances.clone())
                .base_vertex(range.base_vertex)
        };
        let commands: Vec<DrawCommand> = ranges.iter().map(command).collect();
        let indices = ty.map(|ty| (ty, &bytes[..]));
        let call =
            DrawCall { mode, indices, submission, commands: &commands, no_overlap: self.draws.no_overlap };
        if submission == Submission::Indirect {
            self.door.set_commands(&call.records())?;
        }
        // SAFETY: every array is in a buffer, against which the ranges have been checked. The context
        // is current, and has transform feedback as checked.
        unsafe {
            if submission != Submission::Captured {
                return program.draw(&call);
            }
            self.need(Feature::TransformFeedback)?;
            self.door.switch_feedback(Some(mode), program.plan())?;
            let result = program.draw(&call);
            self.door.switch_feedback(None, program.plan())?;
            result
        }
    }

    /// The index that ends a primitive, if the test has enabled restart.
    fn restart_index(&self, indices: &Values) -> Option<u32> {
        self.draws.restarts.then(|| u32::MAX >> (32 - 8 * size_of(indices.scalar).min(4)))
    }

    /// Refuses a draw that would read beyond a table, which GL leaves undefined.
    fn check_range(&self, range: &DrawRange, indices: Option<&Values>) -> Done {
        self.check_instances(&range.instances)?;
        let (start, end) = (range.vertices.start as usize, range.vertices.end as usize);
        let vertices: Vec<i64> = match indices {
            None => Vec::from_iter((start < end).then(|| end as i64 - 1)),
            Some(indices) => {
                let Some(used) = indices.numbers.get(start..end) else {
                    return fail(format!("the draw reads beyond the {} indices", indices.numbers.len()));
                };
                let restart = self.restart_index(indices).map(i64::from);
                let used =
                    used.iter().map(|index| index.to_f64() as i64).filter(|index| Some(*index) != restart);
                used.map(|index| index + i64::from(range.base_vertex)).collect()
            }
        };
        for table in self.script.vertex_data.iter().filter(|table| table.divisor == 0) {
            if let Some(vertex) = vertices.iter().find(|vertex| !(0..table.rows.into()).contains(*vertex)) {
                return fail(format!(
                    "the draw reads vertex {vertex}, but [vertex data] has {} rows",
                    table.rows
                ));
            }
        }
        Ok(())
    }

    fn check_instances(&self, instances: &std::ops::Range<u32>) -> Done {
        for table in self.script.vertex_data.iter().filter(|table| table.divisor > 0 && !instances.is_empty())
        {
            let last = instances.start + (instances.end - instances.start - 1) / table.divisor;
            if last >= table.rows {
                return fail(format!(
                    "the draw reads row {last}, but [instance data] has {} rows",
                    table.rows
                ));
            }
        }
        Ok(())
    }
}

/// Quads or polygons as indexed triangles, each of which ends with the vertex that flat shading takes.
fn triangulate(mode: u32, indices: Option<&Values>, ranges: &[DrawRange]) -> Done<(Values, Vec<DrawRange>)> {
    let mut numbers = Vec::new();
    let mut triangles = Vec::new();
    for range in ranges {
        let (first, count, start) = (range.vertices.start, range.vertices.len() as u32, numbers.len() as u32);
        super::within_size_limit(u64::from(start + count) * 3 * std::mem::size_of::<Number>() as u64)?;
        let corners: Vec<u32> = match mode {
            glow::QUADS => (0..count / 4).flat_map(|quad| [0, 1, 3, 1, 2, 3].map(|i| 4 * quad + i)).collect(),
            QUAD_STRIP => (0..count.saturating_sub(2) / 2)
                .flat_map(|quad| [0, 1, 3, 2, 0, 3].map(|i| 2 * quad + i))
                .collect(),
            _ => (2..count).flat_map(|i| [i - 1, i, 0]).collect(),
        };
        let index = |at: u32| indices.map_or(Number::Int(at.into()), |indices| indices.numbers[at as usize]);
        numbers.extend(corners.iter().map(|corner| index(first + corner)));
        triangles.push(DrawRange { vertices: start..numbers.len() as u32, ..range.clone() });
    }
    let is_short = numbers.iter().all(|index| *index < Number::Int(u16::MAX.into()));
    Ok((Values { scalar: if is_short { Scalar::U16 } else { Scalar::U32 }, numbers }, triangles))
}
