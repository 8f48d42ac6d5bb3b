// Blends a particle in. The pixel becomes o_color + o_keep · what was there, alpha too.
#include "view.glsl"

in vec3 v_uv;
in vec4 v_light;
in vec4 v_to_eye;
#ifdef FOG
in vec3 v_haze;
#endif
uniform sampler2DArray u_sprites;
#include "stored.glsl"

layout(location = 0, index = 0) out vec4 o_color;
layout(location = 0, index = 1) out vec4 o_keep;

const float FAINTEST = 0.03;  // of what gives its pixel a height or a distance of its own

void main() {
    vec4 seen = texture(u_sprites, v_uv);
    seen *= float(gl_FragCoord.w >= u_view.slab.x && gl_FragCoord.w < u_view.slab.y);  // slabs overlap
    vec4 light = seen * v_light;
#ifdef FOG
    light.rgb += seen.a * v_haze;
#endif
    o_color = stored(light.rgb);
#if defined(STORES_HEIGHT) || defined(STORES_DISTANCE)
    float shows = step(FAINTEST, max(max(light.r, light.g), max(light.b, light.a)));
#else
    float shows = 0.0;
#endif
    o_color.a *= shows;
    o_keep = vec4(vec3(1.0 - light.a), 1.0 - shows);
}
