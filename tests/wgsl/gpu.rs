//! Runs a module on a headless context, with its resources bound where the reflection says.

use glfit::context::{ContextRequest, Headless};
use glfit::reflection::{BlockKind, Slot};
use glfit::{Diagnostics, Draw, Options, Program, Shim, Source};
use glow::HasContext;

/// The contexts on which a test that draws integers runs.
pub const CONTEXTS: [&str; 3] = ["gl4.5", "gl3.3-bare", "gles3.0-bare"];
/// Those with compute shaders and writable buffers.
pub const COMPUTE_CONTEXTS: [&str; 2] = ["gl4.5", "gles3.2"];

/// What a pixel holds when nothing was drawn on it.
pub const CLEAR: [u32; 4] = [0xc1ea4; 4];

/// A vertex stage for modules that have none. It covers the target.
const COVER: &str = "@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, i == 1u), select(-1.0, 3.0, i == 2u), 0.5, 1.0);
}";

/// A texture or a sampler, given by the name of its variable.
#[derive(Clone)]
pub enum Binding {
    /// A target, a width and height, and the RGBA bytes of each level.
    Colour(u32, [i32; 2], Vec<Vec<u8>>),
    /// A target, a width and height, and the depths of one layer. An array has two such layers.
    Depth(u32, [i32; 2], Vec<f32>),
    /// A filter, a wrap mode, and a comparison function or 0.
    Sampler(u32, u32, u32),
}

/// One draw or dispatch.
#[derive(Clone)]
pub struct Job<'a> {
    pub sources: Vec<Source<'a>>,
    pub options: Options,
    /// The words that every buffer and the immediates start with.
    pub data: Vec<u32>,
    pub bindings: Vec<(&'a str, Binding)>,
    pub size: [i32; 2],
    pub draw: Draw<'a>,
}

impl<'a> Job<'a> {
    pub fn new(wgsl: &'a str) -> Self {
        let cover = (!wgsl.contains("@vertex") && !wgsl.contains("@compute")).then(|| Source::wgsl(COVER));
        Self::of(cover.into_iter().chain([Source::wgsl(wgsl)]).collect())
    }

    pub fn of(sources: Vec<Source<'a>>) -> Self {
        let draw = Draw::arrays(glow::TRIANGLES, 0..3);
        Self { sources, options: Options::default(), data: vec![0; 4], bindings: vec![], size: [1, 1], draw }
    }

    pub fn data(self, words: impl IntoIterator<Item = u32>) -> Self {
        Self { data: words.into_iter().collect(), ..self }
    }

    pub fn bind(mut self, name: &'a str, binding: Binding) -> Self {
        self.bindings.push((name, binding));
        self
    }

    pub fn size(self, width: i32, height: i32) -> Self {
        Self { size: [width, height], ..self }
    }

    /// Asserts what is drawn on each of [`CONTEXTS`].
    #[track_caller]
    pub fn draws(&self, expected: &[[u32; 4]]) {
        for context in CONTEXTS {
            assert_eq!(Gpu::open(context).draw(self).unwrap().pixels, expected, "on {context}");
        }
    }
}

pub struct Outcome {
    /// From the top row down.
    pub pixels: Vec<[u32; 4]>,
    /// What the last storage buffer holds.
    pub storage: Vec<u32>,
}

pub struct Gpu {
    pub shim: Shim,
    _context: Headless,
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

impl Gpu {
    pub fn open(name: &str) -> Self {
        let context = Headless::open(&ContextRequest::named(name).unwrap()).unwrap_or_else(|e| panic!("{e}"));
        // SAFETY: the context is current until the next is opened, and the capabilities are its own.
        let shim = unsafe { Shim::with_caps(|name| context.proc_address(name), context.caps().clone()) };
        Self { shim, _context: context }
    }

    /// Draws to a texture of `u32`s.
    pub fn draw(&self, job: &Job) -> Result<Outcome, Diagnostics> {
        let (gl, [width, height]) = (self.shim.gl(), job.size);
        let program = self.shim.program_with(&job.sources, &job.options)?;
        let mut pixels = vec![0; (width * height * 16) as usize];
        // SAFETY: the context is current, and `pixels` has room for the target.
        unsafe {
            self.target(glow::RGBA32UI, job.size);
            gl.clear_buffer_u32_slice(glow::COLOR, 0, &CLEAR);
            let storage = self.bind(&program, job);
            self.shim.draw(&program, &job.draw).unwrap();
            let into = glow::PixelPackData::Slice(Some(&mut pixels));
            gl.read_pixels(0, 0, width, height, glow::RGBA_INTEGER, glow::UNSIGNED_INT, into);
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            Ok(Outcome { pixels: words(&pixels).as_chunks().0.to_vec(), storage: self.read(storage, job) })
        }
    }

    /// Runs one workgroup, and gives what the last storage buffer then holds.
    pub fn dispatch(&self, job: &Job) -> Vec<u32> {
        let program = self.shim.program_with(&job.sources, &job.options).unwrap();
        let storage = self.bind(&program, job);
        // SAFETY: translated WGSL stays within its buffers.
        unsafe { self.shim.dispatch(&program, [1; 3]) }.unwrap();
        self.read(storage, job)
    }

    /// Binds a new framebuffer, which isn't the window.
    pub fn target(&self, format: u32, [width, height]: [i32; 2]) {
        let gl = self.shim.gl();
        // SAFETY: the context is current.
        unsafe {
            let colour = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(glow::RENDERBUFFER, colour);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                colour,
            );
            gl.viewport(0, 0, width, height);
        }
    }

