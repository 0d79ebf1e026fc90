-- The benchmark's Lua rows, as ratios within one run. Usage: lua_rows.lua WORLDBIT_BENCH [--quick]
--
-- Each figure is the best of several rounds of CPU time, in ns per entity. The rounds of a row's contenders alternate,
-- and a checksum of the final values shows that both did the same work.
local wb = require "worldbit"

local native_bench, quick = assert(arg[1], "usage: lua_rows.lua WORLDBIT_BENCH [--quick]"), arg[2] == "--quick"
local COUNT, ROUNDS, STEP = 100000, quick and 3 or 15, 0.016

local Position = wb.component("Position", { "x:f32", "y:f32" })
local Velocity = wb.component("Velocity", { "x:f32", "y:f32" })

-- A contender gives a pass over all entities, and the sum of their coordinates.
local function in_world(pass)
    local world, positions = wb.world { Position, Velocity }, {}
    for i = 1, COUNT do
        positions[i] = Position((i - 1) % 1000, 0)
    end
    world:spawn_many(COUNT, { positions, Velocity(1, 2) })
    local query = world:query(wb.mut(Position), Velocity)
    return function()
        pass(query, STEP)
    end, function()
        local sum = 0
        for _, p in query:each() do
            sum = sum + p.x + p.y
        end
        return sum
    end
end

local function by_rows()
    return in_world(function(query, dt)
        for _, p, v in query:each() do
            p.x = p.x + v.x * dt
            p.y = p.y + v.y * dt
        end
    end)
end

local function by_batches()
    return in_world(function(query, dt)
        for count, p, v in query:batches() do
            for i = 0, count - 1 do
                p[i].x = p[i].x + v[i].x * dt
                p[i].y = p[i].y + v[i].y * dt
            end
        end
    end)
end

-- Each array's tables are made together, so that they lie as close as the allocator puts them.
local function in_tables()
    local all_positions, all_velocities = {}, {}
    for i = 1, COUNT do
        all_positions[i] = { x = (i - 1) % 1000 + 0.0, y = 0.0 }
    end
    for i = 1, COUNT do
        all_velocities[i] = { x = 1.0, y = 2.0 }
    end
    return function()
        local positions, velocities, dt = all_positions, all_velocities, STEP
        for i = 1, COUNT do
            local p, v = positions[i], velocities[i]
            p.x = p.x + v.x * dt
            p.y = p.y + v.y * dt
        end
    end, function()
        local sum = 0
        for _, p in ipairs(all_positions) do
            sum = sum + p.x + p.y
        end
        return sum
    end
end

local function measure(passes, ...)
    local contenders = {}
    for i, make in ipairs { ... } do
        contenders[i] = { best = math.huge }
        contenders[i].pass, contenders[i].sum = make()
    end
    collectgarbage()
    for _ = 1, ROUNDS do
        for _, one in ipairs(contenders) do
            one.pass()
            local started = os.clock()
            for _ = 1, passes do
                one.pass()
            end
            one.best = math.min(one.best, (os.clock() - started) / passes / COUNT * 1e9)
        end
    end
    -- The world rounds to f32 at each step.
    local moved = ROUNDS * (passes + 1) * 3 * STEP * COUNT
    for _, one in ipairs(contenders) do
        assert(math.abs(one.sum() - 499.5 * COUNT - moved) < moved * 1e-3, "a contender did other work")
    end
    return contenders[1].best, contenders[2] and contenders[2].best
end

local function from_c()
    local command = ("'%s' --only Worldbit --entities %d iterate-dense"):format(native_bench:gsub("'", "'\\''"), COUNT)
    local pipe = assert(io.popen(command))
    local figure = tonumber(pipe:read("*a"):match "\n| dense |[^|]*|[^|]*| *([%d.]+) *|" or "")
    pipe:close()
    return assert(figure, "the native benchmark gave no figure")
end

local function report(workload, own, peer, peer_figure, target)
    local ratio = own / peer_figure
    local verdict = target and ("(target %g, %s)"):format(target, ratio <= target and "met" or "**missed**")
        or "(no target)"
    print(("| %s | %.2f | %s: %.2f | %.2fx %s |"):format(workload, own, peer, peer_figure, ratio, verdict))
end

print(jit and ("\n### LuaJIT\n\n%s.\n"):format(jit.version) or ("\n### %s\n"):format(_VERSION))
print "| Workload, 100,000 entities | Worldbit, ns per entity | Peer | Worldbit against the peer |"
print "| --- | ---: | --- | --- |"
if jit then report("batches, dense", measure(20, by_batches), "Worldbit from C", from_c(), 4) end
local rows, tables = measure(jit and 5 or 2, by_rows, in_tables)
report("a row at a time", rows, "plain tables", tables, not jit and 3)
print()
