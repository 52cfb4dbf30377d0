//! Runs shaders on 32-bit values.
//!
//! The shim is held to the context's name. The test's own calls use all that the driver has, so that
//! even GLSL ES 1.00 reads and writes whole floats.

use glfit::context::{ContextRequest, Headless};
use glfit::plan::LinkStep;
use glfit::{Draw, DrawError, Feature, Options, Program, Shim, Source, translate};
use glow::HasContext;

pub type Texel = [u32; 4];

pub const MODERN: [&str; 3] = ["gl3.3-bare", "gles3.0-bare", "gl3.0-bare"];
pub const ALL: [&str; 4] = ["gl3.3-bare", "gles3.0-bare", "gles2.0-bare", "gl2.1-bare"];

const COVER: &str =
    "#version 450\nlayout(location = 0) in vec2 p; void main() { gl_Position = vec4(p, 0, 1); }";

/// A texture's internal format, with the format and the type of its data.
#[derive(Clone, Copy, PartialEq)]
pub struct Format(u32, u32, u32);
pub const FLOATS: Format = Format(glow::RGBA32F, glow::RGBA, glow::FLOAT);
pub const WORDS: Format = Format(glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT);
pub const BYTES: Format = Format(glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE);
pub const DEPTHS: Format = Format(glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT);

#[derive(Clone, Copy)]
pub struct Shape {
    pub target: u32,
    pub format: Format,
    pub size: [i32; 3],
    pub levels: i32,
}

impl Shape {
    pub fn flat(format: Format, width: i32, height: i32) -> Self {
        Self { target: glow::TEXTURE_2D, format, size: [width, height, 1], levels: 1 }
    }
}

pub struct Gpu {
    pub shim: Shim,
    _context: Headless,
}

impl Gpu {
    /// Opens `name` without the driver's own form of each of `hidden`.
    pub fn open(name: &str, hidden: &[Feature]) -> Self {
        let context = Headless::open(&ContextRequest::named(name).unwrap()).unwrap_or_else(|e| panic!("{e}"));
        let mut caps = context.caps().clone();
        hidden.iter().for_each(|feature| caps.hide_feature(*feature));
        // SAFETY: the context is current until the next is opened, and has all of the capabilities.
        let shim = unsafe { Shim::with_caps(|name| context.proc_address(name), caps) };
        Self { shim, _context: context }
    }

    /// Links a fragment shader, and puts it in use. Without a `#version`, it is GLSL 4.50.
    pub fn link(&self, fragment: &str, options: &Options) -> Program {
        let start = if fragment.starts_with("#version") { "" } else { "#version 450\n" };
        let cover = match fragment.starts_with("#version 300 es") {
            true => COVER.replace("450", "300 es"),
            false => COVER.to_owned(),
        };
        let sources = [Source::vertex(cover), Source::fragment(format!("{start}{fragment}"))];
        let program = self.shim.program_with(&sources, options).unwrap_or_else(|e| panic!("{e}\n{fragment}"));
        self.shim.use_program(&program);
        program
    }

    pub fn set(&self, program: &Program, name: &str, value: i32) {
        // SAFETY: the context is current.
        unsafe { self.shim.gl().uniform_1_i32(self.shim.uniform_location(program, name).as_ref(), value) }
    }

