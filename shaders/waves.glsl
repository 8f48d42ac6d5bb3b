// The waves of `Water`: a sum of sines, each of which runs at the speed that its length has in deep water.

const int WAVE_COUNT = 10;
const float SHORTEST_WAVE = 0.27;  // metres
const float WAVE_GROWTH = 1.53;    // from one length to the next; no two are in tune, so no pattern repeats
const float STEEPEST_WAVE = 0.11;  // a short wave cannot be high, so high water is mostly long waves

// The normal of the water at a place in world space. `up` is that of still water, and `waves` their height in metres.
// `blur` is how many metres a pixel covers there: waves that are too short to be drawn are left out.
vec3 wave_normal(vec3 up, vec3 place, float time, float waves, float blur) {
    vec3 east = normalize(cross(up, abs(up.z) < 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
    vec3 south = cross(east, up);
    vec2 at = vec2(dot(place, east), dot(place, south));
    vec2 slope = vec2(0.0);
    for (int i = 0; i < WAVE_COUNT; i++) {
        float wavelength = SHORTEST_WAVE * pow(WAVE_GROWTH, float(i));
        float number = 6.2831853 / wavelength;
        float heading = 2.39996 * float(i);
        vec2 way = vec2(cos(heading), sin(heading));
        float steepness = min(0.2 * waves * number, STEEPEST_WAVE);
        steepness *= 1.0 - smoothstep(0.2, 0.5, blur / wavelength);
        slope += steepness * way * cos(number * dot(way, at) - sqrt(9.81 * number) * time + float(i * i));
    }
    return normalize(up - slope.x * east - slope.y * south);
}
