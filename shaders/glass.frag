// Glass without rays. Its far side is drawn solid, with what its probe has along the bent ray. Then its near side
// is blended over that and over whatever lies inside. That alone stands for thin glass, and for glass
// or water that has no probe or view.
#include "view.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "chrome.glsl"
#include "fog.glsl"
#include "stored.glsl"
#include "body.glsl"

layout(location = 0, index = 0) out vec4 o_color;
#ifdef BLENDS
layout(location = 0, index = 1) out vec4 o_keep;
#endif

const int INNER_REFLECTIONS = 4;  // total ones, that are followed in search of a way out

float g_clear = 1.0;
vec3 g_haze = vec3(0.0);

// What comes along a ray from the surface, as the eye gets it through any fog. That leaves the sky alone.
vec3 seen_along(vec3 point, vec3 ray, float turn) {
#if defined(CHROME)
    vec4 seen = probe_sees(point, ray, turn);
    return mix(seen.rgb * g_clear + g_haze, seen.rgb, seen.a);
#elif defined(SHOWS_SKY)
    return textureLod(u_backdrop, ray, 0.0).rgb;
#else
    return u_lights.background.rgb;
#endif
}

#ifdef EXITS
// The light that comes through to the eye. It enters where a ray that leaves by this far side would have.
vec3 transmitted(vec3 point, vec3 eye_ray, vec3 far_normal) {
    vec3 normal = far_normal, ray;
    point -= eye_ray * way_across(point, -eye_ray, normal);
    refraction(eye_ray, normal, 1.0 / IOR, ray);
    float turn = max(length(dFdx(ray)), length(dFdy(ray))) * exp2(u_chrome[2].x) * 0.3;
    float left = 1.0, way = -SHALLOW;
    vec3 light = vec3(0.0);
    for (int exit = 1; exit <= EXITS; exit++) {
        vec3 leaving = ray;
        float share = 1.0;
        for (int i = 0; i < INNER_REFLECTIONS && share == 1.0; i++) {
            float across = way_across(point, ray, normal);
            point += ray * across;
            way += across;
            share = refraction(ray, -normal, IOR, leaving);
            ray = reflect(ray, normal);
        }
        share = exit == EXITS ? 0.0 : share;
        vec3 tint = exp(ABSORPTION * max(way, 0.0));
        light += left * (1.0 - share) * (tint * seen_along(point, leaving, turn) + (1.0 - tint) * g_haze);
        left *= share;
    }
    return light;
}
#endif

void main() {
    Surface s = surface_here();
    vec3 ray = -s.to_eye, bent = ray;
#ifdef FOG
    g_clear = clearness();
    g_haze = u_lights.fog.rgb * (1.0 - g_clear);
#endif
#if defined(SHEET)
    vec3 normal = faceforward(s.normal, ray, s.normal);
#elif defined(EXITS) && (defined(TWO_SIDED) || (defined(FLAT) && defined(MORPHS)))
    vec3 normal = -s.normal;  // it had been turned to the eye
#else
    vec3 normal = s.normal;
#endif
#ifdef EXITS
    vec3 color = transmitted(s.position, ray, normal);
#else
    float share = 0.0, way = SHALLOW, turn = 0.0;
#ifdef REFLECTS
    share = refraction(ray, normal, 1.0 / IOR, bent);
#endif
    vec3 reflected = reflect(ray, normal);
#ifdef CHROME
    turn = chrome_turn(s);
#endif
#if defined(SHEET)
    way = gl_FrontFacing ? 2.0 * SHALLOW : 0.0;
#elif defined(THIN) || !defined(CHROME)
    way = way_across(s.position, bent, normal);
    share = 2.0 * share / (1.0 + share);  // with no far side drawn, this has the reflections of both
#endif
    vec3 tint = exp(ABSORPTION * way);
    vec3 color = mix((1.0 - tint) * g_haze, seen_along(s.position, reflected, turn), share);
    float in_slab = float(gl_FragCoord.w >= u_view.slab.x && gl_FragCoord.w < u_view.slab.y);  // slabs overlap
    color *= in_slab;
    o_keep = vec4(mix(vec3(1.0), (1.0 - share) * tint, in_slab), 1.0);
#endif
    cut_out(s);
    o_color = stored(color * v_weight.rgb);
}
