// A rim of moonlight, so that people stand out from the dark.
void surface(inout Surface s) {
    float rim = 1.0 - max(dot(s.normal, s.to_eye), 0.0);
    s.emissive += (vec3(0.07, 0.13, 0.3) + 0.5 * s.color) * rim * rim * rim * (0.7 + 0.5 * s.normal.y);
}
