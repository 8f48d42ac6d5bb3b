// The green glow and the rolling lines of an old monitor.
void surface(inout Surface s) {
    vec2 off = s.uv - 0.5;
    float lines = 0.9 + 0.2 * abs(fract(s.uv.y * 40.0) - 0.5) + 0.12 * fract(s.uv.y - time * 0.3);
    s.color = (0.4 * s.color + vec3(0.25, 0.8, 0.55) * dot(s.color, vec3(0.4, 0.5, 0.2)) + vec3(0.0, 0.02, 0.012)) * lines;
    s.color *= 1.0 - 1.4 * dot(off, off);
}
