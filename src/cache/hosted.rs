//! The cache as the wrapped loader uses it. That must translate a program to know how to link it, so its
//! entries are binaries alone.

use super::{Key, Shelf, entry};
use crate::{Options, Shim};
use std::hash::Hash;

impl Shelf {
    /// Loads into the unlinked program `raw` the binary that was saved under `identity`, and gives `None`.
    /// Failing that, runs `link`, and saves the binary if that succeeds.
    ///
    /// `identity` must cover all that the driver is given for the link.
    pub fn load_or_link<T, E>(
        &self,
        shim: &Shim,
        raw: glow::Program,
        identity: impl Hash,
        link: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        if !shim.has_binaries(&Options::default()) {
            return link().map(Some);
        }
        let key = Key::of((self.target, "binary", identity));
        let saved = self.cache.0.store.read(key).and_then(|bytes| entry::decode::<()>(&bytes)?.1);
        if saved.is_some_and(|binary| shim.load_binary(raw, &binary)) {
            log::info!("program {} is loaded from the cache", raw.0);
            return Ok(None);
        }
        shim.keep_binary(raw);
        let linked = link()?;
        if let Some(binary) = shim.binary(raw) {
            self.cache.write(key, entry::encode(&(), Some(&binary)));
        }
        Ok(Some(linked))
    }
}
