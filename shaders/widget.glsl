// How much of a pixel a glyph or a shape covers.
uniform sampler2D u_texture;  // the atlas
uniform float u_rim;  // a ring's thickness
in vec2 v_within;
flat in vec4 v_cell;
flat in vec4 v_paint;

const float RING = -2.0;  // what stands in v_cell.z for one; lower numbers are pictures

float coverage() {
    if (v_cell.z >= 0.0) {
        return texelFetch(u_texture, ivec2(v_cell.zw + v_within), 0).r;
    }
    vec2 middle = 0.5 * v_cell.xy;
    float radius = v_cell.w;
    vec2 into_corner = max(abs(floor(v_within) + 0.5 - middle) - middle + radius, 0.0);
    float inside = radius + 0.5 - length(into_corner);
    return clamp(inside, 0.0, 1.0) - (v_cell.z == RING ? clamp(inside - u_rim, 0.0, 1.0) : 0.0);
}
