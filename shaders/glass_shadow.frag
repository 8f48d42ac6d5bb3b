// The share of a light that glass or water takes away, for the shadow map. It is tinted, but not bent.
#include "view.glsl"
#include "surface.glsl"
#include "body.glsl"

layout(location = 0) out vec4 o_color;

void main() {
    Surface s = surface_here();
    cut_out(s);
    // The light runs along the line on which a point keeps its place in the map.
    mat4 lines = transpose(u_view.matrix);
    vec4 at = u_view.matrix * vec4(s.position, 1.0);
    vec3 ray = normalize(cross(normalize(lines[0].xyz * at.w - lines[3].xyz * at.x), lines[1].xyz * at.w - lines[3].xyz * at.y));
    vec3 normal = geometric_normal(), bent;
    ray = dot(ray, normal) > 0.0 ? -ray : ray;
    float passing = 1.0 - refraction(ray, normal, 1.0 / IOR, bent);
#ifdef SHEET
    o_color = vec4(1.0 - passing * exp(ABSORPTION * SHALLOW), 1.0);
#else
    o_color = vec4(1.0 - passing * passing * exp(ABSORPTION * way_across(s.position, bent, normal)), 1.0);
#endif
}
