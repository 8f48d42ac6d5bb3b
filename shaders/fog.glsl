// How much fog lies between the eye and a surface.
#ifdef FOG
#ifdef SCALED_FOG
uniform vec4 u_legs[3 * 64];  // systems/views/legs.py describes them; there is room for one at each bounce
uniform int u_leg_count;

// The sum of the way's legs, each in the metres of the place that it runs through.
float way_in_legs() {
    bool parallel = u_view.eye.w == 0.0;
    mat3 rays = mat3(u_view.rays);
    float shrink = inversesqrt(dot(rays[2], rays[2]));  // keeps the determinant within range
    vec3 at = inverse(rays * shrink) * ((v_position - u_view.rays[3].xyz) * shrink);
    vec3 pixel = vec3(parallel ? at.xy : at.xy / at.z, 1.0), ray = parallel ? vec3(0.0, 0.0, 1.0) : pixel;
    float way = 0.0, reached = 0.0;
    for (int i = 0; i < 3 * u_leg_count; i += 3) {
        vec4 leg = mat3x4(u_legs[i], u_legs[i + 1], u_legs[i + 2]) * pixel;
        float end = clamp(parallel ? leg.w : 1.0 / leg.w, reached, at.z);
        way += (end - reached) * length(parallel ? u_legs[i + 2].xyz : leg.xyz);
        reached = end;
    }
    return way + (at.z - reached) * length(rays * ray);
}
#endif

// What fog leaves of this surface over the whole path from the eye, by way of any subviews. A sky in one is left alone.
float clearness() {
#ifdef SCALED_FOG
    if (u_leg_count > 0) return exp(-u_lights.fog.w * way_in_legs());
#endif
    float along_parallel_rays = dot(u_view.rays[2].xyz, v_position - u_view.rays[3].xyz);
    return exp(-u_lights.fog.w * (u_view.eye.w == 0.0 ? max(along_parallel_rays, 0.0) : length(v_to_eye.xyz)));
}
#endif
