// Shades the hits of one group, with the code that shades meshes, and says where their rays go on.
#if defined(OPTICS_GLASS) && !defined(TWO_SIDED)
#define TWO_SIDED
#endif
flat in ivec4 v_packet;
bool g_front_facing;
vec4 g_frag_coord;           // the pixel that the ray set out from, for a user's shader
uniform vec2 u_pixel;        // metres across a pixel at the eye, and more for each metre from there
uniform int u_group;
uniform vec4 u_cut;  // as in mesh.vert

#include "view.glsl"
#include "packets.glsl"
#include "rays.glsl"
#include "hit_textures.glsl"
#define texture texture_at_hit
#include "surface.glsl"
#include "composite.glsl"
#undef texture
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "shading.glsl"
#include "chrome.glsl"
#include "travel.glsl"
#include "hit_surface.glsl"
#include "optics.glsl"

// Weighted light; a ray; and for a surface that splits rays, a second one, which never fades.
layout(location = 0) out vec4 o_layers[BRANCHES == 0 ? 1 : BRANCHES == 1 ? 5 : 8];

const float FAINTEST = 1e-4;

// All about a hit that may need derivatives.
struct Spot {
    Surface surface;
    bool hole;
    int subview;
    float share;  // the subview's
    float turn;   // of a ray into a given cubemap
};

Spot spot_at(Hit hit, vec3 origin, vec3 direction) {
    interpolate(hit, origin, direction);
#ifdef USER
    g_discarded = false;
#endif
    Surface s = surface_here();
    Spot spot = Spot(s, is_cut_out(s), -1, 0.0, 0.0);
#ifdef CUT
    spot.hole = spot.hole || dot(u_cut, vec4(s.position, 1.0)) < 0.0;
#endif
#ifdef CHROME
    spot.turn = chrome_turn(s);
#endif
#ifdef COMPOSITE
    spot.subview = subview_here(hit.instance);
    v_constants = floats_at(max(spot.subview, 0) + 4);
    v_more_constants = vec4(1.0);
    spot.share = subview_share(s, min(abs(dot(geometric_normal(), s.to_eye)), 1.0)).x;
#endif
    return spot;
}

#if defined(UVS) || defined(CHROME)
bool same_triangle(Hit one, Hit other) {
    return one.instance == other.instance && one.triangle == other.triangle;
}

// Derivatives come from a square of four rays. So, as in the rasteriser, all four work on each triangle that any has met.
Spot spot_among_neighbours(ivec2 here, Hit own, Ray ray) {
    ivec2 corner = here & ~1;
    Hit a = hit_at(corner), b = hit_at(corner + ivec2(1, 0)), c = hit_at(corner + ivec2(0, 1)), d = hit_at(corner + 1);
    bvec4 waiting = equal(ivec4(a.group, b.group, c.group, d.group), ivec4(u_group));
    Spot spot;
    mat3 normals = mat3(0.0);
    while (any(waiting)) {
        Hit hit = d;
        if (waiting.z) hit = c;
        if (waiting.y) hit = b;
        if (waiting.x) hit = a;
        ivec2 leader = corner + (waiting.x ? ivec2(0) : waiting.y ? ivec2(1, 0) : ivec2(int(!waiting.z), 1));
        bvec4 alike = bvec4(same_triangle(a, hit), same_triangle(b, hit), same_triangle(c, hit), same_triangle(d, hit));
        waiting = greaterThan(ivec4(waiting), ivec4(alike));
        bool is_own = own.group == u_group && same_triangle(own, hit);
        vec3 direction = ray_layer(leader, 1).xyz;
        bool related = is_own || (own.group != NO_RAY && dot(direction, ray.direction) > 0.9);
        Spot tried = spot_at(hit, related ? ray.origin : ray_layer(leader, 0).xyz, related ? ray.direction : direction);
        if (is_own) {
            spot = tried;
            normals = mat3(v_normal, g_flat_normal, vec3(g_front_facing));
        }
    }
    v_normal = normals[0];
    g_flat_normal = normals[1];
    g_front_facing = normals[2].x > 0.0;
    return spot;
}
#endif

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    Hit hit = hit_at(here);
    Ray ray = ray_at(here);
    g_frag_coord = vec4(vec2(tile_corner(v_packet.w) + (here & (PACKET - 1))) + 0.5, 0.5, 1.0 / (ray.travelled + hit.distance));
