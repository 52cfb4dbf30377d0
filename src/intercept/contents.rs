//! The indices and indirect commands that polyfills have read, kept so that the next draw needn't wait for them.
//!
//! Only a buffer that the app has called `GL_STATIC_DRAW` is kept, which leaves out persistent mappings and
//! the stores of other APIs. Once a call writes to it, it is read at each draw for the rest of its life.

use super::context::Context;
use super::dispatch::KEEPING_CONTENTS;
use super::question::Question;
use super::raw;
use crate::caps::NEVER;
use crate::runtime::{AppState, Queried};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ops::Range;

/// The most bytes that a context keeps. Past that it starts again.
const MOST_BYTES: usize = 32 << 20;

/// Some bytes of a buffer.
type Part = (u32, Range<usize>);

#[derive(Default)]
pub struct Contents {
    /// The size of each buffer that has been read, unless it isn't kept.
    sizes: RefCell<FxHashMap<u32, Option<usize>>>,
    ranges: RefCell<FxHashMap<Part, Box<[u8]>>>,
    bytes: Cell<usize>,
    /// The group's epoch, as of these.
    epoch: Cell<u64>,
}

/// The name of the binding of a buffer target.
fn binding_of(target: u32) -> Option<u32> {
    use glow::*;
    Some(match target {
        ARRAY_BUFFER => ARRAY_BUFFER_BINDING,
        ATOMIC_COUNTER_BUFFER => ATOMIC_COUNTER_BUFFER_BINDING,
        DISPATCH_INDIRECT_BUFFER => DISPATCH_INDIRECT_BUFFER_BINDING,
        DRAW_INDIRECT_BUFFER => DRAW_INDIRECT_BUFFER_BINDING,
        ELEMENT_ARRAY_BUFFER => ELEMENT_ARRAY_BUFFER_BINDING,
        PARAMETER_BUFFER => PARAMETER_BUFFER_BINDING,
        PIXEL_PACK_BUFFER => PIXEL_PACK_BUFFER_BINDING,
        PIXEL_UNPACK_BUFFER => PIXEL_UNPACK_BUFFER_BINDING,
        QUERY_BUFFER => QUERY_BUFFER_BINDING,
        SHADER_STORAGE_BUFFER => SHADER_STORAGE_BUFFER_BINDING,
        TRANSFORM_FEEDBACK_BUFFER => TRANSFORM_FEEDBACK_BUFFER_BINDING,
        UNIFORM_BUFFER => UNIFORM_BUFFER_BINDING,
        COPY_READ_BUFFER | COPY_WRITE_BUFFER | TEXTURE_BUFFER => target,
        _ => return None,
    })
}

impl Context {
    /// The size of `buffer`, which is bound to `target`.
    pub fn buffer_size(&self, target: u32, buffer: u32) -> usize {
        self.kept_size(target, buffer).unwrap_or_else(|| Queried.buffer_size(self.shim.driver(), target))
    }

    /// Fills `bytes` from `offset` in `buffer`, which is bound to `target`, and returns whether it could.
    pub fn buffer_bytes(&self, target: u32, buffer: u32, offset: usize, bytes: &mut [u8]) -> bool {
        let (contents, key) = (&self.contents, (buffer, offset..offset + bytes.len()));
        let is_kept = self.kept_size(target, buffer).is_some() && bytes.len() <= MOST_BYTES;
        let mut ranges = contents.ranges.borrow_mut();
        if let Some(kept) = ranges.get(&key) {
            bytes.copy_from_slice(kept);
            return true;
        }
        let is_read = match self.keeps_copies() {
            true => self.read_copy(buffer, offset, bytes),
            false => Queried.buffer_bytes(self.shim.driver(), target, offset, bytes),
        };
        if is_read && is_kept {
            // Many small ranges count too.
            let size = bytes.len() + size_of_val(&key) + size_of::<Box<[u8]>>();
            if contents.bytes.get() + size > MOST_BYTES {
                ranges.clear();
                contents.bytes.set(0);
            }
            contents.bytes.set(contents.bytes.get() + size);
            ranges.insert(key, (*bytes).into());
        }
        is_read
    }

    fn kept_size(&self, target: u32, buffer: u32) -> Option<usize> {
        let contents = &self.contents;
        if self.group.contents.has_passed(&contents.epoch) {
            contents.sizes.borrow_mut().clear();
            contents.ranges.borrow_mut().clear();
            contents.bytes.set(0);
        }
        *contents.sizes.borrow_mut().entry(buffer).or_insert_with(|| {
            KEEPING_CONTENTS.raise();
            let can_follow = self.can_follow(target, buffer);
            let is_steady = *self.group.objects().steady.entry(buffer).or_insert(can_follow);
            is_steady.then(|| Queried.buffer_size(self.shim.driver(), target))
        })
    }

    /// Whether every write to `buffer`, which is bound to `target`, will pass through the table.
    fn can_follow(&self, target: u32, buffer: u32) -> bool {
        let glsl = self.probed.glsl();
        let has_queries =
            glsl.at_least(440, NEVER) || self.probed.extension_names().contains("GL_ARB_query_buffer_object");
        let written = [
            (glsl.at_least(120, 300), glow::PIXEL_PACK_BUFFER_BINDING),
            (has_queries, glow::QUERY_BUFFER_BINDING),
        ];
        self.follows_named_calls()
            && raw::value(|it| raw::glGetBufferParameteriv(target, glow::BUFFER_USAGE, it)) as u32
                == glow::STATIC_DRAW
            && !written.into_iter().any(|(exists, binding)| exists && raw::integer(binding) == buffer)
    }

    /// Follows a call that writes to the buffer on `target`.
    pub fn wrote_to(&self, target: u32) {
        match binding_of(target).filter(|_| KEEPING_CONTENTS.is_up()) {
            Some(binding) => self.wrote(self.learn(Question::Bound(binding)).words()[0]),
            None => self.group.contents.advance(),
        }
    }

    /// Follows a call that writes to `buffer`, or lets later calls do so.
    pub fn wrote(&self, buffer: u32) {
        if self.group.objects().steady.get_mut(&buffer).is_some_and(std::mem::take) {
            self.group.contents.advance();
        }
    }

    /// Follows `glDeleteBuffers`.
    pub fn forget_contents(&self, buffers: &[u32]) {
        let steady = &mut self.group.objects().steady;
        if buffers.iter().filter_map(|buffer| steady.remove(buffer)).count() > 0 {
            self.group.contents.advance();
        }
    }
}
