//! Each glyph is rasterised three times as wide as it is shown, so that a pixel's red, green and blue
//! each get their own coverage. One alpha can't carry three, so the coverage is the second source.
//! Neighbouring glyphs' rectangles overlap, which is what an exact polyfill has to get right.

use crate::common::scene::{self, Frame, Result, Scene};
use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use glfit::{BlendFactors, Draw, Feature, Program, Shim, Source};
use glow::HasContext;

/// The size, colour and words of each line. The set is drawn on light paper and again on dark.
const LINES: [(f32, [f32; 3], &str); 4] = [
    (40.0, [0.85, 0.35, 0.10], "Waterfall AVATAR fjord"),
    (22.0, [0.15, 0.50, 0.90], "Three coverages for each pixel"),
    (16.0, [0.20, 0.62, 0.35], "The quick brown fox jumps over the lazy dog"),
    (13.0, [0.50, 0.50, 0.50], "Sphinx of black quartz, judge my vow. 0123456789"),
];
const ATLAS_WIDTH: usize = 128;
/// The height of the light paper, in pixels.
const PAPER: i32 = 125;

pub struct Text {
    program: Program,
    vertex_array: glow::VertexArray,
    atlas: glow::Texture,
    glyphs: u32,
}

impl Scene for Text {
    const FEATURES: &[Feature] = &[Feature::DualSource];

    fn new(shim: &Shim) -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
        let (mut atlas, mut rectangles, mut inks) = (Vec::new(), Vec::new(), Vec::new());
        let mut baseline = 0.0;
        for (size, [red, green, blue], words) in LINES {
            let font = font.as_scaled(PxScale { x: 3.0 * size, y: size });
            let mut pen = 36.0;
            baseline += size + 5.0;
            for character in words.chars() {
                let glyph =
                    font.glyph_id(character).with_scale_and_position(font.scale, point(pen, baseline));
                pen += font.h_advance(glyph.id);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                // Whole pixels, with one to spare on each side for the filter.
                let bounds = outline.px_bounds();
                let (left, right) = ((bounds.min.x / 3.0).floor() - 1.0, (bounds.max.x / 3.0).ceil() + 1.0);
                let (row, column) = (atlas.len() / ATLAS_WIDTH, (bounds.min.x - 3.0 * left) as usize + 2);
                atlas.resize(atlas.len() + bounds.height() as usize * ATLAS_WIDTH, 0);
                outline.draw(|x, y, coverage| {
                    atlas[(row + y as usize) * ATLAS_WIDTH + column + x as usize] = (255.0 * coverage) as u8;
                });
                for top in [bounds.min.y, bounds.min.y + PAPER as f32] {
                    rectangles.push([left, top, right - left, bounds.height()]);
                    inks.push([red, green, blue, row as f32]);
                }
            }
        }
        let vertex_array = scene::vertex_array(shim)?;
        scene::attribute(shim, 0, 1, &rectangles)?;
        scene::attribute(shim, 1, 1, &inks)?;
        scene::attribute(shim, 2, 0, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])?;
        let program = shim.program(&[
            Source::vertex(include_str!("../../shaders/examples/subpixel_text.vert")),
            Source::fragment(include_str!("../../shaders/examples/subpixel_text.frag")),
        ])?;
        let atlas = scene::coverage_texture(shim, ATLAS_WIDTH, &atlas)?;
        Ok(Self { program, vertex_array, atlas, glyphs: rectangles.len() as u32 })
    }

    fn draw(&mut self, shim: &Shim, frame: &Frame) -> Result {
        let (gl, width, height) = (shim.gl(), frame.width as i32, frame.height as i32);
        shim.use_program(&self.program);
        shim.blend_func(BlendFactors::new(glow::SRC1_COLOR, glow::ONE_MINUS_SRC1_COLOR))?;
        // SAFETY: a shim's context is current, and the program is in use.
        unsafe {
            gl.clear_color(0.09, 0.10, 0.13, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(0, height - PAPER, width, PAPER);
            gl.clear_color(0.98, 0.97, 0.94, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.disable(glow::SCISSOR_TEST);

            gl.uniform_2_f32(
                shim.uniform_location(&self.program, "window").as_ref(),
                width as f32,
                height as f32,
            );
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_texture(glow::TEXTURE_2D, Some(self.atlas));
            gl.enable(glow::BLEND);
            shim.draw(&self.program, &Draw::arrays(glow::TRIANGLE_STRIP, 0..4).instances(0..self.glyphs))?;
            gl.disable(glow::BLEND);
        }
        Ok(())
    }
}
