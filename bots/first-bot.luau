-- Drives back and forth, looks all around, and fires at whatever it sees.

-- Each call waits until it is done. Angles are in degrees.
function run()
	while true do
		ahead(150)
		turnGunRight(360) -- The radar sits on the gun, and turns with it.
		back(150)
		turnGunRight(360)
	end
end

-- Called whenever the radar passes over a tank.
function onScannedRobot(enemy: Scan)
	fire(if enemy.distance < 200 then 3 else 1)
end
