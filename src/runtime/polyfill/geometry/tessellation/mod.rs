//! Draws patches on a context without tessellation shaders.
//!
//! The vertex and control shaders run as passes, whose results are read back. The processor divides each patch's domain,
//! and puts the points in a sheet with the patches that weren't discarded. An ordinary draw of that many vertices then runs
//! the evaluation shader, once for each point.

mod edge;
mod mesh;
mod read_back;
#[cfg(test)]
mod tests;

use super::assembly::Assembly;
use super::feedback::list_mode;
use super::patterns::Patterns;
use super::recorder::Recorder;
use super::sheet::{self, Sheet, as_bytes};
use super::{Outcome, Passes, for_each_command};
use crate::plan::{Helper, PATCH_HEADER, Pass, ReplayValue, SuppliedState, Tessellation};
use crate::runtime::draw::job::Job;
use crate::runtime::draw::split::{IndexScratch, Restart};
use crate::runtime::draw::streams::Moved;
use crate::runtime::gl::restore::Restore;
use crate::runtime::store::Supplied;
use crate::runtime::{Draw, DrawError, IndexType, Queried};
use crate::{Feature, Polyfill};
use glow::HasContext;
use mesh::{Division, Mesh};
use read_back::ReadBack;
use rustc_hash::FxHashMap;

/// A group is drawn once it has this many texels. So it has fewer than the 2^16 patches that a point can name.
const MOST_TEXELS: u32 = 1 << 16;

/// The most meshes that a context keeps, each of at most 200 KiB.
const MOST_MESHES: usize = 64;

/// The objects and memory that tessellation keeps from draw to draw.
#[derive(Default)]
pub(super) struct Scratch {
    indices: IndexScratch,
    arrays: Vec<Moved>,
    vertices: Sheet,
    read_back: ReadBack,
    vertex_array: Patterns,
    group: Group,
}

/// The sheet that an evaluation shader reads.
pub(super) struct Patches<'a> {
    sheet: &'a mut Sheet,
    start: u32,
    vertices: u32,
}

impl Patches<'_> {
    /// Shows it to the job's program, until the result is dropped.
    pub fn bind<'j>(&mut self, job: Job<'j>) -> Result<impl Sized + use<'j>, DrawError> {
        job.set(Helper::Replay(ReplayValue::PatchStart), self.start as i32);
        job.set(Helper::Replay(ReplayValue::Corners), self.vertices as i32);
        self.sheet.bind(job)
    }
}

/// Takes a draw of points, lines or triangles through the rest of the pipeline.
type Rest<'a> = &'a mut dyn FnMut(Job, &mut Passes) -> Outcome;

/// Consecutive patches, which go in one draw.
#[derive(Default)]
struct Group {
    count: u32,
    /// A pair of words for each, as `tessellation.glsl` reads them.
    points: Vec<u32>,
    records: Vec<u32>,
    indices: Vec<u32>,
    meshes: FxHashMap<Division, Mesh>,
    sheet: Sheet,
    index_buffer: Option<glow::Buffer>,
}

impl Group {
    fn clear(&mut self) {
        self.count = 0;
        [&mut self.points, &mut self.records, &mut self.indices].into_iter().for_each(Vec::clear);
    }

    fn texels(&self) -> u32 {
        (self.points.len().div_ceil(4) + self.records.len() / 4) as u32
    }

    /// Adds the patch with this `record`, unless its levels discard it. Primitives that are `kept_apart` share no points.
    fn add(&mut self, plan: &Tessellation, record: &[u32], kept_apart: bool) {
        let [outer @ .., first, second, _] =
            record.first_chunk::<PATCH_HEADER>().expect("it has a header").map(f32::from_bits);
        let Some(division) = Division::new(plan.layout, outer, [first, second]) else { return };
        if self.meshes.len() == MOST_MESHES && !self.meshes.contains_key(&division) {
            self.meshes.clear();
        }
        let mesh = self.meshes.entry(division).or_insert_with_key(Mesh::new);
        let (number, first) = (self.count, self.points.len() as u32 / 2);
        let words = |[u, v]: [u32; 2]| [u | (number << 24), v | ((number >> 8) << 24)];
        if kept_apart && !plan.layout.has_point_mode {
            self.points.extend(mesh.indices.iter().flat_map(|index| words(mesh.points[*index as usize])));
        } else {
            self.points.extend(mesh.points.iter().copied().flat_map(words));
            self.indices.extend(mesh.indices.iter().map(|index| first + index));
        }
        self.records.extend_from_slice(record);
        self.count += 1;
    }

