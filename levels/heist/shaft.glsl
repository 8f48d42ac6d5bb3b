// Turns a cone, whose v runs from its far end to its tip, into the beam of a torch.
void surface(inout Surface s) {
    float facing = dot(s.normal, s.to_eye);
    s.alpha *= s.uv.y * s.uv.y * (0.15 + facing * facing);
}
