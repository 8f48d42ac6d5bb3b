// How far along the view this pixel of a mesh lies, in units of the view's `ahead`.
float view_depth() {
    mat3 rays = mat3(u_view.rays);
    vec3 across = cross(rays[0], rays[1]);
    return u_view.eye.w == 0.0 ? dot(across, v_position - u_view.rays[3].xyz) / dot(across, rays[2]) : 1.0 / gl_FragCoord.w;
}
