// Reads textures at hits. Neighbouring rays may land far apart, over which llvmpipe's anisotropic filter is very slow.
#ifdef OWN_TAPS
// A trilinear sampler is read at several places along the longer side of the pixel's footprint.
uniform float u_anisotropy;

vec4 texture_at_hit(sampler2D map, vec2 uv, float bias) {
    vec2 size = vec2(textureSize(map, 0)), along_x = dFdx(uv), along_y = dFdy(uv);
    float span_x = length(along_x * size), span_y = length(along_y * size), longer = max(span_x, span_y);
    float width = max(min(span_x, span_y), max(longer / u_anisotropy, 1e-6)), level = log2(width) + bias;
    int taps = clamp(int(ceil(longer / max(width, 1.0) - 0.05)), 1, int(u_anisotropy));
    vec2 stride = (span_x > span_y ? along_x : along_y) / float(taps);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < taps; tap++) sum += textureLod(map, uv + stride * (float(tap) - 0.5 * float(taps - 1)), level);
    return sum / float(taps);
}
#else
// Four rays that span more than twice the whole image read just the whole image, or one pixel could take minutes.
vec4 texture_at_hit(sampler2D map, vec2 uv, float bias) {
    bool sane = all(lessThan(abs(dFdx(uv)) + abs(dFdy(uv)), vec2(2.0))) && all(lessThan(abs(uv), vec2(1e5)));
    float wild = float(!sane);
    wild += abs(dFdx(wild)) + abs(dFdy(wild));
    return texture(map, mix(uv, vec2(ivec2(gl_FragCoord.xy) & 1), bvec2(wild > 0.0)), bias);
}
#endif

vec4 texture_at_hit(sampler2D map, vec2 uv) {
    return texture_at_hit(map, uv, 0.0);
}
