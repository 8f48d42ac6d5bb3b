// Places instances of a mesh, for every kind of view.
#include "view.glsl"
#define VARYING out
#include "varyings.glsl"
#include "lights.glsl"
#include "deform.glsl"

layout(location = 6) in float a_copy;
#ifdef HAS_CELL
layout(location = 15) in vec4 a_cell;
#endif

uniform samplerBuffer u_materials;  // four texels each
uniform isamplerBuffer u_order;
uniform int u_first;
#ifndef v_constants
uniform vec4 u_constants[2];
#endif
uniform vec4 u_cut;  // for what is half way through a portal, the plane behind which it is not drawn

// An aperture is marked by one program and covered by another, and both must hit the same pixels.
invariant gl_Position;

#ifdef IN_SUN_SPACE
// A reflection that takes the way to the first sun onto the z axis.
vec3 in_sun_space(vec3 way) {
    vec3 toward = u_lights.suns[0].toward.xyz;
    float along = dot(toward, way), mirrored = along + (toward.z < 0.0 ? -way.z : way.z);
    return vec3(way.xy - toward.xy * (mirrored / (1.0 + abs(toward.z))), along);
}
#endif

void main() {
#if defined(SORTED)
    int instance = texelFetch(u_order, u_first + gl_InstanceID).x;
#elif defined(COPIES)
    int instance = u_first + gl_InstanceID * COPIES + int(a_copy);
#else
    int instance = u_first + gl_InstanceID;
#endif

#if defined(SKINNED) || defined(MORPHS)
    ivec2 firsts = ivec2(texelFetch(u_materials, 4 * instance + 3).zw);  // of its morphs and its joints
#else
    ivec2 firsts = ivec2(0);
#endif
    Vertex vertex = morphed_vertex(firsts.x);
#ifdef SKINNED
    mat3x4 placement = skinned_placement(firsts.y);
#else
    mat3x4 placement = placement_of(instance);
#endif

    vec4 position = vec4(vec4(vertex.position, 1.0) * placement, 1.0);
    gl_Position = u_view.matrix * position;
    gl_ClipDistance[0] = dot(u_view.clip_plane, position);
#if defined(TRANSLUCENT) && !defined(COMPOSITE)
    gl_ClipDistance[0] += u_view.slab.z;
#endif
#ifdef CUT
    gl_ClipDistance[1] = dot(u_cut, position);
#else
    // A surface that lies in a subview's clip plane, such as a portal's backing, would show all over that view.
    // One that only touches the plane loses nothing, since its other corners are so much further inside.
    gl_ClipDistance[1] = u_view.level > 0.0 && abs(dot(u_view.front, position)) < 2e-4 ? -1e-12 : 1.0;
#endif

#if (defined(COMPOSITE) || defined(MASK)) && !defined(MORE_UVS)
    v_constants = u_constants[0];
    v_more_constants = u_constants[1];
#endif
#ifdef SURFACE
    v_position = position.xyz;
    v_to_eye = vec4(u_view.eye.xyz - position.xyz * u_view.eye.w, dot(u_view.front, position));
    mat3 lines = mat3(placement);
    mat3 cofactors = mat3(cross(lines[1], lines[2]), cross(lines[2], lines[0]), cross(lines[0], lines[1]));
    vec3 normal = vertex.normal * cofactors;
    float handedness = dot(lines[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = normal * (handedness * inversesqrt(dot(normal, normal) + 1e-36));
    v_color = texelFetch(u_materials, 4 * instance);
    v_factors = texelFetch(u_materials, 4 * instance + 1);
    v_emissive = texelFetch(u_materials, 4 * instance + 2);
#ifdef UVS
    v_uvs = vertex.uvs;
#endif
#ifdef MORE_UVS
    for (int pair = 0; pair < MORE_UVS; pair++) v_more_uvs[pair] = vertex.more_uvs[pair];
#endif
#ifdef HAS_CELL
    v_cell = a_cell;
#endif
#ifdef TANGENTS
    vec3 tangent = vertex.tangent.xyz * lines;
    v_tangent = vec4(tangent * inversesqrt(dot(tangent, tangent) + 1e-36), vertex.tangent.w * handedness);
#endif
#ifdef COLORS
    v_vertex_color = vertex.color;
#endif
#ifdef USER
    v_local_position = vertex.position;
#endif
#ifdef LIGHTS
    v_weight = vec4(u_view.weight, u_lights.background.w);
#ifdef CARRIES_SUN
#ifdef IN_SUN_SPACE
    v_sun_normal = in_sun_space(v_normal);
    v_sun_to_eye = in_sun_space(v_to_eye.xyz);
#else
    v_sun_toward = u_lights.suns[0].toward.xyz;
#endif
    v_sun_color = u_lights.suns[0].color.rgb;
    vec4 lift = vec4(v_normal * (SHADOW_LIFT * u_lights.suns[0].color.w), 0.0);
#ifdef FLAT
    v_sun_unlifted = position * u_lights.suns[0].wide;
    v_sun_lookup = lift * u_lights.suns[0].wide;
#else
    v_sun_lookup = (position + lift) * u_lights.suns[0].wide;
#endif
#endif
#ifdef CARRIES_LAMP
    v_lamp_position = u_lights.lamps[0].position;
    v_lamp_color = u_lights.lamps[0].color;
#endif
#endif
#endif
}
