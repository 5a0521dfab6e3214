//! Requests over http and https, through any redirects and logins.

use reqwest::header::{AUTHORIZATION, CONNECTION, HeaderName, LOCATION, RANGE, WWW_AUTHENTICATE};
use reqwest::{Client, Response, redirect};
use url::{Position, Url};

use super::camera::NetworkCamera;
use super::certificates::failure_to_connect;
use super::ended::Ended;
use super::urls::{MOST_REDIRECTS, redirected};

/// A successful reply, whose body is asked to start at `first_byte`.
pub async fn get(camera: &NetworkCamera, mut url: Url, first_byte: u64) -> Result<Response, Ended> {
    for _ in 0..=MOST_REDIRECTS {
        let reply = get_with_login(camera, &url, first_byte).await?;
        match reply.status().as_u16() {
            200 | 206 => return Ok(reply),
            301..=308 => url = redirected(&url, header_values(&reply, LOCATION).first().map(String::as_str))?,
            403 => return Err(Ended::Refused),
            code => return Err(Ended::Status(code)),
        }
    }
    Err(Ended::BadRedirect)
}

async fn get_with_login(camera: &NetworkCamera, url: &Url, first_byte: u64) -> Result<Response, Ended> {
    let client = client_for(camera, url)?;
    let mut challenges = 0;
    loop {
        let mut request = client.get(url.clone()).header(CONNECTION, "close");
        if let Some(login) = camera.login.authorization(url, "GET", &url[Position::BeforePath..Position::AfterQuery]) {
            request = request.header(AUTHORIZATION, login);
        }
        if first_byte > 0 {
            request = request.header(RANGE, format!("bytes={first_byte}-"));
        }
        let reply = request.send().await;
        let reply =
            reply.map_err(|error| if error.is_connect() { failure_to_connect(&error) } else { Ended::NoVideo })?;
        if reply.status() != 401 {
            return Ok(reply);
        }
        camera.login.challenged(url, &header_values(&reply, WWW_AUTHENTICATE), challenges)?;
        challenges += 1;
    }
}

/// Phone apps' servers are sloppy: they hang up unannounced, match headers by case and write odd ones.
fn client_for(camera: &NetworkCamera, url: &Url) -> Result<Client, Ended> {
    Client::builder()
        .tls_backend_preconfigured(camera.certificates.tls_for(url)?)
        .redirect(redirect::Policy::none())
        .no_proxy()
        .user_agent("tablesight")
        .connect_timeout(camera.patience)
        // Longer, since it also runs while connecting.
        .read_timeout(camera.patience.mul_f32(1.2))
        .pool_max_idle_per_host(0)
        .http1_title_case_headers()
        .http1_ignore_invalid_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .build()
        .map_err(|_| Ended::Unreachable)
}

pub fn header_values(reply: &Response, name: HeaderName) -> Vec<String> {
    reply.headers().get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()).into()).collect()
}
