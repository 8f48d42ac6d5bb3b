// Sprites blend as sRGB values, as text and panels do everywhere else.
uniform sampler2D u_texture;
in vec2 v_uv;
layout(location = 0) out vec4 o_color;

void main() {
    o_color = texture(u_texture, v_uv);
}
