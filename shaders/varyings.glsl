// What mesh.vert hands on. VARYING is `out` there and `in` after it.
// GL 3.3 promises fifteen vectors, of which the clip distances take one.
#if defined(MIRROR) || defined(MASK)
flat VARYING vec4 v_role, v_role_more;  // a mask's colour; a mirror's numbers
#endif
#ifdef SURFACE
// With several samples a pixel's middle may lie outside its triangle, where an atlas has another cell: hence centroids.
centroid VARYING vec3 v_position;
VARYING vec4 v_to_eye;  // of any length; w is the height in front of the view's mirror
#ifdef FLAT
#define AS_NORMAL flat  // only a triangle's last vertex has its normal
#else
#define AS_NORMAL centroid  // with several samples, a value from outside a thin triangle would sparkle
#endif
AS_NORMAL VARYING vec3 v_normal;
flat VARYING vec4 v_color;     // linear colour, opacity
flat VARYING vec4 v_finish;    // roughness, metallic, normal strength, occlusion strength
flat VARYING vec4 v_emissive;  // linear colour, cutoff
#ifdef UVS
centroid VARYING vec4 v_uvs;
#endif
#ifdef MORE_UVS
centroid VARYING vec4 v_more_uvs[MORE_UVS];  // for maps that lie on more than two sets of coordinates, in pairs
#endif
#ifdef TANGENTS
centroid VARYING vec4 v_tangent;
#endif
#ifdef COLORS
centroid VARYING vec4 v_vertex_color;
#endif
#ifdef USER
centroid VARYING vec3 v_local_position;
#endif
#ifdef SUNS
// Software GL reads a uniform anew for every few pixels, so the ones that every pixel needs come this way instead.
flat VARYING vec4 v_weight;  // w: ambient
// The first lamp and the first sun come too, while the optional vectors above leave room.
#if !defined(MORE_UVS)
#if LAMPS > 0 && 2 * defined(MIRROR) + defined(UVS) + defined(COLORS) + defined(USER) + defined(TANGENTS) <= 1
#define CARRIES_LAMP
flat VARYING vec4 v_lamp_position, v_lamp_color;
#endif
#if SUNS > 0 && 2 * defined(MIRROR) + defined(UVS) + defined(COLORS) + defined(USER) + defined(TANGENTS) <= 3
#define CARRIES_SUN
flat VARYING vec3 v_sun_toward, v_sun_color;
VARYING vec3 v_sun_shadow;
AS_NORMAL VARYING vec3 v_sun_lift;
#endif
#endif
#endif
#endif
