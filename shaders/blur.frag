// One direction of a rough mirror's blur. Each pixel spreads by its own radius, which grows with its height.
#include "layer.glsl"

uniform vec4 u_blur;  // the direction; the radius in pixels of what is infinitely far; the eye's height
uniform vec4 u_box;   // the first and last pixel that may be read
layout(location = 0) out vec4 o_color;

float openness(float height) {
    return max(height, 0.0) / (max(height, 0.0) + u_blur.w);
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec4 centre = vec4(0.0);
    float inside = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 seen = layer_sample(ivec2(pixel), i);
        float counts = step(-0.5, seen.a);
        centre += counts * vec4(seen.rgb, openness(seen.a));
        inside += counts;
    }
    centre /= max(inside, 1.0);

    // Taps crowd toward the middle, where sharper neighbours lie. Each weighs as much as the stretch that it stands for.
    float radius = centre.a * u_blur.z + 0.01, reach = 2.2 * radius / float(TAPS * TAPS + TAPS);
    float total = reach * 2.0 / radius;
    vec4 sum = centre * total;
    for (int i = 1; i <= TAPS; i++) {
        float distance = reach * float(i * i + i);
        for (int side = -1; side <= 1; side += 2) {
            vec2 at = pixel + u_blur.xy * (distance * float(side));
            vec2 kept = clamp(at, u_box.xy, u_box.zw);
            vec4 seen = layer_sample(ivec2(kept), 0);
            float open = openness(seen.a), its = min(open * u_blur.z + 0.01, radius), far = distance / its;
            float weight = at == kept && seen.a > -0.5 ? reach * float(2 * i + 1) * exp(-0.5 * far * far) / its : 0.0;
            sum += weight * vec4(seen.rgb, open);
            total += weight;
        }
    }
    sum /= total;
    o_color = vec4(sum.rgb, inside > 0.0 ? min(u_blur.w * sum.a / max(1.0 - sum.a, 1e-6), 60000.0) : -1.0);
}
