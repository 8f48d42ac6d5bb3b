// Widgets among which are images of one texture.
#include "widget.glsl"
uniform sampler2D u_layer;  // the image
uniform vec3 u_across;  // the two rows that take a place on the widget to one on the image
uniform vec3 u_down;
layout(location = 0) out vec4 o_color;

void main() {
    vec3 place = vec3(v_within / v_cell.xy, 1.0);
    vec4 texel = clamp(texture(u_layer, vec2(dot(u_across, place), dot(u_down, place))), 0.0, 1.0);
    texel.rgb = mix(12.92 * texel.rgb, 1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, texel.rgb));
    o_color = v_paint * vec4(1.0, 1.0, 1.0, coverage()) * (v_cell.z < RING ? texel : vec4(1.0));
}
