// What the texture routines share. This comes before each of them.
//
// SAMPLER is the type of the first argument, PLACE that of the second and RESULT that of the call.
// AXES swizzles out the coordinates that count texels, and PADDING fills a size up to three
// components. RECT, CUBE, ARRAYED, SHADOW and INTEGER describe the texture, and HAS_LOD says that
// this stage can choose a level.

#ifdef RECT
#define SIZE(s) vec2(textureSize(s))
#define SCALE(s) vec2(1.0)
#else
#define SIZE(s) vec3(textureSize(s, 0) PADDING).AXES
#define SCALE(s) SIZE(s)
#endif

// A sample of the base level, whatever the sampler's bias.
#if defined(RECT)
#define BASE_LEVEL(s, p) texture(s, p)
#elif defined(SHADOW) && defined(CUBE)
#define BASE_LEVEL(s, p) textureGrad(s, p, vec3(0.0), vec3(0.0))
#elif defined(SHADOW) && defined(ARRAYED)
#define BASE_LEVEL(s, p) textureGrad(s, p, vec2(0.0), vec2(0.0))
#elif defined(HAS_LOD)
#define BASE_LEVEL(s, p) textureLod(s, p, -1000.0)
#else
#define BASE_LEVEL(s, p) texture(s, p, -1000.0)
#endif
