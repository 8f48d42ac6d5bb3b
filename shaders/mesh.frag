// Shades a mesh. The pixel becomes o_color + o_keep · what was there, for the variants that blend.
#include "view.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "shading.glsl"
#include "chrome.glsl"
#include "composite.glsl"
#include "fog.glsl"
#include "stored.glsl"

layout(location = 0, index = 0) out vec4 o_color;
#ifdef BLENDS
layout(location = 0, index = 1) out vec4 o_keep;
#endif

void main() {
    Surface s = surface_here();
    float keep = 0.0, cover = 1.0;
#ifdef CHROME
    float turn = chrome_turn(s);
#endif
#ifdef COMPOSITE
    float sine = min(abs(dot(geometric_normal(), s.to_eye)), 1.0);
    vec2 share = subview_share(s, sine);
#endif
    cut_out(s);

#ifdef SKIPS_SHADING
    vec3 color = vec3(0.0);
#else
    vec3 color = shade(s);
#endif

#ifdef CHROME
    vec4 reflected = chrome_sees(s, turn);
    color = mix(color, u_chrome[0].rgb * reflected.rgb, u_chrome[0].w);
#endif

#ifdef FOG
    float clear = clearness();
    vec3 haze = u_lights.fog.rgb * (1.0 - clear);
    color = color * clear + haze;
#ifdef CHROME
    color += u_chrome[0].rgb * (u_chrome[0].w * reflected.a) * (reflected.rgb * (1.0 - clear) - haze);
#endif
#endif

#ifdef COMPOSITE
#ifdef SAMPLES
    vec4 seen = faded_subview(subview_pixel(s, sine), sine);
    float shown = share.x * seen.a;
#ifdef STACKED
    color = vec3(0.0);  // an earlier subview has taken the material's place
#endif
    color = color * (1.0 - shown) + share.x * TINT * seen.rgb;
#else
    float shown = share.x;
    color *= 1.0 - shown;
    keep = share.y;
#endif
#ifdef FOG
    color += shown * (1.0 - TINT) * haze;  // the haze before the aperture is not tinted by it
#endif
#endif

#ifdef TRANSLUCENT
    cover = clamp(s.alpha, 0.0, 1.0);
#ifndef COMPOSITE
    cover *= float(gl_FragCoord.w >= u_view.slab.x && gl_FragCoord.w < u_view.slab.y);  // slabs overlap
#endif
    keep = 1.0 - cover;
#endif
#ifdef STACKED
    keep = 1.0 - shown * cover;
#endif

    o_color = stored(color * v_weight.rgb * cover);
#ifdef BLENDS
    o_keep = vec4(keep);
#endif
}
