//! Loading Tank Royale's bots and teams, and making entries for guests, which the user starts and connects.

use std::sync::Arc;

use super::BotLoader;
use crate::battle::{BattleEntry, BotReloadSource, EnteredBot};
use crate::files::InputError;
use crate::hosts::royale::{RoyaleBotFolder, RoyaleBotRecipe, RoyaleBotTimeouts, RoyaleLaunchMode, RoyaleLobby};
use crate::rules::Field;

const GUEST: &str = "guest";

impl BotLoader {
    pub(super) fn royale_entry(
        &self,
        folder: &Arc<RoyaleBotFolder>,
        origin: &BotReloadSource,
    ) -> Result<BattleEntry, InputError> {
        let member = |folder: Arc<RoyaleBotFolder>, team, origin| {
            let source = RoyaleLaunchMode::Folder { trust_status: self.trust.status_of(&folder.path)?, folder, team };
            Ok::<_, InputError>(EnteredBot::new(Arc::new(RoyaleBotRecipe::new(source, self.timeouts)), origin))
        };
        let error = |cause: &str| InputError::in_file(&folder.path, cause);
        let members = match folder.members() {
            None => vec![member(folder.clone(), None, origin.clone())?],
            Some(names) if !(1..=Field::MAX_TANKS).contains(&names.len()) => {
                return Err(error(&format!("`teamMembers` must list from 1 to {} bots", Field::MAX_TANKS)));
            }
            Some(names) => {
                let members = names.iter().map(|name| {
                    let own = folder.member(name).map_err(|cause| {
                        error(&format!("its member `{name}` must be a bot's folder beside this one: {cause}"))
                    })?;
                    // A team's folder can also hold its leader's code, so a member is refused only if it has none.
                    if !own.can_start() {
                        return Err(error(&format!("its member `{}` is a team", own.name())));
                    }
                    let origin = BotReloadSource { reference: own.path.to_string_lossy().into(), files: Vec::new() };
                    member(Arc::new(own), Some(folder.as_team()), origin)
                });
                members.collect::<Result<_, _>>()?
            }
        };
        Ok(BattleEntry { name: folder.name(), reference: Some(origin.reference.clone()), colour: None, members })
    }

    /// An entry for whichever bot joins the lobby. With `breakpoints`, the bot is waited for without limit.
    pub fn guest(&self, lobby: &Arc<RoyaleLobby>, breakpoints: bool) -> BattleEntry {
        let timeouts = if breakpoints { RoyaleBotTimeouts::ENDLESS } else { self.timeouts };
        let bot = RoyaleBotRecipe::new(RoyaleLaunchMode::Guest(lobby.clone()), timeouts);
        BattleEntry {
            name: GUEST.into(),
            reference: None,
            colour: None,
            members: vec![EnteredBot::new(Arc::new(bot), BotReloadSource::default())],
        }
    }
}
