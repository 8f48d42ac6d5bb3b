// Gives surface.glsl what mesh.vert would have, for a point that a ray has met.
uniform int u_uv_sets[8];  // which of the mesh's sets of coordinates the material uses

vec3 g_flat_normal;  // of the triangle, on the side of the ray

vec4 between_corners(ivec3 records, vec3 shares, int texel) {
    return shares.x * floats_at(records.x + texel) + shares.y * floats_at(records.y + texel) + shares.z * floats_at(records.z + texel);
}

#ifdef UVS
vec4 uv_pair(ivec3 records, vec3 shares, int pair) {
    vec2 first = between_corners(records, shares, 2 + u_uv_sets[2 * pair]).xy;
#ifdef PLACED_MAPS
    return vec4(first, between_corners(records, shares, 2 + u_uv_sets[2 * pair + 1]).xy);
#else
    return first.xyxy;
#endif
}
#endif

vec3 unit_or_zero(vec3 vector) {
    return vector * inversesqrt(dot(vector, vector) + 1e-36);
}

// The point is where a ray meets the triangle's plane. As in the rasteriser, a neighbour's may lie outside its edges.
void interpolate(Hit hit, vec3 origin, vec3 direction) {
    mat3x4 into = matrix_at(hit.instance), triangle = matrix_at(hit.triangle);
    mat3 lines = mat3(into);
    vec3 way = direction * lines, from = vec4(origin, 1.0) * into - triangle[0].xyz;
    vec3 side = triangle[1].xyz - triangle[0].xyz, other_side = triangle[2].xyz - triangle[0].xyz;
    vec3 across = cross(side, other_side), normal = normalize(across / strongest(abs(across)));
    float facing = dot(normal, way), distance = clamp(-dot(normal, from) / (facing + 1e-30), -1e7, 1e7);
    vec3 point = from + way * distance;
    vec2 toward = vec2(dot(cross(point, other_side), normal), dot(cross(side, point), normal)) / dot(across, normal);
    vec3 shares = vec3(1.0 - toward.x - toward.y, toward);
    ivec3 records = texelFetch(u_shapes, hit.instance + 3).x + ivec3(
        texelFetch(u_shapes, hit.triangle).w, texelFetch(u_shapes, hit.triangle + 1).w, texelFetch(u_shapes, hit.triangle + 2).w
    );

    g_front_facing = facing < 0.0;
    v_position = origin + direction * distance;
    v_to_eye = vec4(-direction, 0.0);
    v_normal = normalize(lines * normal);
    g_flat_normal = g_front_facing ? v_normal : -v_normal;
#ifndef FLAT
    v_normal = shares.x * unit_or_zero(lines * floats_at(records.x).xyz) + shares.y * unit_or_zero(lines * floats_at(records.y).xyz)
        + shares.z * unit_or_zero(lines * floats_at(records.z).xyz);
#endif
    v_color = floats_at(hit.instance + 7);
    v_factors = floats_at(hit.instance + 8);
    v_emissive = floats_at(hit.instance + 9);
    v_weight = vec4(1.0, 1.0, 1.0, u_lights.background.w);
    ivec2 places = texelFetch(u_shapes, hit.instance + 10).xy;  // of the colour and the tangent in a vertex's record
#ifdef UVS
    v_uvs = uv_pair(records, shares, 0);
#endif
#ifdef MORE_UVS
    for (int pair = 0; pair < MORE_UVS; pair++) v_more_uvs[pair] = uv_pair(records, shares, pair + 1);
#endif
#ifdef COLORS
    v_vertex_color = between_corners(records, shares, places.x);
#endif
#ifdef TANGENTS
    vec4 tangent = between_corners(records, shares, places.y);
    v_tangent = vec4(unit_or_zero(tangent.xyz * mat3(matrix_at(hit.instance + 4))), tangent.w * sign(determinant(lines)));
#endif
#ifdef USER
    v_local_position = between_corners(records, shares, 1).xyz;
#endif
}
