// A material at one pixel, before any light.
#ifdef HIT
// At a ray's hit these are plain variables, which hit_surface.glsl sets.
#define VARYING
#define flat
#define centroid
#include "varyings.glsl"
#undef flat
#undef centroid
#define FRONT_FACING g_front_facing
#else
#define VARYING in
#include "varyings.glsl"
#define FRONT_FACING gl_FrontFacing
#endif

#ifdef SURFACE
struct Surface {
    vec3 color;  // linear
    float alpha;
    vec3 normal;
    float roughness;
    float metallic;
    float occlusion;
    vec3 emissive;
    vec3 position;
    vec3 local_position;
    vec2 uv;
    vec3 to_eye;
};

// For each map, the two lines of its UV transform. The first line's w says which of the coordinates it uses.
uniform vec4 u_maps[14];
uniform sampler2D u_texture, u_normal_map, u_metal_rough_map, u_occlusion_map, u_emissive_map, u_opacity_map;

#ifdef UVS
vec2 map_uv(int map) {
#ifdef PLACED_MAPS
    float uv_set = u_maps[2 * map].w;
    vec4 pair = v_uvs;
#ifdef MORE_UVS
    for (int more = 0; more < MORE_UVS; more++) pair = uv_set > float(2 * more + 1) ? v_more_uvs[more] : pair;
    uv_set = mod(uv_set, 2.0);
#endif
    vec3 uv = vec3(mix(pair.xy, pair.zw, uv_set), 1.0);
    return vec2(dot(u_maps[2 * map].xyz, uv), dot(u_maps[2 * map + 1].xyz, uv));
#else
    return v_uvs.xy;
#endif
}

#ifdef HAS_CELL
#define IS_BLOCKY(map) ((BLOCKY_MAPS >> map & 1) == 1)

mat2x3 placing(int map) {
#ifdef PLACED_MAPS
    return mat2x3(u_maps[2 * map].xyz, u_maps[2 * map + 1].xyz);
#else
    return mat2x3(1.0);
#endif
}

// How many of a map's texels go to a unit of each of the mesh's coordinates.
vec2 texel_density(sampler2D image, int map) {
    vec2 size = vec2(textureSize(image, 0));
    return abs(placing(map)[0].xy) * size.x + abs(placing(map)[1].xy) * size.y;
}
#endif

// Corners are snapped to a grid, so a pixel may lie a hair outside its triangle. A map of square pixels would show the
// whole of the next cell of an atlas there, so it is read a little inside the triangle's own.
vec2 inner_uv(sampler2D image, int map) {
#ifdef HAS_CELL
    vec2 hair = min(1.0 / (64.0 * texel_density(image, map) + 1e-9), 0.5 * (v_cell.zw - v_cell.xy));
    if (IS_BLOCKY(map)) return vec3(min(max(v_uvs.xy, v_cell.xy + hair), v_cell.zw - hair), 1.0) * placing(map);
#endif
    return map_uv(map);
}

vec4 read_map(sampler2D image, int map) {
    vec2 uv = map_uv(map);
#ifdef HAS_CELL
    if (IS_BLOCKY(map)) {
        // Nor is it read from a mipmap whose texels are larger than the cell.
        vec2 size = vec2(textureSize(image, 0)), cell = (v_cell.zw - v_cell.xy) * texel_density(image, map);
        float footprint = max(length(dFdx(uv) * size), length(dFdy(uv) * size));
        return textureLod(image, inner_uv(image, map), log2(max(min(footprint, max(cell.x, cell.y)), 1.0)));
    }
#endif
    return texture(image, uv);
}
#endif

#ifdef USER
bool g_discarded = false;

void surface(inout Surface s);
#endif

vec3 geometric_normal() {
#if defined(FLAT) && (defined(MORPHS) || defined(SKINNED))
    // Its triangles have turned by who knows how much, but the side that is seen faces the eye.
    vec3 across = cross(dFdx(v_position), dFdy(v_position));
    vec3 normal = across * (inversesqrt(dot(across, across) + 1e-36) * (dot(across, v_to_eye.xyz) < 0.0 ? -1.0 : 1.0));
#elif defined(FLAT)
    vec3 normal = v_normal;
#else
    vec3 normal = v_normal * inversesqrt(dot(v_normal, v_normal) + 1e-20);
#endif
#if defined(TWO_SIDED) && !(defined(FLAT) && (defined(MORPHS) || defined(SKINNED)))
    return FRONT_FACING ? normal : -normal;
#else
    return normal;
#endif
}

