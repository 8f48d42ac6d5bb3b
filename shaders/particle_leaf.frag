// Works out each particle once, as particle_rays.glsl reads it: a pixel for each, and a layer for each of its texels.
#include "view.glsl"
#include "lights.glsl"
#include "particles.glsl"
#include "particle_light.glsl"

uniform int u_across;
layout(location = 0) out vec4 o_layers[4];

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    Particle p = particle(min(here.y * u_across + here.x, u_particle_count - 1), u_view.origin.xyz);
    vec3 light = light_at(p.centre);
    o_layers[0] = vec4(p.centre, p.opacity > 0.0 ? p.radius : 0.0);
    o_layers[1] = vec4(p.streak, p.angle);
    o_layers[2] = vec4(p.lit ? p.color * light : p.color, p.opacity);
    o_layers[3] = vec4(p.sprite, p.flipped ? -1.0 : 1.0, p.additive, float(p.lit));
}
