// One round of a rough subview's blur, with taps a stride apart; each round's stride is longer than the last.
// Two pixels mix only as far as the sharper of them allows, and sharpness spreads outward with the colour, so that
// what touches the surface stays crisp against a blurred sky.
#include "layer.glsl"

uniform vec4 u_blur;   // the radius in pixels of what is infinitely far; the eye's height; the stride
uniform vec4 u_round;  // the variance of the rounds so far; 1 / that of this one; the weight of a side and of a corner
uniform vec4 u_box;    // the first and last pixel that may be read
layout(location = 0) out vec4 o_color;

float radius_at(float height) {
    return u_blur.x * max(height, 0.0) / (max(height, 0.0) + u_blur.y);
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec4 centre = vec4(0.0);
    float inside = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 seen = layer_sample(ivec2(pixel), i);
        float counts = step(-0.5, seen.a);
        centre += counts * vec4(seen.rgb, radius_at(seen.a));
        inside += counts;
    }
    centre /= max(inside, 1.0);

    vec4 blurred = centre;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            if (x == 0 && y == 0) continue;
            vec2 at = pixel + vec2(x, y) * u_blur.z, kept = clamp(at, u_box.xy, u_box.zw);
            vec4 seen = layer_sample(ivec2(kept), 0);
            bool counts = at == kept && seen.a > -0.5;
            float its = radius_at(seen.a), radius = min(its, centre.a);
            float share = clamp((radius * radius - u_round.x) * u_round.y, 0.0, 1.0) * (x * y == 0 ? u_round.z : u_round.w);
            blurred.rgb += counts ? share * (seen.rgb - centre.rgb) : vec3(0.0);
            blurred.a = counts ? min(blurred.a, its + 0.35 * u_blur.z * length(vec2(x, y))) : blurred.a;
        }
    }
    float height = min(u_blur.y * blurred.a / max(u_blur.x - blurred.a, 1e-9), 60000.0);
    o_color = vec4(blurred.rgb, inside > 0.0 ? height : -1.0);
}
