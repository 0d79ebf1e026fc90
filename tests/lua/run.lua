-- Runs test files. Usage: run.lua [--stress] FILE... [PART_OF_A_TEST_NAME]
--
-- With --stress the collector runs all the time, which finds memory that nothing keeps alive.
local suite = require "suite"

local filter
for _, argument in ipairs(arg) do
    if argument == "--stress" then
        collectgarbage("setpause", 1)
        collectgarbage("setstepmul", 1000)
        -- With no pause at all, Lua 5.4 collects everything at each allocation.
        if not jit then collectgarbage("incremental", 108, 1000) end
        suite.stressed = true
    elseif argument:find "%.lua$" then
        dofile(argument)
    else
        filter = argument
    end
end

local ran, failed = suite.run(filter)
print(("%s: %d tests, %d failed"):format(jit and jit.version or _VERSION, ran, failed))
os.exit(ran > 0 and failed == 0, true)
