//! Takes in what the camera's page posts, from one page at a time, and says when it has stopped.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;

use tablesight_frame::{Frame, Picture};
use tablesight_phones::pages;

use super::Aim;
use super::clock::Clock;
use crate::{LiveFeed, jpeg};

/// The wider kind of 4K, at 4:3.
const MOST_PIXELS: u64 = 4096 * 3072;
/// Even a still table is sent every second.
const LONGEST_SILENCE: Duration = Duration::from_secs(4);
const SILENT: &str =
    "The phone has stopped sending. Check that it is unlocked, on the Wi-Fi, and showing the camera's page.";

type Refusal = (StatusCode, &'static str);

#[derive(Clone)]
pub struct Intake(Arc<Mutex<Receiving>>);

struct Receiving {
    feed: LiveFeed,
    /// The page that sent the latest picture.
    page: Option<u32>,
    /// When that was. `None` once the page has paused or fallen silent, which leaves its place free.
    heard: Option<Instant>,
    /// By the phone's clock, until the next picture.
    paused_at: Option<u64>,
    /// At the first picture.
    began: Option<Instant>,
    clock: Clock,
}

#[derive(Deserialize)]
struct Posted {
    page: u32,
    /// In milliseconds, by the phone's clock.
    taken: u64,
}

#[derive(Deserialize)]
struct Paused {
    page: u32,
    /// In milliseconds, by the phone's clock.
    at: u64,
    why: Pause,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Pause {
    /// Or closed, or reloaded: browsers hide a page as they leave it.
    Hidden,
    Interrupted,
}

impl Intake {
    /// Gives the page and its routes.
    pub fn start(feed: LiveFeed) -> Router {
        let receiving =
            Receiving { feed, page: None, heard: None, paused_at: None, began: None, clock: Clock::default() };
        let intake = Self(Arc::new(receiving.into()));
        tokio::spawn(intake.clone().listen_for_silence());
        let routes = Router::new().route("/frame", post(take_frame)).route("/pause", post(take_pause));
        pages::camera().merge(routes.with_state(intake))
    }

    fn receiving(&self) -> MutexGuard<'_, Receiving> {
        self.0.lock()
    }

    async fn listen_for_silence(self) {
        while !self.receiving().feed.is_closed() {
            tokio::time::sleep(LONGEST_SILENCE / 8).await;
            let mut receiving = self.receiving();
            if receiving.heard.take_if(|heard| heard.elapsed() > LONGEST_SILENCE).is_some() {
                receiving.feed.trouble(SILENT.into());
            }
        }
    }
}

async fn take_frame(
    State(intake): State<Intake>,
    Query(posted): Query<Posted>,
    body: Bytes,
) -> Result<Json<Aim>, Refusal> {
    let whole = jpeg::measure(&body).map_err(|_| (StatusCode::BAD_REQUEST, "That is not a whole JPEG."))?;
    if u64::from(whole.width) * u64::from(whole.height) > MOST_PIXELS {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, "The picture is over the limit of 12 megapixels."));
    }
    let receiving = &mut *intake.receiving();
    let is_same_page = receiving.page == Some(posted.page);
    if !is_same_page && receiving.heard.is_some() {
        return Err((StatusCode::CONFLICT, "Another phone is the camera. Close the page on that one first."));
    }
    // News of a pause can overtake the one picture that was on its way, which does not end it.
    if receiving.paused_at.take().is_some_and(|at| is_same_page && posted.taken <= at) {
        return Ok(Json(receiving.feed.aim()));
    }
    if receiving.heard.is_none() {
        receiving.clock.forget_phone();
    }
    let now = Instant::now();
    (receiving.page, receiving.heard) = (Some(posted.page), Some(now));
    let arrived_s = (now - *receiving.began.get_or_insert(now)).as_secs_f64();
    if let Some(time_s) = receiving.clock.time_of(posted.taken as f64 / 1000.0, arrived_s) {
        let picture = Picture::from_jpeg(body[..whole.length].into(), whole.width, whole.height);
        receiving.feed.frame(Frame { time_s, still: false, picture: Arc::new(picture) });
    }
    Ok(Json(receiving.feed.aim()))
}

async fn take_pause(State(intake): State<Intake>, Query(paused): Query<Paused>) -> StatusCode {
    let mut receiving = intake.receiving();
    if receiving.page == Some(paused.page) {
        (receiving.heard, receiving.paused_at) = (None, Some(paused.at));
        let sentence = match paused.why {
            Pause::Hidden => {
                "The phone is locked, or has left the camera's page. Bring it back, or scan its code again."
            }
            Pause::Interrupted => "The phone's camera has been interrupted, as by a call. It will carry on afterwards.",
        };
        receiving.feed.trouble(sentence.into());
    }
    StatusCode::NO_CONTENT
}
