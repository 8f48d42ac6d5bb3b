// The light on a point of a particle, which scatters it every way.
#ifdef LIT
#define SCATTERS
#define v_weight vec4(u_lights.background.w)

struct Surface {
    vec3 color, emissive, position, normal, to_eye;
    float roughness, metallic, occlusion;
};

vec3 geometric_normal() {
    return vec3(0.0);
}

#include "blurred_cube.glsl"
#include "shading.glsl"
#undef v_weight

const float BRIGHTEST = 3.0;  // or what drifts through a lamp would flash

vec3 light_at(vec3 position) {
    vec3 upward = vec3(0.0, 0.5, 0.0);
    return min(shade(Surface(vec3(1.0), vec3(0.0), position, upward, upward, 1.0, 0.0, 1.0)), BRIGHTEST);
}
#else
vec3 light_at(vec3 position) {
    return vec3(1.0);
}
#endif
