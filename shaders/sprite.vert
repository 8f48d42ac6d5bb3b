// A rectangle on the picture.
uniform vec4 u_box;  // left, top, right and bottom, from -1 to 1
out vec2 v_uv;

void main() {
    v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(u_box.xy, u_box.zw, v_uv), 0.0, 1.0);
    gl_ClipDistance[0] = 1.0;
}
