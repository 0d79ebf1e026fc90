-- What the modules that `worldbit wrap` writes are built on: a plugin's type, as its descriptor had it.
local fields = require "worldbit.fields"
local values = require "worldbit.values"

---@param given table the descriptor's members, and then its fields or its enumerators
---@return any type
return function(given)
    local about = { wrapped = true, fields = {}, former = given.was }
    for _, key in ipairs { "name", "category", "size", "capacity" } do
        about[key] = given[key]
    end
    about.flags, about.version = given.flags or 0, given.version or 0
    about.default = (given.default or "") .. ("\0"):rep(given.size - #(given.default or ""))
    about.enumerators = given.underlying and {}
    for i, one in ipairs(given) do
        if given.underlying then
            about.enumerators[i] = { name = one[1], value = one[2] }
        else
            local field = { name = one[1], type = fields.scalars[one[2]] or one[2], offset = one.offset }
            field.count, field.list, field.text, field.former = one.count or 0, one.list or false, one.text, one.was
            about.fields[i] = field
        end
    end
    about.scalar = given.underlying and values.about(fields.scalars[given.underlying]).scalar
    about.align = given.underlying and given.size or fields.alignment(about.fields)
    fields.declared[about.name] = values.new_type(about)
    return fields.declared[about.name]
end
