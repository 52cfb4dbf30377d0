//! The door of a program that is written for the shim.

use super::{Done, Door, DrawCall, Linked, Program};
use crate::compute::RunOptions;
use crate::reflection::{BlockKind, Reflection};
use crate::suite::format::command::Submission;
use crate::{BlendFactors, Diagnostics, Draw, DrawError, Options, Plan, Polyfill, Shim};
use crate::{ImageBinding, LayeredAttachment, Source, Translation, ViewAttachment};
use glow::HasContext;
use std::rc::Rc;

impl Door for Shim {
    fn gl(&self) -> &glow::Context {
        self.gl()
    }

    fn link(
        self: Rc<Self>,
        translation: Translation,
        sources: &[Source],
        options: &Options,
    ) -> Done<Result<Rc<Program>, Diagnostics>> {
        Ok(Shim::link(&self, translation, sources, options).map(|program| {
            self.use_program(&program);
            Rc::new(ShimProgram { shim: self, program }) as Rc<Program>
        }))
    }

    fn confirm_refusal(&self, _: &[Source], _: &Options) -> Done {
        Ok(())
    }

    fn polyfills_used(&self) -> Option<Vec<Polyfill>> {
        Some(self.polyfills_used().iter().collect())
    }

    fn check_kernels(&self) {
        self.set_kernel_options(RunOptions { check: true, ..RunOptions::default() })
    }

    fn findings(&self) -> Vec<String> {
        self.take_findings().iter().map(ToString::to_string).collect()
    }

    fn set_clip_distance(&self, index: u32, is_enabled: bool) -> Done {
        Ok(self.set_clip_distance(index, is_enabled)?)
    }

    fn blend_func(&self, buffer: Option<u32>, factors: BlendFactors) -> Done {
        Ok(match buffer {
            Some(buffer) => self.blend_func_indexed(buffer, factors),
            None => self.blend_func(factors),
        }?)
    }

    unsafe fn clip_control(&self, origin: u32, depth: u32) -> Done {
        // SAFETY: the caller's promise.
        unsafe { self.clip_control(origin, depth) };
        Ok(())
    }

    fn provoking_vertex(&self, convention: u32) -> Done {
        Ok(self.provoking_vertex(convention)?)
    }

    fn set_two_sided(&self, is_two_sided: bool) -> Done {
        self.set_two_sided(is_two_sided);
        Ok(())
    }

    unsafe fn wide_attribute_pointer(&self, location: u32, size: u32, stride: u32, offset: usize) -> Done {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.wide_attribute_pointer(location, size, stride, offset) }?)
    }

    fn patch_vertices(&self, count: i32) -> Done {
        Ok(self.set_patch_vertices(count as u32)?)
    }

    fn default_levels(&self, name: u32, levels: &[f32]) -> Done {
        let mut own = self.driver.store.primitives.patches.get();
        own.levels(name).into_iter().for_each(|own| own.copy_from_slice(levels));
        Ok(self.set_default_levels(own.outer_levels, own.inner_levels)?)
    }

    fn set_flat_shading(&self, is_flat: bool) -> Done {
        Ok(self.set_flat_shading(is_flat)?)
    }

    fn set_clip_plane(&self, index: u32, plane: [f32; 4]) -> Done {
        Ok(self.set_clip_plane(index, plane)?)
    }

    fn set_depth_texture_mode(&self, target: u32, mode: u32) -> Done {
        Ok(self.set_depth_texture_mode(target, mode)?)
    }

    fn advanced_equation(&self, equation: u32) -> Done {
        Ok(self.blend_equation(equation)?)
    }

    fn blend_barrier(&self) -> Done {
        self.blend_barrier();
        Ok(())
    }

    fn fetch_barrier(&self) {
        self.fetch_barrier()
    }

    unsafe fn read_buffer(&self, target: u32, offset: usize, bytes: &mut [u8]) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.read_buffer(target, offset, bytes) }
    }

    fn block_target(&self, kind: BlockKind) -> u32 {
        if self.caps().has(kind.features().0) { kind.names().target } else { glow::ARRAY_BUFFER }
    }

    fn bind_block(&self, kind: BlockKind, point: u32, buffer: glow::Buffer, bytes: &[u8]) -> Done {
        match self.caps().glsl().at_least(0, 300) {
            true => Ok(self.bind_block_buffer(kind, point, Some(buffer))?),
            false => Ok(self.set_block_data(kind, point, bytes)?),
        }
    }

    fn bind_counters(&self, point: u32, buffer: glow::Buffer) -> Done {
        Ok(self.bind_counter_buffer(point, Some(buffer))?)
    }

    fn bind_image(&self, unit: u32, image: ImageBinding) -> Done {
        Ok(self.bind_image(unit, Some(image))?)
    }

    fn set_commands(&self, records: &[u8]) -> Done {
        // SAFETY: the context is current.
        unsafe {
            let (gl, buffer) = (self.gl(), self.gl().create_buffer()?);
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, records, glow::DYNAMIC_DRAW);
            Ok(self.bind_indirect_buffer(glow::DRAW_INDIRECT_BUFFER, Some(buffer))?)
        }
    }

    fn memory_barrier(&self) {
        self.memory_barrier(glow::ALL_BARRIER_BITS)
    }

    fn set_texture_size(&self, texture: glow::Texture, size: [u32; 3]) {
        self.set_texture_size(texture, size)
    }

    fn set_window(&self, framebuffer: glow::Framebuffer, height: u32) {
        self.set_window(Some(framebuffer), height)
    }

    fn multiview_target(&self, views: u32, attachments: &[ViewAttachment]) -> Done<[glow::Framebuffer; 2]> {
        let target = self.multiview_target(views, attachments)?;
        Ok([target.framebuffer(), target.views()[0]])
    }

    fn layered_target(&self, attachment: LayeredAttachment) -> Done<[glow::Framebuffer; 2]> {
        let target = self.layered_target(&[attachment])?;
        Ok([target.framebuffer(), target.layers()[0]])
    }

    unsafe fn switch_feedback(&self, mode: Option<u32>, plan: &Plan) -> Done {
        match mode {
            // SAFETY: the caller's promise.
            _ if !plan.has_passes() => unsafe { super::switch_feedback(self.gl(), mode)? },
            Some(mode) => self.begin_feedback(mode, u64::MAX)?,
            None => self.end_feedback(),
        }
        Ok(())
    }

    fn broadcast(&self, clears: &dyn Fn()) {
        self.broadcast(clears)
    }

    fn clear(&self, mask: u32) {
        self.clear(mask)
    }
}

