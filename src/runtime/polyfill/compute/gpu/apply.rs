//! Applies logs, by drawing a point for each entry.
//!
//! Primitives reach the framebuffer in order, so an invocation's last store to an address is the one that stays. An image
//! is drawn to directly. A block's words go to a texture first, and come back through transform feedback: that is the one
//! way from such a texture to a buffer that OpenGL ES 3.0 has. Additions are blended into four floats for each word, one
//! for each byte, and join the words on their way back.

use super::raster::{Attachment, Canvas, longest_side};
use super::resources::{Block, Resources};
use super::{Outcome, TILE_WORDS, transfer};
use crate::caps::Profile;
use crate::compute::TexelFormat;
use crate::plan::{TEXEL_ENTRY, Target, WORD_ENTRY};
use crate::reflection::Scalar;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::polyfill::compute::{images, pixels};
use crate::runtime::polyfill::geometry::sheet::CaptureBuffer;
use crate::runtime::{DrawCommand, DrawError, Driver, Pending};
use crate::{Options, Source, translate};
use glow::HasContext;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

const SHADER: &str = include_str!("../../../../../shaders/apply_log.glsl");
/// The words that a vertex takes back to a buffer.
const VERTEX_WORDS: u32 = 16;
/// A float holds the sum of so many bytes exactly.
pub(super) const SUMMED_POINTS: u32 = 1 << 16;
const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    /// Draws each entry's values as a colour of this type.
    Store(Scalar),
    Add,
    Return {
        has_sums: bool,
    },
}

struct Shader {
    program: glow::Program,
    /// Those of `range`, `viewport` and `sums`.
    locations: [Option<glow::UniformLocation>; 3],
}

impl Shader {
    fn new(driver: &Driver, task: Task) -> Result<Self, DrawError> {
        let with = |lines: &str| SHADER.replacen('\n', &format!("\n{lines}\n"), 1);
        let colour = |ty, value| {
            let defines = format!("#define COLOUR {ty}\n#define FROM_VALUE {value}");
            vec![Source::vertex(with("#define POINT")), Source::fragment(with(&defines))]
        };
        let mut options = Options::default();
        let sources = match task {
            Task::Store(Scalar::U32) => colour("uvec4", "value"),
            Task::Store(Scalar::I32) => colour("ivec4", "ivec4(value)"),
            Task::Store(_) => colour("vec4", "uintBitsToFloat(value)"),
            Task::Add => colour("vec4", "vec4(value.xxxx >> uvec4(0, 8, 16, 24) & 255u)"),
            Task::Return { has_sums } => {
                options.feedback_varyings = (0..4).map(|it| format!("words{it}")).collect();
                vec![Source::vertex(with(if has_sums { "#define SUMS" } else { "" }))]
            }
        };
        let program = crate::translate::with_stack(|| translate(&sources, &driver.caps, &options))
            .and_then(|it| Pending::start(driver, it, &options, |_| {})?.finish(driver, &sources))
            .map_err(|errors| DrawError::Driver(errors.to_string()))?
            .raw;
        driver.keep(program);
        // SAFETY: a driver's context is current.
        let locations =
            ["range", "viewport", "sums"].map(|it| unsafe { driver.gl.get_uniform_location(program, it) });
        Ok(Self { program, locations })
    }
}

/// The words of `block` from the first of `ranges` to the last.
pub(super) fn hull(block: Block, ranges: &[Range<u32>]) -> Range<u32> {
    ranges[0].start.min(block.words)..ranges[ranges.len() - 1].end.min(block.words)
}

/// The width and height of a texture with a texel for each of so many words, unless that is too large.
pub(super) fn sides(job: Job, words: u32) -> Option<[u32; 2]> {
    let most = longest_side(job).min(8192);
    let width = words.clamp(1, if words <= 2048 * 2048 { 2048 } else { most });
    Some([width, words.div_ceil(width).max(1)]).filter(|sides| sides[1] <= most)
}

/// The textures of one target in a block.
#[derive(Default)]
struct Sheets {
    words: Option<glow::Texture>,
    sums: Option<glow::Texture>,
}

#[derive(Default)]
pub(super) struct Applier {
    shaders: FxHashMap<Task, Shader>,
    framebuffer: Option<glow::Framebuffer>,
    vertex_array: Option<glow::VertexArray>,
    returned: CaptureBuffer,
    /// By the target's position.
    sheets: FxHashMap<usize, Sheets>,
}

