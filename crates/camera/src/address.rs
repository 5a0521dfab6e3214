//! The address of a network camera, which may hold a password.

use std::fmt;
use std::net::Ipv4Addr;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use url::{Host, Url};

use crate::is_picture_name;

/// With those of pictures, the endings that make `12:30@home.mp4` a file's name even before the file exists.
const FILE_ENDINGS: [&str; 20] = [
    "mp4", "m4v", "mov", "mkv", "avi", "webm", "heic", "avif", "rec", "pdf", "toml", "yml", "yaml", "xml", "json",
    "csv", "tsv", "txt", "xlsx", "ods",
];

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
    /// `None` if the text is more likely a file's name. Camera apps often show their address without `http://`.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some((scheme, rest)) = split_scheme(text) {
            return Some(Self::with_scheme(scheme, rest));
        }
        let address = Self::with_scheme("http", text);
        let (host, path) = split_host(&address.place);
        let names_a_server = host_and_port(host).is_some_and(|(name, port)| {
            name.parse::<Ipv4Addr>().is_ok() || is_plainly_a_host(name) && (port.is_some() || path.contains('='))
        });
        let has_password = address.login.contains(':') || has_query_value(text);
        ((names_a_server || has_password) && !is_file_name(text)).then_some(address)
    }

    fn with_scheme(scheme: &str, rest: &str) -> Self {
        let (login, place) = split_login(rest);
        Self { scheme: scheme.to_ascii_lowercase(), login: login.into(), place: place.into() }
    }

    /// The text as it is, unless it is an address with something to hide.
    pub fn without_password(text: &str) -> String {
        match Self::new(text) {
            Some(address) if !address.to_string().ends_with(&address.place) || !address.login.is_empty() => {
                address.to_string()
            }
            _ => text.into(),
        }
    }

    /// Half-typed text, with a dot for each letter that is, or may turn out to be, part of a password.
    pub fn masked(text: &str) -> String {
        let rest = match split_scheme(text.trim_start()) {
            Some((_, rest)) => rest,
            None if is_file_name(text.trim()) => return text.into(),
            None => text,
        };
        let password = password_so_far(rest);
        let mut masked = text[..text.len() - rest.len()].to_owned();
        let mut in_value = false;
        for (at, letter) in rest.char_indices() {
            // An `&` that no `name=` follows may be part of the value.
            in_value &= !(letter == '&' && rest[at..].contains('='));
            masked.push(if in_value || password.contains(&at) { '•' } else { letter });
            in_value |= letter == '=' && at >= password.end;
        }
        masked
    }

    /// The address without its login. Never show it: its query may hold a password too.
    pub(super) fn secret_url(&self) -> Result<Url> {
        let known = ["http", "https", "rtsp", "rtsps"].contains(&self.scheme.as_str());
        ensure!(known, "{self} is not a kind of stream that can be read. Use an address starting http:// or rtsp://");
        let url = Url::parse(&format!("{}://{}", self.scheme, self.place)).ok().filter(Url::has_host);
        url.context("the stream's address is not complete. Write it like http://192.168.1.20:8080/video")
    }

    /// The name and the password, with any percent-escapes that they were typed with.
    pub(super) fn secret_login(&self) -> Option<(&str, &str)> {
        (!self.login.is_empty()).then(|| self.login.split_once(':').unwrap_or((&self.login, "")))
    }

    pub(super) fn into_secret(self) -> String {
        let at = if self.login.is_empty() { "" } else { "@" };
        format!("{}://{}{at}{}", self.scheme, self.login, self.place)
    }
}

impl fmt::Display for Address {
    /// Cameras also take passwords in the query, and a few in the path.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (host, _) = split_host(&self.place);
        let shown = match self.place.split(['?', '#', '=']).next().unwrap_or_default() {
            // With no host to end it, a login cannot be told from the rest.
            _ if host_and_port(host.trim_end_matches(':')).is_none() => "",
            start if start.contains('@') => host,
            start => start,
        };
        let more = if shown.len() < self.place.len() { "..." } else { "" };
        write!(formatter, "{}://{shown}{more}", self.scheme)
    }
}

