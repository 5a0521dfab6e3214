//! Lets phones in as remotes, and keeps their screens up to date.

use std::net::SocketAddr;

use anyhow::Result;

use tablesight_core::geometry::Units;
use tablesight_referee::{ClientId, Seating, Session};

use super::Runner;
use crate::remotes::{NamedPortrait, Remotes, RemotesStatus};
use crate::runner::Tuning;

impl Runner {
    /// Begins to listen, unless it already does. With no address, on the home network.
    pub fn open_remotes(&mut self, address: Option<SocketAddr>) -> Result<RemotesStatus> {
        let remotes = match self.remotes.take() {
            Some(remotes) => remotes,
            None => Remotes::open(address, self.remote(), &self.handle)?,
        };
        self.changes += 1;
        Ok(self.remotes.insert(remotes).status(&self.session))
    }

    /// Shuts every remote out. Their address never works again.
    pub fn close_remotes(&mut self) {
        for phone in self.remotes_status().into_iter().flat_map(|status| status.phones) {
            self.session.dismiss(phone.client);
        }
        self.remotes = None;
        self.changes += 1;
    }

    /// `None` unless it is listening.
    pub fn remotes_status(&self) -> Option<RemotesStatus> {
        self.remotes.as_ref().map(|remotes| remotes.status(&self.session))
    }

    /// With these portraits, remotes may have the camera's picture too. With `None` they have neither.
    pub fn show_remotes_pictures(&mut self, portraits: Option<Vec<NamedPortrait>>) {
        self.change_remotes(|remotes, _| remotes.show_pictures(portraits));
    }

    /// For a phone that has gone flat or gone home.
    pub fn free_seat(&mut self, client: ClientId) {
        self.change_remotes(|remotes, session| {
            if remotes.status(session).phones.iter().any(|phone| phone.client == client) {
                session.sit(client, Seating::Watching).expect("anyone may watch");
            }
        });
    }

    pub(crate) fn remotes(&self) -> Option<&Remotes> {
        self.remotes.as_ref()
    }

    pub(crate) fn change_remotes<T>(&mut self, change: impl FnOnce(&Remotes, &mut Session) -> T) -> Option<T> {
        let outcome = change(self.remotes.as_ref()?, &mut self.session);
        self.changes += 1;
        self.publish_to_remotes();
        Some(outcome)
    }

    pub(super) fn publish_to_remotes(&mut self) {
        let Some(remotes) = self.remotes.as_ref().filter(|_| self.published != self.changes) else { return };
        self.published = self.changes;
        let is_working = self.source.as_ref().is_some_and(|source| source.trouble.is_none());
        let shows_table = self.session.observation().table_in_view && self.view().is_some_and(|view| !view.frozen);
        let units = match &self.config.tuning {
            Tuning::Saved(vision) => vision.settings.units,
            Tuning::Logged(_) => Units::default(),
        };
        remotes.publish(&self.session, self.latest.as_ref().filter(|_| is_working && shows_table), units);
    }
}
