// Rays and their hits as the traced tier's textures hold them, and the scene as systems/tracing/ lays it out.
uniform sampler2DArray u_rays;  // a generation's: a ray in four layers, then its hit
uniform isamplerBuffer u_shapes;
uniform ivec4 u_addresses;  // in that: the tree of instances, its root, the instances, and the optics

const int INSTANCE_TEXELS = 11;
const int NO_RAY = 0, MISSED = 1, GAVE_UP = 2, FIRST_GROUP = 3;
const float NOWHERE = 1e30;

struct Ray {
    vec3 origin;
    vec3 direction;
    vec3 weight;      // the share of its light that reaches the picture
    float travelled;  // from the eye to its origin
    int bounces;      // that it has left
    int blur;         // the greatest roughness on its way, in fifteenths
    int medium;       // where the optics have the logarithm of the tint of what it travels in
    vec3 unfaded;     // for a ray off a mirror that fades: what shows in its place, already weighted
    vec3 fade;        // and the most that it fades by, how much of that for each metre, and how much so far
};

struct Hit {
    float distance;
    int instance;  // the address of its texels
    int triangle;  // likewise
    int group;     // of instances that one shader draws, or one of the constants above
    int branches;  // the most rays that such a surface sends on
};

// A whole number below 2^30 as a float that no driver will take for zero or for not a number.
float as_stored(int number) {
    return intBitsToFloat(number + 0x800000);
}

int from_stored(float stored) {
    return floatBitsToInt(stored) - 0x800000;
}

vec4 floats_at(int address) {
    return intBitsToFloat(texelFetch(u_shapes, address));
}

mat3x4 matrix_at(int address) {
    return mat3x4(floats_at(address), floats_at(address + 1), floats_at(address + 2));
}

mat4 packed_ray(Ray ray) {
    return mat4(
        vec4(ray.origin, as_stored(ray.bounces | (ray.blur << 7) | (ray.medium << 11))),
        vec4(ray.direction, ray.travelled),
        vec4(ray.weight, round(ray.fade.x * 2047.0) + min(ray.fade.z, 0.999)),
        vec4(ray.unfaded, ray.fade.y)
    );
}

Ray unpacked_ray(mat4 texels) {
    int state = from_stored(texels[0].w);
    vec3 fade = vec3(floor(texels[2].w) / 2047.0, texels[3].w, fract(texels[2].w));
    return Ray(
        texels[0].xyz, texels[1].xyz, texels[2].rgb, texels[1].w, state & 127, (state >> 7) & 15, state >> 11, texels[3].rgb, fade
    );
}

vec4 ray_layer(ivec2 at, int layer) {
    return texelFetch(u_rays, ivec3(at, layer), 0);
}

Ray ray_at(ivec2 at) {
#ifdef FADES
    return unpacked_ray(mat4(ray_layer(at, 0), ray_layer(at, 1), ray_layer(at, 2), ray_layer(at, 3)));
#else
    return unpacked_ray(mat4(ray_layer(at, 0), ray_layer(at, 1), ray_layer(at, 2), vec4(0.0)));
#endif
}

vec4 packed_hit(Hit hit) {
    return vec4(hit.distance, as_stored(hit.instance), as_stored(hit.triangle), float(4 * hit.group + hit.branches));
}

Hit hit_at(ivec2 at) {
    vec4 texel = ray_layer(at, 4);
    return Hit(texel.x, from_stored(texel.y), from_stored(texel.z), int(texel.w) >> 2, int(texel.w) & 3);
}

float strongest(vec3 weight) {
    return max(weight.r, max(weight.g, weight.b));
}
