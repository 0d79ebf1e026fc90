-- Runs an example, and fails unless it prints what its closing `-- Output:` comment says.
local file = assert(io.open(arg[1], "rb"))
local wanted = assert(file:read("*a"):gsub("\r", ""):match "\n%-%- Output:\n(.*)$", "it has no Output comment")
file:close()
wanted = ("\n" .. wanted):gsub("\n%-%- ?", "\n"):sub(2)

local lines = {}
local function capture(...)
    local parts = {}
    for i = 1, select("#", ...) do
        parts[i] = tostring((select(i, ...)))
    end
    lines[#lines + 1] = table.concat(parts, " ") .. "\n"
end
assert(loadfile(arg[1], "t", setmetatable({ print = capture }, { __index = _G })))()

local printed = table.concat(lines)
if printed ~= wanted then error(("%s printed\n%sbut its comment says\n%s"):format(arg[1], printed, wanted), 0) end
