// From a camera's linear light to its picture: bloom, the user's effect, then tone mapping.
uniform sampler2D u_layer, u_depth;
uniform vec3 u_slice;     // the depth range that the camera's own view was drawn in, and how many slabs share it
uniform vec2 u_slabs[4];  // the distances at which each starts and ends
in vec2 v_screen;
layout(location = 0) out vec4 o_color;

#ifdef BLOOM
#include "glow.glsl"

uniform sampler2D u_glow;
uniform float u_bloom;

// Only what is dimmer than its surroundings gains, so a large bright surface keeps its colour and its detail.
vec3 with_glow(vec3 light, vec2 uv) {
    return light + u_bloom * max(textureLod(u_glow, uv, 0.0).rgb - glare(light), 0.0);
}
#else
#define with_glow(light, uv) light
#endif

vec3 scene_color(vec2 uv) {
    return with_glow(textureLod(u_layer, uv, 0.0).rgb, uv);
}

#ifdef USER
float scene_depth(vec2 uv) {
    float depth = clamp((textureLod(u_depth, uv, 0.0).r - u_slice.x) / (u_slice.y - u_slice.x), 0.0, 1.0) * u_slice.z;
    float slab = min(floor(depth), u_slice.z - 1.0);
    vec2 ends = u_slabs[int(slab)];
#ifdef ORTHOGRAPHIC
    return mix(ends.x, ends.y, depth - slab);
#else
    return 1.0 / mix(1.0 / ends.x, 1.0 / ends.y, depth - slab);
#endif
}

vec3 effect(vec2 uv);
#endif

// Leaves colours alone up to a knee, then bends the brightest channel toward 1 and the rest toward white.
vec3 tone_neutral(vec3 light) {
    const float knee = 0.76, room = 1.0 - knee;
    float peak = max(max(light.r, light.g), max(light.b, knee));
    float bent = 1.0 - room * room / (peak - knee + room);
    return mix(vec3(bent), light * (bent / peak), 1.0 / (1.0 + 0.15 * (peak - bent)));
}

// Narkowicz's fit of the ACES curve.
vec3 tone_filmic(vec3 light) {
    light *= 0.7;
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
}

void main() {
    vec2 uv = 0.5 + 0.5 * v_screen;
#ifdef USER
    vec3 light = max(effect(uv), 0.0);
#else
    vec3 light = with_glow(texelFetch(u_layer, ivec2(gl_FragCoord.xy), 0).rgb, uv);
#endif
#if defined(TONE_NEUTRAL)
    light = tone_neutral(light);
#elif defined(TONE_FILMIC)
    light = tone_filmic(light);
#endif
    o_color = vec4(light, 1.0);
}
