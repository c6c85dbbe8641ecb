--!strict
-- What the runtimes of all rule sets share. Each of their files is given `native` and the table that this returns,
-- and adds a script's calls to its `api`. Between them they define `installGlobals`, and `isRunning` for use here.
--
-- Errors are raised at level 0. The host adds the script's own file and line.

type Record = { [string]: any }

local native: Record = ...

local api: Record = {}
local params: Record = {}
local host: Record = { api = api, params = params }

local function number(value: unknown, call: string): number
	if type(value) ~= "number" then
		error(`\`{call}\` takes a number, not {if value == nil then "nil" else "a " .. type(value)}`, 0)
	end
	return value
end

local frameAt = debug.info

-- The engine copes with a NaN, but only here is it known where that came from.
local function amountFor(call: string, value: unknown): number
	if value ~= value then
		local level = 1
		while frameAt(level, "s") == frameAt(1, "s") do
			level += 1
		end
		local file, line = frameAt(level, "sl")
		native.complain(`{file}:{line}: \`{call}\` was given NaN`)
	end
	return number(value, call)
end

host.number, host.amountFor = number, amountFor

function host.declaring(call: string)
	if host.isRunning() then
		error(`\`{call}\` belongs at the top of the file, outside any function`, 0)
	end
end

-- Makes each of the original game's calls that has another form here say so.
function host.signpost(elsewhere: { [string]: string })
	for call, instead in elsewhere do
		api[call] = function()
			error(`there is no \`{call}\`; use \`{instead}\``, 0)
		end
	end
end

setmetatable(params, {
	__index = function(_: unknown, name: unknown)
		error(`there is no parameter \`{name}\`; declare it with \`parameter\``, 0)
	end,
})

function api.parameter(name: string, default: unknown, options: Record?)
	host.declaring("parameter")
	native.declare(name, default, options or {})
	if rawget(params, name) == nil then
		params[name] = default
	end
end

function api.setColour(colour: string)
	host.declaring("setColour")
	native.colour(colour)
end

return host
