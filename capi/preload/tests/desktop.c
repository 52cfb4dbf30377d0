// Asks EGL for a desktop context, and prints what it is given. Its arguments are the version, as two digits, and `core`,
// `robust`, `compatibility` or `es`.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <assert.h>
#include <stdio.h>
#include <string.h>

#ifdef ES_ONLY_EGL

// Built in this way, it is an EGL that has no desktop OpenGL, in front of the system's.

#include <dlfcn.h>

#define SYSTEM(name) ((__typeof__(&name))dlsym(dlopen(ES_ONLY_EGL, RTLD_LAZY), #name))

EGLBoolean eglBindAPI(EGLenum api) {
    return SYSTEM(eglBindAPI)(api == EGL_OPENGL_API ? EGL_NONE : api);
}

const char *eglQueryString(EGLDisplay display, EGLint name) {
    return name == EGL_CLIENT_APIS ? "OpenGL_ES" : SYSTEM(eglQueryString)(display, name);
}

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *list, EGLConfig *configs, EGLint room, EGLint *len) {
    *len = 0;
    return list[1] & EGL_OPENGL_BIT || SYSTEM(eglChooseConfig)(display, list, configs, room, len);
}

EGLBoolean eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint name, EGLint *value) {
    EGLBoolean is_known = SYSTEM(eglGetConfigAttrib)(display, config, name, value);
    *value &= name == EGL_RENDERABLE_TYPE ? ~EGL_OPENGL_BIT : ~0;
    return is_known;
}

#else

int main(int count, char **arguments) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert(count == 3 && eglInitialize(display, NULL, NULL));
    int is_es = !strcmp(arguments[2], "es");
    EGLint api = is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API, bit = is_es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, value;
    if (!eglBindAPI(api)) {
        return puts("no API") < 0;
    }
    EGLConfig config;
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, bit, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE};
    assert(eglChooseConfig(display, wanted, &config, 1, &value) && value == 1);
    assert(eglGetConfigAttrib(display, config, EGL_RENDERABLE_TYPE, &value) && value & bit);
    assert(strstr(eglQueryString(display, EGL_CLIENT_APIS), "OpenGL "));

    const EGLint request[] = {
        EGL_CONTEXT_MAJOR_VERSION, arguments[1][0] - '0',
        EGL_CONTEXT_MINOR_VERSION, arguments[1][1] - '0',
        is_es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK, strcmp(arguments[2], "compatibility") ? 1 : 2,
        strcmp(arguments[2], "robust") ? EGL_NONE : EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE,
    };
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, request);
    if (!context) {
        return printf("no context, error %#x\n", eglGetError()) < 0;
    }
    assert(eglGetError() == EGL_SUCCESS && eglQueryAPI() == (EGLenum)api);
    assert(eglQueryContext(display, context, EGL_CONTEXT_CLIENT_TYPE, &value) && value == api);
    assert(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    const char *version = (const char *)glGetString(GL_VERSION);
    printf("%.*s\n", (int)(strstr(version, " Mesa") - version), version);
    assert(arguments[1][0] >= '3' || strstr((const char *)glGetString(GL_EXTENSIONS), "GL_ARB_texture_swizzle"));
    assert(glGetError() == GL_NO_ERROR);
}

#endif
