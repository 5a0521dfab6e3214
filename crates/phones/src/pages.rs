//! The pages, which are part of the program and load nothing from elsewhere.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub fn camera() -> Router {
    with_files(&[
        ("/", HTML, include_bytes!("../pages/camera.html")),
        ("/camera.js", SCRIPT, include_bytes!("../pages/camera.js")),
        ("/motion.js", SCRIPT, include_bytes!("../pages/motion.js")),
    ])
}

pub fn remote() -> Router {
    let page = with_files(&[
        ("/", HTML, include_bytes!("../pages/remote.html")),
        ("/remote.js", SCRIPT, include_bytes!("../pages/remote.js")),
        ("/screen.js", SCRIPT, include_bytes!("../pages/screen.js")),
        ("/pictures.js", SCRIPT, include_bytes!("../pages/pictures.js")),
    ]);
    // The window's own fonts, so that its pictures are the same here.
    let fonts = [
        ("/words.ttf", dejavu::sans::bold()),
        ("/emoji.ttf", epaint_default_fonts::NOTO_EMOJI_REGULAR),
        ("/icons.ttf", epaint_default_fonts::EMOJI_ICON),
    ];
    fonts.into_iter().fold(page, |routes, (path, font)| {
        routes.route(path, get(([(CONTENT_TYPE, "font/ttf"), (CACHE_CONTROL, "private, max-age=86400")], font)))
    })
}

fn with_files(own: &[(&str, &'static str, &'static [u8])]) -> Router {
    let shared: [(&str, &str, &[u8]); 2] = [
        ("/style.css", "text/css; charset=utf-8", include_bytes!("../pages/style.css")),
        ("/page.js", SCRIPT, include_bytes!("../pages/page.js")),
    ];
    let add = |routes: Router, &(path, kind, bytes): &(&str, &'static str, &'static [u8])| {
        routes.route(path, get(([(CONTENT_TYPE, kind)], bytes)))
    };
    own.iter().chain(&shared).fold(Router::new(), add)
}
