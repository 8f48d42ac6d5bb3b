// Turns a level tube into a shaft of light with a white core, as bright seen along its length as from the side.
void surface(inout Surface s) {
    vec3 along = normalize(cross(s.normal, vec3(0.0, 1.0, 0.0)) + 1e-6);
    float facing = dot(s.normal, normalize(s.to_eye - along * dot(s.to_eye, along)));
    float closeness = 1.0 - sqrt(max(1.0 - facing * facing, 0.0));
    s.color += smoothstep(0.72, 0.95, closeness) * 0.8;
    s.alpha *= closeness * closeness * closeness * 1.5;
    s.alpha *= step(length(s.local_position.xy), 0.501);  // antialiasing also shades points just off the tube
}
