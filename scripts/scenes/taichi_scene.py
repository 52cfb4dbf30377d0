"""Particles that Taichi's compute shaders move and count, in its own window. Its OpenGL back end needs 4.3."""

import sys

# Taichi opens its library with `RTLD_DEEPBIND`, which hides its calls from any preload.
sys.setdlopenflags = lambda flags: None  # type: ignore[assignment]

import taichi as ti  # type: ignore[import-not-found]

ti.init(arch=ti.opengl, enable_fallback=False, offline_cache=False)
SIDE, COUNT = 256, 20000
places = ti.Vector.field(2, ti.i32, COUNT)
visits = ti.field(ti.i32, (SIDE, SIDE))
picture = ti.Vector.field(3, ti.f32, (SIDE, SIDE))


@ti.kernel
def move(step: ti.i32):  # type: ignore[no-untyped-def]
    for at in places:
        places[at] = (places[at] + ti.Vector([at * at // 97 + step, at // 79 * (step + 1)])) % SIDE
        visits[places[at]] += 1


@ti.kernel
def shade():  # type: ignore[no-untyped-def]
    for x, y in picture:
        picture[x, y] = ti.Vector([visits[x, y] / 8, visits[y, x] / 16, x / SIDE])


for step in range(8):
    move(step)
shade()
window = ti.GUI("Taichi", (SIDE, SIDE))
window.fps_limit = 4
print("The scene is drawn")
while window.running:
    window.set_image(picture)
    window.show()
