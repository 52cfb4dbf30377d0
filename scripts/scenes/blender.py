"""What Blender draws for scripts/drop-in. Each mesh has a place of its own, which shaders find by the base instance."""

import bpy  # type: ignore[import-not-found]

bpy.context.preferences.view.show_splash = False
meshes = bpy.ops.mesh
meshes.primitive_cone_add(location=(-3, 1, 0))
meshes.primitive_cylinder_add(location=(1, 3, 1), rotation=(0.5, 0, 0))
meshes.primitive_monkey_add(location=(2, -3, 1), rotation=(0, 0, 1))


def announce() -> None:
    """Blender compiles shaders as it first draws, and its window can stand still for long before that."""
    bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=2)
    print("The scene is drawn", flush=True)


bpy.app.timers.register(announce, first_interval=1)
