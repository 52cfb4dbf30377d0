//! The door of an app that has never heard of glfit: plain GL calls, through the wrapped loader.
//!
//! The app chooses its functions by the version and the extensions that it is told of. What GL has no
//! call for is a skip that is foreseen.

mod draw;
mod program;

use super::{Done, Door, Program};
use crate::caps::{Function, Hidden, NEVER};
use crate::context::Headless;
use crate::intercept::{self, Settings};
use crate::reflection::BlockKind;
use crate::suite::format::names;
use crate::suite::protocol::{Setup, Stop};
use crate::{
    BlendFactors, Caps, Diagnostics, Feature, ImageBinding, LayeredAttachment, Options, Polyfill, Source,
    Translation, ViewAttachment,
};
use glow::HasContext;
use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::rc::Rc;

type Loader = Box<dyn FnMut(&CStr) -> *const c_void>;

pub struct App {
    gl: glow::Context,
    /// The context as the wrapped loader presents it.
    presented: Caps,
    loader: RefCell<Loader>,
}

/// Calls a function that glow lacks, or spells in another way: `call!(app, ClipControl(a => u32, b => u32))`.
macro_rules! call {
    ($app:expr, $function:ident($($argument:expr => $ty:ty),*)) => {
        $app.function::<unsafe extern "system" fn($($ty),*)>(Function::$function)?($($argument),*)
    };
}
use call;

fn needs_shim<T>(what: &str) -> Done<T> {
    Err(Stop::Unmet(format!("GL has no call for {what}, so the wrapped loader can't be given that")))
}

impl App {
    /// `context` must be current and new: one that the wrapped loader has met keeps its settings.
    pub fn new(context: Rc<Headless>, setup: &Setup, hidden: &[Hidden], translate_all: bool) -> Done<Self> {
        let device =
            setup.profile.as_deref().map(Caps::from_json).transpose().map_err(|error| error.to_string())?;
        intercept::configure(Settings::default().with(|settings| {
            (settings.context, settings.device) = (setup.request.name, device);
            settings.translate_all = translate_all;
            settings.without = [&setup.request.without, hidden].concat();
        }));
        // SAFETY: a worker's contexts come from one GL library, and this one is current.
        unsafe {
            let mut loader = intercept::wrap(move |name| context.proc_address(name));
            let gl = glow::Context::from_loader_function_cstr(&mut loader);
            let presented = Caps::probe(&mut loader).map_err(|error| error.to_string())?;
            if presented.glsl().at_least(130, 300) {
                gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            }
            Ok(Self { gl, presented, loader: RefCell::new(Box::new(loader)) })
        }
    }

    fn need(&self, feature: Feature) -> Done {
        if self.presented.has(feature) {
            Ok(())
        } else {
            needs_shim(&format!("{} in this version", feature.summary()))
        }
    }

    fn has(&self, function: Function) -> bool {
        self.presented.entry_point(function).is_some()
    }

    /// # Safety
    ///
    /// `F` must be a pointer to a function of `function`'s signature.
    unsafe fn function<F: Copy>(&self, function: Function) -> Done<F> {
        let Some(name) = self.presented.entry_point(function) else {
            let name = function.core_name().to_string_lossy();
            return Err(Stop::Skip(format!("the wrapped loader lists no version or extension with {name}")));
        };
        // SAFETY: the caller's promise.
        unsafe { self.named(name) }
    }

    /// # Safety
    ///
    /// `F` must be a pointer to a function of the signature that `name` has.
    unsafe fn named<F: Copy>(&self, name: &CStr) -> Done<F> {
        let address = self.loader.borrow_mut()(name);
        if address.is_null() {
            return Err(Stop::Fail(format!("the wrapped loader has no {}", name.to_string_lossy())));
        }
        // SAFETY: the caller's promise.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }
}

// Each `unsafe` block below is sound because the context is current, and each call is one that it lists.
impl Door for App {
    fn gl(&self) -> &glow::Context {
        &self.gl
    }

    fn wraps(&self) -> bool {
        true
    }

    fn wrapper(&self, name: &CStr) -> Option<*const c_void> {
        Some(self.loader.borrow_mut()(name))
    }

