// The frame's lights, in the order that systems/views/shadows.py writes them.
#ifdef LIGHTS
struct Sun {
    vec4 toward;  // w: its first shadow layer
    vec4 color;   // w: metres across a texel of its wide map
    vec4 close_texels;
    mat3x4 wide;
    mat3x4 close[3];  // sharper maps, widest first; all zeros where there is none
};

struct Lamp {
    vec4 position;  // w: its first shadow layer
    vec4 color;     // w: metres across a texel at a distance of one metre
    vec4 cone;
    mat4 lookup;    // a spot's matrix; for a point light, the scale of a face and its near distance
};

// A lamp's image in a mirror that throws its light. systems/views/thrown_lamps.py describes its cube of shadows.
struct ThrownLamp {
    vec4 position, color, cone;  // as a lamp's
    vec4 faces;                  // the scale of a face, its near distance, and how many there are
    mat3x4 to_cube;
    vec4 mirror;
};

layout(std140) uniform LightBlock {
    vec4 background;  // w: ambient
    vec4 fog;
    vec4 sky;         // how strongly it lights, how strongly metals reflect it, and its side as a power of two
    vec4 harmonics[9];
#if SUNS + THROWN > 0
    Sun suns[SUNS + THROWN];
#endif
#if LAMPS > 0
    Lamp lamps[LAMPS];
#endif
#if THROWN_LAMPS > 0
    ThrownLamp thrown_lamps[THROWN_LAMPS];
#endif
} u_lights;

// Texels by which a shadow lookup is lifted off its surface: about the width of its filter.
#ifdef SOFT_SHADOWS
const float SHADOW_LIFT = 2.2;
#else
const float SHADOW_LIFT = 1.5;
#endif
#endif
