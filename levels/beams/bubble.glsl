// Coloured glass: clear in the middle and bright at the rim.
void surface(inout Surface s) {
    float rim = 1.0 - dot(s.normal, s.to_eye);
    s.color += rim * rim * rim * 0.6;
    s.alpha *= 0.3 + rim;
}
