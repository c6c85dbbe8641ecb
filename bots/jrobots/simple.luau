-- Jrobots: steps its scan a degree at a time until it sees something, fires there, and drives at it.

setColour("#c49a6c")

function main()
	local degrees = 0
	while true do
		local range = scan(degrees, 1)
		if range == 0 then
			degrees += 1
		else
			cannon(degrees, range)
			drive(degrees, 50) -- Any faster, and it could not turn.
			estimate(location():plus(Polar(range, degrees)))
			wait()
		end
	end
end
