// One triangle over the whole viewport.
out vec2 v_screen;  // from -1 to 1

void main() {
    v_screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(v_screen, 0.0, 1.0);
    gl_ClipDistance[0] = 1.0;
}
