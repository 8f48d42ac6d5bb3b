// A glyph or a rounded box, in pixels from the picture's top left.
uniform samplerBuffer u_placements;  // three texels for each quad
uniform vec2 u_size;
layout(location = 0) in vec3 a_corner;  // across and down from 0 to 1, and which quad
out vec2 v_within;
flat out vec4 v_cell;  // its size; then a glyph's corner in the atlas, or a kind of shape and its radius
flat out vec4 v_paint;

void main() {
    int first = 3 * int(a_corner.z);
    vec4 place = texelFetch(u_placements, first);  // the pen, and the corner from there
    v_cell = texelFetch(u_placements, first + 1);
    v_paint = texelFetch(u_placements, first + 2);
    v_within = a_corner.xy * v_cell.xy;
    vec2 share = (place.xy + place.zw + v_within) / u_size;
    gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
    gl_ClipDistance[0] = 1.0;
}
