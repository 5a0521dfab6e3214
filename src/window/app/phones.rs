//! Lets phones in, and shuts them out.

use anyhow::Result;

use tablesight_camera::Source;
use tablesight_phones::Link;
use tablesight_runtime::runner::Runner;

use super::App;
use crate::window::command::PhoneCommand;
use crate::window::message::Message;

impl App {
    pub(super) fn apply_to_phones(&mut self, command: PhoneCommand) -> Result<()> {
        match command {
            PhoneCommand::Invite => {
                if self.model.remotes.is_none() {
                    let address = self.phones.remotes_address;
                    let remotes = self.ask(move |runner| runner.open_remotes(address))??;
                    (self.phones.tell_of_remotes)(&remotes.link);
                }
                self.model.shows_phones = true;
            }
            PhoneCommand::ShowCodes(is_shown) => self.model.shows_phones = is_shown,
            PhoneCommand::ShowPictures(is_allowed) => {
                let portraits = is_allowed.then(|| self.model.toy_box.portraits().collect());
                self.ask(move |runner| runner.show_remotes_pictures(portraits))?;
            }
            PhoneCommand::FreeSeat(client) => self.ask(move |runner| runner.free_seat(client))?,
            PhoneCommand::ShutOut => {
                self.ask(Runner::close_remotes)?;
                self.phones.camera.change_secret();
                self.model.shows_phones = false;
                // The game still needs a camera, so that comes back with a new code.
                if self.model.feed.as_ref().is_some_and(|feed| feed.source == Source::Phone) {
                    self.open(Source::Phone)?;
                }
                self.model.message =
                    Some(Message::News("Every phone is shut out. The old codes no longer work.".into()));
            }
        }
        Ok(())
    }

    /// Shows the camera's code until its first picture.
    pub(super) fn follow_phone_camera(&mut self, was_awaited: Option<Link>) {
        match (self.model.awaited_phone(), was_awaited) {
            (Some(link), earlier) if Some(link) != earlier.as_ref() => {
                (self.phones.tell_of_camera)(link);
                self.model.shows_phones = true;
            }
            (None, Some(_)) => self.model.shows_phones &= self.model.remotes.is_some(),
            _ => {}
        }
    }
}
