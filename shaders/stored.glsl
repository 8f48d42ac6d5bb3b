// A pixel of a mesh as its target holds it. One of half floats may keep a height or a distance in alpha.
vec4 stored(vec3 light) {
#if defined(STORES_HEIGHT)
    return min(vec4(light, max(v_to_eye.w, 0.0)), SKY_DISTANCE);
#elif defined(STORES_DISTANCE)
    return min(vec4(light, length(v_to_eye.xyz)), SKY_DISTANCE);
#elif defined(STORES_LIGHT)
    return min(vec4(light, 1.0), SKY_DISTANCE);
#else
    return vec4(light, 1.0);
#endif
}
