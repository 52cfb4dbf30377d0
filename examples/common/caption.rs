//! A few lines of text in the window's bottom left corner.

use super::{Frame, Result, scene};
use ab_glyph::{Font, FontRef, ScaleFont, point};
use glfit::{Draw, Program, Shim, Source};
use glow::HasContext;

const LINE_HEIGHT: usize = 18;
const MARGIN: usize = 8;

pub struct Caption {
    program: Program,
    texture: glow::Texture,
    size: [i32; 2],
}

impl Caption {
    pub fn new(shim: &Shim, lines: &[String]) -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)?.into_scaled(15.0);
        let advance = font.h_advance(font.glyph_id('m')).round();
        let width = lines.iter().map(String::len).max().unwrap_or(0) * advance as usize + 2 * MARGIN;
        let height = lines.len() * LINE_HEIGHT + 2 * MARGIN;
        let mut texels = vec![0; width * height];
        for (row, line) in lines.iter().enumerate() {
            let baseline = (MARGIN + row * LINE_HEIGHT) as f32 + font.ascent().round();
            for (column, character) in line.chars().enumerate() {
                let at = point(MARGIN as f32 + column as f32 * advance, baseline);
                let glyph = font.glyph_id(character).with_scale_and_position(font.scale, at);
                let Some(outline) = font.font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    let texel = &mut texels
                        [(corner.y as usize + y as usize) * width + corner.x as usize + x as usize];
                    *texel = ((255.0 * coverage) as u8).max(*texel);
                });
            }
        }
        Ok(Self {
            program: shim.program(&[Source::wgsl(include_str!("../../shaders/examples/caption.wgsl"))])?,
            texture: scene::coverage_texture(shim, width, &texels)?,
            size: [width as i32, height as i32],
        })
    }

    pub fn draw(&self, shim: &Shim, frame: &Frame) -> Result {
        let gl = shim.gl();
        // SAFETY: a shim's context is current, and the shader reads no array.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(self.texture));
            gl.viewport(0, 0, self.size[0], self.size[1]);
            shim.draw(&self.program, &Draw::arrays(glow::TRIANGLE_STRIP, 0..4))?;
            gl.viewport(0, 0, frame.width as i32, frame.height as i32);
        }
        Ok(())
    }
}
