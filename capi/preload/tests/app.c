// Draws with GLSL 4.60 on OpenGL ES, which only glfit makes work. It finds its functions in the way that
// it is built for: LINKED, PROC_ADDRESS, DLSYM or DLSYM_PROC_ADDRESS. Its argument is the minor version to ask for.

#define _GNU_SOURCE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(LINKED) || defined(PROC_ADDRESS)
#define EGL(name) egl##name
#else
#define EGL(name) ((__typeof__(&egl##name))dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "egl" #name))
#endif

#if defined(LINKED)
#define GL(name) gl##name
#elif defined(DLSYM)
#define GL(name) ((__typeof__(&gl##name))dlsym(dlopen("libGLESv2.so.2", RTLD_LAZY), "gl" #name))
#else
#define GL(name) ((__typeof__(&gl##name))EGL(GetProcAddress)("gl" #name))
#endif

static const char *const SOURCES[] = {
    "#version 460\nout float g; void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1; g = 1 - gl_DrawID; }",
    "#version 460\nin float g; out vec4 o; void main() { o = vec4(0, g, 0, 1); }",
};

int main(int count, char **arguments) {
    // What the process lacks, it still lacks.
    assert(!dlsym(RTLD_DEFAULT, "glXGetProcAddress") && dlerror());
    assert(!dlsym(dlopen("libm.so.6", RTLD_LAZY), "glDrawArrays") && dlerror());

    EGLDisplay display = EGL(GetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert(count == 2 && EGL(Initialize)(display, NULL, NULL));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, atoi(arguments[1]), EGL_NONE};
    EGLContext context = EGL(CreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context) {
        puts("no context");
        return 0;
    }
    EGL(MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);

    GLuint program = GL(CreateProgram)(), framebuffer, image;
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = GL(CreateShader)(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(ShaderSource)(shader, 1, SOURCES + stage, NULL);
        GL(CompileShader)(shader);
        GL(AttachShader)(program, shader);
    }
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    GL(GenRenderbuffers)(1, &image);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, image);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
    GL(Viewport)(0, 0, 1, 1);
    GL(DrawArrays)(GL_POINTS, 0, 1);

    GLubyte pixel[4];
    GL(ReadPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("%.13s, green %d, error %d\n", GL(GetString)(GL_VERSION), pixel[1], GL(GetError)());
    EGL(MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert(EGL(DestroyContext)(display, context));
}
