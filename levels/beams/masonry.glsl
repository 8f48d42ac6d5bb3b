// Courses of stone, each block a shade of its own, growing darker toward the ground.
void surface(inout Surface s) {
    float course = s.position.y * 2.0;
    vec2 at = vec2(s.position.x + s.position.z + 0.5 * floor(course), course);
    vec2 block = floor(at), inside = 0.5 - abs(at - block - 0.5);
    float joint = clamp((min(inside.x * 2.0, inside.y) - 0.02) / (1.5 * fwidth(course) + 0.004) + 0.5, 0.0, 1.0);
    float shade = fract(block.x * block.y * 0.37 + block.x * 0.618 + block.y * 0.29);
    s.color *= (0.7 + 0.3 * joint) * (0.84 + 0.16 * shade) * (0.5 + 0.08 * course);
}
