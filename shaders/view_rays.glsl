// The ray through a sample of a view's pixel.
uniform vec3 u_picture;  // its size; 1 if the rays are parallel
uniform vec2 u_sample_places[4];

vec2 screen_place(ivec2 pixel, int sample_number) {
    return (vec2(pixel) + u_sample_places[sample_number]) / u_picture.xy * 2.0 - 1.0;
}

// It sets out from the plane `start`. Returns how far that is from the eye, or -1 if the ray does not cross it.
float view_ray(mat4 rays, vec4 start, vec2 screen, out vec3 origin, out vec3 direction) {
    vec3 across = rays[0].xyz * screen.x + rays[1].xyz * screen.y;
    origin = rays[3].xyz + across * u_picture.z;
    direction = normalize(rays[2].xyz + across * (1.0 - u_picture.z));
    float rising = dot(start.xyz, direction), skipped = max(-dot(start, vec4(origin, 1.0)) / max(rising, 1e-9), 0.0);
    origin += direction * skipped;
    return rising > 0.0 ? skipped : -1.0;
}
