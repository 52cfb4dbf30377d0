"""A lit scene with a shadow, which pyrender draws off the screen. Through EGL it needs OpenGL 4.1."""

import os
import tkinter

os.environ["PYOPENGL_PLATFORM"] = "egl"

import pyrender  # type: ignore[import-not-found]
import trimesh  # type: ignore[import-not-found]
from trimesh.transformations import compose_matrix  # type: ignore[import-not-found]

WIDTH, HEIGHT = 480, 360

scene = pyrender.Scene(bg_color=[0.1, 0.1, 0.2, 1], ambient_light=[0.1] * 3)
gold = pyrender.MetallicRoughnessMaterial(baseColorFactor=[0.9, 0.6, 0.2, 1], roughnessFactor=0.4)
scene.add(pyrender.Mesh.from_trimesh(trimesh.creation.icosphere(2, 0.6), material=gold))
scene.add(pyrender.Mesh.from_trimesh(trimesh.creation.box([4, 3, 0.1]), smooth=False), pose=compose_matrix(translate=[0, 0, -1]))
scene.add(pyrender.DirectionalLight(intensity=3), pose=compose_matrix(angles=[-0.5, 0.5, 0]))
scene.add(pyrender.PerspectiveCamera(0.9), pose=compose_matrix(translate=[0, 0, 3]))
colours, _ = pyrender.OffscreenRenderer(WIDTH, HEIGHT).render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)

window = tkinter.Tk()
picture = tkinter.PhotoImage(data=b"P6 %d %d 255 " % (WIDTH, HEIGHT) + colours.tobytes())
tkinter.Label(window, image=picture).pack()
print("The scene is drawn")
window.mainloop()
