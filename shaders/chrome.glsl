// What a curved mirror sees: its cubemap holds colour, and in alpha the distance from the point of capture.
#ifdef CHROME
uniform samplerCube u_cubemap, u_distances;  // one texture, read filtered and unfiltered
uniform vec4 u_chrome[3];                    // tint and share; centre and roughness; side as a power of two

#ifdef MARCH_STEPS
float captured_distance(vec3 direction) {
    return textureLod(u_distances, direction, 0.0).a;
}

#if MARCH_STEPS == 0
// A quick guess: twice over, take the surroundings for a sphere of the distance found where the last guess pointed.
vec4 march(vec3 offset, vec3 ray) {
    float along = dot(offset, ray), aside2 = dot(offset, offset) - along * along;
    vec3 guess = ray + offset * inversesqrt(dot(offset, offset) + 1e-12) * 0.25;
    for (int i = 0; i < 2; i++) {
        float radius = captured_distance(guess);
        guess = offset + ray * max(sqrt(max(radius * radius - aside2, 0.0)) - along, 0.0);
    }
    return vec4(guess, 1.0);
}
#else
const float THICKNESS = 1.1;  // how far behind a captured surface, by distance from the centre, is still inside it
const float STEP = 1.0 / float(MARCH_STEPS);

// The ray is followed by the direction in which the centre sees it, from its start (0) to infinity (1), which spends
// the steps evenly over the cubemap. This is its distance from the centre there, given (start distance, 2 - 2 cos).
float ray_distance(vec2 shape, float along) {
    return shape.x * sqrt(1.0 - shape.y * (along * (1.0 - along))) / (1.0005 - along);
}

// The direction, from the centre, of what the ray meets; w is 0 if that is the sky.
vec4 march(vec3 offset, vec3 ray) {
    float start_distance = length(offset) + 1e-9;
    vec3 start = offset / start_distance, sweep = ray - start;
    vec2 shape = vec2(start_distance, min(dot(sweep, sweep), 4.0));
    // A surface that is nearer than the ray already was is one that the ray passes behind, and it may meet another.
    float hit = 2.0, entered = 2.0, before = start_distance, surface = 0.0, farthest = 0.0;
    bool behind = false;
    for (int i = 1; i <= MARCH_STEPS; i++) {
        float along = float(i) * STEP, here = ray_distance(shape, along);
        surface = captured_distance(start + sweep * along);
        bool crosses = here > surface && (!behind || before < surface) && before < surface * THICKNESS;
        hit = min(hit, crosses ? along : 2.0);
        entered = here > surface && !behind ? along : entered;
        behind = here > surface;
        farthest = max(farthest, surface);
        before = here;
    }
    // Ground seen at a slant comes nearer by more than that in one step, so where the ray last went behind is tried too.
    bool sure = hit < 1.5;
    hit = sure ? hit : entered;
    float stride = 0.5 * STEP, along = hit - stride;
    for (int i = 0; i < 4; i++) {
        bool past = ray_distance(shape, along) > captured_distance(start + sweep * along);
        hit = past ? along : hit;
        stride *= 0.5;
        along += past ? -stride : stride;
    }
    bool passes_behind = ray_distance(shape, hit - 2.0 * stride) > captured_distance(start + sweep * hit) * THICKNESS;
    bool missed = !sure && (hit > 1.5 || passes_behind);
    // In a closed room a ray that meets nothing has met something hidden, and what lies its way is the best guess.
    bool open_air = (behind ? farthest : surface) > 0.9 * SKY_DISTANCE;
    return missed ? vec4(ray, open_air ? 0.0 : 1.0) : vec4(start + sweep * hit, 1.0);
}
#endif
#endif

// How many texels of the cubemap a pixel's reflected rays sweep over.
float chrome_turn(Surface s) {
    vec3 ray = reflect(-s.to_eye, s.normal);
    return max(length(dFdx(ray)), length(dFdy(ray))) * exp2(u_chrome[2].x) * 0.3;
}

// The light along a ray from the surface, and how much of that is sky.
vec4 probe_sees(vec3 position, vec3 ray, float turn) {
    float level = 0.0;
#ifdef BLURRED
    // Where the ray turns quickly from pixel to pixel, as at a rim, a blurrier level keeps it from sparkling.
    level = max(level_for(u_chrome[1].w, u_chrome[2].x), log2(max(turn, 1.0)));
#endif
#ifdef MARCH_STEPS
    vec4 hit = march(position - u_chrome[1].xyz, ray);
#ifdef BLURRED
    // A wide blur gathers from all over, so the edges that marching finds must not show through it.
    float wide = max(smoothstep(0.1, 0.4, u_chrome[1].w), smoothstep(3.0, 12.0, turn));
    hit = mix(vec4(normalize(hit.xyz), hit.w), vec4(ray, 1.0), wide);
#endif
    vec4 seen = textureLod(u_cubemap, hit.xyz, level) / vec4(1.0, 1.0, 1.0, SKY_DISTANCE);
#if !defined(SHOWS_SKY)
    vec3 sky = u_lights.background.rgb;
#elif defined(BLURRED)
    vec3 sky = textureLod(u_sky, ray, max(level + u_lights.sky.z - u_chrome[2].x, 0.0)).rgb;
#else
    vec3 sky = textureLod(u_backdrop, ray, 0.0).rgb;
#endif
    return hit.w < 1.0 && MARCH_STEPS > 0 ? mix(vec4(sky, 1.0), seen, hit.w) : seen;
#else
    return textureLod(u_cubemap, ray, level) / vec4(1.0, 1.0, 1.0, SKY_DISTANCE);
#endif
}

vec4 chrome_sees(Surface s, float turn) {
    return probe_sees(s.position, reflect(-s.to_eye, s.normal), turn);
}
#endif
