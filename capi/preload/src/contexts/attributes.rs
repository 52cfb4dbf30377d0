//! Reads and rewrites the attribute lists with which programs ask for contexts.

use glfit::caps::{Api, Profile};
use std::ffi::c_int;

/// The context that a list asks for.
#[derive(Clone, Copy)]
pub struct Wish {
    /// Before OpenGL 3.2, the profile that the version and the flags amount to.
    pub profile: Profile,
    pub version: (c_int, c_int),
    pub is_forward_compatible: bool,
    /// Whether it names the core profile. Before OpenGL 3.2 drivers ignore that, but it shows that the program can do
    /// without fixed function.
    pub accepts_core: bool,
    /// Whether a driver of a later version would take the request.
    pub is_valid: bool,
}

impl Wish {
    /// What a call that takes no list asks for.
    pub const LEGACY: Self = Self {
        profile: Profile::Compatibility,
        version: (1, 0),
        is_forward_compatible: false,
        accepts_core: false,
        is_valid: true,
    };

    pub fn api(self) -> Api {
        if self.profile == Profile::Es { Api::Gles } else { Api::Gl }
    }
}

/// A window system's names for the attributes.
pub struct Keys {
    pub end: c_int,
    pub major: c_int,
    pub minor: c_int,
    pub flags: c_int,
    pub profile_mask: c_int,
    /// The attribute that says what a flag does too, if there is one.
    pub forward_compatible: Option<c_int>,
    /// The profile mask that asks for OpenGL ES, where that is the way to.
    pub es_mask: Option<c_int>,
    /// Where OpenGL ES has attributes of its own for this.
    pub es_robustness: Option<Robustness>,
}

/// The attributes of `EGL_EXT_create_context_robustness`.
#[derive(Clone, Copy)]
pub struct Robustness {
    pub access: c_int,
    /// What `strategy` takes the place of.
    pub desktop_strategy: c_int,
    pub strategy: c_int,
}

// EGL and GLX agree on these.
const CORE_BIT: c_int = 1;
const COMPATIBILITY_BIT: c_int = 2;
const FORWARD_COMPATIBLE_BIT: c_int = 2;
const ROBUST_ACCESS_BIT: c_int = 4;

/// The pairs of a list.
///
/// # Safety
///
/// `list` must be null, or pairs up to the key `end`.
pub unsafe fn pairs(list: *const c_int, end: c_int) -> Vec<[c_int; 2]> {
    // SAFETY: the caller's promise.
    unsafe {
        let keys = (0..).take_while(|_| !list.is_null()).map(|pair| list.add(2 * pair));
        keys.take_while(|key| **key != end).map(|key| [*key, *key.add(1)]).collect()
    }
}

pub struct Attributes {
    pub keys: Keys,
    pub pairs: Vec<[c_int; 2]>,
}

impl Attributes {
    fn value(&self, key: c_int) -> Option<c_int> {
        self.pairs.iter().rfind(|pair| pair[0] == key).map(|pair| pair[1])
    }

    /// What they ask for, as `EGL_KHR_create_context` and `GLX_ARB_create_context` have it.
    pub fn wish(&self, is_es: bool) -> Wish {
        let keys = &self.keys;
        let version = (self.value(keys.major).unwrap_or(1), self.value(keys.minor).unwrap_or(0));
        let mask = self.value(keys.profile_mask).unwrap_or(CORE_BIT);
        let is_forward_compatible =
            self.value(keys.flags).is_some_and(|flags| flags & FORWARD_COMPATIBLE_BIT != 0)
                || keys.forward_compatible.and_then(|key| self.value(key)).is_some_and(|is_on| is_on != 0);
        let profile = match version {
            _ if is_es || Some(mask) == keys.es_mask => Profile::Es,
            _ if version >= (3, 2) && mask == COMPATIBILITY_BIT => Profile::Compatibility,
            _ if version >= (3, 1) || is_forward_compatible => Profile::Core,
            _ => Profile::Compatibility,
        };
        let is_valid = matches!(version, (1, 0..=5) | (2, 0..=1) | (3, 0..=3) | (4, 0..=6))
            && (version >= (3, 0) || !is_forward_compatible)
            && (version < (3, 2) || matches!(mask, CORE_BIT | COMPATIBILITY_BIT));
        let accepts_core = self.value(keys.profile_mask) == Some(CORE_BIT);
        Wish { profile, version, is_forward_compatible, accepts_core, is_valid }
    }

    /// A list that asks for `wish`, and for whatever else these do.
    pub fn list_for(&self, wish: Wish) -> Vec<c_int> {
        let Keys { end, major, minor, flags, profile_mask, forward_compatible, es_mask, es_robustness } =
            self.keys;
        let is_replaced =
            |key| [major, minor, flags, profile_mask].contains(&key) || Some(key) == forward_compatible;
        let mut pairs = Vec::from_iter(self.pairs.iter().copied().filter(|pair| !is_replaced(pair[0])));
        let is_forward_compatible = wish.is_forward_compatible && wish.profile == Profile::Core;
        let mut own_flags = self.value(flags).unwrap_or(0) & !FORWARD_COMPATIBLE_BIT
            | if is_forward_compatible { FORWARD_COMPATIBLE_BIT } else { 0 };
        if let Some(keys) = es_robustness.filter(|_| wish.profile == Profile::Es) {
            pairs.iter_mut().filter(|it| it[0] == keys.desktop_strategy).for_each(|it| it[0] = keys.strategy);
            pairs.extend((own_flags & ROBUST_ACCESS_BIT != 0).then_some([keys.access, 1]));
            own_flags &= !ROBUST_ACCESS_BIT;
        }
        let mask = match wish.profile {
            Profile::Es => es_mask,
            _ if wish.version < (3, 2) => None,
            Profile::Core => Some(CORE_BIT),
            Profile::Compatibility => Some(COMPATIBILITY_BIT),
        };
        pairs.extend([[major, wish.version.0], [minor, wish.version.1]]);
        pairs.extend(mask.map(|mask| [profile_mask, mask]));
        pairs.extend((own_flags != 0).then_some([flags, own_flags]));
        [pairs.as_flattened(), &[end]].concat()
    }
}
