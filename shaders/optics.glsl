// Where a ray goes on from a surface. systems/tracing/optics.py lays out the numbers.
#include "fresnel.glsl"
#include "waves.glsl"

uniform float u_wave_time;

const float FAINTEST_BRANCH = 0.001;  // of a ray that is split; below this it is not followed
const float CHROME_SPREAD = 0.7;      // radians that a ray strays by at roughness 1, as in a probe's blurred levels

vec3 off_surface(vec3 point, vec3 normal) {
    return point + normal * (2e-4 + 2e-6 * strongest(abs(point)));
}

// A bump or a rough surface may send a ray to the wrong side of the surface, from where it is turned back.
vec3 kept_above(vec3 direction, vec3 normal) {
    return direction - 2.0 * min(dot(direction, normal), 0.0) * normal;
}

// Scatters a ray. The rays of a small square of pixels share out a bell curve between them, in a pattern that repeats,
// so the average that traced.frag takes has no noise.
void roughen(inout Ray ray, float roughness, float spread) {
    if (roughness <= 0.0) return;
    int blur = int(ceil(15.0 * roughness * sqrt(spread / CHROME_SPREAD))), period = blur_period(blur);
    ivec2 cell = ivec2(gl_FragCoord.xy) & (period - 1);
    int count = period * period, shift = 5 * ray.bounces, sample_number = v_packet.w >> 20;
    float number = float(((cell.x + period * cell.y) * (2 * shift + 27) + shift) & (count - 1));
    float radius = sqrt(-2.0 * log(1.0 - (number + fract(0.5 + 0.618 * float(sample_number))) / float(count)));
    float angle = 2.39996 * number + 1.7 * float(sample_number) + float(shift);
    vec3 right = unit_or_zero(cross(ray.direction, vec3(0.001, 1.0, 0.002))), up = cross(ray.direction, right);
    float stray = min(radius * spread * roughness * roughness, 1.5);
    ray.direction = normalize(ray.direction * cos(stray) + (right * cos(angle) + up * sin(angle)) * sin(stray));
    ray.blur = max(ray.blur, blur);
}

#ifdef OPTICS_GLASS
// With no bounce left, the ray goes straight on.
void split(Ray ray, int optics, vec3 normal, out Ray reflected, out Ray passing) {
    vec2 glass = floats_at(optics + 1).xy;  // its index, and the height of its waves
#ifdef WAVES
    vec3 up = g_front_facing ? g_flat_normal : -g_flat_normal;
    float pixel_width = u_pixel.x + u_pixel.y * ray.travelled;
    float blur = pixel_width * inversesqrt(max(abs(dot(ray.direction, up)), 0.01));
    vec3 tilt = wave_normal(up, ray.origin + u_view.origin.xyz, u_wave_time, glass.y, blur) - up;
    normal = normalize(normal + (g_front_facing ? tilt : -tilt));
#endif
    reflected = passing = ray;
    reflected.origin = off_surface(ray.origin, g_flat_normal);
    passing.origin = off_surface(ray.origin, -g_flat_normal);
    passing.medium = g_front_facing ? optics - u_addresses.w : 0;
    reflected.weight = vec3(0.0);
    if (ray.bounces == 0) return;
    float share = refraction(ray.direction, normal, g_front_facing ? 1.0 / glass.x : glass.x, passing.direction);
    reflected.direction = reflect(ray.direction, normal);
#if defined(WAVES) || defined(NORMAL_MAP)
    reflected.direction = kept_above(reflected.direction, g_flat_normal);
    passing.direction = kept_above(passing.direction, -g_flat_normal);
#endif
    reflected.bounces = passing.bounces = ray.bounces - 1;
    reflected.weight = ray.weight * share;
    passing.weight = ray.weight * (1.0 - share);
    reflected.weight *= step(FAINTEST_BRANCH, strongest(reflected.weight));
    passing.weight *= step(FAINTEST_BRANCH, strongest(passing.weight));
}
#endif

#ifdef COMPOSITE
const int SUBVIEW_TEXELS = 7;
const float SUBVIEW_SPREAD = 0.25;  // as in systems/render/blur.py

// The address of the subview of the face at hand, or -1 if that has none.
int subview_here(int instance) {
    ivec2 subviews = texelFetch(u_shapes, instance + 10).zw;
    int found = -1;
    float least = NOWHERE;
    for (int number = 0; number < subviews.y; number++) {
        int address = u_addresses.w + subviews.x + SUBVIEW_TEXELS * number;
        vec4 plane = floats_at(address);
        float misfit = abs(dot(plane, vec4(v_position, 1.0))) + length(plane.xyz - g_flat_normal);
        if (dot(plane.xyz, g_flat_normal) > 0.99 && misfit < least) {
            least = misfit;
            found = address;
        }
    }
    return found;
}

void enter_subview(inout Ray ray, int subview, vec3 normal, float sine) {
    mat3x4 transform = matrix_at(subview + 1);
    vec3 numbers = floats_at(subview + 5).xyz;  // 1 / the distance of its fade; roughness; whether it is passable
#ifdef DISTORTS
    ray.direction = reflect(reflect(ray.direction, normal), geometric_normal());
#endif
    roughen(ray, numbers.y, SUBVIEW_SPREAD);
    ray.direction = normalize(vec4(kept_above(ray.direction, -g_flat_normal), 0.0) * transform);
    ray.origin = off_surface(vec4(ray.origin, 1.0) * transform, floats_at(subview + 6).xyz);
    ray.medium = numbers.z > 0.0 ? 0 : ray.medium;
    ray.fade = vec3(sine, numbers.x * sine, 0.0);
}
#endif
