// Averages a pixel's samples as linear light, which a blit does to sRGB only from GL 4.4.
#include "layer.glsl"

layout(location = 0) out vec4 o_color;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) sum += layer_sample(ivec2(gl_FragCoord.xy), i);
    o_color = sum / float(SAMPLES);
}
