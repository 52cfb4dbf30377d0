// Another preloaded library, which counts the app's draws and links as NAME. It finds the functions that it
// passes them on to in the way that it is built for:
//
//   NEXT          dlsym(RTLD_NEXT)
//   HANDLE        dlsym on the GL library
//   PROC_ADDRESS  the next eglGetProcAddress
//   HOOK_DLSYM    as NEXT, but it has a dlsym of its own, and gets the C library's from dlvsym
//   OVERLAY       it has a dlsym of its own, gets the C library's where no preload sees, and leaves GL calls alone

#define _GNU_SOURCE
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef void *Dlsym(void *, const char *);
typedef void *ProcAddress(const char *);

static int draws, links, questions;

static void *real_dlsym(void *handle, const char *name) {
#if defined(HOOK_DLSYM) || defined(OVERLAY)
    __typeof__(&dlvsym) versioned = dlvsym;
#ifdef OVERLAY
    versioned = dlvsym(RTLD_NEXT, "dlvsym", "GLIBC_2.34") ?: dlvsym(RTLD_NEXT, "dlvsym", "GLIBC_2.2.5");
#endif
    Dlsym *real = versioned(RTLD_NEXT, "dlsym", "GLIBC_2.34") ?: versioned(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return real(handle, name);
#else
    return dlsym(handle, name);
#endif
}

static void *next_or_in(const char *library, const char *name) {
    return real_dlsym(RTLD_NEXT, name) ?: real_dlsym(dlopen(library, RTLD_LAZY), name);
}

static void *real_proc_address(const char *name) {
    return ((ProcAddress *)next_or_in("libEGL.so.1", "eglGetProcAddress"))(name);
}

#ifdef OVERLAY
static void *own(const char *name) { return NULL; }
#else
static void *real(const char *name) {
#if defined(HANDLE)
    return real_dlsym(dlopen("libGLESv2.so.2", RTLD_LAZY), name);
#elif defined(PROC_ADDRESS)
    return real_proc_address(name);
#else
    return next_or_in("libGLESv2.so.2", name);
#endif
}

static void draw(GLenum mode, GLint first, GLsizei count) {
    // A tracer asks for state in the middle of a call.
    GLint program;
    ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(GL_CURRENT_PROGRAM, &program);
    draws++;
    ((PFNGLDRAWARRAYSPROC)real("glDrawArrays"))(mode, first, count);
}

static void link_program(GLuint program) {
    links++;
    ((PFNGLLINKPROGRAMPROC)real("glLinkProgram"))(program);
}

void glDrawArrays(GLenum, GLint, GLsizei) __attribute__((alias("draw")));
void glLinkProgram(GLuint) __attribute__((alias("link_program")));

static void *own(const char *name) {
    return !strcmp(name, "glDrawArrays") ? (void *)draw : !strcmp(name, "glLinkProgram") ? (void *)link_program : NULL;
}
#endif

static void *proc_address(const char *name) {
    questions += !strcmp(name, "glDrawArrays");
    return own(name) ?: real_proc_address(name);
}

void *eglGetProcAddress(const char *) __attribute__((alias("proc_address")));

#if defined(HOOK_DLSYM) || defined(OVERLAY)
void *dlsym(void *handle, const char *name) {
    void *address = real_dlsym(handle, name);
    return !address ? NULL : !strcmp(name, "eglGetProcAddress") ? (void *)proc_address : own(name) ?: address;
}
#endif

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, NAME ": %d draws, %d links, %d questions\n", draws, links, questions);
}
