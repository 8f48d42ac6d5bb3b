// One slab to each cell of the map, with a diamond where a mirror would stand, and a sheen of the evening sky.
void surface(inout Surface s) {
    vec2 at = s.position.xz * 0.5 + 0.5, slab = floor(at), off = abs(at - slab - 0.5);
    float sharpness = 1.0 / (fwidth(at.x) + fwidth(at.y) + 0.002);
    float joint = clamp((max(off.x, off.y) - 0.488) * sharpness + 0.5, 0.0, 1.0);
    float diamond = clamp((0.09 - off.x - off.y) * sharpness + 0.5, 0.0, 1.0);
    float shade = 0.75 + 0.6 * fract(0.5 * (slab.x + slab.y)) - 0.45 * joint + 0.8 * diamond;
    float grazing = (1.0 - s.to_eye.y) * (1.0 - s.to_eye.y);
    s.color *= shade;
    s.emissive = vec3(0.06, 0.035, 0.07) * grazing * grazing * shade;
}