    /// Makes a texture on `unit`, with the words that `data` gives for each level and face.
    pub fn texture(&self, unit: u32, shape: Shape, mut data: impl FnMut(usize) -> Vec<u32>) -> glow::Texture {
        let Shape { target, format: Format(internal, format, ty), size, levels } = shape;
        let (gl, internal) = (self.shim.gl(), internal as i32);
        // SAFETY: the context is current, and four words are enough for any texel.
        let texture = unsafe {
            let texture = gl.create_texture().unwrap();
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(target, Some(texture));
            for level in 0..levels {
                let [w, h, halved] = size.map(|side| (side >> level).max(1));
                let d = if target == glow::TEXTURE_3D { halved } else { size[2] };
                let is_cube = target == glow::TEXTURE_CUBE_MAP;
                for face in 0..if is_cube { 6 } else { 1 } {
                    let words = data((w * h * d * 4) as usize);
                    assert_eq!(words.len() as i32, w * h * d * 4);
                    let from = glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(&words)));
                    let target = if is_cube { glow::TEXTURE_CUBE_MAP_POSITIVE_X + face } else { target };
                    match d.max(size[2]) {
                        1 => gl.tex_image_2d(target, level, internal, w, h, 0, format, ty, from),
                        _ => gl.tex_image_3d(target, level, internal, w, h, d, 0, format, ty, from),
                    }
                }
            }
            texture
        };
        self.parameters(
            target,
            &[(glow::TEXTURE_MIN_FILTER, glow::NEAREST), (glow::TEXTURE_MAG_FILTER, glow::NEAREST)],
        );
        if shape.format == DEPTHS {
            self.parameters(target, &[(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE)]);
        }
        texture
    }

    /// A texture of seeded noise, whose size the shim is given.
    pub fn noise(&self, unit: u32, shape: Shape) {
        let mut random = fastrand::Rng::with_seed(unit.into());
        let texture = self.texture(unit, shape, |count| (0..count).map(|_| random.u32(..)).collect());
        self.shim.set_texture_size(texture, shape.size.map(|side| side as u32));
    }

    /// Sets parameters of the latest texture.
    pub fn parameters(&self, target: u32, parameters: &[(u32, u32)]) {
        for (name, value) in parameters {
            // SAFETY: the context is current.
            unsafe { self.shim.gl().tex_parameter_i32(target, *name, *value as i32) }
        }
    }

    pub fn draw(&self, program: &Program, format: Format, size: [i32; 2]) -> Result<Vec<Texel>, DrawError> {
        let (gl, [width, height]) = (self.shim.gl(), size);
        let mut texels = vec![[0; 4]; (width * height) as usize];
        // SAFETY: the context is current, and `texels` has room for the target.
        unsafe {
            self.target(format, size);
            self.buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(&[-1.0f32, -1.0, 3.0, -1.0, -1.0, 3.0]));
            gl.vertex_attrib_pointer_f32(0, 2, glow::FLOAT, false, 0, 0);
            gl.enable_vertex_attrib_array(0);
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE);
            let result = self.shim.draw(program, &Draw::arrays(glow::TRIANGLES, 0..3));
            assert_eq!(gl.get_parameter_i32(glow::ACTIVE_TEXTURE), active);
            let into = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut texels)));
            gl.read_pixels(0, 0, width, height, format.1, format.2, into);
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            result.map(|()| texels)
        }
    }

    /// One pixel of floats.
    pub fn pixel(&self, program: &Program) -> Result<[f32; 4], DrawError> {
        Ok(self.draw(program, FLOATS, [1, 1])?[0].map(f32::from_bits))
    }

    /// Runs `body`, which sets `o` from the vectors `a` to `d`, on each of `inputs`. `row` counts them.
    ///
    /// It runs in a vertex shader, whose output is captured: a colour output of GLSL ES 1.00 is `mediump`.
    pub fn map(
        &self,
        format: Format,
        body: &str,
        inputs: &[[Texel; 4]],
        options: &Options,
    ) -> (Program, Vec<Texel>) {
        let (flat, ty) = if format == WORDS { ("flat", "uvec4") } else { ("", "vec4") };
        let sources = [
            Source::vertex(format!(
                "#version 450\n#extension GL_AMD_shader_trinary_minmax : enable\n#extension GL_ARB_gpu_shader_int64 : enable
                layout(location = 0) in {ty} in_a; layout(location = 1) in {ty} in_b;
                layout(location = 2) in {ty} in_c; layout(location = 3) in {ty} in_d;
                layout(location = 4) in float row; uniform sampler2D s; {flat} out {ty} o;
                void main() {{ {ty} a = in_a, b = in_b, c = in_c, d = in_d; {body}; gl_Position = vec4(2, 2, 2, 1); }}"
            )),
            Source::fragment(format!("#version 450\n{flat} in {ty} o; out vec4 c; void main() {{ c = vec4(o); }}")),
        ];
        let mut translation =
            translate(&sources, self.shim.caps(), options).unwrap_or_else(|e| panic!("{e}"));
        translation.plan.link_steps.push(LinkStep::CaptureVaryings { names: vec!["o".into()] });
        let program = self.shim.link(translation, &sources, options).unwrap_or_else(|e| panic!("{e}"));
        let (gl, rows) = (self.shim.gl(), Vec::from_iter((0..inputs.len()).map(|row| row as f32)));
        // SAFETY: the context is current, and each buffer has room for every input.
        unsafe {
            self.buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(inputs));
            for at in 0..4 {
                match format == WORDS {
                    true => gl.vertex_attrib_pointer_i32(at, 4, format.2, 64, 16 * at as i32),
                    false => gl.vertex_attrib_pointer_f32(at, 4, format.2, false, 64, 16 * at as i32),
                }
            }
            self.buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(&rows));
            gl.vertex_attrib_pointer_f32(4, 1, glow::FLOAT, false, 0, 0);
            (0..5).for_each(|at| gl.enable_vertex_attrib_array(at));
            let (target, size) = (glow::TRANSFORM_FEEDBACK_BUFFER, 16 * inputs.len());
            gl.bind_buffer_base(target, 0, self.buffer(target, &vec![0; size]));
            self.target(FLOATS, [1, 1]);
            self.shim.use_program(&program);
            gl.begin_transform_feedback(glow::POINTS);
            gl.draw_arrays(glow::POINTS, 0, inputs.len() as i32);
            gl.end_transform_feedback();
            let mapped = gl.map_buffer_range(target, 0, size as i32, glow::MAP_READ_BIT);
            assert_eq!(gl.get_error(), glow::NO_ERROR);
            let results = std::slice::from_raw_parts(mapped.cast(), inputs.len()).to_vec();
            gl.unmap_buffer(target);
            (program, results)
        }
    }

    fn buffer(&self, target: u32, bytes: &[u8]) -> Option<glow::Buffer> {
        let gl = self.shim.gl();
        // SAFETY: the context is current.
        unsafe {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(target, buffer);
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            buffer
        }
    }

    fn target(&self, format: Format, [width, height]: [i32; 2]) {
        let gl = self.shim.gl();
        // SAFETY: the context is current.
        unsafe {
            let (target, colour) = (glow::RENDERBUFFER, gl.create_renderbuffer().ok());
            gl.bind_renderbuffer(target, colour);
            gl.renderbuffer_storage(target, format.0, width, height);
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, target, colour);
            gl.viewport(0, 0, width, height);
        }
    }
}

/// Every triple of `edges`, and then seeded values from `random`, as the components of `a` to `c`.
/// `d` is always random.
pub fn inputs(edges: &[u32], mut random: impl FnMut(&mut fastrand::Rng) -> u32) -> Vec<[Texel; 4]> {
    let (mut generator, count) = (fastrand::Rng::with_seed(5), edges.len());
    let mut value = |lane: usize, operand: usize| match operand < 3 && lane < count.pow(3) {
        true => edges[lane / count.pow(operand as u32) % count],
        false => random(&mut generator),
    };
    (0..count.pow(3).div_ceil(4) + 256)
        .map(|row| std::array::from_fn(|operand| std::array::from_fn(|lane| value(4 * row + lane, operand))))
        .collect()
}

/// The four operands of each component.
pub fn lanes(input: &[Texel; 4]) -> [Texel; 4] {
    std::array::from_fn(|lane| input.map(|operand| operand[lane]))
}
