// One step of bloom. systems/render/bloom.py describes them.
#include "glow.glsl"

uniform sampler2D u_layer, u_glow;
uniform vec2 u_size;    // of the target
uniform float u_share;  // of the wider glow
layout(location = 0) out vec4 o_color;

// A bell of nine filtered taps, this far apart.
vec3 spread(sampler2D image, vec2 uv, vec2 apart) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 way = vec2(i % 3, i / 3) - 1.0, weights = 0.5 - 0.25 * abs(way);
        sum += weights.x * weights.y * textureLod(image, uv + way * apart, 0.0).rgb;
    }
    return sum;
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_size;
#if defined(STEP_GATHER)
    // Each pixel counts by how much of it lies in this texel, so a small light keeps its glow as it moves.
    ivec2 pixels = textureSize(u_layer, 0);
    vec2 span = vec2(pixels) / u_size, low = floor(gl_FragCoord.xy) * span, high = low + span;
    ivec2 first = ivec2(low), last = min(ivec2(ceil(high)), pixels) - 1;
    vec3 light = vec3(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            vec2 inside = (min(vec2(x, y) + 1.0, high) - max(vec2(x, y), low)) / span;
            vec3 pixel = texelFetch(u_layer, ivec2(x, y), 0).rgb;
            // A user's shader may give NaN, which must not spread.
            if (all(lessThan(abs(pixel), vec3(1e6)))) light += inside.x * inside.y * glare(max(pixel, 0.0));
        }
    }
#elif defined(STEP_SHRINK)
    vec3 light = spread(u_layer, uv, 0.5 / u_size);
#else
    vec3 wider = spread(u_glow, uv, 0.75 / vec2(textureSize(u_glow, 0)));
    vec3 light = mix(spread(u_layer, uv, 1.0 / u_size), wider, u_share);
#endif
    o_color = vec4(light, 1.0);
}
