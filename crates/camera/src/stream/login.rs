//! Answers a camera that asks for a password, over http or rtsp. One that has not asked is told nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use http_auth::{DigestClient, PasswordClient, PasswordParams};
use parking_lot::{Mutex, MutexGuard};
use percent_encoding::percent_decode_str;
use url::Url;

use super::ended::Ended;
use super::urls::server_of;

pub struct Login {
    /// The address that was typed. No other server is given the password.
    url: Url,
    credentials: Option<Credentials>,
    asked: Mutex<Asked>,
}

struct Credentials {
    name: Vec<u8>,
    password: Vec<u8>,
}

#[derive(Default)]
struct Asked {
    challenge: Option<Challenge>,
    /// Basic gives the password itself away, so a camera that knows better is never answered that way.
    knows_digest: bool,
}

enum Challenge {
    Basic,
    Digest(DigestClient),
}

impl Login {
    pub fn new(url: &Url, typed: Option<(&str, &str)>) -> Self {
        let unescaped = |text| percent_decode_str(text).collect();
        let credentials =
            typed.map(|(name, password)| Credentials { name: unescaped(name), password: unescaped(password) });
        Self { url: url.clone(), credentials, asked: Mutex::default() }
    }

    /// The `Authorization` header for a request to the server at `url`, if it has asked for one.
    pub fn authorization(&self, url: &Url, method: &str, target: &str) -> Option<String> {
        let Credentials { name, password } = self.credentials.as_ref().filter(|_| self.belongs_to(url))?;
        match self.asked().challenge.as_mut()? {
            Challenge::Basic => Some(format!("Basic {}", BASE64_STANDARD.encode([name, &b":"[..], password].concat()))),
            Challenge::Digest(digest) => {
                let username = &String::from_utf8_lossy(name);
                let password = &String::from_utf8_lossy(password);
                digest.respond(&PasswordParams { username, password, uri: target, method, body: Some(&[]) }).ok()
            }
        }
    }

    /// Takes the `WWW-Authenticate` headers of a 401 reply. `Ok` means that the request should be sent again.
    /// `earlier` is how many such replies the same request has had.
    pub fn challenged(&self, url: &Url, headers: &[String], earlier: usize) -> Result<(), Ended> {
        if !self.belongs_to(url) {
            return Err(Ended::LoginElsewhere);
        }
        let offers = |scheme: &str| {
            let mut parts = headers.iter().flat_map(|header| header.split(','));
            parts.any(|part| part.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(scheme)))
        };
        let mut asked = self.asked();
        asked.knows_digest |= offers("Digest");
        let parsed = headers.iter().fold(PasswordClient::builder(), |client, header| client.challenges(header));
        let challenge = match parsed.build() {
            _ if self.credentials.is_none() => return Err(Ended::Refused),
            Ok(PasswordClient::Digest(digest)) => Challenge::Digest(digest),
            _ if earlier > 0 => return Err(Ended::Refused),
            // Phone apps leave out the realm, or the whole header.
            _ if !asked.knows_digest && (offers("Basic") || headers.is_empty()) => Challenge::Basic,
            _ => return Err(Ended::UnsafeLogin),
        };
        let only_too_late = matches!(&challenge, Challenge::Digest(digest) if digest.stale());
        if earlier > usize::from(only_too_late) {
            return Err(Ended::Refused);
        }
        asked.challenge = Some(challenge);
        Ok(())
    }

    pub fn forget_challenge(&self) {
        self.asked().challenge = None;
    }

    fn belongs_to(&self, url: &Url) -> bool {
        url.scheme() == self.url.scheme() && server_of(url) == server_of(&self.url)
    }

    fn asked(&self) -> MutexGuard<'_, Asked> {
        self.asked.lock()
    }
}
