//! `glPixelStore*`. The driver has the app's values of the modes that OpenGL ES knows.

use crate::intercept::provide::get::Answer;
use crate::intercept::provide::{Failure, Layer, Outcome};
use crate::runtime::gl::restore::Restore;
use std::cell::Cell;

provided! {
    (cx, next, forward)

    es [glPixelStorei] (name, value) => set(cx, name, value.into());
    es [glPixelStoref] (name, value) => set(cx, name, value.into());
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From the app to GL.
    Unpack,
    Pack,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Modes {
    pub swap_bytes: i32,
    pub lsb_first: i32,
    pub row_length: i32,
    pub skip_rows: i32,
    pub skip_pixels: i32,
    pub alignment: i32,
    pub skip_images: i32,
    pub image_height: i32,
}

impl Default for Modes {
    fn default() -> Self {
        Self { alignment: 4, ..Self::TIGHT }
    }
}

#[derive(Default)]
pub struct Records([Cell<Modes>; 2]);

impl Modes {
    const TIGHT: Self = Self {
        swap_bytes: 0,
        lsb_first: 0,
        row_length: 0,
        skip_rows: 0,
        skip_pixels: 0,
        alignment: 1,
        skip_images: 0,
        image_height: 0,
    };

    /// Each mode, with its names for unpacking and for packing.
    fn each(&mut self) -> [(&mut i32, [u32; 2]); 8] {
        [
            (&mut self.swap_bytes, [glow::UNPACK_SWAP_BYTES, glow::PACK_SWAP_BYTES]),
            (&mut self.lsb_first, [glow::UNPACK_LSB_FIRST, glow::PACK_LSB_FIRST]),
            (&mut self.row_length, [glow::UNPACK_ROW_LENGTH, glow::PACK_ROW_LENGTH]),
            (&mut self.skip_rows, [glow::UNPACK_SKIP_ROWS, glow::PACK_SKIP_ROWS]),
            (&mut self.skip_pixels, [glow::UNPACK_SKIP_PIXELS, glow::PACK_SKIP_PIXELS]),
            (&mut self.alignment, [glow::UNPACK_ALIGNMENT, glow::PACK_ALIGNMENT]),
            (&mut self.skip_images, [glow::UNPACK_SKIP_IMAGES, glow::PACK_SKIP_IMAGES]),
            (&mut self.image_height, [glow::UNPACK_IMAGE_HEIGHT, glow::PACK_IMAGE_HEIGHT]),
        ]
    }
}

fn is_switch(name: u32) -> bool {
    matches!(
        name,
        glow::UNPACK_SWAP_BYTES | glow::UNPACK_LSB_FIRST | glow::PACK_SWAP_BYTES | glow::PACK_LSB_FIRST
    )
}

fn is_in_es(name: u32) -> bool {
    !is_switch(name) && !matches!(name, glow::PACK_SKIP_IMAGES | glow::PACK_IMAGE_HEIGHT)
}

impl Direction {
    pub fn modes(self, cx: &Layer) -> Modes {
        let mut modes = cx.own.pixels.0[self as usize].get();
        if !cx.is_es() {
            modes
                .each()
                .into_iter()
                .for_each(|(mode, names)| *mode = cx.integer(names[self as usize]) as i32);
        }
        modes
    }

    pub fn target(self) -> u32 {
        [glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_PACK_BUFFER][self as usize]
    }

    pub fn buffer(self, cx: &Layer) -> u32 {
        let (name, mut buffer) =
            ([glow::PIXEL_UNPACK_BUFFER_BINDING, glow::PIXEL_PACK_BUFFER_BINDING][self as usize], 0);
        gl!(cx, glGetIntegerv(name, &mut buffer));
        buffer as u32
    }

    /// Until the result is dropped, the driver's transfers are of tightly packed pixels, in `buffer` or else in memory.
    pub fn tighten<'a>(self, cx: &'a Layer, buffer: u32) -> Restore<impl FnMut() + use<'a>> {
        let change = move |(mut from, old): (Modes, u32), (mut to, new): (Modes, u32)| {
            for ((from, _), (to, names)) in from.each().into_iter().zip(to.each()) {
                if from != to && (is_in_es(names[self as usize]) || !cx.is_es()) {
                    gl!(cx, glPixelStorei(names[self as usize], *to));
                }
            }
            if old != new {
                gl!(cx, glBindBuffer(self.target(), new));
            }
        };
        let (apps, own) = ((self.modes(cx), self.buffer(cx)), (Modes::TIGHT, buffer));
        change(apps, own);
        Restore(move || change(own, apps))
    }
}

/// Runs `work` on the mode `name`, if there is one.
fn with_mode<R>(cx: &Layer, name: u32, work: impl FnOnce(&mut i32) -> R) -> Option<R> {
    let (cell, at) = cx.own.pixels.0.iter().zip(0..).find_map(|(cell, direction): (_, usize)| {
        Some((cell, cell.get().each().iter().position(|(_, names)| names[direction] == name)?))
    })?;
    let mut modes = cell.get();
    let result = work(modes.each()[at].0);
    cell.set(modes);
    Some(result)
}

fn set(cx: &Layer, name: u32, value: f64) -> Outcome {
    let value = if is_switch(name) { (value != 0.0).into() } else { value.round() as i32 };
    let is_alignment = matches!(name, glow::UNPACK_ALIGNMENT | glow::PACK_ALIGNMENT);
    let change = |mode: &mut i32| {
        Failure::VALUE.unless(if is_alignment { matches!(value, 1 | 2 | 4 | 8) } else { value >= 0 })?;
        *mode = value;
        if is_in_es(name) {
            gl!(cx, glPixelStorei(name, value));
        }
        Ok(())
    };
    with_mode(cx, name, change).ok_or(Failure::ENUM)?
}

/// `glGet*` of a mode.
pub fn get(cx: &Layer, name: u32) -> Option<Answer> {
    if is_in_es(name) { None } else { with_mode(cx, name, |mode| *mode).and_then(Answer::one) }
}
