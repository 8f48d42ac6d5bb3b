// The bed of the pool: rings of small tiles, lit from within, under a moving net of light.
void surface(inout Surface s) {
    vec2 at = s.position.xz, tile = floor(at * 5.0);
    float shade = fract(tile.x * tile.y * 0.37 + dot(tile, vec2(0.618, 0.29)));
    float radius = length(tile + 0.5) / 5.0, ring = step(abs(fract(radius * 0.8) - 0.5), 0.08);
    vec2 drift = at * 0.9 + 0.6 * abs(fract(at.yx * 0.6 + time * vec2(0.05, -0.04)) - 0.5);
    vec2 net = abs(fract(vec2(drift.x + drift.y, drift.x - drift.y) + time * 0.06) - 0.5) * 2.0;
    net *= net, net *= net;
    vec3 color = mix(vec3(0.01, 0.2, 0.3), vec3(0.5, 0.42, 0.16), ring);
    s.color = color * (0.75 + 0.35 * shade + 0.7 * dot(net, net)) * 7.0 / (2.0 + radius * radius);
}
