// The bed of the pool: rings of small tiles, lit from within, under a moving net of light.
void surface(inout Surface s) {
    vec2 at = s.position.xz;
    float radius = length(at), row = floor(radius * 7.0);
    float tile = floor(atan(at.y, at.x) * row), shade = fract(tile * 0.618 + row * row * 0.37);
    vec2 drift = at * 0.9 + 0.6 * abs(fract(at.yx * 0.6 + time * vec2(0.05, -0.04)) - 0.5);
    vec2 net = abs(fract(vec2(drift.x + drift.y, drift.x - drift.y) + time * 0.06) - 0.5) * 2.0;
    net *= net, net *= net;
    vec3 color = mod(row, 7.0) == 0.0 ? vec3(0.03, 0.26, 0.34) : vec3(0.004, 0.09, 0.2);
    s.color = color * (0.7 + 0.45 * shade + 0.7 * dot(net, net)) * 9.0 / (1.0 + radius * radius * radius);
}
