// What a guard sees, on the floor: it glows at its edges, and has ripples that run the way he looks.
uniform float reach, angle;

void surface(inout Surface s) {
    float gone = s.uv.x * reach, left = 1.0 - s.uv.x;
    float inside = min(min(s.uv.y, 1.0 - s.uv.y) * radians(angle) * gone, reach - gone);
    float pixel = 0.5 * (length(dFdx(s.position)) + length(dFdy(s.position)));
    float line = clamp(1.6 - inside / pixel, 0.0, 1.0), glow = 1.0 / (1.0 + 9.0 * inside);
    float ripple = fract(gone - time * 0.7);
    ripple *= ripple * ripple;
    s.alpha *= 0.2 + 0.25 * left * left * left + 0.12 * ripple + 0.5 * glow + line;
    s.color = s.color * (1.15 + line) + 0.2 * line;
}
