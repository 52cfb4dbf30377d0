//! Copies of the texture levels that are bound as images.
//!
//! A copy has the bits of the texture's own format, so that a unit may see them in another of the same size (OpenGL 4.6,
//! section 8.26). The format is asked of a framebuffer, since OpenGL ES 3.0 has no other query for it.

use super::pixels::{self, Direction};
use super::reader::{Holder, Reader, Sampled};
use super::textures::level_parameter;
use super::{as_bytes, as_bytes_mut, refusal, zeros};
use crate::Feature;
use crate::caps::Limit;
use crate::compute::{Shape, TexelFormat};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::state::texture_info::binding_of;
use crate::runtime::store::BufferRange;
use crate::runtime::{AppState, DrawError, ImageBinding, Queried};
use glow::{COLOR_ATTACHMENT0, HasContext, READ_FRAMEBUFFER};
use std::ops::Range;

const LAYERED: [Shape; 5] = [Shape::D1Array, Shape::D2Array, Shape::D3, Shape::Cube, Shape::CubeArray];

/// The layers that `image` binds, if its level has so many. A texture without layers is bound whole.
pub(super) fn layers_of(image: ImageBinding) -> Range<u32> {
    let layer = image.layer.filter(|_| LAYERED.iter().any(|it| it.target() == image.target));
    layer.map_or(0..u32::MAX, |layer| layer..layer.saturating_add(1))
}

/// Puts `texture` on `target` of the active unit until the result is dropped.
pub(super) fn bind(job: Job, target: u32, texture: glow::Texture) -> impl Sized {
    let (gl, apps) = (job.gl(), job.driver.bound(binding_of(target)));
    // SAFETY: a job's context is current.
    unsafe {
        gl.bind_texture(target, Some(texture));
        Restore(move || gl.bind_texture(target, apps))
    }
}

/// The store of a buffer texture.
pub(super) fn buffer_of(job: Job, texture: glow::Texture) -> Option<BufferRange> {
    let _bound = bind(job, glow::TEXTURE_BUFFER, texture);
    let get = |name| level_parameter(job, glow::TEXTURE_BUFFER, 0, name);
    #[cfg(not(webgl))]
    let buffer = get(glow::TEXTURE_BUFFER_DATA_STORE_BINDING).try_into().ok().map(glow::NativeBuffer);
    #[cfg(webgl)]
    let buffer = None;
    let has_ranges = job.driver.at_least(430, 0) || job.driver.lists("GL_ARB_texture_buffer_range");
    let range = has_ranges
        .then(|| [glow::TEXTURE_BUFFER_OFFSET, glow::TEXTURE_BUFFER_SIZE].map(|it| get(it) as usize));
    Some(BufferRange { buffer: buffer?, offset: range.map_or(0, |it| it[0]), size: range.map(|it| it[1]) })
}

/// A texture, its target and one of its levels.
type Level = (glow::Texture, u32, u32);

/// Some consecutive layers of a level. Each of a 1D array's has a height of 1.
pub(super) struct LevelCopy {
    texture: glow::Texture,
    shape: Shape,
    level: u32,
    /// The texture's own. There is none, and no layer, if the level can't be an image.
    format: Option<TexelFormat>,
    size: [u32; 2],
    /// The layers of the whole level.
    depth: u32,
    layers: Range<u32>,
    pub words: Vec<u32>,
}

impl LevelCopy {
    /// Reads as many of the `layers` as the level has.
    pub fn read(job: Job, reader: &mut Reader, level: Level, layers: Range<u32>) -> Result<Self, DrawError> {
        let (mut copy, _attached) = Self::open(job, reader, level, layers)?;
        copy.fetch(job, reader).map(|()| copy)
    }

