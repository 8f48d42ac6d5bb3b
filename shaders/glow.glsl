// The part of some light that glows.
uniform float u_white;  // how bright a white wall can be

vec3 glare(vec3 light) {
    const float most = 16.0;  // or one sparkling pixel would flash over half the picture
    float peak = max(max(light.r, light.g), max(light.b, 1e-6)), over = max(peak - u_white, 0.0);
    over *= over / (over + 0.1 * u_white);
    return light * (over / (1.0 + over / most) / peak);
}
