// The soft shadow under someone's feet.
void surface(inout Surface s) {
    vec2 off = 2.0 * s.uv - 1.0;
    float depth = max(1.0 - dot(off, off), 0.0);
    s.alpha *= depth * depth;
}
