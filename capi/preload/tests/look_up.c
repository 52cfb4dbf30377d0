// Programs and libraries that tell where their GL functions come from. Each is built from one part.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

const char *glGetString(unsigned name);
void *eglGetProcAddress(const char *name);

#if defined(OWN_GL)
// Stands for ANGLE or OSMesa. Like ANGLE, it loads the system's GL too.
static const char *get_string(unsigned name) {
    dlopen("libEGL.so.1", RTLD_LAZY);
    dlopen("libGLESv2.so.2", RTLD_LAZY);
    return "own";
}
const char *glGetString(unsigned) __attribute__((alias("get_string")));
void *eglGetProcAddress(const char *name) { return get_string; }

#elif defined(USER)
// The system's GL has no context here, and so no string.
static const char *whose(__typeof__(&glGetString) function) { return !function ? "none" : function(0x1F02) ?: "system"; }

void look(void) {
    for (int round = 0; round < 2; round++) {
        printf("linked %s, ", glGetString(0x1F02) ?: "system");
        printf("asked %s, ", whose(eglGetProcAddress("glGetString")));
        printf("default %s, ", whose(dlsym(RTLD_DEFAULT, "glGetString")));
        printf("next %s, ", whose(dlsym(RTLD_NEXT, "glGetString")));
        printf("global %s\n", whose(dlsym(dlopen(NULL, RTLD_LAZY), "glGetString")));
    }
}

#elif defined(HELPER)
// A plug-in's dependency, which links to no GL itself.
void look(void) { printf("helper %s\n", dlsym(RTLD_DEFAULT, "glGetString") ? "found" : "none"); }

#elif defined(HOST)
// Looks from the library that it is linked to, and from each plug-in that it is given.
void look(void) __attribute__((weak));

int main(int count, char **plug_ins) {
    for (int index = 1; index < count; index++) dlopen(plug_ins[index], RTLD_LAZY | RTLD_LOCAL);
    // A search from here starts right after this program, for any name.
    if (dlsym(RTLD_NEXT, "dlvsym") != dlsym(RTLD_DEFAULT, "dlvsym")) return 1;
    if (look) look();
    for (int index = 1; index < count; index++) ((void (*)(void))dlsym(dlopen(plug_ins[index], RTLD_LAZY), "look"))();
    for (int next = 0; next < 2; next++) {
        void *address = dlsym(next ? RTLD_NEXT : RTLD_DEFAULT, "glGetString");
        printf("host %s, %s\n", address ? "found" : "none", dlerror() ? "error" : "no error");
    }
}
#endif
