// Light caught in the edges of glass, and the glints of two lamps, so that it shows against any background.
void surface(inout Surface s) {
    vec3 ray = reflect(-s.to_eye, s.normal);
    float rim = 1.0 - abs(dot(s.normal, s.to_eye));
    float lamp = max(dot(ray, vec3(-0.35, 0.8, 0.487)), dot(ray, vec3(0.7, 0.6, -0.387)));
    float glint = smoothstep(0.965, 0.99, lamp);
    s.color = mix(1.6 * s.color, vec3(3.0), glint);
    s.alpha *= 0.05 + rim * rim * rim + glint;
}
