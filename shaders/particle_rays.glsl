// The particles along a ray, from a tree like those of bvh.glsl. Each faces the ray.
#ifdef PARTICLES
#include "billboard.glsl"

uniform isamplerBuffer u_particles;
uniform sampler2DArray u_sprites;
uniform int u_particle_root;
uniform vec4 u_fog;
uniform vec2 u_pixel;  // as in hit.frag

const int MOST_PARTICLE_STEPS = 12000;  // which only the heart of a vast cloud takes
const float OPAQUE = 0.002;             // of the light, from which on nothing more shows

vec4 particle_texel(int address) {
    return intBitsToFloat(texelFetch(u_particles, address));
}

// The light of a particle that is this far along a ray, and in w how much of its picture is there.
vec4 particle_seen(int leaf, Ray ray, vec4 ball, float distance, out float additive) {
    vec4 streak = particle_texel(leaf + 1), color = particle_texel(leaf + 2), picture = particle_texel(leaf + 3);
    mat2x3 halves = billboard(-ray.direction, vec3(0.0, 1.0, 0.0), 1.0, ball.w, streak.xyz, streak.w);
    vec3 offset = ray.origin + ray.direction * distance - ball.xyz;
    color.rgb *= mix(1.0, roundness(offset, ball.w + 0.5 * length(streak.xyz)), picture.w);
    vec2 corner = offset * halves;
    corner /= vec2(dot(halves[0], halves[0]), dot(halves[1], halves[1]));
    float pixel = u_pixel.x + u_pixel.y * (ray.travelled + distance);
    float level = log2(max(pixel * float(textureSize(u_sprites, 0).x) / (2.0 * ball.w), 1.0));
    vec4 seen = textureLod(u_sprites, vec3(0.5 + 0.5 * corner * vec2(picture.y, -1.0), picture.x), level);
    seen *= vec4(color.rgb, 1.0) * (color.a * step(max(abs(corner.x), abs(corner.y)), 1.0));
    additive = picture.z;

    float clear = exp(-u_fog.w * (ray.travelled + distance)), before = exp(-u_fog.w * ray.travelled);
    float cover = seen.a * (1.0 - additive);
    vec3 tint = exp(max(floats_at(u_addresses.w + ray.medium).rgb * distance, -80.0));
    seen.rgb = mix(u_fog.rgb * (cover * (1.0 - before)), seen.rgb * clear + u_fog.rgb * (cover * (1.0 - clear)), tint);
    seen.rgb *= 1.0 - ray.fade.x * min(ray.fade.z + ray.fade.y * distance, 1.0);
    return seen;
}

// The light of those that a ray passes within a distance, and in w the share that they leave of what lies beyond.
// They are met only roughly in order, so each goes before or behind all that were met so far.
vec4 particles_along(Ray ray, float furthest) {
    int stack[STACK], depth = 1, link = u_particle_root;
    stack[0] = FINISHED;
    vec3 slopes = slopes_of(ray.direction), light = vec3(0.0);
    float left = 1.0, middle = 0.0, weight = 1e-20;  // the distance of what shows so far, and how much that is
    for (int steps = 0; link != FINISHED && steps < MOST_PARTICLE_STEPS; steps++) {
        if (link >= 0) {
            ivec4 low = texelFetch(u_particles, link), other_low = texelFetch(u_particles, link + 2);
            float one = box_entry(intBitsToFloat(low.xyz), particle_texel(link + 1).xyz, ray.origin, slopes, furthest);
            float other = box_entry(intBitsToFloat(other_low.xyz), particle_texel(link + 3).xyz, ray.origin, slopes, furthest);
            bool both = max(one, other) < NOWHERE, neither = min(one, other) == NOWHERE;
            int waiting = stack[depth - 1];
            stack[depth] = one <= other ? other_low.w : low.w;
            link = neither ? waiting : one <= other ? low.w : other_low.w;
            depth += int(both) - int(neither);
            continue;
        }
        vec4 ball = particle_texel(~link);
        float distance = dot(ball.xyz - ray.origin, ray.direction);
        if (distance > 0.0 && distance < furthest) {
            float additive;
            vec4 seen = particle_seen(~link, ray, ball, distance, additive);
            float passes = 1.0 - seen.a * (1.0 - additive);
            float behind = smoothstep(-0.5, 0.5, (distance - middle) / ball.w), shows = mix(1.0, left, behind);
            light = light * mix(passes, 1.0, behind) + seen.rgb * shows;
            weight = weight * mix(passes, 1.0, behind) + seen.a * shows;
            middle += (distance - middle) * seen.a * shows / (weight + 1e-20);
            left *= passes;
            furthest = left < OPAQUE ? min(furthest, middle) : furthest;
        }
        link = stack[--depth];
    }
    return vec4(light, left);
}
#endif
