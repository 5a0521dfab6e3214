//! Where an address leads.

use url::Url;

use super::ended::Ended;

pub const MOST_REDIRECTS: usize = 8;

/// Where a redirect leads. It may add encryption but never drop it, and brings no login of its own.
pub fn redirected(from: &Url, location: Option<&str>) -> Result<Url, Ended> {
    let mut to = location.and_then(|location| from.join(location).ok()).ok_or(Ended::BadRedirect)?;
    let is_safe = to.scheme() == from.scheme() || to.scheme().strip_suffix('s') == Some(from.scheme());
    if !is_safe || to.set_username("").and(to.set_password(None)).is_err() {
        return Err(Ended::BadRedirect);
    }
    Ok(to)
}

/// The host, with no brackets round an IPv6 address, and the port.
pub fn server_of(url: &Url) -> (&str, u16) {
    let port = url.port_or_known_default().unwrap_or(if url.scheme() == "rtsps" { 322 } else { 554 });
    (url.host_str().unwrap_or_default().trim_matches(['[', ']']), port)
}
