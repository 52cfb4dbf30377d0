//! A framebuffer of glfit's, with the app's state kept from whatever is drawn to it.

use crate::Feature;
use crate::caps::{Limit, Profile};
use crate::runtime::draw::job::Job;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::gl::restore::Restore;
use crate::runtime::polyfill::blend::dual_source::set_blender;
use crate::runtime::polyfill::fetch::stencil_planes::{interfering, save_blending};
use glow::{COLOR_ATTACHMENT0, HasContext};

const POINT_SMOOTH: u32 = 0x0B10;

/// One layer of a texture's level.
#[derive(Clone, Copy)]
pub(super) struct Attachment {
    pub texture: glow::Texture,
    pub target: u32,
    pub level: u32,
    pub layer: u32,
}

impl Attachment {
    pub fn whole(texture: glow::Texture) -> Self {
        Self { texture, target: glow::TEXTURE_2D, level: 0, layer: 0 }
    }
}

/// The side of a square that holds any texture, and that a viewport can be (OpenGL ES 3.0, section 2.13.1).
pub(super) fn longest_side(job: Job) -> u32 {
    job.driver.caps.limit(Limit::MaxTextureSize).min(1 << 15) as u32
}

/// A framebuffer that is bound to a target until this is dropped.
pub(super) struct Canvas<'a> {
    job: Job<'a>,
    target: u32,
    previous: Option<glow::Framebuffer>,
    /// What puts the app's state back, in order.
    restores: Vec<Box<dyn Guard + 'a>>,
}

trait Guard {}

impl<T> Guard for T {}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        let gl = self.job.gl();
        // SAFETY: a job's context is current. An attachment would keep a texture after the app has deleted it.
        unsafe {
            gl.framebuffer_renderbuffer(self.target, COLOR_ATTACHMENT0, glow::RENDERBUFFER, None);
            gl.bind_framebuffer(self.target, self.previous);
        }
    }
}

impl<'a> Canvas<'a> {
    pub fn bind(job: Job<'a>, target: u32, framebuffer: glow::Framebuffer) -> Self {
        let is_read = target == glow::READ_FRAMEBUFFER;
        let previous = job.driver.bound(if is_read {
            glow::READ_FRAMEBUFFER_BINDING
        } else {
            glow::DRAW_FRAMEBUFFER_BINDING
        });
        // SAFETY: a job's context is current.
        unsafe { job.gl().bind_framebuffer(target, Some(framebuffer)) };
        Self { job, target, previous, restores: Vec::new() }
    }

    pub fn attach(&self, Attachment { texture, target, level, layer }: Attachment) {
        let (gl, texture, level) = (self.job.gl(), Some(texture), level as i32);
        let flat = |face| (target != glow::TEXTURE_2D_ARRAY && target != glow::TEXTURE_3D).then_some(face);
        let face =
            if target == glow::TEXTURE_CUBE_MAP { glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer } else { target };
        // SAFETY: a job's context is current, and has this kind of texture.
        unsafe {
            match flat(face) {
                Some(face) => gl.framebuffer_texture_2d(self.target, COLOR_ATTACHMENT0, face, texture, level),
                None => {
                    gl.framebuffer_texture_layer(self.target, COLOR_ATTACHMENT0, texture, level, layer as i32)
                }
            }
        }
    }

    fn keep(&mut self, guard: impl Sized + 'a) {
        self.restores.push(Box::new(guard));
    }

    /// Has each fragment within this `viewport` replace its texel, or add to it if it `blends`.
    pub fn open_viewport(&mut self, [width, height]: [u32; 2], blends: bool) {
        let (job, gl, driver) = (self.job, self.job.gl(), self.job.driver);
        let is_compatible = driver.caps.profile() == Profile::Compatibility;
        let others = [glow::RASTERIZER_DISCARD].into_iter().chain(is_compatible.then_some(POINT_SMOOTH));
        self.keep(Vec::from_iter(interfering(job).chain(others).filter_map(|it| job.disable(it))));
        self.keep((
            driver.is_desktop().then(|| job.enable(glow::PROGRAM_POINT_SIZE)),
            save_blending(job, blends),
        ));
        blends.then(|| set_blender(job, [glow::ONE; 4], [glow::FUNC_ADD; 2]));
        // The calls without an index would change every viewport.
        let is_indexed = driver.is_desktop() && driver.has(Feature::ViewportArray);
        let (viewport, is_scissored) =
            (job.state.floats(driver, glow::VIEWPORT), job.enabled(glow::SCISSOR_TEST));
        // SAFETY: a job's context is current, and has each call as checked.
        unsafe {
            let set = move |viewport: [f32; 4], scissors: bool| {
                let [x, y, width, height] = viewport.map(|it| it as i32);
                match (is_indexed, scissors) {
                    (true, true) => gl.enable_draw_buffer(glow::SCISSOR_TEST, 0),
                    (true, false) => gl.disable_draw_buffer(glow::SCISSOR_TEST, 0),
                    (false, true) => gl.enable(glow::SCISSOR_TEST),
                    (false, false) => gl.disable(glow::SCISSOR_TEST),
                }
                if is_indexed {
                    gl.viewport_f32_slice(0, 1, &[viewport])
                } else {
                    gl.viewport(x, y, width, height)
                }
            };
            set([0.0, 0.0, width as f32, height as f32], false);
            self.keep(Restore(move || set(viewport, is_scissored)));
            let [front, back] = if driver.is_desktop() { job.polygon_modes() } else { [0; 2] };
            if [front, back].iter().any(|it| [glow::POINT, glow::LINE].contains(it)) {
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
                self.keep(Restore(move || {
                    gl.polygon_mode(glow::FRONT_AND_BACK, front);
                    (is_compatible && back != front).then(|| gl.polygon_mode(glow::BACK, back));
                }));
            }
            if driver.has(Feature::ClipControl) && job.integer(glow::CLIP_ORIGIN) == glow::UPPER_LEFT {
                let depth = job.integer(glow::CLIP_DEPTH_MODE);
                driver.calls.clip_control(glow::LOWER_LEFT, depth);
                self.keep(Restore(move || driver.calls.clip_control(glow::UPPER_LEFT, depth)));
            }
        }
    }
}