    fn link(
        self: Rc<Self>,
        translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Done<Result<Rc<Program>, Diagnostics>> {
        program::link(self, translation, sources, options).map(Ok)
    }

    fn confirm_refusal(&self, sources: &[Source], options: &Options) -> Done {
        match program::build(&self.gl, sources, options)? {
            Ok(_) => Err(Stop::Fail("the program should have been refused, but it was linked".into())),
            Err(_) => Ok(()),
        }
    }

    fn polyfills_used(&self) -> Option<Vec<Polyfill>> {
        None
    }

    fn set_clip_distance(&self, index: u32, is_enabled: bool) -> Done {
        let switch = if is_enabled { glow::Context::enable } else { glow::Context::disable };
        // SAFETY: as above.
        unsafe { switch(&self.gl, glow::CLIP_DISTANCE0 + index) };
        Ok(())
    }

    fn blend_func(&self, buffer: Option<u32>, factors: BlendFactors) -> Done {
        let BlendFactors { source_rgb: a, destination_rgb: b, source_alpha: c, destination_alpha: d } =
            factors;
        // SAFETY: as above.
        unsafe {
            match buffer {
                Some(at) => {
                    call!(self, BlendFuncSeparatei(at => u32, a => u32, b => u32, c => u32, d => u32))
                }
                None if (a, b) == (c, d) => self.gl.blend_func(a, b),
                None => self.gl.blend_func_separate(a, b, c, d),
            }
        }
        Ok(())
    }

    unsafe fn clip_control(&self, origin: u32, depth: u32) -> Done {
        // SAFETY: as above.
        unsafe { call!(self, ClipControl(origin => u32, depth => u32)) };
        Ok(())
    }

    fn provoking_vertex(&self, convention: u32) -> Done {
        if convention != glow::LAST_VERTEX_CONVENTION || self.has(Function::ProvokingVertex) {
            self.need(Feature::ProvokingVertex)?;
            // SAFETY: as above.
            unsafe { call!(self, ProvokingVertex(convention => u32)) };
        }
        Ok(())
    }

    fn set_two_sided(&self, is_two_sided: bool) -> Done {
        if is_two_sided || self.presented.has(Feature::FixedFunction) {
            self.need(Feature::FixedFunction)?;
            let switch = if is_two_sided { glow::Context::enable } else { glow::Context::disable };
            // SAFETY: as above.
            unsafe { switch(&self.gl, names::VERTEX_PROGRAM_TWO_SIDE) };
        }
        Ok(())
    }

    fn set_flat_shading(&self, is_flat: bool) -> Done {
        if is_flat || self.presented.has(Feature::FixedFunction) {
            self.need(Feature::FixedFunction)?;
            let model = if is_flat { names::FLAT } else { names::SMOOTH };
            // SAFETY: as above.
            unsafe { self.named::<unsafe extern "system" fn(u32)>(c"glShadeModel")?(model) };
        }
        Ok(())
    }

    fn set_clip_plane(&self, index: u32, plane: [f32; 4]) -> Done {
        self.need(Feature::FixedFunction)?;
        type Call = unsafe extern "system" fn(u32, *const f64);
        // SAFETY: as above, and the call reads four values.
        unsafe {
            self.named::<Call>(c"glClipPlane")?(glow::CLIP_DISTANCE0 + index, plane.map(f64::from).as_ptr())
        };
        Ok(())
    }

    fn set_depth_texture_mode(&self, target: u32, mode: u32) -> Done {
        if self.presented.profile() == crate::caps::Profile::Compatibility {
            // SAFETY: as above.
            unsafe { self.gl.tex_parameter_i32(target, names::DEPTH_TEXTURE_MODE, mode as i32) };
        } else if mode != glow::LUMINANCE {
            return needs_shim("a depth texture mode outside the compatibility profile");
        }
        Ok(())
    }

    unsafe fn wide_attribute_pointer(&self, location: u32, size: u32, stride: u32, offset: usize) -> Done {
        self.need(Feature::DoubleAttributes)?;
        // SAFETY: as above, and the caller's promise.
        unsafe {
            self.gl.vertex_attrib_pointer_f64(
                location,
                size as i32,
                glow::DOUBLE,
                stride as i32,
                offset as i32,
            )
        };
        Ok(())
    }

    fn patch_vertices(&self, count: i32) -> Done {
        self.need(Feature::Tessellation)?;
        // SAFETY: as above.
        unsafe { call!(self, PatchParameteri(glow::PATCH_VERTICES => u32, count => i32)) };
        Ok(())
    }

    fn default_levels(&self, name: u32, levels: &[f32]) -> Done {
        self.need(Feature::Tessellation)?;
        // SAFETY: as above, and GL reads no more than the levels.
        unsafe { call!(self, PatchParameterfv(name => u32, levels.as_ptr() => *const f32)) };
        Ok(())
    }

    fn advanced_equation(&self, equation: u32) -> Done {
        self.need(Feature::AdvancedBlending)?;
        // SAFETY: as above.
        unsafe { self.gl.blend_equation(equation) };
        Ok(())
    }

    fn blend_barrier(&self) -> Done {
        self.need(Feature::AdvancedBlending)?;
        // SAFETY: as above.
        unsafe { call!(self, BlendBarrier()) };
        Ok(())
    }

    fn fetch_barrier(&self) {
        // SAFETY: as above. Where only coherent fetch is listed, no barrier is needed.
        unsafe {
            if let Ok(barrier) =
                self.function::<unsafe extern "system" fn()>(Function::FramebufferFetchBarrier)
            {
                barrier()
            }
        }
    }

    unsafe fn read_buffer(&self, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        let (gl, offset) = (&self.gl, offset as i32);
        // SAFETY: as above, and the caller's promise. A mapping that succeeds is as long as `bytes`.
        unsafe {
            if self.presented.glsl().at_least(0, NEVER) {
                gl.get_buffer_sub_data(target, offset, bytes);
                return true;
            }
            let mapping = gl.map_buffer_range(target, offset, bytes.len() as i32, glow::MAP_READ_BIT);
            if !mapping.is_null() {
                bytes.copy_from_slice(std::slice::from_raw_parts(mapping, bytes.len()));
                gl.unmap_buffer(target);
            }
            !mapping.is_null()
        }
    }

    fn block_target(&self, kind: BlockKind) -> u32 {
        kind.names().target
    }

    fn bind_block(&self, kind: BlockKind, point: u32, buffer: glow::Buffer, _: &[u8]) -> Done {
        // SAFETY: as above. The wrapped loader has the target wherever it has a rung for such blocks.
        unsafe { self.gl.bind_buffer_base(kind.names().target, point, Some(buffer)) };
        Ok(())
    }

    fn bind_counters(&self, point: u32, buffer: glow::Buffer) -> Done {
        self.need(Feature::AtomicCounters)?;
        // SAFETY: as above.
        unsafe { self.gl.bind_buffer_base(glow::ATOMIC_COUNTER_BUFFER, point, Some(buffer)) };
        Ok(())
    }

    fn bind_image(&self, unit: u32, image: ImageBinding) -> Done {
        self.need(Feature::Images)?;
        let ImageBinding { texture, level, layer, access, format, .. } = image;
        let (is_layered, layer) = (layer.is_none(), layer.unwrap_or(0) as i32);
        // SAFETY: as above.
        unsafe {
            self.gl.bind_image_texture(unit, Some(texture), level as i32, is_layered, layer, access, format)
        };
        Ok(())
    }

    fn set_commands(&self, records: &[u8]) -> Done {
        self.need(Feature::DrawIndirect)?;
        // SAFETY: as above.
        unsafe {
            self.gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, Some(self.gl.create_buffer()?));
            self.gl.buffer_data_u8_slice(glow::DRAW_INDIRECT_BUFFER, records, glow::DYNAMIC_DRAW);
        }
        Ok(())
    }

