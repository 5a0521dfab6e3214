//! What a remote's page can ask for.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use opencv::core::{Mat, Vector};
use opencv::imgcodecs;
use serde::Deserialize;
use tokio::sync::{Mutex, oneshot};

use tablesight_phones::{Peer, pages};
use tablesight_referee::{Command, Reply, Seating};

use super::MOST_PHONES;
use super::phone::{Phone, Phones, Update};
use crate::export::Annotator;
use crate::runner::{Remote, Runner};

const LONGEST_WAIT: Duration = Duration::from_secs(15);
const JPEG_QUALITY: i32 = 88;

type Answer<T> = Result<T, (StatusCode, String)>;

#[derive(Clone)]
struct Desk {
    phones: Arc<Phones>,
    runner: Remote,
    /// One picture is drawn at a time, so that however many are asked for, the game has a core.
    annotator: Arc<Mutex<Annotator>>,
}

/// The phone whose key the request holds.
struct Caller(Arc<Phone>);

#[derive(Deserialize)]
struct Key {
    phone: String,
}

#[derive(Deserialize)]
struct Seen {
    seen: u64,
}

#[derive(Deserialize)]
struct Width {
    points: u16,
}

#[derive(Deserialize)]
struct Sit {
    seating: Seating,
}

#[derive(Deserialize)]
struct SentPress {
    revision: u64,
    press: PressKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PressKind {
    /// As its button had it. It stays text on the way, since a browser would rewrite its numbers.
    Command(String),
    /// How far across and down the table's picture.
    Tap([f32; 2]),
    Number(u16),
}

pub fn serving(phones: Arc<Phones>, runner: Remote) -> Router {
    let routes = Router::new()
        .route("/join", post(join))
        .route("/screen", get(screen))
        .route("/table", get(table))
        .route("/portrait/{index}", get(portrait))
        .route("/seat", post(sit))
        .route("/press", post(press));
    pages::remote().merge(routes.with_state(Desk { phones, runner, annotator: Arc::default() }))
}

fn refusal(status: StatusCode, why: &str) -> (StatusCode, String) {
    (status, why.into())
}

fn unknown_phone() -> (StatusCode, String) {
    refusal(StatusCode::GONE, "This phone has not joined.")
}

impl FromRequestParts<Desk> for Caller {
    type Rejection = (StatusCode, String);

    async fn from_request_parts(parts: &mut Parts, desk: &Desk) -> Answer<Self> {
        let key = Query::<Key>::try_from_uri(&parts.uri).ok();
        key.and_then(|key| desk.phones.with_key(&key.phone)).map(Self).ok_or_else(unknown_phone)
    }
}

impl Desk {
    /// Has `work` done on the runner's thread, unless this desk's phones have been shut out meanwhile.
    async fn ask<T: Send + 'static>(&self, work: impl FnOnce(&mut Runner) -> Answer<T> + Send + 'static) -> Answer<T> {
        let (answer, answered) = oneshot::channel();
        let phones = self.phones.clone();
        self.runner.call(move |runner| {
            if runner.remotes().is_some_and(|remotes| Arc::ptr_eq(&remotes.phones, &phones)) {
                let _ = answer.send(work(runner));
            }
        });
        answered.await.unwrap_or_else(|_| Err(refusal(StatusCode::SERVICE_UNAVAILABLE, "The computer has stopped.")))
    }
}

async fn join(State(desk): State<Desk>, Extension(Peer(address)): Extension<Peer>) -> Answer<String> {
    desk.ask(move |runner| {
        let phone = runner.change_remotes(|remotes, session| remotes.admit(address, session)).flatten();
        let full = format!("{MOST_PHONES} phones have joined, which is the limit. Close the page on one.");
        phone.map(|phone| phone.key.reveal().into()).ok_or((StatusCode::SERVICE_UNAVAILABLE, full))
    })
    .await
}

async fn screen(Caller(phone): Caller, Query(Seen { seen }): Query<Seen>) -> Json<Update> {
    Json(phone.news(seen, LONGEST_WAIT).await)
}

async fn table(State(desk): State<Desk>, Caller(phone): Caller, Query(width): Query<Width>) -> Answer<Response> {
    let mut annotator = desk.annotator.lock_owned().await;
    let table = phone.table().ok_or_else(|| refusal(StatusCode::NOT_FOUND, "No game is being played."))?;
    as_jpeg(move || table.paint(&mut annotator, width.points)).await
}

async fn portrait(State(desk): State<Desk>, Path(index): Path<usize>) -> Answer<Response> {
    let portraits = desk.phones.portraits().filter(|portraits| index < portraits.len());
    let portraits = portraits.ok_or_else(|| refusal(StatusCode::NOT_FOUND, "There is no such portrait."))?;
    as_jpeg(move || Ok(portraits[index].1.colour()?.clone())).await
}

async fn as_jpeg(make: impl FnOnce() -> Result<Mat> + Send + 'static) -> Answer<Response> {
    let encode = move || -> Result<Vec<u8>> {
        let mut jpeg = Vector::new();
        imgcodecs::imencode(
            ".jpg",
            &make()?,
            &mut jpeg,
            &Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, JPEG_QUALITY]),
        )?;
        Ok(jpeg.into())
    };
    match tokio::task::spawn_blocking(encode).await {
        Ok(Ok(jpeg)) => Ok(([(CONTENT_TYPE, "image/jpeg")], jpeg).into_response()),
        _ => Err(refusal(StatusCode::INTERNAL_SERVER_ERROR, "The picture could not be drawn.")),
    }
}

async fn sit(State(desk): State<Desk>, Caller(phone): Caller, Json(Sit { seating }): Json<Sit>) -> Answer<StatusCode> {
    desk.ask(move |runner| {
        let sat = runner.change_remotes(|remotes, session| {
            remotes.phones.with_key(phone.key.reveal()).map(|phone| session.sit(phone.client, seating))
        });
        sat.flatten().ok_or_else(unknown_phone)?.map_err(|why| (StatusCode::CONFLICT, why.to_string()))?;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

async fn press(State(desk): State<Desk>, Caller(phone): Caller, Json(sent): Json<SentPress>) -> Answer<StatusCode> {
    let command = match sent.press {
        PressKind::Command(text) => serde_json::from_str(&text).ok(),
        PressKind::Tap(at) => phone.table().and_then(|table| table.meaning_of_tap(at)),
        PressKind::Number(number) => Some(Command::Die(number)),
    };
    let command = command.ok_or_else(|| refusal(StatusCode::BAD_REQUEST, "That is no press."))?;
    desk.ask(move |runner| match runner.press_as(phone.client, Some(sent.revision), command) {
        Reply::Done => Ok(StatusCode::NO_CONTENT),
        Reply::Stale => Err(refusal(StatusCode::CONFLICT, "Play has moved on.")),
        Reply::Refused(why) => Err((StatusCode::FORBIDDEN, why)),
    })
    .await
}
