// A vertex as its mesh has it, and what morph targets and joints make of it.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_uvs;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_joints;
layout(location = 5) in vec4 a_weights;
layout(location = 7) in vec4 a_tangent;
layout(location = 8) in vec2 a_record;  // the number of its record in u_records, and the texels in each
#ifdef MORE_UVS
layout(location = 9) in vec4 a_more_uvs[MORE_UVS];
#endif

uniform samplerBuffer u_placements;  // three texels each: the lines of a world matrix
// What no number of attributes could hold: two texels for each further set of joints, then MORPHS for each target.
uniform samplerBuffer u_records;
uniform samplerBuffer u_morphs;  // for each instance, (amount, target) until an amount of 0

#ifndef MORE_JOINTS
#define MORE_JOINTS 0
#endif

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 color;
    vec4 uvs;
#ifdef MORE_UVS
    vec4 more_uvs[MORE_UVS];
#endif
};

vec4 from_record(int texel) {
    return texelFetch(u_records, int(a_record.x) * int(a_record.y) + texel);
}

// Each MORPH_ define is the place of that attribute among a target's texels.
Vertex morphed_vertex(int first_morph) {
    Vertex v;
    v.position = a_position;
    v.normal = a_normal;
    v.tangent = a_tangent;
    v.color = a_color;
    v.uvs = a_uvs;
#ifdef MORE_UVS
    for (int pair = 0; pair < MORE_UVS; pair++) v.more_uvs[pair] = a_more_uvs[pair];
#endif
#ifdef MORPHS
    for (int at = first_morph; ; at++) {
        vec2 morph = texelFetch(u_morphs, at).xy;
        if (morph.x == 0.0) break;
        int target = 2 * MORE_JOINTS + MORPHS * int(morph.y);
#ifdef MORPH_POSITION
        v.position += morph.x * from_record(target + MORPH_POSITION).xyz;
#endif
#ifdef MORPH_NORMAL
        v.normal += morph.x * from_record(target + MORPH_NORMAL).xyz;
#endif
#ifdef MORPH_TANGENT
        v.tangent += morph.x * from_record(target + MORPH_TANGENT);
#endif
#ifdef MORPH_COLOR
        v.color += morph.x * from_record(target + MORPH_COLOR);
#endif
#ifdef MORPH_UVS
        v.uvs += morph.x * from_record(target + MORPH_UVS);
#ifdef MORE_UVS
        for (int pair = 0; pair < MORE_UVS; pair++)
            v.more_uvs[pair] += morph.x * from_record(target + MORPH_UVS + 1 + pair);
#endif
#endif
    }
#endif
    return v;
}

mat3x4 placement_of(int index) {
    return mat3x4(
        texelFetch(u_placements, 3 * index),
        texelFetch(u_placements, 3 * index + 1),
        texelFetch(u_placements, 3 * index + 2)
    );
}

mat3x4 pull_of(int first_joint, vec4 numbers, vec4 weights) {
    ivec4 joints = ivec4(numbers * step(1e-9, weights)) + first_joint;
    return weights.x * placement_of(joints.x) + weights.y * placement_of(joints.y)
        + weights.z * placement_of(joints.z) + weights.w * placement_of(joints.w);
}

mat3x4 skinned_placement(int first_joint) {
    mat3x4 placement = pull_of(first_joint, a_joints, a_weights);
#if MORE_JOINTS > 0
    for (int more = 0; more < MORE_JOINTS; more++)
        placement += pull_of(first_joint, from_record(2 * more), from_record(2 * more + 1));
#endif
    return placement;
}
