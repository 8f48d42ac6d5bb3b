// A lit particle is brighter toward its top, as a ball is. `offset` is from its centre, and `reach` half of its length.
float roundness(vec3 offset, float reach) {
    return 1.0 + 0.65 * offset.y / reach;
}

// Half of the width and of the height of a particle's picture, for one who looks from the unit direction `to_eye`.
// `up` is the viewer's, and `handedness` is -1 in a mirror. A streak points its top the way that it goes.
mat2x3 billboard(vec3 to_eye, vec3 up, float handedness, float radius, vec3 streak, float angle) {
    vec3 right = normalize(cross(up, to_eye) + 1e-9 * to_eye.yzx);
    up = cross(to_eye, right);
    up = up * cos(angle) + right * (handedness * sin(angle));
    vec3 across = streak - to_eye * dot(streak, to_eye);
    float stretched = length(across);
    up = stretched > 1e-4 * radius ? across / stretched : up;
    return mat2x3(cross(up, to_eye) * (handedness * radius), up * (radius + 0.5 * stretched));
}
