//! The rungs on which the GPU runs a compute shader, as draws.
//!
//! [`fit`] checks what only a dispatch shows, before anything has changed; if that fails, the next way or the processor
//! takes over. Images whose texels are gathered are drawn first. The invocations then go in tiles: every target's record or
//! log is captured, and only then applied. So an invocation reads the same memory in each of its passes.

mod apply;
mod fit;
mod raster;
mod resources;
mod transfer;

use super::bindings::Bindings;
use super::draws::CopyTexture;
use super::images;
use crate::plan::{Helper, KernelValue, Pass, Target};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::geometry::sheet::CaptureBuffer;
use crate::runtime::polyfill::steps::Workspace;
use crate::runtime::polyfill::{choose_variants, webgpu};
use crate::runtime::{DrawCommand, DrawError};
use apply::Applier;
use fit::Fit;
use resources::Resources;
use std::ops::Range;

type Outcome = Result<(), DrawError>;

/// The most words that one tile captures: 16 MiB, however large the dispatch.
const TILE_WORDS: u32 = 4 << 20;

/// What these rungs keep in a context.
#[derive(Default)]
pub(super) struct Scratch {
    captured: CaptureBuffer,
    applier: Applier,
    /// What each image that is loaded held before the dispatch.
    copies: Vec<CopyTexture>,
    dispatches: u64,
}

/// Whether the app could tell that a dispatch draws, or wants what only the processor gives.
fn would_notice(job: Job) -> bool {
    use glow::*;
    let queries = [
        SAMPLES_PASSED,
        ANY_SAMPLES_PASSED,
        ANY_SAMPLES_PASSED_CONSERVATIVE,
        PRIMITIVES_GENERATED,
        TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
        VERTICES_SUBMITTED,
        PRIMITIVES_SUBMITTED,
    ];
    job.driver.store.kernel_options.borrow().check
        || job.pipeline.is_some()
        || job.is_feedback_running()
        || crate::runtime::polyfill::blend::dual_source::advanced_blender(job).is_some()
        || queries.into_iter().any(|it| job.counts(it))
}

/// Returns false, with nothing changed, if the dispatch must go to the processor.
pub(super) fn dispatch(job: Job, workspace: &mut Workspace, groups: [u32; 3]) -> Result<bool, DrawError> {
    let program = job.programs[0];
    let (Some(passes), Some(kernel)) = (&program.plan().kernel, &program.translation.kernel) else {
        return Ok(false);
    };
    if would_notice(job) {
        return Ok(false);
    }
    let bound = Bindings::of(job, kernel.interface(), &mut workspace.blocks)?;
    let Some(resources) = Resources::of(job, &mut workspace.kernels, passes, kernel.interface(), &bound)?
    else {
        return Ok(false);
    };
    for (way, number) in passes.ways.iter().zip(0..) {
        let Some(fit) = Fit::of(job, &resources, way, groups) else { continue };
        let pass = |target| Pass::Kernel { way: number, target, order: fit.order };
        let has_program = |target| {
            let linked = workspace.variants.get_or_link(
                job.driver,
                program,
                choose_variants::for_pass(job, pass(target)),
            );
            linked.is_ok_and(|it| it.program.helpers.samplers().all(|own| !bound.samplers.contains(&own.1)))
        };
        if (0..way.targets.len() as u8).all(has_program) {
            job.uses(way.rung);
            let mut scratch = std::mem::take(&mut workspace.kernels.gpu);
            scratch.dispatches += 1;
            workspace.blocks.snapshot = Some(scratch.dispatches);
            let passes = Vec::from_iter((0..way.targets.len() as u8).map(pass));
            let targets = &way.targets;
            let outcome = Run {
                job,
                workspace,
                scratch: &mut scratch,
                resources: &resources,
                fit: &fit,
                targets,
                passes,
            }
            .all();
            (workspace.kernels.gpu, workspace.blocks.snapshot) = (scratch, None);
            return outcome.map(|()| true);
        }
    }
    Ok(false)
}

