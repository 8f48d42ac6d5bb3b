// Lays one of its two subviews into water: first what lies beyond it, and then Fresnel's share of the reflection.
#include "view.glsl"
#include "surface.glsl"
#include "lights.glsl"
#include "blurred_cube.glsl"
#include "fog.glsl"
#include "stored.glsl"
#include "layer.glsl"
#include "fresnel.glsl"
#include "waves.glsl"

uniform vec4 u_water[5];
#define ABSORPTION u_water[0].rgb
#define INDEX_RATIO u_water[0].w
#define FACING u_water[1].xyz      // the normal of still water, on the eye's side
#define SQUASH u_water[1].w        // how many times nearer the surface things are in the picture than in the world
#define WAVE_HEIGHT u_water[2].x
#define WAVE_TIME u_water[2].y
#define PIXEL_WIDTH u_water[2].z   // at a distance of one metre
#define STRENGTH u_water[2].w
#define HALF_PICTURE u_water[3].xy
#define SKY_REACH u_water[3].z     // how far along a ray the sky is taken to be
#define SIDE u_water[3].w          // 1 from above, -1 from below
#define READABLE u_water[4]        // the first and the last pixel

layout(location = 0, index = 0) out vec4 o_color;
#ifdef BLENDS
layout(location = 0, index = 1) out vec4 o_keep;
#endif

// How far from the surface the picture's thing in a pixel is; negative outside the water.
float height_at(vec2 pixel) {
    ivec2 at = ivec2(clamp(pixel, READABLE.xy, READABLE.zw));
    float height = layer_sample(at, 0).a;
    for (int i = 1; i < SAMPLES; i++) height = min(height, layer_sample(at, i).a);
    return height;
}

#ifdef STEPS
const int HALVINGS = 3;

// The picture is drawn along rays that differ a little from the true one, so that crosses it, from this pixel (0) to
// where the sky would be (1). This is how far it has come when it is at some height.
float progress(float height, vec2 depths) {
    float part = min(height / SKY_REACH, 1.0);
    return part * depths.y / mix(depths.x, depths.y, part);
}

// The pixel in which the picture has what a ray meets. `way` is where that seems to go, for each metre of height.
vec2 pixel_met(vec3 position, vec3 way) {
    vec4 start = u_view.matrix * vec4(position, 1.0), onward = u_view.matrix * vec4(way, 0.0);
    onward.w = u_view.eye.w == 0.0 ? 0.0 : max(onward.w, 0.05);
    vec4 end = start + onward * SKY_REACH;
    vec2 here = gl_FragCoord.xy, sweep = (end.xy / end.w - start.xy / start.w) * HALF_PICTURE;
    vec2 depths = vec2(start.w, end.w);
    float own = progress(max(height_at(here), 0.0), depths);
    float furthest = max(own, progress(max(height_at(here + sweep * own), 0.0), depths));
    furthest = min(1.3 * max(furthest, progress(max(height_at(here + sweep * min(2.0 * own, 1.0)), 0.0), depths)), 1.0);

    // The first step that goes behind a surface near at hand is halved a few times.
    float stride = furthest / float(STEPS), met = -1.0, deepest = own, stand_in = 0.0;
    for (int i = 1; i <= STEPS; i++) {
        float along = stride * float(i), height = height_at(here + sweep * along);
        float surface = progress(max(height, 0.0), depths);
        bool inside = height > -0.5, crosses = inside && surface <= along + 1e-4 && surface > along - 1.5 * stride;
        met = met < 0.0 && crosses ? along : met;
        stand_in = inside && surface > 0.9 * deepest ? along : stand_in;
        deepest = max(deepest, surface);
    }
    bool found = met >= 0.0;
    float surface = progress(max(height_at(here + sweep * met), 0.0), depths);
    for (int i = 0; i < HALVINGS; i++) {
        stride *= 0.5;
        float height = height_at(here + sweep * (met - stride)), nearer = progress(height, depths);
        bool past = height > -0.5 && nearer <= met - stride;
        met -= past ? stride : 0.0;
        surface = past ? nearer : surface;
    }
    // A ray that only passes behind a thing meets what the picture has hidden, and the deepest thing about stands in.
    found = found && (met - surface - 1.5 * stride) * length(sweep) < 2.0;
    met = max(surface, met - stride);
    found = found && height_at(here + sweep * met) > -0.5;
    return clamp(here + sweep * (found ? met : stand_in), READABLE.xy, READABLE.zw);
}
#endif

void main() {
    Surface s = surface_here();
    vec3 ray = -s.to_eye, facing = FACING, onward;
    vec3 normal = dot(s.normal, facing) < 0.0 ? -s.normal : s.normal;
#ifdef WAVES
    float width = PIXEL_WIDTH * (u_view.eye.w == 0.0 ? 1.0 : length(v_to_eye.xyz));
    float blur = width * inversesqrt(max(abs(dot(ray, facing)), 0.01));
    vec3 up = SIDE * facing;
    normal = normalize(normal + SIDE * (wave_normal(up, s.position + u_view.origin.xyz, WAVE_TIME, WAVE_HEIGHT, blur) - up));
#endif
    cut_out(s);
    float share = refraction(ray, normal, INDEX_RATIO, onward);
#ifndef REFRACTS
    onward = reflect(ray, normal);
#endif
    float rise = dot(onward, facing), steepness = max(abs(rise), 1e-3);
    vec3 level = onward - facing * rise;
#ifdef STEPS
    ivec2 pixel = ivec2(pixel_met(s.position, level / steepness - facing / SQUASH));
#else
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#endif
#ifdef FOG
    vec3 haze = u_lights.fog.rgb * (1.0 - clearness());  // what lies before the water is not tinted by it
#else
    vec3 haze = vec3(0.0);
#endif

    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec4 seen = layer_sample(pixel, i);
#if defined(SHOWS_SKY) && defined(STEPS)
#ifdef REFRACTS
        vec3 skyward = level - facing * steepness;
#else
        vec3 skyward = level + facing * steepness;
#endif
        if (seen.a > 0.9 * SKY_DISTANCE) seen.rgb = textureLod(u_backdrop, skyward, 0.0).rgb;
#endif
#ifdef REFRACTS
        seen.rgb = mix(haze, seen.rgb, exp(ABSORPTION * (max(seen.a, 0.0) / steepness)));
#endif
        sum += step(-0.5, seen.a) * vec4(seen.rgb, 1.0);
    }
    vec3 color = sum.rgb / max(sum.a, 1.0);
#ifdef BLENDS
    color *= share * STRENGTH;
    o_keep = vec4(1.0 - share * STRENGTH);
#endif
    o_color = stored(color * v_weight.rgb);
}
