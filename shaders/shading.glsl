// Lights a surface, in true world space, for the eye of the view being drawn.
#ifdef UNLIT
vec3 shade(Surface s) {
    return s.color + s.emissive;
}
#else
#include "shadows.glsl"
#include "occlusion.glsl"

vec3 g_diffuse, g_highlight;

// `cosines` are those between the light and the normal, the light and the eye, and the normal and the eye.
void add_light_at(Surface s, vec3 cosines, vec3 color) {
#ifdef SCATTERS
    vec3 light = color * 0.6;  // a particle has no side that faces away
#else
    vec3 light = color * max(cosines.x, 0.0);
#endif
    g_diffuse += light;
#ifdef GLOSSY
    // GGX, with visibility and Fresnel taken together as 1 / (l·h)². The halfway vector is left at length 2 (l·h).
    float length2 = 2.0 + 2.0 * cosines.y, along = cosines.x + cosines.z, along2 = along * along;
    float width = max(s.roughness * s.roughness, 0.004), width2 = width * width;
    float spread = along2 * width2 + max(length2 - along2, 0.0);
    float damping = max(length2, 0.4) * (s.roughness + 0.5);
    g_highlight += light * (width2 * (length2 * length2) / (spread * spread * damping + 1e-12));
#endif
}

void add_light(Surface s, vec3 toward, vec3 color) {
    add_light_at(s, vec3(dot(toward, s.normal), dot(toward, s.to_eye), dot(s.normal, s.to_eye)), color);
}

#ifdef IN_SUN_SPACE
vec3 sun_cosines() {
    float to_unit_eye = inversesqrt(dot(v_sun_to_eye, v_sun_to_eye)), to_unit_normal = 1.0;
#ifndef FLAT
    to_unit_normal = inversesqrt(dot(v_sun_normal, v_sun_normal) + 1e-20);
#endif
#ifdef TWO_SIDED
    to_unit_normal *= FRONT_FACING ? 1.0 : -1.0;
#endif
    float between = dot(v_sun_normal, v_sun_to_eye) * to_unit_normal;
    return vec3(v_sun_normal.z * to_unit_normal, vec2(v_sun_to_eye.z, between) * to_unit_eye);
}
#endif

// The flags are constants at each call, so a lamp pays only for the kind of shadow that it has.
void add_lamp(Surface s, vec3 normal, Lamp lamp, bool all_round_shadows, bool shadows) {
    vec3 away = s.position - lamp.position.xyz;
    float distance2 = dot(away, away) + 1e-6, nearness = inversesqrt(distance2);
    LIGHT_SHARE reach = LIGHT_SHARE(nearness * nearness);
    vec3 toward = away * -nearness;
    if (all_round_shadows) {
        reach *= point_shadow(lamp, away, distance2 * nearness, normal);
    } else {
#ifdef SPOTS
        reach *= smoothstep(0.0, 1.0, dot(lamp.cone, vec4(toward, 1.0)));
        if (shadows) reach *= spot_shadow(lamp, s.position, distance2 * nearness, normal);
#endif
    }
    add_light(s, toward, lamp.color.rgb * reach);
}

void add_thrown_lamp(Surface s, vec3 normal, ThrownLamp lamp) {
    vec3 away = s.position - lamp.position.xyz;
    float distance2 = dot(away, away) + 1e-6, nearness = inversesqrt(distance2), reach = nearness * nearness;
    vec3 toward = away * -nearness;
#ifdef SPOTS
    reach *= smoothstep(0.0, 1.0, dot(lamp.cone, vec4(toward, 1.0)));
#endif
    add_light(s, toward, lamp.color.rgb * (reach * thrown_lamp_shadow(lamp, s.position, distance2 * nearness, normal)));
}

vec3 sky_irradiance(vec3 n) {
    return max(
        u_lights.harmonics[0].rgb + u_lights.harmonics[1].rgb * n.x + u_lights.harmonics[2].rgb * n.y
        + u_lights.harmonics[3].rgb * n.z + u_lights.harmonics[4].rgb * (n.x * n.y)
        + u_lights.harmonics[5].rgb * (n.y * n.z) + u_lights.harmonics[6].rgb * (n.x * n.z)
        + u_lights.harmonics[7].rgb * (3.0 * n.z * n.z - 1.0) + u_lights.harmonics[8].rgb * (n.x * n.x - n.y * n.y),
        0.0
    );
}

