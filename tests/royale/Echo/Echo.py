"""A droid that answers whoever calls, and nobody else."""

from robocode_tank_royale.bot_api import Bot
from robocode_tank_royale.bot_api.droid_abc import DroidABC


class Echo(Bot, DroidABC):
    def run(self):
        while self.running:
            self.go()

    def on_team_message(self, event):
        self.send_team_message(event.sender_id, f"{event.message} heard with {self.energy:.0f} energy")


Echo().start()
