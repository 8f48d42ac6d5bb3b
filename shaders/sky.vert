// One triangle over the whole viewport, with the view's ray at each corner.
#include "view.glsl"

out vec3 v_ray;
flat out vec3 v_weight;

void main() {
    vec2 screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(screen, 0.0, 1.0);
    gl_ClipDistance[0] = 1.0;
    // An orthographic view's rays are all alike, so it gets the sky of an ordinary lens rather than one colour.
    float spread = u_view.eye.w == 0.0 ? 0.4 / length(u_view.rays[1].xyz) : 1.0;
    v_ray = mat3(u_view.rays) * vec3(screen * spread, 1.0);
    v_weight = u_view.weight;
}