// The sky as a glossy surface reflects it. Without one, rough metal takes the ambient light so as not to go black.
vec3 sky_reflection(Surface s) {
#ifdef SKY
    // A wide lobe is cut off by the surface, so its middle leans toward the normal.
    vec3 ray = mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness);
    vec3 seen = textureLod(u_sky, ray, level_for(s.roughness, u_lights.sky.z)).rgb;
    return seen * mix(u_lights.sky.x, u_lights.sky.y, s.metallic);
#else
    return max(u_lights.background.rgb, u_lights.background.w * s.roughness) * s.metallic;
#endif
}

vec3 shade(Surface s) {
    vec3 position = s.position, normal = geometric_normal();
    s.occlusion *= ambient_share();
    g_diffuse = vec3(v_weight.w);
    g_highlight = vec3(0.0);
#ifdef SKY_LIGHT
    g_diffuse += sky_irradiance(s.normal);
#endif
    g_diffuse *= s.occlusion;

#if SUNS + THROWN > 0
#if SUNS > 0
    LIGHT_SHARE sunlit = SHADOWED_SUNS > 0 ? sun_shadow(u_lights.suns[0], true, position, normal) : LIGHT_SHARE(1.0);
#if defined(IN_SUN_SPACE)
    add_light_at(s, sun_cosines(), v_sun_color * sunlit);
#elif defined(CARRIES_SUN)
    add_light(s, v_sun_toward, v_sun_color * sunlit);
#else
    add_light(s, u_lights.suns[0].toward.xyz, u_lights.suns[0].color.rgb * sunlit);
#endif
#endif
    for (int i = 1; i < SHADOWED_SUNS; i++) {
        Sun sun = u_lights.suns[i];
        add_light(s, sun.toward.xyz, sun.color.rgb * sun_shadow(sun, false, position, normal));
    }
    for (int i = max(SHADOWED_SUNS, 1); i < SUNS; i++) {
        add_light(s, u_lights.suns[i].toward.xyz, u_lights.suns[i].color.rgb);
    }
    for (int i = SUNS; i < SUNS + THROWN; i++) {
        Sun sun = u_lights.suns[i];
        add_light(s, sun.toward.xyz, sun.color.rgb * thrown_shadow(sun, position, normal));
    }
#endif
#if LAMPS > 0
    Lamp first = u_lights.lamps[0];
#ifdef CARRIES_LAMP
    first.position = v_lamp_position;
    first.color = v_lamp_color;
#endif
    add_lamp(s, normal, first, SHADOWED_POINTS > 0, SHADOWED_LAMPS > 0);
    for (int i = 1; i < SHADOWED_POINTS; i++) add_lamp(s, normal, u_lights.lamps[i], true, true);
    for (int i = max(SHADOWED_POINTS, 1); i < SHADOWED_LAMPS; i++) add_lamp(s, normal, u_lights.lamps[i], false, true);
    for (int i = max(SHADOWED_LAMPS, 1); i < LAMPS; i++) add_lamp(s, normal, u_lights.lamps[i], false, false);
#endif
#if THROWN_LAMPS > 0
    for (int i = 0; i < THROWN_LAMPS; i++) add_thrown_lamp(s, normal, u_lights.thrown_lamps[i]);
#endif

#ifdef METAL
    vec3 color = s.color * (1.0 - s.metallic) * g_diffuse;
    vec3 specular = mix(vec3(0.04 * (1.0 - s.roughness * s.roughness)), s.color, s.metallic);
#else
    vec3 color = s.color * g_diffuse;
    vec3 specular = vec3(0.04 * (1.0 - s.roughness * s.roughness));
#endif
#ifdef GLOSSY
    color += specular * g_highlight;
#if defined(METAL) || defined(SKY_LIGHT)
    float grazing = 1.0 - clamp(dot(s.normal, s.to_eye), 0.0, 1.0), grazing2 = grazing * grazing;
    float smoothness = 1.0 - s.roughness;
    specular += max(smoothness * smoothness - specular, 0.0) * (grazing2 * grazing2 * grazing);
    color += specular * sky_reflection(s) * s.occlusion;
#endif
#endif
    return color + s.emissive;
}
#endif
