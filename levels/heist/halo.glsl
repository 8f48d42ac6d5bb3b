// Turns a ball into the glow round a flame.
void surface(inout Surface s) {
    float facing = dot(s.normal, s.to_eye);
    float closeness = max(0.9 - sqrt(max(1.0 - facing * facing, 0.0)), 0.0);
    s.alpha *= closeness * closeness * 1.5;
}
