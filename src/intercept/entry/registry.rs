// `scripts/entry-points` writes this file from Khronos's gl.xml (Apache-2.0). Don't edit it.

functions! {
    glActiveProgramEXT(a: u32) -> () {
        glActiveProgramEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glActiveShaderProgram(a: u32, b: u32) -> () {
        glActiveShaderProgram (410, 310) ["GL_ARB_separate_shader_objects"]
        glActiveShaderProgramEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glActiveStencilFaceEXT(a: u32) -> () {
        glActiveStencilFaceEXT (NEVER, NEVER) ["GL_EXT_stencil_two_side"]
    }
    glActiveTexture(a: u32) -> () {
        glActiveTexture (110, 100) []
        glActiveTextureARB (NEVER, NEVER) ["GL_ARB_multitexture"]
    }
    glAsyncCopyBufferSubDataNVX(a: i32, b: *const u32, c: *const u64, d: u32, e: u32, f: u32, g: u32, h: isize, i: isize, j: isize, k: i32, l: *const u32, m: *const u64) -> u32 {
        glAsyncCopyBufferSubDataNVX (NEVER, NEVER) ["GL_NVX_gpu_multicast2"]
    }
    glAttachShader(a: u32, b: u32) -> () {
        glAttachShader (110, 100) []
        glAttachObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glBegin(a: u32) -> () {
        glBegin (110, NEVER) []
    }
    glBeginConditionalRender(a: u32, b: u32) -> () {
        glBeginConditionalRender (130, NEVER) []
        glBeginConditionalRenderNV (NEVER, NEVER) ["GL_NV_conditional_render"]
    }
    glBeginOcclusionQueryNV(a: u32) -> () {
        glBeginOcclusionQueryNV (NEVER, NEVER) ["GL_NV_occlusion_query"]
    }
    glBeginQuery(a: u32, b: u32) -> () {
        glBeginQuery (110, 300) []
        glBeginQueryARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glBeginQueryEXT(a: u32, b: u32) -> () {
        glBeginQueryEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query", "GL_EXT_occlusion_query_boolean"]
    }
    glBeginQueryIndexed(a: u32, b: u32, c: u32) -> () {
        glBeginQueryIndexed (400, NEVER) ["GL_ARB_transform_feedback3"]
    }
    glBeginTransformFeedback(a: u32) -> () {
        glBeginTransformFeedback (130, 300) []
        glBeginTransformFeedbackEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
        glBeginTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glBindAttribLocation(a: u32, b: u32, c: *const c_char) -> () {
        glBindAttribLocation (110, 100) []
        glBindAttribLocationARB (NEVER, NEVER) ["GL_ARB_vertex_shader"]
    }
    glBindBuffer(a: u32, b: u32) -> () {
        glBindBuffer (110, 100) []
        glBindBufferARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glBindBufferBase(a: u32, b: u32, c: u32) -> () {
        glBindBufferBase (130, 300) ["GL_ARB_uniform_buffer_object"]
        glBindBufferBaseEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
        glBindBufferBaseNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glBindBufferOffsetEXT(a: u32, b: u32, c: u32, d: isize) -> () {
        glBindBufferOffsetEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
        glBindBufferOffsetNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glBindBufferRange(a: u32, b: u32, c: u32, d: isize, e: isize) -> () {
        glBindBufferRange (130, 300) ["GL_ARB_uniform_buffer_object"]
        glBindBufferRangeEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
        glBindBufferRangeNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glBindBuffersBase(a: u32, b: u32, c: i32, d: *const u32) -> () {
        glBindBuffersBase (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBindBuffersRange(a: u32, b: u32, c: i32, d: *const u32, e: *const isize, f: *const isize) -> () {
        glBindBuffersRange (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBindFragDataLocation(a: u32, b: u32, c: *const c_char) -> () {
        glBindFragDataLocation (130, NEVER) []
        glBindFragDataLocationEXT (NEVER, NEVER) ["GL_EXT_blend_func_extended", "GL_EXT_gpu_shader4"]
    }
    glBindFragDataLocationIndexed(a: u32, b: u32, c: u32, d: *const c_char) -> () {
        glBindFragDataLocationIndexed (330, NEVER) ["GL_ARB_blend_func_extended"]
        glBindFragDataLocationIndexedEXT (NEVER, NEVER) ["GL_EXT_blend_func_extended"]
    }
    glBindFramebuffer(a: u32, b: u32) -> () {
        glBindFramebuffer (130, 100) ["GL_ARB_framebuffer_object"]
    }
    glBindFramebufferEXT(a: u32, b: u32) -> () {
        glBindFramebufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glBindImageTexture(a: u32, b: u32, c: i32, d: u8, e: i32, f: u32, g: u32) -> () {
        glBindImageTexture (420, 310) ["GL_ARB_shader_image_load_store"]
    }
    glBindImageTextures(a: u32, b: i32, c: *const u32) -> () {
        glBindImageTextures (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBindMultiTextureEXT(a: u32, b: u32, c: u32) -> () {
        glBindMultiTextureEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glBindProgramPipeline(a: u32) -> () {
        glBindProgramPipeline (410, 310) ["GL_ARB_separate_shader_objects"]
        glBindProgramPipelineEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glBindRenderbuffer(a: u32, b: u32) -> () {
        glBindRenderbuffer (130, 100) ["GL_ARB_framebuffer_object"]
    }
    glBindRenderbufferEXT(a: u32, b: u32) -> () {
        glBindRenderbufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glBindSampler(a: u32, b: u32) -> () {
        glBindSampler (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glBindSamplers(a: u32, b: i32, c: *const u32) -> () {
        glBindSamplers (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBindTexture(a: u32, b: u32) -> () {
        glBindTexture (110, 100) []
        glBindTextureEXT (NEVER, NEVER) ["GL_EXT_texture_object"]
    }
    glBindTextureUnit(a: u32, b: u32) -> () {
        glBindTextureUnit (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glBindTextures(a: u32, b: i32, c: *const u32) -> () {
        glBindTextures (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBindTransformFeedback(a: u32, b: u32) -> () {
        glBindTransformFeedback (400, 300) ["GL_ARB_transform_feedback2"]
    }
    glBindTransformFeedbackNV(a: u32, b: u32) -> () {
        glBindTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glBindVertexArray(a: u32) -> () {
        glBindVertexArray (130, 300) ["GL_ARB_vertex_array_object"]
        glBindVertexArrayOES (NEVER, NEVER) ["GL_OES_vertex_array_object"]
    }
    glBindVertexArrayAPPLE(a: u32) -> () {
        glBindVertexArrayAPPLE (NEVER, NEVER) ["GL_APPLE_vertex_array_object"]
    }
    glBindVertexBuffer(a: u32, b: u32, c: isize, d: i32) -> () {
        glBindVertexBuffer (430, 310) ["GL_ARB_vertex_attrib_binding"]
    }
    glBindVertexBuffers(a: u32, b: i32, c: *const u32, d: *const isize, e: *const i32) -> () {
        glBindVertexBuffers (440, NEVER) ["GL_ARB_multi_bind"]
    }
    glBitmap(a: i32, b: i32, c: f32, d: f32, e: f32, f: f32, g: *const u8) -> () {
        glBitmap (110, NEVER) []
    }
    glBitmapxOES(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: *const u8) -> () {
        glBitmapxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glBlendBarrier() -> () {
        glBlendBarrier (NEVER, 320) []
        glBlendBarrierKHR (NEVER, NEVER) ["GL_KHR_blend_equation_advanced"]
        glBlendBarrierNV (NEVER, NEVER) ["GL_NV_blend_equation_advanced"]
    }
    glBlendColor(a: f32, b: f32, c: f32, d: f32) -> () {
        glBlendColor (110, 100) ["GL_ARB_imaging"]
        glBlendColorEXT (NEVER, NEVER) ["GL_EXT_blend_color"]
    }
    glBlendColorxOES(a: i32, b: i32, c: i32, d: i32) -> () {
        glBlendColorxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glBlendEquation(a: u32) -> () {
        glBlendEquation (110, 100) ["GL_ARB_imaging"]
        glBlendEquationEXT (NEVER, NEVER) ["GL_EXT_blend_minmax"]
    }
    glBlendEquationSeparate(a: u32, b: u32) -> () {
        glBlendEquationSeparate (110, 100) []
        glBlendEquationSeparateEXT (NEVER, NEVER) ["GL_EXT_blend_equation_separate"]
    }
    glBlendEquationSeparatei(a: u32, b: u32, c: u32) -> () {
        glBlendEquationSeparatei (400, 320) []
        glBlendEquationSeparateIndexedAMD (NEVER, NEVER) ["GL_AMD_draw_buffers_blend"]
        glBlendEquationSeparateiARB (NEVER, NEVER) ["GL_ARB_draw_buffers_blend"]
        glBlendEquationSeparateiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glBlendEquationSeparateiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed"]
    }
    glBlendEquationi(a: u32, b: u32) -> () {
        glBlendEquationi (400, 320) []
        glBlendEquationIndexedAMD (NEVER, NEVER) ["GL_AMD_draw_buffers_blend"]
        glBlendEquationiARB (NEVER, NEVER) ["GL_ARB_draw_buffers_blend"]
        glBlendEquationiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glBlendEquationiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed"]
    }
    glBlendFunc(a: u32, b: u32) -> () {
        glBlendFunc (110, 100) []
    }
    glBlendFuncSeparate(a: u32, b: u32, c: u32, d: u32) -> () {
        glBlendFuncSeparate (110, 100) []
        glBlendFuncSeparateEXT (NEVER, NEVER) ["GL_EXT_blend_func_separate"]
        glBlendFuncSeparateINGR (NEVER, NEVER) ["GL_INGR_blend_func_separate"]
    }
    glBlendFuncSeparatei(a: u32, b: u32, c: u32, d: u32, e: u32) -> () {
        glBlendFuncSeparatei (400, 320) []
        glBlendFuncSeparateIndexedAMD (NEVER, NEVER) ["GL_AMD_draw_buffers_blend"]
        glBlendFuncSeparateiARB (NEVER, NEVER) ["GL_ARB_draw_buffers_blend"]
        glBlendFuncSeparateiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glBlendFuncSeparateiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed"]
    }
    glBlendFunci(a: u32, b: u32, c: u32) -> () {
        glBlendFunci (400, 320) []
        glBlendFuncIndexedAMD (NEVER, NEVER) ["GL_AMD_draw_buffers_blend"]
        glBlendFunciARB (NEVER, NEVER) ["GL_ARB_draw_buffers_blend"]
        glBlendFunciEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glBlendFunciOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed"]
    }
    glBlitFramebuffer(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32) -> () {
        glBlitFramebuffer (130, 300) ["GL_ARB_framebuffer_object"]
        glBlitFramebufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_blit"]
        glBlitFramebufferNV (NEVER, NEVER) ["GL_NV_framebuffer_blit"]
    }
    glBufferAttachMemoryNV(a: u32, b: u32, c: u64) -> () {
        glBufferAttachMemoryNV (NEVER, NEVER) ["GL_NV_memory_attachment"]
    }
    glBufferData(a: u32, b: isize, c: *const c_void, d: u32) -> () {
        glBufferData (110, 100) []
        glBufferDataARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glBufferPageCommitmentARB(a: u32, b: isize, c: isize, d: u8) -> () {
        glBufferPageCommitmentARB (NEVER, NEVER) ["GL_ARB_sparse_buffer"]
    }
    glBufferPageCommitmentMemNV(a: u32, b: isize, c: isize, d: u32, e: u64, f: u8) -> () {
        glBufferPageCommitmentMemNV (NEVER, NEVER) ["GL_NV_memory_object_sparse"]
    }
    glBufferStorage(a: u32, b: isize, c: *const c_void, d: u32) -> () {
        glBufferStorage (440, NEVER) ["GL_ARB_buffer_storage"]
        glBufferStorageEXT (NEVER, NEVER) ["GL_EXT_buffer_storage"]
    }
    glBufferStorageExternalEXT(a: u32, b: isize, c: isize, d: *mut c_void, e: u32) -> () {
        glBufferStorageExternalEXT (NEVER, NEVER) ["GL_EXT_external_buffer"]
    }
    glBufferStorageMemEXT(a: u32, b: isize, c: u32, d: u64) -> () {
        glBufferStorageMemEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glBufferSubData(a: u32, b: isize, c: isize, d: *const c_void) -> () {
        glBufferSubData (110, 100) []
        glBufferSubDataARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glCallCommandListNV(a: u32) -> () {
        glCallCommandListNV (NEVER, NEVER) ["GL_NV_command_list"]
    }
    glCallList(a: u32) -> () {
        glCallList (110, NEVER) []
    }
    glCallLists(a: i32, b: u32, c: *const c_void) -> () {
        glCallLists (110, NEVER) []
    }
    glCheckFramebufferStatus(a: u32) -> u32 {
        glCheckFramebufferStatus (130, 100) ["GL_ARB_framebuffer_object"]
        glCheckFramebufferStatusEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glCheckNamedFramebufferStatus(a: u32, b: u32) -> u32 {
        glCheckNamedFramebufferStatus (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCheckNamedFramebufferStatusEXT(a: u32, b: u32) -> u32 {
        glCheckNamedFramebufferStatusEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glClampColor(a: u32, b: u32) -> () {
        glClampColor (130, NEVER) []
        glClampColorARB (NEVER, NEVER) ["GL_ARB_color_buffer_float"]
    }
    glClear(a: u32) -> () {
        glClear (110, 100) []
    }
    glClearBufferData(a: u32, b: u32, c: u32, d: u32, e: *const c_void) -> () {
        glClearBufferData (430, NEVER) ["GL_ARB_clear_buffer_object"]
    }
    glClearBufferSubData(a: u32, b: u32, c: isize, d: isize, e: u32, f: u32, g: *const c_void) -> () {
        glClearBufferSubData (430, NEVER) ["GL_ARB_clear_buffer_object"]
    }
    glClearBufferfi(a: u32, b: i32, c: f32, d: i32) -> () {
        glClearBufferfi (130, 300) []
    }
    glClearBufferfv(a: u32, b: i32, c: *const f32) -> () {
        glClearBufferfv (130, 300) []
    }
    glClearBufferiv(a: u32, b: i32, c: *const i32) -> () {
        glClearBufferiv (130, 300) []
    }
    glClearBufferuiv(a: u32, b: i32, c: *const u32) -> () {
        glClearBufferuiv (130, 300) []
    }
    glClearDepth(a: f64) -> () {
        glClearDepth (110, NEVER) []
    }
    glClearDepthf(a: f32) -> () {
        glClearDepthf (410, 100) ["GL_ARB_ES2_compatibility"]
        glClearDepthfOES (NEVER, NEVER) ["GL_OES_single_precision"]
    }
    glClearNamedBufferData(a: u32, b: u32, c: u32, d: u32, e: *const c_void) -> () {
        glClearNamedBufferData (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClearNamedBufferDataEXT(a: u32, b: u32, c: u32, d: u32, e: *const c_void) -> () {
        glClearNamedBufferDataEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glClearNamedBufferSubData(a: u32, b: u32, c: isize, d: isize, e: u32, f: u32, g: *const c_void) -> () {
        glClearNamedBufferSubData (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClearNamedBufferSubDataEXT(a: u32, b: u32, c: isize, d: isize, e: u32, f: u32, g: *const c_void) -> () {
        glClearNamedBufferSubDataEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glClearNamedFramebufferfi(a: u32, b: u32, c: i32, d: f32, e: i32) -> () {
        glClearNamedFramebufferfi (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClearNamedFramebufferfv(a: u32, b: u32, c: i32, d: *const f32) -> () {
        glClearNamedFramebufferfv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClearNamedFramebufferiv(a: u32, b: u32, c: i32, d: *const i32) -> () {
        glClearNamedFramebufferiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClearNamedFramebufferuiv(a: u32, b: u32, c: i32, d: *const u32) -> () {
        glClearNamedFramebufferuiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glClientAttribDefaultEXT(a: u32) -> () {
        glClientAttribDefaultEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glClientWaitSync(a: *mut c_void, b: u32, c: u64) -> u32 {
        glClientWaitSync (150, 300) ["GL_ARB_sync"]
        glClientWaitSyncAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
    glClipControl(a: u32, b: u32) -> () {
        glClipControl (450, NEVER) ["GL_ARB_clip_control"]
        glClipControlEXT (NEVER, NEVER) ["GL_EXT_clip_control"]
    }
    glColorMask(a: u8, b: u8, c: u8, d: u8) -> () {
        glColorMask (110, 100) []
    }
    glColorMaski(a: u32, b: u8, c: u8, d: u8, e: u8) -> () {
        glColorMaski (130, 320) []
        glColorMaskIndexedEXT (NEVER, NEVER) ["GL_EXT_draw_buffers2"]
        glColorMaskiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glColorMaskiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed"]
    }
    glCompileShader(a: u32) -> () {
        glCompileShader (110, 100) []
        glCompileShaderARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glCompileShaderIncludeARB(a: u32, b: i32, c: *const *const c_char, d: *const i32) -> () {
        glCompileShaderIncludeARB (NEVER, NEVER) ["GL_ARB_shading_language_include"]
    }
    glCompressedMultiTexImage1DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: *const c_void) -> () {
        glCompressedMultiTexImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedMultiTexImage2DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: *const c_void) -> () {
        glCompressedMultiTexImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedMultiTexImage3DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: i32, j: *const c_void) -> () {
        glCompressedMultiTexImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTexImage1D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: *const c_void) -> () {
        glCompressedTexImage1D (110, NEVER) []
        glCompressedTexImage1DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTexImage2D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: *const c_void) -> () {
        glCompressedTexImage2D (110, 100) []
        glCompressedTexImage2DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTexImage3D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: i32, i: *const c_void) -> () {
        glCompressedTexImage3D (110, 300) []
        glCompressedTexImage3DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTexImage3DOES(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: i32, i: *const c_void) -> () {
        glCompressedTexImage3DOES (NEVER, NEVER) ["GL_OES_texture_3D"]
    }
    glCompressedTexSubImage1D(a: u32, b: i32, c: i32, d: i32, e: u32, f: i32, g: *const c_void) -> () {
        glCompressedTexSubImage1D (110, NEVER) []
        glCompressedTexSubImage1DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTexSubImage2D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u32, h: i32, i: *const c_void) -> () {
        glCompressedTexSubImage2D (110, 100) []
        glCompressedTexSubImage2DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTexSubImage3D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: i32, k: *const c_void) -> () {
        glCompressedTexSubImage3D (110, 300) []
        glCompressedTexSubImage3DARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glCompressedTextureImage1DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: *const c_void) -> () {
        glCompressedTextureImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTextureImage2DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: *const c_void) -> () {
        glCompressedTextureImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTextureImage3DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: i32, j: *const c_void) -> () {
        glCompressedTextureImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTextureSubImage1DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: u32, g: i32, h: *const c_void) -> () {
        glCompressedTextureSubImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTextureSubImage2DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: i32, j: *const c_void) -> () {
        glCompressedTextureSubImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCompressedTextureSubImage3DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32, j: u32, k: i32, l: *const c_void) -> () {
        glCompressedTextureSubImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyBufferSubData(a: u32, b: u32, c: isize, d: isize, e: isize) -> () {
        glCopyBufferSubData (140, 300) ["GL_ARB_copy_buffer"]
        glCopyBufferSubDataNV (NEVER, NEVER) ["GL_NV_copy_buffer"]
    }
    glCopyImageSubData(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: i32, j: i32, k: i32, l: i32, m: i32, n: i32, o: i32) -> () {
        glCopyImageSubData (430, 320) ["GL_ARB_copy_image"]
        glCopyImageSubDataEXT (NEVER, NEVER) ["GL_EXT_copy_image"]
        glCopyImageSubDataOES (NEVER, NEVER) ["GL_OES_copy_image"]
    }
    glCopyMultiTexImage1DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32) -> () {
        glCopyMultiTexImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyMultiTexImage2DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: i32) -> () {
        glCopyMultiTexImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyNamedBufferSubData(a: u32, b: u32, c: isize, d: isize, e: isize) -> () {
        glCopyNamedBufferSubData (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCopyPixels(a: i32, b: i32, c: i32, d: i32, e: u32) -> () {
        glCopyPixels (110, NEVER) []
    }
    glCopyTexImage1D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32) -> () {
        glCopyTexImage1D (110, NEVER) []
        glCopyTexImage1DEXT (NEVER, NEVER) ["GL_EXT_copy_texture"]
    }
    glCopyTexImage2D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: i32) -> () {
        glCopyTexImage2D (110, 100) []
        glCopyTexImage2DEXT (NEVER, NEVER) ["GL_EXT_copy_texture"]
    }
    glCopyTexSubImage1D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32) -> () {
        glCopyTexSubImage1D (110, NEVER) []
        glCopyTexSubImage1DEXT (NEVER, NEVER) ["GL_EXT_copy_texture"]
    }
    glCopyTexSubImage2D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32) -> () {
        glCopyTexSubImage2D (110, 100) []
        glCopyTexSubImage2DEXT (NEVER, NEVER) ["GL_EXT_copy_texture"]
    }
    glCopyTexSubImage3D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32) -> () {
        glCopyTexSubImage3D (110, 300) []
        glCopyTexSubImage3DEXT (NEVER, NEVER) ["GL_EXT_copy_texture"]
    }
    glCopyTextureImage1DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32) -> () {
        glCopyTextureImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyTextureImage2DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: i32, i: i32) -> () {
        glCopyTextureImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyTextureSubImage1DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32) -> () {
        glCopyTextureSubImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyTextureSubImage2DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32) -> () {
        glCopyTextureSubImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCopyTextureSubImage3DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32, j: i32) -> () {
        glCopyTextureSubImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glCoverFillPathInstancedNV(a: i32, b: u32, c: *const c_void, d: u32, e: u32, f: u32, g: *const f32) -> () {
        glCoverFillPathInstancedNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glCoverFillPathNV(a: u32, b: u32) -> () {
        glCoverFillPathNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glCoverStrokePathInstancedNV(a: i32, b: u32, c: *const c_void, d: u32, e: u32, f: u32, g: *const f32) -> () {
        glCoverStrokePathInstancedNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glCoverStrokePathNV(a: u32, b: u32) -> () {
        glCoverStrokePathNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glCreateBuffers(a: i32, b: *mut u32) -> () {
        glCreateBuffers (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCreateProgram() -> u32 {
        glCreateProgram (110, 100) []
        glCreateProgramObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glCreateProgramPipelines(a: i32, b: *mut u32) -> () {
        glCreateProgramPipelines (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCreateRenderbuffers(a: i32, b: *mut u32) -> () {
        glCreateRenderbuffers (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCreateShader(a: u32) -> u32 {
        glCreateShader (110, 100) []
        glCreateShaderObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glCreateShaderProgramEXT(a: u32, b: *const c_char) -> u32 {
        glCreateShaderProgramEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glCreateShaderProgramv(a: u32, b: i32, c: *const *const c_char) -> u32 {
        glCreateShaderProgramv (410, 310) ["GL_ARB_separate_shader_objects"]
    }
    glCreateShaderProgramvEXT(a: u32, b: i32, c: *const *const c_char) -> u32 {
        glCreateShaderProgramvEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glCreateTextures(a: u32, b: i32, c: *mut u32) -> () {
        glCreateTextures (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glCreateVertexArrays(a: i32, b: *mut u32) -> () {
        glCreateVertexArrays (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glDeleteBuffers(a: i32, b: *const u32) -> () {
        glDeleteBuffers (110, 100) []
        glDeleteBuffersARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glDeleteFramebuffers(a: i32, b: *const u32) -> () {
        glDeleteFramebuffers (130, 100) ["GL_ARB_framebuffer_object"]
        glDeleteFramebuffersEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glDeleteLists(a: u32, b: i32) -> () {
        glDeleteLists (110, NEVER) []
    }
    glDeleteObjectARB(a: u32) -> () {
        glDeleteObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glDeleteOcclusionQueriesNV(a: i32, b: *const u32) -> () {
        glDeleteOcclusionQueriesNV (NEVER, NEVER) ["GL_NV_occlusion_query"]
    }
    glDeleteProgram(a: u32) -> () {
        glDeleteProgram (110, 100) []
    }
    glDeleteProgramPipelines(a: i32, b: *const u32) -> () {
        glDeleteProgramPipelines (410, 310) ["GL_ARB_separate_shader_objects"]
        glDeleteProgramPipelinesEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glDeleteQueries(a: i32, b: *const u32) -> () {
        glDeleteQueries (110, 300) []
        glDeleteQueriesARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glDeleteQueriesEXT(a: i32, b: *const u32) -> () {
        glDeleteQueriesEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query", "GL_EXT_occlusion_query_boolean"]
    }
    glDeleteRenderbuffers(a: i32, b: *const u32) -> () {
        glDeleteRenderbuffers (130, 100) ["GL_ARB_framebuffer_object"]
        glDeleteRenderbuffersEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glDeleteSamplers(a: i32, b: *const u32) -> () {
        glDeleteSamplers (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glDeleteShader(a: u32) -> () {
        glDeleteShader (110, 100) []
    }
    glDeleteSync(a: *mut c_void) -> () {
        glDeleteSync (150, 300) ["GL_ARB_sync"]
        glDeleteSyncAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
    glDeleteTextures(a: i32, b: *const u32) -> () {
        glDeleteTextures (110, 100) []
    }
    glDeleteTexturesEXT(a: i32, b: *const u32) -> () {
        glDeleteTexturesEXT (NEVER, NEVER) ["GL_EXT_texture_object"]
    }
    glDeleteTransformFeedbacks(a: i32, b: *const u32) -> () {
        glDeleteTransformFeedbacks (400, 300) ["GL_ARB_transform_feedback2"]
        glDeleteTransformFeedbacksNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glDeleteVertexArrays(a: i32, b: *const u32) -> () {
        glDeleteVertexArrays (130, 300) ["GL_ARB_vertex_array_object"]
        glDeleteVertexArraysAPPLE (NEVER, NEVER) ["GL_APPLE_vertex_array_object"]
        glDeleteVertexArraysOES (NEVER, NEVER) ["GL_OES_vertex_array_object"]
    }
    glDepthFunc(a: u32) -> () {
        glDepthFunc (110, 100) []
    }
    glDepthMask(a: u8) -> () {
        glDepthMask (110, 100) []
    }
    glDepthRange(a: f64, b: f64) -> () {
        glDepthRange (110, NEVER) []
    }
    glDepthRangeArrayv(a: u32, b: i32, c: *const f64) -> () {
        glDepthRangeArrayv (410, NEVER) ["GL_ARB_viewport_array"]
    }
    glDepthRangeIndexed(a: u32, b: f64, c: f64) -> () {
        glDepthRangeIndexed (410, NEVER) ["GL_ARB_viewport_array"]
    }
    glDepthRangef(a: f32, b: f32) -> () {
        glDepthRangef (410, 100) ["GL_ARB_ES2_compatibility"]
        glDepthRangefOES (NEVER, NEVER) ["GL_OES_single_precision"]
    }
    glDetachShader(a: u32, b: u32) -> () {
        glDetachShader (110, 100) []
        glDetachObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glDisable(a: u32) -> () {
        glDisable (110, 100) []
    }
    glDisableClientState(a: u32) -> () {
        glDisableClientState (110, NEVER) []
    }
    glDisableVertexArrayAttrib(a: u32, b: u32) -> () {
        glDisableVertexArrayAttrib (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glDisableVertexArrayAttribEXT(a: u32, b: u32) -> () {
        glDisableVertexArrayAttribEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glDisableVertexArrayEXT(a: u32, b: u32) -> () {
        glDisableVertexArrayEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glDisableVertexAttribArray(a: u32) -> () {
        glDisableVertexAttribArray (110, 100) []
        glDisableVertexAttribArrayARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glDisablei(a: u32, b: u32) -> () {
        glDisablei (130, 320) []
        glDisableIndexedEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_draw_buffers2"]
        glDisableiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glDisableiNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glDisableiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed", "GL_OES_viewport_array"]
    }
    glDispatchCompute(a: u32, b: u32, c: u32) -> () {
        glDispatchCompute (430, 310) ["GL_ARB_compute_shader"]
    }
    glDispatchComputeGroupSizeARB(a: u32, b: u32, c: u32, d: u32, e: u32, f: u32) -> () {
        glDispatchComputeGroupSizeARB (NEVER, NEVER) ["GL_ARB_compute_variable_group_size"]
    }
    glDispatchComputeIndirect(a: isize) -> () {
        glDispatchComputeIndirect (430, 310) ["GL_ARB_compute_shader"]
    }
    glDrawArrays(a: u32, b: i32, c: i32) -> () {
        glDrawArrays (110, 100) []
        glDrawArraysEXT (NEVER, NEVER) ["GL_EXT_vertex_array"]
    }
    glDrawArraysIndirect(a: u32, b: *const c_void) -> () {
        glDrawArraysIndirect (400, 310) ["GL_ARB_draw_indirect"]
    }
    glDrawArraysInstanced(a: u32, b: i32, c: i32, d: i32) -> () {
        glDrawArraysInstanced (140, 300) []
        glDrawArraysInstancedANGLE (NEVER, NEVER) ["GL_ANGLE_instanced_arrays"]
        glDrawArraysInstancedARB (NEVER, NEVER) ["GL_ARB_draw_instanced"]
        glDrawArraysInstancedEXT (NEVER, NEVER) ["GL_EXT_draw_instanced", "GL_EXT_instanced_arrays"]
        glDrawArraysInstancedNV (NEVER, NEVER) ["GL_NV_draw_instanced"]
    }
    glDrawArraysInstancedBaseInstance(a: u32, b: i32, c: i32, d: i32, e: u32) -> () {
        glDrawArraysInstancedBaseInstance (420, NEVER) ["GL_ARB_base_instance"]
        glDrawArraysInstancedBaseInstanceANGLE (NEVER, NEVER) []
        glDrawArraysInstancedBaseInstanceEXT (NEVER, NEVER) ["GL_EXT_base_instance"]
    }
    glDrawBuffer(a: u32) -> () {
        glDrawBuffer (110, NEVER) []
    }
    glDrawBuffers(a: i32, b: *const u32) -> () {
        glDrawBuffers (110, 300) []
        glDrawBuffersARB (NEVER, NEVER) ["GL_ARB_draw_buffers"]
        glDrawBuffersATI (NEVER, NEVER) ["GL_ATI_draw_buffers"]
        glDrawBuffersEXT (NEVER, NEVER) ["GL_EXT_draw_buffers"]
    }
    glDrawBuffersIndexedEXT(a: i32, b: *const u32, c: *const i32) -> () {
        glDrawBuffersIndexedEXT (NEVER, NEVER) ["GL_EXT_multiview_draw_buffers"]
    }
    glDrawBuffersNV(a: i32, b: *const u32) -> () {
        glDrawBuffersNV (NEVER, NEVER) ["GL_NV_draw_buffers"]
    }
    glDrawCommandsAddressNV(a: u32, b: *const u64, c: *const i32, d: u32) -> () {
        glDrawCommandsAddressNV (NEVER, NEVER) ["GL_NV_command_list"]
    }
    glDrawCommandsNV(a: u32, b: u32, c: *const isize, d: *const i32, e: u32) -> () {
        glDrawCommandsNV (NEVER, NEVER) ["GL_NV_command_list"]
    }
    glDrawCommandsStatesAddressNV(a: *const u64, b: *const i32, c: *const u32, d: *const u32, e: u32) -> () {
        glDrawCommandsStatesAddressNV (NEVER, NEVER) ["GL_NV_command_list"]
    }
    glDrawCommandsStatesNV(a: u32, b: *const isize, c: *const i32, d: *const u32, e: *const u32, f: u32) -> () {
        glDrawCommandsStatesNV (NEVER, NEVER) ["GL_NV_command_list"]
    }
    glDrawElementArrayAPPLE(a: u32, b: i32, c: i32) -> () {
        glDrawElementArrayAPPLE (NEVER, NEVER) ["GL_APPLE_element_array"]
    }
    glDrawElementArrayATI(a: u32, b: i32) -> () {
        glDrawElementArrayATI (NEVER, NEVER) ["GL_ATI_element_array"]
    }
    glDrawElements(a: u32, b: i32, c: u32, d: *const c_void) -> () {
        glDrawElements (110, 100) []
    }
    glDrawElementsBaseVertex(a: u32, b: i32, c: u32, d: *const c_void, e: i32) -> () {
        glDrawElementsBaseVertex (150, 320) ["GL_ARB_draw_elements_base_vertex"]
        glDrawElementsBaseVertexEXT (NEVER, NEVER) ["GL_EXT_draw_elements_base_vertex"]
        glDrawElementsBaseVertexOES (NEVER, NEVER) ["GL_OES_draw_elements_base_vertex"]
    }
    glDrawElementsIndirect(a: u32, b: u32, c: *const c_void) -> () {
        glDrawElementsIndirect (400, 310) ["GL_ARB_draw_indirect"]
    }
    glDrawElementsInstanced(a: u32, b: i32, c: u32, d: *const c_void, e: i32) -> () {
        glDrawElementsInstanced (140, 300) []
        glDrawElementsInstancedANGLE (NEVER, NEVER) ["GL_ANGLE_instanced_arrays"]
        glDrawElementsInstancedARB (NEVER, NEVER) ["GL_ARB_draw_instanced"]
        glDrawElementsInstancedEXT (NEVER, NEVER) ["GL_EXT_draw_instanced", "GL_EXT_instanced_arrays"]
        glDrawElementsInstancedNV (NEVER, NEVER) ["GL_NV_draw_instanced"]
    }
    glDrawElementsInstancedBaseInstance(a: u32, b: i32, c: u32, d: *const c_void, e: i32, f: u32) -> () {
        glDrawElementsInstancedBaseInstance (420, NEVER) ["GL_ARB_base_instance"]
        glDrawElementsInstancedBaseInstanceEXT (NEVER, NEVER) ["GL_EXT_base_instance"]
    }
    glDrawElementsInstancedBaseVertex(a: u32, b: i32, c: u32, d: *const c_void, e: i32, f: i32) -> () {
        glDrawElementsInstancedBaseVertex (150, 320) ["GL_ARB_draw_elements_base_vertex"]
        glDrawElementsInstancedBaseVertexEXT (NEVER, NEVER) ["GL_EXT_draw_elements_base_vertex"]
        glDrawElementsInstancedBaseVertexOES (NEVER, NEVER) ["GL_OES_draw_elements_base_vertex"]
    }
    glDrawElementsInstancedBaseVertexBaseInstance(a: u32, b: i32, c: u32, d: *const c_void, e: i32, f: i32, g: u32) -> () {
        glDrawElementsInstancedBaseVertexBaseInstance (420, NEVER) ["GL_ARB_base_instance"]
        glDrawElementsInstancedBaseVertexBaseInstanceANGLE (NEVER, NEVER) []
        glDrawElementsInstancedBaseVertexBaseInstanceEXT (NEVER, NEVER) ["GL_EXT_base_instance"]
    }
    glDrawMeshArraysSUN(a: u32, b: i32, c: i32, d: i32) -> () {
        glDrawMeshArraysSUN (NEVER, NEVER) ["GL_SUN_mesh_array"]
    }
    glDrawMeshTasksIndirectNV(a: isize) -> () {
        glDrawMeshTasksIndirectNV (NEVER, NEVER) ["GL_NV_mesh_shader"]
    }
    glDrawMeshTasksNV(a: u32, b: u32) -> () {
        glDrawMeshTasksNV (NEVER, NEVER) ["GL_NV_mesh_shader"]
    }
    glDrawPixels(a: i32, b: i32, c: u32, d: u32, e: *const c_void) -> () {
        glDrawPixels (110, NEVER) []
    }
    glDrawRangeElementArrayAPPLE(a: u32, b: u32, c: u32, d: i32, e: i32) -> () {
        glDrawRangeElementArrayAPPLE (NEVER, NEVER) ["GL_APPLE_element_array"]
    }
    glDrawRangeElementArrayATI(a: u32, b: u32, c: u32, d: i32) -> () {
        glDrawRangeElementArrayATI (NEVER, NEVER) ["GL_ATI_element_array"]
    }
    glDrawRangeElements(a: u32, b: u32, c: u32, d: i32, e: u32, f: *const c_void) -> () {
        glDrawRangeElements (110, 300) []
        glDrawRangeElementsEXT (NEVER, NEVER) ["GL_EXT_draw_range_elements"]
    }
    glDrawRangeElementsBaseVertex(a: u32, b: u32, c: u32, d: i32, e: u32, f: *const c_void, g: i32) -> () {
        glDrawRangeElementsBaseVertex (150, 320) ["GL_ARB_draw_elements_base_vertex"]
        glDrawRangeElementsBaseVertexEXT (NEVER, NEVER) ["GL_EXT_draw_elements_base_vertex"]
        glDrawRangeElementsBaseVertexOES (NEVER, NEVER) ["GL_OES_draw_elements_base_vertex"]
    }
    glDrawTextureNV(a: u32, b: u32, c: f32, d: f32, e: f32, f: f32, g: f32, h: f32, i: f32, j: f32, k: f32) -> () {
        glDrawTextureNV (NEVER, NEVER) ["GL_NV_draw_texture"]
    }
    glDrawTransformFeedback(a: u32, b: u32) -> () {
        glDrawTransformFeedback (400, NEVER) ["GL_ARB_transform_feedback2"]
        glDrawTransformFeedbackEXT (NEVER, NEVER) ["GL_EXT_draw_transform_feedback"]
        glDrawTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glDrawTransformFeedbackInstanced(a: u32, b: u32, c: i32) -> () {
        glDrawTransformFeedbackInstanced (420, NEVER) ["GL_ARB_transform_feedback_instanced"]
        glDrawTransformFeedbackInstancedEXT (NEVER, NEVER) ["GL_EXT_draw_transform_feedback"]
    }
    glDrawTransformFeedbackStream(a: u32, b: u32, c: u32) -> () {
        glDrawTransformFeedbackStream (400, NEVER) ["GL_ARB_transform_feedback3"]
    }
    glDrawTransformFeedbackStreamInstanced(a: u32, b: u32, c: u32, d: i32) -> () {
        glDrawTransformFeedbackStreamInstanced (420, NEVER) ["GL_ARB_transform_feedback_instanced"]
    }
    glDrawVkImageNV(a: u64, b: u32, c: f32, d: f32, e: f32, f: f32, g: f32, h: f32, i: f32, j: f32, k: f32) -> () {
        glDrawVkImageNV (NEVER, NEVER) ["GL_NV_draw_vulkan_image"]
    }
    glEGLImageTargetRenderbufferStorageOES(a: u32, b: *mut c_void) -> () {
        glEGLImageTargetRenderbufferStorageOES (NEVER, NEVER) ["GL_OES_EGL_image"]
    }
    glEGLImageTargetTexStorageEXT(a: u32, b: *mut c_void, c: *const i32) -> () {
        glEGLImageTargetTexStorageEXT (NEVER, NEVER) ["GL_EXT_EGL_image_storage"]
    }
    glEGLImageTargetTexture2DOES(a: u32, b: *mut c_void) -> () {
        glEGLImageTargetTexture2DOES (NEVER, NEVER) ["GL_OES_EGL_image"]
    }
    glEGLImageTargetTextureStorageEXT(a: u32, b: *mut c_void, c: *const i32) -> () {
        glEGLImageTargetTextureStorageEXT (NEVER, NEVER) ["GL_EXT_EGL_image_storage"]
    }
    glEnable(a: u32) -> () {
        glEnable (110, 100) []
    }
    glEnableClientState(a: u32) -> () {
        glEnableClientState (110, NEVER) []
    }
    glEnableVertexArrayAttrib(a: u32, b: u32) -> () {
        glEnableVertexArrayAttrib (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glEnableVertexArrayAttribEXT(a: u32, b: u32) -> () {
        glEnableVertexArrayAttribEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glEnableVertexArrayEXT(a: u32, b: u32) -> () {
        glEnableVertexArrayEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glEnableVertexAttribArray(a: u32) -> () {
        glEnableVertexAttribArray (110, 100) []
        glEnableVertexAttribArrayARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glEnablei(a: u32, b: u32) -> () {
        glEnablei (130, 320) []
        glEnableIndexedEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_draw_buffers2"]
        glEnableiEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glEnableiNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glEnableiOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed", "GL_OES_viewport_array"]
    }
    glEnd() -> () {
        glEnd (110, NEVER) []
    }
    glEndConditionalRender() -> () {
        glEndConditionalRender (130, NEVER) []
        glEndConditionalRenderNV (NEVER, NEVER) ["GL_NV_conditional_render"]
        glEndConditionalRenderNVX (NEVER, NEVER) ["GL_NVX_conditional_render"]
    }
    glEndList() -> () {
        glEndList (110, NEVER) []
    }
    glEndOcclusionQueryNV() -> () {
        glEndOcclusionQueryNV (NEVER, NEVER) ["GL_NV_occlusion_query"]
    }
    glEndQuery(a: u32) -> () {
        glEndQuery (110, 300) []
        glEndQueryARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glEndQueryEXT(a: u32) -> () {
        glEndQueryEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query", "GL_EXT_occlusion_query_boolean"]
    }
    glEndQueryIndexed(a: u32, b: u32) -> () {
        glEndQueryIndexed (400, NEVER) ["GL_ARB_transform_feedback3"]
    }
    glEndTransformFeedback() -> () {
        glEndTransformFeedback (130, 300) []
        glEndTransformFeedbackEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
        glEndTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glEvalMapsNV(a: u32, b: u32) -> () {
        glEvalMapsNV (NEVER, NEVER) ["GL_NV_evaluators"]
    }
    glEvalMesh1(a: u32, b: i32, c: i32) -> () {
        glEvalMesh1 (110, NEVER) []
    }
    glEvalMesh2(a: u32, b: i32, c: i32, d: i32, e: i32) -> () {
        glEvalMesh2 (110, NEVER) []
    }
    glFenceSync(a: u32, b: u32) -> *mut c_void {
        glFenceSync (150, 300) ["GL_ARB_sync"]
        glFenceSyncAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
    glFinish() -> () {
        glFinish (110, 100) []
    }
    glFlushMappedBufferRange(a: u32, b: isize, c: isize) -> () {
        glFlushMappedBufferRange (130, 300) ["GL_ARB_map_buffer_range"]
        glFlushMappedBufferRangeAPPLE (NEVER, NEVER) ["GL_APPLE_flush_buffer_range"]
        glFlushMappedBufferRangeEXT (NEVER, NEVER) ["GL_EXT_map_buffer_range"]
    }
    glFramebufferDrawBufferEXT(a: u32, b: u32) -> () {
        glFramebufferDrawBufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glFramebufferDrawBuffersEXT(a: u32, b: i32, c: *const u32) -> () {
        glFramebufferDrawBuffersEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glFramebufferFetchBarrierEXT() -> () {
        glFramebufferFetchBarrierEXT (NEVER, NEVER) ["GL_EXT_shader_framebuffer_fetch_non_coherent"]
    }
    glFramebufferParameteri(a: u32, b: u32, c: i32) -> () {
        glFramebufferParameteri (430, 310) ["GL_ARB_framebuffer_no_attachments"]
    }
    glFramebufferParameteriMESA(a: u32, b: u32, c: i32) -> () {
        glFramebufferParameteriMESA (NEVER, NEVER) ["GL_MESA_framebuffer_flip_y"]
    }
    glFramebufferReadBufferEXT(a: u32, b: u32) -> () {
        glFramebufferReadBufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glFramebufferRenderbuffer(a: u32, b: u32, c: u32, d: u32) -> () {
        glFramebufferRenderbuffer (130, 100) ["GL_ARB_framebuffer_object"]
        glFramebufferRenderbufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glFramebufferTexture(a: u32, b: u32, c: u32, d: i32) -> () {
        glFramebufferTexture (150, 320) []
        glFramebufferTextureARB (NEVER, NEVER) ["GL_ARB_geometry_shader4"]
        glFramebufferTextureEXT (NEVER, NEVER) ["GL_EXT_geometry_shader", "GL_NV_geometry_program4"]
        glFramebufferTextureOES (NEVER, NEVER) ["GL_OES_geometry_shader"]
    }
    glFramebufferTexture1D(a: u32, b: u32, c: u32, d: u32, e: i32) -> () {
        glFramebufferTexture1D (130, NEVER) ["GL_ARB_framebuffer_object"]
        glFramebufferTexture1DEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glFramebufferTexture2D(a: u32, b: u32, c: u32, d: u32, e: i32) -> () {
        glFramebufferTexture2D (130, 100) ["GL_ARB_framebuffer_object"]
        glFramebufferTexture2DEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glFramebufferTexture2DDownsampleIMG(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32, g: i32) -> () {
        glFramebufferTexture2DDownsampleIMG (NEVER, NEVER) ["GL_IMG_framebuffer_downsample"]
    }
    glFramebufferTexture2DMultisampleEXT(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32) -> () {
        glFramebufferTexture2DMultisampleEXT (NEVER, NEVER) ["GL_EXT_multisampled_render_to_texture"]
    }
    glFramebufferTexture2DMultisampleIMG(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32) -> () {
        glFramebufferTexture2DMultisampleIMG (NEVER, NEVER) ["GL_IMG_multisampled_render_to_texture"]
    }
    glFramebufferTexture3D(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32) -> () {
        glFramebufferTexture3D (130, NEVER) ["GL_ARB_framebuffer_object"]
        glFramebufferTexture3DEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glFramebufferTexture3DOES(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32) -> () {
        glFramebufferTexture3DOES (NEVER, NEVER) ["GL_OES_texture_3D"]
    }
    glFramebufferTextureFaceARB(a: u32, b: u32, c: u32, d: i32, e: u32) -> () {
        glFramebufferTextureFaceARB (NEVER, NEVER) ["GL_ARB_geometry_shader4"]
        glFramebufferTextureFaceEXT (NEVER, NEVER) ["GL_NV_geometry_program4"]
    }
    glFramebufferTextureLayer(a: u32, b: u32, c: u32, d: i32, e: i32) -> () {
        glFramebufferTextureLayer (130, 300) ["GL_ARB_framebuffer_object"]
        glFramebufferTextureLayerARB (NEVER, NEVER) ["GL_ARB_geometry_shader4"]
        glFramebufferTextureLayerEXT (NEVER, NEVER) ["GL_EXT_texture_array", "GL_NV_geometry_program4"]
    }
    glFramebufferTextureLayerDownsampleIMG(a: u32, b: u32, c: u32, d: i32, e: i32, f: i32, g: i32) -> () {
        glFramebufferTextureLayerDownsampleIMG (NEVER, NEVER) ["GL_IMG_framebuffer_downsample"]
    }
    glFramebufferTextureMultisampleMultiviewOVR(a: u32, b: u32, c: u32, d: i32, e: i32, f: i32, g: i32) -> () {
        glFramebufferTextureMultisampleMultiviewOVR (NEVER, NEVER) ["GL_OVR_multiview_multisampled_render_to_texture"]
    }
    glFramebufferTextureMultiviewOVR(a: u32, b: u32, c: u32, d: i32, e: i32, f: i32) -> () {
        glFramebufferTextureMultiviewOVR (NEVER, NEVER) ["GL_OVR_multiview"]
    }
    glGenBuffers(a: i32, b: *mut u32) -> () {
        glGenBuffers (110, 100) []
        glGenBuffersARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glGenFramebuffers(a: i32, b: *mut u32) -> () {
        glGenFramebuffers (130, 100) ["GL_ARB_framebuffer_object"]
        glGenFramebuffersEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glGenProgramPipelines(a: i32, b: *mut u32) -> () {
        glGenProgramPipelines (410, 310) ["GL_ARB_separate_shader_objects"]
        glGenProgramPipelinesEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glGenQueries(a: i32, b: *mut u32) -> () {
        glGenQueries (110, 300) []
        glGenQueriesARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glGenRenderbuffers(a: i32, b: *mut u32) -> () {
        glGenRenderbuffers (130, 100) ["GL_ARB_framebuffer_object"]
        glGenRenderbuffersEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glGenSamplers(a: i32, b: *mut u32) -> () {
        glGenSamplers (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glGenTextures(a: i32, b: *mut u32) -> () {
        glGenTextures (110, 100) []
    }
    glGenVertexArrays(a: i32, b: *mut u32) -> () {
        glGenVertexArrays (130, 300) ["GL_ARB_vertex_array_object"]
        glGenVertexArraysAPPLE (NEVER, NEVER) ["GL_APPLE_vertex_array_object"]
        glGenVertexArraysOES (NEVER, NEVER) ["GL_OES_vertex_array_object"]
    }
    glGenerateMipmap(a: u32) -> () {
        glGenerateMipmap (130, 100) ["GL_ARB_framebuffer_object"]
        glGenerateMipmapEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glGenerateMultiTexMipmapEXT(a: u32, b: u32) -> () {
        glGenerateMultiTexMipmapEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glGenerateTextureMipmap(a: u32) -> () {
        glGenerateTextureMipmap (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGenerateTextureMipmapEXT(a: u32, b: u32) -> () {
        glGenerateTextureMipmapEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glGetActiveAtomicCounterBufferiv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetActiveAtomicCounterBufferiv (420, NEVER) ["GL_ARB_shader_atomic_counters"]
    }
    glGetActiveAttrib(a: u32, b: u32, c: i32, d: *mut i32, e: *mut i32, f: *mut u32, g: *mut c_char) -> () {
        glGetActiveAttrib (110, 100) []
        glGetActiveAttribARB (NEVER, NEVER) ["GL_ARB_vertex_shader"]
    }
    glGetActiveSubroutineName(a: u32, b: u32, c: u32, d: i32, e: *mut i32, f: *mut c_char) -> () {
        glGetActiveSubroutineName (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetActiveSubroutineUniformName(a: u32, b: u32, c: u32, d: i32, e: *mut i32, f: *mut c_char) -> () {
        glGetActiveSubroutineUniformName (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetActiveSubroutineUniformiv(a: u32, b: u32, c: u32, d: u32, e: *mut i32) -> () {
        glGetActiveSubroutineUniformiv (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetActiveUniform(a: u32, b: u32, c: i32, d: *mut i32, e: *mut i32, f: *mut u32, g: *mut c_char) -> () {
        glGetActiveUniform (110, 100) []
        glGetActiveUniformARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetActiveUniformBlockName(a: u32, b: u32, c: i32, d: *mut i32, e: *mut c_char) -> () {
        glGetActiveUniformBlockName (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glGetActiveUniformBlockiv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetActiveUniformBlockiv (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glGetActiveUniformName(a: u32, b: u32, c: i32, d: *mut i32, e: *mut c_char) -> () {
        glGetActiveUniformName (140, NEVER) ["GL_ARB_uniform_buffer_object"]
    }
    glGetActiveUniformsiv(a: u32, b: i32, c: *const u32, d: u32, e: *mut i32) -> () {
        glGetActiveUniformsiv (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glGetActiveVaryingNV(a: u32, b: u32, c: i32, d: *mut i32, e: *mut i32, f: *mut u32, g: *mut c_char) -> () {
        glGetActiveVaryingNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glGetAttachedShaders(a: u32, b: i32, c: *mut i32, d: *mut u32) -> () {
        glGetAttachedShaders (110, 100) []
    }
    glGetAttribLocation(a: u32, b: *const c_char) -> i32 {
        glGetAttribLocation (110, 100) []
        glGetAttribLocationARB (NEVER, NEVER) ["GL_ARB_vertex_shader"]
    }
    glGetBooleani_v(a: u32, b: u32, c: *mut u8) -> () {
        glGetBooleani_v (130, 310) []
        glGetBooleanIndexedvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_draw_buffers2"]
    }
    glGetBooleanv(a: u32, b: *mut u8) -> () {
        glGetBooleanv (110, 100) []
    }
    glGetBufferParameteri64v(a: u32, b: u32, c: *mut i64) -> () {
        glGetBufferParameteri64v (150, 300) []
    }
    glGetBufferParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetBufferParameteriv (110, 100) []
        glGetBufferParameterivARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glGetBufferPointerv(a: u32, b: u32, c: *mut *mut c_void) -> () {
        glGetBufferPointerv (110, 300) []
        glGetBufferPointervARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
        glGetBufferPointervOES (NEVER, NEVER) ["GL_OES_mapbuffer"]
    }
    glGetBufferSubData(a: u32, b: isize, c: isize, d: *mut c_void) -> () {
        glGetBufferSubData (110, NEVER) []
        glGetBufferSubDataARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glGetCompressedTexImage(a: u32, b: i32, c: *mut c_void) -> () {
        glGetCompressedTexImage (110, NEVER) []
        glGetCompressedTexImageARB (NEVER, NEVER) ["GL_ARB_texture_compression"]
    }
    glGetDoublei_v(a: u32, b: u32, c: *mut f64) -> () {
        glGetDoublei_v (410, NEVER) ["GL_ARB_viewport_array"]
        glGetDoubleIndexedvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
        glGetDoublei_vEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glGetDoublev(a: u32, b: *mut f64) -> () {
        glGetDoublev (110, NEVER) []
    }
    glGetError() -> u32 {
        glGetError (110, 100) []
    }
    glGetFloati_v(a: u32, b: u32, c: *mut f32) -> () {
        glGetFloati_v (410, NEVER) ["GL_ARB_viewport_array"]
        glGetFloatIndexedvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
        glGetFloati_vEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
        glGetFloati_vNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glGetFloati_vOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glGetFloatv(a: u32, b: *mut f32) -> () {
        glGetFloatv (110, 100) []
    }
    glGetFragDataIndex(a: u32, b: *const c_char) -> i32 {
        glGetFragDataIndex (330, NEVER) ["GL_ARB_blend_func_extended"]
        glGetFragDataIndexEXT (NEVER, NEVER) ["GL_EXT_blend_func_extended"]
    }
    glGetFragDataLocation(a: u32, b: *const c_char) -> i32 {
        glGetFragDataLocation (130, 300) []
        glGetFragDataLocationEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glGetFramebufferAttachmentParameteriv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetFramebufferAttachmentParameteriv (130, 100) ["GL_ARB_framebuffer_object"]
        glGetFramebufferAttachmentParameterivEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glGetFramebufferParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetFramebufferParameteriv (430, 310) ["GL_ARB_framebuffer_no_attachments"]
    }
    glGetInfoLogARB(a: u32, b: i32, c: *mut i32, d: *mut c_char) -> () {
        glGetInfoLogARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetInteger64i_v(a: u32, b: u32, c: *mut i64) -> () {
        glGetInteger64i_v (150, 300) []
    }
    glGetInteger64v(a: u32, b: *mut i64) -> () {
        glGetInteger64v (150, 300) ["GL_ARB_sync"]
        glGetInteger64vAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
        glGetInteger64vEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query"]
    }
    glGetIntegeri_v(a: u32, b: u32, c: *mut i32) -> () {
        glGetIntegeri_v (130, 300) ["GL_ARB_uniform_buffer_object"]
        glGetIntegerIndexedvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_draw_buffers2"]
    }
    glGetIntegerv(a: u32, b: *mut i32) -> () {
        glGetIntegerv (110, 100) []
    }
    glGetMultisamplefv(a: u32, b: u32, c: *mut f32) -> () {
        glGetMultisamplefv (150, 310) ["GL_ARB_texture_multisample"]
        glGetMultisamplefvNV (NEVER, NEVER) ["GL_NV_explicit_multisample"]
    }
    glGetNamedFramebufferAttachmentParameteriv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetNamedFramebufferAttachmentParameteriv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetNamedFramebufferParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetNamedFramebufferParameteriv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetObjectParameterfvARB(a: u32, b: u32, c: *mut f32) -> () {
        glGetObjectParameterfvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetObjectParameterivARB(a: u32, b: u32, c: *mut i32) -> () {
        glGetObjectParameterivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetProgramBinary(a: u32, b: i32, c: *mut i32, d: *mut u32, e: *mut c_void) -> () {
        glGetProgramBinary (410, 300) ["GL_ARB_get_program_binary"]
        glGetProgramBinaryOES (NEVER, NEVER) ["GL_OES_get_program_binary"]
    }
    glGetProgramInfoLog(a: u32, b: i32, c: *mut i32, d: *mut c_char) -> () {
        glGetProgramInfoLog (110, 100) []
    }
    glGetProgramInterfaceiv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetProgramInterfaceiv (430, 310) ["GL_ARB_program_interface_query"]
    }
    glGetProgramPipelineInfoLog(a: u32, b: i32, c: *mut i32, d: *mut c_char) -> () {
        glGetProgramPipelineInfoLog (410, 310) ["GL_ARB_separate_shader_objects"]
        glGetProgramPipelineInfoLogEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glGetProgramPipelineiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetProgramPipelineiv (410, 310) ["GL_ARB_separate_shader_objects"]
        glGetProgramPipelineivEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glGetProgramResourceIndex(a: u32, b: u32, c: *const c_char) -> u32 {
        glGetProgramResourceIndex (430, 310) ["GL_ARB_program_interface_query"]
    }
    glGetProgramResourceLocation(a: u32, b: u32, c: *const c_char) -> i32 {
        glGetProgramResourceLocation (430, 310) ["GL_ARB_program_interface_query"]
    }
    glGetProgramResourceLocationIndex(a: u32, b: u32, c: *const c_char) -> i32 {
        glGetProgramResourceLocationIndex (430, NEVER) ["GL_ARB_program_interface_query"]
    }
    glGetProgramResourceLocationIndexEXT(a: u32, b: u32, c: *const c_char) -> i32 {
        glGetProgramResourceLocationIndexEXT (NEVER, NEVER) ["GL_EXT_blend_func_extended"]
    }
    glGetProgramResourceName(a: u32, b: u32, c: u32, d: i32, e: *mut i32, f: *mut c_char) -> () {
        glGetProgramResourceName (430, 310) ["GL_ARB_program_interface_query"]
    }
    glGetProgramResourcefvNV(a: u32, b: u32, c: u32, d: i32, e: *const u32, f: i32, g: *mut i32, h: *mut f32) -> () {
        glGetProgramResourcefvNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glGetProgramResourceiv(a: u32, b: u32, c: u32, d: i32, e: *const u32, f: i32, g: *mut i32, h: *mut i32) -> () {
        glGetProgramResourceiv (430, 310) ["GL_ARB_program_interface_query"]
    }
    glGetProgramStageiv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetProgramStageiv (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetProgramiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetProgramiv (110, 100) []
    }
    glGetQueryBufferObjecti64v(a: u32, b: u32, c: u32, d: isize) -> () {
        glGetQueryBufferObjecti64v (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetQueryBufferObjectiv(a: u32, b: u32, c: u32, d: isize) -> () {
        glGetQueryBufferObjectiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetQueryBufferObjectui64v(a: u32, b: u32, c: u32, d: isize) -> () {
        glGetQueryBufferObjectui64v (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetQueryBufferObjectuiv(a: u32, b: u32, c: u32, d: isize) -> () {
        glGetQueryBufferObjectuiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glGetQueryIndexediv(a: u32, b: u32, c: u32, d: *mut i32) -> () {
        glGetQueryIndexediv (400, NEVER) ["GL_ARB_transform_feedback3"]
    }
    glGetQueryObjecti64v(a: u32, b: u32, c: *mut i64) -> () {
        glGetQueryObjecti64v (330, NEVER) ["GL_ARB_timer_query"]
        glGetQueryObjecti64vEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query", "GL_EXT_timer_query"]
    }
    glGetQueryObjectiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetQueryObjectiv (110, NEVER) []
        glGetQueryObjectivARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
        glGetQueryObjectivEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query"]
    }
    glGetQueryObjectui64v(a: u32, b: u32, c: *mut u64) -> () {
        glGetQueryObjectui64v (330, NEVER) ["GL_ARB_timer_query"]
        glGetQueryObjectui64vEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query", "GL_EXT_timer_query"]
    }
    glGetQueryObjectuiv(a: u32, b: u32, c: *mut u32) -> () {
        glGetQueryObjectuiv (110, 300) []
        glGetQueryObjectuivARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glGetQueryiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetQueryiv (110, 300) []
        glGetQueryivARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glGetRenderbufferParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetRenderbufferParameteriv (130, 100) ["GL_ARB_framebuffer_object"]
        glGetRenderbufferParameterivEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glGetSamplerParameterIiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetSamplerParameterIiv (330, 320) ["GL_ARB_sampler_objects"]
        glGetSamplerParameterIivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp"]
        glGetSamplerParameterIivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glGetSamplerParameterIuiv(a: u32, b: u32, c: *mut u32) -> () {
        glGetSamplerParameterIuiv (330, 320) ["GL_ARB_sampler_objects"]
        glGetSamplerParameterIuivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp"]
        glGetSamplerParameterIuivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glGetSamplerParameterfv(a: u32, b: u32, c: *mut f32) -> () {
        glGetSamplerParameterfv (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glGetSamplerParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetSamplerParameteriv (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glGetShaderInfoLog(a: u32, b: i32, c: *mut i32, d: *mut c_char) -> () {
        glGetShaderInfoLog (110, 100) []
    }
    glGetShaderiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetShaderiv (110, 100) []
    }
    glGetString(a: u32) -> *const u8 {
        glGetString (110, 100) []
    }
    glGetStringi(a: u32, b: u32) -> *const u8 {
        glGetStringi (130, 300) []
    }
    glGetSubroutineIndex(a: u32, b: u32, c: *const c_char) -> u32 {
        glGetSubroutineIndex (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetSubroutineUniformLocation(a: u32, b: u32, c: *const c_char) -> i32 {
        glGetSubroutineUniformLocation (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetSynciv(a: *mut c_void, b: u32, c: i32, d: *mut i32, e: *mut i32) -> () {
        glGetSynciv (150, 300) ["GL_ARB_sync"]
        glGetSyncivAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
    glGetTexImage(a: u32, b: i32, c: u32, d: u32, e: *mut c_void) -> () {
        glGetTexImage (110, NEVER) []
    }
    glGetTexLevelParameterfv(a: u32, b: i32, c: u32, d: *mut f32) -> () {
        glGetTexLevelParameterfv (110, 310) []
    }
    glGetTexLevelParameteriv(a: u32, b: i32, c: u32, d: *mut i32) -> () {
        glGetTexLevelParameteriv (110, 310) []
    }
    glGetTexParameterIiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetTexParameterIiv (130, 320) []
        glGetTexParameterIivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp", "GL_EXT_texture_integer"]
        glGetTexParameterIivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glGetTexParameterIuiv(a: u32, b: u32, c: *mut u32) -> () {
        glGetTexParameterIuiv (130, 320) []
        glGetTexParameterIuivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp", "GL_EXT_texture_integer"]
        glGetTexParameterIuivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glGetTexParameterfv(a: u32, b: u32, c: *mut f32) -> () {
        glGetTexParameterfv (110, 100) []
    }
    glGetTexParameteriv(a: u32, b: u32, c: *mut i32) -> () {
        glGetTexParameteriv (110, 100) []
    }
    glGetTransformFeedbackVarying(a: u32, b: u32, c: i32, d: *mut i32, e: *mut i32, f: *mut u32, g: *mut c_char) -> () {
        glGetTransformFeedbackVarying (130, 300) []
        glGetTransformFeedbackVaryingEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
    }
    glGetTransformFeedbackVaryingNV(a: u32, b: u32, c: *mut i32) -> () {
        glGetTransformFeedbackVaryingNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glGetUniformBlockIndex(a: u32, b: *const c_char) -> u32 {
        glGetUniformBlockIndex (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glGetUniformBufferSizeEXT(a: u32, b: i32) -> i32 {
        glGetUniformBufferSizeEXT (NEVER, NEVER) ["GL_EXT_bindable_uniform"]
    }
    glGetUniformIndices(a: u32, b: i32, c: *const *const c_char, d: *mut u32) -> () {
        glGetUniformIndices (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glGetUniformLocation(a: u32, b: *const c_char) -> i32 {
        glGetUniformLocation (110, 100) []
        glGetUniformLocationARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetUniformOffsetEXT(a: u32, b: i32) -> isize {
        glGetUniformOffsetEXT (NEVER, NEVER) ["GL_EXT_bindable_uniform"]
    }
    glGetUniformSubroutineuiv(a: u32, b: i32, c: *mut u32) -> () {
        glGetUniformSubroutineuiv (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glGetUniformdv(a: u32, b: i32, c: *mut f64) -> () {
        glGetUniformdv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glGetUniformfv(a: u32, b: i32, c: *mut f32) -> () {
        glGetUniformfv (110, 100) []
        glGetUniformfvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetUniformi64vARB(a: u32, b: i32, c: *mut i64) -> () {
        glGetUniformi64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glGetUniformi64vNV(a: u32, b: i32, c: *mut i64) -> () {
        glGetUniformi64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glGetUniformiv(a: u32, b: i32, c: *mut i32) -> () {
        glGetUniformiv (110, 100) []
        glGetUniformivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glGetUniformui64vARB(a: u32, b: i32, c: *mut u64) -> () {
        glGetUniformui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glGetUniformui64vNV(a: u32, b: i32, c: *mut u64) -> () {
        glGetUniformui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_shader_buffer_load"]
    }
    glGetUniformuiv(a: u32, b: i32, c: *mut u32) -> () {
        glGetUniformuiv (130, 300) []
        glGetUniformuivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glGetVaryingLocationNV(a: u32, b: *const c_char) -> i32 {
        glGetVaryingLocationNV (NEVER, NEVER) ["GL_NV_transform_feedback"]
    }
    glGetVertexAttribIiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetVertexAttribIiv (130, 300) []
        glGetVertexAttribIivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glGetVertexAttribIuiv(a: u32, b: u32, c: *mut u32) -> () {
        glGetVertexAttribIuiv (130, 300) []
        glGetVertexAttribIuivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glGetVertexAttribLdv(a: u32, b: u32, c: *mut f64) -> () {
        glGetVertexAttribLdv (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glGetVertexAttribLdvEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glGetVertexAttribPointerv(a: u32, b: u32, c: *mut *mut c_void) -> () {
        glGetVertexAttribPointerv (110, 100) []
        glGetVertexAttribPointervARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glGetVertexAttribPointervNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glGetVertexAttribdv(a: u32, b: u32, c: *mut f64) -> () {
        glGetVertexAttribdv (110, NEVER) []
        glGetVertexAttribdvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glGetVertexAttribdvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glGetVertexAttribfv(a: u32, b: u32, c: *mut f32) -> () {
        glGetVertexAttribfv (110, 100) []
        glGetVertexAttribfvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glGetVertexAttribfvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glGetVertexAttribiv(a: u32, b: u32, c: *mut i32) -> () {
        glGetVertexAttribiv (110, 100) []
        glGetVertexAttribivARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glGetVertexAttribivNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glGetnUniformdv(a: u32, b: i32, c: i32, d: *mut f64) -> () {
        glGetnUniformdv (450, NEVER) []
    }
    glGetnUniformdvARB(a: u32, b: i32, c: i32, d: *mut f64) -> () {
        glGetnUniformdvARB (NEVER, NEVER) ["GL_ARB_robustness"]
    }
    glGetnUniformfv(a: u32, b: i32, c: i32, d: *mut f32) -> () {
        glGetnUniformfv (450, 320) ["GL_KHR_robustness"]
        glGetnUniformfvEXT (NEVER, NEVER) ["GL_EXT_robustness"]
        glGetnUniformfvKHR (NEVER, NEVER) ["GL_KHR_robustness"]
    }
    glGetnUniformfvARB(a: u32, b: i32, c: i32, d: *mut f32) -> () {
        glGetnUniformfvARB (NEVER, NEVER) ["GL_ARB_robustness"]
    }
    glGetnUniformi64vARB(a: u32, b: i32, c: i32, d: *mut i64) -> () {
        glGetnUniformi64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glGetnUniformiv(a: u32, b: i32, c: i32, d: *mut i32) -> () {
        glGetnUniformiv (450, 320) ["GL_KHR_robustness"]
        glGetnUniformivEXT (NEVER, NEVER) ["GL_EXT_robustness"]
        glGetnUniformivKHR (NEVER, NEVER) ["GL_KHR_robustness"]
    }
    glGetnUniformivARB(a: u32, b: i32, c: i32, d: *mut i32) -> () {
        glGetnUniformivARB (NEVER, NEVER) ["GL_ARB_robustness"]
    }
    glGetnUniformui64vARB(a: u32, b: i32, c: i32, d: *mut u64) -> () {
        glGetnUniformui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glGetnUniformuiv(a: u32, b: i32, c: i32, d: *mut u32) -> () {
        glGetnUniformuiv (450, 320) ["GL_KHR_robustness"]
        glGetnUniformuivKHR (NEVER, NEVER) ["GL_KHR_robustness"]
    }
    glGetnUniformuivARB(a: u32, b: i32, c: i32, d: *mut u32) -> () {
        glGetnUniformuivARB (NEVER, NEVER) ["GL_ARB_robustness"]
    }
    glHint(a: u32, b: u32) -> () {
        glHint (110, 100) []
    }
    glIsBuffer(a: u32) -> u8 {
        glIsBuffer (110, 100) []
        glIsBufferARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
    }
    glIsEnabled(a: u32) -> u8 {
        glIsEnabled (110, 100) []
    }
    glIsEnabledi(a: u32, b: u32) -> u8 {
        glIsEnabledi (130, 320) []
        glIsEnabledIndexedEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_draw_buffers2"]
        glIsEnablediEXT (NEVER, NEVER) ["GL_EXT_draw_buffers_indexed"]
        glIsEnablediNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glIsEnablediOES (NEVER, NEVER) ["GL_OES_draw_buffers_indexed", "GL_OES_viewport_array"]
    }
    glIsFramebuffer(a: u32) -> u8 {
        glIsFramebuffer (130, 100) ["GL_ARB_framebuffer_object"]
        glIsFramebufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glIsProgram(a: u32) -> u8 {
        glIsProgram (110, 100) []
    }
    glIsProgramPipeline(a: u32) -> u8 {
        glIsProgramPipeline (410, 310) ["GL_ARB_separate_shader_objects"]
        glIsProgramPipelineEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glIsQuery(a: u32) -> u8 {
        glIsQuery (110, 300) []
        glIsQueryARB (NEVER, NEVER) ["GL_ARB_occlusion_query"]
    }
    glIsRenderbuffer(a: u32) -> u8 {
        glIsRenderbuffer (130, 100) ["GL_ARB_framebuffer_object"]
        glIsRenderbufferEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glIsSampler(a: u32) -> u8 {
        glIsSampler (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glIsShader(a: u32) -> u8 {
        glIsShader (110, 100) []
    }
    glIsSync(a: *mut c_void) -> u8 {
        glIsSync (150, 300) ["GL_ARB_sync"]
        glIsSyncAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
    glIsTexture(a: u32) -> u8 {
        glIsTexture (110, 100) []
    }
    glIsTextureEXT(a: u32) -> u8 {
        glIsTextureEXT (NEVER, NEVER) ["GL_EXT_texture_object"]
    }
    glIsTransformFeedback(a: u32) -> u8 {
        glIsTransformFeedback (400, 300) ["GL_ARB_transform_feedback2"]
        glIsTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glIsVertexArray(a: u32) -> u8 {
        glIsVertexArray (130, 300) ["GL_ARB_vertex_array_object"]
        glIsVertexArrayAPPLE (NEVER, NEVER) ["GL_APPLE_vertex_array_object"]
        glIsVertexArrayOES (NEVER, NEVER) ["GL_OES_vertex_array_object"]
    }
    glLGPUNamedBufferSubDataNVX(a: u32, b: u32, c: isize, d: isize, e: *const c_void) -> () {
        glLGPUNamedBufferSubDataNVX (NEVER, NEVER) ["GL_NVX_linked_gpu_multicast"]
    }
    glLineWidth(a: f32) -> () {
        glLineWidth (110, 100) []
    }
    glLineWidthxOES(a: i32) -> () {
        glLineWidthxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glLinkProgram(a: u32) -> () {
        glLinkProgram (110, 100) []
        glLinkProgramARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glLogicOp(a: u32) -> () {
        glLogicOp (110, NEVER) []
    }
    glMapBuffer(a: u32, b: u32) -> *mut c_void {
        glMapBuffer (110, NEVER) []
        glMapBufferARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
        glMapBufferOES (NEVER, NEVER) ["GL_OES_mapbuffer"]
    }
    glMapBufferRange(a: u32, b: isize, c: isize, d: u32) -> *mut c_void {
        glMapBufferRange (130, 300) ["GL_ARB_map_buffer_range"]
        glMapBufferRangeEXT (NEVER, NEVER) ["GL_EXT_map_buffer_range"]
    }
    glMemoryBarrier(a: u32) -> () {
        glMemoryBarrier (420, 310) ["GL_ARB_shader_image_load_store"]
        glMemoryBarrierEXT (NEVER, NEVER) ["GL_EXT_shader_image_load_store"]
    }
    glMemoryBarrierByRegion(a: u32) -> () {
        glMemoryBarrierByRegion (450, 310) ["GL_ARB_ES3_1_compatibility"]
    }
    glMinSampleShading(a: f32) -> () {
        glMinSampleShading (400, 320) []
        glMinSampleShadingARB (NEVER, NEVER) ["GL_ARB_sample_shading"]
        glMinSampleShadingOES (NEVER, NEVER) ["GL_OES_sample_shading"]
    }
    glMultiDrawArrays(a: u32, b: *const i32, c: *const i32, d: i32) -> () {
        glMultiDrawArrays (110, NEVER) []
        glMultiDrawArraysANGLE (NEVER, NEVER) []
        glMultiDrawArraysEXT (NEVER, NEVER) ["GL_EXT_multi_draw_arrays"]
    }
    glMultiDrawArraysIndirect(a: u32, b: *const c_void, c: i32, d: i32) -> () {
        glMultiDrawArraysIndirect (430, NEVER) ["GL_ARB_multi_draw_indirect"]
        glMultiDrawArraysIndirectAMD (NEVER, NEVER) ["GL_AMD_multi_draw_indirect"]
        glMultiDrawArraysIndirectEXT (NEVER, NEVER) ["GL_EXT_multi_draw_indirect"]
    }
    glMultiDrawArraysIndirectBindlessCountNV(a: u32, b: *const c_void, c: i32, d: i32, e: i32, f: i32) -> () {
        glMultiDrawArraysIndirectBindlessCountNV (NEVER, NEVER) ["GL_NV_bindless_multi_draw_indirect_count"]
    }
    glMultiDrawArraysIndirectBindlessNV(a: u32, b: *const c_void, c: i32, d: i32, e: i32) -> () {
        glMultiDrawArraysIndirectBindlessNV (NEVER, NEVER) ["GL_NV_bindless_multi_draw_indirect"]
    }
    glMultiDrawArraysIndirectCount(a: u32, b: *const c_void, c: isize, d: i32, e: i32) -> () {
        glMultiDrawArraysIndirectCount (460, NEVER) []
        glMultiDrawArraysIndirectCountARB (NEVER, NEVER) ["GL_ARB_indirect_parameters"]
    }
    glMultiDrawElementArrayAPPLE(a: u32, b: *const i32, c: *const i32, d: i32) -> () {
        glMultiDrawElementArrayAPPLE (NEVER, NEVER) ["GL_APPLE_element_array"]
    }
    glMultiDrawElements(a: u32, b: *const i32, c: u32, d: *const *const c_void, e: i32) -> () {
        glMultiDrawElements (110, NEVER) []
        glMultiDrawElementsANGLE (NEVER, NEVER) []
        glMultiDrawElementsEXT (NEVER, NEVER) ["GL_EXT_multi_draw_arrays"]
    }
    glMultiDrawElementsBaseVertex(a: u32, b: *const i32, c: u32, d: *const *const c_void, e: i32, f: *const i32) -> () {
        glMultiDrawElementsBaseVertex (150, NEVER) ["GL_ARB_draw_elements_base_vertex"]
        glMultiDrawElementsBaseVertexEXT (NEVER, NEVER) ["GL_EXT_draw_elements_base_vertex", "GL_OES_draw_elements_base_vertex"]
    }
    glMultiDrawElementsIndirect(a: u32, b: u32, c: *const c_void, d: i32, e: i32) -> () {
        glMultiDrawElementsIndirect (430, NEVER) ["GL_ARB_multi_draw_indirect"]
        glMultiDrawElementsIndirectAMD (NEVER, NEVER) ["GL_AMD_multi_draw_indirect"]
        glMultiDrawElementsIndirectEXT (NEVER, NEVER) ["GL_EXT_multi_draw_indirect"]
    }
    glMultiDrawElementsIndirectBindlessCountNV(a: u32, b: u32, c: *const c_void, d: i32, e: i32, f: i32, g: i32) -> () {
        glMultiDrawElementsIndirectBindlessCountNV (NEVER, NEVER) ["GL_NV_bindless_multi_draw_indirect_count"]
    }
    glMultiDrawElementsIndirectBindlessNV(a: u32, b: u32, c: *const c_void, d: i32, e: i32, f: i32) -> () {
        glMultiDrawElementsIndirectBindlessNV (NEVER, NEVER) ["GL_NV_bindless_multi_draw_indirect"]
    }
    glMultiDrawElementsIndirectCount(a: u32, b: u32, c: *const c_void, d: isize, e: i32, f: i32) -> () {
        glMultiDrawElementsIndirectCount (460, NEVER) []
        glMultiDrawElementsIndirectCountARB (NEVER, NEVER) ["GL_ARB_indirect_parameters"]
    }
    glMultiDrawMeshTasksIndirectCountNV(a: isize, b: isize, c: i32, d: i32) -> () {
        glMultiDrawMeshTasksIndirectCountNV (NEVER, NEVER) ["GL_NV_mesh_shader"]
    }
    glMultiDrawMeshTasksIndirectNV(a: isize, b: i32, c: i32) -> () {
        glMultiDrawMeshTasksIndirectNV (NEVER, NEVER) ["GL_NV_mesh_shader"]
    }
    glMultiDrawRangeElementArrayAPPLE(a: u32, b: u32, c: u32, d: *const i32, e: *const i32, f: i32) -> () {
        glMultiDrawRangeElementArrayAPPLE (NEVER, NEVER) ["GL_APPLE_element_array"]
    }
    glMultiModeDrawArraysIBM(a: *const u32, b: *const i32, c: *const i32, d: i32, e: i32) -> () {
        glMultiModeDrawArraysIBM (NEVER, NEVER) ["GL_IBM_multimode_draw_arrays"]
    }
    glMultiModeDrawElementsIBM(a: *const u32, b: *const i32, c: u32, d: *const *const c_void, e: i32, f: i32) -> () {
        glMultiModeDrawElementsIBM (NEVER, NEVER) ["GL_IBM_multimode_draw_arrays"]
    }
    glMultiTexImage1DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () {
        glMultiTexImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexImage2DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void) -> () {
        glMultiTexImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexImage3DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32, k: *const c_void) -> () {
        glMultiTexImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameterIivEXT(a: u32, b: u32, c: u32, d: *const i32) -> () {
        glMultiTexParameterIivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameterIuivEXT(a: u32, b: u32, c: u32, d: *const u32) -> () {
        glMultiTexParameterIuivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameterfEXT(a: u32, b: u32, c: u32, d: f32) -> () {
        glMultiTexParameterfEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameterfvEXT(a: u32, b: u32, c: u32, d: *const f32) -> () {
        glMultiTexParameterfvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameteriEXT(a: u32, b: u32, c: u32, d: i32) -> () {
        glMultiTexParameteriEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMultiTexParameterivEXT(a: u32, b: u32, c: u32, d: *const i32) -> () {
        glMultiTexParameterivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glMulticastBufferSubDataNV(a: u32, b: u32, c: isize, d: isize, e: *const c_void) -> () {
        glMulticastBufferSubDataNV (NEVER, NEVER) ["GL_NV_gpu_multicast"]
    }
    glMulticastCopyBufferSubDataNV(a: u32, b: u32, c: u32, d: u32, e: isize, f: isize, g: isize) -> () {
        glMulticastCopyBufferSubDataNV (NEVER, NEVER) ["GL_NV_gpu_multicast"]
    }
    glMulticastScissorArrayvNVX(a: u32, b: u32, c: i32, d: *const i32) -> () {
        glMulticastScissorArrayvNVX (NEVER, NEVER) ["GL_NVX_gpu_multicast2"]
    }
    glMulticastViewportArrayvNVX(a: u32, b: u32, c: i32, d: *const f32) -> () {
        glMulticastViewportArrayvNVX (NEVER, NEVER) ["GL_NVX_gpu_multicast2"]
    }
    glNamedBufferAttachMemoryNV(a: u32, b: u32, c: u64) -> () {
        glNamedBufferAttachMemoryNV (NEVER, NEVER) ["GL_NV_memory_attachment"]
    }
    glNamedBufferData(a: u32, b: isize, c: *const c_void, d: u32) -> () {
        glNamedBufferData (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedBufferDataEXT(a: u32, b: isize, c: *const c_void, d: u32) -> () {
        glNamedBufferDataEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedBufferPageCommitmentARB(a: u32, b: isize, c: isize, d: u8) -> () {
        glNamedBufferPageCommitmentARB (NEVER, NEVER) ["GL_ARB_sparse_buffer"]
    }
    glNamedBufferPageCommitmentEXT(a: u32, b: isize, c: isize, d: u8) -> () {
        glNamedBufferPageCommitmentEXT (NEVER, NEVER) ["GL_ARB_sparse_buffer"]
    }
    glNamedBufferPageCommitmentMemNV(a: u32, b: isize, c: isize, d: u32, e: u64, f: u8) -> () {
        glNamedBufferPageCommitmentMemNV (NEVER, NEVER) ["GL_NV_memory_object_sparse"]
    }
    glNamedBufferStorage(a: u32, b: isize, c: *const c_void, d: u32) -> () {
        glNamedBufferStorage (450, NEVER) ["GL_ARB_direct_state_access"]
        glNamedBufferStorageEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedBufferStorageExternalEXT(a: u32, b: isize, c: isize, d: *mut c_void, e: u32) -> () {
        glNamedBufferStorageExternalEXT (NEVER, NEVER) ["GL_EXT_external_buffer"]
    }
    glNamedBufferStorageMemEXT(a: u32, b: isize, c: u32, d: u64) -> () {
        glNamedBufferStorageMemEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glNamedBufferSubData(a: u32, b: isize, c: isize, d: *const c_void) -> () {
        glNamedBufferSubData (450, NEVER) ["GL_ARB_direct_state_access"]
        glNamedBufferSubDataEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedCopyBufferSubDataEXT(a: u32, b: u32, c: isize, d: isize, e: isize) -> () {
        glNamedCopyBufferSubDataEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferDrawBuffer(a: u32, b: u32) -> () {
        glNamedFramebufferDrawBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferDrawBuffers(a: u32, b: i32, c: *const u32) -> () {
        glNamedFramebufferDrawBuffers (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferParameteri(a: u32, b: u32, c: i32) -> () {
        glNamedFramebufferParameteri (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferParameteriEXT(a: u32, b: u32, c: i32) -> () {
        glNamedFramebufferParameteriEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferReadBuffer(a: u32, b: u32) -> () {
        glNamedFramebufferReadBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferRenderbuffer(a: u32, b: u32, c: u32, d: u32) -> () {
        glNamedFramebufferRenderbuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferRenderbufferEXT(a: u32, b: u32, c: u32, d: u32) -> () {
        glNamedFramebufferRenderbufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTexture(a: u32, b: u32, c: u32, d: i32) -> () {
        glNamedFramebufferTexture (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferTexture1DEXT(a: u32, b: u32, c: u32, d: u32, e: i32) -> () {
        glNamedFramebufferTexture1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTexture2DEXT(a: u32, b: u32, c: u32, d: u32, e: i32) -> () {
        glNamedFramebufferTexture2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTexture3DEXT(a: u32, b: u32, c: u32, d: u32, e: i32, f: i32) -> () {
        glNamedFramebufferTexture3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTextureEXT(a: u32, b: u32, c: u32, d: i32) -> () {
        glNamedFramebufferTextureEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTextureFaceEXT(a: u32, b: u32, c: u32, d: i32, e: u32) -> () {
        glNamedFramebufferTextureFaceEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTextureLayer(a: u32, b: u32, c: u32, d: i32, e: i32) -> () {
        glNamedFramebufferTextureLayer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedFramebufferTextureLayerEXT(a: u32, b: u32, c: u32, d: i32, e: i32) -> () {
        glNamedFramebufferTextureLayerEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedFramebufferTextureMultiviewOVR(a: u32, b: u32, c: u32, d: i32, e: i32, f: i32) -> () {
        glNamedFramebufferTextureMultiviewOVR (NEVER, NEVER) ["GL_OVR_multiview"]
    }
    glNamedRenderbufferStorage(a: u32, b: u32, c: i32, d: i32) -> () {
        glNamedRenderbufferStorage (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedRenderbufferStorageEXT(a: u32, b: u32, c: i32, d: i32) -> () {
        glNamedRenderbufferStorageEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedRenderbufferStorageMultisample(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glNamedRenderbufferStorageMultisample (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glNamedRenderbufferStorageMultisampleAdvancedAMD(a: u32, b: i32, c: i32, d: u32, e: i32, f: i32) -> () {
        glNamedRenderbufferStorageMultisampleAdvancedAMD (NEVER, NEVER) ["GL_AMD_framebuffer_multisample_advanced"]
    }
    glNamedRenderbufferStorageMultisampleCoverageEXT(a: u32, b: i32, c: i32, d: u32, e: i32, f: i32) -> () {
        glNamedRenderbufferStorageMultisampleCoverageEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNamedRenderbufferStorageMultisampleEXT(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glNamedRenderbufferStorageMultisampleEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glNewList(a: u32, b: u32) -> () {
        glNewList (110, NEVER) []
    }
    glPatchParameterfv(a: u32, b: *const f32) -> () {
        glPatchParameterfv (400, NEVER) ["GL_ARB_tessellation_shader"]
    }
    glPatchParameteri(a: u32, b: i32) -> () {
        glPatchParameteri (400, 320) ["GL_ARB_tessellation_shader"]
        glPatchParameteriEXT (NEVER, NEVER) ["GL_EXT_tessellation_shader"]
        glPatchParameteriOES (NEVER, NEVER) ["GL_OES_tessellation_shader"]
    }
    glPauseTransformFeedback() -> () {
        glPauseTransformFeedback (400, 300) ["GL_ARB_transform_feedback2"]
        glPauseTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glPixelStoref(a: u32, b: f32) -> () {
        glPixelStoref (110, NEVER) []
    }
    glPixelStorei(a: u32, b: i32) -> () {
        glPixelStorei (110, 100) []
    }
    glPixelTransferf(a: u32, b: f32) -> () {
        glPixelTransferf (110, NEVER) []
    }
    glPixelTransferi(a: u32, b: i32) -> () {
        glPixelTransferi (110, NEVER) []
    }
    glPixelTransferxOES(a: u32, b: i32) -> () {
        glPixelTransferxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glPointParameterf(a: u32, b: f32) -> () {
        glPointParameterf (110, NEVER) []
        glPointParameterfARB (NEVER, NEVER) ["GL_ARB_point_parameters"]
        glPointParameterfEXT (NEVER, NEVER) ["GL_EXT_point_parameters"]
        glPointParameterfSGIS (NEVER, NEVER) ["GL_SGIS_point_parameters"]
    }
    glPointParameterfv(a: u32, b: *const f32) -> () {
        glPointParameterfv (110, NEVER) []
        glPointParameterfvARB (NEVER, NEVER) ["GL_ARB_point_parameters"]
        glPointParameterfvEXT (NEVER, NEVER) ["GL_EXT_point_parameters"]
        glPointParameterfvSGIS (NEVER, NEVER) ["GL_SGIS_point_parameters"]
    }
    glPointParameteri(a: u32, b: i32) -> () {
        glPointParameteri (110, NEVER) []
        glPointParameteriNV (NEVER, NEVER) ["GL_NV_point_sprite"]
    }
    glPointParameteriv(a: u32, b: *const i32) -> () {
        glPointParameteriv (110, NEVER) []
        glPointParameterivNV (NEVER, NEVER) ["GL_NV_point_sprite"]
    }
    glPointSize(a: f32) -> () {
        glPointSize (110, NEVER) []
    }
    glPolygonMode(a: u32, b: u32) -> () {
        glPolygonMode (110, NEVER) []
        glPolygonModeANGLE (NEVER, NEVER) []
        glPolygonModeNV (NEVER, NEVER) ["GL_NV_polygon_mode"]
    }
    glPolygonOffset(a: f32, b: f32) -> () {
        glPolygonOffset (110, 100) []
    }
    glPopAttrib() -> () {
        glPopAttrib (110, NEVER) []
    }
    glPopClientAttrib() -> () {
        glPopClientAttrib (110, NEVER) []
    }
    glPrimitiveRestartIndex(a: u32) -> () {
        glPrimitiveRestartIndex (140, NEVER) []
    }
    glPrimitiveRestartIndexNV(a: u32) -> () {
        glPrimitiveRestartIndexNV (NEVER, NEVER) ["GL_NV_primitive_restart"]
    }
    glProgramBinary(a: u32, b: u32, c: *const c_void, d: i32) -> () {
        glProgramBinary (410, 300) ["GL_ARB_get_program_binary"]
        glProgramBinaryOES (NEVER, NEVER) ["GL_OES_get_program_binary"]
    }
    glProgramParameteri(a: u32, b: u32, c: i32) -> () {
        glProgramParameteri (410, 300) ["GL_ARB_get_program_binary", "GL_ARB_separate_shader_objects"]
        glProgramParameteriARB (NEVER, NEVER) ["GL_ARB_geometry_shader4"]
        glProgramParameteriEXT (NEVER, NEVER) ["GL_EXT_geometry_shader4", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1d(a: u32, b: i32, c: f64) -> () {
        glProgramUniform1d (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform1dEXT(a: u32, b: i32, c: f64) -> () {
        glProgramUniform1dEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform1dv(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform1dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform1dvEXT(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform1dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform1f(a: u32, b: i32, c: f32) -> () {
        glProgramUniform1f (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1fEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1fv(a: u32, b: i32, c: i32, d: *const f32) -> () {
        glProgramUniform1fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1i(a: u32, b: i32, c: i32) -> () {
        glProgramUniform1i (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1iEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1i64ARB(a: u32, b: i32, c: i64) -> () {
        glProgramUniform1i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform1i64NV(a: u32, b: i32, c: i64) -> () {
        glProgramUniform1i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform1i64vARB(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform1i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform1i64vNV(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform1i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform1iv(a: u32, b: i32, c: i32, d: *const i32) -> () {
        glProgramUniform1iv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1ivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1ui(a: u32, b: i32, c: u32) -> () {
        glProgramUniform1ui (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1uiEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform1ui64ARB(a: u32, b: i32, c: u64) -> () {
        glProgramUniform1ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform1ui64NV(a: u32, b: i32, c: u64) -> () {
        glProgramUniform1ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform1ui64vARB(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform1ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform1ui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform1ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform1uiv(a: u32, b: i32, c: i32, d: *const u32) -> () {
        glProgramUniform1uiv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform1uivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2d(a: u32, b: i32, c: f64, d: f64) -> () {
        glProgramUniform2d (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform2dEXT(a: u32, b: i32, c: f64, d: f64) -> () {
        glProgramUniform2dEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform2dv(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform2dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform2dvEXT(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform2dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform2f(a: u32, b: i32, c: f32, d: f32) -> () {
        glProgramUniform2f (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2fEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2fv(a: u32, b: i32, c: i32, d: *const f32) -> () {
        glProgramUniform2fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2i(a: u32, b: i32, c: i32, d: i32) -> () {
        glProgramUniform2i (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2iEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2i64ARB(a: u32, b: i32, c: i64, d: i64) -> () {
        glProgramUniform2i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform2i64NV(a: u32, b: i32, c: i64, d: i64) -> () {
        glProgramUniform2i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform2i64vARB(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform2i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform2i64vNV(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform2i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform2iv(a: u32, b: i32, c: i32, d: *const i32) -> () {
        glProgramUniform2iv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2ivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2ui(a: u32, b: i32, c: u32, d: u32) -> () {
        glProgramUniform2ui (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2uiEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform2ui64ARB(a: u32, b: i32, c: u64, d: u64) -> () {
        glProgramUniform2ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform2ui64NV(a: u32, b: i32, c: u64, d: u64) -> () {
        glProgramUniform2ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform2ui64vARB(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform2ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform2ui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform2ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform2uiv(a: u32, b: i32, c: i32, d: *const u32) -> () {
        glProgramUniform2uiv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform2uivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3d(a: u32, b: i32, c: f64, d: f64, e: f64) -> () {
        glProgramUniform3d (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform3dEXT(a: u32, b: i32, c: f64, d: f64, e: f64) -> () {
        glProgramUniform3dEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform3dv(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform3dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform3dvEXT(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform3dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform3f(a: u32, b: i32, c: f32, d: f32, e: f32) -> () {
        glProgramUniform3f (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3fEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3fv(a: u32, b: i32, c: i32, d: *const f32) -> () {
        glProgramUniform3fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3i(a: u32, b: i32, c: i32, d: i32, e: i32) -> () {
        glProgramUniform3i (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3iEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3i64ARB(a: u32, b: i32, c: i64, d: i64, e: i64) -> () {
        glProgramUniform3i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform3i64NV(a: u32, b: i32, c: i64, d: i64, e: i64) -> () {
        glProgramUniform3i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform3i64vARB(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform3i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform3i64vNV(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform3i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform3iv(a: u32, b: i32, c: i32, d: *const i32) -> () {
        glProgramUniform3iv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3ivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3ui(a: u32, b: i32, c: u32, d: u32, e: u32) -> () {
        glProgramUniform3ui (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3uiEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform3ui64ARB(a: u32, b: i32, c: u64, d: u64, e: u64) -> () {
        glProgramUniform3ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform3ui64NV(a: u32, b: i32, c: u64, d: u64, e: u64) -> () {
        glProgramUniform3ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform3ui64vARB(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform3ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform3ui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform3ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform3uiv(a: u32, b: i32, c: i32, d: *const u32) -> () {
        glProgramUniform3uiv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform3uivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4d(a: u32, b: i32, c: f64, d: f64, e: f64, f: f64) -> () {
        glProgramUniform4d (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform4dEXT(a: u32, b: i32, c: f64, d: f64, e: f64, f: f64) -> () {
        glProgramUniform4dEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform4dv(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform4dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniform4dvEXT(a: u32, b: i32, c: i32, d: *const f64) -> () {
        glProgramUniform4dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniform4f(a: u32, b: i32, c: f32, d: f32, e: f32, f: f32) -> () {
        glProgramUniform4f (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4fEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4fv(a: u32, b: i32, c: i32, d: *const f32) -> () {
        glProgramUniform4fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4i(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32) -> () {
        glProgramUniform4i (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4iEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4i64ARB(a: u32, b: i32, c: i64, d: i64, e: i64, f: i64) -> () {
        glProgramUniform4i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform4i64NV(a: u32, b: i32, c: i64, d: i64, e: i64, f: i64) -> () {
        glProgramUniform4i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform4i64vARB(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform4i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform4i64vNV(a: u32, b: i32, c: i32, d: *const i64) -> () {
        glProgramUniform4i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform4iv(a: u32, b: i32, c: i32, d: *const i32) -> () {
        glProgramUniform4iv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4ivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4ui(a: u32, b: i32, c: u32, d: u32, e: u32, f: u32) -> () {
        glProgramUniform4ui (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4uiEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniform4ui64ARB(a: u32, b: i32, c: u64, d: u64, e: u64, f: u64) -> () {
        glProgramUniform4ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform4ui64NV(a: u32, b: i32, c: u64, d: u64, e: u64, f: u64) -> () {
        glProgramUniform4ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform4ui64vARB(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform4ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glProgramUniform4ui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniform4ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glProgramUniform4uiv(a: u32, b: i32, c: i32, d: *const u32) -> () {
        glProgramUniform4uiv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniform4uivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformHandleui64ARB(a: u32, b: i32, c: u64) -> () {
        glProgramUniformHandleui64ARB (NEVER, NEVER) ["GL_ARB_bindless_texture"]
        glProgramUniformHandleui64IMG (NEVER, NEVER) ["GL_IMG_bindless_texture"]
    }
    glProgramUniformHandleui64NV(a: u32, b: i32, c: u64) -> () {
        glProgramUniformHandleui64NV (NEVER, NEVER) ["GL_NV_bindless_texture"]
    }
    glProgramUniformHandleui64vARB(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniformHandleui64vARB (NEVER, NEVER) ["GL_ARB_bindless_texture"]
        glProgramUniformHandleui64vIMG (NEVER, NEVER) ["GL_IMG_bindless_texture"]
    }
    glProgramUniformHandleui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniformHandleui64vNV (NEVER, NEVER) ["GL_NV_bindless_texture"]
    }
    glProgramUniformMatrix2dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix2dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix2fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix2fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix2fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix2x3dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2x3dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix2x3dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2x3dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix2x3fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix2x3fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix2x3fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix2x4dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2x4dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix2x4dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix2x4dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix2x4fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix2x4fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix2x4fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix3dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix3dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix3fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix3fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix3fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix3x2dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3x2dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix3x2dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3x2dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix3x2fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix3x2fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix3x2fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix3x4dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3x4dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix3x4dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix3x4dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix3x4fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix3x4fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix3x4fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix4dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix4dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix4fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix4fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix4fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix4x2dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4x2dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix4x2dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4x2dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix4x2fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix4x2fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix4x2fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformMatrix4x3dv(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4x3dv (410, NEVER) ["GL_ARB_separate_shader_objects"]
    }
    glProgramUniformMatrix4x3dvEXT(a: u32, b: i32, c: i32, d: u8, e: *const f64) -> () {
        glProgramUniformMatrix4x3dvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glProgramUniformMatrix4x3fv(a: u32, b: i32, c: i32, d: u8, e: *const f32) -> () {
        glProgramUniformMatrix4x3fv (410, 310) ["GL_ARB_separate_shader_objects"]
        glProgramUniformMatrix4x3fvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_separate_shader_objects"]
    }
    glProgramUniformui64NV(a: u32, b: i32, c: u64) -> () {
        glProgramUniformui64NV (NEVER, NEVER) ["GL_NV_shader_buffer_load"]
    }
    glProgramUniformui64vNV(a: u32, b: i32, c: i32, d: *const u64) -> () {
        glProgramUniformui64vNV (NEVER, NEVER) ["GL_NV_shader_buffer_load"]
    }
    glProvokingVertex(a: u32) -> () {
        glProvokingVertex (150, NEVER) ["GL_ARB_provoking_vertex"]
        glProvokingVertexANGLE (NEVER, NEVER) []
        glProvokingVertexEXT (NEVER, NEVER) ["GL_EXT_provoking_vertex"]
    }
    glPushAttrib(a: u32) -> () {
        glPushAttrib (110, NEVER) []
    }
    glPushClientAttribDefaultEXT(a: u32) -> () {
        glPushClientAttribDefaultEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glQueryCounter(a: u32, b: u32) -> () {
        glQueryCounter (330, NEVER) ["GL_ARB_timer_query"]
        glQueryCounterEXT (NEVER, NEVER) ["GL_EXT_disjoint_timer_query"]
    }
    glReadBuffer(a: u32) -> () {
        glReadBuffer (110, 300) []
    }
    glReadBufferIndexedEXT(a: u32, b: i32) -> () {
        glReadBufferIndexedEXT (NEVER, NEVER) ["GL_EXT_multiview_draw_buffers"]
    }
    glReadBufferNV(a: u32) -> () {
        glReadBufferNV (NEVER, NEVER) ["GL_NV_read_buffer"]
    }
    glReadPixels(a: i32, b: i32, c: i32, d: i32, e: u32, f: u32, g: *mut c_void) -> () {
        glReadPixels (110, 100) []
    }
    glRectd(a: f64, b: f64, c: f64, d: f64) -> () {
        glRectd (110, NEVER) []
    }
    glRectdv(a: *const f64, b: *const f64) -> () {
        glRectdv (110, NEVER) []
    }
    glRectf(a: f32, b: f32, c: f32, d: f32) -> () {
        glRectf (110, NEVER) []
    }
    glRectfv(a: *const f32, b: *const f32) -> () {
        glRectfv (110, NEVER) []
    }
    glRecti(a: i32, b: i32, c: i32, d: i32) -> () {
        glRecti (110, NEVER) []
    }
    glRectiv(a: *const i32, b: *const i32) -> () {
        glRectiv (110, NEVER) []
    }
    glRects(a: i16, b: i16, c: i16, d: i16) -> () {
        glRects (110, NEVER) []
    }
    glRectsv(a: *const i16, b: *const i16) -> () {
        glRectsv (110, NEVER) []
    }
    glRectxOES(a: i32, b: i32, c: i32, d: i32) -> () {
        glRectxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glRectxvOES(a: *const i32, b: *const i32) -> () {
        glRectxvOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glRenderMode(a: u32) -> i32 {
        glRenderMode (110, NEVER) []
    }
    glRenderbufferStorage(a: u32, b: u32, c: i32, d: i32) -> () {
        glRenderbufferStorage (130, 100) ["GL_ARB_framebuffer_object"]
        glRenderbufferStorageEXT (NEVER, NEVER) ["GL_EXT_framebuffer_object"]
    }
    glRenderbufferStorageMultisample(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glRenderbufferStorageMultisample (130, 300) ["GL_ARB_framebuffer_object"]
        glRenderbufferStorageMultisampleEXT (NEVER, NEVER) ["GL_EXT_framebuffer_multisample", "GL_EXT_multisampled_render_to_texture"]
        glRenderbufferStorageMultisampleNV (NEVER, NEVER) ["GL_NV_framebuffer_multisample"]
    }
    glRenderbufferStorageMultisampleANGLE(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glRenderbufferStorageMultisampleANGLE (NEVER, NEVER) ["GL_ANGLE_framebuffer_multisample"]
    }
    glRenderbufferStorageMultisampleAPPLE(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glRenderbufferStorageMultisampleAPPLE (NEVER, NEVER) ["GL_APPLE_framebuffer_multisample"]
    }
    glRenderbufferStorageMultisampleAdvancedAMD(a: u32, b: i32, c: i32, d: u32, e: i32, f: i32) -> () {
        glRenderbufferStorageMultisampleAdvancedAMD (NEVER, NEVER) ["GL_AMD_framebuffer_multisample_advanced"]
    }
    glRenderbufferStorageMultisampleCoverageNV(a: u32, b: i32, c: i32, d: u32, e: i32, f: i32) -> () {
        glRenderbufferStorageMultisampleCoverageNV (NEVER, NEVER) ["GL_NV_framebuffer_multisample_coverage"]
    }
    glRenderbufferStorageMultisampleIMG(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glRenderbufferStorageMultisampleIMG (NEVER, NEVER) ["GL_IMG_multisampled_render_to_texture"]
    }
    glResumeTransformFeedback() -> () {
        glResumeTransformFeedback (400, 300) ["GL_ARB_transform_feedback2"]
        glResumeTransformFeedbackNV (NEVER, NEVER) ["GL_NV_transform_feedback2"]
    }
    glSampleMaski(a: u32, b: u32) -> () {
        glSampleMaski (150, 310) ["GL_ARB_texture_multisample"]
    }
    glSamplerParameterIiv(a: u32, b: u32, c: *const i32) -> () {
        glSamplerParameterIiv (330, 320) ["GL_ARB_sampler_objects"]
        glSamplerParameterIivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp"]
        glSamplerParameterIivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glSamplerParameterIuiv(a: u32, b: u32, c: *const u32) -> () {
        glSamplerParameterIuiv (330, 320) ["GL_ARB_sampler_objects"]
        glSamplerParameterIuivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp"]
        glSamplerParameterIuivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glSamplerParameterf(a: u32, b: u32, c: f32) -> () {
        glSamplerParameterf (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glSamplerParameterfv(a: u32, b: u32, c: *const f32) -> () {
        glSamplerParameterfv (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glSamplerParameteri(a: u32, b: u32, c: i32) -> () {
        glSamplerParameteri (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glSamplerParameteriv(a: u32, b: u32, c: *const i32) -> () {
        glSamplerParameteriv (330, 300) ["GL_ARB_sampler_objects", "GL_MESA_sampler_objects"]
    }
    glScissor(a: i32, b: i32, c: i32, d: i32) -> () {
        glScissor (110, 100) []
    }
    glScissorArrayv(a: u32, b: i32, c: *const i32) -> () {
        glScissorArrayv (410, NEVER) ["GL_ARB_viewport_array"]
        glScissorArrayvNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glScissorArrayvOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glScissorIndexed(a: u32, b: i32, c: i32, d: i32, e: i32) -> () {
        glScissorIndexed (410, NEVER) ["GL_ARB_viewport_array"]
        glScissorIndexedNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glScissorIndexedOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glScissorIndexedv(a: u32, b: *const i32) -> () {
        glScissorIndexedv (410, NEVER) ["GL_ARB_viewport_array"]
        glScissorIndexedvNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glScissorIndexedvOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glShaderBinary(a: i32, b: *const u32, c: u32, d: *const c_void, e: i32) -> () {
        glShaderBinary (410, 100) ["GL_ARB_ES2_compatibility"]
    }
    glShaderStorageBlockBinding(a: u32, b: u32, c: u32) -> () {
        glShaderStorageBlockBinding (430, NEVER) ["GL_ARB_shader_storage_buffer_object"]
    }
    glSpecializeShader(a: u32, b: *const c_char, c: u32, d: *const u32, e: *const u32) -> () {
        glSpecializeShader (460, NEVER) []
        glSpecializeShaderARB (NEVER, NEVER) ["GL_ARB_gl_spirv"]
    }
    glStencilFunc(a: u32, b: i32, c: u32) -> () {
        glStencilFunc (110, 100) []
    }
    glStencilFuncSeparate(a: u32, b: u32, c: i32, d: u32) -> () {
        glStencilFuncSeparate (110, 100) []
    }
    glStencilFuncSeparateATI(a: u32, b: u32, c: i32, d: u32) -> () {
        glStencilFuncSeparateATI (NEVER, NEVER) ["GL_ATI_separate_stencil"]
    }
    glStencilMask(a: u32) -> () {
        glStencilMask (110, 100) []
    }
    glStencilMaskSeparate(a: u32, b: u32) -> () {
        glStencilMaskSeparate (110, 100) []
    }
    glStencilOp(a: u32, b: u32, c: u32) -> () {
        glStencilOp (110, 100) []
    }
    glStencilOpSeparate(a: u32, b: u32, c: u32, d: u32) -> () {
        glStencilOpSeparate (110, 100) []
        glStencilOpSeparateATI (NEVER, NEVER) ["GL_ATI_separate_stencil"]
    }
    glStencilThenCoverFillPathInstancedNV(a: i32, b: u32, c: *const c_void, d: u32, e: u32, f: u32, g: u32, h: u32, i: *const f32) -> () {
        glStencilThenCoverFillPathInstancedNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glStencilThenCoverFillPathNV(a: u32, b: u32, c: u32, d: u32) -> () {
        glStencilThenCoverFillPathNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glStencilThenCoverStrokePathInstancedNV(a: i32, b: u32, c: *const c_void, d: u32, e: i32, f: u32, g: u32, h: u32, i: *const f32) -> () {
        glStencilThenCoverStrokePathInstancedNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glStencilThenCoverStrokePathNV(a: u32, b: i32, c: u32, d: u32) -> () {
        glStencilThenCoverStrokePathNV (NEVER, NEVER) ["GL_NV_path_rendering"]
    }
    glTexBuffer(a: u32, b: u32, c: u32) -> () {
        glTexBuffer (140, 320) []
        glTexBufferARB (NEVER, NEVER) ["GL_ARB_texture_buffer_object"]
        glTexBufferEXT (NEVER, NEVER) ["GL_EXT_texture_buffer", "GL_EXT_texture_buffer_object"]
        glTexBufferOES (NEVER, NEVER) ["GL_OES_texture_buffer"]
    }
    glTexBufferRange(a: u32, b: u32, c: u32, d: isize, e: isize) -> () {
        glTexBufferRange (430, 320) ["GL_ARB_texture_buffer_range"]
        glTexBufferRangeEXT (NEVER, NEVER) ["GL_EXT_texture_buffer"]
        glTexBufferRangeOES (NEVER, NEVER) ["GL_OES_texture_buffer"]
    }
    glTexImage1D(a: u32, b: i32, c: i32, d: i32, e: i32, f: u32, g: u32, h: *const c_void) -> () {
        glTexImage1D (110, NEVER) []
    }
    glTexImage2D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () {
        glTexImage2D (110, 100) []
    }
    glTexImage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8) -> () {
        glTexImage2DMultisample (150, NEVER) ["GL_ARB_texture_multisample"]
    }
    glTexImage2DMultisampleCoverageNV(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u8) -> () {
        glTexImage2DMultisampleCoverageNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTexImage3D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void) -> () {
        glTexImage3D (110, 300) []
        glTexImage3DEXT (NEVER, NEVER) ["GL_EXT_texture3D"]
    }
    glTexImage3DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8) -> () {
        glTexImage3DMultisample (150, NEVER) ["GL_ARB_texture_multisample"]
    }
    glTexImage3DMultisampleCoverageNV(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u8) -> () {
        glTexImage3DMultisampleCoverageNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTexImage3DOES(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void) -> () {
        glTexImage3DOES (NEVER, NEVER) ["GL_OES_texture_3D"]
    }
    glTexParameterIiv(a: u32, b: u32, c: *const i32) -> () {
        glTexParameterIiv (130, 320) []
        glTexParameterIivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp", "GL_EXT_texture_integer"]
        glTexParameterIivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glTexParameterIuiv(a: u32, b: u32, c: *const u32) -> () {
        glTexParameterIuiv (130, 320) []
        glTexParameterIuivEXT (NEVER, NEVER) ["GL_EXT_texture_border_clamp", "GL_EXT_texture_integer"]
        glTexParameterIuivOES (NEVER, NEVER) ["GL_OES_texture_border_clamp"]
    }
    glTexParameterf(a: u32, b: u32, c: f32) -> () {
        glTexParameterf (110, 100) []
    }
    glTexParameterfv(a: u32, b: u32, c: *const f32) -> () {
        glTexParameterfv (110, 100) []
    }
    glTexParameteri(a: u32, b: u32, c: i32) -> () {
        glTexParameteri (110, 100) []
    }
    glTexParameteriv(a: u32, b: u32, c: *const i32) -> () {
        glTexParameteriv (110, 100) []
    }
    glTexParameterxOES(a: u32, b: u32, c: i32) -> () {
        glTexParameterxOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glTexParameterxvOES(a: u32, b: u32, c: *const i32) -> () {
        glTexParameterxvOES (NEVER, NEVER) ["GL_OES_fixed_point"]
    }
    glTexStorage1D(a: u32, b: i32, c: u32, d: i32) -> () {
        glTexStorage1D (420, NEVER) ["GL_ARB_texture_storage"]
        glTexStorage1DEXT (NEVER, NEVER) ["GL_EXT_texture_storage"]
    }
    glTexStorage2D(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glTexStorage2D (420, 300) ["GL_ARB_texture_storage"]
        glTexStorage2DEXT (NEVER, NEVER) ["GL_EXT_texture_storage"]
    }
    glTexStorage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8) -> () {
        glTexStorage2DMultisample (430, 310) ["GL_ARB_texture_storage_multisample"]
    }
    glTexStorage3D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32) -> () {
        glTexStorage3D (420, 300) ["GL_ARB_texture_storage"]
        glTexStorage3DEXT (NEVER, NEVER) ["GL_EXT_texture_storage"]
    }
    glTexStorage3DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8) -> () {
        glTexStorage3DMultisample (430, 320) ["GL_ARB_texture_storage_multisample"]
        glTexStorage3DMultisampleOES (NEVER, NEVER) ["GL_OES_texture_storage_multisample_2d_array"]
    }
    glTexStorageAttribs2DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: *const i32) -> () {
        glTexStorageAttribs2DEXT (NEVER, NEVER) ["GL_EXT_texture_storage_compression"]
    }
    glTexStorageAttribs3DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: *const i32) -> () {
        glTexStorageAttribs3DEXT (NEVER, NEVER) ["GL_EXT_texture_storage_compression"]
    }
    glTexStorageMem1DEXT(a: u32, b: i32, c: u32, d: i32, e: u32, f: u64) -> () {
        glTexStorageMem1DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTexStorageMem2DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: u32, g: u64) -> () {
        glTexStorageMem2DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTexStorageMem2DMultisampleEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8, g: u32, h: u64) -> () {
        glTexStorageMem2DMultisampleEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTexStorageMem3DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u32, h: u64) -> () {
        glTexStorageMem3DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTexStorageMem3DMultisampleEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8, h: u32, i: u64) -> () {
        glTexStorageMem3DMultisampleEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTexStorageSparseAMD(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: u32) -> () {
        glTexStorageSparseAMD (NEVER, NEVER) ["GL_AMD_sparse_texture"]
    }
    glTexSubImage1D(a: u32, b: i32, c: i32, d: i32, e: u32, f: u32, g: *const c_void) -> () {
        glTexSubImage1D (110, NEVER) []
        glTexSubImage1DEXT (NEVER, NEVER) ["GL_EXT_subtexture"]
    }
    glTexSubImage2D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () {
        glTexSubImage2D (110, 100) []
        glTexSubImage2DEXT (NEVER, NEVER) ["GL_EXT_subtexture"]
    }
    glTexSubImage3D(a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32, k: *const c_void) -> () {
        glTexSubImage3D (110, 300) []
        glTexSubImage3DEXT (NEVER, NEVER) ["GL_EXT_texture3D"]
    }
    glTextureBuffer(a: u32, b: u32, c: u32) -> () {
        glTextureBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureBufferEXT(a: u32, b: u32, c: u32, d: u32) -> () {
        glTextureBufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureBufferRange(a: u32, b: u32, c: u32, d: isize, e: isize) -> () {
        glTextureBufferRange (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureBufferRangeEXT(a: u32, b: u32, c: u32, d: u32, e: isize, f: isize) -> () {
        glTextureBufferRangeEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureImage1DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: u32, h: u32, i: *const c_void) -> () {
        glTextureImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureImage2DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void) -> () {
        glTextureImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureImage2DMultisampleCoverageNV(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u8) -> () {
        glTextureImage2DMultisampleCoverageNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTextureImage2DMultisampleNV(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: u8) -> () {
        glTextureImage2DMultisampleNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTextureImage3DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u32, j: u32, k: *const c_void) -> () {
        glTextureImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureImage3DMultisampleCoverageNV(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: u8) -> () {
        glTextureImage3DMultisampleCoverageNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTextureImage3DMultisampleNV(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u8) -> () {
        glTextureImage3DMultisampleNV (NEVER, NEVER) ["GL_NV_texture_multisample"]
    }
    glTextureParameterIiv(a: u32, b: u32, c: *const i32) -> () {
        glTextureParameterIiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameterIivEXT(a: u32, b: u32, c: u32, d: *const i32) -> () {
        glTextureParameterIivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureParameterIuiv(a: u32, b: u32, c: *const u32) -> () {
        glTextureParameterIuiv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameterIuivEXT(a: u32, b: u32, c: u32, d: *const u32) -> () {
        glTextureParameterIuivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureParameterf(a: u32, b: u32, c: f32) -> () {
        glTextureParameterf (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameterfEXT(a: u32, b: u32, c: u32, d: f32) -> () {
        glTextureParameterfEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureParameterfv(a: u32, b: u32, c: *const f32) -> () {
        glTextureParameterfv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameterfvEXT(a: u32, b: u32, c: u32, d: *const f32) -> () {
        glTextureParameterfvEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureParameteri(a: u32, b: u32, c: i32) -> () {
        glTextureParameteri (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameteriEXT(a: u32, b: u32, c: u32, d: i32) -> () {
        glTextureParameteriEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureParameteriv(a: u32, b: u32, c: *const i32) -> () {
        glTextureParameteriv (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureParameterivEXT(a: u32, b: u32, c: u32, d: *const i32) -> () {
        glTextureParameterivEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureStorage1D(a: u32, b: i32, c: u32, d: i32) -> () {
        glTextureStorage1D (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureStorage1DEXT(a: u32, b: u32, c: i32, d: u32, e: i32) -> () {
        glTextureStorage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_texture_storage"]
    }
    glTextureStorage2D(a: u32, b: i32, c: u32, d: i32, e: i32) -> () {
        glTextureStorage2D (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureStorage2DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32) -> () {
        glTextureStorage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_texture_storage"]
    }
    glTextureStorage2DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8) -> () {
        glTextureStorage2DMultisample (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureStorage2DMultisampleEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: u8) -> () {
        glTextureStorage2DMultisampleEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureStorage3D(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32) -> () {
        glTextureStorage3D (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureStorage3DEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32) -> () {
        glTextureStorage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access", "GL_EXT_texture_storage"]
    }
    glTextureStorage3DMultisample(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8) -> () {
        glTextureStorage3DMultisample (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glTextureStorage3DMultisampleEXT(a: u32, b: u32, c: i32, d: u32, e: i32, f: i32, g: i32, h: u8) -> () {
        glTextureStorage3DMultisampleEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureStorageMem1DEXT(a: u32, b: i32, c: u32, d: i32, e: u32, f: u64) -> () {
        glTextureStorageMem1DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTextureStorageMem2DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: u32, g: u64) -> () {
        glTextureStorageMem2DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTextureStorageMem2DMultisampleEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: u8, g: u32, h: u64) -> () {
        glTextureStorageMem2DMultisampleEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTextureStorageMem3DEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u32, h: u64) -> () {
        glTextureStorageMem3DEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTextureStorageMem3DMultisampleEXT(a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8, h: u32, i: u64) -> () {
        glTextureStorageMem3DMultisampleEXT (NEVER, NEVER) ["GL_EXT_memory_object"]
    }
    glTextureStorageSparseAMD(a: u32, b: u32, c: u32, d: i32, e: i32, f: i32, g: i32, h: u32) -> () {
        glTextureStorageSparseAMD (NEVER, NEVER) ["GL_AMD_sparse_texture"]
    }
    glTextureSubImage1DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: u32, g: u32, h: *const c_void) -> () {
        glTextureSubImage1DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureSubImage2DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void) -> () {
        glTextureSubImage2DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureSubImage3DEXT(a: u32, b: u32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32, j: u32, k: u32, l: *const c_void) -> () {
        glTextureSubImage3DEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glTextureView(a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32) -> () {
        glTextureView (430, NEVER) ["GL_ARB_texture_view"]
        glTextureViewEXT (NEVER, NEVER) ["GL_EXT_texture_view"]
        glTextureViewOES (NEVER, NEVER) ["GL_OES_texture_view"]
    }
    glTransformFeedbackVaryings(a: u32, b: i32, c: *const *const c_char, d: u32) -> () {
        glTransformFeedbackVaryings (130, 300) []
        glTransformFeedbackVaryingsEXT (NEVER, NEVER) ["GL_EXT_transform_feedback"]
    }
    glUniform1d(a: i32, b: f64) -> () {
        glUniform1d (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform1dv(a: i32, b: i32, c: *const f64) -> () {
        glUniform1dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform1f(a: i32, b: f32) -> () {
        glUniform1f (110, 100) []
        glUniform1fARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform1fv(a: i32, b: i32, c: *const f32) -> () {
        glUniform1fv (110, 100) []
        glUniform1fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform1i(a: i32, b: i32) -> () {
        glUniform1i (110, 100) []
        glUniform1iARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform1i64ARB(a: i32, b: i64) -> () {
        glUniform1i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform1i64NV(a: i32, b: i64) -> () {
        glUniform1i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform1i64vARB(a: i32, b: i32, c: *const i64) -> () {
        glUniform1i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform1i64vNV(a: i32, b: i32, c: *const i64) -> () {
        glUniform1i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform1iv(a: i32, b: i32, c: *const i32) -> () {
        glUniform1iv (110, 100) []
        glUniform1ivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform1ui(a: i32, b: u32) -> () {
        glUniform1ui (130, 300) []
        glUniform1uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform1ui64ARB(a: i32, b: u64) -> () {
        glUniform1ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform1ui64NV(a: i32, b: u64) -> () {
        glUniform1ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform1ui64vARB(a: i32, b: i32, c: *const u64) -> () {
        glUniform1ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform1ui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniform1ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform1uiv(a: i32, b: i32, c: *const u32) -> () {
        glUniform1uiv (130, 300) []
        glUniform1uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform2d(a: i32, b: f64, c: f64) -> () {
        glUniform2d (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform2dv(a: i32, b: i32, c: *const f64) -> () {
        glUniform2dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform2f(a: i32, b: f32, c: f32) -> () {
        glUniform2f (110, 100) []
        glUniform2fARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform2fv(a: i32, b: i32, c: *const f32) -> () {
        glUniform2fv (110, 100) []
        glUniform2fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform2i(a: i32, b: i32, c: i32) -> () {
        glUniform2i (110, 100) []
        glUniform2iARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform2i64ARB(a: i32, b: i64, c: i64) -> () {
        glUniform2i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform2i64NV(a: i32, b: i64, c: i64) -> () {
        glUniform2i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform2i64vARB(a: i32, b: i32, c: *const i64) -> () {
        glUniform2i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform2i64vNV(a: i32, b: i32, c: *const i64) -> () {
        glUniform2i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform2iv(a: i32, b: i32, c: *const i32) -> () {
        glUniform2iv (110, 100) []
        glUniform2ivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform2ui(a: i32, b: u32, c: u32) -> () {
        glUniform2ui (130, 300) []
        glUniform2uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform2ui64ARB(a: i32, b: u64, c: u64) -> () {
        glUniform2ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform2ui64NV(a: i32, b: u64, c: u64) -> () {
        glUniform2ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform2ui64vARB(a: i32, b: i32, c: *const u64) -> () {
        glUniform2ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform2ui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniform2ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform2uiv(a: i32, b: i32, c: *const u32) -> () {
        glUniform2uiv (130, 300) []
        glUniform2uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform3d(a: i32, b: f64, c: f64, d: f64) -> () {
        glUniform3d (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform3dv(a: i32, b: i32, c: *const f64) -> () {
        glUniform3dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform3f(a: i32, b: f32, c: f32, d: f32) -> () {
        glUniform3f (110, 100) []
        glUniform3fARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform3fv(a: i32, b: i32, c: *const f32) -> () {
        glUniform3fv (110, 100) []
        glUniform3fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform3i(a: i32, b: i32, c: i32, d: i32) -> () {
        glUniform3i (110, 100) []
        glUniform3iARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform3i64ARB(a: i32, b: i64, c: i64, d: i64) -> () {
        glUniform3i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform3i64NV(a: i32, b: i64, c: i64, d: i64) -> () {
        glUniform3i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform3i64vARB(a: i32, b: i32, c: *const i64) -> () {
        glUniform3i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform3i64vNV(a: i32, b: i32, c: *const i64) -> () {
        glUniform3i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform3iv(a: i32, b: i32, c: *const i32) -> () {
        glUniform3iv (110, 100) []
        glUniform3ivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform3ui(a: i32, b: u32, c: u32, d: u32) -> () {
        glUniform3ui (130, 300) []
        glUniform3uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform3ui64ARB(a: i32, b: u64, c: u64, d: u64) -> () {
        glUniform3ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform3ui64NV(a: i32, b: u64, c: u64, d: u64) -> () {
        glUniform3ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform3ui64vARB(a: i32, b: i32, c: *const u64) -> () {
        glUniform3ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform3ui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniform3ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform3uiv(a: i32, b: i32, c: *const u32) -> () {
        glUniform3uiv (130, 300) []
        glUniform3uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform4d(a: i32, b: f64, c: f64, d: f64, e: f64) -> () {
        glUniform4d (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform4dv(a: i32, b: i32, c: *const f64) -> () {
        glUniform4dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniform4f(a: i32, b: f32, c: f32, d: f32, e: f32) -> () {
        glUniform4f (110, 100) []
        glUniform4fARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform4fv(a: i32, b: i32, c: *const f32) -> () {
        glUniform4fv (110, 100) []
        glUniform4fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform4i(a: i32, b: i32, c: i32, d: i32, e: i32) -> () {
        glUniform4i (110, 100) []
        glUniform4iARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform4i64ARB(a: i32, b: i64, c: i64, d: i64, e: i64) -> () {
        glUniform4i64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform4i64NV(a: i32, b: i64, c: i64, d: i64, e: i64) -> () {
        glUniform4i64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform4i64vARB(a: i32, b: i32, c: *const i64) -> () {
        glUniform4i64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform4i64vNV(a: i32, b: i32, c: *const i64) -> () {
        glUniform4i64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform4iv(a: i32, b: i32, c: *const i32) -> () {
        glUniform4iv (110, 100) []
        glUniform4ivARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniform4ui(a: i32, b: u32, c: u32, d: u32, e: u32) -> () {
        glUniform4ui (130, 300) []
        glUniform4uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniform4ui64ARB(a: i32, b: u64, c: u64, d: u64, e: u64) -> () {
        glUniform4ui64ARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform4ui64NV(a: i32, b: u64, c: u64, d: u64, e: u64) -> () {
        glUniform4ui64NV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform4ui64vARB(a: i32, b: i32, c: *const u64) -> () {
        glUniform4ui64vARB (NEVER, NEVER) ["GL_ARB_gpu_shader_int64"]
    }
    glUniform4ui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniform4ui64vNV (NEVER, NEVER) ["GL_AMD_gpu_shader_int64", "GL_NV_gpu_shader5"]
    }
    glUniform4uiv(a: i32, b: i32, c: *const u32) -> () {
        glUniform4uiv (130, 300) []
        glUniform4uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4"]
    }
    glUniformBlockBinding(a: u32, b: u32, c: u32) -> () {
        glUniformBlockBinding (140, 300) ["GL_ARB_uniform_buffer_object"]
    }
    glUniformBufferEXT(a: u32, b: i32, c: u32) -> () {
        glUniformBufferEXT (NEVER, NEVER) ["GL_EXT_bindable_uniform"]
    }
    glUniformHandleui64ARB(a: i32, b: u64) -> () {
        glUniformHandleui64ARB (NEVER, NEVER) ["GL_ARB_bindless_texture"]
        glUniformHandleui64IMG (NEVER, NEVER) ["GL_IMG_bindless_texture"]
    }
    glUniformHandleui64NV(a: i32, b: u64) -> () {
        glUniformHandleui64NV (NEVER, NEVER) ["GL_NV_bindless_texture"]
    }
    glUniformHandleui64vARB(a: i32, b: i32, c: *const u64) -> () {
        glUniformHandleui64vARB (NEVER, NEVER) ["GL_ARB_bindless_texture"]
        glUniformHandleui64vIMG (NEVER, NEVER) ["GL_IMG_bindless_texture"]
    }
    glUniformHandleui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniformHandleui64vNV (NEVER, NEVER) ["GL_NV_bindless_texture"]
    }
    glUniformMatrix2dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix2dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix2fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix2fv (110, 100) []
        glUniformMatrix2fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniformMatrix2x3dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix2x3dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix2x3fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix2x3fv (120, 300) []
        glUniformMatrix2x3fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformMatrix2x4dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix2x4dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix2x4fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix2x4fv (120, 300) []
        glUniformMatrix2x4fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformMatrix3dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix3dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix3fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix3fv (110, 100) []
        glUniformMatrix3fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniformMatrix3x2dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix3x2dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix3x2fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix3x2fv (120, 300) []
        glUniformMatrix3x2fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformMatrix3x4dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix3x4dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix3x4fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix3x4fv (120, 300) []
        glUniformMatrix3x4fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformMatrix4dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix4dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix4fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix4fv (110, 100) []
        glUniformMatrix4fvARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUniformMatrix4x2dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix4x2dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix4x2fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix4x2fv (120, 300) []
        glUniformMatrix4x2fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformMatrix4x3dv(a: i32, b: i32, c: u8, d: *const f64) -> () {
        glUniformMatrix4x3dv (400, NEVER) ["GL_ARB_gpu_shader_fp64"]
    }
    glUniformMatrix4x3fv(a: i32, b: i32, c: u8, d: *const f32) -> () {
        glUniformMatrix4x3fv (120, 300) []
        glUniformMatrix4x3fvNV (NEVER, NEVER) ["GL_NV_non_square_matrices"]
    }
    glUniformSubroutinesuiv(a: u32, b: i32, c: *const u32) -> () {
        glUniformSubroutinesuiv (400, NEVER) ["GL_ARB_shader_subroutine"]
    }
    glUniformui64NV(a: i32, b: u64) -> () {
        glUniformui64NV (NEVER, NEVER) ["GL_NV_shader_buffer_load"]
    }
    glUniformui64vNV(a: i32, b: i32, c: *const u64) -> () {
        glUniformui64vNV (NEVER, NEVER) ["GL_NV_shader_buffer_load"]
    }
    glUnmapBuffer(a: u32) -> u8 {
        glUnmapBuffer (110, 300) []
        glUnmapBufferARB (NEVER, NEVER) ["GL_ARB_vertex_buffer_object"]
        glUnmapBufferOES (NEVER, NEVER) ["GL_OES_mapbuffer"]
    }
    glUnmapNamedBuffer(a: u32) -> u8 {
        glUnmapNamedBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glUnmapNamedBufferEXT(a: u32) -> u8 {
        glUnmapNamedBufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glUseProgram(a: u32) -> () {
        glUseProgram (110, 100) []
        glUseProgramObjectARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glUseProgramStages(a: u32, b: u32, c: u32) -> () {
        glUseProgramStages (410, 310) ["GL_ARB_separate_shader_objects"]
        glUseProgramStagesEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glUseShaderProgramEXT(a: u32, b: u32) -> () {
        glUseShaderProgramEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glValidateProgram(a: u32) -> () {
        glValidateProgram (110, 100) []
        glValidateProgramARB (NEVER, NEVER) ["GL_ARB_shader_objects"]
    }
    glValidateProgramPipeline(a: u32) -> () {
        glValidateProgramPipeline (410, 310) ["GL_ARB_separate_shader_objects"]
        glValidateProgramPipelineEXT (NEVER, NEVER) ["GL_EXT_separate_shader_objects"]
    }
    glVertexArrayAttribBinding(a: u32, b: u32, c: u32) -> () {
        glVertexArrayAttribBinding (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayAttribFormat(a: u32, b: u32, c: i32, d: u32, e: u8, f: u32) -> () {
        glVertexArrayAttribFormat (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayAttribIFormat(a: u32, b: u32, c: i32, d: u32, e: u32) -> () {
        glVertexArrayAttribIFormat (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayAttribLFormat(a: u32, b: u32, c: i32, d: u32, e: u32) -> () {
        glVertexArrayAttribLFormat (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayBindVertexBufferEXT(a: u32, b: u32, c: u32, d: isize, e: i32) -> () {
        glVertexArrayBindVertexBufferEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayBindingDivisor(a: u32, b: u32, c: u32) -> () {
        glVertexArrayBindingDivisor (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayElementBuffer(a: u32, b: u32) -> () {
        glVertexArrayElementBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayVertexAttribBindingEXT(a: u32, b: u32, c: u32) -> () {
        glVertexArrayVertexAttribBindingEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribDivisorEXT(a: u32, b: u32, c: u32) -> () {
        glVertexArrayVertexAttribDivisorEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribFormatEXT(a: u32, b: u32, c: i32, d: u32, e: u8, f: u32) -> () {
        glVertexArrayVertexAttribFormatEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribIFormatEXT(a: u32, b: u32, c: i32, d: u32, e: u32) -> () {
        glVertexArrayVertexAttribIFormatEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribIOffsetEXT(a: u32, b: u32, c: u32, d: i32, e: u32, f: i32, g: isize) -> () {
        glVertexArrayVertexAttribIOffsetEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribLFormatEXT(a: u32, b: u32, c: i32, d: u32, e: u32) -> () {
        glVertexArrayVertexAttribLFormatEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribLOffsetEXT(a: u32, b: u32, c: u32, d: i32, e: u32, f: i32, g: isize) -> () {
        glVertexArrayVertexAttribLOffsetEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexAttribOffsetEXT(a: u32, b: u32, c: u32, d: i32, e: u32, f: u8, g: i32, h: isize) -> () {
        glVertexArrayVertexAttribOffsetEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexBindingDivisorEXT(a: u32, b: u32, c: u32) -> () {
        glVertexArrayVertexBindingDivisorEXT (NEVER, NEVER) ["GL_EXT_direct_state_access"]
    }
    glVertexArrayVertexBuffer(a: u32, b: u32, c: u32, d: isize, e: i32) -> () {
        glVertexArrayVertexBuffer (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexArrayVertexBuffers(a: u32, b: u32, c: i32, d: *const u32, e: *const isize, f: *const i32) -> () {
        glVertexArrayVertexBuffers (450, NEVER) ["GL_ARB_direct_state_access"]
    }
    glVertexAttrib1d(a: u32, b: f64) -> () {
        glVertexAttrib1d (110, NEVER) []
        glVertexAttrib1dARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib1dNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib1dv(a: u32, b: *const f64) -> () {
        glVertexAttrib1dv (110, NEVER) []
        glVertexAttrib1dvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib1dvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib1s(a: u32, b: i16) -> () {
        glVertexAttrib1s (110, NEVER) []
        glVertexAttrib1sARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib1sNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib1sv(a: u32, b: *const i16) -> () {
        glVertexAttrib1sv (110, NEVER) []
        glVertexAttrib1svARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib1svNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib2d(a: u32, b: f64, c: f64) -> () {
        glVertexAttrib2d (110, NEVER) []
        glVertexAttrib2dARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib2dNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib2dv(a: u32, b: *const f64) -> () {
        glVertexAttrib2dv (110, NEVER) []
        glVertexAttrib2dvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib2dvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib2s(a: u32, b: i16, c: i16) -> () {
        glVertexAttrib2s (110, NEVER) []
        glVertexAttrib2sARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib2sNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib2sv(a: u32, b: *const i16) -> () {
        glVertexAttrib2sv (110, NEVER) []
        glVertexAttrib2svARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib2svNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib3d(a: u32, b: f64, c: f64, d: f64) -> () {
        glVertexAttrib3d (110, NEVER) []
        glVertexAttrib3dARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib3dNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib3dv(a: u32, b: *const f64) -> () {
        glVertexAttrib3dv (110, NEVER) []
        glVertexAttrib3dvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib3dvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib3s(a: u32, b: i16, c: i16, d: i16) -> () {
        glVertexAttrib3s (110, NEVER) []
        glVertexAttrib3sARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib3sNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib3sv(a: u32, b: *const i16) -> () {
        glVertexAttrib3sv (110, NEVER) []
        glVertexAttrib3svARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib3svNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4Nbv(a: u32, b: *const i8) -> () {
        glVertexAttrib4Nbv (110, NEVER) []
        glVertexAttrib4NbvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4Niv(a: u32, b: *const i32) -> () {
        glVertexAttrib4Niv (110, NEVER) []
        glVertexAttrib4NivARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4Nsv(a: u32, b: *const i16) -> () {
        glVertexAttrib4Nsv (110, NEVER) []
        glVertexAttrib4NsvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4Nub(a: u32, b: u8, c: u8, d: u8, e: u8) -> () {
        glVertexAttrib4Nub (110, NEVER) []
        glVertexAttrib4NubARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4ubNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4Nubv(a: u32, b: *const u8) -> () {
        glVertexAttrib4Nubv (110, NEVER) []
        glVertexAttrib4NubvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4ubvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4Nuiv(a: u32, b: *const u32) -> () {
        glVertexAttrib4Nuiv (110, NEVER) []
        glVertexAttrib4NuivARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4Nusv(a: u32, b: *const u16) -> () {
        glVertexAttrib4Nusv (110, NEVER) []
        glVertexAttrib4NusvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4bv(a: u32, b: *const i8) -> () {
        glVertexAttrib4bv (110, NEVER) []
        glVertexAttrib4bvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4d(a: u32, b: f64, c: f64, d: f64, e: f64) -> () {
        glVertexAttrib4d (110, NEVER) []
        glVertexAttrib4dARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4dNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4dv(a: u32, b: *const f64) -> () {
        glVertexAttrib4dv (110, NEVER) []
        glVertexAttrib4dvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4dvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4fv(a: u32, b: *const f32) -> () {
        glVertexAttrib4fv (110, 100) []
        glVertexAttrib4fvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4fvNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4iv(a: u32, b: *const i32) -> () {
        glVertexAttrib4iv (110, NEVER) []
        glVertexAttrib4ivARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4s(a: u32, b: i16, c: i16, d: i16, e: i16) -> () {
        glVertexAttrib4s (110, NEVER) []
        glVertexAttrib4sARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4sNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4sv(a: u32, b: *const i16) -> () {
        glVertexAttrib4sv (110, NEVER) []
        glVertexAttrib4svARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
        glVertexAttrib4svNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexAttrib4ubv(a: u32, b: *const u8) -> () {
        glVertexAttrib4ubv (110, NEVER) []
        glVertexAttrib4ubvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4uiv(a: u32, b: *const u32) -> () {
        glVertexAttrib4uiv (110, NEVER) []
        glVertexAttrib4uivARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttrib4usv(a: u32, b: *const u16) -> () {
        glVertexAttrib4usv (110, NEVER) []
        glVertexAttrib4usvARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttribArrayObjectATI(a: u32, b: i32, c: u32, d: u8, e: i32, f: u32, g: u32) -> () {
        glVertexAttribArrayObjectATI (NEVER, NEVER) ["GL_ATI_vertex_attrib_array_object"]
    }
    glVertexAttribBinding(a: u32, b: u32) -> () {
        glVertexAttribBinding (430, 310) ["GL_ARB_vertex_attrib_binding"]
    }
    glVertexAttribDivisor(a: u32, b: u32) -> () {
        glVertexAttribDivisor (330, 300) []
        glVertexAttribDivisorANGLE (NEVER, NEVER) ["GL_ANGLE_instanced_arrays"]
        glVertexAttribDivisorARB (NEVER, NEVER) ["GL_ARB_instanced_arrays"]
        glVertexAttribDivisorEXT (NEVER, NEVER) ["GL_EXT_instanced_arrays"]
        glVertexAttribDivisorNV (NEVER, NEVER) ["GL_NV_instanced_arrays"]
    }
    glVertexAttribFormat(a: u32, b: i32, c: u32, d: u8, e: u32) -> () {
        glVertexAttribFormat (430, 310) ["GL_ARB_vertex_attrib_binding"]
    }
    glVertexAttribFormatNV(a: u32, b: i32, c: u32, d: u8, e: i32) -> () {
        glVertexAttribFormatNV (NEVER, NEVER) ["GL_NV_vertex_buffer_unified_memory"]
    }
    glVertexAttribI1i(a: u32, b: i32) -> () {
        glVertexAttribI1i (130, NEVER) []
        glVertexAttribI1iEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI1iv(a: u32, b: *const i32) -> () {
        glVertexAttribI1iv (130, NEVER) []
        glVertexAttribI1ivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI1ui(a: u32, b: u32) -> () {
        glVertexAttribI1ui (130, NEVER) []
        glVertexAttribI1uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI1uiv(a: u32, b: *const u32) -> () {
        glVertexAttribI1uiv (130, NEVER) []
        glVertexAttribI1uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI2i(a: u32, b: i32, c: i32) -> () {
        glVertexAttribI2i (130, NEVER) []
        glVertexAttribI2iEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI2iv(a: u32, b: *const i32) -> () {
        glVertexAttribI2iv (130, NEVER) []
        glVertexAttribI2ivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI2ui(a: u32, b: u32, c: u32) -> () {
        glVertexAttribI2ui (130, NEVER) []
        glVertexAttribI2uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI2uiv(a: u32, b: *const u32) -> () {
        glVertexAttribI2uiv (130, NEVER) []
        glVertexAttribI2uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI3i(a: u32, b: i32, c: i32, d: i32) -> () {
        glVertexAttribI3i (130, NEVER) []
        glVertexAttribI3iEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI3iv(a: u32, b: *const i32) -> () {
        glVertexAttribI3iv (130, NEVER) []
        glVertexAttribI3ivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI3ui(a: u32, b: u32, c: u32, d: u32) -> () {
        glVertexAttribI3ui (130, NEVER) []
        glVertexAttribI3uiEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI3uiv(a: u32, b: *const u32) -> () {
        glVertexAttribI3uiv (130, NEVER) []
        glVertexAttribI3uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4bv(a: u32, b: *const i8) -> () {
        glVertexAttribI4bv (130, NEVER) []
        glVertexAttribI4bvEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4iv(a: u32, b: *const i32) -> () {
        glVertexAttribI4iv (130, 300) []
        glVertexAttribI4ivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4sv(a: u32, b: *const i16) -> () {
        glVertexAttribI4sv (130, NEVER) []
        glVertexAttribI4svEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4ubv(a: u32, b: *const u8) -> () {
        glVertexAttribI4ubv (130, NEVER) []
        glVertexAttribI4ubvEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4uiv(a: u32, b: *const u32) -> () {
        glVertexAttribI4uiv (130, 300) []
        glVertexAttribI4uivEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribI4usv(a: u32, b: *const u16) -> () {
        glVertexAttribI4usv (130, NEVER) []
        glVertexAttribI4usvEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribIFormat(a: u32, b: i32, c: u32, d: u32) -> () {
        glVertexAttribIFormat (430, 310) ["GL_ARB_vertex_attrib_binding"]
    }
    glVertexAttribIFormatNV(a: u32, b: i32, c: u32, d: i32) -> () {
        glVertexAttribIFormatNV (NEVER, NEVER) ["GL_NV_vertex_buffer_unified_memory"]
    }
    glVertexAttribIPointer(a: u32, b: i32, c: u32, d: i32, e: *const c_void) -> () {
        glVertexAttribIPointer (130, 300) []
        glVertexAttribIPointerEXT (NEVER, NEVER) ["GL_EXT_gpu_shader4", "GL_NV_vertex_program4"]
    }
    glVertexAttribL1d(a: u32, b: f64) -> () {
        glVertexAttribL1d (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL1dEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL1dv(a: u32, b: *const f64) -> () {
        glVertexAttribL1dv (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL1dvEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL2d(a: u32, b: f64, c: f64) -> () {
        glVertexAttribL2d (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL2dEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL2dv(a: u32, b: *const f64) -> () {
        glVertexAttribL2dv (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL2dvEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL3d(a: u32, b: f64, c: f64, d: f64) -> () {
        glVertexAttribL3d (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL3dEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL3dv(a: u32, b: *const f64) -> () {
        glVertexAttribL3dv (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL3dvEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL4d(a: u32, b: f64, c: f64, d: f64, e: f64) -> () {
        glVertexAttribL4d (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL4dEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribL4dv(a: u32, b: *const f64) -> () {
        glVertexAttribL4dv (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribL4dvEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribLFormat(a: u32, b: i32, c: u32, d: u32) -> () {
        glVertexAttribLFormat (430, NEVER) ["GL_ARB_vertex_attrib_binding"]
    }
    glVertexAttribLFormatNV(a: u32, b: i32, c: u32, d: i32) -> () {
        glVertexAttribLFormatNV (NEVER, NEVER) ["GL_NV_vertex_attrib_integer_64bit"]
    }
    glVertexAttribLPointer(a: u32, b: i32, c: u32, d: i32, e: *const c_void) -> () {
        glVertexAttribLPointer (410, NEVER) ["GL_ARB_vertex_attrib_64bit"]
        glVertexAttribLPointerEXT (NEVER, NEVER) ["GL_EXT_vertex_attrib_64bit"]
    }
    glVertexAttribP1ui(a: u32, b: u32, c: u8, d: u32) -> () {
        glVertexAttribP1ui (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP1uiv(a: u32, b: u32, c: u8, d: *const u32) -> () {
        glVertexAttribP1uiv (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP2ui(a: u32, b: u32, c: u8, d: u32) -> () {
        glVertexAttribP2ui (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP2uiv(a: u32, b: u32, c: u8, d: *const u32) -> () {
        glVertexAttribP2uiv (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP3ui(a: u32, b: u32, c: u8, d: u32) -> () {
        glVertexAttribP3ui (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP3uiv(a: u32, b: u32, c: u8, d: *const u32) -> () {
        glVertexAttribP3uiv (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP4ui(a: u32, b: u32, c: u8, d: u32) -> () {
        glVertexAttribP4ui (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribP4uiv(a: u32, b: u32, c: u8, d: *const u32) -> () {
        glVertexAttribP4uiv (330, NEVER) ["GL_ARB_vertex_type_2_10_10_10_rev"]
    }
    glVertexAttribPointer(a: u32, b: i32, c: u32, d: u8, e: i32, f: *const c_void) -> () {
        glVertexAttribPointer (110, 100) []
        glVertexAttribPointerARB (NEVER, NEVER) ["GL_ARB_vertex_program", "GL_ARB_vertex_shader"]
    }
    glVertexAttribPointerNV(a: u32, b: i32, c: u32, d: i32, e: *const c_void) -> () {
        glVertexAttribPointerNV (NEVER, NEVER) ["GL_NV_vertex_program"]
    }
    glVertexBindingDivisor(a: u32, b: u32) -> () {
        glVertexBindingDivisor (430, 310) ["GL_ARB_vertex_attrib_binding"]
    }
    glViewport(a: i32, b: i32, c: i32, d: i32) -> () {
        glViewport (110, 100) []
    }
    glViewportArrayv(a: u32, b: i32, c: *const f32) -> () {
        glViewportArrayv (410, NEVER) ["GL_ARB_viewport_array"]
        glViewportArrayvNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glViewportArrayvOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glViewportIndexedf(a: u32, b: f32, c: f32, d: f32, e: f32) -> () {
        glViewportIndexedf (410, NEVER) ["GL_ARB_viewport_array"]
        glViewportIndexedfNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glViewportIndexedfOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glViewportIndexedfv(a: u32, b: *const f32) -> () {
        glViewportIndexedfv (410, NEVER) ["GL_ARB_viewport_array"]
        glViewportIndexedfvNV (NEVER, NEVER) ["GL_NV_viewport_array"]
        glViewportIndexedfvOES (NEVER, NEVER) ["GL_OES_viewport_array"]
    }
    glWaitSync(a: *mut c_void, b: u32, c: u64) -> () {
        glWaitSync (150, 300) ["GL_ARB_sync"]
        glWaitSyncAPPLE (NEVER, NEVER) ["GL_APPLE_sync"]
    }
}

without_rows! {
    Handler:
    glBlitFramebuffer
    glClampColor
    glClearDepth
    glClearDepthf
    glClientWaitSync
    glCompressedTexSubImage1D
    glCompressedTexSubImage2D
    glCompressedTexSubImage3D
    glCopyImageSubData
    glCopyTexSubImage1D
    glCopyTexSubImage2D
    glCopyTexSubImage3D
    glDeleteSync
    glDepthRange
    glDepthRangeArrayv
    glDepthRangeIndexed
    glDepthRangef
    glFenceSync
    glFinish
    glGenFramebuffers
    glGenQueries
    glGenRenderbuffers
    glGenSamplers
    glGetCompressedTexImage
    glGetDoublei_v
    glGetError
    glGetFloati_v
    glGetNamedFramebufferParameteriv
    glGetQueryIndexediv
    glGetRenderbufferParameteriv
    glGetSamplerParameterIiv
    glGetSamplerParameterIuiv
    glGetSamplerParameterfv
    glGetSamplerParameteriv
    glGetSynciv
    glGetTexImage
    glGetTexParameterIiv
    glGetTexParameterIuiv
    glGetVertexAttribdv
    glHint
    glIsEnabledi
    glIsSync
    glLogicOp
    glMinSampleShading
    glPixelStoref
    glPixelStorei
    glPointParameterf
    glPointParameterfv
    glPointParameteri
    glPointParameteriv
    glPointSize
    glPolygonOffset
    glQueryCounter
    glReadPixels
    glTexBuffer
    glTexBufferRange
    glTexSubImage1D
    glTexSubImage2D
    glTexSubImage3D
    glTextureBuffer
    glTextureBufferRange
    glVertexAttrib1d
    glVertexAttrib1dv
    glVertexAttrib1s
    glVertexAttrib1sv
    glVertexAttrib2d
    glVertexAttrib2dv
    glVertexAttrib2s
    glVertexAttrib2sv
    glVertexAttrib3d
    glVertexAttrib3dv
    glVertexAttrib3s
    glVertexAttrib3sv
    glVertexAttrib4Nbv
    glVertexAttrib4Niv
    glVertexAttrib4Nsv
    glVertexAttrib4Nub
    glVertexAttrib4Nubv
    glVertexAttrib4Nuiv
    glVertexAttrib4Nusv
    glVertexAttrib4bv
    glVertexAttrib4d
    glVertexAttrib4dv
    glVertexAttrib4fv
    glVertexAttrib4iv
    glVertexAttrib4s
    glVertexAttrib4sv
    glVertexAttrib4ubv
    glVertexAttrib4uiv
    glVertexAttrib4usv
    glVertexAttribI1i
    glVertexAttribI1iv
    glVertexAttribI1ui
    glVertexAttribI1uiv
    glVertexAttribI2i
    glVertexAttribI2iv
    glVertexAttribI2ui
    glVertexAttribI2uiv
    glVertexAttribI3i
    glVertexAttribI3iv
    glVertexAttribI3ui
    glVertexAttribI3uiv
    glVertexAttribI4bv
    glVertexAttribI4iv
    glVertexAttribI4sv
    glVertexAttribI4ubv
    glVertexAttribI4uiv
    glVertexAttribI4usv
    glVertexAttribP1ui
    glVertexAttribP1uiv
    glVertexAttribP2ui
    glVertexAttribP2uiv
    glVertexAttribP3ui
    glVertexAttribP3uiv
    glVertexAttribP4ui
    glVertexAttribP4uiv
    glWaitSync
}

without_rows! {
    Provider:
    glActiveProgramEXT
    glActiveShaderProgram
    glActiveStencilFaceEXT
    glAsyncCopyBufferSubDataNVX
    glAttachShader
    glBeginOcclusionQueryNV
    glBeginQueryEXT
    glBeginTransformFeedback
    glBindAttribLocation
    glBindBufferOffsetEXT
    glBindBuffersBase
    glBindBuffersRange
    glBindFragDataLocation
    glBindFragDataLocationIndexed
    glBindImageTexture
    glBindImageTextures
    glBindMultiTextureEXT
    glBindProgramPipeline
    glBindSamplers
    glBindTextureUnit
    glBindTextures
    glBindTransformFeedback
    glBindTransformFeedbackNV
    glBindVertexArrayAPPLE
    glBindVertexBuffer
    glBindVertexBuffers
    glBitmap
    glBitmapxOES
    glBlendBarrier
    glBlendColor
    glBlendColorxOES
    glBufferAttachMemoryNV
    glBufferPageCommitmentARB
    glBufferPageCommitmentMemNV
    glBufferStorage
    glBufferStorageExternalEXT
    glBufferStorageMemEXT
    glCallCommandListNV
    glCheckNamedFramebufferStatus
    glCheckNamedFramebufferStatusEXT
    glClearBufferData
    glClearBufferSubData
    glClearDepthf
    glClearNamedBufferData
    glClearNamedBufferDataEXT
    glClearNamedBufferSubData
    glClearNamedBufferSubDataEXT
    glClearNamedFramebufferfi
    glClearNamedFramebufferfv
    glClearNamedFramebufferiv
    glClearNamedFramebufferuiv
    glClientAttribDefaultEXT
    glClipControl
    glCompileShader
    glCompileShaderIncludeARB
    glCompressedMultiTexImage1DEXT
    glCompressedMultiTexImage2DEXT
    glCompressedMultiTexImage3DEXT
    glCompressedTexImage3DOES
    glCompressedTextureImage1DEXT
    glCompressedTextureImage2DEXT
    glCompressedTextureImage3DEXT
    glCompressedTextureSubImage1DEXT
    glCompressedTextureSubImage2DEXT
    glCompressedTextureSubImage3DEXT
    glCopyMultiTexImage1DEXT
    glCopyMultiTexImage2DEXT
    glCopyNamedBufferSubData
    glCopyPixels
    glCopyTextureImage1DEXT
    glCopyTextureImage2DEXT
    glCopyTextureSubImage1DEXT
    glCopyTextureSubImage2DEXT
    glCopyTextureSubImage3DEXT
    glCoverFillPathInstancedNV
    glCoverFillPathNV
    glCoverStrokePathInstancedNV
    glCoverStrokePathNV
    glCreateBuffers
    glCreateProgram
    glCreateProgramPipelines
    glCreateRenderbuffers
    glCreateShader
    glCreateShaderProgramEXT
    glCreateShaderProgramv
    glCreateShaderProgramvEXT
    glCreateVertexArrays
    glDeleteLists
    glDeleteObjectARB
    glDeleteOcclusionQueriesNV
    glDeleteProgram
    glDeleteProgramPipelines
    glDeleteQueriesEXT
    glDeleteShader
    glDeleteTexturesEXT
    glDeleteTransformFeedbacks
    glDepthFunc
    glDepthMask
    glDepthRangef
    glDetachShader
    glDisableClientState
    glDisableVertexArrayAttrib
    glDisableVertexArrayAttribEXT
    glDisableVertexArrayEXT
    glDisableVertexAttribArray
    glDispatchCompute
    glDispatchComputeGroupSizeARB
    glDispatchComputeIndirect
    glDrawBuffersIndexedEXT
    glDrawBuffersNV
    glDrawCommandsAddressNV
    glDrawCommandsNV
    glDrawCommandsStatesAddressNV
    glDrawCommandsStatesNV
    glDrawElementArrayAPPLE
    glDrawElementArrayATI
    glDrawMeshArraysSUN
    glDrawMeshTasksIndirectNV
    glDrawMeshTasksNV
    glDrawPixels
    glDrawRangeElementArrayAPPLE
    glDrawRangeElementArrayATI
    glDrawTextureNV
    glDrawVkImageNV
    glEGLImageTargetRenderbufferStorageOES
    glEGLImageTargetTexStorageEXT
    glEGLImageTargetTextureStorageEXT
    glEnableClientState
    glEnableVertexArrayAttrib
    glEnableVertexArrayAttribEXT
    glEnableVertexArrayEXT
    glEnableVertexAttribArray
    glEnd
    glEndList
    glEndOcclusionQueryNV
    glEndQueryEXT
    glEndTransformFeedback
    glEvalMapsNV
    glEvalMesh1
    glEvalMesh2
    glFinish
    glFramebufferDrawBufferEXT
    glFramebufferDrawBuffersEXT
    glFramebufferFetchBarrierEXT
    glFramebufferParameteriMESA
    glFramebufferReadBufferEXT
    glFramebufferTexture2DDownsampleIMG
    glFramebufferTexture2DMultisampleEXT
    glFramebufferTexture2DMultisampleIMG
    glFramebufferTexture3DOES
    glFramebufferTextureFaceARB
    glFramebufferTextureLayerDownsampleIMG
    glFramebufferTextureMultisampleMultiviewOVR
    glFramebufferTextureMultiviewOVR
    glGenProgramPipelines
    glGenVertexArrays
    glGenerateMultiTexMipmapEXT
    glGenerateTextureMipmap
    glGenerateTextureMipmapEXT
    glGetActiveAtomicCounterBufferiv
    glGetActiveAttrib
    glGetActiveSubroutineName
    glGetActiveSubroutineUniformName
    glGetActiveSubroutineUniformiv
    glGetActiveUniform
    glGetActiveUniformBlockName
    glGetActiveUniformBlockiv
    glGetActiveUniformsiv
    glGetActiveVaryingNV
    glGetAttachedShaders
    glGetAttribLocation
    glGetFragDataIndex
    glGetFragDataLocation
    glGetInfoLogARB
    glGetNamedFramebufferAttachmentParameteriv
    glGetObjectParameterfvARB
    glGetObjectParameterivARB
    glGetProgramBinary
    glGetProgramInfoLog
    glGetProgramInterfaceiv
    glGetProgramPipelineInfoLog
    glGetProgramPipelineiv
    glGetProgramResourceIndex
    glGetProgramResourceLocation
    glGetProgramResourceLocationIndex
    glGetProgramResourceLocationIndexEXT
    glGetProgramResourceName
    glGetProgramResourcefvNV
    glGetProgramResourceiv
    glGetProgramStageiv
    glGetProgramiv
    glGetQueryBufferObjecti64v
    glGetQueryBufferObjectiv
    glGetQueryBufferObjectui64v
    glGetQueryBufferObjectuiv
    glGetShaderInfoLog
    glGetShaderiv
    glGetSubroutineIndex
    glGetSubroutineUniformLocation
    glGetTransformFeedbackVarying
    glGetTransformFeedbackVaryingNV
    glGetUniformBlockIndex
    glGetUniformBufferSizeEXT
    glGetUniformIndices
    glGetUniformLocation
    glGetUniformOffsetEXT
    glGetUniformSubroutineuiv
    glGetUniformdv
    glGetUniformfv
    glGetUniformi64vARB
    glGetUniformi64vNV
    glGetUniformiv
    glGetUniformui64vARB
    glGetUniformui64vNV
    glGetUniformuiv
    glGetVaryingLocationNV
    glGetVertexAttribLdv
    glGetVertexAttribPointerv
    glGetnUniformdv
    glGetnUniformdvARB
    glGetnUniformfv
    glGetnUniformfvARB
    glGetnUniformi64vARB
    glGetnUniformiv
    glGetnUniformivARB
    glGetnUniformui64vARB
    glGetnUniformuiv
    glGetnUniformuivARB
    glIsBuffer
    glIsFramebuffer
    glIsProgram
    glIsProgramPipeline
    glIsRenderbuffer
    glIsShader
    glIsTextureEXT
    glIsTransformFeedback
    glIsVertexArray
    glLGPUNamedBufferSubDataNVX
    glLineWidthxOES
    glLinkProgram
    glMemoryBarrier
    glMemoryBarrierByRegion
    glMultiDrawArraysIndirectBindlessCountNV
    glMultiDrawArraysIndirectBindlessNV
    glMultiDrawArraysIndirectCount
    glMultiDrawElementArrayAPPLE
    glMultiDrawElementsIndirectBindlessCountNV
    glMultiDrawElementsIndirectBindlessNV
    glMultiDrawElementsIndirectCount
    glMultiDrawMeshTasksIndirectCountNV
    glMultiDrawMeshTasksIndirectNV
    glMultiDrawRangeElementArrayAPPLE
    glMultiModeDrawArraysIBM
    glMultiModeDrawElementsIBM
    glMultiTexImage1DEXT
    glMultiTexImage2DEXT
    glMultiTexImage3DEXT
    glMultiTexParameterIivEXT
    glMultiTexParameterIuivEXT
    glMultiTexParameterfEXT
    glMultiTexParameterfvEXT
    glMultiTexParameteriEXT
    glMultiTexParameterivEXT
    glMulticastBufferSubDataNV
    glMulticastCopyBufferSubDataNV
    glMulticastScissorArrayvNVX
    glMulticastViewportArrayvNVX
    glNamedBufferAttachMemoryNV
    glNamedBufferData
    glNamedBufferDataEXT
    glNamedBufferPageCommitmentARB
    glNamedBufferPageCommitmentEXT
    glNamedBufferPageCommitmentMemNV
    glNamedBufferStorage
    glNamedBufferStorageExternalEXT
    glNamedBufferStorageMemEXT
    glNamedBufferSubData
    glNamedCopyBufferSubDataEXT
    glNamedFramebufferDrawBuffer
    glNamedFramebufferDrawBuffers
    glNamedFramebufferParameteriEXT
    glNamedFramebufferReadBuffer
    glNamedFramebufferRenderbuffer
    glNamedFramebufferRenderbufferEXT
    glNamedFramebufferTexture
    glNamedFramebufferTexture1DEXT
    glNamedFramebufferTexture2DEXT
    glNamedFramebufferTexture3DEXT
    glNamedFramebufferTextureEXT
    glNamedFramebufferTextureFaceEXT
    glNamedFramebufferTextureLayer
    glNamedFramebufferTextureLayerEXT
    glNamedFramebufferTextureMultiviewOVR
    glNamedRenderbufferStorage
    glNamedRenderbufferStorageEXT
    glNamedRenderbufferStorageMultisample
    glNamedRenderbufferStorageMultisampleAdvancedAMD
    glNamedRenderbufferStorageMultisampleCoverageEXT
    glNamedRenderbufferStorageMultisampleEXT
    glNewList
    glPatchParameterfv
    glPatchParameteri
    glPauseTransformFeedback
    glPixelTransferf
    glPixelTransferi
    glPixelTransferxOES
    glPolygonOffset
    glPopClientAttrib
    glPrimitiveRestartIndexNV
    glProgramBinary
    glProgramParameteri
    glProgramUniform1d
    glProgramUniform1dEXT
    glProgramUniform1dv
    glProgramUniform1dvEXT
    glProgramUniform1f
    glProgramUniform1fv
    glProgramUniform1i
    glProgramUniform1i64ARB
    glProgramUniform1i64NV
    glProgramUniform1i64vARB
    glProgramUniform1i64vNV
    glProgramUniform1iv
    glProgramUniform1ui
    glProgramUniform1ui64ARB
    glProgramUniform1ui64NV
    glProgramUniform1ui64vARB
    glProgramUniform1ui64vNV
    glProgramUniform1uiv
    glProgramUniform2d
    glProgramUniform2dEXT
    glProgramUniform2dv
    glProgramUniform2dvEXT
    glProgramUniform2f
    glProgramUniform2fv
    glProgramUniform2i
    glProgramUniform2i64ARB
    glProgramUniform2i64NV
    glProgramUniform2i64vARB
    glProgramUniform2i64vNV
    glProgramUniform2iv
    glProgramUniform2ui
    glProgramUniform2ui64ARB
    glProgramUniform2ui64NV
    glProgramUniform2ui64vARB
    glProgramUniform2ui64vNV
    glProgramUniform2uiv
    glProgramUniform3d
    glProgramUniform3dEXT
    glProgramUniform3dv
    glProgramUniform3dvEXT
    glProgramUniform3f
    glProgramUniform3fv
    glProgramUniform3i
    glProgramUniform3i64ARB
    glProgramUniform3i64NV
    glProgramUniform3i64vARB
    glProgramUniform3i64vNV
    glProgramUniform3iv
    glProgramUniform3ui
    glProgramUniform3ui64ARB
    glProgramUniform3ui64NV
    glProgramUniform3ui64vARB
    glProgramUniform3ui64vNV
    glProgramUniform3uiv
    glProgramUniform4d
    glProgramUniform4dEXT
    glProgramUniform4dv
    glProgramUniform4dvEXT
    glProgramUniform4f
    glProgramUniform4fv
    glProgramUniform4i
    glProgramUniform4i64ARB
    glProgramUniform4i64NV
    glProgramUniform4i64vARB
    glProgramUniform4i64vNV
    glProgramUniform4iv
    glProgramUniform4ui
    glProgramUniform4ui64ARB
    glProgramUniform4ui64NV
    glProgramUniform4ui64vARB
    glProgramUniform4ui64vNV
    glProgramUniform4uiv
    glProgramUniformHandleui64ARB
    glProgramUniformHandleui64NV
    glProgramUniformHandleui64vARB
    glProgramUniformHandleui64vNV
    glProgramUniformMatrix2dv
    glProgramUniformMatrix2dvEXT
    glProgramUniformMatrix2fv
    glProgramUniformMatrix2x3dv
    glProgramUniformMatrix2x3dvEXT
    glProgramUniformMatrix2x3fv
    glProgramUniformMatrix2x4dv
    glProgramUniformMatrix2x4dvEXT
    glProgramUniformMatrix2x4fv
    glProgramUniformMatrix3dv
    glProgramUniformMatrix3dvEXT
    glProgramUniformMatrix3fv
    glProgramUniformMatrix3x2dv
    glProgramUniformMatrix3x2dvEXT
    glProgramUniformMatrix3x2fv
    glProgramUniformMatrix3x4dv
    glProgramUniformMatrix3x4dvEXT
    glProgramUniformMatrix3x4fv
    glProgramUniformMatrix4dv
    glProgramUniformMatrix4dvEXT
    glProgramUniformMatrix4fv
    glProgramUniformMatrix4x2dv
    glProgramUniformMatrix4x2dvEXT
    glProgramUniformMatrix4x2fv
    glProgramUniformMatrix4x3dv
    glProgramUniformMatrix4x3dvEXT
    glProgramUniformMatrix4x3fv
    glProgramUniformui64NV
    glProgramUniformui64vNV
    glPushClientAttribDefaultEXT
    glReadBufferIndexedEXT
    glReadBufferNV
    glRectxOES
    glRectxvOES
    glRenderMode
    glRenderbufferStorageMultisampleANGLE
    glRenderbufferStorageMultisampleAPPLE
    glRenderbufferStorageMultisampleAdvancedAMD
    glRenderbufferStorageMultisampleCoverageNV
    glRenderbufferStorageMultisampleIMG
    glResumeTransformFeedback
    glScissor
    glShaderBinary
    glShaderStorageBlockBinding
    glSpecializeShader
    glStencilFunc
    glStencilFuncSeparate
    glStencilFuncSeparateATI
    glStencilMask
    glStencilMaskSeparate
    glStencilOp
    glStencilOpSeparate
    glStencilThenCoverFillPathInstancedNV
    glStencilThenCoverFillPathNV
    glStencilThenCoverStrokePathInstancedNV
    glStencilThenCoverStrokePathNV
    glTexImage2DMultisampleCoverageNV
    glTexImage3DMultisampleCoverageNV
    glTexImage3DOES
    glTexParameterxOES
    glTexParameterxvOES
    glTexStorage2DMultisample
    glTexStorage3DMultisample
    glTexStorageAttribs2DEXT
    glTexStorageAttribs3DEXT
    glTexStorageMem1DEXT
    glTexStorageMem2DEXT
    glTexStorageMem2DMultisampleEXT
    glTexStorageMem3DEXT
    glTexStorageMem3DMultisampleEXT
    glTexStorageSparseAMD
    glTextureBuffer
    glTextureBufferEXT
    glTextureBufferRangeEXT
    glTextureImage1DEXT
    glTextureImage2DEXT
    glTextureImage2DMultisampleCoverageNV
    glTextureImage2DMultisampleNV
    glTextureImage3DEXT
    glTextureImage3DMultisampleCoverageNV
    glTextureImage3DMultisampleNV
    glTextureParameterIiv
    glTextureParameterIivEXT
    glTextureParameterIuiv
    glTextureParameterIuivEXT
    glTextureParameterf
    glTextureParameterfEXT
    glTextureParameterfv
    glTextureParameterfvEXT
    glTextureParameteri
    glTextureParameteriEXT
    glTextureParameteriv
    glTextureParameterivEXT
    glTextureStorage1D
    glTextureStorage1DEXT
    glTextureStorage2D
    glTextureStorage2DEXT
    glTextureStorage2DMultisample
    glTextureStorage2DMultisampleEXT
    glTextureStorage3D
    glTextureStorage3DEXT
    glTextureStorage3DMultisample
    glTextureStorage3DMultisampleEXT
    glTextureStorageMem1DEXT
    glTextureStorageMem2DEXT
    glTextureStorageMem2DMultisampleEXT
    glTextureStorageMem3DEXT
    glTextureStorageMem3DMultisampleEXT
    glTextureStorageSparseAMD
    glTextureSubImage1DEXT
    glTextureSubImage2DEXT
    glTextureSubImage3DEXT
    glTransformFeedbackVaryings
    glUniform1d
    glUniform1dv
    glUniform1f
    glUniform1fv
    glUniform1i
    glUniform1i64ARB
    glUniform1i64NV
    glUniform1i64vARB
    glUniform1i64vNV
    glUniform1iv
    glUniform1ui
    glUniform1ui64ARB
    glUniform1ui64NV
    glUniform1ui64vARB
    glUniform1ui64vNV
    glUniform1uiv
    glUniform2d
    glUniform2dv
    glUniform2f
    glUniform2fv
    glUniform2i
    glUniform2i64ARB
    glUniform2i64NV
    glUniform2i64vARB
    glUniform2i64vNV
    glUniform2iv
    glUniform2ui
    glUniform2ui64ARB
    glUniform2ui64NV
    glUniform2ui64vARB
    glUniform2ui64vNV
    glUniform2uiv
    glUniform3d
    glUniform3dv
    glUniform3f
    glUniform3fv
    glUniform3i
    glUniform3i64ARB
    glUniform3i64NV
    glUniform3i64vARB
    glUniform3i64vNV
    glUniform3iv
    glUniform3ui
    glUniform3ui64ARB
    glUniform3ui64NV
    glUniform3ui64vARB
    glUniform3ui64vNV
    glUniform3uiv
    glUniform4d
    glUniform4dv
    glUniform4f
    glUniform4fv
    glUniform4i
    glUniform4i64ARB
    glUniform4i64NV
    glUniform4i64vARB
    glUniform4i64vNV
    glUniform4iv
    glUniform4ui
    glUniform4ui64ARB
    glUniform4ui64NV
    glUniform4ui64vARB
    glUniform4ui64vNV
    glUniform4uiv
    glUniformBlockBinding
    glUniformBufferEXT
    glUniformHandleui64ARB
    glUniformHandleui64NV
    glUniformHandleui64vARB
    glUniformHandleui64vNV
    glUniformMatrix2dv
    glUniformMatrix2fv
    glUniformMatrix2x3dv
    glUniformMatrix2x3fv
    glUniformMatrix2x4dv
    glUniformMatrix2x4fv
    glUniformMatrix3dv
    glUniformMatrix3fv
    glUniformMatrix3x2dv
    glUniformMatrix3x2fv
    glUniformMatrix3x4dv
    glUniformMatrix3x4fv
    glUniformMatrix4dv
    glUniformMatrix4fv
    glUniformMatrix4x2dv
    glUniformMatrix4x2fv
    glUniformMatrix4x3dv
    glUniformMatrix4x3fv
    glUniformSubroutinesuiv
    glUniformui64NV
    glUniformui64vNV
    glUnmapNamedBuffer
    glUnmapNamedBufferEXT
    glUseProgram
    glUseProgramStages
    glUseShaderProgramEXT
    glValidateProgram
    glValidateProgramPipeline
    glVertexArrayAttribBinding
    glVertexArrayAttribFormat
    glVertexArrayAttribIFormat
    glVertexArrayAttribLFormat
    glVertexArrayBindVertexBufferEXT
    glVertexArrayBindingDivisor
    glVertexArrayElementBuffer
    glVertexArrayVertexAttribBindingEXT
    glVertexArrayVertexAttribDivisorEXT
    glVertexArrayVertexAttribFormatEXT
    glVertexArrayVertexAttribIFormatEXT
    glVertexArrayVertexAttribIOffsetEXT
    glVertexArrayVertexAttribLFormatEXT
    glVertexArrayVertexAttribLOffsetEXT
    glVertexArrayVertexAttribOffsetEXT
    glVertexArrayVertexBindingDivisorEXT
    glVertexArrayVertexBuffer
    glVertexArrayVertexBuffers
    glVertexAttrib4fv
    glVertexAttribArrayObjectATI
    glVertexAttribBinding
    glVertexAttribFormat
    glVertexAttribFormatNV
    glVertexAttribI4iv
    glVertexAttribI4uiv
    glVertexAttribIFormat
    glVertexAttribIFormatNV
    glVertexAttribL1d
    glVertexAttribL1dv
    glVertexAttribL2d
    glVertexAttribL2dv
    glVertexAttribL3d
    glVertexAttribL3dv
    glVertexAttribL4d
    glVertexAttribL4dv
    glVertexAttribLFormat
    glVertexAttribLFormatNV
    glVertexAttribPointerNV
    glVertexBindingDivisor
    glViewport
}
