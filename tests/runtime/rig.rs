//! A context with a shim, and framebuffers to draw to.

use glfit::context::{ContextRequest, Headless};
use glfit::{Draw, DrawError, Options, Program, Shim, Source};
use glow::HasContext;

/// The width and height of every target.
pub const SIZE: i32 = 24;
pub const PIXELS: usize = (SIZE * SIZE) as usize;

/// A vertex shader whose first three vertices cover the viewport.
pub const COVER: &str = "#version 300 es
    void main() { gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1); }";

pub struct Rig {
    pub shim: Shim,
    pub name: String,
    context: Headless,
}

impl Rig {
    /// Opens a context such as `gl4.5`, less whatever follows: `gl4.5 dual-source ext-fetch`. A last word
    /// `mock-arm` adds [that extension](crate::mock_arm).
    pub fn open(name: &str) -> Self {
        let mocked = name.strip_suffix(" mock-arm");
        let mut words = mocked.unwrap_or(name).split(' ');
        let mut request = ContextRequest::named(words.next().unwrap()).unwrap();
        request.without = words.map(|word| word.parse().unwrap()).collect();
        let context = Headless::open(&request).unwrap_or_else(|error| panic!("{error}"));
        let shim = match mocked {
            Some(_) => crate::mock_arm::shim(&context),
            None => unsafe { Shim::with_caps(|name| context.proc_address(name), context.caps().clone()) },
        };
        Self { shim, name: name.to_owned(), context }
    }

    /// The same, with a bound RGBA8 target of `samples` samples, or 0 for one that isn't multisampled.
    pub fn with_target(name: &str, samples: i32) -> Self {
        let rig = Self::open(name);
        rig.framebuffer(&[
            (glow::COLOR_ATTACHMENT0, rig.renderbuffer(glow::RGBA8, samples)),
            (glow::DEPTH_STENCIL_ATTACHMENT, rig.renderbuffer(glow::DEPTH24_STENCIL8, samples)),
        ]);
        rig.shim.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        rig
    }

    /// The driver's functions, none of them hidden: tests set up and read back with more than the shim may use.
    pub fn gl(&self) -> &glow::Context {
        self.context.gl()
    }

    /// Destroys the context. Its functions then do nothing and answer nothing, as a lost context's do.
    pub fn lose_context(self) -> Shim {
        self.shim
    }

    pub fn loader(&self) -> impl Fn(&std::ffi::CStr) -> *const std::ffi::c_void {
        |name| self.context.proc_address(name)
    }

    pub fn program(&self, vertex: &str, fragment: &str) -> Program {
        self.program_with(vertex, fragment, &Options::default())
    }

    pub fn program_with(&self, vertex: &str, fragment: &str, options: &Options) -> Program {
        let program = self.shim.program_with(&[Source::vertex(vertex), Source::fragment(fragment)], options);
        program.unwrap_or_else(|errors| panic!("{}: {errors}", self.name))
    }

    /// Draws `count` triangles of [`COVER`].
    pub fn cover(&self, program: &Program, count: u32) -> Result<(), DrawError> {
        unsafe { self.shim.draw(program, &Draw::arrays(glow::TRIANGLES, 0..3 * count)) }
    }

    pub fn renderbuffer(&self, format: u32, samples: i32) -> Image {
        let gl = self.gl();
        unsafe {
            let renderbuffer = gl.create_renderbuffer().unwrap();
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(renderbuffer));
            gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, SIZE, SIZE);
            Image::Renderbuffer(renderbuffer)
        }
    }

    pub fn texture(&self, format: u32) -> glow::Texture {
        let gl = self.gl();
        unsafe {
            let texture = gl.create_texture().unwrap();
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, format, SIZE, SIZE);
            texture
        }
    }

    pub fn array_texture(&self, format: u32, layers: u32) -> glow::Texture {
        let gl = self.gl();
        unsafe {
            let texture = gl.create_texture().unwrap();
            gl.bind_texture(glow::TEXTURE_2D_ARRAY, Some(texture));
            gl.tex_storage_3d(glow::TEXTURE_2D_ARRAY, 1, format, SIZE, SIZE, layers as i32);
            texture
        }
    }

    /// Makes a framebuffer, binds it, and sets the viewport to it.
    pub fn framebuffer(&self, attachments: &[(u32, Image)]) -> glow::Framebuffer {
        let (gl, target) = (self.gl(), glow::FRAMEBUFFER);
        unsafe {
            let framebuffer = gl.create_framebuffer().unwrap();
            gl.bind_framebuffer(target, Some(framebuffer));
            for &(point, image) in attachments {
                match image {
                    Image::Renderbuffer(it) => {
                        gl.framebuffer_renderbuffer(target, point, glow::RENDERBUFFER, Some(it))
                    }
                    Image::Texture(it) => {
                        gl.framebuffer_texture_2d(target, point, glow::TEXTURE_2D, Some(it), 0)
                    }
                    Image::Layer(it, layer) => {
                        gl.framebuffer_texture_layer(target, point, Some(it), 0, layer as i32)
                    }
                }
            }
            assert_eq!(gl.check_framebuffer_status(target), glow::FRAMEBUFFER_COMPLETE, "{}", self.name);
            gl.viewport(0, 0, SIZE, SIZE);
            framebuffer
        }
    }

    /// Every pixel of the framebuffer that is bound for reading.
    pub fn read<T: bytemuck::Pod>(&self, format: u32, ty: u32) -> Vec<T> {
        let mut pixels = vec![T::zeroed(); PIXELS];
        let data = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
        unsafe { self.gl().read_pixels(0, 0, SIZE, SIZE, format, ty, data) };
        self.assert_no_error("reading back");
        pixels
    }

    /// Asserts that every pixel is `expected`, to within one level.
    #[track_caller]
    pub fn assert_all(&self, expected: [u8; 4]) {
        for pixel in self.read::<[u8; 4]>(glow::RGBA, glow::UNSIGNED_BYTE) {
            let is_near = pixel.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) <= 1);
            assert!(is_near, "{}: a pixel is {pixel:?}, not {expected:?}", self.name);
        }
    }

    #[track_caller]
    pub fn assert_no_error(&self, during: &str) {
        assert_eq!(crate::mock_arm::take_fault(), None, "{}: {during}", self.name);
        assert_eq!(unsafe { self.gl().get_error() }, glow::NO_ERROR, "{}: {during}", self.name);
    }
}

#[derive(Clone, Copy)]
pub enum Image {
    Renderbuffer(glow::Renderbuffer),
    Texture(glow::Texture),
    Layer(glow::Texture, u32),
}
