//! The ways in which a connection ends, and what to say of each.

/// Why a connection ended. Nothing that the server said is repeated, since it could echo the address.
#[derive(Debug, PartialEq)]
pub enum Ended {
    Unreachable,
    NoEncryption,
    /// With the reason, in words.
    Distrusted(String),
    Refused,
    /// It asks for the password in a way that is unknown, or weaker than before.
    UnsafeLogin,
    /// A redirect led to another server, which asks for a password.
    LoginElsewhere,
    BadRedirect,
    Status(u16),
    /// With no video to be found behind it.
    WebPage,
    /// The app serves one viewer at a time.
    Busy,
    NoVideo,
    NoDecoder(&'static str),
    /// After at least one picture.
    Lost,
    TooLarge,
    /// An address that gives one picture at a time has given it.
    Snapshot,
}

impl Ended {
    pub fn trouble(&self) -> Option<String> {
        let words = match self {
            Self::Snapshot => return None,
            Self::Unreachable => "cannot be reached. Check the address, that its app is running, and the Wi-Fi",
            Self::NoEncryption => {
                "does not encrypt, or does so in a way that is too old. Check how the address starts, and its port"
            }
            Self::Distrusted(reason) => reason,
            Self::Refused => "refused the name or password. Put them in the address, as http://NAME:PASSWORD@HOST",
            Self::UnsafeLogin => {
                "asks for its password in an unknown or a less safe way, so it was not sent. Choose Digest in the \
                 camera's settings, or start tablesight again if you have just chosen Basic"
            }
            Self::LoginElsewhere => {
                "leads to another address that asks for a password, which was not sent. Use that address itself"
            }
            Self::BadRedirect => {
                "leads round in circles, or to an address that is not safe to follow. Use the video's own address"
            }
            Self::Status(code) => &format!("answered with error {code}. Check the end of the address, often /video"),
            Self::WebPage => "is a web page, with no video to be found. Use the address of the video itself",
            Self::Busy => "is busy with another viewer. Close the browser tab or the program that is showing it",
            Self::NoVideo => "answered but sent no video. Check the end of the address, and any name and password",
            Self::NoDecoder(codec) => &format!("sends {codec} video, which cannot be read. Choose MJPEG or H.264"),
            Self::Lost => "has stopped. Check that the phone is awake and on the Wi-Fi; it will reconnect by itself",
            Self::TooLarge => "sends pictures that are too large. Choose 4K or less in its app",
        };
        Some(words.into())
    }
}
