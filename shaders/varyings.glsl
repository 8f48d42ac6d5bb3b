// What mesh.vert hands on. VARYING is `out` there and `in` after it.
// GL 3.3 promises fifteen vectors, of which the clip distances take one.
#if defined(COMPOSITE) || defined(MASK)
// A mask's colour; a composite's numbers.
#if defined(MORE_UVS) && !defined(HIT)
uniform vec4 u_constants[2];  // there is no room to hand them on
#define v_constants u_constants[0]
#define v_more_constants u_constants[1]
#else
flat VARYING vec4 v_constants, v_more_constants;
#endif
#endif
#ifdef SURFACE
// With several samples a pixel's middle may lie outside its triangle, where an atlas has another cell: hence centroids.
centroid VARYING vec3 v_position;
VARYING vec4 v_to_eye;  // of any length; w is the height above the view's front plane
#ifdef FLAT
#define AS_NORMAL flat  // only a triangle's last vertex has its normal
#else
#define AS_NORMAL centroid  // with several samples, a value from outside a thin triangle would sparkle
#endif
AS_NORMAL VARYING vec3 v_normal;
flat VARYING vec4 v_color;     // linear colour, opacity
flat VARYING vec4 v_factors;    // roughness, metallic, normal strength, occlusion strength
flat VARYING vec4 v_emissive;  // linear colour, cutoff
#ifdef UVS
centroid VARYING vec4 v_uvs;
#endif
#ifdef MORE_UVS
centroid VARYING vec4 v_more_uvs[MORE_UVS];  // for maps that lie on more than two sets of coordinates, in pairs
#endif
#if defined(BLOCKY_MAPS) && !defined(MORE_UVS) && !defined(HIT)
#define HAS_CELL
flat VARYING vec4 v_cell;  // the least and the greatest coordinates of the triangle and its neighbours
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
#ifdef LIGHTS
// Software GL reads a uniform anew for every few pixels, so the ones that every pixel needs come this way instead.
flat VARYING vec4 v_weight;  // w: ambient
// The first lamp and the first sun come too, while the optional vectors above leave room.
#if !defined(MORE_UVS) && !defined(HIT)
#if LAMPS > 0 && 2 * defined(COMPOSITE) + defined(UVS) + defined(BLOCKY_MAPS) + defined(COLORS) + defined(USER) + defined(TANGENTS) <= 1
#define CARRIES_LAMP
flat VARYING vec4 v_lamp_position, v_lamp_color;
#endif
#if SUNS > 0 && 2 * defined(COMPOSITE) + defined(UVS) + defined(BLOCKY_MAPS) + defined(COLORS) + defined(USER) + defined(TANGENTS) <= 3
#define CARRIES_SUN
flat VARYING vec3 v_sun_color;
// Software GL sets up each number for each triangle. With the sun along z the way to it need not come, and where no
// other light reads the normal and the way to the eye, the linker drops those of world space.
#if defined(SUN_ALONE) && 2 * defined(COMPOSITE) + defined(UVS) + defined(BLOCKY_MAPS) + defined(COLORS) + defined(USER) + defined(TANGENTS) <= 2
#define IN_SUN_SPACE
AS_NORMAL VARYING vec3 v_sun_normal;
VARYING vec3 v_sun_to_eye;
#else
flat VARYING vec3 v_sun_toward;
#endif
AS_NORMAL VARYING vec3 v_sun_lookup;  // the place in its shadow map, or if flat only the lift
#ifdef FLAT
VARYING vec3 v_sun_unlifted;
#endif
#endif
#endif
#endif
#endif
