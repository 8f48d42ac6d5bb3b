// Adds the light that a generation's rays have found to their home. Colours are summed, and the greatest alpha is kept.
#include "view.glsl"
#include "packets.glsl"
#include "rays.glsl"
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "travel.glsl"

uniform sampler2DArray u_spawned;
uniform bool u_first_generation;
flat in ivec4 v_packet;
layout(location = 0) out vec4 o_sharp;    // in alpha, how far the first ray went
layout(location = 1) out vec4 o_blurred;  // what came by way of a rough surface; in alpha, the period of its pattern

vec3 sky_along(Ray ray) {
#ifdef SHOWS_SKY
    vec3 sky = textureLod(u_backdrop, ray.direction, 0.0).rgb;
#ifdef BLURS
    // Each ray stands for its part of the bell curve, or a small sun would show as many.
    if (ray.blur > 1) sky = textureLod(u_sky, ray.direction, level_for(float(ray.blur) / 22.0, u_lights.sky.z)).rgb;
#endif
    return sky;
#else
    return u_lights.background.rgb;
#endif
}

void main() {
    ivec2 at = slot_corner(v_packet.x) + (ivec2(gl_FragCoord.xy) & (PACKET - 1));
    Hit hit = hit_at(at);
    if (hit.group == NO_RAY) discard;
    Ray ray = ray_at(at);
    float depth = u_first_generation ? hit.distance : 0.0;
    vec3 light = texelFetch(u_spawned, ivec3(at, 0), 0).rgb;
    if (hit.group == MISSED) {
        light = travel(ray, 1e12, true);
        light += ray.weight * sky_along(ray);
    }
#ifdef PARTICLES
    light += ray_layer(at, 5).rgb;
#endif
    light = any(isnan(light)) ? vec3(0.0) : min(light, SKY_DISTANCE);
    o_sharp = vec4(ray.blur == 0 ? light : vec3(0.0), depth);
    o_blurred = ray.blur == 0 ? vec4(0.0) : vec4(light, float(blur_period(ray.blur)));
}
