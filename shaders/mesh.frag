// Shades a mesh. The pixel becomes o_color + o_keep · what was there, for the variants that blend.
#include "view.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "shading.glsl"
#include "chrome.glsl"
#include "mirror.glsl"

layout(location = 0, index = 0) out vec4 o_color;
#ifdef BLENDS
layout(location = 0, index = 1) out vec4 o_keep;
#endif

void main() {
    Surface s = surface_here();
    float height = v_to_eye.w;
    float keep = 0.0, cover = 1.0;

#ifdef ALL_REFLECTION
    vec3 color = vec3(0.0);
#else
    vec3 color = shade(s);
#endif

#ifdef CHROME
    color = mix(color, u_chrome[0].rgb * chrome_sees(s), u_chrome[0].w);
#endif

#ifdef MIRROR
    float sine = min(abs(dot(geometric_normal(), s.to_eye)), 1.0);
    vec2 share = mirror_share(s, sine);
#ifdef SAMPLES
    vec4 seen = faded_reflection(sine);
    color = color * (1.0 - share.x * seen.a) + share.x * TINT * seen.rgb;
#else
    color *= 1.0 - share.x;
    keep = share.y;
#endif
#endif

#ifdef FOG
    // Only this leg of the path: the views that lead here add their own.
    float clear = exp(-u_lights.fog.w * max(height, 0.0) / max(-dot(u_view.front.xyz, s.to_eye), 1e-6));
    color = mix(u_lights.fog.rgb, color, clear);
    keep *= clear;
#endif

#ifdef SEE_THROUGH
    cover = clamp(s.alpha, 0.0, 1.0);
    keep = 1.0 - cover;
#endif

    o_color = vec4(color * v_weight.rgb * cover, 1.0);
#if defined(STORES_HEIGHT)
    o_color = min(vec4(o_color.rgb, max(height, 0.0)), SKY_DISTANCE);
#elif defined(STORES_DISTANCE)
    o_color = min(vec4(o_color.rgb, length(v_to_eye.xyz)), SKY_DISTANCE);
#elif defined(STORES_LIGHT)
    o_color = min(o_color, SKY_DISTANCE);
#endif
#ifdef BLENDS
    o_keep = vec4(keep);
#endif
}
