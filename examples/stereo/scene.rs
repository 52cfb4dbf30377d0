//! One instanced draw fills both layers of an array texture, which are then blitted side by side.

use crate::common::scene::{self, Frame, Result, Scene};
use glfit::{Draw, Feature, MultiviewTarget, Program, Shim, Source, ViewAttachment};
use glow::HasContext;

const CUBES: u32 = 35;

pub struct Stereo {
    program: Program,
    vertex_array: glow::VertexArray,
    eyes: Option<Eyes>,
}

/// The target, which is made again when the window's size changes.
struct Eyes {
    target: MultiviewTarget,
    textures: [glow::Texture; 2],
    size: [i32; 2],
}

impl Eyes {
    fn new(shim: &Shim, size: [i32; 2]) -> Result<Self> {
        let gl = shim.gl();
        // SAFETY: a shim's context is current, and no data is read.
        let layers = |sized: u32, format, ty| unsafe {
            let (texture, nothing) = (gl.create_texture()?, glow::PixelUnpackData::Slice(None));
            gl.bind_texture(glow::TEXTURE_2D_ARRAY, Some(texture));
            gl.tex_image_3d(
                glow::TEXTURE_2D_ARRAY,
                0,
                sized as i32,
                size[0],
                size[1],
                2,
                0,
                format,
                ty,
                nothing,
            );
            Result::Ok(texture)
        };
        let colour = layers(glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE)?;
        let depth = layers(glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT)?;
        let attachments = [
            ViewAttachment::new(glow::COLOR_ATTACHMENT0, colour),
            ViewAttachment::new(glow::DEPTH_ATTACHMENT, depth),
        ];
        Ok(Self { target: shim.multiview_target(2, &attachments)?, textures: [colour, depth], size })
    }

    fn delete(self, shim: &Shim) {
        shim.delete_multiview_target(self.target);
        // SAFETY: a shim's context is current.
        self.textures.into_iter().for_each(|texture| unsafe { shim.gl().delete_texture(texture) });
    }
}

impl Scene for Stereo {
    const FEATURES: &[Feature] = &[Feature::Multiview];

    fn new(shim: &Shim) -> Result<Self> {
        let vertex_array = scene::vertex_array(shim)?;
        let place = |cube: u32| [(cube % 5) as f32 * 1.6 - 3.2, -1.4, -3.5 - (cube / 5) as f32 * 1.8];
        scene::attribute(shim, 0, 1, &(0..CUBES).map(place).collect::<Vec<_>>())?;
        let program = shim.program(&[
            Source::vertex(include_str!("../../shaders/examples/stereo.vert")),
            Source::fragment(include_str!("../../shaders/examples/colour.frag")),
        ])?;
        Ok(Self { program, vertex_array, eyes: None })
    }

    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result {
        let gl = shim.gl();
        let [width, height] = [frame.width.div_ceil(2) as i32, frame.height as i32];
        if let Some(stale) = self.eyes.take_if(|eyes| eyes.size != [width, height]) {
            stale.delete(shim);
        }
        let eyes = match &mut self.eyes {
            Some(eyes) => eyes,
            none => none.insert(Eyes::new(shim, [width, height])?),
        };
        shim.use_program(&self.program);
        // SAFETY: a shim's context is current, and the program is in use.
        unsafe {
            gl.uniform_1_f32(shim.uniform_location(&self.program, "aspect").as_ref(), frame.aspect() / 2.0);
            gl.uniform_1_f32(shim.uniform_location(&self.program, "seconds").as_ref(), frame.seconds);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(eyes.target.framebuffer()));
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.viewport(0, 0, width, height);
            gl.clear_color(0.09, 0.10, 0.13, 1.0);
            gl.enable(glow::DEPTH_TEST);
        }
        shim.record_pass(|| {
            shim.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            // SAFETY: the array has a place for each cube.
            unsafe { shim.draw(&self.program, &Draw::arrays(glow::TRIANGLES, 0..36).instances(0..CUBES)) }
        })?;
        // SAFETY: a shim's context is current.
        unsafe {
            gl.disable(glow::DEPTH_TEST);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, frame.framebuffer);
            for (view, left) in eyes.target.views().iter().zip([0, width]) {
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(*view));
                let (mask, filter) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
                gl.blit_framebuffer(0, 0, width, height, left, 0, left + width, height, mask, filter);
            }
            gl.bind_framebuffer(glow::FRAMEBUFFER, frame.framebuffer);
        }
        Ok(())
    }
}
