//! The names of entries: digests of everything that an entry depends on.

use crate::Shim;
use glow::HasContext;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::hash::{Hash, Hasher};

/// This very build of the translator.
const GLFIT: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("GLFIT_FINGERPRINT"));

/// A SHA-1 digest, so that nobody can write a shader that takes another's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Key(pub [u8; 20]);

struct Digest(sha1_smol::Sha1);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the whole digest is read")
    }
}

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut digest = Digest(sha1_smol::Sha1::new());
        value.hash(&mut digest);
        Self(digest.0.digest().bytes())
    }

    /// What every program of one shim depends on.
    pub fn of_target(shim: &Shim) -> Self {
        Self::of_target_in(shim, GLFIT)
    }

    /// The same, for the build `glfit`.
    pub(super) fn of_target_in(shim: &Shim, glfit: &str) -> Self {
        // The shim's capabilities may be a named target's or a saved device's, so the driver is asked.
        // SAFETY: a shim's context is current, and every context has these strings.
        let string = |name| unsafe { shim.gl().get_parameter_string(name) };
        // A lost context has none, at which glow panics. No link will succeed there.
        let driver =
            shim.check_context().ok().map(|()| [glow::VENDOR, glow::RENDERER, glow::VERSION].map(string));
        Self::of((glfit, std::env::consts::ARCH, driver, shim.caps()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
