// The full moon, with its seas.
void surface(inout Surface s) {
    vec2 at = s.uv * 2.0 - 1.0, drift = at * 3.0 + sin(at.yx * 5.0 + 1.0) * 0.6 + sin(at.yx * 13.0) * 0.2;
    float seas = smoothstep(0.1, 0.8, sin(drift.x + 1.0) * sin(drift.y * 1.3) + 0.3 * sin(3.0 * drift.x + drift.y));
    s.color = vec3(1.15, 1.1, 0.95) * (1.0 - 0.25 * seas - 0.2 * dot(at, at));
}
