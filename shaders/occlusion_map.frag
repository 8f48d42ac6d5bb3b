// Blurs horizons.frag with a tent, which gives each of its nine phases the same weight,
// and keeps the depth beside the result.
#include "occluders.glsl"

uniform sampler2D u_layer;
uniform ivec2 u_shift;  // from the atlas to the texels that are read
uniform float u_power;
layout(location = 0) out vec4 o_color;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy) + u_shift;
    vec4 own = occluder_at(here);
    float depth = abs(own.w), near = 6.0 * texel_width(depth), sum = 0.0, total = 0.0;
    vec3 place = place_of(here, depth);
    for (int i = 0; i < 25; i++) {
        ivec2 aside = ivec2(i % 5, i / 5) - 2, texel = here + aside;
        vec3 away = place_of(texel, abs(occluder_at(texel).w)) - place;
        float apart = length(away);
        float counts = float(apart <= near || abs(dot(away, own.xyz)) < 0.02 * apart + 0.15 * near);
        counts *= float((3 - abs(aside.x)) * (3 - abs(aside.y)));
        sum += counts * texelFetch(u_layer, texel, 0).r;
        total += counts;
    }
    o_color = vec4(pow(max((sum + 1e-6) / (total + 1e-6), 1e-3), u_power), min(depth, 60000.0), 0.0, 1.0);
}
