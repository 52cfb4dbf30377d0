//! Contexts on Windows, each on a hidden window of its own.
//!
//! WGL finds the driver through a window, and only desktop contexts from 3.0 on can be current
//! without one. OpenGL ES needs `WGL_EXT_create_context_es_profile`, which not every driver has.

use crate::caps::ContextName;
use glutin::api::wgl::context::PossiblyCurrentContext;
use glutin::api::wgl::display::Display as WglDisplay;
use glutin::api::wgl::surface::Surface;
use glutin::config::ConfigTemplateBuilder;
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use std::ffi::{CStr, c_void};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{io, ptr};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_CLIPCHILDREN,
    WS_CLIPSIBLINGS, WS_POPUP,
};

pub const REMEDY: &str = "Windows' own OpenGL is 1.1: install the GPU maker's driver, or put Mesa's \
                          opengl32.dll beside the program";

/// The driver of the main display. WGL has no way to choose another.
#[derive(Clone)]
pub struct Display(WglDisplay);

impl Display {
    pub fn node(&self) -> Option<PathBuf> {
        None
    }
}

pub fn displays() -> Result<Vec<Display>, String> {
    static DISPLAY: OnceLock<Result<Display, String>> = OnceLock::new();
    let start = || -> Result<_, Error> {
        let window = Window::new()?;
        // SAFETY: the window outlives the call, which only copies its class and its size.
        unsafe { WglDisplay::new(WindowsDisplayHandle::new().into(), Some(window.handle())) }
    };
    let display =
        DISPLAY.get_or_init(|| start().map(Display).map_err(|error| format!("WGL doesn't start: {error}")));
    Ok(vec![display.clone()?])
}

/// A window of one pixel that is never shown. It must be dropped on the thread that made it.
struct Window(Win32WindowHandle);

impl Window {
    fn new() -> io::Result<Self> {
        let name = windows_sys::w!("glfit");
        // SAFETY: the name is static and ends with a NUL, the system's own procedure serves any window,
        // and zero is a valid value of every other field of a class.
        let (window, instance) = unsafe {
            let instance = GetModuleHandleW(ptr::null());
            // This fails, harmlessly, for every window but the first.
            RegisterClassW(&WNDCLASSW {
                // glutin releases few of the device contexts that it takes; a window's own needs no release.
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: instance,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            let style = WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;
            (CreateWindowExW(0, name, name, style, 0, 0, 1, 1, 0, 0, instance, ptr::null()), instance)
        };
        let mut handle = Win32WindowHandle::new(NonZero::new(window).ok_or_else(io::Error::last_os_error)?);
        handle.hinstance = NonZero::new(instance);
        Ok(Self(handle))
    }

    fn handle(&self) -> RawWindowHandle {
        self.0.into()
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the window is ours, and nothing draws to it any longer.
        unsafe { DestroyWindow(self.0.hwnd.get()) };
    }
}

/// The fields are dropped in this order. Deleting the current context releases it first.
pub struct Context {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    display: WglDisplay,
    _window: Window,
}

impl Context {
    pub fn new(Display(display): &Display, name: ContextName) -> Result<Self, Error> {
        let window = Window::new()?;
        let (handle, one) = (window.handle(), NonZero::<u32>::MIN);
        let template = ConfigTemplateBuilder::new().compatible_with_native_window(handle);
        let size = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, one, one);
        // SAFETY: the window outlives the surface and the context, here and in `Self`.
        let (surface, context) = unsafe {
            // The driver's accelerated formats come first.
            let config = display.find_configs(template.build())?.next().ok_or(ErrorKind::BadConfig)?;
            let surface = display.create_window_surface(&config, &size)?;
            (surface, display.create_context(&config, &super::attributes::of(name).build(Some(handle)))?)
        };
        Ok(Self {
            context: context.make_current(&surface)?,
            surface,
            display: display.clone(),
            _window: window,
        })
    }

    pub fn make_current(&self) -> Result<(), Error> {
        self.context.make_current(&self.surface)
    }

    /// WGL answers for whichever context is current.
    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}
