// A subview's share of the pixels of its aperture.
#ifdef COMPOSITE
#define TINT v_constants.rgb
#define SHARE v_constants.w
#define STRENGTH v_more_constants.x
#define FADE_RATE v_more_constants.y  // 1 / its distance

uniform sampler2D u_gloss_map;

// The share before any fade, and that over the most it can be, by which the picture was already multiplied.
vec2 subview_share(Surface s, float sine) {
    float gloss = 1.0, most = SHARE;
#if defined(GLOSS_IN_TEXTURE)
    gloss = g_texture_alpha;
#elif defined(GLOSS_MAP)
    gloss = read_map(u_gloss_map, 6).r;
#endif
#ifdef FRESNEL
#ifdef DISTORTS
    sine = min(abs(dot(s.normal, s.to_eye)), 1.0);
#endif
    float grazing = 1.0 - sine, grazing2 = grazing * grazing;
    gloss *= mix(most, 1.0, grazing2 * grazing2 * grazing);
    most = 1.0;
#endif
    return vec2(gloss * most * STRENGTH, gloss);
}

#ifdef SAMPLES
#include "layer.glsl"

#ifdef DISTORTS
uniform vec4 u_box;   // the first and last pixel that may be read
uniform vec4 u_distortion;  // half the picture's size; how far along a bent ray the sky is taken to be
const int DISTORTION_TRIES = 10;

// The picture is drawn for a flat face. A bent ray meets what that picture has in another pixel, which is further
// aside the higher the thing stands. So pixels along the way are tried, for a height that leads back to itself.
ivec2 subview_pixel(Surface s, float sine) {
    vec3 flat_normal = geometric_normal();
    vec3 bent = reflect(reflect(-s.to_eye, s.normal), flat_normal);  // as it seems to go on behind the face
    vec4 start = u_view.matrix * vec4(s.position, 1.0);
    vec4 straight_way = u_view.matrix * vec4(-s.to_eye, 0.0), bent_way = u_view.matrix * vec4(bent, 0.0);
    bent_way.w = max(bent_way.w, 0.1 * straight_way.w);
    vec4 straight_end = start + straight_way * u_distortion.z, bent_end = start + bent_way * u_distortion.z;
    vec2 furthest = (bent_end.xy / bent_end.w - straight_end.xy / straight_end.w) * u_distortion.xy;

    vec2 best = gl_FragCoord.xy;
    float least_cost = 3.0;
    for (int i = 0; i <= DISTORTION_TRIES; i++) {
        float tried = float(i) / float(DISTORTION_TRIES);
        for (int hop = 0; hop < 2; hop++) {
            vec2 pixel = clamp(gl_FragCoord.xy + furthest * tried, u_box.xy, u_box.zw);
            float height = layer_sample(ivec2(pixel), 0).a;
            for (int other = 1; other < SAMPLES; other++) height = min(height, layer_sample(ivec2(pixel), other).a);
            float reach = min(max(height, 0.0) / max(sine, 1e-3), u_distortion.z);
            float found = reach * bent_end.w / (u_distortion.z * (start.w + reach * bent_way.w)), error = abs(found - tried);
            // Of two that fit, the nearer hides the other. If none does, the ray meets what the picture has hidden,
            // and the furthest thing about stands in for that.
            float cost = error < (hop == 0 ? 0.02 : 0.1) ? error + 0.15 * found : 2.0 - found + 0.01 * error;
            bool better = height > -0.5 && cost < least_cost;
            best = better ? pixel : best;
            least_cost = better ? cost : least_cost;
            tried = found;
        }
    }
    return ivec2(best);
}
#else
ivec2 subview_pixel(Surface s, float sine) {
    return ivec2(gl_FragCoord.xy);
}
#endif

// The picture's colour times its fade, and that fade, over the samples that lie in the aperture.
vec4 faded_subview(ivec2 pixel, float sine) {
    vec4 sum = vec4(0.0);
    float inside = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 seen = layer_sample(pixel, i);
        float counts = SAMPLES > 1 ? step(-0.5, seen.a) : 1.0;
        sum += counts * (1.0 - sine * clamp(seen.a * FADE_RATE, 0.0, 1.0)) * vec4(seen.rgb, 1.0);
        inside += counts;
    }
    return sum / max(inside, 1.0);
}
#endif
#endif
