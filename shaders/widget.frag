// Widgets blend as sRGB values, as text and panels do everywhere else.
#include "widget.glsl"
layout(location = 0) out vec4 o_color;

void main() {
    o_color = vec4(v_paint.rgb, v_paint.a * coverage());
}
