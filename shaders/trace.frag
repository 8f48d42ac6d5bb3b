// Starts a generation of rays, from a view or from the surfaces that the last one met, and finds their hits.
#include "packets.glsl"
#include "rays.glsl"
#include "bvh.glsl"

flat in ivec4 v_packet;
layout(location = 0) out vec4 o_layers[5];

#ifdef FROM_VIEWS
#include "view_rays.glsl"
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
    vec4 start = view_texel(view + 4);
    ivec4 numbers = texelFetch(u_packets, view + 5);  // its bounces, and the flag of what it does not see
    vec3 origin, direction;
    view_ray(rays, tile_corner(v_packet.w) + lane, v_packet.w >> 20, origin, direction);
    float rising = dot(start.xyz, direction), skipped = max(-dot(start, vec4(origin, 1.0)) / max(rising, 1e-9), 0.0);
    origin += direction * skipped;
    mat4 texels = packed_ray(Ray(origin, direction, vec3(1.0), skipped, numbers.x, 0, 0, vec3(0.0), vec3(0.0)));
    // The rasteriser draws all else, so solid things count only for what they hide.
    if (rising > 0.0) hit = first_hit(origin, direction, TRACED_FLAG | SOLID_FLAG, numbers.y);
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
#endif
    o_layers[0] = texels[0];
    o_layers[1] = texels[1];
    o_layers[2] = texels[2];
    o_layers[3] = texels[3];
    o_layers[4] = packed_hit(hit);
}
