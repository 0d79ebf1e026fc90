-- Lists the public names of the Lua package, for test_names.py. Usage: list.lua SOURCE_FILE...
--
-- The module's fields come from the module. Methods, properties and options come from the annotated classes.
local function lines_of(path)
    local lines = {}
    for line in io.lines(path) do
        lines[#lines + 1] = line
    end
    return lines
end

-- A contract is a sentence above the function, and a type for each of its parameters.
local function print_function(name, lines, at)
    -- A last parameter `surplus` is there only to be refused.
    local parameters, comment = lines[at]:match("%((.-)%)"):gsub(",? ?surplus$", ""), ""
    while (lines[at - 1] or ""):find "^%-%-%-" do
        at, comment = at - 1, "\n" .. lines[at - 1] .. comment
    end
    local has_contract = comment:find "\n%-%-%-[^@]" ~= nil
    for parameter in parameters:gmatch "[^%s,]+" do
        has_contract = has_contract and comment:find("@param " .. parameter, 1, true) ~= nil
    end
    print(("%s(%s)%s"):format(name, parameters, has_contract and "" or " has no contract"))
end

for _, module in ipairs { "worldbit", "worldbit.physics" } do
    for key, value in pairs(require(module)) do
        local defined = type(value) == "function" and debug.getinfo(value, "S")
        if defined then
            print_function(module .. "." .. key, lines_of(defined.source:sub(2)), defined.linedefined)
        else
            print(module .. "." .. key)
        end
    end
end

for _, path in ipairs(arg) do
    local lines, class, classes = lines_of(path), nil, {}
    for at, line in ipairs(lines) do
        class = line:match "^%-%-%-@class (worldbit%.[%w.]+)" or line:find "^%-%-%-" and class or nil
        local field = class and line:match "^%-%-%-@field ([%w_]+)"
        local holder, method = line:match "^function (%w+):([%w_]+)%("
        if field then print(class .. "." .. field) end
        if holder and classes[holder] then print_function(classes[holder] .. ":" .. method, lines, at) end
        local named = class and lines[at + 1]:match "^local (%w+) ="
        if named then classes[named] = class end
    end
end
