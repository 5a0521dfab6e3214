//! Finds the video that an http address means. Phone apps show the address of a web page.

use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use tokio::time::timeout;
use url::Url;

use super::camera::NetworkCamera;
use super::ended::Ended;
use super::http;

/// Where the usual apps and servers keep their video.
const USUAL_PATHS: [&str; 7] =
    ["/video", "/mjpegfeed", "/stream.mjpg", "/video.mjpg", "/stream", "/?action=stream", "/shot.jpg"];
/// DroidCam gives 640 x 480 unless its address asks for more. Other apps ignore this.
const BEST_SIZE: &str = "1920x1080";
const LARGEST_PAGE: usize = 256 << 10;
/// A page that only says that the app is busy is shorter than this.
const LARGEST_REFUSAL: usize = 4 << 10;
const MOST_SHOWN: usize = 4;

enum Answer {
    Video(Url, Box<Response>),
    Page(String),
}

/// The video's own address, and its reply. Only the server that was named is asked.
pub async fn find_video(camera: &NetworkCamera) -> Result<(Url, Response), Ended> {
    let (page, mut otherwise) = match ask_for_best(camera, camera.url.clone()).await {
        Ok(Answer::Video(url, reply)) => return Ok((url, *reply)),
        Ok(Answer::Page(page)) if is_busy(&page) => return Err(Ended::Busy),
        Ok(Answer::Page(page)) => (page, Ended::WebPage),
        Err(Ended::Status(404)) if camera.url.path() == "/" => (String::new(), Ended::Status(404)),
        Err(ended) => return Err(ended),
    };
    for url in places_to_try(&camera.url, &page) {
        match ask_for_best(camera, url).await {
            Ok(Answer::Video(url, reply)) => return Ok((url, *reply)),
            Ok(Answer::Page(page)) if is_busy(&page) => otherwise = Ended::Busy,
            Err(Ended::Status(503)) => otherwise = Ended::Busy,
            Ok(Answer::Page(_)) | Err(Ended::Status(_) | Ended::BadRedirect) => {}
            // A wrong password must not be tried again and again.
            Err(ended) => return Err(ended),
        }
    }
    Err(otherwise)
}

async fn ask_for_best(camera: &NetworkCamera, url: Url) -> Result<Answer, Ended> {
    if ["/video", "/mjpegfeed"].contains(&url.path()) && url.query().is_none() {
        let mut sized = url.clone();
        sized.set_query(Some(BEST_SIZE));
        match ask(camera, sized).await {
            Ok(Answer::Page(_)) | Err(Ended::Status(_) | Ended::NoVideo) => {}
            answer => return answer,
        }
    }
    ask(camera, url).await
}

async fn ask(camera: &NetworkCamera, url: Url) -> Result<Answer, Ended> {
    let mut reply = http::get(camera, url.clone(), 0).await?;
    if !http::header_values(&reply, CONTENT_TYPE).concat().to_lowercase().contains("html") {
        return Ok(Answer::Video(url, reply.into()));
    }
    let mut page = Vec::new();
    let reading = async {
        while page.len() < LARGEST_PAGE
            && let Ok(Some(chunk)) = reply.chunk().await
        {
            page.extend_from_slice(&chunk);
        }
    };
    let _ = timeout(camera.patience / 5, reading).await;
    Ok(Answer::Page(String::from_utf8_lossy(&page).into()))
}

fn is_busy(page: &str) -> bool {
    page.len() < LARGEST_REFUSAL
        && page.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| word == "busy")
}

/// What the page shows, and then the usual paths. Its links are never followed: one may evict another viewer.
fn places_to_try(typed: &Url, page: &str) -> Vec<Url> {
    let sources = page
        .split("src=")
        .skip(1)
        .filter_map(|rest| rest.trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>']).next());
    let shown = sources.filter_map(|source| typed.join(&source.replace("&amp;", "&")).ok());
    let shown =
        shown.filter(|url| url.origin() == typed.origin() && url.username().is_empty() && looks_like_video(url));
    let usual = USUAL_PATHS.iter().filter_map(|path| typed.join(path).ok()).map(|mut url| {
        // It may hold the password.
        if url.query().is_none() {
            url.set_query(typed.query());
        }
        url
    });
    shown.take(MOST_SHOWN).chain(usual).filter(|url| url != typed).collect()
}

fn looks_like_video(url: &Url) -> bool {
    let place = url[url::Position::BeforePath..].to_lowercase();
    let is_other_file =
        [".js", ".css", ".png", ".gif", ".svg", ".jpg", ".jpeg"].iter().any(|ending| url.path().ends_with(ending));
    !is_other_file && ["video", "stream", "mjp", "feed"].iter().any(|word| place.contains(word))
}
