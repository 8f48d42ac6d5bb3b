// The way out: arch beyond arch, toward a green light. Its texture coordinates are metres.
void surface(inout Surface s) {
    vec2 slope = -s.to_eye.xy / max(abs(s.to_eye.z), 0.05);
    s.color = vec3(0.3, 1.1, 0.6);
    for (int depth = 4; depth > 0; depth--) {
        vec2 at = s.uv + slope * 1.1 * float(depth);
        float inside = min(1.05 - length(vec2(at.x, max(at.y - 2.7, 0.0))), at.y + 0.2 * float(depth));
        vec3 stone = vec3(0.003, 0.022, 0.015) * float(depth * depth) * (1.0 + max(1.0 + 2.0 * inside, 0.0));
        s.color = mix(stone, s.color, clamp(inside * 40.0, 0.0, 1.0));
    }
}
