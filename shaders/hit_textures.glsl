// Reads textures at hits. Neighbouring rays may land very far apart, and llvmpipe's anisotropic filter then takes
// minutes over one pixel. So four rays that span more than the whole image twice read just that much of it.
vec2 bounded_uv(vec2 uv) {
    bool sane = all(lessThan(abs(dFdx(uv)) + abs(dFdy(uv)), vec2(2.0))) && all(lessThan(abs(uv), vec2(1e5)));
    float wild = float(!sane);
    wild += abs(dFdx(wild)) + abs(dFdy(wild));
    return mix(uv, vec2(ivec2(gl_FragCoord.xy) & 1), bvec2(wild > 0.0));
}

vec4 texture_at_hit(sampler2D map, vec2 uv) {
    return texture(map, bounded_uv(uv));
}

vec4 texture_at_hit(sampler2D map, vec2 uv, float bias) {
    return texture(map, bounded_uv(uv), bias);
}
