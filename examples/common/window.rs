//! A winit window with a glutin context.

use super::{Frame, Result};
use glfit::caps::ContextName;
use glow::HasContext;
use glutin::config::{Api, Config, ConfigTemplateBuilder, GlConfig};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::{GlDisplay, GlSurface, NotCurrentGlContext};
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowId};

/// A context's `get_proc_address`.
pub type Loader<'a> = &'a dyn Fn(&CStr) -> *const c_void;

/// Opens a window with `context`, or the driver's best, and calls `start` once that is current. What
/// `start` returns draws each frame, until the window is closed.
pub fn run<Draw: FnMut(&Frame) -> Result>(
    title: &str,
    context: Option<ContextName>,
    start: impl FnOnce(Loader) -> Result<Draw>,
) -> Result {
    let mut app = App { title, context, start: Some(start), open: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<'a, Start, Draw> {
    title: &'a str,
    context: Option<ContextName>,
    start: Option<Start>,
    open: Option<Open<Draw>>,
    outcome: Result,
}

/// The fields are in the order in which they must be dropped.
struct Open<Draw> {
    draw: Draw,
    gl: glow::Context,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    window: Window,
    opened: Instant,
}

impl<Draw: FnMut(&Frame) -> Result> Open<Draw> {
    fn new(
        events: &ActiveEventLoop,
        title: &str,
        name: Option<ContextName>,
        start: impl FnOnce(Loader) -> Result<Draw>,
    ) -> Result<Self> {
        let version = name.map(|name| name.glsl().context()).map(|it| Version::new(it.major, it.minor));
        let (config_api, api) = match name {
            Some(name) if name.glsl().es => (Api::GLES2, ContextApi::Gles(version)),
            _ => (Api::OPENGL, ContextApi::OpenGl(version)),
        };
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(PhysicalSize::new(800, 500));
        let template = ConfigTemplateBuilder::new().with_api(config_api).with_depth_size(24);
        let plainest = |configs: Box<dyn Iterator<Item = Config> + '_>| {
            configs.min_by_key(GlConfig::num_samples).expect("glutin reports a display with no configuration")
        };
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(events, template, plainest)?;
        let (window, display) = (window.ok_or("no window was made")?, config.display());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(api)
            .build(Some(window.window_handle()?.as_raw()));
        let loader = |name: &CStr| display.get_proc_address(name);
        // SAFETY: the window outlives the surface and the context, which is current when glow loads.
        let (surface, context, gl) = unsafe {
            let surface = display
                .create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
            let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
            (surface, context, glow::Context::from_loader_function_cstr(loader))
        };
        // A display that can't wait for the vertical blank just draws faster.
        let _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Self { draw: start(&loader)?, gl, surface, context, window, opened: Instant::now() })
    }

    fn redraw(&mut self) -> Result {
        let PhysicalSize { width, height } = self.window.inner_size();
        if width > 0 && height > 0 {
            // SAFETY: the context is current.
            unsafe { self.gl.viewport(0, 0, width as i32, height as i32) };
            (self.draw)(&Frame {
                framebuffer: None,
                width,
                height,
                seconds: self.opened.elapsed().as_secs_f32(),
            })?;
            self.surface.swap_buffers(&self.context)?;
        }
        self.window.request_redraw();
        Ok(())
    }
}

impl<Start, Draw> App<'_, Start, Draw> {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl<Start, Draw> ApplicationHandler for App<'_, Start, Draw>
where
    Start: FnOnce(Loader) -> Result<Draw>,
    Draw: FnMut(&Frame) -> Result,
{
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            let outcome =
                Open::new(events, self.title, self.context, start).map(|open| self.open = Some(open));
            self.stop_on_error(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => open.window.resize_surface(&open.surface, &open.context),
            WindowEvent::RedrawRequested => {
                let outcome = open.redraw();
                self.stop_on_error(events, outcome);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display server.
        self.open = None;
    }
}
