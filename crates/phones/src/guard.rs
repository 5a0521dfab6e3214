//! What every request must pass before a page's own routes see it.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use hyper::body::Body as _;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;

use crate::{Secret, Site};

pub const MOST_REQUESTS_PER_SECOND: u32 = 60;
/// For a body to arrive and be answered.
const LONGEST_REQUEST: Duration = Duration::from_secs(30);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::CACHE_CONTROL, "no-store"),
    // With `no-referrer`, some browsers would give no Origin either.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Where a request came from. Routes find it among the request's extensions.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub struct Guard {
    secret: Secret,
    scheme: &'static str,
    largest_body: usize,
    routes: TowerToHyperService<Router>,
    /// When this second began, and each address's requests in it.
    requests: Mutex<(Instant, HashMap<IpAddr, u32>)>,
}

impl Guard {
    pub fn of(site: Site) -> Self {
        Self {
            scheme: site.scheme(),
            secret: site.secret,
            largest_body: site.largest_body,
            routes: TowerToHyperService::new(site.routes.layer(DefaultBodyLimit::max(site.largest_body))),
            requests: Mutex::new((Instant::now(), HashMap::new())),
        }
    }

    /// `local` is the address at which the connection arrived.
    pub async fn answer(&self, request: Request<Body>, peer: IpAddr, local: SocketAddr) -> Response {
        let mut response = self.route(request, peer, local).await;
        for (name, value) in HEADERS {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        response
    }

    async fn route(&self, mut request: Request<Body>, peer: IpAddr, local: SocketAddr) -> Response {
        let target = request.uri().path_and_query().map_or("", |target| target.as_str());
        let target = target.strip_prefix('/').unwrap_or_default();
        let (guess, rest) = target.split_at(target.find(['/', '?']).unwrap_or(target.len()));
        if !self.secret.is(guess) {
            return StatusCode::NOT_FOUND.into_response();
        }
        if !self.is_from_our_page(&request, local) {
            return (StatusCode::FORBIDDEN, "Open the address that tablesight shows.").into_response();
        }
        if self.is_too_fast(peer) {
            return (StatusCode::TOO_MANY_REQUESTS, "That is too many requests. Wait a second.").into_response();
        }
        if request.body().size_hint().lower() > self.largest_body as u64 {
            let why = format!("That is over the limit of {} bytes.", self.largest_body);
            return (StatusCode::PAYLOAD_TOO_LARGE, why).into_response();
        }
        // A page's own addresses are relative, which needs the last stroke.
        let Some(within) = rest.parse::<Uri>().ok().filter(|_| rest.starts_with('/')) else {
            return Redirect::temporary(&format!("/{guess}/")).into_response();
        };
        *request.uri_mut() = within;
        request.extensions_mut().insert(Peer(peer));
        match tokio::time::timeout(LONGEST_REQUEST, self.routes.call(request)).await {
            Ok(Ok(response)) => response,
            Err(_) => StatusCode::REQUEST_TIMEOUT.into_response(),
        }
    }

    /// Any other name that leads here is some other site's, which must not reach us through a phone's browser.
    fn is_from_our_page(&self, request: &Request<Body>, local: SocketAddr) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(host) = text(header::HOST) else { return false };
        let ip = local.ip().to_canonical();
        let usual_port = if self.scheme == "https" { 443 } else { 80 };
        let is_named = |name: &str| {
            let port = host.strip_prefix(name);
            port.is_some_and(|port| {
                port == format!(":{}", local.port()) || port.is_empty() && local.port() == usual_port
            })
        };
        let name = if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() };
        (is_named(&name) || ip.is_loopback() && is_named("localhost"))
            && text(header::ORIGIN).is_none_or(|origin| origin == format!("{}://{host}", self.scheme))
    }

    fn is_too_fast(&self, peer: IpAddr) -> bool {
        let (since, counts) = &mut *self.requests.lock();
        if since.elapsed() >= Duration::from_secs(1) {
            *since = Instant::now();
            counts.clear();
        }
        let count = counts.entry(peer).or_default();
        *count += 1;
        *count > MOST_REQUESTS_PER_SECOND
    }
}
