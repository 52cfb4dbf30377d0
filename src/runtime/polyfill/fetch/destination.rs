//! Framebuffer fetch on a context that lacks it: chooses where the shader reads the destination
//! from, and keeps that current from one primitive to the next.

use super::copy::{Copies, Source};
use crate::caps::{NEVER, Profile};
use crate::plan::Helper;
use crate::runtime::draw::colour_buffers::ColourBuffer;
use crate::runtime::draw::extent::Extent;
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::{AttachmentFormat, DrawError};
use crate::{Feature, Polyfill};
use glow::HasContext;
use smallvec::SmallVec;

const FETCH_PER_SAMPLE_ARM: u32 = 0x8F65;
const FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM: u32 = 0x8F66;
/// The widest channel that survives `mediump`, which `gl_LastFragColorARM` is.
const MEDIUMP_BITS: u8 = 10;

/// The features that read the destination: the colour, coherently first, and then depth and stencil.
pub(crate) const FETCHES: [Feature; 4] = [
    Feature::FramebufferFetch,
    Feature::FramebufferFetchArm,
    Feature::FramebufferFetchNonCoherent,
    Feature::DepthStencilFetch,
];

/// Whether the program reads `gl_LastFragColorARM`, and that is defined for this framebuffer and as precise as it.
pub(crate) fn suits_arm(job: Job, format: AttachmentFormat) -> bool {
    // The extension counts the images that are attached, whether or not they are drawn to.
    let has_several_images = || {
        job.state.draw_framebuffer(job.driver).is_some()
            && job.driver.has(Feature::DrawBuffers)
            && (1..job.integer(glow::MAX_COLOR_ATTACHMENTS))
                .any(|index| has_image(job, glow::COLOR_ATTACHMENT0 + index))
    };
    job.fragment_program().plan().supports(Polyfill::ArmFetch)
        && format.component_type == glow::UNSIGNED_NORMALIZED
        && format.colour_bits.iter().all(|bits| *bits <= MEDIUMP_BITS)
        && (job.integer(FRAGMENT_SHADER_FRAMEBUFFER_FETCH_MRT_ARM) != 0 || !has_several_images())
}

fn has_image(job: Job, point: u32) -> bool {
    if job.driver.has(Feature::FramebufferBlit) {
        return job.state.attachment(job.driver, point).is_some();
    }
    // SAFETY: a job's context is current, and a framebuffer object is bound.
    unsafe { job.driver.calls.attached_image(job.gl(), glow::FRAMEBUFFER, point) }.is_some()
}

/// Whether the program would read `gl_LastFragColorARM` where that is undefined, and has another way.
pub(crate) fn must_avoid_arm(job: Job) -> bool {
    job.fragment_program().plan().supports(Polyfill::ArmFetch)
        && job.colour_buffer(0).is_some_and(|buffer| !suits_arm(job, buffer.attachment.format))
        && can_read_colour(job)
}

/// Whether the program has a way to read the destination colour, other than a coherent fetch.
pub(crate) fn can_read_colour(job: Job) -> bool {
    let supports = |polyfill| job.fragment_program().plan().supports(polyfill);
    supports(Polyfill::FetchBarrier)
        || (supports(Polyfill::SampledTarget) || supports(Polyfill::DestinationCopy))
            && !job.is_multisampled()
}

/// What feeds one helper sampler.
#[derive(Clone, Copy)]
enum Feed {
    /// The attachment itself.
    Target(glow::Texture),
    Copy(Source),
}

struct Sampler {
    unit: u32,
    feed: Feed,
    /// Whether a primitive must see what earlier primitives of the same draw wrote.
    is_ordered: bool,
}

/// A draw's reading of its destination. The app's bindings are put back on drop.
pub(crate) struct Fetching<'a> {
    job: Job<'a>,
    copies: &'a mut Copies,
    samplers: SmallVec<[Sampler; 10]>,
    /// The app's texture and sampler on each of those units, and its active unit, once ours are bound.
    saved: SmallVec<[(Option<glow::Texture>, Option<glow::Sampler>); 10]>,
    active_unit: u32,
    extent: Extent,
    /// Whether the shader's fetch needs a barrier, and if so whether it is ordered.
    barrier: Option<bool>,
    enabled_per_sample: bool,
}

