// Probes an OpenGL ES 3.0 context, translates a shader for it, and then draws with desktop GLSL 4.60 and
// dual-source blending through the wrapped loader. It needs no display.
//
//     cc main.c $(pkg-config --cflags --libs glfit egl)

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>
#include <glfit.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const VERTEX =
    "#version 460\n"
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }\n";
static const char *const FRAGMENT =
    "#version 460\n"
    "layout(location = 0, index = 0) out vec4 ink;\n"
    "layout(location = 0, index = 1) out vec4 coverage;\n"
    "void main() { ink = vec4(1, 0, 0, 1); coverage = vec4(0.2, 0.4, 0.6, 1); }\n";

static void check(bool holds, const char *why) {
    if (!holds) {
        fprintf(stderr, "%s\n", why ? why : glfit_error());
        exit(1);
    }
}

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    check(eglInitialize(display, NULL, NULL), "EGL has no surfaceless display");
    const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                             EGL_ALPHA_SIZE, 8, EGL_NONE};
    EGLConfig config;
    EGLint count;
    check(eglChooseConfig(display, format, &config, 1, &count) && count, "there is no RGBA format");
    const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    check(context && eglMakeCurrent(display, surface, surface, context), "there is no context");
}

static void probe_and_translate(void) {
    glfit_caps *probed = glfit_probe(eglGetProcAddress);
    check(probed, NULL);
    glfit_caps *caps = glfit_caps_without(probed, "dual-source");
    check(caps, NULL);
    const char *const support[] = {"missing", "polyfilled", "native"};
    printf("dual-source blending is %s\n", support[glfit_caps_support(caps, "dual-source")]);

    glfit_source source = {.stage = GLFIT_STAGE_VERTEX, .code = VERTEX, .name = "cover.vert"};
    glfit_translation *translation = glfit_translate(caps, &source, 1, NULL);
    check(translation, NULL);
    printf("%s", glfit_translation_shader(translation, GLFIT_STAGE_VERTEX));

    glfit_translation_free(translation);
    glfit_caps_free(caps);
    glfit_caps_free(probed);
}

static void print_log(glfit_log_level level, const char *line, void *stream) {
    fprintf(stream, "%s: %s\n", level == GLFIT_LOG_INFO ? "info" : "warning", line);
}

// A real program has glad or the like do this: gladLoadGLES2(glfit_wrap(eglGetProcAddress)).
#define GL(name) ((__typeof__(&gl##name))load("gl" #name))

static void draw(void) {
    glfit_settings settings = {.context = "gles3.0-bare", .log = print_log, .log_user = stdout};
    check(glfit_configure(&settings), NULL);
    glfit_loader load = glfit_wrap(eglGetProcAddress);

    GLuint program = GL(CreateProgram)();
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = GL(CreateShader)(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(ShaderSource)(shader, 1, stage ? &FRAGMENT : &VERTEX, NULL);
        GL(CompileShader)(shader);
        GL(AttachShader)(program, shader);
    }
    GL(LinkProgram)(program);
    GL(UseProgram)(program);

    GL(ClearColor)(0, 1, 1, 1);
    GL(Clear)(GL_COLOR_BUFFER_BIT);

    GL(Enable)(GL_BLEND);
    GL(BlendFunc)(GL_SRC1_COLOR_EXT, GL_ONE_MINUS_SRC1_COLOR_EXT);
    GL(DrawArrays)(GL_TRIANGLES, 0, 3);

    GLubyte pixel[4];
    GL(ReadPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    check(GL(GetError)() == GL_NO_ERROR, "a GL call failed");
    printf("the pixel is %d %d %d %d\n", pixel[0], pixel[1], pixel[2], pixel[3]);
}

int main(void) {
    open_context();
    probe_and_translate();
    draw();
}