    pub fn buffer(&self, target: u32, words: &[u32]) -> Option<glow::Buffer> {
        let gl = self.shim.gl();
        // SAFETY: the context is current.
        unsafe {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(target, buffer);
            gl.buffer_data_u8_slice(target, &bytes(words), glow::DYNAMIC_READ);
            buffer
        }
    }

    fn read(&self, storage: Option<glow::Buffer>, job: &Job) -> Vec<u32> {
        let (gl, target, size) = (self.shim.gl(), glow::COPY_READ_BUFFER, job.data.len() * 4);
        if storage.is_none() {
            return Vec::new();
        }
        // SAFETY: the context is current, and the buffer holds `size` bytes while it is mapped.
        unsafe {
            gl.memory_barrier(glow::ALL_BARRIER_BITS);
            gl.bind_buffer(target, storage);
            let mapped = gl.map_buffer_range(target, 0, size as i32, glow::MAP_READ_BIT);
            let contents = words(std::slice::from_raw_parts(mapped, size));
            gl.unmap_buffer(target);
            contents
        }
    }

    /// Binds every resource, and gives the last storage buffer.
    pub fn bind(&self, program: &Program, job: &Job) -> Option<glow::Buffer> {
        let data = bytes(&job.data);
        self.shim.set_immediates(program, &data).unwrap();
        let mut storage = None;
        for resource in &program.reflection().resources {
            let mut given =
                job.bindings.iter().filter(|(name, _)| *name == resource.name).map(|(_, binding)| binding);
            let texture = given.clone().find(|binding| !matches!(binding, Binding::Sampler(..)));
            let sampler = given.find(|binding| matches!(binding, Binding::Sampler(..)));
            for &slot in &resource.slots {
                match (slot, sampler) {
                    (Slot::UniformBuffer(index), _) => {
                        self.shim.set_block_data(BlockKind::Uniform, index, &data).unwrap()
                    }
                    (Slot::StorageBuffer(index), _) => storage = self.storage(index, job),
                    (Slot::Texture(unit), _) => self.texture(unit, texture.expect("the texture is given")),
                    (Slot::Sampler(unit), Some(&Binding::Sampler(filter, wrap, compare))) => {
                        self.sampler(unit, filter, wrap, compare)
                    }
                    // A texture has sampling state of its own, and a test binds its own images.
                    (Slot::Sampler(_) | Slot::Image(_), _) => {}
                }
            }
        }
        storage
    }

    /// Binds a storage buffer that can be read back, where the context has them.
    fn storage(&self, index: u32, job: &Job) -> Option<glow::Buffer> {
        if !self.shim.caps().has(glfit::Feature::StorageBuffers) {
            self.shim.set_block_data(BlockKind::Storage, index, &bytes(&job.data)).unwrap();
            return None;
        }
        let buffer = self.buffer(glow::COPY_READ_BUFFER, &job.data);
        // SAFETY: the context is current.
        unsafe { self.shim.gl().bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, buffer) };
        buffer
    }

    fn sampler(&self, unit: u32, filter: u32, wrap: u32, compare: u32) {
        let gl = self.shim.gl();
        let between_levels = if filter == glow::LINEAR { glow::LINEAR } else { glow::NEAREST_MIPMAP_NEAREST };
        let mut parameters =
            vec![(glow::TEXTURE_MIN_FILTER, between_levels), (glow::TEXTURE_MAG_FILTER, filter)];
        parameters.extend([(glow::TEXTURE_WRAP_S, wrap), (glow::TEXTURE_WRAP_T, wrap)]);
        if compare != 0 {
            parameters.push((glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE));
            parameters.push((glow::TEXTURE_COMPARE_FUNC, compare));
        }
        // SAFETY: the context is current.
        unsafe {
            let sampler = gl.create_sampler().unwrap();
            parameters
                .into_iter()
                .for_each(|(name, value)| gl.sampler_parameter_i32(sampler, name, value as i32));
            gl.bind_sampler(unit, Some(sampler));
        }
    }

    fn texture(&self, unit: u32, binding: &Binding) {
        let gl = self.shim.gl();
        let (target, [width, height], [internal, format, ty], levels) = match binding.clone() {
            Binding::Colour(target, size, levels) => {
                (target, size, [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE], levels)
            }
            Binding::Depth(target, size, depths) => {
                let level = depths.iter().flat_map(|depth| depth.to_ne_bytes()).collect();
                (target, size, [glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT], vec![level])
            }
            Binding::Sampler(..) => panic!("a texture was expected"),
        };
        // SAFETY: the context is current, and each level has the texels for its size.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(target, gl.create_texture().ok());
            gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, levels.len() as i32 - 1);
            gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::NEAREST_MIPMAP_NEAREST as i32);
            gl.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            for (texels, level) in levels.iter().zip(0..) {
                let (width, height, internal) =
                    ((width >> level).max(1), (height >> level).max(1), internal as i32);
                let from = |texels| glow::PixelUnpackData::Slice(Some(texels));
                let layers = texels.repeat(2);
                match target {
                    glow::TEXTURE_1D => {
                        gl.tex_image_1d(target, level, internal, width, 0, format, ty, from(texels))
                    }
                    glow::TEXTURE_2D => {
                        gl.tex_image_2d(target, level, internal, width, height, 0, format, ty, from(texels))
                    }
                    _ => gl.tex_image_3d(
                        target,
                        level,
                        internal,
                        width,
                        height,
                        2,
                        0,
                        format,
                        ty,
                        from(&layers),
                    ),
                }
            }
        }
    }
}
