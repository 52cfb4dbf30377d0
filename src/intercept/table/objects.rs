//! The calls that change what a buffer, a texture, a sampler or a renderbuffer holds.

entries! {
    (cx, next, forward)

    [glBindBuffer glBindBufferARB] (target: u32, buffer: u32), SHADOWING.is_up() => {
        forward();
        cx.shadow.bound_buffer(target, buffer);
        if matches!(target, glow::PIXEL_PACK_BUFFER | glow::QUERY_BUFFER) {
            cx.wrote(buffer);
        }
    };
    [glDeleteBuffers glDeleteBuffersARB] (count: i32, names: *const u32),
        is_shadowing_or_copying() => { forward(); cx.deleted_buffers(slice(names, count)) };
    [glBufferData glBufferDataARB] (target: u32, size: isize, data: *const u8, usage: u32),
        is_keeping_or_copying() => { forward(); cx.sized_buffer(target, size, slice(data, size)) };
    [glBufferSubData glBufferSubDataARB] (target: u32, offset: isize, size: isize, data: *const u8),
        is_keeping_or_copying() => { forward(); cx.changed_buffer(target, offset, slice(data, size)) };
    [glUnmapBuffer glUnmapBufferARB glUnmapBufferOES] (target: u32) -> u8,
        is_keeping_or_copying() => { cx.mapped(target); forward() };
    [glBufferStorage glBufferStorageEXT] (target: u32, a: isize, b: *const c_void, c: u32),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote_to(target) };
    [glCopyBufferSubData glCopyBufferSubDataNV] (a: u32, target: u32, b: isize, c: isize, d: isize),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote_to(target) };
    [glClearBufferData] (target: u32, a: u32, b: u32, c: u32, d: *const c_void),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote_to(target) };
    [glClearBufferSubData] (target: u32, a: u32, b: isize, c: isize, d: u32, e: u32, f: *const c_void),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote_to(target) };
    [glNamedBufferData glNamedBufferStorage] (buffer: u32, a: isize, b: *const c_void, c: u32),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    [glNamedBufferSubData] (buffer: u32, a: isize, b: isize, c: *const c_void),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    [glUnmapNamedBuffer] (buffer: u32) -> u8, KEEPING_CONTENTS.is_up() => { cx.wrote(buffer); forward() };
    [glCopyNamedBufferSubData] (a: u32, buffer: u32, b: isize, c: isize, d: isize),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    [glClearNamedBufferData] (buffer: u32, a: u32, b: u32, c: u32, d: *const c_void),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    [glClearNamedBufferSubData] (buffer: u32, a: u32, b: isize, c: isize, d: u32, e: u32, f: *const c_void),
        KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    [glGetQueryBufferObjectiv glGetQueryBufferObjectuiv glGetQueryBufferObjecti64v glGetQueryBufferObjectui64v]
        (a: u32, buffer: u32, b: u32, c: isize), KEEPING_CONTENTS.is_up() => { forward(); cx.wrote(buffer) };
    // What shaders store reaches a draw only after a barrier. Drivers forgive one with the wrong bits.
    [glMemoryBarrier glMemoryBarrierEXT glMemoryBarrierByRegion] (a: u32),
        KEEPING_CONTENTS.is_up() => { forward(); cx.group.contents.advance() };

    // An attached image may get another format, or be sampled in another way.
    [glEGLImageTargetTexture2DOES glEGLImageTargetRenderbufferStorageOES] (a: u32, b: *const c_void),
        SHADOWING.is_up() => cx.changes_image(forward);
    [glRenderbufferStorage glRenderbufferStorageEXT glNamedRenderbufferStorage] (a: u32, b: u32, c: i32, d: i32),
        SHADOWING.is_up() => cx.changes_image(forward);
    [
        glRenderbufferStorageMultisample glRenderbufferStorageMultisampleEXT glNamedRenderbufferStorageMultisample
    ] (a: u32, b: i32, c: u32, d: i32, e: i32), SHADOWING.is_up() => cx.changes_image(forward);
    [glTextureStorage2D] (texture: u32, a: i32, b: u32, c: i32, d: i32),
        sees_images() => { cx.changes_image(forward); cx.saw_image(texture) };
    [glTexStorage3D glTexStorage3DEXT glTextureStorage3D] (a: u32, b: i32, c: u32, d: i32, e: i32, f: i32),
        SHADOWING.is_up() => cx.changes_image(forward);
    [glTexImage2DMultisample glTexStorage2DMultisample glTextureStorage2DMultisample]
        (a: u32, b: i32, c: u32, d: i32, e: i32, f: u8), SHADOWING.is_up() => cx.changes_image(forward);
    [glTexStorage2D glTexStorage2DEXT] (target: u32, a: i32, b: u32, width: i32, height: i32),
        sees_images() => cx.size_texture(target, 0, [width, height], forward);
    [glCopyTexImage2D glCopyTexImage2DEXT]
        (target: u32, level: i32, a: u32, b: i32, c: i32, width: i32, height: i32, d: i32),
        sees_images() => cx.size_texture(target, level, [width, height], forward);
    [glCompressedTexImage2D glCompressedTexImage2DARB]
        (target: u32, level: i32, a: u32, width: i32, height: i32, b: i32, c: i32, d: *const c_void),
        sees_images() => cx.size_texture(target, level, [width, height], forward);
    [glTexImage2D] (target: u32, level: i32, a: i32, width: i32, height: i32, b: i32, c: u32, d: u32, e: *const c_void),
        sees_images() => cx.size_texture(target, level, [width, height], forward);
    [glTexImage3D glTexImage3DOES glTexImage3DEXT]
        (a: u32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: u32, i: u32, j: *const c_void),
        SHADOWING.is_up() => cx.changes_image(forward);
    [glTexImage3DMultisample glTexStorage3DMultisample glTexStorage3DMultisampleOES glTextureStorage3DMultisample]
        (a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: u8), SHADOWING.is_up() => cx.changes_image(forward);
    [glTextureView glTextureViewOES glTextureViewEXT] (a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32),
        SHADOWING.is_up() => cx.changes_image(forward);
    [glEGLImageTargetTexStorageEXT glEGLImageTargetTextureStorageEXT] (a: u32, b: *const c_void, c: *const i32),
        SHADOWING.is_up() => cx.changes_image(forward);
    [glTexParameteri glTextureParameteri] (a: u32, name: u32, b: i32),
        question::follows_parameter(name) => cx.changes_parameter(name, forward);
    [glTexParameterf glTextureParameterf] (a: u32, name: u32, b: f32),
        question::follows_parameter(name) => cx.changes_parameter(name, forward);
    [
        glTexParameteriv glTexParameterfv glTexParameterIiv glTexParameterIuiv glTexParameterIivOES
        glTexParameterIuivOES glTexParameterIivEXT glTexParameterIuivEXT glTextureParameteriv glTextureParameterfv
        glTextureParameterIiv glTextureParameterIuiv
    ] (a: u32, name: u32, b: *const c_void), question::follows_parameter(name) => cx.changes_parameter(name, forward);

    [glCompressedTexImage3D glCompressedTexImage3DARB glCompressedTexImage3DOES]
        (a: u32, b: i32, c: u32, d: i32, e: i32, f: i32, g: i32, h: i32, i: *const c_void),
        KEEPING_TEXTURES.is_up() => cx.changes_sampling(forward);
    [glGenerateMipmap glGenerateMipmapEXT glGenerateTextureMipmap] (a: u32),
        KEEPING_TEXTURES.is_up() => cx.changes_sampling(forward);
    [glSamplerParameteri] (a: u32, b: u32, c: i32), KEEPING_TEXTURES.is_up() => cx.changes_sampling(forward);
    [glSamplerParameterf] (a: u32, b: u32, c: f32), KEEPING_TEXTURES.is_up() => cx.changes_sampling(forward);
    [
        glSamplerParameteriv glSamplerParameterfv glSamplerParameterIiv glSamplerParameterIuiv glSamplerParameterIivOES
        glSamplerParameterIuivOES glSamplerParameterIivEXT glSamplerParameterIuivEXT
    ] (a: u32, b: u32, c: *const c_void), KEEPING_TEXTURES.is_up() => cx.changes_sampling(forward);
}
