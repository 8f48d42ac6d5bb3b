// A flat mirror's share of its pixel.
#ifdef MIRROR
#define TINT v_role.rgb
#define REFLECTIVITY v_role.w
#define STRENGTH v_role_more.x
#define FADE_RATE v_role_more.y  // 1 / its distance

uniform sampler2D u_gloss_map;

// The share before any fade, and that over the most it can be, by which the reflection was already multiplied.
vec2 mirror_share(Surface s, float sine) {
    float gloss = 1.0, most = REFLECTIVITY;
#if defined(GLOSS_IN_TEXTURE)
    gloss = g_texture_alpha;
#elif defined(GLOSS_MAP)
    gloss = texture(u_gloss_map, map_uv(5)).r;
#endif
#ifdef FRESNEL
    float grazing = 1.0 - sine, grazing2 = grazing * grazing;
    gloss *= mix(most, 1.0, grazing2 * grazing2 * grazing);
    most = 1.0;
#endif
    return vec2(gloss * most * STRENGTH, gloss);
}

#ifdef SAMPLES
#include "layer.glsl"

// The reflection's colour times its fade, and that fade, over the samples that lie in the mirror.
vec4 faded_reflection(float sine) {
    vec4 sum = vec4(0.0);
    float inside = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 seen = layer_sample(ivec2(gl_FragCoord.xy), i);
        float counts = SAMPLES > 1 ? step(-0.5, seen.a) : 1.0;
        sum += counts * (1.0 - sine * clamp(seen.a * FADE_RATE, 0.0, 1.0)) * vec4(seen.rgb, 1.0);
        inside += counts;
    }
    return sum / max(inside, 1.0);
}
#endif
#endif
