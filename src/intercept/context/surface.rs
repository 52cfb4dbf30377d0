//! What only the window system knows of the default framebuffer.

use super::current::window_system_function;
use std::ffi::c_void;
use std::sync::OnceLock;

type Handle = *mut c_void;

/// Calls a function of the window system, and leaves the caller with `None` if the process hasn't loaded that.
macro_rules! call {
    ($name:ident($($argument:expr => $ty:ty),*) -> $result:ty) => {{
        static ADDRESS: OnceLock<usize> = OnceLock::new();
        let address = match ADDRESS.get() {
            Some(address) => *address,
            None => window_system_function(stringify!($name)).map(|address| *ADDRESS.get_or_init(|| address))?,
        };
        // SAFETY: each use gives the function's own type, and handles that the window system has given out.
        unsafe { std::mem::transmute::<usize, unsafe extern "system" fn($($ty),*) -> $result>(address)($($argument),*) }
    }};
}

/// The EGL surface being drawn to, after its display.
fn egl_surface() -> Option<[Handle; 2]> {
    const DRAW: i32 = 0x3059;
    let surface = call!(eglGetCurrentSurface(DRAW => i32) -> Handle);
    Some([call!(eglGetCurrentDisplay() -> Handle), surface]).filter(|_| !surface.is_null())
}

/// An attribute of an EGL surface, or -1 if its kind has none.
fn egl_attribute([display, surface]: [Handle; 2], name: i32) -> Option<i32> {
    let mut value = -1;
    call!(eglQuerySurface(display => Handle, surface => Handle, name => i32, &mut value => &mut i32) -> u32);
    Some(value)
}

/// The width and height of an EGL surface, which is given after its display.
pub fn size_of(surface: [Handle; 2]) -> Option<[u32; 2]> {
    const SIDES: [i32; 2] = [0x3057, 0x3056];
    let [width, height] = SIDES.map(|name| egl_attribute(surface, name)?.try_into().ok());
    width.zip(height).map(Into::into)
}

fn glx_size() -> Option<[u32; 2]> {
    const SIDES: [i32; 2] = [0x801D, 0x801E];
    let drawable = Some(call!(glXGetCurrentDrawable() -> usize)).filter(|it| *it != 0)?;
    let (display, mut size) = (call!(glXGetCurrentDisplay() -> Handle), [0; 2]);
    for (name, side) in SIDES.into_iter().zip(&mut size) {
        call!(glXQueryDrawable(display => Handle, drawable => usize, name => i32, side => &mut u32) -> ());
    }
    Some(size)
}

/// The width and height of the surface being drawn to.
pub fn size() -> Option<[u32; 2]> {
    egl_surface().map_or_else(glx_size, size_of)
}

fn is_glx_double_buffered() -> Option<bool> {
    const DOUBLEBUFFER: i32 = 5;
    const SCREEN: i32 = 0x800C;
    const FBCONFIG_ID: i32 = 0x8013;
    let context = Some(call!(glXGetCurrentContext() -> Handle)).filter(|it| !it.is_null())?;
    let (display, [mut screen, mut id, mut len, mut is_double]) =
        (call!(glXGetCurrentDisplay() -> Handle), [0; 4]);
    for (name, value) in [(SCREEN, &mut screen), (FBCONFIG_ID, &mut id)] {
        call!(glXQueryContext(display => Handle, context => Handle, name => i32, value => &mut i32) -> i32);
    }
    let wish = [FBCONFIG_ID, id, 0];
    let configs = call!(glXChooseFBConfig(display => Handle, screen => i32, &wish => &[i32; 3], &mut len => &mut i32) -> *mut Handle);
    // SAFETY: GLX gives null or a list of at least one, which Xlib allocates with `malloc`.
    let config = unsafe {
        let first = configs.as_ref().copied();
        libc::free(configs.cast());
        first?
    };
    call!(glXGetFBConfigAttrib(display => Handle, config => Handle, DOUBLEBUFFER => i32, &mut is_double => &mut i32) -> i32);
    Some(is_double != 0)
}

/// Whether the surface being drawn to has a front buffer beside the one that OpenGL ES calls its back buffer.
pub fn is_double_buffered() -> bool {
    const LARGEST_PBUFFER: i32 = 0x3058;
    const RENDER_BUFFER: i32 = 0x3086;
    const BACK_BUFFER: i32 = 0x3084;
    let is_window = |it| {
        egl_attribute(it, LARGEST_PBUFFER) == Some(-1)
            && egl_attribute(it, RENDER_BUFFER) == Some(BACK_BUFFER)
    };
    egl_surface().map(is_window).or_else(is_glx_double_buffered).unwrap_or(true)
}
