//! Makes GL's own clear of a polyfilled multiview target right, or an error.
//!
//! A clear reaches every layer of a layered attachment (OpenGL 4.6, section 9.8). So each texture is attached whole
//! if the views are all its layers, and otherwise through a texture view of theirs. Failing that, nothing is attached,
//! and GL refuses the clear as it does on any incomplete framebuffer.

use crate::Feature;
use crate::caps::NEVER;
use crate::runtime::gl::calls::ExtraCalls;
use crate::runtime::{DrawError, Driver, ViewAttachment};
use glow::{DRAW_FRAMEBUFFER, HasContext};
use smallvec::SmallVec;

/// Changes the draw framebuffer, which is complete and has view 0 of `attachments`. The texture views that it
/// makes go to `made`.
pub(super) fn reach_every_view(
    driver: &Driver,
    attachments: &[ViewAttachment],
    views: u32,
    made: &mut SmallVec<[glow::Texture; 10]>,
) -> Result<(), DrawError> {
    let gl = &driver.gl;
    // SAFETY: a driver's context is current, and any with a multiview rung has these calls.
    let attach = |it: &ViewAttachment, texture, layer: u32| unsafe {
        gl.framebuffer_texture_layer(DRAW_FRAMEBUFFER, it.point, texture, it.level as i32, layer as i32);
    };
    // A layer that a texture lacks makes a framebuffer incomplete, whatever the texture's target.
    let is_whole = |it: &ViewAttachment| {
        attach(it, Some(it.texture), views);
        // SAFETY: as for `attach`.
        let status = unsafe { gl.check_framebuffer_status(DRAW_FRAMEBUFFER) };
        attach(it, Some(it.texture), it.base_layer);
        status != glow::FRAMEBUFFER_COMPLETE
    };
    let has_views = driver.at_least(430, NEVER) && driver.has(Feature::DirectStateAccess);
    // SAFETY: a driver's context is current, and has the call as checked.
    let can_view = |it: &ViewAttachment| unsafe {
        has_views && driver.calls.texture_parameter(it.texture, glow::TEXTURE_IMMUTABLE_FORMAT) != 0
    };
    let wholes = Vec::from_iter(attachments.iter().map(is_whole));
    if !driver.has(Feature::Geometry)
        || !attachments.iter().zip(&wholes).all(|(it, is_whole)| *is_whole || can_view(it))
    {
        attachments.iter().for_each(|it| attach(it, None, 0));
        return Ok(());
    }
    for (it, is_whole) in attachments.iter().zip(wholes) {
        // SAFETY: a driver's context is current, and has each call as checked. The view's name is new.
        unsafe {
            let (texture, level) = if is_whole {
                (it.texture, it.level as i32)
            } else {
                let view = driver.create()?;
                made.push(view);
                driver.calls.view_layers(view, it, views);
                (view, 0)
            };
            gl.framebuffer_texture(DRAW_FRAMEBUFFER, it.point, Some(texture), level);
        }
    }
    Ok(())
}
