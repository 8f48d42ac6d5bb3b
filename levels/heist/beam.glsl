// Turns a cone into the shaft of moonlight that falls on the teapot.
void surface(inout Surface s) {
    float facing = dot(s.normal, s.to_eye), streak = abs(fract(s.uv.x * 9.0) - 0.5);
    s.alpha *= facing * facing * (0.75 + streak) * smoothstep(0.8, 5.0, s.position.y);
}
