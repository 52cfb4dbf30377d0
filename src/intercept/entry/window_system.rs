//! The window systems' functions that change what GL draws to or samples. The rows are as in the registry.

functions! {
    eglMakeCurrent(display: *mut c_void, draw: *mut c_void, read: *mut c_void, context: *mut c_void) -> u32 {
        eglMakeCurrent (NEVER, NEVER) []
    }
    eglBindTexImage(display: *mut c_void, surface: *mut c_void, buffer: i32) -> u32 {
        eglBindTexImage (NEVER, NEVER) []
    }
    eglReleaseTexImage(display: *mut c_void, surface: *mut c_void, buffer: i32) -> u32 {
        eglReleaseTexImage (NEVER, NEVER) []
    }
    glXMakeCurrent(display: *mut c_void, drawable: usize, context: *mut c_void) -> i32 {
        glXMakeCurrent (NEVER, NEVER) []
    }
    glXMakeContextCurrent(display: *mut c_void, draw: usize, read: usize, context: *mut c_void) -> i32 {
        glXMakeContextCurrent (NEVER, NEVER) []
        glXMakeCurrentReadSGI (NEVER, NEVER) []
    }
    glXBindTexImageEXT(display: *mut c_void, drawable: usize, buffer: i32, attributes: *const i32) -> () {
        glXBindTexImageEXT (NEVER, NEVER) []
    }
    glXReleaseTexImageEXT(display: *mut c_void, drawable: usize, buffer: i32) -> () {
        glXReleaseTexImageEXT (NEVER, NEVER) []
    }
}

without_rows!(Provider: eglMakeCurrent eglBindTexImage eglReleaseTexImage);
without_rows!(Provider: glXMakeCurrent glXMakeContextCurrent glXBindTexImageEXT glXReleaseTexImageEXT);
