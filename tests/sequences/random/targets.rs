//! The player's textures and framebuffers.

use super::call::*;
use super::player::{Player, floats};
use crate::objects::*;
use glow::*;

impl Player {
    pub fn new_texture(&mut self, slot: Slot, name: Name, seed: u8) {
        self.delete_texture(slot);
        let used = self.shared().textures;
        let name = self.name(name, "glGenTextures", "glIsTexture", &used);
        self.shared().textures[slot] = Some(self.object(name));
        self.bind_texture(self.states[self.current].unit, slot);
        image(RGBA8, [seed % 8 + 1, seed / 32 + 1].map(i32::from), floats(seed).map(|it| (it * 255.0) as u8));
    }

    pub fn bind_texture(&mut self, unit: u32, slot: Slot) {
        let texture = self.shared().textures[slot];
        gl!(glActiveTexture(TEXTURE0 + unit); glBindTexture(TEXTURE_2D, texture.map_or(0, |it| it.name)));
        let state = self.state();
        (state.unit, state.units[unit as usize]) = (unit, texture);
    }

    /// It lives on where another context has it bound.
    pub fn delete_texture(&mut self, slot: Slot) {
        let Some(texture) = self.shared().textures[slot].take() else { return };
        gl!(glDeleteTextures(1, &texture.name));
        self.state().units.iter_mut().for_each(|unit| _ = unit.take_if(|it| *it == texture));
    }

    /// As [`Self::release_executables`], for deleted textures that the other context has sampled.
    pub fn release_textures(&mut self) {
        let state = self.state();
        for (unit, texture) in (TEXTURE0..).zip(&mut state.units) {
            *texture = None;
            gl!(glActiveTexture(unit); glBindTexture(TEXTURE_2D, 0));
        }
        gl!(glActiveTexture(TEXTURE0 + state.unit));
    }

    pub fn draw_to_window(&mut self) {
        self.look();
        gl!(glBindFramebuffer(FRAMEBUFFER, 0));
        self.state().target_size = None;
        self.start_picture();
    }

    pub fn draw_to_texture(&mut self, seed: u8, is_new: bool) {
        self.look();
        if self.state().framebuffer == 0 {
            self.state().framebuffer = generate("glGenFramebuffers");
            let depth = generate("glGenRenderbuffers");
            gl! {
                glBindFramebuffer(FRAMEBUFFER, self.state().framebuffer);
                glBindRenderbuffer(RENDERBUFFER, depth);
                glRenderbufferStorage(RENDERBUFFER, DEPTH_COMPONENT24, 32, 32);
                glFramebufferRenderbuffer(FRAMEBUFFER, DEPTH_ATTACHMENT, RENDERBUFFER, depth);
            }
        }
        let old = self.state().target;
        let is_new = is_new || old == 0;
        if is_new {
            gl!(glDeleteTextures(1, &old));
            self.shared().reserved.retain(|it| *it != ("glGenTextures", old));
            self.state().target = self.reserve("glGenTextures");
        }
        let (state, size) = (self.state(), [seed % 4, seed / 4 % 4].map(|side| 8 + 4 * i32::from(side)));
        state.target_size = Some(size);
        gl!(glBindFramebuffer(FRAMEBUFFER, state.framebuffer); glBindTexture(TEXTURE_2D, state.target));
        image(if seed < 192 { RGBA8 } else { RGB8 }, size, [0; 4]);
        if is_new {
            gl!(glFramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, state.target, 0));
        }
        // What the unit had may have lost its name in another context.
        gl!(glBindTexture(TEXTURE_2D, 0));
        state.units[state.unit as usize] = None;
        self.start_picture();
    }

    fn size(&self) -> [i32; 2] {
        self.states[self.current].target_size.unwrap_or(self.surfaces[self.surface].size)
    }

    pub fn start_picture(&mut self) {
        let [width, height] = self.size();
        gl!(glViewport(0, 0, width, height));
        self.clear_all();
    }

    /// When another context deletes a program, Mesa 22 unbinds this one's shaders at its next flush, and then
    /// crashes in a draw. A masked clear is drawn with shaders of Mesa's own, after which it binds ours again.
    pub fn avoid_zombie_shaders(&mut self) {
        let bits = !self.state().masked;
        gl! {
            glFinish();
            glColorMask(1u8, 0u8, 0u8, 0u8);
            glClear(COLOR_BUFFER_BIT);
            glColorMask(bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3 & 1);
        }
    }

    pub fn look(&mut self) {
        let pixels = pixels(self.size());
        self.seen.pixels.extend(pixels);
        self.clear_all();
        gl!(glFinish());
    }

    /// Each clear has another colour, so that a stale copy of the last one shows.
    fn clear_all(&mut self) {
        (self.unseen_draws, self.looks) = (0, self.looks.wrapping_add(1));
        let (colour, state) = (floats(self.looks), self.state());
        let (bits, has_scissor) = (!state.masked, state.is_enabled.get(&SCISSOR_TEST) == Some(&true));
        // State is set only where it must be, or this would repair what a polyfill has left behind.
        has_scissor.then(|| gl!(glDisable(SCISSOR_TEST)));
        (state.masked != 0).then(|| gl!(glColorMask(1u8, 1u8, 1u8, 1u8)));
        clear(colour);
        (state.masked != 0).then(|| gl!(glColorMask(bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3 & 1)));
        has_scissor.then(|| gl!(glEnable(SCISSOR_TEST)));
    }
}
