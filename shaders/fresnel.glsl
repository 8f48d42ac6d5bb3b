// Fresnel's reflected share, and Snell's direction. `ratio` is the index on the ray's side over that on the other.
float refraction(vec3 direction, vec3 normal, float ratio, out vec3 bent) {
    float cos_in = clamp(-dot(direction, normal), 0.0, 1.0);
    float cos_out = sqrt(max(1.0 - ratio * ratio * (1.0 - cos_in * cos_in), 0.0));
    vec2 near = vec2(ratio * cos_in, cos_in), far = vec2(cos_out, ratio * cos_out);
    vec2 amplitudes = (near - far) / (near + far + 1e-12);
    bent = ratio * direction + (ratio * cos_in - cos_out) * normal;
    bent *= inversesqrt(dot(bent, bent) + 1e-36);
    return cos_out > 0.0 ? 0.5 * dot(amplitudes, amplitudes) : 1.0;
}
