// How much of each light reaches a point.
uniform sampler2DArrayShadow u_sun_shadows, u_small_shadows;

float shadow_taps(sampler2DArrayShadow map, vec3 at, float layer) {
#ifdef SOFT_SHADOWS
    vec2 spread = vec2(0.75, 0.3) / float(textureSize(map, 0).x);
    return 0.25 * (
        texture(map, vec4(at.xy + spread, layer, at.z)) + texture(map, vec4(at.xy - spread, layer, at.z))
        + texture(map, vec4(at.xy + vec2(-spread.y, spread.x), layer, at.z))
        + texture(map, vec4(at.xy + vec2(spread.y, -spread.x), layer, at.z))
    );
#else
    return texture(map, vec4(at.xy, layer, at.z));
#endif
}

#ifdef TRANSLUCENT_SHADOWS
#define LIGHT_SHARE vec3
// The share of light that passes see-through things. The depth of the first of them is in a map's second half.
uniform sampler2DArray u_sun_passing, u_small_passing;

vec3 passing_taps(sampler2DArray passing, sampler2DArrayShadow map, vec3 at, float layer) {
    vec3 size = vec3(textureSize(passing, 0)), where = vec3(at.xy, layer);
#ifdef SOFT_SHADOWS
    vec3 spread = vec3(0.75, 0.3, 0.0) / size.x, across = vec3(-spread.y, spread.xz);
    vec3 share = 0.25 * (
        texture(passing, where + spread).rgb + texture(passing, where - spread).rgb
        + texture(passing, where + across).rgb + texture(passing, where - across).rgb
    );
#else
    vec3 share = texture(passing, where).rgb;
#endif
    return max(share, shadow_taps(map, at, layer + size.z));
}
#define SUN_TAPS(at, layer) (shadow_taps(u_sun_shadows, at, layer) * passing_taps(u_sun_passing, u_sun_shadows, at, layer))
#define SMALL_TAPS(at, layer) (shadow_taps(u_small_shadows, at, layer) * passing_taps(u_small_passing, u_small_shadows, at, layer))
#else
#define LIGHT_SHARE float
#define SUN_TAPS(at, layer) shadow_taps(u_sun_shadows, at, layer)
#define SMALL_TAPS(at, layer) shadow_taps(u_small_shadows, at, layer)
#endif

LIGHT_SHARE sun_shadow(Sun sun, bool first, vec3 position, vec3 normal) {
#if defined(CARRIES_SUN) && !defined(CLOSE_MAPS) && !defined(TWO_SIDED)
#ifdef FLAT
    if (first) return SUN_TAPS(v_sun_unlifted + v_sun_lookup, 0.0);
#else
    if (first) return SUN_TAPS(v_sun_lookup, 0.0);
#endif
#endif
    vec3 lift = normal * SHADOW_LIFT;
    vec3 at = vec4(position + lift * sun.color.w, 1.0) * sun.wide;
    float layer = sun.toward.w;
#ifdef CLOSE_MAPS
    for (int i = 0; i < CLOSE_MAPS; i++) {
        vec3 close = vec4(position + lift * sun.close_texels[i], 1.0) * sun.close[i];
        bool within = max(abs(close.x - 0.5), abs(close.y - 0.5)) < 0.49;
        at = within ? close : at;
        layer = within ? sun.toward.w + float(i + 1) : layer;
    }
#endif
    // The map's rim is always clear, so that what lies beyond it is lit.
    return SUN_TAPS(at, layer);
}

LIGHT_SHARE thrown_shadow(Sun sun, vec3 position, vec3 normal) {
    vec3 at = vec4(position + normal * (SHADOW_LIFT * sun.color.w), 1.0) * sun.wide;
    return float(at.z > 0.0) * SMALL_TAPS(at, sun.toward.w);
}

// Where a point falls in the maps of a cube, given the scale of a face and its near distance. w is the face's number.
vec4 in_cube(vec3 away, vec2 lens) {
    vec3 size = abs(away), side = sign(away);
    bool on_x = size.x >= max(size.y, size.z), on_y = !on_x && size.y >= size.z;
    // Right, up and ahead on the face that it falls on, and that face's number, as in a GL cubemap.
    vec4 face = on_x ? vec4(-side.x * away.z, -away.y, size.x, 0.5 - 0.5 * side.x)
        : on_y ? vec4(away.x, side.y * away.z, size.y, 2.5 - 0.5 * side.y)
        : vec4(side.z * away.x, -away.y, size.z, 4.5 - 0.5 * side.z);
    return vec4(vec3(0.5, 0.5, 1.0) + vec3(face.xy * lens.x, -lens.y) / face.z, face.w);
}

LIGHT_SHARE point_shadow(Lamp lamp, vec3 away, float distance, vec3 normal) {
    vec4 at = in_cube(away + normal * (SHADOW_LIFT * lamp.color.w * distance), lamp.lookup[0].xy);
    return SMALL_TAPS(at.xyz, lamp.position.w + at.w);
}

LIGHT_SHARE thrown_lamp_shadow(ThrownLamp lamp, vec3 position, float distance, vec3 normal) {
    vec4 lifted = vec4(position + normal * (SHADOW_LIFT * lamp.color.w * distance), 1.0);
    vec4 at = in_cube(lifted * lamp.to_cube, lamp.faces.xy);
    LIGHT_SHARE lit = SMALL_TAPS(at.xyz, lamp.position.w + at.w);
    return at.w < lamp.faces.z && dot(lamp.mirror, vec4(position, 1.0)) > 0.0 ? lit : LIGHT_SHARE(0.0);
}

LIGHT_SHARE spot_shadow(Lamp lamp, vec3 position, float distance, vec3 normal) {
    vec4 at = vec4(position + normal * (SHADOW_LIFT * lamp.color.w * distance), 1.0) * lamp.lookup;
    return SMALL_TAPS(at.xyz / max(at.w, 1e-6), lamp.position.w);
}
