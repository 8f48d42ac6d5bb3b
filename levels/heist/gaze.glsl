// What a guard sees, on the floor: it glows at its edges, and has ripples that run the way he looks.
void surface(inout Surface s) {
    float side = min(s.uv.y, 1.0 - s.uv.y), left = 1.0 - s.uv.x;
    float pixels = min(side / (fwidth(s.uv.y) + 1e-5), left / (fwidth(s.uv.x) + 1e-5));
    float line = clamp(2.0 - pixels, 0.0, 1.0), glow = 1.0 / (1.0 + 0.22 * pixels);
    float ripple = fract(s.uv.x * 12.0 - time * 0.7);
    ripple *= ripple * ripple;
    s.alpha *= 0.15 + 0.4 * left * left * left + 0.1 * ripple + 0.6 * glow + line;
    s.color = s.color * (1.15 + line) + 0.2 * line;
}
