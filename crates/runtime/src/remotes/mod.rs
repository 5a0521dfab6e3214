//! Phones as remotes. Each is a client of the session, whose screen is left where its page can fetch it at any time.

mod phone;
mod picture;
mod routes;
mod screen;
mod table;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use tokio::runtime::Handle;

use tablesight_core::geometry::Units;
use tablesight_frame::{Frame, Picture};
use tablesight_phones::{Link, Listen, Secret, Server, Site};
use tablesight_referee::{ClientId, Seating, Session};

use self::phone::{Phone, Phones};
use self::screen::Screen;
use self::table::TablePicture;
use crate::runner::Remote;

const USUAL_PORT: u16 = 7080;
const MOST_PHONES: usize = 16;
/// A press is far smaller.
const LARGEST_BODY_BYTES: usize = 16 << 10;

/// A toy's name and its portrait.
pub type NamedPortrait = (String, Picture);

#[derive(Clone, Debug, PartialEq)]
pub struct RemotesStatus {
    pub link: Link,
    pub phones: Vec<PhoneStatus>,
    pub shows_pictures: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PhoneStatus {
    pub client: ClientId,
    pub address: IpAddr,
    pub seating: Seating,
    /// Otherwise it is asleep or out of reach, and keeps its seat.
    pub is_connected: bool,
}

/// Dropping it shuts every phone out.
pub(crate) struct Remotes {
    server: Server,
    phones: Arc<Phones>,
}

impl Remotes {
    /// With no address, on the home network.
    pub fn open(address: Option<SocketAddr>, runner: Remote, runtime: &Handle) -> Result<Self> {
        let phones = Arc::new(Phones::default());
        let routes = routes::serving(phones.clone(), runner);
        let site = Site { secret: Secret::random(), certificate: None, largest_body: LARGEST_BODY_BYTES, routes };
        let server = Server::start(address.map_or(Listen::AtHome(USUAL_PORT), Listen::At), site, runtime)?;
        Ok(Self { server, phones })
    }

    pub fn status(&self, session: &Session) -> RemotesStatus {
        let status = |phone: &Arc<Phone>| PhoneStatus {
            client: phone.client,
            address: phone.address,
            seating: session.seating(phone.client),
            is_connected: phone.is_connected(),
        };
        RemotesStatus {
            link: self.server.link().clone(),
            phones: self.phones.all().iter().map(status).collect(),
            shows_pictures: self.phones.portraits().is_some(),
        }
    }

    /// With `None`, no phone is sent anything that came from the camera.
    pub fn show_pictures(&self, portraits: Option<Vec<NamedPortrait>>) {
        self.phones.set_portraits(portraits);
    }

    /// `None` if there is no room, even without those that have gone away and hold no seat.
    fn admit(&self, address: IpAddr, session: &mut Session) -> Option<Arc<Phone>> {
        let phones = self.phones.all();
        if phones.len() >= MOST_PHONES {
            let has_seat = |phone: &Phone| matches!(session.seating(phone.client), Seating::Seat(_));
            let gone = phones.iter().find(|phone| !phone.is_connected() && !has_seat(phone))?;
            self.phones.remove(gone.client);
            session.dismiss(gone.client);
        }
        Some(self.phones.add(Phone::new(session.join_to_watch(), address)))
    }

    /// `frame` is the camera's latest, if it may be shown to anyone.
    pub fn publish(&self, session: &Session, frame: Option<&Frame>, units: Units) {
        let portraits = self.phones.portraits();
        let picture = frame.filter(|_| portraits.is_some()).map(|frame| &frame.picture);
        for phone in self.phones.all() {
            let table = session.play_view(phone.client).and_then(|view| TablePicture::of(view, picture, units));
            let portraits = portraits.as_deref().unwrap_or_default();
            phone.show(Screen::of(session, phone.client, table.as_ref(), portraits), table);
        }
    }
}
