// Silk damask over a panelled dado. The material's texture is the light on it.
uniform vec3 silk, wood;
uniform float brightest;

void surface(inout Surface s) {
    vec2 at = vec2(s.position.x + s.position.z, s.position.y);
    float blur = fwidth(at.x) + fwidth(at.y) + 1e-4;

    vec2 wave = abs(fract(at * vec2(1.9, 1.25)) - 0.5) * 2.0;
    wave = wave * wave * (3.0 - 2.0 * wave);
    float ogee = abs(wave.x - wave.y);
    float figure = clamp((abs(ogee - 0.47) - 0.35) / (6.0 * blur) + 0.5, 0.0, 1.0);
    vec3 color = silk * (0.8 + 0.5 * mix(figure, 0.3, min(9.0 * blur, 1.0)));

    float inset = min(0.42 - abs(fract(at.x) - 0.5), 0.3 - abs(at.y - 0.57));
    float bead = clamp((0.012 - min(abs(inset), abs(at.y - 1.07) - 0.02)) / blur + 0.5, 0.0, 1.0) * min(0.03 / blur, 1.0);
    color = at.y < 1.07 ? wood * (inset > 0.0 ? 0.65 : 1.0) : color;
    s.color *= brightest * mix(color, vec3(0.9, 0.55, 0.14), bead);
}
