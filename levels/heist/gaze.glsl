// What a guard sees, on the floor: bright at its edges, with ripples that run the way he looks.
void surface(inout Surface s) {
    float edge = min(s.uv.y, 1.0 - s.uv.y) / (fwidth(s.uv.y) + 1e-5), end = (1.0 - s.uv.x) / (fwidth(s.uv.x) + 1e-5);
    float line = clamp(2.2 - min(edge, end), 0.0, 1.0);
    float ripple = fract(s.uv.x * 11.0 - time * 0.7);
    s.alpha *= 0.24 + 0.4 * (1.0 - s.uv.x) * (1.0 - s.uv.x) + 0.1 * ripple * ripple * ripple + 0.6 * line;
}