    /// Draws its patches, each of which has so many `vertices`, and empties it. glfit's vertex array is bound.
    fn draw(&mut self, job: Job, mode: u32, vertices: u32, passes: &mut Passes, rest: Rest) -> Outcome {
        if self.count == 0 {
            return Ok(());
        }
        let (start, indices) = (self.points.len().div_ceil(4) as u32, as_bytes(&self.indices));
        self.sheet.renew(job, self.texels())?;
        self.sheet.buffer.write(job, 0, &self.points)?;
        self.sheet.buffer.write(job, 4 * start, &self.records)?;
        let mut draw = Draw::arrays(mode, 0..self.points.len() as u32 / 2);
        if !indices.is_empty() {
            let buffer = job.driver.get_or_create(&mut self.index_buffer)?;
            // SAFETY: a job's context is current, and glow passes the slice's own length.
            unsafe {
                job.gl().bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer));
                job.gl().buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, indices, glow::STREAM_DRAW);
            }
            draw = Draw::indexed(mode, IndexType::U32, 0..self.indices.len() as u32).index_copy(indices);
        }
        draw.no_overlap = job.draw.no_overlap;
        let _restart =
            matches!(Restart::read(job), Restart::At(_)).then(|| job.disable(glow::PRIMITIVE_RESTART));

        // What a provided version supplies of attributes and instances was the vertex shader's concern.
        let supplied = &job.driver.store.supplied;
        let apps = supplied.get();
        let shaders = SuppliedState { bgra_attributes: 0, offsets_instances: false, ..apps.shaders };
        supplied.set(Supplied { shaders, instances_done: 0, ..apps });
        let _supplied = Restore(|| supplied.set(apps));
        let patches = Some(Patches { sheet: &mut self.sheet, start, vertices });
        rest(
            Job { draw: &draw, ..job },
            &mut Passes { workspace: passes.workspace, targets: passes.targets, patches },
        )?;
        self.clear();
        Ok(())
    }
}

/// Hands the primitives of the job's patches to `rest`, in order. If they are to be `kept_apart`, its draws have no indices.
pub(super) fn draw(
    job: Job,
    plan: &Tessellation,
    kept_apart: bool,
    passes: &mut Passes,
    scratch: &mut Scratch,
    rest: Rest,
) -> Outcome {
    job.uses(Polyfill::PatchReplay);
    let Scratch { indices, arrays, vertices, read_back, vertex_array, group } = scratch;
    let patch_vertices = match job.driver.has(Feature::Tessellation) {
        // SAFETY: a job's context is current, and has this state.
        true => unsafe { job.gl().get_parameter_i32(glow::PATCH_VERTICES) as u32 },
        false => job.driver.store.primitives.patches.get().vertices,
    };
    let recorder = Recorder {
        job,
        replay: &plan.records,
        assembly: Assembly { mode: glow::PATCHES, has_adjacent: true, first_provokes: false, patch_vertices },
        pass: Pass::PatchVertices,
        weight: plan.patch_texels + plan.control_vertices.unwrap_or(patch_vertices) * plan.vertex_texels,
        spare_words: 0,
        is_listed: true,
    };
    // The other half is more than the finest patch takes.
    let room = MOST_TEXELS.min(sheet::capacity(job.driver, plan.records.has_buffer_texture) / 2);
    let (mode, mut record) = (list_mode(plan.layout.output_size()), Vec::new());
    group.clear();
    for_each_command(job, indices, true, |command| {
        recorder.for_each_piece(command, |piece, instances| {
            let batch = recorder.record(passes, vertices, arrays, command, piece, instances)?;
            // From here on the vertex array isn't the app's, so the driver is asked about the state.
            let _array = vertex_array.bind_array(job.driver)?;
            let job = Job { state: &Queried, ..job };
            let results = read_back.run(job, plan, &batch, passes, vertices)?;
            for patch in 0..batch.primitives() {
                results.gather(patch, &mut record);
                group.add(plan, &record, kept_apart);
                if group.texels() >= room {
                    group.draw(job, mode, patch_vertices, passes, rest)?;
                }
            }
            group.draw(job, mode, patch_vertices, passes, rest)
        })
    })
}
