// What a curved mirror sees: its cubemap holds colour, and in alpha the distance from the point of capture.
#ifdef CHROME
uniform samplerCube u_cubemap, u_distances;  // one texture, read filtered and unfiltered
uniform vec4 u_chrome[3];                    // tint and share; centre and roughness; side as a power of two

#ifdef MARCH_STEPS
const float THICKNESS = 1.12;  // how far behind a captured surface, by distance from the centre, is still inside it

// The ray is followed by the direction in which the centre sees it, from its start (0) to infinity (1), which spends
// the steps evenly over the cubemap. Above 1, the result means that the ray is behind the captured surface.
float depth_ratio(vec3 start, vec3 ray, float start_distance, float along) {
    vec3 direction = mix(start, ray, along);
    float captured = textureLod(u_distances, direction, 0.0).a;
    return length(direction) * start_distance / (captured * (1.0005 - along));
}

// Narrows a crossing down. Returns where it is, and how far the ray is behind the surface there.
vec2 refined(vec3 start, vec3 ray, float start_distance, float behind, float ratio) {
    float before = behind - 1.0 / float(MARCH_STEPS);
    for (int i = 0; i < REFINE_STEPS; i++) {
        float middle = 0.5 * (before + behind), here = depth_ratio(start, ray, start_distance, middle);
        ratio = here > 1.0 ? here : ratio;
        behind = here > 1.0 ? middle : behind;
        before = here > 1.0 ? before : middle;
    }
    return vec2(behind, ratio * (1.0005 - behind) / (1.0005 - before));
}

// The direction, from the centre, of what the ray meets; w is 0 if that is the sky.
vec4 march(vec3 offset, vec3 ray) {
    float start_distance = length(offset) + 1e-9;
    vec3 start = offset / start_distance;
    vec2 first = vec2(0.0), last = vec2(0.0);
    float previous = 0.0, least = 1.0;
    for (int i = 1; i <= MARCH_STEPS; i++) {
        float along = float(i) / float(MARCH_STEPS), ratio = depth_ratio(start, ray, start_distance, along);
        last = ratio > 1.0 && previous <= 1.0 ? vec2(along, ratio) : last;
        first = first.x == 0.0 ? last : first;
        least = min(least, ratio * (1.0005 - along));
        previous = ratio;
    }
    if (first.x == 0.0) return vec4(ray, 1.0);
    // A crossing far behind the surface is the ray passing behind something, and it may meet something else later.
    vec2 hit = refined(start, ray, start_distance, first.x, first.y);
    if (hit.y > THICKNESS && last.x > first.x) hit = refined(start, ray, start_distance, last.x, last.y);
    bool open_air = least < 2.0 * start_distance / SKY_DISTANCE;
    if (hit.y > THICKNESS) return vec4(ray, open_air ? 0.0 : 1.0);
    return vec4(mix(start, ray, hit.x), 1.0);
}
#endif

vec3 chrome_sees(Surface s) {
    vec3 ray = reflect(-s.to_eye, s.normal);
    float level = 0.0;
#ifdef BLURRED
    // Where the ray turns quickly from pixel to pixel, as at a rim, a blurrier level keeps it from sparkling.
    float turn = max(length(dFdx(ray)), length(dFdy(ray))) * exp2(u_chrome[2].x) * 0.3;
    level = max(level_for(u_chrome[1].w, u_chrome[2].x), log2(max(turn, 1.0)));
#endif
#ifdef MARCH_STEPS
    vec4 hit = march(s.position - u_chrome[1].xyz, ray);
#ifdef BLURRED
    // A wide blur gathers from all over, so the edges that marching finds must not show through it.
    float wide = smoothstep(0.1, 0.4, u_chrome[1].w);
    hit = mix(vec4(normalize(hit.xyz), hit.w), vec4(ray, 1.0), wide);
#endif
    vec3 seen = textureLod(u_cubemap, hit.xyz, level).rgb;
#ifdef SHOWS_SKY
    if (hit.w < 1.0) seen = mix(textureLod(u_sky, ray, level_for(u_chrome[1].w, u_lights.sky.z)).rgb, seen, hit.w);
    return seen;
#else
    return mix(u_lights.background.rgb, seen, hit.w);
#endif
#else
    return textureLod(u_cubemap, ray, level).rgb;
#endif
}
#endif
