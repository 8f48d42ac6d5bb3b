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
} u_view;

// Stands for the sky's distance; a half float holds it.
const float SKY_DISTANCE = 60000.0;
