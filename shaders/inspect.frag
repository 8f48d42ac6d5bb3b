// One tile of the pictures that show the renderer's insides: a cube's face or a shadow map.
in vec2 v_screen;
layout(location = 0) out vec4 o_color;

#ifdef CUBE_FACE
uniform samplerCube u_cubemap;
uniform mat3 u_face;
#else
uniform sampler2DArray u_layer;
uniform vec4 u_tile;  // the layer, the depths that show as black and as light grey, and whether it has perspective
#endif

void main() {
#ifdef CUBE_FACE
    o_color = vec4(textureLod(u_cubemap, u_face * vec3(v_screen, 1.0), 0.0).rgb, 1.0);
#else
    float depth = texture(u_layer, vec3(0.5 + 0.5 * v_screen, u_tile.x)).r;
    float along = u_tile.w > 0.0 ? 1.0 / max(1.0 - depth, 1e-9) : depth;
    float grey = depth == 1.0 ? 1.0 : 0.85 * clamp((along - u_tile.y) / (u_tile.z - u_tile.y), 0.0, 1.0);
    o_color = vec4(vec3(grey * grey), 1.0);
#endif
}
