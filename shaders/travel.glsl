// What becomes of a ray on its way to a surface or the sky.

// What fog leaves of a thing so far from the eye, and the light that it puts in place of the rest.
vec4 fog_after(float travelled) {
#ifdef FOG
    float clear = exp(-u_lights.fog.w * travelled);
    return vec4(u_lights.fog.rgb * (1.0 - clear), clear);
#else
    return vec4(0.0, 0.0, 0.0, 1.0);
#endif
}

// Moves a ray on. Unless it then goes through a hole, it `ends` there, and so a mirror's fade is known.
// Returns the weighted light that shows in place of what the ray has lost.
vec3 travel(inout Ray ray, float distance, bool ends) {
    vec3 light = vec3(0.0);
#ifdef FADES
    ray.fade.z = min(ray.fade.z + ray.fade.y * distance, 1.0);
    if (ends) {
        float faded = ray.fade.x * ray.fade.z;
        light = faded * ray.unfaded;
        ray.weight *= 1.0 - faded;
        ray.fade = ray.unfaded = vec3(0.0);
    }
#endif
#ifdef ABSORBS
    vec3 left = exp(max(floats_at(u_addresses.w + ray.medium).rgb * distance, -80.0));
    light += ray.weight * (1.0 - left) * fog_after(ray.travelled).rgb;  // the haze before the glass is not tinted by it
    ray.weight *= left;
#endif
    ray.origin += ray.direction * distance;
    ray.travelled += distance;
    return light;
}
