"""Points that a geometry shader turns into multisampled squares, drawn by ModernGL in a window of pyglet's."""

import math
from array import array

import moderngl  # type: ignore[import-not-found]
import pyglet  # type: ignore[import-not-found]
from pyglet import gl as raw

SIZE = (480, 360)

window = pyglet.window.Window(*SIZE)
gl = moderngl.create_context(require=330)
program = gl.program(
    vertex_shader="#version 330\nin vec2 centre; void main() { gl_Position = vec4(centre, 0, 1); }",
    geometry_shader="""#version 330
        layout(points) in; layout(triangle_strip, max_vertices = 4) out; flat out float along;
        void main() {
            for (int corner = 0; corner < 4; corner++) {
                along = float(gl_PrimitiveIDIn) / 24.0;
                gl_Position = gl_in[0].gl_Position + vec4(mat2(3, 1, -1, 3) * vec2(corner & 1, corner >> 1) / 16.0, 0, 0);
                EmitVertex();
            }
        }""",
    fragment_shader="""#version 330
        uniform sampler2D ramp; flat in float along; out vec4 colour;
        void main() { colour = vec4(texture(ramp, vec2(along, 0.5)).rgb, 1); }""",
)
centres = array("f", [0.03 * step * turn(0.7 * step) for step in range(24) for turn in (math.cos, math.sin)])
points = gl.vertex_array(program, [(gl.buffer(centres), "2f", "centre")])
ramp = gl.texture((3, 1), 3, bytes([250, 60, 20, 30, 220, 90, 60, 40, 240]))
many = gl.framebuffer(gl.renderbuffer(SIZE, samples=4))


@window.event
def on_draw() -> None:
    many.use()
    many.clear(0.1, 0.1, 0.2, 1)
    ramp.use()
    points.render(moderngl.POINTS)
    gl.screen.use()
    raw.glBindFramebuffer(raw.GL_READ_FRAMEBUFFER, many.glo)
    raw.glBlitFramebuffer(0, 0, *SIZE, 0, 0, *SIZE, raw.GL_COLOR_BUFFER_BIT, raw.GL_NEAREST)


pyglet.app.run(0.25)
