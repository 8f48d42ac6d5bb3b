// Finds what a ray meets: down the tree of instances, and down the tree of triangles of each instance that it reaches.
// A node is the boxes of its two children, each with a link. A negative link is the complement of a leaf's.

const int TWO_SIDED_FLAG = 1, TRACED_FLAG = 2, SOLID_FLAG = 4, WINS_TIES_FLAG = 8, LOSES_TIES_FLAG = 16;
const int FINISHED = -0x7fffffff, LEAVES_INSTANCE = FINISHED + 1;
const int MOST_STEPS = 20000;

// How much nearer than another a surface may seem that lies in the same plane.
float tie_margin(float distance) {
    return 5e-5 + 1e-5 * distance;
}

// The distance at which a ray enters a box, or NOWHERE.
float box_entry(vec3 low, vec3 high, vec3 origin, vec3 slopes, float furthest) {
    vec3 to_low = (low - origin) * slopes, to_high = (high - origin) * slopes;
    vec3 enters = min(to_low, to_high), leaves = max(to_low, to_high);
    float entry = max(max(enters.x, enters.y), max(enters.z, 0.0));
    return entry <= min(min(leaves.x, leaves.y), min(leaves.z, furthest)) * 1.000001 ? entry : NOWHERE;
}

vec3 slopes_of(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// The distance to a triangle whose corners are measured from the ray's origin, or NOWHERE. They are laid on a plane
// across the ray, where two triangles agree on which side of their edge it passes, so no ray slips between them.
float triangle_distance(mat3 corners, vec3 direction, bool two_sided) {
    vec3 right = abs(direction.x) > abs(direction.z) ? vec3(-direction.y, direction.x, 0.0) : vec3(0.0, -direction.z, direction.y);
    vec3 x = right * corners, y = cross(direction, right) * corners;
    vec3 products = x.zxy * y.yzx, shares = products - x.yzx * y.zxy;
    vec3 rounding = 2.4e-7 * abs(products);  // a GPU fuses one product with the difference, and the neighbour the other
    bool front = all(greaterThanEqual(shares, -rounding)), back = all(lessThanEqual(shares, rounding));
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    float distance = dot(normal, corners[0]) / dot(normal, direction);
    return front != back && (front || two_sided) && distance > 0.0 ? distance : NOWHERE;
}

// Instances count if they have one of the flags `wanted` and none of those `unwanted`.
Hit first_hit(vec3 world_origin, vec3 world_direction, int wanted, int unwanted) {
    int stack[STACK], depth = 1, link = u_addresses.y, base = u_addresses.x, steps = 0;
    stack[0] = FINISHED;
    vec3 origin = world_origin, direction = world_direction, slopes = slopes_of(direction);
    ivec3 within = ivec3(-1);  // the instance's address, flags and kind
    ivec3 found = ivec3(0, 0, 4 * MISSED);
    float nearest = 1e20, best = nearest;  // the second counts ties
    while (link != FINISHED && steps < MOST_STEPS) {
        float furthest = best + 2.0 * tie_margin(best);
        while (link >= 0) {
            ivec4 low = texelFetch(u_shapes, base + link), other_low = texelFetch(u_shapes, base + link + 2);
            float one = box_entry(intBitsToFloat(low.xyz), floats_at(base + link + 1).xyz, origin, slopes, furthest);
            float other = box_entry(intBitsToFloat(other_low.xyz), floats_at(base + link + 3).xyz, origin, slopes, furthest);
            bool both = max(one, other) < NOWHERE, neither = min(one, other) == NOWHERE;
            int waiting = stack[depth - 1];
            stack[depth] = one <= other ? other_low.w : low.w;
            link = neither ? waiting : one <= other ? low.w : other_low.w;
            depth += int(both) - int(neither);
            steps++;
        }
        if (link == FINISHED) break;

        bool leaves = link == LEAVES_INSTANCE, enters = within.x < 0;
        int leaf = leaves ? 0 : base + ~link;
        mat3x4 texels = matrix_at(leaf);  // a triangle's corners, or the matrix into an instance's own space
        if (enters) {
            ivec4 instance = texelFetch(u_shapes, leaf + 3);
            enters = (instance.z & wanted) != 0 && (instance.z & unwanted) == 0;
            if (enters) {
                origin = vec4(world_origin, 1.0) * texels;
                direction = vec4(world_direction, 0.0) * texels;
                within = ivec3(leaf, instance.zw);
                base = instance.x;
                link = instance.y;
                stack[depth++] = LEAVES_INSTANCE;
            }
        } else if (!leaves) {
            mat3 corners = mat3(texels[0].xyz - origin, texels[1].xyz - origin, texels[2].xyz - origin);
            float distance = triangle_distance(corners, direction, (within.y & TWO_SIDED_FLAG) != 0);
            float handicap = float((within.y & LOSES_TIES_FLAG) != 0) - float((within.y & WINS_TIES_FLAG) != 0);
            float counted = distance + handicap * tie_margin(distance);
            if (counted < best) {
                best = counted;
                nearest = distance;
                found = ivec3(within.x, leaf, within.z);
            }
        }
        if (!enters) link = leaves ? link : stack[--depth];
        if (link == LEAVES_INSTANCE) {
            origin = world_origin;
            direction = world_direction;
            base = u_addresses.x;
            within.x = -1;
            link = stack[--depth];
        }
        slopes = slopes_of(direction);
        steps++;
    }
    // llvmpipe ends long loops of its own accord, which this notices too.
    if (link != FINISHED) return Hit(0.0, 0, 0, GAVE_UP, 0);
    return Hit(nearest, found.x, found.y, found.z >> 2, found.z & 3);
}
