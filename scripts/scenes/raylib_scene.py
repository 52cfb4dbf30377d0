"""Solid, wire-frame and textured shapes and some text, drawn by raylib."""

import pyray as ray  # type: ignore[import-not-found]

ray.init_window(480, 360, "raylib")
ray.set_target_fps(4)
camera = ray.Camera3D((5, 3, 6), (0, 0.5, 0), (0, 1, 0), 40, 0)
board = ray.load_texture_from_image(ray.gen_image_checked(32, 32, 4, 4, ray.ORANGE, ray.DARKBLUE))
while True:
    ray.begin_drawing()
    ray.clear_background(ray.BEIGE)
    ray.begin_mode_3d(camera)
    ray.draw_sphere((-1, 1, 0), 1, ray.MAROON)
    ray.draw_cylinder_wires((1.5, 0, 0), 0.4, 1, 2, 9, ray.DARKGREEN)
    ray.draw_billboard(camera, board, (0, 0.5, 2), 1, ray.WHITE)
    ray.draw_grid(8, 1)
    ray.end_mode_3d()
    ray.draw_text("OpenGL 3.3", 16, 12, 30, ray.fade(ray.BLACK, 0.7))
    ray.end_drawing()
