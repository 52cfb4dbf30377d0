function love.conf(settings)
    settings.window.width, settings.window.height = 480, 360
    settings.window.vsync = 0
    settings.modules.audio = false
end
