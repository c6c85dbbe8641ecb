-- Drives in circles and fires at what it passes, as Robocode's sample.SpinBot does.
function run()
	setMaxVelocity(5)
	while true do
		setTurnRight(360)
		ahead(400)
	end
end

function onScannedRobot()
	fire(3)
end
