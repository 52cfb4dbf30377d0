//! The calls that tell or change state.
//!
//! Most rows only tell the [shadow](super::super::shadow) what to forget. Those that share a signature
//! share a row, with plain letters for the parameters that nothing here reads.

entries! {
    (cx, next, forward)

    [glGetString] (name: u32) -> *const c_char, meet() => cx.told_string(name, forward());
    [glGetStringi] (name: u32, index: u32) -> *const c_char, name == glow::EXTENSIONS => cx.extension(index);
    [glGetIntegerv] (name: u32, value: *mut i32),
        story::tells(name) && (name != glow::NUM_EXTENSIONS || meet()) => answer(value, cx.told_integer(name), forward);
    [glGetInteger64v] (name: u32, value: *mut i64),
        story::tells(name) => answer(value, cx.told_integer(name).map(i64::from), forward);
    [glGetFloatv] (name: u32, value: *mut f32),
        story::tells(name) => answer(value, cx.told_integer(name).map(|it| it as f32), forward);
    [glGetDoublev] (name: u32, value: *mut f64),
        story::tells(name) => answer(value, cx.told_integer(name).map(f64::from), forward);
    [glGetBooleanv] (name: u32, value: *mut u8),
        story::tells(name) => answer(value, cx.told_integer(name).map(|it| (it != 0).into()), forward);
    [glGetIntegeri_v] (name: u32, index: u32, value: *mut i32),
        POLYFILLING.is_up() => answer(value, cx.told_factor(name, Some(index)), forward);
    [glIsEnabled] (capability: u32) -> u8,
        story::may_keep(capability) => cx.is_switched_on(capability).map_or_else(forward, u8::from);

    [glIsBuffer] (name: u32) -> u8, HAS_HELPERS.is_up() => cx.is_apps(helpers::Kind::Buffer, name, forward());
    [glIsFramebuffer] (name: u32) -> u8,
        HAS_HELPERS.is_up() => cx.is_apps(helpers::Kind::Framebuffer, name, forward());
    [glIsRenderbuffer] (name: u32) -> u8,
        HAS_HELPERS.is_up() => cx.is_apps(helpers::Kind::Renderbuffer, name, forward());
    [glIsSampler] (name: u32) -> u8, HAS_HELPERS.is_up() => cx.is_apps(helpers::Kind::Sampler, name, forward());
    [glIsTexture] (name: u32) -> u8, HAS_HELPERS.is_up() => cx.is_apps(helpers::Kind::Texture, name, forward());
    [glIsShader] (name: u32) -> u8, true => if name == cx.group.mark() { 0 } else { forward() };
    [glIsVertexArray] (name: u32) -> u8, true => if Some(name) == cx.mark { 0 } else { forward() };

    [glEnable] (capability: u32),
        SHADOWING.is_up() || story::may_keep(capability) => cx.switch(capability, true, forward);
    [glDisable] (capability: u32),
        SHADOWING.is_up() || story::may_keep(capability) => cx.switch(capability, false, forward);
    [
        glEnablei glEnableiOES glEnableiEXT glEnableIndexedEXT glDisablei glDisableiOES glDisableiEXT glDisableIndexedEXT
    ] (capability: u32, index: u32), SHADOWING.is_up() => { forward(); cx.shadow.switched(capability, None) };
    [glPushAttrib] (mask: u32), POLYFILLING.is_up() => { forward(); cx.pushed_attributes(mask) };
    [glPopAttrib] (), is_following() => { forward(); cx.popped_attributes() };
    [glPopClientAttrib] (), SHADOWING.is_up() => { forward(); cx.shadow.forget_all() };

    [glBlendFunc] (source: u32, destination: u32), blend::concerns([source, destination, 0, 0])
        => cx.blend_func(None, [source, destination, source, destination], |[a, b, ..]| next(a, b));
    [glBlendFuncSeparate glBlendFuncSeparateEXT] (a: u32, b: u32, c: u32, d: u32), blend::concerns([a, b, c, d])
        => cx.blend_func(None, [a, b, c, d], |[a, b, c, d]| next(a, b, c, d));
    [glBlendFunci glBlendFunciARB glBlendFunciOES glBlendFunciEXT] (buffer: u32, a: u32, b: u32),
        blend::concerns([a, b, 0, 0]) => cx.blend_func(Some(buffer), [a, b, a, b], |[a, b, ..]| next(buffer, a, b));
    [glBlendFuncSeparatei glBlendFuncSeparateiARB glBlendFuncSeparateiOES glBlendFuncSeparateiEXT]
        (buffer: u32, a: u32, b: u32, c: u32, d: u32), blend::concerns([a, b, c, d])
        => cx.blend_func(Some(buffer), [a, b, c, d], |[a, b, c, d]| next(buffer, a, b, c, d));
    [glBlendEquation glBlendEquationEXT] (both: u32),
        SHADOWING.is_up() => { forward(); cx.shadow.set_equations([both; 2]) };
    [glBlendEquationSeparate glBlendEquationSeparateEXT] (rgb: u32, alpha: u32),
        SHADOWING.is_up() => { forward(); cx.shadow.set_equations([rgb, alpha]) };
    [glBlendEquationi glBlendEquationiARB glBlendEquationiOES glBlendEquationiEXT] (a: u32, b: u32),
        SHADOWING.is_up() => cx.changes(Topic::Blend, forward);
    [glBlendEquationSeparatei glBlendEquationSeparateiARB glBlendEquationSeparateiOES glBlendEquationSeparateiEXT]
        (a: u32, b: u32, c: u32), SHADOWING.is_up() => cx.changes(Topic::Blend, forward);
    [glBlendColor glBlendColorEXT] (a: f32, b: f32, c: f32, d: f32), SHADOWING.is_up() => cx.changes(Topic::Blend, forward);

    [glViewport] (x: i32, y: i32, width: i32, height: i32),
        SHADOWING.is_up() => { forward(); cx.shadow.set_rectangle(glow::VIEWPORT, [x, y, width, height]) };
    [glScissor] (x: i32, y: i32, width: i32, height: i32),
        SHADOWING.is_up() => { forward(); cx.shadow.set_rectangle(glow::SCISSOR_BOX, [x, y, width, height]) };
    [glDepthMask] (mask: u8),
        SHADOWING.is_up() => { forward(); cx.shadow.set(glow::DEPTH_WRITEMASK, Some([(mask != 0).into(), 0, 0, 0])) };
    [glLineWidth] (a: f32), SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glDepthFunc glStencilMask glProvokingVertex glProvokingVertexEXT glProvokingVertexANGLE glPrimitiveRestartIndex] (a: u32),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glStencilMaskSeparate glPolygonMode glPolygonModeNV glPolygonModeANGLE glClipControl glClipControlEXT] (a: u32, b: u32),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glStencilFunc glStencilOp] (a: u32, b: u32, c: u32), SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glStencilFuncSeparate glStencilOpSeparate] (a: u32, b: u32, c: u32, d: u32),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glColorMask] (a: u8, b: u8, c: u8, d: u8), SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glColorMaski glColorMaskiOES glColorMaskiEXT glColorMaskIndexedEXT] (buffer: u32, a: u8, b: u8, c: u8, d: u8),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glViewportIndexedf glViewportIndexedfOES] (index: u32, a: f32, b: f32, c: f32, d: f32),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glScissorIndexed glScissorIndexedOES] (index: u32, a: i32, b: i32, c: i32, d: i32),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glViewportIndexedfv glViewportIndexedfvOES glScissorIndexedv glScissorIndexedvOES] (index: u32, a: *const c_void),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);
    [glViewportArrayv glViewportArrayvOES glScissorArrayv glScissorArrayvOES] (first: u32, count: i32, a: *const c_void),
        SHADOWING.is_up() => cx.changes(Topic::Raster, forward);

    [glEndTransformFeedback glEndTransformFeedbackEXT glPauseTransformFeedback glResumeTransformFeedback] (),
        SHADOWING.is_up() => { cx.changes(Topic::Queries, forward); cx.group.contents.advance() };
    [glBeginTransformFeedback glBeginTransformFeedbackEXT glEndQuery glEndQueryARB glEndQueryEXT] (a: u32),
        SHADOWING.is_up() => cx.changes(Topic::Queries, forward);
    [glBeginQuery glBeginQueryARB glBeginQueryEXT glEndQueryIndexed glBindTransformFeedback] (a: u32, b: u32),
        SHADOWING.is_up() => cx.changes(Topic::Queries, forward);
    [glBeginQueryIndexed] (a: u32, b: u32, c: u32), SHADOWING.is_up() => cx.changes(Topic::Queries, forward);

    [glActiveTexture glActiveTextureARB] (unit: u32), SHADOWING.is_up() => { forward(); cx.activated(unit) };
    [glBindTexture glBindTextureEXT] (target: u32, texture: u32), SHADOWING.is_up() => { forward(); cx.shadow.bound_texture(target, texture) };
    [glBindSampler] (unit: u32, sampler: u32), SHADOWING.is_up() => { forward(); cx.shadow.bound_sampler(unit, sampler) };
    [glBindTextureUnit] (unit: u32, texture: u32), SHADOWING.is_up() => { forward(); cx.shadow.bound_unit(unit, texture) };
    [glBindMultiTextureEXT] (a: u32, b: u32, c: u32), SHADOWING.is_up() => cx.changes(Topic::Units, forward);
    [glBindTextures glBindSamplers] (first: u32, count: i32, a: *const u32),
        SHADOWING.is_up() => cx.changes(Topic::Units, forward);
    [glDeleteTextures glDeleteTexturesEXT] (count: i32, names: *const u32),
        sees_images() => { cx.changes_image(forward); cx.deleted_textures(slice(names, count)) };
    [
        glDeleteSamplers glDeleteRenderbuffers glDeleteRenderbuffersEXT
        glDeleteVertexArrays glDeleteVertexArraysOES glDeleteQueries
    ] (count: i32, names: *const u32), SHADOWING.is_up() => { cx.changes_image(forward); cx.shadow.forget_all() };

    [glGenVertexArrays glCreateVertexArrays] (count: i32, arrays: *mut u32), meet() => forward();
    [glBindVertexArray glBindVertexArrayOES] (array: u32), SHADOWING.is_up() => { forward(); cx.shadow.bound_vertex_array(array) };
    [
        glEnableVertexAttribArray glEnableVertexAttribArrayARB glDisableVertexAttribArray glDisableVertexAttribArrayARB
    ] (a: u32), SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [
        glVertexAttribDivisor glVertexAttribDivisorARB glVertexAttribDivisorEXT glVertexAttribDivisorANGLE
        glVertexAttribDivisorNV glVertexAttribBinding glVertexBindingDivisor glEnableVertexArrayAttrib
        glDisableVertexArrayAttrib glVertexArrayElementBuffer
    ] (a: u32, b: u32), SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glVertexArrayAttribBinding glVertexArrayBindingDivisor] (a: u32, b: u32, c: u32),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glVertexAttribPointer glVertexAttribPointerARB] (a: u32, b: i32, c: u32, d: u8, e: i32, f: *const c_void),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glVertexAttribIPointer glVertexAttribIPointerEXT glVertexAttribLPointer] (a: u32, b: i32, c: u32, d: i32, e: *const c_void),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glBindVertexBuffer] (a: u32, b: u32, c: isize, d: i32), SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glVertexArrayVertexBuffer] (a: u32, b: u32, c: u32, d: isize, e: i32),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glBindVertexBuffers] (a: u32, b: i32, c: *const u32, d: *const isize, e: *const i32),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);
    [glVertexArrayVertexBuffers] (a: u32, b: u32, c: i32, d: *const u32, e: *const isize, f: *const i32),
        SHADOWING.is_up() => cx.changes(Topic::Vertices, forward);

    [glBindFramebuffer glBindFramebufferEXT] (target: u32, framebuffer: u32),
        SHADOWING.is_up() => { forward(); cx.shadow.bound_framebuffer(target, framebuffer) };
    [glBindRenderbuffer glBindRenderbufferEXT] (a: u32, b: u32), SHADOWING.is_up() => cx.changes(Topic::Bindings, forward);
    [glDeleteFramebuffers glDeleteFramebuffersEXT] (count: i32, names: *const u32),
        SHADOWING.is_up() => { forward(); cx.deleted_framebuffers(slice(names, count)) };
    supplied [glFramebufferTextureMultiviewOVR] (target: u32, point: u32, texture: u32, level: i32, first: i32, count: i32),
        true => cx.attach_views(target, multiview::Views { point, texture, level, first, count }, forward);
    supplied [glNamedFramebufferTextureMultiviewOVR]
        (framebuffer: u32, point: u32, texture: u32, level: i32, first: i32, count: i32),
        true => {
            let views = multiview::Views { point, texture, level, first, count };
            cx.on_framebuffer(framebuffer, || cx.attach_views(glow::DRAW_FRAMEBUFFER, views, forward))
        };
    [glCheckFramebufferStatus glCheckFramebufferStatusEXT] (target: u32) -> u32,
        HAS_VIEWS.is_up() => cx.framebuffer_status(None, target, forward());
    [glCheckNamedFramebufferStatus] (framebuffer: u32, target: u32) -> u32,
        HAS_VIEWS.is_up() => cx.framebuffer_status(Some(framebuffer), target, forward());
    [glGetFramebufferAttachmentParameteriv] (target: u32, point: u32, name: u32, value: *mut i32),
        matches!(name, multiview::NUM_VIEWS_OVR | multiview::BASE_VIEW_INDEX_OVR)
        => answer(value, cx.view_parameter(target, point, name), forward);
    [glFramebufferTextureLayer glFramebufferTextureLayerEXT] (target: u32, point: u32, a: u32, b: i32, c: i32),
        SHADOWING.is_up() => { forward(); cx.attached_layer(target, point) };
    [glFramebufferTexture glFramebufferTextureEXT glFramebufferTextureOES] (target: u32, point: u32, a: u32, b: i32),
        SHADOWING.is_up() => { forward(); cx.attached_layer(target, point) };
    [glReadBuffer] (a: u32), SHADOWING.is_up() => cx.changes(Topic::ReadBuffers, forward);
    [glNamedFramebufferReadBuffer] (a: u32, b: u32), SHADOWING.is_up() => cx.changes(Topic::ReadBuffers, forward);
    [glDrawBuffer] (a: u32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glNamedFramebufferDrawBuffer] (a: u32, b: u32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glDrawBuffers glDrawBuffersARB glDrawBuffersEXT glDrawBuffersNV] (a: i32, b: *const u32),
        SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glNamedFramebufferDrawBuffers] (a: u32, b: i32, c: *const u32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glFramebufferRenderbuffer glFramebufferRenderbufferEXT glNamedFramebufferRenderbuffer glNamedFramebufferTexture]
        (a: u32, b: u32, c: u32, d: u32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glFramebufferTexture1D glFramebufferTexture2D glFramebufferTexture2DEXT glNamedFramebufferTextureLayer]
        (a: u32, b: u32, c: u32, d: u32, e: i32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
    [glFramebufferTexture3D glFramebufferTexture3DOES glFramebufferTexture2DMultisampleEXT]
        (a: u32, b: u32, c: u32, d: u32, e: i32, f: i32), SHADOWING.is_up() => { forward(); cx.changed_framebuffer() };
}
