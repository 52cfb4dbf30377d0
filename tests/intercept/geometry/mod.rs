//! Geometry shaders and what comes with them, on drivers that lack the stage.

mod differential;
mod layers;
mod objects;
mod scene;

use crate::rig::Rig;
use glfit::intercept::Settings;
use glow::HasContext;

/// A way to reach the stage, or its polyfill.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Context {
    Native,
    Hidden,
    /// OpenGL 3.3, provided on this version.
    Provided(&'static str),
    /// OpenGL ES 3.1, with the extensions that glfit supplies.
    Extension,
}

const POLYFILLED: [Context; 4] =
    [Context::Hidden, Context::Provided("gl3.1"), Context::Provided("gles3.0"), Context::Extension];

impl Context {
    fn open(self) -> Rig {
        match self {
            Self::Native => Rig::new("gl4.5", ""),
            Self::Hidden => Rig::new("gl4.5", "geometry primitive-id fragment-layer"),
            Self::Provided(name) => {
                Rig::with(name, Settings::default().with(|it| it.provide.push("gl3.3".parse().unwrap())))
            }
            Self::Extension => Rig::new("gles3.1", ""),
        }
    }

    /// A shader with this body, in the context's language.
    fn source(self, body: &str) -> String {
        match self {
            Self::Extension => format!(
                "#version 310 es\n#extension GL_EXT_geometry_shader : require\n\
                #extension GL_EXT_geometry_point_size : require\nprecision highp float; precision highp int;\n{body}"
            ),
            _ => format!("#version 430\n{body}"),
        }
    }

    /// A program of a vertex, a geometry and a fragment shader, of which an empty one is left out. It is yet to be linked.
    fn unlinked(self, rig: &Rig, bodies: [&str; 3]) -> glow::Program {
        let types = [glow::VERTEX_SHADER, glow::GEOMETRY_SHADER, glow::FRAGMENT_SHADER];
        unsafe {
            let program = rig.create_program().unwrap();
            for (ty, body) in types.into_iter().zip(bodies).filter(|(_, body)| !body.is_empty()) {
                let shader = rig.shader(ty, &self.source(body));
                assert!(rig.get_shader_compile_status(shader), "{body}\n{}", rig.get_shader_info_log(shader));
                rig.attach_shader(program, shader);
                rig.delete_shader(shader);
            }
            program
        }
    }

    /// `glFramebufferTexture`, on the framebuffer that is bound.
    fn attach_layers(self, rig: &Rig, point: u32, texture: glow::Texture) {
        let name = if self == Self::Extension { c"glFramebufferTextureEXT" } else { c"glFramebufferTexture" };
        let attach: unsafe extern "system" fn(u32, u32, u32, i32) =
            unsafe { std::mem::transmute(rig.address(name)) };
        unsafe { attach(glow::FRAMEBUFFER, point, texture.0.get(), 0) };
    }
}

/// A texture of RGBA8 squares.
fn layered_texture(rig: &Rig, target: u32, side: i32, layers: i32) -> glow::Texture {
    unsafe {
        let texture = rig.create_texture().unwrap();
        rig.bind_texture(target, Some(texture));
        match target {
            glow::TEXTURE_CUBE_MAP | glow::TEXTURE_2D => {
                rig.tex_storage_2d(target, 1, glow::RGBA8, side, side)
            }
            _ => rig.tex_storage_3d(target, 1, glow::RGBA8, side, side, layers),
        }
        rig.bind_texture(target, None);
        texture
    }
}

/// The pixels of one layer of such a texture.
fn read_layer(rig: &Rig, target: u32, texture: glow::Texture, side: i32, layer: i32) -> Vec<u8> {
    use glow::*;
    let mut pixels = vec![0; (4 * side * side) as usize];
    unsafe {
        let framebuffer = rig.create_framebuffer().unwrap();
        rig.bind_framebuffer(READ_FRAMEBUFFER, Some(framebuffer));
        match target {
            TEXTURE_CUBE_MAP => {
                let face = TEXTURE_CUBE_MAP_POSITIVE_X + layer as u32;
                rig.framebuffer_texture_2d(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, face, Some(texture), 0)
            }
            _ => rig.framebuffer_texture_layer(READ_FRAMEBUFFER, COLOR_ATTACHMENT0, Some(texture), 0, layer),
        }
        rig.read_pixels(0, 0, side, side, RGBA, UNSIGNED_BYTE, PixelPackData::Slice(Some(&mut pixels)));
        rig.delete_framebuffer(framebuffer);
    }
    rig.expect_error(NO_ERROR);
    pixels
}
