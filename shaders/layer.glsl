// A subview that was drawn aside: linear colour, and in alpha the height above its clip plane of the first surface.
// Alpha is negative outside its aperture.
#if SAMPLES > 1
uniform sampler2DMS u_layer;
#else
uniform sampler2D u_layer;
#endif

vec4 layer_sample(ivec2 pixel, int number) {
    return texelFetch(u_layer, pixel, number);  // with one sample, `number` is 0, which is also the mipmap level
}
