// The way out: arch beyond arch, toward a green light. Its texture coordinates are metres.
void surface(inout Surface s) {
    vec2 slope = -s.to_eye.xy / max(abs(s.to_eye.z), 0.05);
    s.color = vec3(0.25, 1.2, 0.55);
    for (int depth = 5; depth > 0; depth--) {
        float far = float(depth);
        vec2 at = (s.uv + slope * 0.25 * far) * (1.0 + 0.2 * far);
        float inside = min(1.15 - length(vec2(at.x, max(at.y - 3.0 - 0.1 * far, 0.0))), at.y - 0.16 * far);
        vec3 stone = vec3(0.001, 0.016, 0.008) * far * far * (0.6 + 1.2 * max(1.0 + 4.0 * inside, 0.0));
        s.color = mix(stone, s.color, clamp(inside * 40.0, 0.0, 1.0));
    }
}
