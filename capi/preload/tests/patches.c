// Asks for OpenGL ES 3.1, and tessellates a patch over its one pixel if it is shown the extension.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <GLES2/gl2ext.h>
#include <assert.h>
#include <stdio.h>
#include <string.h>

static void attach(GLuint program, GLenum type, const char *body) {
    const char *parts[] = {"#version 310 es\n#extension GL_EXT_tessellation_shader : require\n", body};
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint request[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    assert(eglInitialize(display, NULL, NULL));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, request);
    assert(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    if (!strstr((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_tessellation_shader")) {
        return puts("no extension") < 0;
    }

    GLuint program = glCreateProgram(), framebuffer, renderbuffer;
    attach(program, GL_VERTEX_SHADER, "out float number; void main() { number = float(gl_VertexID); }");
    attach(program, GL_TESS_CONTROL_SHADER_EXT,
           "layout(vertices = 1) out; in float number[]; patch out float last;"
           "void main() {"
           "    last = number[gl_PatchVerticesIn - 1];"
           "    for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = 3.0;"
           "}");
    attach(program, GL_TESS_EVALUATION_SHADER_EXT,
           "layout(quads) in; patch in float last; out float green;"
           "void main() { gl_Position = vec4(2.0 * gl_TessCoord.xy - 1.0, 0, 1); green = last / 255.0; }");
    attach(program, GL_FRAGMENT_SHADER, "in highp float green; out highp vec4 colour; void main() { colour = vec4(green); }");
    glLinkProgram(program);
    glUseProgram(program);

    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, 1, 1);
    ((PFNGLPATCHPARAMETERIEXTPROC)eglGetProcAddress("glPatchParameteriEXT"))(GL_PATCH_VERTICES_EXT, 5);
    glDrawArrays(GL_PATCHES_EXT, 10, 7);
    GLubyte pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("green %d, error %#x\n", pixel[1], glGetError());
}
