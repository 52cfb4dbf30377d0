#version 430
// Each word holds its own index, so each member shows its std430 offset.
struct Item { vec2 place; float weights[3]; };
layout(std430, binding = 0) readonly buffer Items {
    ivec2 pick;
    layout(row_major) mat2 turn;
    vec3 eye;
    Item items[];
};
layout(std430, binding = 1) buffer Long { uint words[]; } long_one;
out vec4 colour;

void main() {
    Item item = items[pick.x];
    colour = vec4(
        turn == mat2(2, 4, 3, 5) && turn[pick.x][0] == 3.0 && eye.zy == vec2(10, 9),
        item.place == vec2(18, 19) && item.weights[2] == 22.0 && items[0].weights[pick.y] == 16.0,
        items.length() == 2 && long_one.words.length() == 5001,
        long_one.words[5000] == 0xdeadbeefu && long_one.words[pick.x * 4097] == 7u);
}