struct ShimProgram {
    program: crate::Program,
    shim: Rc<Shim>,
}

impl Linked for ShimProgram {
    fn reflection(&self) -> &Reflection {
        self.program.reflection()
    }

    fn plan(&self) -> &Plan {
        self.program.plan()
    }

    fn attribute_location(&self, name: &str) -> Option<u32> {
        self.shim.attribute_location(&self.program, name)
    }

    fn uniform_location(&self, name: &str) -> Option<glow::UniformLocation> {
        self.shim.uniform_location(&self.program, name)
    }

    fn uniform_at(&self, location: u32) -> Option<glow::UniformLocation> {
        self.shim.uniform_at(&self.program, location)
    }

    fn set_matrices(&self, name: &str, values: &[f32]) -> Option<Done> {
        let matrices = self.shim.matrix_uniform(&self.program, name)?;
        Some(self.shim.set_matrices(&matrices, values).map_err(Into::into))
    }

    fn set_wide(&self, name: &str, scalar: crate::reflection::Scalar, bits: &[u64]) -> Option<Done> {
        let uniform = self.shim.wide_uniform(&self.program, name)?;
        Some(self.shim.set_wide(&uniform, scalar, bits.iter().copied()).map_err(Into::into))
    }

    fn set_block_binding(&self, name: &str, binding: u32) {
        self.shim.set_block_binding(&self.program, name, binding);
    }

    fn set_subroutine(&self, stage: crate::Stage, uniform: &str, function: &str) -> Done {
        Ok(self.shim.set_subroutine(&self.program, stage, uniform, function)?)
    }

    fn set_immediates(&self, bytes: &[u8]) -> Done {
        Ok(self.shim.set_immediates(&self.program, bytes)?)
    }

    unsafe fn draw(&self, call: &DrawCall) -> Done<Result<(), DrawError>> {
        let (mode, ty, one) = (call.mode, call.indices.map(|(ty, _)| ty), call.commands[0]);
        let vertices = one.first as u32..one.first as u32 + one.count;
        let instances = one.first_instance..one.first_instance + one.instances;
        let draw = match (call.submission, ty) {
            (Submission::Multi, _) => Draw::multi(mode, ty, call.commands),
            (Submission::Indirect, _) => Draw::indirect(mode, ty, 0, call.commands.len() as u32, 0),
            (_, None) => Draw::arrays(mode, vertices).instances(instances),
            (_, Some(ty)) => {
                Draw::indexed(mode, ty, vertices).instances(instances).base_vertex(one.base_vertex)
            }
        };
        let draw = call.indices.map_or(draw, |(_, bytes)| draw.index_copy(bytes));
        // SAFETY: the caller's promise.
        Ok(unsafe { self.shim.draw(&self.program, &if call.no_overlap { draw.no_overlap() } else { draw }) })
    }

    unsafe fn dispatch(&self, groups: [u32; 3]) -> Result<(), DrawError> {
        // SAFETY: the caller's promise.
        unsafe { self.shim.dispatch(&self.program, groups) }
    }
}
