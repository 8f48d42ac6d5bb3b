// What mesh.vert hands on. VARYING is `out` there and `in` after it.
#ifdef SURFACE
VARYING vec3 v_position;
#ifdef FLAT
flat VARYING vec3 v_normal;
#else
VARYING vec3 v_normal;
#endif
flat VARYING vec4 v_color;     // linear colour, opacity
flat VARYING vec4 v_finish;    // roughness, metallic, normal strength, occlusion strength
flat VARYING vec4 v_emissive;  // linear colour, cutoff
#ifdef UVS
VARYING vec4 v_uvs;
#endif
#ifdef COLORS
VARYING vec4 v_vertex_color;
#endif
#ifdef USER
VARYING vec3 v_local_position;
#endif
#endif
