// gles3.0
// frag
#version 460
uniform bool yes;
out vec4 colour;
void main() { colour = vec4(anyInvocation(yes), allInvocations(!yes), allInvocationsEqual(yes), 1); }
