//! What a SOURCE argument names.

use std::convert::Infallible;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Address;

/// Where frames come from. `Display` and `Debug` never show a password; serialising keeps it, for the settings alone.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub enum Source {
    /// A picture, a video or a folder of pictures.
    Path(PathBuf),
    /// A video built into the program.
    Embedded {
        name: &'static str,
        bytes: &'static [u8],
    },
    Camera(CameraChoice),
    /// A phone's browser.
    Phone,
    Stream(Address),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CameraChoice {
    /// The first camera that can capture.
    Any,
    Number(u32),
    /// Any part of the camera's name, in any letter case.
    Name(String),
}

impl Source {
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Camera(_) | Self::Phone | Self::Stream(_))
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        let lower = text.trim().to_ascii_lowercase();
        // File managers paste paths in this form.
        let file = lower.starts_with("file://").then(|| url::Url::parse(text.trim()).ok()?.to_file_path().ok());
        if let Some(path) = file.flatten() {
            return Self::Path(path);
        }
        if let Some(address) = Address::new(&text) {
            return Self::Stream(address);
        }
        if lower == "phone" {
            return Self::Phone;
        }
        if lower == "camera" || lower.starts_with("camera:") {
            let which = text.split_once(':').map_or("", |(_, which)| which.trim());
            return Self::Camera(match which.parse() {
                Ok(number) => CameraChoice::Number(number),
                Err(_) if which.is_empty() => CameraChoice::Any,
                Err(_) => CameraChoice::Name(which.replace('\u{a0}', " ")),
            });
        }
        if let Some(number) = text.strip_prefix("/dev/video").and_then(|number| number.parse().ok()) {
            return Self::Camera(CameraChoice::Number(number));
        }
        Self::Path(text.into())
    }
}

impl From<OsString> for Source {
    fn from(text: OsString) -> Self {
        text.into_string().map_or_else(|path| Self::Path(path.into()), Self::from)
    }
}

/// Never fails: opening names any fault.
impl FromStr for Source {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.to_owned().into())
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

impl From<Source> for String {
    fn from(source: Source) -> Self {
        match source {
            Source::Stream(address) => address.into_secret(),
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(formatter),
            Self::Embedded { name, .. } => name.fmt(formatter),
            Self::Camera(CameraChoice::Any) => "camera".fmt(formatter),
            Self::Camera(CameraChoice::Number(number)) => write!(formatter, "camera:{number}"),
            Self::Camera(CameraChoice::Name(name)) => write!(formatter, "camera:{name}"),
            Self::Phone => "phone".fmt(formatter),
            Self::Stream(address) => address.fmt(formatter),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Source({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_cameras_streams_and_files_apart() {
        let parsed = |text: &str| text.parse::<Source>().unwrap();
        assert_eq!(parsed("camera:2"), Source::Camera(CameraChoice::Number(2)));
        assert_eq!(parsed("/dev/video2"), Source::Camera(CameraChoice::Number(2)));
        assert_eq!(parsed("Camera: HD Pro: C920"), Source::Camera(CameraChoice::Name("HD Pro: C920".into())));
        assert_eq!(parsed("camera"), Source::Camera(CameraChoice::Any));
        assert_eq!((parsed("Phone"), parsed("./phone")), (Source::Phone, Source::Path("./phone".into())));
        assert_eq!(parsed("camera.mp4"), Source::Path("camera.mp4".into()));
        assert_eq!(parsed(r"C:\games\a.mp4"), Source::Path(r"C:\games\a.mp4".into()));
        #[cfg(unix)]
        assert_eq!(parsed("\u{a0}file:///a/b.jpg"), Source::Path("/a/b.jpg".into()));
        assert!(matches!(parsed("RTSP://phone.local/live"), Source::Stream(_)));
        for bare in ["192.168.1.20/video", "phone.local:8080", "ann:sesame@phone", "camera:sesame@phone/shot.jpg"] {
            assert_eq!(String::from(parsed(bare)), format!("http://{bare}"));
        }
    }

    #[test]
    fn only_saving_keeps_a_password() {
        let source: Source = "http://ann:sesame@phone.local:8080/video".parse().unwrap();
        assert_eq!(
            format!("{source} {source:?}"),
            "http://phone.local:8080/video Source(http://phone.local:8080/video)"
        );
        assert_eq!(serde_json::from_str::<Source>(&serde_json::to_string(&source).unwrap()).unwrap(), source);
    }
}
