// The share of ambient light that reaches a surface, from the maps that systems/render/occlusion.py draws.
#if defined(OCCLUSION) && !defined(TRANSLUCENT) && !defined(GLASS) && !defined(WATER)
uniform sampler2D u_ambient_maps;

// The share around a place in the atlas times its weight, and that weight: near 1 where the map has this depth.
vec2 ambient_taps(vec2 at, float depth) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 texel = ivec2(at) + ivec2(i % 3, i / 3) - 1;
        vec2 held = texelFetch(u_ambient_maps, texel, 0).rg, near = 1.5 - abs(vec2(texel) + 0.5 - at);
        float off = (held.y - depth) / (0.02 * depth), weight = 0.4 * near.x * near.y / (1.0 + off * off);
        sum += weight * weight * vec2(held.x, 1.0);
    }
    return sum;
}

#ifdef HIT
// A ray's hit is in no one view, so it takes what the first maps that show it say.
uniform vec4 u_charts[5 * 24];  // systems/views/occlusion.py describes them
uniform int u_chart_count;

float ambient_share() {
    vec4 position = vec4(v_position, 1.0);
    float lost = 0.0, unknown = 1.0;
    for (int i = 0; i < 5 * u_chart_count && unknown > 0.01; i += 5) {
        vec4 seen = position * mat4(u_charts[i], u_charts[i + 1], u_charts[i + 2], u_charts[i + 3]);
        vec2 at = seen.xy / seen.w, inside = min(at - u_charts[i + 4].xy, u_charts[i + 4].zw - at);
        if (seen.z > 0.0 && min(inside.x, inside.y) > 0.0) {
            vec2 taps = ambient_taps(at, seen.z);
            float trust = unknown * smoothstep(0.02, 0.2, taps.y) * min(min(inside.x, inside.y), 1.0);
            lost += trust * (1.0 - taps.x / (taps.y + 1e-9));
            unknown -= trust;
        }
    }
    return 1.0 - lost / max(1.0 - unknown, 0.5);
}
#else
#include "view_depth.glsl"

float ambient_share() {
    vec3 place = u_view.ambient_map.xyz;
    if (place.z == 0.0) return 1.0;
    vec2 taps = ambient_taps(gl_FragCoord.xy * place.z + place.xy, view_depth()) + 1e-4;  // unshaded if none is like it
    return taps.x / taps.y;
}
#endif
#else
float ambient_share() {
    return 1.0;
}
#endif
