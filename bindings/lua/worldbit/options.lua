-- Checking what users pass: tables of options, words that stand for constants, and functions.
local fail = require("worldbit.errors").fail

local options = {}

local function listed(set)
    local names = {}
    for name in pairs(set) do
        names[#names + 1] = name
    end
    table.sort(names)
    return table.concat(names, ", ")
end

---Makes a check for the named items of a table. It returns the table, or an empty one for nil.
---@param what string
---@param names string separated by spaces
---@return fun(given: table?): table
function options.checker(what, names)
    local known = {}
    for name in names:gmatch "%S+" do
        known[name] = true
    end
    return function(given)
        if given == nil then return {} end
        if type(given) ~= "table" then fail("ARGUMENT", "expected a table for %s, got %s", what, type(given)) end
        for key in pairs(given) do
            if type(key) ~= "number" and not known[key] then
                fail("ARGUMENT", "%s has no option %s: it has %s", what, tostring(key), listed(known))
            end
        end
        return given
    end
end

---Makes a function from words to constants, and a table from constants to words.
---@param what string
---@param constants table<string, integer>
---@return fun(word: string?, default: string?): integer
---@return table<integer, string>
function options.words(what, constants)
    local words = {}
    for word, constant in pairs(constants) do
        words[constant] = word
    end
    return function(word, default)
        return constants[word == nil and default or word]
            or fail("ARGUMENT", "%s is not %s: use one of %s", tostring(word), what, listed(constants))
    end,
        words
end

---The last position of a list that may have holes, where a variable was nil.
---@param given table
---@return integer
function options.last_position(given)
    local last = 0
    for key in pairs(given) do
        last = type(key) == "number" and math.max(last, key) or last
    end
    return last
end

---The sum of the flags whose options are true.
---@param given table
---@param flags table<string, integer>
---@return integer
function options.flags(given, flags)
    local sum = 0
    for name, flag in pairs(flags) do
        if given[name] then sum = sum + flag end
    end
    return sum
end

---@param flags integer
---@param flag integer
---@return boolean
function options.has(flags, flag)
    return flags % (2 * flag) >= flag
end

---@param value any a function, or something that can be called
---@param what string
---@return function
function options.callable(value, what)
    local meta = type(value) ~= "function" and getmetatable(value)
    if type(value) == "function" or type(meta) == "table" and meta.__call then return value end
    return fail("ARGUMENT", "expected a function for %s, got %s", what, type(value))
end

---@param value any
---@param what string
---@return function?
function options.optional_callable(value, what)
    return value ~= nil and options.callable(value, what) or nil
end

return options
