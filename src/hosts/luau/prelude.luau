--!strict
-- The code that every game's runtime shares. Each runtime file is given `native` and the `host` table returned here,
-- and adds the script's functions to `host.api`. Each runtime must define `host.installGlobals` and `host.isRunning`.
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

-- Checks a call's number, and logs the script's line if it is NaN. The engine copes with NaN, but cannot name the line.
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

-- Defines each of the original game's calls that is missing here, as an error that says what to use instead.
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
