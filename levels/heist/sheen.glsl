// Slanting streaks on a mirror, without which it looks like an empty frame.
void surface(inout Surface s) {
    float slant = s.uv.x * 0.55 + s.uv.y * 0.3;
    float streaks = 2.0 - smoothstep(0.1, 0.13, abs(slant - 0.62)) - smoothstep(0.025, 0.045, abs(slant - 0.86));
    s.color *= 0.3 + 0.1 * s.uv.y + streaks;
}
