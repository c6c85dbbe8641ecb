//! Tank Royale's bots and teams, and the seats of those that join by themselves.

use std::sync::Arc;

use super::Roster;
use crate::battle::{Entry, Member, Origin};
use crate::files::BadInput;
use crate::hosts::royale::{Bot, Folder, Lobby, Patience, Source};
use crate::rules::Field;

const GUEST: &str = "guest";

impl Roster {
    pub(super) fn royale_entry(&self, folder: &Arc<Folder>, origin: &Origin) -> Result<Entry, BadInput> {
        let member = |folder: Arc<Folder>, team, origin| {
            let source = Source::Folder { standing: self.trust.standing(&folder.path)?, folder, team };
            Ok::<_, BadInput>(Member::new(Arc::new(Bot::new(source, self.patience)), origin))
        };
        let error = |cause: &str| BadInput::in_file(&folder.path, cause);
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
                    // A leader's folder can be its team's too.
                    if !own.can_start() {
                        return Err(error(&format!("its member `{}` is a team", own.name())));
                    }
                    let origin = Origin { reference: own.path.to_string_lossy().into(), files: Vec::new() };
                    member(Arc::new(own), Some(folder.as_team()), origin)
                });
                members.collect::<Result<_, _>>()?
            }
        };
        Ok(Entry { name: folder.name(), reference: Some(origin.reference.clone()), colour: None, members })
    }

    /// A seat for whichever bot joins the lobby. At `breakpoints` it is waited for without limit.
    pub fn guest(&self, lobby: &Arc<Lobby>, breakpoints: bool) -> Entry {
        let patience = if breakpoints { Patience::ENDLESS } else { self.patience };
        let bot = Bot::new(Source::Guest(lobby.clone()), patience);
        Entry {
            name: GUEST.into(),
            reference: None,
            colour: None,
            members: vec![Member::new(Arc::new(bot), Origin::default())],
        }
    }
}