fn split_scheme(text: &str) -> Option<(&str, &str)> {
    text.split_once("://").filter(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// The host with its port, and all that follows.
fn split_host(place: &str) -> (&str, &str) {
    place.split_at(place.find(['/', '?', '#']).unwrap_or(place.len()))
}

fn host_and_port(text: &str) -> Option<(&str, Option<u16>)> {
    let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((name, port)) => (name, Some(port.parse().ok()?)),
        None => (text, None),
    };
    Host::parse(name).is_ok().then_some((name, port))
}

/// As opposed to a single word, which could as well be a user's name or part of a password.
fn is_plainly_a_host(name: &str) -> bool {
    name.contains('.') || name.starts_with('[') || name.eq_ignore_ascii_case("localhost")
}

fn has_query_value(text: &str) -> bool {
    text.split_once('?').is_some_and(|(_, query)| query.contains('='))
}

/// Parts the login from the place. People paste passwords unescaped, both before the host and in the query, so the
/// login ends at the first `@` that a believable host follows.
fn split_login(text: &str) -> (&str, &str) {
    let mut start = 0;
    while let Some(length) = text[start..].find('@') {
        let (host, path) = split_host(&text[start..start + length]);
        let believable = host_and_port(host).is_some_and(|(name, port)| {
            // No user's name holds a slash.
            let cannot_be_a_login = start == 0 && (port.is_none() || path.contains('='));
            is_plainly_a_host(name) || has_query_value(path) || cannot_be_a_login
        });
        if believable && !path.is_empty() {
            break;
        }
        start += length + 1;
    }
    (&text[..start.saturating_sub(1)], &text[start..])
}

/// Where the password before the host is. Until its `@` is typed, it is whatever follows a colon and is not a port.
fn password_so_far(text: &str) -> Range<usize> {
    let (login, place) = split_login(text);
    let (host, path) = split_host(place);
    // Until a path follows it, a name may be a user's, or more of the password.
    let is_host = host_and_port(host.trim_end_matches(':')).is_some_and(|(name, port)| {
        let is_numeric = name.contains('.') && !name.contains(char::is_alphabetic);
        is_numeric || !path.is_empty() && (is_plainly_a_host(name) || port.is_some() || login.is_empty())
    });
    let end = if is_host { login.len() } else { text.len() };
    text[..end].find(':').map_or(0..0, |colon| colon + 1..end)
}

/// Whether it is a file, lies in a folder that exists, or is a bare name that ends as files' names do.
fn is_file_name(text: &str) -> bool {
    let path = Path::new(text);
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let ends_like_a_file = is_picture_name(path) || FILE_ENDINGS.iter().any(|known| ending == *known);
    path.ancestors().any(|part| part.parent().is_some() && part.exists()) || ends_like_a_file && !text.contains('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_host_and_hides_a_password_wherever_it_is() {
        for (typed, host, shown) in [
            ("rtsp://ann:se/s#a@me@cam.local:554/live", "cam.local", "rtsp://cam.local:554/live"),
            ("http://ann:123/se@sa?me@cam/video", "cam", "http://cam/video"),
            ("http://ann:se?sa=me@cam/video", "cam", "http://cam/video"),
            ("http://ann@mail.example:sesame@[::1]:8080/video", "[::1]", "http://[::1]:8080/video"),
            ("http://cam.local/video.cgi?user=ann&pwd=sesame", "cam.local", "http://cam.local/video.cgi..."),
            ("http://cam.local/video.cgi?pwd=se@same.example", "cam.local", "http://cam.local/video.cgi..."),
            ("http://cam:8080?pwd=se@10.0.0.1:80/same", "cam", "http://cam:8080..."),
            ("http://ann:se@same@cam/video?pwd=se@same", "cam", "http://cam/video..."),
            ("rtsp://cam.local/user=ann_password=sesame.sdp", "cam.local", "rtsp://cam.local/user..."),
            ("rtsp://cam:554/user=ann_password=se@same.sdp", "cam", "rtsp://cam:554/user..."),
            ("rtsp://10.0.0.2:554/ann/se@same", "10.0.0.2", "rtsp://10.0.0.2:554..."),
        ] {
            let address = Address::new(typed).unwrap();
            assert_eq!(address.secret_url().unwrap().host_str(), Some(host), "{typed}");
            assert_eq!(address.to_string(), shown);
            assert_eq!(address.into_secret(), typed);
        }
    }

    #[test]
    fn a_mistyped_address_shows_no_password() {
        for typed in [
            "ann:sesame@cam",
            "ann:sesame@",
            "ann:sesame@cam.local:99999/shot.jpg",
            "http://ann:sesame",
            "ftp://ann:sesame/cam.local",
            "http:/ann:sesame@cam.local/video",
            "//ann:sesame@cam.local/video",
            "<http://cam.local/video?pwd=sesame>",
            "cam/video?pwd=sesame",
            "cam.local/user=ann_password=sesame.sdp",
        ] {
            let shown = Address::without_password(typed);
            assert!(shown.contains("://") && !shown.contains("sesame"), "{shown}");
        }
    }

    #[test]
    fn files_and_addresses_with_nothing_to_hide_are_left_alone() {
        let folder = tempfile::TempDir::new().unwrap();
        let inside = folder.path().join("ann:table@home").display().to_string();
        for text in [&inside, "12:30@home.mp4", "me@home", "shots/a=1.jpg", r"C:\a@b.png", "1=Ann", "10.0.0.2:80/v"] {
            assert_eq!(Address::without_password(text), text);
        }
        assert_eq!(Address::masked(&inside), inside);
    }

    #[test]
    fn no_letter_of_a_password_shows_while_it_is_typed() {
        for (typed, masked) in [
            ("http://ann:ZQ@Z/Q#Z@10.0.0.2:8080/video", "http://ann:••••••••@10.0.0.2:8080/video"),
            ("ann:7777@phone:8080/video", "ann:••••@phone:8080/video"),
            ("rtsp://cam.local:554/live?user=Q&pwd=Z@Qé", "rtsp://cam.local:554/live?user=•&pwd=••••"),
        ] {
            assert_eq!(Address::masked(typed), masked);
            for (length, _) in typed.char_indices() {
                let so_far = Address::masked(&typed[..length]);
                assert!(!so_far.contains(['Z', 'Q', '7']), "{so_far}");
                assert_eq!(so_far.chars().count(), typed[..length].chars().count());
            }
        }
    }
}
