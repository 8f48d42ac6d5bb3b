// The share of ambient light that reaches each texel, from the horizons in a few slices through the line of sight
// (ground-truth ambient occlusion, by Jimenez and others). Any square of nine texels has all the slices between it.
#include "occluders.glsl"

uniform ivec4 u_drawn;  // the first and the last texel that may be read
uniform vec2 u_reach;   // how far a thing shades: in metres, and at most in texels
layout(location = 0) out vec4 o_color;

const int SLICES = 3, STEPS = 6;
const float PI = 3.14159265;

// The light between the line of sight and a horizon, weighted by its cosine to the normal. Both are angles in a slice.
float arc(float horizon, float normal) {
    return 0.25 * (cos(normal) + 2.0 * horizon * sin(normal) - cos(2.0 * horizon - normal));
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy), cell = here % 3;
    vec4 own = occluder_at(here);
    o_color = vec4(1.0);
    if (own.w == 0.0) return;

    float depth = abs(own.w), width = texel_width(depth);
    vec3 place = place_of(here, depth), to_eye = normalize(place_of(here, 0.0) - place);
    vec3 normal = normalize(own.xyz + to_eye * max(0.02 - dot(own.xyz, to_eye), 0.0));  // a smooth one may face away
    float texels = min(u_reach.x / width, u_reach.y), metres = texels * width;
    float turn = float(3 * cell.y + cell.x) / 9.0;
    float jitter = (float(3 * ((cell.x + cell.y) % 3) + (cell.x + 2 * cell.y) % 3) + 0.5) / 9.0;

    float lit = 0.0, whole = 0.0;
    for (int slice = 0; slice < SLICES; slice++) {
        float angle = (float(slice) + turn) * PI / float(SLICES);
        vec2 way = vec2(cos(angle), sin(angle));
        vec3 aside = u_lens * vec3(way, 0.0);
        aside = normalize(aside - to_eye * dot(aside, to_eye));
        vec2 in_slice = vec2(dot(normal, aside), dot(normal, to_eye));
        float lean = atan(in_slice.x, in_slice.y), start = fract(jitter + float(slice) / float(SLICES));
        for (int side = -1; side <= 1; side += 2) {
            float level = -float(side) * sin(lean), highest = level, second = level;  // cosines to the line of sight
            for (int i = 0; i < STEPS; i++) {
                float along = (float(i) + start) / float(STEPS);
                ivec2 texel = here + ivec2(round(way * float(side) * (1.0 + along * along * texels)));
                ivec2 inside = clamp(texel, u_drawn.xy, u_drawn.zw);
                float other = occluder_at(inside).w;
                vec3 away = place_of(inside, other) - place;
                float apart = length(away) + 1e-9;
                // What hardly rises over the surface is the surface itself, or the next facet of a curve.
                float counts = float(other > 0.0) * clamp(7.0 * dot(away, normal) / apart - 0.6, 0.0, 1.0);
                counts *= clamp(2.0 - 2.0 * apart / metres, 0.0, 1.0);
                float height = mix(level, dot(away, to_eye) / apart, counts);
                second = max(second, min(highest, height));
                highest = max(highest, height);
            }
            highest = mix(second, highest, 0.2);  // what only one step has met is thin, and light gets round it
            lit += length(in_slice) * arc(float(side) * acos(clamp(highest, -1.0, 1.0)), lean);
            whole += length(in_slice) * arc(lean + float(side) * 0.5 * PI, lean);
        }
    }
    o_color = vec4(clamp(lit / whole, 0.0, 1.0));
}
