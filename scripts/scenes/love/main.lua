-- A canvas, a stencil, points and a shader that needs GLSL 3.30.
local graphics = love.graphics
local stripes = graphics.newShader([[
#pragma language glsl3
vec4 effect(vec4 colour, Image image, vec2 place, vec2 pixel) {
    return Texel(image, place) * colour * vec4(1.0, float((int(pixel.y) >> 2) & 3) / 3.0, 1.0, 1.0);
}]])
local canvas = graphics.newCanvas(96, 96)

function love.draw()
    canvas:renderTo(function()
        graphics.clear(0.9, 0.6, 0.1, 1)
        graphics.polygon("fill", 8, 80, 88, 70, 40, 10)
    end)
    graphics.stencil(function() graphics.circle("fill", 170, 180, 130) end)
    graphics.setStencilTest("greater", 0)
    graphics.setShader(stripes)
    graphics.draw(canvas, 60, 20, 0.2, 3, 3)
    graphics.setShader()
    graphics.setStencilTest()
    graphics.setPointSize(9)
    graphics.points(380, 60, 410, 120, 440, 180)
    graphics.print("OpenGL 3.3", 300, 300, 0, 2, 2)
    for row = 1, 100 do
        graphics.setScissor(0, 3 * row, 24, 2)
        graphics.draw(canvas, 0, 3 * row - 40)
    end
    graphics.setScissor()
end

-- Given FRAMES, it prints the seconds of the median frame among so many, and ends.
local frames, times = tonumber(os.getenv("FRAMES") or ""), {}

function love.update(seconds)
    if not frames then
        return love.timer.sleep(0.2)
    end
    times[#times + 1] = seconds
    if #times == frames then
        table.sort(times)
        print(times[frames / 2])
        love.event.quit()
    end
end

-- The usual loop sleeps for a millisecond in each frame.
if frames then
    love.timer.sleep = function() end
end
