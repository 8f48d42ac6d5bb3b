// Two marbles, laid diagonally inside a brass line. The material's texture is the light on them.
uniform vec3 pale, dark;
uniform vec2 edge;
uniform float brightest;

vec2 swell(vec2 turns) {
    vec2 wave = abs(fract(turns) - 0.5) * 2.0;
    return wave * wave * (3.0 - 2.0 * wave);
}

void surface(inout Surface s) {
    vec2 place = s.position.xz, at = vec2(place.x + place.y, place.x - place.y) * 0.5;
    float blur = fwidth(at.x) + fwidth(at.y) + 1e-4;
    vec2 sides = clamp((abs(fract(at * 0.5 + 0.25) - 0.5) - 0.25) * 4.0 / blur, -1.0, 1.0);
    vec2 room = edge - abs(place);
    float margin = min(room.x, room.y) - 1.1;
    float paleness = margin > 0.0 ? 0.5 + 0.5 * sides.x * sides.y : 0.0;

    vec2 grain = place + floor(at).yx * vec2(3.7, 5.3);
    grain += 0.3 * swell(grain.yx * 0.7) + 0.06 * swell(grain.yx * 3.1 + grain);
    float vein = abs(fract(dot(grain, vec2(0.9, 0.55))) - 0.5) * 2.0;
    vein *= vein, vein *= vein, vein *= vein;

    vec3 color = mix(dark + 0.06 * pale * vein, pale * (1.0 - 0.3 * vein), paleness);
    float brass = clamp((0.035 - abs(margin)) / blur + 0.5, 0.0, 1.0) * min(0.07 / blur, 1.0);
    s.color *= brightest * mix(color, vec3(1.3, 0.75, 0.2), brass);
}