#if defined(UVS) || defined(CHROME)
    Spot spot = spot_among_neighbours(here, hit, ray);
    if (hit.group != u_group) discard;
#else
    if (hit.group != u_group) discard;
    Spot spot = spot_at(hit, ray.origin, ray.direction);
#endif
    Surface s = spot.surface;
    vec3 light = travel(ray, hit.distance, !spot.hole);
    ray.origin = s.position;
    Ray first = ray, second = ray, beyond = ray;
    beyond.origin = off_surface(ray.origin, -g_flat_normal);
    first.weight = second.weight = vec3(0.0);
    int optics = u_addresses.w + texelFetch(u_shapes, hit.instance + 10).z;

#ifdef OPTICS_GLASS
    split(ray, optics, s.normal, first, second);
    vec3 color = vec3(0.0);
#else
    vec3 color = shade(s), tint = vec3(1.0);
    float share = 0.0, cover = 1.0;
    vec4 fog = fog_after(ray.travelled);
#ifdef TRANSLUCENT
    cover = clamp(s.alpha, 0.0, 1.0);
#endif
    vec3 weight = ray.weight * cover;
#ifdef CHROME
    if (ray.bounces > 0) color = mix(color, u_chrome[0].rgb * chrome_sees(s, spot.turn).rgb, u_chrome[0].w);
#endif
    color = color * fog.w + fog.rgb;

#if defined(OPTICS_CHROME)
    if (ray.bounces > 0) {
        vec4 chrome = floats_at(optics);
        vec3 normal = geometric_normal();
        tint = chrome.rgb;
        share = chrome.w;
        first.direction = reflect(ray.direction, s.normal);
        roughen(first, floats_at(optics + 1).x, CHROME_SPREAD);
        if (dot(ray.direction, normal) < 0.0) first.direction = kept_above(first.direction, normal);
        first.origin = off_surface(ray.origin, normal);
    }
#elif defined(COMPOSITE)
    if (ray.bounces > 0 && spot.subview >= 0) {
        tint = floats_at(spot.subview + 4).rgb;
        share = spot.share;
        enter_subview(first, spot.subview, s.normal, min(abs(dot(geometric_normal(), s.to_eye)), 1.0));
    }
#endif
    vec3 haze = (1.0 - tint) * fog.rgb;  // what lies before the surface is not tinted by it
    first.bounces = max(ray.bounces - 1, 0);
    first.weight = weight * share * tint;
    first.weight *= step(FAINTEST, strongest(first.weight));
    first.unfaded = first.fade.y > 0.0 ? weight * share * (color - haze) : vec3(0.0);
    color = weight * mix(color, haze, share);

#ifdef TRANSLUCENT
    second = beyond;
    second.weight *= (1.0 - cover) * step(FAINTEST, strongest(ray.weight) * (1.0 - cover));
#if BRANCHES == 1
    first = second;
#endif
#endif
#endif

    if (spot.hole) {
        color = second.weight = vec3(0.0);
        first = beyond;
    }
    o_layers[0] = vec4(light + color, 0.0);
#if BRANCHES > 0
    mat4 texels = packed_ray(first);
    o_layers[1] = texels[0];
    o_layers[2] = texels[1];
    o_layers[3] = texels[2];
    o_layers[4] = texels[3];
#endif
#if BRANCHES > 1
    texels = packed_ray(second);
    o_layers[5] = texels[0];
    o_layers[6] = texels[1];
    o_layers[7] = texels[2];
#endif
}
