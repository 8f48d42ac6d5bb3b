// What the search for horizons needs of a mesh: its normal, and its depth, which is negative if it shades nothing.
#include "view.glsl"
#include "surface.glsl"
#include "view_depth.glsl"

layout(location = 0) out vec4 o_color;

void main() {
    o_color = vec4(geometric_normal(), view_depth() * v_constants.x);
    cut_out(surface_here());
}
