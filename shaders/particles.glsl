// A particle as a function of its run and the time. systems/particles/emissions.py describes the texels.
uniform isamplerBuffer u_particles;  // each one's run; after all those, each one's number in its run, less its place
uniform samplerBuffer u_runs, u_looks;
uniform int u_particle_count;
uniform vec2 u_now;  // a multiple of ERA, and the rest

const float TURN = 6.2831853;
const float ERA = 64.0;  // seconds

struct Particle {
    vec3 centre;
    float radius;  // 0 if it is not alive
    vec3 streak;   // from its tail to its head
    float angle;
    vec3 color;
    float opacity;
    float additive;
    float sprite;
    bool lit;
    bool flipped;
};

// Four numbers from 0 to 1 that look like chance.
vec4 chances(uint serial, uint draw) {
    uvec4 bits = uvec4(serial * 16u + draw * 4u) + uvec4(1u, 2u, 3u, 4u);
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return vec4((bits ^ (bits >> 16u)) >> 8u) / 16777216.0;
}

// Evenly among the directions that lie within an angle of a unit vector.
vec3 direction_within(vec3 aim, float angle, vec2 chance) {
    float drop = 2.0 * sin(0.5 * angle) * sin(0.5 * angle) * chance.x;
    vec3 right = normalize(cross(aim, abs(aim.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)) + 1e-12);
    vec3 aside = right * cos(TURN * chance.y) + cross(aim, right) * sin(TURN * chance.y);
    return aim * (1.0 - drop) + aside * sqrt(max(drop * (2.0 - drop), 0.0));
}

// The metres gone for each metre a second of launch, and for each metre a second squared of gravity.
vec2 flight(float age, float drag) {
    float x = drag * age;
    if (x < 0.1) return age * vec2(1.0 - x * (0.5 - x * (1.0 / 6.0 - x / 24.0)), age * (0.5 - x * (1.0 / 6.0 - x / 24.0)));
    float coasting = (1.0 - exp(-x)) / drag;
    return vec2(coasting, (age - coasting) / drag);
}

// Within a metre each way. Neighbours in time go much the same way, so a plume snakes. It repeats after an ERA.
vec3 wander(float birth, float share, vec3 own, float seed) {
    vec3 phase = TURN * (birth / ERA * vec3(47.0, 29.0, 37.0) + seed);
    vec3 together = 0.6 * sin(phase + 3.0 * share) + 0.4 * sin(2.0 * phase.zxy + TURN * birth / ERA * 19.0);
    return share * (0.6 * together + 0.4 * sin(TURN * own + 5.0 * share)) * vec3(1.0, 0.4, 1.0);
}

vec3 from_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

Particle particle(int listed, vec3 origin) {
    int run = 9 * texelFetch(u_particles, listed).x;
    int number = listed + texelFetch(u_particles, u_particle_count + listed).x;
    vec4 start = texelFetch(u_runs, run), drift = texelFetch(u_runs, run + 1), aim = texelFetch(u_runs, run + 2);
    vec4 gravity = texelFetch(u_runs, run + 3), launch = texelFetch(u_runs, run + 4);
    mat3x4 area = mat3x4(texelFetch(u_runs, run + 5), texelFetch(u_runs, run + 6), texelFetch(u_runs, run + 7));
    vec4 cell = texelFetch(u_runs, run + 8);  // the round numbers that `start` is measured from
    int look = 5 * int(area[2].w);
    vec4 first = texelFetch(u_looks, look), last = texelFetch(u_looks, look + 1), sizes = texelFetch(u_looks, look + 2);
    vec4 style = texelFetch(u_looks, look + 3), picture = texelFetch(u_looks, look + 4);

    uint serial = (uint(drift.w) + uint(number)) & 0xffffffu;
    vec4 course = chances(serial, 0u), place = chances(serial, 1u), more = chances(serial, 2u), own = chances(serial, 3u);
    float delay = float(number) * aim.w, age = (u_now.x - cell.w) + (u_now.y - start.w) - delay;
    float share = age / max(launch.x * (1.0 - launch.w * course.z), 1e-9);
    bool alive = age > -1e-4 && share < 1.0;
    age = max(age, 0.0);
    share = clamp(share, 0.0, 1.0);

    vec3 velocity = direction_within(aim.xyz, launch.z, course.xy) * (launch.y * (1.0 - launch.w * course.w));
    vec2 gone = flight(age, gravity.w), tail = flight(max(age - style.x, 0.0), gravity.w);
    Particle p;
    p.streak = mat2x3(velocity, gravity.xyz) * (gone - tail);
    p.centre = start.xyz + drift.xyz * delay + mat3(area) * (2.0 * place.xyz - 1.0)
        + direction_within(vec3(0.0, 1.0, 0.0), 0.5 * TURN, more.xy) * (area[0].w * pow(more.z + 1e-9, 1.0 / 3.0))
        + mat2x3(velocity, gravity.xyz) * gone - 0.5 * p.streak
        + area[1].w * wander(start.w + delay, share, own.xyz, picture.y / 16777216.0);
    p.centre += cell.xyz - origin;
    p.radius = alive ? 0.5 * sizes.x * (1.0 - launch.w * place.w) * mix(1.0, sizes.y, share) : 0.0;
    p.angle = style.y > 0.0 ? TURN * more.w + radians(style.y) * (2.0 * own.w - 1.0) * age : 0.0;
    p.color = style.w * (1.0 - launch.w * course.z) * from_srgb(last.r < 0.0 ? first.rgb : mix(first.rgb, last.rgb, share));
    p.opacity = first.a * (sizes.z > 0.0 ? smoothstep(0.0, sizes.z, share) : 1.0)
        * (sizes.w > 0.0 ? smoothstep(0.0, sizes.w, 1.0 - share) : 1.0);
    p.additive = last.a;
    p.sprite = picture.x;
    p.lit = style.z > 0.0;
    p.flipped = picture.x < float(SHAPES) && own.w < 0.5;
    return p;
}
