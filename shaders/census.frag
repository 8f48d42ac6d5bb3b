// For each packet, a bit for each group that any of its rays has met. Groups past the last bit share earlier ones.
#include "packets.glsl"
#include "rays.glsl"

layout(location = 0) out ivec4 o_groups;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * PACKET;
    o_groups = ivec4(0);
    for (int lane = 0; lane < PACKET * PACKET; lane++) {
        int group = hit_at(corner + ivec2(lane % PACKET, lane / PACKET)).group;
        int bit = group < FIRST_GROUP ? group : FIRST_GROUP + (group - FIRST_GROUP) % (128 - FIRST_GROUP);
        o_groups |= ivec4(equal(ivec4(bit >> 5), ivec4(0, 1, 2, 3))) << (bit & 31);
    }
}
