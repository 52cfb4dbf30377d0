// Runs the example twice, with a program cache.

#include <glfit.h>

#define glfit_configure(settings) ((settings)->cache = "programs", glfit_configure(settings))
#define main example
#pragma GCC diagnostic ignored "-Wreturn-type"
#include "../../examples/c/main.c"
#undef main

int main(void) {
    open_context();
    draw();
    puts("again");
    draw();
}
