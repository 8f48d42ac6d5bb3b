// The way through glass, by a simple stand-in for its mesh. systems/render/refraction.py fits that.
#include "fresnel.glsl"

uniform vec4 u_stuff[2];
#define ABSORPTION u_stuff[0].rgb
#define IOR u_stuff[0].w
#define SHALLOW u_stuff[1].x  // metres that things inside it are taken to lie under its surface
#define BODY_RADIUS u_stuff[1].y

#ifndef SHEET
uniform vec4 u_to_body[3];
#ifdef PLANES
uniform vec4 u_planes[PLANES];
#endif

// From a point on the surface, inward: how far it is to the other side. `normal` points outward, here and then there.
float way_across(vec3 point, vec3 direction, inout vec3 normal) {
    mat3x4 to_body = mat3x4(u_to_body[0], u_to_body[1], u_to_body[2]);
    vec3 start = vec4(point, 1.0) * to_body, way = vec4(direction, 0.0) * to_body, outward = way;
#ifdef PLANES
    float distance = 1e9;
    for (int i = 0; i < PLANES; i++) {
        float speed = dot(u_planes[i].xyz, way), reach = -dot(u_planes[i], vec4(start, 1.0)) / max(speed, 1e-12);
        bool nearer = speed > 0.0 && reach < distance;
        outward = nearer ? u_planes[i].xyz : outward;
        distance = nearer ? reach : distance;
    }
#else
    // A ball that touches the surface here. It is the mesh itself if that is a ball, however it has been stretched.
    outward = normalize(inverse(mat3(to_body)) * normal);
    float distance = -2.0 * BODY_RADIUS * dot(outward, way) / dot(way, way);
    outward += way * (distance / BODY_RADIUS);
#endif
    normal = normalize(mat3(to_body) * outward);
    return max(distance, 0.0);
}
#endif
