// Fills one face of a cubemap: from a panorama, from one of six images, or by blurring the level above.
uniform mat3 u_face;  // right, up and ahead
in vec2 v_screen;
layout(location = 0) out vec4 o_color;

#ifdef PREFILTER
uniform samplerCube u_cubemap;
uniform float u_texel;  // half a face's width over its number of pixels
#else
uniform sampler2D u_texture;
uniform mat3 u_image;  // takes a direction to the image's right, down and ahead
#endif

void main() {
    vec3 ray = u_face * vec3(v_screen, 1.0);
#if defined(PREFILTER)
    // A ring around the ray, of the same angle everywhere. It crosses a face's edge as any other lookup does.
    ray = normalize(ray);
    vec3 right = normalize(cross(ray, u_face[1])), up = cross(ray, right);
    vec4 sum = 2.0 * textureLod(u_cubemap, ray, 0.0);
    for (int i = 0; i < 6; i++) {
        float angle = float(i) * 1.0471976;
        sum += textureLod(u_cubemap, ray + (right * cos(angle) + up * sin(angle)) * (1.5 * u_texel), 0.0);
    }
    o_color = sum / 8.0;
#else
#ifdef PANORAMA
    vec2 uv = vec2(0.5 + atan(ray.x, -ray.z) / 6.2831853, atan(length(ray.xz), ray.y) / 3.1415927);
#else
    vec2 uv = 0.5 + 0.5 * (u_image * ray).xy;
#endif
    o_color = vec4(min(textureLod(u_texture, uv, 0.0).rgb, 60000.0), 60000.0);
#endif
}
