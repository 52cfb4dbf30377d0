# Lit shapes that cast shadows, and a label.
extends Spatial

func _ready() -> void:
	var meshes := [SphereMesh.new(), PrismMesh.new(), CubeMesh.new()]
	for index in meshes.size():
		var shape := MeshInstance.new()
		shape.mesh = meshes[index]
		shape.material_override = SpatialMaterial.new()
		shape.material_override.albedo_color = Color.from_hsv(0.3 * index, 0.7, 0.9)
		shape.translation = Vector3(2.2 * index - 2.2, 0, -index)
		add_child(shape)
	var light := DirectionalLight.new()
	light.shadow_enabled = true
	light.rotation = Vector3(-0.5, -0.9, 0)
	add_child(light)
	var camera := Camera.new()
	camera.translation = Vector3(0, 1, 4)
	add_child(camera)
	var label := Label.new()
	label.text = "OpenGL 3.3"
	add_child(label)
	for _frame in 3:
		yield(VisualServer, "frame_post_draw")
	printerr("The scene is drawn")
	if OS.has_environment("FRAMES"):
		time(int(OS.get_environment("FRAMES")))
	else:
		Engine.target_fps = 2

# Prints the seconds of the median frame among so many, and ends.
func time(frames: int) -> void:
	var times := []
	for _frame in frames:
		var start := OS.get_ticks_usec()
		yield(VisualServer, "frame_post_draw")
		times.append((OS.get_ticks_usec() - start) / 1e6)
	times.sort()
	print(times[frames / 2])
	get_tree().quit()
