// The ray through a sample of a view's pixel.
uniform vec3 u_picture;  // its size; 1 if the rays are parallel
uniform vec2 u_sample_places[16];

vec4 view_texel(int address) {
    return intBitsToFloat(texelFetch(u_packets, address));
}

void view_ray(mat4 rays, ivec2 pixel, int sample_number, out vec3 origin, out vec3 direction) {
    vec2 screen = (vec2(pixel) + u_sample_places[sample_number]) / u_picture.xy * 2.0 - 1.0;
    vec3 across = rays[0].xyz * screen.x + rays[1].xyz * screen.y;
    origin = rays[3].xyz + across * u_picture.z;
    direction = normalize(rays[2].xyz + across * (1.0 - u_picture.z));
}
