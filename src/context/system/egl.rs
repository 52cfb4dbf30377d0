//! Surfaceless contexts on EGL's device platform.

use crate::caps::ContextName;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display as EglDisplay;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use std::env;
use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub const REMEDY: &str = "On Debian or Ubuntu, install one with:\n    \
                          sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri libgles2";

#[derive(Clone)]
pub struct Display {
    egl: EglDisplay,
    node: Option<&'static Path>,
}

impl Display {
    /// The device's file, such as `/dev/dri/renderD128`.
    pub fn node(&self) -> Option<PathBuf> {
        self.node.map(Into::into)
    }
}

/// The displays are kept for the life of the process, since EGL has one display per device, and to end it
/// would end the contexts of other threads.
pub fn displays() -> Result<Vec<Display>, String> {
    static DISPLAYS: OnceLock<Result<Vec<Display>, String>> = OnceLock::new();
    DISPLAYS.get_or_init(start_displays).clone()
}

fn start_displays() -> Result<Vec<Display>, String> {
    let mut devices: Vec<Device> = Device::query_devices()
        .map_err(|error| match error.error_kind() {
            ErrorKind::NotFound => "the EGL library is missing".to_owned(),
            _ => "EGL lists no devices".to_owned(),
        })?
        .collect();
    let is_software = |device: &Device| device.extensions().contains("EGL_MESA_device_software");
    let wants_software = wants_software();
    devices.sort_by_key(|device| is_software(device) != wants_software);

    let mut why = "EGL lists no devices".to_owned();
    let started = devices.iter().filter_map(|device| {
        // SAFETY: there is no native display whose lifetime could end.
        let display = unsafe { EglDisplay::with_device(device, None) };
        let node = device.drm_render_device_node_path().or_else(|| device.drm_device_node_path());
        let display = display.map(|egl| Display { egl, node });
        display.inspect_err(|error| why = format!("EGL's device doesn't start: {error}")).ok()
    });
    let displays: Vec<Display> = started.collect();
    if displays.is_empty() { Err(why + &chosen_driver_note()) } else { Ok(displays) }
}

/// Whether the user has asked Mesa for a software driver, which only its software device gives.
fn wants_software() -> bool {
    let is = |name, values: &[&str]| env::var(name).is_ok_and(|value| values.contains(&value.as_str()));
    is("LIBGL_ALWAYS_SOFTWARE", &["1", "true", "yes"]) || is("GALLIUM_DRIVER", &["llvmpipe", "softpipe"])
}

/// For the message when no device starts: the driver that the user chose may be the cause.
fn chosen_driver_note() -> String {
    match env::var("GALLIUM_DRIVER").as_deref() {
        Ok("zink") => {
            "; GALLIUM_DRIVER=zink needs mesa-vulkan-drivers and, without a GPU, LIBGL_ALWAYS_SOFTWARE=1"
                .to_owned()
        }
        Ok(driver) => format!("; GALLIUM_DRIVER is `{driver}`"),
        Err(_) => String::new(),
    }
}

pub struct Context {
    context: PossiblyCurrentContext,
    display: EglDisplay,
}

impl Context {
    pub fn new(display: &Display, name: ContextName) -> Result<Self, Error> {
        let display = &display.egl;
        let api = match name.glsl() {
            glsl if !glsl.es => Api::OPENGL,
            glsl if glsl.number == 100 => Api::GLES2,
            _ => Api::GLES3,
        };
        let template =
            ConfigTemplateBuilder::new().with_api(api).with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: neither the template nor the attributes hold a native window or a context to share.
        let context = unsafe {
            let config = display.find_configs(template.build())?.next().ok_or(ErrorKind::BadConfig)?;
            display.create_context(&config, &super::attributes::of(name).build(None))?
        };
        Ok(Self { context: context.make_current_surfaceless()?, display: display.clone() })
    }

    pub fn make_current(&self) -> Result<(), Error> {
        self.context.make_current_surfaceless()
    }

    pub fn proc_address(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}

impl Drop for Context {
    /// EGL frees a context only once it is no longer current.
    fn drop(&mut self) {
        if self.context.is_current() {
            let _ = self.context.make_not_current_in_place();
        }
    }
}
