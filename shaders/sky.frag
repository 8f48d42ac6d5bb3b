#include "view.glsl"

uniform samplerCube u_backdrop;
in vec2 v_screen;
layout(location = 0) out vec4 o_color;

void main() {
    // An orthographic view's rays are all alike, so it gets the sky of an ordinary lens rather than one colour.
#ifdef ORTHOGRAPHIC
    vec2 screen = v_screen * 0.4 / length(u_view.rays[1].xyz);
#else
    vec2 screen = v_screen;
#endif
    vec3 ray = mat3(u_view.rays) * vec3(screen, 1.0);
    o_color = vec4(min(textureLod(u_backdrop, ray, 0.0).rgb * u_view.weight, SKY_DISTANCE), SKY_DISTANCE);
}
