"""Shapes, text and a sprite, drawn by pyglet."""

import pyglet  # type: ignore[import-not-found]

window = pyglet.window.Window(480, 360)
batch = pyglet.graphics.Batch()
tile = pyglet.image.CheckerImagePattern((20, 90, 200, 255), (240, 240, 240, 128)).create_image(48, 48)
parts = [
    pyglet.shapes.Sector(120, 140, 90, angle=250, color=(220, 120, 30), batch=batch),
    pyglet.shapes.Arc(260, 200, 80, thickness=9, color=(60, 200, 120, 170), batch=batch),
    pyglet.text.Label("OpenGL 3.3", font_size=30, x=24, y=300, batch=batch),
    pyglet.sprite.Sprite(tile, 330, 60, batch=batch),
]
parts[-1].update(rotation=20, scale=2)


@window.event
def on_draw() -> None:
    window.clear()
    batch.draw()


pyglet.app.run(0.25)
