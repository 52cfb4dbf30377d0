/* Paints a point from a uniform block and a storage block, which it binds with plain calls, and prints the colour. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <stdio.h>

static void attach(GLuint program, GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void bind(GLenum target, GLuint point, float level) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(target, point, buffer);
    glBufferData(target, 16, NULL, GL_DYNAMIC_DRAW);
    glBufferSubData(target, 0, sizeof level, &level);
}

int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version));

    GLuint framebuffer, renderbuffer, program = glCreateProgram();
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, 1, 1);

    attach(program, GL_VERTEX_SHADER,
           "#version 310 es\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }");
    attach(program, GL_FRAGMENT_SHADER,
           "#version 310 es\nprecision highp float; layout(std140) uniform Red { float red; };"
           "layout(std430, binding = 2) readonly buffer Green { float green; };"
           "out vec4 o; void main() { o = vec4(red, green, 0, 1); }");
    glLinkProgram(program);
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Red"), 3);
    bind(GL_UNIFORM_BUFFER, 3, 0.2f);
    bind(GL_SHADER_STORAGE_BUFFER, 2, 0.4f);
    glDrawArrays(GL_POINTS, 0, 1);

    GLubyte pixel[4] = {0};
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("red %d, green %d, error %d\n", pixel[0], pixel[1], glGetError());
    return 0;
}
