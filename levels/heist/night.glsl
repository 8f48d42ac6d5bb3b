// A window: the night over the town, which lies far off, behind glazing bars. Its texture coordinates are metres.
void surface(inout Surface s) {
    vec3 ray = -s.to_eye;
    float low = 1.0 - abs(ray.y), moon = max(dot(ray, vec3(-0.8729, 0.4364, -0.2182)), 0.0);
    float disc = smoothstep(0.9986, 0.9988, moon), halo = 0.0016 / (1.003 - moon);
    low *= low, moon *= moon, moon *= moon, moon *= moon;
    vec3 sky = vec3(0.003, 0.007, 0.045) + vec3(0.012, 0.045, 0.2) * low * low + vec3(0.004, 0.015, 0.06) * moon;

    sky += vec3(0.3, 0.45, 0.8) * halo + vec3(0.85, 0.7, 0.25) * disc;

    vec2 dome = ray.xz / (1.0 + abs(ray.y)) * 60.0, cell = floor(dome);
    float chance = fract(cell.x * cell.y * 0.1731 + dot(cell, vec2(0.7548, 0.5698)));
    vec2 off = dome - cell - 0.2 - 0.6 * fract(chance * vec2(91.7, 57.3));
    // Stars above the horizon, and the town's lamps below it.
    sky += max(1.0 - 130.0 * dot(off, off), 0.0) * max(chance - 0.85, 0.0) * (ray.y > 0.0 ? vec3(8.0) : vec3(12.0, 6.0, 1.0));

    vec2 bars = abs(fract((s.uv + vec2(0.35, -1.3)) / vec2(0.7, 0.75) + 0.5) - 0.5) * 0.7;
    vec2 panes = clamp((bars - 0.022) / (fwidth(s.uv) + 1e-4) + 0.5, 0.0, 1.0);
    s.color = mix(vec3(0.006, 0.007, 0.02), sky, panes.x * panes.y);
}
