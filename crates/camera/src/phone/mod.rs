//! A phone's browser as the camera. Its page posts one JPEG at a time, and is told how to aim.

mod clock;
mod intake;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::runtime::Handle;

use tablesight_phones::{Certificate, Listen, Secret, Server, Site};

use self::intake::Intake;
use crate::Frames;

/// Some browsers remember a warning that was tapped through by its port too.
const USUAL_PORT: u16 = 7443;
const LARGEST_FRAME_BYTES: usize = 8 << 20;

/// Where a phone finds the camera's page. Clones share it, so that a phone that is hanging over the table carries on
/// when the source is opened again.
#[derive(Clone, Debug)]
pub struct PhoneCamera {
    listen: Arc<Mutex<Listen>>,
    secret: Secret,
    /// Where the certificate is kept.
    folder: Option<PathBuf>,
}

impl PhoneCamera {
    /// With no address, on the home network.
    pub fn new(address: Option<SocketAddr>, folder: Option<PathBuf>) -> Self {
        let listen = address.map_or(Listen::AtHome(USUAL_PORT), Listen::At);
        Self { listen: Arc::new(listen.into()), secret: Secret::random(), folder }
    }

    /// From the next opening on, no earlier address works.
    pub fn change_secret(&mut self) {
        self.secret = Secret::random();
    }
}

impl Default for PhoneCamera {
    fn default() -> Self {
        Self::new(None, None)
    }
}

/// How well the camera sees the table, for whoever is hanging it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Aim {
    /// Which cards have been found.
    pub corners: [bool; 4],
    pub height: Option<Height>,
    pub words: String,
    pub is_right: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Height {
    Higher,
    Lower,
}

pub fn open(camera: &PhoneCamera) -> Result<Frames> {
    let (feed, frames) = Frames::live("phone");
    let site = Site {
        secret: camera.secret.clone(),
        certificate: Some(Certificate::kept_in(camera.folder.as_deref())?),
        largest_body: LARGEST_FRAME_BYTES,
        routes: Intake::start(feed),
    };
    let mut listen = camera.listen.lock();
    let server = Server::start(*listen, site, &Handle::current())?;
    *listen = listen.settled_at(server.port());
    Ok(frames.served_by(server))
}
