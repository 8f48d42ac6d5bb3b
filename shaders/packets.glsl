// Where packets of rays lie. Each has a slot in its generation's textures, and a home, in which its light is summed.
// A packet is (slot, home, source, tile). Its source is its view's first texel, or twice its parent's slot plus its
// branch. Its tile is its place in the picture, ten bits each way, and then the number of its sample.
uniform isamplerBuffer u_packets;

const int PACKET = 8;

ivec2 slot_corner(int slot) {
    return PACKET * ivec2(slot & 63, slot >> 6);
}

ivec2 home_corner(int home) {
    return PACKET * ivec2(home & 511, home >> 9);
}

ivec2 tile_corner(int tile) {
    return PACKET * ivec2(tile & 1023, (tile >> 10) & 1023);
}

// The side of the square of pixels that share out the rays of a rough surface, for a roughness in fifteenths.
int blur_period(int blur) {
    return blur > 3 ? 8 : blur > 1 ? 4 : 2;
}
