//! Gets the processor what the evaluation shader is to read of each patch, from the stage before. This waits for the GPU.

use crate::plan::{PATCH_HEADER, Pass, TEXELS_PER_PASS, Tessellation, planes};
use crate::runtime::DrawError;
use crate::runtime::draw::job::Job;
use crate::runtime::polyfill::geometry::Passes;
use crate::runtime::polyfill::geometry::capture::draw_arrays;
use crate::runtime::polyfill::geometry::recorder::Batch;
use crate::runtime::polyfill::geometry::sheet::{CaptureBuffer, Sheet, TEXEL_BYTES};
use crate::runtime::store::PatchParameters;

#[derive(Default)]
pub(super) struct ReadBack {
    /// The control shader's outputs.
    buffer: CaptureBuffer,
    bytes: Vec<u8>,
}

/// The records that the planes of one pass have captured.
#[derive(Clone, Copy)]
struct Records {
    /// The texel at which the first plane starts.
    start: u32,
    texels: u32,
    count: u32,
}

impl Records {
    fn end(self) -> u32 {
        self.start + self.texels * self.count
    }

    /// The texel at which each plane starts, and the texels that a record has in it.
    fn planes(self) -> impl Iterator<Item = (u32, u32)> {
        (0..).map(move |plane| self.start + plane * TEXELS_PER_PASS * self.count).zip(planes(self.texels))
    }
}

pub(super) struct Results<'a> {
    bytes: &'a [u8],
    batch: &'a Batch<'a>,
    parts: Vec<Records>,
    /// Without a control shader, the only part is the vertex shader's, and these are the levels.
    defaults: Option<PatchParameters>,
}

impl ReadBack {
    /// Runs any control shader on a `batch` whose vertices are in `sheet`. glfit's vertex array is bound.
    pub fn run<'a>(
        &'a mut self,
        job: Job,
        plan: &Tessellation,
        batch: &'a Batch,
        passes: &mut Passes,
        sheet: &mut Sheet,
    ) -> Result<Results<'a>, DrawError> {
        let (mut parts, control) = (Vec::<Records>::new(), plan.control_parts());
        for &(_, texels, each) in &control {
            parts.push(Records {
                start: parts.last().map_or(0, |it| it.end()),
                texels,
                count: each * batch.primitives(),
            });
        }
        let defaults = control.is_empty().then(|| job.driver.store.primitives.patches.get());
        if defaults.is_some() {
            parts.push(Records {
                start: 0,
                texels: plan.vertex_texels,
                count: batch.piece.records() * batch.instances,
            });
        }
        let texels = parts[parts.len() - 1].end();
        self.bytes.resize((texels * TEXEL_BYTES) as usize, 0);
        if defaults.is_none() {
            // Under conditional rendering the passes may be dropped, and then levels of 0 discard every patch.
            self.buffer.renew(job, texels * TEXEL_BYTES, glow::STREAM_READ)?;
            self.buffer.write(job, 0, &vec![0; 4 * texels as usize])?;
        }
        for (&(part, ..), records) in control.iter().zip(&parts) {
            for (plane, (start, width)) in (0..).zip(records.planes()) {
                passes.run(job, Pass::Control(part, plane), &mut |job| {
                    let _sheet = sheet.bind(job)?;
                    batch.tell(job);
                    let bytes = start * TEXEL_BYTES..(start + width * records.count) * TEXEL_BYTES;
                    self.buffer.capture(job, bytes, || draw_arrays(job, glow::POINTS, records.count))
                })?;
            }
        }
        if texels > 0 {
            let buffer = if defaults.is_some() { &mut sheet.buffer } else { &mut self.buffer };
            buffer.read(job, &mut self.bytes)?;
        }
        Ok(Results { bytes: &self.bytes, batch, parts, defaults })
    }
}

impl Results<'_> {
    fn copy(&self, records: Records, record: u32, words: &mut Vec<u32>) {
        for (start, width) in records.planes() {
            let bytes = &self.bytes[((start + record * width) * TEXEL_BYTES) as usize..]
                [..(width * TEXEL_BYTES) as usize];
            words.extend(bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)));
        }
    }

    /// Replaces `words` with the record of one of the batch's patches, and those of its vertices.
    pub fn gather(&self, patch: u32, words: &mut Vec<u32>) {
        let (piece, each) = (self.batch.piece, self.batch.piece.primitives.len() as u32);
        let (instance, number) = (patch / each, patch % each);
        words.clear();
        if let Some(PatchParameters { outer_levels, inner_levels, .. }) = self.defaults {
            words.extend(outer_levels.into_iter().chain(inner_levels).map(f32::to_bits));
            words.resize(PATCH_HEADER.next_multiple_of(4), 0);
            let vertices = self.batch.assembly.size();
            let first = instance * (self.parts[0].count / self.batch.instances);
            for record in &piece.list[(number * vertices) as usize..][..vertices as usize] {
                self.copy(self.parts[0], first + record, words);
            }
        } else {
            for records in &self.parts {
                let each = records.count / self.batch.primitives();
                (patch * each..(patch + 1) * each).for_each(|record| self.copy(*records, record, words));
            }
        }
        words[PATCH_HEADER - 1] = piece.primitives.start + number;
    }
}
