-- Drives and fires by chance. Each value of `stream` is the same bot with other luck.
parameter("stream", 0, { min = 0, max = 100, whole = true })

function run()
	for _ = 1, params.stream do
		math.random()
	end
	while true do
		setTurnRight(math.random(-90, 90))
		setTurnGunRight(360)
		ahead(math.random(-200, 200))
	end
end

function onScannedRobot()
	setFire(1 + 2 * math.random())
end