    /// A copy with no words yet. Until the second result is dropped, the texture is on the active unit and in the read
    /// framebuffer.
    pub fn open<'a>(
        job: Job<'a>,
        reader: &mut Reader,
        (texture, target, level): Level,
        layers: Range<u32>,
    ) -> Result<(Self, Option<impl Sized + use<'a>>), DrawError> {
        let (gl, driver) = (job.gl(), job.driver);
        let shape = LAYERED
            .into_iter()
            .chain([Shape::D1, Shape::D2, Shape::Rectangle])
            .find(|it| it.target() == target);
        let shape = shape.ok_or(refusal("an image unit has a kind of texture that can't be written"))?;
        let mut copy = Self {
            texture,
            shape,
            level,
            format: None,
            size: [0; 2],
            depth: 0,
            layers: 0..0,
            words: Vec::new(),
        };
        let largest = match shape {
            Shape::Rectangle => 1,
            Shape::D3 => driver.caps.limit(Limit::Max3dTextureSize),
            Shape::Cube | Shape::CubeArray => driver.caps.limit(Limit::MaxCubeMapTextureSize),
            _ => driver.caps.limit(Limit::MaxTextureSize),
        };
        // SAFETY: a job's context is current, and has the calls since it has integer textures.
        let attached = unsafe {
            if !gl.is_texture(texture) || level > largest.ilog2() {
                return Ok((copy, None));
            }
            let (apps, own) = (
                driver.bound(glow::READ_FRAMEBUFFER_BINDING),
                driver.get_or_create(&mut reader.framebuffer)?,
            );
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(own));
            let framebuffer = Restore(move || {
                // An attachment would keep the texture after the app has deleted it.
                gl.framebuffer_renderbuffer(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, glow::RENDERBUFFER, None);
                gl.bind_framebuffer(READ_FRAMEBUFFER, apps);
            });
            (bind(job, target, texture), framebuffer)
        };
        copy.attach(job, 0);
        if let Some(format) = attached_format(job) {
            let [width, height, depth] = copy.measure(job, reader, format)?;
            (copy.size, copy.depth) =
                if shape == Shape::D1Array { ([width, 1], height) } else { ([width, height], depth) };
            (copy.format, copy.layers) =
                (Some(format), layers.start.min(copy.depth)..layers.end.min(copy.depth));
        }
        Ok((copy, Some(attached)))
    }

    /// Gives a copy that is open its words.
    pub fn fetch(&mut self, job: Job, reader: &mut Reader) -> Result<(), DrawError> {
        let (Some(format), [width, height]) = (self.format, self.size) else { return Ok(()) };
        self.words = match self.read_pixels(job, format)? {
            Some(words) => words,
            None => {
                let size = if self.shape == Shape::D1Array {
                    [width, self.depth, 1, 1]
                } else {
                    [width, height, self.depth, 1]
                };
                let all = self.sample(job, format, |it| reader.texels(job, it, 0, size))?;
                let layer = 4 * width as usize * height as usize;
                format.pack(&all[self.layers.start as usize * layer..self.layers.end as usize * layer])
            }
        };
        Ok(())
    }

    /// Whether a copy that is open has `format`, and the driver can read that from the framebuffer.
    pub fn is_attached_as(&self, job: Job, format: TexelFormat) -> bool {
        // Mesa reads no negative values from a signed format.
        self.format == Some(format)
            && pixels::components(format).0 != glow::SIGNED_NORMALIZED
            // SAFETY: a job's context is current.
            && unsafe { job.gl().check_framebuffer_status(READ_FRAMEBUFFER) } == glow::FRAMEBUFFER_COMPLETE
    }

    /// Has the GPU copy its layers to the 2D array texture on the active unit.
    pub fn copy_layers(&self, job: Job) {
        let [width, height] = self.size.map(|it| it as i32);
        for (layer, to) in self.layers.clone().zip(0..) {
            self.attach(job, layer);
            // SAFETY: a job's context is current.
            unsafe {
                job.gl().copy_tex_sub_image_3d(glow::TEXTURE_2D_ARRAY, 0, 0, 0, to, 0, 0, width, height)
            };
        }
    }

    fn attach(&self, job: Job, layer: u32) {
        let (gl, texture, level) = (job.gl(), Some(self.texture), self.level as i32);
        // SAFETY: a job's context is current, and has this kind of texture.
        unsafe {
            match self.shape {
                Shape::D1 => job.driver.calls.attach_1d(self.texture, self.level),
                Shape::D2 | Shape::Rectangle | Shape::Cube => gl.framebuffer_texture_2d(
                    READ_FRAMEBUFFER,
                    COLOR_ATTACHMENT0,
                    self.face(layer),
                    texture,
                    level,
                ),
                _ => gl.framebuffer_texture_layer(
                    READ_FRAMEBUFFER,
                    COLOR_ATTACHMENT0,
                    texture,
                    level,
                    layer as i32,
                ),
            }
        }
    }

    /// The target of the calls on one layer.
    fn face(&self, layer: u32) -> u32 {
        if self.shape == Shape::Cube {
            glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer
        } else {
            self.shape.target()
        }
    }

    /// The level's width, height and depth.
    fn measure(&self, job: Job, reader: &mut Reader, format: TexelFormat) -> Result<[u32; 3], DrawError> {
        let sides = [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT, glow::TEXTURE_DEPTH];
        let known = match job.driver.at_least(0, 310) {
            true => Some(sides.map(|name| level_parameter(job, self.shape.target(), self.level, name))),
            false => job.driver.store.group.level_size(self.texture, self.shape.target(), self.level),
        };
        match known {
            Some([width, height, depth]) => {
                Ok([width, height, if self.shape == Shape::Cube { 6 } else { depth }])
            }
            None => self.sample(job, format, |it| reader.size(job, it)),
        }
    }

    /// Runs `work` while the level is all of a complete texture on the active unit, with no swizzle.
    fn sample<R>(&self, job: Job, format: TexelFormat, work: impl FnOnce(Sampled) -> R) -> R {
        use glow::*;
        let (gl, driver) = (job.gl(), job.driver);
        let unit = Queried.integers(driver, ACTIVE_TEXTURE)[0] as u32 - TEXTURE0;
        let mut values = vec![(TEXTURE_MIN_FILTER, NEAREST), (TEXTURE_MAG_FILTER, NEAREST)];
        if self.shape != Shape::Rectangle {
            values.extend([(TEXTURE_BASE_LEVEL, self.level), (TEXTURE_MAX_LEVEL, self.level)]);
        }
        if cfg!(not(webgl)) && (driver.at_least(330, 300) || driver.lists("GL_EXT_texture_swizzle")) {
            values.extend((0..4).map(|at| (TEXTURE_SWIZZLE_R + at, RED + at)));
        }
        let values = Vec::from_iter(values.into_iter().map(|(name, value)| (name, value as f32)));
        let _lent = Holder::Texture(self.shape.target()).lend(job, &values);
        let sampler = driver.has(Feature::SamplerObjects).then(|| driver.bound(SAMPLER_BINDING)).flatten();
        // SAFETY: a job's context is current, and has sampler objects if one is bound.
        let _sampler = sampler.map(|apps| unsafe {
            gl.bind_sampler(unit, None);
            Restore(move || gl.bind_sampler(unit, Some(apps)))
        });
        work(Sampled { unit, shape: self.shape, scalar: format.scalar() })
    }

    /// The layers through `glReadPixels`, if that takes the format (OpenGL ES 3.0, section 4.3.2).
    fn read_pixels(&self, job: Job, format: TexelFormat) -> Result<Option<Vec<u32>>, DrawError> {
        let (gl, [width, height]) = (job.gl(), self.size);
        let read_as = match pixels::components(format).0 {
            _ if width * height == 0 || !self.is_attached_as(job, format) => return Ok(None),
            _ if job.driver.is_desktop() || format == TexelFormat::Rgba8 => format,
            glow::UNSIGNED_NORMALIZED => return Ok(None),
            _ => pixels::widest(format.scalar()),
        };
        let (layer_bytes, [pixel_format, ty]) =
            (width as usize * height as usize * read_as.bytes(), pixels::layout(read_as));
        // SAFETY: a job's context is current, and with no gaps a layer fills its bytes.
        unsafe {
            let mut words = zeros((layer_bytes * self.layers.len()).div_ceil(4))?;
            let _tight = (pixels::tighten(job, Direction::Pack), pixels::unclamp(job));
            for (layer, bytes) in self.layers.clone().zip(as_bytes_mut(&mut words).chunks_mut(layer_bytes)) {
                self.attach(job, layer);
                gl.read_pixels(
                    0,
                    0,
                    width as i32,
                    height as i32,
                    pixel_format,
                    ty,
                    glow::PixelPackData::Slice(Some(bytes)),
                );
            }
            Ok(Some(if read_as == format { words } else { format.pack(&words) }))
        }
    }

    /// The offset and the size of what `image` binds, for a shader that takes it for this `shape`. A binding that isn't
    /// valid has none.
    pub fn place_of(
        &self,
        image: ImageBinding,
        format: TexelFormat,
        shape: Shape,
    ) -> Option<(usize, [u32; 3])> {
        let (wanted, [width, height]) = (layers_of(image), self.size);
        let count = wanted.end.min(self.layers.end).checked_sub(wanted.start).filter(|count| *count > 0)?;
        let offset =
            (wanted.start - self.layers.start) as usize * width as usize * height as usize * format.bytes();
        let size = if shape == Shape::D1Array { [width, height * count, 1] } else { [width, height, count] };
        (self.format?.bytes() == format.bytes()).then_some((offset, size))
    }

    /// Gives the texture the rows that have any of the `written` words.
    pub fn write(&self, job: Job, written: Range<usize>) {
        let Some(format) = self.format.filter(|_| !written.is_empty()) else { return };
        let (gl, target, [pixel_format, ty]) = (job.gl(), self.shape.target(), pixels::layout(format));
        let (row_bytes, height) = (self.size[0] as usize * format.bytes(), self.size[1] as usize);
        let rows = 4 * written.start / row_bytes
            ..(4 * written.end).div_ceil(row_bytes).min(height * self.layers.len());
        let _state = (bind(job, target, self.texture), pixels::tighten(job, Direction::Unpack));
        for at in rows.start / height..rows.end.div_ceil(height) {
            let own = rows.start.max(at * height)..rows.end.min((at + 1) * height);
            let bytes = &as_bytes(&self.words)[own.start * row_bytes..own.end * row_bytes];
            let (data, layer) = (glow::PixelUnpackData::Slice(Some(bytes)), self.layers.start + at as u32);
            let [level, y, width, height] =
                [self.level as usize, own.start % height, self.size[0] as usize, own.len()]
                    .map(|it| it as i32);
            // SAFETY: a job's context is current, and with no gaps the rows fill `bytes`.
            unsafe {
                match self.shape {
                    Shape::D1 => {
                        job.driver.calls.write_1d(self.level, self.size[0], [pixel_format, ty], bytes)
                    }
                    Shape::D1Array => {
                        gl.tex_sub_image_2d(target, level, 0, layer as i32, width, 1, pixel_format, ty, data)
                    }
                    Shape::D2 | Shape::Rectangle | Shape::Cube => gl.tex_sub_image_2d(
                        self.face(layer),
                        level,
                        0,
                        y,
                        width,
                        height,
                        pixel_format,
                        ty,
                        data,
                    ),
                    _ => gl.tex_sub_image_3d(
                        target,
                        level,
                        0,
                        y,
                        layer as i32,
                        width,
                        height,
                        1,
                        pixel_format,
                        ty,
                        data,
                    ),
                }
            }
        }
    }
}

/// The format of the read framebuffer's colour attachment, if an image can have it.
pub(super) fn attached_format(job: Job) -> Option<TexelFormat> {
    use glow::*;
    // SAFETY: a job's context is current, and each name has one value.
    let get = |name| unsafe {
        job.gl().get_framebuffer_attachment_parameter_i32(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, name)
    } as u32;
    if get(FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == NONE || get(FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 0 {
        return None;
    }
    let own = (
        get(FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
        [0, 1, 2, 3].map(|at| get(FRAMEBUFFER_ATTACHMENT_RED_SIZE + at)),
    );
    let format = TexelFormat::ALL.iter().copied().find(|it| pixels::components(*it) == own);
    format.filter(|_| get(FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) != SRGB)
}
