// Reads what occluder.frag drew. A depth of 0 is the sky.
uniform sampler2D u_depth;
uniform mat3 u_lens;  // in world space: a step right by a texel, a step up, and the ray through texel (0, 0)

vec4 occluder_at(ivec2 texel) {
    return texelFetch(u_depth, texel, 0);
}

// From the eye.
vec3 place_of(ivec2 texel, float depth) {
#ifdef ORTHOGRAPHIC
    return u_lens * vec3(texel, depth);
#else
    return u_lens * vec3(texel, 1.0) * depth;
#endif
}

float texel_width(float depth) {
#ifdef ORTHOGRAPHIC
    return length(u_lens[1]);
#else
    return length(u_lens[1]) * depth;
#endif
}
