/* Asks for OpenGL ES 3.1, sums four numbers in a compute shader, and prints the sum. Any argument leaves out its barrier. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <stdio.h>

int main(int arguments, char **unused) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    eglInitialize(display, NULL, NULL);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLContext context = eglCreateContext(display, NULL, NULL, version);
    if (!context) {
        puts("no context");
        return 0;
    }
    eglMakeCurrent(display, NULL, NULL, context);

    const char *source[] = {
        "#version 310 es\n"
        "layout(local_size_x = 4) in; uniform uint scale; shared uint terms[4];\n"
        "layout(std430, binding = 1) buffer Numbers { uint sum, numbers[]; };\n"
        "void main() { terms[gl_LocalInvocationIndex] = scale * numbers[gl_LocalInvocationIndex];\n",
        arguments > 1 ? "\n" : "barrier();\n",
        "if (gl_LocalInvocationIndex == 0u) sum = terms[0] + terms[1] + terms[2] + terms[3]; }",
    };
    GLuint buffer, shader = glCreateShader(GL_COMPUTE_SHADER), program = glCreateProgram();
    glShaderSource(shader, 3, source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1ui(glGetUniformLocation(program, "scale"), 10);

    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, 20, (GLuint[]){0, 1, 2, 3, 4}, GL_DYNAMIC_READ);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    GLuint *sum = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 4, GL_MAP_READ_BIT);
    printf("%.13s, sum %u, error %d\n", glGetString(GL_VERSION), *sum, glGetError());
    return 0;
}
