//! What OpenGL ES 2.0 can't be asked, and so is copied on its way to the driver: the contents of element
//! buffers, and the sizes of textures.

use super::context::Context;
use super::question::Topic;
use super::raw;
use crate::Feature;
use std::num::NonZeroU32;

impl Context {
    pub fn keeps_copies(&self) -> bool {
        !self.caps().glsl().at_least(0, 300)
    }

    /// The buffer on `target`, if this context keeps copies of that kind.
    fn copied(&self, target: u32) -> Option<u32> {
        let binding = match target {
            _ if !self.keeps_copies() => return None,
            glow::ARRAY_BUFFER => glow::ARRAY_BUFFER_BINDING,
            glow::ELEMENT_ARRAY_BUFFER => glow::ELEMENT_ARRAY_BUFFER_BINDING,
            _ => return None,
        };
        Some(raw::integer(binding)).filter(|name| *name != 0)
    }

    /// Fills `bytes` from `offset` in the copy of `buffer`, and returns whether there is one.
    pub fn read_copy(&self, buffer: u32, offset: usize, bytes: &mut [u8]) -> bool {
        let objects = self.group.objects();
        let part = objects.indices.get(&buffer).and_then(|copy| copy.get(offset..)?.get(..bytes.len()));
        part.inspect(|part| bytes.copy_from_slice(part)).is_some()
    }

    /// Follows `glBufferData`.
    pub fn sized_buffer(&self, target: u32, size: isize, data: &[u8]) {
        self.wrote_to(target);
        let (Some(buffer), Ok(size)) = (self.copied(target), usize::try_from(size)) else { return };
        let (indices, mut copy) = (&mut self.group.objects().indices, Vec::new());
        let is_wanted = indices.remove(&buffer).is_some() || target == glow::ELEMENT_ARRAY_BUFFER;
        if is_wanted && copy.try_reserve_exact(size).is_ok() {
            copy.extend_from_slice(data);
            copy.resize(size, 0);
            indices.insert(buffer, copy);
        }
    }

    /// Follows `glBufferSubData`.
    pub fn changed_buffer(&self, target: u32, offset: isize, data: &[u8]) {
        self.wrote_to(target);
        let Some(buffer) = self.copied(target) else { return };
        let indices = &mut self.group.objects().indices;
        let copy = indices.get_mut(&buffer);
        if let Some(part) = copy.and_then(|copy| copy.get_mut(offset as usize..)?.get_mut(..data.len())) {
            part.copy_from_slice(data);
        }
    }

    /// Follows a mapping, through which the buffer may have changed unseen.
    pub fn mapped(&self, target: u32) {
        self.wrote_to(target);
        if let Some(buffer) = self.copied(target) {
            self.group.objects().indices.remove(&buffer);
        }
    }

    /// Follows `glDeleteBuffers`.
    pub fn deleted_buffers(&self, names: &[u32]) {
        [Topic::Bindings, Topic::Vertices].into_iter().for_each(|topic| self.shadow.forget(topic));
        self.group.buffers.advance();
        self.forget_contents(names);
        let indices = &mut self.group.objects().indices;
        names.iter().for_each(|name| _ = indices.remove(name));
    }

    /// Makes a call that gives a level of the texture on `target` a size and a format.
    pub fn size_texture(&self, target: u32, level: i32, size: [i32; 2], call: impl FnOnce()) {
        self.changes_image(call);
        let binding = match target {
            glow::TEXTURE_2D => glow::TEXTURE_BINDING_2D,
            glow::TEXTURE_RECTANGLE if self.probed.has(Feature::TextureRectangle) => {
                glow::TEXTURE_BINDING_RECTANGLE
            }
            glow::TEXTURE_CUBE_MAP..=glow::TEXTURE_CUBE_MAP_NEGATIVE_Z => glow::TEXTURE_BINDING_CUBE_MAP,
            _ => return,
        };
        let texture = (level == 0).then(|| NonZeroU32::new(raw::integer(binding))).flatten();
        texture.inspect(|texture| self.saw_image(texture.get()));
        let texture = texture.filter(|_| self.keeps_copies());
        if let (Some(texture), [Ok(width), Ok(height)]) = (texture, size.map(u32::try_from)) {
            let size = [width, height, 1];
            if self.group.objects().sizes.insert(glow::NativeTexture(texture), size) != Some(size) {
                self.group.sizes.advance();
            }
        }
    }

    /// Follows `glDeleteTextures`.
    pub fn deleted_textures(&self, names: &[u32]) {
        self.shadow.forget_all();
        for texture in names.iter().copied().filter_map(NonZeroU32::new).map(glow::NativeTexture) {
            let mut objects = self.group.objects();
            objects.sizes.remove(&texture);
            objects.seen.remove(&texture.0.get());
            self.shim.forget_texture(texture);
        }
    }

    /// Gives the shim the sizes that any context of the group has set.
    pub fn share_sizes(&self) {
        if self.group.sizes.has_passed(&self.sizes_epoch) {
            self.group
                .objects()
                .sizes
                .iter()
                .for_each(|(texture, size)| self.shim.set_texture_size(*texture, *size));
        }
    }
}
