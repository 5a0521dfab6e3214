//! Where to listen, and the address by which a phone finds that place.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result};

/// How the names of interfaces that lead to containers, virtual machines and tunnels begin.
const NOT_THE_HOME_NETWORK: [&str; 10] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "bridge"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// On the home network, at this port if it is free.
    AtHome(u16),
    /// Port 0 is any.
    At(SocketAddr),
}

impl Listen {
    /// Gives the address to tell phones as well.
    pub(crate) fn bind(self) -> Result<(TcpListener, SocketAddr)> {
        let listener = match self {
            Self::At(address) => TcpListener::bind(address)
                .with_context(|| format!("cannot listen at {address}. Give --listen another address or port"))?,
            Self::AtHome(port) => {
                let home = home_address()?;
                let bound = match TcpListener::bind((home, port)) {
                    Err(error) if error.kind() == ErrorKind::AddrInUse => TcpListener::bind((home, 0)),
                    bound => bound,
                };
                bound.with_context(|| format!("cannot listen at {home}. Choose another address with --listen"))?
            }
        };
        listener.set_nonblocking(true)?;
        let mut told = listener.local_addr()?;
        if told.ip().is_unspecified() {
            told.set_ip(home_address().unwrap_or(Ipv4Addr::LOCALHOST).into());
        }
        Ok((listener, told))
    }

    /// The same place once it has been given a port, so that a phone finds it again.
    pub fn settled_at(self, port: u16) -> Self {
        match self {
            Self::AtHome(_) => Self::AtHome(port),
            Self::At(address) => Self::At(SocketAddr::new(address.ip(), port)),
        }
    }
}

fn home_address() -> Result<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().context("this computer's networks cannot be listed. Use --listen")?;
    let running = interfaces.iter().filter(|interface| interface.is_oper_up());
    likeliest_home(running.map(|interface| (interface.name.as_str(), interface.ip())))
        .context("this computer is on no home network. Join the phone's Wi-Fi, or choose an address with --listen")
}

/// Never a public address, which the whole internet could reach.
pub(crate) fn likeliest_home<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Option<Ipv4Addr> {
    let is_real = |name: &str| !NOT_THE_HOME_NETWORK.iter().any(|start| name.to_lowercase().starts_with(start));
    let private = interfaces.filter_map(|(name, address)| match address {
        IpAddr::V4(address) if address.is_private() && is_real(name) => Some(address),
        _ => None,
    });
    private.min_by_key(|address| address.octets()[0] != 192)
}
