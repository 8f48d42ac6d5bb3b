// The view being drawn. systems/views/view.py describes the fields.
layout(std140, row_major) uniform ViewBlock {
    mat4 matrix;
    mat4 rays;
    vec4 eye;
    vec4 front;
    vec4 clip_plane;
    vec3 weight;
    float level;
    vec4 origin;  // of the space that is drawn in, in the world
    vec4 slab;    // the least and the most of 1 / distance at which see-through things are drawn; their leeway
    vec4 ambient_map;  // where its pixel (0, 0) is in the atlas of occlusion, and the texels to a pixel; 0 with no map
} u_view;

// Stands for the sky's distance; a half float holds it.
const float SKY_DISTANCE = 60000.0;
