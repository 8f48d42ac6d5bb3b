// Gold leaf, which reflects a room that is not there: warm lamps above, a dark floor, and moonlight from the west.
void surface(inout Surface s) {
    vec3 ray = reflect(-s.to_eye, s.normal);
    float lamps = max(dot(ray, vec3(0.35, 0.87, 0.35)), 0.0), band = abs(fract(1.3 * ray.y + 0.6 * (ray.x + ray.z)) - 0.5);
    lamps *= lamps, lamps *= lamps;
    float moon = max(-ray.x, 0.0);
    s.color = s.color * (0.13 + 0.1 * s.normal.y + 2.2 * band * band + 0.9 * lamps) + vec3(0.5, 0.4, 0.22) * lamps * lamps;
    s.color += vec3(0.01, 0.025, 0.06) * moon * moon;
}