#ifdef NORMAL_MAP
// Where a mesh has no tangents they come from how position and UV change across the pixel, which no mirror alters.
vec3 bumped(vec3 normal) {
    vec2 uv = map_uv(1), uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 along_x = dFdx(v_position), along_y = dFdy(v_position);
    float side = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    vec3 right = side * (along_x * uv_y.y - along_y * uv_x.y);
    vec3 up = side * (along_x * uv_y.x - along_y * uv_x.x);
#ifdef TANGENTS
    if (dot(v_tangent.xyz, v_tangent.xyz) > 1e-6) {  // exporters leave zeros where a triangle has no area in the map
        right = v_tangent.xyz;
        up = cross(v_normal, right) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
    }
#endif
    right -= normal * dot(right, normal);
    up -= normal * dot(up, normal);
    vec3 bump = read_map(u_normal_map, 1).xyz * 2.0 - 1.0;
    bump.xy *= v_factors.z * inversesqrt(vec2(dot(right, right), dot(up, up)) + 1e-36);
#ifdef TWO_SIDED
    bump.xy *= FRONT_FACING ? 1.0 : -1.0;
#endif
    return normalize(right * bump.x + up * bump.y + normal * max(bump.z, 1e-3));
}
#endif

#ifdef WRAP_U
// A texel's place in the image. `wrap` counts as WRAPS does: repeat, clamp, mirror.
int wrapped(float at, float size, int wrap) {
    at = wrap == 0 ? mod(at, size) : wrap == 1 ? at : size - abs(mod(at, 2.0 * size) - size);
    return int(clamp(at, 0.0, size - 1.0));
}

// Mipmaps average thin things to below the cutoff. So where a pixel spans many texels, one of them speaks for all,
// which keeps the share that is covered. The choice is tied to the texture, so it holds still as the view moves.
// It is fetched, since Mesa's anisotropic filter ignores the level that it is asked for.
float unaveraged_alpha(vec2 uv, float filtered) {
    vec2 size = vec2(textureSize(u_texture, 0)), at = uv * size;
    vec2 footprint = max(max(abs(dFdx(at)), abs(dFdy(at))), 1.0), span = exp2(floor(log2(footprint)));
    vec2 cell = floor(inner_uv(u_texture, 0) * size / span);
    vec2 scatter = fract(52.9829 * fract(mod(cell, 256.0) * mat2(0.067111, 0.005837, 0.013733, 0.081929)));
    at = (cell + scatter) * span;
    float alpha = texelFetch(u_texture, ivec2(wrapped(at.x, size.x, WRAP_U), wrapped(at.y, size.y, WRAP_V)), 0).a;
    return max(footprint.x, footprint.y) > 1.25 ? alpha : filtered;
}
#endif

// The texture's alpha, which on a mirror may be its gloss.
float g_texture_alpha = 1.0;

Surface surface_here() {
    Surface s;
    vec4 color = vec4(1.0);
#ifdef COLORS
    color = v_vertex_color;
#endif
#ifdef TEXTURE
    vec4 texel = read_map(u_texture, 0);
    g_texture_alpha = texel.a;
#ifdef WRAP_U
    texel.a = unaveraged_alpha(map_uv(0), texel.a);
#endif
    color *= texel;
#endif
#ifdef SCREEN
    // A screen has no use for an emissive map, so its picture takes that sampler.
    s.color = texture(u_emissive_map, vec2(v_uvs.x, 1.0 - v_uvs.y)).rgb;
#else
    s.color = v_color.rgb * color.rgb;
#endif
#ifdef IGNORES_ALPHA
    s.alpha = v_color.a;
#else
    s.alpha = v_color.a * color.a;
#endif
#ifdef OPACITY_MAP
    s.alpha *= read_map(u_opacity_map, 5).r;
#endif
    s.normal = geometric_normal();
    s.roughness = v_factors.x;
    s.metallic = v_factors.y;
    s.occlusion = 1.0;
    s.emissive = vec3(0.0);
    s.position = v_position;
    s.to_eye = normalize(v_to_eye.xyz);
#ifdef NORMAL_MAP
    s.normal = bumped(s.normal);
#endif
#ifdef METAL_ROUGH_MAP
    vec4 factors = read_map(u_metal_rough_map, 2);
    s.roughness *= factors.g;
    s.metallic *= factors.b;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, read_map(u_occlusion_map, 3).r, v_factors.w);
#endif
#ifdef EMISSIVE
    s.emissive = v_emissive.rgb;
#ifdef EMISSIVE_MAP
    s.emissive *= read_map(u_emissive_map, 4).rgb;
#endif
#endif
#ifdef USER
    s.local_position = v_local_position;
    s.uv = v_uvs.xy;
    s.position += u_view.origin.xyz;
    surface(s);
    s.position = v_position;
    s.normal = normalize(s.normal);
#endif
    return s;
}

bool is_cut_out(Surface s) {
    bool hole = false;
#ifdef CUTOUT
    hole = s.alpha < v_emissive.w;
#endif
#ifdef DISCARDS
    hole = hole || g_discarded;
#endif
    return hole;
}

// Derivatives are undefined after a discard, so this is called when all have been taken.
void cut_out(Surface s) {
#if defined(CUTOUT) || defined(DISCARDS)
    if (is_cut_out(s)) discard;
#endif
}
#endif
