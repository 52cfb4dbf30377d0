// Takes turns with two GLX contexts, of which only the first has depth clamping on, and prints what each says of that.
#include <dlfcn.h>
#include <stdio.h>

#define CALL(library, result, name, parameters) ((result(*) parameters)dlsym(library, #name))

enum { DEPTH_CLAMP = 0x864F, GLX_MAJOR_VERSION = 0x2091, GLX_MINOR_VERSION = 0x2092 };
typedef void *Handle;

int main(void) {
    Handle x11 = dlopen("libX11.so.6", RTLD_NOW), gl = dlopen("libGL.so.1", RTLD_NOW);
    Handle display = CALL(x11, Handle, XOpenDisplay, (char *))(NULL), contexts[2];
    int count, version[] = {GLX_MAJOR_VERSION, 3, GLX_MINOR_VERSION, 3, 0};
    Handle config = *CALL(gl, Handle *, glXGetFBConfigs, (Handle, int, int *))(display, 0, &count);
    for (int each = 0; each < 2; each++) {
        contexts[each] = CALL(gl, Handle, glXCreateContextAttribsARB, (Handle, Handle, Handle, int, int *))(display, config, NULL, 1, version);
    }
    void (*enable)(int) = dlsym(gl, "glEnable");
    unsigned char (*is_enabled)(int) = dlsym(gl, "glIsEnabled");
    for (int turn = 0; turn < 4; turn++) {
        if (turn < 2) {
            CALL(gl, int, glXMakeCurrent, (Handle, long, Handle))(display, 0, contexts[turn % 2]);
        } else {
            CALL(gl, int, glXMakeContextCurrent, (Handle, long, long, Handle))(display, 0, 0, contexts[turn % 2]);
        }
        if (turn == 0) enable(DEPTH_CLAMP);
        printf("%d", is_enabled(DEPTH_CLAMP));
    }
}
