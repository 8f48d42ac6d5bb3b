// A packet is eight by eight rays, drawn as one large point. systems/render/tracer/wavefront.py lists them.
#include "packets.glsl"

uniform vec2 u_target;  // its size in pixels
flat out ivec4 v_packet;

void main() {
    v_packet = texelFetch(u_packets, gl_VertexID);
#ifdef AT_HOME
    ivec2 corner = home_corner(v_packet.y);
#else
    ivec2 corner = slot_corner(v_packet.x);
#endif
    gl_Position = vec4(vec2(corner + PACKET / 2) / u_target * 2.0 - 1.0, 0.0, 1.0);
    gl_ClipDistance[0] = 1.0;
#ifdef HIT
    gl_ClipDistance[1] = 1.0;
#endif
}
