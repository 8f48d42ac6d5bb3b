// The strip of light that a beam leaves on the floor, which shows the slabs that it crosses.
void surface(inout Surface s) {
    float closeness = 1.0 - 2.0 * abs(s.local_position.x);
    s.alpha *= closeness * closeness;
}
