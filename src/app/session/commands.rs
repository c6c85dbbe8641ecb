//! Everything that the user can ask of the battle on show, and the one system that does it.

use bevy::prelude::*;

use super::{PauseCondition, PlayState, Session};
use crate::app::Phase;
use crate::app::shown::ShownBattle;
use crate::audit::HitAnalysis;
use crate::battle::{BattleEdit, EnteredBot};
use crate::bot::memory::MemoryRequest;
use crate::bot::{HumanInput, InputEvent, ParameterValue, TankId};
use crate::engine::TankChange;
use crate::frame::RoundAndTurn;

pub fn plugin(app: &mut App) {
    app.add_message::<BattleCommand>()
        .add_systems(PostUpdate, apply_commands.in_set(Phase::Apply).run_if(resource_exists::<ShownBattle>));
}

/// A request from a panel, a key or a saved file. It is applied after the panels have run, before the arena is drawn.
#[derive(Message, Clone)]
pub enum BattleCommand {
    TogglePause,
    Pause,
    /// Plays exactly one turn if the battle is paused, and otherwise pauses it.
    Step,
    StepBack,
    /// Pauses at a recorded moment, or at the round's last recorded turn if the moment is past that.
    Seek(RoundAndTurn),
    SeekLatest,
    SkipRound,
    /// Plays the same seed from round 1, with the sliders where they are.
    Restart,
    /// Plays on from the playhead with the pending changes, and keeps the old run as a ghost.
    Rerun,
    HideGhost,
    /// Opens a what-if at the playhead, or closes the one that is open.
    ToggleWhatIf,
    /// Sets all that the what-if changes about one tank. If none is open at the playhead, this opens one.
    ChangeTank(TankChange),
    /// Plays on from the what-if's moment with its changes.
    PlayWhatIf,
    PauseWhen(PauseCondition, bool),
    /// Shows the battle as this tank sees it.
    Choose(TankId),
    ChooseNext,
    /// Goes back to the shot that hit this tank, to explain it.
    ExplainHit(TankId, HitAnalysis),
    StopExplaining,
    /// Opens or closes the panel that shows a Java robot's memory.
    ToggleMemory,
    /// Sets what is unfolded, pinned and corrected in the chosen robot's memory.
    Inspect(MemoryRequest),
    /// Changes a parameter of the chosen tank, by its path.
    Tune(String, ParameterValue),
    /// Puts the chosen tank back to what its file says.
    ResetTuning,
    /// Makes a tank into the bot that its file now describes.
    Reload(TankId, EnteredBot),
    /// Passes the user's keys and mouse to the tank that they drive.
    Drive(HumanInput),
    /// Passes a press, a release or a movement to the robots that have handlers for it.
    Input(InputEvent),
}

fn apply_commands(mut session: Session, mut commands: MessageReader<BattleCommand>) {
    for command in commands.read().cloned() {
        match command {
            BattleCommand::Pause if session.playhead.state != PlayState::Playing => {}
            BattleCommand::TogglePause if session.has_unplayed_what_if() => session.play_what_if(),
            BattleCommand::Step if session.has_unplayed_what_if() => session.step_what_if(),
            BattleCommand::Step if session.playhead.state == PlayState::Paused => session.grant_turn(),
            BattleCommand::TogglePause | BattleCommand::Pause | BattleCommand::Step => session.toggle_pause(),
            BattleCommand::StepBack => session.step_back(),
            BattleCommand::Seek(moment) => session.seek(moment),
            BattleCommand::SeekLatest => session.seek_latest(),
            BattleCommand::SkipRound => session.skip_round(),
            BattleCommand::Restart => session.restart(),
            BattleCommand::Rerun => session.rerun(),
            BattleCommand::HideGhost => session.shown.ghost = None,
            BattleCommand::ToggleWhatIf if session.shown.what_if.is_some() => session.shown.what_if = None,
            BattleCommand::ToggleWhatIf => drop(session.open_what_if()),
            BattleCommand::ChangeTank(change) => session.change_tank(change),
            BattleCommand::PlayWhatIf => session.play_what_if(),
            BattleCommand::PauseWhen(alert, true) => drop(session.playhead.pause_when.insert(alert)),
            BattleCommand::PauseWhen(alert, false) => drop(session.playhead.pause_when.remove(&alert)),
            BattleCommand::Choose(tank) => session.shown.chosen = tank,
            BattleCommand::ChooseNext => {
                session.shown.chosen = (session.shown.chosen + 1) % session.shown.frame.tanks.len()
            }
            BattleCommand::ExplainHit(victim, hit) => session.explain_hit(victim, hit),
            BattleCommand::StopExplaining => session.shown.explained_hit = None,
            BattleCommand::ToggleMemory => session.shown.memory.is_open ^= true,
            BattleCommand::Inspect(request) => session.change_inspection(request),
            BattleCommand::Tune(path, value) => session.tune(&path, value),
            BattleCommand::ResetTuning => session.reset_tuning(),
            BattleCommand::Reload(tank, member) => session.reload(tank, member),
            BattleCommand::Drive(controls) => session.drive(BattleEdit::Control(controls)),
            BattleCommand::Input(event) => session.drive(BattleEdit::Input(event)),
        }
    }
    session.refresh();
}
