-- Fails if the generated layer lacks a public function. Its names come on standard input, one a line.
local C = require("worldbit.native").abi

local count, missing = 0, {}
for name in io.lines() do
    count = count + 1
    if type(C[name]) ~= "function" then missing[#missing + 1] = name end
end
assert(count > 0, "no names were given")
if missing[1] then
    print("the generated Lua layer lacks " .. table.concat(missing, ", "))
    os.exit(1, true)
end
print(("the generated Lua layer has all %d public functions"):format(count))
