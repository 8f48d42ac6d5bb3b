// A mesh's outline alone, in one colour: for shadow maps, and to mark an aperture in the stencil.
#include "view.glsl"
#include "surface.glsl"

layout(location = 0) out vec4 o_color;

void main() {
    o_color = v_constants;
#ifdef SURFACE
    Surface s = surface_here();
    cut_out(s);
#endif
#if defined(KEEPS_SOLID)
    if (s.alpha < 0.98) discard;
#elif defined(KEEPS_TRANSLUCENT)
    if (s.alpha < 0.004) discard;
    o_color = vec4(min(s.alpha, 1.0));
#endif
}
