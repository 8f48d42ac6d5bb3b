// Widgets blend as sRGB values, as text and panels do everywhere else.
uniform sampler2D u_texture;  // the atlas
in vec2 v_within;
flat in vec4 v_cell;
flat in vec4 v_paint;
layout(location = 0) out vec4 o_color;

void main() {
    float cover;
    if (v_cell.z < 0.0) {
        vec2 middle = 0.5 * v_cell.xy;
        float radius = v_cell.w;
        vec2 into_corner = max(abs(floor(v_within) + 0.5 - middle) - middle + radius, 0.0);
        cover = clamp(radius + 0.5 - length(into_corner), 0.0, 1.0);
    } else {
        cover = texelFetch(u_texture, ivec2(v_cell.zw + v_within), 0).r;
    }
    o_color = vec4(v_paint.rgb, v_paint.a * cover);
}
