// Houses that fade into the haze, with a few windows still lit.
void surface(inout Surface s) {
    vec2 at = vec2(s.position.x * 1.3, s.position.y * 0.9), room = floor(at), off = abs(at - room - 0.5);
    float lit = step(0.8, fract(sin(dot(room, vec2(12.9, 78.2))) * 437.5)) * step(off.x, 0.2) * step(off.y, 0.25);
    s.color = vec3(0.004, 0.007, 0.03) * (-s.position.z - 25.0) / 12.0 * (1.0 - 0.4 * s.normal.x);
    s.color += vec3(1.4, 0.8, 0.25) * lit * step(0.9, s.normal.z);
}
