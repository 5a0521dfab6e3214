//! Where to listen for phones, and telling people what to open on them.

use std::io::IsTerminal;
use std::net::SocketAddr;

use tablesight_camera::{PhoneCamera, Source};
use tablesight_phones::{IF_UNREACHABLE, Link};
use tablesight_runtime::settings::Store;

#[derive(clap::Args, Default)]
pub struct ListenFlag {
    /// Where to listen for phones. Port 0 is any [default: this computer's address on the home network]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
}

impl ListenFlag {
    pub fn camera(&self) -> PhoneCamera {
        camera_at(self.listen)
    }

    /// The camera, and where remotes come. One has the port and the other the next, unless any will do.
    pub fn camera_and_remotes(&self, source: Option<&Source>, has_remotes: bool) -> (PhoneCamera, Option<SocketAddr>) {
        let next = self.listen.map(|address| match address.port() {
            0 => address,
            port => SocketAddr::new(address.ip(), port.wrapping_add(1)),
        });
        if has_remotes && source != Some(&Source::Phone) {
            (camera_at(next), self.listen)
        } else {
            (self.camera(), next)
        }
    }
}

fn camera_at(address: Option<SocketAddr>) -> PhoneCamera {
    PhoneCamera::new(address, Store::standard().ok().map(|store| store.folder().into()))
}

pub fn invite_camera(link: &Link) {
    invite("Open this on the phone that is to be the camera, and go on past the warning about its certificate:", link);
}

pub fn invite_remotes(link: &Link) {
    invite("Open this on each phone that is to be a remote:", link);
}

fn invite(words: &str, link: &Link) {
    if std::io::stderr().is_terminal() {
        // Black on white, whatever the terminal's own colours.
        link.code_as_text().lines().for_each(|line| eprintln!("\x1b[30;107m{line}\x1b[0m"));
    }
    eprintln!("{words}\n{}\n{IF_UNREACHABLE}", link.reveal());
}