impl Applier {
    /// Whether a draw leaves in `image` what a store in this `format` would.
    pub fn can_draw_to(
        &mut self,
        job: Job,
        image: Attachment,
        format: TexelFormat,
    ) -> Result<bool, DrawError> {
        let is_clamped =
            job.driver.caps.profile() == Profile::Compatibility && job.integer(CLAMP_FRAGMENT_COLOR) == 1;
        // SAFETY: a job's context is current.
        let is_image =
            image.level <= longest_side(job).ilog2() && unsafe { job.gl().is_texture(image.texture) };
        // Drivers differ on whether a draw clamps a signed format at 0.
        if is_clamped || !is_image || pixels::components(format).0 == glow::SIGNED_NORMALIZED {
            return Ok(false);
        }
        let canvas =
            Canvas::bind(job, glow::READ_FRAMEBUFFER, job.driver.get_or_create(&mut self.framebuffer)?);
        canvas.attach(image);
        // SAFETY: as above.
        let status = unsafe { job.gl().check_framebuffer_status(glow::READ_FRAMEBUFFER) };
        Ok(status == glow::FRAMEBUFFER_COMPLETE && images::attached_format(job) == Some(format))
    }

    pub fn canvas<'a>(
        &mut self,
        job: Job<'a>,
        viewport: [u32; 2],
        blends: bool,
    ) -> Result<Canvas<'a>, DrawError> {
        let mut canvas =
            Canvas::bind(job, glow::DRAW_FRAMEBUFFER, job.driver.get_or_create(&mut self.framebuffer)?);
        canvas.open_viewport(viewport, blends);
        Ok(canvas)
    }

    /// Puts the program for `task` in use, with this `range`.
    fn select(&mut self, job: Job, task: Task, range: [u32; 3]) -> Result<&Shader, DrawError> {
        let shader = match self.shaders.entry(task) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Shader::new(job.driver, task)?),
        };
        // SAFETY: a job's context is current.
        unsafe {
            job.gl().use_program(Some(shader.program));
            job.gl().uniform_3_i32_slice(shader.locations[0].as_ref(), &range.map(|it| it as i32));
        }
        Ok(shader)
    }

    /// The words that `target` has, and the sides of its textures, if it logs to a block.
    fn layout(job: Job, target: &Target, resources: &Resources) -> Option<(Block, Range<u32>, [u32; 2])> {
        let (Target::Words { block, ranges, .. } | Target::Sums { block, ranges, .. }) = target else {
            return None;
        };
        let (block, words) = (resources.block(*block), hull(resources.block(*block), ranges));
        sides(job, words.len() as u32).filter(|_| !words.is_empty()).map(|sides| (block, words, sides))
    }

    /// Readies the textures of the `target` at the position `at`.
    pub fn begin(&mut self, job: Job, at: usize, target: &Target, resources: &Resources) -> Outcome {
        let Some((block, words, sides)) = Self::layout(job, target, resources) else { return Ok(()) };
        let sheets = self.sheets.entry(at).or_default();
        let texture = job.driver.get_or_create(&mut sheets.words)?;
        transfer::allocate(job, texture, TexelFormat::R32ui, sides);
        match target {
            Target::Sums { .. } => transfer::allocate(
                job,
                job.driver.get_or_create(&mut sheets.sums)?,
                TexelFormat::Rgba32f,
                sides,
            ),
            _ => transfer::unpack(job, block, words, texture, sides[0]),
        }
        Ok(())
    }

    /// Applies so many entries, which start at a word of a buffer.
    pub fn draw_log(
        &mut self,
        job: Job,
        at: usize,
        target: &Target,
        resources: &Resources,
        (log, start, entries): (&CaptureBuffer, u32, u32),
    ) -> Outcome {
        if let Target::Points { image, .. } = target {
            let (image, viewport) = (&resources.images[*image as usize], [longest_side(job); 2]);
            let canvas = self.canvas(job, viewport, false)?;
            canvas.attach(image.layer(0));
            let task = (Task::Store(image.format.scalar()), [0, 1 << 30, 1 << 15], viewport);
            return self.draw_points(job, task, (log, start, TEXEL_ENTRY), entries);
        }
        let Some((block, words, sides)) = Self::layout(job, target, resources) else { return Ok(()) };
        let (range, Sheets { words: texture, sums }) =
            ([words.start, words.len() as u32, sides[0]], &self.sheets[&at]);
        let (texture, sums) =
            (texture.expect("it has begun"), sums.filter(|_| matches!(target, Target::Sums { .. })));
        let Some(sums) = sums else {
            let canvas = self.canvas(job, sides, false)?;
            canvas.attach(Attachment::whole(texture));
            return self.draw_points(
                job,
                (Task::Store(Scalar::U32), range, sides),
                (log, start, WORD_ENTRY),
                entries,
            );
        };
        for first in (0..entries).step_by(SUMMED_POINTS as usize) {
            let canvas = self.canvas(job, sides, true)?;
            canvas.attach(Attachment::whole(sums));
            // SAFETY: a job's context is current.
            unsafe { job.gl().clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]) };
            let (source, count) =
                ((log, start + first * WORD_ENTRY, WORD_ENTRY), SUMMED_POINTS.min(entries - first));
            self.draw_points(job, (Task::Add, range, sides), source, count)?;
            drop(canvas);
            transfer::unpack(job, block, words.clone(), texture, sides[0]);
            self.give_back(job, at, target, resources)?;
        }
        Ok(())
    }

    fn draw_points(
        &mut self,
        job: Job,
        (task, range, viewport): (Task, [u32; 3], [u32; 2]),
        (log, start, entry_words): (&CaptureBuffer, u32, u32),
        count: u32,
    ) -> Outcome {
        let (gl, array) = (job.gl(), job.driver.get_or_create(&mut self.vertex_array)?);
        let (previous, buffer) =
            (job.driver.bound(glow::VERTEX_ARRAY_BINDING), job.buffer(glow::ARRAY_BUFFER_BINDING));
        let shader = self.select(job, task, range)?;
        // SAFETY: a job's context is current, and the buffer has so many entries from `start` on.
        unsafe {
            gl.uniform_2_f32_slice(shader.locations[1].as_ref(), &viewport.map(|it| it as f32));
            gl.bind_vertex_array(Some(array));
            gl.bind_buffer(glow::ARRAY_BUFFER, log.raw());
            for (location, size) in [(0, 1), (1, entry_words as i32 - 1)] {
                let (stride, offset) = (4 * entry_words as i32, 4 * (start + location) as i32);
                gl.vertex_attrib_pointer_i32(location, size, glow::UNSIGNED_INT, stride, offset);
                gl.enable_vertex_attrib_array(location);
            }
            gl.bind_buffer(glow::ARRAY_BUFFER, buffer);
            job.driver.calls.draw(glow::POINTS, None, &DrawCommand::new(0..count));
            gl.bind_vertex_array(previous);
        }
        Ok(())
    }

    /// Gives the block what has been stored. Additions have reached it already.
    pub fn finish(&mut self, job: Job, at: usize, target: &Target, resources: &Resources) -> Outcome {
        if matches!(target, Target::Words { .. }) {
            self.give_back(job, at, target, resources)
        } else {
            Ok(())
        }
    }

    /// Only the target's own ranges go back, since other targets may lie between them.
    fn give_back(&mut self, job: Job, at: usize, target: &Target, resources: &Resources) -> Outcome {
        let (Target::Words { ranges, .. } | Target::Sums { ranges, .. }, Some((block, words, sides))) =
            (target, Self::layout(job, target, resources))
        else {
            return Ok(());
        };
        let (has_sums, sheets) = (matches!(target, Target::Sums { .. }), &self.sheets[&at]);
        let _textures = [(0, sheets.words), (1, sheets.sums)]
            .map(|(unit, it)| transfer::bind_unit(job, unit, glow::TEXTURE_2D, it));
        for first in words.clone().step_by(TILE_WORDS as usize) {
            let end = words.end.min(first + TILE_WORDS);
            let vertices = (end - first).div_ceil(VERTEX_WORDS);
            let shader = self.select(
                job,
                Task::Return { has_sums },
                [first - words.start, words.len() as u32, sides[0]],
            )?;
            // SAFETY: a job's context is current, and the program reads no attribute.
            unsafe {
                job.gl().uniform_1_i32(shader.locations[2].as_ref(), 1);
                self.returned.reserve(job, 4 * VERTEX_WORDS * vertices)?;
                transfer::keep_if_discarded(job, block, first..end, &self.returned, 0);
                let draw = || job.driver.calls.draw(glow::POINTS, None, &DrawCommand::new(0..vertices));
                self.returned.capture(job, 0..4 * VERTEX_WORDS * vertices, draw)?;
            }
            for own in
                ranges.iter().map(|it| it.start.max(first)..it.end.min(end)).filter(|it| !it.is_empty())
            {
                transfer::write(job, block, own.clone(), &self.returned, own.start - first);
            }
        }
        Ok(())
    }
}
