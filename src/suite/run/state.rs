//! Rasteriser and per-fragment state.

use super::{Done, Runner};
use crate::caps::{Function, NEVER, Profile};
use crate::suite::format::command::State;
use crate::suite::format::names::{
    ADVANCED_BLEND_EQUATIONS, CAPABILITIES, SMOOTH, VERTEX_PROGRAM_TWO_SIDE, name_in,
};
use crate::{BlendFactors, Feature};
use glow::HasContext;

impl Runner<'_> {
    pub(super) fn set_state(&mut self, state: &State) -> Done {
        let gl = self.gl;
        // SAFETY: the context is current, and has each call that isn't in every version as checked.
        unsafe {
            match *state {
                State::Enable(capability) | State::Disable(capability) => {
                    let is_enabling = matches!(state, State::Enable(_));
                    if let index @ 0..8 = capability.wrapping_sub(glow::CLIP_DISTANCE0) {
                        return self.door.set_clip_distance(index, is_enabling);
                    }
                    if capability == VERTEX_PROGRAM_TWO_SIDE {
                        return self.door.set_two_sided(is_enabling);
                    }
                    let mut capability = capability;
                    if capability == glow::PRIMITIVE_RESTART_FIXED_INDEX {
                        self.draws.restarts = is_enabling;
                        match self.restart_switch() {
                            Some(switch) => capability = switch,
                            None if is_enabling => return self.lacks("primitive restart"),
                            None => return Ok(()),
                        }
                    }
                    if self.is_always_on(capability) {
                        return if is_enabling { Ok(()) } else { self.lacks_switch(capability) };
                    }
                    if is_enabling {
                        gl.enable(capability)
                    } else {
                        gl.disable(capability)
                    }
                    // What a context lacks is off already.
                    if self.error().is_some() && is_enabling {
                        return self.lacks_switch(capability);
                    }
                }
                State::BlendFunc([source_rgb, destination_rgb, source_alpha, destination_alpha]) => {
                    self.door.blend_func(
                        None,
                        BlendFactors { source_rgb, destination_rgb, source_alpha, destination_alpha },
                    )?;
                }
                State::BlendEquation([mode, _])
                    if ADVANCED_BLEND_EQUATIONS.iter().any(|row| row.1 == mode) =>
                {
                    self.door.advanced_equation(mode)?
                }
                State::BlendBarrier => self.door.blend_barrier()?,
                State::ClipControl([origin, depth]) => {
                    self.need(Feature::ClipControl)?;
                    self.door.clip_control(origin, depth)?;
                }
                State::BlendEquation([colour, alpha]) => gl.blend_equation_separate(colour, alpha),
                State::IndexedBlendFunc(
                    buffer,
                    [source_rgb, destination_rgb, source_alpha, destination_alpha],
                ) => {
                    let factors =
                        BlendFactors { source_rgb, destination_rgb, source_alpha, destination_alpha };
                    self.door.blend_func(Some(buffer), factors)?;
                }
                State::TextureBarrier => self.optional::<unsafe extern "system" fn()>(
                    Function::TextureBarrier,
                    Feature::TextureBarrier,
                )?(),
                State::BlendColour([r, g, b, a]) => gl.blend_color(r, g, b, a),
                State::ColourMask([r, g, b, a]) => gl.color_mask(r, g, b, a),
                State::DepthFunc(function) => gl.depth_func(function),
                State::DepthMask(writes) => gl.depth_mask(writes),
                State::DepthRange([near, far]) => gl.depth_range(near.into(), far.into()),
                State::StencilFunc { function, reference, mask } => {
                    gl.stencil_func(function, reference, mask)
                }
                State::StencilOp([stencil_fail, depth_fail, pass]) => {
                    gl.stencil_op(stencil_fail, depth_fail, pass)
                }
                State::StencilMask(mask) => gl.stencil_mask(mask),
                State::CullFace(face) => gl.cull_face(face),
                State::FrontFace(winding) => gl.front_face(winding),
                State::PolygonOffset([factor, units]) => gl.polygon_offset(factor, units),
                State::PolygonMode(face, mode) if !self.caps.glsl().es => gl.polygon_mode(face, mode),
                State::PolygonMode(_, glow::FILL) => {}
                State::PolygonMode(..) => return self.lacks("polygon modes"),
                State::ShadeModel(model) => self.door.set_flat_shading(model != SMOOTH)?,
                State::DerivativeHint(mode) => {
                    self.need(Feature::Derivatives)?;
                    gl.hint(glow::FRAGMENT_SHADER_DERIVATIVE_HINT, mode);
                }
                State::IndexedViewport(index, rect) => {
                    self.need(Feature::ViewportArray)?;
                    let name =
                        if self.caps.glsl().es { "glViewportIndexedfvOES" } else { "glViewportIndexedfv" };
                    self.function::<unsafe extern "system" fn(u32, *const f32)>(name)(index, rect.as_ptr());
                }
                State::Viewport([x, y, width, height]) => gl.viewport(x, y, width, height),
                State::Scissor([x, y, width, height]) => gl.scissor(x, y, width, height),
                State::ProvokingVertex(convention) => self.door.provoking_vertex(convention)?,
                State::PatchVertices(count) => self.door.patch_vertices(count)?,
                State::DefaultTessellation(name, ref levels) => self.door.default_levels(name, levels)?,
                State::DisplayList => {
                    return Err(crate::suite::protocol::Stop::Skip(
                        "the test runner has no display lists".into(),
                    ));
                }
                State::MemoryBarrier => self.door.memory_barrier(),
                State::FetchBarrier => self.door.fetch_barrier(),
                State::NoOverlap => self.draws.no_overlap = true,
            }
        }
        Ok(())
    }

    /// What turns primitive restart on. Without the fixed index, each draw must set its own.
    pub(super) fn restart_switch(&self) -> Option<u32> {
        if self.has(430, 300, &["GL_ARB_ES3_compatibility"]) {
            Some(glow::PRIMITIVE_RESTART_FIXED_INDEX)
        } else {
            self.has(140, NEVER, &[]).then_some(glow::PRIMITIVE_RESTART)
        }
    }

    /// Whether `capability` has no switch here because it can't be turned off.
    fn is_always_on(&self, capability: u32) -> bool {
        let in_es = [
            glow::PROGRAM_POINT_SIZE,
            glow::MULTISAMPLE,
            glow::FRAMEBUFFER_SRGB,
            glow::TEXTURE_CUBE_MAP_SEAMLESS,
        ];
        self.caps.profile() == Profile::Es && in_es.contains(&capability)
            || cfg!(webgl) && capability == glow::PRIMITIVE_RESTART_FIXED_INDEX
    }

    fn lacks_switch(&self, capability: u32) -> Done {
        self.lacks(format_args!("a switch for GL_{}", name_in(CAPABILITIES, capability)))
    }
}
