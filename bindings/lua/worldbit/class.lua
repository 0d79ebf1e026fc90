-- The metatables of this package's objects.

---Makes the metatable of objects that have `methods`, and properties that are computed by `getters` and `setters`.
---@param name string
---@param methods table
---@param getters? table<string, fun(self: table): any>
---@param setters? table<string, fun(self: table, value: any)>
---@return metatable
return function(name, methods, getters, setters)
    local meta = { __name = "worldbit." .. name, __index = methods }
    function meta.__tostring(self)
        local label = rawget(self, "handle") or rawget(self, "name")
        return label and ("%s %s"):format(meta.__name, type(label) == "number" and ("%.0f"):format(label) or label)
            or meta.__name
    end
    function meta.__close(self)
        self:close()
    end
    if not getters then return meta end
    function meta.__index(self, key)
        local getter = getters[key]
        if getter then return getter(self) end
        return methods[key]
    end
    function meta.__newindex(self, key, value)
        if not getters[key] then return rawset(self, key, value) end
        if not (setters and setters[key]) then error(("%s.%s is read-only"):format(name:lower(), key), 2) end
        setters[key](self, value)
    end
    return meta
end
