// Turns a sphere into a soft ball of light with a white heart.
void surface(inout Surface s) {
    float facing = dot(s.normal, s.to_eye);
    float closeness = 1.0 - sqrt(max(1.0 - facing * facing, 0.0));
    s.color += smoothstep(0.7, 1.0, closeness) * 0.7;
    s.alpha *= closeness * closeness * 1.3;
}
