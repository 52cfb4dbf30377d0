//! The last rung: what the shader uses is read back, the processor runs it, and what it wrote goes back to GL.

use super::bindings::Bindings;
use super::buffers::{BufferCopy, words_of};
use super::images::{self, LevelCopy};
use super::{Scratch, textures};
use crate::Polyfill;
use crate::compute::{self, BufferBinding, BufferKind, Finding, Resources, SamplerBinding, TexelFormat};
use crate::runtime::draw::job::Job;
use crate::runtime::polyfill::steps::Workspace;
use crate::runtime::{DrawError, ImageBinding};
use std::ops::Range;

/// For each object, the least range that has all those that are bound of it. Bindings that overlap then share memory.
struct Spans<K, T>(Vec<(K, Range<T>)>);

impl<K: PartialEq, T: Copy + Ord> Spans<K, T> {
    /// Returns the object's position.
    fn add(&mut self, key: K, range: Range<T>) -> usize {
        let Some(position) = self.0.iter().position(|it| it.0 == key) else {
            self.0.push((key, range));
            return self.0.len() - 1;
        };
        let span = &mut self.0[position].1;
        *span = span.start.min(range.start)..span.end.max(range.end);
        position
    }
}

/// Where the texels of an image unit are.
enum Texels {
    /// These words of the buffer at this position.
    InBuffer(usize, Range<usize>),
    InLevel(usize),
}

pub(super) fn dispatch(job: Job, workspace: &mut Workspace, groups: [u32; 3]) -> Result<(), DrawError> {
    let kernel =
        job.programs[0].translation.kernel.as_deref().expect("a plan with a kernel's step comes with it");
    let (interface, Scratch { copies, reader, .. }) = (kernel.interface(), &mut workspace.kernels);
    job.uses(Polyfill::CpuKernel);
    let bound = Bindings::of(job, interface, &mut workspace.blocks)?;

    let (mut buffers, mut levels) = (Spans(Vec::new()), Spans(Vec::new()));
    let blocks = Vec::from_iter(bound.buffers.iter().zip(&interface.buffers).map(|(range, used)| {
        let mut words = words_of((*range)?);
        if used.kind != BufferKind::Storage {
            words.end = words.end.min(words.start + used.size.div_ceil(4) as usize);
        }
        Some((buffers.add((*range)?.buffer, words.clone()), words))
    }));
    let mut locate = |image: ImageBinding| match image.target {
        glow::TEXTURE_BUFFER => images::buffer_of(job, image.texture)
            .map(|range| Texels::InBuffer(buffers.add(range.buffer, words_of(range)), words_of(range))),
        _ => Some(Texels::InLevel(
            levels.add((image.texture, image.target, image.level), images::layers_of(image)),
        )),
    };
    let units = Vec::from_iter(bound.images.iter().map(|image| Some(((*image)?, locate((*image)?)?))));

    let buffers = buffers.0.into_iter().map(|(buffer, words)| copies.take(job, buffer, words));
    let mut buffers = buffers.collect::<Result<Vec<BufferCopy>, _>>()?;
    let levels = levels.0.into_iter().map(|(level, layers)| LevelCopy::read(job, reader, level, layers));
    let mut levels = levels.collect::<Result<Vec<_>, _>>()?;
    let sampled = textures::read_all(job, reader, &interface.samplers, &bound.samplers)?;

    let place_block =
        |(memory, words): (usize, _)| BufferBinding { memory, words: buffers[memory].place_of(words) };
    let place_image = |(image, texels): (ImageBinding, Texels), shape| {
        let format = TexelFormat::from_gl(image.format)?;
        let (memory, (offset, size)) = match texels {
            Texels::InLevel(at) => (buffers.len() + at, levels[at].place_of(image, format, shape)?),
            Texels::InBuffer(at, words) => {
                let words = buffers[at].place_of(words);
                (at, (4 * words.start, [(4 * words.len() / format.bytes()) as u32, 1, 1]))
            }
        };
        Some(compute::ImageBinding { memory, offset, size, samples: 1, format })
    };
    let mut resources = Resources {
        uniforms: &bound.uniforms,
        buffers: blocks.into_iter().map(|it| it.map(place_block)).collect(),
        images: units
            .into_iter()
            .zip(&interface.images)
            .map(|(it, used)| place_image(it?, used.shape))
            .collect(),
        samplers: sampled
            .iter()
            .map(|it| it.as_ref().map(|(texture, state)| SamplerBinding { texture, state: *state }))
            .collect(),
        memory: Vec::new(),
    };
    resources.memory.extend(buffers.iter_mut().map(|it| &mut it.words[..]));
    resources.memory.extend(levels.iter_mut().map(|it| &mut it.words[..]));

    let options = job.driver.store.kernel_options.borrow().clone();
    let outcome =
        kernel.run(groups, &mut resources, &options).map_err(|fault| DrawError::Kernel(fault.to_string()))?;
    keep_findings(job, outcome.findings);
    let mut written = outcome.written.into_iter();
    buffers.into_iter().zip(&mut written).try_for_each(|(copy, words)| copies.put_back(job, copy, words))?;
    levels.iter().zip(written).for_each(|(level, words)| level.write(job, words));
    Ok(())
}

fn keep_findings(job: Job, findings: Vec<Finding>) {
    let kept = &mut *job.driver.store.findings.borrow_mut();
    for finding in findings {
        if !kept.iter().any(|it| (it.kind, &it.line) == (finding.kind, &finding.line)) {
            kept.push(finding);
        }
    }
}