    fn memory_barrier(&self) {
        if [Feature::Images, Feature::StorageBuffers].iter().any(|feature| self.presented.has(*feature)) {
            // SAFETY: as above, and the call comes with either feature.
            unsafe { self.gl.memory_barrier(glow::ALL_BARRIER_BITS) }
        }
    }

    // The wrapped loader must learn these two from the app's calls.
    fn set_texture_size(&self, _: glow::Texture, _: [u32; 3]) {}

    fn set_window(&self, _: glow::Framebuffer, _: u32) {}

    fn multiview_target(&self, views: u32, attachments: &[ViewAttachment]) -> Done<[glow::Framebuffer; 2]> {
        let (gl, to) = (&self.gl, glow::FRAMEBUFFER);
        let is_colour = |point: &u32| (glow::COLOR_ATTACHMENT0..=glow::COLOR_ATTACHMENT31).contains(point);
        let colours = Vec::from_iter(attachments.iter().map(|it| it.point).filter(is_colour));
        // SAFETY: as above; a context with array textures has the calls for layers and draw buffers.
        unsafe {
            let [all, first] = [gl.create_framebuffer()?, gl.create_framebuffer()?];
            for &ViewAttachment { point, texture, level, base_layer, .. } in attachments {
                gl.bind_framebuffer(to, Some(first));
                gl.framebuffer_texture_layer(to, point, Some(texture), level as i32, base_layer as i32);
                gl.bind_framebuffer(to, Some(all));
                call!(self, FramebufferTextureMultiview(
                    to => u32, point => u32, texture.0.get() => u32, level => u32, base_layer => u32, views => u32
                ));
            }
            if self.presented.has(Feature::DrawBuffers) {
                gl.draw_buffers(if colours.is_empty() { &[glow::NONE] } else { &colours });
            }
            match gl.check_framebuffer_status(to) {
                glow::FRAMEBUFFER_COMPLETE => Ok([all, first]),
                status => Err(crate::DrawError::IncompleteFramebuffer(status).into()),
            }
        }
    }

    fn layered_target(&self, attachment: LayeredAttachment) -> Done<[glow::Framebuffer; 2]> {
        let (gl, to, LayeredAttachment { point, texture, level, .. }) =
            (&self.gl, glow::FRAMEBUFFER, attachment);
        // SAFETY: as above; a context with layered framebuffers has draw buffers.
        unsafe {
            let all = gl.create_framebuffer()?;
            gl.bind_framebuffer(to, Some(all));
            call!(self, FramebufferTexture(to => u32, point => u32, texture.0.get() => u32, level => u32));
            if point != glow::COLOR_ATTACHMENT0 {
                gl.draw_buffers(&[glow::NONE]);
                gl.read_buffer(glow::NONE);
            }
            match gl.check_framebuffer_status(to) {
                glow::FRAMEBUFFER_COMPLETE => Ok([all; 2]),
                status => Err(crate::DrawError::IncompleteFramebuffer(status).into()),
            }
        }
    }

    fn broadcast(&self, clears: &dyn Fn()) {
        clears()
    }

    fn clear(&self, mask: u32) {
        // SAFETY: as above.
        unsafe { self.gl.clear(mask) }
    }
}