impl<'a> Fetching<'a> {
    /// Chooses a rung for all that the program reads, which `blends` adds the first colour to, and
    /// binds its textures. Gives `None` when the driver does all the work.
    pub fn plan(job: Job<'a>, blends: bool, copies: &'a mut Copies) -> Result<Option<Self>, DrawError> {
        let plan = job.fragment_program().plan();
        let colour_feature = FETCHES[..3].iter().copied().find(|feature| plan.polyfills(*feature));
        let colour_feature = colour_feature.or(blends.then_some(Feature::DualSource));
        if colour_feature.is_none() && !plan.polyfills(Feature::DepthStencilFetch) {
            return Ok(None);
        }
        let mut fetching = Self {
            job,
            copies,
            samplers: SmallVec::new(),
            saved: SmallVec::new(),
            active_unit: 0,
            extent: Extent::default(),
            barrier: None,
            enabled_per_sample: false,
        };
        if let Some(feature) = colour_feature {
            fetching.plan_colour(feature, blends || feature != Feature::FramebufferFetchNonCoherent)?;
        }
        let reads_colour_textures = !fetching.samplers.is_empty();
        fetching.plan_depth_stencil()?;
        if !fetching.samplers.is_empty() {
            let feature =
                colour_feature.filter(|_| reads_colour_textures).unwrap_or(Feature::DepthStencilFetch);
            fetching.bind(feature)?;
        }
        Ok(Some(fetching))
    }

    fn plan_colour(&mut self, feature: Feature, is_ordered: bool) -> Result<(), DrawError> {
        let job = self.job;
        let supports = |polyfill| job.fragment_program().plan().supports(polyfill);
        if supports(Polyfill::ExtFetch) {
            job.uses(Polyfill::ExtFetch);
            return Ok(());
        }
        if supports(Polyfill::FetchBarrier) {
            job.uses(Polyfill::FetchBarrier);
            self.barrier = Some(is_ordered);
            return Ok(());
        }
        if supports(Polyfill::ArmFetch)
            && job.colour_buffer(0).is_none_or(|it| suits_arm(job, it.attachment.format))
        {
            job.uses(Polyfill::ArmFetch);
            self.enabled_per_sample = job.is_multisampled() && !job.enabled(FETCH_PER_SAMPLE_ARM);
            if self.enabled_per_sample {
                // SAFETY: a job's context is current, and it has the extension.
                unsafe { job.gl().enable(FETCH_PER_SAMPLE_ARM) };
            }
            return Ok(());
        }
        if supports(Polyfill::ArmFetch) {
            let cause = "`gl_LastFragColorARM` is undefined for this framebuffer, and it can't be sampled";
            return Err(DrawError::Unsupported { feature, cause });
        }
        for (helper, unit) in job.fragment_program().helpers.samplers() {
            let Helper::DestinationColour(index) = *helper else { continue };
            let Some(buffer) = job.colour_buffer(index) else { continue };
            check_layers(job, feature, buffer.attachment.is_layered)?;
            let feed = if let Some(texture) = sampled_target(job, buffer) {
                job.uses(Polyfill::SampledTarget);
                Feed::Target(texture)
            } else if supports(Polyfill::DestinationCopy) {
                job.uses(Polyfill::DestinationCopy);
                Feed::Copy(Source::colour(job, buffer, index, feature)?)
            } else {
                return Err(DrawError::Unsupported { feature, cause: "the target isn't a plain 2D texture" });
            };
            self.samplers.push(Sampler { unit, feed, is_ordered });
        }
        Ok(())
    }

    fn plan_depth_stencil(&mut self) -> Result<(), DrawError> {
        let job = self.job;
        for (helper, unit) in job.fragment_program().helpers.samplers() {
            let (mask, is_ordered) = match helper {
                Helper::DestinationDepth => (glow::DEPTH_BUFFER_BIT, writes_depth(job)),
                Helper::DestinationStencil => (glow::STENCIL_BUFFER_BIT, writes_stencil(job)),
                _ => continue,
            };
            // With nothing attached, the extension leaves the value undefined.
            let Some(attachment) = depth_stencil_attachment(job, mask) else { continue };
            check_layers(job, Feature::DepthStencilFetch, attachment.is_layered)?;
            // A copy needs the buffer's very format, and a browser may hide a stencil buffer in it.
            let AttachmentFormat { depth_bits, stencil_bits, .. } = attachment.format;
            if cfg!(webgl)
                && depth_bits.min(stencil_bits) == 0
                && job.state.draw_framebuffer(job.driver).is_none()
            {
                let cause = "the canvas's buffer has no known format; ask `getContext` for both `depth` and `stencil`";
                return Err(DrawError::Unsupported { feature: Feature::DepthStencilFetch, cause });
            }
            job.uses(Polyfill::DepthStencilCopy);
            let feed = Feed::Copy(Source::depth_stencil(job, attachment.format, mask)?);
            self.samplers.push(Sampler { unit, feed, is_ordered });
        }
        Ok(())
    }

