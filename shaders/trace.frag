// Starts a generation of rays, from a view or from the surfaces that the last one met, and finds their hits.
#include "packets.glsl"
#include "rays.glsl"
#include "bvh.glsl"
#include "particle_rays.glsl"

flat in ivec4 v_packet;
#ifdef PARTICLES
layout(location = 0) out vec4 o_layers[6];  // the last has the weighted light of those on the way to the hit
#else
layout(location = 0) out vec4 o_layers[5];
#endif

#ifdef FROM_VIEWS
#include "view_rays.glsl"

vec4 view_texel(int address) {
    return intBitsToFloat(texelFetch(u_packets, address));
}

// The metres that a ray has come, for fog. Behind a portal that scales, the legs of systems/views/legs.py tell.
float way_to_start(mat3 rays, vec2 screen, float skipped, int first_leg, int legs) {
    bool parallel = u_picture.z > 0.0;
    float stride = length(parallel ? rays[2] : rays * vec3(screen, 1.0)), way = 0.0, reached = 0.0;
    for (int at = first_leg; at < first_leg + 3 * legs; at += 3) {
        vec4 leg = mat3x4(view_texel(at), view_texel(at + 1), view_texel(at + 2)) * vec3(screen, 1.0);
        float end = max(parallel ? leg.w : 1.0 / leg.w, reached);
        way += (end - reached) * length(parallel ? view_texel(at + 2).xyz : leg.xyz);
        reached = end;
    }
    return way + max(skipped - reached * stride, 0.0);
}
#else
uniform sampler2DArray u_spawned;  // what hit.frag left for the last generation

vec4 spawned(ivec2 at, int layer) {
    return texelFetch(u_spawned, ivec3(at, layer), 0);
}
#endif

void main() {
    ivec2 lane = ivec2(gl_FragCoord.xy) & (PACKET - 1);
    Hit hit = Hit(0.0, 0, 0, NO_RAY, 0);
#ifdef FROM_VIEWS
    int view = v_packet.z;
    mat4 rays = mat4(view_texel(view), view_texel(view + 1), view_texel(view + 2), view_texel(view + 3));
    ivec3 numbers = texelFetch(u_packets, view + 5).xyz;  // its bounces, the flag of what it does not see, and its legs
    vec2 screen = screen_place(tile_corner(v_packet.w) + lane, v_packet.w >> 20);
    vec3 origin, direction;
    float skipped = view_ray(rays, view_texel(view + 4), screen, origin, direction);
    float travelled = way_to_start(mat3(rays), screen, skipped, view + 6, numbers.z);
    mat4 texels = packed_ray(Ray(origin, direction, vec3(1.0), travelled, numbers.x, 0, 0, vec3(0.0), vec3(0.0)));
    // The rasteriser draws all else, so solid things count only for what they hide.
    if (skipped >= 0.0) hit = first_hit(origin, direction, TRACED_FLAG | SOLID_FLAG, numbers.y);
    bool traced = hit.group >= FIRST_GROUP && (texelFetch(u_shapes, hit.instance + 3).z & TRACED_FLAG) != 0;
    if (!traced && hit.group != GAVE_UP) hit = Hit(0.0, 0, 0, NO_RAY, 0);
#else
    ivec2 parent = slot_corner(v_packet.z >> 1) + lane;
    int branch = v_packet.z & 1, first = 1 + 4 * branch;
    mat4 texels = mat4(spawned(parent, first), spawned(parent, first + 1), spawned(parent, first + 2), vec4(0.0));
#ifdef FADES
    if (branch == 0) texels[3] = spawned(parent, 4);
#endif
    if (hit_at(parent).branches > branch && strongest(max(texels[2].rgb, texels[3].rgb)) > 0.0) {
        hit = first_hit(texels[0].xyz, texels[1].xyz, -1, 0);
    }
#ifdef PARTICLES
    vec4 passed = hit.group == NO_RAY ? vec4(0.0) : particles_along(unpacked_ray(texels), hit.distance);
    o_layers[5] = vec4(texels[2].rgb * passed.rgb, 0.0);
    texels[2].rgb *= passed.w;
    texels[3].rgb *= passed.w;
#endif
#endif
    o_layers[0] = texels[0];
    o_layers[1] = texels[1];
    o_layers[2] = texels[2];
    o_layers[3] = texels[3];
    o_layers[4] = packed_hit(hit);
}