/// One dispatch in progress.
struct Run<'a> {
    job: Job<'a>,
    workspace: &'a mut Workspace,
    scratch: &'a mut Scratch,
    resources: &'a Resources,
    fit: &'a Fit,
    targets: &'a [Target],
    passes: Vec<Pass>,
}

impl Run<'_> {
    fn all(&mut self) -> Outcome {
        use glow::*;
        let (job, fit) = (self.job, self.fit);
        job.driver.see_shader_writes(
            FRAMEBUFFER_BARRIER_BIT
                | PIXEL_BUFFER_BARRIER_BIT
                | BUFFER_UPDATE_BARRIER_BIT
                | TEXTURE_UPDATE_BARRIER_BIT,
        );
        self.copy_images()?;
        let _state = (self.workspace.kernels.reader.set_aside(job)?, webgpu::enable_fixed_state(job));
        for (at, target) in self.targets.iter().enumerate() {
            match target {
                Target::Texels { image } => self.draw_texels(at, *image)?,
                _ => self.scratch.applier.begin(job, at, target, self.resources)?,
            }
        }
        let each = fit.captures.iter().map(|it| it.parts * it.words).sum::<u32>();
        let tile = (TILE_WORDS / each.max(1)) as usize;
        for first in (0..fit.invocations).step_by(tile).filter(|_| each > 0) {
            self.run_tile(first..fit.invocations.min(first + tile as u32))?;
        }
        let mut targets = self.targets.iter().enumerate();
        targets.try_for_each(|(at, target)| self.scratch.applier.finish(job, at, target, self.resources))
    }

    fn copy_images(&mut self) -> Outcome {
        let (job, copies) = (self.job, &mut self.scratch.copies);
        copies.resize_with(copies.len().max(self.resources.images.len()), CopyTexture::default);
        for (image, copy) in self.resources.images.iter().zip(copies).filter(|it| it.0.is_loaded) {
            let _bound = images::bind(job, glow::TEXTURE_2D_ARRAY, job.driver.get_or_create(&mut copy.raw)?);
            copy.fill(job, &mut self.workspace.kernels.reader, Some(image.binding), image.format.scalar())?;
        }
        Ok(())
    }

    /// Runs `draw` with the program of the target `at` in use, and told all but where it starts.
    fn with_pass(&mut self, at: usize, draw: &mut dyn FnMut(Job, &mut Scratch) -> Outcome) -> Outcome {
        let (scratch, resources, fit, target) =
            (&mut *self.scratch, self.resources, self.fit, &self.targets[at]);
        self.workspace.run_pass(self.job, self.passes[at], &mut |job| {
            let tell = |value, number: u32| job.set(Helper::Kernel(value), number as i32);
            (0..).zip(fit.groups).for_each(|(axis, count)| tell(KernelValue::Groups(axis), count));
            for (number, image) in (0..).zip(&resources.images) {
                (0..)
                    .zip(image.size)
                    .for_each(|(axis, side)| tell(KernelValue::ImageSize(number, axis), side));
            }
            if let Target::Texels { image } | Target::Points { image, .. } = target {
                let greatest = resources.images[*image as usize].greatest();
                (0..)
                    .zip(greatest)
                    .for_each(|(component, most)| tell(KernelValue::Greatest(component), most));
            }
            let copies = job.programs[0].helpers.samplers().filter_map(|(helper, unit)| {
                let Helper::KernelImage(image) = helper else { return None };
                Some(transfer::bind_unit(
                    job,
                    unit,
                    glow::TEXTURE_2D_ARRAY,
                    scratch.copies[*image as usize].raw,
                ))
            });
            let _copies = Vec::from_iter(copies);
            draw(job, scratch)
        })
    }

    fn draw_texels(&mut self, at: usize, image: u32) -> Outcome {
        let (image, [width, height, depth]) = (&self.resources.images[image as usize], self.fit.grid);
        let viewport = [width, height].map(|side| side.min(raster::longest_side(self.job)));
        self.with_pass(at, &mut |job, scratch| {
            let canvas = scratch.applier.canvas(job, viewport, false)?;
            for layer in 0..depth.min(image.size[2]) {
                canvas.attach(image.layer(layer));
                job.set(Helper::Kernel(KernelValue::First), layer as i32);
                // SAFETY: a job's context is current, and the program reads no attribute.
                unsafe { job.driver.calls.draw(glow::TRIANGLES, None, &DrawCommand::new(0..3)) };
            }
            Ok(())
        })
    }

    fn run_tile(&mut self, invocations: Range<u32>) -> Outcome {
        let (job, fit, count) = (self.job, self.fit, invocations.len() as u32);
        let (mut starts, mut end) = (Vec::new(), 0);
        for capture in &fit.captures {
            starts.push(end);
            end += capture.parts * count.next_multiple_of(capture.batch) * capture.words;
        }
        self.scratch.captured.reserve(job, 4 * end)?;
        for (at, (capture, &start)) in
            fit.captures.iter().zip(&starts).enumerate().filter(|it| it.1.0.parts > 0)
        {
            let vertices = count.div_ceil(capture.batch);
            let words = vertices * capture.batch * capture.words;
            if let Some((block, words, skipped)) = self.written(at, &invocations) {
                transfer::keep_if_discarded(job, block, words, &self.scratch.captured, start + skipped);
            }
            self.with_pass(at, &mut |job, scratch| {
                job.set(Helper::Kernel(KernelValue::First), invocations.start as i32);
                (0..capture.parts).try_for_each(|part| {
                    job.set(Helper::Kernel(KernelValue::Skipped), (part * capture.slots) as i32);
                    let first = start + part * words;
                    // SAFETY: a job's context is current, and the program reads no attribute.
                    let draw = || unsafe {
                        job.driver.calls.draw(glow::POINTS, None, &DrawCommand::new(0..vertices))
                    };
                    scratch.captured.capture(job, 4 * first..4 * (first + words), draw)
                })
            })?;
        }
        for (at, (capture, &start)) in
            fit.captures.iter().zip(&starts).enumerate().filter(|it| it.1.0.parts > 0)
        {
            if let Target::Records(_) = self.targets[at] {
                let Some((block, words, skipped)) = self.written(at, &invocations) else { continue };
                transfer::write(job, block, words, &self.scratch.captured, start + skipped);
            } else {
                // The parts follow each other, so each invocation's entries stay in order.
                let (Scratch { applier, captured, .. }, entries) =
                    (&mut *self.scratch, capture.parts * count * capture.slots);
                applier.draw_log(job, at, &self.targets[at], self.resources, (captured, start, entries))?;
            }
        }
        Ok(())
    }

    /// If the target `at` has records: its block, those words of the `invocations`' records that are inside their array,
    /// and how many come before those.
    fn written(&self, at: usize, invocations: &Range<u32>) -> Option<(resources::Block, Range<u32>, u32)> {
        let Target::Records(records) = &self.targets[at] else { return None };
        let (block, stride) = (self.resources.block(records.block), i64::from(records.element_words));
        let length = i64::from(records.words.end.min(block.words).saturating_sub(records.words.start));
        // Only an array of fixed length can have a part of an element in the buffer.
        let length = if records.words.end == u32::MAX { length / stride * stride } else { length };
        let [first, end] = [invocations.start, invocations.end].map(|number| {
            (i64::from(self.fit.captures[at].first_element) + i64::from(number) * i64::from(records.elements))
                * stride
        });
        let inside = first.clamp(0, length) as u32..end.clamp(0, length) as u32;
        let words = records.words.start + inside.start..records.words.start + inside.end;
        (!inside.is_empty()).then(|| (block, words, (i64::from(inside.start) - first) as u32))
    }
}
