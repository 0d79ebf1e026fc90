-- Programs that end untidily: by Ctrl-C, or by an exit in the middle of something.
local wb = require "worldbit"
local suite = require "suite"
local test, equal = suite.test, suite.equal

-- Runs a program in an interpreter of its own, and gives what it printed and its exit status. Such a program cannot
-- free all that it has, so the sanitizer must not look for leaks.
local function run(source, ...)
    local command = ('ASAN_OPTIONS=detect_leaks=0 "%s" "%s" %s; echo " $?"'):format(
        arg[-1],
        suite.file(source),
        table.concat({ ... }, " ")
    )
    local child = assert(io.popen(command))
    local printed = child:read "*a"
    child:close()
    return printed
end

-- Ctrl-C in the interpreter is an error that a hook raises, between any two instructions.
local INTERRUPTED = [[
    local wb = require "worldbit"
    if jit then jit.off() end

    local function is_interrupted_after(instructions, body)
        local done, failure = pcall(function()
            debug.sethook(function()
                debug.sethook()
                error("interrupted!", 0)
            end, "", instructions)
            body()
            debug.sethook()
        end)
        assert(done or failure:find "interrupted!", failure)
        return not done
    end

    local app = wb.app {}
    local assets, entity = app:resource(wb.Assets), app.world:spawn()
    for _, body in ipairs {
        function() app.world:attach(entity, {}) end,
        function() assets:add_loader(".map", print) end,
    } do
        body()
        local instructions = 1
        while is_interrupted_after(instructions, body) do
            instructions = instructions + 1
        end
        assert(instructions > 20)
    end
    assert(is_interrupted_after(300, function() app:step(2 ^ 31) end))
    app.world:validate()
    app:close()
    io.write "whole"
]]

test("an interrupt frees no callback twice, and ends a long run", function() equal(run(INTERRUPTED), "whole 0\n") end)

local EXITING = [[
    local wb, sample = require "worldbit", require "sample"
    local level, place = ...
    local app = wb.app { sample }
    local folder, name = level:match "^(.*)/(.*)$"
    app:resource(wb.Assets):add_root(folder)
    app:add_level("next", level)
    app.world:spawn(sample.Position)

    local function leave()
        app:resource(wb.Assets):load_in_background(name)
        for _, p in app.world:query(wb.mut(sample.Position)):each() do
            p.x = 1
            io.write "left"
            os.exit(0, true)
        end
    end

    if place == "system" then app:add_system(wb.Update, "leave", leave) end
    if place == "observer" then app.world:observe(wb.OnAdd, sample.Enemy, leave) end
    app:travel("next", { seamless = true })
    app.world:spawn(sample.Enemy)
    app:update(0)
    coroutine.wrap(leave)()
]]

test("a program may exit from a callback, with a load and a travel under way", function()
    local world = wb.world { require "sample" }
    world:spawn "Position"
    local level = suite.file(world:save())
    for _, place in ipairs { "system", "observer", "coroutine" } do
        equal(run(EXITING, level, place), "left 0\n")
    end
end)
