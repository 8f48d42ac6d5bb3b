#include "view.glsl"

uniform samplerCube u_backdrop;
in vec3 v_ray;
flat in vec3 v_weight;
layout(location = 0) out vec4 o_color;

void main() {
    o_color = vec4(min(textureLod(u_backdrop, v_ray, 0.0).rgb * v_weight, SKY_DISTANCE), SKY_DISTANCE);
}
