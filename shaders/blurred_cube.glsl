uniform samplerCube u_sky, u_backdrop;  // one texture, read with its blurred levels and without

// The level of a prefiltered cubemap, 2^side_power pixels across, whose blur suits a roughness.
float level_for(float roughness, float side_power) {
    float texels = roughness * roughness * 0.8 * exp2(side_power);
    return 0.5 * log2(1.0 + texels * texels);
}
