//! Surfaceless contexts on EGL's device platform.

use crate::caps::ContextName;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display as EglDisplay;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use std::ffi::{CStr, c_void};
use std::path::Path;
use std::sync::OnceLock;

#[derive(Clone)]
pub(super) struct Display {
    egl: EglDisplay,
    /// The device's file, such as `/dev/dri/renderD128`.
    pub node: Option<&'static Path>,
}

/// A display for each device that starts, GPUs first; or why there is none.
///
/// They are kept for the life of the process, since EGL has one display per device, and to end it
/// would end the contexts of other threads.
pub(super) fn displays() -> Result<Vec<Display>, String> {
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
    let wants_software = super::mesa::wants_software();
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
    if displays.is_empty() { Err(why + &super::mesa::chosen_driver_note()) } else { Ok(displays) }
}

pub(super) struct Context {
    context: PossiblyCurrentContext,
    display: EglDisplay,
}

impl Context {
    /// Makes a context of at least the version `name`, and makes it current.
    pub(super) fn new(display: &Display, name: ContextName) -> Result<Self, Error> {
        let (display, glsl) = (&display.egl, name.glsl());
        let version = glsl.context();
        let version = Some(Version::new(version.major, version.minor));
        let attributes = ContextAttributesBuilder::new();
        let (api, attributes) = match glsl.number {
            100 => (Api::GLES2, attributes.with_context_api(ContextApi::Gles(version))),
            _ if glsl.es => (Api::GLES3, attributes.with_context_api(ContextApi::Gles(version))),
            number => {
                let profile = if number < 140 { GlProfile::Compatibility } else { GlProfile::Core };
                (Api::OPENGL, attributes.with_context_api(ContextApi::OpenGl(version)).with_profile(profile))
            }
        };
        let template =
            ConfigTemplateBuilder::new().with_api(api).with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: neither the template nor the attributes hold a native window or a context to share.
        let context = unsafe {
            let config = display.find_configs(template.build())?.next().ok_or(ErrorKind::BadConfig)?;
            display.create_context(&config, &attributes.build(None))?
        };
        Ok(Self { context: context.make_current_surfaceless()?, display: display.clone() })
    }

    pub(super) fn make_current(&self) -> Result<(), Error> {
        self.context.make_current_surfaceless()
    }

    pub(super) fn proc_address(&self, name: &CStr) -> *const c_void {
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
