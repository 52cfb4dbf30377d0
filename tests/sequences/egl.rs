//! Contexts and surfaces, made as an app makes them.

use std::sync::LazyLock;

const NONE: i32 = 0x3038;

static DISPLAY: LazyLock<usize> = LazyLock::new(|| {
    const PLATFORM_SURFACELESS_MESA: u32 = 0x31DD;
    let display = gl!(eglGetPlatformDisplay(PLATFORM_SURFACELESS_MESA, 0usize, 0usize) -> usize);
    assert_eq!(gl!(eglInitialize(display, 0usize, 0usize) -> u32), 1);
    display
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

pub struct Context {
    pub raw: usize,
    profile: Profile,
}

impl Context {
    /// The driver's best context of that profile. It takes a surface of any format.
    pub fn new(profile: Profile, shares: Option<&Self>) -> Self {
        let (major, minor) = (0x3098, 0x30FB);
        let attributes: &[i32] = match profile {
            Profile::Core => &[major, 3, minor, 3, NONE],
            Profile::Compatibility => &[NONE],
            Profile::Es => &[major, 3, NONE],
        };
        bind_api(profile);
        let shares = shares.map_or(0, |it| it.raw);
        let raw = gl!(eglCreateContext(*DISPLAY, 0usize, shares, attributes.as_ptr()) -> usize);
        assert_ne!(raw, 0, "there is no {profile:?} context");
        Self { raw, profile }
    }

    pub fn enter(&self, surface: Option<&Surface>) {
        let surface = surface.map_or(0, |it| it.raw);
        bind_api(self.profile);
        assert_eq!(gl!(eglMakeCurrent(*DISPLAY, surface, surface, self.raw) -> u32), 1);
    }
}

fn bind_api(profile: Profile) {
    gl!(eglBindAPI(if profile == Profile::Es { 0x30A0 } else { 0x30A2 }));
}

impl Drop for Context {
    fn drop(&mut self) {
        if gl!(eglGetCurrentContext() -> usize) == self.raw {
            gl!(eglMakeCurrent(*DISPLAY, 0usize, 0usize, 0usize));
        }
        gl!(eglDestroyContext(*DISPLAY, self.raw));
    }
}

/// A pbuffer with 24 bits of depth.
pub struct Surface {
    raw: usize,
    pub size: [i32; 2],
}

impl Surface {
    pub fn new(red_bits: i32, alpha_bits: i32, size: [i32; 2]) -> Self {
        let (surface_type, pbuffer, red, alpha, depth) = (0x3033, 1, 0x3024, 0x3021, 0x3025);
        let (mut configs, mut len) = ([0usize; 256], 0u32);
        gl!(eglChooseConfig(
            *DISPLAY,
            &[surface_type, pbuffer, depth, 24, NONE],
            &mut configs,
            256,
            &mut len
        ));
        let bits = |config: usize, name: i32| {
            let mut bits = 0;
            gl!(eglGetConfigAttrib(*DISPLAY, config, name, &mut bits));
            bits
        };
        let suits = |config: &&usize| [bits(**config, red), bits(**config, alpha)] == [red_bits, alpha_bits];
        let config = configs[..len as usize].iter().find(suits).expect("no surface has that format");
        let (width, height) = (0x3057, 0x3056);
        let raw = gl!(eglCreatePbufferSurface(*DISPLAY, *config, &[width, size[0], height, size[1], NONE]) -> usize);
        assert_ne!(raw, 0);
        Self { raw, size }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        gl!(eglDestroySurface(*DISPLAY, self.raw));
    }
}
