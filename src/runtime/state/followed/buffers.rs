//! The indices and indirect commands that polyfills have read, kept so that the next draw needn't wait for them.
//!
//! Only a buffer that the app has called `GL_STATIC_DRAW` is cacheable, which leaves out persistent mappings and
//! the stores of other APIs. Once a call writes to it, it is read at each draw for the rest of its life.

use crate::runtime::state::is_bound_for_results;
use crate::runtime::store::Change;
use crate::runtime::store::cache::Contents;
use crate::runtime::{AppState, Driver, Queried};
use glow::HasContext;

/// The most bytes that a context keeps. Past that it starts again.
const MOST_BYTES: usize = 32 << 20;

/// Fills `bytes` from `offset` in `buffer`, which is bound to `target`, and returns whether it could.
pub(super) fn read(
    driver: &Driver,
    target: u32,
    buffer: glow::Buffer,
    offset: usize,
    bytes: &mut [u8],
) -> bool {
    if !driver.at_least(0, 300) {
        let objects = driver.store.group.objects();
        let part =
            objects.buffer_copies.get(&buffer).and_then(|copy| copy.bytes.get(offset..)?.get(..bytes.len()));
        return part.inspect(|part| bytes.copy_from_slice(part)).is_some();
    }
    let is_kept = cached_size(driver, target, buffer).is_some() && bytes.len() <= MOST_BYTES;
    let (mut contents, key) =
        (driver.store.cache.contents.borrow_mut(), (buffer, offset..offset + bytes.len()));
    if let Some(kept) = contents.ranges.get(&key).filter(|_| is_kept) {
        bytes.copy_from_slice(kept);
        return true;
    }
    let is_read = Queried.buffer_bytes(driver, target, offset, bytes);
    if is_read && is_kept {
        // Many small ranges count too.
        let size = bytes.len() + size_of_val(&key) + size_of::<Box<[u8]>>();
        if contents.bytes + size > MOST_BYTES {
            (contents.ranges, contents.bytes) = Default::default();
        }
        contents.bytes += size;
        contents.ranges.insert(key, (*bytes).into());
    }
    is_read
}

/// The size of `buffer`, which is bound to `target`, if it is cacheable.
pub(super) fn cached_size(driver: &Driver, target: u32, buffer: glow::Buffer) -> Option<usize> {
    let mut contents = driver.store.cache.contents.borrow_mut();
    if driver.store.has_seen_change(Change::Contents) {
        *contents = Contents::default();
    }
    *contents.sizes.entry(buffer).or_insert_with(|| {
        let is_static = is_static(driver, target, buffer);
        let is_cacheable = *driver.store.group.objects().cacheable.entry(buffer).or_insert(is_static);
        is_cacheable.then(|| Queried.buffer_size(driver, target))
    })
}

/// Whether only a call that names `buffer`, or binds it anew, can write to it.
fn is_static(driver: &Driver, target: u32, buffer: glow::Buffer) -> bool {
    // SAFETY: a driver's context is current, and the name has one value.
    let usage = unsafe { driver.gl.get_buffer_parameter_i32(target, glow::BUFFER_USAGE) } as u32;
    usage == glow::STATIC_DRAW && !is_bound_for_results(driver, buffer)
}