    fn bind(&mut self, feature: Feature) -> Result<(), DrawError> {
        let (job, gl) = (self.job, self.job.gl());
        if job.is_multisampled() {
            let cause = "the framebuffer is multisampled, and a copy would have one sample for each pixel";
            return Err(DrawError::Unsupported { feature, cause });
        }
        if self.samplers.iter().any(|sampler| matches!(sampler.feed, Feed::Copy(_))) {
            self.extent = Extent::of(job, self.copies.size(), feature)?;
            self.copies.cover(self.extent);
        }
        let has_samplers = job.driver.has(Feature::SamplerObjects);
        self.active_unit = job.integer(glow::ACTIVE_TEXTURE);
        for Sampler { unit, feed, .. } in &self.samplers {
            // SAFETY: a job's context is current, and the unit is below its limit.
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit);
                self.saved.push(job.state.texture_unit(job.driver, *unit));
                let sampler = match feed {
                    Feed::Target(texture) => {
                        job.driver.see_shader_writes(glow::TEXTURE_FETCH_BARRIER_BIT);
                        gl.bind_texture(glow::TEXTURE_2D, Some(*texture));
                        Some(self.copies.nearest_sampler(job)?)
                    }
                    Feed::Copy(source) => {
                        self.copies.bind(job, *source)?;
                        None
                    }
                };
                if has_samplers {
                    gl.bind_sampler(*unit, sampler);
                }
            }
        }
        let [width, height] = self.copies.size().map(|texels| 1.0 / texels.max(1) as f32);
        job.set(Helper::DestinationTexel, [width, height, 0.0, 0.0]);
        Ok(())
    }

    /// Whether the shader samples textures, which show it one view.
    pub fn has_textures(&self) -> bool {
        !self.samplers.is_empty()
    }

    /// Whether a primitive must be finished before another may cover it.
    pub fn is_ordered(&self) -> bool {
        self.barrier == Some(true) || self.samplers.iter().any(|sampler| sampler.is_ordered)
    }

    /// Whether each piece of the draw needs a copy of its own.
    pub fn copies_each_piece(&self) -> bool {
        self.samplers.iter().any(|sampler| sampler.is_ordered && matches!(sampler.feed, Feed::Copy(_)))
    }

    /// Shows the shader what `framebuffer`, which is being drawn to, holds now. Unless this is the
    /// draw's first piece in it, only the ordered buffers are looked at again, and those only in the `area` that
    /// the piece covers, if that is known.
    pub fn refresh(
        &mut self,
        framebuffer: Option<glow::Framebuffer>,
        is_first: bool,
        area: Option<Extent>,
    ) -> Result<(), DrawError> {
        let job = self.job;
        let mut samples_target = false;
        for sampler in self.samplers.iter().filter(|sampler| is_first || sampler.is_ordered) {
            match sampler.feed {
                Feed::Target(_) => samples_target = true,
                Feed::Copy(source) => {
                    // SAFETY: a job's context is current.
                    unsafe { job.gl().active_texture(glow::TEXTURE0 + sampler.unit) };
                    let area = area.filter(|_| sampler.is_ordered).map(Extent::with_neighbours);
                    let extent = area.map_or(self.extent, |area| area.within(self.extent));
                    self.copies.refresh(job, source, framebuffer, extent)?;
                }
            }
        }
        // SAFETY: a job's context is current, and each rung needs the call that it makes.
        unsafe {
            if samples_target {
                job.driver.calls.texture_barrier();
            }
            if self.barrier.is_some() {
                job.driver.calls.fetch_barrier();
            }
        }
        Ok(())
    }
}

impl Drop for Fetching<'_> {
    fn drop(&mut self) {
        let (job, gl) = (self.job, self.job.gl());
        // SAFETY: a job's context is current, and this is the state that it had.
        unsafe {
            for (Sampler { unit, .. }, (texture, sampler)) in self.samplers.iter().zip(&self.saved) {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, *texture);
                if job.driver.has(Feature::SamplerObjects) {
                    gl.bind_sampler(*unit, *sampler);
                }
            }
            if !self.saved.is_empty() {
                gl.active_texture(self.active_unit);
            }
            if self.enabled_per_sample {
                gl.disable(FETCH_PER_SAMPLE_ARM);
            }
        }
    }
}

