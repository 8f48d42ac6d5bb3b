// Lays what was traced for one sample of each pixel into a view, at the depth of the surface that it shows.
#include "view.glsl"
#include "packets.glsl"
#include "view_rays.glsl"

uniform sampler2DArray u_rays;  // the sharp light and the blurred, as gather.frag has summed them
uniform ivec4 u_tiles;               // the view's: left, bottom, width and height
uniform ivec2 u_home;                // of its first tile; the number of the sample
uniform float u_clearance;           // how far ahead of the view's front plane its rays start
layout(location = 0) out vec4 o_color;

ivec2 home_of(ivec2 pixel) {
    ivec2 tile = pixel / PACKET - u_tiles.xy;
    return home_corner(u_home.x + tile.y * u_tiles.z + tile.x) + (pixel & (PACKET - 1));
}

#ifdef BLURS
// An average among the pixels that show the same surface. Its tent gives each ray of the rough pattern an equal share.
vec3 smoothed(ivec2 pixel, float distance, float leeway) {
    int period = int(texelFetch(u_rays, ivec3(home_of(pixel), 1), 0).a), reach = period - 1;
    ivec2 first = max(pixel - reach, u_tiles.xy * PACKET), last = min(pixel + reach, (u_tiles.xy + u_tiles.zw) * PACKET - 1);
    vec4 sum = vec4(0.0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            ivec2 home = home_of(ivec2(x, y));
            vec2 shares = vec2(period - abs(ivec2(x, y) - pixel));
            vec4 blurred = texelFetch(u_rays, ivec3(home, 1), 0);
            bool alike = blurred.a > 0.0 && abs(texelFetch(u_rays, ivec3(home, 0), 0).a - distance) < leeway;
            sum += alike ? shares.x * shares.y * vec4(blurred.rgb, 1.0) : vec4(0.0);
        }
    }
    return sum.rgb / max(sum.a, 1e-6);
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 seen = texelFetch(u_rays, ivec3(home_of(pixel), 0), 0);
    vec3 origin, direction;
    float skipped = view_ray(u_view.rays, u_view.front - vec4(0.0, 0.0, 0.0, u_clearance), screen_place(pixel, u_home.y), origin, direction);
    vec4 position = vec4(origin + direction * seen.a, 1.0), clip = u_view.matrix * position;
    if (seen.a <= 0.0 || abs(clip.z) > clip.w || dot(u_view.clip_plane, position) < 0.0) discard;
    gl_FragDepth = gl_DepthRange.near + gl_DepthRange.diff * (0.5 + 0.5 * clip.z / clip.w);
#ifdef BLURS
    seen.rgb += smoothed(pixel, seen.a, 0.2 * (skipped + seen.a));
#endif
    o_color = vec4(clamp(seen.rgb * u_view.weight, 0.0, SKY_DISTANCE), 1.0);
#ifdef STORES_HEIGHT
    o_color.a = clamp(dot(u_view.front, position), 0.0, SKY_DISTANCE);
#endif
}
