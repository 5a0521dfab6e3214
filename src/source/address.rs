//! The address of a network camera, which may hold a password.

use std::fmt;

use anyhow::{Context, Result, ensure};
use url::Url;

/// An address as it was typed. `Display` leaves out everything that could be secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    scheme: String,
    /// `user:password`, or nothing.
    login: String,
    /// From the host onwards.
    place: String,
}

impl Address {
    /// `None` unless the text starts with a scheme such as `http://`.
    pub(super) fn new(text: &str) -> Option<Self> {
        let (scheme, rest) = text.trim().split_once("://")?;
        // People paste passwords unescaped, so the login runs to the last @ whatever it holds.
        let (login, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        (scheme.len() > 1 && scheme.chars().all(|letter| letter.is_ascii_alphanumeric())).then(|| Self {
            scheme: scheme.to_ascii_lowercase(),
            login: login.into(),
            place: place.into(),
        })
    }

    /// The whole address, with its login escaped. Never show it.
    pub(super) fn secret_url(&self) -> Result<Url> {
        let known = ["http", "https", "rtsp", "rtsps"].contains(&self.scheme.as_str());
        ensure!(known, "{self} is not a kind of stream that can be read. Use an address starting http:// or rtsp://");
        let complete = |mut url: Url| {
            url.host()?;
            let (user, password) = self.login.split_once(':').unwrap_or((&self.login, ""));
            url.set_username(user).ok()?;
            url.set_password(Some(password)).ok()?;
            Some(url)
        };
        let url = Url::parse(&format!("{}://{}", self.scheme, self.place)).ok().and_then(complete);
        // With no host to end it, a login cannot be told from the rest, so nothing is repeated.
        url.context("the stream's address is not complete. Write it like http://192.168.1.20:8080/video")
    }

    pub(super) fn into_secret(self) -> String {
        let at = if self.login.is_empty() { "" } else { "@" };
        format!("{}://{}{at}{}", self.scheme, self.login, self.place)
    }
}

impl fmt::Display for Address {
    /// Cameras also take passwords in the query, and a few in the path.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.place.split(['?', '#', '=']).next().unwrap_or_default();
        let more = if shown.len() < self.place.len() { "..." } else { "" };
        write!(formatter, "{}://{shown}{more}", self.scheme)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_a_password_wherever_it_is() {
        for (typed, shown) in [
            ("rtsp://ann:se/s#a@me@cam.local:554/live", "rtsp://cam.local:554/live"),
            ("http://cam.local/video.cgi?user=ann&pwd=sesame", "http://cam.local/video.cgi..."),
            ("rtsp://cam.local/user=ann_password=sesame.sdp", "rtsp://cam.local/user..."),
        ] {
            let address = Address::new(typed).unwrap();
            assert_eq!(address.to_string(), shown);
            assert_eq!(address.into_secret(), typed);
        }
    }
}
