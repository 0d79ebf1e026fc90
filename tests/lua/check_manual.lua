-- Runs the Lua samples of a page of the manual, as one program with the page's line numbers.
local code, inside = {}, false
for line in io.lines(arg[1]) do
    inside = inside and not line:find "^```"
    code[#code + 1] = inside and line or ""
    inside = inside or line:find "^```lua" ~= nil
end
code = table.concat(code, "\n")
assert(code:find "assert", "the page has no samples")
assert(load(code, "@" .. arg[1]))()
