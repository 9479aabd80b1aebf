-- Runs a workload in LÖVE, and prints the mean height. Arguments: the file and the steps.
function love.load(arguments)
  local physics, bodies = love.physics, {}
  physics.setMeter(64)
  local world = physics.newWorld(0, 627.84, true)
  for line in io.lines(arguments[1]) do
    local numbers = {}
    for word in line:gmatch("%S+") do
      table.insert(numbers, tonumber(word))
    end
    local what, x, y, width, height, category, mask, group = unpack(numbers)
    if what == 2 then
      physics.newRevoluteJoint(bodies[width + 1], bodies[height + 1], x, y)
    else
      local body = physics.newBody(world, x, y, what == 1 and "dynamic" or "static")
      physics.newFixture(body, physics.newRectangleShape(width, height)):setFilterData(category, mask, group)
      table.insert(bodies, body)
    end
  end
  for _ = 1, tonumber(arguments[2]) do
    world:update(1 / 60)
  end
  local total = 0
  for index = 4, #bodies do
    total = total + bodies[index]:getY()
  end
  print(total / (#bodies - 3))
  love.event.quit()
end