/// A sampler sees one layer, and one viewport's part of it.
fn check_layers(job: Job, feature: Feature, is_layered: bool) -> Result<(), DrawError> {
    let chooses_layers = job.makes_primitives() || job.has_rung(Feature::VertexLayer);
    if is_layered && chooses_layers || job.has_rung(Feature::ViewportArray) {
        let cause = "the shaders may choose a layer or a viewport, and a copy holds only the first";
        return Err(DrawError::Unsupported { feature, cause });
    }
    Ok(())
}

/// The texture behind `buffer`, if sampling it as a 2D texture gives what a fetch would.
fn sampled_target(job: Job, buffer: ColourBuffer) -> Option<glow::Texture> {
    let (texture, level) = buffer
        .attachment
        .texture
        .filter(|_| job.fragment_program().plan().supports(Polyfill::SampledTarget))?;
    let format = buffer.attachment.format;
    let plain = [
        (glow::TEXTURE_TARGET, glow::TEXTURE_2D),
        (glow::TEXTURE_BASE_LEVEL, level),
        (glow::TEXTURE_SWIZZLE_R, glow::RED),
        (glow::TEXTURE_SWIZZLE_G, glow::GREEN),
        (glow::TEXTURE_SWIZZLE_B, glow::BLUE),
        (glow::TEXTURE_SWIZZLE_A, glow::ALPHA),
    ];
    let has = |(name, value)| job.state.texture_parameter(job.driver, texture, name) as u32 == value;
    // A texture's target can be asked for only from OpenGL 4.5 or its extension, and its swizzle from 3.3.
    // Mesa takes the first question only in a core profile.
    let can_ask = job.driver.at_least(330, NEVER) && job.driver.caps.profile() == Profile::Core;
    let is_plain = can_ask && plain.into_iter().all(has);
    (is_plain && job.decodes(format) == format.is_srgb).then_some(texture)
}

/// The depth or the stencil attachment, whichever `mask` says, with the whole image's format.
fn depth_stencil_attachment(job: Job, mask: u32) -> Option<crate::runtime::Attachment> {
    let is_window = job.state.draw_framebuffer(job.driver).is_none();
    let points = if is_window {
        [glow::DEPTH, glow::STENCIL]
    } else {
        [glow::DEPTH_ATTACHMENT, glow::STENCIL_ATTACHMENT]
    };
    let [depth, stencil] = points.map(|point| job.state.attachment(job.driver, point));
    let mut attachment = if mask == glow::DEPTH_BUFFER_BIT { depth } else { stencil }?;
    // A window's two buffers share an image, though a driver may report each alone.
    if is_window && let (Some(depth), Some(stencil)) = (depth, stencil) {
        attachment.format = AttachmentFormat { stencil_bits: stencil.format.stencil_bits, ..depth.format };
    }
    Some(attachment)
}

fn writes_depth(job: Job) -> bool {
    job.enabled(glow::DEPTH_TEST) && job.integer(glow::DEPTH_WRITEMASK) != 0
}

fn writes_stencil(job: Job) -> bool {
    let faces = [
        [
            glow::STENCIL_WRITEMASK,
            glow::STENCIL_FAIL,
            glow::STENCIL_PASS_DEPTH_FAIL,
            glow::STENCIL_PASS_DEPTH_PASS,
        ],
        [
            glow::STENCIL_BACK_WRITEMASK,
            glow::STENCIL_BACK_FAIL,
            glow::STENCIL_BACK_PASS_DEPTH_FAIL,
            glow::STENCIL_BACK_PASS_DEPTH_PASS,
        ],
    ];
    let writes = |[mask, operations @ ..]: [u32; 4]| {
        job.integer(mask) != 0 && operations.iter().any(|name| job.integer(*name) != glow::KEEP)
    };
    job.enabled(glow::STENCIL_TEST) && faces.into_iter().any(writes)
}

/// Gives the draw a depth test, if it has none, until the result is dropped.
pub(crate) fn force_depth_test(job: Job<'_>) -> Option<impl Sized> {
    let test = job.enable(glow::DEPTH_TEST)?;
    let (function, mask) = (job.integer(glow::DEPTH_FUNC), job.integer(glow::DEPTH_WRITEMASK) != 0);
    // SAFETY: a job's context is current.
    let set = move |function, mask| unsafe {
        job.gl().depth_func(function);
        job.gl().depth_mask(mask);
    };
    set(glow::ALWAYS, false);
    Some((test, Restore(move || set(function, mask))))
}
