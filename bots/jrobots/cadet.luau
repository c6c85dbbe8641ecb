-- Jrobots: every second it picks a heading by chance, takes a fix, and fires at the linear intercept.

-- It has much to learn: it drives into walls, fires at what is out of reach, and cannot tell a friend from an enemy.

setColour("#7bd88f")
parameter("lead", 1, { min = 0, max = 1, help = "How much of the enemy's velocity to allow for" })

local MISSILE_SPEED, RELOAD = 300, 1

-- Angles are in degrees, clockwise from east.
local bearing = 0

-- Where the first robot in a sweep is. A vector's `t` is its time.
local function takeFix(): Vector
	bearing -= 10
	local range = scan(bearing, 1)
	while range == 0 do
		bearing += 1
		range = scan(bearing, 1)
	end
	return location():plus(Polar(range, bearing, 0))
end

-- The seconds that a missile takes to meet a target at `offset` that keeps its velocity.
local function interceptTime(offset: Vector, course: Vector): number
	local across = offset.x * course.y - offset.y * course.x
	local root = math.sqrt(MISSILE_SPEED ^ 2 * offset:dot(offset) - across ^ 2)
	return (root + offset:dot(course)) / (MISSILE_SPEED ^ 2 - course:dot(course))
end

function main()
	local earlier = takeFix()
	while true do
		drive(rand(360), 50)
		wait(RELOAD)
		local fix = takeFix()
		local course = fix:minus(earlier):velocity():mult(params.lead)
		-- Nothing drives that fast, so the two fixes were of different robots.
		if course:mag() > 40 then
			course = JJVector()
		end
		local offset = fix:minus(location())
		cannon(offset:plus(course:mult(interceptTime(offset, course))))
		estimate(fix)
		earlier = fix
	end
end
