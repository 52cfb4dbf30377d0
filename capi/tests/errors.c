// Wrong calls fail with a message. Each is printed, for the test to read.

#include <assert.h>
#include <glfit.h>
#include <stdio.h>
#include <string.h>

#define FAILS(call) (assert(!(call)), puts(glfit_error()))

static glfit_function nothing(const char *name) {
    (void)name;
    return NULL;
}

int main(void) {
    FAILS(glfit_probe(NULL));
    FAILS(glfit_probe(nothing));
    FAILS(glfit_wrap(NULL));
    FAILS(glfit_caps_named("gles3"));
    FAILS(glfit_caps_from_json("{"));
    FAILS(glfit_configure(&(glfit_settings){.without = "multview"}));

    glfit_caps *named = glfit_caps_named("gles3.0"), *caps = glfit_caps_from_json(glfit_caps_json(named));
    assert(glfit_caps_support(caps, "instancing") == GLFIT_SUPPORT_NATIVE);
    assert(glfit_caps_support(caps, "subgroups") == GLFIT_SUPPORT_NONE);
    FAILS(glfit_translate(NULL, NULL, 0, NULL));
    FAILS(glfit_translate(caps, NULL, 3, NULL));
    FAILS(glfit_translate(caps, &(glfit_source){.stage = 9, .code = ""}, 1, NULL));
    FAILS(glfit_translate(caps, &(glfit_source){.language = GLFIT_LANGUAGE_SPIRV, .code = "spirv", .size = 5}, 1, NULL));

    const char text[] = "#version 330 // caf\xe9\r\nvoid main() { gl_Position = vec4(N); }and more";
    glfit_source source = {.code = text, .size = strlen(text) - 8, .name = "sky.vert"};
    FAILS(glfit_translate(caps, &source, 1, NULL));
    glfit_options options = {.defines = (const char *[]){"N=7"}, .define_count = 1};
    glfit_translation *translation = glfit_translate(caps, &source, 1, &options);
    assert(strstr(glfit_translation_shader(translation, GLFIT_STAGE_VERTEX), "7"));
    assert(!glfit_translation_shader(translation, GLFIT_STAGE_FRAGMENT));
    assert(strstr(glfit_translation_json(translation), "\"plan\""));
    assert(!*glfit_translation_warnings(translation));

    glfit_translation_free(translation);
    glfit_translation_free(NULL);
    glfit_caps_free(caps);
    glfit_caps_free(named);
}
