// Makes two triangles of each particle, which face the eye of the view.
#include "view.glsl"
#include "lights.glsl"
#include "particles.glsl"
#include "billboard.glsl"
#include "particle_light.glsl"

out vec3 v_uv;
out vec4 v_light;  // w: how much it hides of what is behind
out vec4 v_to_eye;
#ifdef FOG
out vec3 v_haze;
#endif
vec3 v_position;
#include "fog.glsl"

uniform float u_pixel_height;  // in clip space
uniform ivec2 u_turn;          // the see-through thing that comes next, and how many there are
uniform vec4 u_screeners[4 * MOST_SCREENERS];  // systems/views/particle_order.py describes them

const float LEAST_RADIUS = 0.9;  // pixels, so that small ones dim rather than twinkle

// The first see-through thing that lies before a ball, and so must be drawn after it.
int first_screener(vec3 centre, float radius, vec3 to_eye) {
    int first = u_turn.y;
    for (int i = u_turn.y - 1; i >= 0; i--) {
        mat3x4 into_box = mat3x4(u_screeners[4 * i], u_screeners[4 * i + 1], u_screeners[4 * i + 2]);
        vec3 start = vec4(centre, 1.0) * into_box, way = vec4(to_eye, 0.0) * into_box;
        vec3 halves = 1.0 + radius * vec3(length(into_box[0].xyz), length(into_box[1].xyz), length(into_box[2].xyz));
        vec3 slopes = 1.0 / mix(way, vec3(1e-20), lessThan(abs(way), vec3(1e-20)));
        vec3 enters = -start * slopes - halves * abs(slopes), leaves = -start * slopes + halves * abs(slopes);
        bool meets = max(max(enters.x, enters.y), max(enters.z, 0.0)) <= min(min(leaves.x, leaves.y), leaves.z);
        first = meets && dot(u_screeners[4 * i + 3], vec4(centre, 1.0)) < 0.0 ? i : first;
    }
    return first;
}

void main() {
    Particle p = particle(gl_VertexID / 6, u_view.origin.xyz);
    int number = gl_VertexID % 6;
    vec2 corner = vec2(0x1a >> number & 1, 0x34 >> number & 1) * 2.0 - 1.0;

    vec3 to_eye = u_view.eye.xyz - p.centre * u_view.eye.w;
    float distance = length(to_eye) + 1e-20;
    to_eye /= distance;
#ifdef STORES_DISTANCE
    vec3 up = vec3(0.0, 1.0, 0.0);  // the faces of a probe must agree
    float handedness = 1.0;
#else
    vec3 up = normalize(u_view.rays[1].xyz);
    float handedness = dot(cross(u_view.rays[0].xyz, up), u_view.rays[2].xyz) < 0.0 ? 1.0 : -1.0;
#endif
    float pixel = u_pixel_height * length(u_view.rays[1].xyz) * (u_view.matrix * vec4(p.centre, 1.0)).w;
    float radius = max(p.radius, LEAST_RADIUS * pixel) + 1e-20, stretched = 0.5 * length(p.streak);
    float opacity = p.opacity * p.radius / radius * (p.radius + stretched) / (radius + stretched);
    if (u_view.eye.w > 0.0) opacity *= smoothstep(0.5, 1.5, distance / radius);  // or it would fill the picture, and pop
    v_position = p.centre + billboard(to_eye, up, handedness, radius, p.streak, p.angle) * corner;

    vec4 position = vec4(v_position, 1.0);
    bool drawn = opacity > 0.0 && first_screener(p.centre, radius + stretched, to_eye) == u_turn.x;
    gl_Position = drawn ? u_view.matrix * position : vec4(0.0, 0.0, 2.0, 1.0);
    gl_ClipDistance[0] = dot(u_view.clip_plane, position) + u_view.slab.z;
    v_to_eye = vec4(u_view.eye.xyz - v_position * u_view.eye.w, dot(u_view.front, position));
    v_uv = vec3(0.5 + 0.5 * corner * vec2(p.flipped ? -1.0 : 1.0, -1.0), p.sprite);

    vec3 light = p.color, offset = v_position - p.centre;
    if (p.lit) light *= light_at(p.centre + 0.5 * offset) * roundness(offset, radius + stretched);
    float cover = 1.0 - p.additive;
#ifdef FOG
    float clear = clearness();
    light *= clear;
    v_haze = u_lights.fog.rgb * u_view.weight * ((1.0 - clear) * cover * opacity);
#endif
    v_light = vec4(light * u_view.weight, cover) * opacity;
}
