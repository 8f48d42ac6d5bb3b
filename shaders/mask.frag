// A mesh's outline alone, in one colour: for shadow maps, and to mark a mirror in the stencil.
#include "view.glsl"
#include "surface.glsl"

layout(location = 0) out vec4 o_color;

void main() {
#ifdef SURFACE
    cut_out(surface_here());
#endif
    o_color = v_role;
}
