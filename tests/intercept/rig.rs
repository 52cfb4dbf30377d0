//! A context behind the wrapped loader, with a small framebuffer to draw to.

use glfit::context::{ContextRequest, Headless};
use glfit::intercept::{Settings, configure, wrap};
use glow::HasContext;
use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub const SIDE: i32 = 4;
pub const BLACK: [u8; 4] = [0; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Covers the framebuffer with three vertices and no attribute.
pub const COVER: &str = "#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1); }";

/// Calls a function that glow lacks: `call!(rig, glBegin(mode => u32))`.
macro_rules! call {
    ($rig:expr, $name:ident($($argument:expr => $ty:ty),*) $(-> $result:ty)?) => {{
        let name = std::ffi::CString::new(stringify!($name)).unwrap();
        type Function = unsafe extern "system" fn($($ty),*) $(-> $result)?;
        std::mem::transmute::<*const std::ffi::c_void, Function>($rig.address(&name))($($argument),*)
    }};
}
pub(crate) use call;

/// The settings and the log belong to the process, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());
static LOG: Mutex<String> = Mutex::new(String::new());

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        println!("{}", record.args());
        *LOG.lock().unwrap() += &format!("{}\n", record.args());
    }

    fn flush(&self) {}
}

pub struct Rig {
    gl: glow::Context,
    pub headless: Headless,
    _turn: MutexGuard<'static, ()>,
}

impl Deref for Rig {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.gl
    }
}

impl Rig {
    /// A context that is held to `name`, without what `without` lists.
    pub fn new(name: &str, without: &str) -> Self {
        Self::with(
            name,
            Settings::default()
                .with(|it| it.without = without.split_whitespace().map(|it| it.parse().unwrap()).collect()),
        )
    }

    pub fn with(name: &str, settings: Settings) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        _ = log::set_logger(&Logger);
        log::set_max_level(log::LevelFilter::Info);
        LOG.lock().unwrap().clear();
        configure(settings.with(|it| it.context = Some(name.parse().unwrap())));
        let headless = Headless::open(&ContextRequest::named(name).unwrap()).unwrap();
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(wrap(|name| super::costs::counting(&headless, name)))
        };
        let rig = Self { gl, headless, _turn: turn };
        rig.prepare();
        rig
    }

    /// Gives the current context a framebuffer and a vertex array.
    pub fn prepare(&self) {
        unsafe {
            let texture = self.create_texture().ok();
            self.bind_texture(glow::TEXTURE_2D, texture);
            let (format, nothing) = (glow::RGBA, glow::PixelUnpackData::Slice(None));
            self.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                format as i32,
                SIDE,
                SIDE,
                0,
                format,
                glow::UNSIGNED_BYTE,
                nothing,
            );
            self.bind_framebuffer(glow::FRAMEBUFFER, self.create_framebuffer().ok());
            self.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                texture,
                0,
            );
            self.bind_texture(glow::TEXTURE_2D, None);
            self.bind_vertex_array(self.create_vertex_array().ok());
            self.viewport(0, 0, SIDE, SIDE);
            self.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    pub fn address(&self, name: &CStr) -> *const c_void {
        unsafe { wrap(|name| super::costs::counting(&self.headless, name))(name) }
    }

    pub fn log(&self) -> String {
        LOG.lock().unwrap().clone()
    }

    pub fn lists(&self, extension: &str) -> bool {
        self.supported_extensions().contains(extension)
    }

    pub fn shader(&self, ty: u32, source: &str) -> glow::Shader {
        unsafe {
            let shader = self.create_shader(ty).unwrap();
            self.shader_source(shader, source);
            self.compile_shader(shader);
            shader
        }
    }

    /// A program with its shaders attached and deleted, and its attribute `a` bound to 0.
    pub fn unlinked(&self, vertex: &str, fragment: &str) -> glow::Program {
        unsafe {
            let program = self.create_program().unwrap();
            for (ty, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = self.shader(ty, source);
                assert!(self.get_shader_compile_status(shader), "{}", self.get_shader_info_log(shader));
                self.attach_shader(program, shader);
                self.delete_shader(shader);
            }
            self.bind_attrib_location(program, 0, "a");
            program
        }
    }

    pub fn link_and_use(&self, program: glow::Program) -> glow::Program {
        unsafe {
            self.link_program(program);
            assert!(self.get_program_link_status(program), "{}", self.get_program_info_log(program));
            self.use_program(Some(program));
        }
        program
    }

    /// Links a program, and puts it in use.
    pub fn program(&self, vertex: &str, fragment: &str) -> glow::Program {
        self.link_and_use(self.unlinked(vertex, fragment))
    }

    pub fn buffer<T: bytemuck::Pod>(&self, target: u32, data: &[T]) -> glow::Buffer {
        unsafe {
            let buffer = self.create_buffer().unwrap();
            self.bind_buffer(target, Some(buffer));
            self.buffer_data_u8_slice(target, bytemuck::cast_slice(data), glow::STATIC_DRAW);
            buffer
        }
    }

    /// Feeds the attribute at `location` from `data`, with `size` floats for each element.
    pub fn attribute(&self, location: u32, size: i32, data: &[f32]) {
        self.buffer(glow::ARRAY_BUFFER, data);
        unsafe {
            self.vertex_attrib_pointer_f32(location, size, glow::FLOAT, false, 0, 0);
            self.enable_vertex_attrib_array(location);
        }
    }

    pub fn fill(&self, [r, g, b, a]: [f32; 4]) {
        unsafe {
            self.clear_color(r, g, b, a);
            self.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// The colour of a pixel in column `x`, provided that no call has failed.
    #[track_caller]
    pub fn pixel(&self, x: i32) -> [u8; 4] {
        let mut pixel = [0; 4];
        unsafe {
            self.read_pixels(
                x,
                1,
                1,
                1,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut pixel)),
            );
        }
        self.expect_error(glow::NO_ERROR);
        pixel
    }

    /// Draws [`COVER`]'s triangle, and reads the result.
    #[track_caller]
    pub fn cover(&self) -> [u8; 4] {
        unsafe { self.draw_arrays(glow::TRIANGLES, 0, 3) };
        self.pixel(1)
    }

    #[track_caller]
    pub fn expect_error(&self, error: u32) {
        assert_eq!(unsafe { self.get_error() }, error);
    }
}

/// A fragment shader in GLSL ES 3.00 that writes `colour` to `o`.
pub fn fragment(declarations: &str, colour: &str) -> String {
    format!(
        "#version 300 es\nprecision highp float;\n{declarations}\nout vec4 o;\nvoid main() {{ o = {colour}; }}"
    )
}

/// Writes red, and as its second source a half of green.
pub const DUAL: &str = "#version 330
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;
void main() { first = vec4(1, 0, 0, 1); second = vec4(0, 0.5, 0, 0); }";

/// Covers the framebuffer with three vertices, in a green that tells `gl_DrawID`.
pub const DRAW_ID: [&str; 2] = [
    "#version 460
    out vec4 c;
    void main() {
        gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1);
        c = vec4(0, gl_DrawID, 0, 1);
    }",
    "#version 460\nin vec4 c; out vec4 o; void main() { o = c; }",
];

impl Rig {
    /// Draws two triangles in one call, and reads the result: green if the second knew its number.
    #[track_caller]
    pub fn cover_twice(&self) -> [u8; 4] {
        let (firsts, counts) = ([0, 0], [3, 3]);
        unsafe {
            call!(self, glMultiDrawArraysEXT(glow::TRIANGLES => u32, &firsts => &[i32; 2], &counts => &[i32; 2], 2 => i32))
        };
        self.pixel(1)
    }
}
