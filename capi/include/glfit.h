/* glfit: fits an OpenGL program's shaders to the driver that it meets.
 *
 * A function that fails returns NULL or false, and glfit_error() says why. Strings are UTF-8 and end
 * with a NUL. One that a function returns belongs to the object that it came from.
 *
 * Generated from capi/src by `GLFIT_BLESS=1 cargo test -p glfit-c`.
 */

#ifndef GLFIT_H
#define GLFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a context has a feature.
typedef enum glfit_support {
    // Not at all, or there is no such feature.
    GLFIT_SUPPORT_NONE,
    // Through a polyfill.
    GLFIT_SUPPORT_POLYFILL,
    // Through the driver.
    GLFIT_SUPPORT_NATIVE,
} glfit_support;

// How much a line of the log matters.
typedef enum glfit_log_level {
    // A fault in glfit.
    GLFIT_LOG_ERROR = 1,
    // A refusal, with its cause.
    GLFIT_LOG_WARNING,
    // What was translated or polyfilled, and why.
    GLFIT_LOG_INFO,
} glfit_log_level;

// A source's language.
typedef enum glfit_language {
    GLFIT_LANGUAGE_GLSL,
    GLFIT_LANGUAGE_WGSL,
    GLFIT_LANGUAGE_SPIRV,
} glfit_language;

// A programmable stage.
typedef enum glfit_stage {
    GLFIT_STAGE_VERTEX,
    GLFIT_STAGE_TESS_CONTROL,
    GLFIT_STAGE_TESS_EVALUATION,
    GLFIT_STAGE_GEOMETRY,
    GLFIT_STAGE_FRAGMENT,
    GLFIT_STAGE_COMPUTE,
} glfit_stage;

// What a context can do.
typedef struct glfit_caps glfit_caps;

// A program, fitted to a target.
typedef struct glfit_translation glfit_translation;

// Any function, to be cast to its own type.
typedef void (*glfit_function)(void);

// A `GetProcAddress`: it gives the GL function with a name, or NULL.
typedef glfit_function (*glfit_loader)(const char *name);

// Takes a line of the log, on the thread of the GL call. It must make no GL call itself.
typedef void (*glfit_log)(enum glfit_log_level level, const char *line, void *user);

// How the wrapped loader treats contexts. Fields that are left zero have their defaults.
typedef struct glfit_settings {
    // The version to hold contexts to, such as "gles3.0-bare", or the text of a device's profile.
    const char *context;
    // Features, polyfills or extensions to hide, with commas between them.
    const char *without;
    // The text of a profile from `glfit probe --verify --json`, whose driver faults are avoided.
    const char *verified;
    // A folder for each program's shaders, as written and as translated.
    const char *dump;
    // A folder in which to keep linked programs, so that the next run loads them.
    const char *cache;
    // Promises that no draw's primitives overlap, which makes polyfilled blending and fetch much faster.
    bool no_overlap;
    // Translates the programs that the driver would take as written, too.
    bool translate_all;
    // Tells the current context, where that isn't one of EGL, GLX, WGL or CGL.
    // It is called on any thread, and must never give one address for contexts on two threads.
    const void *(*current_context)(void);
    glfit_log log;
    // What `log` is given.
    void *log_user;
} glfit_settings;

// One shader or module of a program. Fields that are left zero have their defaults.
typedef struct glfit_source {
    // A glfit_language.
    uint32_t language;
    // A glfit_stage, for GLSL.
    uint32_t stage;
    // The text, or the bytes of a SPIR-V module.
    const void *code;
    // The bytes in `code`, or 0 for text that ends with a NUL.
    size_t size;
    // What diagnostics call it, or NULL.
    const char *name;
} glfit_source;

// Options for one program. Fields that are left zero have their defaults.
typedef struct glfit_options {
    // Macros for each GLSL source, as "NAME" or "NAME=VALUE".
    const char *const *defines;
    size_t define_count;
    // The number of views, for a shader that reads its view index but declares no count.
    uint32_t views;
    // Refuse what the specification refuses, rather than accept it with a warning.
    bool strict;
    // Keep the whole interface, for a program that may be combined with others in a pipeline.
    bool separable;
} glfit_options;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest call that failed did so. The text lasts until the next one fails.
const char *glfit_error(void);

// The library's version, such as "0.1.0".
const char *glfit_version(void);

// Reads the context that is current on this thread, through the driver's own loader.
struct glfit_caps *glfit_probe(glfit_loader loader);

// A target that needs no context: a name such as "gl3.3", "gles3.0" or "webgl2".
struct glfit_caps *glfit_caps_named(const char *name);

// A saved profile: the text that glfit_caps_json() or `glfit probe --json` gave.
struct glfit_caps *glfit_caps_from_json(const char *json);

// A copy of `caps` without some features, polyfills or extensions, listed with commas between them.
struct glfit_caps *glfit_caps_without(const struct glfit_caps *caps, const char *list);

// How `caps` has a feature, named as `glfit probe` names it: "multiview", "dual-source" and so on.
enum glfit_support glfit_caps_support(const struct glfit_caps *caps, const char *feature);

// The version, extensions, limits and driver, as a profile in JSON.
const char *glfit_caps_json(const struct glfit_caps *caps);

// Frees `caps`, which may be NULL.
void glfit_caps_free(struct glfit_caps *caps);

// Wraps a loader. Through the result, shaders may be in any GLSL dialect, and each context lists the
// extensions that glfit polyfills for it. With glad: `gladLoadGL(glfit_wrap(glfwGetProcAddress))`.
//
// All the process's contexts must come from one GL library.
glfit_loader glfit_wrap(glfit_loader loader);

// Sets how contexts are treated. Those that have already been used through the wrapped loader keep
// their settings.
bool glfit_configure(const struct glfit_settings *settings);

// Chooses the version and the extensions that contexts list. Both lists have commas between their items.
//
// `provide` has those to list where only polyfills supply them: "extensions" for all, which is the default and what
// NULL means, or their names, or "" for none. It may also name a version, such as "gl3.3", which lesser contexts are then
// shown as; that must be set before any function is loaded. `unlist` has those that are never listed, and may be NULL.
bool glfit_provide(const char *provide,
                   const char *unlist);

// Frees what glfit keeps for a context that has been destroyed: an EGLContext, a GLXContext and so on.
// Otherwise that stays until another context gets its address.
void glfit_forget_context(const void *context);

// Translates the `count` sources of one program for `caps`. It makes no GL call, so any thread may call
// it. `options` may be NULL. If the program is refused, glfit_error() has the diagnostics.
struct glfit_translation *glfit_translate(const struct glfit_caps *caps,
                                          const struct glfit_source *sources,
                                          size_t count,
                                          const struct glfit_options *options);

// The GLSL for a glfit_stage, or NULL if the program has no such stage.
const char *glfit_translation_shader(const struct glfit_translation *translation, uint32_t stage);

// What was accepted although the specification refuses it. The text is empty if nothing was.
const char *glfit_translation_warnings(const struct glfit_translation *translation);

// The shaders, the reflection and the plan, in JSON. The plan says what must be done at link time and at
// each draw; the wrapped loader does all that for its own programs.
const char *glfit_translation_json(const struct glfit_translation *translation);

// Frees `translation`, which may be NULL.
void glfit_translation_free(struct glfit_translation *translation);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GLFIT_H */
